//! Puts a program together, with numbers that are just wide enough.

use super::advice::{Advice, Resources, advice};
use super::body::{Prelude, Ranges};
use super::callee::{Callee, Gives, Passed};
use super::computed::{Computation, Storage};
use super::effort::{Effort, Rounds};
use super::lookups::{self, ZeroCase};
use super::main::{Main, Reduction};
use super::plan::{Method, Plan};
use super::printer::{Language, Printer};
use super::search::{self, Moves};
use super::tree::{Expression, Function, Statement, Type};
use super::{list_rule, quotient, ranges, scores};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Int, int};
use lastmove_prove::argue::tidy::any;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::span::Span;
use lastmove_solve::contest::assembly::Assembler;
use lastmove_solve::contest::layout::Role;
use lastmove_solve::contest::setting::Setting;
use lastmove_solve::contest::template::Segment;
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

/// The functions that know single parts, for one method.
#[derive(Default)]
struct Knowledge {
    functions: Vec<Function>,
    callee: Option<Callee>,
    /// For the template's table or search of single heaps.
    computation: Option<Computation>,
    moves: Option<Moves>,
    /// The type of the table that `main` keeps for them.
    table: Option<Type>,
    rounds_an_entry: Option<Int>,
}

impl Knowledge {
    fn new((functions, callee): (Vec<Function>, Callee)) -> Knowledge {
        Knowledge {
            functions,
            callee: Some(callee),
            ..Knowledge::default()
        }
    }

    fn of_scores(best: scores::Best, table: Option<Type>) -> Knowledge {
        Knowledge {
            table,
            rounds_an_entry: best.steps_a_cell,
            ..Knowledge::new((vec![best.function], best.callee))
        }
    }
}

/// The tree of a program for inputs up to a limit.
struct Draft {
    prelude: Prelude,
    knowledge: Knowledge,
    main: Vec<Statement>,
    effort: Effort,
}

impl Draft {
    fn fits(&self, bits: usize) -> bool {
        int::bits(&self.prelude.widest.borrow()) < bits
    }
}

struct Writer<'a> {
    game: &'a AnyGame,
    setting: &'a Setting,
    plan: Plan<'a>,
    has_big_numbers: bool,
    advice: Option<Advice>,
}

fn ten_to(digits: usize) -> Int {
    Int::from(10).pow(digits)
}

impl Writer<'_> {
    /// The period by which a heap is reduced while it is read, so that it may have any length.
    fn reading_cycle(&self) -> Option<Cycle> {
        let claim = self
            .plan
            .theorem
            .as_ref()?
            .claim()
            .period()
            .filter(|claim| claim.saltus.is_zero())?;
        let is_large = self
            .setting
            .largest_number()
            .map_or(self.setting.usual.is_some(), |largest| {
                largest > ten_to(USUAL_DIGITS)
            });
        let is_needed = is_large && !self.has_big_numbers && !self.setting.wants_move();
        if !is_needed || self.game.setup.domain.is_some() {
            return None;
        }
        // A heap below its lower limit must stay as it is, to be refused.
        let lows = self
            .setting
            .promises
            .iter()
            .filter_map(|promise| promise.low.as_ref());
        let least = lows.max().map_or(Some(0), |low| u16::try_from(low).ok())?;
        let cycle = claim.cycle().filter(|cycle| cycle.end() < 1 << 59)?;
        Some(Cycle {
            preperiod: cycle.preperiod.max(least.into()),
            ..cycle
        })
    }

    fn zero_cases(&self) -> &[ZeroCase] {
        if let Method::Lookup(.., cases) = &self.plan.method {
            cases
        } else {
            &[]
        }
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

    /// What the program's functions can be given, if its cases are within the ranges of `inputs`.
    fn ranges(&self, inputs: &Prelude) -> Result<Ranges> {
        let setup = &self.game.setup;
        let ranges = inputs.ranges.clone();
        let highs: Option<Vec<Int>> = setup
            .names()
            .into_iter()
            .map(|name| ranges[name].high().cloned())
            .collect();
        let largest = highs.and_then(|highs| highs.into_iter().max());
        let tries_moves = matches!(self.advice, Some(Advice::Trial))
            || (!self.zero_cases().is_empty() && self.advice.is_some());
        Ok(match &self.plan.method {
            Method::Search => search::ranges(self.game, ranges, self.has_big_numbers),
            Method::ListRule(..) if self.setting.wants_move() => {
                search::ranges(self.game, ranges, self.has_big_numbers)
            }
            Method::ListRule(..) | Method::SliceTable(..) => ranges,
            Method::Computing(game, Storage::Search, _) => {
                ranges::in_play(&game.normal, ranges, inputs)?
            }
            // A heap that is reduced as it is read may stay a little further out than the period ends.
            Method::Computing(.., Some(cycle)) => ranges::of_table(
                setup,
                ranges,
                Some(self.reading_cycle().unwrap_or(*cycle).end().into()),
            ),
            Method::Lookup(game, ..) if tries_moves => {
                let after = ranges::after_one_move(
                    &game.normal,
                    &ranges::of_table(setup, ranges, largest),
                    inputs,
                )?;
                if !self.has_big_numbers && after.values().any(|span| span.size().is_none()) {
                    return Err(Error::undecided(
                        "nothing bounds the heaps that a move leaves; choose Python",
                    ));
                }
                after
            }
            Method::Lookup(..) if self.advice.is_none() => ranges,
            _ => ranges::of_table(setup, ranges, largest),
        })
    }

    fn knowledge(&self, prelude: &Prelude) -> Result<Knowledge> {
        let wants_move = self.setting.wants_move();
        let only_first = [self.game.first];
        let sides = if wants_move {
            self.game.setup.sides()
        } else {
            &only_first
        };
        Ok(match &self.plan.method {
            Method::Lookup(game, lookup, zero_cases) => Knowledge::new(lookups::functions(
                prelude,
                &game.normal,
                lookup,
                zero_cases,
                self.plan.of,
                sides,
            )),
            Method::Computing(game, storage, _) => {
                let computation = Computation::new(prelude, &game.normal, self.plan.of, *storage)?;
                let callee = Some(computation.callee.clone());
                let rounds_an_entry = computation.steps_an_entry.clone();
                Knowledge {
                    callee,
                    table: Some(storage.kind()),
                    rounds_an_entry,
                    computation: Some(computation),
                    ..Knowledge::default()
                }
            }
            Method::Quotient(game, model) => {
                let mut functions = vec![
                    quotient::element(prelude, model, game.heap()),
                    quotient::is_losing(prelude, model),
                ];
                if wants_move || self.setting.layout.is_sum() {
                    functions.push(quotient::product(prelude, model));
                }
                if wants_move {
                    functions.push(quotient::least_amount(prelude, model, game.digits()));
                }
                Knowledge::new((
                    functions,
                    Callee::new("element", vec![Passed::Coordinate(0)], Gives::Value),
                ))
            }
            Method::ListRule(game, rule) => {
                let moves = wants_move
                    .then(|| Moves::new(prelude, self.game))
                    .transpose()?;
                Knowledge {
                    moves,
                    ..Knowledge::new(list_rule::functions(prelude, game, rule, sides))
                }
            }
            Method::ScoreTable(game) => {
                Knowledge::of_scores(scores::of_heaps(prelude, game)?, Some(Type::List))
            }
            Method::SliceTable(game, trimming) => {
                Knowledge::of_scores(scores::of_slices(prelude, game, *trimming), None)
            }
            Method::Search => Knowledge {
                moves: Some(Moves::new(prelude, self.game)?),
                table: Some(Type::Map),
                ..Knowledge::default()
            },
        })
    }

    fn reduction(&self) -> Option<Reduction> {
        match self.plan.method {
            _ if self.reading_cycle().is_some() => Some(Reduction::WhileRead),
            Method::Computing(.., cycle) => cycle.map(Reduction::BeforeLookUp),
            _ => None,
        }
    }

    /// `usual` bounds the numbers that have no bound of their own, where the language needs that.
    fn draft(&self, usual: Option<Int>) -> Result<Draft> {
        let Writer {
            game,
            setting,
            has_big_numbers,
            ..
        } = *self;
        let fields = self.fields(usual.as_ref());
        let inputs = Prelude::new(
            has_big_numbers,
            ranges::of_input(game, setting, &fields, has_big_numbers),
            setting.layout.set_names(game),
        );
        let prelude = Prelude {
            usual,
            ..inputs.with_ranges(self.ranges(&inputs)?)
        };
        for span in prelude.ranges.values().chain(inputs.ranges.values()) {
            prelude.make_room(span, 1);
        }
        let mut knowledge = self.knowledge(&prelude)?;
        let mut least_amount = None;
        if let (Some(Advice::Formula(regimes, _)), Some(game)) = (&self.advice, game.as_heaps()) {
            let (function, callee) = lookups::advice(&prelude, &game.normal, regimes, game.first);
            knowledge.functions.push(function);
            least_amount = Some(callee);
        }
        let main = Main {
            game,
            setting,
            summing: self.plan.summing,
            callee: knowledge.callee.as_ref(),
            moves: knowledge.moves.as_ref(),
            table: knowledge.table,
            advice: self.advice.as_ref(),
            least_amount: least_amount.as_ref(),
            has_zero: any(self.zero_cases().iter().map(ZeroCase::condition)),
            fields: &fields,
            inputs: &inputs.ranges,
            reduction: self.reduction(),
        };
        let main = main.body(&prelude)?;
        let rounds = Rounds {
            an_entry: knowledge.rounds_an_entry.clone(),
            for_the_move: main.rounds.clone(),
        };
        let effort = Effort::of(game, &self.plan, setting, &prelude.ranges, rounds);
        let main = main.finish();
        Ok(Draft {
            prelude,
            knowledge,
            main,
            effort,
        })
    }

    /// The most digits, up to so many, for which the numbers fit so many bits.
    fn largest_within(&self, digits: usize, bits: usize) -> Result<Option<(usize, Draft)>> {
        for digits in (1..=digits).rev() {
            let draft = self.draft(Some(ten_to(digits)))?;
            if draft.fits(bits) {
                return Ok(Some((digits, draft)));
            }
            if self.setting.largest_number().is_some() {
                break;
            }
        }
        Ok(None)
    }

    /// The draft, and how many digits its numbers may have where nothing was promised.
    fn sized(&self, language: Language) -> Result<(Draft, Digits)> {
        if self.has_big_numbers {
            return Ok((
                self.draft(None)?,
                Digits {
                    usual: 0,
                    narrow: None,
                },
            ));
        }
        let is_unbounded =
            self.setting.largest_number().is_none() && self.reading_cycle().is_none();
        let is_wide = is_unbounded && self.setting.usual.is_some() && self.game.takes_stones();
        let too_large = || {
            Error::undecided(
                "the numbers would not fit 128 bits; promise smaller ones, or choose Python",
            )
        };
        let (usual, draft) = self
            .largest_within(if is_wide { WIDE_DIGITS } else { USUAL_DIGITS }, 128)?
            .ok_or_else(too_large)?;
        // Where a compiler has no wide numbers, the same program takes smaller ones.
        let narrow = if is_wide && language == Language::Cpp {
            self.largest_within(USUAL_DIGITS, 64)?
        } else {
            None
        };
        Ok((
            draft,
            Digits {
                usual,
                narrow: narrow.map(|(digits, _)| digits),
            },
        ))
    }

    /// The program's first lines: its grounds, the rules, its limits and its steps.
    fn comment(&self, Digits { usual, narrow }: Digits, effort: &Effort, mark: &str) -> String {
        let mut paragraphs = vec![
            self.plan.grounds.clone(),
            format!("Rules: {}", self.game.tree.with_values()),
        ];
        if self.setting.largest_number().is_none()
            && !self.has_big_numbers
            && self.reading_cycle().is_none()
        {
            let otherwise = narrow.map_or(String::new(), |narrow| {
                format!(", or to 10^{narrow} where the compiler has no __int128")
            });
            paragraphs.push(format!("Numbers may be up to 10^{usual}{otherwise}."));
        }
        paragraphs.extend(effort.sentence());
        let mut comment = String::new();
        for paragraph in paragraphs {
            // Some judges take only ASCII, and this is the one other letter that our sentences have.
            let filled = textwrap::fill(&paragraph.replace('è', "e"), 100);
            let cut_off = filled.lines().nth(MAX_COMMENT_LINES).map(|_| "...");
            for line in filled.lines().take(MAX_COMMENT_LINES).chain(cut_off) {
                comment += &format!("{mark} {line}\n");
            }
        }
        comment
    }

    fn text(&self, draft: &Draft, digits: Digits, printer: &Printer) -> String {
        let Knowledge {
            functions,
            computation,
            moves,
            ..
        } = &draft.knowledge;
        let setting = self.setting;
        let literals = setting.lines.iter().flatten().filter_map(|segment| {
            if let Segment::Text(text) = segment {
                Some(text)
            } else {
                None
            }
        });
        let functions: Vec<String> = moves
            .iter()
            .map(|moves| &moves.function)
            .chain(functions)
            .map(|function| printer.function(function))
            .collect();
        let storage = computation
            .as_ref()
            .map(|computation| computation.printed(printer));
        let search = moves
            .as_ref()
            .filter(|_| matches!(self.plan.method, Method::Search))
            .map(|moves| moves.printed(self.game, printer));
        let main = printer.body(&draft.main);
        printer.dialect.template().fill(context! {
            comment => self.comment(digits, &draft.effort, printer.dialect.comment_mark()),
            wide => !draft.fits(64),
            usual => printer.expression(&ten_to(digits.usual).into()),
            narrow => digits.narrow.map(|digits| ten_to(digits).to_string()),
            uses => printer.called(),
            arrays => draft.prelude.arrays.borrow().iter().map(|(name, numbers)| array(name, numbers, printer)).collect::<Vec<_>>(),
            cycle => self.reading_cycle().map(|Cycle { period, preperiod }| context! { period, preperiod }),
            is_long => setting.largest_number().is_none_or(|largest| int::bits(&largest) > 10_000),
            is_ascii => literals.chain(&setting.words).chain([&setting.draw]).all(|text| text.is_ascii()),
            has_moves => moves.is_some(),
            functions,
            storage,
            search,
            main,
        })
    }
}

/// How many digits a number of the input may have, where nothing was promised.
#[derive(Clone, Copy)]
struct Digits {
    usual: usize,
    /// The same where a compiler has no numbers of 128 bits, if that is less.
    narrow: Option<usize>,
}

/// A constant list for the template. A long one is packed tightly, to stay within the size that judges accept.
fn array(name: &str, numbers: &[Int], printer: &Printer) -> Value {
    let (joint, per_row) = if numbers.len() > 1000 {
        (",", 64)
    } else {
        (", ", 24)
    };
    let row = |numbers: &[Int]| {
        numbers
            .iter()
            .map(|number| printer.expression(&Expression::Number(number.clone())))
            .collect::<Vec<_>>()
            .join(joint)
    };
    let rows: Vec<String> = numbers.chunks(per_row).map(row).collect();
    context! { name, entries => if rows.len() == 1 { rows.concat() } else { format!("\n    {}\n", rows.join(",\n    ")) } }
}

pub fn program(
    game: &AnyGame,
    setting: &Setting,
    language: Language,
    pace: &Pace,
) -> Result<Program> {
    // What `judge` cannot check of the input, a program cannot either.
    Assembler::new(game, &setting.layout)?;
    let printer = Printer::new(language);
    let plan = Plan::new(game, setting, pace)?;
    let mut writer = Writer {
        game,
        setting,
        plan,
        has_big_numbers: printer.dialect.has_big_numbers(),
        advice: None,
    };
    if let Some(game) = game.as_heaps()
        && setting.wants_move()
        && !matches!(writer.plan.method, Method::Search)
    {
        let Plan {
            method,
            theorem,
            summing,
            ..
        } = &writer.plan;
        let lookup = if let Method::Lookup(_, lookup, _) = method {
            Some(lookup)
        } else {
            None
        };
        let known = Resources {
            lookup,
            theorem: theorem.as_ref(),
            summing: *summing,
            zero_cases: writer.zero_cases(),
        };
        writer.advice = Some(advice(game, setting, &known, pace)?);
    }
    let (draft, digits) = writer.sized(language)?;
    let source = writer.text(&draft, digits, &printer);
    if source.len() > MAX_BYTES {
        return Err(Error::undecided(format!(
            "the program would have {} bytes, and judges take {MAX_BYTES}; use `judge`",
            source.len()
        )));
    }
    Ok(Program {
        source,
        warning: draft.effort.warning(),
    })
}
