//! The nim-value of a heap in a game with a finite code, by the definition.

use crate::game::{HeapRules, Shape};
use crate::limits::{Meter, Rejection, uncovered};

/// `amounts[j]` are the amounts, ascending, whose taking may leave `j` non-empty heaps.
pub struct Amounts(pub [Vec<usize>; 4]);

/// The integer type of a table's entries.
pub trait Word: Copy + Default + Eq + Sync + Into<u32> + TryFrom<usize> {
    fn index(self) -> usize {
        self.into() as usize
    }
}

impl Word for u8 {}
impl Word for u32 {}

pub const TOO_LARGE: &str = "a value is larger than it says";

impl Amounts {
    /// For a game with a finite code, in normal play.
    pub fn of(game: &HeapRules, meter: &Meter) -> Result<Amounts, Rejection> {
        let (
            Shape::Code {
                digits,
                unequal: false,
            },
            true,
        ) = (Shape::within(game, meter)?, game.has_values())
        else {
            return Err(uncovered());
        };
        Ok(Amounts([0, 1, 2, 3].map(|j| {
            (0..digits.len())
                .filter(|&t| digits[t] >> j & 1 == 1)
                .collect()
        })))
    }

    /// The most that one move takes.
    pub fn most(&self) -> usize {
        self.0.iter().flatten().copied().max().unwrap_or(0)
    }

    /// The value of heap `table.len()`, by the definition. `seen` marks its options of three heaps.
    pub fn mex<T: Word>(&self, table: &[T], mut seen: Vec<u8>) -> Result<T, Rejection> {
        let n = table.len();
        seen[0] |= u8::from(self.0[0].contains(&n));
        for &t in self.0[1].iter().filter(|&&t| t < n) {
            seen[table[n - t].index()] = 1;
        }
        for &t in self.0[2].iter().filter(|&&t| t < n) {
            mark_pairs(&table[..n - t], &mut seen);
        }
        let least = seen.iter().position(|&mark| mark == 0);
        least
            .and_then(|value| T::try_from(value).ok())
            .ok_or_else(|| Rejection::Unproved(TOO_LARGE.into()))
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(Vec::len).sum::<usize>() as u64
    }
}

/// Marks the values of the ways to split `table.len()` stones into two heaps.
pub fn mark_pairs<T: Word>(table: &[T], seen: &mut [u8]) {
    for (small, large) in table
        .iter()
        .skip(1)
        .zip(table.iter().rev())
        .take(table.len() / 2)
    {
        seen[small.index() ^ large.index()] = 1;
    }
}
