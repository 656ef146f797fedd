//! The period of a finite subtraction game.

use super::task::{Effort, Fit, Strategy, Task, periodic_claim};
use crate::pattern::periods::of_subtraction;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, HeapTheorem, Hints, Shape, Subject, Takes};
use lastmove_rules::heaps::HeapGame;

struct TakePeriod<'g>(Option<&'g [Takes; 2]>);

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(TakePeriod(if let Shape::Subtraction(takes) = &game.shape {
        Some(takes)
    } else {
        None
    }))
}

impl Strategy for TakePeriod<'_> {
    fn fit(&self, _: Subject) -> Fit {
        if self.0.is_some() {
            Fit::Certain
        } else {
            Fit::Declined("it is not a finite subtraction game")
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let proof = of_subtraction(
            task.game,
            self.0.expect("it is asked only if it fits"),
            task.of,
            pace,
        )?;
        let claim = periodic_claim(
            task.of,
            Cycle {
                period: proof.period,
                preperiod: proof.preperiod,
            },
        );
        task.certify(claim, Hints::Subtraction(proof), Effort::Small, pace)
    }
}
