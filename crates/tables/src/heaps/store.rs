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

const LARGEST_BOX: u64 = 1 << 30;

pub struct Store<N> {
    /// The first coordinate varies fastest, and the side slowest.
    pub dense: Vec<u32>,
    sizes: Vec<u64>,
    volume: usize,
    /// From here on, the array has not been written.
    untouched: usize,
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

    /// Takes over the known entries, except from the other's box where that is beyond this one. Returns their number
    /// and the largest, or `None` if no store of this game can have saved them.
    pub fn restore(
        &mut self,
        SavedStore {
            sizes,
            dense,
            spilled,
        }: SavedStore,
        sides: &[Side],
    ) -> Option<(u64, u32)> {
        let volume = sizes
            .iter()
            .try_fold(sides.len() as u64, |volume, &size| volume.checked_mul(size))?;
        (sizes.len() == self.sizes.len() && volume == dense.len() as u64).then_some(())?;
        let (mut count, mut largest, mut state) = (0, KNOWN, vec![N::from(0); sizes.len()]);
        for (index, &entry) in dense
            .iter()
            .enumerate()
            .filter(|(_, entry)| **entry >= KNOWN)
        {
            let mut rest = index as u64;
            for (coordinate, size) in state.iter_mut().zip(&sizes) {
                (*coordinate, rest) = (N::from((rest % size) as i64), rest / size);
            }
            if let Some(index) = self.index(&state, sides[rest as usize]) {
                (self.dense[index], count, largest) = (entry, count + 1, largest.max(entry));
                self.untouched = self.untouched.max(index + 1);
            }
        }
        let saved = dense.len() + spilled[0].len();
        for (&side, entries) in sides.iter().zip(spilled) {
            for (state, entry) in entries.into_iter().filter(|&(_, entry)| entry >= KNOWN) {
                (state.len() == sizes.len()).then_some(())?;
                self.set(
                    &state.into_iter().map(N::from).collect::<Vec<_>>(),
                    side,
                    entry,
                );
                (count, largest) = (count + 1, largest.max(entry));
            }
        }
        // The marks for a value far beyond the number of positions would take memory for nothing.
        (largest as usize <= 64 * saved + (1 << 20)).then_some((count, largest))
    }

    /// The box holds `corner` if memory allows. Moves may raise a coordinate, so it is made roomier if that is cheap.
    pub fn new(corner: &[Int], sides: usize, memory: u64) -> Store<N> {
        let exact: Vec<u64> = corner
            .iter()
            .map(|last| u64::try_from(last + 1).unwrap_or(u64::MAX))
            .collect();
        let volume = |sizes: &[u64]| {
            sizes
                .iter()
                .fold(sides as u64, |volume, &size| volume.saturating_mul(size))
        };
        let longest = exact.iter().max().map_or(0, |size| size.saturating_mul(2));
        let roomy = [
            vec![longest; exact.len()],
            exact
                .iter()
                .enumerate()
                .map(|(i, &size)| size.saturating_mul(if i == 0 { 1 } else { 2 }))
                .collect(),
        ];
        let roomy = roomy
            .into_iter()
            .find(|sizes| exact.len() > 1 && volume(sizes) <= (memory / 16).min(1 << 22));
        let fitting = Some(exact).filter(|sizes| volume(sizes) <= (memory / 6).min(LARGEST_BOX));
        let sizes = roomy.or(fitting).unwrap_or_else(|| {
            vec![
                if corner.len() == 1 {
                    (memory / 64).min(1 << 20)
                } else {
                    0
                };
                corner.len()
            ]
        });
        Store {
            dense: vec![UNKNOWN; volume(&sizes) as usize],
            volume: volume(&sizes) as usize / sides,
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
    pub fn open(&mut self, entries: std::ops::Range<usize>) {
        self.dense[self.untouched.clamp(entries.start, entries.end)..entries.end].fill(UNKNOWN);
        self.untouched = self.untouched.max(entries.end);
    }

    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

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

    #[inline(always)]
    pub fn index(&self, state: &[N], side: Side) -> Option<usize> {
        let mut index = side as u64;
        if let ([heap], &[size]) = (state, &self.sizes[..]) {
            return Some(heap.to_i64()? as u64)
                .filter(|&heap| heap < size)
                .map(|heap| (index * size + heap) as usize);
        }
        for (coordinate, &size) in state.iter().zip(&self.sizes).rev() {
            index = index * size
                + Some(coordinate.to_i64()? as u64).filter(|&coordinate| coordinate < size)?;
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
        let (mut index, mut stride) = (side as u64, 0);
        for ((first, step), &size) in first.iter().zip(step).zip(&self.sizes).rev() {
            let (first, step) = (first.to_i64()?, if count > 1 { step.to_i64()? } else { 0 });
            let last = step.checked_mul(count - 1)?.checked_add(first)?;
            ((first as u64) < size && (last as u64) < size).then_some(())?;
            (index, stride) = (index * size + first as u64, stride * size as i64 + step);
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
            Some(index) => {
                (self.dense[index], self.untouched) = (entry, self.untouched.max(index + 1))
            }
            None => {
                drop(self.spilled[side as usize].insert(state.iter().cloned().collect(), entry))
            }
        }
    }

    /// The memory that it will hold while the hash map next grows. `state` shows how large a key is.
    pub fn bytes(&self, state: &[N]) -> u128 {
        let key = if state.len() > 2 {
            size_of_val(state) + 16
        } else {
            0
        } + long_bytes(state);
        let entry = 2 * size_of::<(SmallVec<[N; 2]>, u32)>() * 2 + key;
        (4 * self.dense.len() + entry * self.spilled.iter().map(|map| map.len()).sum::<usize>())
            as u128
    }
}

/// What the coordinates hold outside themselves.
pub fn long_bytes<N: Number>(state: &[N]) -> usize {
    state
        .iter()
        .filter(|x| x.to_i64().is_none())
        .map(|x| 32 + int::bits(&x.to_int()) / 8)
        .sum()
}
