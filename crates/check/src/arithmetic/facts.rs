//! Linear facts about whole numbers, as the methods of this folder pass them to each other.

use super::affine::{Affine, Unknown};
use crate::int::{self, Int};
use std::collections::{BTreeMap, BTreeSet};

/// A bit for each split that something rests on.
pub type SplitSet = u128;
/// Unknowns that are the XOR of others.
pub type Xors = BTreeMap<Unknown, BTreeSet<Unknown>>;

/// The sum is 0, or at least 0.
#[derive(Clone)]
pub struct LinearFact {
    pub sum: Affine,
    pub is_equation: bool,
    pub splits: SplitSet,
}

impl LinearFact {
    /// Whether it is true when each unknown `u` is `values[u]`.
    pub fn holds_at(&self, values: &[Int]) -> bool {
        let value = self.sum.at(values);
        value.is_zero() || (value > Int::ZERO && !self.is_equation)
    }

    /// Divides by the common factor of the coefficients. `false` if no integers meet it.
    pub(super) fn reduce(&mut self) -> bool {
        if self
            .sum
            .terms
            .iter()
            .any(|(_, factor)| int::bits(factor) == 1)
        {
            return true;
        }
        let mut common = Int::ZERO;
        for (_, factor) in &self.sum.terms {
            common = int::gcd(&common, factor);
        }
        if common.is_zero() {
            return self.holds_at(&[]);
        }
        let divides_constant = int::modulo(&self.sum.constant, &common).is_zero();
        for (_, factor) in &mut self.sum.terms {
            *factor /= &common;
        }
        self.sum.constant = int::floor_div(&self.sum.constant, &common);
        divides_constant || !self.is_equation
    }
}
