//! **Octal and hexadecimal games** (Guy and Smith, 1956). Let a move take at most k stones and leave at most m heaps.
//! If n0 ≥ 1 and G(n + p) = G(n) for n0 ≤ n < m·n0 + (m − 1)·p + k, then it holds for all n ≥ n0.
//!
//! Beyond that window the largest part of any split of n + p is at least n0 + p, so it can be shortened by p and
//! stays a heap. This fails for n0 = 0, and for games that forbid equal parts.

use super::Theorem;
use super::mex::{Amounts, Entry, mark_pairs, require_at_most};
use super::sparse::{Sparse, SparseSpace};
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::HeapRules;
use crate::int::decimal;
use crate::limits::{Meter, Rejection, require};
use crate::models::periodic::{Periodic, Stored};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OctalProof {
    #[serde(with = "decimal")]
    pub period: u64,
    /// The first heap of the window.
    #[serde(with = "decimal")]
    pub start: u64,
    /// No value in the window is larger.
    pub largest: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sparse: Option<SparseSpace>,
}

impl Theorem for OctalProof {
    type Model = Periodic;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Periodic, Rejection> {
        let amounts = Amounts::of(game, meter)?;
        require(
            self.period >= 1 && self.start >= 1,
            "the period and the start of the window are at least 1",
        )?;
        // The window, and the same a period later, lie below this.
        let heaps = self
            .start
            .saturating_add(self.period)
            .saturating_mul(amounts.most_parts())
            .saturating_add(amounts.most() as u64);
        if self.largest < 256 {
            check_window(&amounts, heaps, self, Stored::Narrow, meter)
        } else {
            check_window(&amounts, heaps, self, Stored::Wide, meter)
        }
    }
}

/// Computes the values of so many heaps, confirms that the window repeats in them, and finds the least cycle.
fn check_window<T: Entry>(
    amounts: &Amounts,
    heaps: u64,
    proof: &OctalProof,
    wrap: fn(Vec<T>) -> Stored,
    meter: &Meter,
) -> Result<Periodic, Rejection> {
    let heaps = meter.room(heaps, size_of::<T>())?;
    // XOR keeps values below this power of two.
    let span = meter.room((u64::from(proof.largest) + 1).next_power_of_two(), 1 << 14)?;
    let mut table: Vec<T> = match &proof.sparse {
        Some(space) => {
            let sparse = Sparse::new(amounts, heaps as u64, span, space, usize::MAX, meter)?;
            let mut table = Vec::with_capacity(heaps);
            sparse.extend(&mut table, heaps)?;
            table
        }
        None => by_definition(amounts, heaps, span, meter)?,
    };
    require_at_most(&table, proof.largest)?;
    let start = proof.start as usize;
    let period = proof.period as usize;
    require(
        table[start + period..] == table[start..heaps - period],
        "the table does not repeat with the period that is claimed",
    )?;
    let given = Cycle {
        period: proof.period,
        preperiod: proof.start,
    };
    let cycle = given.least(|heap| table[heap as usize]);
    table.truncate(cycle.end() as usize);
    table.shrink_to_fit();
    Ok(Periodic::new(Subject::Values, cycle, Some(wrap(table))))
}

/// The nim-values of so many heaps, from all the options of each. They must be below `span`.
fn by_definition<T: Entry>(
    amounts: &Amounts,
    heaps: usize,
    span: usize,
    meter: &Meter,
) -> Result<Vec<T>, Rejection> {
    let leaving_three = &amounts.leaving_three;
    let per_stone = (amounts.leaving_two.len() + leaving_three.len() * span) as u64;
    let cost = |heap: usize| {
        (heap as u64 / 2)
            .saturating_mul(per_stone)
            .saturating_add(amounts.count() + span as u64)
    };
    meter.afford(cost(heaps / 2).saturating_mul(heaps as u64))?;
    // `pairs[m]` marks the values of m stones in two heaps. Three heaps are one heap and such a pair.
    let pairs_needed = if leaving_three.is_empty() {
        0
    } else {
        heaps as u64
    };
    let mut pairs: Vec<Vec<u8>> = Vec::with_capacity(meter.room(pairs_needed, span)?);
    let mut table: Vec<T> = Vec::with_capacity(heaps);
    for heap in 0..heaps {
        meter.spend(cost(heap))?;
        let mut seen = vec![0; span];
        if !leaving_three.is_empty() {
            pairs.push(seen.clone());
            mark_pairs(&table, &mut pairs[heap]);
        }
        for rest in leaving_three
            .iter()
            .filter_map(|&taken| heap.checked_sub(taken))
        {
            for smallest in 1..=rest / 3 {
                for (value, mark) in pairs[rest - smallest].iter().enumerate() {
                    seen[value ^ table[smallest].index()] |= mark;
                }
            }
        }
        table.push(amounts.mex(&table, seen)?);
    }
    Ok(table)
}
