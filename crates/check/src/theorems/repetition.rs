//! Follows a sequence that is not kept, and confirms its least period and preperiod.
//!
//! It serves theorems that say: a shift is a period if one window of the sequence comes again after that shift.
//! The least period divides every period, so the shifts to try are p and each p / q for a prime q.

use crate::cycle::Cycle;
use crate::int::prime_factors;
use crate::limits::{Rejection, require};

pub struct Repetition<T> {
    cycle: Cycle,
    length: usize,
    window: Vec<T>,
    /// Each shift, and whether the window has agreed with it so far.
    shifts: Vec<(u64, bool)>,
    /// The entries just before the preperiod, and a period later.
    before: Vec<T>,
    heaps: u64,
}

impl<T: Copy + Eq> Repetition<T> {
    /// The window is the `length` heaps from the preperiod on. The period is at least 1, and the sum of the three fits.
    pub fn new(cycle: Cycle, length: usize) -> Repetition<T> {
        let divisors = [1].into_iter().chain(prime_factors(cycle.period));
        let shifts = divisors
            .map(|divisor| (cycle.period / divisor, true))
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

    pub fn add(&mut self, fresh: &[T]) {
        let (start, preperiod) = (self.heaps, self.cycle.preperiod);
        // The fresh entries among the `length` heaps from `from`, and how many of those heaps came before them.
        let within = |from: u64, length: usize| {
            let index = |heap: u64| heap.saturating_sub(start).min(fresh.len() as u64) as usize;
            (
                &fresh[index(from)..index(from + length as u64)],
                start.saturating_sub(from) as usize,
            )
        };
        self.window
            .extend_from_slice(within(preperiod, self.length).0);
        for (shift, agrees) in &mut self.shifts {
            let (entries, skipped) = within(preperiod + *shift, self.length);
            *agrees &= entries.is_empty() || self.window[skipped..].starts_with(entries);
        }
        if preperiod > 0 {
            self.before.extend(
                [preperiod - 1, self.cycle.end() - 1]
                    .iter()
                    .flat_map(|&heap| within(heap, 1).0),
            );
        }
        self.heaps += fresh.len() as u64;
    }

    pub fn confirm(self) -> Result<(), Rejection> {
        require(
            self.missing() == 0 && self.shifts[0].1,
            "the window does not repeat",
        )?;
        require(
            self.shifts[1..].iter().all(|(_, agrees)| !agrees),
            "the period is not the least",
        )?;
        require(
            self.cycle.preperiod == 0 || self.before[0] != self.before[1],
            "the preperiod is not the least",
        )
    }
}
