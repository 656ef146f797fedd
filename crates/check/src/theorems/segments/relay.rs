//! Shares the segments out among threads, in bundles and rounds, and confirms that each arrives at the next waypoint.
//!
//! A *bundle* is as many segments as there are lanes. A thread takes one a *round* further, and then puts it down, so that
//! the journal can note it and another thread can take it up.

use super::lanes::{CHUNK, LANES, Lanes};
use super::recurrence::Recurrence;
use super::witnesses::Witnesses;
use crate::journal::Bundle;
use crate::limits::{Meter, Rejection, require, unproved};
use crate::theorems::sparse::join_all;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

/// A round is this many warm-ups long. Each round computes one warm-up that the next computes again, so it must be long.
const WARM_UPS_IN_ROUND: u64 = 32;

pub struct Segments {
    pub recurrence: Recurrence,
    pub origin: u64,
    pub length: u64,
    /// No near move reaches further back.
    pub warm_up: usize,
    /// The window before each segment.
    pub starts: Vec<Vec<u8>>,
    /// The heaps before which a window is to be read. Each is after the origin, and not after the last segment's end.
    pub sought: Vec<u64>,
}

/// What the threads share.
struct Progress<'t> {
    bundles: Vec<Bundle>,
    /// The bundles that are neither finished nor being followed, each with its part of the table.
    waiting: VecDeque<(usize, &'t mut [u8])>,
}

/// A sought window that ends in the current round.
struct Sighting {
    /// The heap before which it ends.
    heap: u64,
    lane: usize,
    /// The step of its last value.
    last_step: usize,
}

impl Segments {
    /// Follows all segments. Gives the windows that are sought, and fills the table of the segments if there is one.
    pub fn follow(
        &self,
        table: Option<&mut [u8]>,
        meter: &Meter,
    ) -> Result<Vec<Vec<u8>>, Rejection> {
        let bundles = self.first_bundles(table.is_some(), meter)?;
        let steps: u64 = bundles.iter().map(|bundle| self.length - bundle.done).sum();
        meter.afford(steps.saturating_mul(2 * self.recurrence.option_bound as u64))?;

        let mut parts = table
            .unwrap_or_default()
            .chunks_mut((self.length as usize).saturating_mul(LANES));
        let mut waiting = VecDeque::new();
        for (index, bundle) in bundles.iter().enumerate() {
            let part = parts.next().unwrap_or_default();
            if bundle.done < self.length {
                waiting.push_back((index, part));
            }
        }
        let threads = meter.limits.threads.min(waiting.len());
        let progress = Mutex::new(Progress { bundles, waiting });
        std::thread::scope(|scope| {
            let work = || {
                self.work(&progress, meter)
                    .inspect_err(|_| lock(&progress).bundles.clear())
            };
            let others = (1..threads).map(|_| scope.spawn(work)).collect();
            join_all(work(), others)
        })?;

        let bundles = std::mem::take(&mut lock(&progress).bundles);
        self.confirm_arrivals(&bundles)?;
        let mut windows = Vec::new();
        for heap in &self.sought {
            let window = bundles.iter().find_map(|bundle| bundle.sighted.get(heap));
            windows.push(
                window
                    .ok_or_else(|| unproved("a window was not passed"))?
                    .clone(),
            );
        }
        Ok(windows)
    }

    /// The length of a window.
    fn reach(&self) -> usize {
        self.starts[0].len()
    }

    /// The bundles as the journal has noted them, or else at their starts. A table needs all the values, so it starts anew.
    fn first_bundles(&self, keeps_table: bool, meter: &Meter) -> Result<Vec<Bundle>, Rejection> {
        let at_start = |starts: &[Vec<u8>]| Bundle {
            done: 0,
            windows: starts.to_vec(),
            sighted: BTreeMap::new(),
        };
        let fresh: Vec<Bundle> = self.starts.chunks(LANES).map(at_start).collect();
        if keeps_table {
            return Ok(fresh);
        }
        let Some(noted) = meter
            .limits
            .journal
            .and_then(|journal| journal.recall_bundles())
        else {
            return Ok(fresh);
        };
        let fits = noted.len() == fresh.len()
            && noted
                .iter()
                .zip(&fresh)
                .all(|(noted, fresh)| self.fits(noted, fresh));
        require(fits, "the saved work does not fit")?;
        Ok(noted)
    }

    /// Whether a noted bundle has the shape that the fresh one could have come to have.
    fn fits(&self, noted: &Bundle, fresh: &Bundle) -> bool {
        noted
            .windows
            .iter()
            .map(Vec::len)
            .eq(fresh.windows.iter().map(Vec::len))
            && noted
                .sighted
                .values()
                .all(|window| window.len() == self.reach())
            && noted.done <= self.length
            && noted.done.is_multiple_of(CHUNK as u64)
    }

    /// Requires that each segment was followed to its end, and ends in the window from which the next starts.
    fn confirm_arrivals(&self, bundles: &[Bundle]) -> Result<(), Rejection> {
        require(
            bundles.iter().all(|bundle| bundle.done == self.length),
            "a segment was not followed",
        )?;
        let arrivals = bundles
            .iter()
            .flat_map(|bundle| &bundle.windows)
            .take(self.starts.len() - 1);
        require(
            arrivals.eq(&self.starts[1..]),
            "a segment does not arrive at the next waypoint",
        )
    }

    /// Takes round after round until no bundle is waiting. If a thread fails, the bundles are cleared.
    fn work(&self, progress: &Mutex<Progress>, meter: &Meter) -> Result<(), Rejection> {
        let mut lanes = Lanes::new(
            &self.recurrence,
            self.reach(),
            self.warm_up + self.reach(),
            meter,
        )?;
        let mut witnesses = Witnesses::new(&self.recurrence);
        let mut shared = lock(progress);
        while let Some((index, table)) = shared.waiting.pop_front()
            && let Some(mut bundle) = shared.bundles.get(index).cloned()
        {
            drop(shared);
            self.follow_round(
                index * LANES,
                &mut bundle,
                &mut lanes,
                &mut witnesses,
                table,
                meter,
            )?;
            shared = lock(progress);
            if bundle.done < self.length {
                shared.waiting.push_back((index, table));
            }
            let Some(kept) = shared.bundles.get_mut(index) else {
                break;
            };
            *kept = bundle;
            self.note(&shared.bundles, meter);
        }
        Ok(())
    }

    /// Tells the journal, if there is one, how far the bundles have come.
    fn note(&self, bundles: &[Bundle], meter: &Meter) {
        if let Some(journal) = meter.limits.journal {
            let done = bundles
                .iter()
                .map(|bundle| bundle.done * bundle.windows.len() as u64)
                .sum();
            journal.note_bundles(bundles, done, self.length * self.starts.len() as u64);
        }
    }

    /// The sought windows that end within the next `steps` of the bundle that starts with segment `first`.
    fn sightings(&self, first: usize, bundle: &Bundle, steps: usize) -> Vec<Sighting> {
        let mut sightings = Vec::new();
        for &heap in &self.sought {
            let past_origin = heap - 1 - self.origin;
            if let Some(lane) = (past_origin / self.length).checked_sub(first as u64)
                && let Some(last_step) = (past_origin % self.length).checked_sub(bundle.done)
                && lane < bundle.windows.len() as u64
                && last_step < steps as u64
            {
                sightings.push(Sighting {
                    heap,
                    lane: lane as usize,
                    last_step: last_step as usize,
                });
            }
        }
        sightings
    }

    /// The values of one lane just before the step `end`.
    fn window(&self, lanes: &Lanes, lane: usize, end: usize) -> Vec<u8> {
        (1..=self.reach())
            .rev()
            .map(|back| lanes.value(lane, end.wrapping_sub(back)))
            .collect()
    }

    /// Takes the bundle that starts with segment `first` one round further, and finds its witnesses a warm-up beyond that.
    fn follow_round(
        &self,
        first: usize,
        bundle: &mut Bundle,
        lanes: &mut Lanes,
        witnesses: &mut Witnesses,
        table: &mut [u8],
        meter: &Meter,
    ) -> Result<(), Rejection> {
        let steps =
            (self.length - bundle.done).min(WARM_UPS_IN_ROUND * self.warm_up as u64) as usize;
        let sightings = self.sightings(first, bundle, steps);
        lanes.start(&bundle.windows)?;
        for step in (0..steps + self.warm_up).step_by(CHUNK) {
            meter.spend(lanes.compute()? as u64)?;
            if step >= self.warm_up {
                witnesses.confirm(lanes, meter)?;
            }
            for &Sighting {
                heap,
                lane,
                last_step,
            } in &sightings
            {
                if (step..step + CHUNK).contains(&last_step) {
                    bundle
                        .sighted
                        .insert(heap, self.window(lanes, lane, last_step + 1));
                }
            }
            if step < steps {
                for (lane, segment) in table.chunks_mut(self.length as usize).enumerate() {
                    let values = &mut segment[bundle.done as usize + step..][..CHUNK];
                    for (step, value) in (step..).zip(values) {
                        *value = lanes.value(lane, step);
                    }
                }
            }
            if step + CHUNK == steps {
                for (lane, window) in bundle.windows.iter_mut().enumerate() {
                    *window = self.window(lanes, lane, steps);
                }
            }
            lanes.advance();
        }
        bundle.done += steps as u64;
        Ok(())
    }
}

/// Locks a mutex, even if another thread has panicked with it.
fn lock<T>(shared: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner())
}
