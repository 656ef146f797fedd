//! The period of an octal or hexadecimal game.

use super::task::{Effort, Fit, Strategy, Task, not_proved, periodic_claim};
use crate::pattern::code::CodeSearch;
use crate::pattern::doubt::Evidence;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{HeapTheorem, Hints, Rejection, Shape, Subject};
use lastmove_rules::heaps::HeapGame;

/// From this heap on, a check is worth its threads.
const LONG: u64 = 1 << 16;

struct CodePeriod<'g> {
    /// The digits, and whether parts must be unequal.
    code: Option<(&'g [u8], bool)>,
    search: Option<CodeSearch<'g>>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    let code = if let Shape::Code { digits, unequal } = &game.shape {
        Some((&digits[..], *unequal))
    } else {
        None
    };
    Box::new(CodePeriod {
        code: code.filter(|_| game.normal.has_values()),
        search: None,
    })
}

impl Strategy for CodePeriod<'_> {
    fn fit(&self, _: Subject) -> Fit {
        match self.code {
            // With three parts the values often grow for ever.
            Some((digits, _)) if digits.iter().any(|digit| digit & 8 != 0) => Fit::Possible,
            Some(_) => Fit::Certain,
            None => Fit::Declined("it is not a finite code in normal play"),
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let (digits, unequal) = self.code.expect("it is asked only if it fits");
        loop {
            let search = self
                .search
                .take()
                .map_or_else(|| CodeSearch::new(digits, unequal, pace), Ok)?;
            let (cycle, proof) = self.search.insert(search).run(pace)?;
            // The checker makes a table of its own, so memory need not hold that of the search too. But a scout's proof
            // is only a guess, and its table is short.
            self.search.take_if(|search| !search.is_scouting());
            let effort = if cycle.end() > LONG {
                Effort::Large
            } else {
                Effort::Small
            };
            let effort = if matches!(proof, Hints::Octal(_)) {
                effort
            } else {
                Effort::Unlimited
            };
            match (
                task.submit(periodic_claim(Subject::Values, cycle), proof, effort, pace),
                &mut self.search,
            ) {
                (Err(Rejection::Unproved(_)), Some(search)) => search.is_rejected(),
                (verdict, _) => return verdict.map_err(|rejection| not_proved(&rejection, pace)),
            }
        }
    }

    fn evidence(&self) -> Vec<&dyn Evidence> {
        self.search
            .iter()
            .map(|search| search as &dyn Evidence)
            .collect()
    }
}
