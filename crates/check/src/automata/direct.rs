//! Machines that follow the value of a linear form digit by digit. They are much quicker to build than chains of adders.

use super::Result;
use super::dfa::{Dfa, Track};
use super::space::Space;
use crate::digits::Digits;
use crate::game::{Linear, Relation};
use crate::int::{self, Int};
use crate::limits::Rejection;

/// Forms whose coefficients and constant add up to more than this are left to the adders. A machine here has about twice
/// that sum of states, and the adders grow only with its logarithm.
const SMALL: i64 = 256;
/// A machine has a state for each remainder, and no automaton may have more states than this.
const MAX_MODULUS: u64 = 1 << 18;

/// A linear form over tracks, in machine words.
struct SmallForm {
    tracks: Vec<Track>,
    /// For each of those tracks.
    weights: Vec<i64>,
    constant: i64,
}

impl SmallForm {
    /// `small` turns each coefficient, and the constant, into a word.
    fn new(form: &Linear, small: impl Fn(&Int) -> i64) -> SmallForm {
        SmallForm {
            tracks: form
                .terms
                .keys()
                .map(|name| name.parse().expect("forms name tracks"))
                .collect(),
            weights: form.terms.values().map(&small).collect(),
            constant: small(&form.constant),
        }
    }

    /// The weighted sum of one digit from each track.
    fn weigh(&self, digits: &[i64]) -> i64 {
        self.weights
            .iter()
            .zip(digits)
            .map(|(weight, digit)| weight * digit)
            .sum()
    }
}

impl Space<'_> {
    /// Compares a small form with 0, in a base. `None` for a large form, and in Zeckendorf digits.
    ///
    /// Once the digits so far give more than all the form's numbers together, later digits can only add to that. So larger
    /// values need not be told apart.
    pub(super) fn compare_small(&self, form: &Linear, relation: Relation) -> Result<Option<Dfa>> {
        let Digits::Base(base) = self.digits else {
            return Ok(None);
        };
        let numbers = form.terms.values().chain([&form.constant]);
        let size: Int = numbers.map(|number| number * number.signum()).sum();
        let Ok(size @ ..=SMALL) = i64::try_from(size) else {
            return Ok(None);
        };
        let form = SmallForm::new(form, |number| {
            i64::try_from(number).expect("it is at most the size")
        });
        let step = |&read: &i64, digits: &[i64]| {
            Some((i64::from(base) * read + form.weigh(digits)).clamp(-size - 1, size + 1))
        };
        let accepts = |read: &i64| relation.holds(&(read + form.constant), &0);
        self.machine(&form.tracks, 0, step, accepts).map(Some)
    }

    /// The tuples at which the remainder of a form passes the test. The modulus is at least 1.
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
        let form = SmallForm::new(form, |number| {
            i64::try_from(int::modulo(number, &modulus.into())).expect("it is below the modulus")
        });
        let modulus = modulus as i64;
        // The state is the pair of `Digits::push`, reduced.
        let step = |&read: &(i64, i64), digits: &[i64]| {
            let (u, v) = self.digits.push(read, form.weigh(digits));
            Some((u % modulus, v % modulus))
        };
        let accepts = |&(u, v): &(i64, i64)| holds(((u + v + form.constant) % modulus) as u64);
        self.machine(&form.tracks, (0, 0), step, accepts)
    }
}
