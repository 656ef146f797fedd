//! Machines that follow the value of a linear form digit by digit. They are much quicker to build than chains of adders.

use super::Result;
use super::dfa::{Dfa, Track};
use super::space::Space;
use crate::digits::Digits;
use crate::game::{Linear, Relation};
use crate::int::{self, Int};
use crate::limits::Rejection;

/// Forms whose coefficients and constant add up to more than this are left to the adders.
const SMALL: i64 = 256;
const MAX_MODULUS: u64 = 1 << 18;

/// The form's tracks, and the weight that each gets.
fn weighted(form: &Linear, weight: impl Fn(&Int) -> i64) -> (Vec<Track>, Vec<i64>) {
    form.terms
        .iter()
        .map(|(name, own)| {
            (
                name.parse::<Track>().expect("forms name tracks"),
                weight(own),
            )
        })
        .unzip()
}

fn column(weights: &[i64], digits: &[i64]) -> i64 {
    weights
        .iter()
        .zip(digits)
        .map(|(weight, digit)| weight * digit)
        .sum()
}

impl Space<'_> {
    /// Compares a small form with 0, in a base. Once the digits so far give more than all its numbers together, later
    /// digits can only add to that. So larger values need not be told apart.
    pub(super) fn sign(&self, form: &Linear, relation: Relation) -> Result<Option<Dfa>> {
        let size: Int = form
            .terms
            .values()
            .chain([&form.constant])
            .map(|number| number * number.signum())
            .sum();
        let (Digits::Base(base), Ok(size @ ..=SMALL)) = (self.digits, i64::try_from(size)) else {
            return Ok(None);
        };
        let small = |number: &Int| i64::try_from(number).expect("it is at most the size");
        let ((tracks, weights), constant) = (weighted(form, small), small(&form.constant));
        let step = |&read: &i64, d: &[i64]| {
            Some((i64::from(base) * read + column(&weights, d)).clamp(-size - 1, size + 1))
        };
        self.machine(&tracks, 0, step, |read| {
            relation.holds(&(read + constant), &0)
        })
        .map(Some)
    }

    /// The remainder of the form passes the test. The modulus is at least 1.
    pub(super) fn remainder(
        &self,
        form: &Linear,
        modulus: u64,
        holds: impl Fn(u64) -> bool,
    ) -> Result<Dfa> {
        if modulus > MAX_MODULUS {
            return Err(Rejection::Limit(
                "a modulus is too large for an automaton".into(),
            ));
        }
        let reduced = |number: &Int| {
            i64::try_from(int::modulo(number, &modulus.into())).expect("it is below the modulus")
        };
        let ((tracks, weights), constant, modulus) = (
            weighted(form, reduced),
            reduced(&form.constant),
            modulus as i64,
        );
        let step = |&read: &(i64, i64), d: &[i64]| {
            let (u, v) = self.digits.push(read, column(&weights, d));
            Some((u % modulus, v % modulus))
        };
        self.machine(&tracks, (0, 0), step, |(u, v)| {
            holds(((u + v + constant) % modulus) as u64)
        })
    }
}
