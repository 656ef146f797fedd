//! Primes and prime factors of 64-bit numbers.

use lastmove_check::int;
use num_integer::gcd;
use std::sync::LazyLock;

/// Factors below this are found by trial.
const TRIED: u64 = 1 << 10;
static SMALL: LazyLock<Vec<u64>> =
    LazyLock::new(|| (2..TRIED).filter(|&n| int::is_prime(n as u32)).collect());

fn times(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

/// Miller and Rabin's test. With the first twelve primes as bases it is exact for 64 bits (Sorenson and Webster, 2015).
pub fn is_prime(n: u64) -> bool {
    let (bases, twos) = (&SMALL[..12], n.wrapping_sub(1).trailing_zeros());
    if let Some(&factor) = bases.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return n == factor;
    }
    let passes = |&base: &u64| {
        let step = |x: u64, bit: u32| {
            times(
                times(x, x, n),
                if (n - 1) >> bit & 1 == 1 { base } else { 1 },
                n,
            )
        };
        let first = (twos..=n.ilog2()).rev().fold(1, step);
        first == 1
            || std::iter::successors(Some(first), |&x| Some(times(x, x, n)))
                .take(twos as usize)
                .any(|x| x == n - 1)
    };
    u32::try_from(n).map_or_else(|_| bases.iter().all(passes), int::is_prime)
}

/// With their repeats, ascending. `n` is positive.
pub fn prime_factors(mut n: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    for &prime in SMALL.iter() {
        if prime * prime > n {
            break;
        }
        while n.is_multiple_of(prime) {
            factors.push(prime);
            n /= prime;
        }
    }
    let mut open = vec![n];
    while let Some(n) = open.pop() {
        if n >= TRIED * TRIED && !is_prime(n) {
            let factor = (1..)
                .map(|shift| rho(n, shift))
                .find(|&factor| factor < n)
                .expect("the range has no end");
            open.extend([factor, n / factor]);
        } else if n > 1 {
            factors.push(n);
        }
    }
    factors.sort_unstable();
    factors
}

/// Pollard's method: a factor of `n` above 1, which may be `n` itself.
fn rho(n: u64, shift: u64) -> u64 {
    let next = |x: u64| times(x, x, n).wrapping_add(shift);
    let mut pairs = std::iter::successors(Some((2, next(2))), |&(slow, fast)| {
        Some((next(slow), next(next(fast))))
    });
    pairs
        .find_map(|(slow, fast)| Some(gcd(slow.abs_diff(fast), n)).filter(|&factor| factor > 1))
        .unwrap_or(n)
}
