//! The period of the canonical forms of a partizan subtraction game.

use super::quotient::OF_SUMS;
use super::task::{Restates, certificate};
use crate::pattern::gain::{Gain, guess, most_taken};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{HeapTheorem, Hints, PeriodicGain};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::forms::Forms;
use lastmove_tables::search::PartSearch;

/// The checker's band is the period, and so many times the largest move. A narrow one is quicker to check, so it comes first.
const BANDS: [u64; 3] = [1, 4, 16];

/// A pattern, with its theorem if the checker accepted one. `None` for a game of another kind.
pub fn find(
    game: &HeapGame,
    values: &mut PartSearch<Forms>,
    pace: &Pace,
) -> Option<Result<(Gain, Option<HeapTheorem>)>> {
    let most_taken = most_taken(game)?;
    let pattern = match find_pattern(values, most_taken, pace) {
        Ok(pattern) => pattern,
        Err(error) => return Some(Err(error)),
    };
    let theorem = verify(game, &pattern, most_taken, &mut values.valuation, pace);
    Some(Ok((pattern, theorem)))
}

/// Guesses the pattern. The error says how many heaps were looked at.
fn find_pattern(values: &mut PartSearch<Forms>, most_taken: u64, pace: &Pace) -> Result<Gain> {
    let mut reached = 0;
    let cause = match guess(values, most_taken, &mut reached, pace) {
        Ok(Some(pattern)) => return Ok(pattern),
        Ok(None) => Error::undecided("they do not seem to repeat"),
        Err(error) => error,
    };
    Err(cause.after(format!(
        "No period was found in the values of {reached} heaps"
    )))
}

/// Puts the pattern to the checker with ever wider bands, until it is accepted.
fn verify(
    game: &HeapGame,
    pattern: &Gain,
    most_taken: u64,
    forms: &mut Forms,
    pace: &Pace,
) -> Option<HeapTheorem> {
    for moves in BANDS {
        let hints = Hints::Gain(pattern.proof(forms, pattern.cycle.period + moves * most_taken));
        let verdict = pace.within(schedule::PATTERN).checking(false, |limits| {
            HeapTheorem::check(certificate(game, OF_SUMS, hints), limits)
        });
        if let Ok(theorem) = verdict {
            return Some(theorem);
        }
    }
    None
}

/// The theorem about the period of the game's forms. If a pattern is found and not proved, the error states it.
pub fn prove(game: &HeapGame, pace: &Pace) -> Result<HeapTheorem> {
    let mut values = PartSearch::of_parts(game, Forms::default())?;
    let Some(found) = find(game, &mut values, pace) else {
        return Err(Error::input(
            "only a partizan subtraction game in normal play, with amounts up to 512, gets a period of its canonical forms",
        ));
    };
    let (pattern, theorem) = found?;
    let gain = values
        .valuation
        .text(pattern.gain, &pace.untimed())?
        .unwrap_or_default();
    theorem.ok_or_else(|| {
        Error::undecided(format!(
            "No period proved.\n{}",
            conjecture(&pattern, &gain)
        ))
    })
}

/// An unproved pattern in words. `gain` is the text of its gain.
pub fn conjecture(pattern: &Gain, gain: &str) -> String {
    format!(
        "From heap {} on, making a heap larger by {} seems to add {gain} to its value. This is a conjecture, which held below {}.",
        pattern.cycle.preperiod, pattern.cycle.period, pattern.held_below
    )
}

impl Restates for PeriodicGain {}
