//! The moves of a game in its real coordinates. A symmetric game has each rule under every ordering.

use lastmove_check::{Expr, HeapRules, Heaps, Move, Target};
use rustc_hash::FxHashSet;

/// The different moves that one rule stands for.
pub fn orientations(game: &HeapRules, rule: &Move) -> Vec<Move> {
    if !game.symmetric {
        return vec![rule.clone()];
    }
    let mut seen = FxHashSet::default();
    let rules = game
        .orderings()
        .into_iter()
        .map(|order| oriented(game, rule, &order));
    rules
        .filter(|rule| seen.insert(format!("{rule:?}")))
        .collect()
}

/// The rule as it reads when its coordinate i is the real `order[i]`.
fn oriented(game: &HeapRules, rule: &Move, order: &[usize]) -> Move {
    let names = game.names();
    let real: Vec<Expr> = order
        .iter()
        .map(|&place| Expr::name(names[place]))
        .collect();
    let renamed = |expr: &Expr| expr.substitute(&names, &real);
    let reordered = |state: &Vec<Expr>| {
        let mut result = state.clone();
        for (&place, expr) in order.iter().zip(state) {
            result[place] = renamed(expr);
        }
        result
    };
    let heap = |heap: &Heaps| match heap {
        Heaps::State(state) => Heaps::State(reordered(state)),
        Heaps::Run(low, high) => Heaps::Run(renamed(low), renamed(high)),
    };
    let target = match &rule.target {
        Target::State(state) => Target::State(reordered(state)),
        Target::Heaps { heaps, copies } => Target::Heaps {
            heaps: heaps.iter().map(heap).collect(),
            copies: copies.as_ref().map(renamed),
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
