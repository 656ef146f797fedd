//! Counts sums of heaps from a histogram of their nim-values.

use crate::count::Tally;
use crate::heaps::oracles::oracle::Census;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, int};
use std::collections::BTreeMap;

/// The transform runs over this many nim-values at most.
const MAX_SPAN: usize = 1 << 24;

/// How many sums can be made of the heaps in a census.
pub fn all_sums(census: &Census, options: &Tally, pace: &Pace) -> Result<Int> {
    let heaps = census.values().sum();
    signed_count(&heaps, &heaps, options, pace)
}

/// Give each heap a sign by the parity of some bits of its value. Averaged over all choices of bits, the product of
/// the signs in a position is 1 if its XOR is 0, and 0 otherwise. A Walsh–Hadamard transform gives each sum of signs.
pub fn with_xor_zero(census: &Census, options: &Tally, pace: &Pace) -> Result<Int> {
    let largest = census
        .keys()
        .next_back()
        .map_or(Some(0), |value| usize::try_from(value).ok())
        .filter(|&value| value < MAX_SPAN);
    let span =
        largest.ok_or_else(|| Error::undecided("the nim-values are too many to count by"))? + 1;
    let mut sums: Vec<Int> = (0..span.next_power_of_two())
        .map(|value| census.get(&value.into()).cloned().unwrap_or_default())
        .collect();
    for half in (0..sums.len().ilog2()).map(|round| 1 << round) {
        pace.check()?;
        for (low, high) in sums
            .chunks_mut(2 * half)
            .map(|pair| pair.split_at_mut(half))
        {
            low.iter_mut()
                .zip(high)
                .for_each(|(a, b)| (*a, *b) = (&*a + &*b, &*a - &*b));
        }
    }
    let mut repeats: BTreeMap<&Int, usize> = BTreeMap::new();
    sums.iter()
        .for_each(|sum| *repeats.entry(sum).or_default() += 1);
    let all = repeats
        .into_iter()
        .try_fold(Int::ZERO, |all, (sum, times)| {
            Ok(all + signed_count(&sums[0], sum, options, pace)? * times)
        });
    all.map(|all: Int| all / sums.len())
}

/// The sum, over all positions, of the product of their heaps' signs, where `heaps` heaps have signs that add to `signs`.
fn signed_count(heaps: &Int, signs: &Int, options: &Tally, pace: &Pace) -> Result<Int> {
    pace.check()?;
    if !options.sorted {
        return Ok(signs.pow(options.heaps as usize));
    }
    // The coefficients of (1 − x)^−a · (1 + x)^−b, for a heaps of sign +1 and b of sign −1.
    let (mut before, mut current) = (Int::ZERO, Int::ONE);
    for k in 0..i64::from(options.heaps) {
        pace.tick(int::bits(&current) as u64 / 64 + 16)?;
        (before, current) = (
            current.clone(),
            (signs * current + (heaps + (k - 1)) * before) / (k + 1),
        );
    }
    Ok(current)
}
