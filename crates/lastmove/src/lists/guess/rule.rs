//! A condition for each player's losses, ready to be worked out.

use crate::budget::Pace;
use crate::error::Result;
use crate::lists::evaluate::{Criterion, Namespace, Workspace};
use crate::lists::rulebook::Rulebook;
use crate::rules::number::Flow;
use crate::rules::situation::Situation;
use lastmove_check::{Cond, FoldRule, Side};

/// In a guess, this is 1 if the mover has a move, and else 0. The rule language has no such name.
pub const HAS_MOVE: &str = "#moves";

pub struct ListRule {
    pub rule: FoldRule,
    within: Option<Criterion>,
    loses: Vec<Criterion>,
    pub asks_for_moves: bool,
}

/// The position's names, and then [`HAS_MOVE`].
pub fn names_of_guesses(book: &Rulebook) -> Namespace {
    let mut names = book.names.clone();
    names.bind(HAS_MOVE, false);
    names
}

pub fn note_moves(book: &Rulebook, frame: &mut Workspace, side: Side, pace: &Pace) -> Flow {
    book.has_move(frame, side, pace).map(|has_move| frame.set(book.names.numbers.len(), has_move.into()))
}

impl ListRule {
    pub fn new(book: &Rulebook, within: Option<Cond>, loses: Vec<Cond>) -> ListRule {
        let names = names_of_guesses(book);
        ListRule {
            within: within.as_ref().map(|cond| names.cond(cond)),
            asks_for_moves: loses.iter().flat_map(Cond::exprs).any(|expr| expr.mentions(HAS_MOVE)),
            loses: loses.iter().map(|cond| names.cond(cond)).collect(),
            rule: FoldRule { within, loses },
        }
    }

    /// Of the position in the frame. `None` if the guess is not about it.
    pub fn loses_in(&self, book: &Rulebook, frame: &mut Workspace, side: Side, pace: &Pace) -> Flow<Option<bool>> {
        if !self.within.as_ref().map_or(Ok(true), |within| frame.holds(within))? {
            return Ok(None);
        } else if self.asks_for_moves {
            note_moves(book, frame, side, pace)?;
        }
        frame.holds(&self.loses[side as usize]).map(Some)
    }

    pub fn loses(&self, book: &Rulebook, at: &Situation, side: Side, pace: &Pace) -> Result<Option<bool>> {
        self.loses_in(book, &mut Workspace::at(at, pace), side, pace).map_err(|halt| book.explain_claim(halt, at, pace))
    }
}
