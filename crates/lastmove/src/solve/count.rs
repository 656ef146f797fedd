//! Counts won and lost positions.

use super::sums::tally::Tally;
use super::sums::theory_for;
use super::{arbiters, race};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::prove::prover::Prover;
use crate::remedy::Remedy;
use crate::rules::Game;
use crate::rules::position::Validator;
use crate::table::faults::{Starts, look_for_faults};
use lastmove_check::{Int, int};

/// How many of the sums there are, and how many the player to move loses.
pub fn count_sums(game: &Game, tally: &Tally, pace: &Pace) -> Result<[Int; 2]> {
    let (validator, Tally { first, last, heaps, sorted }) = (Validator::new(game, "")?, tally);
    if first > last || *heaps == 0 {
        let error = Error::input(format!("there is nothing to count: {heaps} heap(s) from {first} to {last}"));
        return Err(error.with(Remedy::CountBounds));
    }
    if *sorted && *heaps == 1 && game.given_width() > 1 {
        return Err(
            Error::input("sorting orders the heaps of a sum, not the coordinates of one").with(Remedy::Unsorted)
        );
    }
    if int::bits(last).max(1).saturating_mul(game.given_width() * *heaps as usize) > int::MAX_BITS {
        return Err(Error::input(format!(
            "the count may have more than {} digits, which is the limit",
            int::MAX_DIGITS
        )));
    }
    look_for_faults(game, Starts::Between(first, last), pace)?;
    let corner = validator.corner(&vec![last.clone(); game.given_width()]);
    let Some(theory) = theory_for(game, *heaps == 1) else {
        return Ok(arbiters::run(&mut Prover::new(game, true), &corner, pace, |arbiter, pace| {
            arbiter.count(tally, pace)
        })?
        .0);
    };
    let (asked, of) = theory.asks(game);
    Ok(race::run(&mut Prover::new(&asked, true), of, &corner, pace, |oracle, pace| theory.tally(oracle, tally, pace))?
        .0)
}
