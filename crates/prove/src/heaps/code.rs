//! The strategy for an octal or hexadecimal game: it looks for a period of the nim-values, and has the checker verify it.

use super::task::{Effort, Fit, Strategy, Task, not_proved, periodic_claim};
use crate::pattern::code::CodeSearch;
use crate::pattern::doubt::Evidence;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, HeapTheorem, Hints, Rejection, Shape, Subject};
use lastmove_rules::heaps::HeapGame;

/// If the first period ends beyond this heap, a check is worth its threads.
const LONG_TABLE: u64 = 1 << 16;
/// In a digit of a code, the bit that lets a move leave three heaps.
const LEAVES_THREE_HEAPS: u8 = 8;

#[derive(Clone, Copy)]
struct Code<'g> {
    digits: &'g [u8],
    /// The parts of a heap must differ in size.
    unequal: bool,
}

struct CodePeriod<'g> {
    /// `None` if the game is no code, or has no nim-values.
    code: Option<Code<'g>>,
    search: Option<CodeSearch<'g>>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    let code = match &game.shape {
        Shape::Code { digits, unequal } if game.normal.has_values() => Some(Code {
            digits,
            unequal: *unequal,
        }),
        _ => None,
    };
    Box::new(CodePeriod { code, search: None })
}

impl Strategy for CodePeriod<'_> {
    fn fit(&self, _: Subject) -> Fit {
        match self.code {
            // With three parts the values often grow for ever.
            Some(code)
                if code
                    .digits
                    .iter()
                    .any(|digit| digit & LEAVES_THREE_HEAPS != 0) =>
            {
                Fit::Possible
            }
            Some(_) => Fit::Certain,
            None => Fit::Aside,
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let code = self.code.expect("it is asked only if it fits");
        loop {
            let search = match &mut self.search {
                Some(search) => search,
                unstarted => unstarted.insert(CodeSearch::new(code.digits, code.unequal, pace)?),
            };
            let (cycle, proof) = search.run(pace)?;
            // The checker makes a table of its own, so memory need not hold that of the search too. But a lookahead's proof
            // is only a guess, and its table is short.
            if !search.is_from_lookahead() {
                self.search = None;
            }
            let effort = effort_to_check(cycle, &proof);
            let verdict = task.submit(periodic_claim(Subject::Values, cycle), proof, effort, pace);
            if let Err(Rejection::Unproved(_)) = verdict
                && let Some(search) = &mut self.search
            {
                search.note_rejection();
                continue;
            }
            return verdict.map_err(|rejection| not_proved(&rejection, pace));
        }
    }

    fn evidence(&self) -> Vec<&dyn Evidence> {
        match &self.search {
            Some(search) => vec![search],
            None => Vec::new(),
        }
    }
}

fn effort_to_check(cycle: Cycle, proof: &Hints) -> Effort {
    match proof {
        Hints::Octal(_) if cycle.end() > LONG_TABLE => Effort::Large,
        Hints::Octal(_) => Effort::Small,
        _ => Effort::Unlimited,
    }
}
