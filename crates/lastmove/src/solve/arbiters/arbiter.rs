//! What an arbiter must be able to say.

use crate::budget::Pace;
use crate::error::Result;
use crate::rules::position::Position;
use crate::solve::certainty::Certainty;
use crate::solve::listing::Listing;
use crate::solve::sums::tally::Tally;
use lastmove_check::{Int, Outcome, Side};

/// Which winning moves are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Sought {
    Any,
    /// One that takes the fewest stones.
    Least,
    All,
}

pub trait Arbiter {
    fn basis(&self) -> Certainty;

    fn outcome(&mut self, position: &Position, mover: Side, pace: &Pace) -> Result<Outcome>;

    /// For the game's first player, who wins the position.
    fn moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing;

    /// How many of the sums there are, and how many the player to move loses.
    fn count(&mut self, tally: &Tally, pace: &Pace) -> Result<[Int; 2]>;

    /// The canonical form, if it knows such forms and this one is short enough to print.
    fn canonical(&mut self, _position: &Position, _pace: &Pace) -> Option<String> {
        None
    }
}
