//! Totals over a table, fed in order from heap 0.

use crate::simd::{Backend, Vector, Vectorised};
use crate::{Values, each_width};

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    pub heaps: u64,
    pub max: u32,
    /// The first heap that has the largest value.
    pub max_at: u64,
    /// How many heaps are lost for the player to move.
    pub losing: u64,
    pub last_losing: Option<u64>,
    pub sum: u128,
}

impl Summary {
    /// Whether these can be the totals of a table.
    pub fn is_plausible(&self) -> bool {
        self.heaps < 1 << 62
            && self.losing <= self.heaps
            && self.sum <= u128::from(self.heaps) * u128::from(self.max)
    }

    /// Adds the nim-values of the next heaps.
    pub fn add_values(&mut self, values: Values, backend: Backend) {
        backend.run(AddValues {
            summary: self,
            values,
        });
    }

    /// Adds `times` copies of values that have been added before.
    pub fn repeat(&mut self, values: Values, times: u64, backend: Backend) {
        if let Some(skipped) = times.checked_sub(1) {
            let mut once = Summary::default();
            once.add_values(values, backend);
            self.heaps += skipped * once.heaps;
            self.losing += skipped * once.losing;
            self.sum += u128::from(skipped) * once.sum;
            self.add_values(values, backend);
        }
    }

    /// Adds the outcomes of the next `count` heaps. Bit i of `losing` is set if the i-th of them is lost; later bits are ignored.
    pub fn add_losing(&mut self, losing: &[u64], count: usize, backend: Backend) {
        let (whole_words, rest) = (count / 64, count % 64);
        backend.run(AddLosing {
            summary: self,
            words: &losing[..whole_words],
        });
        if rest > 0 {
            let last = losing[whole_words] & !(u64::MAX << rest);
            backend.run(AddLosing {
                summary: self,
                words: &[last],
            });
            self.heaps -= 64 - rest as u64;
        }
    }
}

/// Adds whole words of a bitmap of losing heaps to the totals.
struct AddLosing<'a> {
    summary: &'a mut Summary,
    words: &'a [u64],
}

impl Vectorised for AddLosing<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AddLosing { summary, words } = self;
        for word in words {
            summary.losing += u64::from(word.count_ones());
        }
        if let Some(last) = words.iter().rposition(|&word| word != 0) {
            summary.last_losing =
                Some(summary.heaps + 64 * last as u64 + u64::from(words[last].ilog2()));
        }
        summary.heaps += 64 * words.len() as u64;
    }
}

/// Adds a stretch of nim-values to the totals.
struct AddValues<'a> {
    summary: &'a mut Summary,
    values: Values<'a>,
}

impl Vectorised for AddValues<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AddValues { summary, values } = self;
        let Totals { max, zeros, sum } = match values {
            Values::U8(table) => byte_totals(table),
            Values::U16(table) => totals(table),
            Values::U32(table) => totals(table),
        };
        each_width!(Values, values, table => {
            if max > summary.max {
                summary.max = max;
                summary.max_at = summary.heaps + table.iter().take_while(|&&value| u32::from(value) != max).count() as u64;
            }
            if zeros > 0 {
                summary.last_losing = table.iter().rposition(|&value| value == 0).map(|last| summary.heaps + last as u64);
            }
        });
        summary.losing += zeros;
        summary.sum += sum;
        summary.heaps += values.len() as u64;
    }
}

/// The largest of some values, how many are 0, and their sum.
struct Totals {
    max: u32,
    zeros: u64,
    sum: u128,
}

#[inline(always)]
fn totals<T: Copy + Into<u32>>(table: &[T]) -> Totals {
    let mut max = 0;
    let mut zeros = 0;
    let mut sum = 0;
    // Narrow totals are turned into vectors, and a stretch cannot overflow them.
    for stretch in table.chunks(1 << 16) {
        let mut stretch_zeros = 0u32;
        let mut stretch_sum = 0u64;
        for &value in stretch {
            let value: u32 = value.into();
            max = value.max(max);
            stretch_zeros += u32::from(value == 0);
            stretch_sum += u64::from(value);
        }
        zeros += u64::from(stretch_zeros);
        sum += u128::from(stretch_sum);
    }
    Totals { max, zeros, sum }
}

/// Keeps 32 narrow totals side by side, which the compiler turns into vectors. 255 rows cannot overflow them.
#[inline(always)]
fn byte_totals(table: &[u8]) -> Totals {
    let (rows, rest) = table.as_chunks::<32>();
    let Totals {
        mut max,
        mut zeros,
        mut sum,
    } = totals(rest);
    for rows in rows.chunks(255) {
        let mut maxes = [0u8; 32];
        let mut zero_counts = [0u8; 32];
        let mut sums = [0u16; 32];
        for row in rows {
            for lane in 0..32 {
                maxes[lane] = maxes[lane].max(row[lane]);
                zero_counts[lane] += u8::from(row[lane] == 0);
                sums[lane] += u16::from(row[lane]);
            }
        }
        max = max.max(maxes.iter().fold(0, |a, &b| a.max(b)).into());
        zeros += zero_counts
            .iter()
            .map(|&count| u64::from(count))
            .sum::<u64>();
        sum += u128::from(sums.iter().map(|&part| u32::from(part)).sum::<u32>());
    }
    Totals { max, zeros, sum }
}
