//! Misère sums by a quotient that the checker has accepted.

use crate::algebra::Algebra;
use crate::certainty::Certainty;
use crate::heaps::oracles::oracle::unknown_to_theorem;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::monoid::Element;
use lastmove_check::{Cycle, Int, MisereQuotient, Outcome, Side};
use lastmove_rules::heaps::HeapGame;
use std::sync::Arc;

pub struct ByQuotient<'g> {
    pub game: &'g HeapGame,
    pub quotient: Arc<MisereQuotient>,
}

impl Algebra for ByQuotient<'_> {
    type Value = Element;
    const BASIS: Certainty = Certainty::Proved;

    fn part(&mut self, heap: &[Int], _: &Pace) -> Result<Element> {
        self.quotient
            .element(&heap[0])
            .ok_or_else(unknown_to_theorem)
    }

    fn add(&mut self, a: &Element, b: &Element, _: &Pace) -> Result<Element> {
        Ok(self.quotient.monoid().times(*a, *b))
    }

    fn times(&mut self, value: &Element, copies: &Int, _: &Pace) -> Result<Element> {
        Ok(self.quotient.monoid().power(*value, copies))
    }

    fn outcome(&mut self, value: &Element, _: Side, _: &Pace) -> Result<Outcome> {
        Ok(Outcome::lost_if(self.quotient.monoid().is_losing(*value)))
    }

    fn reach(&self) -> u64 {
        self.game.digits().len() as u64
    }

    fn cycle(&self) -> Option<Cycle> {
        self.quotient.cycle()
    }
}
