//! Answers from pumped tables. Such a game has few moves, so they are simply tried.

use super::oracle::{Answers, Oracle, unknown_to_theorem};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{HeapTheorem, Int, Model, Nimber, Outcome, Pumped, Side};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;
use std::sync::Arc;

struct PumpedOracle<'g> {
    game: &'g HeapGame,
    model: Arc<Pumped>,
}

impl Answers for Pumped {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        Ok(Box::new(PumpedOracle { game, model: self }))
    }
}

impl Evidence for PumpedOracle<'_> {}

impl Oracle for PumpedOracle<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], _: &Pace) -> Result<Nimber> {
        self.model.value(state).ok_or_else(unknown_to_theorem)
    }

    fn outcome(&mut self, state: &[Int], side: Side, _: &Pace) -> Result<Outcome> {
        self.model
            .outcome(state, side)
            .ok_or_else(unknown_to_theorem)
    }
}
