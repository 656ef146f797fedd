//! Primes and factors of 64-bit numbers, against trial division.

use crate::common::seeded;
use lastmove_rules::primes::{is_prime, prime_factors};
use proptest::prelude::*;

fn by_trial(n: u64) -> Vec<u64> {
    match (2..)
        .take_while(|d| d * d <= n)
        .find(|&d| n.is_multiple_of(d))
    {
        Some(factor) => [vec![factor], by_trial(n / factor)].concat(),
        None => Vec::from_iter((n > 1).then_some(n)),
    }
}

#[test]
fn numbers_that_fool_weaker_tests() {
    // The least strong pseudoprimes to the first four, five and nine primes, a square, and the top of the range.
    for factors in [
        &[151, 751, 28_351][..],
        &[6763, 10_627, 29_947],
        &[149_491, 747_451, 34_233_211],
        &[4_294_967_291, 4_294_967_291],
        &[3, 5, 17, 257, 641, 65_537, 6_700_417],
        &[u64::MAX - 58],
    ] {
        let n = factors.iter().product();
        assert_eq!(
            (prime_factors(n), is_prime(n)),
            (factors.to_vec(), factors.len() == 1)
        );
    }
    assert!(!is_prime(0) && !is_prime(1));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn factors_agree_with_trial_division(a in 1..(1u64 << 32), b in 1..(1u64 << 32), shift in 0..32u32) {
        let b = u64::max(b >> shift, 1);
        let mut expected = [by_trial(a), by_trial(b)].concat();
        expected.sort_unstable();
        prop_assert_eq!(is_prime(a * b), expected.len() == 1);
        prop_assert_eq!(prime_factors(a * b), expected);
        prop_assert_eq!(is_prime(a + (1 << 33)), by_trial(a + (1 << 33)).len() == 1);
    }
}
