//! Finds the first guessed heap that lacks a move to some rare value below its own.
//!
//! Each value has a bitmap of the heaps that hold it. If a small heap has the value `w ^ v`, then the bitmap of v,
//! shifted, shows hundreds of heaps with a move to w. Such *probes* are tried for the most frequent v first, eight
//! with the same shift at a time. The few heaps that no probe reaches are scanned.

use super::{Rarity, Splits};
use crate::simd::{Backend, Vector, Vectorised};
use crate::{Values, each_width};
use std::collections::BinaryHeap;
use std::ops::BitXor;

/// Probes reach back at most this far.
pub const REACH: usize = 1 << 14;
/// In bytes. The odd size keeps the rows from sharing cache sets.
const ROW: usize = (REACH + 4 * super::LONGEST_GUESS) / 8 + 320;
const ROWS: usize = 512;

struct Probes {
    /// In bytes from the block's place in row 0.
    offsets: [i32; 8],
    shift: u8,
    /// The offsets from here on only repeat the first.
    filled: u8,
}

/// Adds the probe that looks for `value` at the heap `less` below, to one of the last few groups if it can.
fn add_probe(all: &mut Vec<Probes>, value: usize, less: usize) {
    let (offset, shift) = (
        (value * ROW) as i32 - less.div_ceil(8) as i32,
        (less.wrapping_neg() % 8) as u8,
    );
    match all
        .iter_mut()
        .rev()
        .take(12)
        .find(|probes| probes.shift == shift && probes.filled < 8)
    {
        Some(probes) => {
            (probes.offsets[usize::from(probes.filled)], probes.filled) =
                (offset, probes.filled + 1)
        }
        None => all.push(Probes {
            offsets: [offset; 8],
            shift,
            filled: 1,
        }),
    }
}

pub struct Verifier {
    backend: Backend,
    rows: Vec<u8>,
    /// The heap of bit 0. It is a multiple of 64, and may be negative.
    base: isize,
    /// The rows are right for the heaps below this.
    entered: usize,
    /// For each value that is wanted, made when first needed.
    probes: Vec<Option<Vec<Probes>>>,
    /// The small heaps of each value, and how often each value has come lately, as they were at heap `surveyed`.
    small: Vec<Vec<u32>>,
    frequency: Vec<f32>,
    surveyed: usize,
    /// Below this, a part is less than half of any heap that is still to be verified.
    reach: usize,
    /// The most that the larger part of a scanned move was below its heap.
    pub furthest: usize,
}

impl Verifier {
    pub fn new(backend: Backend) -> Verifier {
        let (rows, probes, small, frequency) = Default::default();
        Verifier {
            backend,
            rows,
            base: 0,
            entered: 0,
            probes,
            small,
            frequency,
            surveyed: 0,
            reach: 0,
            furthest: 0,
        }
    }

    /// The table has lost `count` heaps, a multiple of 64, before those that matter here.
    pub fn forget(&mut self, count: usize) {
        (self.base, self.entered) = (
            self.base - count as isize,
            self.entered.saturating_sub(count),
        );
    }

    /// The first heap from `from` on that lacks a move to some smaller value, among those whose smaller part is below
    /// `prefix`. If that leaves out no move, it is really a rare heap.
    pub fn first_rare(
        &mut self,
        code: &Splits,
        space: &Rarity,
        table: Values,
        from: usize,
        prefix: usize,
    ) -> Option<usize> {
        if from == table.len() {
            return None;
        }
        // Once the probes have their full reach, new ones gain little.
        if from >= self.surveyed * if self.reach < REACH { 4 } else { 32 } {
            self.survey(code, table.slice(0..from));
        }
        let rare = self.backend.run(Verify {
            verifier: self,
            code,
            space,
            table,
            from,
            prefix,
        });
        self.entered = rare.unwrap_or(table.len());
        rare
    }

    fn survey(&mut self, code: &Splits, table: Values) {
        (self.surveyed, self.reach) = (table.len(), (table.len() / 2).min(REACH));
        self.probes = (0..ROWS).map(|_| None).collect();
        (self.small, self.frequency) = (vec![Vec::new(); ROWS], vec![0.0; ROWS]);
        for heap in 1..self.reach.saturating_sub(code.most) {
            self.small[table.get(heap) as usize].push(heap as u32);
        }
        let lately = table.len().saturating_sub(8192).max(table.len() / 2)..table.len();
        lately
            .clone()
            .for_each(|heap| self.frequency[table.get(heap) as usize] += 1.0 / lately.len() as f32);
    }

    /// Each use of a value makes its next use count for less, so that no one value fills the list.
    #[cold]
    fn choose_probes(&self, code: &Splits, wanted: usize) -> Vec<Probes> {
        let usable = (0..ROWS).filter(|&value| self.frequency[value] > 0.0);
        let mut queue: BinaryHeap<_> = usable
            .map(|value| (self.frequency[value].to_bits(), value, 0))
            .collect();
        let (mut probes, mut expected) = (Vec::new(), 0.0);
        let mut add = |value: usize, less: usize| add_probe(&mut probes, value, less);
        code.amounts[1]
            .iter()
            .filter(|&&t| t < REACH && wanted * ROW < self.rows.len())
            .for_each(|&t| add(wanted, t));
        let mut count = 0;
        while let Some((weight, value, used)) =
            queue.pop().filter(|_| count < 4096 && expected < 30.0)
        {
            let parts = &self.small[value ^ wanted][used..];
            for &part in parts.iter().take(4) {
                code.splits()
                    .iter()
                    .for_each(|t| add(value, part as usize + t));
                (count, expected) = (
                    count + code.splits().len(),
                    expected + self.frequency[value] * code.splits().len() as f32,
                );
            }
            if parts.len() > 4 {
                queue.push((
                    (f32::from_bits(weight) * (1.0 - self.frequency[value].min(0.5))).to_bits(),
                    value,
                    used + 4,
                ));
            }
        }
        probes
    }

    /// Remembers a move that had to be scanned for. Values come in patterns, so it is likely to be needed again.
    fn learn(&mut self, wanted: usize, value: usize, less: usize) {
        self.furthest = self.furthest.max(less);
        if let Some(probes) = self.probes[wanted]
            .as_mut()
            .filter(|probes| probes.len() < 1024 && less < self.reach)
        {
            add_probe(probes, value, less);
        }
    }

    /// Brings the rows up to the end of the table. Later bits are zero as far as a block can reach.
    #[inline(always)]
    fn enter<V: Vector>(&mut self, table: Values, from: usize) {
        let (end, floor) = (table.len(), (from as isize - REACH as isize - 64) & !63);
        let mut start = self.entered.min(from) & !63;
        if self.rows.is_empty() || (start as isize) < floor || floor < self.base {
            (self.rows, self.base, start) = (Vec::new(), floor, floor.max(0) as usize);
        } else if (end as isize - self.base) as usize / 8 + 192 > ROW {
            let dropped = (floor - self.base) as usize / 8;
            self.rows
                .chunks_mut(ROW)
                .for_each(|row| row.copy_within(dropped..dropped + REACH / 8 + 32, 0));
            self.base = floor;
        }
        let used = self
            .frequency
            .iter()
            .rposition(|&frequency| frequency > 0.0)
            .unwrap_or(0);
        self.rows.resize(
            self.rows
                .len()
                .max((table.slice(start..end).max() as usize).max(used) * ROW + ROW),
            0,
        );
        let place = |heap: usize| (heap as isize - self.base) as usize / 8;
        self.rows
            .chunks_mut(ROW)
            .for_each(|row| row[place(start)..place(end) + 128].fill(0));
        if let Values::U8(table) = table
            && V::SHUFFLES
            && self.rows.len() <= 4 * V::BYTES * ROW
        {
            let whole = &table[start..start + (end - start) / 64 * 64];
            for (value, row) in self.rows.chunks_mut(ROW).enumerate() {
                for (heaps, bits) in whole
                    .chunks_exact(V::BYTES)
                    .zip(row[place(start)..].chunks_exact_mut(V::WORDS))
                {
                    bits.copy_from_slice(
                        &V::load(heaps)
                            .equal_bytes(V::bytes(value as u8))
                            .to_le_bytes()[..V::WORDS],
                    );
                }
            }
            start += whole.len();
        }
        each_width!(Values, table, table => {
            (start..end).for_each(|heap| self.rows[table[heap] as usize * ROW + place(heap)] |= 1 << (heap % 8));
        });
    }
}

struct Verify<'a> {
    verifier: &'a mut Verifier,
    code: &'a Splits,
    space: &'a Rarity,
    table: Values<'a>,
    from: usize,
    prefix: usize,
}

impl Vectorised for Verify<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<usize> {
        let Verify {
            verifier,
            code,
            space,
            table,
            from,
            prefix,
        } = self;
        verifier.enter::<V>(table, from);
        // The last byte of a vector is lost in the shifts.
        let length = 8 * (V::BYTES - 1);
        let rare_lanes = |value: usize| {
            [0x55, 0xaa]
                .iter()
                .zip(0..)
                .filter(move |(_, heap)| !space.is_common(value as u32, *heap))
        };
        let lanes: Vec<u8> = (0..verifier.rows.len() / ROW)
            .map(|value| rare_lanes(value).map(|(bits, _)| bits).sum())
            .collect();
        for block in (from & !7..table.len()).step_by(length) {
            let place = (block as isize - verifier.base) as usize / 8;
            assert!(place >= REACH / 8 && place + V::BYTES <= ROW);
            let mut inside = [u8::MAX; 64];
            (inside[0], inside[V::BYTES - 1]) = (u8::MAX << from.saturating_sub(block), 0);
            let (inside, mut above, mut first_rare) = (V::load(&inside), V::zero(), usize::MAX);
            for (wanted, &lanes) in lanes.iter().enumerate().rev() {
                let mut open = above.and(V::bytes(lanes));
                above = above.or(V::load(&verifier.rows[wanted * ROW + place..]).and(inside));
                if open.is_zero() {
                    continue;
                }
                if verifier.probes[wanted].is_none() {
                    verifier.probes[wanted] = Some(verifier.choose_probes(code, wanted));
                }
                let here = verifier.rows.as_ptr().wrapping_add(place);
                for pair in verifier.probes[wanted]
                    .as_deref()
                    .unwrap_or_default()
                    .chunks(2)
                {
                    for probes in pair {
                        let mut reached = V::zero();
                        for offset in probes.offsets {
                            // SAFETY: an offset is the start of a row that `enter` has made, less at most `REACH`
                            // bits, and the assertion above keeps the vector inside that row.
                            reached = reached.or(unsafe { V::read(here.offset(offset as isize)) });
                        }
                        let shift = u64::from(probes.shift);
                        open = open.without(
                            reached
                                .shift_down(V::splat(shift))
                                .or(reached.next_lanes().shift_up(V::splat(64 - shift))),
                        );
                    }
                    if open.is_zero() {
                        break;
                    }
                }
                if open.is_zero() {
                    continue;
                }
                let mut words = [0u64; 8];
                open.store(&mut words);
                for (index, mut word) in words.into_iter().enumerate() {
                    while word != 0
                        && block + 64 * index + (word.trailing_zeros() as usize) < first_rare
                    {
                        let heap = block + 64 * index + word.trailing_zeros() as usize;
                        word &= word - 1;
                        match each_width!(Values, table, table => scan(code, &table[..heap], wanted, prefix))
                        {
                            None => first_rare = heap,
                            Some(less) => {
                                verifier.learn(wanted, table.get(heap - less) as usize, less)
                            }
                        }
                    }
                }
            }
            if first_rare < usize::MAX {
                return Some(first_rare);
            }
        }
        None
    }
}

/// Looks for a move from heap `table.len()` to the value `wanted`. Returns how much smaller its larger part is.
#[inline(always)]
fn scan<T: Copy + Eq + BitXor<Output = T> + TryFrom<usize>>(
    code: &Splits,
    table: &[T],
    wanted: usize,
    prefix: usize,
) -> Option<usize> {
    const STEP: usize = 256;
    let (n, wanted) = (table.len(), T::try_from(wanted).ok()?);
    if let Some(&t) = code.amounts[1].iter().find(|&&t| table[n - t] == wanted) {
        return Some(t);
    }
    for first in (1..prefix.min(n / 2 + 1)).step_by(STEP) {
        for t in code.splits() {
            let (rest, mut found) = (n - t, false);
            let end = (first + STEP)
                .min(prefix)
                .min(code.half(rest) + 1)
                .max(first);
            let (small, large) = (&table[first..end], &table[rest + 1 - end..][..end - first]);
            for index in 0..small.len() {
                found |= small[index] ^ large[small.len() - 1 - index] == wanted;
            }
            if found {
                return (first..end)
                    .find(|&part| table[part] ^ table[rest - part] == wanted)
                    .map(|part| part + t);
            }
        }
    }
    None
}
