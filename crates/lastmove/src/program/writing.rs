//! Puts a program together, with numbers that are just wide enough.

use super::advice::{Resources, advice};
use super::body::{Body, Language, Prelude};
use super::cases::Main;
use super::entry::{Callee, Gives, Passed};
use super::source::{Blueprint, Method, sets};
use super::{computed, lookups, quotient};
use crate::budget::Pace;
use crate::contest::layout::Role;
use crate::contest::setting::Setting;
use crate::contest::template::Segment;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::templates::template;
use lastmove_check::{Cycle, Int, int};
use minijinja::{Value, context};
use std::collections::BTreeMap;

/// The most that judges accept.
const MAX_BYTES: usize = 50_000;
/// A longer statement is cut short in the program's comment.
const MAX_COMMENT_LINES: usize = 24;
/// Without a largest number, 10 to the first is assumed. Without a layout either, a program takes up to 10 to the second.
const USUAL_DIGITS: usize = 18;
const WIDE_DIGITS: usize = 37;

/// The parts of a program for inputs up to a limit.
struct ProgramParts {
    prelude: Prelude,
    functions: Vec<String>,
    storage: Option<Value>,
    main: String,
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
        claim.cycle().filter(|cycle| is_needed && cycle.end() < 1 << 59)
    }

    /// `usual` bounds the numbers that have no bound of their own.
    fn prelude(&self, usual: &Int) -> Prelude {
        let (game, layout, mut ranges) = (self.game, &self.setting.layout, BTreeMap::new());
        for (field, promise) in layout.fields.iter().zip(&self.setting.promises) {
            let high = promise.high.clone().unwrap_or(usual.clone());
            let of_heaps = self.reading_cycle().map_or(high.clone(), |cycle| (10 * cycle.end()).into());
            let names = match field.role {
                Role::Coordinate(at) => vec![(game.normal.names()[at], of_heaps)],
                Role::Heaps => layout.of_heap.iter().map(|&at| (game.normal.names()[at], of_heaps.clone())).collect(),
                Role::Parameter(at) => vec![(game.open_names()[at], high)],
                Role::Other => Vec::new(),
            };
            let is_signed = field.role == Role::Heaps && game.tree.list.as_ref().is_some_and(|own| own.signed);
            ranges.extend(
                names
                    .into_iter()
                    .map(|(name, high)| (name.to_owned(), (if is_signed { -&high } else { Int::ZERO }, high))),
            );
        }
        let mut prelude =
            Prelude { usual: Some(usual.clone()), ..Prelude::new(self.language, ranges, sets(game, self.setting)) };
        for own in &game.normal.coordinates {
            if let Some(start) = own.start.as_ref().filter(|_| !prelude.ranges.contains_key(&own.name)) {
                // Play may take such a coordinate beyond its start, but seldom far beyond the others.
                let largest = prelude.ranges.values().map(|(_, high)| high.clone()).max().unwrap_or_default();
                let high = Body::new(&prelude).range(start).1.max(largest);
                prelude.ranges.insert(own.name.clone(), (Int::ZERO, high));
            }
        }
        prelude.ranges.values().for_each(|(_, high)| prelude.widen(high.clone()));
        prelude
    }

    fn write(&self, usual: &Int, pace: &Pace) -> Result<ProgramParts> {
        let (Blueprint { game: asked, of, summing, method, theorem, .. }, prelude) = (&self.plan, self.prelude(usual));
        let (mut reduced, mut storage, mut lookup) = (self.reading_cycle().map(|cycle| (cycle, true)), None, None);
        let (mut functions, callee) = match method {
            Method::Lookup(own) => {
                let (all, only) = (asked.normal.sides(), [self.game.first]);
                lookup = Some(own);
                lookups::functions(
                    &prelude,
                    &asked.normal,
                    own,
                    *of,
                    if self.setting.wants_move() { all } else { &only },
                )
            }
            Method::Quotient(own) => {
                let (mut texts, wants_move) =
                    (Vec::from(quotient::of_heaps(&prelude, own, asked.heap())), self.setting.wants_move());
                texts.extend((wants_move || self.setting.layout.is_sum()).then(|| quotient::product(&prelude, own)));
                texts.extend(wants_move.then(|| quotient::least_amount(&prelude, own, asked.digits())));
                (
                    texts,
                    Callee { functions: vec![("element".into(), vec![Passed::Coordinate(0)])], gives: Gives::Value },
                )
            }
            Method::Coupled(approach) => {
                approach.function(&prelude, asked).map(|(text, callee)| (vec![text], callee))?
            }
            Method::Computing(kind, cycle) => {
                let (text, values, callee) = computed::functions(&prelude, &asked.normal, *of, *kind)?;
                (storage, reduced) =
                    (Some(context! { compute => text, ..values }), reduced.or(cycle.map(|cycle| (cycle, false))));
                (Vec::new(), callee)
            }
        };
        let known = Resources { lookup, theorem: theorem.as_ref(), summing: *summing };
        let advice =
            self.setting.wants_move().then(|| advice(&prelude, self.game, self.setting, &known, pace)).transpose()?;
        functions.extend(advice.iter().flat_map(|(_, text)| text.clone()));
        let main = Main {
            game: self.game,
            setting: self.setting,
            callee: &callee,
            summing: *summing,
            advice: advice.map(|(advice, _)| advice),
            storage: if let Method::Computing(storage, _) = method { Some(*storage) } else { None },
            reduced,
            premise: self.game.normal.parameter_domain().filter(|_| theorem.is_some()),
        };
        let main = main.body(&prelude)?.text();
        Ok(ProgramParts { prelude, functions, storage, main })
    }

    /// The most digits, up to so many, for which the numbers fit so many bits.
    fn largest_within(&self, digits: usize, bits: usize, pace: &Pace) -> Result<Option<(usize, ProgramParts)>> {
        for digits in (1..=digits).rev() {
            let written = self.write(&ten_to(digits), pace)?;
            if written.fits(bits) {
                return Ok(Some((digits, written)));
            } else if self.setting.largest_number().is_some() {
                break;
            }
        }
        Ok(None)
    }

    fn comment(&self, limit: Option<String>) -> String {
        let lines = [self.plan.grounds.clone(), format!("Rules: {}", self.game.tree.with_values())];
        let filled = |text: &String| {
            let mut lines = Vec::from_iter(textwrap::fill(text, 100).lines().map(String::from));
            if lines.len() > MAX_COMMENT_LINES {
                lines.splice(MAX_COMMENT_LINES.., ["...".into()]);
            }
            lines
        };
        let mark = if self.language == Language::Python { "#" } else { "//" };
        lines.iter().chain(&limit).flat_map(filled).map(|line| format!("{mark} {line}\n")).collect()
    }
}

fn array((name, numbers): &(String, Vec<Int>), prelude: &Prelude) -> Value {
    let body = Body::new(prelude);
    let joint = if numbers.len() > 1000 { "," } else { ", " };
    let row = |numbers: &[Int]| Vec::from_iter(numbers.iter().map(|number| body.literal(number))).join(joint);
    let rows = Vec::from_iter(numbers.chunks(if numbers.len() > 1000 { 64 } else { 24 }).map(row));
    context! { name, entries => if rows.len() == 1 { rows.concat() } else { format!("\n    {}\n", rows.join(",\n    ")) } }
}

pub fn program(game: &Game, setting: &Setting, language: Language, pace: &Pace) -> Result<String> {
    let writer = Writer { game, setting, plan: Blueprint::new(game, setting, pace)?, language };
    let too_large = || Error::undecided("the numbers would not fit 128 bits; promise smaller ones, or choose Python");
    let is_bounded = setting.largest_number().is_some();
    let is_wide = setting.usual.is_some() && !game.tree.is_coupled() && !is_bounded && writer.reading_cycle().is_none();
    let (digits, written) = match language {
        Language::Python => (0, writer.write(&ten_to(USUAL_DIGITS), pace)?),
        _ => {
            writer.largest_within(if is_wide { WIDE_DIGITS } else { USUAL_DIGITS }, 128, pace)?.ok_or_else(too_large)?
        }
    };
    // Where a compiler has no wide numbers, the same program takes smaller ones.
    let narrow =
        if is_wide && language == Language::Cpp { writer.largest_within(USUAL_DIGITS, 64, pace)? } else { None };
    let narrow = narrow.map(|(digits, _)| digits);
    let limit = match narrow {
        _ if is_bounded || language == Language::Python || writer.reading_cycle().is_some() => None,
        Some(narrow) => {
            Some(format!("Numbers may be up to 10^{digits}, or to 10^{narrow} where the compiler has no __int128."))
        }
        None => Some(format!("Numbers may be up to 10^{digits}.")),
    };
    let ProgramParts { prelude, functions, storage, main } = &written;
    let texts =
        setting.lines.iter().flatten().filter_map(|own| if let Segment::Text(text) = own { Some(text) } else { None });
    let values = context! {
        comment => writer.comment(limit),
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
    Ok(text)
}
