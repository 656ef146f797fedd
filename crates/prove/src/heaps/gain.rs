//! The period of the canonical forms of a partizan subtraction game.

use super::quotient::OF_SUMS;
use super::task::{Restates, certificate};
use crate::pattern::gain::{Gain, guess, most_taken};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Gaining, HeapTheorem, Hints};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::forms::Forms;
use lastmove_tables::search::PartSearch;

/// The checker's band is the period, and so many times the largest move.
const BANDS: [u64; 3] = [1, 4, 16];

/// A pattern, with its theorem if the checker accepted one. `None` for a game of another kind.
pub fn find(
    game: &HeapGame,
    values: &mut PartSearch<Forms>,
    pace: &Pace,
) -> Option<Result<(Gain, Option<HeapTheorem>)>> {
    let most = most_taken(game)?;
    let mut reached = 0;
    let found = guess(values, most, &mut reached, pace)
        .and_then(|found| found.ok_or_else(|| Error::undecided("they do not seem to repeat")));
    let found = found.map_err(|error| {
        error.after(format!(
            "No period was found in the values of {reached} heaps"
        ))
    });
    Some(found.map(|found| {
        let mut accepted = BANDS.into_iter().filter_map(|width| {
            let hints =
                Hints::Gain(found.proof(&mut values.valuation, found.cycle.period + width * most));
            pace.within(schedule::PATTERN)
                .checking(false, |limits| {
                    HeapTheorem::check(certificate(game, OF_SUMS, hints), limits)
                })
                .ok()
        });
        (found, accepted.next())
    }))
}

pub fn prove(game: &HeapGame, pace: &Pace) -> Result<HeapTheorem> {
    let mut values = PartSearch::of_parts(game, Forms::default())?;
    let other = || {
        Error::input(
            "only a partizan subtraction game in normal play, with amounts up to 512, gets a period of its canonical forms",
        )
    };
    let (found, theorem) = find(game, &mut values, pace).ok_or_else(other)??;
    let gain = values
        .valuation
        .text(found.gain, &pace.untimed())?
        .unwrap_or_default();
    theorem.ok_or_else(|| {
        Error::undecided(format!("No period proved.\n{}", conjecture(&found, &gain)))
    })
}

pub fn conjecture(
    Gain {
        cycle, held_below, ..
    }: &Gain,
    gain: &str,
) -> String {
    format!(
        "From heap {} on, making a heap larger by {} seems to add {gain} to its value. This is a conjecture, which held below {held_below}.",
        cycle.preperiod, cycle.period
    )
}

impl Restates for Gaining {}
