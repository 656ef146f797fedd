//! The misère quotient of a game of one coordinate: whole if it has a period, and else up to some heap.

use super::task::{Coverage, Effort, Fit, Restates, Strategy, Task, periodic_claim, reclaim};
use crate::pattern::quotient::QuotientSearch;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{
    Claim, Convention, Established, HeapTheorem, Hints, MisereQuotient, Shape, Subject,
};
use lastmove_rules::heaps::HeapGame;
use std::sync::Arc;

/// The claim is what the theorem says of sums.
pub const OF_SUMS: Claim = Claim::Described {
    of: Subject::Outcomes,
};

struct Quotients<'g> {
    game: &'g HeapGame,
    search: Option<QuotientSearch<'g>>,
    /// Why the search cannot go on, however long it has.
    ended: Option<Error>,
    latest: Option<HeapTheorem>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(Quotients {
        game,
        search: None,
        ended: None,
        latest: None,
    })
}

pub fn has_quotient(game: &HeapGame) -> bool {
    game.normal.convention == Convention::Misere
        && !game.normal.partizan
        && game.width() == 1
        && game.normal.open.is_empty()
}

/// Whether a period can make it cover all heaps.
pub fn may_repeat(game: &HeapGame) -> bool {
    match &game.shape {
        Shape::Code { digits, unequal } => !unequal && digits.iter().all(|&digit| digit < 8),
        shape => *shape != Shape::Other,
    }
}

pub fn quotient_of(theorem: &HeapTheorem) -> Option<&Arc<MisereQuotient>> {
    if let Established::Quotient(_, quotient) = theorem.established() {
        Some(quotient)
    } else {
        None
    }
}

impl Quotients<'_> {
    fn search(&mut self, last: u64, pace: &Pace) -> Result<()> {
        let search = self
            .search
            .take()
            .map_or_else(|| QuotientSearch::new(self.game, pace), Ok)?;
        let search = self.search.insert(search);
        let result = match &self.ended {
            _ if last == u64::MAX && !search.may_repeat() => Err(Error::undecided(
                "no theorem gives this game's quotient a period, so it is found only up to a heap",
            )),
            Some(error) if search.found().values.len() as u64 <= last => Err(error.clone()),
            _ => search.extend(last, pace).inspect_err(|error| {
                self.ended = (!matches!(error.kind(), ErrorKind::Time | ErrorKind::Cancelled))
                    .then(|| error.clone());
            }),
        };
        result.map_err(|error| match (search.found().values.len(), search.found().losing.len()) {
            (0, _) => error.after("No misère quotient was found"),
            (heaps, order) => error.after(format!(
                "The misère quotient was followed to heap {}, where it seems to have {order} elements",
                heaps - 1
            )),
        })
    }
}

impl Strategy for Quotients<'_> {
    fn fit(&self, _: Subject) -> Fit {
        let is_needed = has_quotient(self.game)
            && may_repeat(self.game)
            && self.game.digits().iter().any(|digit| digit & 4 != 0);
        if is_needed { Fit::Certain } else { Fit::Aside }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let theorem = self
            .about_sums(task, Coverage::All, pace)
            .expect("it is asked only if it fits")?;
        let outcomes = quotient_of(&theorem)
            .and_then(|quotient| quotient.outcomes()?.least(Subject::Outcomes));
        reclaim(
            &theorem,
            periodic_claim(Subject::Outcomes, outcomes.expect("it covers all heaps")),
            pace,
        )
    }

    fn about_sums(
        &mut self,
        task: &Task,
        coverage: Coverage,
        pace: &Pace,
    ) -> Option<Result<HeapTheorem>> {
        has_quotient(self.game).then(|| {
            match coverage {
                Coverage::UpTo(last) => self.search(last, pace)?,
                Coverage::All => self.search(u64::MAX, pace)?,
                Coverage::SoFar => {}
            }
            let found = self
                .search
                .as_ref()
                .map(QuotientSearch::found)
                .filter(|found| !found.values.is_empty());
            let hints = Hints::Quotient(
                found
                    .ok_or_else(|| Error::undecided("No misère quotient was found"))?
                    .clone(),
            );
            if let Some(latest) = self
                .latest
                .as_ref()
                .filter(|latest| latest.certificate().proof == hints)
            {
                return Ok(latest.clone());
            }
            let theorem = match coverage {
                // Nobody waits for what was not asked for.
                Coverage::SoFar => pace
                    .checking(false, |limits| {
                        HeapTheorem::check(task.certificate(OF_SUMS, hints), limits)
                    })
                    .map_err(|rejection| Error::undecided(rejection.to_string()))?,
                _ => task.certify(OF_SUMS, hints, Effort::Small, pace)?,
            };
            Ok(self.latest.insert(theorem).clone())
        })
    }
}

impl Restates for MisereQuotient {
    fn restate(
        &self,
        _: &HeapGame,
        _: &HeapTheorem,
        _: Subject,
        _: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        Ok(None)
    }

    fn own_claim(&self, _: Subject) -> Option<Claim> {
        Some(OF_SUMS)
    }
}
