//! Finds a few explicit moves that between them win every winning position. Lean's `omega` cannot find them itself.

use crate::budget::Pace;
use crate::rules::Game;
use crate::rules::plan::substitute;
use lastmove_check::Automatic;
use lastmove_check::automata::{Bound, Space};
use lastmove_check::game::tree::{Clause, Cond, Expr, Item, Move, Op, Relation};
use lastmove_check::game::value::holds;
use lastmove_check::int::Int;

const MAX_WITNESSES: usize = 12;
const MAX_CANDIDATES: usize = 20_000;

/// One rule under one ordering, in the real names of the coordinates.
pub struct Case {
    pub bound: Vec<String>,
    /// Comparisons, joined by `and`, `or` and `not`.
    pub conditions: Vec<Cond>,
    pub target: Vec<Expr>,
}

pub struct Witness {
    pub case: usize,
    pub choices: Vec<Expr>,
    pub target: Vec<Expr>,
    /// Where it is a legal move to a losing position.
    pub wins: Cond,
}

/// Puts expressions in the place of names, and spells sets out as comparisons. `None` for a named set.
pub fn rewrite(cond: &Cond, names: &[&str], values: &[&Expr]) -> Option<Cond> {
    let put = |expr: &Expr| substitute(expr, names, values);
    let all = |parts: &[Cond]| parts.iter().map(|part| rewrite(part, names, values)).collect::<Option<Vec<_>>>();
    Some(match cond {
        Cond::Compare(first, rest) => {
            Cond::Compare(put(first), rest.iter().map(|(relation, expr)| (*relation, put(expr))).collect())
        }
        Cond::In(x, set) => {
            let member = |item: &Item| match item {
                Item::Value(value) => Some(put(x).is(Relation::Eq, put(value))),
                Item::Range(low, high) => Some(Cond::Compare(
                    put(low),
                    [x].into_iter().chain(high).map(|end| (Relation::Le, put(end))).collect(),
                )),
                _ => None,
            };
            Cond::Or(set.iter().map(member).collect::<Option<_>>()?)
        }
        Cond::Not(inner) => Cond::Not(Box::new(rewrite(inner, names, values)?)),
        Cond::And(parts) => Cond::And(all(parts)?),
        Cond::Or(parts) => Cond::Or(all(parts)?),
    })
}

pub fn names(game: &Game) -> Vec<&str> {
    game.normal.coordinates.iter().map(|coordinate| coordinate.name.as_str()).collect()
}

pub fn position(game: &Game) -> Option<Cond> {
    let signs = names(game).into_iter().map(|name| Expr::int(0).is(Relation::Le, Expr::name(name)));
    rewrite(&Cond::And(signs.chain(game.normal.domain.clone()).collect()), &[], &[])
}

pub fn cases(game: &Game) -> Option<Vec<Case>> {
    let names = names(game);
    let case = |rule: &Move, order: Vec<usize>| {
        let real: Vec<Expr> = order.iter().map(|&place| Expr::name(names[place])).collect();
        let (real, [state]) = (real.iter().collect::<Vec<_>>(), &rule.target.plain_states()?[..]) else { return None };
        let mut case = Case { bound: Vec::new(), conditions: Vec::new(), target: state.to_vec() };
        order.iter().zip(*state).for_each(|(&place, expr)| case.target[place] = substitute(expr, &names, &real));
        for clause in &rule.clauses {
            let cond = match clause {
                Clause::If(cond) => cond.clone(),
                Clause::For(name, set) => {
                    case.bound.push(name.clone());
                    Cond::In(Expr::name(name), set.clone())
                }
            };
            case.conditions.push(rewrite(&cond, &names, &real)?);
        }
        Some(case)
    };
    game.normal
        .moves
        .iter()
        .flat_map(|(_, rule)| game.normal.orderings().into_iter().map(move |order| (rule, order)))
        .map(|(rule, order)| case(rule, order))
        .collect()
}

/// The simplest first.
fn choices(names: &[&str]) -> Vec<Expr> {
    let each = || names.iter().map(|name| Expr::name(name));
    let gaps = each().flat_map(|a| each().filter(|b| *b != a).map(|b| a.clone().op(Op::Sub, b)).collect::<Vec<_>>());
    let modular: Vec<Expr> = each().chain(gaps).collect();
    let terms: Vec<Expr> = modular
        .iter()
        .cloned()
        .chain((2..=8).flat_map(|m| modular.iter().map(move |term| term.clone().op(Op::Mod, Expr::int(m)))))
        .collect();
    let shifted = [1, 2]
        .into_iter()
        .flat_map(|by| [Op::Sub, Op::Add].map(|op| (op, by)))
        .flat_map(|(op, by)| terms.iter().map(move |term| term.clone().op(op, Expr::int(by))));
    (0..=12).map(Expr::int).chain(terms.iter().cloned()).chain(shifted).collect()
}

/// A greedy cover of some positions, to which each position that it misses is added until there is none.
pub fn find(game: &Game, model: &Automatic, cases: &[Case], lost: &Cond, pace: &Pace) -> Option<Vec<Witness>> {
    let (names, choices) = (names(game), choices(&names(game)));
    let goal = Cond::And(vec![position(game)?, lost.clone()]);
    let mut candidates = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let (bound, count): (Vec<&str>, _) = (case.bound.iter().map(String::as_str).collect(), case.bound.len() as u32);
        let usable =
            (1..=choices.len()).rfind(|usable| usable.saturating_pow(count) <= MAX_CANDIDATES / cases.len())?;
        for code in 0..usable.pow(count) {
            let chosen: Vec<&Expr> = (0..count).map(|place| &choices[code / usable.pow(place) % usable]).collect();
            let target: Vec<Expr> = case.target.iter().map(|expr| substitute(expr, &bound, &chosen)).collect();
            let conditions = case.conditions.iter().map(|cond| rewrite(cond, &bound, &chosen));
            let wins = Cond::And(
                conditions
                    .chain([rewrite(&goal, &names, &target.iter().collect::<Vec<_>>())])
                    .collect::<Option<_>>()?,
            );
            candidates.push(Witness { case: index, choices: chosen.into_iter().cloned().collect(), target, wins });
        }
    }
    let (mut points, mut chosen): (Vec<Vec<Int>>, Vec<usize>) = Default::default();
    let wins = |index: usize, point: &Vec<Int>| {
        let lookup = |expr: &Expr| {
            names
                .iter()
                .position(|name| matches!(expr, Expr::Name(own) if own == name))
                .map(|place| point[place].clone())
        };
        holds(&candidates[index].wins, &lookup) == Ok(true)
    };
    loop {
        let missed = pace.in_space(model.digits, |space| {
            let covered = space.any(
                chosen
                    .iter()
                    .map(|&index| space.cond(&Space::scope(&game.normal), &candidates[index].wins, Bound::Exact)),
            )?;
            space.least(
                &space.without(&space.without(&model.positions, &model.losing[0])?, &covered)?,
                &Space::coordinates(&game.normal),
            )
        });
        let Some(missed) = missed.ok()? else { break };
        points.push(missed);
        let mut open = points.clone();
        chosen.clear();
        while let Some(first) = open.first() {
            let best = (0..candidates.len())
                .filter(|&index| wins(index, first))
                .rev()
                .max_by_key(|&index| open.iter().filter(|point| wins(index, point)).count())?;
            open.retain(|point| !wins(best, point));
            chosen.push(best);
        }
        (chosen.len() <= MAX_WITNESSES && points.len() < 200).then_some(())?;
    }
    let found = candidates.into_iter().enumerate().filter(|(index, _)| chosen.contains(index));
    found.map(|(_, witness)| Some(Witness { wins: shortened(game, model, witness.wins, pace)?, ..witness })).collect()
}

/// Without the parts that every position meets, given the rest. Each part doubles the cases that `omega` goes through.
fn shortened(game: &Game, model: &Automatic, cond: Cond, pace: &Pace) -> Option<Cond> {
    fn flatten(cond: Cond) -> Vec<Cond> {
        match &cond {
            Cond::And(parts) => parts.iter().cloned().flat_map(flatten).collect(),
            Cond::Or(parts) if parts.len() == 1 => flatten(parts[0].clone()),
            Cond::Compare(_, rest) => cond
                .exprs()
                .into_iter()
                .zip(rest)
                .map(|(left, (relation, right))| left.clone().is(*relation, right.clone()))
                .collect(),
            _ => vec![cond],
        }
    }
    let mut parts = flatten(cond);
    let shorten = |space: &Space| {
        let set = |parts: &[Cond]| {
            space.and(
                &space.cond(&Space::scope(&game.normal), &Cond::And(parts.to_vec()), Bound::Exact)?,
                &model.positions,
            )
        };
        let whole = set(&parts)?;
        for index in (0..parts.len()).rev() {
            if parts.len() > 1 && set(&[&parts[..index], &parts[index + 1..]].concat())? == whole {
                parts.remove(index);
            }
        }
        Ok(Cond::And(parts))
    };
    pace.in_space(model.digits, shorten).ok()
}
