//! Exact answers for one heap of a game with a score, from the table of all heaps.

use crate::certainty::Certainty;
use crate::listing::Listing;
use crate::solver::{Solver, Sought, Verdict};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Side};
use lastmove_rules::graph::too_large;
use lastmove_rules::position::Position;
use lastmove_rules::ruleset::Ruleset;
use lastmove_tables::scores::ScoreTable;
use lastmove_tables::search::payoffs::{Payoff, Payoffs};

/// It is not for sums.
pub struct ByScores<'a> {
    pub rules: &'a dyn Ruleset,
    pub table: ScoreTable,
}

impl ByScores<'_> {
    fn payoff(&mut self, state: &[Int], pace: &Pace) -> Result<Payoff> {
        let heap = u64::try_from(&state[0]).map_err(|_| too_large())?;
        self.table.payoff(heap, pace)
    }

    fn payoff_of(&mut self, position: &Position, pace: &Pace) -> Result<Payoff> {
        self.payoff(position.single().expect("it is one heap"), pace)
    }
}

impl Solver for ByScores<'_> {
    fn verdict(&mut self, position: &Position, _: Side, pace: &Pace) -> Result<Verdict> {
        Ok(Verdict {
            payoff: self.payoff_of(position, pace)?,
            basis: Certainty::Computed,
        })
    }

    fn best_moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing {
        let rules = self.rules;
        let best = match self.payoff_of(position, pace) {
            Ok(payoff) => payoff,
            Err(error) => return Listing::of(Err(error)),
        };
        Listing::by_trying(rules, position, sought, pace, |_, _, option| {
            let next = self.payoff(option.numbers, pace)?;
            Ok(Payoffs::of(rules).before(next, option.score)? == best)
        })
    }
}
