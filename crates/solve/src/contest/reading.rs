//! Reads a contest's input by walking through its layout. Without a layout, a position may also be written in full.
//!
//! Each number is checked against its field's limits, and kept by its role: as a count, a coordinate, a parameter or a
//! heap. When a round that is a case ends, what has been kept becomes one [`Query`]. An error points into the input.

use super::assembly::Assembler;
use super::cases::{Arguments, Cases, Query};
use super::layout::{Field, Node, Repeated, Role, Times};
use super::setting::Setting;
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

/// The state of a walk through the layout and the input together.
struct Walker<'a> {
    game: &'a AnyGame,
    setting: &'a Setting,
    assembler: Assembler<'a>,
    reader: Reader<'a>,
    reading: &'a Reading<'a>,
    /// Whether numbers must fit 64 bits.
    needs_64_bits: bool,
    /// The latest number of each field.
    numbers: Vec<Int>,
    /// The latest number of each coordinate.
    coordinates: State,
    arguments: Arguments,
    /// The heaps of the case so far, each with its place.
    heaps: Vec<(State, Range<usize>)>,
    /// The entries of the case so far, in a game on a list.
    entries: Vec<Int>,
    /// The place of the first count.
    count_place: Option<Range<usize>>,
    /// The place of the latest coordinate or entry.
    coordinate_place: Range<usize>,
    /// The place of the latest parameter.
    parameter_place: Range<usize>,
    /// The input has ended inside a case.
    is_cut_short: bool,
    cases: Cases,
}

/// Reads a whole input. Returns the cases, and about how many bytes they take with the text.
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
        needs_64_bits: game.has_list() || game.is_scored,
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
    if let Err(error) = walker.read_rounds(&layout.whole) {
        return Err(walker.explained(error));
    }
    walker.expect_end()?;
    Ok((walker.cases, reading.bytes()))
}

impl Walker<'_> {
    /// An error that points into the input.
    fn refuse<T>(&self, span: Range<usize>, cause: &str, mend: &str) -> Result<T> {
        Err(Error::at(self.reader.text, span, cause, mend))
    }

    /// Says which case an error is in. Without a layout, an input that ends too soon is blamed on its count.
    fn explained(&self, error: Error) -> Error {
        if !error.is_final() {
            return error.after("the input was not read to its end");
        }
        let done = self.cases.queries.len();
        let has_layout = self.setting.usual.is_none();
        if has_layout {
            return error.in_case(done + 1);
        }
        match &self.count_place {
            None if self.is_cut_short => {
                Error::input("the input is empty; give a count, then that many positions")
            }
            None => error,
            Some(place) if self.is_cut_short => {
                let cause = format!(
                    "the count is {}, but the input ends after {done} whole position(s)",
                    self.numbers[0]
                );
                let mend = "correct the count, or add what is missing";
                Error::at(self.reader.text, place.clone(), cause, mend)
            }
            Some(_) => error.in_case(done + 1),
        }
    }

    /// Refuses an input that goes on after the layout has ended.
    fn expect_end(&mut self) -> Result<()> {
        // After a count of 0 a statement may have more zeros, to fill the line.
        let items = &self.setting.layout.whole.items;
        let last = items.iter().rfind(|item| !matches!(item, Node::Break));
        if matches!(last, Some(Node::Rounds(rounds)) if rounds.times == Times::UntilZero) {
            self.reader.skip_zeros(usize::MAX);
        }
        let Some(span) = self.reader.word() else {
            return Ok(());
        };
        let count = self.cases.queries.len();
        let Some(is_sum) = self.setting.usual else {
            let cause = format!("the layout ends after {count} case(s), but more follows");
            return self.refuse(span, &cause, "correct the count, or the layout");
        };
        let error = Error::at(
            self.reader.text,
            span,
            format!("the count is {count}, but more follows"),
            "correct the count",
        );
        Err(if is_sum || self.needs_64_bits {
            error
        } else {
            error.with(Remedy::SeveralHeaps)
        })
    }

    /// Reads all the rounds of one pair of brackets.
    fn read_rounds(&mut self, rounds: &Repeated) -> Result<()> {
        let mut left = match rounds.times {
            Times::Fixed(count) => count,
            Times::Counted(field) => u64::try_from(&self.numbers[field]).unwrap_or(u64::MAX),
            Times::ToEnd | Times::UntilZero => u64::MAX,
        };
        if self.try_bracketed_list(rounds, left)? {
            return Ok(());
        }
        let is_plain = self.is_one_plain_heap(rounds);
        while left > 0 && !self.have_ended(rounds) {
            left -= 1;
            self.reading.step(CASE_BYTES)?;
            if is_plain && let Some(heap) = self.reader.plain_number() {
                self.cases.push(Query::Number(heap), &self.arguments);
                continue;
            }
            if rounds.is_case && self.try_bracketed_position()? {
                continue;
            }
            self.read_round(rounds)?;
        }
        Ok(())
    }

    /// Reads one round, item by item.
    fn read_round(&mut self, rounds: &Repeated) -> Result<()> {
        for item in &rounds.items {
            match item {
                Node::Read(field) => self.read_field(*field)?,
                Node::Clear(parameter) => self.arguments[*parameter].clear(),
                Node::Break => {}
                Node::Rounds(inner) => self.read_rounds(inner)?,
            }
        }
        if rounds.is_case {
            self.end_case()?;
        }
        Ok(())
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
            && !self.needs_64_bits
            && is_free
    }

    /// Whether rounds that have no count are over. It passes the zeros that close them.
    fn have_ended(&mut self, rounds: &Repeated) -> bool {
        match rounds.times {
            Times::Fixed(_) | Times::Counted(_) => false,
            Times::ToEnd => self.reader.is_over(),
            Times::UntilZero => self.reader.skip_zeros(rounds.closing_zeros),
        }
    }

    /// Holds numbers that were written in brackets to the limits of the fields that have this role.
    fn require_limits<'n>(
        &self,
        role: Role,
        numbers: impl Iterator<Item = &'n Int> + Clone,
        span: &Range<usize>,
    ) -> Result<()> {
        let fields = &self.setting.layout.fields;
        for (field, promise) in fields.iter().zip(&self.setting.promises) {
            if field.role != role {
                continue;
            }
            if let Some(why) = numbers.clone().find_map(|number| promise.broken_by(number)) {
                let subject = if role == Role::Heaps && self.game.has_list() {
                    "an entry of "
                } else {
                    ""
                };
                let cause = format!("{subject}{} {why}", field.name);
                return self.refuse(span.clone(), &cause, "correct the number, or the limit");
            }
        }
        Ok(())
    }

    /// Holds each number of a part that was written in brackets to the limits of the field that would have read it.
    fn require_limits_of_part(&self, state: &[Int], span: &Range<usize>) -> Result<()> {
        let (numbers, entries) = state.split_at(self.game.numbers().len());
        self.require_limits(Role::Heaps, entries.iter(), span)?;
        for (coordinate, number) in self.game.numbers().zip(numbers) {
            let role = if self.setting.layout.of_heap.contains(&coordinate) {
                Role::Heaps
            } else {
                Role::Coordinate(coordinate)
            };
            self.require_limits(role, std::iter::once(number), span)?;
        }
        Ok(())
    }

    /// Without a layout, a case may be one position in full syntax, on a line of its own. Returns whether it was.
    fn try_bracketed_position(&mut self) -> Result<bool> {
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
            match group {
                Group::One(state) => self.require_limits_of_part(state, &span)?,
                Group::Run(low, high) => {
                    self.require_limits_of_part(std::slice::from_ref(low), &span)?;
                    self.require_limits_of_part(std::slice::from_ref(high), &span)?;
                }
            }
        }
        self.cases.push(Query::new(position), &self.arguments);
        Ok(true)
    }

    /// Rounds that only fill the list may be given in brackets, as in `[1,2,3]`. Returns whether they were.
    fn try_bracketed_list(&mut self, rounds: &Repeated, count: u64) -> Result<bool> {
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
            return self.refuse(
                span,
                "this is a sum of lists",
                "the layout asks for the entries of one",
            );
        };
        let entries: Vec<Int> = list.entries.iter().copied().map(Int::from).collect();
        self.require_limits(Role::Heaps, entries.iter(), &span)?;
        if matches!(rounds.times, Times::Fixed(_) | Times::Counted(_))
            && entries.len() as u64 != count
        {
            let cause = format!(
                "the count is {count}, but this list has {} entries",
                entries.len()
            );
            return self.refuse(span, &cause, "correct the count");
        }
        self.entries.extend(entries);
        self.coordinate_place = span;
        Ok(true)
    }

    /// Reads the next number, and holds it to the limits of this field. Returns it with its place.
    fn number(&mut self, field: usize) -> Result<(Int, Range<usize>)> {
        let Field { name, role, .. } = &self.setting.layout.fields[field];
        let text = self.reader.text;
        let Some(span) = self.reader.word() else {
            self.is_cut_short = true;
            let end = text.trim_end().len();
            let cause = format!("the input ends before {name}");
            return self.refuse(
                end..end,
                &cause,
                "add what is missing, or correct the count",
            );
        };
        let is_signed = *role == Role::Heaps && self.game.has_signed_entries();
        let number = if is_signed {
            self.reader.signed_number(&span)
        } else {
            self.reader.number(&span)
        };
        let number = number.map_err(|error| with_comma_explained(error, text, &span))?;
        if let Some(why) = self.setting.promises[field].broken_by(&number) {
            return self.refuse(
                span,
                &format!("{name} {why}"),
                "correct the number, or the limit",
            );
        }
        if self.needs_64_bits
            && matches!(role, Role::Heaps | Role::Coordinate(_))
            && i64::try_from(&number).is_err()
        {
            let mend = "in a game on a list or with a score, numbers are below 2^63";
            return self.refuse(span, "this number is too large", mend);
        }
        Ok((number, span))
    }

    /// Reads a field, and keeps its number where its role says.
    fn read_field(&mut self, field: usize) -> Result<()> {
        let layout = &self.setting.layout;
        let (number, span) = self.number(field)?;
        match layout.fields[field].role {
            Role::Other => {
                self.numbers[field] = number;
                self.count_place.get_or_insert(span);
            }
            Role::Coordinate(coordinate) => {
                self.coordinates[coordinate] = number;
                self.coordinate_place = span;
            }
            Role::Parameter(parameter) => {
                self.reading.step(STEP_BYTES)?;
                if !layout.is_set[parameter] {
                    self.arguments[parameter].clear();
                }
                self.arguments[parameter].push(number.clone());
                self.numbers[field] = number;
                self.parameter_place = span;
            }
            Role::Heaps if self.game.has_list() => {
                self.reading.step(size_of::<Int>() as u64)?;
                self.entries.push(number);
                self.coordinate_place = span;
            }
            Role::Heaps => self.finish_heap(field, number, span)?,
        }
        Ok(())
    }

    /// Reads the rest of a heap of a sum, whose first number this is.
    fn finish_heap(&mut self, field: usize, first: Int, mut place: Range<usize>) -> Result<()> {
        self.reading.step(STEP_BYTES)?;
        let of_heap = &self.setting.layout.of_heap;
        let mut state = self.coordinates.clone();
        state[of_heap[0]] = first;
        for &coordinate in &of_heap[1..] {
            let (number, span) = self.number(field)?;
            state[coordinate] = number;
            place.end = span.end;
        }
        self.heaps.push((state, place));
        Ok(())
    }

    /// Adds what has been read as a case, if the parameters are admitted and the numbers are a position.
    fn end_case(&mut self) -> Result<()> {
        if let Some(admits) = &self.game.tree.admits
            && !self.assembler.admits(&self.arguments)
        {
            let cause = format!("the parameters do not meet `where {admits}`");
            return self.refuse(
                self.parameter_place.clone(),
                &cause,
                "correct them, or that condition",
            );
        }
        let query = if self.setting.layout.is_sum() && !self.game.has_list() {
            let mut parts = Vec::new();
            for (draft, place) in std::mem::take(&mut self.heaps) {
                parts.push(Part::one(self.completed(draft, place)?));
            }
            Query::new(Position(parts))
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
        match self
            .assembler
            .complete(draft, &self.arguments, &self.reading.pace)?
        {
            Some(state) => Ok(state),
            None => {
                let cause = format!("{} is not a position of this game", self.draft_text(&shown));
                Err(Error::at(
                    self.reader.text,
                    place,
                    cause,
                    self.game.demands(),
                ))
            }
        }
    }

    /// A part as a message shows it: a list in brief, or the coordinates that the input gives.
    fn draft_text(&self, draft: &[Int]) -> String {
        if self.game.has_list() {
            return brief(&self.game.state_text(draft));
        }
        let given: Vec<Int> = (0..draft.len())
            .filter(|&coordinate| self.setting.layout.reads(coordinate))
            .map(|coordinate| draft[coordinate].clone())
            .collect();
        position_text(&given)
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
