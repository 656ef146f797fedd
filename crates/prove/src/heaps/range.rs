//! `take a..b`, for a range too long to go through case by case, or with its ends left open.

use super::task::{Effort, Fit, Restates, Strategy, Task, with_supported_claim};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Claim, HeapTheorem, Hints, Period, Range, RangeProof, Subject};
use lastmove_rules::heaps::HeapGame;

/// Up to this period, an induction over the remainders reads better.
const SHORT_PERIOD: u32 = 16;

struct LongRange {
    /// `None` if the game is not one long range.
    range: Option<Range>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    let is_long = |range: &Range| {
        range
            .constants()
            .is_none_or(|(_, period)| period > SHORT_PERIOD.into())
    };
    Box::new(LongRange {
        range: Range::of(&game.normal, &game.shape).filter(is_long),
    })
}

impl Strategy for LongRange {
    fn fit(&self, _: Subject) -> Fit {
        if self.range.is_some() {
            Fit::Certain
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let range = self.range.as_ref().expect("it is asked only if it fits");
        task.certify(
            claim(range, task.of),
            Hints::Range(RangeProof {}),
            Effort::Small,
            pace,
        )
    }
}

impl Restates for Range {
    fn restate(
        &self,
        _: &HeapGame,
        theorem: &HeapTheorem,
        of: Subject,
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        with_supported_claim(theorem, claim(self, of), pace).map(Some)
    }
}

/// The period of a range with constant ends. One with open ends is only described.
fn claim(range: &Range, of: Subject) -> Claim {
    match range.constants() {
        Some((_, period)) => Claim::Periodic(Period::plain(of, period, 0)),
        None => Claim::Described { of },
    }
}
