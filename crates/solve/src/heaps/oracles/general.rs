//! Answers for one game from the theorem about all values of its parameters.
//!
//! That theorem is about a *lifted* game, which has the parameters as further coordinates. So the heap 7 of `take 1..k`
//! with k = 3 is asked about as the position (7, 3), and the 3 is cut off again from each option.

use super::oracle::{Answers, Collector, Goal, Oracle, unknown_to_theorem};
use super::quick_classes;
use super::quick_laws::QuickLaws;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Established, HeapTheorem, Int, Nimber, Outcome, Side};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_prove::with_theorem;
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::{Group, Part, State};
use std::cell::RefCell;
use std::rc::Rc;

/// The game may have its parameters open, and then their values may change between questions.
pub struct Instance<'g> {
    game: &'g HeapGame,
    /// The game of the theorem, whose last coordinates are the parameters.
    lifted: HeapGame,
    theorem: HeapTheorem,
    quick_laws: Option<QuickLaws>,
    /// The present values of the parameters.
    values: Rc<RefCell<Vec<Int>>>,
}

impl<'g> Instance<'g> {
    pub fn new(
        game: &'g HeapGame,
        theorem: HeapTheorem,
        values: Rc<RefCell<Vec<Int>>>,
    ) -> Result<Instance<'g>> {
        let quick_laws = match theorem.established() {
            Established::Cases(_, model) => QuickLaws::new(model),
            _ => None,
        };
        Ok(Instance {
            game,
            quick_laws,
            lifted: HeapGame::of_theorem(&theorem)?.with_first(game.first),
            theorem,
            values,
        })
    }

    /// The position with the parameters' values as further coordinates.
    fn lift(&self, state: &[Int]) -> State {
        state
            .iter()
            .chain(self.values.borrow().iter())
            .cloned()
            .collect()
    }

    fn lifted_oracle(&self) -> Result<Box<dyn Oracle + '_>> {
        with_theorem!(self.theorem, |_, model| model
            .clone()
            .oracle(&self.lifted, &self.theorem))
    }
}

impl Evidence for Instance<'_> {}

impl Oracle for Instance<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], _: &Pace) -> Result<Nimber> {
        self.theorem
            .model()
            .value(&self.lift(state))
            .ok_or_else(unknown_to_theorem)
    }

    fn outcome(&mut self, state: &[Int], side: Side, _: &Pace) -> Result<Outcome> {
        self.theorem
            .model()
            .outcome(&self.lift(state), side)
            .ok_or_else(unknown_to_theorem)
    }

    fn quick_outcome(&mut self, state: &[i64], side: Side) -> Option<Outcome> {
        let values = self.values.borrow();
        if let (Established::Pumping(_, model), &[heap], [k]) =
            (self.theorem.established(), state, &values[..])
        {
            let (heap, k) = (heap.try_into().ok()?, k.try_into().ok()?);
            return quick_classes::outcome(model, heap, k, side);
        }
        let parameters = values.iter().map(|value| i64::try_from(value).ok());
        let numbers = state.iter().copied().map(Some).chain(parameters);
        self.quick_laws.as_mut()?.outcome(numbers, side)
    }

    fn options(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<()> {
        self.lifted_oracle()?
            .options(&self.lift(state), side, goal, pace, &mut |option| {
                receive(without_parameters(option, state.len()))
            })
    }

    fn least_option(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let option = self
            .lifted_oracle()?
            .least_option(&self.lift(state), side, goal, pace)?;
        Ok(option.map(|option| without_parameters(option, state.len())))
    }
}

/// Cuts each heap of an option back to its first `width` coordinates.
fn without_parameters(mut option: Vec<Part>, width: usize) -> Vec<Part> {
    for part in &mut option {
        if let Group::One(state) = &mut part.group {
            state.truncate(width);
        }
    }
    option
}
