//! **The shorter window**, for sparse games. Call an option *near* if it is not a split, or has a part of at most W.
//! Let each heap above W and below n0 + p + W + k be common, with the mex of its near options as its value. If n0 > W ≥ 1
//! and G(n + p) = G(n) for n0 ≤ n < n0 + W + k, then it holds for all n ≥ n0.
//!
//! A later heap has the same near options as the heap p below it, and its other options are rare. Near options are
//! found from the first W heaps and the last W + k, so the table forgets what lies between.

use super::Theorem;
use super::mex::{Amounts, Entry, require_at_most};
use super::repetition::Repetition;
use super::sparse::{CHUNK, REACH, Sparse, SparseSpace};
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::HeapRules;
use crate::int::decimal;
use crate::limits::{Meter, Rejection, require};
use crate::models::periodic::{Periodic, Stored};
use serde::{Deserialize, Serialize};

/// If there are no more losing heaps than this, they are kept. The bound keeps the list small beside the table that it spares.
const FEW_LOSING: usize = 1 << 16;
/// A round adds so many times the heaps that are kept from the round before, so that moving those costs little.
const ROUND_FACTOR: u64 = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WindowProof {
    #[serde(with = "decimal")]
    pub period: u64,
    #[serde(with = "decimal")]
    pub preperiod: u64,
    /// No rare heap is larger, and each heap's value can be told from its splits with a part that is no larger.
    #[serde(with = "decimal")]
    pub near: u64,
    /// No value is larger.
    pub largest: u32,
    pub sparse: SparseSpace,
}

impl WindowProof {
    pub(super) fn cycle(&self) -> Cycle {
        Cycle {
            period: self.period,
            preperiod: self.preperiod,
        }
    }

    /// The least power of two above all values. Their XORs are below it too.
    pub(super) fn span(&self) -> usize {
        (self.largest as usize + 1).next_power_of_two()
    }

    /// Checks the premises that need no table.
    pub(super) fn require_well_formed(&self) -> Result<(), Rejection> {
        require(
            self.period >= 1 && self.near >= 1,
            "the period and the bound on near parts are at least 1",
        )?;
        require(
            self.sparse.rare.iter().all(|&heap| heap <= self.near),
            "a rare heap is not near",
        )
    }
}

impl Theorem for WindowProof {
    type Model = Periodic;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Periodic, Rejection> {
        let amounts = Amounts::of(game, meter)?;
        self.require_well_formed()?;
        if self.largest < 256 {
            follow(&amounts, self, Stored::Narrow, meter)
        } else {
            follow(&amounts, self, Stored::Wide, meter)
        }
    }
}

/// Computes values until the window has come again, and confirms that the proof's cycle is the least.
fn follow<T: Entry>(
    amounts: &Amounts,
    proof: &WindowProof,
    wrap: fn(Vec<T>) -> Stored,
    meter: &Meter,
) -> Result<Periodic, Rejection> {
    let cycle = proof.cycle();
    let near = meter.room(proof.near, 8 * size_of::<T>())?;
    let reach = near + amounts.most();
    // The theorem's window starts above W. Any heaps from the preperiod up to there are compared with it.
    let length = (proof.near + 1).saturating_sub(cycle.preperiod) as usize + reach;
    let heaps = cycle
        .preperiod
        .saturating_add(cycle.period)
        .saturating_add(length as u64);
    let sparse = Sparse::new(amounts, heaps, proof.span(), &proof.sparse, near, meter)?;
    let mut repetition = Repetition::new(cycle, length);
    let mut whole_table = None;
    if meter.limits.keep_table {
        whole_table = Some(Vec::with_capacity(meter.room(heaps, size_of::<T>())?));
    }

    // So many of the first heaps and of the latest are kept. What is cut out between them is a multiple of `CHUNK`, so
    // each heap keeps its parity.
    let prefix = (near + 1).next_multiple_of(CHUNK);
    let latest = (reach + 1).max(REACH).next_multiple_of(CHUNK);
    let mut table: Vec<T> = Vec::new();
    let mut losing = Vec::new();
    while repetition.missing() > 0 {
        let kept = table.len();
        let first_fresh = heaps - repetition.missing();
        let count = repetition.missing().min(ROUND_FACTOR * latest as u64) as usize;
        table.reserve_exact(count);
        sparse.extend(&mut table, kept + count)?;
        let fresh = &table[kept..];
        require_at_most(fresh, proof.largest)?;
        repetition.add(fresh);
        if losing.len() <= FEW_LOSING && fresh.contains(&T::default()) {
            losing.extend(losing_heaps(first_fresh, fresh).take(FEW_LOSING + 1));
        }
        if let Some(whole_table) = &mut whole_table {
            whole_table.extend_from_slice(fresh);
        }
        if repetition.missing() > 0 {
            table.drain(prefix..table.len() - latest);
        }
    }
    repetition.confirm()?;
    let model = Periodic::new(Subject::Values, cycle, whole_table.map(wrap));
    if losing.len() <= FEW_LOSING && losing.last().is_some_and(|&last| last < cycle.preperiod) {
        return Ok(model.with_losing(losing));
    }
    Ok(model)
}

/// The heaps of value 0, where `values` are those of the heaps from `first` on.
pub(super) fn losing_heaps<T: Entry>(first: u64, values: &[T]) -> impl Iterator<Item = u64> {
    (first..)
        .zip(values)
        .filter(|(_, value)| value.index() == 0)
        .map(|(heap, _)| heap)
}
