//! The search in one pass, on sequences whose cycles are known.

use lastmove_kernels::{Mark, Stream, Trail};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const REACH: u64 = 40;

/// Noise, which repeats from the preperiod on and not from the heap before.
#[derive(Clone, Copy)]
struct Lasso {
    period: u64,
    preperiod: u64,
    heaps: u64,
}

impl Lasso {
    fn entry(self, heap: u64) -> u8 {
        let place = if heap < self.preperiod {
            heap
        } else {
            self.preperiod + (heap - self.preperiod) % self.period
        };
        let mixed = place.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 59) as u8
            + 32 * u8::from(place + 1 == self.preperiod)
    }

    fn window(self, end: u64) -> Vec<u8> {
        (end - REACH..end).map(|heap| self.entry(heap)).collect()
    }
}

impl Stream for Lasso {
    fn width(&self) -> usize {
        1
    }

    fn cost(&self) -> usize {
        64
    }

    fn append(&mut self, blocks: usize, to: &mut Vec<u8>) {
        to.extend(
            (self.heaps..)
                .take(64 * blocks + 3)
                .map(|heap| self.entry(heap)),
        );
        self.heaps += 64 * blocks as u64 + 3;
    }

    fn at(&self, mark: &Mark) -> Lasso {
        assert_eq!(mark.before, self.window(mark.heaps));
        Lasso {
            heaps: mark.heaps,
            ..*self
        }
    }
}

fn prime_factors(number: u64) -> Vec<u64> {
    let is_prime = |factor: &u64| (2..=factor.isqrt()).all(|trial| !factor.is_multiple_of(trial));
    let small = (1..=number.isqrt()).filter(|&factor| number.is_multiple_of(factor));
    small
        .flat_map(|factor| [factor, number / factor])
        .filter(|&factor| factor > 1)
        .filter(is_prime)
        .collect()
}

fn is_found(period: u64, preperiod: u64, turn: u64) {
    let stream = Lasso {
        period,
        preperiod,
        heaps: 0,
    };
    let start = Mark {
        heaps: 512,
        before: stream.window(512),
    };
    let mut trail = Trail::new(start.clone());
    while !trail.has_repeated() {
        let goal = trail.heaps() + turn;
        assert!(trail.extend(&stream, &mut |trail, _| trail.heaps() < goal) && trail.suits(&start));
    }
    let cycle = trail.cycle(&stream, prime_factors, &mut |_| true).unwrap();
    assert_eq!(
        (cycle.period, cycle.preperiod, trail.largest()),
        (period, preperiod, trail.largest().max(32))
    );
    let end = preperiod + period + REACH;
    let (length, waypoints) = trail.segments(end, 128);
    assert!(waypoints.len() < 128 && 512 + length * (waypoints.len() as u64 + 1) >= end);
    assert!(
        (1..)
            .zip(waypoints)
            .all(|(index, waypoint)| waypoint == stream.window(512 + index * length))
    );
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_least_cycle_is_found(period in prop_oneof![1..50u64, 1..400_000u64], preperiod in 600..400_000u64, turn in 1..100_000u64) {
        is_found(period, preperiod, turn);
    }
}

#[test]
fn waypoints_are_thinned_out() {
    is_found(3_000_017, 15_000_000, 1 << 22);
}
