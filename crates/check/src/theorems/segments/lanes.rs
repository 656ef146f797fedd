//! Follows many segments side by side, one bit each. XOR with a constant, and looking back, are then only addresses.
//!
//! A *step* is a heap's distance from the start of its segment. Segments start at even heaps, so it has the heap's parity.

use super::recurrence::{Recurrence, ShortMove};
use crate::limits::{Meter, Rejection, require};
use crate::theorems::mex::TOO_LARGE;
use std::array::from_fn;
use std::cmp::Reverse;
use std::ops::{BitAnd, BitOr, Not, Range};

/// One for each bit of a 128-bit vector register.
pub const LANES: usize = 128;
/// The steps that are computed at a time. Certificates measure their segments in it, so it cannot grow.
pub const CHUNK: usize = 512;
/// Moves that reach back at least this far are looked up for this many steps at once. So many sets fit in registers.
pub const RUN: usize = 8;
/// So many moves are tried between two tests for whether any lane is left, so that the test costs little.
pub const GROUP: usize = 8;
/// The rows go back at least this far, so that witnesses with small parts can be read from them even if the reach is short.
const RECENT: usize = 4096;
/// Each row is longer by so many sets, three cache lines. The odd size keeps the rows from sharing cache sets.
const ROW_PADDING: usize = 12;

/// A set of lanes.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(16))]
pub struct Bits([u64; 2]);

impl Bits {
    pub const NONE: Bits = Bits([0; 2]);
    pub const ALL: Bits = Bits([u64::MAX; 2]);

    pub fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }

    fn has(self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }
}

impl BitOr for Bits {
    type Output = Bits;
    fn bitor(self, other: Bits) -> Bits {
        Bits(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Bits {
    type Output = Bits;
    fn bitand(self, other: Bits) -> Bits {
        Bits(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for Bits {
    type Output = Bits;
    fn not(self) -> Bits {
        Bits(self.0.map(|word| !word))
    }
}

/// Adds to `found` what the rows hold at these offsets, for a run of steps. Stops early once all lanes are found, and
/// returns how many offsets it has used.
#[inline(never)]
pub fn cover(rows: &[Bits], offsets: &[usize], found: &mut [Bits; RUN]) -> usize {
    let mut all = *found;
    let mut used = 0;
    for group in offsets.chunks(GROUP) {
        for &offset in group {
            let row = &rows[offset..offset + RUN];
            all = from_fn(|step| all[step] | row[step]);
        }
        used += group.len();
        if all.iter().fold(Bits::ALL, |common, &bits| common & bits) == Bits::ALL {
            break;
        }
    }
    *found = all;
    used
}

/// Where the rows have the lanes in which each move reaches one short value.
struct Offsets {
    /// Of the moves that may land inside the run that is being computed.
    inside: Vec<usize>,
    outside: Vec<usize>,
}

/// The recent values of up to [`LANES`] segments, and the chunk of steps that comes next.
pub struct Lanes<'a> {
    recurrence: &'a Recurrence,
    /// Row c holds, for each recent step, the lanes whose short value is c. It starts at `c * stride`.
    rows: Vec<Bits>,
    stride: usize,
    /// How many steps before the chunk the rows hold.
    recent: usize,
    /// Where the chunk starts in a row.
    chunk_place: usize,
    /// The chunk's first step.
    step: usize,
    /// The binary digits of the short values, `width` for each step, in a ring that goes back to the largest near part.
    digits: Vec<Bits>,
    width: usize,
    ring: usize,
    /// For each short value c and each step of the chunk, the lanes whose short value is c or more.
    pub at_least: Vec<[Bits; CHUNK]>,
    /// For each short value, the offsets of the moves to it.
    offsets: Vec<Offsets>,
    /// How often each short value stands in the windows. It only puts likely moves first.
    frequency: Vec<usize>,
}

impl<'a> Lanes<'a> {
    /// It remembers `memory` steps before a chunk, of which `reach` decide the next value.
    pub fn new(
        recurrence: &'a Recurrence,
        reach: usize,
        memory: usize,
        meter: &Meter,
    ) -> Result<Lanes<'a>, Rejection> {
        let count = recurrence.heap_bound;
        let recent = reach.max(RECENT).next_multiple_of(CHUNK);
        let stride = 2 * recent + CHUNK + ROW_PADDING;
        let width = recurrence.option_bound.ilog2() as usize;
        let ring = (memory + CHUNK).next_power_of_two();
        let rows = vec![Bits::NONE; meter.room(count as u64 * stride as u64, size_of::<Bits>())?];
        let digits = vec![Bits::NONE; meter.room(ring as u64 * width as u64, size_of::<Bits>())?];
        meter.room(
            count as u64 * recurrence.to_common.len() as u64,
            size_of::<usize>(),
        )?;
        Ok(Lanes {
            recurrence,
            rows,
            stride,
            recent,
            chunk_place: 0,
            step: 0,
            digits,
            width,
            ring,
            at_least: vec![[Bits::NONE; CHUNK]; count + 1],
            offsets: Vec::new(),
            frequency: Vec::new(),
        })
    }

    /// Starts again with these values before step 0. Spare lanes repeat the first ones.
    pub fn start(&mut self, windows: &[Vec<u8>]) -> Result<(), Rejection> {
        self.chunk_place = self.recent;
        self.step = 0;
        self.frequency = vec![0; self.recurrence.heap_bound];
        self.rows.fill(Bits::NONE);
        for (lane, window) in (0..LANES).zip(windows.iter().cycle()) {
            for (place, &value) in (self.chunk_place - window.len()..).zip(window) {
                let short = self.recurrence.shorten(value.into());
                require(short < self.recurrence.heap_bound, TOO_LARGE)?;
                self.rows[short * self.stride + place].0[lane / 64] |= 1 << (lane % 64);
                self.frequency[short] += 1;
            }
        }
        self.enter_digits(self.chunk_place - windows[0].len()..self.chunk_place);
        self.offsets = (0..self.recurrence.heap_bound)
            .map(|short| self.offsets_to(short))
            .collect();
        Ok(())
    }

    /// The offsets of all the moves to the common value of this short form, the likeliest first.
    fn offsets_to(&self, short: usize) -> Offsets {
        let mut inside = Vec::new();
        let mut outside = Vec::new();
        for &short_move in &self.recurrence.to_common {
            match self.offset(short_move, short) {
                Some(offset) if short_move.distance < RUN => inside.push(offset),
                Some(offset) => outside.push(offset),
                None => {}
            }
        }
        let likeliest_first = |offset: &usize| Reverse(self.frequency[offset / self.stride]);
        inside.sort_by_key(likeliest_first);
        outside.sort_by_key(likeliest_first);
        Offsets { inside, outside }
    }

    /// Where [`Lanes::rows`] has the lanes in which this move reaches the short value `wanted`, if it has that.
    pub fn offset(&self, short_move: ShortMove, wanted: usize) -> Option<usize> {
        let row = short_move.short ^ wanted;
        if short_move.distance > self.recent || row >= self.recurrence.heap_bound {
            return None;
        }
        Some(row * self.stride + self.recent - short_move.distance)
    }

    /// The rows, as they are seen from this step of the chunk.
    pub fn rows(&self, step: usize) -> &[Bits] {
        &self.rows[self.chunk_place + step - self.recent..]
    }

    /// The lanes in which this move, from this step of the chunk, reaches the short value `wanted`.
    pub fn reaching(&self, step: usize, short_move: ShortMove, wanted: usize) -> Bits {
        let needed = short_move.short ^ wanted;
        let digits = self.digits((self.step + step).wrapping_sub(short_move.distance));
        let mut matching = Bits::ALL;
        for (place, &ones) in digits.iter().enumerate() {
            matching = matching
                & if needed >> place & 1 == 1 {
                    ones
                } else {
                    !ones
                };
        }
        matching
    }

    /// A lane's value at a step that is remembered. Steps before 0 wrap round.
    pub fn value(&self, lane: usize, step: usize) -> u8 {
        let short = self
            .digits(step)
            .iter()
            .rfold(0, |short, ones| 2 * short + usize::from(ones.has(lane)));
        self.recurrence.common(short, step % 2) as u8
    }

    /// For each binary place, the lanes whose short value at this step has a 1 there.
    fn digits(&self, step: usize) -> &[Bits] {
        &self.digits[(step & (self.ring - 1)) * self.width..][..self.width]
    }

    /// Copies the values at these places of the rows into the ring of digits.
    fn enter_digits(&mut self, places: Range<usize>) {
        let mut ones = vec![Bits::NONE; places.len()];
        for digit in 0..self.width {
            ones.fill(Bits::NONE);
            for short in (0..self.recurrence.heap_bound).filter(|short| short >> digit & 1 == 1) {
                let row = &self.rows[short * self.stride..][places.clone()];
                for (ones, &bits) in ones.iter_mut().zip(row) {
                    *ones = *ones | bits;
                }
            }
            for (place, &ones) in places.clone().zip(&ones) {
                let step = (self.step + place).wrapping_sub(self.chunk_place);
                self.digits[(step & (self.ring - 1)) * self.width + digit] = ones;
            }
        }
    }

    /// Gives each heap of the chunk the least common value that it has no move to. Returns the work done.
    pub fn compute(&mut self) -> Result<usize, Rejection> {
        let count = self.recurrence.heap_bound;
        let mut work = 0;
        // For each short value and each step of a run, the lanes that reach it by a move from outside the run.
        let mut from_outside = vec![[Bits::NONE; RUN]; count];
        for run in (0..CHUNK).step_by(RUN) {
            let rows = &mut self.rows[self.chunk_place + run - self.recent..];
            // So many short values have been looked up for this run.
            let mut ready = 0;
            for step in 0..RUN {
                // The lanes that have a move to each short value so far.
                let mut open = Bits::ALL;
                let mut short = 0;
                while open != Bits::NONE {
                    require(short < count, TOO_LARGE)?;
                    let Offsets { inside, outside } = &self.offsets[short];
                    if short == ready {
                        from_outside[short] = [Bits::NONE; RUN];
                        ready += 1;
                        work += RUN
                            * (1 + inside.len() + cover(rows, outside, &mut from_outside[short]));
                    }
                    let seen = inside
                        .iter()
                        .fold(from_outside[short][step], |seen, offset| {
                            seen | rows[offset + step]
                        });
                    rows[short * self.stride + self.recent + step] = open & !seen;
                    open = open & seen;
                    short += 1;
                }
            }
        }
        self.fill_at_least();
        self.enter_digits(self.chunk_place..self.chunk_place + CHUNK);
        Ok(work + CHUNK * count)
    }

    /// Works out [`Lanes::at_least`] from the chunk's rows, from the largest short value down.
    fn fill_at_least(&mut self) {
        for short in (0..self.recurrence.heap_bound).rev() {
            let ([.., at_least], [above, ..]) = self.at_least.split_at_mut(short + 1) else {
                unreachable!("there is one more set than there are short values")
            };
            let equal = &self.rows[short * self.stride + self.chunk_place..][..CHUNK];
            for step in 0..CHUNK {
                at_least[step] = above[step] | equal[step];
            }
        }
    }

    /// Moves on to the next chunk. Its rows are empty.
    pub fn advance(&mut self) {
        self.chunk_place += CHUNK;
        self.step += CHUNK;
        if self.chunk_place + CHUNK > self.stride {
            for row in self.rows.chunks_mut(self.stride) {
                row.copy_within(self.chunk_place - self.recent..self.chunk_place, 0);
                row[self.recent..].fill(Bits::NONE);
            }
            self.chunk_place = self.recent;
        }
    }
}
