//! Short expressions for nim-values.

use super::cloud::{Cloud, Lessons, each_option};
use super::terms::{self, Feature};
use super::tidy::{length, tidy};
use lastmove_base::pace::Pace;
use lastmove_check::argument::sum;
use lastmove_check::{Convention, Cycle, Digits, Expr, Function, HeapRules, Op, Repeating, Side};
use lastmove_rules::heaps::moves::Moves;
use rustc_hash::{FxHashMap, FxHashSet};

/// The longest period, and the largest modulus, that a formula spells out.
const MAX_TABLE: i64 = 40;

/// The nim-value of each coordinate, if the game is a sum of independent heaps.
pub fn of_heaps(game: &HeapRules, pace: &Pace) -> Option<Vec<Expr>> {
    let (values, largest): (Vec<Expr>, Vec<i64>) = sum::heaps(game)?
        .iter()
        .map(|heap| of_heap(heap, pace))
        .collect::<Option<_>>()?;
    // With the values 0 and 1 alone, misère play is a matter of parity, and Ferguson's rule would only hide that.
    (game.convention == Convention::Normal || largest.iter().any(|&value| value > 1))
        .then_some(values)
}

/// For a game of one coordinate that every move lowers. Also gives the largest value that it met.
fn of_heap(game: &HeapRules, pace: &Pace) -> Option<(Expr, i64)> {
    let (cloud, mut moves) = (Cloud::new(game, &Lessons::default()), Moves::of(game));
    let mut known: FxHashMap<i64, i64> = FxHashMap::default();
    for point in &cloud.points {
        let mut options = FxHashSet::default();
        each_option(&mut moves, point, Side::Left, pace, |heap| {
            options.insert(known.get(&heap[0]).copied());
        })?;
        known.insert(
            point[0],
            (0..)
                .find(|&value| !options.contains(&Some(value)))
                .filter(|_| !options.contains(&None))?,
        );
    }
    describe(
        &cloud,
        &Vec::from_iter(cloud.points.iter().map(|point| known[&point[0]])),
        Digits::Base(2),
    )
    .zip(known.into_values().max())
}

/// A short expression with these values at the points.
pub fn describe(cloud: &Cloud, wanted: &[i64], digits: Digits) -> Option<Expr> {
    let features = terms::features(
        cloud,
        [terms::linear(cloud), terms::bent(cloud, digits)].concat(),
    );
    let fits =
        |value: &dyn Fn(usize) -> i64| (0..wanted.len()).all(|index| value(index) == wanted[index]);
    let (largest, mut found) = (*wanted.iter().max()?, Vec::new());
    found.extend(fits(&|_| largest).then(|| Expr::int(largest)));
    for Feature { expr, values, .. } in &features {
        let unless = |expr: Expr, op, by: i64, idle| {
            if by == idle {
                expr
            } else {
                expr.op(op, Expr::int(by))
            }
        };
        for (shift, divisor) in
            (-2..=3).flat_map(|shift| (1..=MAX_TABLE).map(move |divisor| (shift, divisor)))
        {
            let moved = || tidy(&expr.clone().op(Op::Add, Expr::int(shift)));
            let quotient = |index: usize| (values[index] + shift).div_euclid(divisor);
            found.extend(fits(&quotient).then(|| unless(moved(), Op::Div, divisor, 1)));
            let wrapped =
                || unless(moved(), Op::Div, divisor, 1).op(Op::Mod, Expr::int(largest + 1));
            found.extend(fits(&|index| quotient(index).rem_euclid(largest + 1)).then(wrapped));
            for period in largest * divisor + 1..=(largest + 1) * divisor {
                let block = || unless(moved().op(Op::Mod, Expr::int(period)), Op::Div, divisor, 1);
                found.extend(
                    fits(&|index| (values[index] + shift).rem_euclid(period) / divisor).then(block),
                );
            }
        }
        for (factor, other) in
            (1..=3).flat_map(|factor| features.iter().map(move |other| (factor, other)))
        {
            for sign in [-1, 0, 1] {
                let own = |index: usize| factor * values[index] + sign * other.values[index];
                let constant = wanted[0] - own(0);
                let whole = || {
                    let both = Expr::int(factor)
                        .op(Op::Mul, expr.clone())
                        .op(Op::Add, Expr::int(sign).op(Op::Mul, other.expr.clone()));
                    tidy(&both.op(Op::Add, Expr::int(constant)))
                };
                found.extend(fits(&|index| own(index) + constant).then(whole));
            }
        }
        for factor in 1..=3 {
            let scaled =
                || Expr::int(1).op(Op::Max, tidy(&Expr::int(factor).op(Op::Mul, expr.clone())));
            found.extend(fits(&|index| (factor * values[index]).max(1)).then(scaled));
        }
    }
    found
        .into_iter()
        .min_by_key(length)
        .or_else(|| by_table(cloud, wanted))
}

/// For one coordinate: a table by remainders, alone or added to the heap.
fn by_table(cloud: &Cloud, wanted: &[i64]) -> Option<Expr> {
    let [heap] = &cloud.here()[..] else {
        return None;
    };
    let known: FxHashMap<i64, i64> = cloud
        .points
        .iter()
        .map(|point| point[0])
        .zip(wanted.iter().copied())
        .collect();
    let fits = |expr: &Expr| cloud.values(expr).is_some_and(|values| values == wanted);
    let shifted = |period: i64| {
        let offsets = (period..2 * period)
            .map(|n| Some(Expr::int(known.get(&n)? - n)))
            .collect::<Option<Vec<_>>>()?;
        let pick = Expr::Call(
            Function::Pick,
            [vec![heap.clone().op(Op::Mod, Expr::int(period))], offsets].concat(),
        );
        let sum = heap.clone().op(Op::Add, pick);
        [sum.clone(), sum.op(Op::Max, Expr::int(0))]
            .into_iter()
            .find(fits)
    };
    let value = |n: u64| known.get(&(n as i64)).map(|&value| value.into());
    let repeats = |cycle: &Cycle| {
        (cycle.end()..2 * cycle.end() + 8).all(|n| value(n) == value(n - cycle.period))
    };
    let cycles = (1..=MAX_TABLE as u64).flat_map(|end| {
        (1..=end).rev().map(move |period| Cycle {
            period,
            preperiod: end - period,
        })
    });
    let tables = cycles.filter(repeats).filter_map(|cycle| {
        Repeating {
            value: &value,
            cycle,
            saltus: &0.into(),
        }
        .expr(heap.clone())
    });
    (2..=MAX_TABLE / 2)
        .find_map(shifted)
        .or_else(|| tables.into_iter().find(fits))
}
