//! Decides many positions of one game.

use super::queries::{Queries, Query, Scratch};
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

/// The steps counted for one case, beside what its verdict and its move take.
const STEPS_A_CASE: u64 = 16;

/// The answer for one case.
#[derive(Clone, Default)]
pub struct Ruling {
    pub payoff: Payoff,
    /// The position after a best move, if that was wanted and there is one.
    pub after: Option<Box<Position>>,
    /// How many best moves there are, if that was wanted and is not 0.
    pub count: Option<Box<Int>>,
}

impl Ruling {
    const fn bare(payoff: Payoff) -> Ruling {
        Ruling {
            payoff,
            after: None,
            count: None,
        }
    }
}

/// The rulings without a score and a move, by their margin from -1 up.
static BARE: [Ruling; 3] = [
    Ruling::bare(Payoff::LOST),
    Ruling::bare(Payoff::DRAWN),
    Ruling::bare(Payoff::WON),
];

/// The answers for all queries, in their order.
pub struct Rulings {
    /// An index into [`BARE`] for each, where no score and no move is wanted.
    bare: Vec<u8>,
    /// Otherwise the rulings themselves.
    whole: Vec<Ruling>,
    /// The conjecture that some of them rest on.
    pub conjecture: Option<String>,
}

impl Rulings {
    /// Room for the answers to so many queries, if they fit.
    pub fn new(count: usize, game: &Game, procedure: Procedure, pace: &Pace) -> Result<Rulings> {
        let is_whole = game.is_scored || procedure.needs_moves();
        let (bare, whole) = if is_whole { (0, count) } else { (count, 0) };
        pace.fit((bare + whole * size_of::<Ruling>()) as u128)?;
        Ok(Rulings {
            bare: vec![0; bare],
            whole: vec![Ruling::default(); whole],
            conjecture: None,
        })
    }

    pub fn count(&self) -> usize {
        self.bare.len() + self.whole.len()
    }

    /// What they take in memory.
    pub fn bytes(&self) -> u128 {
        (self.bare.len() + size_of_val(&self.whole[..])) as u128
    }

    #[inline]
    pub fn get(&self, query: usize) -> &Ruling {
        match self.bare.get(query) {
            Some(&index) => &BARE[usize::from(index)],
            None => &self.whole[query],
        }
    }

    #[inline]
    pub fn set(&mut self, query: usize, ruling: Ruling) {
        match self.bare.get_mut(query) {
            Some(index) => *index = (ruling.payoff.margin + 1) as u8,
            None => self.whole[query] = ruling,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Ruling> {
        (0..self.count()).map(|query| self.get(query))
    }
}

/// How the positions of one game are to be decided.
#[derive(Clone, Copy)]
pub struct Procedure {
    /// Which move is wanted, if any.
    pub sought: Option<Sought>,
    pub counts_moves: bool,
    pub may_guess: bool,
    /// See [`Question::is_one_of_many`].
    pub is_one_of_many: bool,
}

impl Procedure {
    pub fn needs_moves(self) -> bool {
        self.sought.is_some() || self.counts_moves
    }
}

/// Decides one case, and finds its move if one is sought. `parameters` has the values of the game's open ones.
#[inline]
pub fn ruling(
    solver: &mut dyn Solver,
    game: &AnyGame,
    query: Query,
    procedure: Procedure,
    parameters: &[Int],
    scratch: &mut Scratch,
    pace: &Pace,
) -> Result<Ruling> {
    pace.tick(STEPS_A_CASE)?;
    if let Query::Part(numbers) = query
        && !procedure.needs_moves()
        && let Some(payoff) = solver.quick_payoff(numbers, game.first, pace)
    {
        return Ok(Ruling::bare(payoff));
    }

    let position = query.position(scratch);
    let payoff = solver.verdict(position, game.first, pace)?.payoff;
    let mut ruling = Ruling::bare(payoff);
    if !payoff.is_won() && !game.is_scored {
        return Ok(ruling);
    }

    if let Some(sought) = procedure.sought
        && let Some(change) = solver.best_moves(position, sought, pace).only()?
    {
        ruling.after = Some(Box::new(change.made(&**game, position, parameters)?));
    }
    if procedure.counts_moves {
        let listing = solver.best_moves(position, Sought::All(usize::MAX), pace);
        listing.stopped.map_or(Ok(()), Err)?;
        let copies = listing
            .moves
            .iter()
            .map(|change| &position.0[change.part].copies);
        ruling.count = Some(Box::new(copies.sum()));
    }
    Ok(ruling)
}

/// Removes the parts that come in an even number of copies. In normal play those cancel, so they need no value.
fn drop_pairs(analysis: &dyn Analysis, queries: &mut Queries, pace: &Pace) {
    let cancels = |part: &Part| &part.copies % 2u8 == 0;
    if !analysis.rules().has_values()
        || !queries.others().any(|sum| sum.0.iter().any(cancels))
        || !analysis.surely_ends(pace)
    {
        return;
    }
    for sum in queries.others() {
        sum.0.retain(|part| !cancels(part));
    }
}

/// The question that covers all these positions.
fn question_about(game: &Game, queries: &Queries, is_one_of_many: bool) -> Question {
    let mut question = Question {
        is_one_of_many,
        ..Question::new(game)
    };
    let mut corner = vec![0; game.width()];
    for query in queries.iter() {
        match query {
            Query::Other(position) => question.cover(position),
            Query::Part(numbers) => {
                question.longest = question.longest.max(numbers.len());
                for (largest, &number) in corner.iter_mut().zip(numbers) {
                    *largest = number.max(*largest);
                }
            }
        }
    }
    question.cover(&Position::of(corner.into_iter().map(Int::from).collect()));
    question
}

/// Decides all positions of a game that has no open parameter.
///
/// If guessing is allowed, the certain methods get a share of the time first, and a conjecture answers the cases that
/// are left. Without a conjecture, the certain methods go on.
pub fn rulings(
    game: &AnyGame,
    mut queries: Queries,
    procedure: Procedure,
    pace: &Pace,
) -> Result<Rulings> {
    let analysis = analysis(game, true)?;
    // A subtraction game cannot loop, and among many games the look would take longer than the answers.
    let skips_faults =
        procedure.is_one_of_many && game.as_heaps().is_some_and(HeapGame::is_subtraction);
    if !skips_faults {
        let mut parts = queries.iter().flat_map(Query::parts);
        analysis.look_for_faults(Starts::Heaps(&mut parts), pace)?;
    }
    if !procedure.needs_moves() {
        drop_pairs(&*analysis, &mut queries, pace);
    }
    let question = question_about(game, &queries, procedure.is_one_of_many);
    let mut rulings = Rulings::new(queries.count(), game, procedure, pace)?;
    let pace = &pace.beside(rulings.bytes());
    let mut done = 0;
    // It goes on at the first query that is still open.
    let mut work = |solver: &mut dyn Solver, pace: &Pace| {
        let mut scratch = Scratch::default();
        while done < queries.count() {
            let query = queries.get(done);
            let ruling = ruling(solver, game, query, procedure, &[], &mut scratch, pace);
            rulings.set(done, ruling.map_err(|error| error.at_query(done))?);
            done += 1;
        }
        Ok(())
    };
    if procedure.may_guess {
        let first_try = pace.within(schedule::BEFORE_GUESSING);
        let hurried = Question {
            has_fallback: true,
            ..question.clone()
        };
        let stopped = match answer(analysis.methods(&hurried), &first_try, &mut work) {
            Ok(_) => return Ok(rulings),
            Err(error) if error.is_final() => return Err(error),
            Err(error) => error,
        };
        // A conjecture about lists gives no move.
        if (!procedure.needs_moves() || game.takes_stones())
            && let Some(Guess { mut solver, caveat }) = analysis.guess(&question, pace)?
        {
            work(&mut *solver, pace)?;
            rulings.conjecture = Some(caveat);
            return Ok(rulings);
        }
        pace.check().map_err(|_| stopped)?;
    }
    answer(analysis.methods(&question), pace, &mut work)?;
    Ok(rulings)
}
