//! Splits a move at each `min` and `max` in its target, where that turns its innermost loop into sweeps.
//!
//! A move to `min(a, k)` becomes a move to `a` if `a <= k`, and a move to `k` if `a > k`. Both are linear in k.

use super::plan::{Plan, slope};
use crate::number::Number;
use lastmove_check::{Clause, Expr, HeapRules, Heaps, Move, Op, Relation, Target};

/// Each `min` or `max` may double the cases, and each case is walked at every position. This allows three.
const MAX_CASES: usize = 8;

/// The cases of the rule if each of them can be swept, and otherwise the rule itself.
pub fn split<N: Number>(game: &HeapRules, rule: &Move) -> Vec<Move> {
    let Some(Clause::For(name, _)) = rule
        .clauses
        .iter()
        .rfind(|clause| matches!(clause, Clause::For(..)))
    else {
        return vec![rule.clone()];
    };
    let mut open = vec![rule.clone()];
    let mut cases = Vec::new();
    while open.len() + cases.len() <= MAX_CASES
        && let Some(case) = open.pop()
    {
        match [true, false].map(|first| choose(&case, name, first)) {
            [Some(first), Some(second)] => open.extend([second, first]),
            _ => cases.push(case),
        }
    }
    let sweeps = |case: &Move| Plan::<N>::new(game, 0, case).sweep.is_some();
    if open.is_empty() && cases.len() > 1 && cases.iter().all(sweeps) {
        cases
    } else {
        vec![rule.clone()]
    }
}

/// The case in which the first `min` or `max` that depends on `name` is its first argument, or its second.
fn choose(rule: &Move, name: &str, first: bool) -> Option<Move> {
    let mut case = rule.clone();
    let states = match &mut case.target {
        Target::State(state) => vec![state],
        Target::Heaps { heaps, .. } => heaps
            .iter_mut()
            .filter_map(|heap| match heap {
                Heaps::State(state) => Some(state),
                Heaps::Run(..) => None,
            })
            .collect(),
    };
    let choice = states
        .into_iter()
        .flatten()
        .find_map(|expr| first_choice(expr, name))?;
    let Expr::Binary(op, a, b) = choice.clone() else {
        return None;
    };
    let (lower, upper) = if op == Op::Min {
        (a.clone(), b.clone())
    } else {
        (b.clone(), a.clone())
    };
    *choice = if first { *a } else { *b };
    let relation = if first { Relation::Le } else { Relation::Gt };
    case.clauses.push(Clause::If(lower.is(relation, *upper)));
    Some(case)
}

/// The first `min` or `max` in the expression that depends on `name`, and whose arguments are linear in it.
fn first_choice<'a>(expr: &'a mut Expr, name: &str) -> Option<&'a mut Expr> {
    let linear = |expr: &Expr| slope(expr, name).is_some();
    if matches!(&*expr, Expr::Binary(Op::Min | Op::Max, a, b) if expr.mentions(name) && linear(a) && linear(b))
    {
        return Some(expr);
    }
    match expr {
        Expr::Neg(a) => first_choice(a, name),
        Expr::Binary(_, a, b) => first_choice(a, name).or_else(|| first_choice(b, name)),
        _ => None,
    }
}
