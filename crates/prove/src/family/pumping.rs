//! Goes through k = 0, 1, 2, …, and tries to pump each table, until the classes hold every larger k.

use super::members::cycle_of;
use crate::pattern::growth::Growth;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::models::pumped::Class;
use lastmove_check::theorems::pumping::{LinearTakes, Single};
use lastmove_check::{Cycle, Expr, HeapRules, PumpingProof, Subject, value};
use lastmove_kernels::Values;
use num_integer::lcm;
use std::hash::{BuildHasher, Hasher};

const MAX_K: u16 = 4000;
const MAX_HEAPS: usize = 1 << 26;
/// The steps of all classes may have this least common multiple.
const MAX_ROUND: usize = 1 << 17;
/// The least period may be a fraction of a linear one.
const MAX_MULTIPLE: u64 = 12;
/// After so many k, and after twice as many and so on, the periods are looked at for faster growth.
const FIRST_LOOK: u16 = 16;
const CHUNK: usize = 1 << 14;

pub struct Pumps {
    amounts: LinearTakes,
    proof: PumpingProof,
    /// The least cycle for each k so far, if it was computed.
    cycles: Vec<Option<Cycle>>,
    round: usize,
}

fn is_excluded(game: &HeapRules, k: u16) -> bool {
    let value = |expr: &Expr| matches!(expr, Expr::Name(_)).then(|| k.into());
    game.domain
        .as_ref()
        .is_some_and(|domain| value::holds(domain, &value) == Ok(false))
}

impl Pumps {
    pub fn new(amounts: LinearTakes, of: Subject) -> Pumps {
        let proof = PumpingProof {
            of,
            classes: Vec::new(),
            singles: Vec::new(),
        };
        Pumps {
            amounts,
            proof,
            cycles: Vec::new(),
            round: 1,
        }
    }

    /// A conjecture about the values of k that the game's `where` allows.
    pub fn growth(&self, game: &HeapRules) -> Option<Growth> {
        let allowed = self
            .cycles
            .iter()
            .zip(0..)
            .map(|(cycle, k)| cycle.filter(|_| !is_excluded(game, k)));
        Growth::of(game.names()[1], &Vec::from_iter(allowed))
    }

    /// Pumping covers every k, allowed or not, so any class that grows too fast defeats it.
    fn grows_too_fast(&self, game: &HeapRules) -> bool {
        Growth::of(game.names()[1], &self.cycles).is_some_and(|growth| !growth.is_linear())
    }

    fn holds(&self, k: usize) -> bool {
        let holds = |own: &Class| {
            k.checked_sub(own.k.into())
                .is_some_and(|more| more % usize::from(own.step) == 0)
        };
        self.proof.classes.iter().any(holds)
    }

    /// It goes on from where it was stopped.
    pub fn search(&mut self, game: &HeapRules, pace: &Pace) -> Result<PumpingProof> {
        loop {
            let k = self.cycles.len() as u16;
            let is_look = k.is_multiple_of(FIRST_LOOK) && (k / FIRST_LOOK).is_power_of_two();
            if (0..self.round).all(|more| self.holds(usize::from(k) + more)) {
                return Ok(self.proof.clone());
            } else if is_look && self.grows_too_fast(game) {
                return Err(Error::undecided(format!(
                    "the table seems to repeat too late for a period that is linear in {}",
                    game.names()[1]
                )));
            } else if k > MAX_K {
                return Err(Error::undecided(format!(
                    "no table up to {} = {MAX_K} can be pumped",
                    game.names()[1]
                )));
            }
            let cycle = if self.holds(k.into()) {
                None
            } else {
                self.settle(k, game, pace)?
            };
            self.cycles.push(cycle);
        }
    }

    /// Gives k a class or a period of its own, and returns its least cycle.
    fn settle(&mut self, k: u16, game: &HeapRules, pace: &Pace) -> Result<Option<Cycle>> {
        let Some(takes) = self.amounts.at(k) else {
            return if is_excluded(game, k) {
                Ok(None)
            } else {
                Err(Error::undecided("a move does not lower the heap"))
            };
        };
        let (mut table, largest) = (
            Vec::new(),
            takes.iter().flatten().copied().max().unwrap_or(1),
        );
        let lengthen = |table: &mut Vec<u8>, heaps: usize| {
            if heaps > MAX_HEAPS {
                return Err(Error::undecided(format!(
                    "the period for {} = {k} is too long",
                    game.names()[1]
                )));
            }
            pace.fit(4 * heaps as u128)?;
            while table.len() < heaps {
                pace.tick((heaps - table.len()).min(CHUNK) as u64)?;
                self.amounts
                    .extend(&takes, self.proof.of, table, heaps.min(table.len() + CHUNK));
            }
            Ok(())
        };
        let cycle = loop {
            let heaps = (2 * table.len()).max(12 * largest);
            lengthen(&mut table, heaps)?;
            if let Some(cycle) = cycle_of(Values::U8(&table)) {
                break cycle;
            }
        };
        let mut found = None;
        for mut class in self.shapes(k, cycle) {
            let (rows, _) = class.extent(&self.amounts);
            // Those rows end in repeats of the first period, which add nothing to compare.
            while table.len() < rows * usize::from(k) {
                table.push(table[table.len() - cycle.period as usize]);
            }
            pace.tick(rows as u64 * u64::from(k))?;
            if self.find_columns(&mut class, &table[..rows * usize::from(k)]) {
                found = Some(class);
                break;
            }
        }
        match found {
            Some(class) => {
                self.round = lcm(self.round, class.step.into());
                self.proof.classes.push(class);
            }
            None if is_excluded(game, k) => {}
            None => self.proof.singles.push(Single {
                k,
                period: cycle.period as u32,
                preperiod: cycle.preperiod as u32,
            }),
        }
        Ok(Some(cycle))
    }

    /// The ways to write a multiple of the period as A·k + d, each with a smaller d than the one before.
    fn shapes(&self, k: u16, cycle: Cycle) -> Vec<Class> {
        let shape = |multiple: u64| {
            let (period, size) = (multiple * cycle.period, u64::from(k));
            let slope = (period + size / 2).checked_div(size)?;
            let (offset, row) = (
                period as i64 - (slope * size) as i64,
                cycle.preperiod.div_ceil(size),
            );
            Some(Class {
                k,
                step: 0,
                column: 0,
                row: row.try_into().ok()?,
                slope: slope.try_into().ok()?,
                offset: offset as i16,
            })
        };
        let mut shapes: Vec<Class> = Vec::new();
        for class in (1..=MAX_MULTIPLE).map_while(shape) {
            let is_better = |last: &Class| {
                last.offset.abs() > class.offset.abs().max(self.amounts.reach().1 as i16)
            };
            shapes.extend(shapes.last().is_none_or(is_better).then_some(class));
        }
        shapes
    }

    /// Fills in the least step, and its column. Columns are compared by their hashes; the checker compares them whole.
    fn find_columns(&self, class: &mut Class, table: &[u8]) -> bool {
        let (k, margin) = (usize::from(class.k), class.extent(&self.amounts).1);
        let mut columns = vec![rustc_hash::FxBuildHasher.build_hasher(); k];
        for row in table.chunks(k) {
            columns
                .iter_mut()
                .zip(row)
                .for_each(|(column, &entry)| column.write_u8(entry));
        }
        let columns = Vec::from_iter(columns.iter().map(Hasher::finish));
        for step in
            (1..=k.saturating_sub(margin)).filter(|&step| lcm(self.round, step) <= MAX_ROUND)
        {
            let repeats = |&x: &usize| (x - margin..x).all(|y| columns[y] == columns[y + step]);
            if let Some(column) = (margin..=k - step).find(repeats) {
                (class.step, class.column) = (step as u16, column as u16);
                return true;
            }
        }
        false
    }
}
