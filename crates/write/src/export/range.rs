//! The exports of `take a..b`.

use super::exports::{Exports, Offered};
use super::lean::{LeanParts, NO_VALUES, literal};
use super::lookup::Lookup;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, HeapTheorem, Range, RangeProof, Subject};
use lastmove_rules::heaps::HeapGame;
use minijinja::context;

impl Exports<RangeProof> for Range {
    fn lean(
        &self,
        _: &RangeProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        _: &Pace,
    ) -> Offered<LeanParts> {
        match (theorem.claim().subject(), game.normal.convention) {
            (Subject::Values, _) => Err(NO_VALUES),
            (_, Convention::Misere) => Err("a long range is exported in normal play only"),
            (Subject::Outcomes, Convention::Normal) => {
                let written = literal::amounts(&game.tree);
                let ends = match written.as_ref().map(|[amounts, _]| &amounts[..]) {
                    _ if self.constants().is_none() => context! { open => true },
                    Some([(least, most)]) => {
                        context! { open => false, least => least.to_string(), most => most.to_string() }
                    }
                    _ => return Err("its amounts are not written as one range"),
                };
                Ok(LeanParts {
                    lemmas: vec![template!("lean/Range.lean")],
                    text: template!("lean/range.lean.txt").fill(ends),
                })
            }
        }
    }

    fn lookup(
        &self,
        _: &RangeProof,
        game: &HeapGame,
        theorem: &HeapTheorem,
        pace: &Pace,
    ) -> Option<Lookup> {
        Lookup::of_formula(game, theorem, pace)
    }
}
