//! Decides many positions of one game.

use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::lists::exact::Payoff;
use crate::prove::finding::Finding;
use crate::prove::prover::Prover;
use crate::rules::Game;
use crate::rules::ending::surely_ends;
use crate::rules::position::{Position, Query};
use crate::rules::situation::Situation;
use crate::schedule;
use crate::solve::arbiters::{self, Sought};
use crate::solve::guessed::Guessed;
use crate::solve::oracle::Oracle;
use crate::solve::race;
use crate::solve::sums::theory::Sums;
use crate::solve::sums::theory_for;
use crate::syntax::position::Part;
use crate::table::faults::{Starts, look_for_faults};
use lastmove_check::{Int, Outcome};
use std::borrow::Cow;

/// What is wanted beside the winner.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Winner,
    AnyMove,
    LeastMove,
}

#[derive(Clone, Default)]
pub struct Ruling {
    pub wins: bool,
    /// The position after a winning move.
    pub after: Option<Box<Position>>,
    /// In a game on a list or with a score, the payoff and that position.
    pub coupled: Option<Box<(Payoff, Option<Situation>)>>,
}

impl Query {
    pub fn position(&self) -> Cow<'_, Position> {
        match self {
            Query::Heap(heap) => Cow::Owned(Position(vec![Part::one([Int::from(*heap)].into())])),
            Query::Other(position) => Cow::Borrowed(position),
            Query::Listed(_) => Cow::Owned(Position(Vec::new())),
        }
    }

    pub fn is_one_heap(&self) -> bool {
        if let Query::Other(position) = self { position.single().is_some() } else { true }
    }
}

/// Asks an oracle about positions, through a theory of sums.
pub struct Examiner {
    pub theory: &'static dyn Sums,
    /// Whether the oracle knows the game itself, and no twin of it.
    pub is_own: bool,
    pub wanted: Extra,
}

impl Examiner {
    pub fn rule(&self, oracle: &mut dyn Oracle, query: &Query, pace: &Pace) -> Result<Ruling> {
        pace.tick(16)?;
        let outcome = match query {
            Query::Heap(heap) if self.is_own => oracle.outcome(&[Int::from(*heap)], oracle.game().first, pace)?,
            _ => self.theory.decide(oracle, &query.position(), pace)?,
        };
        let after = match (outcome, self.wanted) {
            (Outcome::Lost, _) | (_, Extra::Winner) => None,
            (_, Extra::AnyMove) => self.theory.winning_move(oracle, &query.position(), pace)?,
            (_, Extra::LeastMove) => self.theory.least_move(oracle, &query.position(), pace)?,
        };
        Ok(Ruling { wins: outcome == Outcome::Won, after: after.map(Box::new), coupled: None })
    }
}

/// How the positions of one game are to be decided.
#[derive(Clone, Copy)]
pub struct Procedure {
    pub wanted: Extra,
    pub conjecture: bool,
    /// There are many games, so a small one is computed before any theorem is looked for.
    pub is_one_of_many: bool,
}

fn by_arbiter(game: &Game, queries: &[Query], corner: &[Int], wanted: Extra, pace: &Pace) -> Result<Vec<Ruling>> {
    let mut done = Vec::with_capacity(queries.len());
    arbiters::run(&mut Prover::new(game, true), corner, pace, |arbiter, pace| {
        let ruled: Result<()> = queries[done.len()..].iter().try_for_each(|query| {
            let position = query.position();
            let wins = arbiter.outcome(&position, game.first, pace)? == Outcome::Won;
            let after = match wanted {
                Extra::AnyMove if wins => arbiter.moves(&position, Sought::Any, pace).only(game, &position)?,
                Extra::LeastMove if wins => arbiter.moves(&position, Sought::Least, pace).only(game, &position)?,
                _ => None,
            };
            done.push(Ruling { wins, after: after.map(Box::new), coupled: None });
            Ok(())
        });
        ruled.map_err(|error| error.at_query(done.len()))
    })?;
    Ok(done)
}

/// With the conjecture that they rest on, if any does.
pub fn rulings(
    game: &Game,
    mut queries: Vec<Query>,
    procedure: Procedure,
    pace: &Pace,
) -> Result<(Vec<Ruling>, Option<String>)> {
    if !procedure.is_one_of_many || !game.is_subtraction() {
        let mut all = queries.iter().flat_map(|query| query.position().0.clone()).flat_map(|part| part.group.states());
        look_for_faults(game, Starts::Heaps(&mut all), pace)?;
    }
    let cancels = |part: &Part| &part.copies % 2u8 == 0;
    let has_pairs = |query: &Query| matches!(query, Query::Other(position) if position.0.iter().any(cancels));
    if procedure.wanted == Extra::Winner
        && game.normal.has_values()
        && queries.iter().any(has_pairs)
        && surely_ends(game, pace)
    {
        for query in &mut queries {
            if let Query::Other(position) = query {
                position.0.retain(|part| !cancels(part));
            }
        }
    }
    let (mut corner, mut largest) = (vec![Int::ZERO; game.width()], 0);
    for query in &queries {
        match query {
            Query::Heap(heap) => largest = largest.max(*heap),
            Query::Other(position) => position.widen(&mut corner),
            Query::Listed(_) => {}
        }
    }
    corner[0] = corner[0].clone().max(largest.into());
    let Some(theory) = theory_for(game, queries.iter().all(Query::is_one_heap)) else {
        return Ok((by_arbiter(game, &queries, &corner, procedure.wanted, pace)?, None));
    };
    let ((asked, of), mut done) = (theory.asks(game), Vec::with_capacity(queries.len()));
    let examiner = Examiner { theory, is_own: matches!(asked, Cow::Borrowed(_)), wanted: procedure.wanted };
    let mut work = |oracle: &mut dyn Oracle, pace: &Pace| {
        for (index, query) in queries.iter().enumerate().skip(done.len()) {
            done.push(examiner.rule(oracle, query, pace).map_err(|error| error.at_query(index))?);
        }
        Ok(())
    };
    if procedure.is_one_of_many && race::at_a_glance(&asked, of, &corner, pace, &mut work)? {
        return Ok((done, None));
    }
    let mut prover = Prover::new(&asked, true);
    let certain = pace.within(if procedure.conjecture { schedule::BEFORE_GUESSING } else { schedule::ALL });
    let stopped: Error = match race::run(&mut prover, of, &corner, &certain, &mut work) {
        Err(error) if procedure.conjecture && !error.is_final() => error,
        settled => return settled.map(drop).map(|()| (done, None)),
    };
    if let Finding::Conjectured(conjecture, _) = prover.find(of, &pace.within(schedule::BEFORE_GUESSING))? {
        work(&mut Guessed { game: &asked, conjecture: &conjecture }, pace)?;
        return Ok((done, Some(conjecture.caveat(asked.heap(), asked.normal.sides()))));
    }
    pace.check().map_err(|_| stopped)?;
    race::run(&mut prover, of, &corner, pace, &mut work).map(drop).map(|()| (done, None))
}
