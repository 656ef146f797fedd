//! What a theory of sums with tables of its own must say. [`super::algebra`] makes an arbiter of it.

use crate::budget::Pace;
use crate::error::Result;
use crate::rules::Game;
use crate::solve::certainty::Certainty;
use lastmove_check::{Cycle, Int, Outcome, Side};

pub trait Algebra {
    /// The default is the value of no heap.
    type Value: Clone + Default + Ord;
    const BASIS: Certainty;

    fn game(&self) -> &Game;

    fn heap(&mut self, heap: &[Int], pace: &Pace) -> Result<Self::Value>;

    fn add(&mut self, a: &Self::Value, b: &Self::Value, pace: &Pace) -> Result<Self::Value>;

    fn times(&mut self, value: &Self::Value, copies: &Int, pace: &Pace) -> Result<Self::Value>;

    fn outcome(&mut self, value: &Self::Value, mover: Side, pace: &Pace) -> Result<Outcome>;

    /// The one value that stands for all that equal this one. It matters only where equal values can differ in form.
    fn simplest(&mut self, value: Self::Value, _pace: &Pace) -> Result<Self::Value> {
        Ok(value)
    }

    /// If the heaps' values are known to repeat.
    fn cycle(&self) -> Option<Cycle> {
        None
    }

    /// The value as a canonical form.
    fn text(&mut self, _value: &Self::Value, _pace: &Pace) -> Result<Option<String>> {
        Ok(None)
    }
}
