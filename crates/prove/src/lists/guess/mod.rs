//! Guesses when the mover loses a list game.
//!
//! A *term* is a number for each position, and a *feature* puts a term or two into a few classes. A guess is a table from up
//! to three features to the outcome. It must fit all the small positions that have been solved, and then pass the one-move
//! test on long lists. Where it fails, a small position is solved and the search starts again.

mod alone;
mod features;
pub mod lists;
mod region;
pub mod rule;
pub mod samples;
mod separator;
pub mod terms;
pub mod trial;

use features::{ConditionSearch, CostLimit};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Cond;
use lastmove_rules::lists::rulebook::Rulebook;
use lists::ListMaker;
use rule::ListRule;
use samples::Samples;
use trial::{Flaw, TestExtent};

/// The limits of each round. Most rules are found among few terms, so the early rounds leave the dear ones out.
const ROUNDS: [CostLimit; 3] = [
    CostLimit {
        term: 2,
        condition: 8,
    },
    CostLimit {
        term: 4,
        condition: 12,
    },
    CostLimit {
        term: u32::MAX,
        condition: 18,
    },
];
/// So many guesses may fail the one-move test. That ends the search in a game that has no such rule.
const MAX_FAILURES: usize = 60;

/// A guess that has passed the one-move test.
pub struct TestedGuess {
    pub guess: ListRule,
    /// It fits so many solved positions.
    pub solved: usize,
    pub extent: TestExtent,
}

fn not_found() -> Error {
    Error::undecided("no short rule about sums, counts or XORs of the entries fits the small lists")
}

/// A rule for the positions that play seems to reach or, failing that, for all positions.
pub fn guess(book: &Rulebook, pace: &Pace) -> Result<TestedGuess> {
    let region = region::reached_in_play(book, pace)?;
    match guess_within(book, region.clone(), pace) {
        Err(error) if region.is_some() && !error.is_final() && pace.check().is_ok() => {
            guess_within(book, None, pace)
        }
        found => found,
    }
}

/// The first of ever dearer rules that fits the samples of the region and passes the one-move test there.
fn guess_within(book: &Rulebook, region: Option<Cond>, pace: &Pace) -> Result<TestedGuess> {
    let mut samples = Samples::new(ListMaker::new(book, region.as_ref()), pace)?;
    let sides = book.game.normal.sides().iter();
    let mut searches = Vec::from_iter(sides.map(|&side| ConditionSearch::new(book, side, pace)));
    let mut failures = 0;
    for limit in ROUNDS {
        while failures < MAX_FAILURES {
            let Some(loses) = cheapest_for_each_side(&mut searches, &samples, limit, pace)? else {
                break;
            };
            let guess = ListRule::new(book, region.clone(), loses);
            match trial::run(book, &guess, pace)? {
                Ok(extent) => {
                    let solved = samples.count();
                    return Ok(TestedGuess {
                        guess,
                        solved,
                        extent,
                    });
                }
                Err(Flaw::Untested(why)) => return Err(Error::undecided(why)),
                Err(Flaw::LeavesRegion) => return Err(not_found()),
                Err(Flaw::At(position, side)) => {
                    failures += 1;
                    // A mistake joins the samples, which keeps this guess from coming again. Without one, it has to be barred.
                    if samples
                        .find_mistake(&guess, &position, side, pace)?
                        .is_none()
                    {
                        searches[side as usize].reject_latest();
                    }
                }
            }
        }
    }
    Err(not_found())
}

/// Each player's cheapest losing condition that fits the samples. `None` if a player has none within the limit.
fn cheapest_for_each_side(
    searches: &mut [ConditionSearch],
    samples: &Samples,
    limit: CostLimit,
    pace: &Pace,
) -> Result<Option<Vec<Cond>>> {
    searches
        .iter_mut()
        .map(|search| search.cheapest(samples, limit, pace))
        .collect()
}
