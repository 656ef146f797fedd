//! The numbers of test files: random ones, and those at which programs go wrong.

use crate::analysis::analysis;
use lastmove_base::pace::Pace;
use lastmove_check::{Digits, Int, Subject, int};
use lastmove_rules::kinds::AnyGame;

/// No Fibonacci number or power of 2 past so many bits is sought. Longer numbers defeat machine arithmetic anyway.
const MAX_PLACE_BITS: usize = 1024;

/// The Fibonacci numbers, or the powers of a base, up to `high`.
pub fn places_up_to(digits: Digits, high: &Int) -> impl Iterator<Item = Int> {
    digits
        .places()
        .take_while(move |place| place <= high && int::bits(place) <= MAX_PLACE_BITS)
}

/// The limits, the ends of a preperiod and of the first period, and the largest powers of 2 and Fibonacci numbers. At
/// the last, floating-point numbers misjudge the golden ratio.
pub fn edges(game: &AnyGame, (low, high): &(Int, Int), pace: &Pace) -> Vec<Vec<Int>> {
    let (width, mut numbers) = (game.width(), vec![high.clone(), low.clone()]);
    let subjects = if game.has_values() {
        &[Subject::Outcomes, Subject::Values][..]
    } else {
        &[Subject::Outcomes]
    };
    if game.setup.open.is_empty()
        && let Ok(analysis) = analysis(game, false)
    {
        for cycle in subjects.iter().filter_map(|&of| analysis.cycle(of, pace)) {
            for edge in [cycle.preperiod, cycle.end()] {
                numbers.extend([Int::from(edge) - 1, edge.into()]);
            }
        }
    }
    let mut edges = Vec::from_iter(numbers.into_iter().map(|number| vec![number; width]));
    let places = |digits: Digits| Vec::from_iter(places_up_to(digits, high));
    let (fibonacci, powers) = (places(Digits::Zeckendorf), places(Digits::Base(2)));
    for back in 0..6 {
        for less in [0u8, 1] {
            let start = fibonacci.len().checked_sub(width + back);
            edges.extend(start.map(|start| {
                fibonacci[start..][..width]
                    .iter()
                    .map(|own| own - less)
                    .collect()
            }));
            edges.extend(
                powers
                    .iter()
                    .rev()
                    .nth(back)
                    .filter(|_| back < 2)
                    .map(|own| vec![own - less; width]),
            );
        }
    }
    edges.push(vec![high - 1; width]);
    let mut distinct: Vec<Vec<Int>> = Vec::new();
    for edge in edges
        .into_iter()
        .filter(|edge| edge.iter().all(|own| low <= own && own <= high))
    {
        distinct.extend((!distinct.contains(&edge)).then_some(edge));
    }
    distinct.reverse();
    distinct
}
