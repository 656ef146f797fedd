//! Counts sums by how many heaps have each value.

use crate::algebra::Algebra;
use crate::count::{Tally, Totals};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, int};
use lastmove_rules::completer::Points;
use lastmove_rules::ruleset::Ruleset;
use std::collections::BTreeMap;

type Counts<A> = BTreeMap<<A as Algebra>::Value, Int>;

/// Of the heaps whose given coordinates all lie from `first` to `last`.
pub fn census<A: Algebra>(
    rules: &dyn Ruleset,
    algebra: &mut A,
    first: &Int,
    last: &Int,
    pace: &Pace,
) -> Result<Counts<A>> {
    let (cycle, mut counts) = (algebra.cycle(), Counts::<A>::new());
    let start = cycle.map_or(last + 1, |cycle| first.clone().max(cycle.preperiod.into()));
    let period = cycle.map_or(1, |cycle| cycle.period);
    Points::new(rules)?.each_between(
        first,
        &(&start + period - 1u8).min(last.clone()),
        pace,
        |heap| {
            let copies = if cycle.is_some() && heap[0] >= start {
                (last - &heap[0]) / period + 1
            } else {
                Int::ONE
            };
            *counts.entry(algebra.part(&heap, pace)?).or_default() += copies;
            pace.fit(128 * counts.len() as u128)
        },
    )?;
    Ok(counts)
}

/// Adds to `all` the sums of one thing from each.
fn combine<A: Algebra>(
    algebra: &mut A,
    a: &Counts<A>,
    b: &Counts<A>,
    all: &mut Counts<A>,
    pace: &Pace,
) -> Result<()> {
    for ((x, these), (y, those)) in a
        .iter()
        .flat_map(|own| b.iter().map(move |other| (own, other)))
    {
        let words = (int::bits(these) + int::bits(those)) as u64 / 64;
        pace.tick(16 + words * words / 16)
            .and_then(|()| pace.fit(all.len() as u128 * (128 + 8 * u128::from(words))))?;
        *all.entry(algebra.add(x, y, pace)?).or_default() += these * those;
    }
    Ok(())
}

fn ordered<A: Algebra>(
    algebra: &mut A,
    census: &Counts<A>,
    heaps: u32,
    pace: &Pace,
) -> Result<Counts<A>> {
    if heaps == 1 {
        return Ok(census.clone());
    }
    let half = ordered(
        algebra,
        census,
        if heaps.is_multiple_of(2) {
            heaps / 2
        } else {
            heaps - 1
        },
        pace,
    )?;
    let mut all = Counts::<A>::new();
    combine(
        algebra,
        &half,
        if heaps.is_multiple_of(2) {
            &half
        } else {
            census
        },
        &mut all,
        pace,
    )
    .map(|()| all)
}

/// By Newton's identity: k times the multisets of k heaps are those of k − i, each with i copies of one heap, for all i.
fn sorted<A: Algebra>(
    algebra: &mut A,
    census: &Counts<A>,
    heaps: u32,
    pace: &Pace,
) -> Result<Counts<A>> {
    let (mut copied, mut multisets) = (
        Vec::new(),
        vec![Counts::<A>::from([(A::Value::default(), Int::ONE)])],
    );
    for size in 1..=heaps {
        let (mut same, mut all) = (Counts::<A>::new(), Counts::<A>::new());
        for (value, count) in census {
            *same
                .entry(algebra.times(value, &size.into(), pace)?)
                .or_default() += count;
        }
        copied.push(same);
        copied
            .iter()
            .zip(multisets.iter().rev())
            .try_for_each(|(same, rest)| combine(algebra, same, rest, &mut all, pace))?;
        // The identity holds for each value, so equal ones must be counted together before they are divided.
        let mut merged = Counts::<A>::new();
        for (value, count) in all {
            *merged.entry(algebra.simplest(value, pace)?).or_default() += count;
        }
        merged.values_mut().for_each(|count| *count /= size);
        multisets.push(merged);
    }
    Ok(multisets.pop().unwrap_or_default())
}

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
