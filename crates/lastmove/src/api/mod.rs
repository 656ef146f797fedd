//! The public face: each method of [`Game`], and the types that only those return. They hold no game logic.

mod checkpoint;
mod contest;
pub mod count;
mod game;
#[cfg(feature = "plots")]
mod plot;
pub mod proof;
mod solve;
pub mod table;

use crate::budget::{Budget, Pace};
use crate::error::Result;
use crate::rules::Game;

impl Game {
    /// Starts the clock, and does some work on the game with its family recognised.
    fn work<T>(&self, budget: &Budget, work: impl FnOnce(&Game, &Pace) -> Result<T>) -> Result<T> {
        self.require_heaps()?;
        self.work_on_any(budget, work)
    }

    /// The same, for work that also knows games on lists and with a score.
    fn work_on_any<T>(&self, budget: &Budget, work: impl FnOnce(&Game, &Pace) -> Result<T>) -> Result<T> {
        let pace = budget.start()?;
        work(&self.recognised(&pace), &pace).map_err(|error| self.placed(error))
    }
}
