//! The payoff of any position of any game, by playing it out as a whole. This is the last resort, and needs no theory.

use super::payoffs::{Payoff, Payoffs};
use super::sum_graph::SumGraph;
use super::{PartSearch, Search};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Side;
use lastmove_rules::position::Position;
use lastmove_rules::ruleset::Ruleset;

pub struct WholeSearch<'g> {
    pub rules: &'g dyn Ruleset,
    /// For one part, in a game whose moves all leave one.
    parts: Option<PartSearch<'g, Payoffs>>,
    /// For all other positions.
    sums: Search<SumGraph<'g>, Payoffs>,
}

impl<'g> WholeSearch<'g> {
    pub fn new(rules: &'g dyn Ruleset) -> Result<WholeSearch<'g>> {
        let payoffs = Payoffs::of(rules);
        let parts = if rules.splits() {
            None
        } else {
            Some(Search::of_parts(rules, payoffs)?)
        };
        Ok(WholeSearch {
            rules,
            parts,
            sums: Search::new(rules, Box::new(SumGraph::new(rules)?), payoffs),
        })
    }

    /// What a position is worth to `side`, who is to move. An error says how far the search came.
    pub fn payoff(&mut self, position: &Position, side: Side, pace: &Pace) -> Result<Payoff> {
        let payoff = match (&mut self.parts, position.single()) {
            (Some(parts), Some(state)) => parts.value(state, side, pace),
            _ => self.payoff_of_sum(position, side, pace),
        };
        payoff.map_err(|error| {
            error.after(format!(
                "the search stopped after {} positions",
                self.count()
            ))
        })
    }

    /// How many positions it has come to.
    pub fn count(&self) -> usize {
        self.sums.count() + self.parts.as_ref().map_or(0, Search::count)
    }

    fn payoff_of_sum(&mut self, position: &Position, side: Side, pace: &Pace) -> Result<Payoff> {
        self.sums.resume(pace)?;
        let key = self.sums.graph.key(&position.0, pace)?;
        self.sums.value_of_key(&key, side, pace)
    }
}
