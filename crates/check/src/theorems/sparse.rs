//! **Sparse spaces**, for moves that leave at most two heaps. Call a heap *common* if its value has an odd number of
//! one bits under a mask, and *rare* otherwise. A split has a common value only if one of its parts is rare.
//!
//! The heaps that the certificate lists get their values from the definition. Every other heap is given the least
//! common value that no unsplit option, and no split with a listed part, has. That is its nim-value if each smaller
//! rare value is an option too, and a second pass finds a move to each. By induction the whole table is then right.
//! If all splits take amounts of one parity, (heap + that parity) may count as one more bit.

use super::mex::{Amounts, Entry, TOO_LARGE};
use crate::limits::{Meter, Rejection, require, unproved};
use serde::{Deserialize, Serialize};
use std::array::from_fn;
use std::ops::Range;
use std::thread::ScopedJoinHandle;

/// The second pass follows `64 * WORDS` heaps at a time, one bit each. So many words fill a cache line.
const WORDS: usize = 8;
/// The second pass indexes so many heaps by their values at a time. It is a multiple of [`REACH`], so that indexing
/// the heaps before a chunk again is the smaller part of the work.
pub(super) const CHUNK: usize = 1 << 17;
/// The second pass remembers only moves that reach back at most this far, since its index must go back as far.
pub(super) const REACH: usize = 1 << 15;
/// It remembers at most so many moves to each value, since each block may try them all.
const REMEMBERED: usize = 4096;
/// It tries so many of them between two tests for whether any heap is left, so that the test costs little.
const GROUP: usize = 8;
/// The words in a row of its index. The last is read only by shifts.
const ROW: usize = (REACH + CHUNK) / 64 + 1;
/// The bits of the even heaps in a word.
const EVEN_HEAPS: u64 = 0x5555_5555_5555_5555;
/// The first pass pays the meter once in so many heaps, to keep that out of its inner loop.
const METERED_HEAPS: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SparseSpace {
    pub mask: u32,
    /// Whether the heap's parity counts as one more bit under the mask.
    pub parity: bool,
    /// The heaps whose values are rare, ascending.
    pub rare: Vec<u64>,
}

impl SparseSpace {
    /// For each value below `span`, 1 if it is rare for this heap. Splits take amounts of the parity of `taken`.
    fn rare_values(&self, heap: usize, taken: usize, span: usize) -> Vec<u8> {
        let parity_bit = u32::from(self.parity && (heap + taken) % 2 == 1);
        let is_rare =
            |value: u32| ((value & self.mask).count_ones() + parity_bit).is_multiple_of(2);
        (0..span as u32)
            .map(|value| u8::from(is_rare(value)))
            .collect()
    }
}

/// Makes a table of nim-values by the two passes.
pub(super) struct Sparse<'a> {
    amounts: &'a Amounts,
    listed: &'a [u64],
    /// `rare[n % 2][v]` is 1 if the value v is rare for heap n.
    rare: [Vec<u8>; 2],
    /// The smaller part of a witness is at most this.
    near: usize,
    meter: &'a Meter<'a>,
}

/// A move to one heap, or a split with a listed part. From heap n it reaches G(n − `distance`) XOR `part_value`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct KnownMove {
    distance: usize,
    part_value: usize,
}

/// A kind of move: from any heap n for which heap n − `distance` has `value`, it reaches the value that is wanted.
#[derive(Clone, Copy)]
struct Witness {
    distance: usize,
    value: usize,
}

impl<'a> Sparse<'a> {
    /// Refuses at once if `heaps` heaps would be too much work. Values are below `span`.
    pub fn new(
        amounts: &'a Amounts,
        heaps: u64,
        span: usize,
        space: &'a SparseSpace,
        near: usize,
        meter: &'a Meter,
    ) -> Result<Sparse<'a>, Rejection> {
        let splits = &amounts.leaving_two;
        require(
            amounts.leaving_three.is_empty() && !splits.is_empty(),
            "a mask needs a game that splits heaps in two at most",
        )?;
        require(
            !space.parity || splits.iter().all(|taken| taken % 2 == splits[0] % 2),
            "the splits differ in parity",
        )?;
        let listed = &space.rare;
        require(
            listed.is_sorted_by(|a, b| a < b)
                && listed.iter().all(|&heap| 1 <= heap && heap < heaps),
            "bad rare heaps",
        )?;
        require(span <= 512, "a mask serves values below 512")?;
        let rare = [0, 1].map(|heap| space.rare_values(heap, splits[0], span));

        // Each listed heap is a part in splits of each later heap.
        let later_heaps = listed
            .iter()
            .map(|&heap| heaps - heap)
            .fold(0, u64::saturating_add);
        let split_steps = later_heaps.saturating_mul(splits.len() as u64);
        let other_steps = (amounts.count() + span as u64 / 16).saturating_mul(heaps);
        meter.afford(split_steps.saturating_add(other_steps))?;
        meter.room(listed.len() as u64 * splits.len() as u64, 16)?;
        Ok(Sparse {
            amounts,
            listed,
            rare,
            near,
            meter,
        })
    }

    /// All values are below this.
    fn span(&self) -> usize {
        self.rare[0].len()
    }

    /// Lengthens a table that ends at a multiple of [`CHUNK`] to `heaps` entries, by both passes.
    pub fn extend<T: Entry>(&self, table: &mut Vec<T>, heaps: usize) -> Result<(), Rejection> {
        let first = table.len();
        self.guess(table, heaps)?;
        self.confirm(table, first)
    }

    /// The first pass of [`Sparse::extend`]. Its values are nim-values only once they are confirmed.
    pub fn guess<T: Entry>(&self, table: &mut Vec<T>, heaps: usize) -> Result<(), Rejection> {
        assert!(table.len().is_multiple_of(CHUNK) && table.len() < heaps);
        // The sets of one block take 16 words in each case.
        match self.span() {
            ..=128 => self.first_pass::<T, 2, 8>(table, heaps),
            129..=256 => self.first_pass::<T, 4, 4>(table, heaps),
            _ => self.first_pass::<T, 8, 2>(table, heaps),
        }
    }

    /// The second pass, for the heaps from `first` on.
    pub fn confirm<T: Entry>(&self, table: &[T], first: usize) -> Result<(), Rejection> {
        let (heaps, threads) = (table.len(), self.meter.limits.threads.max(1));
        let share = (heaps - first).div_ceil(threads).next_multiple_of(CHUNK);
        let pass = |from: usize| self.second_pass(table, from..heaps.min(from + share));
        if first + share >= heaps {
            return pass(first);
        }
        std::thread::scope(|scope| {
            let starts = (first + share..heaps).step_by(share);
            let others = starts.map(|from| scope.spawn(move || pass(from))).collect();
            join_all(pass(first), others)
        })
    }

    /// The splits that have this listed heap as a part.
    fn splits_with(&self, part: usize, part_value: usize) -> impl Iterator<Item = KnownMove> {
        self.amounts.leaving_two.iter().map(move |taken| KnownMove {
            distance: part + taken,
            part_value,
        })
    }

    /// The moves to one heap, and the splits with one of these listed heaps, nearest first.
    fn known_moves<T: Entry>(&self, table: &[T], listed: &[u64]) -> Vec<KnownMove> {
        let unsplit = |&distance: &usize| KnownMove {
            distance,
            part_value: 0,
        };
        let mut known: Vec<KnownMove> = self.amounts.leaving_one.iter().map(unsplit).collect();
        for &part in listed {
            known.extend(self.splits_with(part as usize, table[part as usize].index()));
        }
        known.sort_unstable();
        known
    }

    /// Gives each new heap the least common value that no known move reaches, and each listed heap its mex.
    ///
    /// A set of values is `N` words, one bit a value. Moves that reach past a block of `BLOCK` heaps are looked up for
    /// the whole block at once.
    fn first_pass<T: Entry, const N: usize, const BLOCK: usize>(
        &self,
        kept: &mut Vec<T>,
        heaps: usize,
    ) -> Result<(), Rejection> {
        let Sparse { amounts, meter, .. } = self;
        let span = self.span();
        let singletons: Vec<[u64; N]> = (0..64 * N)
            .map(|value| value_set(&|other| other == value))
            .collect();
        let singletons = &singletons[..64 * N];
        let rare: [[u64; N]; 2] = self
            .rare
            .each_ref()
            .map(|rare| value_set(&|value| rare.get(value) == Some(&1)));
        let mut table = std::mem::take(kept);
        let passed = self
            .listed
            .partition_point(|&heap| heap < table.len() as u64);
        let mut known = self.known_moves(&table, &self.listed[..passed]);
        let mut listed = self.listed[passed..].iter().peekable();
        // So many of the known moves leave a non-empty heap.
        let mut usable = 0;
        // The known moves that were looked up for the whole block, and what they reach from each of its heaps.
        let mut far = 0..0;
        let mut far_options = [[0; N]; BLOCK];
        for heap in table.len()..heaps {
            usable += count_within(&known[usable..], heap);
            if heap % BLOCK == 0 {
                far = count_within(&known[..usable], BLOCK)..usable;
                far_options = options(&table, &known[far.clone()], singletons);
            }
            if heap % METERED_HEAPS == 0 {
                meter.spend(METERED_HEAPS as u64 * (N + known.len()) as u64)?;
            }
            if listed.next_if(|&&next| next == heap as u64).is_some() || heap == 0 {
                meter.spend((heap * amounts.leaving_two.len() + known.len()) as u64)?;
                table.push(amounts.mex(&table, vec![0; span])?);
                if heap > 0 {
                    known.extend(self.splits_with(heap, table[heap].index()));
                }
                known[usable..].sort_unstable();
                continue;
            }
            let [near] = options::<T, N, 1>(&table, &known[..far.start], singletons);
            let [late] = options::<T, N, 1>(&table, &known[far.end..usable], singletons);
            let mut excluded: [u64; N] = from_fn(|word| {
                rare[heap % 2][word] | far_options[heap % BLOCK][word] | near[word] | late[word]
            });
            excluded[0] |= u64::from(amounts.leaving_none.binary_search(&heap).is_ok());
            let least = least_missing(&excluded);
            match T::try_from(least) {
                Ok(value) if least < span => table.push(value),
                _ => return Err(unproved(TOO_LARGE)),
            }
        }
        *kept = table;
        Ok(())
    }

    /// Confirms that each heap of the range has a move to every rare value below its value.
    fn second_pass<T: Entry>(&self, table: &[T], heaps: Range<usize>) -> Result<(), Rejection> {
        let span = self
            .meter
            .room(self.span() as u64, 8 * ROW + 16 * REMEMBERED)?;
        // For each rare value, the moves that have reached it.
        let mut remembered: Vec<Vec<Witness>> = vec![Vec::new(); span];
        let mut index = HeapsByValue {
            start: 0,
            rows: vec![[0; ROW]; span],
        };
        for start in heaps.clone().step_by(CHUNK) {
            let end = heaps.end.min(start + CHUNK);
            index.fill(table, start..end);
            if start.is_power_of_two() {
                remembered.iter_mut().for_each(Vec::clear);
            }
            for block in (start..end).step_by(64 * WORDS) {
                self.confirm_block(table, &index, block, &mut remembered)?;
            }
        }
        Ok(())
    }

    /// The second pass for the `64 * WORDS` heaps from `block` on. It tries the remembered moves, and then searches.
    fn confirm_block<T: Entry>(
        &self,
        table: &[T],
        index: &HeapsByValue,
        block: usize,
        remembered: &mut [Vec<Witness>],
    ) -> Result<(), Rejection> {
        let Sparse {
            amounts,
            rare,
            meter,
            ..
        } = self;
        // The heaps whose values are above the wanted one.
        let mut above = [0u64; WORDS];
        let mut steps = 0;
        for wanted in (0..self.span()).rev() {
            let rare_for = EVEN_HEAPS * u64::from(rare[0][wanted] + 2 * rare[1][wanted]);
            // The heaps that still need a move to it.
            let mut open = above.map(|word| word & rare_for);
            for group in remembered[wanted].chunks(GROUP) {
                if open == [0; WORDS] {
                    break;
                }
                for witness in group {
                    index.remove_served(&mut open, block, witness);
                }
                steps += (GROUP * WORDS) as u64;
            }
            while let Some(word) = open.iter().position(|&word| word != 0) {
                let heap = block + 64 * word + open[word].trailing_zeros() as usize;
                open[word] &= open[word] - 1;
                if wanted == 0 && amounts.leaving_none.contains(&heap) {
                    continue;
                }
                let Some(witness) = self.find_witness(&table[..heap], wanted) else {
                    return Err(unproved(
                        "a heap that is not listed has no move to some smaller value",
                    ));
                };
                meter.spend(witness.distance as u64 * amounts.count())?;
                if witness.distance <= REACH && remembered[wanted].len() < REMEMBERED {
                    index.remove_served(&mut open, block, &witness);
                    remembered[wanted].push(witness);
                }
            }
            for (above, equal) in above.iter_mut().zip(index.with_value(wanted, block)) {
                *above |= equal;
            }
        }
        meter.spend(steps + (self.span() * WORDS) as u64)
    }

    /// A move from heap `table.len()` to the value `wanted`, trying small parts first.
    fn find_witness<T: Entry>(&self, table: &[T], wanted: usize) -> Option<Witness> {
        let heap = table.len();
        let reaches = |distance: usize, part_value: usize| {
            let value = part_value ^ wanted;
            (distance < heap && table[heap - distance].index() == value)
                .then_some(Witness { distance, value })
        };
        for &taken in &self.amounts.leaving_one {
            if let Some(witness) = reaches(taken, 0) {
                return Some(witness);
            }
        }
        (1..=self.near.min(heap / 2)).find_map(|small| {
            let mut splits = self.amounts.leaving_two.iter();
            splits.find_map(|taken| reaches(small + taken, table[small].index()))
        })
    }
}

/// The heaps of a chunk, and the [`REACH`] heaps before it, as a row of bits for each value.
struct HeapsByValue {
    start: usize,
    /// Bit i of `rows[v]` says that heap `start - REACH + i` is not empty and has the value v.
    rows: Vec<[u64; ROW]>,
}

impl HeapsByValue {
    /// Starts again with this chunk of the table.
    fn fill<T: Entry>(&mut self, table: &[T], chunk: Range<usize>) {
        self.start = chunk.start;
        self.rows.fill([0; ROW]);
        let first = chunk.start.saturating_sub(REACH).max(1);
        for (heap, value) in (first..).zip(&table[first..chunk.end]) {
            self.rows[value.index()][(heap + REACH - chunk.start) / 64] |= 1 << (heap % 64);
        }
    }

    /// The bits of the heaps from `block` on that have this value.
    fn with_value(&self, value: usize, block: usize) -> &[u64] {
        &self.rows[value][(block + REACH - self.start) / 64..]
    }

    /// Takes the heaps that have the witness's move out of `open`, a set of the heaps from `block` on.
    #[inline(always)]
    fn remove_served(&self, open: &mut [u64; WORDS], block: usize, witness: &Witness) {
        let bit = block + REACH - self.start - witness.distance;
        let row = &self.rows[witness.value][bit / 64..][..=WORDS];
        for word in 0..WORDS {
            open[word] &= !(row[word] >> (bit % 64) | row[word + 1] << 1 << (63 - bit % 64));
        }
    }
}

/// Waits for all the other threads, and gives the first failure, counting this thread's result first.
pub(super) fn join_all(
    mut result: Result<(), Rejection>,
    others: Vec<ScopedJoinHandle<Result<(), Rejection>>>,
) -> Result<(), Rejection> {
    for other in others {
        result = result.and(other.join().unwrap_or(Err(unproved("a thread failed"))));
    }
    result
}

/// The values below `64 * N` that pass a test, one bit each.
fn value_set<const N: usize>(has: &dyn Fn(usize) -> bool) -> [u64; N] {
    from_fn(|word| {
        (0..64)
            .map(|bit| u64::from(has(64 * word + bit)) << bit)
            .sum()
    })
}

/// The least value that is not in a set.
#[inline(always)]
fn least_missing<const N: usize>(set: &[u64; N]) -> usize {
    set.iter().rfold(0, |above, &word| {
        if word == u64::MAX {
            64 + above
        } else {
            word.trailing_ones() as usize
        }
    })
}

/// How many of these sorted moves reach back less than `distance`.
#[inline(always)]
fn count_within(moves: &[KnownMove], distance: usize) -> usize {
    moves
        .iter()
        .take_while(|known| known.distance < distance)
        .count()
}

/// The values that some moves reach from each of the next `BLOCK` heaps. `singletons[v]` is the set of v alone.
#[inline(always)]
fn options<T: Entry, const N: usize, const BLOCK: usize>(
    table: &[T],
    moves: &[KnownMove],
    singletons: &[[u64; N]],
) -> [[u64; N]; BLOCK] {
    let mut seen = [[0; N]; BLOCK];
    for &KnownMove {
        distance,
        part_value,
    } in moves.iter().rev()
    {
        for (seen, other) in seen
            .iter_mut()
            .zip(&table[table.len() - distance..][..BLOCK])
        {
            let option = &singletons[(other.index() ^ part_value) % (64 * N)];
            *seen = from_fn(|word| seen[word] | option[word]);
        }
    }
    seen
}
