//! The exact method for a few heaps at a time, whatever the values are like.
//!
//! Splits into two parts that are both larger than the batch do not depend on it, so they are done for all its heaps
//! side by side. With a mask, the rare heaps give every common option. The first few thousand splits give most of the
//! others, and what is still missing is hunted in one vector pass, with a table for each 128 values.

use super::{CodeTable, Rarity, Splits};
use crate::simd::{Vector, Vectorised, in_register};
use crate::{Values, each_width};
use rayon::prelude::*;
use std::ops::Range;

/// The heaps that are done side by side. Their marks for one value fill a word.
const LANES: usize = 8;
/// The hunt needs four bytes a heap, so it serves tables up to this length.
const HUNTED: Range<usize> = 2048..1 << 22;
/// The splits that the hunt looks at in one go: two words of hits, and a whole number of vectors of any width.
const STEP: usize = 128;

/// A power of two above every XOR of values up to `max`.
pub fn span(max: u32) -> usize {
    (max as usize + 1).next_power_of_two()
}

#[derive(Default)]
pub struct Dense {
    /// The table in two planes of bytes, `v % 8` and `v / 8`, forwards and backwards. Empty when not hunting.
    forwards: [Vec<u8>; 2],
    backwards: [Vec<u8>; 2],
    /// Parts up to this size are left to [`Dense::finish`].
    near: usize,
}

/// The options of one heap that are known so far.
pub struct Seen {
    marks: Vec<u8>,
    /// The least value that no far split has.
    missing: usize,
}

impl Dense {
    /// Looks at the far splits of the next `LANES * groups` heaps.
    pub fn far_options(&mut self, table: &CodeTable, groups: usize) -> Vec<Seen> {
        self.near = LANES * groups;
        self.update_planes(table);
        let group = |index: usize| {
            table.backend.run(FarOptions {
                dense: self,
                table,
                first: table.len() + LANES * index,
            })
        };
        if groups == 1 {
            group(0)
        } else {
            (0..groups).into_par_iter().flat_map_iter(group).collect()
        }
    }

    /// The value of the next heap. `known` is the length that the table had for [`Dense::far_options`].
    pub fn finish(&self, table: &CodeTable, seen: &mut Seen, known: usize) -> u32 {
        let code = &table.code;
        let values = table.values();
        let n = table.len();
        code.mark_unsplit(values, |value| seen.marks[value] = 1);
        each_width!(Values, values, values => mark_splits(code, values, n, 1..self.near + 1, &mut seen.marks));
        if seen.marks[seen.missing] == 0 {
            return seen.missing as u32;
        }
        let search = Search {
            dense: self,
            code,
            space: table.space(),
            values: values.slice(0..known),
            max: table.max,
            n,
        };
        table.backend.run(LeastMissing {
            search,
            marks: &mut seen.marks,
        }) as u32
    }

    /// Brings the planes up to the end of the table, or drops them if hunting does not pay.
    fn update_planes(&mut self, table: &CodeTable) {
        let values = table.values();
        let n = table.len();
        let many_are_rare = table
            .space()
            .is_none_or(|space| space.rare.len() > 1000 + n / 64);
        if !HUNTED.contains(&n) || !many_are_rare {
            self.forwards = Default::default();
            self.backwards = Default::default();
            return;
        }
        let mut done = self.forwards[0].len().min(n);
        if self.backwards[0].len() < n {
            self.backwards = [vec![0; 2 * n], vec![0; 2 * n]];
            done = 0;
        }
        for (plane, (forwards, backwards)) in self
            .forwards
            .iter_mut()
            .zip(&mut self.backwards)
            .enumerate()
        {
            forwards.truncate(done);
            forwards.extend(
                (done..n).map(|heap| [values.get(heap) % 8, values.get(heap) / 8][plane] as u8),
            );
            let end = backwards.len() - done;
            backwards[..end]
                .iter_mut()
                .rev()
                .zip(&forwards[done..])
                .for_each(|(to, from)| *to = *from);
        }
    }
}

trait Value: bytemuck::Pod + Into<u32> {}
impl<T: bytemuck::Pod + Into<u32>> Value for T {}

/// Marks the splits of heap `n` whose smaller part is in `parts`. `marks` has room for every XOR of two values.
#[inline(never)]
fn mark_splits<T: Value>(
    code: &Splits,
    values: &[T],
    n: usize,
    parts: Range<usize>,
    marks: &mut [u8],
) {
    let limit = (1 << marks.len().ilog2()) - 1;
    let bits = 8 * size_of::<T>();
    // A word of small parts meets a mirrored word of large ones, so one XOR gives this many options.
    let per_word = 64 / bits;
    let lane = u64::MAX >> (64 - bits);
    let limits = u64::MAX / lane * lane.min(limit as u64);
    for rest in code
        .splits()
        .iter()
        .filter_map(|&amount| n.checked_sub(amount))
    {
        let end = parts.end.min(code.half(rest) + 1);
        if parts.start >= end {
            continue;
        }
        let small = values[parts.start..end].chunks_exact(per_word);
        let large = values[rest + 1 - end..=rest - parts.start].rchunks_exact(per_word);
        for (&small, &large) in small.remainder().iter().zip(large.remainder().iter().rev()) {
            marks[(small.into() ^ large.into()) as usize] = 1;
        }
        for (small, large) in small.zip(large) {
            let [small, large]: [u64; 2] =
                [small, large].map(|word| bytemuck::pod_read_unaligned(bytemuck::cast_slice(word)));
            let mirrored = match bits {
                8 => large.swap_bytes(),
                16 => {
                    (large.rotate_left(16) & 0x0000_ffff_0000_ffff)
                        | (large.rotate_right(16) & 0xffff_0000_ffff_0000)
                }
                _ => large.rotate_left(32),
            };
            let options = in_register((small ^ mirrored) & limits);
            for index in 0..per_word {
                // SAFETY: `limits` has cut each value down to `limit`, which is below the length.
                unsafe {
                    *marks.get_unchecked_mut((options >> (index * bits) & lane) as usize) = 1
                };
            }
        }
    }
}

/// Finds what the far splits give each of the [`LANES`] heaps from `first` on.
struct FarOptions<'a> {
    dense: &'a Dense,
    table: &'a CodeTable,
    first: usize,
}

impl Vectorised for FarOptions<'_> {
    type Output = Vec<Seen>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<Seen> {
        let FarOptions {
            dense,
            table,
            first,
        } = self;
        let code = &table.code;
        let values = table.values();
        let span = span(table.max);
        let mut lanes = vec![[0u8; LANES]; span];
        let rare = table.space().map_or(&[][..], |space| &space.rare);
        for rest in code
            .splits()
            .iter()
            .filter_map(|&amount| first.checked_sub(amount))
        {
            let below = |heap: usize| rare.partition_point(|&(rare, _)| rare < heap);
            let rare = &rare[below(dense.near + 1)..below(rest.max(dense.near + 1))];
            each_width!(Values, values, values => mark_rare(values, rest, rare, &mut lanes));
        }
        let mut all = Vec::with_capacity(LANES);
        for (lane, n) in (first..first + LANES).enumerate() {
            // A mark for each value, a zero for the mex to find, and room for a vector to run over.
            let mut marks = vec![0; span.max(128) + 127];
            marks
                .iter_mut()
                .zip(&lanes)
                .for_each(|(mark, lanes)| *mark = lanes[lane]);
            if code.unequal && table.space().is_some_and(|space| !space.is_common(0, n)) {
                marks[0] = 0;
            }
            let search = Search {
                dense,
                code,
                space: table.space(),
                values,
                max: table.max,
                n,
            };
            let missing = search.least_missing::<V>(&mut marks);
            all.push(Seen { marks, missing });
        }
        all
    }
}

/// Marks the splits with a rare part, for `LANES` heaps of which the first has `rest` stones to split.
#[inline(never)]
fn mark_rare<T: Value>(
    values: &[T],
    rest: usize,
    rare: &[(usize, u32)],
    lanes: &mut [[u8; LANES]],
) {
    assert!(!lanes.is_empty());
    let limit = lanes.len() - 1;
    for &(heap, value) in rare {
        for (lane, &other) in values[rest - heap..][..LANES].iter().enumerate() {
            lanes[(other.into() ^ value) as usize & limit][lane] = 1;
        }
    }
}

/// The search among the far splits of heap `n`.
#[derive(Clone, Copy)]
struct Search<'a> {
    dense: &'a Dense,
    code: &'a Splits,
    space: Option<&'a Rarity>,
    values: Values<'a>,
    max: u32,
    n: usize,
}

/// [`Search::least_missing`] as a kernel of its own.
struct LeastMissing<'a> {
    search: Search<'a>,
    marks: &'a mut [u8],
}

impl Vectorised for LeastMissing<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        self.search.least_missing::<V>(self.marks)
    }
}

impl Search<'_> {
    /// The least value that is neither marked nor a far option.
    #[inline(always)]
    fn least_missing<V: Vector>(self, marks: &mut [u8]) -> usize {
        let Search {
            dense,
            code,
            space,
            values,
            max,
            n,
        } = self;
        let unmarked =
            |marks: &[u8], from: usize| from + memchr::memchr(0, &marks[from..]).unwrap_or(0);
        // No further split can give such a value: it is too large for an XOR, or the rare heaps have given all the common ones.
        let settled = |value: usize| {
            value >= span(max) || space.is_some_and(|space| space.is_common(value as u32, n))
        };
        let hunts = V::SHUFFLES && !dense.forwards[0].is_empty();
        let scanned = if hunts {
            256 + max as usize * if space.is_some() { 2 } else { 4 }
        } else {
            n / 2
        };
        let mut least = unmarked(marks, 0);
        let mut part = dense.near + 1;
        while !settled(least) && part <= scanned {
            let end = if hunts && space.is_none() {
                scanned + 1
            } else {
                part + 32 + part / 4
            };
            each_width!(Values, values, values => mark_splits(code, values, n, part..end, marks));
            least = unmarked(marks, least);
            part = end;
        }
        while hunts && !settled(least) {
            // The upper values matter only if all the lower ones are found, so they get passes of their own.
            let ends = [(max as usize / 2).next_multiple_of(128), max as usize + 1];
            let most = ends
                .into_iter()
                .find(|&end| least < end)
                .unwrap_or(span(max));
            let mut limit = if space.is_some() { least + 1 } else { most };
            while limit < most && (marks[limit] == 1 || !settled(limit)) {
                limit += 1;
            }
            for rest in code
                .splits()
                .iter()
                .filter_map(|&amount| n.checked_sub(amount))
            {
                self.hunt::<V>(rest, part, limit, marks);
            }
            least = unmarked(marks, least);
            if least < limit {
                break;
            }
        }
        least
    }

    /// Marks all the values below `limit` that splits of `rest` stones have, with parts from `part` on.
    #[inline(always)]
    fn hunt<V: Vector>(self, rest: usize, mut part: usize, limit: usize, marks: &mut [u8]) {
        let Search {
            dense,
            code,
            values,
            ..
        } = self;
        let last = code.half(rest);
        let end = rest.min(values.len());
        let mirror = dense.backwards[0].len() - 1;
        // For each window of 128 values in which some are missing: a bitmap of those, and where the window starts.
        let mut windows = [(V::zero(), V::zero()); 16];
        // A small part, and a bit for each of the 64 from there on whose split may give a missing value.
        let mut hits = [(0, 0); 256];
        let bit_of = V::splat(0x8040_2010_0804_0201);
        while part <= last && part + STEP <= end {
            // The planes hold 11 bits of a value, so windows 2048 apart share a table. A hit is only a suspect.
            let mut wanted = [0u128; 16];
            let mut count = 0;
            for (window, marks) in marks[..limit.next_multiple_of(128)]
                .as_chunks::<128>()
                .0
                .iter()
                .enumerate()
            {
                let mut missing = 0;
                for at in (0..128).step_by(V::BYTES) {
                    missing |= u128::from(V::load(&marks[at..]).equal_bytes(V::zero())) << at;
                }
                wanted[window % 16] |=
                    missing & !u128::MAX.unbounded_shl((limit - 128 * window).min(128) as u32);
            }
            for (window, &wanted) in wanted
                .iter()
                .enumerate()
                .filter(|(_, wanted)| **wanted != 0)
            {
                windows[count] = (V::load(&[wanted; 4]), V::bytes(16 * window as u8));
                count += 1;
            }
            if count == 0 {
                return;
            }
            let length = (last + 1 - part)
                .min(part / 3)
                .min(64 * hits.len())
                .next_multiple_of(STEP)
                .min((end - part) / STEP * STEP);
            let [low, high] = [0, 1].map(|plane| &dense.forwards[plane][part..][..length]);
            let [other_low, other_high] =
                [0, 1].map(|plane| &dense.backwards[plane][mirror - (rest - part)..][..length]);
            let mut found = 0;
            for at in (0..length).step_by(STEP) {
                let mut highs = [V::zero(); 4];
                let mut rows = [V::zero(); 4];
                let mut misses = [0; 2];
                for (index, highs) in highs[..STEP / V::BYTES].iter_mut().enumerate() {
                    // SAFETY: the slices have `length` bytes, which is a multiple of `STEP`.
                    *highs = unsafe { xor_at(high, other_high, at + index * V::BYTES) };
                }
                for &(table, offset) in &windows[..count] {
                    for index in 0..STEP / V::BYTES {
                        // Adding 0x70 pushes every index outside the window to 128 or more.
                        rows[index] = rows[index].or(table
                            .look_up(highs[index].xor(offset).add_bytes_capped(V::bytes(0x70))));
                    }
                }
                for (index, row) in rows[..STEP / V::BYTES].iter().enumerate() {
                    // SAFETY: as above.
                    let bits =
                        bit_of.look_up(unsafe { xor_at(low, other_low, at + index * V::BYTES) });
                    misses[index * V::BYTES / 64] |=
                        row.and(bits).equal_bytes(V::zero()) << (index * V::BYTES % 64);
                }
                for (half, misses) in misses.into_iter().enumerate() {
                    hits[found % 256] = (part + at + 64 * half, !misses);
                    found += usize::from(misses != u64::MAX);
                }
            }
            each_width!(Values, values, values => {
                for &(from, mut lanes) in &hits[..found] {
                    while lanes != 0 {
                        let small = last.min(from + lanes.trailing_zeros() as usize);
                        lanes &= lanes - 1;
                        marks[(values[small] ^ values[rest - small]) as usize] = 1;
                    }
                }
            });
            part += length;
        }
        each_width!(Values, values, values => (part..=last).for_each(|small| marks[(values[small] ^ values[rest - small]) as usize] = 1));
    }
}

/// The XOR of the vectors that start at byte `at` of two slices.
///
/// # Safety
/// Both slices must hold a vector from byte `at`.
#[inline(always)]
unsafe fn xor_at<V: Vector>(a: &[u8], b: &[u8], at: usize) -> V {
    // SAFETY: the caller vouches for the lengths.
    unsafe { V::read(a.as_ptr().add(at)).xor(V::read(b.as_ptr().add(at))) }
}
