//! Sums by an *algebra*: each part has a value, values add, and the value of the sum tells who wins it.
//!
//! [`solver`] makes a solver of any algebra. Nim-values and the genus are in [`searches`], canonical forms in [`canonical`],
//! and the misère quotient is with the games on heaps.

pub mod canonical;
mod counting;
mod searches;
pub mod solver;

use crate::certainty::Certainty;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Int, Nimber, Outcome, Side};

/// Values of parts that add up, and whose sum tells who wins.
pub trait Algebra {
    /// The default is the value of no part at all.
    type Value: Clone + Default + Ord;
    /// How far its values can be trusted.
    const BASIS: Certainty;

    /// The value of one part.
    fn part(&mut self, state: &[Int], pace: &Pace) -> Result<Self::Value>;

    fn add(&mut self, a: &Self::Value, b: &Self::Value, pace: &Pace) -> Result<Self::Value>;

    /// The value of so many copies.
    fn times(&mut self, value: &Self::Value, copies: &Int, pace: &Pace) -> Result<Self::Value>;

    /// Whether `mover` wins a sum of this value.
    fn outcome(&mut self, value: &Self::Value, mover: Side, pace: &Pace) -> Result<Outcome>;

    /// The one value that stands for all that equal this one. It matters only where equal values can differ in form.
    fn simplest(&mut self, value: Self::Value, _pace: &Pace) -> Result<Self::Value> {
        Ok(value)
    }

    /// The period of the values of heaps, if they are known to repeat.
    fn cycle(&self) -> Option<Cycle> {
        None
    }

    /// With a cycle: about the most that one move takes.
    fn reach(&self) -> u64 {
        0
    }

    /// The value as a nim-value, if its values are such.
    fn nim_value(&self, _value: &Self::Value) -> Option<Nimber> {
        None
    }

    /// The value as text, if its values are canonical forms, and this one is short enough to print.
    fn canonical_form(&mut self, _value: &Self::Value, _pace: &Pace) -> Result<Option<String>> {
        Ok(None)
    }
}
