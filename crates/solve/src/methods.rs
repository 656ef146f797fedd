//! A *method* is one way to get a [`Solver`]. The methods that suit a question take turns at it.
//!
//! Nobody knows beforehand whether a proof or a computation will be quicker. So each method gets an allowance of work
//! in each round, and the first whose solver gets the work done gives the answer.

use crate::solver::Solver;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_base::portfolio::{Turn, take_turns};
use lastmove_base::schedule::{self, Allowance};
use lastmove_check::Int;
use lastmove_rules::game::Game;
use lastmove_rules::position::Position;

/// What the choice of methods depends on.
#[derive(Clone)]
pub struct Question {
    pub asked: Asked,
    /// About the largest that each coordinate is in any position that will be asked about.
    pub corner: Vec<Int>,
    /// Whether some position is not exactly one part.
    pub is_sum: bool,
    /// The game's pattern will be reported too, so a theorem costs nothing more.
    pub reports_pattern: bool,
    /// There are many games, so a small one is computed before any theorem is looked for.
    pub is_one_of_many: bool,
    /// A conjecture may answer if the methods do not, so a long search is not worth waiting for.
    pub has_fallback: bool,
    /// The most numbers that one part has, with the entries of its list.
    pub longest: usize,
}

/// What is asked about each position.
#[derive(Clone, Copy, PartialEq)]
pub enum Asked {
    Verdict,
    NimValue,
    CanonicalForm,
}

impl Question {
    /// For verdicts, about no position yet.
    pub fn new(game: &Game) -> Question {
        Question {
            asked: Asked::Verdict,
            corner: vec![Int::ZERO; game.width()],
            is_sum: false,
            reports_pattern: false,
            is_one_of_many: false,
            has_fallback: false,
            longest: 0,
        }
    }

    /// Makes it cover this position too.
    pub fn cover(&mut self, position: &Position) {
        position.widen(&mut self.corner);
        self.is_sum |= position.single().is_none();
        self.longest = self
            .longest
            .max(position.single().map_or(0, |part| part.len()));
    }

    /// Another question about the same positions.
    pub fn asking(&self, asked: Asked) -> Question {
        Question {
            asked,
            ..self.clone()
        }
    }
}

/// What a method's answers rest on.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    /// Once a theorem is found, reading answers off it is the quickest way that there is, so it keeps the turn.
    Theorem,
    /// Values of single parts, for which it also looks at positions that play cannot reach.
    Values,
    /// It follows play as that can really go, so a fault that it meets is one that matters.
    Play,
}

pub type BoxedSolver<'a> = Box<dyn Solver + 'a>;
type MakeSolver<'a> = Box<dyn FnMut(&Pace) -> Result<BoxedSolver<'a>> + 'a>;

/// A way to make a solver, with the work that it may do.
pub struct Method<'a> {
    ground: Ground,
    /// Its allowance in each round.
    turns: &'static [Allowance],
    make: MakeSolver<'a>,
    /// The word before its error, if all fail. Without one the error is not shown.
    label: Option<&'static str>,
    /// It holds large tables while others do too, and so gets a third of the memory.
    shares_memory: bool,
}

impl<'a> Method<'a> {
    pub fn new(
        ground: Ground,
        turns: &'static [Allowance],
        make: impl FnMut(&Pace) -> Result<BoxedSolver<'a>> + 'a,
    ) -> Method<'a> {
        Method {
            ground,
            turns,
            make: Box::new(make),
            label: None,
            shares_memory: false,
        }
    }

    /// Has its error shown after this word, if all methods fail.
    pub fn labelled(self, label: &'static str) -> Method<'a> {
        Method {
            label: Some(label),
            ..self
        }
    }

    /// Limits it to a third of the memory while other methods still take turns.
    pub fn sharing_memory(self) -> Method<'a> {
        Method {
            shares_memory: true,
            ..self
        }
    }
}

/// Has the methods take turns until the solver of one gets the work done. Returns the result, and that solver.
///
/// A solver that ran out of time is kept for its next turn, so `work` should go on where it was stopped.
pub fn answer<'a, T>(
    mut methods: Vec<Method<'a>>,
    pace: &Pace,
    mut work: impl FnMut(&mut dyn Solver, &Pace) -> Result<T>,
) -> Result<(T, BoxedSolver<'a>)> {
    let turns: Vec<&[Allowance]> = methods.iter().map(|method| method.turns).collect();
    let mut kept: Vec<Option<BoxedSolver>> = methods.iter().map(|_| None).collect();
    let answered = take_turns(&turns, pace, |turn| {
        let method = &mut methods[turn.method];
        let attempt = attempt(method, &mut kept[turn.method], &turn, pace, &mut work);
        attempt.map_err(|error| {
            // The fault may be in a position that play never reaches.
            if error.is_local() && method.ground != Ground::Play {
                error.set_aside()
            } else {
                error
            }
        })
    });
    if answered.is_err() {
        for solver in kept.into_iter().flatten() {
            solver.hand_back();
        }
    }
    answered.map_err(|stop| stop.into_error(|errors| no_certain_answer(&methods, errors)))
}

/// One turn of one method: makes its solver, unless one was `kept`, and gives that the work. `whole` is the pace that all turns share.
fn attempt<'a, T>(
    method: &mut Method<'a>,
    kept: &mut Option<BoxedSolver<'a>>,
    turn: &Turn,
    whole: &Pace,
    work: &mut dyn FnMut(&mut dyn Solver, &Pace) -> Result<T>,
) -> Result<(T, BoxedSolver<'a>)> {
    let bytes_of_others = if method.shares_memory && !turn.is_alone {
        u128::from(whole.memory()) * 2 / 3
    } else {
        0
    };
    let pace = turn.pace.beside(bytes_of_others);
    let mut solver = match kept.take() {
        Some(solver) => solver,
        None => (method.make)(&pace)?,
    };
    let pace = if method.ground == Ground::Theorem {
        whole.within(schedule::APPLYING)
    } else {
        pace
    };
    match work(&mut *solver, &pace) {
        Ok(result) => Ok((result, solver)),
        Err(error) => {
            if error.kind() == ErrorKind::Time {
                *kept = Some(solver);
            }
            Err(error)
        }
    }
}

/// Says why the last resort failed, and why the first of the others did.
fn no_certain_answer(methods: &[Method], errors: Vec<Error>) -> Error {
    let mut shown = methods
        .iter()
        .zip(errors)
        .filter_map(|(method, error)| Some((method.label?, error)));
    let Some((last_label, last)) = shown.next_back() else {
        return Error::undecided("no method answers this");
    };
    match shown.next() {
        Some((label, first)) => last
            .between(
                format!("no certain answer\n  {last_label}: "),
                format!("\n  {label}: "),
            )
            .followed_by(first),
        None => last,
    }
}
