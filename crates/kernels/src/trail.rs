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

const FIRST_STEP: u64 = 1 << 12;
const LOOK_EVERY: usize = 32;
/// The heaps that are computed at a time.
const STRETCH: u64 = 1 << 15;
/// What the waypoints may take.
const BYTES: usize = 16 << 20;
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const FILTER_BITS: u32 = 18;

/// Checkpoints store it.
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
    filter: Vec<u64>,
    places: HashMap<u64, Vec<usize>>,
    count: usize,
}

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

    fn bit(hash: u64) -> (usize, u64) {
        let bit = hash >> (64 - FILTER_BITS);
        (bit as usize / 64, 1 << (bit % 64))
    }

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
        let (mut hash, oldest) = (hash(&bytes[..reach]), BASE.wrapping_pow(reach as u32));
        for (shift, (&leaves, &enters)) in (1..).zip(bytes.iter().zip(&bytes[reach..])) {
            hash = hash
                .wrapping_add(u64::from(enters).wrapping_sub(oldest.wrapping_mul(leaves.into())))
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
        (self.origin, self.waypoints.first()) == (start.heaps, Some(&start.before))
            && (FIRST_STEP..1 << 48).contains(&self.step)
            && self.step.is_power_of_two()
            && self.waypoints.len() <= self.most() + 2
            && self
                .waypoints
                .iter()
                .all(|waypoint| waypoint.len() == reach)
            && self.repeat.is_none_or(|(place, distance)| {
                place < self.waypoints.len()
                    && (1..=self.heaps() - self.heap(place)).contains(&distance)
            })
    }

    fn most(&self) -> usize {
        (BYTES / self.reach() as usize).clamp(512, 4096)
    }

    fn reach(&self) -> u64 {
        self.waypoints[0].len() as u64
    }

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
        Cursor::new(
            stream,
            &Mark {
                heaps: self.heap(place),
                before: self.waypoints[place].clone(),
            },
        )
    }

    /// Goes on until a window repeats, the stream ends or `go_on` says no. That is told of the trail so far, and of the heap
    /// that the stream has come to. Returns false if the stream has ended.
    pub fn extend<S: Stream>(
        &mut self,
        stream: &S,
        go_on: &mut dyn FnMut(&Trail, u64) -> bool,
    ) -> bool {
        let reach = self.reach();
        let (mut cursor, mut index) = (self.cursor(stream, self.heaps() - reach), Index::new());
        while self.repeat.is_none() {
            if self.waypoints.len() >= self.most() && self.waypoints.len() % 2 == 1 {
                self.waypoints = std::mem::take(&mut self.waypoints)
                    .into_iter()
                    .step_by(2)
                    .collect();
                (self.step, index) = (2 * self.step, Index::new());
            }
            let (first, stretch) = (self.heaps(), self.step.min(STRETCH));
            let looks = self.waypoints.len().is_multiple_of(LOOK_EVERY);
            if looks {
                index.catch_up(&self.waypoints);
            }
            let (mut found, mut waypoint) = (None, Vec::new());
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
        let ((mut high, mut period), reach) = (self.repeat?, self.reach());
        let mut repeats = |place: usize, shift: u64| {
            let first = self.heap(place) + shift - reach;
            Some(
                self.cursor(stream, first)
                    .read(first, first + reach, go_on)?
                    == self.waypoints[place],
            )
        };
        for prime in prime_factors(period) {
            while period.is_multiple_of(prime) && repeats(high, period / prime)? {
                period /= prime;
            }
        }
        // The waypoint `high` is on the cycle, and those before `low` are not.
        let mut low = 0;
        while low < high {
            let middle = (low + high) / 2;
            if repeats(middle, period)? {
                high = middle
            } else {
                low = middle + 1
            }
        }
        let (mut preperiod, end) = (
            self.heap(high.saturating_sub(1)) - reach,
            self.heap(high) - reach,
        );
        let (mut early, mut late) = (
            self.cursor(stream, preperiod),
            self.cursor(stream, preperiod + period),
        );
        for from in (preperiod..end).step_by(STRETCH as usize) {
            let to = end.min(from + STRETCH);
            let difference = last_difference(
                early.read(from, to, go_on)?,
                late.read(from + period, to + period, go_on)?,
            );
            preperiod = difference.map_or(preperiod, |at| from + at as u64 + 1);
        }
        Some(Repeat { period, preperiod })
    }
}
