//! **Octal and hexadecimal games** (Guy and Smith, 1956). Let a move take at most k stones and leave at most m heaps.
//! If n0 ≥ 1 and G(n + p) = G(n) for n0 ≤ n < m·n0 + (m − 1)·p + k, then it holds for all n ≥ n0.
//!
//! Beyond that window the largest part of any split of n + p is at least n0 + p, so it can be shortened by p and
//! stays a heap. This fails for n0 = 0, and for games that forbid equal parts.

use super::Theorem;
use super::mex::{Amounts, TOO_LARGE, Word, mark_pairs};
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
        let parts = (1..4).rfind(|&j| !amounts.0[j].is_empty()).unwrap_or(1) as u64;
        let heaps = self
            .start
            .saturating_add(self.period)
            .saturating_mul(parts)
            .saturating_add(amounts.most() as u64);
        if self.largest < 256 {
            window(&amounts, heaps, self, Stored::Narrow, meter)
        } else {
            window(&amounts, heaps, self, Stored::Wide, meter)
        }
    }
}

fn window<T: Word>(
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
    require(
        table.iter().map(|&value| value.into()).max() <= Some(proof.largest),
        TOO_LARGE,
    )?;
    let (start, period) = (proof.start as usize, proof.period as usize);
    require(
        table[start + period..] == table[start..heaps - period],
        "the window does not repeat",
    )?;
    let cycle = Cycle {
        period: proof.period,
        preperiod: proof.start,
    }
    .least(|heap| table[heap as usize]);
    table.truncate(cycle.end() as usize);
    table.shrink_to_fit();
    Ok(Periodic::new(Subject::Values, cycle, Some(wrap(table))))
}

fn by_definition<T: Word>(
    amounts: &Amounts,
    heaps: usize,
    span: usize,
    meter: &Meter,
) -> Result<Vec<T>, Rejection> {
    let [_, _, two, three] = &amounts.0;
    let per_stone = (two.len() + three.len() * span) as u64;
    let cost = |n: usize| {
        (n as u64 / 2)
            .saturating_mul(per_stone)
            .saturating_add(amounts.count() + span as u64)
    };
    meter.afford(cost(heaps / 2).saturating_mul(heaps as u64))?;
    // `pairs[m]` marks the values of m stones in two heaps. Three heaps are one heap and such a pair.
    let mut pairs: Vec<Vec<u8>> =
        Vec::with_capacity(meter.room(if three.is_empty() { 0 } else { heaps as u64 }, span)?);
    let mut table: Vec<T> = Vec::with_capacity(heaps);
    for n in 0..heaps {
        meter.spend(cost(n))?;
        let mut seen = vec![0; span];
        if !three.is_empty() {
            pairs.push(seen.clone());
            mark_pairs(&table, &mut pairs[n]);
        }
        for rest in three.iter().filter_map(|&t| n.checked_sub(t)) {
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
