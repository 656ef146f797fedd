//! Establishes from a game's meaning that it is a finite subtraction game, or a game with a finite code.
//!
//! Each move is unrolled over its constant sets. What is left must take a constant amount and leave up to three
//! parts, under conditions that compare a part, a difference of two parts, or their total with a constant of at
//! most C. No such condition changes when a gap between sorted parts is shortened to C + 1, so trying all parts up
//! to 3(C + 1) decides what the move allows on heaps of every size.

use super::heap_rules::HeapRules;
use super::linear::Linear;
use super::tree::*;
use super::value::{evaluate, holds};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection};
use std::collections::BTreeMap;

/// The longest code, and the most amounts that are tried one by one.
pub const MAX_UNROLLED: usize = 1 << 20;
const MAX_CONSTANT: i64 = 40;
const MAX_STEPS: u64 = 20_000_000;

/// Disjoint ranges of amounts, ends included, ascending and not adjacent.
pub type Takes = Vec<(Int, Int)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// What Left and Right may take. In an impartial game they are equal.
    Subtraction([Takes; 2]),
    /// An impartial game with the digits of a [`Code`]. With `unequal`, two parts must differ, as in Grundy's game.
    Code {
        digits: Vec<u8>,
        unequal: bool,
    },
    Other,
}

impl Shape {
    pub fn of(game: &HeapRules, meter: &Meter) -> Shape {
        Shape::recognise(game, meter).unwrap_or(Shape::Other)
    }

    /// For a theorem, which must not blame the game if it went unrecognised only because the work was stopped.
    pub(crate) fn within(game: &HeapRules, meter: &Meter) -> Result<Shape, Rejection> {
        Shape::recognise(game, meter).map_or_else(|| meter.heed().map(|()| Shape::Other), Ok)
    }

    fn recognise(game: &HeapRules, meter: &Meter) -> Option<Shape> {
        let [Coordinate { name: heap, .. }] = &game.coordinates[..] else {
            return None;
        };
        let everywhere = |cond: &Cond| *cond == Expr::name(heap).is(Relation::Ge, Expr::int(0));
        if !game.domain.iter().all(everywhere) || !game.open.is_empty() {
            return None;
        }
        let mut sets = Vec::new();
        for &side in game.sides() {
            let mut found = Unroller {
                heap,
                meter,
                steps: 0,
                ranges: Vec::new(),
                ways: BTreeMap::new(),
            };
            for rule in game.moves_of(side) {
                found.unroll(rule, &rule.clauses, &mut Vec::new(), &mut Vec::new(), &[])?;
            }
            let mut digits = BTreeMap::new();
            for (taken, ways) in std::mem::take(&mut found.ways) {
                match found.digit(&ways)? {
                    (0, _) => {}
                    (digit, _) if taken < Int::ZERO || (taken.is_zero() && digit & 3 != 0) => {
                        return None;
                    }
                    (3, _) => found.ranges.push((taken.clone(), taken)),
                    other => drop(digits.insert(taken, other)),
                }
            }
            let takes = merged(found.ranges);
            let covered = |t: &Int| {
                takes
                    .get(takes.partition_point(|(_, high)| high < t))
                    .is_some_and(|(low, _)| low <= t)
            };
            digits.retain(|taken, (digit, _)| *digit > 3 || !covered(taken));
            if !digits.is_empty() {
                return if game.partizan {
                    None
                } else {
                    code(&takes, &digits)
                };
            }
            sets.push(takes);
        }
        Some(Shape::Subtraction([sets.first()?.clone(), sets.pop()?]))
    }
}

fn merged(mut ranges: Takes) -> Takes {
    ranges.retain(|(low, high)| low <= high);
    ranges.sort();
    let mut takes: Takes = Vec::new();
    for (low, high) in ranges {
        match takes.last_mut() {
            Some((_, end)) if low <= &*end + 1 => *end = high.max(end.clone()),
            _ => takes.push((low, high)),
        }
    }
    takes
}

fn code(takes: &Takes, others: &BTreeMap<Int, (u8, bool)>) -> Option<Shape> {
    let place = |t: &Int| usize::try_from(t).ok().filter(|&t| t <= MAX_UNROLLED);
    let mut digits = vec![
        0;
        1 + place(
            others
                .keys()
                .chain(takes.iter().map(|(_, high)| high))
                .max()?
        )?
    ];
    for (low, high) in takes {
        digits[place(low)?..=place(high)?].fill(3);
    }
    for (taken, (digit, _)) in others {
        digits[place(taken)?] |= digit;
    }
    let unequal = others.values().any(|(_, unequal)| *unequal);
    let agreed = others
        .values()
        .all(|(digit, flag)| digit & 4 == 0 || *flag == unequal);
    (agreed && !(unequal && digits.iter().any(|digit| digit & 8 != 0)))
        .then_some(Shape::Code { digits, unequal })
}

/// `form relation 0`.
type Constraint = (Linear, Relation);

/// One way to take an amount: how many parts it leaves, and conditions `coefficients · parts + constant relation 0`.
struct Way {
    parts: usize,
    conditions: Vec<([i64; 3], i64, Relation)>,
}

struct Unroller<'a> {
    heap: &'a str,
    meter: &'a Meter<'a>,
    steps: u64,
    ranges: Takes,
    ways: BTreeMap<Int, Vec<Way>>,
}

type Known<'a> = Vec<(&'a str, Int)>;

fn lookup(known: &Known, expr: &Expr) -> Option<Int> {
    let Expr::Name(name) = expr else { return None };
    known
        .iter()
        .find(|(bound, _)| bound == name)
        .map(|(_, value)| value.clone())
}

fn linear(expr: &Expr, known: &Known) -> Option<Linear> {
    Linear::read(expr, &mut |part| {
        evaluate(part, &|e| lookup(known, e))
            .ok()
            .map(Linear::number)
    })
}

/// Adds `x <= limit`, or `x >= limit`, through `min`, `max` and division by a constant.
fn bound(
    x: &Linear,
    upper: bool,
    limit: &Expr,
    known: &Known,
    into: &mut Vec<Constraint>,
) -> Option<()> {
    if let Some(limit) = linear(limit, known) {
        into.push((
            x.clone().plus(-1, &limit),
            if upper { Relation::Le } else { Relation::Ge },
        ));
        return Some(());
    }
    match (limit, upper) {
        (Expr::Binary(Op::Min, a, b), true) | (Expr::Binary(Op::Max, a, b), false) => {
            bound(x, upper, a, known, into)?;
            bound(x, upper, b, known, into)
        }
        (Expr::Binary(Op::Div, a, b), _) => {
            let divisor = b
                .constant()
                .filter(|&b| *b > Int::ZERO && int::bits(b) < 32)?;
            let slack = if upper { Int::ZERO } else { divisor - 1 };
            bound(
                &x.times(divisor.clone()).plus(slack, &Linear::number(1)),
                upper,
                a,
                known,
                into,
            )
        }
        _ => None,
    }
}

/// Adds a condition as constraints. `Some(false)` means that it never holds.
fn constrain(cond: &Cond, known: &Known, into: &mut Vec<Constraint>) -> Option<bool> {
    if let Ok(truth) = holds(cond, &|e| lookup(known, e)) {
        return Some(truth);
    }
    match cond {
        Cond::And(parts) => parts
            .iter()
            .try_fold(true, |all, part| Some(all && constrain(part, known, into)?)),
        Cond::Compare(first, rest) => {
            let mut left = linear(first, known)?;
            for (relation, expr) in rest {
                let right = linear(expr, known)?;
                into.push((left.plus(-1, &right), *relation));
                left = right;
            }
            Some(true)
        }
        _ => None,
    }
}

/// Whether a rule that leaves `left`, the heap less `name`, allows that for every positive value from `least` on.
fn is_plain_take(
    left: &Linear,
    rest: &[Clause],
    name: &str,
    bounds: &[Constraint],
    least: &Int,
) -> bool {
    let positive = [Clause::If(Expr::name(name).is(Relation::Ge, Expr::int(1)))];
    (rest == positive || (rest.is_empty() && *least >= Int::ONE))
        && bounds
            .iter()
            .all(|(form, relation)| *relation == Relation::Le && form.times(-1) == *left)
}

impl<'a> Unroller<'a> {
    fn spend(&mut self, steps: u64) -> Option<()> {
        self.steps = self.steps.saturating_add(steps);
        (self.steps <= MAX_STEPS && self.meter.spend(100 * steps).is_ok()).then_some(())
    }

    /// `known` are the names with constant values, `free` those that range with the heap.
    fn unroll(
        &mut self,
        rule: &Move,
        clauses: &'a [Clause],
        known: &mut Known<'a>,
        free: &mut Vec<&'a str>,
        constraints: &[Constraint],
    ) -> Option<()> {
        let numbers = known
            .iter()
            .map(|(_, value)| value)
            .chain(constraints.iter().map(|(form, _)| &form.constant));
        let size = 1 + numbers
            .map(|number| int::bits(number) as u64 / 64)
            .sum::<u64>();
        let cost: u64 = match clauses.first() {
            None => rule
                .target
                .plain_states()?
                .into_iter()
                .flatten()
                .map(Expr::cost)
                .sum(),
            Some(Clause::If(cond)) => cond.cost(),
            Some(clause) => clause.exprs().into_iter().map(Expr::cost).sum(),
        };
        self.spend(size.saturating_mul(constraints.len() as u64 + cost + 1))?;
        let Some((clause, rest)) = clauses.split_first() else {
            return self.finish(rule, known, free, constraints);
        };
        let (name, set) = match clause {
            Clause::For(name, set) => (name.as_str(), set),
            Clause::If(cond) => {
                let mut constraints = constraints.to_vec();
                let possible = constrain(cond, known, &mut constraints)?;
                return if possible {
                    self.unroll(rule, rest, known, free, &constraints)
                } else {
                    Some(())
                };
            }
        };
        let left = Linear::name(self.heap).plus(-1, &Linear::name(name));
        let takes = match &rule.target {
            Target::State(state) => self
                .spend(state[0].cost())
                .map(|()| Linear::of(&state[0]).as_ref() == Some(&left))?,
            Target::Heaps { .. } => false,
        };
        for item in set {
            let (low, high) = match item {
                Item::Value(value) => (value, Some(value)),
                Item::Range(low, high) => (low, high.as_ref()),
                _ => return None,
            };
            let mut bounds = Vec::new();
            bound(&Linear::name(name), false, low, known, &mut bounds)?;
            high.map_or(Some(()), |high| {
                bound(&Linear::name(name), true, high, known, &mut bounds)
            })?;
            let (fixed, mut moving): (Vec<_>, Vec<_>) = bounds
                .iter()
                .cloned()
                .partition(|(form, _)| form.terms.len() == 1 && form.coefficient(name).is_one());
            let ends = |side| {
                fixed
                    .iter()
                    .filter(move |(_, relation)| *relation == side)
                    .map(|(f, _)| -&f.constant)
            };
            let Some((mut value, last)) = ends(Relation::Ge).max().zip(ends(Relation::Le).min())
            else {
                free.push(name);
                self.unroll(rule, rest, known, free, &[constraints, &bounds].concat())?;
                free.pop();
                continue;
            };
            let unconditional = constraints.is_empty() && free.is_empty();
            if takes && unconditional && is_plain_take(&left, rest, name, &moving, &value) {
                self.ranges.push((value.max(Int::ONE), last));
                continue;
            }
            if &last - &value > Int::from(MAX_UNROLLED) {
                return None;
            }
            moving.extend_from_slice(constraints);
            while value <= last {
                let number = Linear::number(value.clone());
                let here: Vec<_> = moving
                    .iter()
                    .map(|(f, r)| (f.clone().substitute(name, &number), *r))
                    .collect();
                known.push((name, value.clone()));
                self.unroll(rule, rest, known, free, &here)?;
                known.pop();
                value += 1;
            }
        }
        Some(())
    }

    /// Rewrites the constraints in terms of the parts that the move leaves.
    fn finish(
        &mut self,
        rule: &Move,
        known: &Known,
        free: &[&str],
        constraints: &[Constraint],
    ) -> Option<()> {
        const PARTS: [&str; 3] = ["#0", "#1", "#2"];
        let states = rule
            .target
            .plain_states()
            .filter(|states| states.len() <= 3)?;
        let mut parts: Vec<Linear> = states
            .iter()
            .map(|state| linear(&state[0], known))
            .collect::<Option<_>>()?;
        let mut constraints = constraints.to_vec();
        // A move that only one heap has, and that leaves nothing, takes that whole heap.
        if parts.iter().all(|part| *part == Linear::default()) {
            let only = |(form, relation): &&Constraint| {
                *relation == Relation::Eq
                    && form.terms.len() == 1
                    && int::bits(&form.coefficient(self.heap)) == 1
            };
            let (form, _) = constraints.iter().find(only)?;
            parts = vec![form.times(form.coefficient(self.heap))];
        }
        let taken = parts
            .iter()
            .fold(Linear::name(self.heap), |rest, part| rest.plus(-1, part));
        if !taken.terms.is_empty() || free.len() + 1 != parts.len() {
            return None;
        }
        // Each step solves for a name with coefficient ±1, so parts and names determine each other in integers.
        let mut equations: Vec<Linear> = parts
            .iter()
            .zip(PARTS)
            .map(|(p, x)| Linear::name(x).plus(-1, p))
            .collect();
        for &name in free.iter().chain([&self.heap]) {
            let index = equations
                .iter()
                .position(|equation| int::bits(&equation.coefficient(name)) == 1)?;
            let equation = equations.swap_remove(index);
            let solved = Linear::name(name).plus(-equation.coefficient(name), &equation);
            for form in equations
                .iter_mut()
                .chain(constraints.iter_mut().map(|(form, _)| form))
            {
                *form = form.clone().substitute(name, &solved);
            }
        }
        let mut conditions = Vec::new();
        for (form, relation) in constraints {
            let sign = |sign: i8| {
                form.terms
                    .values()
                    .chain([&form.constant])
                    .all(|x| x * sign >= Int::ZERO)
            };
            if (relation == Relation::Ge && sign(1)) || (relation == Relation::Le && sign(-1)) {
                continue;
            }
            let small = |x: &Int| {
                i64::try_from(x)
                    .ok()
                    .filter(|x| (-MAX_CONSTANT..=MAX_CONSTANT).contains(x))
            };
            let [a, b, c] = PARTS.map(|part| small(&form.coefficient(part)));
            conditions.push(([a?, b?, c?], small(&form.constant)?, relation));
        }
        // A condition that follows from x <= y <= z, as the bound 3x <= x + y + z does, adds nothing.
        let ascending = |step| conditions.contains(&(step, 0, Relation::Ge));
        if ascending([-1, 1, 0]) && conditions.contains(&([0, 1, -1], 0, Relation::Le)) {
            conditions.retain(|condition| *condition != ([2, -1, -1], 0, Relation::Le));
        }
        for (coefficients, _, _) in &conditions {
            let used: Vec<i64> = coefficients.iter().copied().filter(|&x| x != 0).collect();
            let difference = used.len() == 2 && used[0] == -used[1];
            let one_sign = used.iter().all(|&x| x > 0) || used.iter().all(|&x| x < 0);
            (difference || one_sign).then_some(())?;
        }
        self.ways.entry(taken.constant).or_default().push(Way {
            parts: parts.len(),
            conditions,
        });
        Some(())
    }

    /// The digit that the ways to take one amount add up to, and whether two parts must differ.
    fn digit(&mut self, ways: &[Way]) -> Option<(u8, bool)> {
        let most = ways.iter().map(|way| way.parts).max()?;
        let constants = ways
            .iter()
            .flat_map(|way| &way.conditions)
            .map(|(_, constant, _)| constant.abs());
        let limit = most as i64 * (constants.max().unwrap_or(0) + 1);
        let size = |parts: usize| if most >= parts { limit } else { 0 };
        let work: usize = ways.iter().map(|way| 1 + way.conditions.len()).sum();
        // Classes 0 to 3 count the non-empty parts; class 4 is two equal parts.
        let mut allowed = [None; 5];
        for x in 0..=limit {
            for y in 0..=x.min(size(2)) {
                for z in 0..=y.min(size(3)) {
                    self.spend(work as u64)?;
                    let count = [x, y, z].iter().filter(|&&part| part > 0).count();
                    let orders = [
                        [x, y, z],
                        [y, x, z],
                        [x, z, y],
                        [y, z, x],
                        [z, x, y],
                        [z, y, x],
                    ];
                    let legal = ways
                        .iter()
                        .any(|way| orders.iter().any(|parts| way.allows(parts)));
                    let class = if count == 2 && x == y { 4 } else { count };
                    (*allowed[class].get_or_insert(legal) == legal).then_some(())?;
                }
            }
        }
        let allowed = allowed.map(|legal| legal == Some(true));
        let digit = (0..4).map(|class| u8::from(allowed[class]) << class).sum();
        (allowed[2] || !allowed[4]).then_some((digit, allowed[2] && !allowed[4]))
    }
}

impl Way {
    fn allows(&self, parts: &[i64; 3]) -> bool {
        parts[self.parts..].iter().all(|&part| part == 0)
            && self
                .conditions
                .iter()
                .all(|(coefficients, constant, relation)| {
                    relation.holds(
                        &(constant
                            + coefficients
                                .iter()
                                .zip(parts)
                                .map(|(a, x)| a * x)
                                .sum::<i64>()),
                        &0,
                    )
                })
    }
}
