//! Guesses other digits for a game on two heaps whose lost pairs lie along two lines, as in the kin of Wythoff's game.
//!
//! Appending a zero multiplies a number by about the root of the digits' recurrence. So the digits are those whose root is the
//! slope of the line.
use super::sample::Sample;
use lastmove_check::{Digits, Side, Subject};
use std::collections::BTreeSet;

/// The largest digit. With more, an automaton could not read enough numbers at once.
const MAX_DIGIT: u8 = 5;
/// Fewer lost pairs show no slope.
const LEAST_PAIRS: usize = 6;
/// A pair lies at most so far from the line, in units of its slope.
const MAX_DISTANCE: f64 = 1.5;

/// The lost pairs of the sample, each with its smaller heap first.
fn lost_pairs(sample: &Sample) -> BTreeSet<(i64, i64)> {
    let lost = sample
        .positions()
        .filter(|(_, entry)| entry.outcome(Side::Left).is_lost());
    lost.map(|(point, _)| (point[0].min(point[1]), point[0].max(point[1])))
        .collect()
}

fn root(times: u8, plus: u8) -> f64 {
    let times = f64::from(times);
    (times + (times * times + 4.0 * f64::from(plus)).sqrt()) / 2.0
}

/// The digits whose root fits the slope best, if all lost pairs are close to that.
pub fn digits(sample: &Sample) -> Option<Digits> {
    if sample.width != 2 || sample.of != Subject::Outcomes {
        return None;
    }
    let pairs = lost_pairs(sample);
    let distance = |slope: f64| {
        let each = pairs
            .iter()
            .map(|&(low, high)| (high as f64 / slope - low as f64).abs());
        each.fold(0.0, f64::max)
    };
    let (times, plus) = (1..=MAX_DIGIT)
        .flat_map(|times| (1..=times).map(move |plus| (times, plus)))
        .min_by(|a, b| distance(root(a.0, a.1)).total_cmp(&distance(root(b.0, b.1))))?;
    let fits =
        pairs.len() >= LEAST_PAIRS && times > 1 && distance(root(times, plus)) <= MAX_DISTANCE;
    fits.then_some(Digits::Recurrence { times, plus })
}
