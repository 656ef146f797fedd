//! The strategy for a finite subtraction game. Its outcomes and nim-values always repeat, so it looks for their period.

use super::task::{Effort, Fit, Strategy, Task, periodic_claim};
use crate::pattern::periods::of_subtraction;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, HeapTheorem, Hints, Shape, Subject, Takes};
use lastmove_rules::heaps::HeapGame;

struct SubtractionPeriod<'g> {
    /// The amounts of each side. `None` in a game of another kind.
    takes: Option<&'g [Takes; 2]>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    let takes = match &game.shape {
        Shape::Subtraction(takes) => Some(takes),
        _ => None,
    };
    Box::new(SubtractionPeriod { takes })
}

impl Strategy for SubtractionPeriod<'_> {
    fn fit(&self, _: Subject) -> Fit {
        if self.takes.is_some() {
            Fit::Certain
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let takes = self.takes.expect("it is asked only if it fits");
        let proof = of_subtraction(task.game, takes, task.of, pace)?;
        let cycle = Cycle {
            period: proof.period,
            preperiod: proof.preperiod,
        };
        let claim = periodic_claim(task.of, cycle);
        task.certify(claim, Hints::Subtraction(proof), Effort::Small, pace)
    }
}
