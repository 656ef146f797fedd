//! Follows many segments side by side, one bit each. XOR with a constant, and looking back, are then only addresses.
//!
//! A *step* is a heap's distance from the start of its segment. Segments start at even heaps, so it has the heap's parity.

use super::recurrence::{Reach, Recurrence};
use crate::limits::{Meter, Rejection, require};
use crate::theorems::mex::TOO_LARGE;
use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

pub const LANES: usize = 128;
/// The steps that are computed at a time.
pub const CHUNK: usize = 512;
/// Moves that reach back at least this far are looked up for this many steps at once.
pub const RUN: usize = 8;
/// The rows go back at least this far.
const RECENT: usize = 4096;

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
    let (mut all, mut used) = (*found, 0);
    for group in offsets.chunks(8) {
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

pub struct Lanes<'a> {
    recurrence: &'a Recurrence,
    /// Row c holds, for each recent step, the lanes whose short value is c. It starts at `c * stride`.
    rows: Vec<Bits>,
    stride: usize,
    /// How many steps before the chunk the rows hold.
    recent: usize,
    /// Where the chunk starts in a row.
    at: usize,
    /// The chunk's first step.
    step: usize,
    /// The binary digits of the short values, `width` for each step, in a ring that goes back to the largest near part.
    digits: Vec<Bits>,
    width: usize,
    ring: usize,
    /// For each short value c and each step of the chunk, the lanes whose short value is c or more.
    pub at_least: Vec<[Bits; CHUNK]>,
    /// For each short value, the offsets of the moves to it: those from inside a run, and the others.
    offsets: Vec<[Vec<usize>; 2]>,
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
        let (count, recent) = (recurrence.rows, reach.max(RECENT).next_multiple_of(CHUNK));
        // The odd size keeps the rows from sharing cache sets.
        let (stride, width) = (2 * recent + CHUNK + 12, recurrence.shorts.ilog2() as usize);
        let ring = (memory + CHUNK).next_power_of_two();
        let rows = vec![Bits::NONE; meter.room(count as u64 * stride as u64, size_of::<Bits>())?];
        let digits = vec![Bits::NONE; meter.room(ring as u64 * width as u64, size_of::<Bits>())?];
        meter.room(
            count as u64 * recurrence.to_common.len() as u64,
            size_of::<usize>(),
        )?;
        let (at_least, offsets, frequency) =
            (vec![[Bits::NONE; CHUNK]; count + 1], Vec::new(), Vec::new());
        Ok(Lanes {
            recurrence,
            rows,
            stride,
            recent,
            at: 0,
            step: 0,
            digits,
            width,
            ring,
            at_least,
            offsets,
            frequency,
        })
    }

    /// Starts again with these values before step 0. Spare lanes repeat the first ones.
    pub fn start(&mut self, windows: &[Vec<u8>]) -> Result<(), Rejection> {
        (self.at, self.step, self.frequency) = (self.recent, 0, vec![0; self.recurrence.rows]);
        self.rows.fill(Bits::NONE);
        for (lane, window) in (0..LANES).zip(windows.iter().cycle()) {
            for (place, &value) in (self.at - window.len()..).zip(window) {
                let short = self.recurrence.shorten(value.into());
                require(short < self.recurrence.rows, TOO_LARGE)?;
                self.rows[short * self.stride + place].0[lane / 64] |= 1 << (lane % 64);
                self.frequency[short] += 1;
            }
        }
        self.enter_digits(self.at - windows[0].len()..self.at);
        let offsets = |short: usize, inside: bool| {
            let moves = self
                .recurrence
                .to_common
                .iter()
                .filter(|stride| (stride.less < RUN) == inside);
            let mut offsets: Vec<usize> = moves
                .filter_map(|&stride| self.offset(stride, short))
                .collect();
            offsets.sort_by_key(|offset| std::cmp::Reverse(self.frequency[offset / self.stride]));
            offsets
        };
        self.offsets = (0..self.recurrence.rows)
            .map(|short| [offsets(short, true), offsets(short, false)])
            .collect();
        Ok(())
    }

    /// Where [`Lanes::rows`] has the lanes in which this move reaches the short value `wanted`, if it has that.
    pub fn offset(&self, Reach { less, short }: Reach, wanted: usize) -> Option<usize> {
        (less <= self.recent && short ^ wanted < self.recurrence.rows)
            .then(|| (short ^ wanted) * self.stride + self.recent - less)
    }

    /// The rows, as they are seen from this step of the chunk.
    pub fn rows(&self, step: usize) -> &[Bits] {
        &self.rows[self.at + step - self.recent..]
    }

    /// The lanes in which this move, from this step of the chunk, reaches the short value `wanted`.
    pub fn reaching(&self, step: usize, Reach { less, short }: Reach, wanted: usize) -> Bits {
        let digits = self
            .digits((self.step + step).wrapping_sub(less))
            .iter()
            .enumerate();
        digits.fold(Bits::ALL, |all, (place, &ones)| {
            all & if (short ^ wanted) >> place & 1 == 1 {
                ones
            } else {
                !ones
            }
        })
    }

    /// A lane's value at a step that is remembered. Steps before 0 wrap round.
    pub fn value(&self, lane: usize, step: usize) -> u8 {
        let short = self
            .digits(step)
            .iter()
            .rfold(0, |short, ones| 2 * short + usize::from(ones.has(lane)));
        self.recurrence.common(short, step % 2) as u8
    }

    fn digits(&self, step: usize) -> &[Bits] {
        &self.digits[(step & (self.ring - 1)) * self.width..][..self.width]
    }

    fn enter_digits(&mut self, places: std::ops::Range<usize>) {
        let mut ones = vec![Bits::NONE; places.len()];
        for digit in 0..self.width {
            ones.fill(Bits::NONE);
            for short in (0..self.recurrence.rows).filter(|short| short >> digit & 1 == 1) {
                let row = &self.rows[short * self.stride..][places.clone()];
                ones.iter_mut()
                    .zip(row)
                    .for_each(|(ones, &bits)| *ones = *ones | bits);
            }
            for (place, &ones) in places.clone().zip(&ones) {
                self.digits[((self.step + place).wrapping_sub(self.at) & (self.ring - 1))
                    * self.width
                    + digit] = ones;
            }
        }
    }

    /// Gives each heap of the chunk the least common value that it has no move to. Returns the work done.
    pub fn compute(&mut self) -> Result<usize, Rejection> {
        let (count, mut work) = (self.recurrence.rows, 0);
        let mut seen = vec![[Bits::NONE; RUN]; count];
        for run in (0..CHUNK).step_by(RUN) {
            let (rows, mut ready) = (&mut self.rows[self.at + run - self.recent..], 0);
            for step in 0..RUN {
                let (mut open, mut short) = (Bits::ALL, 0);
                while open != Bits::NONE {
                    require(short < count, TOO_LARGE)?;
                    let [inside, outside] = &self.offsets[short];
                    if short == ready {
                        (seen[short], ready) = ([Bits::NONE; RUN], ready + 1);
                        work += RUN * (1 + inside.len() + cover(rows, outside, &mut seen[short]));
                    }
                    let seen = inside
                        .iter()
                        .fold(seen[short][step], |seen, offset| seen | rows[offset + step]);
                    rows[short * self.stride + self.recent + step] = open & !seen;
                    (open, short) = (open & seen, short + 1);
                }
            }
        }
        for short in (0..count).rev() {
            let ([.., own], [above, ..]) = self.at_least.split_at_mut(short + 1) else {
                unreachable!()
            };
            let row = &self.rows[short * self.stride + self.at..][..CHUNK];
            (0..CHUNK).for_each(|step| own[step] = above[step] | row[step]);
        }
        self.enter_digits(self.at..self.at + CHUNK);
        Ok(work + CHUNK * count)
    }

    /// Moves on to the next chunk. Its rows are empty.
    pub fn advance(&mut self) {
        (self.at, self.step) = (self.at + CHUNK, self.step + CHUNK);
        if self.at + CHUNK > self.stride {
            for row in self.rows.chunks_mut(self.stride) {
                row.copy_within(self.at - self.recent..self.at, 0);
                row[self.recent..].fill(Bits::NONE);
            }
            self.at = self.recent;
        }
    }
}
