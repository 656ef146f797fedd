//! Exact integers, and their form in a certificate: a decimal string.

use dashu_int::ops::{BitTest, DivEuclid, Gcd, RemEuclid, UnsignedAbs};
use serde::{Deserialize, Deserializer, Serializer, de::Error};

pub type Int = dashu_int::IBig;

/// No integer may have more decimal digits than this.
pub const MAX_DIGITS: usize = 100_000;
/// Enough bits for every integer of `MAX_DIGITS` digits.
pub const MAX_BITS: usize = 332_193;

pub fn bits(x: &Int) -> usize {
    x.unsigned_abs().bit_len()
}

/// The quotient rounded down. `b` is positive.
pub fn floor_div(a: &Int, b: &Int) -> Int {
    a.div_euclid(b)
}

/// The remainder from 0 to `b - 1`. `b` is positive.
pub fn modulo(a: &Int, b: &Int) -> Int {
    a.rem_euclid(b).into()
}

pub fn gcd(a: &Int, b: &Int) -> Int {
    if a.is_zero() && b.is_zero() {
        Int::ZERO
    } else {
        a.gcd(b).into()
    }
}

/// Both are positive.
pub fn lcm(a: &Int, b: &Int) -> Int {
    a / gcd(a, b) * b
}

pub fn prime_factors(mut n: u64) -> Vec<u64> {
    let mut primes = Vec::new();
    let mut q = 2;
    while q <= n / q {
        if n.is_multiple_of(q) {
            primes.push(q);
            while n.is_multiple_of(q) {
                n /= q;
            }
        }
        q += 1;
    }
    primes.extend((n > 1).then_some(n));
    primes
}

/// Miller and Rabin's test, which with these bases is exact below 4,759,123,141 (Jaeschke, 1993).
pub fn is_prime(n: u32) -> bool {
    let n = u64::from(n);
    let passes = |base: u64| {
        let twos = (n - 1).trailing_zeros();
        let step =
            |x: u64, bit: u32| x * x % n * if (n - 1) >> bit & 1 == 1 { base } else { 1 } % n;
        let first = (twos..=(n - 1).ilog2()).rev().fold(1, step);
        let mut squares =
            std::iter::successors(Some(first), |x| Some(x * x % n)).take(twos as usize);
        n == base || first == 1 || squares.any(|x| x == n - 1)
    };
    n >= 2 && [2, 7, 61].into_iter().all(passes)
}

/// Serde adapter for integers of any type. Each has exactly one spelling.
pub(crate) mod decimal {
    use super::{Deserialize, Deserializer, Error, MAX_DIGITS, Serializer};
    use std::{fmt::Display, str::FromStr};

    pub fn serialize<T: Display, S: Serializer>(x: &T, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(x)
    }

    pub fn deserialize<'de, T: FromStr + Display, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        let text = String::deserialize(from)?;
        let parsed = (text.len() <= MAX_DIGITS + 2)
            .then(|| text.parse::<T>().ok())
            .flatten();
        parsed
            .filter(|x| x.to_string() == text)
            .ok_or_else(|| D::Error::custom("expected a decimal integer in range"))
    }
}
