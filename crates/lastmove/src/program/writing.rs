//! Puts a program together, with numbers that are just wide enough.

use super::advice::{Resources, advice};
use super::body::{Body, Language, Prelude, Ranges};
use super::cases::{Advice, Main};
use super::computed::Storage;
use super::coupled::Approach;
use super::effort::{Effort, Rounds};
use super::entry::{Callee, Gives, Passed};
use super::lookups::ZeroCase;
use super::source::{Blueprint, Method};
use super::{computed, lookups, quotient, ranges};
use crate::argue::tidy::any;
use crate::budget::Pace;
use crate::contest::layout::Role;
use crate::contest::reading::Completer;
use crate::contest::setting::Setting;
use crate::contest::template::Segment;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::span::Span;
use crate::templates::template;
use lastmove_check::{Cycle, Int, int};
use minijinja::{Value, context};

/// The most that judges accept.
const MAX_BYTES: usize = 50_000;
/// A longer statement is cut short in the program's comment.
const MAX_COMMENT_LINES: usize = 24;
/// Without a largest number, 10 to the first is assumed. Without a layout either, a program takes up to 10 to the second.
const USUAL_DIGITS: usize = 18;
const WIDE_DIGITS: usize = 37;

/// A program to submit to a contest.
///
/// ```
/// # use lastmove::*;
/// let program = Game::parse("take squares")?.program(Language::Cpp, &Contest::default().max("10^8"), &Budget::default())?;
/// assert!(program.source.contains("int main") && program.warning.is_some());
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// Its text.
    pub source: String,
    /// That it may be too slow at the limits of its input, if it takes over 10^9 steps there.
    pub warning: Option<String>,
}

/// The parts of a program for inputs up to a limit.
struct ProgramParts {
    prelude: Prelude,
    functions: Vec<String>,
    storage: Option<Value>,
    main: String,
    effort: Effort,
}

/// The functions that know single heaps, or lists.
struct Knowledge {
    functions: Vec<String>,
    /// For the template's table or search.
    storage: Option<Value>,
    callee: Callee,
    rounds_an_entry: Option<Int>,
}

impl ProgramParts {
    fn fits(&self, bits: usize) -> bool {
        int::bits(&self.prelude.widest.borrow()) < bits
    }
}

struct Writer<'a> {
    game: &'a Game,
    setting: &'a Setting,
    plan: Blueprint<'a>,
    language: Language,
    advice: Option<Advice>,
}

fn ten_to(digits: usize) -> Int {
    Int::from(10).pow(digits)
}

impl Writer<'_> {
    /// The period by which a heap is reduced while it is read, so that it may have any length.
    fn reading_cycle(&self) -> Option<Cycle> {
        let claim = self.plan.theorem.as_ref()?.claim().period().filter(|claim| claim.saltus.is_zero())?;
        let is_large = self
            .setting
            .largest_number()
            .map_or(self.setting.usual.is_some(), |largest| largest > ten_to(USUAL_DIGITS));
        let is_needed = is_large && self.language != Language::Python && !self.setting.wants_move();
        if !is_needed || self.game.normal.domain.is_some() {
            return None;
        }
        // A heap below its lower limit must stay as it is, to be refused.
        let lows = self.setting.promises.iter().filter_map(|promise| promise.low.as_ref());
        let least = lows.max().map_or(Some(0), |low| u16::try_from(low).ok())?;
        let cycle = claim.cycle().filter(|cycle| cycle.end() < 1 << 59)?;
        Some(Cycle { preperiod: cycle.preperiod.max(least.into()), ..cycle })
    }

    fn zero_cases(&self) -> &[ZeroCase] {
        if let Method::Lookup(_, cases) = &self.plan.method { cases } else { &[] }
    }

    /// What is taken for each field of the layout. `usual` bounds the numbers that have no bound of their own.
    fn fields(&self, usual: Option<&Int>) -> Vec<Span> {
        let least_parameter = u8::from(matches!(self.plan.method, Method::Lookup(..)));
        let mut spans = ranges::of_fields(self.game, self.setting, usual, least_parameter);
        if let Some(cycle) = self.reading_cycle() {
            for (span, field) in spans.iter_mut().zip(&self.setting.layout.fields) {
                if matches!(field.role, Role::Coordinate(_) | Role::Heaps) {
                    *span = Span::between(Int::ZERO, Some((10 * cycle.end()).into()));
                }
            }
        }
        spans
    }

    /// What the program's functions can be given, if its cases are within `inputs`.
    fn ranges(&self, inputs: &Ranges) -> Result<Ranges> {
        let (game, sets) = (&self.plan.game.normal, self.setting.layout.set_names(self.game));
        let highs = game.names().into_iter().map(|name| inputs[name].high().cloned());
        let largest = highs.collect::<Option<Vec<Int>>>().and_then(|highs| highs.into_iter().max());
        match &self.plan.method {
            Method::Coupled(Approach::Rule(_) | Approach::Slices(_)) => Ok(inputs.clone()),
            Method::Computing(Storage::Search | Storage::Sums, _) => {
                ranges::in_play(game, inputs.clone(), self.language, &sets)
            }
            Method::Computing(_, Some(cycle)) => {
                // A heap that is reduced as it is read may stay a little further out than the period ends.
                let end = self.reading_cycle().unwrap_or(*cycle).end();
                Ok(ranges::of_table(game, inputs.clone(), Some(end.into())))
            }
            Method::Lookup(..)
                if matches!(self.advice, Some(Advice::Trial))
                    || !self.zero_cases().is_empty() && self.advice.is_some() =>
            {
                let from_zero = ranges::of_table(game, inputs.clone(), largest);
                let after = ranges::after_one_move(game, &from_zero, self.language, &sets)?;
                if self.language != Language::Python && after.values().any(|span| span.size().is_none()) {
                    return Err(Error::undecided("nothing bounds the heaps that a move leaves; choose Python"));
                }
                Ok(after)
            }
            Method::Lookup(..) if self.advice.is_none() => Ok(inputs.clone()),
            _ => Ok(ranges::of_table(game, inputs.clone(), largest)),
        }
    }

    fn knowledge(&self, prelude: &Prelude) -> Result<Knowledge> {
        let (game, wants_move) = (&*self.plan.game, self.setting.wants_move());
        let without_table = |functions, callee| Knowledge { functions, storage: None, callee, rounds_an_entry: None };
        Ok(match &self.plan.method {
            Method::Lookup(lookup, zero_cases) => {
                let only_first = [self.game.first];
                let sides = if wants_move { game.normal.sides() } else { &only_first };
                let (functions, callee) =
                    lookups::functions(prelude, &game.normal, lookup, zero_cases, self.plan.of, sides);
                without_table(functions, callee)
            }
            Method::Quotient(quotient) => {
                let mut functions = Vec::from(quotient::of_heaps(prelude, quotient, game.heap()));
                if wants_move || self.setting.layout.is_sum() {
                    functions.push(quotient::product(prelude, quotient));
                }
                if wants_move {
                    functions.push(quotient::least_amount(prelude, quotient, game.digits()));
                }
                let element = ("element".into(), vec![Passed::Coordinate(0)]);
                without_table(functions, Callee { functions: vec![element], gives: Gives::Value })
            }
            Method::Coupled(approach) => {
                let (text, callee, rounds_an_entry) = approach.function(prelude, game)?;
                Knowledge { functions: vec![text], storage: None, callee, rounds_an_entry }
            }
            Method::Computing(storage, _) => {
                let computed = computed::functions(prelude, &game.normal, self.plan.of, *storage)?;
                Knowledge {
                    functions: Vec::new(),
                    storage: Some(computed.values),
                    callee: computed.callee,
                    rounds_an_entry: computed.steps_an_entry,
                }
            }
        })
    }

    /// `usual` bounds the numbers that have no bound of their own. Python needs none.
    fn write(&self, usual: Option<Int>) -> Result<ProgramParts> {
        let fields = self.fields(usual.as_ref());
        let inputs = ranges::of_input(self.game, self.setting, &fields, self.language);
        let prelude = Prelude {
            usual,
            ..Prelude::new(self.language, self.ranges(&inputs)?, self.setting.layout.set_names(self.game))
        };
        for span in prelude.ranges.values().chain(inputs.values()) {
            prelude.make_room(span, 1);
        }
        let Knowledge { mut functions, storage, callee, rounds_an_entry } = self.knowledge(&prelude)?;
        let mut least_amount = None;
        if let Some(Advice::Formula(regimes, _)) = &self.advice {
            let (text, callee) = lookups::advice(&prelude, &self.game.normal, regimes, self.game.first);
            functions.push(text);
            least_amount = Some(callee);
        }
        let (kind_of_storage, table_cycle) = match self.plan.method {
            Method::Computing(storage, cycle) => (Some(storage), cycle),
            _ => (None, None),
        };
        let main = Main {
            game: self.game,
            setting: self.setting,
            callee: &callee,
            summing: self.plan.summing,
            advice: self.advice.as_ref(),
            least_amount: least_amount.as_ref(),
            has_zero: any(self.zero_cases().iter().map(ZeroCase::condition)),
            fields: &fields,
            inputs: &inputs,
            storage: kind_of_storage,
            reduced: self.reading_cycle().map(|cycle| (cycle, true)).or(table_cycle.map(|cycle| (cycle, false))),
        };
        let main = main.body(&prelude)?;
        let rounds = Rounds { an_entry: rounds_an_entry, for_the_move: main.rounds.clone() };
        let effort = Effort::of(&self.plan, self.setting, &prelude.ranges, rounds);
        let main = main.text();
        Ok(ProgramParts { prelude, functions, storage, main, effort })
    }

    /// The most digits, up to so many, for which the numbers fit so many bits.
    fn largest_within(&self, digits: usize, bits: usize) -> Result<Option<(usize, ProgramParts)>> {
        for digits in (1..=digits).rev() {
            let written = self.write(Some(ten_to(digits)))?;
            if written.fits(bits) {
                return Ok(Some((digits, written)));
            } else if self.setting.largest_number().is_some() {
                break;
            }
        }
        Ok(None)
    }

    fn comment(&self, limit: Option<String>, effort: &Effort) -> String {
        let lines = [self.plan.grounds.clone(), format!("Rules: {}", self.game.tree.with_values())];
        let filled = |text: &String| {
            let mut lines = Vec::from_iter(textwrap::fill(text, 100).lines().map(String::from));
            if lines.len() > MAX_COMMENT_LINES {
                lines.splice(MAX_COMMENT_LINES.., ["...".into()]);
            }
            lines
        };
        let mark = if self.language == Language::Python { "#" } else { "//" };
        lines
            .iter()
            .chain(&limit)
            .chain(&effort.sentence())
            .flat_map(filled)
            .map(|line| format!("{mark} {line}\n"))
            .collect()
    }
}

fn array((name, numbers): &(String, Vec<Int>), prelude: &Prelude) -> Value {
    let body = Body::new(prelude);
    let joint = if numbers.len() > 1000 { "," } else { ", " };
    let row = |numbers: &[Int]| Vec::from_iter(numbers.iter().map(|number| body.literal(number))).join(joint);
    let rows = Vec::from_iter(numbers.chunks(if numbers.len() > 1000 { 64 } else { 24 }).map(row));
    context! { name, entries => if rows.len() == 1 { rows.concat() } else { format!("\n    {}\n", rows.join(",\n    ")) } }
}

pub fn program(game: &Game, setting: &Setting, language: Language, pace: &Pace) -> Result<Program> {
    // What `judge` cannot check of the input, a program cannot either.
    Completer::new(game, &setting.layout)?;
    let mut writer = Writer { game, setting, plan: Blueprint::new(game, setting, pace)?, language, advice: None };
    if setting.wants_move() {
        let known = Resources {
            lookup: if let Method::Lookup(lookup, _) = &writer.plan.method { Some(lookup) } else { None },
            theorem: writer.plan.theorem.as_ref(),
            summing: writer.plan.summing,
            zero_cases: writer.zero_cases(),
        };
        writer.advice = Some(advice(game, setting, &known, pace)?);
    }
    let too_large = || Error::undecided("the numbers would not fit 128 bits; promise smaller ones, or choose Python");
    let is_bounded = setting.largest_number().is_some();
    let is_wide = setting.usual.is_some() && !game.tree.is_coupled() && !is_bounded && writer.reading_cycle().is_none();
    let (digits, written) = match language {
        Language::Python => (0, writer.write(None)?),
        _ => writer.largest_within(if is_wide { WIDE_DIGITS } else { USUAL_DIGITS }, 128)?.ok_or_else(too_large)?,
    };
    // Where a compiler has no wide numbers, the same program takes smaller ones.
    let narrow = if is_wide && language == Language::Cpp { writer.largest_within(USUAL_DIGITS, 64)? } else { None };
    let narrow = narrow.map(|(digits, _)| digits);
    let limit = match narrow {
        _ if is_bounded || language == Language::Python || writer.reading_cycle().is_some() => None,
        Some(narrow) => {
            Some(format!("Numbers may be up to 10^{digits}, or to 10^{narrow} where the compiler has no __int128."))
        }
        None => Some(format!("Numbers may be up to 10^{digits}.")),
    };
    let ProgramParts { prelude, functions, storage, main, effort } = &written;
    let texts =
        setting.lines.iter().flatten().filter_map(|own| if let Segment::Text(text) = own { Some(text) } else { None });
    let values = context! {
        comment => writer.comment(limit, effort),
        wide => !written.fits(64),
        usual => Body::new(prelude).literal(&ten_to(digits)),
        narrow => narrow.map(|digits| ten_to(digits).to_string()),
        uses => Vec::from_iter(prelude.helpers.borrow().iter().copied()),
        arrays => Vec::from_iter(prelude.arrays.borrow().iter().map(|own| array(own, prelude))),
        cycle => writer.reading_cycle().map(|Cycle { period, preperiod }| context! { period, preperiod }),
        is_long => setting.largest_number().is_none_or(|largest| int::bits(&largest) > 10_000),
        is_ascii => texts.chain(&setting.words).chain([&setting.draw]).all(|text| text.is_ascii()),
        functions,
        storage,
        main,
    };
    let template =
        prelude.pick([template!("program/cpp.txt"), template!("program/python.txt"), template!("program/rust.txt")]);
    let text = template.fill(values);
    if text.len() > MAX_BYTES {
        return Err(Error::undecided(format!(
            "the program would have {} bytes, and judges take {MAX_BYTES}; use `judge`",
            text.len()
        )));
    }
    Ok(Program { source: text, warning: effort.warning() })
}
