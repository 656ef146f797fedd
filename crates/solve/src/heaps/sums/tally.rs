//! Counts sums of heaps from a histogram of their nim-values.
//!
//! To count the sums whose XOR is 0, give each heap a sign by the parity of some bits of its value. Averaged over all
//! choices of bits, the product of the signs in a position is 1 if its XOR is 0, and 0 otherwise. The total of those
//! products depends only on the sum of all heaps' signs, and a Walsh–Hadamard transform gives that sum for each choice.

use crate::count::Tally;
use crate::heaps::oracles::oracle::Census;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, int};
use std::collections::BTreeMap;

/// The transform runs over this many nim-values at most, as it holds an integer in memory for each.
const MAX_SPAN: usize = 1 << 24;

/// How many sums can be made of the heaps in a census.
pub fn all_sums(census: &Census, tally: &Tally, pace: &Pace) -> Result<Int> {
    let heaps = census.values().sum();
    signed_count(&heaps, &heaps, tally, pace)
}

/// How many of those sums have nim-values whose XOR is 0.
pub fn with_xor_zero(census: &Census, tally: &Tally, pace: &Pace) -> Result<Int> {
    let mut sign_sums = histogram(census)?;
    walsh_hadamard(&mut sign_sums, pace)?;
    // With no bits chosen, each heap has the sign +1.
    let heaps = &sign_sums[0];
    let mut repeats: BTreeMap<&Int, usize> = BTreeMap::new();
    for sum in &sign_sums {
        *repeats.entry(sum).or_default() += 1;
    }
    let mut total = Int::ZERO;
    for (sum, times) in repeats {
        total += signed_count(heaps, sum, tally, pace)? * times;
    }
    Ok(total / sign_sums.len())
}

/// How many heaps have each nim-value from 0, padded to a length that is a power of 2.
fn histogram(census: &Census) -> Result<Vec<Int>> {
    let span = match census.keys().next_back().map(usize::try_from) {
        None => 1,
        Some(Ok(largest)) if largest < MAX_SPAN => largest + 1,
        Some(_) => return Err(Error::undecided("the nim-values are too many to count by")),
    };
    Ok((0..span.next_power_of_two())
        .map(|value| census.get(&value.into()).cloned().unwrap_or_default())
        .collect())
}

/// The Walsh–Hadamard transform, in place. The length must be a power of 2.
fn walsh_hadamard(numbers: &mut [Int], pace: &Pace) -> Result<()> {
    for round in 0..numbers.len().ilog2() {
        pace.check()?;
        let half = 1 << round;
        for block in numbers.chunks_mut(2 * half) {
            let (lower, upper) = block.split_at_mut(half);
            for (low, high) in lower.iter_mut().zip(upper) {
                (*low, *high) = (&*low + &*high, &*low - &*high);
            }
        }
    }
    Ok(())
}

/// The sum, over all positions, of the product of their heaps' signs, where `heaps` heaps have signs that add to `signs`.
fn signed_count(heaps: &Int, signs: &Int, tally: &Tally, pace: &Pace) -> Result<Int> {
    pace.check()?;
    if !tally.sorted {
        return Ok(signs.pow(tally.heaps as usize));
    }
    // The coefficients of (1 − x)^−a · (1 + x)^−b, for a heaps of sign +1 and b of sign −1.
    let mut previous = Int::ZERO;
    let mut current = Int::ONE;
    for degree in 0..i64::from(tally.heaps) {
        pace.tick(int::bits(&current) as u64 / 64 + 16)?;
        let next = (signs * &current + (heaps + (degree - 1)) * previous) / (degree + 1);
        previous = current;
        current = next;
    }
    Ok(current)
}
