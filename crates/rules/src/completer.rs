//! Makes positions of numbers that come from a contest's input or from the points of a table: it fills in the start values,
//! and applies `where`.

use crate::compile::{Slots, Test};
use crate::game::Game;
use crate::number::Halt;
use crate::ruleset::Ruleset;
use crate::term::Term;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, position_text};
use lastmove_syntax::position::State;

/// The steps that a point of a table counts as, for making its state.
const STEPS_A_POINT: u64 = 64;

/// Makes whole states of the numbers that were given.
pub trait Completer {
    /// The whole state, or `None` if it is no position. The numbers in `draft` that were not given are 0. `parameters` has
    /// a value for each open one.
    fn complete(&self, draft: State, parameters: &[Int], pace: &Pace) -> Result<Option<State>>;

    /// Makes the whole state in place, if that needs no formula and gives a position. Returns whether it did. Only the
    /// entries of a list may be negative.
    fn tidy(&self, draft: &mut Vec<i64>) -> bool;
}

/// The completer for a kind of game whose state is its coordinates.
pub struct Coordinates {
    /// The index and the start value of each coordinate that is not given.
    starts: Vec<(usize, Term<Int>)>,
    /// The condition after `where`.
    domain: Option<Test<Int>>,
}

impl Coordinates {
    /// Compiles the start values and `where`. Their slots are the coordinates, and then the open parameters.
    pub fn new(game: &Game, is_given: &dyn Fn(usize) -> bool) -> Coordinates {
        let setup = &game.setup;
        let names = setup
            .names()
            .into_iter()
            .chain(setup.open.iter().map(String::as_str));
        let slots = Slots(names.map(String::from).collect());
        let mut starts = Vec::new();
        for (at, coordinate) in setup.coordinates.iter().enumerate() {
            if let Some(start) = &coordinate.start
                && !is_given(at)
            {
                starts.push((at, slots.term(start)));
            }
        }
        Coordinates {
            starts,
            domain: setup.domain.as_ref().map(|cond| slots.test(cond)),
        }
    }
}

/// The error for a start value or a `where` that has no value at a position.
pub(crate) fn without_value(halt: Halt, given: &[Int]) -> Error {
    let need = match halt {
        Halt::Fault(fault) => fault.to_string(),
        _ => "a number too large to factor".into(),
    };
    Error::fault_in_rules(format!(
        "at position {}, the `position` line needs {need}",
        position_text(given)
    ))
}

impl Completer for Coordinates {
    fn tidy(&self, _: &mut Vec<i64>) -> bool {
        self.starts.is_empty() && self.domain.is_none()
    }
    fn complete(&self, draft: State, parameters: &[Int], _: &Pace) -> Result<Option<State>> {
        if self.starts.is_empty() && self.domain.is_none() {
            return Ok(Some(draft));
        }
        let width = draft.len();
        let mut slots = draft;
        slots.extend(parameters.iter().cloned());
        for (at, start) in &self.starts {
            slots[*at] = start
                .value(&slots)
                .map_err(|halt| without_value(halt, &slots[..width]))?;
            if slots[*at] < Int::ZERO {
                return Ok(None);
            }
        }
        if let Some(domain) = &self.domain {
            let is_position = domain
                .holds(&slots)
                .map_err(|halt| without_value(halt, &slots[..width]))?;
            if !is_position {
                return Ok(None);
            }
        }
        slots.truncate(width);
        Ok(Some(slots))
    }
}

/// The positions at the points of a table. A point has a number for each of the game's [axes](Game::axes).
pub struct Points<'g> {
    game: &'g Game,
    completer: Box<dyn Completer + 'g>,
    /// The numbers that a point gives, by their place in a state.
    given: Vec<usize>,
}

impl<'g> Points<'g> {
    pub fn new(rules: &'g dyn Ruleset) -> Result<Points<'g>> {
        rules.require_params()?;
        let numbers = rules.numbers();
        let given: Vec<usize> = rules.given().filter(|at| numbers.contains(at)).collect();
        let completer = rules.completer(&|at| given.contains(&at))?;
        Ok(Points {
            game: rules,
            completer,
            given: given.iter().map(|at| at - numbers.start).collect(),
        })
    }

    /// The state at a point, or `None` if that is no position. A list's entries come first in a point, and last in a state.
    pub fn state(&self, point: &[Int], pace: &Pace) -> Result<Option<State>> {
        let (entries, numbers) = point.split_at(point.len() - self.given.len());
        let mut draft = State::from_elem(Int::ZERO, self.game.numbers().len());
        for (&at, number) in self.given.iter().zip(numbers) {
            draft[at] = number.clone();
        }
        draft.extend(entries.iter().cloned());
        self.completer.complete(draft, &[], pace)
    }

    /// Visits the positions whose axes all run from `first` to `last`, which is no smaller. The first runs fastest.
    pub fn each_between(
        &self,
        first: &Int,
        last: &Int,
        pace: &Pace,
        mut visit: impl FnMut(State) -> Result<()>,
    ) -> Result<()> {
        let mut point = vec![first.clone(); self.game.axes().len()];
        loop {
            pace.tick(STEPS_A_POINT)?;
            if let Some(state) = self.state(&point, pace)? {
                visit(state)?;
            }
            let Some(axis) = point.iter().position(|number| number < last) else {
                return Ok(());
            };
            point[axis] += 1;
            point[..axis].fill(first.clone());
        }
    }

    /// A rough bound on the coordinates of the positions up to `last`.
    pub fn corner(&self, last: &Int, pace: &Pace) -> State {
        let far_point = vec![last.clone(); self.game.axes().len()];
        match self.state(&far_point, pace) {
            Ok(Some(state)) => state,
            _ => State::from_elem(last.clone(), self.game.width()),
        }
    }
}
