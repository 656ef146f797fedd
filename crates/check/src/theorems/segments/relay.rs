//! Shares the segments out among threads, in bundles and stages, and confirms that each arrives at the next waypoint.

use super::lanes::{CHUNK, LANES, Lanes};
use super::recurrence::Recurrence;
use super::witnesses::Witnesses;
use crate::journal::{Bundle, Journal};
use crate::limits::{Meter, Rejection, require, unproved};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

/// A stage is this many warm-ups long. A bundle is put down between stages.
const STAGE: u64 = 32;

pub struct Itinerary {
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
struct Relay<'t> {
    bundles: Vec<Bundle>,
    /// The bundles that are neither finished nor being followed, each with its part of the table.
    waiting: VecDeque<(usize, &'t mut [u8])>,
}

impl Itinerary {
    /// Gives the windows that are sought, and fills the table of all segments if there is one.
    pub fn run(&self, table: Option<&mut [u8]>, meter: &Meter) -> Result<Vec<Vec<u8>>, Rejection> {
        let start = |starts: &[Vec<u8>]| Bundle {
            done: 0,
            windows: starts.to_vec(),
            sighted: BTreeMap::new(),
        };
        let mut bundles: Vec<Bundle> = self.starts.chunks(LANES).map(start).collect();
        if let Some(noted) = meter
            .limits
            .journal
            .filter(|_| table.is_none())
            .and_then(Journal::recall)
        {
            let fits = |(noted, fresh): (&Bundle, &Bundle)| {
                let lengths = noted
                    .windows
                    .iter()
                    .map(Vec::len)
                    .eq(fresh.windows.iter().map(Vec::len));
                let sights = noted
                    .sighted
                    .values()
                    .all(|window| window.len() == self.reach());
                lengths
                    && sights
                    && noted.done <= self.length
                    && noted.done.is_multiple_of(CHUNK as u64)
            };
            require(
                noted.len() == bundles.len() && noted.iter().zip(&bundles).all(fits),
                "the saved work does not fit",
            )?;
            bundles = noted;
        }
        let steps: u64 = bundles.iter().map(|bundle| self.length - bundle.done).sum();
        meter.afford(steps.saturating_mul(2 * self.recurrence.shorts as u64))?;

        let mut parts = table
            .unwrap_or_default()
            .chunks_mut((self.length as usize).saturating_mul(LANES));
        let parts = (0..bundles.len()).map(|index| (index, parts.next().unwrap_or_default()));
        let waiting: VecDeque<_> = parts
            .filter(|(index, _)| bundles[*index].done < self.length)
            .collect();
        let threads = meter.limits.threads.min(waiting.len());
        let relay = Mutex::new(Relay { bundles, waiting });
        std::thread::scope(|scope| {
            let work = || {
                self.work(&relay, meter)
                    .inspect_err(|_| lock(&relay).bundles.clear())
            };
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            others.into_iter().fold(work(), |all, other| {
                all.and(other.join().unwrap_or(Err(unproved("a thread failed"))))
            })
        })?;

        let bundles = std::mem::take(&mut lock(&relay).bundles);
        let arrivals = bundles
            .iter()
            .flat_map(|bundle| &bundle.windows)
            .take(self.starts.len() - 1);
        require(
            bundles.iter().all(|bundle| bundle.done == self.length),
            "a segment was not followed",
        )?;
        require(
            arrivals.eq(&self.starts[1..]),
            "a segment does not arrive at the next waypoint",
        )?;
        let sighted = |heap| {
            bundles
                .iter()
                .find_map(|bundle| bundle.sighted.get(heap).cloned())
        };
        self.sought
            .iter()
            .map(sighted)
            .collect::<Option<_>>()
            .ok_or_else(|| unproved("a window was not passed"))
    }

    fn reach(&self) -> usize {
        self.starts[0].len()
    }

    /// Takes stage after stage until none is waiting. If a thread fails, the bundles are cleared.
    fn work(&self, relay: &Mutex<Relay>, meter: &Meter) -> Result<(), Rejection> {
        let mut lanes = Lanes::new(
            &self.recurrence,
            self.reach(),
            self.warm_up + self.reach(),
            meter,
        )?;
        let mut witnesses = Witnesses::new(&self.recurrence);
        let mut shared = lock(relay);
        while let Some((index, table)) = shared.waiting.pop_front()
            && let Some(mut bundle) = shared.bundles.get(index).cloned()
        {
            drop(shared);
            self.stage(
                index * LANES,
                &mut bundle,
                (&mut lanes, &mut witnesses),
                table,
                meter,
            )?;
            shared = lock(relay);
            shared
                .waiting
                .extend((bundle.done < self.length).then_some((index, table)));
            let Some(kept) = shared.bundles.get_mut(index) else {
                break;
            };
            *kept = bundle;
            let done = shared
                .bundles
                .iter()
                .map(|bundle| bundle.done * bundle.windows.len() as u64)
                .sum();
            let total = self.length * self.starts.len() as u64;
            meter
                .limits
                .journal
                .inspect(|journal| journal.note(&shared.bundles, done, total));
        }
        Ok(())
    }

    /// Takes the bundle that starts with segment `first` one stage further.
    fn stage(
        &self,
        first: usize,
        bundle: &mut Bundle,
        (lanes, witnesses): (&mut Lanes, &mut Witnesses),
        table: &mut [u8],
        meter: &Meter,
    ) -> Result<(), Rejection> {
        let (count, done) = (bundle.windows.len(), bundle.done);
        let steps = (self.length - done).min(STAGE * self.warm_up as u64) as usize;
        let window = |lanes: &Lanes, lane: usize, end: usize| -> Vec<u8> {
            (1..=self.reach())
                .rev()
                .map(|back| lanes.value(lane, end.wrapping_sub(back)))
                .collect()
        };
        // For each window that ends in this stage: its heap, its lane, and the step of its last value.
        let place = |&heap: &u64| {
            let lane = ((heap - 1 - self.origin) / self.length).checked_sub(first as u64)?;
            let last = ((heap - 1 - self.origin) % self.length).checked_sub(done)?;
            (lane < count as u64 && last < steps as u64).then_some((
                heap,
                lane as usize,
                last as usize,
            ))
        };
        let sought: Vec<_> = self.sought.iter().filter_map(place).collect();
        lanes.start(&bundle.windows)?;
        for step in (0..steps + self.warm_up).step_by(CHUNK) {
            meter.spend(lanes.compute()? as u64)?;
            if step >= self.warm_up {
                witnesses.confirm(lanes, meter)?;
            }
            for &(heap, lane, last) in sought
                .iter()
                .filter(|(_, _, last)| (step..step + CHUNK).contains(last))
            {
                bundle.sighted.insert(heap, window(lanes, lane, last + 1));
            }
            for (lane, segment) in table
                .chunks_mut(self.length as usize)
                .enumerate()
                .filter(|_| step < steps)
            {
                let values = &mut segment[done as usize + step..][..CHUNK];
                (step..)
                    .zip(values)
                    .for_each(|(step, value)| *value = lanes.value(lane, step));
            }
            if step + CHUNK == steps {
                bundle.windows = (0..count).map(|lane| window(lanes, lane, steps)).collect();
            }
            lanes.advance();
        }
        bundle.done += steps as u64;
        Ok(())
    }
}

fn lock<T>(shared: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner())
}
