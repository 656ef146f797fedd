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
use pairs::{History, Pairs};
use triples::Triples;
use verify::Verifier;
use window::Gap;

/// Guessing starts after this many heaps without a rare one. A rare heap wastes all the guesses after it.
const QUIET: usize = 96;
/// No earlier heap is guessed. Up to here the exact method is cheap, and the verifier has few small heaps to probe with.
const FIRST_GUESS: usize = 512;
/// [`Pairs`] are used only so far beyond the reach of the rare heaps, since their tables take a while to build.
const FIRST_PAIR: usize = 1 << 13;

/// The most heaps that are guessed before they are verified. The buffers of both kernels are sized by it.
const LONGEST_GUESS: usize = 1 << 15;
/// A call guesses at least so many heaps, whatever its effort, since getting ready to guess has a cost of its own.
const LEAST_GUESSED: usize = 1024;
/// Guessing may always take so much, since it is little beside the rest of the process.
const LEAST_SPARE_BYTES: u64 = 8 << 20;
/// A shorter table is done too soon to be worth starting threads for.
const THREADED_HEAPS: usize = 1 << 13;
/// Choosing a mask reads the whole table. Below this length that is cheap, so it is done at every review.
const SHORT_TABLE: usize = 1 << 16;
/// A heap of fewer operations than this is not worth handing to another thread.
const PARALLEL_COST: usize = 2000;

/// The moves of a code, by the number of heaps that they leave.
#[derive(Clone, Debug)]
struct Splits {
    /// `amounts[j]` are the amounts, ascending, whose taking may leave `j` non-empty heaps.
    amounts: [Vec<usize>; 4],
    /// Two parts must differ.
    unequal: bool,
    /// No move takes more.
    most: usize,
}

impl Splits {
    fn new(digits: &[u8], unequal: bool) -> Splits {
        let amounts = [0, 1, 2, 3].map(|parts| {
            (0..digits.len())
                .filter(|&amount| digits[amount] >> parts & 1 == 1)
                .collect()
        });
        Splits {
            amounts,
            unequal,
            most: digits.len().saturating_sub(1),
        }
    }

    /// The amounts whose taking may leave two heaps.
    fn splits(&self) -> &[usize] {
        &self.amounts[2]
    }

    /// Whether some move leaves two heaps and none leaves three. Only then is there a sparse space.
    fn splits_in_two(&self) -> bool {
        !self.splits().is_empty() && self.amounts[3].is_empty()
    }

    /// The parity of the amounts that splits take, if they all have the same.
    fn parity(&self) -> Option<usize> {
        let parity = self.splits().first()? % 2;
        let all_agree = self.splits().iter().all(|amount| amount % 2 == parity);
        if all_agree { Some(parity) } else { None }
    }

    /// Marks the options of heap `table.len()` that leave no heap or one.
    fn mark_unsplit(&self, table: Values, mut mark: impl FnMut(usize)) {
        let n = table.len();
        if n <= self.most && self.amounts[0].binary_search(&n).is_ok() {
            mark(0);
        }
        for amount in self.amounts[1].iter().take_while(|&&amount| amount < n) {
            mark(table.get(n - amount) as usize);
        }
    }

    /// The largest that the smaller of two parts of `stones` may be.
    fn half(&self, stones: usize) -> usize {
        stones.saturating_sub(self.unequal.into()) / 2
    }
}

/// Why a heap could not be guessed.
enum Stop {
    /// No move was found to some value below the guess, so the heap may be rare.
    NoWitness,
    /// Its value is beyond what the guesser has room for.
    TooLarge,
}

/// The table of nim-values of a code, which grows on demand.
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
    /// Made when the table first guesses, and dropped when the mask changes.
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
        CodeTable {
            code: Splits::new(digits, unequal),
            values: Column::U8(vec![0]),
            gap: None,
            furthest: 0,
            max: 0,
            space: None,
            review: 32,
            dense: Dense::default(),
            sparse: None,
            triples: Triples::default(),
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
        if let Some(space) = &self.space
            && (self.gap.is_some() || 4 * space.last_rare() < self.len())
        {
            return Some(space.clone());
        }
        Rarity::choose(&self.code, self.values(), self.max)
    }

    /// About how many bytes it takes at this many heaps, if it forgets no more and its values stay as wide as they are.
    pub fn bytes_for(&self, heaps: usize) -> u128 {
        let bitmap_bytes = if self.code.amounts[3].is_empty() {
            0
        } else {
            (self.max as usize / 4).max(64)
        };
        heaps.saturating_sub(self.forgotten()) as u128
            * (self.values().width() + bitmap_bytes) as u128
    }

    /// How many heaps are held.
    fn len(&self) -> usize {
        self.values().len()
    }

    /// Computes at least the heaps below `heaps`, and a few more. Returns after about `effort` operations at the latest.
    /// Returns false if the next heap cannot be settled without the heaps that are forgotten.
    #[must_use]
    pub fn advance(&mut self, heaps: usize, effort: u64) -> bool {
        if self.pool.is_none() && self.threads > 1 && self.len() >= THREADED_HEAPS {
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

    /// Does the work of [`CodeTable::advance`] until `heaps` are held, each stretch by the quickest method that applies.
    fn work(&mut self, heaps: usize, effort: u64, threads: usize) -> bool {
        if self.gap.is_some() {
            let affordable = LEAST_GUESSED + effort as usize / self.cost_of_guess();
            return self.work_past_gap(heaps.min(self.len() + affordable), threads);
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
            let is_long_enough = n >= FIRST_GUESS + 4 * self.code.most;
            if is_long_enough && quiet > QUIET + self.code.most && self.can_guess() {
                let cost_per_heap = self.cost_of_guess();
                let end = heaps
                    .min(self.review)
                    .min(n + LEAST_GUESSED + ((effort - spent) as usize / cost_per_heap));
                let stopped = self.guess_until(end, self.max, threads).is_some();
                spent += ((self.len() - n) * cost_per_heap) as u64;
                if !stopped {
                    continue;
                }
            }
            spent += self.dense_batch(threads);
        }
        true
    }

    /// Whether there is a mask, and the generator for it can hold the values and fits in the spare memory.
    fn can_guess(&self) -> bool {
        let Some(space) = &self.space else {
            return false;
        };
        self.max < generate::VALUES
            && Footprint::new(&self.code, space, self.max).bytes()
                <= self.spare_bytes.max(LEAST_SPARE_BYTES)
    }

    /// The quickest way to guess, if it applies. No move may reach back to a rare heap.
    fn pairs(&self) -> Option<Pairs> {
        let space = self.space.as_ref()?;
        let is_past_rare_heaps = self.len() > 2 * (space.last_rare() + self.code.most) + FIRST_PAIR;
        if !is_past_rare_heaps || self.values().width() != 1 {
            return None;
        }
        Pairs::new(&self.code, space, self.values(), self.backend)
    }

    /// About how many operations the guess of one heap takes.
    fn cost_of_guess(&self) -> usize {
        64 + self
            .space
            .as_ref()
            .map_or(0, |space| space.rare.len() * self.code.splits().len())
    }

    /// Appends the exact value of the next heap, and lists the heap if it is rare.
    fn push(&mut self, value: u32) {
        let n = self.len();
        self.values.push(value);
        self.max = self.max.max(value);
        if let Some(space) = &mut self.space
            && !space.is_common(value, n)
        {
            // After a long pause, this may be a value with a new highest bit, which another mask makes common.
            if n > (2 * space.last_rare()).max(SHORT_TABLE) {
                self.review = n;
            }
            space.rare.push((n, value));
        }
    }

    /// Chooses the mask anew, unless it has long served well, and says when to do so next: sooner while many heaps are rare.
    fn review_mask(&mut self) {
        let n = self.len();
        let many_are_rare = self
            .space
            .as_ref()
            .is_none_or(|space| space.rare.len() > 64 + n / 32);
        self.review = if many_are_rare { n + n / 4 } else { 2 * n };
        let is_settled = self
            .space
            .as_ref()
            .is_some_and(|space| space.last_rare() <= n / 4);
        if n >= SHORT_TABLE && is_settled {
            return;
        }
        // Each rare heap costs a split for every later heap, so a mask pays only with few of them.
        let too_many_rare = n / 20 + 1000.min(n / 4 + 32);
        let space = Rarity::choose(&self.code, self.values(), self.max)
            .filter(|space| space.rare.len() < too_many_rare);
        if space != self.space {
            self.space = space;
            self.sparse = None;
        }
    }

    /// Computes a few heaps by the exact method. Returns about how many operations that took.
    fn dense_batch(&mut self, threads: usize) -> u64 {
        let n = self.len();
        let old_max = self.max;
        let rare = self.space.as_ref().map_or(n / 4, |space| space.rare.len());
        let cost = (rare + old_max as usize * 4 + 64) * self.code.splits().len() + self.code.most;
        let groups = if threads > 1 && cost > PARALLEL_COST {
            2 * threads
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
            if value as usize >= dense::span(old_max) {
                break;
            }
        }
        self.dense = dense;
        (count * cost) as u64
    }

    /// Guesses stretch after stretch up to heap `end`, and verifies each while the next is guessed. Values up to `room` are
    /// provided for. If it stops early, it says why, and the table ends before the heap at fault.
    fn guess_until(&mut self, end: usize, room: u32, threads: usize) -> Option<Stop> {
        // If more room is asked for, pairs have met a value that they cannot hold.
        let pairs = if room == self.max { self.pairs() } else { None };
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
        let mut pairs: Option<(History, Pairs)> =
            pairs.map(|pairs| (pairs.history(values.values().bytes(), verified), pairs));
        if pairs.is_none() {
            generator.resume(code, space, values.values(), room);
        }
        // The latest guesses: bytes from the pairs, or wider values from the generator.
        let mut narrow = Vec::new();
        let mut wide = Vec::new();
        // Whether the stretch before ended at a value that is too large.
        let mut stuck = false;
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
                return if rare.is_some() {
                    Some(Stop::NoWitness)
                } else if stuck || halted {
                    Some(Stop::TooLarge)
                } else {
                    None
                };
            }
            verified = n;
            stuck = halted;
            values.extend(guessed);
            narrow.clear();
            wide.clear();
        }
    }
}
