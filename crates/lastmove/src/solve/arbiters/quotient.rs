//! Misère sums by a quotient that the checker has accepted.

use super::values::Algebra;
use crate::budget::Pace;
use crate::error::Result;
use crate::rules::Game;
use crate::solve::certainty::Certainty;
use crate::solve::oracle::unknown_to_theorem;
use lastmove_check::monoid::Element;
use lastmove_check::{Cycle, Int, MisereQuotient, Outcome, Side};
use std::sync::Arc;

pub struct ByQuotient<'g>(pub &'g Game, pub Arc<MisereQuotient>);

impl Algebra for ByQuotient<'_> {
    type Value = Element;
    const BASIS: Certainty = Certainty::Proved;

    fn game(&self) -> &Game {
        self.0
    }

    fn heap(&mut self, heap: &[Int], _: &Pace) -> Result<Element> {
        self.1.element(&heap[0]).ok_or_else(unknown_to_theorem)
    }

    fn add(&mut self, a: &Element, b: &Element, _: &Pace) -> Result<Element> {
        Ok(self.1.monoid().times(*a, *b))
    }

    fn times(&mut self, value: &Element, copies: &Int, _: &Pace) -> Result<Element> {
        Ok(self.1.monoid().power(*value, copies))
    }

    fn outcome(&mut self, value: &Element, _: Side, _: &Pace) -> Result<Outcome> {
        Ok(Outcome::lost_if(self.1.monoid().is_losing(*value)))
    }

    fn cycle(&self) -> Option<Cycle> {
        self.1.cycle()
    }
}
