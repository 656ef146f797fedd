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

use features::Catalogue;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Cond;
use lastmove_rules::lists::rulebook::Rulebook;
use lists::ListMaker;
use rule::ListRule;
use samples::Samples;
use trial::{Credentials, Flaw};

/// The dearest term, and the dearest guess, of each round. Most rules are found among few terms.
const ROUNDS: [(u32, u32); 3] = [(2, 8), (4, 12), (u32::MAX, 18)];
/// So many guesses may fail the one-move test.
const MAX_FAILURES: usize = 60;

/// A guess that has passed the one-move test.
pub struct Survivor {
    pub guess: ListRule,
    pub evidence: Credentials,
}

fn not_found() -> Error {
    Error::undecided("no rule of up to three folds fits the small lists")
}

pub fn guess(book: &Rulebook, pace: &Pace) -> Result<Survivor> {
    let region = region::played(book, pace)?;
    match within(book, region.clone(), pace) {
        Err(error) if region.is_some() && !error.is_final() && pace.check().is_ok() => {
            within(book, None, pace)
        }
        found => found,
    }
}

fn within(book: &Rulebook, region: Option<Cond>, pace: &Pace) -> Result<Survivor> {
    let mut samples = Samples::new(ListMaker::new(book, region.as_ref()), pace)?;
    let (mut catalogues, mut failures) = (
        Vec::from_iter(
            book.game
                .normal
                .sides()
                .iter()
                .map(|&side| Catalogue::new(book, side, pace)),
        ),
        0,
    );
    for (term_cost, cost) in ROUNDS {
        'round: while failures < MAX_FAILURES {
            let mut loses = Vec::new();
            for catalogue in &mut catalogues {
                let Some(own) = catalogue.cheapest(&samples, term_cost, cost, pace)? else {
                    break 'round;
                };
                loses.push(own);
            }
            let guess = ListRule::new(book, region.clone(), loses);
            let flaw = match trial::run(book, &guess, pace)? {
                Ok(evidence) => {
                    return Ok(Survivor {
                        guess,
                        evidence: Credentials {
                            solved: samples.count(),
                            ..evidence
                        },
                    });
                }
                Err(Flaw::Untested(why)) => return Err(Error::undecided(why)),
                Err(Flaw::LeavesRegion) => return Err(not_found()),
                Err(Flaw::At(situation, side)) => (situation, side),
            };
            failures += 1;
            if !samples.learn_from(&guess, &flaw.0, flaw.1, pace)? {
                catalogues[flaw.1 as usize].reject_latest();
            }
        }
    }
    Err(not_found())
}
