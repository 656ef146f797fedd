//! Reads a contest's input by walking through its layout. Without a layout, a position may also be written in full.
//!
//! Each number is checked against its field's limits, and kept by its role: as a count, a coordinate, a parameter, a heap or
//! an entry. When a round that is a case ends, what has been kept becomes its position. An error points into the input.

use super::arguments::Arguments;
use super::assembly::Assembler;
use super::cases::Cases;
use super::layout::{Field, MAX_VERTEX, Node, Repeated, Role, Spelling, Times};
use super::plain::PlainCase;
use super::posing::{Poser, Read};
use super::queries::Queries;
use super::setting::Setting;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::{Data, Int, position_text};
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::lists::BELOW_2_63;
use lastmove_rules::position::Position;
use lastmove_rules::reading::{Reading, STEP_BYTES};
use lastmove_rules::words::brief;
use lastmove_syntax::contest::Reader;
use lastmove_syntax::list_position::lists;
use lastmove_syntax::position::{Group, Part, State};
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// What a case takes in memory, beside a position that is more than one number.
const CASE_BYTES: u64 = size_of::<i64>() as u64 + 1;
/// What the value of a parameter takes, with its share of a stretch.
const VALUE_BYTES: u64 = 3 * size_of::<i64>() as u64;
const TOO_LARGE: &str = "this number is too large";
/// A message shows so many entries of a list.
const SHOWN_ENTRIES: usize = 100;

/// The state of a walk through the layout and the input together.
struct Walker<'a> {
    game: &'a AnyGame,
    setting: &'a Setting,
    assembler: Assembler<'a>,
    poser: Option<Poser<'a>>,
    reader: Reader<'a>,
    reading: &'a Reading<'a>,
    /// Whether numbers must fit 64 bits.
    needs_64_bits: bool,
    /// The latest number of each field.
    numbers: Vec<Int>,
    /// What the numbers of each field add up to, where that has a limit.
    totals: Vec<Int>,
    /// The layout's arrays, as far as they have been filled.
    arrays: Vec<Arc<Data>>,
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
    /// A case has been read, and is being held against the game.
    is_ending_case: bool,
    /// A case that is no position gets no query, and is no error.
    skips_bad_cases: bool,
    cases: Cases,
}

/// Reads a whole input. Returns the cases, and about how many bytes they take with the text.
pub fn read(game: &AnyGame, setting: &Setting, text: &str, pace: &Pace) -> Result<(Cases, u128)> {
    walk(game, setting, text, false, pace)
}

/// Reads a draft of an input. Each case has its [lines](Cases::lines), and none if it is no position.
pub fn read_draft(game: &AnyGame, setting: &Setting, text: &str, pace: &Pace) -> Result<Cases> {
    Ok(walk(game, setting, text, true, pace)?.0)
}

fn walk(
    game: &AnyGame,
    setting: &Setting,
    text: &str,
    skips_bad_cases: bool,
    pace: &Pace,
) -> Result<(Cases, u128)> {
    let reading = Reading::new(text, pace);
    let layout = &setting.layout;
    let poll = || reading.step(STEP_BYTES);
    let mut walker = Walker {
        game,
        setting,
        assembler: Assembler::new(game, layout)?,
        poser: Poser::new(game, setting),
        reader: Reader::new(text, &poll)?,
        reading: &reading,
        needs_64_bits: game.as_heaps().is_none(),
        totals: vec![Int::ZERO; layout.fields.len()],
        arrays: vec![Arc::default(); layout.arrays.len()],
        numbers: vec![Int::ZERO; layout.fields.len()],
        coordinates: State::from_elem(Int::ZERO, game.width()),
        arguments: Arguments::empty(layout.is_set.len()),
        heaps: Vec::new(),
        entries: Vec::new(),
        count_place: None,
        coordinate_place: 0..0,
        parameter_place: 0..0,
        is_cut_short: false,
        is_ending_case: false,
        skips_bad_cases,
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
        let done = self.cases.count();
        let has_layout = self.setting.usual.is_none();
        if has_layout && self.is_ending_case {
            return error.in_case(done + 1);
        } else if has_layout {
            return self.with_layout_said(error.in_case(done + 1));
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

    /// Adds the layout in words to an error about an input that does not fit it.
    fn with_layout_said(&self, error: Error) -> Error {
        let layout = self.setting.layout.in_words(self.game);
        error.between("", format!("\n  by the layout, the input has {layout}"))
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
        let count = self.cases.count();
        let Some(is_sum) = self.setting.usual else {
            let cause = format!("the layout ends after {count} case(s), but more follows");
            let error = Error::at(
                self.reader.text,
                span,
                cause,
                "correct the count, or the layout",
            );
            return Err(self.with_layout_said(error));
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
            Times::Computed(count) => self.computed_count(count, rounds)?,
            Times::ToEnd | Times::UntilZero => u64::MAX,
        };
        if self.try_bracketed_list(rounds, left)? {
            return Ok(());
        }
        let mut plain = PlainCase::of(rounds, self.game, self.setting, &self.coordinates)
            .filter(|_| !self.skips_bad_cases && self.entries.is_empty());
        while left > 0 && !self.have_ended(rounds) {
            left -= 1;
            self.reading.step(CASE_BYTES)?;
            if let Some(plain) = &mut plain
                && self.try_plain_case(plain)?
            {
                continue;
            }
            if rounds.is_case && self.try_bracketed_position()? {
                continue;
            }
            self.read_round(rounds)?;
        }
        Ok(())
    }

    /// How many rounds there are, where an expression says so.
    fn computed_count(&self, index: usize, rounds: &Repeated) -> Result<u64> {
        let layout = &self.setting.layout;
        match layout.count(index, &rounds.counters, &self.numbers) {
            Some(count) if count >= Int::ZERO => Ok(count.try_into().unwrap_or(u64::MAX)),
            count => {
                let value = count.map_or("has no value".into(), |count| format!("is {count}"));
                Err(Error::input(format!(
                    "the count {} {value}; correct the input, or the layout",
                    layout.counts[index]
                )))
            }
        }
    }

    /// Reads one round, item by item.
    fn read_round(&mut self, rounds: &Repeated) -> Result<()> {
        for item in &rounds.items {
            match item {
                Node::Read(field) => self.read_field(*field)?,
                Node::Clear(parameter) => self.arguments.parameters[*parameter].clear(),
                Node::NewArray(array) => self.new_array(*array),
                Node::NewRow(array) => {
                    self.reading.step(size_of::<Vec<i64>>() as u64)?;
                    self.rows(*array).push(Vec::new());
                }
                Node::Break => {}
                Node::Rounds(inner) => self.read_rounds(inner)?,
            }
        }
        if rounds.is_case {
            self.is_ending_case = true;
            self.end_case()?;
            self.is_ending_case = false;
        }
        Ok(())
    }

    /// Reads a case by the fast path, if it is a position that needs no formula. Returns whether it did.
    #[inline]
    fn try_plain_case(&mut self, plain: &mut PlainCase) -> Result<bool> {
        let before = self.reader.clone();
        let (numbers, arguments) = (&mut self.numbers, &mut self.arguments);
        let read = plain.read(&mut self.reader, numbers, arguments, self.reading);
        if read.is_none()
            || !self.assembler.admits(&self.arguments)
            || !self.assembler.tidy(&mut plain.draft)
        {
            self.reader = before;
            return Ok(false);
        }
        let of_values = VALUE_BYTES * self.arguments.parameters.len() as u64;
        self.reading
            .step(Queries::bytes_of_part(plain.draft.len()) + of_values)?;
        self.cases.push_part(&plain.draft, &self.arguments);
        Ok(true)
    }

    /// Whether rounds that have no count are over. It passes the zeros that close them.
    fn have_ended(&mut self, rounds: &Repeated) -> bool {
        match rounds.times {
            Times::Fixed(_) | Times::Counted(_) | Times::Computed(_) => false,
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
        self.cases.push(position, &self.arguments);
        Ok(true)
    }

    /// Rounds that only fill the list or an array may be given in brackets, as in `[1,2,3]`. Returns whether they were.
    fn try_bracketed_list(&mut self, rounds: &Repeated, count: u64) -> Result<bool> {
        let [Node::Read(field)] = rounds.items[..] else {
            return Ok(false);
        };
        let Field { role, spelling, .. } = self.setting.layout.fields[field];
        let fills_list =
            matches!(role, Role::Array(_)) || (role == Role::Heaps && self.game.has_list());
        if !fills_list || spelling != Spelling::Number || rounds.is_case || count == 0 {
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
        self.require_limits(role, entries.iter(), &span)?;
        if !matches!(rounds.times, Times::ToEnd | Times::UntilZero) && entries.len() as u64 != count
        {
            let cause = format!(
                "the count is {count}, but this list has {} entries",
                entries.len()
            );
            return self.refuse(span, &cause, "correct the count");
        }
        self.add_entries(role, list.entries.iter().copied(), span)?;
        Ok(true)
    }

    /// Reads the next word, which is for this field, and gives its place.
    #[inline]
    fn word(&mut self, field: usize) -> Result<Range<usize>> {
        if let Some(span) = self.reader.word() {
            return Ok(span);
        }
        self.is_cut_short = true;
        let end = self.reader.text.trim_end().len();
        let cause = format!(
            "the input ends before {}",
            self.setting.layout.fields[field].name
        );
        self.refuse(
            end..end,
            &cause,
            "add what is missing, or correct the count",
        )
    }

    /// Reads the next number, and holds it to the limits of this field. Returns it with its place.
    fn number(&mut self, field: usize) -> Result<(Int, Range<usize>)> {
        let Field { name, role, .. } = &self.setting.layout.fields[field];
        let text = self.reader.text;
        let span = self.word(field)?;

        let is_negative = text[span.clone()].starts_with(['-', '−']);
        let number = if is_negative && self.setting.layout.is_signed(field, self.game) {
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
        if let Some(most) = &self.setting.promises[field].total {
            self.totals[field] += &number;
            if self.totals[field] > *most {
                let cause = format!("this takes the sum of {name} above the limit of {most}");
                return self.refuse(span, &cause, "correct the number, or the limit");
            }
        }

        if i64::try_from(&number).is_err() {
            let is_posed = self.poser.iter().any(|poser| poser.uses(field));
            match role {
                Role::Heaps | Role::Coordinate(_) if self.needs_64_bits => {
                    return self.refuse(span, TOO_LARGE, BELOW_2_63);
                }
                Role::Array(_) => {
                    return self.refuse(span, TOO_LARGE, "the entries of an array are below 2^63");
                }
                _ if is_posed => {
                    return self.refuse(
                        span,
                        TOO_LARGE,
                        "a position is worked out from numbers below 2^63",
                    );
                }
                _ => {}
            }
        }
        Ok((number, span))
    }

    fn new_array(&mut self, array: usize) {
        let filled = &self.setting.layout.arrays[array];
        let rows = if filled.has_rows {
            Vec::new()
        } else {
            vec![Vec::new()]
        };
        self.arrays[array] = Arc::new(Data {
            rows,
            is_graph: filled.is_graph,
        });
        self.poser.iter_mut().for_each(Poser::forget_arrays);
    }

    /// The rows of an array that is being filled.
    fn rows(&mut self, array: usize) -> &mut Vec<Vec<i64>> {
        &mut Arc::make_mut(&mut self.arrays[array]).rows
    }

    /// Adds entries to the game's list, or to the latest row of an array.
    fn add_entries(
        &mut self,
        role: Role,
        entries: impl ExactSizeIterator<Item = i64>,
        span: Range<usize>,
    ) -> Result<()> {
        self.reading
            .step((size_of::<Int>() * entries.len()) as u64)?;
        match role {
            Role::Array(array) => self
                .rows(array)
                .last_mut()
                .expect("a row has been started")
                .extend(entries),
            Role::Heaps => {
                self.entries.extend(entries.map(Int::from));
                self.coordinate_place = span;
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads the two vertices of an arc or an edge, and adds it to the field's graph.
    fn read_arc(&mut self, field: usize) -> Result<()> {
        let mut ends = [0; 2];
        for end in &mut ends {
            let (number, span) = self.number(field)?;
            *end = match u32::try_from(number) {
                Ok(vertex) if vertex <= MAX_VERTEX => vertex as usize,
                _ => {
                    return self.refuse(
                        span,
                        TOO_LARGE,
                        &format!("vertices are numbered from 0 to {MAX_VERTEX}"),
                    );
                }
            };
        }

        let Field {
            role: Role::Array(array),
            spelling,
            ..
        } = self.setting.layout.fields[field]
        else {
            return Ok(());
        };
        let [from, to] = ends;
        let new_rows = (1 + from.max(to)).saturating_sub(self.arrays[array].rows.len());
        self.reading
            .step(((1 + new_rows) * size_of::<Vec<i64>>()) as u64)?;
        let rows = self.rows(array);
        rows.resize(rows.len() + new_rows, Vec::new());
        rows[from].push(to as i64);
        if spelling == Spelling::Edge {
            rows[to].push(from as i64);
        }
        Ok(())
    }

    /// Reads a field, and keeps its number where its role says.
    fn read_field(&mut self, field: usize) -> Result<()> {
        let layout = &self.setting.layout;
        let role = layout.fields[field].role;
        match layout.fields[field].spelling {
            Spelling::Number => {}
            Spelling::Arc | Spelling::Edge => return self.read_arc(field),
            Spelling::Word => {
                let span = self.word(field)?;
                let characters = self.reader.characters(&span)?.iter();
                return self.add_entries(role, characters.map(|&character| character.into()), span);
            }
        }

        let (number, span) = self.number(field)?;
        match role {
            Role::Array(_) => self.add_entries(role, i64::try_from(number).into_iter(), span)?,
            Role::Other | Role::Given => {
                self.numbers[field] = number;
                self.count_place.get_or_insert(span);
            }
            Role::Coordinate(coordinate) => {
                self.numbers[field] = number.clone();
                self.coordinates[coordinate] = number;
                self.coordinate_place = span;
            }
            Role::Parameter(parameter) => {
                self.reading.step(STEP_BYTES)?;
                if !layout.is_set[parameter] {
                    self.arguments.parameters[parameter].clear();
                }
                self.arguments.parameters[parameter].push(number.clone());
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

    /// Adds what has been read as a case.
    fn end_case(&mut self) -> Result<()> {
        let earlier = self.cases.queries.count();
        let added = self
            .add_queries()
            .inspect_err(|_| self.cases.truncate(earlier));
        let lines = match added {
            Err(error) if self.skips_bad_cases && error.is_final() => Some(Vec::new()),
            lines => lines?,
        };

        if self.skips_bad_cases
            || self
                .setting
                .layout
                .posed
                .iter()
                .any(|posed| !posed.each.is_empty())
        {
            self.cases.lines.push(lines.unwrap_or(vec![1]));
        }
        Ok(())
    }

    /// Adds the queries of the case, if the parameters are admitted and the numbers are a position. Where that is posed, it
    /// returns how many each line has.
    fn add_queries(&mut self) -> Result<Option<Vec<usize>>> {
        if !self.arrays.is_empty() {
            self.arguments.arrays = self.arrays[..self.game.open_arrays().count()].into();
        }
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
        if let Some(poser) = &mut self.poser {
            let read = Read {
                numbers: &self.numbers,
                arrays: &self.arrays,
                arguments: &self.arguments,
            };
            let pace = self.reading.pace.beside(self.reading.bytes());
            let lines = poser.queries(&read, &self.assembler, &pace, &mut |position| {
                self.reading.step(Queries::bytes_of(&position))?;
                self.cases.push(position, &self.arguments);
                Ok(())
            });
            return lines.map(Some);
        }

        let position = if self.setting.layout.is_sum() && !self.game.has_list() {
            let mut parts = Vec::new();
            for (draft, place) in std::mem::take(&mut self.heaps) {
                parts.push(Part::one(self.completed(draft, place)?));
            }
            Position(parts)
        } else {
            let mut draft: State = self.coordinates[self.game.numbers()]
                .iter()
                .cloned()
                .collect();
            draft.extend(self.entries.drain(..));
            Position::of(self.completed(draft, self.coordinate_place.clone())?)
        };
        if position.single().is_none_or(|state| state.len() != 1) {
            self.reading.step(STEP_BYTES)?;
        }
        self.cases.push(position, &self.arguments);
        Ok(None)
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
