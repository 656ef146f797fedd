//! Reads the positions of a game on a list or with a score, and holds them against the game.

use super::ListGame;
use super::data::Miss;
use super::evaluate::{CompiledCond, CompiledExpr, Namespace, Workspace};
use super::state::ListState;
use crate::completer::Completer;
use crate::graph::small;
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

/// The mend for a number that does not fit.
pub const BELOW_2_63: &str =
    "in a game on a list, or with a score, an array, `end` or `endless`, numbers are below 2^63";

/// The size of the entries that vanish.
pub fn dropped(kind: &ListKind) -> Option<i64> {
    i64::try_from(&kind.drop.as_ref()?.0).ok()
}

/// Tidies the list at `store[start..]`: removes the entries of the dropped size, and sorts a bag. `false` if an entry is
/// negative in a game that forbids that.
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
    /// The slot and the start value of each number that is not given.
    starts: Vec<(usize, CompiledExpr)>,
    /// The condition after `where`.
    domain: Option<CompiledCond>,
    miss: Miss,
}

impl<'g> ListCompleter<'g> {
    /// Compiles the start values and `where`. `is_given` says which coordinates need no start value.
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
            miss: names.miss,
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
            Ok(true) => Ok(Some(state)),
            Ok(false) => Ok(None),
            Err(Halt::Fault(fault)) => Err(Error::fault_in_rules(format!(
                "at this position, the `position` line needs {}",
                self.miss.describe(fault)
            ))),
            Err(_) => {
                pace.check()?;
                Err(Error::undecided(
                    "in the `position` line, a number passes 2^63",
                ))
            }
        }
    }

    /// Tidies the list and fills in the start values. Returns whether the result is a position.
    fn fill(&self, state: &mut ListState, parameters: &[i64], pace: &Pace) -> Flow<bool> {
        if let Some(kind) = &self.game.normal.list
            && !settle(kind, dropped(kind), &mut state.list, 0)
        {
            return Ok(false);
        }
        let mut workspace = Workspace::new(pace);
        if self.domain.is_some() || !self.starts.is_empty() {
            workspace.load(&state.list, &[&state.numbers, parameters].concat());
        }
        for (slot, start) in &self.starts {
            state.numbers[*slot] = workspace.number(start)?;
            workspace.set(*slot, state.numbers[*slot]);
        }
        if state.numbers.iter().any(|&number| number < 0) {
            return Ok(false);
        }
        match &self.domain {
            Some(domain) => workspace.holds(domain),
            None => Ok(true),
        }
    }
}

impl Completer for ListCompleter<'_> {
    fn tidy(&self, draft: &mut Vec<i64>) -> bool {
        let mut kinds = self.game.normal.list.iter();
        self.starts.is_empty()
            && self.domain.is_none()
            && kinds.all(|kind| settle(kind, dropped(kind), draft, self.game.numbers().len()))
    }
    fn complete(&self, draft: State, parameters: &[Int], pace: &Pace) -> Result<Option<State>> {
        let too_large = |_| Error::input(BELOW_2_63);
        let draft = ListState::of(&draft, self.game).map_err(too_large)?;
        let parameters = small(parameters).map_err(too_large)?;
        let state = self.completed(draft, &parameters, pace)?;
        Ok(state.map(|state| state.to_state()))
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
        let count_step = || reading.step(STEP_BYTES);
        let mut parts = Vec::new();
        for written in lists(text, range.clone(), game.width() > 1, &count_step)? {
            parts.push(checked_part(game, written, text, &reading.pace.untimed())?);
        }
        Position(parts)
    } else {
        Validator::new(game, text)?.read(range.clone(), reading)?
    };
    if let (None, Some(why)) = (position.single(), game.why_no_sums()) {
        return Err(Error::at(
            text,
            range,
            why,
            "give one position, or write the game for a `bag`",
        ));
    }
    let mut largest_heaps = position
        .0
        .iter()
        .filter_map(|part| part.group.states().next());
    if largest_heaps.any(|state| small(&state).is_err()) {
        return Err(Error::at(
            text,
            range,
            "this number is too large",
            BELOW_2_63,
        ));
    }
    Ok(position)
}

/// For each coordinate after the list, the number that was written for it, or `None` if it keeps its start value. Numbers
/// that are spare, beyond those for the coordinates without a start value, replace the first start values.
fn given_numbers(game: &ListGame, written: &WrittenList, text: &str) -> Result<Vec<Option<i64>>> {
    let coordinates = &game.setup.coordinates[game.numbers()];
    let needed = coordinates
        .iter()
        .filter(|coordinate| coordinate.start.is_none())
        .count();
    if !(needed..=coordinates.len()).contains(&written.numbers.len()) {
        let cause = format!("a position is the list and {} number(s)", coordinates.len());
        let mend = format!("write ((3, 5, 7), {})", game.setup.names()[1..].join(", "));
        return Err(Error::at(text, written.span.clone(), cause, mend));
    }
    let mut spare = written.numbers.len() - needed;
    let mut numbers = written.numbers.iter().copied();
    let mut given = Vec::new();
    for coordinate in coordinates {
        if coordinate.start.is_none() {
            given.push(numbers.next());
        } else if spare > 0 {
            spare -= 1;
            given.push(numbers.next());
        } else {
            given.push(None);
        }
    }
    Ok(given)
}

/// The part that a written list stands for, with its start values. It is refused unless it is a position of the game.
fn checked_part(game: &ListGame, written: WrittenList, text: &str, pace: &Pace) -> Result<Part> {
    let given = given_numbers(game, &written, text)?;
    let draft = ListState {
        list: written.entries,
        numbers: given.iter().map(|number| number.unwrap_or(0)).collect(),
    };
    // Coordinate 0 is the list.
    let completer = ListCompleter::new(game, &|at| given[at - 1].is_some());
    match completer.completed(draft, &[], pace)? {
        Some(state) => Ok(Part::one(state.to_state())),
        None => Err(Error::at(
            text,
            written.span,
            "this is not a position of this game",
            game.demands(),
        )),
    }
}
