//! Guesses heaps on the assumption that none is rare: each gets the least common value that it has no move to.
//!
//! Values are kept shortened, one-hot, in planes of bytes: value c sets bit `c % 8` in plane `c / 8`. One vector load
//! then gives the options of 32 or 64 heaps through one rare part. Its value permutes planes and bits, and loads that
//! need the same permutation share it. Moves that stay inside a block are resolved heap by heap.

use super::{Rarity, Splits};
use crate::Values;
use crate::simd::{Backend, Vector, Vectorised, in_register};
use std::collections::BTreeMap;

/// Values below this fit the planes.
pub const VALUES: u32 = 496;
/// A short value is a byte, and a plane holds eight of them.
const PLANES: usize = 32;
/// Stands for a heap that is rare, or that is no heap. It is in the one plane that is never used.
const NONE: u8 = 255;
/// Moves that reach back at least this many heaps are gathered for that many at once.
const WIDE: usize = 256;

/// With fewer distant loads than this, a block is done too soon to be worth sharing with another thread.
const PARALLEL_LOADS: usize = 4000;

/// The options of the next [`WIDE`] heaps, in planes.
type Options = [[u8; WIDE]; PLANES];

/// Loads whose OR, with its bit indices flipped, goes to one plane of the options.
struct RareGroup {
    plane: usize,
    flips: u32,
    /// In bytes from the current heap's place in plane 0. After a late rare heap, the planes take gigabytes.
    offsets: Vec<isize>,
}

/// The loads for a set of moves.
#[derive(Default)]
struct Groups {
    all: Vec<RareGroup>,
    /// By plane and flips.
    index: BTreeMap<(usize, u32), usize>,
    /// The offsets in all the groups together.
    loads: usize,
}

pub struct Generator {
    backend: Backend,
    planes: usize,
    /// Plane p starts at `p * stride`. Place 0 is heap `next - at`.
    bits: Vec<u8>,
    /// The short value at each place.
    short: Vec<u8>,
    stride: usize,
    at: usize,
    next: usize,
    /// How many heaps are kept before the next. No move reaches further.
    history: usize,
    /// How many of the rare heaps have their moves listed.
    listed: usize,
    /// The moves that stay inside one vector of heaps, as [`Rarity::moves`] gives them.
    near: Vec<(usize, u8)>,
    /// The other moves that reach back fewer than [`WIDE`] heaps, and then the rest.
    middle: Groups,
    distant: Groups,
    /// With up to 64 short values: `pushes[c][d]` are the options that a heap of value c gives the heap d above it.
    pushes: Vec<[u64; 72]>,
    /// By the parity of a heap: the common value of each short one.
    long: [[u16; 256]; 2],
}

/// The sizes that a generator needs for a mask, its rare heaps and values up to some bound.
pub struct Footprint {
    planes: usize,
    reach: usize,
    history: usize,
    stride: usize,
}

impl Footprint {
    /// The sizes for values up to `max`.
    pub fn new(code: &Splits, space: &Rarity, max: u32) -> Footprint {
        let largest_short = (0..=max)
            .map(|value| space.shorten(value))
            .max()
            .unwrap_or(0);
        let planes = (largest_short as usize / 8 + 1).min(PLANES - 1);
        let reach = space.last_rare() + code.most + 64;
        // The margin lets later rare heaps be added without building the planes anew.
        let history = reach + reach / 2 + 1024;
        // The odd size keeps the planes from sharing cache sets.
        let stride =
            (history + history.max(2 * super::LONGEST_GUESS)).next_multiple_of(4096) + 4096 + 192;
        Footprint {
            planes,
            reach,
            history,
            stride,
        }
    }

    pub fn bytes(&self) -> u64 {
        (self.planes as u64 + 1) * self.stride as u64
    }
}

impl Generator {
    /// A generator without planes, which [`Generator::resume`] makes.
    pub fn new(backend: Backend) -> Generator {
        Generator {
            backend,
            planes: 0,
            bits: Vec::new(),
            short: Vec::new(),
            stride: 0,
            at: 0,
            next: 0,
            history: 0,
            listed: 0,
            near: Vec::new(),
            middle: Groups::default(),
            distant: Groups::default(),
            pushes: Vec::new(),
            long: [[0; 256]; 2],
        }
    }

    /// Forgets the guesses from `heap` on.
    pub fn rewind(&mut self, heap: usize) {
        let heap = heap.min(self.next);
        self.at = self.at.saturating_sub(self.next - heap);
        self.next = heap;
    }

    /// The table has lost `count` heaps, an even number, before those that matter here.
    pub fn forget(&mut self, count: usize) {
        self.next = self.next.saturating_sub(count);
    }

    /// Gets ready to guess the heap after the table.
    pub fn resume(&mut self, code: &Splits, space: &Rarity, table: Values, max: u32) {
        let n = table.len();
        let Footprint {
            planes,
            reach,
            history,
            stride,
        } = Footprint::new(code, space, max);
        if planes != self.planes
            || reach > self.history.min(self.at)
            || n > self.next + self.history
        {
            let long = [0, 1]
                .map(|heap| std::array::from_fn(|short| space.lengthen(short as u32, heap) as u16));
            *self = Generator {
                planes,
                bits: vec![0; planes * stride],
                short: vec![NONE; stride],
                stride,
                at: history,
                next: n.saturating_sub(history).max(1),
                history,
                long,
                pushes: vec![[0; 72]; 65],
                ..Generator::new(self.backend)
            };
            for (less, short) in space.unsplit_moves(code) {
                self.add_move(less, short);
            }
        }
        for heap in self.next..n {
            self.make_room();
            let value = table.get(heap);
            let short = if space.is_common(value, heap) {
                space.shorten(value) as u8
            } else {
                NONE
            };
            self.short[self.at] = short;
            for plane in 0..planes {
                self.bits[plane * self.stride + self.at] =
                    u8::from(usize::from(short / 8) == plane) << (short % 8);
            }
            self.at += 1;
            self.next += 1;
        }
        for (less, short) in space.moves_from(self.listed, code) {
            self.add_move(less, short);
        }
        self.listed = space.rare.len();
    }

    /// Records that from any heap n, there is a move to the short value of heap `n - less`, XOR `short`.
    fn add_move(&mut self, less: usize, short: u8) {
        let width = self.backend.width();
        if less < width {
            self.near.push((less, short));
            for (value, push) in self.pushes[..64].iter_mut().enumerate() {
                push[less] |= 1u64.unbounded_shl(value as u32 ^ u32::from(short));
            }
            return;
        }
        let groups = if less < WIDE {
            &mut self.middle
        } else {
            &mut self.distant
        };
        for source in 0..self.planes {
            let plane = source ^ usize::from(short / 8);
            if plane < self.planes {
                let offset = (source * self.stride) as isize - less as isize;
                groups.add(plane, u32::from(short % 8), offset);
            }
        }
    }

    /// Moves the history to the start of each plane, if the next blocks would run past the end.
    fn make_room(&mut self) {
        if self.at + 2 * WIDE > self.stride {
            for plane in self
                .bits
                .chunks_mut(self.stride)
                .chain([&mut self.short[..]])
            {
                plane.copy_within(self.at - self.history..self.at, 0);
            }
            self.at = self.history;
        }
    }

    /// Appends at least `count` guesses. Returns false if it stops early, at a value that the planes cannot hold.
    pub fn generate(&mut self, count: usize, parallel: bool, guesses: &mut Vec<u16>) -> bool {
        let mut distant = std::mem::take(&mut self.distant);
        distant.sort();
        let whole = self.backend.run(Generate {
            generator: self,
            distant: &distant,
            count,
            parallel,
            guesses,
        });
        self.distant = distant;
        whole
    }
}

impl Groups {
    /// Adds a load to its group, which is made if it is new.
    fn add(&mut self, plane: usize, flips: u32, offset: isize) {
        let index = *self.index.entry((plane, flips)).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(RareGroup {
                plane,
                flips,
                offsets: Vec::new(),
            });
        }
        self.all[index].offsets.push(offset);
        self.loads += 1;
    }

    /// Puts the groups in the order of their keys, so that those for one plane follow each other.
    fn sort(&mut self) {
        if !self.index.values().is_sorted() {
            let mut all: Vec<Option<RareGroup>> = self.all.drain(..).map(Some).collect();
            for index in self.index.values_mut() {
                self.all
                    .extend(all[std::mem::replace(index, self.all.len())].take());
            }
        }
    }
}

/// ORs the options of the `N` blocks from the generator's place into `options`, from byte `from` of each plane.
#[inline(always)]
fn gather<V: Vector, const N: usize>(
    generator: &Generator,
    groups: &[RareGroup],
    options: &mut Options,
    from: usize,
) {
    assert!(generator.at + N * V::BYTES <= generator.stride);
    let here = generator.bits.as_ptr().wrapping_add(generator.at);
    for group in groups {
        let mut all = [V::zero(); N];
        let mut add = |offset: isize| {
            for (block, all) in all.iter_mut().enumerate() {
                // SAFETY: an offset is the start of a plane less a move's reach, and `resume` and `make_room` keep
                // `at` beyond every reach. The assertion above keeps the vectors inside that plane.
                *all = all.or(unsafe { V::read(here.offset(offset).add(block * V::BYTES)) });
            }
        };
        let (pairs, rest) = group.offsets.as_chunks::<2>();
        for &[a, b] in pairs {
            add(a);
            add(b);
        }
        if let &[last] = rest {
            add(last);
        }
        let plane = &mut options[group.plane % PLANES][from..][..N * V::BYTES];
        for (all, to) in all.into_iter().zip(plane.chunks_exact_mut(V::BYTES)) {
            all.flip_bit_indices(group.flips % 8)
                .or(V::load(to))
                .store(to);
        }
    }
}

/// As [`gather`], for all of the next [`WIDE`] heaps.
#[inline(always)]
fn gather_wide<V: Vector>(generator: &Generator, groups: &[RareGroup], options: &mut Options) {
    match V::BYTES {
        32 => gather::<V, { WIDE / 32 }>(generator, groups, options, 0),
        _ => gather::<V, { WIDE / 64 }>(generator, groups, options, 0),
    }
}

/// [`gather_wide`] as a kernel of its own, which another thread can run.
struct Gather<'a> {
    generator: &'a Generator,
    groups: &'a [RareGroup],
    options: &'a mut Options,
}

impl Vectorised for Gather<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        gather_wide::<V>(self.generator, self.groups, self.options);
    }
}

/// Offers half of the loads to another thread, which may be busy verifying.
fn gather_in_halves(generator: &Generator, groups: &Groups, options: &mut Options) {
    let mut loads = 0;
    let mut half = 0;
    for group in &groups.all {
        loads += group.offsets.len();
        if 2 * loads >= groups.loads {
            break;
        }
        half += 1;
    }
    let (first, second) = groups.all.split_at(half);
    let mut other = [[0; WIDE]; PLANES];
    let run = |groups, options| {
        generator.backend.run(Gather {
            generator,
            groups,
            options,
        })
    };
    rayon::join(|| run(first, &mut *options), || run(second, &mut other));
    options[..generator.planes]
        .as_flattened_mut()
        .iter_mut()
        .zip(other.as_flattened())
        .for_each(|(all, more)| *all |= more);
}

/// The kernel of [`Generator::generate`]: for each block it gathers the far options, resolves the near ones and publishes.
struct Generate<'a> {
    generator: &'a mut Generator,
    distant: &'a Groups,
    count: usize,
    parallel: bool,
    guesses: &'a mut Vec<u16>,
}

impl Vectorised for Generate<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Vector>(self) -> bool {
        let Generate {
            generator,
            distant,
            count,
            parallel,
            guesses,
        } = self;
        let planes = generator.planes;
        let mut options: Options = [[0; WIDE]; PLANES];
        // What the heaps so far give the next ones through near moves, when there are up to 64 short values.
        let mut pending = [0u64; 136];
        if planes <= 8 {
            for back in 1..V::BYTES {
                let push =
                    &generator.pushes[usize::from(generator.short[generator.at - back].min(64))];
                pending
                    .iter_mut()
                    .zip(&push[back..])
                    .for_each(|(pending, push)| *pending |= push);
            }
        }
        for _ in 0..count.div_ceil(WIDE) {
            generator.make_room();
            options[..planes].iter_mut().for_each(|plane| plane.fill(0));
            if parallel && distant.loads > PARALLEL_LOADS {
                gather_in_halves(generator, distant, &mut options);
            } else {
                gather_wide::<V>(generator, &distant.all, &mut options);
            }
            for from in (0..WIDE).step_by(V::BYTES) {
                gather::<V, 1>(generator, &generator.middle.all, &mut options, from);
                match planes {
                    ..=2 => generator
                        .resolve_by_pushing::<V>(&words::<V, 2>(&options, from), &mut pending),
                    3..=4 => generator
                        .resolve_by_pushing::<V>(&words::<V, 4>(&options, from), &mut pending),
                    5..=8 => generator
                        .resolve_by_pushing::<V>(&words::<V, 8>(&options, from), &mut pending),
                    _ => generator.resolve_by_pulling::<V>(&options, from),
                }
                if !generator.publish::<V>(guesses) {
                    return false;
                }
            }
        }
        true
    }
}

/// For each heap of a block, its bytes of the first `N` planes as one word.
#[inline(always)]
fn words<V: Vector, const N: usize>(planes: &[[u8; WIDE]], from: usize) -> [u64; 64] {
    let mut words = [0; 64];
    for (index, plane) in planes[..N].iter().enumerate() {
        for (word, &byte) in words[..V::BYTES].iter_mut().zip(&plane[from..][..V::BYTES]) {
            *word |= u64::from(byte) << (8 * index);
        }
    }
    words
}

impl Generator {
    /// Finds the short values of a block, given its far options, when there are up to 64 of them. Eight heaps at a time are
    /// settled in registers, and then push their options to the rest with vectors.
    #[inline(always)]
    fn resolve_by_pushing<V: Vector>(&mut self, far: &[u64; 64], pending: &mut [u64; 136]) {
        let pushes: &[[u64; 72]; 65] = self.pushes[..]
            .try_into()
            .expect("there is a row for each count of trailing ones");
        let short = &mut self.short[self.at..][..V::BYTES];
        for first in (0..V::BYTES).step_by(8) {
            let mut options: [u64; 8] =
                std::array::from_fn(|lane| far[first + lane] | pending[first + lane]);
            let mut rows = [&pushes[64]; 8];
            for lane in 0..8 {
                let least = options[lane].trailing_ones();
                short[first + lane] = least as u8;
                rows[lane] = &pushes[least as usize];
                for later in lane + 1..8 {
                    options[later] = in_register(options[later] | rows[lane][later - lane]);
                }
            }
            for ahead in (8..V::BYTES + 8).step_by(V::WORDS) {
                let mut all = V::load(&pending[first + ahead..]);
                for (lane, row) in rows.iter().enumerate() {
                    all = all.or(V::load(&row[ahead - lane..]));
                }
                all.store(&mut pending[first + ahead..]);
            }
        }
        pending.copy_within(V::BYTES..2 * V::BYTES, 0);
        pending[V::BYTES..2 * V::BYTES].fill(0);
    }

    /// Finds the short values of a block, given its far options. Each heap in turn looks up its near moves.
    #[inline(always)]
    fn resolve_by_pulling<V: Vector>(&mut self, options: &Options, from: usize) {
        let mut far = [[0; 64]; 4];
        for (index, far) in far.iter_mut().enumerate().take(self.planes.div_ceil(8)) {
            *far = words::<V, 8>(&options[8 * index..], from);
        }
        for (lane, &lowest) in far[0][..V::BYTES].iter().enumerate() {
            let at = self.at + lane;
            // Four words of options, and one that takes the moves to heaps without a short value.
            let mut all = [lowest, far[1][lane], far[2][lane], far[3][lane], 0];
            for &(less, short) in &self.near {
                let other = self.short[at - less];
                let word = if other == NONE {
                    4
                } else {
                    usize::from((other ^ short) / 64)
                };
                all[word] |= 1 << ((other ^ short) % 64);
            }
            let least = all[..4].iter().rfold(0, |above, word| {
                if *word == u64::MAX {
                    64 + above
                } else {
                    word.trailing_ones()
                }
            });
            self.short[at] = least.min(NONE.into()) as u8;
        }
    }

    /// Enters the block's short values in the planes and among the guesses, up to the first that does not fit.
    #[inline(always)]
    fn publish<V: Vector>(&mut self, guesses: &mut Vec<u16>) -> bool {
        let short = &self.short[self.at..][..V::BYTES];
        let misfits = V::load(short)
            .add_bytes_capped(V::bytes(255 - 8 * self.planes as u8))
            .equal_bytes(V::bytes(255));
        let good = V::BYTES.min(misfits.trailing_zeros() as usize);
        for (index, plane) in self.bits.chunks_exact_mut(self.stride).enumerate() {
            // Adding 0x78 pushes the values of every other plane to 128 or more, for which the shuffle gives 0.
            let indices = V::load(short)
                .xor(V::bytes(8 * index as u8))
                .add_bytes_capped(V::bytes(0x78));
            V::splat(0x8040_2010_0804_0201)
                .look_up(indices)
                .store(&mut plane[self.at..]);
        }
        let long = [&self.long[self.next % 2], &self.long[1 - self.next % 2]];
        let mut values = [0; 64];
        for (values, short) in values
            .as_chunks_mut::<2>()
            .0
            .iter_mut()
            .zip(short.as_chunks::<2>().0)
        {
            *values = [
                long[0][usize::from(short[0])],
                long[1][usize::from(short[1])],
            ];
        }
        guesses.extend_from_slice(&values[..V::BYTES]);
        guesses.truncate(guesses.len() - (V::BYTES - good));
        self.at += good;
        self.next += good;
        good == V::BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 0.3025 has such a heap. The planes themselves are too large for a test.
    #[test]
    fn a_move_through_a_late_rare_heap_reaches_each_plane() {
        let late = 60_000_000;
        let space = Rarity {
            mask: 0b110010,
            parity: None,
            rare: vec![(late, 1)],
        };
        let Footprint { planes, stride, .. } =
            Footprint::new(&Splits::new(&[0, 3, 0, 2, 5], false), &space, 255);
        let mut generator = Generator {
            planes,
            stride,
            ..Generator::new(Backend::available()[0])
        };
        generator.add_move(late, 0);
        let starts = Vec::from_iter(
            generator
                .distant
                .all
                .iter()
                .map(|group| group.offsets[0] + late as isize),
        );
        assert_eq!(
            starts,
            Vec::from_iter((0..planes).map(|plane| (plane * stride) as isize))
        );
        assert!(starts[planes - 1] - late as isize > i32::MAX as isize);
    }
}
