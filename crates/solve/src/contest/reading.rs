//! Reads a contest's input by walking through its layout. Without a layout, a position may also be written in full.

use super::assembly::Assembler;
use super::cases::{Arguments, Cases, Query};
use super::layout::{Node, Repeated, Role, Times};
use crate::contest::layout::Field;
use crate::contest::setting::Setting;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::{Int, position_text};
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_rules::reading::{Reading, STEP_BYTES};
use lastmove_rules::words::brief;
use lastmove_syntax::contest::Reader;
use lastmove_syntax::list_position::lists;
use lastmove_syntax::position::{Group, Part, State};
use smallvec::SmallVec;
use std::ops::Range;

/// What a case takes in memory, beside a position that is more than one number.
const CASE_BYTES: u64 = size_of::<Query>() as u64 + 1;
/// A message shows so many entries of a list.
const SHOWN_ENTRIES: usize = 100;

struct Walker<'a> {
    game: &'a AnyGame,
    setting: &'a Setting,
    assembler: Assembler<'a>,
    reader: Reader<'a>,
    reading: &'a Reading<'a>,
    /// Whether numbers must fit 64 bits.
    is_narrow: bool,
    /// The latest number of each field.
    numbers: Vec<Int>,
    /// The latest number of each coordinate.
    coordinates: State,
    arguments: Arguments,
    /// The heaps of the case so far, each with its place.
    heaps: Vec<(State, Range<usize>)>,
    /// The entries of the case so far, in a game on a list.
    entries: Vec<Int>,
    /// The place of the first count, of the latest coordinate or entry, and of the latest parameter.
    count_place: Option<Range<usize>>,
    coordinate_place: Range<usize>,
    parameter_place: Range<usize>,
    /// The input has ended inside a case.
    is_cut_short: bool,
    cases: Cases,
}

/// The cases, and about how many bytes they take with the text.
pub fn read(game: &AnyGame, setting: &Setting, text: &str, pace: &Pace) -> Result<(Cases, u128)> {
    let reading = Reading::new(text, pace);
    let layout = &setting.layout;
    let poll = || reading.step(STEP_BYTES);
    let mut walker = Walker {
        game,
        setting,
        assembler: Assembler::new(game, layout)?,
        reader: Reader::new(text, &poll)?,
        reading: &reading,
        is_narrow: game.has_list() || game.is_scored,
        numbers: vec![Int::ZERO; layout.fields.len()],
        coordinates: State::from_elem(Int::ZERO, game.width()),
        arguments: vec![State::new(); layout.is_set.len()],
        heaps: Vec::new(),
        entries: Vec::new(),
        count_place: None,
        coordinate_place: 0..0,
        parameter_place: 0..0,
        is_cut_short: false,
        cases: Cases::default(),
    };
    if let Err(error) = walker.rounds(&layout.whole) {
        return Err(walker.explained(error));
    }
    walker.expect_end()?;
    Ok((walker.cases, reading.bytes()))
}

impl Walker<'_> {
    /// Says which case an error is in. Without a layout, an input that ends too soon is blamed on its count.
    fn explained(&self, error: Error) -> Error {
        let done = self.cases.queries.len();
        match &self.count_place {
            _ if !error.is_final() => error.after("the input was not read to its end"),
            _ if self.setting.usual.is_none() => error.in_case(done + 1),
            None if self.is_cut_short => {
                Error::input("the input is empty; give a count, then that many positions")
            }
            None => error,
            Some(place) if self.is_cut_short => {
                let cause = format!(
                    "the count is {}, but the input ends after {done} whole position(s)",
                    self.numbers[0]
                );
                Error::at(
                    self.reader.text,
                    place.clone(),
                    cause,
                    "correct the count, or add what is missing",
                )
            }
            Some(_) => error.in_case(done + 1),
        }
    }

    fn expect_end(&mut self) -> Result<()> {
        // After a count of 0 a statement may have more zeros, to fill the line.
        let last = self
            .setting
            .layout
            .whole
            .items
            .iter()
            .rfind(|item| !matches!(item, Node::Break));
        if matches!(last, Some(Node::Rounds(rounds)) if rounds.times == Times::UntilZero) {
            self.reader.skip_zeros(usize::MAX);
        }
        let Some(span) = self.reader.word() else {
            return Ok(());
        };
        let count = self.cases.queries.len();
        let Some(is_sum) = self.setting.usual else {
            let cause = format!("the layout ends after {count} case(s), but more follows");
            return Err(Error::at(
                self.reader.text,
                span,
                cause,
                "correct the count, or the layout",
            ));
        };
        let error = Error::at(
            self.reader.text,
            span,
            format!("the count is {count}, but more follows"),
            "correct the count",
        );
        Err(if is_sum || self.is_narrow {
            error
        } else {
            error.with(Remedy::SeveralHeaps)
        })
    }

    fn rounds(&mut self, rounds: &Repeated) -> Result<()> {
        let mut left = match rounds.times {
            Times::Fixed(count) => count,
            Times::Counted(field) => u64::try_from(&self.numbers[field]).unwrap_or(u64::MAX),
            Times::ToEnd | Times::UntilZero => u64::MAX,
        };
        if self.whole_list(rounds, left)? {
            return Ok(());
        }
        let is_plain = self.is_one_plain_heap(rounds);
        while left > 0 && !self.have_ended(rounds) {
            left -= 1;
            self.reading.step(CASE_BYTES)?;
            if is_plain && let Some(heap) = self.reader.plain_number() {
                self.cases.push(Query::Number(heap), &self.arguments);
            } else if !(rounds.is_case && self.whole_position()?) {
                self.round(rounds)?;
            }
        }
        Ok(())
    }

    fn round(&mut self, rounds: &Repeated) -> Result<()> {
        for item in &rounds.items {
            match item {
                Node::Read(field) => self.field(*field)?,
                Node::Clear(parameter) => self.arguments[*parameter].clear(),
                Node::Break => {}
                Node::Rounds(inner) => self.rounds(inner)?,
            }
        }
        if rounds.is_case {
            self.end_case()
        } else {
            Ok(())
        }
    }

    /// Whether each round is a case of one heap that nothing restricts. That is the commonest input, and has a fast path.
    fn is_one_plain_heap(&self, rounds: &Repeated) -> bool {
        let [Node::Read(field)] = rounds.items[..] else {
            return false;
        };
        let promise = &self.setting.promises[field];
        let setup = &self.game.setup;
        let is_free = promise.low.is_none()
            && promise.high.is_none()
            && setup.domain.is_none()
            && setup.admits.is_none();
        rounds.is_case
            && self.setting.layout.fields[field].role == Role::Coordinate(0)
            && self.game.width() == 1
            && !self.is_narrow
            && is_free
    }

    fn have_ended(&mut self, rounds: &Repeated) -> bool {
        match rounds.times {
            Times::Fixed(_) | Times::Counted(_) => false,
            Times::ToEnd => self.reader.is_over(),
            Times::UntilZero => self.reader.skip_zeros(rounds.closing_zeros),
        }
    }

    /// Holds numbers that were written in brackets to the limits of the fields that have this role.
    fn keep_promises<'n>(
        &self,
        role: Role,
        numbers: impl Iterator<Item = &'n Int> + Clone,
        span: &Range<usize>,
    ) -> Result<()> {
        for (field, promise) in self
            .setting
            .layout
            .fields
            .iter()
            .zip(&self.setting.promises)
            .filter(|(field, _)| field.role == role)
        {
            if let Some(why) = numbers.clone().find_map(|number| promise.broken_by(number)) {
                let subject = if role == Role::Heaps && self.game.has_list() {
                    "an entry of "
                } else {
                    ""
                };
                return Err(Error::at(
                    self.reader.text,
                    span.clone(),
                    format!("{subject}{} {why}", field.name),
                    "correct the number, or the limit",
                ));
            }
        }
        Ok(())
    }

    /// Without a layout, a case may be one position in full syntax, on a line of its own. Returns whether it was.
    fn whole_position(&mut self) -> Result<bool> {
        if self.setting.usual.is_none() || !(self.game.has_list() || self.reader.is_at_new_line()) {
            return Ok(false);
        }
        let Some(span) = self.reader.bracketed_line() else {
            return Ok(false);
        };
        self.reading.step(STEP_BYTES)?;
        let position = self
            .game
            .read(self.reader.text, span.clone(), self.reading)?;
        for Part { group, .. } in &position.0 {
            let ends = match group {
                Group::One(state) => vec![state.clone()],
                Group::Run(low, high) => vec![[low.clone()].into(), [high.clone()].into()],
            };
            for state in ends {
                let (numbers, entries) = state.split_at(self.game.numbers().len());
                self.keep_promises(Role::Heaps, entries.iter(), &span)?;
                for (at, number) in self.game.numbers().zip(numbers) {
                    let role = if self.setting.layout.of_heap.contains(&at) {
                        Role::Heaps
                    } else {
                        Role::Coordinate(at)
                    };
                    self.keep_promises(role, std::iter::once(number), &span)?;
                }
            }
        }
        self.cases.push(Query::new(position), &self.arguments);
        Ok(true)
    }

    /// Rounds that only fill the list may be given in brackets, as in `[1,2,3]`. Returns whether they were.
    fn whole_list(&mut self, rounds: &Repeated, count: u64) -> Result<bool> {
        let fills_list = matches!(rounds.items[..], [Node::Read(field)] if self.setting.layout.fields[field].role == Role::Heaps);
        if !fills_list || !self.game.has_list() || rounds.is_case || count == 0 {
            return Ok(false);
        }
        let Some(span) = self.reader.bracketed_line() else {
            return Ok(false);
        };
        let text = self.reader.text;
        let [list] = &lists(text, span.clone(), false, &|| self.reading.step(STEP_BYTES))?[..]
        else {
            return Err(Error::at(
                text,
                span,
                "this is a sum of lists",
                "the layout asks for the entries of one",
            ));
        };
        let entries: Vec<Int> = list.entries.iter().copied().map(Int::from).collect();
        self.keep_promises(Role::Heaps, entries.iter(), &span)?;
        if matches!(rounds.times, Times::Fixed(_) | Times::Counted(_))
            && entries.len() as u64 != count
        {
            let cause = format!(
                "the count is {count}, but this list has {} entries",
                entries.len()
            );
            return Err(Error::at(text, span, cause, "correct the count"));
        }
        self.entries.extend(entries);
        self.coordinate_place = span;
        Ok(true)
    }

    /// The next number, which is for this field, with its place.
    fn number(&mut self, field: usize) -> Result<(Int, Range<usize>)> {
        let Field { name, role, .. } = &self.setting.layout.fields[field];
        let text = self.reader.text;
        let Some(span) = self.reader.word() else {
            self.is_cut_short = true;
            let end = text.trim_end().len();
            return Err(Error::at(
                text,
                end..end,
                format!("the input ends before {name}"),
                "add what is missing, or correct the count",
            ));
        };
        let is_signed = *role == Role::Heaps && self.game.has_signed_entries();
        let number = if is_signed {
            self.reader.signed_number(&span)
        } else {
            self.reader.number(&span)
        };
        let number = number.map_err(|error| with_comma_explained(error, text, &span))?;
        if let Some(why) = self.setting.promises[field].broken_by(&number) {
            return Err(Error::at(
                text,
                span,
                format!("{name} {why}"),
                "correct the number, or the limit",
            ));
        }
        if self.is_narrow
            && matches!(role, Role::Heaps | Role::Coordinate(_))
            && i64::try_from(&number).is_err()
        {
            return Err(Error::at(
                text,
                span,
                "this number is too large",
                "in a game on a list or with a score, numbers are below 2^63",
            ));
        }
        Ok((number, span))
    }

    fn field(&mut self, field: usize) -> Result<()> {
        let layout = &self.setting.layout;
        let (number, span) = self.number(field)?;
        match layout.fields[field].role {
            Role::Other => {
                self.numbers[field] = number;
                self.count_place.get_or_insert(span);
            }
            Role::Coordinate(at) => {
                self.coordinates[at] = number;
                self.coordinate_place = span;
            }
            Role::Parameter(at) => {
                self.reading.step(STEP_BYTES)?;
                if !layout.is_set[at] {
                    self.arguments[at].clear();
                }
                self.arguments[at].push(number.clone());
                self.numbers[field] = number;
                self.parameter_place = span;
            }
            Role::Heaps if self.game.has_list() => {
                self.reading.step(size_of::<Int>() as u64)?;
                self.entries.push(number);
                self.coordinate_place = span;
            }
            Role::Heaps => self.heap(field, number, span)?,
        }
        Ok(())
    }

    /// Reads the rest of a heap of a sum, whose first number this is.
    fn heap(&mut self, field: usize, first: Int, mut place: Range<usize>) -> Result<()> {
        self.reading.step(STEP_BYTES)?;
        let of_heap = &self.setting.layout.of_heap;
        let mut state = self.coordinates.clone();
        state[of_heap[0]] = first;
        for &at in &of_heap[1..] {
            let (number, span) = self.number(field)?;
            state[at] = number;
            place.end = span.end;
        }
        self.heaps.push((state, place));
        Ok(())
    }

    fn end_case(&mut self) -> Result<()> {
        if let Some(admits) = &self.game.tree.admits
            && !self.assembler.admits(&self.arguments)
        {
            let cause = format!("the parameters do not meet `where {admits}`");
            return Err(Error::at(
                self.reader.text,
                self.parameter_place.clone(),
                cause,
                "correct them, or that condition",
            ));
        }
        let query = if self.setting.layout.is_sum() && !self.game.has_list() {
            let heaps = std::mem::take(&mut self.heaps).into_iter();
            Query::new(Position(
                heaps
                    .map(|(draft, place)| self.completed(draft, place).map(Part::one))
                    .collect::<Result<_>>()?,
            ))
        } else {
            let mut draft: State = self.coordinates[self.game.numbers()]
                .iter()
                .cloned()
                .collect();
            draft.extend(self.entries.drain(..));
            Query::of_part(self.completed(draft, self.coordinate_place.clone())?)
        };
        if let Query::Other(_) = query {
            self.reading.step(STEP_BYTES)?;
        }
        self.cases.push(query, &self.arguments);
        Ok(())
    }

    /// The part with its start values, or an error that points at it.
    fn completed(&self, draft: State, place: Range<usize>) -> Result<State> {
        let shown: SmallVec<[Int; 4]> = draft
            .iter()
            .take(self.game.width() + SHOWN_ENTRIES)
            .cloned()
            .collect();
        self.assembler
            .complete(draft, &self.arguments, &self.reading.pace)?
            .ok_or_else(|| {
                let given: Vec<Int> = (0..shown.len())
                    .filter(|&at| self.setting.layout.reads(at))
                    .map(|at| shown[at].clone())
                    .collect();
                let text = if self.game.has_list() {
                    brief(&self.game.state_text(&shown))
                } else {
                    position_text(&given)
                };
                Error::at(
                    self.reader.text,
                    place,
                    format!("{text} is not a position of this game"),
                    self.game.demands(),
                )
            })
    }
}

/// A word with a comma in it is refused for that, whatever else is wrong with it.
fn with_comma_explained(error: Error, text: &str, span: &Range<usize>) -> Error {
    let word = &text[span.clone()];
    if !word.contains(',') || word.starts_with(['[', '(']) {
        return error;
    }
    Error::at(
        text,
        span.clone(),
        "a comma may group digits or part numbers",
        "leave it out of a number, and put spaces between numbers",
    )
}
