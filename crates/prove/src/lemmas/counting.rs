//! Looks for a weight of heaps whose total each move lowers by 1, or by an odd amount.

use super::LemmaSearch;
use super::heap_sample::HeapSample;
use crate::argue::hypothesis::describe;
use crate::argue::mask::Mask;
use crate::argue::tidy::tidy;
use lastmove_base::pace::Pace;
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::counting::CountingProof;
use lastmove_check::{Cond, Digits, Expr, Op, Relation, Verified};
use std::ops::RangeInclusive;

/// What may be added to a term, and what it may then be divided by.
const SHIFTS: [i64; 7] = [0, -1, -2, 1, -3, -4, 2];
const DIVISORS: RangeInclusive<i64> = 1..=3;
/// Up to so many heaps without a move are listed.
const MAX_LISTED: usize = 4;

impl LemmaSearch<'_> {
    /// A theorem by counting the moves. Without `by_parity`, the game must last a fixed number of moves.
    pub fn counting(&self, by_parity: bool, pace: &Pace) -> Option<Verified> {
        let sample = HeapSample::new(self, pace)?;
        let coordinates = &sample.positions.coordinates()[..self.tree.position.len()];
        // An empty heap often weighs -1, so it has to be left out.
        let is_positive = Cond::all(
            coordinates
                .iter()
                .map(|name| name.clone().is(Relation::Ge, Expr::int(1))),
        );
        for exact in [true, false]
            .into_iter()
            .filter(|&exact| exact || by_parity)
        {
            for within in [None, is_positive.clone()] {
                let Some(weight) = weights(coordinates)
                    .into_iter()
                    .find(|weight| counts(&sample, weight, within.as_ref(), exact))
                else {
                    continue;
                };
                let stuck = stuck(&sample, within.as_ref(), pace)?;
                let proof = CountingProof {
                    within,
                    weight,
                    exact,
                    stuck,
                    measure: sample.measure.clone(),
                };
                if let Some(theorem) = self.certify(LemmaProof::Counting(proof), pace) {
                    return Some(theorem);
                }
            }
        }
        None
    }
}

/// The weights that are tried, the simplest first.
fn weights(coordinates: &[Expr]) -> Vec<Expr> {
    let mut terms = coordinates.to_vec();
    if coordinates.len() > 1 {
        terms.extend(
            [Op::Add, Op::Mul, Op::Min, Op::Max]
                .into_iter()
                .filter_map(|op| {
                    coordinates
                        .iter()
                        .cloned()
                        .reduce(|all, next| all.op(op, next))
                }),
        );
    }
    let mut weights = Vec::new();
    for divisor in DIVISORS {
        for term in &terms {
            for shift in SHIFTS {
                let shifted = tidy(&term.clone().op(Op::Add, Expr::int(shift)));
                weights.push(if divisor == 1 {
                    shifted
                } else {
                    shifted.op(Op::Div, Expr::int(divisor))
                });
            }
        }
    }
    weights
}

/// Whether the weight meets the premises on the sample.
fn counts(sample: &HeapSample, weight: &Expr, within: Option<&Cond>, exact: bool) -> bool {
    let weigh = sample.evaluator(weight);
    let within = within.map(|within| sample.positions.slots().test::<i64>(within));
    let is_within = |point: &[i64]| {
        within
            .as_ref()
            .is_none_or(|test| test.holds(point) == Ok(true))
    };
    let is = |amount: Option<i64>, wanted: i64| {
        amount.is_some_and(|amount| {
            if exact {
                amount == wanted
            } else {
                amount.rem_euclid(2) == wanted
            }
        })
    };
    let mut positions = sample
        .positions
        .points
        .iter()
        .zip(&sample.options)
        .filter(|(point, _)| is_within(point));
    positions.all(|(point, options)| {
        let fall = |heaps: &Vec<_>| {
            heaps.iter().try_fold(weigh(point)?, |fall: i64, heap| {
                fall.checked_sub(weigh(heap)?)
            })
        };
        let moves_fit = options
            .iter()
            .all(|heaps| heaps.iter().all(|heap| is_within(heap)) && is(fall(heaps), 1));
        moves_fit && (!options.is_empty() || is(weigh(point), 0))
    })
}

/// A condition for the heaps without a move, among those that the theorem is about.
fn stuck(sample: &HeapSample, within: Option<&Cond>, pace: &Pace) -> Option<Cond> {
    let covered = within.map_or(sample.positions.all(), |within| {
        sample.positions.holding(within)
    });
    let positions = sample.positions.only(&covered);
    let stuck: Mask = covered
        .indices()
        .map(|index| sample.options[index].is_empty())
        .collect();
    if (1..=MAX_LISTED).contains(&stuck.count()) {
        return positions.listed(&stuck);
    }
    describe(&sample.game, &positions, &stuck, Digits::Base(2), pace)
}
