//! Numbers as sums of the terms of a sequence, taken greedily: each time the largest term that fits.

use crate::int::{self, Int};
use dashu_int::ops::DivRem;

/// The most terms of Schwenk's sequence that are worked out, and the most machine words in all of them.
pub(super) const MAX_TERMS: usize = 1 << 22;

/// The least term in the sum for x, or 0 for 0. The sequence starts with 1, and the term after T is T plus the least term U with
/// `factor`·U ≥ T. The factor is at least 1. `None` if that takes too many terms.
pub fn least_term(x: &Int, factor: &Int) -> Option<Int> {
    // The sequence starts with each number up to the factor.
    if x <= factor {
        return Some(x.clone());
    }
    let mut terms = vec![Int::ONE];
    let mut added = 0;
    let mut words = 0;
    while let Some(last) = terms.last().filter(|&last| last < x) {
        while &terms[added] * factor < *last {
            added += 1;
        }
        words += 1 + int::bits(last) / 64;
        if words > MAX_TERMS {
            return None;
        }
        terms.push(last + &terms[added]);
    }
    let mut rest = x.clone();
    for term in terms.iter().rev() {
        if *term == rest {
            break;
        } else if *term < rest {
            rest -= term;
        }
    }
    Some(rest)
}

/// What is asked of a number's digits, where the places are worth 1 and a + 1, and then each a times the one before plus b
/// times the one before that.
pub struct Written {
    /// The number that has a 0 more at the end.
    pub shifted: Int,
    /// How many zeros are at the end, or 0 for 0.
    pub zeros: usize,
}

/// Writes x ≥ 0 in those digits, where 1 ≤ b ≤ a.
pub fn written(x: &Int, a: &Int, b: &Int) -> Written {
    // Go up to the highest place that is used, and then down again.
    let mut worth = Int::ONE;
    let mut above = a + Int::ONE;
    let mut place = 0;
    while above <= *x {
        let next = a * &above + b * &worth;
        worth = std::mem::replace(&mut above, next);
        place += 1;
    }
    let mut rest = x.clone();
    let mut shifted = Int::ZERO;
    loop {
        let (digit, left) = rest.div_rem(&worth);
        shifted += digit * &above;
        if left.is_zero() {
            return Written {
                shifted,
                zeros: place,
            };
        }
        rest = left;
        let below = (&above - a * &worth) / b;
        above = std::mem::replace(&mut worth, below);
        place -= 1;
    }
}
