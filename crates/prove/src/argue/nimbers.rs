//! Guesses short expressions for nim-values, such as `n mod 4`, `⌊n/2⌋` or `a xor b`.
//!
//! Every expression of a few fixed shapes is tried against the values on the sample, and the shortest that fits is taken.
//! If none fits a game of one heap, a table by remainders is tried.

use super::positions::{CounterExamples, SamplePositions};
use super::rules::each_option;
use super::terms::{self, Feature};
use super::tidy::{length, tidy};
use lastmove_base::pace::Pace;
use lastmove_check::argument::sum;
use lastmove_check::{Convention, Cycle, Digits, Expr, Function, HeapRules, Op, Repeating, Side};
use lastmove_rules::heaps::moves::Moves;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;

/// The longest table, and the largest divisor, that a formula spells out. A longer table is no help to a reader.
const MAX_TABLE: i64 = 40;
/// What may be added to a term before it is divided, and what it may be multiplied by. Each is tried with every term, so
/// they are few.
const SHIFTS: RangeInclusive<i64> = -2..=3;
const FACTORS: RangeInclusive<i64> = 1..=3;
/// A cycle is tried as a table if it lasts for twice its own end and so many heaps more, which weeds out short chance ones.
const SPARE_HEAPS: u64 = 8;

/// The nim-value of each coordinate, if the game is a sum of independent heaps.
pub fn of_heaps(game: &HeapRules, pace: &Pace) -> Option<Vec<Expr>> {
    let mut formulas = Vec::new();
    let mut has_value_above_one = false;
    for heap in &sum::heaps(game)? {
        let sample = SamplePositions::new(heap, &CounterExamples::default());
        let values = nim_values(heap, &sample, pace)?;
        formulas.push(describe(&sample, &values, Digits::Base(2))?);
        has_value_above_one |= values.iter().any(|&value| value > 1);
    }
    // With the values 0 and 1 alone, misère play is a matter of parity, and Ferguson's rule would only hide that.
    if game.convention != Convention::Normal && !has_value_above_one {
        return None;
    }
    Some(formulas)
}

/// The nim-value at each point, for a game of one coordinate. `None` unless every move leads to an earlier point.
fn nim_values(game: &HeapRules, sample: &SamplePositions, pace: &Pace) -> Option<Vec<i64>> {
    let mut moves = Moves::of(game);
    let mut value_of: FxHashMap<i64, i64> = FxHashMap::default();
    for point in &sample.points {
        let mut reached = FxHashSet::default();
        each_option(&mut moves, point, Side::Left, pace, |option| {
            reached.insert(value_of.get(&option[0]).copied());
        })?;
        if reached.contains(&None) {
            return None;
        }
        let mex = (0..).find(|&value| !reached.contains(&Some(value)))?;
        value_of.insert(point[0], mex);
    }
    Some(
        sample
            .points
            .iter()
            .map(|point| value_of[&point[0]])
            .collect(),
    )
}

/// A short expression with these values at the points.
pub fn describe(sample: &SamplePositions, wanted: &[i64], digits: Digits) -> Option<Expr> {
    let exprs = [terms::linear(sample), terms::nonlinear(sample, digits)].concat();
    let features = terms::features(sample, exprs);
    let largest = *wanted.iter().max()?;

    let mut fitting = Vec::new();
    if fits(wanted, |_| largest) {
        fitting.push(Expr::int(largest));
    }
    for feature in &features {
        for shift in SHIFTS {
            for divisor in 1..=MAX_TABLE {
                fitting.extend(fitting_quotients(feature, shift, divisor, wanted, largest));
            }
        }
        fitting.extend(fitting_sums(feature, &features, wanted));
        fitting.extend(fitting_positive_multiples(feature, wanted));
    }
    fitting
        .into_iter()
        .min_by_key(length)
        .or_else(|| by_table(sample, wanted))
}

/// Whether the function gives the wanted value for the index of each point.
fn fits(wanted: &[i64], value_at: impl Fn(usize) -> i64) -> bool {
    (0..wanted.len()).all(|index| value_at(index) == wanted[index])
}

/// With x for `feature + shift` and d for the divisor, those of `x / d`, `(x / d) mod m` and `(x mod p) / d` that give the
/// wanted values. The moduli are those that make `largest` the largest value.
fn fitting_quotients(
    feature: &Feature,
    shift: i64,
    divisor: i64,
    wanted: &[i64],
    largest: i64,
) -> Vec<Expr> {
    let shifted_at = |index: usize| feature.values[index] + shift;
    let shifted = || tidy(&feature.expr.clone().op(Op::Add, Expr::int(shift)));
    let divided = |expr: Expr| match divisor {
        1 => expr,
        _ => expr.op(Op::Div, Expr::int(divisor)),
    };
    let mut fitting = Vec::new();
    if fits(wanted, |index| shifted_at(index).div_euclid(divisor)) {
        fitting.push(divided(shifted()));
    }
    let modulus = largest + 1;
    if fits(wanted, |index| {
        shifted_at(index).div_euclid(divisor).rem_euclid(modulus)
    }) {
        fitting.push(divided(shifted()).op(Op::Mod, Expr::int(modulus)));
    }
    for period in largest * divisor + 1..=modulus * divisor {
        if fits(wanted, |index| {
            shifted_at(index).rem_euclid(period) / divisor
        }) {
            fitting.push(divided(shifted().op(Op::Mod, Expr::int(period))));
        }
    }
    fitting
}

/// Those of `factor * feature + constant`, with or without `± other`, that give the wanted values.
fn fitting_sums(feature: &Feature, others: &[Feature], wanted: &[i64]) -> Vec<Expr> {
    let mut fitting = Vec::new();
    for factor in FACTORS {
        for other in others {
            for sign in [-1, 0, 1] {
                let sum_at =
                    |index: usize| factor * feature.values[index] + sign * other.values[index];
                let constant = wanted[0] - sum_at(0);
                if fits(wanted, |index| sum_at(index) + constant) {
                    let sum = Expr::int(factor)
                        .op(Op::Mul, feature.expr.clone())
                        .op(Op::Add, Expr::int(sign).op(Op::Mul, other.expr.clone()))
                        .op(Op::Add, Expr::int(constant));
                    fitting.push(tidy(&sum));
                }
            }
        }
    }
    fitting
}

/// Those of `max(1, factor * feature)` that give the wanted values.
fn fitting_positive_multiples(feature: &Feature, wanted: &[i64]) -> Vec<Expr> {
    let mut fitting = Vec::new();
    for factor in FACTORS {
        if fits(wanted, |index| (factor * feature.values[index]).max(1)) {
            let multiple = tidy(&Expr::int(factor).op(Op::Mul, feature.expr.clone()));
            fitting.push(Expr::int(1).op(Op::Max, multiple));
        }
    }
    fitting
}

/// For one coordinate: a table by remainders, added to the heap or alone, that gives the wanted values.
fn by_table(sample: &SamplePositions, wanted: &[i64]) -> Option<Expr> {
    let [heap] = &sample.coordinates()[..] else {
        return None;
    };
    let heaps = sample.points.iter().map(|point| point[0]);
    let value_of: FxHashMap<i64, i64> = heaps.zip(wanted.iter().copied()).collect();
    let is_right = |expr: &Expr| sample.values(expr).is_some_and(|values| values == wanted);

    for period in 2..=MAX_TABLE / 2 {
        let Some(sum) = heap_plus_offset(heap, &value_of, period) else {
            continue;
        };
        for expr in [sum.clone(), sum.op(Op::Max, Expr::int(0))] {
            if is_right(&expr) {
                return Some(expr);
            }
        }
    }
    for end in 1..=MAX_TABLE as u64 {
        for period in (1..=end).rev() {
            let preperiod = end - period;
            if let Some(table) = periodic_table(heap, &value_of, Cycle { period, preperiod })
                && is_right(&table)
            {
                return Some(table);
            }
        }
    }
    None
}

/// The heap plus an offset that its remainder picks. The offsets are read from the second period of the values.
fn heap_plus_offset(heap: &Expr, value_of: &FxHashMap<i64, i64>, period: i64) -> Option<Expr> {
    let mut arguments = vec![heap.clone().op(Op::Mod, Expr::int(period))];
    for size in period..2 * period {
        arguments.push(Expr::int(value_of.get(&size)? - size));
    }
    Some(
        heap.clone()
            .op(Op::Add, Expr::Call(Function::Pick, arguments)),
    )
}

/// The expression that repeats the first values with this cycle, if the next values do so too.
fn periodic_table(heap: &Expr, value_of: &FxHashMap<i64, i64>, cycle: Cycle) -> Option<Expr> {
    let value = |size: u64| value_of.get(&(size as i64)).map(|&value| value.into());
    let mut later = cycle.end()..2 * cycle.end() + SPARE_HEAPS;
    if !later.all(|size| value(size) == value(size - cycle.period)) {
        return None;
    }
    let table = Repeating {
        value: &value,
        cycle,
        saltus: &0.into(),
    };
    table.expr(heap.clone())
}
