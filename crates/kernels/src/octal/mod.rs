//! Nim-values of games that take a bounded amount and may split the heap: octal and hexadecimal codes, and
//! Grundy's game.
//!
//! While rare heaps keep coming, heaps are done a few at a time by [`dense`]. Once they pause, [`generate`] or [`pairs`]
//! guesses thousands of heaps as if none were rare, and [`verify`] finds the first that is. Then the table may also forget
//! its middle; see [`window`].

mod dense;
mod generate;
mod pairs;
mod rarity;
mod replay;
mod triples;
mod verify;
mod window;

pub use rarity::Rarity;
pub use replay::Replay;
pub use window::SavedTable;

use crate::{Backend, Column, Values};
use dense::Dense;
use generate::{Footprint, Generator};
use pairs::Pairs;
use triples::Triples;
use verify::Verifier;
use window::Gap;

/// The vector path starts after this many heaps without a rare one.
const QUIET: usize = 96;
const LONGEST_GUESS: usize = 1 << 15;
const LEAST_SPARE_BYTES: u64 = 8 << 20;

/// `amounts[j]` are the amounts, ascending, whose taking may leave `j` non-empty heaps.
#[derive(Clone, Debug)]
struct Splits {
    amounts: [Vec<usize>; 4],
    /// Two parts must differ.
    unequal: bool,
    most: usize,
}

impl Splits {
    fn new(digits: &[u8], unequal: bool) -> Splits {
        let amounts = [0, 1, 2, 3].map(|j| {
            (0..digits.len())
                .filter(|&t| digits[t] >> j & 1 == 1)
                .collect()
        });
        Splits {
            amounts,
            unequal,
            most: digits.len().saturating_sub(1),
        }
    }

    fn splits(&self) -> &[usize] {
        &self.amounts[2]
    }

    fn splits_in_two(&self) -> bool {
        !self.splits().is_empty() && self.amounts[3].is_empty()
    }

    /// The parity of the amounts that splits take, if they all have the same.
    fn parity(&self) -> Option<usize> {
        let parity = self.splits().first()? % 2;
        self.splits()
            .iter()
            .all(|t| t % 2 == parity)
            .then_some(parity)
    }

    /// Marks the options of heap `table.len()` that leave no heap or one.
    fn mark_unsplit(&self, table: Values, mut mark: impl FnMut(usize)) {
        let n = table.len();
        if n <= self.most && self.amounts[0].binary_search(&n).is_ok() {
            mark(0);
        }
        self.amounts[1]
            .iter()
            .take_while(|&&t| t < n)
            .for_each(|t| mark(table.get(n - t) as usize));
    }

    /// The largest that the smaller of two parts of `stones` may be.
    fn half(&self, stones: usize) -> usize {
        stones.saturating_sub(self.unequal.into()) / 2
    }
}

/// Why a heap could not be guessed.
enum Stop {
    NoWitness,
    TooLarge,
}

pub struct CodeTable {
    code: Splits,
    values: Column,
    gap: Option<Gap>,
    /// No move that had to be scanned for has had a smaller part beyond this.
    furthest: usize,
    max: u32,
    space: Option<Rarity>,
    /// When the mask is next chosen anew.
    review: usize,
    dense: Dense,
    sparse: Option<(Generator, Verifier)>,
    triples: Triples,
    backend: Backend,
    threads: usize,
    pool: Option<rayon::ThreadPool>,
    /// The bytes that guessing may take beside the table. It needs some for each heap up to the last rare one.
    pub spare_bytes: u64,
}

impl CodeTable {
    /// Bit j of `digits[t]` lets a move take t stones and leave j heaps.
    pub fn new(digits: &[u8], unequal: bool, backend: Backend, threads: usize) -> CodeTable {
        let code = Splits::new(digits, unequal);
        let (values, dense, triples) = (Column::U8(vec![0]), Dense::default(), Triples::default());
        CodeTable {
            code,
            values,
            gap: None,
            furthest: 0,
            max: 0,
            space: None,
            review: 32,
            dense,
            sparse: None,
            triples,
            backend,
            threads,
            pool: None,
            spare_bytes: u64::MAX,
        }
    }

    /// What is held. Once the table has a gap, that is its prefix and then its latest heaps.
    pub fn values(&self) -> Values<'_> {
        self.values.values()
    }

    pub fn max(&self) -> u32 {
        self.max
    }

    /// The mask in use, if one pays.
    pub fn space(&self) -> Option<&Rarity> {
        self.space.as_ref()
    }

    /// The best mask for the table so far, whether it pays or not.
    pub fn best_space(&self) -> Option<Rarity> {
        let settled = self
            .space
            .clone()
            .filter(|space| self.gap.is_some() || 4 * space.last_rare() < self.len());
        settled.or_else(|| Rarity::choose(&self.code, self.values(), self.max))
    }

    /// About how many bytes it takes at this many heaps, if it forgets no more and its values stay as wide as they are.
    pub fn bytes_for(&self, heaps: usize) -> u128 {
        let pairs = if self.code.amounts[3].is_empty() {
            0
        } else {
            (self.max as usize / 4).max(64)
        };
        heaps.saturating_sub(self.forgotten()) as u128 * (self.values().width() + pairs) as u128
    }

    fn len(&self) -> usize {
        self.values().len()
    }

    /// Computes at least the heaps below `heaps`, and a few more. Returns after about `effort` operations at the latest.
    /// Returns false if the next heap cannot be settled without the heaps that are forgotten.
    #[must_use]
    pub fn advance(&mut self, heaps: usize, effort: u64) -> bool {
        if self.pool.is_none() && self.threads > 1 && self.len() >= 1 << 13 {
            self.pool = rayon::ThreadPoolBuilder::new()
                .num_threads(self.threads)
                .build()
                .ok();
        }
        let pool = self.pool.take();
        let held = heaps.saturating_sub(self.forgotten());
        let settled = match &pool {
            Some(pool) => pool.install(|| self.work(held, effort, pool.current_num_threads())),
            None => self.work(held, effort, 1),
        };
        self.pool = pool;
        settled
    }

    fn work(&mut self, heaps: usize, effort: u64, threads: usize) -> bool {
        if self.gap.is_some() {
            return self.work_past_gap(
                heaps.min(self.len() + 1024 + effort as usize / self.cost_of_guess()),
                threads,
            );
        }
        let mut spent = 0;
        while self.len() < heaps && spent < effort {
            let n = self.len();
            if !self.code.amounts[3].is_empty() {
                let value =
                    self.triples
                        .next(&self.code, self.values.values(), self.max, self.backend);
                self.push(value);
                spent += (n * self.code.most) as u64 * u64::from(self.max / 64 + 8);
                continue;
            }
            if n >= self.review {
                self.review_mask();
            }
            let quiet = self.space.as_ref().map_or(0, |space| n - space.last_rare());
            if n >= 512 + 4 * self.code.most && quiet > QUIET + self.code.most && self.can_guess() {
                let each = self.cost_of_guess();
                let end = heaps
                    .min(self.review)
                    .min(n + 1024 + ((effort - spent) as usize / each));
                let stopped = self.guess_until(end, self.max, threads).is_some();
                spent += ((self.len() - n) * each) as u64;
                if !stopped {
                    continue;
                }
            }
            spent += self.dense_batch(threads);
        }
        true
    }

    fn can_guess(&self) -> bool {
        let fits = |space| {
            Footprint::new(&self.code, space, self.max).bytes()
                <= self.spare_bytes.max(LEAST_SPARE_BYTES)
        };
        self.max < generate::VALUES && self.space.as_ref().is_some_and(fits)
    }

    /// The quickest way to guess, if it applies. No move may reach back to a rare heap.
    fn pairs(&self) -> Option<Pairs> {
        let is_past =
            |space: &&Rarity| self.len() > 2 * (space.last_rare() + self.code.most) + (1 << 13);
        let space = self
            .space
            .as_ref()
            .filter(is_past)
            .filter(|_| self.values().width() == 1)?;
        Pairs::new(&self.code, space, self.values(), self.backend)
    }

    fn cost_of_guess(&self) -> usize {
        64 + self
            .space
            .as_ref()
            .map_or(0, |space| space.rare.len() * self.code.splits().len())
    }

    fn push(&mut self, value: u32) {
        let n = self.len();
        self.values.push(value);
        self.max = self.max.max(value);
        if let Some(space) = self
            .space
            .as_mut()
            .filter(|space| !space.is_common(value, n))
        {
            // After a long pause, this may be a value with a new highest bit, which another mask makes common.
            if n > (2 * space.last_rare()).max(1 << 16) {
                self.review = n;
            }
            space.rare.push((n, value));
        }
    }

    fn review_mask(&mut self) {
        let n = self.len();
        let busy = self
            .space
            .as_ref()
            .is_none_or(|space| space.rare.len() > 64 + n / 32);
        self.review = if busy { n + n / 4 } else { 2 * n };
        if n < 1 << 16
            || self
                .space
                .as_ref()
                .is_none_or(|space| space.last_rare() > n / 4)
        {
            let space = Rarity::choose(&self.code, self.values(), self.max)
                .filter(|space| space.rare.len() < n / 20 + 1000.min(n / 4 + 32));
            if space != self.space {
                (self.space, self.sparse) = (space, None);
            }
        }
    }

    fn dense_batch(&mut self, threads: usize) -> u64 {
        let (n, before) = (self.len(), self.max);
        let rare = self.space.as_ref().map_or(n / 4, |space| space.rare.len());
        let cost = (rare + before as usize * 4 + 64) * self.code.splits().len() + self.code.most;
        let groups = if cost > 2000 {
            2 * threads - usize::from(threads == 1)
        } else {
            1
        };
        let mut dense = std::mem::take(&mut self.dense);
        let mut far = dense.far_options(self, groups);
        let count = far.len();
        for seen in &mut far {
            let value = dense.finish(self, seen, n);
            self.push(value);
            // The marks have room for the XOR of any two values that were known when they were made.
            if value as usize >= dense::span(before) {
                break;
            }
        }
        self.dense = dense;
        (count * cost) as u64
    }

    /// Guesses stretch after stretch, and verifies each while the next is guessed. Values up to `room` are provided for.
    fn guess_until(&mut self, end: usize, room: u32, threads: usize) -> Option<Stop> {
        // If more room is asked for, pairs have met a value that they cannot hold.
        let pairs = self.pairs().filter(|_| room == self.max);
        let CodeTable {
            code,
            values,
            max,
            space: Some(space),
            sparse,
            backend,
            gap,
            furthest,
            ..
        } = self
        else {
            return Some(Stop::NoWitness);
        };
        let prefix = gap.as_ref().map_or(usize::MAX, |gap| gap.prefix);
        let (generator, verifier) =
            sparse.get_or_insert_with(|| (Generator::new(*backend), Verifier::new(*backend)));
        let mut verified = values.values().len();
        // A second thread has nothing to do during the first stretch and the last, so there must be many.
        let longest = if threads > 1 {
            (end.saturating_sub(verified) / 24).clamp(1024, LONGEST_GUESS)
        } else {
            LONGEST_GUESS
        };
        let mut pairs =
            pairs.map(|pairs| (pairs.history(values.values().bytes(), verified), pairs));
        if pairs.is_none() {
            generator.resume(code, space, values.values(), room);
        }
        let (mut narrow, mut wide, mut stuck) = (Vec::new(), Vec::new(), false);
        loop {
            let n = values.values().len();
            let stretch = ((n - space.last_rare()) / 8)
                .clamp(128, longest)
                .min(end.saturating_sub(n));
            let table = values.values();
            let mut generate = || match &mut pairs {
                Some((history, pairs)) => {
                    pairs.generate(history, stretch.div_ceil(pairs::BLOCK), &mut narrow)
                }
                None => generator.generate(stretch, threads > 1, &mut wide),
            };
            let mut guess = || !stuck && stretch > 0 && !generate();
            let mut check = || verifier.first_rare(code, space, table, verified, prefix);
            let (halted, rare) = if threads > 1 && stretch > 512 {
                rayon::join(guess, check)
            } else {
                (guess(), check())
            };
            let good = rare.unwrap_or(n);
            *max = table.slice(verified..good).max().max(*max);
            let guessed = if pairs.is_some() {
                Values::U8(&narrow)
            } else {
                Values::U16(&wide)
            };
            if rare.is_some() || guessed.is_empty() {
                values.truncate(good);
                generator.rewind(good);
                *furthest = verifier.furthest.max(*furthest);
                return rare
                    .map(|_| Stop::NoWitness)
                    .or((stuck || halted).then_some(Stop::TooLarge));
            }
            (verified, stuck) = (n, halted);
            values.extend(guessed);
            narrow.clear();
            wide.clear();
        }
    }
}
