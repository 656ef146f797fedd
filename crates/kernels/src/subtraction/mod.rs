//! Subtraction games. The tables of finite games come as streams, whose memory grows with the largest move alone.

mod outcomes;
mod planes;
mod sieve;
mod sliding;
mod values;

pub use outcomes::Outcomes;
pub use sieve::Sieve;
pub use values::NimValues;

/// Disjoint, ascending ranges of positive amounts, ends included.
pub type Ranges = [(usize, usize)];

/// Each amount in the ranges, ascending.
fn amounts(takes: &Ranges) -> impl Iterator<Item = usize> {
    takes.iter().flat_map(|&(low, high)| low..=high)
}

/// How many amounts the ranges hold.
fn count(takes: &Ranges) -> usize {
    takes.iter().map(|(low, high)| high - low + 1).sum()
}

/// The largest amount, or 0 if there is none.
fn largest(takes: &Ranges) -> usize {
    takes.last().map_or(0, |&(_, high)| high)
}

/// The end of a sequence: at least `keep` entries, where those before the sequence's start are zero.
struct Tail<T> {
    entries: Vec<T>,
    /// The index after the sequence's last entry.
    end: usize,
    keep: usize,
}

impl<T: Copy + Default> Tail<T> {
    /// Room for vectors that run past the last entry.
    const SLACK: usize = 128;

    /// The tail of an empty sequence.
    fn new(keep: usize) -> Tail<T> {
        Tail {
            entries: vec![T::default(); keep],
            end: keep,
            keep,
        }
    }

    /// The tail of a sequence whose i-th entry from the end is `before(i)`.
    fn of(keep: usize, before: impl Fn(usize) -> T) -> Tail<T> {
        Tail {
            entries: (1..=keep).rev().map(before).collect(),
            end: keep,
            keep,
        }
    }

    /// Lengthens the sequence. Returns the `keep` entries before the new ones, the new ones, and the slack.
    fn advance(&mut self, count: usize) -> &mut [T] {
        if self.end >= 2 * self.keep {
            self.entries.copy_within(self.end - self.keep..self.end, 0);
            self.end = self.keep;
        }
        self.end += count;
        if self.entries.len() < self.end + Self::SLACK {
            self.entries.resize(self.end + Self::SLACK, T::default());
        }
        &mut self.entries[self.end - count - self.keep..self.end + Self::SLACK]
    }

    /// The last `count` entries of the sequence.
    fn last(&self, count: usize) -> &[T] {
        &self.entries[self.end - count..self.end]
    }
}
