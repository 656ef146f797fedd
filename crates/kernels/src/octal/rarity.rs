//! Sparse spaces. A value is *common* if it has an odd number of one bits under a mask, and *rare* otherwise.
//! Two parts give a common value only if exactly one of them is rare. This is exact for every mask.

use super::Splits;
use crate::{Values, each_width};

/// A mask, and the heaps of a table that are rare under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Rarity {
    pub mask: u32,
    /// If all splits take amounts of this parity, `heap + parity` counts as one more bit.
    pub parity: Option<usize>,
    /// Each rare heap and its value.
    pub rare: Vec<(usize, u32)>,
}

/// The Walsh–Hadamard transform, in place. The length is a power of two.
fn walsh_hadamard(counts: &mut [i64]) {
    for round in 0..counts.len().ilog2() {
        let half = 1 << round;
        for block in counts.chunks_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (low, high) in low.iter_mut().zip(high) {
                (*low, *high) = (*low + *high, *low - *high);
            }
        }
    }
}

impl Rarity {
    /// The best mask for a table of the game with these digits, if the game splits heaps in two.
    pub fn of(digits: &[u8], table: Values) -> Option<Rarity> {
        Rarity::choose(&Splits::new(digits, false), table, table.max())
    }

    /// The mask with the fewest rare heaps, by a Walsh–Hadamard transform of the histogram.
    pub(super) fn choose(code: &Splits, table: Values, max: u32) -> Option<Rarity> {
        if !code.splits_in_two() {
            return None;
        }
        let parity = code.splits()[0] % 2;
        let may_use_parity = code.parity().is_some();
        // The lowest bit of an index is the parity, and the others are the value.
        let mut counts = vec![0i64; 2 * super::dense::span(max)];
        for heap in 1..table.len() {
            counts[2 * table.get(heap) as usize + (heap + parity) % 2] += 1;
        }
        // After this, an index is a mask, and its count is that of the rare heaps less that of the common ones.
        walsh_hadamard(&mut counts);
        let best = (2..counts.len())
            .filter(|bits| may_use_parity || bits % 2 == 0)
            .min_by_key(|&bits| counts[bits])?;
        let parity = if best % 2 == 1 { Some(parity) } else { None };
        Some(Rarity::new(best as u32 / 2, parity, table))
    }

    /// Lists the heaps of the table that are rare under this mask.
    pub(super) fn new(mask: u32, parity: Option<usize>, table: Values) -> Rarity {
        let mut space = Rarity {
            mask,
            parity,
            rare: Vec::new(),
        };
        space.rare = each_width!(Values, table, table => {
            let heaps = table.iter().map(|&value| u32::from(value)).enumerate().skip(1);
            heaps.filter(|&(heap, value)| !space.is_common(value, heap)).collect()
        });
        space
    }

    /// Whether this value is common for this heap.
    #[inline]
    pub fn is_common(&self, value: u32, heap: usize) -> bool {
        let ones = (value & self.mask).count_ones() as usize;
        (ones + self.parity.map_or(0, |parity| heap + parity)) % 2 == 1
    }

    /// The largest rare heap, or 0.
    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |&(heap, _)| heap)
    }

    /// The moves that give common values, as `(less, short)`: from any heap n, to the short value of heap `n - less` XOR `short`.
    pub(super) fn moves(&self, code: &Splits) -> impl Iterator<Item = (usize, u8)> {
        self.unsplit_moves(code).chain(self.moves_from(0, code))
    }

    /// Those of the moves that leave one heap. With parity in the mask, an odd amount turns a common value into a rare one.
    pub(super) fn unsplit_moves(&self, code: &Splits) -> impl Iterator<Item = (usize, u8)> {
        code.amounts[1]
            .iter()
            .filter(|&amount| self.parity.is_none() || amount % 2 == 0)
            .map(|&amount| (amount, 0))
    }

    /// The splits with one of the rare heaps from this index on.
    pub(super) fn moves_from(
        &self,
        index: usize,
        code: &Splits,
    ) -> impl Iterator<Item = (usize, u8)> {
        let splits = move |&(heap, value)| {
            code.splits()
                .iter()
                .map(move |amount| (heap + amount, self.shorten(value) as u8))
        };
        self.rare[index..].iter().flat_map(splits)
    }

    /// The *short* form of a value, without the mask's lowest bit. That keeps XOR, and the order of the values that are common
    /// for a heap.
    pub(super) fn shorten(&self, value: u32) -> u32 {
        let below = (self.mask & self.mask.wrapping_neg()) - 1;
        value & below | value >> 1 & !below
    }

    /// The value that is common for `heap` and shortens to `short`.
    pub(super) fn lengthen(&self, short: u32, heap: usize) -> u32 {
        let lowest = self.mask & self.mask.wrapping_neg();
        let value = short & (lowest - 1) | (short & !(lowest - 1)) << 1;
        if self.is_common(value, heap) {
            value
        } else {
            value | lowest
        }
    }
}
