//! Guesses two heaps a step, for games whose rare heaps are few and have short values below 16.
//!
//! A short value of 16 or more then gives no option below 16, so a heap's options are 16 bits. Moves that reach past a
//! block take one byte shuffle for many heaps. For the others, a table holds the options that two neighbouring values
//! give the heaps after them. Its row is applied a few steps late, so that no step waits for the one before.

use super::{Rarity, Splits};
use crate::Values;
use crate::simd::{Backend, Vector, Vectorised, in_register};

/// The heaps that are guessed at a time. Their options, of 16 bits each, fill the widest vector.
pub const BLOCK: usize = 32;
/// With more moves than this, the planes of [`super::generate`] are as fast.
const MOVES: usize = 256;
/// A value of 16 or more counts as 16, and a pair (a, b) has the number `a + 17 * b`.
const PAIRS: usize = 17 * 17;
/// A row's options end by its middle, so a load that starts before a row sees zeros.
const ROW: usize = 2 * BLOCK;
/// So many of the latest values show how often a large one comes.
const SAMPLE: usize = 1024;
/// The most steps by which a row is applied late. The kernel is compiled once for each delay.
const MAX_DELAY: usize = 3;

/// From any heap n, there is a move to the short value of heap `n - less`, XOR `short`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Lag {
    less: usize,
    short: u8,
}

/// For each pair of short values below 16: its two entries in the history, and its two values.
type PairResults = [([u16; 2], [u8; 2]); PAIRS];

/// The heaps that moves can still reach, and the parity of the next one.
pub struct History {
    entries: Vec<u16>,
    parity: usize,
}

/// The tables with which one game is guessed.
pub struct Pairs {
    backend: Backend,
    /// The furthest first.
    moves: Vec<Lag>,
    /// For each of the first moves, which reach past a block: the lower eight options that each short value gives.
    shuffles: Vec<[u8; 64]>,
    /// How many steps late a row is applied.
    delay: usize,
    /// The row of pair p starts at `ROW * (p + 1)`.
    rows: Box<[u16; ROW * (PAIRS + 2)]>,
    /// By the parity of a pair's first heap.
    results: Box<[PairResults; 2]>,
    /// The short form of each value.
    short: [u8; 256],
    /// By the parity of a heap: the common value of each short one.
    long: [[u32; 128]; 2],
}

/// A heap in the history: the indices of its lower and its upper eight options in a shuffle. Bit 7 makes a shuffle give none.
fn entry(short: u8) -> u16 {
    u16::from_le_bytes(if short < 16 {
        [short, short ^ 8]
    } else {
        [short | 128, 128]
    })
}

/// The two short values of the pair with this number.
fn shorts(pair: usize) -> [usize; 2] {
    [pair % 17, pair / 17]
}

/// Whether the rare heaps are few and have small short values, and nearly all of the latest heaps have such values too.
fn applies(code: &Splits, space: &Rarity, latest: Values) -> bool {
    let is_small = |value: u32| space.shorten(value) < 16;
    let sample = latest.slice(latest.len().saturating_sub(SAMPLE)..latest.len());
    let large = (0..sample.len()).filter(|&at| !is_small(sample.get(at)));
    space.rare.len() * code.splits().len() <= MOVES
        && space.mask < 256
        && space.rare.iter().all(|&(_, value)| is_small(value))
        && large.count() <= sample.len() / 32
}

/// The table [`Pairs::rows`]: the options that each pair gives the heaps after it, through the moves within a block.
fn rows(near: &[Lag], delay: usize) -> Box<[u16; ROW * (PAIRS + 2)]> {
    let mut rows = Box::new([0; ROW * (PAIRS + 2)]);
    for pair in 0..PAIRS {
        for (heap, short) in shorts(pair).into_iter().enumerate() {
            if short >= 16 {
                continue;
            }
            for lag in near {
                rows[ROW * (pair + 1) + heap + lag.less - 2 * delay] |=
                    1 << (short as u8 ^ lag.short);
            }
        }
    }
    rows
}

impl Pairs {
    /// `None` if this method does not apply, or if the latest values are so often large that it would be slow.
    pub fn new(code: &Splits, space: &Rarity, latest: Values, backend: Backend) -> Option<Pairs> {
        if !applies(code, space, latest) {
            return None;
        }
        let mut moves: Vec<Lag> = space
            .moves(code)
            .map(|(less, short)| Lag { less, short })
            .collect();
        moves.sort_unstable_by(|a, b| b.cmp(a));
        moves.dedup();
        // A row may wait only until the nearest move needs it.
        let delay = (moves.last()?.less / 2).min(MAX_DELAY);
        if delay == 0 {
            return None;
        }

        let (far, near) = moves.split_at(moves.partition_point(|lag| lag.less >= BLOCK));
        let shuffle = |lag: &Lag| {
            std::array::from_fn(|index| (1u16 << ((index as u8 % 16) ^ lag.short)) as u8)
        };
        let long =
            [0, 1].map(|heap| std::array::from_fn(|short| space.lengthen(short as u32, heap)));

        let results = Box::new([0, 1].map(|parity| {
            std::array::from_fn(|pair| {
                let values = [0, 1].map(|heap| long[heap ^ parity][shorts(pair)[heap]] as u8);
                (shorts(pair).map(|short| entry(short as u8)), values)
            })
        }));
        let rows = rows(near, delay);
        let short = std::array::from_fn(|value| space.shorten(value as u32) as u8);
        Some(Pairs {
            backend,
            shuffles: far.iter().map(shuffle).collect(),
            moves,
            delay,
            rows,
            results,
            short,
            long,
        })
    }

    /// The history that ends with these values, before `heap`. They must be common, as far back as a move reaches.
    pub fn history(&self, values: &[u8], heap: usize) -> History {
        let values = &values[values.len() - self.moves[0].less..];
        History {
            entries: values
                .iter()
                .map(|&value| entry(self.short[usize::from(value)]))
                .collect(),
            parity: heap % 2,
        }
    }

    /// Appends the guesses of `blocks` blocks, and moves the history on. Returns false, and appends nothing, if some value
    /// does not fit a byte.
    pub fn generate(&self, history: &mut History, blocks: usize, guesses: &mut Vec<u8>) -> bool {
        let parity = history.parity;
        let history = &mut history.entries;
        let reach = history.len();
        let first = guesses.len();
        history.resize(reach + blocks * BLOCK, 0);
        guesses.resize(first + blocks * BLOCK, 0);
        let pairs = self;
        let values = &mut guesses[first..];
        let fits = match self.delay {
            1 => self.backend.run(Steps::<1> {
                pairs,
                history,
                parity,
                values,
            }),
            2 => self.backend.run(Steps::<2> {
                pairs,
                history,
                parity,
                values,
            }),
            _ => self.backend.run(Steps::<3> {
                pairs,
                history,
                parity,
                values,
            }),
        };
        history.drain(..blocks * BLOCK);
        if !fits {
            guesses.truncate(first);
        }
        fits
    }

    /// Does the last two heaps of the history move by move. Returns their pair, or `None` if a value is too large.
    #[cold]
    #[inline(never)]
    fn large_pair(&self, history: &mut [u16], parity: usize, values: &mut [u8]) -> Option<usize> {
        let mut pair = 0;
        for (heap, weight) in [(0, 1), (1, 17)] {
            let at = history.len() - 2 + heap;
            let option = |lag: &Lag| 1u128 << ((history[at - lag.less] as u8 ^ lag.short) % 128);
            let short = self
                .moves
                .iter()
                .fold(0, |seen, lag| seen | option(lag))
                .trailing_ones() as usize;
            values[heap] = u8::try_from(*self.long[heap ^ parity].get(short)?).ok()?;
            history[at] = entry(short as u8);
            pair += weight * short.min(16);
        }
        Some(pair)
    }
}

/// The kernel of [`Pairs::generate`]. It fills `values`, and the end of `history` with their entries.
struct Steps<'a, const DELAY: usize> {
    pairs: &'a Pairs,
    history: &'a mut [u16],
    parity: usize,
    values: &'a mut [u8],
}

impl<const DELAY: usize> Vectorised for Steps<'_, DELAY> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Vector>(self) -> bool {
        let Steps {
            pairs,
            history,
            parity,
            values,
        } = self;
        // The heaps in a vector, and the vectors in a block.
        let lanes = V::BYTES / 2;
        let vectors = 2 * BLOCK / V::BYTES;
        let reach = history.len() - values.len();
        let results = &pairs.results[parity];
        // What the heaps of the history give the first block through near moves.
        let mut first = [0u16; 4 * BLOCK];
        for lag in &pairs.moves[pairs.shuffles.len()..] {
            for (options, &entry) in first.iter_mut().zip(&history[reach - lag.less..reach]) {
                *options |= 1u16.unbounded_shl((entry as u8 ^ lag.short).into());
            }
        }
        // The options of this block and the next, and the rows that are still to be applied, the latest first.
        let mut pending: [V; 4] = std::array::from_fn(|index| V::load(&first[index * lanes..]));
        let mut waiting = [pairs.rows[ROW * PAIRS..].as_ptr(); 3];
        for (block, values) in values.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let at = reach + block * BLOCK;
            let history = &mut history[..at + BLOCK];
            for (lag, shuffle) in pairs.moves.iter().zip(&pairs.shuffles) {
                let earlier = &history[at - lag.less..][..BLOCK];
                for (index, pending) in pending[..vectors].iter_mut().enumerate() {
                    *pending =
                        pending.or(V::load(shuffle).look_up(V::load(&earlier[index * lanes..])));
                }
            }
            // The options of the eight heaps at hand, in ordinary registers.
            let mut words = [0u64; 2];
            // One step for each pair of the block. It is a macro so that every index is a constant.
            macro_rules! steps {
                ($($heap:literal)*) => {$(
                    let (eight, within) = ($heap / 8 * 8, $heap % 8);
                    if within == 0 {
                        let mut all = [0u64; 8];
                        pending[eight / lanes].store(&mut all);
                        words = [all[eight % lanes / 4], all[eight % lanes / 4 + 1]];
                    }
                    // Where the row holds the options of the block's first heap.
                    let row = waiting[DELAY - 1].wrapping_sub($heap);
                    for word in within / 4..2 {
                        // SAFETY: this and the next read lie between half a row before a pair's row and the end of the
                        // row after it, and the table has a spare row at each end.
                        let options = unsafe { row.add(eight + 4 * word).cast::<u64>().read_unaligned() };
                        words[word] = in_register(words[word] | options);
                    }
                    for index in (eight + 8) / lanes..=($heap + BLOCK - 2 * DELAY) / lanes {
                        // SAFETY: as above.
                        pending[index] = pending[index].or(unsafe { V::read(row.add(index * lanes)) });
                    }
                    let open = !((words[within / 4] >> (within % 4 * 16)) as u32);
                    let (a, b) = (open.trailing_zeros() as usize, (open >> 16).trailing_zeros() as usize);
                    let pair = if a | b < 16 {
                        let (entries, long) = results[a % 16 + 17 * (b % 16)];
                        history[at + $heap..][..2].copy_from_slice(&entries);
                        values[$heap..][..2].copy_from_slice(&long);
                        a + 17 * b
                    } else {
                        let pair = pairs.large_pair(&mut history[..at + $heap + 2], parity, &mut values[$heap..]);
                        let Some(pair) = pair else { return false };
                        pair
                    };
                    waiting = [pairs.rows.as_ptr().wrapping_add(ROW * (pair + 1)), waiting[0], waiting[1]];
                )*};
            }
            steps!(0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30);
            pending = std::array::from_fn(|index| {
                if index < vectors {
                    pending[index + vectors]
                } else {
                    V::zero()
                }
            });
        }
        true
    }
}
