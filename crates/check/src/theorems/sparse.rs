//! **Sparse spaces**, for moves that leave at most two heaps. Call a heap *common* if its value has an odd number of
//! one bits under a mask, and *rare* otherwise. A split has a common value only if one of its parts is rare.
//!
//! The heaps that the certificate lists get their values from the definition. Every other heap is given the least
//! common value that no unsplit option, and no split with a listed part, has. That is its nim-value if each smaller
//! rare value is an option too, and a second pass finds a move to each. By induction the whole table is then right.
//! If all splits take amounts of one parity, (heap + that parity) may count as one more bit.

use super::mex::{Amounts, TOO_LARGE, Word};
use crate::limits::{Meter, Rejection, require, unproved};
use serde::{Deserialize, Serialize};

/// The second pass follows `64 * WORDS` heaps at a time, one bit each.
const WORDS: usize = 8;
pub(super) const CHUNK: usize = 1 << 17;
/// How far back, and how many, the moves are that the second pass remembers.
pub(super) const REACH: usize = 1 << 15;
const REMEMBERED: usize = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SparseSpace {
    pub mask: u32,
    /// Whether the heap's parity counts as one more bit under the mask.
    pub parity: bool,
    /// The heaps whose values are rare, ascending.
    pub rare: Vec<u64>,
}

pub(super) struct Sparse<'a> {
    amounts: &'a Amounts,
    listed: &'a [u64],
    /// `rare[n % 2][v]` is 1 if the value v is rare for heap n.
    rare: [Vec<u8>; 2],
    /// The smaller part of a witness is at most this.
    near: usize,
    meter: &'a Meter<'a>,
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
        let [_, _, splits, three] = &amounts.0;
        require(
            three.is_empty() && !splits.is_empty(),
            "a mask needs a game that splits heaps in two at most",
        )?;
        require(
            !space.parity || splits.iter().all(|t| t % 2 == splits[0] % 2),
            "the splits differ in parity",
        )?;
        let listed = &space.rare;
        require(
            listed.is_sorted_by(|a, b| a < b) && listed.iter().all(|&n| 1 <= n && n < heaps),
            "bad rare heaps",
        )?;
        require(span <= 512, "a mask serves values below 512")?;
        let rare = [0, 1].map(|n| -> Vec<u8> {
            let extra = u32::from(space.parity && (n + splits[0]) % 2 == 1);
            (0..span as u32)
                .map(|value| {
                    u8::from(((value & space.mask).count_ones() + extra).is_multiple_of(2))
                })
                .collect()
        });

        let each = amounts.count() + span as u64 / 16;
        let later: u64 = listed
            .iter()
            .map(|&n| heaps - n)
            .fold(0, u64::saturating_add);
        meter.afford(
            later
                .saturating_mul(splits.len() as u64)
                .saturating_add(each.saturating_mul(heaps)),
        )?;
        meter.room(listed.len() as u64 * splits.len() as u64, 16)?;
        Ok(Sparse {
            amounts,
            listed,
            rare,
            near,
            meter,
        })
    }

    /// Lengthens a table that ends at a multiple of [`CHUNK`] to `heaps` entries.
    pub fn extend<T: Word>(&self, table: &mut Vec<T>, heaps: usize) -> Result<(), Rejection> {
        let first = table.len();
        assert!(first.is_multiple_of(CHUNK) && first < heaps);
        match self.rare[0].len() {
            ..=128 => least_common::<T, 2, 8>(self, table, heaps)?,
            129..=256 => least_common::<T, 4, 4>(self, table, heaps)?,
            _ => least_common::<T, 8, 2>(self, table, heaps)?,
        }
        let share = (heaps - first)
            .div_ceil(self.meter.limits.threads.max(1))
            .next_multiple_of(CHUNK);
        let pass = |from: usize| find_rare_options(self, table, from..heaps.min(from + share));
        if first + share >= heaps {
            return pass(first);
        }
        std::thread::scope(|scope| {
            let others: Vec<_> = (first + share..heaps)
                .step_by(share)
                .map(|from| scope.spawn(move || pass(from)))
                .collect();
            others.into_iter().fold(pass(first), |all, other| {
                all.and(other.join().unwrap_or(Err(unproved("a thread failed"))))
            })
        })
    }
}

/// The first pass. A set of values is `N` words, one bit a value. Moves that reach past a block of `BLOCK`
/// heaps are looked up for the whole block at once.
fn least_common<T: Word, const N: usize, const BLOCK: usize>(
    Sparse {
        amounts,
        listed,
        rare,
        meter,
        ..
    }: &Sparse,
    kept: &mut Vec<T>,
    heaps: usize,
) -> Result<(), Rejection> {
    let (span, splits) = (rare[0].len(), &amounts.0[2]);
    let set = |has: &dyn Fn(usize) -> bool| -> [u64; N] {
        std::array::from_fn(|word| {
            (0..64)
                .map(|bit| u64::from(has(64 * word + bit)) << bit)
                .sum()
        })
    };
    let single: Vec<[u64; N]> = (0..64 * N)
        .map(|value| set(&|other| other == value))
        .collect();
    let rare = rare
        .each_ref()
        .map(|rare| set(&|value| rare.get(value) == Some(&1)));
    let mut table = std::mem::take(kept);
    // For each move to one heap, and each split with a listed part: how much smaller the heap that is left is, and
    // the value of the listed part.
    let mut known: Vec<(usize, usize)> = amounts.0[1].iter().map(|&t| (t, 0)).collect();
    let (earlier, listed) =
        listed.split_at(listed.partition_point(|&heap| heap < table.len() as u64));
    for &heap in earlier {
        known.extend(
            splits
                .iter()
                .map(|t| (heap as usize + t, table[heap as usize].index())),
        );
    }
    known.sort_unstable();
    let (mut listed, mut usable) = (listed.iter().peekable(), 0);
    let (mut far, mut far_options) = (0..0, [[0; N]; BLOCK]);
    let single = &single[..64 * N];
    for n in table.len()..heaps {
        usable += known[usable..]
            .iter()
            .take_while(|(less, _)| *less < n)
            .count();
        if n % BLOCK == 0 {
            far = known[..usable]
                .iter()
                .take_while(|(less, _)| *less < BLOCK)
                .count()..usable;
            far_options = options(&table, &known[far.clone()], single);
        }
        if n % 256 == 0 {
            meter.spend(256 * (N + known.len()) as u64)?;
        }
        if listed.next_if(|&&heap| heap == n as u64).is_some() || n == 0 {
            meter.spend((n * splits.len() + known.len()) as u64)?;
            table.push(amounts.mex(&table, vec![0; span])?);
            known.extend(
                splits
                    .iter()
                    .filter(|_| n > 0)
                    .map(|t| (n + t, table[n].index())),
            );
            known[usable..].sort_unstable();
            continue;
        }
        let [[near], [late]] = [&known[..far.start], &known[far.end..usable]]
            .map(|moves| options::<T, N, 1>(&table, moves, single));
        let mut seen: [u64; N] = std::array::from_fn(|word| {
            rare[n % 2][word] | far_options[n % BLOCK][word] | near[word] | late[word]
        });
        seen[0] |= u64::from(amounts.0[0].binary_search(&n).is_ok());
        let least = seen.iter().rfold(0, |above, &word| {
            if word == u64::MAX {
                64 + above
            } else {
                word.trailing_ones() as usize
            }
        });
        table.push(
            T::try_from(least)
                .ok()
                .filter(|_| least < span)
                .ok_or_else(|| unproved(TOO_LARGE))?,
        );
    }
    *kept = table;
    Ok(())
}

/// The values that some moves reach from each of the next `BLOCK` heaps. `single[v]` is the set of v alone.
#[inline(always)]
fn options<T: Word, const N: usize, const BLOCK: usize>(
    table: &[T],
    moves: &[(usize, usize)],
    single: &[[u64; N]],
) -> [[u64; N]; BLOCK] {
    let mut seen = [[0; N]; BLOCK];
    for &(less, value) in moves.iter().rev() {
        for (seen, other) in seen.iter_mut().zip(&table[table.len() - less..][..BLOCK]) {
            let option = &single[(other.index() ^ value) % (64 * N)];
            *seen = std::array::from_fn(|word| seen[word] | option[word]);
        }
    }
    seen
}

/// A kind of move: from any heap n for which heap `n - less` has `value`, it reaches the value that is wanted.
#[derive(Clone, Copy)]
struct Lead {
    less: usize,
    value: usize,
}

/// Confirms that each heap of the range has a move to every rare value below its own.
fn find_rare_options<T: Word>(
    Sparse {
        amounts,
        rare,
        near,
        meter,
        ..
    }: &Sparse,
    table: &[T],
    heaps: std::ops::Range<usize>,
) -> Result<(), Rejection> {
    const ROW: usize = (REACH + CHUNK) / 64 + 1;
    let span = rare[0].len();
    let mut remembered: Vec<Vec<Lead>> = vec![Vec::new(); span];
    // Bit i of `rows[v]` says that heap `start - REACH + i` is not empty and has the value v.
    let mut rows = vec![[0u64; ROW]; meter.room(span as u64, 8 * ROW + 16 * REMEMBERED)?];
    for start in heaps.clone().step_by(CHUNK) {
        let end = heaps.end.min(start + CHUNK);
        rows.fill([0; ROW]);
        for n in start.saturating_sub(REACH).max(1)..end {
            rows[table[n].index()][(n + REACH - start) / 64] |= 1 << (n % 64);
        }
        if start.is_power_of_two() {
            remembered.iter_mut().for_each(Vec::clear);
        }
        for block in (start..end).step_by(64 * WORDS) {
            let clear = |open: &mut [u64; WORDS], witness: &Lead| {
                let bit = block + REACH - start - witness.less;
                let row = &rows[witness.value][bit / 64..][..=WORDS];
                for word in 0..WORDS {
                    open[word] &=
                        !(row[word] >> (bit % 64) | row[word + 1] << 1 << (63 - bit % 64));
                }
            };
            let (mut above, mut steps) = ([0u64; WORDS], 0);
            for wanted in (0..span).rev() {
                let lanes =
                    0x5555_5555_5555_5555 * u64::from(rare[0][wanted] + 2 * rare[1][wanted]);
                let mut open = above.map(|word| word & lanes);
                for group in remembered[wanted].chunks(8) {
                    if open == [0; WORDS] {
                        break;
                    }
                    group.iter().for_each(|witness| clear(&mut open, witness));
                    steps += 8 * WORDS as u64;
                }
                while let Some(word) = open.iter().position(|&word| word != 0) {
                    let n = block + 64 * word + open[word].trailing_zeros() as usize;
                    open[word] &= open[word] - 1;
                    if wanted == 0 && amounts.0[0].contains(&n) {
                        continue;
                    }
                    let witness = search(amounts, &table[..n], wanted, *near).ok_or_else(|| {
                        unproved("a heap that is not listed has no move to some smaller value")
                    })?;
                    meter.spend(witness.less as u64 * amounts.count())?;
                    if witness.less <= REACH && remembered[wanted].len() < REMEMBERED {
                        clear(&mut open, &witness);
                        remembered[wanted].push(witness);
                    }
                }
                let own = &rows[wanted][(block + REACH - start) / 64..];
                above
                    .iter_mut()
                    .zip(own)
                    .for_each(|(above, own)| *above |= own);
            }
            meter.spend(steps + (span * WORDS) as u64)?;
        }
    }
    Ok(())
}

/// A move from heap `table.len()` to the value `wanted`, trying small parts first.
fn search<T: Word>(amounts: &Amounts, table: &[T], wanted: usize, near: usize) -> Option<Lead> {
    let n = table.len();
    let reaches = |less: usize, part: usize| {
        let value = part ^ wanted;
        (less < n && table[n - less].index() == value).then_some(Lead { less, value })
    };
    let split = |small: usize| {
        amounts.0[2]
            .iter()
            .find_map(|t| reaches(small + t, table[small].index()))
    };
    amounts.0[1]
        .iter()
        .find_map(|&t| reaches(t, 0))
        .or_else(|| (1..=near.min(n / 2)).find_map(split))
}
