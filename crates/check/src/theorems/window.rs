//! **The shorter window**, for sparse games. Call an option *near* if it is not a split, or has a part of at most W.
//! Let each heap above W and below n0 + p + W + k be common, with the mex of its near options as its value. If n0 > W ≥ 1
//! and G(n + p) = G(n) for n0 ≤ n < n0 + W + k, then it holds for all n ≥ n0.
//!
//! A later heap has the same near options as the heap p below it, and its other options are rare. Near options are
//! found from the first W heaps and the last W + k, so the table forgets what lies between.

use super::Theorem;
use super::mex::{Amounts, TOO_LARGE, Word};
use super::repetition::Repetition;
use super::sparse::{CHUNK, REACH, Sparse, SparseSpace};
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::HeapRules;
use crate::int::decimal;
use crate::limits::{Meter, Rejection, require};
use crate::models::periodic::{Periodic, Stored};
use serde::{Deserialize, Serialize};

/// If there are no more losing heaps than this, they are kept.
const FEW: usize = 1 << 16;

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
    pub(super) fn is_well_formed(&self) -> Result<(), Rejection> {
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
        self.is_well_formed()?;
        if self.largest < 256 {
            follow(&amounts, self, Stored::Narrow, meter)
        } else {
            follow(&amounts, self, Stored::Wide, meter)
        }
    }
}

fn follow<T: Word>(
    amounts: &Amounts,
    proof: &WindowProof,
    wrap: fn(Vec<T>) -> Stored,
    meter: &Meter,
) -> Result<Periodic, Rejection> {
    let cycle = Cycle {
        period: proof.period,
        preperiod: proof.preperiod,
    };
    let near = meter.room(proof.near, 8 * size_of::<T>())?;
    let reach = near + amounts.most();
    // The theorem's window starts above W. Any heaps from the preperiod up to there are compared with it.
    let length = (proof.near + 1).saturating_sub(cycle.preperiod) as usize + reach;
    let heaps = cycle
        .preperiod
        .saturating_add(cycle.period)
        .saturating_add(length as u64);
    let span = (proof.largest as usize + 1).next_power_of_two();
    let sparse = Sparse::new(amounts, heaps, span, &proof.sparse, near, meter)?;
    let mut repetition = Repetition::new(cycle, length);
    let mut whole = meter
        .limits
        .keep_table
        .then(|| meter.room(heaps, size_of::<T>()))
        .transpose()?
        .map(Vec::with_capacity);

    // What is cut out is a multiple of `CHUNK`, so each heap keeps its parity.
    let (prefix, latest) = (
        (near + 1).next_multiple_of(CHUNK),
        (reach + 1).max(REACH).next_multiple_of(CHUNK),
    );
    let (mut table, mut losing): (Vec<T>, _) = (Vec::new(), Vec::new());
    while repetition.missing() > 0 {
        let (old, done) = (table.len(), heaps - repetition.missing());
        let count = repetition.missing().min(4 * latest as u64) as usize;
        table.reserve_exact(count);
        sparse.extend(&mut table, old + count)?;
        let fresh = &table[old..];
        require(
            fresh.iter().map(|&value| value.into()).max() <= Some(proof.largest),
            TOO_LARGE,
        )?;
        repetition.add(fresh);
        if losing.len() <= FEW && fresh.contains(&T::default()) {
            losing.extend(
                (done..)
                    .zip(fresh)
                    .filter(|(_, value)| value.index() == 0)
                    .map(|(heap, _)| heap)
                    .take(FEW + 1),
            );
        }
        whole
            .iter_mut()
            .for_each(|whole| whole.extend_from_slice(fresh));
        if repetition.missing() > 0 {
            table.drain(prefix..table.len() - latest);
        }
    }
    repetition.confirm()?;
    let ends = losing.len() <= FEW && losing.last().is_some_and(|&last| last < cycle.preperiod);
    Ok(Periodic::new(Subject::Values, cycle, whole.map(wrap)).with_losing(ends.then_some(losing)))
}
