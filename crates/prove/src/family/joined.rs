//! Joins the cases of a verified family into one expression, or one list of moves.
//!
//! An expression has no `if`. So a condition becomes an *indicator*, which is 1 where it holds and 0 elsewhere, and that picks
//! between two numbers: "x if a > b, and else y" is `pick(min(1, max(0, a - b)), y, x)`.

use lastmove_check::argument::Case;
use lastmove_check::models::law::{CaseLaw, LawFormula, Piece, REMAINDER};
use lastmove_check::{CaseLaws, Cond, Expr, Function, Item, Linear, Op, Relation, Side};

/// The indicator of the opposite condition.
fn not(indicator: Expr) -> Expr {
    Expr::int(1).op(Op::Sub, indicator)
}

/// The indicator of `left > right`.
fn exceeds(left: &Expr, right: &Expr) -> Expr {
    let difference = left.clone().op(Op::Sub, right.clone());
    Expr::int(1).op(Op::Min, Expr::int(0).op(Op::Max, difference))
}

/// The indicator of `left ≠ right`.
fn differs(left: &Expr, right: &Expr) -> Expr {
    let difference = left.clone().op(Op::Sub, right.clone());
    Expr::int(1).op(Op::Min, Expr::Call(Function::Abs, vec![difference]))
}

fn comparison_indicator(left: &Expr, relation: Relation, right: &Expr) -> Expr {
    match relation {
        Relation::Eq => not(differs(left, right)),
        Relation::Ne => differs(left, right),
        Relation::Lt => exceeds(right, left),
        Relation::Le => not(exceeds(left, right)),
        Relation::Gt => exceeds(left, right),
        Relation::Ge => not(exceeds(right, left)),
    }
}

/// The indicator that the number is in an item of a set. `None` unless that is a value, or a range with two ends.
fn membership_indicator(number: &Expr, item: &Item) -> Option<Expr> {
    match item {
        Item::Value(value) => Some(not(differs(number, value))),
        Item::Range(low, Some(high)) => {
            Some(not(exceeds(low, number).op(Op::Max, exceeds(number, high))))
        }
        _ => None,
    }
}

/// The indicators joined by `min`, for "and", or by `max`, for "or". `None` if one is missing, or there is none.
fn combined(op: Op, indicators: impl Iterator<Item = Option<Expr>>) -> Option<Expr> {
    let indicators: Vec<Expr> = indicators.collect::<Option<_>>()?;
    indicators
        .into_iter()
        .reduce(|so_far, next| so_far.op(op, next))
}

/// An expression that is 1 where the condition holds, and 0 elsewhere.
fn indicator(cond: &Cond) -> Option<Expr> {
    match cond {
        Cond::Compare(_, links) => {
            let links = cond.exprs().into_iter().zip(links);
            let indicators = links.map(|(left, (relation, right))| {
                Some(comparison_indicator(left, *relation, right))
            });
            combined(Op::Min, indicators)
        }
        Cond::In(number, set) => combined(
            Op::Max,
            set.iter().map(|item| membership_indicator(number, item)),
        ),
        Cond::Not(inner) => indicator(inner).map(not),
        Cond::And(parts) => combined(Op::Min, parts.iter().map(indicator)),
        Cond::Or(parts) => combined(Op::Max, parts.iter().map(indicator)),
    }
}

/// One expression for the number that the first piece to apply gives. The condition of the last piece is not asked.
fn first_that_applies(pieces: &[Piece]) -> Option<Expr> {
    let (last, others) = pieces.split_last()?;
    let mut expr = last.is.clone();
    for piece in others.iter().rev() {
        let applies = indicator(piece.when.as_ref()?)?;
        expr = Expr::Call(Function::Pick, vec![applies, expr, piece.is.clone()]);
    }
    Some(expr)
}

/// Puts `max(1, d)` for each divisor d that could fall below 1. With `positive`, each parameter is at least 1.
fn with_safe_divisors(expr: &Expr, positive: bool) -> Expr {
    let is_safe = |divisor: &Expr| {
        Linear::of(divisor).is_some_and(|form| {
            form.negative_part() == Linear::default() && (positive || !form.constant.is_zero())
        })
    };
    expr.replace(&|part| match part {
        Expr::Binary(op @ (Op::Div | Op::Mod), dividend, divisor) if !is_safe(divisor) => {
            let divisor = Expr::int(1).op(Op::Max, with_safe_divisors(divisor, positive));
            Some(with_safe_divisors(dividend, positive).op(*op, divisor))
        }
        _ => None,
    })
}

/// One expression for the nim-value, if each case gives nim-values. With `positive`, each parameter is at least 1.
pub fn value(model: &CaseLaws, positive: bool) -> Option<Expr> {
    let mut cases = Vec::new();
    for CaseLaw { when, law } in &model.regimes {
        let LawFormula::Values(pieces) = &law.doctrine else {
            return None;
        };
        let value = first_that_applies(pieces)?;
        cases.push(Piece {
            when: when.clone(),
            is: value.substitute(&[REMAINDER], &[law.remainder(&model.names[0])]),
        });
    }
    let whole = first_that_applies(&cases)?;
    // A `pick` works out all its entries, also those of the cases that do not apply.
    if cases.len() > 1 {
        return Some(with_safe_divisors(&whole, positive));
    }
    Some(whole)
}

/// Cases of which the first that applies gives a winning move, from a won heap that has a move. `None` unless each law has
/// a strategy.
pub fn strategy(model: &CaseLaws, side: Side) -> Option<Vec<Case>> {
    let coordinates = Vec::from_iter(model.names.iter().map(|name| Expr::name(name)));
    let mut cases = Vec::new();
    for CaseLaw { when: guard, law } in &model.regimes {
        for Piece { when, is: amount } in law.strategy.get(side as usize)? {
            let mut after = coordinates.clone();
            after[0] = coordinates[0].clone().op(Op::Sub, amount.clone());
            let case = Case {
                when: when.clone(),
                to: vec![after],
                by: Vec::new(),
            };
            let remainder = law.remainder(&model.names[0]);
            cases.push(
                case.given(guard.clone())
                    .substitute(&[REMAINDER], &[remainder]),
            );
        }
    }
    Some(cases)
}
