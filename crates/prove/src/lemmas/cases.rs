//! Turns good moves from small positions into a few cases, such as "if n is even and n ≥ 4, leave (n-2)/2 twice".
//!
//! One position is the *example* for a case. Each way to write its move in the coordinates is tried on all positions. The
//! condition starts as all the simple tests that the example passes, and loses each that is not needed.

use super::heap_sample::{HeapSample, Leaving};
use crate::argue::mask::Mask;
use crate::argue::positions::{Point, SamplePositions};
use crate::argue::tidy::{length, tidy};
use lastmove_check::lemmas::MoveCase;
use lastmove_check::{Cond, Expr, Int, Op, Relation::*, value};
use std::cmp::Reverse;

/// More cases are no short argument.
const MAX_CASES: usize = 6;
/// No larger number stands in a move or a test. A larger one would fit the small positions by chance.
const MAX_CONSTANT: i64 = 7;
/// The ways to write one move multiply with each of its numbers.
const MAX_TARGETS: usize = 256;
/// So many of the example's good moves are tried.
const MAX_EXAMPLE_MOVES: usize = 4;

/// Cases that give one of its `good` moves to each position of `wanted`, as far as [`MAX_CASES`] go. Each comes with the
/// positions to which it applies. Where the cases cannot do without a condition that is `given`, they repeat it.
pub fn cover(
    sample: &HeapSample,
    good: &[Vec<Leaving>],
    wanted: &Mask,
    given: Option<&Cond>,
) -> Vec<(MoveCase, Mask)> {
    let positions = &sample.positions;
    let mut open = wanted.clone();
    let mut cases = Vec::new();
    let mut failures = 0;
    while cases.len() < MAX_CASES && failures < MAX_CASES {
        // The middle one is far from the exceptions at the start, and from the edge of the sample.
        let Some(example) = open.indices().nth(open.count() / 2) else {
            break;
        };
        let point = &positions.points[example];
        let mut found = Vec::new();
        for to in good[example]
            .iter()
            .take(MAX_EXAMPLE_MOVES)
            .flat_map(|heaps| targets(positions, point, heaps))
        {
            let works = where_good(sample, good, &to);
            // The user's own condition is kept where one move serves all of it.
            if let Some(given) = given
                && positions.holding(given).without(&works).is_empty()
            {
                found.push((
                    MoveCase {
                        when: given.clone(),
                        to,
                    },
                    works,
                ));
                continue;
            }
            let example = Vec::from_iter(point.iter().copied().map(Int::from));
            if let Some(when) = condition(positions, &example, &works, None)
                .or_else(|| condition(positions, &example, &works, Some(given?)))
            {
                found.push((MoveCase { when, to }, works));
            }
        }
        let applies = |case: &MoveCase| positions.holding(&case.when);
        let size = |case: &MoveCase| case.to.iter().flatten().map(length).sum::<usize>();
        let Some((case, _)) = found
            .into_iter()
            .min_by_key(|(case, _)| (Reverse(applies(case).shared(&open)), size(case)))
        else {
            open = open.without(&positions.such(|other| other == point));
            failures += 1;
            continue;
        };
        let covered = applies(&case);
        open = open.without(&covered);
        cases.retain(|(_, earlier): &(_, Mask)| !earlier.without(&covered).is_empty());
        cases.push((plainly(positions, case, &covered), covered));
    }
    cases
}

/// The same case, in which a coordinate that has only one value is written as that, and each lower bound is reached.
fn plainly(positions: &SamplePositions, case: MoveCase, covered: &Mask) -> MoveCase {
    let MoveCase { when, mut to } = case;
    let mut tests = when.conjuncts().to_vec();
    for (index, test) in when.conjuncts().iter().enumerate() {
        let Cond::Compare(Expr::Name(name), links) = test else {
            continue;
        };
        let [(Eq, size @ Expr::Int(_))] = &links[..] else {
            continue;
        };
        let size = std::slice::from_ref(size);
        for other in (0..tests.len()).filter(|&other| other != index) {
            tests[other] = tests[other].substitute(&[name], size);
        }
        for number in to.iter_mut().flatten() {
            *number = tidy(&number.substitute(&[name], size));
        }
    }

    let covered = positions.only(covered);
    for test in &mut tests {
        if let Cond::Compare(name @ Expr::Name(_), links) = test
            && let [(Ge | Gt, Expr::Int(_))] = links[..]
            && let Some(least) = covered
                .values(name)
                .and_then(|values| values.into_iter().min())
        {
            *links = vec![(Ge, Expr::int(least))];
        }
    }
    MoveCase {
        when: Cond::all(tests).unwrap_or(when),
        to,
    }
}

/// The positions from which the move to these heaps is a good one.
fn where_good(sample: &HeapSample, good: &[Vec<Leaving>], to: &[Vec<Expr>]) -> Mask {
    let heaps = Vec::from_iter(
        to.iter()
            .map(|heap| Vec::from_iter(heap.iter().map(|expr| sample.evaluator(expr)))),
    );
    let at = |point: &Point| {
        heaps
            .iter()
            .map(|heap| heap.iter().map(|value| value(point)).collect())
            .collect::<Option<Leaving>>()
    };
    let points = sample.positions.points.iter().zip(good);
    points
        .map(|(point, good)| {
            !good.is_empty() && at(point).is_some_and(|heaps| good.contains(&heaps))
        })
        .collect()
}

/// The ways to write a move in the coordinates of its position. Equal heaps are written alike.
fn targets(positions: &SamplePositions, point: &Point, heaps: &Leaving) -> Vec<Vec<Vec<Expr>>> {
    let mut targets: Vec<Vec<Vec<Expr>>> = vec![Vec::new()];
    for (index, heap) in heaps.iter().enumerate() {
        if let Some(twin) = heaps[..index].iter().position(|earlier| earlier == heap) {
            targets
                .iter_mut()
                .for_each(|target| target.push(target[twin].clone()));
            continue;
        }
        targets
            .iter_mut()
            .for_each(|target| target.push(Vec::new()));
        for (axis, &size) in heap.iter().enumerate() {
            let ways = spellings(positions, point, axis, size);
            let longer = targets.iter().flat_map(|target| {
                ways.iter().map(move |way| {
                    let mut target = target.clone();
                    target[index].push(way.clone());
                    target
                })
            });
            targets = longer.take(MAX_TARGETS).collect();
        }
    }
    targets
}

/// Expressions that have this value at the point, for the coordinate `axis` of a heap.
fn spellings(positions: &SamplePositions, point: &Point, axis: usize, size: i64) -> Vec<Expr> {
    let coordinates = positions.coordinates();
    let less = |name: &Expr, amount: i64| tidy(&name.clone().op(Op::Sub, Expr::int(amount)));
    let mut ways = Vec::new();
    for other in [axis]
        .into_iter()
        .chain((0..point.len()).filter(|&other| other != axis))
    {
        let taken = point[other] - size;
        if taken == 0 || (other == axis && (1..=MAX_CONSTANT).contains(&taken)) {
            ways.push(less(&coordinates[other], taken));
        }
    }
    let before_halving = point[axis].saturating_sub(size.saturating_mul(2));
    if (0..=MAX_CONSTANT).contains(&before_halving) {
        ways.push(less(&coordinates[axis], before_halving).op(Op::Div, Expr::int(2)));
    }
    for other in (0..point.len()).filter(|&other| other != axis && point[other] == before_halving) {
        ways.push(
            coordinates[axis]
                .clone()
                .op(Op::Sub, coordinates[other].clone())
                .op(Op::Div, Expr::int(2)),
        );
    }
    if size <= MAX_CONSTANT {
        ways.push(Expr::int(size));
    }
    ways
}

/// A short condition that holds at the example, and in the sample only where `allowed`. It may start with a `given` one.
pub fn condition(
    positions: &SamplePositions,
    example: &[Int],
    allowed: &Mask,
    given: Option<&Cond>,
) -> Option<Cond> {
    let coordinates = positions.coordinates();
    let lookup = |part: &Expr| {
        coordinates
            .iter()
            .position(|name| name == part)
            .map(|axis| example[axis].clone())
    };
    let mut tests = simple_tests(&coordinates);
    tests.retain(|test| value::holds(test, &lookup) == Ok(true));
    let mut tests = Vec::from_iter(
        tests
            .into_iter()
            .map(|test| (positions.holding(&test), test)),
    );
    let forbidden = given
        .map_or(positions.all(), |given| positions.holding(given))
        .without(allowed);
    let suffices = |tests: &[(Mask, Cond)]| {
        tests
            .iter()
            .fold(forbidden.clone(), |left, (passed, _)| left.and(passed))
            .is_empty()
    };
    if !suffices(&tests) {
        return None;
    }
    let mut index = 0;
    while index < tests.len() {
        let test = tests.remove(index);
        if !suffices(&tests) {
            tests.insert(index, test);
            index += 1;
        }
    }
    let always = coordinates[0].clone().is(Ge, Expr::int(0));
    Some(
        Cond::all(
            given
                .cloned()
                .into_iter()
                .chain(tests.into_iter().rev().map(|(_, test)| test)),
        )
        .unwrap_or(always),
    )
}

/// The tests that a condition may have. Those that say most come first, as they are the first to be dropped.
fn simple_tests(coordinates: &[Expr]) -> Vec<Cond> {
    let mut tests = Vec::new();
    let mut with_each =
        |test: &dyn Fn(Expr) -> Cond| tests.extend(coordinates.iter().rev().cloned().map(test));
    let has_remainder = |modulus: i64, rest: i64| {
        move |name: Expr| name.op(Op::Mod, Expr::int(modulus)).is(Eq, Expr::int(rest))
    };
    for modulus in [4, 3] {
        (0..modulus).for_each(|rest| with_each(&has_remainder(modulus, rest)));
    }
    for bound in 0..=MAX_CONSTANT {
        with_each(&|name| name.is(Le, Expr::int(bound)));
    }
    for bound in (1..=MAX_CONSTANT).rev() {
        with_each(&|name| name.is(Ge, Expr::int(bound)));
    }
    (0..2).for_each(|rest| with_each(&has_remainder(2, rest)));
    let mut of_pairs = Vec::new();
    for (index, second) in coordinates.iter().enumerate() {
        for first in &coordinates[..index] {
            of_pairs.extend(
                [Eq, Lt, Gt, Le, Ge].map(|relation| first.clone().is(relation, second.clone())),
            );
            of_pairs.extend(
                (0..2)
                    .map(|rest| has_remainder(2, rest)(first.clone().op(Op::Sub, second.clone()))),
            );
        }
    }
    // Equations go last of the tests on one coordinate, so that `ring = 0` is kept rather than `ring ≤ 0`.
    let equations = (0..=MAX_CONSTANT).flat_map(|size| {
        coordinates
            .iter()
            .map(move |name| name.clone().is(Eq, Expr::int(size)))
    });
    let (of_flags, of_sizes): (Vec<_>, Vec<_>) = equations.partition(|equation| {
        equation.exprs()[1]
            .constant()
            .is_some_and(|size| *size <= Int::ONE)
    });
    let (strict, loose): (Vec<_>, Vec<_>) = of_pairs
        .into_iter()
        .partition(|test| matches!(test, Cond::Compare(Expr::Binary(..), _)));
    [of_sizes, strict, tests, loose, of_flags].concat()
}
