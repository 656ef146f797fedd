//! How a sequence repeats: with its period, from its preperiod on.

use crate::int::{Int, prime_factors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub period: u64,
    pub preperiod: u64,
}

impl Cycle {
    /// Where the first period ends. The terms before this decide all others.
    pub fn end(self) -> u64 {
        self.preperiod + self.period
    }

    /// The heap below [`Cycle::end`] that behaves as `heap` does.
    pub fn reduce(self, heap: &Int) -> u64 {
        match u64::try_from(heap) {
            Ok(heap) if heap < self.end() => heap,
            Ok(heap) => self.preperiod + (heap - self.preperiod) % self.period,
            Err(_) => {
                let offset = (heap - self.preperiod) % Int::from(self.period);
                self.preperiod + u64::try_from(offset).unwrap_or(0)
            }
        }
    }

    /// The least cycle of a sequence that has this one. `at` is asked below [`Cycle::end`] only.
    pub fn least<T: PartialEq>(self, at: impl Fn(u64) -> T) -> Cycle {
        let Cycle {
            mut period,
            mut preperiod,
        } = self;
        // The least period divides every period.
        for prime in prime_factors(period) {
            while period % prime == 0 {
                let shorter = period / prime;
                if (preperiod..preperiod + period - shorter).any(|n| at(n) != at(n + shorter)) {
                    break;
                }
                period = shorter;
            }
        }
        while preperiod > 0 && at(preperiod - 1) == at(preperiod - 1 + period) {
            preperiod -= 1;
        }
        Cycle { period, preperiod }
    }
}
