//! The proof of a rule for lists of every length.

use super::essay::Outline;
use crate::templates::template;
use lastmove_check::list_words::said;
use lastmove_check::theorems::folds::{Cut, PlayerHints, StrategyMove};
use lastmove_check::{FoldsProof, Side};
use lastmove_prove::lists::advice::{descent_in_words, strategy_move_in_words};
use lastmove_rules::lists::ListGame;
use minijinja::{Value, context};

/// What the template is told of one side: when it has no move, its winning moves, and its moves where it loses.
fn player(game: &ListGame, side: Side, tactics: &PlayerHints) -> Value {
    let in_words = |cases: &[StrategyMove]| {
        Vec::from_iter((0..cases.len()).map(|case| strategy_move_in_words(game, cases, case)))
    };
    context! {
        side => side.to_string(),
        stuck => tactics.stuck.as_ref().map(|stuck| said(stuck, game.heap())),
        wins => in_words(&tactics.wins),
        goes_on => in_words(&tactics.goes_on),
    }
}

pub fn outline(game: &ListGame, proof: &FoldsProof) -> Outline {
    let sides = game.normal.sides().iter().zip(&proof.players);
    let players = Vec::from_iter(sides.map(|(&side, tactics)| player(game, side, tactics)));
    let crosses = proof
        .players
        .iter()
        .flat_map(|tactics| tactics.wins.iter().chain(&tactics.goes_on))
        .flat_map(|case| &case.cuts)
        .any(|cut| matches!(cut, Cut::Crossing { .. }));
    let steps = context! {
        facts => Vec::from_iter(proof.facts.iter().map(|fact| said(fact, game.heap()))),
        descent => descent_in_words(game, &proof.descent.terms, proof.descent.then_row),
        players,
        crosses,
        has_region => proof.within.is_some(),
    };
    Outline::new(template!("proofs/folds.txt"), false, steps)
}
