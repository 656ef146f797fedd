//! The one interface for answers. Behind it stands a theorem, a table, a search or a conjecture.

use crate::certainty::Certainty;
use crate::count::{Tally, Totals};
use crate::listing::Listing;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Nimber, Side};
use lastmove_rules::position::Position;
use lastmove_tables::search::payoffs::Payoff;

/// What a position is worth to the player to move, and how far that can be trusted.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub payoff: Payoff,
    pub basis: Certainty,
}

/// Which of the best moves are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Sought {
    Any,
    /// In a game on heaps, one that takes the fewest stones. Elsewhere any.
    Least,
    /// Up to so many.
    All(usize),
}

impl Sought {
    pub fn is_all(self) -> bool {
        matches!(self, Sought::All(_))
    }
}

/// Answers questions about the positions of one game.
pub trait Solver {
    /// What the position is worth to `mover`, who is to move in it.
    fn verdict(&mut self, position: &Position, mover: Side, pace: &Pace) -> Result<Verdict>;

    /// The payoff of a position of one part, worked out in machine words. `None` leaves it to [`Solver::verdict`].
    fn quick_payoff(&mut self, _part: &[i64], _mover: Side, _pace: &Pace) -> Option<Payoff> {
        None
    }

    /// The winning moves of the game's first player, who wins the position. In a game with a score, and in a draw,
    /// the best moves.
    fn best_moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing;

    /// Counts the won and the lost sums. `None` if it has no quicker way than to ask for each verdict.
    fn count(&mut self, _tally: &Tally, _pace: &Pace) -> Result<Option<Totals>> {
        Ok(None)
    }

    /// `None` if it does not know nim-values.
    fn nim_value(&mut self, _position: &Position, _pace: &Pace) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// `None` if it does not know canonical forms, or this one is too long to print.
    fn canonical_form(&mut self, _position: &Position, _pace: &Pace) -> Result<Option<String>> {
        Ok(None)
    }

    /// Ends its use. What it has computed may go back to its analysis, to be held against conjectures.
    fn hand_back(self: Box<Self>) {}
}
