//! The moves of a game in its real coordinates. A symmetric game has each rule under every ordering.

use lastmove_check::{Expr, HeapRules, Heaps, Move, Target};
use rustc_hash::FxHashSet;

/// The different moves that one rule stands for.
pub fn orientations(game: &HeapRules, rule: &Move) -> Vec<Move> {
    if !game.symmetric {
        return vec![rule.clone()];
    }
    let mut seen = FxHashSet::default();
    let all = game
        .orderings()
        .into_iter()
        .map(|order| oriented(game, rule, &order));
    all.filter(|rule| seen.insert(format!("{rule:?}")))
        .collect()
}

/// The rule's coordinate i is the real `order[i]`.
fn oriented(game: &HeapRules, rule: &Move, order: &[usize]) -> Move {
    let names = game.names();
    let real: Vec<Expr> = order
        .iter()
        .map(|&place| Expr::name(names[place]))
        .collect();
    let put = |expr: &Expr| expr.substitute(&names, &real);
    let turn = |state: &Vec<Expr>| {
        let mut turned = state.clone();
        order
            .iter()
            .zip(state)
            .for_each(|(&place, expr)| turned[place] = put(expr));
        turned
    };
    let heap = |heap: &Heaps| match heap {
        Heaps::State(state) => Heaps::State(turn(state)),
        Heaps::Run(low, high) => Heaps::Run(put(low), put(high)),
    };
    let target = match &rule.target {
        Target::State(state) => Target::State(turn(state)),
        Target::Heaps { heaps, copies } => Target::Heaps {
            heaps: heaps.iter().map(heap).collect(),
            copies: copies.as_ref().map(put),
        },
    };
    Move {
        side: rule.side,
        target,
        clauses: rule
            .clauses
            .iter()
            .map(|clause| clause.substitute(&names, &real))
            .collect(),
    }
}
