//! Counts sums by how many heaps have each value.
//!
//! If 3 heaps have the value a and 2 have the value b, then of the ordered pairs 9 have a + a, 12 have a + b, and 4 have
//! b + b. So the work depends on how many values there are, and not on how many sums.

use crate::algebra::Algebra;
use crate::count::{Tally, Totals};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, int};
use lastmove_rules::completer::Points;
use lastmove_rules::ruleset::Ruleset;
use std::collections::BTreeMap;

/// A rough size for an entry of [`Counts`] with its share of the tree, without the words of a long count.
const BYTES_AN_ENTRY: u128 = 128;

/// How many heaps, or sums, have each value.
type Counts<A> = BTreeMap<<A as Algebra>::Value, Int>;

/// Counts the values of the heaps whose given coordinates all lie from `first` to `last`.
///
/// Where the values repeat, only one period is visited, and each of its heaps stands for all later ones of its residue.
pub fn census<A: Algebra>(
    rules: &dyn Ruleset,
    algebra: &mut A,
    first: &Int,
    last: &Int,
    pace: &Pace,
) -> Result<Counts<A>> {
    let cycle = algebra.cycle();
    let repeats_from = cycle.map_or(last + 1, |cycle| first.clone().max(cycle.preperiod.into()));
    let period = cycle.map_or(1, |cycle| cycle.period);
    let last_visited = (&repeats_from + period - 1u8).min(last.clone());
    let mut counts = Counts::<A>::new();
    Points::new(rules)?.each_between(first, &last_visited, pace, |heap| {
        let copies = if cycle.is_some() && heap[0] >= repeats_from {
            (last - &heap[0]) / period + 1
        } else {
            Int::ONE
        };
        *counts.entry(algebra.part(&heap, pace)?).or_default() += copies;
        pace.fit(BYTES_AN_ENTRY * counts.len() as u128)
    })?;
    Ok(counts)
}

/// Adds to `sums` the counts of the sums of one thing from `a` and one from `b`.
fn combine<A: Algebra>(
    algebra: &mut A,
    a: &Counts<A>,
    b: &Counts<A>,
    sums: &mut Counts<A>,
    pace: &Pace,
) -> Result<()> {
    for (a_value, a_count) in a {
        for (b_value, b_count) in b {
            // The product of the counts has so many words, and its cost grows with their square.
            let words = (int::bits(a_count) + int::bits(b_count)) as u64 / 64;
            pace.tick(16 + words * words / 16)?;
            pace.fit(sums.len() as u128 * (BYTES_AN_ENTRY + 8 * u128::from(words)))?;
            *sums
                .entry(algebra.add(a_value, b_value, pace)?)
                .or_default() += a_count * b_count;
        }
    }
    Ok(())
}

/// Counts the values of the sequences of so many heaps, by repeated squaring.
fn ordered<A: Algebra>(
    algebra: &mut A,
    census: &Counts<A>,
    heaps: u32,
    pace: &Pace,
) -> Result<Counts<A>> {
    if heaps == 1 {
        return Ok(census.clone());
    }
    let mut sums = Counts::<A>::new();
    if heaps.is_multiple_of(2) {
        let half = ordered(algebra, census, heaps / 2, pace)?;
        combine(algebra, &half, &half, &mut sums, pace)?;
    } else {
        let all_but_one = ordered(algebra, census, heaps - 1, pace)?;
        combine(algebra, &all_but_one, census, &mut sums, pace)?;
    }
    Ok(sums)
}

/// Counts the values of the multisets of so many heaps.
///
/// By Newton's identity: k times the multisets of k heaps are those of k − i, each with i copies of one heap, for all i.
fn sorted<A: Algebra>(
    algebra: &mut A,
    census: &Counts<A>,
    heaps: u32,
    pace: &Pace,
) -> Result<Counts<A>> {
    // `copied[i]` is for i + 1 copies of one heap, and `multisets[k]` for k heaps.
    let mut copied = Vec::new();
    let mut multisets = vec![Counts::<A>::from([(A::Value::default(), Int::ONE)])];
    for size in 1..=heaps {
        copied.push(copies_of_one_heap(algebra, census, size, pace)?);
        let mut sums = Counts::<A>::new();
        for (copies, rest) in copied.iter().zip(multisets.iter().rev()) {
            combine(algebra, copies, rest, &mut sums, pace)?;
        }
        // The identity holds for each value, so equal ones must be counted together before they are divided.
        let mut merged = Counts::<A>::new();
        for (value, count) in sums {
            *merged.entry(algebra.simplest(value, pace)?).or_default() += count;
        }
        for count in merged.values_mut() {
            *count /= size;
        }
        multisets.push(merged);
    }
    Ok(multisets.pop().unwrap_or_default())
}

/// Counts the values of the sums that are so many copies of one heap.
fn copies_of_one_heap<A: Algebra>(
    algebra: &mut A,
    census: &Counts<A>,
    copies: u32,
    pace: &Pace,
) -> Result<Counts<A>> {
    let mut counts = Counts::<A>::new();
    for (value, count) in census {
        let multiple = algebra.times(value, &copies.into(), pace)?;
        *counts.entry(multiple).or_default() += count;
    }
    Ok(counts)
}

/// How many of the tally's sums the game's first player wins and loses.
pub fn sums<A: Algebra>(
    rules: &dyn Ruleset,
    algebra: &mut A,
    tally: &Tally,
    pace: &Pace,
) -> Result<Totals> {
    let census = census(rules, algebra, &tally.first, &tally.last, pace)?;
    let counts = if tally.sorted {
        sorted(algebra, &census, tally.heaps, pace)?
    } else {
        ordered(algebra, &census, tally.heaps, pace)?
    };
    let mut totals = Totals::default();
    for (value, count) in &counts {
        totals.add(algebra.outcome(value, rules.first, pace)?.into(), count);
    }
    Ok(totals)
}
