//! An oracle for a model whose theorem also shows where to look for a move.

use super::oracle::{
    Collector, Goal, Oracle, option_with_most_stones, scan_options, unknown_to_theorem,
};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Model, Nimber, Outcome, Side};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::Part;

/// Whether the moves that have not been handed over need to be tried.
#[derive(PartialEq)]
pub enum Rest {
    Untried,
    /// There are none, or no more are wanted.
    Needless,
}

impl Rest {
    /// After one move of perhaps several has been handed over.
    pub fn unless_enough(wants_more: bool) -> Rest {
        if wants_more {
            Rest::Untried
        } else {
            Rest::Needless
        }
    }
}

/// The least number below `end` that passes a test which all later ones pass too, or else `end`.
pub fn first_passing(end: &Int, test: impl Fn(&Int) -> Result<bool>) -> Result<Int> {
    let mut low = Int::ZERO;
    let mut high = end.clone();
    while low < high {
        let middle: Int = (&low + &high) / 2;
        if test(&middle)? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(low)
}

/// What one kind of model adds to looking positions up.
pub trait Guide {
    fn model(&self) -> &dyn Model;

    fn value(&mut self, state: &[Int], _pace: &Pace) -> Result<Nimber> {
        self.model().value(state).ok_or_else(unknown_to_theorem)
    }

    fn outcome(&mut self, state: &[Int], side: Side, _pace: &Pace) -> Result<Outcome> {
        self.model()
            .outcome(state, side)
            .ok_or_else(unknown_to_theorem)
    }

    /// Hands over the moves to the goal that it knows, until `receive` returns false.
    fn options(
        &mut self,
        _game: &HeapGame,
        _state: &[Int],
        _goal: &Goal,
        _pace: &Pace,
        _receive: Collector,
    ) -> Result<Rest> {
        Ok(Rest::Untried)
    }

    /// As [`Guide::options`], but a move may be left out if one that is handed over takes less.
    fn nearest_options(
        &mut self,
        game: &HeapGame,
        state: &[Int],
        goal: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<Rest> {
        self.options(game, state, goal, pace, receive)
    }
}

struct Guided<'g, G> {
    game: &'g HeapGame,
    guide: G,
}

pub fn guided<'g>(game: &'g HeapGame, guide: impl Guide + 'g) -> Result<Box<dyn Oracle + 'g>> {
    Ok(Box::new(Guided { game, guide }))
}

impl<G> Evidence for Guided<'_, G> {}

impl<G: Guide> Oracle for Guided<'_, G> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], pace: &Pace) -> Result<Nimber> {
        self.guide.value(state, pace)
    }

    fn outcome(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<Outcome> {
        self.guide.outcome(state, side, pace)
    }

    fn options(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<()> {
        if self.guide.options(self.game, state, goal, pace, receive)? == Rest::Needless {
            return Ok(());
        }
        scan_options(self, state, side, goal, pace, receive)
    }

    fn least_option(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let game = self.game;
        option_with_most_stones(game, |receive| {
            match self
                .guide
                .nearest_options(game, state, goal, pace, receive)?
            {
                Rest::Needless => Ok(()),
                Rest::Untried => scan_options(self, state, side, goal, pace, receive),
            }
        })
    }
}
