//! Misère and partizan sums that no nim-values decide. Each *arbiter* decides whole positions, with tables of its own: by the
//! misère quotient, by the genus, by canonical forms, and as a last resort by a search.

mod algebra;
mod arbiter;
pub mod canonical;
mod counting;
mod genus;
mod quotient;
pub mod values;
mod whole;

pub use arbiter::{Arbiter, Sought};

use crate::budget::Pace;
use crate::error::{Error, ErrorKind, Result};
use crate::prove::prover::Prover;
use crate::prove::quotient::{has_quotient, quotient_of};
use crate::prove::task::Coverage;
use crate::schedule;
use crate::solve::certainty::Certainty;
use crate::table::whole::Whole;
use lastmove_check::{Convention, Int};

#[derive(Clone, Copy, PartialEq)]
enum Avenue {
    Quotient,
    Genus,
    Canonical,
    Search,
}

type Boxed<'g> = Box<dyn Arbiter + 'g>;

impl Avenue {
    fn arbiter<'g>(self, prover: &mut Prover<'g>, corner: &[Int], pace: &Pace) -> Result<Boxed<'g>> {
        let game = prover.game;
        Ok(match self {
            Avenue::Quotient => {
                let theorem =
                    prover.about_sums(u64::try_from(&corner[0]).map_or(Coverage::All, Coverage::UpTo), pace)?;
                Box::new(quotient::ByQuotient(game, quotient_of(&theorem).expect("it is a quotient").clone()))
            }
            Avenue::Genus => Box::new(genus::new(game, corner, pace)),
            Avenue::Canonical => Box::new(canonical::Canonical::new(game, corner, pace)),
            Avenue::Search => Box::new(Whole::new(game)),
        })
    }
}

/// The arbiters take turns. Returns the first that gets `work` done, with the result. `corner` bounds the heaps.
pub fn run<'g, T>(
    prover: &mut Prover<'g>,
    corner: &[Int],
    pace: &Pace,
    mut work: impl FnMut(&mut dyn Arbiter, &Pace) -> Result<T>,
) -> Result<(T, Boxed<'g>)> {
    let (game, is_misere) = (prover.game, prover.game.normal.convention == Convention::Misere);
    let ways = [
        (Avenue::Quotient, has_quotient(game)),
        (Avenue::Genus, is_misere && !game.normal.partizan),
        (Avenue::Canonical, !is_misere),
        (Avenue::Search, true),
    ];
    let mut open = Vec::from_iter(ways.into_iter().filter(|(_, fits)| *fits).map(|(way, _)| (way, None, None)));
    let is_over = |stopped: &Option<Error>| stopped.as_ref().is_some_and(|error| error.kind() != ErrorKind::Time);
    for turn in schedule::ARBITER_TURNS {
        for at in 0..open.len() {
            let is_alone = open.iter().filter(|(.., stopped)| !is_over(stopped)).count() == 1;
            let (way, kept, stopped): &mut (Avenue, Option<Boxed>, _) = &mut open[at];
            if is_over(stopped) || (stopped.is_some() && pace.check().is_err()) {
                continue;
            }
            // Each holds its tables while the others work.
            let share = pace.within(if is_alone { schedule::ALL } else { turn });
            let share = share.beside(if is_alone { 0 } else { u128::from(pace.memory()) * 2 / 3 });
            let done = kept.take().map_or_else(|| way.arbiter(prover, corner, &share), Ok).and_then(|arbiter| {
                // Reading answers off a theorem is the quickest way that there is, so the others get no more turns.
                let is_theorem = arbiter.basis() == Certainty::Proved;
                work(
                    &mut **kept.insert(arbiter),
                    &if is_theorem { pace.within(schedule::APPLYING) } else { share.clone() },
                )
            });
            match (done, kept.take()) {
                (Ok(result), Some(arbiter)) => return Ok((result, arbiter)),
                // Only the search follows play as it can really go, so only it can blame the rules.
                (Err(error), _) if error.is_final() && *way == Avenue::Search => return Err(error),
                (done, arbiter) => {
                    *stopped = done.err();
                    *kept = arbiter.filter(|_| !is_over(stopped));
                }
            }
        }
    }
    let mut errors = open.into_iter().filter_map(|(.., stopped)| stopped);
    let (searching, by_values) = (errors.next_back().expect("the search has had a turn"), errors.next());
    Err(match by_values.filter(|error| !error.is_final()) {
        Some(error) => searching.between("no certain answer\n  searching: ", "\n  by values: ").followed_by(error),
        None => searching,
    })
}
