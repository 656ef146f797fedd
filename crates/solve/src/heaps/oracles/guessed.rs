//! Answers from a conjecture, for a user who has allowed that.

use super::oracle::Oracle;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Nimber, Outcome, Side};
use lastmove_prove::pattern::conjecture::Conjecture;
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;

pub struct Guessed<'g> {
    pub game: &'g HeapGame,
    pub conjecture: Conjecture,
}

fn unknown_to_conjecture() -> Error {
    Error::undecided("the conjecture says nothing of this heap")
}

impl Evidence for Guessed<'_> {}

impl Oracle for Guessed<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], _: &Pace) -> Result<Nimber> {
        self.conjecture
            .entry(&state[0])
            .and_then(|entry| entry.value())
            .map(Nimber)
            .ok_or_else(unknown_to_conjecture)
    }

    fn outcome(&mut self, state: &[Int], side: Side, _: &Pace) -> Result<Outcome> {
        self.conjecture
            .entry(&state[0])
            .map(|entry| entry.outcome(side))
            .ok_or_else(unknown_to_conjecture)
    }
}
