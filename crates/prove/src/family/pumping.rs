//! Finds the hints for the [pumping theorem](lastmove_check::theorems::pumping), for amounts that are linear in a parameter k.
//!
//! The table of one k is written in rows of k heaps. If its period is A·k + d, and some neighbouring columns come again q
//! columns further on, the table can be *pumped*: it settles the whole *class* k, k + q, k + 2q, …. The search goes through
//! k = 0, 1, 2, …, and tries to pump each table that no class holds yet, until the classes hold every larger k.

use super::drift;
use super::members::cycle_of;
use crate::pattern::growth::Growth;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::models::pumped::Class;
use lastmove_check::theorems::drift::Queue;
use lastmove_check::theorems::linear_takes::LinearTakes;
use lastmove_check::theorems::pumping::{Single, is_excluded};
use lastmove_check::{Cycle, HeapRules, PumpingProof, Subject};
use lastmove_kernels::Values;
use num_integer::lcm;
use std::hash::{BuildHasher, Hasher};

/// The search gives up beyond this. Each k needs a table of its own, and k must fit the `u16` of a class.
const MAX_K: u16 = 4000;
/// The longest table, which takes 64 MiB.
const MAX_HEAPS: usize = 1 << 26;
/// The memory that is asked for. An entry takes one byte, and the rest is room for the table to grow and be copied.
const BYTES_A_HEAP: u128 = 4;
/// The first table is so many times as long as the largest amount, so that it can show a few periods of that size.
const FIRST_TABLE_FACTOR: usize = 12;
/// The greatest least common multiple of the steps of all classes. So many k are gone through to see that each is held.
const MAX_COMMON_STEP: usize = 1 << 17;
/// The least period may be a fraction of a linear one, so its multiples up to this are tried.
const MAX_MULTIPLE: u64 = 12;
/// After so many k, and after twice as many and so on, the periods are looked at for faster growth. Fewer show no trend.
const FIRST_LOOK: u16 = 16;
/// At this k, drifting stripes are looked for in the classes that are left. By then pumping has settled most families.
const DRIFT_LOOK: u16 = 128;
/// A table grows by so many heaps at a time, so that the clock is read in between.
const CHUNK: usize = 1 << 14;

/// A search for classes, which can be stopped and taken up again.
pub struct PumpingSearch {
    amounts: LinearTakes,
    /// The classes and the single values of k so far.
    proof: PumpingProof,
    /// The least cycle for each k so far, if it was computed.
    cycles: Vec<Option<Cycle>>,
    /// The least common multiple of the steps of the classes.
    common_step: usize,
}

fn parameter_name(game: &HeapRules) -> &str {
    game.names()[1]
}

/// A class for this k whose period is written as A·k + d with the least |d|, and which has no step or column yet.
/// `None` if k is 0, or the numbers do not fit.
fn class_with_period(k: u16, period: u64, preperiod: u64) -> Option<Class> {
    let row_length = u64::from(k);
    let slope = (period + row_length / 2).checked_div(row_length)?;
    let offset = period as i64 - (slope * row_length) as i64;
    Some(Class {
        k,
        step: 0,
        column: 0,
        row: preperiod.div_ceil(row_length).try_into().ok()?,
        slope: slope.try_into().ok()?,
        offset: offset as i16,
    })
}

/// A hash of each column of the table, when it is written in rows of k heaps.
fn column_hashes(table: &[u8], k: usize) -> Vec<u64> {
    let mut hashers = vec![rustc_hash::FxBuildHasher.build_hasher(); k];
    for row in table.chunks(k) {
        for (hasher, &entry) in hashers.iter_mut().zip(row) {
            hasher.write_u8(entry);
        }
    }
    hashers.iter().map(Hasher::finish).collect()
}

impl PumpingSearch {
    pub fn new(amounts: LinearTakes, of: Subject) -> PumpingSearch {
        let proof = PumpingProof {
            of,
            classes: Vec::new(),
            drifts: Vec::new(),
            singles: Vec::new(),
        };
        PumpingSearch {
            amounts,
            proof,
            cycles: Vec::new(),
            common_step: 1,
        }
    }

    /// A conjecture about how the cycles grow, over the values of k that the game's `where` allows.
    pub fn growth(&self, game: &HeapRules) -> Option<Growth> {
        let mut allowed = self.cycles.clone();
        for (cycle, k) in allowed.iter_mut().zip(0..) {
            if cycle.is_some() && is_excluded(game, k) {
                *cycle = None;
            }
        }
        Growth::of(parameter_name(game), &allowed)
    }

    /// Whether the cycles seem to grow faster than linearly. Pumping covers every k, allowed or not, so all of them count.
    fn grows_too_fast(&self, game: &HeapRules) -> bool {
        Growth::of(parameter_name(game), &self.cycles).is_some_and(|growth| !growth.is_linear())
    }

    /// Whether one of the classes so far holds this k.
    fn is_in_a_class(&self, k: usize) -> bool {
        self.proof.has_class_for(k as u64)
    }

    /// Whether the classes hold each k from this one on that is a multiple of `step` beyond it.
    fn holds_all_from(&self, k: usize, step: usize) -> bool {
        (0..self.common_step).all(|steps| self.is_in_a_class(k + steps * step))
    }

    /// Adds classes with drifting stripes, for the k that pumping has not settled and cannot.
    fn add_drifts(&mut self, pace: &Pace) -> Result<()> {
        let Some(queue) = Queue::new(&self.amounts, self.proof.of) else {
            return Ok(());
        };
        let Some(width) = drift::first_width(&queue) else {
            return Ok(());
        };
        let mut drifts = Vec::new();
        for k in (usize::from(DRIFT_LOOK)..).take(width) {
            if !self.holds_all_from(k, width) {
                drifts.extend(drift::classes(&queue, k, width, pace)?);
            }
        }
        let common_step = drifts.iter().fold(self.common_step, |common, drift| {
            lcm(common, drift.step.into()).min(MAX_COMMON_STEP + 1)
        });
        if common_step <= MAX_COMMON_STEP {
            self.common_step = common_step;
            self.proof.drifts = drifts;
            let singles = std::mem::take(&mut self.proof.singles);
            self.proof.singles = Vec::from_iter(
                singles
                    .into_iter()
                    .filter(|single| !self.is_in_a_class(single.k.into())),
            );
        }
        Ok(())
    }

    /// Settles one k after the other until the classes hold all that are larger. It goes on from where it was stopped.
    pub fn search(&mut self, game: &HeapRules, pace: &Pace) -> Result<PumpingProof> {
        loop {
            let k = self.cycles.len() as u16;
            if self.holds_all_from(k.into(), 1) {
                return Ok(self.proof.clone());
            }
            if k == DRIFT_LOOK && self.proof.drifts.is_empty() {
                self.add_drifts(pace)?;
            }
            let may_drift = k < DRIFT_LOOK && Queue::new(&self.amounts, self.proof.of).is_some();
            let is_time_to_look =
                k.is_multiple_of(FIRST_LOOK) && (k / FIRST_LOOK).is_power_of_two();
            if is_time_to_look
                && !may_drift
                && self.proof.drifts.is_empty()
                && self.grows_too_fast(game)
            {
                return Err(Error::undecided(format!(
                    "the table seems to repeat too late for a period that is linear in {}",
                    parameter_name(game)
                )));
            }
            if k > MAX_K {
                return Err(Error::undecided(format!(
                    "no table up to {} = {MAX_K} can be pumped",
                    parameter_name(game)
                )));
            }
            let cycle = if self.is_in_a_class(k.into()) {
                None
            } else {
                self.settle(k, game, pace)?
            };
            self.cycles.push(cycle);
        }
    }

    /// Gives k a class or, unless it is excluded, a period of its own. Returns its least cycle, if it has a table.
    fn settle(&mut self, k: u16, game: &HeapRules, pace: &Pace) -> Result<Option<Cycle>> {
        let Some(takes) = self.amounts.at(k) else {
            if is_excluded(game, k.into()) {
                return Ok(None);
            }
            return Err(Error::undecided("a move does not lower the heap"));
        };
        let (table, cycle) = self.table_with_cycle(k, &takes, game, pace)?;
        match self.find_class(k, table, cycle, pace)? {
            Some(class) => {
                self.common_step = lcm(self.common_step, class.step.into());
                self.proof.classes.push(class);
            }
            None if is_excluded(game, k.into()) => {}
            None => self.proof.singles.push(Single {
                k,
                period: cycle.period as u32,
                preperiod: cycle.preperiod as u32,
            }),
        }
        Ok(Some(cycle))
    }

    /// Doubles the table of this k, in which the sides take these amounts, until it shows a cycle.
    fn table_with_cycle(
        &self,
        k: u16,
        takes: &[Vec<usize>],
        game: &HeapRules,
        pace: &Pace,
    ) -> Result<(Vec<u8>, Cycle)> {
        let largest_amount = takes.iter().flatten().copied().max().unwrap_or(1);
        let mut table = Vec::new();
        loop {
            let heaps = (2 * table.len()).max(FIRST_TABLE_FACTOR * largest_amount);
            if heaps > MAX_HEAPS {
                return Err(Error::undecided(format!(
                    "the period for {} = {k} is too long",
                    parameter_name(game)
                )));
            }
            pace.fit(BYTES_A_HEAP * heaps as u128)?;
            while table.len() < heaps {
                let end = heaps.min(table.len() + CHUNK);
                pace.tick((end - table.len()) as u64)?;
                self.amounts.extend(takes, self.proof.of, &mut table, end);
            }
            if let Some(cycle) = cycle_of(Values::U8(&table)) {
                return Ok((table, cycle));
            }
        }
    }

    /// The first class by which the table of this k can be pumped, if there is one.
    fn find_class(
        &self,
        k: u16,
        mut table: Vec<u8>,
        cycle: Cycle,
        pace: &Pace,
    ) -> Result<Option<Class>> {
        for class in self.classes_to_try(k, cycle) {
            let (rows, _) = class.extent(&self.amounts);
            let heaps = rows * usize::from(k);
            // Those rows end in repeats of the first period, which add nothing to compare.
            while table.len() < heaps {
                table.push(table[table.len() - cycle.period as usize]);
            }
            pace.tick(heaps as u64)?;
            if let Some(class) = self.with_step_and_column(class, &table[..heaps]) {
                return Ok(Some(class));
            }
        }
        Ok(None)
    }

    /// The ways to write a multiple of the period as A·k + d, each of which needs fewer columns to repeat than the one before.
    fn classes_to_try(&self, k: u16, cycle: Cycle) -> Vec<Class> {
        let (_, least_margin) = self.amounts.reach();
        let mut classes: Vec<Class> = Vec::new();
        for multiple in 1..=MAX_MULTIPLE {
            let Some(class) = class_with_period(k, multiple * cycle.period, cycle.preperiod) else {
                break;
            };
            let is_beaten =
                |last: &Class| last.offset.abs() > class.offset.abs().max(least_margin as i16);
            if classes.last().is_none_or(is_beaten) {
                classes.push(class);
            }
        }
        classes
    }

    /// The class with the least step after which enough columns of the table come again, and with the column where they end.
    /// Columns are compared by their hashes; the checker compares them whole.
    fn with_step_and_column(&self, class: Class, table: &[u8]) -> Option<Class> {
        let k = usize::from(class.k);
        let (_, margin) = class.extent(&self.amounts);
        let hashes = column_hashes(table, k);
        for step in 1..=k.saturating_sub(margin) {
            if lcm(self.common_step, step) > MAX_COMMON_STEP {
                continue;
            }
            let come_again_before = |&end: &usize| {
                (end - margin..end).all(|column| hashes[column] == hashes[column + step])
            };
            if let Some(column) = (margin..=k - step).find(come_again_before) {
                return Some(Class {
                    step: step as u16,
                    column: column as u16,
                    ..class
                });
            }
        }
        None
    }
}
