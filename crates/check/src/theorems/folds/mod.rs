//! Who wins a game on a row or a bag, for lists of every length, by a condition that is made of folds.
//!
//! Every real list meets the facts, so the folds of its stretches are among the values that a [`Deduction`] allows. What is shown
//! of all those values therefore holds of all lists:
//!
//! 1. The facts hold of the empty list, and still do when an entry is added.
//! 2. No move leaves the theorem's positions, or leads from a losing one to a losing one.
//! 3. Each other position has a move to a losing one or, in misère play, no move. There each losing position has a move.
//! 4. Each move descends, so the game ends, and induction along the descent gives the theorem.

mod cuts;
mod deduction;
mod explanation;
mod hints;
mod summaries;

pub use deduction::{Deduction, FoldsContext};
pub use hints::*;
pub use summaries::{Bindings, Parts};

use crate::arithmetic::{Affine, Prop};
use crate::english::mover;
use crate::game::Relation::{Ge, Le, Lt};
use crate::game::{Cond, Convention, ListMove, ListRules, Setup, Side};
use crate::limits::{Meter, Rejection, require};
use crate::list_words::{conventions, said};
use deduction::{Change, Move};
use summaries::Part;

type Result<T> = std::result::Result<T, Rejection>;

/// The formula of a descent nests once for each term, so their number is bounded.
const MAX_DESCENT_TERMS: usize = 16;

/// In the positions that meet `within`, each player who is to move loses exactly under that player's condition.
#[derive(Clone, Debug)]
pub struct FoldRule {
    pub within: Option<Cond>,
    pub loses: Vec<Cond>,
}

impl FoldsContext<'_> {
    /// Obligation 1 for one fact. All the facts may be assumed of the shorter list.
    pub fn keeps(self, fact: &Cond) -> Result<()> {
        let mut deduction = self.deduction();
        let at_first = deduction
            .summaries
            .cond(&deduction.list_alone(Vec::new()), fact)?;
        deduction.show(at_first, "a fact fails on the empty list")?;
        let mut longer = deduction.any_list()?;
        longer.push(Part::entry(deduction.summaries.any_entry()));
        let still = deduction
            .summaries
            .cond(&deduction.list_alone(longer), fact)?;
        deduction.show(still, "a fact may fail when an entry is added")
    }

    /// Obligation 2 for one rule of one player. Also, the rule is not legal where that player is called stuck.
    pub fn separates(
        self,
        rule: &ListMove,
        mover: &PlayerHints,
        opponent: &PlayerHints,
    ) -> Result<()> {
        let mut deduction = self.deduction();
        let Move { before, after, .. } = deduction.any_move(rule)?;
        let stays = deduction.meets(&after, self.within)?;
        deduction.show(
            stays,
            "a move may leave the positions that the theorem is about",
        )?;
        if let Some(stuck) = &mover.stuck {
            let is_stuck = deduction.summaries.cond(&before, stuck)?;
            deduction.show(!is_stuck, "a player who is called stuck may have a move")?;
        }
        deduction.assume(&before, &mover.loses)?;
        let loses_too = deduction.summaries.cond(&after, &opponent.loses)?;
        deduction.show(
            !loses_too,
            "a move may lead from a losing position to another",
        )
    }

    /// Obligation 4. Also, the `where` has a value for each list.
    pub fn require_end(self, descent: &Descent) -> Result<()> {
        require(
            descent.terms.len() <= MAX_DESCENT_TERMS,
            "its descent has more than 16 terms",
        )?;
        if let Some(domain) = &self.game.domain {
            self.require_defined(domain)?;
        }
        self.rules
            .iter()
            .try_for_each(|rule| self.descends(rule, descent))
    }

    /// The rule adds no entry and raises none, and it lowers or removes one. No entry is negative.
    pub fn shrinks(self, rule: &ListMove) -> Result<()> {
        if let Some(domain) = &self.game.domain {
            self.require_defined(domain)?;
        }
        let mut deduction = self.deduction();
        let Move { before, after, .. } = deduction.any_move(rule)?;
        let (old_stretches, old_entries) = before.lists[0]
            .1
            .iter()
            .partition::<Vec<_>, _>(|part| part.as_entry().is_none());
        let (new_stretches, new_entries) = after.lists[0]
            .1
            .iter()
            .partition::<Vec<_>, _>(|part| part.as_entry().is_none());
        let mut needs = vec![Prop::truth(
            !self.kind.signed && new_entries.len() <= old_entries.len(),
        )];
        // Each new stretch must come of another old one.
        let mut old_stretches = old_stretches.into_iter();
        for new in new_stretches {
            needs.push(
                old_stretches
                    .find_map(|old| new.is_at_most(old))
                    .unwrap_or(Prop::truth(false)),
            );
        }
        let mut falls = Prop::truth(new_entries.len() < old_entries.len());
        for ((old, _), (new, is_present)) in old_entries
            .iter()
            .filter_map(|part| part.as_entry())
            .zip(new_entries.iter().filter_map(|part| part.as_entry()))
        {
            needs.push((!is_present.clone()).or(new.is(Le, old)));
            falls = falls.or(!is_present.clone()).or(new.is(Lt, old));
        }
        deduction.show(
            Prop::all(needs).and(falls),
            "a move may not shrink the list",
        )
    }

    /// Obligation 4 for one rule.
    pub fn descends(self, rule: &ListMove, descent: &Descent) -> Result<()> {
        let mut deduction = self.deduction();
        let Move { before, after, .. } = deduction.any_move(rule)?;
        let mut terms = Vec::new();
        for term in &descent.terms {
            terms.push(Change {
                before: deduction.summaries.number(&before, term)?,
                after: deduction.summaries.number(&after, term)?,
            });
        }
        let (_, old_list) = &before.lists[0];
        let (_, new_list) = &after.lists[0];
        let on_a_tie = match descent.then_row {
            Some(end) if self.kind.is_row => row_falls(old_list, new_list, end),
            _ => Prop::truth(false),
        };
        deduction.show(
            falls(&terms, on_a_tie),
            "a move may not descend, so the game may not end",
        )
    }

    /// Requires that the rule language gives the condition a value for each list and numbers, and that no XOR in it meets a
    /// negative number.
    pub(crate) fn require_defined(self, cond: &Cond) -> Result<()> {
        self.game.vet(cond, self.meter)?;
        let mut deduction = self.deduction();
        let list = deduction.any_list()?;
        let position = deduction.with_any_numbers(list);
        deduction.summaries.xor_operands.clear();
        deduction.summaries.cond(&position, cond)?;
        let operands = deduction.summaries.xor_operands.iter();
        let none_negative = Prop::all(operands.map(|operand| operand.is_number(Ge, 0)));
        deduction.show(none_negative, "an XOR may meet a negative number")
    }

    /// Obligations 2 and 3 for one player.
    fn confirm_player(self, side: Side, mover: &PlayerHints, opponent: &PlayerHints) -> Result<()> {
        self.require_defined(&mover.loses)?;
        for rule in self.rules {
            if rule.side != Some(side.other()) {
                self.separates(rule, mover, opponent)?;
            }
        }
        let mut must_move = vec![!mover.loses.clone()];
        if self.game.convention == Convention::Misere {
            if let Some(stuck) = &mover.stuck {
                must_move.push(!stuck.clone());
            }
            self.confirm_all(side, vec![mover.loses.clone()], &mover.goes_on, None)?;
        }
        self.confirm_all(side, must_move, &mover.wins, Some(&opponent.loses))?;
        self.explains(side, mover, opponent)
    }
}

/// That some numbers fall in dictionary order, and the one that decides stays at least 0. `tie` decides if none changes.
fn falls(numbers: &[Change<Affine>], tie: Prop) -> Prop {
    numbers
        .iter()
        .rfold(tie, |later, Change { before, after }| {
            let falls_here = after.is(Lt, before).and(after.is_number(Ge, 0));
            falls_here.or(after.is(Le, before).and(later))
        })
}

/// That a row falls in dictionary order from one end. It counts only where its length stays, and each entry keeps its place.
fn row_falls(old_row: &[Part], new_row: &[Part], end: End) -> Prop {
    if old_row.len() != new_row.len() {
        return Prop::truth(false);
    }
    let mut entries = Vec::new();
    let mut in_place = Vec::new();
    for (old, new) in old_row.iter().zip(new_row) {
        if let Some((before, _)) = old.as_entry()
            && let Some((after, is_present)) = new.as_entry()
        {
            in_place.push(is_present.clone());
            entries.push(Change {
                before: before.clone(),
                after: after.clone(),
            });
        } else {
            in_place.push(Prop::truth(old.is_same_stretch(new)));
        }
    }
    if end == End::Back {
        entries.reverse();
    }
    Prop::all(in_place).and(falls(&entries, Prop::truth(false)))
}

impl FoldsProof {
    /// Checks the four obligations for this game, trusting nothing in the hints.
    pub(crate) fn verify(&self, game: &ListRules, meter: &Meter) -> Result<FoldRule> {
        let context = FoldsContext::new(game, self.within.as_ref(), &self.facts, meter)?;
        require(
            self.players.len() == game.sides().len(),
            "it needs one condition for each player",
        )?;

        for fact in &self.facts {
            context.keeps(fact)?;
        }
        if let Some(within) = &self.within {
            context.require_defined(within)?;
        }
        context.require_end(&self.descent)?;
        for (&side, player) in game.sides().iter().zip(&self.players) {
            context.confirm_player(side, player, &self.players[game.after(side) as usize])?;
        }
        Ok(FoldRule {
            within: self.within.clone(),
            loses: self
                .players
                .iter()
                .map(|player| player.loses.clone())
                .collect(),
        })
    }
}

impl FoldRule {
    /// The rule in English.
    pub fn sentences(&self, game: &Setup) -> String {
        let list = &game.coordinates[0].name;
        let mut sentences = Vec::new();
        if let Some(within) = &self.within {
            sentences.push(format!(
                "Take any position in which {}.",
                said(within, list)
            ));
        }
        for (&side, loses) in game.sides().iter().zip(&self.loses) {
            sentences.push(format!(
                "{} loses exactly when {}.",
                mover(game, side),
                said(loses, list)
            ));
        }
        let exprs = Vec::from_iter(self.within.iter().chain(&self.loses).flat_map(Cond::exprs));
        sentences.join(" ") + &conventions(&exprs)
    }
}
