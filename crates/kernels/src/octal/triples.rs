//! Games that leave up to three heaps. Three heaps are the smallest of them and a pair.

use super::Splits;
use crate::Values;
use crate::simd::{Backend, Vector, Vectorised};

#[derive(Default)]
pub struct Triples {
    /// For each number of stones, a bitmap of the values that two heaps of them can have.
    pairs: Vec<Vec<u64>>,
}

impl Triples {
    /// The value of heap `table.len()`.
    pub fn next(&mut self, code: &Splits, table: Values, max: u32, backend: Backend) -> u32 {
        let words = super::dense::span(max).div_ceil(64);
        while self.pairs.len() <= table.len() {
            let stones = self.pairs.len();
            let mut bitmap = vec![0; words];
            for small in 1..=stones / 2 {
                let value = (table.get(small) ^ table.get(stones - small)) as usize;
                bitmap[value / 64] |= 1 << (value % 64);
            }
            self.pairs.push(bitmap);
        }
        backend.run(Next {
            pairs: &self.pairs,
            code,
            table,
            words,
        })
    }
}

/// Takes the mex of the options of heap `table.len()`. A bitmap of values has `words` words.
struct Next<'a> {
    pairs: &'a [Vec<u64>],
    code: &'a Splits,
    table: Values<'a>,
    words: usize,
}

impl Vectorised for Next<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Next {
            pairs,
            code,
            table,
            words,
        } = self;
        let row = (words + 1).next_multiple_of(V::WORDS);
        // Row f collects the bitmaps whose bit indices still have to be flipped by f.
        let mut rows = vec![0u64; 64 * row];
        code.mark_unsplit(table, |value| rows[value / 64] |= 1 << (value % 64));
        // Adds the options that are a pair of so many stones beside a heap of this value.
        let mut add = |stones: usize, value: usize| {
            for (word, bits) in pairs[stones].iter().enumerate() {
                rows[value % 64 * row + (word ^ (value / 64))] |= bits;
            }
        };
        let rests = |parts: usize| {
            code.amounts[parts]
                .iter()
                .filter_map(|&amount| table.len().checked_sub(amount))
        };
        rests(2).for_each(|rest| add(rest, 0));
        rests(3).for_each(|rest| {
            (1..=rest / 3).for_each(|small| add(rest - small, table.get(small) as usize))
        });
        for at in (0..row).step_by(V::WORDS) {
            let mut all = V::zero();
            for flips in 0..64 {
                all = all.or(V::load(&rows[flips * row + at..]).flip_bit_indices(flips as u32));
            }
            all.store(&mut rows[at..]);
        }
        let full = rows.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full as u32 + rows[full].trailing_ones()
    }
}
