//! A condition for each player's losses, ready to be worked out.

use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, FoldRule, Side};
use lastmove_rules::lists::evaluate::{CompiledCond, Namespace, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::{Flow, Halt};
use lastmove_rules::words::brief;

/// In a guess, this is 1 if the mover has a move, and else 0. The rule language has no such name.
pub const HAS_MOVE: &str = "#moves";

/// A guess or a claim about who loses, with its conditions compiled.
pub struct ListRule {
    pub rule: FoldRule,
    within: Option<CompiledCond>,
    loses: Vec<CompiledCond>,
    /// It mentions [`HAS_MOVE`].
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

/// Gives [`HAS_MOVE`] its value for the position in the frame.
pub fn set_has_move(book: &Rulebook, frame: &mut Workspace, side: Side, pace: &Pace) -> Flow {
    let has_move = book.has_move(frame, side, pace)?;
    frame.set(book.names.numbers.len(), has_move.into());
    Ok(())
}

impl ListRule {
    /// The guess that, in the positions that meet `within`, each side loses just under its condition.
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

    /// As [`ListRule::new`], for a rule that the user stated.
    pub fn of_claim(book: &Rulebook, within: Option<Cond>, loses: Vec<Cond>) -> ListRule {
        ListRule {
            is_claim: true,
            ..ListRule::new(book, within, loses)
        }
    }

    /// Whether the rule says that `side` loses the position in the frame. `None` if it is not about that position, or has no value there.
    pub fn loses_in(
        &self,
        book: &Rulebook,
        frame: &mut Workspace,
        side: Side,
        pace: &Pace,
    ) -> Flow<Option<bool>> {
        if let Some(within) = &self.within
            && !frame.holds(within)?
        {
            return Ok(None);
        }
        if self.asks_for_moves {
            set_has_move(book, frame, side, pace)?;
        }
        match frame.holds(&self.loses[side as usize]) {
            Err(Halt::Fault(_)) if !self.is_claim => Ok(None),
            loses => loses.map(Some),
        }
    }

    /// The error for a halt of [`ListRule::loses_in`].
    pub fn explain(&self, book: &Rulebook, halt: Halt, position: &ListState, pace: &Pace) -> Error {
        match halt {
            Halt::Fault(fault) if self.is_claim => Error::input(format!(
                "at position {}, the claim needs {fault}",
                brief(&book.text(position))
            )),
            _ => book.explain(halt, position, pace),
        }
    }

    /// As [`ListRule::loses_in`], for a position that is in no frame yet.
    pub fn loses(
        &self,
        book: &Rulebook,
        position: &ListState,
        side: Side,
        pace: &Pace,
    ) -> Result<Option<bool>> {
        self.loses_in(book, &mut Workspace::at(position, pace), side, pace)
            .map_err(|halt| self.explain(book, halt, position, pace))
    }
}
