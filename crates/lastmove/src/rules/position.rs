//! Positions that are known to belong to a game.

use super::Game;
use super::compile::{Slots, Test};
use super::cutoff::Spans;
use super::number::Halt;
use super::referee;
use super::span::Span;
use super::term::Term;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::schedule;
use crate::syntax::contest::{self, Given, Usual};
use crate::syntax::position::{self, Group, Part, State};
use lastmove_check::{Int, list, position_text};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::Cell;
use std::fmt;
use std::ops::Range;

/// A run is spelt out, where the game needs that, up to this many heaps.
const MAX_SPELT_OUT: u32 = 1 << 22;

/// What a token or a heap takes in memory while a position is read.
pub const STEP_BYTES: u64 = 96;
const SHORT_BYTES: u64 = 1 << 20;

/// A sum of heaps, with its copies and runs kept symbolic.
#[derive(Clone, Debug, PartialEq)]
pub struct Position(pub Vec<Part>);

impl Position {
    /// The heap, if there is exactly one.
    pub fn single(&self) -> Option<&State> {
        if let [Part { group: Group::One(state), copies }] = &self.0[..] {
            copies.is_one().then_some(state)
        } else {
            None
        }
    }

    /// Raises each coordinate of `corner` to the largest that a heap has.
    pub fn widen(&self, corner: &mut [Int]) {
        for state in self.0.iter().filter_map(|part| part.group.states().next()) {
            corner.iter_mut().zip(state).filter(|(most, own)| **most < *own).for_each(|(most, own)| *most = own);
        }
    }

    pub fn heaps(&self) -> impl Iterator<Item = State> {
        self.0.iter().flat_map(|part| part.group.states())
    }

    /// What decides a sum in normal play, and the parts that cancel in pairs.
    pub fn odd_and_even(&self) -> (Position, Vec<Part>) {
        let mut odd: FxHashMap<&Group, bool> = FxHashMap::default();
        self.0.iter().for_each(|part| *odd.entry(&part.group).or_default() ^= &part.copies % 2u8 == 1);
        let (left, cancelled) = self.0.iter().cloned().partition(|part| odd[&part.group]);
        (Position(left), cancelled)
    }

    /// As [`Position::replace`], for a move of the game's first player that is to be shown.
    pub fn after_move(&self, game: &Game, index: usize, heap: &State, option: Vec<Part>) -> Result<Position> {
        let left = option.iter().flat_map(|part| part.group.states().map(|own| (own.to_vec(), part.copies.clone())));
        // The referee knows no open parameter.
        if game.open_names().is_empty() && referee::judge(&game.tree, heap, game.first, left) == Some(false) {
            let (from, to) = (position_text(heap), Position(option));
            return Err(Error::undecided(format!(
                "the rules as written have no move from {from} to {to}; this is a fault in lastmove"
            )));
        }
        Ok(self.replace(index, heap, option))
    }

    /// The position after one copy of `heap`, which is in part `index`, has been replaced.
    pub fn replace(&self, index: usize, heap: &State, option: Vec<Part>) -> Position {
        let Part { group, copies } = &self.0[index];
        let mut parts = self.0[..index].to_vec();
        parts.extend((!copies.is_one()).then(|| Part { group: group.clone(), copies: copies - 1 }));
        let run = |low: Int, high: Int| {
            let group =
                if low == high { Group::One([low].into()) } else { (low < high).then_some(Group::Run(low, high))? };
            Some(Part { group, copies: Int::ONE })
        };
        match group {
            Group::One(_) => parts.extend(option),
            Group::Run(low, high) => parts.extend(
                run(low.clone(), &heap[0] - 1).into_iter().chain(option).chain(run(&heap[0] + 1, high.clone())),
            ),
        }
        parts.extend_from_slice(&self.0[index + 1..]);
        Position(parts)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let part = |Part { group, copies }: &Part| {
            let heaps = match group {
                Group::One(state) => position_text(state),
                Group::Run(low, high) => format!("{low}..{high}"),
            };
            if copies.is_one() { heaps } else { format!("[{heaps}] * {copies}") }
        };
        match &self.0[..] {
            [only] if self.single().is_some() || !only.copies.is_one() => f.write_str(&part(only)),
            parts => write!(f, "[{}]", parts.iter().map(part).collect::<Vec<_>>().join(", ")),
        }
    }
}

/// One position of a contest's input. Most are one number, and there may be millions.
#[derive(Clone, Debug)]
pub enum Query {
    Heap(u64),
    Other(Box<Position>),
    /// In a game on a list or with a score: the entries, and each other coordinate that was given.
    Listed(Box<(Vec<i64>, Vec<Option<i64>>)>),
}

/// Holds the reading of long text to the budget. Short text is read however little time there is.
pub struct Reading<'a> {
    pace: Pace<'a>,
    bytes: Cell<u64>,
}

impl<'a> Reading<'a> {
    pub fn new(text: &str, pace: &Pace<'a>) -> Reading<'a> {
        Reading { pace: pace.within(schedule::READING), bytes: Cell::new(text.len() as u64) }
    }

    pub fn bytes(&self) -> u128 {
        self.bytes.get().into()
    }

    #[inline]
    pub fn step(&self, bytes: u64) -> Result<()> {
        self.bytes.set(self.bytes.get() + bytes);
        if self.bytes.get() > SHORT_BYTES {
            self.pace.fit(self.bytes.get().into())?;
        }
        self.pace.tick(bytes / 8)
    }
}

impl Game {
    pub(crate) fn position(&self, text: &str, pace: &Pace) -> Result<Position> {
        let reading = Reading::new(text, pace);
        let read = || {
            let parts = position::whole(text, self.width(), &|| reading.step(STEP_BYTES))?;
            Validator::new(self, text)?.position(parts, &reading)
        };
        read().map_err(|error| error.after("the position was not read to its end"))
    }

    /// The positions, and about how many bytes they take with the text.
    pub(crate) fn queries(&self, text: &str, heaps: bool, pace: &Pace) -> Result<(Vec<Query>, u128)> {
        let (validator, reading) = (Validator::new(self, text)?, Reading::new(text, pace));
        let plain = self.width() == 1 && self.normal.domain.is_none();
        let other = |parts| {
            reading.step(STEP_BYTES)?;
            Ok(Query::Other(validator.position(parts, &reading)?.into()))
        };
        let mut queries = Vec::new();
        let layout = Usual { numbers: self.given_width(), heaps };
        let read = contest::read(text, &layout, &|| reading.step(STEP_BYTES), |entry| {
            queries.push(match entry {
                Given::Heap(heap, _) if plain => Query::Heap(heap),
                Given::Heap(heap, span) => other(vec![(Part::one([heap.into()].into()), span)])?,
                Given::Parts(parts) => other(parts)?,
            });
            reading.step(size_of::<Query>() as u64 + 1)
        });
        read.map_err(|error| error.after("the input was not read to its end"))?;
        Ok((queries, reading.bytes()))
    }

    /// The coordinates that a move takes from: the first, or all of them if they may change places.
    pub(crate) fn piles<'s, T>(&self, state: &'s [T]) -> &'s [T] {
        &state[..if self.tree.symmetric { self.tree.position.len() } else { 1 }]
    }

    /// The sum of the [piles](Game::piles) of all heaps.
    pub(crate) fn stones(&self, parts: &[Part]) -> Int {
        let of_part = |Part { group, copies }: &Part| match group {
            Group::One(state) => self.piles(state).iter().sum::<Int>() * copies,
            Group::Run(low, high) => (low + high) * (high - low + 1) / 2 * copies,
        };
        parts.iter().map(of_part).sum()
    }

    /// The coordinates that a user gives: those without a start value, or else the first.
    pub(crate) fn given(&self) -> impl Iterator<Item = usize> {
        let coordinates = &self.normal.coordinates;
        let all_started = coordinates.iter().all(|coordinate| coordinate.start.is_some());
        (0..coordinates.len()).filter(move |&at| coordinates[at].start.is_none() || (all_started && at == 0))
    }

    pub(crate) fn given_width(&self) -> usize {
        self.given().count()
    }

    pub(crate) fn given_names(&self) -> Vec<&str> {
        self.given().map(|at| self.normal.coordinates[at].name.as_str()).collect()
    }
}

/// Fills in start values and applies `where`.
pub struct Validator<'a> {
    game: &'a Game,
    text: &'a str,
    starts: Vec<Option<Term<Int>>>,
    domain: Option<Test<Int>>,
}

impl<'a> Validator<'a> {
    pub fn new(game: &'a Game, text: &'a str) -> Result<Validator<'a>> {
        game.require_params()?;
        let coordinates = &game.normal.coordinates;
        let slots = Slots(coordinates.iter().map(|coordinate| coordinate.name.clone()).collect());
        let starts =
            coordinates.iter().map(|coordinate| coordinate.start.as_ref().map(|start| slots.term(start))).collect();
        Ok(Validator { game, text, starts, domain: game.normal.domain.as_ref().map(|cond| slots.test(cond)) })
    }

    /// The whole state for the given numbers, or `None` if it is not a position. Numbers that are spare, beyond those
    /// for the coordinates without a start value, replace the first start values.
    pub fn complete(&self, given: &[Int]) -> Result<Option<State>> {
        let failed = |halt| {
            let need =
                if let Halt::Fault(fault) = halt { fault.to_string() } else { "a number too large to factor".into() };
            Error::fault_in_rules(format!("at position {}, the `position` line needs {need}", position_text(given)))
        };
        let mut spare = given.len() - self.starts.iter().filter(|start| start.is_none()).count();
        let (mut state, mut given, mut started) = (State::new(), given.iter().cloned(), SmallVec::<[_; 2]>::new());
        for (at, start) in self.starts.iter().enumerate() {
            match start {
                Some(start) if spare == 0 => {
                    started.push((at, start));
                    state.push(Int::ZERO);
                }
                _ => state.extend(given.next()),
            }
            spare = spare.saturating_sub(start.is_some().into());
        }
        // A start value may depend on a parameter, which can be a later coordinate.
        for (at, start) in started {
            state[at] = start.value(&state).map_err(failed)?;
        }
        let signed = state.iter().any(|coordinate| *coordinate < Int::ZERO);
        let legal = !signed && self.domain.as_ref().map_or(Ok(true), |test| test.holds(&state)).map_err(failed)?;
        Ok(legal.then_some(state))
    }

    /// Visits the positions whose given coordinates all lie from `first` to `last`, which is no smaller.
    pub fn each_between(
        &self,
        first: &Int,
        last: &Int,
        pace: &Pace,
        mut visit: impl FnMut(State) -> Result<()>,
    ) -> Result<()> {
        let mut point = vec![first.clone(); self.game.given_width()];
        loop {
            pace.tick(16)?;
            self.complete(&point)?.map_or(Ok(()), &mut visit)?;
            let Some(place) = point.iter().position(|coordinate| coordinate < last) else { return Ok(()) };
            point[place] += 1;
            point[..place].fill(first.clone());
        }
    }

    /// A rough bound on the states of the positions up to the given numbers.
    pub fn corner(&self, given: &[Int]) -> State {
        self.complete(given).ok().flatten().unwrap_or_else(|| State::from_elem(given[0].clone(), self.game.width()))
    }

    fn state(&self, given: &[Int], span: &Range<usize>) -> Result<State> {
        let game = self.game;
        if !(game.given_width()..=game.width()).contains(&given.len()) {
            let names = list(game.normal.coordinates.iter().map(|coordinate| &coordinate.name), "and");
            let mend = match game.width() {
                1 => "several heaps go in square brackets, as in [1, 2]".into(),
                _ => format!("give {names} in round brackets, as in {}", position_text(&vec![Int::ONE; game.width()])),
            };
            let cause = format!("a heap of this game has {} coordinate(s), and this has {}", game.width(), given.len());
            return Err(Error::at(self.text, span.clone(), cause, mend));
        }
        self.complete(given)?.ok_or_else(|| {
            let coordinates = game.tree.position.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
            let domain = game.tree.domain.as_ref().map_or(String::new(), |cond| format!(", and {cond}"));
            let cause = format!("{} is not a position of this game", position_text(given));
            Error::at(self.text, span.clone(), cause, format!("none of {coordinates} may be negative{domain}"))
        })
    }

    fn position(&self, mut written: Vec<(Part, Range<usize>)>, reading: &Reading) -> Result<Position> {
        if written.iter().all(|(part, _)| matches!(part.group, Group::One(_))) {
            for (part, span) in &mut written {
                reading.step(8)?;
                if let Group::One(state) = &mut part.group {
                    *state = self.state(state, span)?;
                }
            }
            // This takes no new memory.
            return Ok(Position(written.into_iter().map(|(part, _)| part).collect()));
        }
        let mut parts = Vec::with_capacity(written.len());
        for (Part { group, copies }, span) in written {
            reading.step(STEP_BYTES)?;
            match group {
                Group::One(given) => parts.push(Part { group: Group::One(self.state(&given, &span)?), copies }),
                Group::Run(low, high) if self.holds_run(&low, &high) => {
                    parts.push(Part { group: Group::Run(low, high), copies })
                }
                Group::Run(mut heap, high) => {
                    self.state(&[heap.clone()], &span)?;
                    if &high - &heap + parts.len() >= MAX_SPELT_OUT.into() {
                        let mend = format!("in this game the limit is {MAX_SPELT_OUT} heaps");
                        return Err(Error::at(self.text, span, "this run is too long to take heap by heap", mend));
                    }
                    while heap <= high {
                        reading.step(STEP_BYTES)?;
                        parts.push(Part {
                            group: Group::One(self.state(&[heap.clone()], &span)?),
                            copies: copies.clone(),
                        });
                        heap += 1;
                    }
                }
            }
        }
        Ok(Position(parts))
    }

    /// Whether every heap of the run is plainly a position.
    pub fn holds_run(&self, low: &Int, high: &Int) -> bool {
        let spans = Spans(vec![(self.game.heap(), Span::between(low.clone(), Some(high.clone())))]);
        self.game.width() == 1 && self.game.normal.domain.iter().all(|cond| spans.certain(cond, true))
    }
}
