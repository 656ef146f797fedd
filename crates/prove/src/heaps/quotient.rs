//! The misère quotient of a game of one coordinate: whole if it has a period, and else up to some heap.

use super::task::{
    Coverage, Effort, Fit, Restates, Strategy, Task, periodic_claim, with_supported_claim,
};
use crate::pattern::quotient::QuotientSearch;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{
    Claim, Convention, Established, HeapTheorem, Hints, MisereQuotient, QuotientProof, Shape,
    Subject,
};
use lastmove_rules::heaps::HeapGame;
use std::sync::Arc;

/// The claim is what the theorem says of sums.
pub const OF_SUMS: Claim = Claim::Described {
    of: Subject::Outcomes,
};

/// In a digit of a code, the bit that lets a move leave two heaps.
const LEAVES_TWO_HEAPS: u8 = 4;

struct ByQuotient<'g> {
    game: &'g HeapGame,
    search: Option<QuotientSearch<'g>>,
    /// Why the search cannot go on, however long it has.
    ended: Option<Error>,
    /// The theorem that was verified last, which is not checked again.
    latest: Option<HeapTheorem>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(ByQuotient {
        game,
        search: None,
        ended: None,
        latest: None,
    })
}

/// Whether it is an impartial misère game of one coordinate, with no parameter left open.
pub fn has_quotient(game: &HeapGame) -> bool {
    game.normal.convention == Convention::Misere
        && !game.normal.partizan
        && game.width() == 1
        && game.normal.open.is_empty()
}

/// Whether a period can make the game's quotient cover all heaps.
pub fn may_repeat(game: &HeapGame) -> bool {
    match &game.shape {
        Shape::Code { digits, unequal } => !unequal && digits.iter().all(|&digit| digit < 8),
        shape => *shape != Shape::Other,
    }
}

/// The quotient that the theorem establishes, if it is of that kind.
pub fn quotient_of(theorem: &HeapTheorem) -> Option<&Arc<MisereQuotient>> {
    if let Established::Quotient(_, quotient) = theorem.established() {
        Some(quotient)
    } else {
        None
    }
}

impl ByQuotient<'_> {
    /// Takes the search on until it covers this heap. For `u64::MAX`, that needs a period.
    fn search_up_to(&mut self, last: u64, pace: &Pace) -> Result<()> {
        let search = match &mut self.search {
            Some(search) => search,
            unstarted => unstarted.insert(QuotientSearch::new(self.game, pace)?),
        };
        if last == u64::MAX && !search.may_repeat() {
            let error = Error::undecided(
                "no theorem gives this game's quotient a period, so it is found only up to a heap",
            );
            return Err(with_progress(error, search.found()));
        }
        if let Some(error) = &self.ended
            && search.found().values.len() as u64 <= last
        {
            return Err(with_progress(error.clone(), search.found()));
        }
        let Err(error) = search.extend(last, pace) else {
            return Ok(());
        };
        self.ended = match error.kind() {
            ErrorKind::Time | ErrorKind::Cancelled => None,
            _ => Some(error.clone()),
        };
        Err(with_progress(error, search.found()))
    }

    /// Finds the quotient of the heaps that are to be covered, and has the checker verify it.
    fn prove(&mut self, task: &Task, coverage: Coverage, pace: &Pace) -> Result<HeapTheorem> {
        match coverage {
            Coverage::UpTo(last) => self.search_up_to(last, pace)?,
            Coverage::All => self.search_up_to(u64::MAX, pace)?,
            Coverage::SoFar => {}
        }
        let hints = match self.search.as_ref().map(QuotientSearch::found) {
            Some(found) if !found.values.is_empty() => Hints::Quotient(found.clone()),
            _ => return Err(Error::undecided("No misère quotient was found")),
        };
        if let Some(latest) = &self.latest
            && latest.certificate().proof == hints
        {
            return Ok(latest.clone());
        }
        let theorem = if coverage == Coverage::SoFar {
            // Nobody waits for what was not asked for.
            pace.checking(false, |limits| {
                HeapTheorem::check(task.certificate(OF_SUMS, hints), limits)
            })
            .map_err(|rejection| Error::undecided(rejection.to_string()))?
        } else {
            task.certify(OF_SUMS, hints, Effort::Small, pace)?
        };
        self.latest = Some(theorem.clone());
        Ok(theorem)
    }
}

/// The error, after words on how far the search has come.
fn with_progress(error: Error, found: &QuotientProof) -> Error {
    let Some(last) = found.values.len().checked_sub(1) else {
        return error.after("No misère quotient was found");
    };
    let order = found.losing.len();
    error.after(format!(
        "The misère quotient was followed to heap {last}, where it seems to have {order} elements"
    ))
}

impl Strategy for ByQuotient<'_> {
    /// The outcomes of single heaps need a quotient only where a move can split a heap.
    fn fit(&self, _: Subject) -> Fit {
        let is_needed = has_quotient(self.game)
            && may_repeat(self.game)
            && self
                .game
                .digits()
                .iter()
                .any(|digit| digit & LEAVES_TWO_HEAPS != 0);
        if is_needed { Fit::Certain } else { Fit::Aside }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let theorem = self
            .about_sums(task, Coverage::All, pace)
            .expect("it is asked only if it fits")?;
        let cycle = quotient_of(&theorem)
            .and_then(|quotient| quotient.outcomes()?.least(Subject::Outcomes))
            .expect("it covers all heaps");
        with_supported_claim(&theorem, periodic_claim(Subject::Outcomes, cycle), pace)
    }

    fn about_sums(
        &mut self,
        task: &Task,
        coverage: Coverage,
        pace: &Pace,
    ) -> Option<Result<HeapTheorem>> {
        if !has_quotient(self.game) {
            return None;
        }
        Some(self.prove(task, coverage, pace))
    }
}

impl Restates for MisereQuotient {
    fn own_claim(&self, _: Subject) -> Option<Claim> {
        Some(OF_SUMS)
    }
}
