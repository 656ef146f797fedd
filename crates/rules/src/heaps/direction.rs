//! Recognises a move that goes any distance in one direction, however it is spelt.

use lastmove_check::{Clause, Cond, Expr, HeapRules, Int, Item, Linear, Move, Op, Relation};

/// A direction with a longer step than this is of no use in a table.
const LONGEST: usize = 1 << 20;
/// How many steps a move goes, less one. No user's name can clash with it.
const FURTHER: &str = "#further";

/// The d for which the move's options are exactly the position less j × d, for each j ≥ 1 that leaves nothing negative.
pub fn direction(game: &HeapRules, rule: &Move) -> Option<Vec<usize>> {
    let ([Clause::For(name, set), conds @ ..], [target]) =
        (&rule.clauses[..], &rule.target.plain_states()?[..])
    else {
        return None;
    };
    let [Item::Range(low, high)] = &set[..] else {
        return None;
    };
    let mut gaps = Vec::new();
    at_most(low, &Expr::name(name), 0, &mut gaps)?;
    high.iter()
        .try_for_each(|high| at_most(&Expr::name(name), high, 0, &mut gaps))?;
    for clause in conds {
        let Clause::If(cond) = clause else {
            return None;
        };
        cond.conjuncts()
            .iter()
            .try_for_each(|cond| comparisons(cond, &mut gaps))?;
    }
    let target: Vec<Linear> = target.iter().map(Linear::of).collect::<Option<_>>()?;
    // One of the bounds on the loop's name stops it at the nearest option. It counts away from there.
    let nearest = gaps.iter().filter_map(|gap| {
        let sign = Some(gap.coefficient(name)).filter(|sign| sign.is_one() || (-sign).is_one())?;
        Some(
            Linear::name(name)
                .plus(-&sign, gap)
                .plus(sign, &Linear::name(FURTHER)),
        )
    });
    nearest.into_iter().find_map(|value| {
        let put = |form: &Linear| form.clone().substitute(name, &value);
        let steps = Linear::name(FURTHER).plus(1, &Linear::number(1));
        let step = |(own, target): (&str, &Linear)| {
            let taken = Linear::name(own).plus(-1, &put(target));
            (taken == steps.times(taken.constant.clone()))
                .then_some(usize::try_from(&taken.constant).ok()?)
        };
        let direction: Vec<usize> = game
            .names()
            .into_iter()
            .zip(&target)
            .map(step)
            .collect::<Option<_>>()?;
        // In terms of what is left and of the further steps, which are any numbers from 0 up, each gap must be one too.
        let always = |gap: &Linear| {
            let before = |gap: Linear, (own, &step): (&str, _)| {
                gap.substitute(own, &Linear::name(own).plus(step, &steps))
            };
            let gap = game
                .names()
                .into_iter()
                .zip(&direction)
                .fold(put(gap), before);
            gap.terms
                .values()
                .chain([&gap.constant])
                .all(|factor| *factor >= Int::ZERO)
        };
        let is_useful = direction
            .iter()
            .max()
            .is_some_and(|longest| (1..=LONGEST).contains(longest));
        (is_useful && gaps.iter().all(always)).then_some(direction)
    })
}

/// Adds forms that are not negative exactly when `low + by <= high`.
fn at_most(low: &Expr, high: &Expr, by: u8, gaps: &mut Vec<Linear>) -> Option<()> {
    match (low, high) {
        _ if gaps.len() > 64 => None,
        (_, Expr::Binary(Op::Min, a, b)) => {
            at_most(low, a, by, gaps).and(at_most(low, b, by, gaps))
        }
        (Expr::Binary(Op::Max, a, b), _) => {
            at_most(a, high, by, gaps).and(at_most(b, high, by, gaps))
        }
        (_, Expr::Binary(Op::Div, a, b)) if b.constant().is_some_and(|b| *b > Int::ZERO) => {
            at_most(
                &low.clone()
                    .op(Op::Add, Expr::int(by))
                    .op(Op::Mul, (**b).clone()),
                a,
                0,
                gaps,
            )
        }
        _ => {
            gaps.push(
                Linear::of(high)?
                    .plus(-1, &Linear::of(low)?)
                    .plus(-1, &Linear::number(by)),
            );
            Some(())
        }
    }
}

fn comparisons(cond: &Cond, gaps: &mut Vec<Linear>) -> Option<()> {
    let Cond::Compare(_, rest) = cond else {
        return None;
    };
    cond.exprs()
        .into_iter()
        .zip(rest)
        .try_for_each(|(left, (relation, right))| match relation {
            Relation::Le | Relation::Lt => {
                at_most(left, right, (*relation == Relation::Lt).into(), gaps)
            }
            Relation::Ge | Relation::Gt => {
                at_most(right, left, (*relation == Relation::Gt).into(), gaps)
            }
            Relation::Eq | Relation::Ne => None,
        })
}
