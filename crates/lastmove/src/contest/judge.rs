//! Decides every case of a contest's input, whose parameters may differ from case to case.

use super::amounts::no_amount;
use super::coupled;
use super::layout::Role;
use super::reading::{Arguments, Docket, read};
use super::setting::Setting;
use super::template::{NO_MOVE, Segment};
use super::verdicts::{self, Examiner, Extra, Procedure, Ruling};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::lists::exact::Payoff;
use crate::prove::prover::Prover;
use crate::rules::Game;
use crate::rules::position::{Position, Query};
use crate::rules::situation::Situation;
use crate::schedule;
use crate::solve::general::Instance;
use crate::solve::sums::theory_for;
use crate::syntax::position::Group;
use lastmove_check::{Expr, Int, Item};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

/// The answers to a contest's input.
///
/// ```
/// # use lastmove::*;
/// let judged = Game::parse("nim")?.judge_with("3 3", &Contest::default().input("heaps*2"), &Budget::default())?;
/// assert_eq!((judged.output.as_str(), judged.conjecture), ("Second\n", None));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// A line for each case.
    pub output: String,
    /// If some answers come from a conjecture: that conjecture, and how far it held.
    pub conjecture: Option<String>,
}

/// Up to so many games, each is worked on alone first.
const FEW_GAMES: usize = 1;

fn rulings(
    game: &Game,
    queries: Vec<Query>,
    procedure: Procedure,
    pace: &Pace,
) -> Result<(Vec<Ruling>, Option<String>)> {
    (if game.tree.is_coupled() { coupled::rulings } else { verdicts::rulings })(game, queries, procedure, pace)
}

struct Sitting<'a> {
    game: &'a Game,
    docket: &'a Docket,
    procedure: Procedure,
    rulings: Vec<Ruling>,
    /// The cases that are still to be decided, in stretches that share their parameters.
    open: Vec<(Range<usize>, &'a Arguments)>,
    conjecture: Option<String>,
}

impl Sitting<'_> {
    /// Decides what the theorem for all values covers, if there is one.
    fn by_theorem(&mut self, pace: &Pace) -> Result<()> {
        let Some(theory) = theory_for(self.game, self.docket.queries.iter().all(Query::is_one_heap)) else {
            return Ok(());
        };
        let (asked, of) = theory.asks(self.game);
        let Ok(theorem) = Prover::new(&asked.lifted(), true).prove(of, pace) else { return Ok(()) };
        let examiner = Examiner { theory, is_own: matches!(asked, Cow::Borrowed(_)), wanted: self.procedure.wanted };
        let (mut oracle, pace, mut left) = (Instance::new(&asked, theorem, Vec::new())?, pace.resumed(), Vec::new());
        for (cases, arguments) in std::mem::take(&mut self.open) {
            oracle.values.clear();
            oracle.values.extend(arguments.iter().flatten().cloned());
            if oracle.values.iter().any(Int::is_zero) {
                left.push((cases, arguments));
                continue;
            }
            for case in cases {
                let ruling = examiner.rule(&mut oracle, &self.docket.queries[case], &pace);
                self.rulings[case] = ruling.map_err(|error| error.at_query(case))?;
            }
        }
        self.open = left;
        Ok(())
    }

    /// Works on each game that is left. Whatever that decides is kept, even if it stops.
    fn one_by_one(&mut self, pace: &Pace) -> Result<()> {
        let mut games: Vec<(&Arguments, Vec<Range<usize>>)> = Vec::new();
        let mut indices = FxHashMap::default();
        for (cases, arguments) in std::mem::take(&mut self.open) {
            let index = *indices.entry(arguments).or_insert(games.len());
            games.resize_with(games.len().max(index + 1), || (arguments, Vec::new()));
            games[index].1.push(cases);
        }
        let (procedure, mut result) = (Procedure { is_one_of_many: games.len() > FEW_GAMES, ..self.procedure }, Ok(()));
        for (arguments, stretches) in games {
            result = result.and_then(|()| {
                let cases = || stretches.iter().cloned().flatten();
                self.decide(arguments, cases, procedure, pace).map_err(|error| {
                    match error.query().and_then(|index| cases().nth(index)) {
                        Some(case) => error.at_query(case),
                        None => error.between(format!("with the parameters of case {}: ", stretches[0].start + 1), ""),
                    }
                })
            });
            if result.is_err() {
                self.open.extend(stretches.into_iter().map(|cases| (cases, arguments)));
            }
        }
        result
    }

    fn decide<I: Iterator<Item = usize>>(
        &mut self,
        arguments: &Arguments,
        cases: impl Fn() -> I,
        procedure: Procedure,
        pace: &Pace,
    ) -> Result<()> {
        let value = |members: &[Int]| match members {
            [] => vec![Item::Range(Expr::int(1), Some(Expr::int(0)))],
            _ => members.iter().cloned().map(Expr::Int).map(Item::Value).collect(),
        };
        let game = self.game.with_values(arguments.iter().map(|members| value(members)).collect())?;
        let queries = cases().map(|case| self.docket.queries[case].clone()).collect();
        let (own, conjecture) = rulings(&game.recognised(pace), queries, procedure, pace)?;
        cases().zip(own).for_each(|(case, ruling)| self.rulings[case] = ruling);
        self.conjecture = self.conjecture.take().or(conjecture);
        Ok(())
    }
}

/// With a conjecture that some of them rest on.
pub(super) fn decide(
    game: &Game,
    docket: &Docket,
    procedure: Procedure,
    pace: &Pace,
) -> Result<(Vec<Ruling>, Option<String>)> {
    if game.normal.open.is_empty() {
        return rulings(game, docket.queries.clone(), procedure, pace);
    }
    let ends = docket.arguments.iter().skip(1).map(|(start, _)| *start).chain([docket.queries.len()]);
    let open =
        Vec::from_iter(docket.arguments.iter().zip(ends).map(|((start, arguments), end)| (*start..end, arguments)));
    let rulings = vec![Ruling::default(); docket.queries.len()];
    let mut sitting = Sitting { game, docket, procedure, rulings, open, conjecture: None };
    let are_numbers = docket.arguments.iter().all(|(_, arguments)| arguments.iter().all(|own| own.len() == 1));
    if are_numbers && !game.tree.is_coupled() && docket.arguments.len() > FEW_GAMES {
        // The theorem for all values and the single games take turns, as proving and computing do.
        for (proving, computing) in schedule::FAMILY_TURNS {
            sitting.by_theorem(&pace.within(proving))?;
            match sitting.one_by_one(&pace.within(computing)) {
                Err(error) if !error.is_final() && pace.check().is_ok() => {}
                settled => return settled.map(|()| (sitting.rulings, sitting.conjecture)),
            }
        }
    }
    sitting.one_by_one(pace).map(|()| (sitting.rulings, sitting.conjecture))
}

/// The cases of an input without a layout, where a position may also be written in full.
fn usual(game: &Game, setting: &Setting, input: &str, heaps: bool, pace: &Pace) -> Result<(Docket, u128)> {
    let fields = setting.layout.fields.iter().zip(&setting.promises);
    if game.tree.is_coupled()
        || fields.clone().any(|(field, own)| own.low.is_some() || (own.high.is_some() && field.role != Role::Other))
    {
        return read(game, setting, input, pace);
    }
    game.queries(input, heaps, pace).map(|(queries, bytes)| (Docket { queries, arguments: Vec::new() }, bytes))
}

/// Each case with its ruling.
pub fn judge_all(
    game: &Game,
    setting: &Setting,
    input: &str,
    pace: &Pace,
) -> Result<(Vec<Query>, Vec<Ruling>, Option<String>)> {
    let (docket, bytes) = match setting.usual {
        Some(heaps) => usual(game, setting, input, heaps, pace)?,
        None => read(game, setting, input, pace)?,
    };
    let wanted = setting.extra();
    let in_its_case = |error: Error| match error.query() {
        Some(index) => error.in_case(index + 1),
        None => error,
    };
    let procedure = Procedure { wanted, conjecture: setting.conjecture, is_one_of_many: false };
    let pace = pace.beside(bytes + (docket.queries.len() * size_of::<Ruling>()) as u128);
    if game.normal.open.is_empty() && wanted == Extra::Winner {
        let (rulings, conjecture) = rulings(game, docket.queries, procedure, &pace).map_err(in_its_case)?;
        return Ok((Vec::new(), rulings, conjecture));
    }
    let (rulings, conjecture) = decide(game, &docket, procedure, &pace).map_err(in_its_case)?;
    Ok((docket.queries, rulings, conjecture))
}

/// The numbers that the input would have for a position, with a space between them.
fn numbers(setting: &Setting, position: &Position) -> Result<String> {
    let mut numbers = Vec::new();
    for part in &position.0 {
        let (Group::One(state), Ok(copies)) = (&part.group, u16::try_from(&part.copies)) else {
            return Err(Error::undecided("the position after the move is too long to write out; `solve` gives it"));
        };
        let own = state.iter().enumerate().filter(|(at, _)| setting.layout.reads(*at)).map(|(_, own)| own.to_string());
        numbers.extend(std::iter::repeat_n(own, copies.into()).flatten());
    }
    Ok(numbers.join(" "))
}

/// The same, in a game on a list or with a score.
fn listed(game: &Game, setting: &Setting, next: &Situation) -> String {
    let numbers = (game.width() - next.numbers.len()..).zip(&next.numbers).filter(|(at, _)| setting.layout.reads(*at));
    Vec::from_iter(next.list.iter().chain(numbers.map(|(_, own)| own)).map(i64::to_string)).join(" ")
}

pub fn judgement(game: &Game, setting: &Setting, input: &str, pace: &Pace) -> Result<Judgement> {
    let (queries, rulings, conjecture) = judge_all(game, setting, input, pace)?;
    Ok(Judgement { output: printed(game, setting, &queries, &rulings, pace)?, conjecture })
}

/// The queries are needed only for `{take}`.
pub(super) fn printed(
    game: &Game,
    setting: &Setting,
    queries: &[Query],
    rulings: &[Ruling],
    pace: &Pace,
) -> Result<String> {
    let mut output = String::new();
    for (case, Ruling { wins, after, coupled }) in rulings.iter().enumerate() {
        let (payoff, next) = coupled.as_ref().map_or((Payoff::won_if(*wins), None), |own| (own.0, own.1.as_ref()));
        for segment in &setting.lines[usize::from(payoff.margin < 0)] {
            let _ = match (segment, after) {
                (Segment::Text(text), _) => output.write_str(text),
                (Segment::Word, _) if payoff.margin == 0 => output.write_str(&setting.draw),
                (Segment::Word, _) => output.write_str(&setting.words[usize::from(!wins)]),
                (Segment::Score, _) => write!(output, "{}", payoff.margin),
                (Segment::Total, _) => write!(output, "{}", payoff.total),
                (Segment::Case, _) => write!(output, "{}", case + 1),
                (Segment::Take, None) => output.write_str("0"),
                (Segment::Take, Some(after)) => {
                    let amount = game.stones(&queries[case].position().0) - game.stones(&after.0);
                    if amount <= Int::ZERO {
                        return Err(no_amount(&queries[case].position(), after).in_case(case + 1));
                    }
                    write!(output, "{amount}")
                }
                (Segment::Move, None) => {
                    output.write_str(&next.map_or(NO_MOVE.into(), |next| listed(game, setting, next)))
                }
                (Segment::Move, Some(after)) => output.write_str(&numbers(setting, after)?),
            };
        }
        output.push('\n');
        pace.fit(output.len() as u128)?;
    }
    Ok(output)
}
