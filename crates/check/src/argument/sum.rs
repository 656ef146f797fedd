//! **Independent heaps.** If each rule looks at one coordinate and changes only that, the game is the sum of one game for
//! each. In normal play it is lost exactly when the XOR of their nim-values is 0 (Sprague and Grundy).
//!
//! In misère play, let each heap of nim-value 0 that has a move have one to the value 1. Then the sum is lost exactly when
//! every value is at most 1 and the XOR is 1, or some value is at least 2 and the XOR is 0 (Ferguson).

use super::{Case, Lemma};
use crate::formula::VALUE;
use crate::game::{
    Clause, Cond, Convention, Coordinate, Expr, HeapRules, Move, Op, Relation::*, Setup, Target,
};

/// The game of each coordinate in normal play, if they are independent.
pub fn heaps(game: &HeapRules) -> Option<Vec<HeapRules>> {
    let (names, here) = (game.names(), game.here());
    if game.partizan || names.len() < 2 {
        return None;
    }
    // The one coordinate that the expressions mention.
    let owner = |exprs: Vec<&Expr>| {
        let mut owners =
            (0..names.len()).filter(|&at| exprs.iter().any(|expr| expr.mentions(names[at])));
        owners.next().filter(|_| owners.next().is_none())
    };
    let (mut bounds, mut moves) = (vec![Vec::new(); names.len()], vec![Vec::new(); names.len()]);
    for bound in game.domain.iter().flat_map(Cond::conjuncts) {
        bounds[owner(bound.exprs())?].push(bound.clone());
    }
    for (index, rule) in &game.moves {
        let Target::State(state) = &rule.target else {
            return None;
        };
        let [changed] = Vec::from_iter((0..names.len()).filter(|&at| state[at] != here[at]))[..]
        else {
            return None;
        };
        owner(
            rule.clauses
                .iter()
                .flat_map(Clause::exprs)
                .chain([&state[changed], &here[changed]])
                .collect(),
        )?;
        for at in (0..names.len()).filter(|&at| game.symmetric || at == changed) {
            let (old, new) = (&names[changed..=changed], &here[at..=at]);
            let clauses = rule
                .clauses
                .iter()
                .map(|clause| clause.substitute(old, new))
                .collect();
            let target = Target::State(vec![state[changed].substitute(old, new)]);
            moves[at].push((
                *index,
                Move {
                    side: None,
                    target,
                    clauses,
                },
            ));
        }
    }
    let mut heaps = Vec::new();
    for (name, (bounds, moves)) in names.iter().zip(bounds.into_iter().zip(moves)) {
        let setup = Setup {
            coordinates: vec![Coordinate {
                name: name.to_string(),
                start: None,
            }],
            domain: Cond::all(bounds),
            convention: Convention::Normal,
            ..game.setup.clone()
        };
        heaps.push(HeapRules {
            setup,
            moves,
            symmetric: false,
        });
    }
    Some(heaps)
}

pub fn xor(values: &[Expr]) -> Expr {
    values
        .iter()
        .cloned()
        .reduce(|all, value| all.op(Op::Xor, value))
        .unwrap_or(Expr::int(0))
}

/// Where the sum of heaps with these nim-values is lost.
pub fn losing(values: &[Expr], convention: Convention) -> Cond {
    let has_xor = |total: u8| match values {
        // It is asked for 1 only where both values are 0 or 1.
        [a, b] => a.clone().is(if total == 0 { Eq } else { Ne }, b.clone()),
        _ => xor(values).is(Eq, Expr::int(total)),
    };
    let each = |relation, bound: u8| {
        values
            .iter()
            .map(move |value| value.clone().is(relation, Expr::int(bound)))
    };
    match convention {
        Convention::Normal => has_xor(0),
        Convention::Misere => Cond::Or(vec![
            Cond::And(each(Le, 1).chain([has_xor(1)]).collect()),
            Cond::And(vec![Cond::Or(each(Ge, 2).collect()), has_xor(0)]),
        ]),
    }
}

/// Moves one heap to the XOR of the others' values. In misère play, once those are at most 1, it aims at the other parity.
pub(super) fn cases(game: &HeapRules, lemmas: &[Lemma], values: &[Expr]) -> Vec<Case> {
    let to_value = |at: usize, wanted: Expr, first: Vec<Cond>| {
        lemmas[at].strategy.iter().map(move |case| {
            let Case { when, to, by } = case
                .substitute(&[VALUE], std::slice::from_ref(&wanted))
                .given(first.clone());
            let mut whole = game.here();
            whole[at] = to.concat().remove(0);
            Case {
                when,
                to: vec![whole],
                by,
            }
        })
    };
    let (mut cases, mut climbs) = (Vec::new(), Vec::new());
    for (at, own) in values.iter().enumerate() {
        let others = [&values[..at], &values[at + 1..]].concat();
        let lower = |wanted: Expr, first: Option<Cond>| {
            to_value(
                at,
                wanted.clone(),
                first
                    .into_iter()
                    .chain([wanted.is(Lt, own.clone())])
                    .collect(),
            )
        };
        let largest = others
            .iter()
            .cloned()
            .reduce(|most, value| most.op(Op::Max, value))
            .expect("a sum has two heaps");
        if game.convention == Convention::Normal {
            cases.extend(lower(xor(&others), None));
        } else {
            cases.extend(lower(
                xor(&others),
                Some(largest.clone().is(Ge, Expr::int(2))),
            ));
            cases.extend(lower(
                Expr::int(1).op(Op::Sub, xor(&others)),
                Some(largest.is(Le, Expr::int(1))),
            ));
            // What is left is a position whose values are all 0.
            climbs.extend(to_value(
                at,
                Expr::int(1),
                lemmas[at]
                    .stuck
                    .iter()
                    .map(|stuck| !stuck.clone())
                    .collect(),
            ));
        }
    }
    [cases, climbs].concat()
}
