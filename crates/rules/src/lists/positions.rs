//! Reads the positions of a game on a list or with a score, and holds them against the game.

use super::ListGame;
use super::evaluate::{CompiledCond, CompiledExpr, Namespace, Workspace};
use crate::completer::Completer;
use crate::graph::small;
use crate::lists::state::ListState;
use crate::number::{Flow, Halt};
use crate::position::Position;
use crate::reading::{Reading, STEP_BYTES};
use crate::validator::Validator;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, ListKind};
use lastmove_syntax::list_position::{WrittenList, lists};
use lastmove_syntax::position::{Part, State};
use std::ops::Range;

/// The size of the entries that vanish.
pub fn dropped(kind: &ListKind) -> Option<i64> {
    i64::try_from(&kind.drop.as_ref()?.0).ok()
}

/// Removes the dropped size from the end of a store, and sorts that if it is a bag. `false` if an entry is not allowed.
pub fn settle(kind: &ListKind, dropped: Option<i64>, store: &mut Vec<i64>, start: usize) -> bool {
    if !kind.signed && store[start..].iter().any(|&entry| entry < 0) {
        return false;
    }
    if dropped.is_some() {
        store
            .extract_if(start.., |entry| Some(*entry) == dropped)
            .for_each(drop);
    }
    if !kind.is_row {
        store[start..].sort_unstable();
    }
    true
}

/// Fills in start values, which may depend on the list, and applies `where`.
pub struct ListCompleter<'g> {
    game: &'g ListGame,
    /// For each number that is not given, by its slot.
    starts: Vec<(usize, CompiledExpr)>,
    domain: Option<CompiledCond>,
}

impl<'g> ListCompleter<'g> {
    pub fn new(game: &'g ListGame, is_given: &dyn Fn(usize) -> bool) -> ListCompleter<'g> {
        let mut names = Namespace::of(&game.normal);
        names.numbers.extend(game.setup.open.iter().cloned());
        let mut starts = Vec::new();
        for (slot, at) in game.numbers().enumerate() {
            if let Some(start) = &game.setup.coordinates[at].start
                && !is_given(at)
            {
                starts.push((slot, names.number(start)));
            }
        }
        ListCompleter {
            game,
            starts,
            domain: game.setup.domain.as_ref().map(|cond| names.cond(cond)),
        }
    }

    /// The position, if it is one. `parameters` has a value for each open one.
    pub fn completed(
        &self,
        mut state: ListState,
        parameters: &[i64],
        pace: &Pace,
    ) -> Result<Option<ListState>> {
        match self.fill(&mut state, parameters, pace) {
            Ok(is_position) => Ok(is_position.then_some(state)),
            Err(Halt::Fault(fault)) => Err(Error::fault_in_rules(format!(
                "at this position, the `position` line needs {fault}"
            ))),
            Err(_) => Err(pace.check().err().unwrap_or(Error::undecided(
                "in the `position` line, a number passes 2^63",
            ))),
        }
    }

    /// Returns whether it is a position.
    fn fill(&self, state: &mut ListState, parameters: &[i64], pace: &Pace) -> Flow<bool> {
        if let Some(kind) = &self.game.normal.list
            && !settle(kind, dropped(kind), &mut state.list, 0)
        {
            return Ok(false);
        }
        let mut frame = Workspace::new(pace);
        if self.domain.is_some() || !self.starts.is_empty() {
            frame.load(&state.list, &[&state.numbers, parameters].concat());
        }
        for (slot, start) in &self.starts {
            state.numbers[*slot] = frame.number(start)?;
            frame.set(*slot, state.numbers[*slot]);
        }
        if state.numbers.iter().any(|&number| number < 0) {
            return Ok(false);
        }
        self.domain
            .as_ref()
            .map_or(Ok(true), |domain| frame.holds(domain))
    }
}

impl Completer for ListCompleter<'_> {
    fn complete(&self, draft: State, parameters: &[Int], pace: &Pace) -> Result<Option<State>> {
        let too_large =
            |_| Error::input("in a game on a list or with a score, numbers are below 2^63");
        let draft = ListState::of(&draft, self.game).map_err(too_large)?;
        let parameters = small(parameters).map_err(too_large)?;
        Ok(self
            .completed(draft, &parameters, pace)?
            .map(|state| state.to_state()))
    }
}

/// The position that stands in `text[range]`.
pub fn read(
    game: &ListGame,
    text: &str,
    range: Range<usize>,
    reading: &Reading,
) -> Result<Position> {
    game.require_params()?;
    let position = if game.has_list() {
        let written = lists(text, range.clone(), game.width() > 1, &|| {
            reading.step(STEP_BYTES)
        })?;
        let parts = written
            .into_iter()
            .map(|list| checked(game, list, text, &reading.pace.untimed()));
        Position(parts.collect::<Result<_>>()?)
    } else {
        Validator::new(game, text)?.read(range.clone(), reading)?
    };
    match position.single() {
        None if game.is_scored => Err(Error::at(
            text,
            range,
            "a game with a score has no sums",
            "give one position, or write the game for a `bag`",
        )),
        Some(state) if !game.has_list() && small(state).is_err() => Err(Error::at(
            text,
            range,
            "this number is too large",
            "in a game with a score, numbers are below 2^63",
        )),
        _ => Ok(position),
    }
}

/// Numbers that are spare, beyond those for the coordinates without a start value, replace the first start values.
fn checked(game: &ListGame, written: WrittenList, text: &str, pace: &Pace) -> Result<Part> {
    let coordinates = &game.setup.coordinates[game.numbers()];
    let needed = coordinates
        .iter()
        .filter(|coordinate| coordinate.start.is_none())
        .count();
    if !(needed..=coordinates.len()).contains(&written.numbers.len()) {
        let cause = format!("a position is the list and {} number(s)", coordinates.len());
        let mend = format!("write ((3, 5, 7), {})", game.setup.names()[1..].join(", "));
        return Err(Error::at(text, written.span, cause, mend));
    }
    let mut spare = written.numbers.len() - needed;
    let mut numbers = written.numbers.into_iter();
    let mut given = Vec::new();
    for coordinate in coordinates {
        let has_start = coordinate.start.is_some();
        given.push(if has_start && spare == 0 {
            None
        } else {
            numbers.next()
        });
        spare = spare.saturating_sub(has_start.into());
    }
    let draft = ListState {
        list: written.entries,
        numbers: given.iter().map(|number| number.unwrap_or(0)).collect(),
    };
    match ListCompleter::new(game, &|at| given[at - 1].is_some()).completed(draft, &[], pace)? {
        Some(state) => Ok(Part::one(state.to_state())),
        None => Err(Error::at(
            text,
            written.span,
            "this is not a position of this game",
            game.demands(),
        )),
    }
}
