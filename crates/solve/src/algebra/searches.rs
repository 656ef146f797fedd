//! The searches for nim-values and for the genus, as algebras.

use super::Algebra;
use crate::certainty::Certainty;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Nimber, Outcome, Side};
use lastmove_tables::search::PartSearch;
use lastmove_tables::search::genus::{Genus, TameValues};
use lastmove_tables::search::nim_values::NimValues;
use lastmove_tables::search::valuation::Valuation;

/// A valuation whose values tell the outcome, whoever is to move.
pub trait Impartial: Valuation<Value: Ord> {
    fn is_lost(value: Self::Value) -> bool;

    fn nim_value(_value: Self::Value) -> Option<Nimber> {
        None
    }
}

impl Impartial for NimValues {
    fn is_lost(value: u32) -> bool {
        value == 0
    }

    fn nim_value(value: u32) -> Option<Nimber> {
        Some(Nimber(value.into()))
    }
}

impl Impartial for TameValues {
    fn is_lost(value: Genus) -> bool {
        value.misere_value() == 0
    }
}

impl<V: Impartial> Algebra for PartSearch<'_, V> {
    type Value = V::Value;
    const BASIS: Certainty = Certainty::Computed;

    fn part(&mut self, state: &[Int], pace: &Pace) -> Result<V::Value> {
        self.value(state, Side::Left, pace)
    }

    fn add(&mut self, a: &V::Value, b: &V::Value, pace: &Pace) -> Result<V::Value> {
        self.valuation.add(*a, *b, pace)
    }

    fn times(&mut self, value: &V::Value, copies: &Int, pace: &Pace) -> Result<V::Value> {
        if copies.is_one() {
            Ok(*value)
        } else {
            self.valuation.times(*value, copies, pace)
        }
    }

    fn outcome(&mut self, value: &V::Value, _: Side, _: &Pace) -> Result<Outcome> {
        Ok(Outcome::lost_if(V::is_lost(*value)))
    }

    fn nim_value(&self, value: &V::Value) -> Option<Nimber> {
        V::nim_value(*value)
    }
}
