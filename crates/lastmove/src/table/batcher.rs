//! Settles a run of positions whose options are known, for a game of a few single moves.

use super::store::{KNOWN, Store};
use crate::budget::Pace;
use crate::rules::Game;
use crate::rules::batch::{Batch, OUTSIDE};
use crate::rules::columns::BATCH;
use crate::rules::number::Number;
use crate::rules::oriented::orientations;
use lastmove_check::{Convention, Side};
use smallvec::SmallVec;

/// A shorter batch does not pay.
const LEAST: usize = 8;

pub struct Batcher {
    batch: Batch,
    sides: &'static [Side],
    convention: Convention,
    /// Batches grow while they succeed.
    length: usize,
    /// So many calls are passed up, since the last batch came to little.
    pause: usize,
}

impl Batcher {
    pub fn new(game: &Game) -> Option<Batcher> {
        let normal = &game.normal;
        let moves: Vec<_> = normal.moves.iter().take(BATCH).flat_map(|(_, rule)| orientations(normal, rule)).collect();
        let batch = Batch::new(normal, &moves).filter(|_| normal.moves.len() < BATCH)?;
        Some(Batcher { batch, sides: normal.sides(), convention: normal.convention, length: LEAST, pause: 0 })
    }

    /// Goes from `point` through up to `most` positions, until one has an option that is not known. Returns how many are
    /// then known, and how many entries are new.
    pub fn run<N: Number>(
        &mut self,
        store: &mut Store<N>,
        point: &[i64],
        most: usize,
        outcomes: bool,
        pace: &Pace,
    ) -> (usize, u64) {
        if self.pause > 0 {
            self.pause -= 1;
            return (0, 0);
        }
        let state: SmallVec<[N; 4]> = point.iter().map(|&own| own.into()).collect();
        let Some(first) = store.index(&state, Side::Left) else { return (0, 0) };
        let count = most.min(self.length).min((store.sizes()[0] - point[0] as u64) as usize);
        let done = match self.batch.prepare(point, count, store.sizes()) {
            Some(()) => self.settle(&mut store.dense, first, count, outcomes),
            None => (0, 0),
        };
        pace.spend(count as u64 * self.batch.cost());
        self.length = if done.0 == count { 2 * self.length } else { 2 * done.0 }.clamp(LEAST, BATCH);
        self.pause = if done.0 < count.min(LEAST) { 4 * LEAST } else { 0 };
        done
    }

    fn settle(&self, dense: &mut [u32], first: usize, count: usize, outcomes: bool) -> (usize, u64) {
        let places = |side| -> SmallVec<[&[u32; BATCH]; 8]> { self.batch.places(side).collect() };
        let entry = |seen: u64| match outcomes {
            true => KNOWN + self.convention.outcome(seen != 0, seen >> KNOWN & 1 == 1) as u32,
            false => (seen | ((1 << KNOWN) - 1)).trailing_ones(),
        };
        let mut solved = 0;
        let mut settle = |own: &mut u32, seen: u64| {
            // The lowest bits stand for options that are not known.
            seen.is_multiple_of(1 << KNOWN).then(|| (solved, *own) = (solved + u64::from(*own < KNOWN), entry(seen)))
        };
        let (left, right) = (places(Side::Left), places(Side::Right));
        macro_rules! impartial {
            ($places:expr) => {
                (0..count).position(|at| {
                    let seen = options($places, at, dense);
                    settle(&mut dense[first + at], seen).is_none()
                })
            };
        }
        // The commonest numbers of moves get loops of their own.
        let stop = match (self.sides, &left[..]) {
            ([_], &[a, b]) => impartial!(&[a, b]),
            ([_], &[a, b, c]) => impartial!(&[a, b, c]),
            ([_], all) => impartial!(all),
            _ => {
                let (of_left, of_right) = dense.split_at_mut(dense.len() / 2);
                (0..count).position(|at| {
                    let seen = (options(&left, at, of_right), options(&right, at, of_left));
                    settle(&mut of_left[first + at], seen.0).and(settle(&mut of_right[first + at], seen.1)).is_none()
                })
            }
        };
        (stop.unwrap_or(count), solved)
    }
}

/// A bit for the entry of each option. One outside the box is not known.
#[inline(always)]
fn options(places: &[&[u32; BATCH]], at: usize, entries: &[u32]) -> u64 {
    let bit = |place: u32| entries.get(place as usize).map_or(u64::from(place == OUTSIDE), |entry| 1 << (entry % 64));
    places.iter().fold(0, |seen, places| seen | bit(places[at % BATCH]))
}
