//! Reads a contest's input by its layout.

use super::layout::{Layout, Node, Repeated, Role, Times};
use super::setting::{Promise, Setting};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::compile::{Slots, Test};
use crate::rules::position::{Position, Query, Reading, STEP_BYTES};
use crate::rules::term::Term;
use crate::syntax::contest::Reader;
use crate::syntax::position::{Part, State};
use crate::syntax::situation::situation_in;
use lastmove_check::{Cond, Int, position_text};
use std::ops::Range;

/// For each open parameter, its one value or the members of its set.
pub type Arguments = Vec<State>;

#[derive(Default)]
pub struct Docket {
    pub queries: Vec<Query>,
    /// The values of the parameters, each with the first query that has them.
    pub arguments: Vec<(usize, Arguments)>,
}

impl Docket {
    pub fn push(&mut self, query: Query, arguments: &Arguments) {
        if self.arguments.last().is_none_or(|(_, last)| last != arguments) {
            self.arguments.push((self.queries.len(), arguments.clone()));
        }
        self.queries.push(query);
    }

    pub fn append(&mut self, more: Docket) {
        let before = self.queries.len();
        self.arguments.extend(more.arguments.into_iter().map(|(first, arguments)| (before + first, arguments)));
        self.queries.extend(more.queries);
    }
}

/// Fills in start values, and applies both kinds of `where`, for parameters that come with the input.
pub struct Completer {
    /// For each coordinate that the input does not give.
    starts: Vec<(usize, Term<Int>)>,
    domain: Option<Test<Int>>,
    admits: Option<Test<Int>>,
    width: usize,
}

impl Completer {
    pub fn new(game: &Game, layout: &Layout) -> Result<Completer> {
        let (normal, open) = (&game.normal, game.open_names());
        let unread = normal.coordinates.iter().enumerate().filter(|(at, _)| !layout.reads(*at));
        let starts = Vec::from_iter(unread.filter_map(|(at, own)| Some((at, own.start.as_ref()?))));
        let exprs = Vec::from_iter(normal.domain.iter().chain(&normal.admits).flat_map(Cond::exprs));
        let is_used = |name: &str| exprs.iter().any(|expr| expr.mentions(name));
        if let Some((name, _)) = open.iter().zip(&layout.is_set).find(|(name, is_set)| **is_set && is_used(name)) {
            return Err(Error::input(format!(
                "a `where` cannot use {name}, a set that comes with the input; put the condition on the moves"
            )));
        }
        let slots = Slots(normal.names().into_iter().chain(open).map(String::from).collect());
        let test = |cond: &Option<Cond>| cond.as_ref().map(|cond| slots.test(cond));
        let starts = starts.into_iter().map(|(at, start)| (at, slots.term(start))).collect();
        Ok(Completer { starts, domain: test(&normal.domain), admits: test(&normal.admits), width: game.width() })
    }

    fn slots(&self, state: &[Int], arguments: &Arguments) -> State {
        state.iter().cloned().chain(arguments.iter().map(|own| own.first().cloned().unwrap_or_default())).collect()
    }

    pub fn admits(&self, arguments: &Arguments) -> bool {
        self.admits
            .as_ref()
            .is_none_or(|test| test.holds(&self.slots(&vec![Int::ZERO; self.width], arguments)) == Ok(true))
    }

    /// `None` if it is no position.
    pub fn complete(&self, state: State, arguments: &Arguments) -> Option<State> {
        if self.starts.is_empty() && self.domain.is_none() {
            return Some(state);
        }
        let mut slots = self.slots(&state, arguments);
        for (at, start) in &self.starts {
            slots[*at] = start.value(&slots).ok().filter(|value| *value >= Int::ZERO)?;
        }
        let is_position = self.domain.as_ref().is_none_or(|test| test.holds(&slots) == Ok(true));
        slots.truncate(self.width);
        is_position.then_some(slots)
    }
}

pub fn query(mut heaps: Vec<State>) -> Query {
    match &heaps[..] {
        [only] if only.len() == 1 => u64::try_from(&only[0])
            .map_or_else(|_| Query::Other(Position(vec![Part::one(heaps.remove(0))]).into()), Query::Heap),
        _ => Query::Other(Position(heaps.into_iter().map(Part::one).collect()).into()),
    }
}

impl Promise {
    /// Why the number breaks it, if it does.
    pub fn broken_by(&self, number: &Int) -> Option<String> {
        let above =
            self.high.as_ref().filter(|high| number > *high).map(|high| format!("is above the limit of {high}"));
        above
            .or_else(|| self.low.as_ref().filter(|low| number < *low).map(|low| format!("is below the limit of {low}")))
    }
}

/// A line of the input that is in brackets.
struct ListedLine {
    entries: Vec<i64>,
    /// Those beside the list.
    numbers: Vec<i64>,
    span: Range<usize>,
}

struct Walker<'a> {
    game: &'a Game,
    setting: &'a Setting,
    completer: Completer,
    reader: Reader<'a>,
    reading: &'a Reading<'a>,
    /// The latest number of each field.
    numbers: Vec<Int>,
    state: State,
    arguments: Arguments,
    /// The heaps of the case so far, each with its place.
    heaps: Vec<(State, Range<usize>)>,
    /// The entries of the case so far, in a game on a list.
    entries: Vec<i64>,
    /// The place of the latest coordinate, and of the latest parameter.
    places: [Range<usize>; 2],
    docket: Docket,
}

/// The cases, and about how many bytes they take with the text.
pub fn read(game: &Game, setting: &Setting, text: &str, pace: &Pace) -> Result<(Docket, u128)> {
    let (reading, layout) = (Reading::new(text, pace), &setting.layout);
    let poll = || reading.step(STEP_BYTES);
    let mut walker = Walker {
        game,
        setting,
        completer: Completer::new(game, layout)?,
        reader: Reader::new(text, &poll)?,
        reading: &reading,
        numbers: vec![Int::ZERO; layout.fields.len()],
        state: State::from_elem(Int::ZERO, game.width()),
        arguments: vec![State::new(); layout.is_set.len()],
        heaps: Vec::new(),
        entries: Vec::new(),
        places: [0..0, 0..0],
        docket: Docket::default(),
    };
    let read = walker.rounds(&layout.whole);
    read.map_err(|error| error.in_case(walker.docket.queries.len() + 1))?;
    // After a count of 0 a statement may have more zeros, to fill the line.
    let last = layout.whole.items.iter().rfind(|item| !matches!(item, Node::Break));
    if matches!(last, Some(Node::Rounds(rounds)) if rounds.times == Times::UntilZero) {
        walker.reader.skip_zeros(usize::MAX);
    }
    match walker.reader.word() {
        Some(span) => {
            let cause = format!("the layout ends after {} case(s), but more follows", walker.docket.queries.len());
            Err(Error::at(text, span, cause, "correct the count, or the layout"))
        }
        None => Ok((walker.docket, reading.bytes())),
    }
}

impl Walker<'_> {
    fn rounds(&mut self, rounds: &Repeated) -> Result<()> {
        let mut left = match rounds.times {
            Times::Fixed(count) => count,
            Times::Counted(field) => u64::try_from(&self.numbers[field]).unwrap_or(u64::MAX),
            Times::ToEnd | Times::UntilZero => u64::MAX,
        };
        if self.whole_list(rounds, left)? {
            return Ok(());
        }
        while left > 0 && !self.have_ended(rounds) {
            left -= 1;
            self.reading.step(size_of::<Query>() as u64 + 1)?;
            if rounds.is_case && self.whole_position()? {
                continue;
            }
            for item in &rounds.items {
                match item {
                    Node::Read(field) => self.field(*field)?,
                    Node::Clear(parameter) => self.arguments[*parameter].clear(),
                    Node::Break => {}
                    Node::Rounds(inner) => self.rounds(inner)?,
                }
            }
            if rounds.is_case {
                self.end_case()?;
            }
        }
        Ok(())
    }

    fn have_ended(&mut self, rounds: &Repeated) -> bool {
        match rounds.times {
            Times::Fixed(_) | Times::Counted(_) => false,
            Times::ToEnd => self.reader.is_over(),
            Times::UntilZero => self.reader.skip_zeros(rounds.closing_zeros),
        }
    }

    fn listed_line(&mut self, has_numbers: bool) -> Result<Option<ListedLine>> {
        let Some(span) = self.reader.bracketed_line() else { return Ok(None) };
        let text = self.reader.text;
        let (entries, numbers) = situation_in(text, span.clone(), has_numbers, &|| self.reading.step(STEP_BYTES))?;
        let fields = self.setting.layout.fields.iter().zip(&self.setting.promises);
        for (field, promise) in fields.filter(|(field, _)| field.role == Role::Heaps) {
            if let Some(why) = entries.iter().find_map(|&entry| promise.broken_by(&entry.into())) {
                let cause = format!("an entry of {} {why}", field.name);
                return Err(Error::at(text, span, cause, "correct the number, or the limit"));
            }
        }
        Ok(Some(ListedLine { entries, numbers, span }))
    }

    /// Without a layout, a case of a game on a list may be one position in full syntax. Returns whether it was.
    fn whole_position(&mut self) -> Result<bool> {
        if self.setting.usual.is_none() || self.game.tree.list.is_none() {
            return Ok(false);
        }
        let Some(ListedLine { entries, numbers, span }) = self.listed_line(self.game.width() > 1)? else {
            return Ok(false);
        };
        let numbers = self.game.numbers_beside_list(numbers, self.reader.text, span)?;
        self.docket.push(Query::Listed((entries, numbers).into()), &self.arguments);
        Ok(true)
    }

    /// Rounds that only fill the list may be given in brackets, as in `[1,2,3]`. Returns whether they were.
    fn whole_list(&mut self, rounds: &Repeated, count: u64) -> Result<bool> {
        let fills_list =
            matches!(rounds.items[..], [Node::Read(field)] if self.setting.layout.fields[field].role == Role::Heaps);
        if !fills_list || self.game.tree.list.is_none() || rounds.is_case || count == 0 {
            return Ok(false);
        }
        let Some(ListedLine { entries, span, .. }) = self.listed_line(false)? else { return Ok(false) };
        if matches!(rounds.times, Times::Fixed(_) | Times::Counted(_)) && entries.len() as u64 != count {
            let cause = format!("the count is {count}, but this list has {} entries", entries.len());
            return Err(Error::at(self.reader.text, span, cause, "correct the count"));
        }
        self.entries.extend(entries);
        Ok(true)
    }

    fn number(&mut self, field: usize) -> Result<(Int, Range<usize>)> {
        let (name, text) = (&self.setting.layout.fields[field].name, self.reader.text);
        let Some(span) = self.reader.word() else {
            let end = text.trim_end().len();
            return Err(Error::at(
                text,
                end..end,
                format!("the input ends before {name}"),
                "add what is missing, or correct the count",
            ));
        };
        let is_signed = self.setting.layout.fields[field].role == Role::Heaps && self.game.has_signed_entries();
        let number = if is_signed { self.reader.signed_number(&span) } else { self.reader.number(&span) };
        let number = number.map_err(|error| {
            match text[span.clone()].contains(',') && !text[span.clone()].starts_with(['[', '(']) {
                true => Error::at(
                    text,
                    span.clone(),
                    "a comma may group digits or part numbers",
                    "leave it out of a number, and put spaces between numbers",
                ),
                false => error,
            }
        })?;
        match self.setting.promises[field].broken_by(&number) {
            Some(why) => Err(Error::at(text, span, format!("{name} {why}"), "correct the number, or the limit")),
            None => Ok((number, span)),
        }
    }

    fn field(&mut self, field: usize) -> Result<()> {
        let (layout, (number, span)) = (&self.setting.layout, self.number(field)?);
        let role = layout.fields[field].role;
        if self.game.tree.is_coupled() && matches!(role, Role::Heaps | Role::Coordinate(_)) {
            let mend = "in a game on a list or with a score, numbers are below 2^63";
            let small = i64::try_from(&number)
                .map_err(|_| Error::at(self.reader.text, span.clone(), "this number is too large", mend))?;
            if role == Role::Heaps {
                self.entries.push(small);
                return Ok(());
            }
        }
        match role {
            Role::Other => self.numbers[field] = number,
            Role::Coordinate(at) => (self.state[at], self.places[0]) = (number, span),
            Role::Parameter(at) => {
                self.reading.step(STEP_BYTES)?;
                if !layout.is_set[at] {
                    self.arguments[at].clear();
                }
                self.arguments[at].push(number.clone());
                (self.numbers[field], self.places[1]) = (number, span);
            }
            Role::Heaps => {
                self.reading.step(STEP_BYTES)?;
                let (mut state, mut place) = (self.state.clone(), span);
                state[layout.of_heap[0]] = number;
                for &at in &layout.of_heap[1..] {
                    let (number, span) = self.number(field)?;
                    (state[at], place.end) = (number, span.end);
                }
                self.heaps.push((state, place));
            }
        }
        Ok(())
    }

    fn end_case(&mut self) -> Result<()> {
        let (text, tree) = (self.reader.text, &self.game.tree);
        if let Some(admits) = tree.admits.as_ref().filter(|_| !self.completer.admits(&self.arguments)) {
            let cause = format!("the parameters do not meet `where {admits}`");
            return Err(Error::at(text, self.places[1].clone(), cause, "correct them, or that condition"));
        }
        if tree.is_coupled() {
            let given = |at: usize| i64::try_from(&self.state[at]).ok().filter(|_| self.setting.layout.reads(at));
            let numbers = (usize::from(tree.list.is_some())..self.state.len()).map(given).collect();
            self.docket.push(Query::Listed((std::mem::take(&mut self.entries), numbers).into()), &self.arguments);
            return self.reading.step(2 * STEP_BYTES);
        }
        let complete = |(state, span): (State, Range<usize>)| {
            self.completer.complete(state.clone(), &self.arguments).ok_or_else(|| {
                let given = Vec::from_iter(
                    (0..state.len()).filter(|&at| self.setting.layout.reads(at)).map(|at| state[at].clone()),
                );
                let domain = tree.domain.as_ref().map_or(String::new(), |cond| format!(", and {cond}"));
                let cause = format!("{} is not a position of this game", position_text(&given));
                Error::at(text, span, cause, format!("no coordinate may be negative{domain}"))
            })
        };
        let query = match self.setting.layout.is_sum() {
            true => query(self.heaps.drain(..).map(complete).collect::<Result<_>>()?),
            false => match complete((self.state.clone(), self.places[0].clone()))? {
                state if state.len() == 1 && u64::try_from(&state[0]).is_ok() => {
                    Query::Heap((&state[0]).try_into().unwrap_or(0))
                }
                state => query(vec![state]),
            },
        };
        self.reading.step(if let Query::Other(_) = query { STEP_BYTES } else { 0 })?;
        self.docket.push(query, &self.arguments);
        Ok(())
    }
}
