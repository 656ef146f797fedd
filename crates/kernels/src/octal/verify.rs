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
/// One for each value: the power of two above all that can be guessed.
const ROWS: usize = 512;
/// A new probe joins only one of so many last groups, so that the list keeps roughly the order of merit.
const OPEN_GROUPS: usize = 12;
/// The frequencies of the values are counted over at most so many of the latest heaps.
const SURVEYED_HEAPS: usize = 8192;
/// Probes are chosen until a heap is expected to be reached so many times. The heaps that are left follow patterns, and
/// the probes that are learnt for those come after all the chosen ones, so more would only be in their way.
const EXPECTED_HITS: f32 = 10.0;
/// So many groups of probes are tried between two tests for whether any heap is left.
const GROUPS_A_TEST: usize = 3;
/// The most probes that are chosen for one value. It bounds the time lost on a block that they do not settle.
const MAX_CHOSEN: usize = 4096;
/// For the same reason, a value with so many groups of probes learns no more.
const MAX_GROUPS: usize = 1024;
/// A value gives so many small parts to the list, before the others get their turn.
const PARTS_PER_TURN: usize = 8;

/// Up to eight probes that need the same shift of bits.
struct Probes {
    /// In bytes from the block's place in row 0.
    offsets: [i32; 8],
    shift: u8,
    /// The offsets from here on only repeat the first.
    filled: u8,
}

/// Adds the probe that looks for `value` at the heap `less` below, to one of the last few groups if it can.
fn add_probe(groups: &mut Vec<Probes>, value: usize, less: usize) {
    let offset = (value * ROW) as i32 - less.div_ceil(8) as i32;
    let shift = (less.wrapping_neg() % 8) as u8;
    let mut latest = groups.iter_mut().rev().take(OPEN_GROUPS);
    match latest.find(|probes| probes.shift == shift && probes.filled < 8) {
        Some(probes) => {
            probes.offsets[usize::from(probes.filled)] = offset;
            probes.filled += 1;
        }
        None => groups.push(Probes {
            offsets: [offset; 8],
            shift,
            filled: 1,
        }),
    }
}

pub struct Verifier {
    backend: Backend,
    /// For each value, [`ROW`] bytes with a bit for each of the latest heaps that has it.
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
        Verifier {
            backend,
            rows: Vec::new(),
            base: 0,
            entered: 0,
            probes: Vec::new(),
            small: Vec::new(),
            frequency: Vec::new(),
            surveyed: 0,
            reach: 0,
            furthest: 0,
        }
    }

    /// The table has lost `count` heaps, a multiple of 64, before those that matter here.
    pub fn forget(&mut self, count: usize) {
        self.base -= count as isize;
        self.entered = self.entered.saturating_sub(count);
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
        let growth = if self.reach < REACH { 4 } else { 32 };
        if from >= self.surveyed * growth {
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

    /// Lists the small heaps of each value and counts the latest values. The probes are dropped, to be chosen by the new counts.
    fn survey(&mut self, code: &Splits, table: Values) {
        self.surveyed = table.len();
        self.reach = (table.len() / 2).min(REACH);
        self.probes = (0..ROWS).map(|_| None).collect();
        self.small = vec![Vec::new(); ROWS];
        self.frequency = vec![0.0; ROWS];
        for heap in 1..self.reach.saturating_sub(code.most) {
            self.small[table.get(heap) as usize].push(heap as u32);
        }
        let lately = table
            .len()
            .saturating_sub(SURVEYED_HEAPS)
            .max(table.len() / 2)..table.len();
        let share = 1.0 / lately.len() as f32;
        for heap in lately {
            self.frequency[table.get(heap) as usize] += share;
        }
    }

    /// The probes for moves to the value `wanted`, the likeliest first. Each use of a value makes its next use count for less,
    /// so that no one value fills the list.
    #[cold]
    fn choose_probes(&self, code: &Splits, wanted: usize) -> Vec<Probes> {
        let usable = (0..ROWS).filter(|&value| self.frequency[value] > 0.0);
        // The bits of positive floats are in the order of the numbers.
        let mut queue: BinaryHeap<_> = usable
            .map(|value| (self.frequency[value].to_bits(), value, 0))
            .collect();
        let mut probes = Vec::new();
        if wanted * ROW < self.rows.len() {
            for &amount in code.amounts[1].iter().filter(|&&amount| amount < REACH) {
                add_probe(&mut probes, wanted, amount);
            }
        }
        let mut count = 0;
        let mut expected_hits = 0.0;
        while count < MAX_CHOSEN
            && expected_hits < EXPECTED_HITS
            && let Some((weight, value, used)) = queue.pop()
        {
            let parts = &self.small[value ^ wanted][used..];
            for &part in parts.iter().take(PARTS_PER_TURN) {
                for amount in code.splits() {
                    add_probe(&mut probes, value, part as usize + amount);
                }
                count += code.splits().len();
                expected_hits += self.frequency[value] * code.splits().len() as f32;
            }
            if parts.len() > PARTS_PER_TURN {
                let weight = f32::from_bits(weight) * (1.0 - self.frequency[value].min(0.5));
                queue.push((weight.to_bits(), value, used + PARTS_PER_TURN));
            }
        }
        probes
    }

    /// Remembers a move that had to be scanned for. Values come in patterns, so it is likely to be needed again.
    fn learn(&mut self, wanted: usize, value: usize, less: usize) {
        self.furthest = self.furthest.max(less);
        if let Some(probes) = &mut self.probes[wanted]
            && probes.len() < MAX_GROUPS
            && less < self.reach
        {
            add_probe(probes, value, less);
        }
    }

    /// Brings the rows up to the end of the table. Later bits are zero as far as a block can reach.
    #[inline(always)]
    fn enter<V: Vector>(&mut self, table: Values, from: usize) {
        let end = table.len();
        // No probe reaches below this heap.
        let floor = (from as isize - REACH as isize - 64) & !63;
        let mut start = self.entered.min(from) & !63;
        if self.rows.is_empty() || (start as isize) < floor || floor < self.base {
            self.rows = Vec::new();
            self.base = floor;
            start = floor.max(0) as usize;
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
        let largest = (table.slice(start..end).max() as usize).max(used);
        self.rows
            .resize(self.rows.len().max((largest + 1) * ROW), 0);
        let place = |heap: usize| (heap as isize - self.base) as usize / 8;
        self.rows
            .chunks_mut(ROW)
            .for_each(|row| row[place(start)..place(end) + 128].fill(0));
        if let Values::U8(table) = table
            && V::SHUFFLES
            && self.rows.len() <= 4 * V::BYTES * ROW
        {
            // With few values, one comparison of vectors for each is quicker than one step for each heap.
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

/// The kernel of [`Verifier::first_rare`].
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
        // For each value, the heaps among eight for which it is rare: the even ones, the odd ones, all or none.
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
            inside[0] = u8::MAX << from.saturating_sub(block);
            inside[V::BYTES - 1] = 0;
            let inside = V::load(&inside);
            // The heaps of the block whose value is above the one that is wanted.
            let mut above = V::zero();
            let mut first_rare = usize::MAX;
            for (wanted, &lanes) in lanes.iter().enumerate().rev() {
                // The heaps that need a move to this value, and have not been shown one.
                let mut open = above.and(V::bytes(lanes));
                above = above.or(V::load(&verifier.rows[wanted * ROW + place..]).and(inside));
                if open.is_zero() {
                    continue;
                }
                if verifier.probes[wanted].is_none() {
                    verifier.probes[wanted] = Some(verifier.choose_probes(code, wanted));
                }
                let here = verifier.rows.as_ptr().wrapping_add(place);
                for groups in verifier.probes[wanted]
                    .as_deref()
                    .unwrap_or_default()
                    .chunks(GROUPS_A_TEST)
                {
                    for probes in groups {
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
    // So many splits are compared without a branch, which lets the compiler use vectors.
    const STEP: usize = 256;
    let n = table.len();
    let wanted = T::try_from(wanted).ok()?;
    if let Some(&amount) = code.amounts[1]
        .iter()
        .find(|&&amount| table[n - amount] == wanted)
    {
        return Some(amount);
    }
    for first in (1..prefix.min(n / 2 + 1)).step_by(STEP) {
        for amount in code.splits() {
            let rest = n - amount;
            let end = (first + STEP)
                .min(prefix)
                .min(code.half(rest) + 1)
                .max(first);
            let small = &table[first..end];
            let large = &table[rest + 1 - end..][..end - first];
            let mut found = false;
            for index in 0..small.len() {
                found |= small[index] ^ large[small.len() - 1 - index] == wanted;
            }
            if found {
                return (first..end)
                    .find(|&part| table[part] ^ table[rest - part] == wanted)
                    .map(|part| part + amount);
            }
        }
    }
    None
}
