//! **The shorter window**, for sparse games. Call an option *near* if it is not a split, or has a part of at most W.
//! Let each heap above W and below n0 + p + W + k be common, with the mex of its near options as its value. If n0 > W ≥ 1
//! and G(n + p) = G(n) for n0 ≤ n < n0 + W + k, then it holds for all n ≥ n0.
//!
//! A later heap has the same near options as the heap p below it, and its other options are rare. Near options are
//! found from the first W heaps and the last W + k, so the table forgets what lies between.

use super::Theorem;
use super::mex::{Amounts, Entry, entries_of, require_at_most, values_of};
use super::repetition::Repetition;
use super::sparse::{CHUNK, REACH, Sparse, SparseSpace, join_all};
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::HeapRules;
use crate::int::decimal;
use crate::journal::Passage;
use crate::limits::{Meter, Rejection, require, unproved};
use crate::models::periodic::{Periodic, Stored};
use serde::{Deserialize, Serialize};

/// If there are no more losing heaps than this, they are kept. The bound keeps the list small beside the table that it spares.
const FEW_LOSING: usize = 1 << 16;
/// A round adds at least so many heaps, since its second pass has to find its witnesses anew.
const LEAST_ROUND: usize = 4 * CHUNK;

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

/// What is kept of the heaps that have been confirmed.
struct Confirmed<T> {
    repetition: Repetition<T>,
    /// The first heaps of value 0.
    losing: Vec<u64>,
    whole_table: Option<Vec<T>>,
}

impl<T: Entry> Confirmed<T> {
    /// Takes the values of the next heaps, which start with heap `first`.
    fn add(&mut self, first: u64, fresh: &[T]) {
        self.repetition.add(fresh);
        if self.losing.len() <= FEW_LOSING && fresh.contains(&T::default()) {
            let losing = losing_heaps(first, fresh);
            self.losing.extend(losing.take(FEW_LOSING + 1));
        }
        if let Some(whole_table) = &mut self.whole_table {
            whole_table.extend_from_slice(fresh);
        }
    }

    /// Goes on from a note, and gives the `held` heaps that it has. `None` if no check can have noted that.
    fn resume(&mut self, noted: Passage, held: usize, span: usize) -> Option<Vec<T>> {
        self.repetition.resume(&noted.comparison, span)?;
        self.losing = noted.losing;
        let done = noted.comparison.heaps;
        let fits =
            noted.held.len() == held && done >= held as u64 && done.is_multiple_of(CHUNK as u64);
        entries_of(&noted.held, span).filter(|_| fits)
    }
}

/// Runs the second pass of one round and the first pass of the next, side by side if there are threads.
///
/// The first pass is a recurrence, and cannot be shared out. Either may be the longer, so it gets a thread beside those of the second.
fn both_passes(
    second_pass: impl FnOnce() -> Result<(), Rejection> + Send,
    first_pass: impl FnOnce() -> Result<(), Rejection>,
    threads: usize,
) -> Result<(), Rejection> {
    if threads <= 1 {
        return second_pass().and_then(|()| first_pass());
    }
    std::thread::scope(|scope| {
        let confirming = scope.spawn(second_pass);
        let guessed = first_pass();
        join_all(Ok(()), vec![confirming]).and(guessed)
    })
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
    let mut confirmed = Confirmed {
        repetition: Repetition::new(cycle, length),
        losing: Vec::new(),
        whole_table: None,
    };
    if meter.limits.keep_table {
        confirmed.whole_table = Some(Vec::with_capacity(meter.room(heaps, size_of::<T>())?));
    }

    // So many of the first heaps and of the latest are kept. What is cut out between them is a multiple of `CHUNK`, so
    // each heap keeps its parity.
    let prefix = (near + 1).next_multiple_of(CHUNK);
    let latest = (reach + 1).max(REACH).next_multiple_of(CHUNK);
    let mut table: Vec<T> = Vec::new();
    // A table needs all the values, so it starts anew.
    let journal = meter.limits.journal.filter(|_| !meter.limits.keep_table);
    if let Some(noted) = journal.and_then(|journal| journal.recall_passage()) {
        let held = confirmed.resume(noted, prefix + latest, proof.span());
        table = held.ok_or_else(|| unproved("the saved work does not fit"))?;
    }

    // The first pass for the next round, if so many heaps are still to come.
    let guess_round = |table: &mut Vec<T>, missing: u64| {
        let count = missing.min(LEAST_ROUND.max(2 * latest) as u64) as usize;
        table.reserve_exact(count);
        sparse.guess(table, table.len() + count)
    };
    let mut kept = table.len();
    guess_round(&mut table, confirmed.repetition.missing())?;
    loop {
        let fresh = &table[kept..];
        require_at_most(fresh, proof.largest)?;
        let first_fresh = heaps - confirmed.repetition.missing();
        let done = first_fresh + fresh.len() as u64;
        if done == heaps {
            sparse.confirm(&table, kept)?;
            confirmed.add(first_fresh, fresh);
            break;
        }

        let mut next = [&table[..prefix], &table[table.len() - latest..]].concat();
        both_passes(
            || sparse.confirm(&table, kept),
            || guess_round(&mut next, heaps - done),
            meter.limits.threads,
        )?;
        confirmed.add(first_fresh, fresh);
        (table, kept) = (next, prefix + latest);
        if let Some(journal) = journal {
            let passage = || Passage {
                held: values_of(&table[..kept]),
                comparison: confirmed.repetition.noted(),
                losing: confirmed.losing.clone(),
            };
            journal.note_passage(&passage, done, heaps);
        }
    }

    let Confirmed {
        repetition,
        losing,
        whole_table,
    } = confirmed;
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
