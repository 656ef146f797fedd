//! The winner of one position, and the moves that win.

use super::oracle::Oracle;
use super::solution::Answer;
use super::sums::{self, Method};
use super::{listing, race};
use crate::budget::Pace;
use crate::error::Result;
use crate::prove::Prover;
use crate::rules::position::Position;
use crate::table::whole::Whole;
use lastmove_check::certificate::Quantity;
use lastmove_check::int::Int;
use std::time::Duration;

/// The share of the time that goes to what was not asked for, once the position is answered.
pub const ASIDE: f64 = 0.025;

pub fn answer(prover: &mut Prover, position: &Position, all_moves: bool, pace: &Pace) -> Result<Answer> {
    let game = prover.game;
    let mut corner = vec![Int::ZERO; game.width()];
    position.widen(&mut corner);
    let mut answer = Answer::new(position, game, all_moves);
    // The winner is known by now, and the moves get a little time of their own.
    let extra = || pace.at_least(Duration::from_secs(2));
    let Some(method) = Method::choose(game, position.single().is_some()) else {
        let mut whole = Whole::new(game);
        answer.first_wins = !whole.loses(position, game.first, pace)?;
        if answer.first_wins {
            let listing = listing::by_search(
                &mut whole,
                game,
                position,
                if all_moves { listing::MAX_MOVES } else { 1 },
                &extra(),
            );
            answer.play(listing.moves.first().cloned().map(Ok).or(listing.stopped.clone().map(Err)).transpose());
            if all_moves {
                answer.list(listing);
            }
        }
        return Ok(answer);
    };
    let twin = game.for_method(method);
    let mut own = Prover::new(&twin, true);
    let decide = |oracle: &mut dyn Oracle, pace: &Pace| method.loses(oracle, position, game.first, pace);
    let (lost, mut oracle, basis) = match method {
        Method::Ferguson => race::run(&mut own, method.needs(), &corner, pace, decide)?,
        _ => race::run(prover, method.needs(), &corner, pace, decide)?,
    };
    (answer.first_wins, answer.basis) = (!lost, basis);
    if !lost {
        let first = method.winning_move(&mut *oracle, position, game.first, &extra());
        if all_moves {
            answer.list(listing::by_oracle(&mut *oracle, method, position, &extra()));
        }
        answer.play(first);
    }
    answer.value = match method {
        _ if !game.normal.has_values() => None,
        _ if lost => Some(Int::ZERO),
        Method::Xor => sums::value(&mut *oracle, position, &extra()).ok(),
        _ => {
            drop(oracle);
            let value = |oracle: &mut dyn Oracle, pace: &Pace| sums::value(oracle, position, pace);
            race::run(prover, Quantity::Values, &corner, &pace.share(2.0 * ASIDE), value).ok().map(|(value, ..)| value)
        }
    }
    .map(|value| value.to_string());
    Ok(answer)
}
