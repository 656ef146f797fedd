//! Follows a sequence that is not kept, and confirms its least period and preperiod.
//!
//! It serves theorems that say: a shift is a period if one window of the sequence comes again after that shift.
//! The least period divides every period, so the shifts to try are p and each p / q for a prime q.

use super::mex::{Entry, entries_of, values_of};
use crate::cycle::Cycle;
use crate::int::prime_factors;
use crate::journal::Comparison;
use crate::limits::{Rejection, require};

pub struct Repetition<T> {
    cycle: Cycle,
    length: usize,
    window: Vec<T>,
    /// The period, and then its quotient by each of its primes.
    shifts: Vec<Shift>,
    /// The entries just before the preperiod, and a period later.
    before: Vec<T>,
    /// How many entries have been added.
    heaps: u64,
}

struct Shift {
    distance: u64,
    /// Whether the entries so far agree with the window, moved by that distance.
    agrees: bool,
}

impl<T: Copy + Eq> Repetition<T> {
    /// The window is the `length` heaps from the preperiod on. The period is at least 1, and the sum of the three fits.
    pub fn new(cycle: Cycle, length: usize) -> Repetition<T> {
        let divisors = [1].into_iter().chain(prime_factors(cycle.period));
        let shifts = divisors
            .map(|divisor| Shift {
                distance: cycle.period / divisor,
                agrees: true,
            })
            .collect();
        Repetition {
            cycle,
            length,
            window: Vec::new(),
            shifts,
            before: Vec::new(),
            heaps: 0,
        }
    }

    /// How many more entries are needed.
    pub fn missing(&self) -> u64 {
        (self.cycle.end() + self.length as u64).saturating_sub(self.heaps)
    }

    /// Takes the next entries of the sequence, and compares them with the window under each shift.
    pub fn add(&mut self, fresh: &[T]) {
        let start = self.heaps;
        let preperiod = self.cycle.preperiod;
        // The fresh entries among the `length` heaps from `from`.
        let within = |from: u64, length: usize| {
            let index = |heap: u64| heap.saturating_sub(start).min(fresh.len() as u64) as usize;
            &fresh[index(from)..index(from + length as u64)]
        };
        self.window
            .extend_from_slice(within(preperiod, self.length));
        for shift in &mut self.shifts {
            let from = preperiod + shift.distance;
            let entries = within(from, self.length);
            let compared = start.saturating_sub(from) as usize;
            shift.agrees &= entries.is_empty() || self.window[compared..].starts_with(entries);
        }
        if preperiod > 0 {
            self.before.extend(within(preperiod - 1, 1));
            self.before.extend(within(self.cycle.end() - 1, 1));
        }
        self.heaps += fresh.len() as u64;
    }

    /// Accepts if the window has come again, and neither the period nor the preperiod could be smaller.
    pub fn confirm(self) -> Result<(), Rejection> {
        require(
            self.missing() == 0 && self.shifts[0].agrees,
            "the table does not repeat with the period that is claimed",
        )?;
        require(
            self.shifts[1..].iter().all(|shift| !shift.agrees),
            "the period is not the least",
        )?;
        require(
            self.cycle.preperiod == 0 || self.before[0] != self.before[1],
            "the preperiod is not the least",
        )
    }
}

impl<T: Entry> Repetition<T> {
    /// What it has seen so far, for the journal.
    pub fn noted(&self) -> Comparison {
        Comparison {
            heaps: self.heaps,
            window: values_of(&self.window),
            agrees: self.shifts.iter().map(|shift| shift.agrees).collect(),
            before: values_of(&self.before),
        }
    }

    /// Goes on from a note, if one that is unfinished can have that shape. Values are below `span`.
    pub fn resume(&mut self, noted: &Comparison, span: usize) -> Option<()> {
        let Cycle { preperiod, .. } = self.cycle;
        self.heaps = noted.heaps;
        self.window = entries_of(&noted.window, span)?;
        self.before = entries_of(&noted.before, span)?;
        for (shift, &agrees) in self.shifts.iter_mut().zip(&noted.agrees) {
            shift.agrees = agrees;
        }
        let in_window = self.heaps.saturating_sub(preperiod).min(self.length as u64);
        let is_passed = |end: &u64| preperiod > 0 && *end <= self.heaps;
        let passed = [preperiod, self.cycle.end()].into_iter().filter(is_passed);
        let fits = self.missing() > 0
            && self.window.len() as u64 == in_window
            && self.before.len() == passed.count()
            && noted.agrees.len() == self.shifts.len();
        fits.then_some(())
    }
}
