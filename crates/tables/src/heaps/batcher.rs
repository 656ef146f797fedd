//! Settles a run of positions whose options are known, for a game of a few single moves.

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
    pub fn new(game: &HeapGame) -> Option<Batcher> {
        let normal = &game.normal;
        let moves: Vec<_> = normal
            .moves
            .iter()
            .take(BATCH)
            .flat_map(|(_, rule)| orientations(normal, rule))
            .collect();
        let batch = Batch::new(normal, &moves).filter(|_| normal.moves.len() < BATCH)?;
        Some(Batcher {
            batch,
            sides: normal.sides(),
            convention: normal.convention,
            length: LEAST,
            pause: 0,
        })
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
        let Some(first) = store.index(&state, Side::Left) else {
            return (0, 0);
        };
        let count = most
            .min(self.length)
            .min((store.sizes()[0] - point[0] as u64) as usize);
        let sides = self.sides;
        let unknown = |store: &Store<N>, count: usize| -> u64 {
            let runs = sides.iter().filter_map(|&side| store.index(&state, side));
            runs.map(|first| {
                store.dense[first..first + count]
                    .iter()
                    .map(|&entry| u32::from(entry < KNOWN))
                    .sum::<u32>()
            })
            .map(u64::from)
            .sum()
        };
        let (mut known, mut solved) = (0, 0);
        if self
            .batch
            .prepare(point, count, store.sizes(), pace.backend)
            .is_some()
        {
            let last = store
                .index(&state, self.sides[self.sides.len() - 1])
                .unwrap_or(first);
            store.open(last..last + count);
            let (before, dense) = (unknown(store, count), &mut store.dense[..]);
            known = pace.backend.compiled(
                #[inline(always)]
                || self.settle(dense, first, count, outcomes),
            );
            solved = before - unknown(store, count);
        }
        pace.spend(count as u64 * self.batch.cost());
        self.length = if known == count {
            2 * self.length
        } else {
            2 * known
        }
        .clamp(LEAST, BATCH);
        self.pause = if known < count.min(LEAST) {
            4 * LEAST
        } else {
            0
        };
        (known, solved)
    }

    /// Returns how many positions it has settled.
    #[inline(always)]
    fn settle(&self, dense: &mut [u32], first: usize, count: usize, outcomes: bool) -> usize {
        let places = |side| -> SmallVec<[&[u32; BATCH]; 8]> { self.batch.places(side).collect() };
        let outcome = |seen: u64| {
            1 << (KNOWN + self.convention.outcome(seen != 0, seen >> KNOWN & 1 == 1) as u32)
        };
        let mex = |seen: u64| !seen & (seen + (1 << KNOWN));
        let (left, right) = (places(Side::Left), places(Side::Right));
        match (self.sides, &left[..]) {
            ([_], all) if outcomes => impartial(all, dense, first, count, outcome),
            // The commonest numbers of moves get loops of their own.
            ([_], &[a, b]) => impartial(&[a, b], dense, first, count, mex),
            ([_], &[a, b, c]) => impartial(&[a, b, c], dense, first, count, mex),
            ([_], all) => impartial(all, dense, first, count, mex),
            _ => {
                let (of_left, of_right) = dense.split_at_mut(dense.len() / 2);
                for at in 0..count {
                    let options = |places: &[&[u32; BATCH]], entries: &[u32]| {
                        places
                            .iter()
                            .fold(0, |seen, places| seen | bit(places[at], entries))
                    };
                    let seen = [options(&left, of_right), options(&right, of_left)];
                    if !are_known(seen[0] | seen[1]) {
                        return at;
                    }
                    [of_left[first + at], of_right[first + at]] =
                        seen.map(|seen| outcome(seen).trailing_zeros());
                }
                count
            }
        }
    }
}

/// An entry stands for one bit of a word. An option outside the box is not known.
#[inline(always)]
fn bit(place: u32, entries: &[u32]) -> u64 {
    entries
        .get(place as usize)
        .map_or(u64::from(place == OUTSIDE), |entry| 1 << (entry % 64))
}

#[inline(always)]
fn are_known(seen: u64) -> bool {
    seen.is_multiple_of(1 << KNOWN)
}

/// `entry` gives a position's bit from those of its options.
#[inline(always)]
fn impartial(
    places: &[&[u32; BATCH]],
    dense: &mut [u32],
    first: usize,
    count: usize,
    entry: impl Fn(u64) -> u64,
) -> usize {
    // The position before is the commonest option, and its bit need not wait for memory.
    let mut latest = (NO_MOVE, 0);
    for at in 0..count.min(BATCH) {
        let option = |place: u32| {
            if place == latest.0 {
                latest.1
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
        latest = ((first + at) as u32, entry(seen));
        dense[first + at] = latest.1.trailing_zeros();
    }
    count
}
