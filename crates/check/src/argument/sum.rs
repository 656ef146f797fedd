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
    let names = game.names();
    let here = game.here();
    if game.partizan || names.len() < 2 {
        return None;
    }
    let mut bounds = vec![Vec::new(); names.len()];
    for bound in game.domain.iter().flat_map(Cond::conjuncts) {
        bounds[sole_coordinate(&names, &bound.exprs())?].push(bound.clone());
    }
    let mut moves = vec![Vec::new(); names.len()];
    for (index, rule) in &game.moves {
        let Target::State(state) = &rule.target else {
            return None;
        };
        let [changed] = Vec::from_iter((0..names.len()).filter(|&at| state[at] != here[at]))[..]
        else {
            return None;
        };
        // The move must look at no coordinate but the one that it changes.
        let mut exprs: Vec<&Expr> = rule.clauses.iter().flat_map(Clause::exprs).collect();
        exprs.extend([&state[changed], &here[changed]]);
        sole_coordinate(&names, &exprs)?;
        for (at, heap) in here.iter().enumerate() {
            if game.symmetric || at == changed {
                let moved = move_of_heap(&rule.clauses, &state[changed], names[changed], heap);
                moves[at].push((*index, moved));
            }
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

/// The index of the one name that the expressions mention, if there is exactly one.
fn sole_coordinate(names: &[&str], exprs: &[&Expr]) -> Option<usize> {
    let mut mentioned =
        (0..names.len()).filter(|&at| exprs.iter().any(|expr| expr.mentions(names[at])));
    match (mentioned.next(), mentioned.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

/// The move to `target` under these clauses, in a game of one heap, with `heap` in the place of the coordinate `name`.
fn move_of_heap(clauses: &[Clause], target: &Expr, name: &str, heap: &Expr) -> Move {
    let heap = std::slice::from_ref(heap);
    Move {
        side: None,
        target: Target::State(vec![target.substitute(&[name], heap)]),
        clauses: clauses
            .iter()
            .map(|clause| clause.substitute(&[name], heap))
            .collect(),
    }
}

/// The expression for the XOR of the values, which is 0 if there are none.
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
    let mut cases = Vec::new();
    let mut climbs = Vec::new();
    for (at, value) in values.iter().enumerate() {
        let lemma = &lemmas[at];
        let lower_to = |wanted: Expr, guard: Option<Cond>| {
            let mut guards = Vec::from_iter(guard);
            guards.push(wanted.clone().is(Lt, value.clone()));
            cases_of_heap(game, at, lemma, wanted, &guards)
        };
        let others = [&values[..at], &values[at + 1..]].concat();
        let largest = others
            .iter()
            .cloned()
            .reduce(|most, value| most.op(Op::Max, value))
            .expect("a sum has two heaps");
        if game.convention == Convention::Normal {
            cases.extend(lower_to(xor(&others), None));
            continue;
        }
        let other_parity = Expr::int(1).op(Op::Sub, xor(&others));
        cases.extend(lower_to(
            xor(&others),
            Some(largest.clone().is(Ge, Expr::int(2))),
        ));
        cases.extend(lower_to(other_parity, Some(largest.is(Le, Expr::int(1)))));
        // What is left is a position whose values are all 0.
        let can_move = Vec::from_iter(lemma.stuck.iter().map(|stuck| !stuck.clone()));
        climbs.extend(cases_of_heap(game, at, lemma, Expr::int(1), &can_move));
    }
    [cases, climbs].concat()
}

/// The cases, for the whole position, by which the lemma moves heap `at` to the wanted value where the guards hold.
fn cases_of_heap(
    game: &HeapRules,
    at: usize,
    lemma: &Lemma,
    wanted: Expr,
    guards: &[Cond],
) -> Vec<Case> {
    let mut cases = Vec::new();
    for case in &lemma.strategy {
        let mut case = case
            .substitute(&[VALUE], std::slice::from_ref(&wanted))
            .given(guards.iter().cloned());
        let mut position = game.here();
        position[at] = case.to.concat().remove(0);
        case.to = vec![position];
        cases.push(case);
    }
    cases
}
