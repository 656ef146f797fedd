//! Says why a move of a strategy is allowed: the bounds and the tests of its rule, at the amounts that the move takes.
//!
//! With the rule `take 1..most`, the move to n - lowplace(n, 2) is allowed as 1 ≤ lowplace(n, 2) ≤ most.

use super::positions::SamplePositions;
use super::tidy::{Summands, against_zero, cond_length, tidy};
use lastmove_check::argument::Case;
use lastmove_check::{Clause, Cond, Expr, HeapRules, Int, Item, Move, Op, Relation};

/// A longer condition tells a reader no more than the rule itself.
const MAX_LENGTH: usize = 30;

/// The condition that allows the case's move from all these positions. `None` if none is found, or it goes without saying.
pub fn allowance(game: &HeapRules, case: &Case, sources: &SamplePositions) -> Option<Cond> {
    let [heap] = &case.to[..] else { return None };
    let is_met = |cond: &Cond| sources.holding(cond).count() == sources.points.len();
    for (_, rule) in game
        .moves
        .iter()
        .filter(|(index, _)| case.by.contains(index))
    {
        for order in game.orderings() {
            let rule = rule.reordered(&game.names(), &order);
            let Some(used) = RuleUse::reaching(&rule, heap) else {
                continue;
            };
            if used.equations.iter().chain(&used.conditions).all(is_met) {
                return in_short(used.conditions, &game.here()[0])
                    .filter(|cond| cond_length(cond) <= MAX_LENGTH);
            }
        }
    }
    None
}

/// A rule with a value for each of its `for`s.
struct RuleUse {
    /// That it leaves the wanted heap.
    equations: Vec<Cond>,
    /// That its clauses let it.
    conditions: Vec<Cond>,
}

impl RuleUse {
    /// The use that would leave this heap, if each `for` can be solved from one coordinate.
    fn reaching(rule: &Move, heap: &[Expr]) -> Option<RuleUse> {
        let [target] = rule.target.plain_states()?[..] else {
            return None;
        };
        let mut gaps = Vec::from_iter(
            target
                .iter()
                .zip(heap)
                .map(|(left, wanted)| left.clone().op(Op::Sub, wanted.clone())),
        );
        let mut names = Vec::new();
        let mut values = Vec::new();
        let mut conditions = Vec::new();
        for clause in &rule.clauses {
            match clause.substitute(&names, &values) {
                Clause::If(cond) => conditions.extend(
                    cond.conjuncts()
                        .iter()
                        .map(|test| test.replace(&|side| Some(tidy(side)))),
                ),
                Clause::For(_, set) => {
                    let Clause::For(name, _) = clause else {
                        return None;
                    };
                    let value = gaps.iter().find_map(|gap| solved(gap, name))?;
                    for gap in &mut gaps {
                        *gap = gap.substitute(&[name], std::slice::from_ref(&value));
                    }
                    conditions.push(membership(&value, set));
                    names.push(name);
                    values.push(value);
                }
            }
        }
        if values
            .iter()
            .any(|value| names.iter().any(|name| value.mentions(name)))
        {
            return None;
        }
        let equations = gaps
            .into_iter()
            .map(|gap| gap.is(Relation::Eq, Expr::int(0)))
            .collect();
        Some(RuleUse {
            equations,
            conditions,
        })
    }
}

/// The value of the name that makes the gap 0, if it stands there once, with the factor 1 or -1.
fn solved(gap: &Expr, name: &str) -> Option<Expr> {
    let variable = Expr::name(name);
    let (_, factor) = Summands::of(gap)
        .terms
        .into_iter()
        .find(|(term, _)| *term == variable)?;
    if factor != Int::ONE && factor != -Int::ONE {
        return None;
    }
    let value = tidy(&variable.op(Op::Sub, Expr::Int(factor).op(Op::Mul, gap.clone())));
    (!value.mentions(name)).then_some(value)
}

/// That the value is in the set, with a range as a comparison.
fn membership(value: &Expr, set: Vec<Item>) -> Cond {
    match &set[..] {
        [Item::Range(low, Some(high))] => Cond::Compare(
            tidy(low),
            vec![(Relation::Le, value.clone()), (Relation::Le, tidy(high))],
        ),
        [Item::Range(low, None)] => value.clone().is(Relation::Ge, tidy(low)),
        _ => Cond::In(value.clone(), set),
    }
}

/// Those of the conditions that are worth saying, each once.
fn in_short(conditions: Vec<Cond>, heap: &Expr) -> Option<Cond> {
    let mut known = Vec::new();
    let mut said = Vec::new();
    for cond in conditions.into_iter().filter(is_worth_saying) {
        let Cond::Compare(_, links) = &cond else {
            said.push(cond);
            continue;
        };
        let mut steps = Vec::new();
        for (left, (relation, right)) in cond.exprs().into_iter().zip(links) {
            steps.push(match relation {
                Relation::Le => {
                    against_zero(&right.clone().op(Op::Sub, left.clone()), Relation::Ge)
                }
                _ => against_zero(&left.clone().op(Op::Sub, right.clone()), *relation),
            });
        }
        let is_new = steps.iter().any(|step| !known.contains(step));
        known.extend(steps.clone());
        steps.retain(is_worth_saying);
        match &steps[..] {
            _ if !is_new => {}
            [only] => said.push(only.clone()),
            // That no move takes more than there is goes without saying.
            [lower, _] if links[1].1 == *heap => said.push(lower.clone()),
            _ => said.push(cond.clone()),
        }
    }
    Cond::all(said)
}

/// Whether a reader could doubt it: it has a function or a division, beyond plain sums of the coordinates.
fn is_worth_saying(cond: &Cond) -> bool {
    let is_subtle = |part: &Expr| {
        matches!(
            part,
            Expr::Call(..) | Expr::Binary(Op::Div | Op::Mod | Op::Xor, ..)
        )
        .then_some(())
    };
    cond.exprs()
        .iter()
        .any(|side| side.find(&is_subtle).is_some())
}
