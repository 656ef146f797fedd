//! Finds the least cycle of a stream of bytes in one pass, and leaves waypoints behind.
//!
//! A waypoint is kept every `step` heaps. When there are too many, every other one goes and the step doubles. One step in
//! 32, each window is looked up among them, so the pass ends about a hundredth after the first period does. The preperiod
//! is then found by bisection, since the stream can be taken up again at any waypoint.

use crate::period::{Repeat, last_difference};
use crate::stream::{Cursor, GoOn};
use crate::{Mark, Stream, Values};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The first distance between waypoints. It is short, so that a short cycle is found soon.
const FIRST_STEP: u64 = 1 << 12;
/// Hashing every window is slower than computing the stream, so only one step in so many is looked up.
const LOOK_EVERY: usize = 32;
/// The heaps that are computed at a time: few enough to stay in the cache.
const STRETCH: u64 = 1 << 15;
/// About what the waypoints may take, in memory and in each checkpoint.
const BYTES: usize = 16 << 20;
/// The multiplier of the rolling hash: 2^64 over the golden ratio, which is odd and mixes the upper bits well.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
/// A filter of 2^18 bits takes 32 KiB, and the most waypoints that there can be set one bit in 64.
const FILTER_BITS: u32 = 18;

/// The waypoints of a pass over a stream. Checkpoints store it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trail {
    origin: u64,
    step: u64,
    /// Waypoint i is the window before heap `origin + i * step`.
    waypoints: Vec<Vec<u8>>,
    /// No entry up to the last waypoint is larger.
    largest: u8,
    /// A waypoint, and how many heaps later it has come again.
    repeat: Option<(usize, u64)>,
}

/// The waypoints by their hashes.
struct Index {
    /// A bit for the upper bits of each hash, which spares nearly all look-ups in `places`.
    filter: Vec<u64>,
    places: HashMap<u64, Vec<usize>>,
    /// How many waypoints have been entered.
    count: usize,
}

/// A polynomial hash, which can be rolled from one window to the next.
fn hash(window: &[u8]) -> u64 {
    window.iter().fold(0, |hash, &entry| {
        hash.wrapping_add(entry.into()).wrapping_mul(BASE)
    })
}

impl Index {
    fn new() -> Index {
        Index {
            filter: vec![0; 1 << (FILTER_BITS - 6)],
            places: HashMap::new(),
            count: 0,
        }
    }

    /// The word of the filter for this hash, and the bit in it as a mask.
    fn bit(hash: u64) -> (usize, u64) {
        let bit = hash >> (64 - FILTER_BITS);
        (bit as usize / 64, 1 << (bit % 64))
    }

    /// Enters the waypoints that are new since the last call.
    fn catch_up(&mut self, waypoints: &[Vec<u8>]) {
        for (place, waypoint) in waypoints.iter().enumerate().skip(self.count) {
            let hash = hash(waypoint);
            let (word, bit) = Index::bit(hash);
            self.filter[word] |= bit;
            self.places.entry(hash).or_default().push(place);
        }
        self.count = waypoints.len();
    }

    /// A waypoint that is one of the windows after the first, and how many entries after the first that is.
    fn find(&self, waypoints: &[Vec<u8>], bytes: &[u8]) -> Option<(usize, u64)> {
        let reach = waypoints[0].len();
        let mut hash = hash(&bytes[..reach]);
        let oldest_weight = BASE.wrapping_pow(reach as u32);
        for (shift, (&leaves, &enters)) in (1..).zip(bytes.iter().zip(&bytes[reach..])) {
            hash = hash
                .wrapping_add(
                    u64::from(enters).wrapping_sub(oldest_weight.wrapping_mul(leaves.into())),
                )
                .wrapping_mul(BASE);
            let (word, bit) = Index::bit(hash);
            if self.filter[word] & bit != 0
                && let Some(places) = self.places.get(&hash)
                && let Some(&place) = places
                    .iter()
                    .find(|&&place| waypoints[place] == bytes[shift..][..reach])
            {
                return Some((place, shift as u64));
            }
        }
        None
    }
}

impl Trail {
    pub fn new(start: Mark) -> Trail {
        let largest = Values::U8(&start.before).max() as u8;
        Trail {
            origin: start.heaps,
            step: FIRST_STEP,
            waypoints: vec![start.before],
            largest,
            repeat: None,
        }
    }

    /// Whether it can be a trail from this mark.
    pub fn suits(&self, start: &Mark) -> bool {
        let reach = start.before.len();
        self.origin == start.heaps
            && self.waypoints.first() == Some(&start.before)
            && (FIRST_STEP..1 << 48).contains(&self.step)
            && self.step.is_power_of_two()
            && self.waypoints.len() <= self.max_waypoints() + 2
            && self
                .waypoints
                .iter()
                .all(|waypoint| waypoint.len() == reach)
            && self.repeat.is_none_or(|(place, distance)| {
                place < self.waypoints.len()
                    && (1..=self.heaps() - self.heap(place)).contains(&distance)
            })
    }

    /// How many waypoints are kept before every other one goes. Fewer would make the pass overshoot the period by much.
    fn max_waypoints(&self) -> usize {
        (BYTES / self.reach() as usize).clamp(512, 4096)
    }

    /// The length of a window.
    fn reach(&self) -> u64 {
        self.waypoints[0].len() as u64
    }

    /// The heap before which the waypoint at this place ends.
    fn heap(&self, place: usize) -> u64 {
        self.origin + place as u64 * self.step
    }

    pub fn origin(&self) -> u64 {
        self.origin
    }

    /// How far it has come.
    pub fn heaps(&self) -> u64 {
        self.heap(self.waypoints.len() - 1)
    }

    /// No entry up to the last waypoint is larger.
    pub fn largest(&self) -> u8 {
        self.largest
    }

    pub fn has_repeated(&self) -> bool {
        self.repeat.is_some()
    }

    /// Cuts the heaps from the origin to `end` into at most `count` segments of one length. Gives that length, and the
    /// waypoints between them.
    pub fn segments(&self, end: u64, count: u64) -> (u64, Vec<&[u8]>) {
        let every = (end - self.origin).div_ceil(self.step).div_ceil(count) as usize;
        let places = (every..self.waypoints.len())
            .step_by(every)
            .take_while(|&place| self.heap(place) < end);
        (
            every as u64 * self.step,
            places.map(|place| &self.waypoints[place][..]).collect(),
        )
    }

    /// A cursor that can read from heap `first` on, which is in the first waypoint or later.
    fn cursor<S: Stream>(&self, stream: &S, first: u64) -> Cursor<S> {
        let place = (((first + self.reach() - self.origin) / self.step) as usize)
            .min(self.waypoints.len() - 1);
        let mark = Mark {
            heaps: self.heap(place),
            before: self.waypoints[place].clone(),
        };
        Cursor::new(stream, &mark)
    }

    /// Goes on until a window repeats, the stream ends or `go_on` says no. That is told of the trail so far, and of the heap
    /// that the stream has come to. Returns false if the stream has ended.
    pub fn extend<S: Stream>(
        &mut self,
        stream: &S,
        go_on: &mut dyn FnMut(&Trail, u64) -> bool,
    ) -> bool {
        let reach = self.reach();
        let mut cursor = self.cursor(stream, self.heaps() - reach);
        let mut index = Index::new();
        while self.repeat.is_none() {
            if self.waypoints.len() >= self.max_waypoints() && self.waypoints.len() % 2 == 1 {
                self.waypoints = std::mem::take(&mut self.waypoints)
                    .into_iter()
                    .step_by(2)
                    .collect();
                self.step *= 2;
                index = Index::new();
            }
            let first = self.heaps();
            let stretch = self.step.min(STRETCH);
            let looks = self.waypoints.len().is_multiple_of(LOOK_EVERY);
            if looks {
                index.catch_up(&self.waypoints);
            }
            let mut found = None;
            let mut waypoint = Vec::new();
            for from in (first..first + self.step).step_by(stretch as usize) {
                let Some(bytes) = cursor.read(from - reach, from + stretch, &mut |heaps| {
                    go_on(self, heaps)
                }) else {
                    return !cursor.has_ended();
                };
                self.largest = self.largest.max(Values::U8(bytes).max() as u8);
                if looks && found.is_none() {
                    let hit = index.find(&self.waypoints, bytes);
                    found = hit.map(|(place, shift)| (place, from + shift - self.heap(place)));
                }
                bytes[stretch as usize..].clone_into(&mut waypoint);
            }
            self.waypoints.push(waypoint);
            self.repeat = found;
        }
        true
    }

    /// The least cycle, once a window has repeated. A preperiod before the first waypoint is given as the start of that.
    pub fn cycle<S: Stream>(
        &self,
        stream: &S,
        prime_factors: fn(u64) -> Vec<u64>,
        go_on: GoOn,
    ) -> Option<Repeat> {
        let (mut high, mut period) = self.repeat?;
        for prime in prime_factors(period) {
            while period.is_multiple_of(prime)
                && self.comes_again(stream, high, period / prime, go_on)?
            {
                period /= prime;
            }
        }
        // The waypoint `high` is on the cycle, and those before `low` are not.
        let mut low = 0;
        while low < high {
            let middle = (low + high) / 2;
            if self.comes_again(stream, middle, period, go_on)? {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        let preperiod = self.preperiod_before(stream, high, period, go_on)?;
        Some(Repeat { period, preperiod })
    }

    /// Whether the waypoint at this place comes again `shift` heaps later. `None` if the work is stopped.
    fn comes_again<S: Stream>(
        &self,
        stream: &S,
        place: usize,
        shift: u64,
        go_on: GoOn,
    ) -> Option<bool> {
        let end = self.heap(place) + shift;
        let first = end - self.reach();
        let mut cursor = self.cursor(stream, first);
        Some(cursor.read(first, end, go_on)? == self.waypoints[place])
    }

    /// The preperiod, given the place of the first waypoint that is on the cycle. `None` if the work is stopped.
    fn preperiod_before<S: Stream>(
        &self,
        stream: &S,
        place: usize,
        period: u64,
        go_on: GoOn,
    ) -> Option<u64> {
        let start = self.heap(place.saturating_sub(1)) - self.reach();
        let end = self.heap(place) - self.reach();
        let mut early = self.cursor(stream, start);
        let mut late = self.cursor(stream, start + period);
        let mut preperiod = start;
        for from in (start..end).step_by(STRETCH as usize) {
            let to = end.min(from + STRETCH);
            let early_bytes = early.read(from, to, go_on)?;
            let late_bytes = late.read(from + period, to + period, go_on)?;
            if let Some(at) = last_difference(early_bytes, late_bytes) {
                preperiod = from + at as u64 + 1;
            }
        }
        Some(preperiod)
    }
}
