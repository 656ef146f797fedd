//! The two ways of writing numbers: in a small base, or as a sum of Fibonacci numbers no two of which are neighbours.

use crate::int::{self, Int};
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
    /// How many different digits there are.
    pub fn radix(self) -> usize {
        match self {
            Digits::Base(base) => base.into(),
            Digits::Zeckendorf => 2,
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

    /// The worth of each place, from the lowest.
    pub fn places(self) -> impl Iterator<Item = Int> {
        let lowest_two = (Int::ONE, Int::from(self.radix()));
        std::iter::successors(Some(lowest_two), move |(low, high)| {
            Some((high.clone(), self.place_above(low, high)))
        })
        .map(|(worth, _)| worth)
    }

    /// The worth of the place above two neighbouring places, which are worth `low` and `high`.
    fn place_above(self, low: &Int, high: &Int) -> Int {
        match self {
            Digits::Base(base) => high * base,
            Digits::Zeckendorf => low + high,
        }
    }

    /// The worth of the place below two neighbouring places, which are worth `low` and `high`.
    fn place_below(self, low: &Int, high: &Int) -> Int {
        match self {
            Digits::Base(base) => low / base,
            Digits::Zeckendorf => high - low,
        }
    }

    /// The digits of a number from 0 up: the highest first, with no leading zero.
    pub fn write(self, number: &Int) -> Vec<u8> {
        if self == Digits::Base(2) {
            let number = number.unsigned_abs();
            return (0..number.bit_len())
                .rev()
                .map(|bit| number.bit(bit).into())
                .collect();
        }
        // Go up to the highest place that is used, and then down again, taking as much as fits at each.
        let mut worth = Int::ONE;
        let mut above = Int::from(self.radix());
        let mut length = usize::from(*number > Int::ZERO);
        while above <= *number {
            let next = self.place_above(&worth, &above);
            worth = std::mem::replace(&mut above, next);
            length += 1;
        }
        let mut rest = number.clone();
        let mut digits = Vec::with_capacity(length);
        for _ in 0..length {
            let mut digit = 0;
            while rest >= worth {
                rest -= &worth;
                digit += 1;
            }
            digits.push(digit);
            let below = self.place_below(&worth, &above);
            above = std::mem::replace(&mut worth, below);
        }
        digits
    }

    /// The number that has these digits, the highest first.
    pub fn read(self, digits: &[u8]) -> Int {
        digits
            .iter()
            .rev()
            .zip(self.places())
            .map(|(&digit, worth)| worth * digit)
            .sum()
    }

    /// How many zeros follow the 1, if the number is a power of the base, other than 1, that fits an `i64`.
    pub fn zeros_in(self, number: &Int) -> Option<usize> {
        if self == Digits::Zeckendorf || *number <= Int::ONE || int::bits(number) >= 64 {
            return None;
        }
        let digits = self.write(number);
        let digit_sum: usize = digits.iter().map(|&digit| usize::from(digit)).sum();
        if digit_sum == 1 {
            Some(digits.len() - 1)
        } else {
            None
        }
    }
}

impl std::fmt::Display for Digits {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Digits::Base(base) => write!(f, "base {base}"),
            Digits::Zeckendorf => f.write_str("Zeckendorf digits"),
        }
    }
}
