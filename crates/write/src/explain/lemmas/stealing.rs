//! Strategy stealing: the first move that changes little, and why each reply to it could have come first.

use super::Telling;
use crate::templates::template;
use lastmove_check::lemmas::stealing::StealingProof;
use lastmove_check::lemmas::stealing_at::{Ending, StealingAtProof};
use lastmove_check::{Side, list};
use minijinja::context;

/// Up to so many replies are listed.
const MAX_LISTED: usize = 12;

impl Telling<'_> {
    pub(super) fn stealing(&self, proof: &StealingProof) -> String {
        let mut cases = Vec::new();
        for case in &proof.won {
            cases.push(format!(
                "If {}, the first player can move to $q$ = {}. Every position that can be reached from $q$ in one move can also be reached from {} in one move.",
                self.notation.cond(&case.when),
                self.heap(&case.to[0]),
                self.heap(&self.game.setup.here())
            ));
        }
        let whens = Vec::from_iter(proof.won.iter().map(|case| self.notation.cond(&case.when)));
        let statement = format!(
            "{}The player to move wins whenever {}.",
            self.theorem.scope(super::math).unwrap_or_default(),
            whens.join("; or ")
        );
        template!("proofs/stealing.txt").fill(
            context! { statement, ending => self.ending(&proof.measure), cases, ..self.setting() },
        )
    }

    pub(super) fn stealing_at(&self, proof: &StealingAtProof) -> String {
        let rules = self.rules().expect("the checker has listed these moves");
        let option = proof
            .option(&rules)
            .expect("the checker has made this move");
        let mut replies = rules
            .options(&option, Side::Left)
            .expect("the checker has listed these moves");
        replies.sort_unstable();
        replies.dedup();
        let which = match replies.len() {
            1 => format!(
                "The only move from $q$ leads to {}.",
                rules.sum_text(&replies[0].parts)
            ),
            0..=MAX_LISTED => format!(
                "The moves from $q$ lead to {}.",
                list(
                    replies.iter().map(|reply| rules.sum_text(&reply.parts)),
                    "or"
                )
            ),
            count => format!("The moves from $q$ lead to {count} positions."),
        };
        let how = match proof.same.as_deref() {
            Some(names @ [_, ..]) => format!(
                ": the move with the same {} leads there",
                list(names.iter().map(|name| format!("`{name}`")), "and")
            ),
            _ => String::new(),
        };
        let case = format!(
            "The first player can move to $q$ = {}. {which} Each of those can also be reached in one move from the start{how}.",
            rules.text(&option)
        );
        let ending = match &proof.ending {
            Ending::Measure(measure) => self.ending(measure),
            Ending::Shrinking => "No move adds or raises an entry, and each removes or lowers one, so the game ends.".into(),
            Ending::Removing => "Each move removes at least the entry that it picks, and adds none, so the game ends.".into(),
        };
        template!("proofs/stealing.txt").fill(context! { statement => self.theorem.statement_with(super::math), ending, cases => vec![case], ..self.setting() })
    }
}
