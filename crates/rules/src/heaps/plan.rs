//! Compiles each move into nested loops.
//!
//! Where the innermost loop runs over a range and everything after it is linear in its name, the loop becomes a
//! *sweep*: its bounds are solved for, and its options are handed over as one arithmetic progression. Another loop over
//! a range gets *columns*, which evaluate the rest of the move for many members at once.

use super::columns::{ColumnId, Columns};
use super::starts_above_zero;
use crate::compile::{Slots, Test};
use crate::number::Number;
use crate::sets::Source;
use crate::term::Term;
use lastmove_check::value::holds;
use lastmove_check::{Clause, Cond, Expr, HeapRules, Heaps, Item, Move, Op, Relation, Target};
use std::cell::RefCell;

/// Columns evaluate every condition for every member, so a loop whose conditions cost this much goes member by member.
const MAX_COLUMNS_COST: u64 = 2000;

/// One move, compiled.
pub struct Plan<N> {
    /// The index of the rule as the user wrote it.
    pub index: usize,
    pub rule: Move,
    /// The coordinates come first.
    pub slots: Slots,
    /// One for each clause, up to the sweep if there is one.
    pub steps: Vec<Step<N>>,
    pub sweep: Option<Sweep<N>>,
    pub columns: Option<LoopColumns<N>>,
    /// The coordinates of all the plain heaps.
    pub coordinates: Vec<Term<N>>,
    /// The first and the last heap of each run in the target.
    pub runs: Vec<(Term<N>, Term<N>)>,
    pub copies: Option<Term<N>>,
}

pub enum Step<N> {
    If(Test<N>),
    For {
        slot: usize,
        set: Vec<Source<N>>,
        /// The next clause lets only the divisors of this through, so factoring may replace the loop.
        dividing: Option<Term<N>>,
    },
}

/// An innermost loop whose options form arithmetic progressions.
pub struct Sweep<N> {
    pub slot: usize,
    pub ranges: Vec<(Term<N>, Option<Term<N>>)>,
    pub guards: Vec<Guard<N>>,
    /// What each of the plan's coordinates gains in one step.
    pub slopes: Vec<Term<N>>,
    /// The guards that keep the targets inside `where`.
    pub domain: Vec<Guard<N>>,
}

/// An innermost loop that is evaluated for many members at once.
pub struct LoopColumns<N> {
    /// Which of the steps is the loop.
    pub depth: usize,
    pub columns: RefCell<Columns>,
    /// The column that says which members give a legal move.
    pub allowed: ColumnId,
    pub coordinates: Vec<ColumnId>,
    /// Each coordinate that is linear in the loop's name, by its index, with its slope.
    pub slopes: Vec<(usize, Term<N>)>,
}

impl<N: Number> LoopColumns<N> {
    /// Columns for the loop at `depth`, whose target has these coordinates. `None` unless they would be faster.
    fn new(
        game: &HeapRules,
        slots: &Slots,
        clauses: &[Clause],
        depth: usize,
        exprs: &[&Expr],
    ) -> Option<LoopColumns<N>> {
        let Clause::For(name, set) = &clauses[depth] else {
            return None;
        };
        if N::COST != 1 || !has_range(set) {
            return None;
        }
        let conds = conditions_of_legality(game, &clauses[depth + 1..], exprs);
        if conds.iter().map(Cond::cost).fold(0, u64::saturating_add) >= MAX_COLUMNS_COST {
            return None;
        }
        let mut columns = Columns::new(slots.clone(), slots.index(name));
        let allowed = columns.all(&conds);
        let coordinates = exprs.iter().map(|expr| columns.expr(expr)).collect();
        if !columns.is_vectorised() {
            return None;
        }
        let mut slopes = Vec::new();
        for (at, expr) in exprs.iter().enumerate() {
            if let Some(slope) = slope(expr, name) {
                slopes.push((at, slots.term(&slope)));
            }
        }
        Some(LoopColumns {
            depth,
            columns: columns.into(),
            allowed,
            coordinates,
            slopes,
        })
    }
}

fn has_range(set: &[Item]) -> bool {
    set.iter().any(|item| matches!(item, Item::Range(..)))
}

/// The coordinates of a target, heap by heap.
fn states_of(game: &HeapRules, exprs: &[&Expr]) -> Vec<Vec<Expr>> {
    let states = exprs.chunks(game.coordinates.len());
    states
        .map(|state| state.iter().copied().cloned().collect())
        .collect()
}

/// What must hold for a move to these coordinates: the `if`s among the clauses, `where` for each heap, and no negative number.
fn conditions_of_legality(game: &HeapRules, clauses: &[Clause], exprs: &[&Expr]) -> Vec<Cond> {
    let mut conds = Vec::new();
    for clause in clauses {
        if let Clause::If(cond) = clause {
            conds.push(cond.clone());
        }
    }
    if let Some(domain) = &game.domain {
        for state in states_of(game, exprs) {
            conds.push(domain.substitute(&game.names(), &state));
        }
    }
    for &expr in exprs {
        conds.push(expr.clone().is(Relation::Ge, Expr::int(0)));
    }
    conds
}

/// A condition of a sweep, in a form that can be solved for the sweep's name.
pub enum Guard<N> {
    /// Does not depend on the sweep's name.
    Once(Test<N>),
    /// A term and its slope.
    NotNegative(Term<N>, Term<N>),
    NotZero(Term<N>, Term<N>),
    /// The name is not in this range.
    Outside(Term<N>, Term<N>),
}

impl<N: Number> Plan<N> {
    pub fn new(game: &HeapRules, index: usize, rule: &Move) -> Plan<N> {
        let rule = without_true_conditions(rule);
        let mut slots = Slots::of_names(game.names());
        for clause in &rule.clauses {
            if let Clause::For(name, _) = clause {
                slots.0.push(name.clone());
            }
        }
        let mut exprs: Vec<&Expr> = Vec::new();
        let mut runs = Vec::new();
        let mut copies = None;
        match &rule.target {
            Target::State(state) => exprs.extend(state),
            Target::Heaps {
                heaps,
                copies: count,
            } => {
                for heap in heaps {
                    match heap {
                        Heaps::State(state) => exprs.extend(state),
                        Heaps::Run(low, high) => runs.push((slots.term(low), slots.term(high))),
                    }
                }
                copies = count.as_ref().map(|count| slots.term(count));
            }
        }
        let mut step_count = rule.clauses.len();
        let mut sweep = None;
        let mut columns = None;
        let last_loop = rule
            .clauses
            .iter()
            .rposition(|clause| matches!(clause, Clause::For(..)));
        if runs.is_empty()
            && copies.is_none()
            && let Some(depth) = last_loop
        {
            sweep = Sweep::new(game, &slots, &rule.clauses[depth..], &exprs);
            if sweep.is_some() {
                step_count = depth;
            } else {
                columns = LoopColumns::new(game, &slots, &rule.clauses, depth, &exprs);
            }
        }
        let steps = (0..step_count)
            .map(|at| Step::new(&slots, &rule.clauses[at], rule.clauses.get(at + 1)))
            .collect();
        let coordinates = exprs.iter().map(|expr| slots.term(expr)).collect();
        Plan {
            index,
            rule,
            slots,
            steps,
            sweep,
            columns,
            coordinates,
            runs,
            copies,
        }
    }
}

impl<N: Number> Step<N> {
    fn new(slots: &Slots, clause: &Clause, next: Option<&Clause>) -> Step<N> {
        match clause {
            Clause::If(cond) => Step::If(slots.test(cond)),
            Clause::For(name, set) => Step::For {
                slot: slots.index(name),
                set: set.iter().map(|item| slots.source(item)).collect(),
                dividing: dividend(name, set, next).map(|whole| slots.term(whole)),
            },
        }
    }
}

/// The rule without the conditions that always hold, or that only say `k >= 1` of a loop over positive numbers.
fn without_true_conditions(rule: &Move) -> Move {
    let mut implied = Vec::new();
    for clause in &rule.clauses {
        if let Clause::For(name, set) = clause
            && set.iter().all(starts_above_zero)
        {
            implied.push(Expr::name(name).is(Relation::Ge, Expr::int(1)));
        }
    }
    let mut rule = rule.clone();
    rule.clauses.retain(|clause| match clause {
        Clause::If(cond) => !implied.contains(cond) && holds(cond, &|_| None) != Ok(true),
        Clause::For(..) => true,
    });
    rule
}

/// The `whole` of `for name in set if whole % name == 0`, where the set is open-ended or depends on the position.
fn dividend<'a>(name: &str, set: &[Item], next: Option<&'a Clause>) -> Option<&'a Expr> {
    let Clause::If(cond) = next? else { return None };
    let first = if let Cond::And(parts) = cond {
        &parts[0]
    } else {
        cond
    };
    let Cond::Compare(Expr::Binary(Op::Mod, whole, part), rest) = first else {
        return None;
    };
    let is_long = |item: &Item| match item {
        Item::Range(low, high) => {
            starts_above_zero(item)
                && low.constant().is_some()
                && high.as_ref().and_then(Expr::constant).is_none()
        }
        other => matches!(other, Item::Primes | Item::Squares),
    };
    let tests_division = **part == Expr::name(name)
        && !whole.mentions(name)
        && rest[0] == (Relation::Eq, Expr::int(0));
    if tests_division && set.iter().all(is_long) {
        Some(whole)
    } else {
        None
    }
}

/// What an expression gains when `name` gains 1, if that is always the same.
pub fn slope(expr: &Expr, name: &str) -> Option<Expr> {
    Some(match expr {
        _ if !expr.mentions(name) => Expr::int(0),
        Expr::Name(_) => Expr::int(1),
        Expr::Neg(a) => Expr::Neg(Box::new(slope(a, name)?)),
        Expr::Binary(op @ (Op::Add | Op::Sub), a, b) => slope(a, name)?.op(*op, slope(b, name)?),
        Expr::Binary(Op::Mul, a, b) if !a.mentions(name) => {
            (**a).clone().op(Op::Mul, slope(b, name)?)
        }
        Expr::Binary(Op::Mul, a, b) if !b.mentions(name) => {
            slope(a, name)?.op(Op::Mul, (**b).clone())
        }
        _ => return None,
    })
}

impl<N: Number> Sweep<N> {
    /// The sweep for the loop that is the first clause. `None` unless the rest, and the target's coordinates, are linear in it.
    fn new(
        game: &HeapRules,
        slots: &Slots,
        clauses: &[Clause],
        coordinates: &[&Expr],
    ) -> Option<Sweep<N>> {
        let Clause::For(name, set) = &clauses[0] else {
            return None;
        };
        if !has_range(set) {
            return None;
        }
        let mut guards = Vec::new();
        for clause in &clauses[1..] {
            let Clause::If(cond) = clause else {
                return None;
            };
            add_guards(cond, name, slots, &Expr::clone, &mut guards)?;
        }
        let mut domain = Vec::new();
        if let Some(cond) = &game.domain {
            let names = game.names();
            for state in states_of(game, coordinates) {
                // Only comparisons are put in terms of the target, so anything else in `where` rules the sweep out.
                if !only_compares(cond) {
                    return None;
                }
                add_guards(
                    cond,
                    name,
                    slots,
                    &|expr| expr.substitute(&names, &state),
                    &mut domain,
                )?;
            }
        }
        let mut ranges = Vec::new();
        for item in set {
            ranges.push(match item {
                Item::Range(low, high) => {
                    (slots.term(low), high.as_ref().map(|high| slots.term(high)))
                }
                Item::Value(value) => (slots.term(value), Some(slots.term(value))),
                _ => return None,
            });
        }
        let mut slopes = Vec::new();
        for expr in coordinates {
            slopes.push(slots.term(&slope(expr, name)?));
        }
        Some(Sweep {
            slot: slots.index(name),
            ranges,
            guards,
            slopes,
            domain,
        })
    }
}

/// Whether the condition is a comparison, or an `and` of comparisons.
fn only_compares(cond: &Cond) -> bool {
    let compares = |cond: &Cond| matches!(cond, Cond::Compare(..));
    match cond {
        Cond::And(parts) => parts.iter().all(compares),
        _ => compares(cond),
    }
}

/// Adds guards that together say the condition, or gives `None` if it has no such form. `rewrite` is applied to both
/// sides of each comparison.
fn add_guards<N: Number>(
    cond: &Cond,
    name: &str,
    slots: &Slots,
    rewrite: &dyn Fn(&Expr) -> Expr,
    guards: &mut Vec<Guard<N>>,
) -> Option<()> {
    let are_fixed = |exprs: Vec<&Expr>| exprs.iter().all(|expr| !expr.mentions(name));
    match cond {
        Cond::And(parts) => parts
            .iter()
            .try_for_each(|part| add_guards(part, name, slots, rewrite, guards))?,
        Cond::Compare(_, rest) => {
            for (left, (relation, right)) in cond.exprs().into_iter().zip(rest) {
                add_comparison(
                    &rewrite(left),
                    *relation,
                    &rewrite(right),
                    name,
                    slots,
                    guards,
                )?;
            }
        }
        _ if are_fixed(cond.exprs()) => guards.push(Guard::Once(slots.test(cond))),
        Cond::Not(inner) => {
            let Cond::In(member, set) = &**inner else {
                return None;
            };
            for item in set {
                let (Item::Value(low @ high) | Item::Range(low, Some(high))) = item else {
                    return None;
                };
                if *member != Expr::name(name) || !are_fixed(item.exprs()) {
                    return None;
                }
                guards.push(Guard::Outside(slots.term(low), slots.term(high)));
            }
        }
        _ => return None,
    }
    Some(())
}

/// Adds the guards for one comparison, or gives `None` if it is not linear in `name`.
fn add_comparison<N: Number>(
    left: &Expr,
    relation: Relation,
    right: &Expr,
    name: &str,
    slots: &Slots,
    guards: &mut Vec<Guard<N>>,
) -> Option<()> {
    // `high - low - least`, and its slope.
    let gap = |high: &Expr, low: &Expr, least: i32| {
        let gap = high
            .clone()
            .op(Op::Sub, low.clone())
            .op(Op::Sub, Expr::int(least));
        Some((slots.term(&gap), slots.term(&slope(&gap, name)?)))
    };
    let exceeds =
        |high, low, least| gap(high, low, least).map(|(gap, slope)| Guard::NotNegative(gap, slope));
    match relation {
        Relation::Ne => {
            let (gap, slope) = gap(left, right, 0)?;
            guards.push(Guard::NotZero(gap, slope));
        }
        Relation::Eq => guards.extend([exceeds(left, right, 0)?, exceeds(right, left, 0)?]),
        Relation::Ge => guards.push(exceeds(left, right, 0)?),
        Relation::Gt => guards.push(exceeds(left, right, 1)?),
        Relation::Le => guards.push(exceeds(right, left, 0)?),
        Relation::Lt => guards.push(exceeds(right, left, 1)?),
    }
    Some(())
}
