//! Joins the cases of a verified family into one expression, or one list of moves.

use lastmove_check::argument::Case;
use lastmove_check::models::law::{Doctrine, Law, Piece, REMAINDER, Regime};
use lastmove_check::{Cond, Expr, Function, Item, Linear, Op, Regimes, Relation, Side};

/// 1 where the condition holds, and 0 elsewhere.
fn indicator(cond: &Cond) -> Option<Expr> {
    let not = |own: Expr| Expr::int(1).op(Op::Sub, own);
    let exceeds = |a: &Expr, b: &Expr| {
        Expr::int(1).op(
            Op::Min,
            Expr::int(0).op(Op::Max, a.clone().op(Op::Sub, b.clone())),
        )
    };
    let differs = |a: &Expr, b: &Expr| {
        Expr::int(1).op(
            Op::Min,
            Expr::Call(Function::Abs, vec![a.clone().op(Op::Sub, b.clone())]),
        )
    };
    let link = |(a, (relation, b)): (&Expr, &(Relation, Expr))| match relation {
        Relation::Eq => not(differs(a, b)),
        Relation::Ne => differs(a, b),
        Relation::Lt => exceeds(b, a),
        Relation::Le => not(exceeds(a, b)),
        Relation::Gt => exceeds(a, b),
        Relation::Ge => not(exceeds(b, a)),
    };
    let member = |x: &Expr, item: &Item| match item {
        Item::Value(value) => Some(not(differs(x, value))),
        Item::Range(low, Some(high)) => Some(not(exceeds(low, x).op(Op::Max, exceeds(x, high)))),
        _ => None,
    };
    let (parts, op): (Option<Vec<Expr>>, _) = match cond {
        Cond::Compare(_, rest) => (
            Some(cond.exprs().into_iter().zip(rest).map(link).collect()),
            Op::Min,
        ),
        Cond::In(x, set) => (set.iter().map(|item| member(x, item)).collect(), Op::Max),
        Cond::Not(inner) => return indicator(inner).map(not),
        Cond::And(parts) => (parts.iter().map(indicator).collect(), Op::Min),
        Cond::Or(parts) => (parts.iter().map(indicator).collect(), Op::Max),
    };
    parts?.into_iter().reduce(|all, part| all.op(op, part))
}

/// The number of the first piece that applies.
fn chosen(pieces: &[Piece]) -> Option<Expr> {
    let (last, others) = pieces.split_last()?;
    others
        .iter()
        .try_rfold(last.is.clone(), |later, Piece { when, is }| {
            Some(Expr::Call(
                Function::Pick,
                vec![indicator(when.as_ref()?)?, later, is.clone()],
            ))
        })
}

/// The nim-value. A `pick` works out all its entries, so where there are several cases no divisor may fall below 1.
/// With `positive`, each parameter is at least 1.
pub fn value(model: &Regimes, positive: bool) -> Option<Expr> {
    fn guarded(expr: &Expr, positive: bool) -> Expr {
        let is_safe = |divisor: &Expr| {
            let form = Linear::of(divisor).filter(|form| form.negative_part() == Linear::default());
            form.is_some_and(|form| positive || !form.constant.is_zero())
        };
        expr.replace(&|part| match part {
            Expr::Binary(op @ (Op::Div | Op::Mod), a, b) if !is_safe(b) => {
                Some(guarded(a, positive).op(*op, Expr::int(1).op(Op::Max, guarded(b, positive))))
            }
            _ => None,
        })
    }
    let piece = |Regime { when, law }: &Regime| {
        let Doctrine::Values(pieces) = &law.doctrine else {
            return None;
        };
        Some(Piece {
            when: when.clone(),
            is: chosen(pieces)?.substitute(&[REMAINDER], &[law.remainder(&model.names[0])]),
        })
    };
    let whole = chosen(
        &model
            .regimes
            .iter()
            .map(piece)
            .collect::<Option<Vec<_>>>()?,
    )?;
    Some(if model.regimes.len() > 1 {
        guarded(&whole, positive)
    } else {
        whole
    })
}

/// From a won heap that has a move, the first case that applies gives one. `None` unless each law has a strategy.
pub fn strategy(model: &Regimes, side: Side) -> Option<Vec<Case>> {
    let here = Vec::from_iter(model.names.iter().map(|name| Expr::name(name)));
    let cases = |(guard, law): (&Option<Cond>, &Law)| {
        let case = |Piece { when, is }: &Piece| {
            let to = vec![[&[here[0].clone().op(Op::Sub, is.clone())], &here[1..]].concat()];
            let case = Case {
                when: when.clone(),
                to,
                by: Vec::new(),
            }
            .given(guard.clone());
            case.substitute(&[REMAINDER], &[law.remainder(&model.names[0])])
        };
        Some(Vec::from_iter(
            law.strategy.get(side as usize)?.iter().map(case),
        ))
    };
    Some(
        model
            .regimes
            .iter()
            .map(|own| cases((&own.when, &own.law)))
            .collect::<Option<Vec<_>>>()?
            .concat(),
    )
}
