//! Recognises a move that goes any distance in one direction, however it is spelt.
//!
//! `(a - k, b - k) for k in 1..min(a, b)` has the direction (1, 1). The loop's range and conditions are first read as
//! *gaps*: linear forms that must not be negative. One gap stops the loop at the nearest option. The loop's name is
//! counted from there, and the move has a direction if the gaps then forbid no option that is a position.

use lastmove_check::{Clause, Cond, Expr, HeapRules, Int, Item, Linear, Move, Op, Relation};

/// A direction with a longer step than this is of no use in a table.
const LONGEST: usize = 1 << 20;
/// Each gap is tried against all the others, so a rule with more is given up.
const MAX_GAPS: usize = 64;
/// How many steps a move goes, less one. No user's name can clash with it.
const FURTHER: &str = "#further";

/// The d for which the move's options are exactly the position less j × d, for each j ≥ 1 that leaves nothing negative.
pub fn direction(game: &HeapRules, rule: &Move) -> Option<Vec<usize>> {
    let [Clause::For(name, set), conds @ ..] = &rule.clauses[..] else {
        return None;
    };
    let [target] = rule.target.plain_states()?[..] else {
        return None;
    };
    let gaps = gaps_of_loop(name, set, conds)?;
    let target: Vec<Linear> = target.iter().map(Linear::of).collect::<Option<_>>()?;
    let coordinates = game.names();
    for nearest in &gaps {
        let sign = nearest.coefficient(name);
        if !sign.is_one() && !(-&sign).is_one() {
            continue;
        }
        // The value of the name at which this gap is `FURTHER`.
        let value = Linear::name(name)
            .plus(-&sign, nearest)
            .plus(sign, &Linear::name(FURTHER));
        let by_steps = |form: &Linear| form.clone().substitute(name, &value);
        let steps = coordinates
            .iter()
            .zip(&target)
            .map(|(coordinate, after)| step_of(coordinate, &by_steps(after)));
        let Some(direction) = steps.collect::<Option<Vec<usize>>>() else {
            continue;
        };
        let longest = direction.iter().copied().max().unwrap_or(0);
        if (1..=LONGEST).contains(&longest)
            && gaps
                .iter()
                .all(|gap| never_forbids(by_steps(gap), &coordinates, &direction))
        {
            return Some(direction);
        }
    }
    None
}

/// The gaps of a loop over one range, and of the conditions after it. `None` if anything else is there.
fn gaps_of_loop(name: &str, set: &[Item], conds: &[Clause]) -> Option<Vec<Linear>> {
    let [Item::Range(low, high)] = set else {
        return None;
    };
    let mut gaps = Vec::new();
    at_most(low, &Expr::name(name), 0, &mut gaps)?;
    if let Some(high) = high {
        at_most(&Expr::name(name), high, 0, &mut gaps)?;
    }
    for clause in conds {
        let Clause::If(cond) = clause else {
            return None;
        };
        for conjunct in cond.conjuncts() {
            comparisons(conjunct, &mut gaps)?;
        }
    }
    Some(gaps)
}

/// How many steps the move goes, as a form in [`FURTHER`].
fn step_count() -> Linear {
    Linear::name(FURTHER).plus(1, &Linear::number(1))
}

/// What each step takes from a coordinate that ends as `after`, if that is a constant from 0 up.
fn step_of(coordinate: &str, after: &Linear) -> Option<usize> {
    let taken = Linear::name(coordinate).plus(-1, after);
    if taken != step_count().times(taken.constant.clone()) {
        return None;
    }
    usize::try_from(&taken.constant).ok()
}

/// Whether the gap is never negative. It is put in terms of what the move leaves and of the further steps, which are any
/// numbers from 0 up.
fn never_forbids(mut gap: Linear, coordinates: &[&str], direction: &[usize]) -> bool {
    for (coordinate, &step) in coordinates.iter().zip(direction) {
        let before = Linear::name(coordinate).plus(step, &step_count());
        gap = gap.substitute(coordinate, &before);
    }
    gap.constant >= Int::ZERO && gap.terms.values().all(|factor| *factor >= Int::ZERO)
}

/// Adds forms that are not negative exactly when `low + by <= high`.
fn at_most(low: &Expr, high: &Expr, by: u8, gaps: &mut Vec<Linear>) -> Option<()> {
    match (low, high) {
        _ if gaps.len() > MAX_GAPS => None,
        (_, Expr::Binary(Op::Min, a, b)) => {
            at_most(low, a, by, gaps).and(at_most(low, b, by, gaps))
        }
        (Expr::Binary(Op::Max, a, b), _) => {
            at_most(a, high, by, gaps).and(at_most(b, high, by, gaps))
        }
        (_, Expr::Binary(Op::Div, a, b)) if b.constant().is_some_and(|b| *b > Int::ZERO) => {
            let scaled = low
                .clone()
                .op(Op::Add, Expr::int(by))
                .op(Op::Mul, (**b).clone());
            at_most(&scaled, a, 0, gaps)
        }
        _ => {
            let difference = Linear::of(high)?.plus(-1, &Linear::of(low)?);
            gaps.push(difference.plus(-1, &Linear::number(by)));
            Some(())
        }
    }
}

/// Adds the gaps of a chain of inequalities. `None` for any other condition.
fn comparisons(cond: &Cond, gaps: &mut Vec<Linear>) -> Option<()> {
    let Cond::Compare(_, links) = cond else {
        return None;
    };
    for (left, (relation, right)) in cond.exprs().into_iter().zip(links) {
        match relation {
            Relation::Le => at_most(left, right, 0, gaps)?,
            Relation::Lt => at_most(left, right, 1, gaps)?,
            Relation::Ge => at_most(right, left, 0, gaps)?,
            Relation::Gt => at_most(right, left, 1, gaps)?,
            Relation::Eq | Relation::Ne => return None,
        }
    }
    Some(())
}
