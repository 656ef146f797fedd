//! Settles a run of consecutive positions whose options are known, for a game of a few single moves.
//!
//! A [`Batch`] gives the places of all the options in the store. Each entry there stands for one bit of a word, so the
//! options of a position are joined by OR, and their mex is the lowest bit that is clear.

use super::store::{KNOWN, Store};
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, Side};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::batch::{Batch, NO_MOVE, OUTSIDE};
use lastmove_rules::heaps::columns::BATCH;
use lastmove_rules::heaps::oriented::orientations;
use lastmove_rules::number::Number;
use smallvec::SmallVec;

/// A shorter batch does not pay.
const MIN_LENGTH: usize = 8;

/// After a batch that did not pay, so many positions go singly, so that failed batches stay a small part of the work.
const PAUSE: usize = 4 * MIN_LENGTH;

/// What one batch has achieved.
#[derive(Default)]
pub struct Settled {
    /// How many positions from the first on are known now.
    pub known: usize,
    /// How many entries are new.
    pub solved: u64,
}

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
    /// `None` unless the game's moves are few, and each leaves one heap.
    pub fn new(game: &HeapGame) -> Option<Batcher> {
        let normal = &game.normal;
        let moves: Vec<_> = normal
            .moves
            .iter()
            .take(BATCH)
            .flat_map(|(_, rule)| orientations(normal, rule))
            .collect();
        let batch = Batch::new(normal, &moves)?;
        if normal.moves.len() >= BATCH {
            return None;
        }
        Some(Batcher {
            batch,
            sides: normal.sides(),
            convention: normal.convention,
            length: MIN_LENGTH,
            pause: 0,
        })
    }

    /// Settles up to `most` positions from `point` on, until one has an option that is not known.
    pub fn run<N: Number>(
        &mut self,
        store: &mut Store<N>,
        point: &[i64],
        most: usize,
        outcomes: bool,
        pace: &Pace,
    ) -> Settled {
        let mut settled = Settled::default();
        if self.pause > 0 {
            self.pause -= 1;
            return settled;
        }
        let state: SmallVec<[N; 4]> = point.iter().map(|&coordinate| coordinate.into()).collect();
        let Some(first) = store.index(&state, Side::Left) else {
            return settled;
        };
        let rest_of_row = (store.sizes()[0] - point[0] as u64) as usize;
        let count = most.min(self.length).min(rest_of_row);
        if self
            .batch
            .prepare(point, count, store.sizes(), pace.backend)
            .is_some()
        {
            let last_side = self.sides[self.sides.len() - 1];
            let first_of_last_side = store.index(&state, last_side).unwrap_or(first);
            let are_fresh = store.open(first_of_last_side..first_of_last_side + count);
            let unknown_before = (!are_fresh || self.sides.len() > 1)
                .then(|| self.count_unknown(store, &state, count));
            let dense = &mut store.dense[..];
            settled.known = pace.backend.compiled(
                #[inline(always)]
                || self.settle(dense, first, count, outcomes),
            );
            settled.solved = match unknown_before {
                Some(before) => before - self.count_unknown(store, &state, count),
                None => settled.known as u64,
            };
        }
        pace.spend(count as u64 * self.batch.cost());
        self.adapt(settled.known, count);
        settled
    }

    /// How many entries of the `count` positions from `state` on are not known, over all sides.
    fn count_unknown<N: Number>(&self, store: &Store<N>, state: &[N], count: usize) -> u64 {
        let mut unknown = 0;
        for first in self
            .sides
            .iter()
            .filter_map(|&side| store.index(state, side))
        {
            let entries = &store.dense[first..first + count];
            let of_side: u32 = entries.iter().map(|&entry| u32::from(entry < KNOWN)).sum();
            unknown += u64::from(of_side);
        }
        unknown
    }

    /// Chooses the next batch's length and the pause before it, after one that settled `known` of `count` positions.
    fn adapt(&mut self, known: usize, count: usize) {
        let reached = if known == count { self.length } else { known };
        self.length = (2 * reached).clamp(MIN_LENGTH, BATCH);
        self.pause = if known < count.min(MIN_LENGTH) {
            PAUSE
        } else {
            0
        };
    }

    /// Writes the entries of the prepared positions, from index `first` on. Returns how many it has settled.
    #[inline(always)]
    fn settle(&self, dense: &mut [u32], first: usize, count: usize, outcomes: bool) -> usize {
        let places = |side| -> SmallVec<[&[u32; BATCH]; 8]> { self.batch.places(side).collect() };
        let outcome = |seen: u64| {
            1 << (KNOWN + self.convention.outcome(seen != 0, seen >> KNOWN & 1 == 1) as u32)
        };
        let mex = |seen: u64| !seen & (seen + (1 << KNOWN));
        let left = places(Side::Left);
        let right = places(Side::Right);
        match (self.sides, &left[..]) {
            ([_], all) if outcomes => impartial(all, dense, first, count, outcome),
            // The commonest numbers of moves get loops of their own.
            ([_], &[a, b]) => impartial(&[a, b], dense, first, count, mex),
            ([_], &[a, b, c]) => impartial(&[a, b, c], dense, first, count, mex),
            ([_], all) => impartial(all, dense, first, count, mex),
            _ => partizan(&left, &right, dense, first, count, outcome),
        }
    }
}

/// As [`impartial`], for the places of Left's and of Right's options. `dense` has Left's entries and then Right's.
#[inline(always)]
fn partizan(
    left: &[&[u32; BATCH]],
    right: &[&[u32; BATCH]],
    dense: &mut [u32],
    first: usize,
    count: usize,
    entry: impl Fn(u64) -> u64,
) -> usize {
    let (of_left, of_right) = dense.split_at_mut(dense.len() / 2);
    for at in 0..count {
        let options = |places: &[&[u32; BATCH]], entries: &[u32]| {
            places
                .iter()
                .fold(0, |seen, places| seen | bit(places[at], entries))
        };
        let seen_by_left = options(left, of_right);
        let seen_by_right = options(right, of_left);
        if !are_known(seen_by_left | seen_by_right) {
            return at;
        }
        of_left[first + at] = entry(seen_by_left).trailing_zeros();
        of_right[first + at] = entry(seen_by_right).trailing_zeros();
    }
    count
}

/// The bit for the entry at this place. An option outside the box counts as unknown, and no move gives no bit.
#[inline(always)]
fn bit(place: u32, entries: &[u32]) -> u64 {
    entries
        .get(place as usize)
        .map_or(u64::from(place == OUTSIDE), |entry| 1 << (entry % 64))
}

/// Whether none of these bits stands for an entry that is not known.
#[inline(always)]
fn are_known(seen: u64) -> bool {
    seen.is_multiple_of(1 << KNOWN)
}

/// Settles positions until one has an unknown option, and returns how many. `entry` gives a position's bit from its options'.
#[inline(always)]
fn impartial(
    places: &[&[u32; BATCH]],
    dense: &mut [u32],
    first: usize,
    count: usize,
    entry: impl Fn(u64) -> u64,
) -> usize {
    // The position before is the commonest option, and its bit need not wait for memory.
    let mut latest_place = NO_MOVE;
    let mut latest_bit = 0;
    for at in 0..count.min(BATCH) {
        let option = |place: u32| {
            if place == latest_place {
                latest_bit
            } else {
                bit(place, dense)
            }
        };
        let seen = places
            .iter()
            .fold(0, |seen, places| seen | option(places[at]));
        if !are_known(seen) {
            return at;
        }
        latest_place = (first + at) as u32;
        latest_bit = entry(seen);
        dense[first + at] = latest_bit.trailing_zeros();
    }
    count
}
