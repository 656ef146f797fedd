//! The edge cases of test files: the numbers at which programs go wrong.

use crate::analysis::analysis;
use lastmove_base::pace::Pace;
use lastmove_check::{Digits, Int, Subject, int};
use lastmove_rules::kinds::AnyGame;

/// No Fibonacci number or power of 2 past so many bits is sought. Longer numbers defeat machine arithmetic anyway.
const MAX_PLACE_BITS: usize = 1024;
/// So many of the largest Fibonacci numbers are tried, as it is not known at which a rounding error will show.
const FIBONACCI_EDGES: usize = 6;
/// So many of the largest powers of 2 are tried. They test for overflow, which only the largest can cause.
const POWER_EDGES: usize = 2;

/// The Fibonacci numbers, or the powers of a base, up to `high`.
pub fn places_up_to(digits: Digits, high: &Int) -> impl Iterator<Item = Int> {
    digits
        .places()
        .take_while(move |place| place <= high && int::bits(place) <= MAX_PLACE_BITS)
}

/// Distinct heaps from `low` to `high` that a test should have, the most important last: the limits, the ends of a
/// preperiod and of the first period, and the largest powers of 2 and Fibonacci numbers.
pub fn edges(game: &AnyGame, low: &Int, high: &Int, pace: &Pace) -> Vec<Vec<Int>> {
    let width = game.width();
    let mut edges = vec![vec![high.clone(); width], vec![low.clone(); width]];
    for number in period_edges(game, pace) {
        edges.push(vec![number; width]);
    }
    edges.extend(place_edges(width, high));
    edges.push(vec![high - 1; width]);

    let mut distinct: Vec<Vec<Int>> = Vec::new();
    for edge in edges {
        let is_within = edge.iter().all(|number| low <= number && number <= high);
        if is_within && !distinct.contains(&edge) {
            distinct.push(edge);
        }
    }
    distinct.reverse();
    distinct
}

/// The numbers on both sides of the end of a preperiod, and of the first period, for outcomes and for nim-values.
fn period_edges(game: &AnyGame, pace: &Pace) -> Vec<Int> {
    if !game.setup.open.is_empty() {
        return Vec::new();
    }
    let Ok(analysis) = analysis(game, false) else {
        return Vec::new();
    };
    let subjects = if game.has_values() {
        &[Subject::Outcomes, Subject::Values][..]
    } else {
        &[Subject::Outcomes]
    };
    let mut numbers = Vec::new();
    for cycle in subjects.iter().filter_map(|&of| analysis.cycle(of, pace)) {
        for edge in [cycle.preperiod, cycle.end()] {
            numbers.extend([Int::from(edge) - 1, edge.into()]);
        }
    }
    numbers
}

/// Heaps of `width` coordinates at and just below the largest powers of 2, and the largest consecutive Fibonacci
/// numbers. At those, floating-point numbers misjudge the golden ratio.
fn place_edges(width: usize, high: &Int) -> Vec<Vec<Int>> {
    let fibonacci = Vec::from_iter(places_up_to(Digits::Zeckendorf, high));
    let powers = Vec::from_iter(places_up_to(Digits::Base(2), high));
    let mut edges = Vec::new();
    for back in 0..FIBONACCI_EDGES {
        for less in [0u8, 1] {
            if let Some(start) = fibonacci.len().checked_sub(width + back) {
                let consecutive = &fibonacci[start..][..width];
                edges.push(consecutive.iter().map(|number| number - less).collect());
            }
            if back < POWER_EDGES
                && let Some(power) = powers.iter().rev().nth(back)
            {
                edges.push(vec![power - less; width]);
            }
        }
    }
    edges
}
