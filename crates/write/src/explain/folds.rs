//! The proof of a rule for lists of every length.

use super::essay::Outline;
use crate::templates::template;
use lastmove_check::list_words::said;
use lastmove_check::theorems::folds::{Cut, Manoeuvre, Tactics};
use lastmove_check::{FoldsProof, Side};
use lastmove_prove::lists::advice::{descent_in_words, manoeuvre_in_words};
use lastmove_rules::lists::ListGame;
use minijinja::context;

pub fn outline(game: &ListGame, proof: &FoldsProof) -> Outline {
    let cases = |all: &[Manoeuvre]| {
        Vec::from_iter((0..all.len()).map(|case| manoeuvre_in_words(game, all, case)))
    };
    let player = |(side, own): (&Side, &Tactics)| {
        let stuck = own.stuck.as_ref().map(|stuck| said(stuck, game.heap()));
        context! { side => side.to_string(), stuck, wins => cases(&own.wins), goes_on => cases(&own.goes_on) }
    };
    let mut cuts = proof
        .players
        .iter()
        .flat_map(|own| own.wins.iter().chain(&own.goes_on))
        .flat_map(|own| &own.cuts);
    let steps = context! {
        facts => Vec::from_iter(proof.facts.iter().map(|fact| said(fact, game.heap()))),
        descent => descent_in_words(game, &proof.descent.terms, proof.descent.then_row),
        players => Vec::from_iter(game.normal.sides().iter().zip(&proof.players).map(player)),
        crosses => cuts.any(|cut| matches!(cut, Cut::Crossing { .. })),
        has_region => proof.within.is_some(),
    };
    Outline::new(template!("proofs/folds.txt"), false, steps)
}
