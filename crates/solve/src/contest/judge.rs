//! Decides every case of a contest's input, whose parameters may differ from case to case.
//!
//! With many values of the parameters, two methods take turns: one theorem for all values, and the games one by one.

use super::arguments::Arguments;
use super::cases::{Cases, case_of};
use super::output::Answers;
use super::queries::{Queries, Scratch};
use super::reading::read;
use super::rulings::{Procedure, Rulings, ruling, rulings};
use super::setting::Setting;
use crate::heaps::family::ForAllValues;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::portfolio::take_turns;
use lastmove_base::schedule::{self, Allowance};
use lastmove_check::Int;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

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

/// The work on an input with open parameters.
struct ManyGames<'a> {
    game: &'a AnyGame,
    cases: &'a Cases,
    procedure: Procedure,
    rulings: Rulings,
    /// The stretches whose cases are still to be decided.
    open: Vec<usize>,
}

impl ManyGames<'_> {
    /// Decides all cases by the theorem for all values, but for those with a parameter of 0, which it does not cover.
    fn by_theorem(&mut self, game: &HeapGame, pace: &Pace) -> Result<()> {
        let Cases {
            queries, stretches, ..
        } = self.cases;
        let is_sum = queries.has_sum();
        let mut family = ForAllValues::prove(game, is_sum, pace).map_err(Error::set_aside)?;
        let pace = pace.resumed();
        let mut scratch = Scratch::default();
        let mut values = Vec::new();
        let mut uncovered = Vec::new();
        for &stretch in &self.open {
            stretches.copy_numbers(stretch, &mut values);
            if values.iter().any(Int::is_zero) {
                uncovered.push(stretch);
                continue;
            }
            let solver = family.with_values(&values);
            for index in stretches.queries(stretch, queries.count()) {
                let (query, procedure) = (queries.get(index), self.procedure);
                let ruling = ruling(
                    solver,
                    self.game,
                    query,
                    procedure,
                    &values,
                    &mut scratch,
                    &pace,
                );
                self.rulings
                    .set(index, ruling.map_err(|error| error.at_query(index))?);
            }
        }
        self.open = uncovered;
        self.one_by_one(&pace)
    }

    /// Works on each game that is left. Whatever that decides is kept, even if it stops.
    fn one_by_one(&mut self, pace: &Pace) -> Result<()> {
        let mut games: Vec<Vec<usize>> = Vec::new();
        let mut indices: FxHashMap<Cow<Arguments>, usize> = FxHashMap::default();
        for stretch in std::mem::take(&mut self.open) {
            let arguments = self.cases.stretches.arguments(stretch);
            let index = *indices.entry(arguments).or_insert(games.len());
            if index == games.len() {
                games.push(Vec::new());
            }
            games[index].push(stretch);
        }
        let procedure = Procedure {
            is_one_of_many: games.len() > 1,
            ..self.procedure
        };
        let mut result = Ok(());
        for stretches in games {
            result = result.and_then(|()| self.one_game(&stretches, procedure, pace));
            if result.is_err() {
                self.open.extend(stretches);
            }
        }
        result
    }

    /// Decides the cases of these stretches, which all have the same parameters.
    fn one_game(&mut self, stretches: &[usize], procedure: Procedure, pace: &Pace) -> Result<()> {
        let all = self.cases;
        let queries_of = |&stretch: &usize| all.stretches.queries(stretch, all.queries.count());
        let cases = || stretches.iter().flat_map(queries_of);
        let mut queries = Queries::default();
        for case in cases() {
            queries.push_copy(all.queries.get(case));
        }
        let game = all.stretches.arguments(stretches[0]).given_to(self.game);
        let decided =
            game.and_then(|game| rulings(&game.recognised(pace), queries, procedure, pace));
        let decided = decided.map_err(|error| {
            // The error counts among this game's cases only.
            if let Some(case) = error.query().and_then(|index| cases().nth(index)) {
                return error.at_query(case);
            }
            let first_case = case_of(&all.lines, queries_of(&stretches[0]).start) + 1;
            error.between(format!("with the parameters of case {first_case}: "), "")
        })?;
        for (case, ruling) in cases().zip(decided.iter()) {
            self.rulings.set(case, ruling.clone());
        }
        self.rulings.conjecture = self.rulings.conjecture.take().or(decided.conjecture);
        Ok(())
    }
}

/// Decides all cases, each with the parameters that come with it.
pub(super) fn decide(
    game: &AnyGame,
    cases: &Cases,
    procedure: Procedure,
    pace: &Pace,
) -> Result<Rulings> {
    if !game.is_open() {
        return rulings(game, cases.queries.clone(), procedure, pace);
    }
    let rulings = Rulings::new(cases.queries.count(), game, procedure, pace)?;
    let pace = &pace.beside(rulings.bytes());
    let mut work = ManyGames {
        game,
        cases,
        procedure,
        rulings,
        open: (0..cases.stretches.count()).collect(),
    };
    match game.as_heaps() {
        Some(heaps) if cases.stretches.are_numbers() && cases.stretches.count() > 1 => {
            const BY_THEOREM: usize = 0;
            const ONE_BY_ONE: usize = 1;
            let turns: [&[Allowance]; 2] = [&schedule::FAMILY_TURNS, &schedule::ONE_BY_ONE_TURNS];
            let decided = take_turns(&turns, pace, |turn| match turn.method {
                BY_THEOREM => work.by_theorem(heaps, &turn.pace),
                _ => work.one_by_one(&turn.pace),
            });
            decided.map_err(|stop| stop.into_error(|mut errors| errors.swap_remove(ONE_BY_ONE)))?;
        }
        _ => work.one_by_one(pace)?,
    }
    Ok(work.rulings)
}

/// Reads the input and decides it. Returns the cases, whose positions may be left out if no move is printed, and the rulings.
fn judge_all(
    game: &AnyGame,
    setting: &Setting,
    input: &str,
    pace: &Pace,
) -> Result<(Cases, Rulings)> {
    let (mut cases, bytes) = read(game, setting, input, pace)?;
    let pace = pace.beside(bytes);
    let procedure = setting.procedure();

    let decided = if !game.is_open() && procedure.sought.is_none() {
        rulings(game, std::mem::take(&mut cases.queries), procedure, &pace)
    } else {
        decide(game, &cases, procedure, &pace)
    };
    let rulings = decided.map_err(|error| match error.query() {
        Some(index) => error.in_case(case_of(&cases.lines, index) + 1),
        None => error,
    })?;
    Ok((cases, rulings))
}

/// For each case, whether the player to move wins.
pub fn winners(game: &AnyGame, setting: &Setting, input: &str, pace: &Pace) -> Result<Vec<bool>> {
    let (_, rulings) = judge_all(game, setting, input, pace)?;
    Ok(rulings
        .iter()
        .map(|ruling| ruling.payoff.is_won())
        .collect())
}

/// The output for a contest's input.
pub fn judgement(game: &AnyGame, setting: &Setting, input: &str, pace: &Pace) -> Result<Judgement> {
    let (cases, rulings) = judge_all(game, setting, input, pace)?;
    let answers = Answers {
        game,
        setting,
        queries: &cases.queries,
        rulings: &rulings,
    };
    Ok(Judgement {
        output: answers.printed(0..rulings.count(), &cases.lines, pace)?,
        conjecture: rulings.conjecture,
    })
}
