//! Entries in pairs: the number that each rule leaves unpaired, and the move that pairs all again.

use super::Telling;
use crate::templates::template;
use lastmove_check::lemmas::pairing::PairingProof;
use lastmove_check::theorems::folds::End;
use lastmove_check::{Clause, ListClause, ListMove, list};
use minijinja::context;

/// The name of the entry that the rule picks.
fn picked(rule: &ListMove) -> &str {
    rule.pattern
        .iter()
        .flatten()
        .find(|binder| !binder.is_stretch)
        .map_or("", |binder| &binder.name)
}

impl Telling<'_> {
    pub(super) fn pairing(&self, proof: &PairingProof) -> String {
        let rules = &self
            .theorem
            .game()
            .as_lists()
            .expect("the checker pairs the entries of a bag")
            .moves;
        let by_rule = |index: usize| {
            if rules.len() > 1 {
                format!(" by rule {}", index + 1)
            } else {
                String::new()
            }
        };
        let mut spoilt = Vec::new();
        for (index, (rule, number)) in rules.iter().zip(&proof.unpaired).enumerate() {
            let entry = picked(rule);
            let how = if number.to_string() == entry {
                format!("takes away that one copy of `{entry}`, and so leaves it")
            } else {
                format!("leaves `{number}`")
            };
            spoilt.push(format!(
                "A move{} picks an entry `{entry}`. It {how} unpaired.",
                by_rule(index)
            ));
        }
        let rule = &rules[proof.rule];
        let names = rule.clauses.iter().filter_map(|clause| match clause {
            ListClause::Plain(Clause::For(name, _)) => Some(name),
            _ => None,
        });
        let values = list(
            names
                .zip(&proof.values)
                .map(|(name, value)| format!("`{name} = {value}`")),
            "and",
        );
        let with_values = if values.is_empty() {
            values
        } else {
            format!(", with {values}")
        };
        template!("proofs/pairing.txt").fill(context! {
            spoilt,
            entry => picked(rule),
            end => if proof.from == End::Back { "largest" } else { "smallest" },
            winning => format!("pick it{}{with_values}, which leaves `{}`", by_rule(proof.rule), rule.target_text()),
            ..self.setting()
        })
    }
}
