//! A condition for each player's losses, ready to be worked out.

use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, FoldRule, Side};
use lastmove_rules::lists::evaluate::{Criterion, Namespace, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::{Flow, Halt};
use lastmove_rules::words::brief;

/// In a guess, this is 1 if the mover has a move, and else 0. The rule language has no such name.
pub const HAS_MOVE: &str = "#moves";

pub struct ListRule {
    pub rule: FoldRule,
    within: Option<Criterion>,
    loses: Vec<Criterion>,
    pub asks_for_moves: bool,
    /// The user stated it. A condition without a value is then an error, where of a guess it only shows that it is wrong.
    is_claim: bool,
}

/// The position's names, and then [`HAS_MOVE`].
pub fn names_of_guesses(book: &Rulebook) -> Namespace {
    let mut names = book.names.clone();
    names.bind(HAS_MOVE, false);
    names
}

pub fn note_moves(book: &Rulebook, frame: &mut Workspace, side: Side, pace: &Pace) -> Flow {
    book.has_move(frame, side, pace)
        .map(|has_move| frame.set(book.names.numbers.len(), has_move.into()))
}

impl ListRule {
    pub fn new(book: &Rulebook, within: Option<Cond>, loses: Vec<Cond>) -> ListRule {
        let names = names_of_guesses(book);
        ListRule {
            within: within.as_ref().map(|cond| names.cond(cond)),
            asks_for_moves: loses
                .iter()
                .flat_map(Cond::exprs)
                .any(|expr| expr.mentions(HAS_MOVE)),
            loses: loses.iter().map(|cond| names.cond(cond)).collect(),
            rule: FoldRule { within, loses },
            is_claim: false,
        }
    }

    pub fn of_claim(book: &Rulebook, within: Option<Cond>, loses: Vec<Cond>) -> ListRule {
        ListRule {
            is_claim: true,
            ..ListRule::new(book, within, loses)
        }
    }

    /// Of the position in the frame. `None` if the guess is not about it, or has no value there.
    pub fn loses_in(
        &self,
        book: &Rulebook,
        frame: &mut Workspace,
        side: Side,
        pace: &Pace,
    ) -> Flow<Option<bool>> {
        if !self
            .within
            .as_ref()
            .map_or(Ok(true), |within| frame.holds(within))?
        {
            return Ok(None);
        } else if self.asks_for_moves {
            note_moves(book, frame, side, pace)?;
        }
        match frame.holds(&self.loses[side as usize]) {
            Err(Halt::Fault(_)) if !self.is_claim => Ok(None),
            loses => loses.map(Some),
        }
    }

    /// The error for a halt of [`ListRule::loses_in`].
    pub fn explain(&self, book: &Rulebook, halt: Halt, at: &ListState, pace: &Pace) -> Error {
        match halt {
            Halt::Fault(fault) if self.is_claim => Error::input(format!(
                "at position {}, the claim needs {fault}",
                brief(&book.text(at))
            )),
            _ => book.explain(halt, at, pace),
        }
    }

    pub fn loses(
        &self,
        book: &Rulebook,
        at: &ListState,
        side: Side,
        pace: &Pace,
    ) -> Result<Option<bool>> {
        self.loses_in(book, &mut Workspace::at(at, pace), side, pace)
            .map_err(|halt| self.explain(book, halt, at, pace))
    }
}
