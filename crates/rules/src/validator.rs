//! Reads typed positions whose parts are coordinates, such as `[3, 5..9]` or `(4, 2)`, and holds them against the game.

use crate::compile::{Slots, Test};
use crate::completer::without_value;
use crate::cutoff::Spans;
use crate::game::Game;
use crate::position::Position;
use crate::reading::{Reading, STEP_BYTES};
use crate::span::Span;
use crate::term::Term;
use lastmove_base::error::{Error, Result};
use lastmove_check::{Int, list, position_text};
use lastmove_syntax::position::{self, Group, Part, State};
use smallvec::SmallVec;
use std::ops::Range;

/// A run is spelt out, where the game needs that, up to this many heaps. They take some 400 MB.
const MAX_SPELT_OUT: u32 = 1 << 22;

/// Fills in start values and applies `where`.
pub struct Validator<'a> {
    game: &'a Game,
    text: &'a str,
    starts: Vec<Option<Term<Int>>>,
    domain: Option<Test<Int>>,
}

impl<'a> Validator<'a> {
    /// For positions that stand in `text`, which errors point into. It fails if a parameter has no value.
    pub fn new(game: &'a Game, text: &'a str) -> Result<Validator<'a>> {
        game.require_params()?;
        let coordinates = &game.setup.coordinates;
        let slots = Slots::of_names(
            coordinates
                .iter()
                .map(|coordinate| coordinate.name.as_str()),
        );
        let starts = coordinates
            .iter()
            .map(|coordinate| coordinate.start.as_ref().map(|start| slots.term(start)))
            .collect();
        Ok(Validator {
            game,
            text,
            starts,
            domain: game.setup.domain.as_ref().map(|cond| slots.test(cond)),
        })
    }

    /// The whole state for the given numbers, or `None` if it is not a position. Numbers that are spare, beyond those
    /// for the coordinates without a start value, replace the first start values.
    pub fn complete(&self, given: &[Int]) -> Result<Option<State>> {
        let failed = |halt| without_value(halt, given);
        let mut spare = given.len() - self.starts.iter().filter(|start| start.is_none()).count();
        let mut numbers = given.iter().cloned();
        let mut state = State::new();
        let mut started = SmallVec::<[_; 2]>::new();
        for (at, start) in self.starts.iter().enumerate() {
            match start {
                Some(start) if spare == 0 => {
                    started.push((at, start));
                    state.push(Int::ZERO);
                }
                _ => state.extend(numbers.next()),
            }
            spare = spare.saturating_sub(start.is_some().into());
        }
        // A start value may depend on a parameter, which can be a later coordinate.
        for (at, start) in started {
            state[at] = start.value(&state).map_err(failed)?;
        }
        if state.iter().any(|coordinate| *coordinate < Int::ZERO) {
            return Ok(None);
        }
        if let Some(domain) = &self.domain
            && !domain.holds(&state).map_err(failed)?
        {
            return Ok(None);
        }
        Ok(Some(state))
    }

    /// The position that stands in this part of the text.
    pub fn read(&self, range: Range<usize>, reading: &Reading) -> Result<Position> {
        let parts = position::heaps(self.text, range, self.game.width(), &|| {
            reading.step(STEP_BYTES)
        })?;
        self.position(parts, reading)
    }

    /// The whole state for the numbers of one heap, or an error that points at them in the text.
    fn state(&self, given: &[Int], span: &Range<usize>) -> Result<State> {
        if !(self.game.given_width()..=self.game.width()).contains(&given.len()) {
            return Err(self.wrong_width(given.len(), span));
        }
        self.complete(given)?
            .ok_or_else(|| self.no_position(given, span))
    }

    /// The error for a heap with too few or too many numbers.
    fn wrong_width(&self, count: usize, span: &Range<usize>) -> Error {
        let width = self.game.width();
        let cause = format!("a heap of this game has {width} coordinate(s), and this has {count}");
        let mend = if width == 1 {
            "several heaps go in square brackets, as in [1, 2]".into()
        } else {
            let coordinates = &self.game.setup.coordinates;
            let names = list(coordinates.iter().map(|coordinate| &coordinate.name), "and");
            let example = position_text(&vec![Int::ONE; width]);
            format!("give {names} in round brackets, as in {example}")
        };
        Error::at(self.text, span.clone(), cause, mend)
    }

    /// The error for numbers that are negative, or outside `where`.
    fn no_position(&self, given: &[Int], span: &Range<usize>) -> Error {
        let tree = &self.game.tree;
        let coordinates: Vec<String> = tree.position.iter().map(ToString::to_string).collect();
        let cause = format!("{} is not a position of this game", position_text(given));
        let mut mend = format!("none of {} may be negative", coordinates.join(", "));
        if let Some(cond) = &tree.domain {
            mend += &format!(", and {cond}");
        }
        Error::at(self.text, span.clone(), cause, mend)
    }

    /// Completes and checks each part as it was written. A run that is not plainly legal is spelt out heap by heap.
    fn position(
        &self,
        mut written: Vec<(Part, Range<usize>)>,
        reading: &Reading,
    ) -> Result<Position> {
        if written
            .iter()
            .all(|(part, _)| matches!(part.group, Group::One(_)))
        {
            for (part, span) in &mut written {
                reading.step(8)?;
                if let Group::One(state) = &mut part.group {
                    *state = self.state(state, span)?;
                }
            }
            // This takes no new memory, and gives back that of the places.
            let mut parts: Vec<Part> = written.into_iter().map(|(part, _)| part).collect();
            parts.shrink_to_fit();
            return Ok(Position(parts));
        }
        let mut parts = Vec::with_capacity(written.len());
        for (Part { group, copies }, span) in written {
            reading.step(STEP_BYTES)?;
            match group {
                Group::One(given) => parts.push(Part {
                    group: Group::One(self.state(&given, &span)?),
                    copies,
                }),
                Group::Run(low, high) if self.holds_run(&low, &high) => parts.push(Part {
                    group: Group::Run(low, high),
                    copies,
                }),
                Group::Run(mut heap, high) => {
                    self.state(&[heap.clone()], &span)?;
                    if &high - &heap + parts.len() >= MAX_SPELT_OUT.into() {
                        return Err(self.run_too_long(span));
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

    fn run_too_long(&self, span: Range<usize>) -> Error {
        let cause = "this run is too long to take heap by heap";
        let mend = format!("in this game the limit is {MAX_SPELT_OUT} heaps");
        Error::at(self.text, span, cause, mend)
    }

    /// Whether every heap of the run is plainly a position.
    pub fn holds_run(&self, low: &Int, high: &Int) -> bool {
        if self.game.width() != 1 {
            return false;
        }
        let Some(domain) = &self.game.setup.domain else {
            return true;
        };
        let heaps = Span::between(low.clone(), Some(high.clone()));
        Spans(vec![(self.game.heap(), heaps)]).certain(domain, true)
    }
}
