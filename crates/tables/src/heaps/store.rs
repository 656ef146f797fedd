//! What a search remembers: an array for the positions inside a box, and a hash map for the rest.

use lastmove_check::{Int, Side, int};
use lastmove_rules::number::Number;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::borrow::Cow;

pub const UNKNOWN: u32 = 0;
/// The position is on the search's stack.
pub const ACTIVE: u32 = 1;
/// An entry is this plus the nim-value. For outcomes it is this if the player to move loses, and one more if not.
pub const KNOWN: u32 = 2;

/// With no more entries than this, a batch can name each by 32 bits.
const LARGEST_BOX: u64 = 1 << 30;
/// A box that is larger than was asked for may never be used, so it takes at most 16 MB.
const LARGEST_ROOMY_BOX: u64 = 1 << 22;
/// If the heaps that are asked for do not fit, an array of at most 4 MB a side still holds the smallest.
const LARGEST_PARTIAL_BOX: u64 = 1 << 20;

/// The entries that a store has taken from a checkpoint.
pub struct Restored {
    pub count: u64,
    pub largest: u32,
}

impl Restored {
    fn add(&mut self, entry: u32) {
        self.count += 1;
        self.largest = self.largest.max(entry);
    }
}

pub struct Store<N> {
    /// The first coordinate varies fastest, and the side slowest.
    pub dense: Vec<u32>,
    sizes: Vec<u64>,
    volume: usize,
    /// From here on, the array has not been written.
    untouched: usize,
    /// For each side, the entries of the positions outside the box.
    spilled: [FxHashMap<SmallVec<[N; 2]>, u32>; 2],
}

/// What a checkpoint holds of a store. Positions with a coordinate beyond 64 bits are left out.
#[derive(Serialize, Deserialize)]
pub struct SavedStore<'a> {
    sizes: Vec<u64>,
    dense: Cow<'a, [u32]>,
    spilled: [Vec<(Vec<i64>, u32)>; 2],
}

impl<N: Number> Store<N> {
    /// The store in the form that a checkpoint holds.
    pub fn saved(&self) -> SavedStore<'_> {
        let small = |(state, &entry): (&SmallVec<[N; 2]>, _)| {
            Some((state.iter().map(N::to_i64).collect::<Option<_>>()?, entry))
        };
        let spilled = self
            .spilled
            .each_ref()
            .map(|map| map.iter().filter_map(small).collect());
        SavedStore {
            sizes: self.sizes.clone(),
            dense: Cow::Borrowed(&self.dense),
            spilled,
        }
    }

    /// Takes over the known entries, except from the other's box where that is beyond this one. `None` if no store of this
    /// game can have saved them.
    pub fn restore(&mut self, saved: SavedStore, sides: &[Side]) -> Option<Restored> {
        let SavedStore {
            sizes,
            dense,
            spilled,
        } = saved;
        let volume = sizes
            .iter()
            .try_fold(sides.len() as u64, |volume, &size| volume.checked_mul(size))?;
        if sizes.len() != self.sizes.len() || volume != dense.len() as u64 {
            return None;
        }
        let mut restored = Restored {
            count: 0,
            largest: KNOWN,
        };
        let mut state = vec![N::from(0); sizes.len()];
        for (saved_index, &entry) in dense.iter().enumerate() {
            if entry < KNOWN {
                continue;
            }
            let mut rest = saved_index as u64;
            for (coordinate, size) in state.iter_mut().zip(&sizes) {
                *coordinate = N::from((rest % size) as i64);
                rest /= size;
            }
            if let Some(index) = self.index(&state, sides[rest as usize]) {
                self.set_dense(index, entry);
                restored.add(entry);
            }
        }
        let positions = dense.len() + spilled[0].len();
        for (&side, entries) in sides.iter().zip(spilled) {
            for (state, entry) in entries.into_iter().filter(|&(_, entry)| entry >= KNOWN) {
                if state.len() != sizes.len() {
                    return None;
                }
                let state: Vec<N> = state.into_iter().map(N::from).collect();
                self.set(&state, side, entry);
                restored.add(entry);
            }
        }
        // The marks for a value far beyond the number of positions would take memory for nothing.
        if restored.largest as usize > 64 * positions + (1 << 20) {
            return None;
        }
        Some(restored)
    }

    /// An empty store whose box holds `corner`, if memory allows.
    pub fn new(corner: &[Int], sides: usize, memory: u64) -> Store<N> {
        let sizes = box_sizes(corner, sides, memory);
        let entries = entry_count(&sizes, sides) as usize;
        Store {
            dense: vec![UNKNOWN; entries],
            volume: entries / sides,
            sizes,
            untouched: 0,
            spilled: Default::default(),
        }
    }

    /// The known entries less [`KNOWN`], for one coordinate and heaps of up to 64 bits.
    pub fn heaps(&self, sides: &[Side]) -> impl Iterator<Item = (u64, Side, u32)> {
        let of_side = |&side: &Side| {
            let dense = (0..).zip(&self.dense[side as usize * self.volume..][..self.volume]);
            let spilled = self.spilled[side as usize].iter();
            let spilled =
                spilled.filter_map(|(state, entry)| Some((state[0].to_i64()? as u64, entry)));
            dense
                .chain(spilled)
                .filter_map(move |(heap, entry)| Some((heap, side, entry.checked_sub(KNOWN)?)))
        };
        sides.iter().flat_map(of_side)
    }

    /// Must come before these entries are written directly. Fresh memory that is read first costs two page faults, not one.
    /// Returns whether they were all fresh, and so are unknown.
    pub fn open(&mut self, entries: std::ops::Range<usize>) -> bool {
        let are_fresh = self.untouched <= entries.start;
        self.dense[self.untouched.clamp(entries.start, entries.end)..entries.end].fill(UNKNOWN);
        self.untouched = self.untouched.max(entries.end);
        are_fresh
    }

    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The same store, for positions in exact integers.
    pub fn widened(self) -> Store<Int> {
        let widen = |map: FxHashMap<SmallVec<[N; 2]>, u32>| {
            map.into_iter()
                .map(|(state, entry)| (state.iter().map(N::to_int).collect(), entry))
                .collect()
        };
        let Store {
            dense,
            sizes,
            volume,
            untouched,
            spilled,
        } = self;
        Store {
            dense,
            sizes,
            volume,
            untouched,
            spilled: spilled.map(widen),
        }
    }

    /// Where a position stands in the array, if it is inside the box.
    #[inline(always)]
    pub fn index(&self, state: &[N], side: Side) -> Option<usize> {
        let mut index = side as u64;
        if let ([heap], &[size]) = (state, &self.sizes[..]) {
            return Some((index * size + below(heap, size)?) as usize);
        }
        for (coordinate, &size) in state.iter().zip(&self.sizes).rev() {
            index = index * size + below(coordinate, size)?;
        }
        Some(index as usize)
    }

    /// The first index and the stride of `count` states in a progression, if all are inside the box.
    #[inline(always)]
    pub fn progression(
        &self,
        first: &[N],
        step: &[N],
        count: i64,
        side: Side,
    ) -> Option<(usize, isize)> {
        let mut index = side as u64;
        let mut stride = 0;
        for ((first, step), &size) in first.iter().zip(step).zip(&self.sizes).rev() {
            let first = first.to_i64()?;
            let step = if count > 1 { step.to_i64()? } else { 0 };
            let last = step.checked_mul(count - 1)?.checked_add(first)?;
            if first as u64 >= size || last as u64 >= size {
                return None;
            }
            index = index * size + first as u64;
            stride = stride * size as i64 + step;
        }
        Some((index as usize, stride as isize))
    }

    #[inline(always)]
    pub fn get(&self, state: &[N], side: Side) -> u32 {
        match self.index(state, side) {
            Some(index) => self.dense[index],
            None => self.get_spilled(state, side),
        }
    }

    #[inline(never)]
    fn get_spilled(&self, state: &[N], side: Side) -> u32 {
        self.spilled[side as usize]
            .get(state)
            .copied()
            .unwrap_or(UNKNOWN)
    }

    #[inline(always)]
    pub fn set(&mut self, state: &[N], side: Side, entry: u32) {
        match self.index(state, side) {
            Some(index) => self.set_dense(index, entry),
            None => {
                self.spilled[side as usize].insert(state.iter().cloned().collect(), entry);
            }
        }
    }

    #[inline(always)]
    fn set_dense(&mut self, index: usize, entry: u32) {
        self.dense[index] = entry;
        self.untouched = self.untouched.max(index + 1);
    }

    /// The memory that it will hold while the hash map next grows. `state` shows how large a key is.
    pub fn bytes(&self, state: &[N]) -> u128 {
        // A key of over two coordinates has an allocation of its own.
        let allocation = if state.len() > 2 {
            size_of_val(state) + 16
        } else {
            0
        };
        let entry_bytes = 4 * size_of::<(SmallVec<[N; 2]>, u32)>() + allocation + long_bytes(state);
        let spilled: usize = self.spilled.iter().map(|map| map.len()).sum();
        (4 * self.dense.len() + entry_bytes * spilled) as u128
    }
}

/// The coordinate, if it lies from 0 to below `size`.
#[inline(always)]
fn below<N: Number>(coordinate: &N, size: u64) -> Option<u64> {
    let coordinate = coordinate.to_i64()? as u64;
    if coordinate < size {
        Some(coordinate)
    } else {
        None
    }
}

/// How many entries a box of these sizes has, for so many sides.
fn entry_count(sizes: &[u64], sides: usize) -> u64 {
    sizes
        .iter()
        .fold(sides as u64, |count, &size| count.saturating_mul(size))
}

/// Chooses the box for the positions up to `corner`. Moves may raise a coordinate, so it is made roomier if that is cheap.
///
/// At four bytes an entry, a roomy box may take a quarter of the memory, an exact one two thirds, and a partial one a
/// sixteenth for each side.
fn box_sizes(corner: &[Int], sides: usize, memory: u64) -> Vec<u64> {
    let exact: Vec<u64> = corner
        .iter()
        .map(|last| u64::try_from(last + 1).unwrap_or(u64::MAX))
        .collect();
    if exact.len() > 1 {
        let mut doubled: Vec<u64> = exact.iter().map(|size| size.saturating_mul(2)).collect();
        let cube = vec![doubled.iter().copied().max().unwrap_or(0); exact.len()];
        doubled[0] = exact[0];
        for roomy in [cube, doubled] {
            if entry_count(&roomy, sides) <= (memory / 16).min(LARGEST_ROOMY_BOX) {
                return roomy;
            }
        }
    }
    if entry_count(&exact, sides) <= (memory / 6).min(LARGEST_BOX) {
        exact
    } else if corner.len() == 1 {
        vec![(memory / 64).min(LARGEST_PARTIAL_BOX)]
    } else {
        vec![0; corner.len()]
    }
}

/// About how many bytes the coordinates beyond 64 bits have allocated.
pub fn long_bytes<N: Number>(state: &[N]) -> usize {
    state
        .iter()
        .filter(|coordinate| coordinate.to_i64().is_none())
        .map(|coordinate| 32 + int::bits(&coordinate.to_int()) / 8)
        .sum()
}
