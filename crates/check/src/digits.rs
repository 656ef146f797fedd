//! The two ways of writing numbers: in a small base, or as a sum of Fibonacci numbers no two of which are neighbours.

use crate::int::Int;
use dashu_int::ops::{BitTest, UnsignedAbs};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Digits {
    Base(u8),
    /// The places are worth 1, 2, 3, 5, 8, …
    Zeckendorf,
}

impl Digits {
    pub fn radix(self) -> usize {
        if let Digits::Base(base) = self {
            base.into()
        } else {
            2
        }
    }

    /// Reads one more digit. `(u, v)` stands for u times the worth of the current place plus v times that of the
    /// next. After the last digit that is u + v.
    pub fn push(self, (u, v): (i64, i64), digit: i64) -> (i64, i64) {
        match self {
            Digits::Base(base) => (i64::from(base) * u + digit, 0),
            Digits::Zeckendorf => (u + v + digit, u),
        }
    }

    /// The worth of each place, from the last.
    pub fn places(self) -> impl Iterator<Item = Int> {
        let next = move |(low, high): &(Int, Int)| {
            Some((
                high.clone(),
                if let Digits::Base(base) = self {
                    high * base
                } else {
                    low + high
                },
            ))
        };
        std::iter::successors(Some((Int::ONE, Int::from(self.radix()))), next)
            .map(|(worth, _)| worth)
    }

    /// The digits of a number from 0 up, with no leading zero.
    pub fn write(self, number: &Int) -> Vec<u8> {
        if self == Digits::Base(2) {
            let number = number.unsigned_abs();
            return (0..number.bit_len())
                .rev()
                .map(|bit| number.bit(bit).into())
                .collect();
        }
        let (mut worth, mut above, mut rest) = (Int::ONE, Int::from(self.radix()), number.clone());
        let mut count = usize::from(rest > Int::ZERO);
        while above <= rest {
            let next = if let Digits::Base(base) = self {
                &above * base
            } else {
                &worth + &above
            };
            (worth, above, count) = (above, next, count + 1);
        }
        let digit = |_| {
            let mut digit = 0;
            while rest >= worth {
                (rest, digit) = (&rest - &worth, digit + 1);
            }
            let below = if let Digits::Base(base) = self {
                &worth / base
            } else {
                &above - &worth
            };
            above = std::mem::replace(&mut worth, below);
            digit
        };
        (0..count).map(digit).collect()
    }

    pub fn read(self, digits: &[u8]) -> Int {
        digits
            .iter()
            .rev()
            .zip(self.places())
            .map(|(&digit, worth)| worth * digit)
            .sum()
    }

    /// How many zeros follow the 1, if this is a power of the base other than 1.
    pub fn zeros_in(self, number: &Int) -> Option<usize> {
        let digits =
            (self != Digits::Zeckendorf && *number > Int::ONE && crate::int::bits(number) < 64)
                .then(|| self.write(number))?;
        (digits
            .iter()
            .map(|&digit| usize::from(digit))
            .sum::<usize>()
            == 1)
            .then_some(digits.len() - 1)
    }
}

impl std::fmt::Display for Digits {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if let Digits::Base(base) = self {
            write!(f, "base {base}")
        } else {
            f.write_str("Zeckendorf digits")
        }
    }
}
