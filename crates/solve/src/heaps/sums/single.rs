//! One heap whose moves leave one heap needs no theory: its outcome is all there is to know.

use super::theory::{Chosen, Theory};
use crate::count::{Tally, Totals};
use crate::heaps::oracles::oracle::{Goal, Oracle};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Outcome, Subject};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::Group;

pub struct OneHeap;

impl Theory for OneHeap {
    type Value = Option<Outcome>;

    fn applies(&self, game: &HeapGame, one_heap: bool) -> bool {
        one_heap && !game.normal.splits()
    }

    fn needs<'g>(&self, game: &'g HeapGame) -> (&'g HeapGame, Subject) {
        (game, Subject::Outcomes)
    }

    fn value(
        &self,
        oracle: &mut dyn Oracle,
        heaps: &Group,
        pace: &Pace,
    ) -> Result<Option<Outcome>> {
        let Some(heap) = heaps.states().next() else {
            return Ok(None);
        };
        oracle.outcome(&heap, oracle.game().first, pace).map(Some)
    }

    fn add(&self, _: Option<Outcome>, only: Option<Outcome>, _: &Int) -> Option<Outcome> {
        only
    }

    fn outcome(&self, only: &Option<Outcome>) -> Outcome {
        only.expect("it applies to one heap")
    }

    fn goal(&self, _: &Option<Outcome>, _: Option<Outcome>) -> Goal {
        Goal::Lost
    }

    fn heap_to_move(
        &self,
        _: &mut dyn Oracle,
        position: &Position,
        _: &Option<Outcome>,
        _: &Pace,
    ) -> Result<Chosen> {
        Ok(position.single().map(|heap| (0, heap.clone())))
    }

    fn count(&self, oracle: &mut dyn Oracle, tally: &Tally, pace: &Pace) -> Result<Totals> {
        let census = oracle.census(Subject::Outcomes, &tally.first, &tally.last, pace)?;
        Ok(Totals::of(
            census.values().sum(),
            census.get(&Int::ZERO).cloned().unwrap_or_default(),
        ))
    }
}
