//! Decides many positions of one game.

use super::cases::{Query, Scratch};
use crate::analysis::{Analysis, Guess, analysis};
use crate::methods::{Question, answer};
use crate::solver::{Solver, Sought};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::Int;
use lastmove_rules::game::Game;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::Part;
use lastmove_tables::heaps::faults::Starts;
use lastmove_tables::search::payoffs::Payoff;

/// The answer for one case.
#[derive(Clone, Default)]
pub struct Ruling {
    pub payoff: Payoff,
    /// The position after a best move, if that was wanted and there is one.
    pub after: Option<Box<Position>>,
}

#[derive(Default)]
pub struct Rulings {
    pub cases: Vec<Ruling>,
    /// The conjecture that some of them rest on.
    pub conjecture: Option<String>,
}

/// How the positions of one game are to be decided.
#[derive(Clone, Copy)]
pub struct Procedure {
    /// Which move is wanted, if any.
    pub sought: Option<Sought>,
    pub may_guess: bool,
    /// See [`Question::is_one_of_many`].
    pub is_one_of_many: bool,
}

/// `parameters` has the values of the game's open ones.
#[inline]
pub fn ruling(
    solver: &mut dyn Solver,
    game: &AnyGame,
    position: &Position,
    sought: Option<Sought>,
    parameters: &[Int],
    pace: &Pace,
) -> Result<Ruling> {
    pace.tick(16)?;
    let payoff = solver.verdict(position, game.first, pace)?.payoff;
    let Some(sought) = sought.filter(|_| payoff.is_won() || game.is_scored) else {
        return Ok(Ruling {
            payoff,
            after: None,
        });
    };
    let best = solver.best_moves(position, sought, pace).only()?;
    Ok(Ruling {
        payoff,
        after: best
            .map(|change| change.made(&**game, position, parameters).map(Box::new))
            .transpose()?,
    })
}

/// Pairs of equal parts cancel in normal play, so they need no value.
fn drop_pairs(analysis: &dyn Analysis, queries: &mut [Query], pace: &Pace) {
    let cancels = |part: &Part| &part.copies % 2u8 == 0;
    let has_pairs =
        |query: &Query| matches!(query, Query::Other(position) if position.0.iter().any(cancels));
    if !analysis.rules().has_values()
        || !queries.iter().any(has_pairs)
        || !analysis.surely_ends(pace)
    {
        return;
    }
    for query in queries {
        if let Query::Other(position) = query {
            position.0.retain(|part| !cancels(part));
        }
    }
}

fn question_about(game: &Game, queries: &[Query], is_one_of_many: bool) -> Question {
    let mut question = Question {
        is_one_of_many,
        ..Question::new(game)
    };
    let mut largest = 0;
    for query in queries {
        match query {
            Query::Number(number) => largest = largest.max(*number),
            Query::Other(position) => question.cover(position),
        }
    }
    question.cover(&Position::of([largest.into()].into()));
    question
}

/// The game has no open parameter.
pub fn rulings(
    game: &AnyGame,
    mut queries: Vec<Query>,
    procedure: Procedure,
    pace: &Pace,
) -> Result<Rulings> {
    let analysis = analysis(game, true)?;
    // A subtraction game cannot loop, and among many games the look would take longer than the answers.
    if !(procedure.is_one_of_many && game.as_heaps().is_some_and(HeapGame::is_subtraction)) {
        analysis.look_for_faults(
            Starts::Heaps(&mut queries.iter().flat_map(Query::parts)),
            pace,
        )?;
    }
    if procedure.sought.is_none() {
        drop_pairs(&*analysis, &mut queries, pace);
    }
    let question = question_about(game, &queries, procedure.is_one_of_many);
    let mut cases = Vec::with_capacity(queries.len());
    let mut work = |solver: &mut dyn Solver, pace: &Pace| {
        let mut scratch = Scratch::default();
        for (index, query) in queries.iter().enumerate().skip(cases.len()) {
            let ruling = ruling(
                solver,
                game,
                query.position(&mut scratch),
                procedure.sought,
                &[],
                pace,
            );
            cases.push(ruling.map_err(|error| error.at_query(index))?);
        }
        Ok(())
    };
    if procedure.may_guess {
        let stopped = match answer(
            analysis.methods(&question),
            &pace.within(schedule::BEFORE_GUESSING),
            &mut work,
        ) {
            Ok(_) => {
                return Ok(Rulings {
                    cases,
                    conjecture: None,
                });
            }
            Err(error) if error.is_final() => return Err(error),
            Err(error) => error,
        };
        // A conjecture about lists gives no move.
        if (procedure.sought.is_none() || game.takes_stones())
            && let Some(Guess { mut solver, caveat }) = analysis.guess(&question, pace)?
        {
            work(&mut *solver, pace)?;
            return Ok(Rulings {
                cases,
                conjecture: Some(caveat),
            });
        }
        pace.check().map_err(|_| stopped)?;
    }
    answer(analysis.methods(&question), pace, &mut work)?;
    Ok(Rulings {
        cases,
        conjecture: None,
    })
}
