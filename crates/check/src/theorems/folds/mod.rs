//! Who wins a game on a row or a bag, for lists of every length, by a condition that is made of folds.
//!
//! Every real list meets the facts, so the folds of its stretches are among the values that a [`Scene`] allows. What is shown
//! of all those values therefore holds of all lists:
//!
//! 1. The facts hold of the empty list, and still do when an entry is added.
//! 2. No move leaves the theorem's positions, or leads from a losing one to a losing one.
//! 3. Each other position has a move to a losing one or, in misère play, no move. There each losing position has a move.
//! 4. Each move descends, so the game ends, and induction along the descent gives the theorem.

mod cuts;
mod hints;
mod scene;
mod summaries;

pub use hints::*;
pub use scene::{Scene, Stage};

use crate::arithmetic::{Affine, Prop};
use crate::english::mover;
use crate::game::ListMove;
use crate::game::Relation::{Ge, Le, Lt};
use crate::game::{Cond, Convention, ListRules, Setup};
use crate::limits::{Meter, Rejection, require};
use crate::list_words::{conventions, said};
use summaries::Strand;

type Result<T> = std::result::Result<T, Rejection>;

/// In the positions that meet `within`, each player who is to move loses exactly under that player's condition.
#[derive(Clone, Debug)]
pub struct FoldRule {
    pub within: Option<Cond>,
    pub loses: Vec<Cond>,
}

impl Stage<'_> {
    /// Obligation 1 for one fact. All the facts may be assumed of the shorter list.
    pub fn keeps(self, fact: &Cond) -> Result<()> {
        let mut scene = self.scene();
        let at_first = scene.summaries.cond(&scene.alone(Vec::new()), fact)?;
        scene.show(at_first, "a fact fails on the empty list")?;
        let longer = [
            scene.stretch()?,
            vec![Strand::entry(scene.summaries.any_entry())],
        ]
        .concat();
        let still = scene.summaries.cond(&scene.alone(longer), fact)?;
        scene.show(still, "a fact may fail when an entry is added")
    }

    /// Obligation 2 for one rule of one player.
    pub fn separates(self, rule: &ListMove, own: &Tactics, other: &Tactics) -> Result<()> {
        let mut scene = self.scene();
        let [before, after] = scene.any_move(rule)?;
        let stays = scene.meets(&after, self.within)?;
        scene.show(
            stays,
            "a move may leave the positions that the theorem is about",
        )?;
        if let Some(stuck) = &own.stuck {
            let is_stuck = scene.summaries.cond(&before, stuck)?;
            scene.show(!is_stuck, "a player who is called stuck may have a move")?;
        }
        scene.assume(&before, &own.loses)?;
        let loses_too = scene.summaries.cond(&after, &other.loses)?;
        scene.show(
            !loses_too,
            "a move may lead from a losing position to another",
        )
    }

    /// Obligation 4 for one rule.
    pub fn descends(self, rule: &ListMove, descent: &Descent) -> Result<()> {
        let mut scene = self.scene();
        let [before, after] = scene.any_move(rule)?;
        let mut pairs = Vec::new();
        for term in &descent.terms {
            pairs.push([
                scene.summaries.number(&before, term)?,
                scene.summaries.number(&after, term)?,
            ]);
        }
        // The row counts only where its length stays, and each entry keeps its place.
        let (old, new) = (&before.lists[0].1, &after.lists[0].1);
        let mut row = Prop::truth(false);
        if let Some(end) = descent
            .then_row
            .filter(|_| self.kind.is_row && old.len() == new.len())
        {
            let (mut entries, mut in_place) = (Vec::new(), Vec::new());
            for (old, new) in old.iter().zip(new) {
                let both = old.as_entry().zip(new.as_entry());
                in_place.push(both.map_or(
                    Prop::truth(old.is_same_stretch(new)),
                    |(_, (_, present))| present.clone(),
                ));
                entries.extend(both.map(|((old, _), (new, _))| [old.clone(), new.clone()]));
            }
            if end == End::Back {
                entries.reverse();
            }
            row = Prop::all(in_place).and(falls(&entries, Prop::truth(false)));
        }
        scene.show(
            falls(&pairs, row),
            "a move may not descend, so the game may not end",
        )
    }

    /// The rule language gives the condition a value for each list and numbers, and no XOR in it meets a negative number.
    fn has_value(self, cond: &Cond) -> Result<()> {
        self.game.vet(cond, self.meter)?;
        let mut scene = self.scene();
        let list = scene.stretch()?;
        let position = scene.with_any_numbers(list);
        scene.summaries.xor_operands.clear();
        scene.summaries.cond(&position, cond)?;
        let operands = scene
            .summaries
            .xor_operands
            .iter()
            .map(|own| own.is_number(Ge, 0));
        scene.show(Prop::all(operands), "an XOR may meet a negative number")
    }
}

/// In dictionary order, from the first of each pair to the second. `tie` decides if none falls or rises.
fn falls(pairs: &[[Affine; 2]], tie: Prop) -> Prop {
    pairs.iter().rfold(tie, |later, [old, new]| {
        new.is(Lt, old)
            .and(new.is_number(Ge, 0))
            .or(new.is(Le, old).and(later))
    })
}

impl FoldsProof {
    /// Checks the four obligations for this game, trusting nothing in the hints.
    pub(crate) fn verify(&self, game: &ListRules, meter: &Meter) -> Result<FoldRule> {
        let stage = Stage::new(game, self.within.as_ref(), &self.facts, meter)?;
        require(
            self.players.len() == game.sides().len(),
            "it needs one condition for each player",
        )?;
        require(
            self.descent.terms.len() <= 16,
            "its descent has more than 16 terms",
        )?;
        self.facts.iter().try_for_each(|fact| stage.keeps(fact))?;
        game.domain
            .iter()
            .chain(&self.within)
            .try_for_each(|cond| stage.has_value(cond))?;
        stage
            .rules
            .iter()
            .try_for_each(|rule| stage.descends(rule, &self.descent))?;
        for (&side, own) in game.sides().iter().zip(&self.players) {
            let other = &self.players[game.after(side) as usize];
            stage.has_value(&own.loses)?;
            let mut rules = stage
                .rules
                .iter()
                .filter(|rule| rule.side != Some(side.other()));
            rules.try_for_each(|rule| stage.separates(rule, own, other))?;
            let mut must_move = vec![!own.loses.clone()];
            if game.convention == Convention::Misere {
                must_move.extend(own.stuck.iter().map(|stuck| !stuck.clone()));
                stage.confirm_all(side, vec![own.loses.clone()], &own.goes_on, None)?;
            }
            stage.confirm_all(side, must_move, &own.wins, Some(&other.loses))?;
        }
        Ok(FoldRule {
            within: self.within.clone(),
            loses: self.players.iter().map(|own| own.loses.clone()).collect(),
        })
    }
}

impl FoldRule {
    pub fn sentences(&self, game: &Setup) -> String {
        let list = &game.coordinates[0].name;
        let sentence = |(&side, loses)| {
            format!(
                "{} loses exactly when {}.",
                mover(game, side),
                said(loses, list)
            )
        };
        let scope = self
            .within
            .iter()
            .map(|cond| format!("Take any position in which {}.", said(cond, list)));
        Vec::from_iter(scope.chain(game.sides().iter().zip(&self.loses).map(sentence))).join(" ")
            + &conventions(&Vec::from_iter(
                self.within.iter().chain(&self.loses).flat_map(Cond::exprs),
            ))
    }
}
