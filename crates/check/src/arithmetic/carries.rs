//! Decides linear constraints on integers of which some are the XOR of others.
//!
//! The integers are read in two's complement, from the lowest digit. After some digits, a constraint has become the same
//! constraint on the remaining digits, with a carry in place of its constant. There are finitely many carries. The last
//! digit, the sign, repeats for ever, and a 1 that does so is worth -1.

use super::affine::{Affine, Unknown};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection};
use std::collections::{BTreeMap, BTreeSet};

const MAX_UNKNOWNS: usize = 16;

struct LowDigits {
    carries: Vec<i64>,
    /// The prefix that it extends, and its digits.
    from: Option<(usize, u32)>,
}

/// Whether each sum can be 0, if it is an equation, and else at least 0. The sums hold only `unknowns`, which have a
/// solution put in `values`.
pub fn solve(
    sums: &[(&Affine, bool)],
    unknowns: &BTreeSet<Unknown>,
    xors: &BTreeMap<Unknown, BTreeSet<Unknown>>,
    values: &mut [Int],
    meter: &Meter,
) -> Result<bool, Rejection> {
    let free = Vec::from_iter(unknowns.iter().filter(|own| !xors.contains_key(own)));
    let is_small = |sum: &Affine| {
        int::bits(&sum.constant) < 60 && sum.terms.iter().all(|(_, own)| int::bits(own) < 30)
    };
    if free.len() > MAX_UNKNOWNS || !sums.iter().all(|(sum, _)| is_small(sum)) {
        return Err(Rejection::Limit(
            "its arithmetic has too many XORs, or large numbers beside them".into(),
        ));
    }
    // A letter has one digit of each free unknown. Any unknown's digit is the parity of some of those.
    let bit = |own: &Unknown| {
        1u32 << free
            .binary_search(&own)
            .expect("the operands are among the unknowns")
    };
    let mask = |own: &Unknown| {
        xors.get(own)
            .map_or_else(|| bit(own), |operands| operands.iter().map(bit).sum())
    };
    let digit = |mask: u32, letter: u32| i64::from((mask & letter).count_ones() % 2);
    let small = |number: &Int| i64::try_from(number).expect("it has been measured");
    let terms = |(sum, _): &(&Affine, bool)| {
        Vec::from_iter(sum.terms.iter().map(|(own, by)| (mask(own), small(by))))
    };
    let (terms, mut letters) = (Vec::from_iter(sums.iter().map(terms)), BTreeMap::new());
    meter.room((sums.len() as u64) << free.len(), size_of::<i64>())?;
    for letter in 0..1 << free.len() {
        meter.spend(4 * sums.len() as u64)?;
        let added = terms.iter().map(|terms| {
            terms
                .iter()
                .map(|&(mask, by)| by * digit(mask, letter))
                .sum::<i64>()
        });
        letters.entry(Vec::from_iter(added)).or_insert(letter);
    }

    let meets = |at: usize, value: i64| value == 0 || (value > 0 && !sums[at].1);
    let covers = |a: &[i64], b: &[i64]| (0..sums.len()).all(|at| meets(at, a[at] - b[at]));
    let start = LowDigits {
        carries: sums.iter().map(|(sum, _)| small(&sum.constant)).collect(),
        from: None,
    };
    let (mut prefixes, mut done) = (vec![start], 0);
    while let Some(carries) = prefixes.get(done).map(|own| own.carries.clone()) {
        for (added, &letter) in &letters {
            meter.spend(sums.len() as u64)?;
            if covers(&carries, added) {
                let steps = || {
                    std::iter::successors(prefixes[done].from, |&(before, _)| prefixes[before].from)
                };
                for own in unknowns {
                    let sign = -Int::from(digit(mask(own), letter));
                    values[*own] = steps().fold(sign, |above, (_, letter)| {
                        above * 2 + digit(mask(own), letter)
                    });
                }
                return Ok(true);
            } else if (0..sums.len()).all(|at| !sums[at].1 || (carries[at] + added[at]) % 2 == 0) {
                let next = Vec::from_iter(
                    carries
                        .iter()
                        .zip(added)
                        .map(|(carry, added)| (carry + added) >> 1),
                );
                meter.spend(prefixes.len() as u64)?;
                // Whatever digits complete a prefix also complete one whose carries are no smaller.
                if !prefixes.iter().any(|known| covers(&known.carries, &next)) {
                    prefixes.push(LowDigits {
                        carries: next,
                        from: Some((done, letter)),
                    });
                }
            }
        }
        done += 1;
    }
    Ok(false)
}
