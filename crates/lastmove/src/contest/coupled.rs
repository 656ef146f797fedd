//! Decides many positions of one game on a list or with a score.

use super::verdicts::{Extra, Procedure, Ruling};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::lists::rulebook::Rulebook;
use crate::lists::umpire::{Grounds, Umpire};
use crate::rules::Game;
use crate::rules::position::Query;
use crate::rules::situation::Situation;
use crate::rules::words::brief;
use crate::schedule;

/// With the conjecture that some of them rest on.
pub fn rulings(
    game: &Game,
    queries: Vec<Query>,
    procedure: Procedure,
    pace: &Pace,
) -> Result<(Vec<Ruling>, Option<String>)> {
    let (book, glance) = (Rulebook::new(game)?, pace.within(schedule::LIST_GLANCE));
    let (mut umpire, mut is_guessed, mut all) = (Umpire::new(&book), false, Vec::new());
    let mut rule = |query: Query| {
        let Query::Listed(given) = query else { return Err(Error::input("a position of this game is one list")) };
        let (list, numbers) = *given;
        let shown = Situation {
            list: list[..list.len().min(100)].into(),
            numbers: numbers.iter().flatten().copied().collect(),
        };
        let refusal = || {
            Error::input(format!("{} is not a position of this game: {}", brief(&book.text(&shown)), book.demands()))
        };
        let at = book.complete(list, &numbers, &pace.within(schedule::APPLYING))?.ok_or_else(refusal)?;
        let decided = umpire.decide(
            &at,
            game.first,
            procedure.conjecture && procedure.wanted == Extra::Winner,
            [&glance, pace],
        )?;
        is_guessed |= decided.1 == Grounds::Conjecture;
        let next =
            match (procedure.wanted != Extra::Winner).then(|| umpire.best_moves(&at, game.first, decided, 1, pace)) {
                Some((_, Some(error))) => return Err(error),
                found => found.and_then(|(mut moves, _)| moves.pop()).map(|(next, _)| next),
            };
        Ok(Ruling { wins: decided.0.margin > 0, after: None, coupled: Some((decided.0, next).into()) })
    };
    for (case, query) in queries.into_iter().enumerate() {
        all.push(rule(query).map_err(|error| error.at_query(case))?);
    }
    Ok((all, umpire.known().filter(|_| is_guessed).map(|own| own.statement(&book, pace))))
}
