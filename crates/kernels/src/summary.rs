//! Totals over a table, fed in order from heap 0.

use crate::simd::{Backend, Vector, Vectorised};
use crate::{Values, each_width};

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    pub heaps: u64,
    pub max: u32,
    pub max_at: u64,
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

    pub fn add_values(&mut self, values: Values, backend: Backend) {
        backend.run(AddValues(self, values));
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

    /// Bit i of `losing` stands for the next heap but i. Bits from `count` on are ignored.
    pub fn add_losing(&mut self, losing: &[u64], count: usize, backend: Backend) {
        let (whole, rest) = (&losing[..count / 64], count % 64);
        backend.run(AddLosing(self, whole));
        if rest > 0 {
            backend.run(AddLosing(self, &[losing[count / 64] & !(u64::MAX << rest)]));
            self.heaps -= 64 - rest as u64;
        }
    }
}

struct AddLosing<'a>(&'a mut Summary, &'a [u64]);

impl Vectorised for AddLosing<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AddLosing(summary, words) = self;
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

struct AddValues<'a>(&'a mut Summary, Values<'a>);

impl Vectorised for AddValues<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AddValues(summary, values) = self;
        let (max, zeros, sum) = match values {
            Values::U8(table) => byte_totals(table),
            Values::U16(table) => totals(table),
            Values::U32(table) => totals(table),
        };
        each_width!(Values, values, table => {
            if max > summary.max {
                summary.max = max;
                summary.max_at = summary.heaps + table.iter().take_while(|&&v| u32::from(v) != max).count() as u64;
            }
            if zeros > 0 {
                summary.last_losing = table.iter().rposition(|&v| v == 0).map(|last| summary.heaps + last as u64);
            }
        });
        summary.losing += zeros;
        summary.sum += sum;
        summary.heaps += values.len() as u64;
    }
}

#[inline(always)]
fn totals<T: Copy + Into<u32>>(table: &[T]) -> (u32, u64, u128) {
    let (mut max, mut zeros, mut sum) = (0, 0, 0);
    // Narrow totals are turned into vectors, and a stretch cannot overflow them.
    for stretch in table.chunks(1 << 16) {
        let (mut more_zeros, mut more) = (0u32, 0u64);
        for &value in stretch {
            let value: u32 = value.into();
            (max, more_zeros, more) = (
                value.max(max),
                more_zeros + u32::from(value == 0),
                more + u64::from(value),
            );
        }
        (zeros, sum) = (zeros + u64::from(more_zeros), sum + u128::from(more));
    }
    (max, zeros, sum)
}

/// Keeps 32 narrow totals side by side, which the compiler turns into vectors. 255 rows cannot overflow them.
#[inline(always)]
fn byte_totals(table: &[u8]) -> (u32, u64, u128) {
    let (rows, rest) = table.as_chunks::<32>();
    let (mut max, mut zeros, mut sum) = totals(rest);
    for rows in rows.chunks(255) {
        let (mut maxes, mut zero_counts, mut sums) = ([0u8; 32], [0u8; 32], [0u16; 32]);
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
    (max, zeros, sum)
}
