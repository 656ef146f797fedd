//! Answers for a game that takes up to m(n) stones, by Levine's recurrence.
//!
//! The heaps of one value v form a chain. It starts where m first is v, and after x comes the least n with n − m(n) > x.

use super::guided::{Guide, Rest, first_passing, guided};
use super::oracle::{Answers, Collector, Goal, Oracle, unknown_to_theorem};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::theorems::maximum::Maximum;
use lastmove_check::{HeapTheorem, Int, Model, Nimber, Outcome, Side, int};
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::Part;
use std::ops::ControlFlow;
use std::sync::Arc;

impl Answers for Maximum {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        guided(game, self)
    }
}

fn most_at(model: &Maximum, heap: &Int, pace: &Pace) -> Result<Int> {
    pace.tick(16 + int::bits(heap) as u64 / 16)?;
    model.most_at(heap).ok_or_else(unknown_to_theorem)
}

impl Guide for Arc<Maximum> {
    fn model(&self) -> &dyn Model {
        &**self
    }

    fn value(&mut self, state: &[Int], pace: &Pace) -> Result<Nimber> {
        let mut heap = state[0].clone();
        loop {
            pace.tick(32 + int::bits(&heap) as u64 / 8)?;
            match self.step(&heap).ok_or_else(unknown_to_theorem)? {
                ControlFlow::Break(value) => return Ok(Nimber(value)),
                ControlFlow::Continue(smaller) => heap = smaller,
            }
        }
    }

    fn outcome(&mut self, state: &[Int], _: Side, pace: &Pace) -> Result<Outcome> {
        Ok(Guide::value(self, state, pace)?.outcome())
    }

    fn options(
        &mut self,
        _: &HeapGame,
        state: &[Int],
        goal: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<Rest> {
        let heap = &state[0];
        let least = heap - most_at(self, heap, pace)?;
        let mut link = first_passing(heap, |size| {
            Ok(most_at(self, size, pace)? >= *goal.value_or(&Int::ZERO))
        })?;
        while link < least {
            link = first_passing(heap, |size| Ok(size - most_at(self, size, pace)? > link))?;
        }
        if link < *heap {
            receive(vec![Part::one([link].into())]);
        }
        Ok(Rest::Needless)
    }
}
