//! The nim-value of a heap in a game with a finite code, by the definition: the least value that no option has.

use crate::game::{HeapRules, Shape};
use crate::limits::{Meter, Rejection, require, uncovered, unproved};

/// What a move may take, by the number of non-empty heaps that it leaves. Each list is ascending.
pub struct Amounts {
    pub leaving_none: Vec<usize>,
    pub leaving_one: Vec<usize>,
    pub leaving_two: Vec<usize>,
    pub leaving_three: Vec<usize>,
}

/// The integer type of the entries of a table of nim-values.
pub trait Entry: Copy + Default + Eq + Sync + Into<u32> + TryFrom<usize> {
    fn index(self) -> usize {
        self.into() as usize
    }
}

impl Entry for u8 {}
impl Entry for u32 {}

/// The entries of a sparse table, which are below 512, as the journal notes them.
pub fn values_of<T: Entry>(entries: &[T]) -> Vec<u16> {
    entries.iter().map(|entry| entry.index() as u16).collect()
}

/// Noted values as entries, if all are below `span`.
pub fn entries_of<T: Entry>(values: &[u16], span: usize) -> Option<Vec<T>> {
    let entry = |&value: &u16| {
        let value = usize::from(value);
        T::try_from(value).ok().filter(|_| value < span)
    };
    values.iter().map(entry).collect()
}

pub const TOO_LARGE: &str = "a value is larger than it says";

impl Amounts {
    /// Reads the amounts off a game with a finite code, in normal play. Any other game is refused.
    pub fn of(game: &HeapRules, meter: &Meter) -> Result<Amounts, Rejection> {
        let Shape::Code { digits, unequal } = Shape::within(game, meter)? else {
            return Err(uncovered());
        };
        if unequal || !game.has_values() {
            return Err(uncovered());
        }
        Ok(Amounts {
            leaving_none: amounts_leaving(&digits, 0),
            leaving_one: amounts_leaving(&digits, 1),
            leaving_two: amounts_leaving(&digits, 2),
            leaving_three: amounts_leaving(&digits, 3),
        })
    }

    fn all(&self) -> [&[usize]; 4] {
        [
            &self.leaving_none,
            &self.leaving_one,
            &self.leaving_two,
            &self.leaving_three,
        ]
    }

    /// The most that one move takes.
    pub fn most(&self) -> usize {
        self.all().into_iter().flatten().copied().max().unwrap_or(0)
    }

    /// The most heaps that one move leaves, or 1 if none leaves any.
    pub fn most_parts(&self) -> u64 {
        if !self.leaving_three.is_empty() {
            3
        } else if !self.leaving_two.is_empty() {
            2
        } else {
            1
        }
    }

    /// How many amounts there are in all four lists.
    pub fn count(&self) -> u64 {
        self.all().into_iter().map(<[usize]>::len).sum::<usize>() as u64
    }

    /// The value of heap `table.len()`, by the definition. `seen` marks its options of three heaps.
    pub fn mex<T: Entry>(&self, table: &[T], mut seen: Vec<u8>) -> Result<T, Rejection> {
        let heap = table.len();
        seen[0] |= u8::from(self.leaving_none.contains(&heap));
        for &taken in self.leaving_one.iter().filter(|&&taken| taken < heap) {
            seen[table[heap - taken].index()] = 1;
        }
        for &taken in self.leaving_two.iter().filter(|&&taken| taken < heap) {
            mark_pairs(&table[..heap - taken], &mut seen);
        }
        let least = seen.iter().position(|&mark| mark == 0);
        least
            .and_then(|value| T::try_from(value).ok())
            .ok_or_else(|| unproved(TOO_LARGE))
    }
}

/// The amounts whose digit in a code allows a move to leave this many heaps.
fn amounts_leaving(digits: &[u8], heaps: u32) -> Vec<usize> {
    (0..digits.len())
        .filter(|&taken| digits[taken] >> heaps & 1 == 1)
        .collect()
}

/// Marks the values of the ways to split `table.len()` stones into two heaps.
pub fn mark_pairs<T: Entry>(table: &[T], seen: &mut [u8]) {
    let pairs = table.iter().skip(1).zip(table.iter().rev());
    for (small, large) in pairs.take(table.len() / 2) {
        seen[small.index() ^ large.index()] = 1;
    }
}

/// Rejects a table that has a value above `largest`.
pub fn require_at_most<T: Entry>(table: &[T], largest: u32) -> Result<(), Rejection> {
    require(
        table.iter().map(|&value| value.into()).max() <= Some(largest),
        TOO_LARGE,
    )
}
