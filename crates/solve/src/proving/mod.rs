//! Chooses the argument for what the user asks to have proved. Where several apply, the simplest wins.
//!
//! The short arguments come first, since each fails quickly where it does not fit. Then comes the game's own theorem, with its
//! reasons. Working backwards is the last resort, unless its table is the shorter text.

mod one_way;
mod position;

use crate::analysis::{Analysis, Request, analysis};
use crate::table::quantity::Quantity;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::lemmas::nim::Counted;
use lastmove_check::lemmas::{Coverage, LemmaProof};
use lastmove_check::{Certificate, Claim, Hints, Outcome, Side, Subject, Verified, check};
use lastmove_prove::argue::remarks::is_table;
use lastmove_prove::lemmas::LemmaSearch;
use lastmove_prove::lemmas::nim::strategy::cases;
use lastmove_prove::{heaps, lists};
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_tables::heaps::faults::Starts;

/// A proof of up to so many words fits a page, and no shorter one is looked for.
const ONE_PAGE: usize = 500;

/// The number of words in a theorem's proof. `None` if that leaves some step to the checker.
pub type ReadingLength<'a> = &'a dyn Fn(&Verified) -> Option<usize>;

/// The positions that the proof is to settle.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    All,
    /// The one that stands in this text.
    Position(&'a str),
    /// Each that meets the condition in this text has this outcome.
    Each(&'a str, Outcome),
}

/// One search for a proof.
struct Proving<'a> {
    /// With its open parameters as coordinates, where that is possible.
    game: &'a AnyGame,
    analysis: Box<dyn Analysis + 'a>,
    lemmas: LemmaSearch<'a>,
    length: ReadingLength<'a>,
}

/// The theorem that is asked for, explained as far as the pace allows.
pub fn prove(
    written: &AnyGame,
    request: &Request,
    goal: Goal,
    length: ReadingLength,
    pace: &Pace,
) -> Result<Verified> {
    let is_of_outcomes =
        request.of == Quantity::Outcomes && !request.at_start && request.up_to.is_none();
    if !matches!(goal, Goal::All) && (!is_of_outcomes || request.claim.is_some()) {
        return Err(Error::input(
            "a position, or a claim in one direction, is about who wins; leave out the other claims and choices of what to prove",
        ));
    }
    if matches!(goal, Goal::Position(_)) {
        written.require_params()?;
    }
    let game = written.for_all_values(pace)?;
    let analysis = analysis(&game, request.claim.is_some() || !matches!(goal, Goal::All))?;
    let Some(lemmas) = LemmaSearch::new(written).filter(|_| is_of_outcomes) else {
        if !matches!(goal, Goal::All) {
            return Err(Error::undecided(
                "this kind of game has no proofs for single positions or for one direction. `solve` answers for a position, and `prove` without one looks for a theorem about all",
            ));
        }
        let theorem = analysis.prove(request, pace)?;
        return Ok(if request.of.is_of_sums() {
            theorem
        } else {
            with_reasons(&game, theorem, pace)
        });
    };
    let proving = Proving {
        game: &game,
        analysis,
        lemmas,
        length,
    };
    match goal {
        Goal::All => proving.for_all(request, pace),
        Goal::Position(text) => proving.for_position(text, pace),
        Goal::Each(text, outcome) => proving.for_each(text, outcome, pace),
    }
}

/// A theorem that was found or checked before, with the simplest argument that is found for it now.
pub fn explained(game: &AnyGame, theorem: Verified, pace: &Pace) -> Verified {
    let certificate = theorem.certificate();
    let is_plain = certificate.claim.subject() == Subject::Outcomes
        && !certificate.claim.at_start()
        && certificate.conclusion.is_none();
    let is_of_positions = !matches!(
        certificate.proof,
        Hints::Lemma(_) | Hints::Quotient(_) | Hints::Gain(_)
    );
    if is_plain
        && is_of_positions
        && let Some(lemmas) = LemmaSearch::new(game)
        && let Some(lemma) = short_for_all(&lemmas, false, pace)
            .filter(|lemma| has_plain_strategy(lemma) && covers_all(lemma))
    {
        return lemma;
    }
    with_reasons(game, theorem, pace)
}

/// The outcomes of all positions of a game on heaps, proved in another way, which other programs may be able to check: by
/// induction in the place of a lemma, or the other way round.
pub fn in_other_way(game: &AnyGame, theorem: &Verified, pace: &Pace) -> Option<Verified> {
    if let Verified::Heaps(theorem) = theorem {
        let is_of_outcomes = theorem.claim().subject() == Subject::Outcomes;
        let lemma = is_of_outcomes.then(|| crate::lemma::at_a_glance(game, pace))?;
        return lemma.filter(covers_all);
    }
    if game.has_list() {
        return None;
    }
    let game = game.for_all_values(pace).ok()?;
    let request = Request {
        of: Quantity::Outcomes,
        claim: None,
        at_start: false,
        up_to: None,
    };
    let found = analysis(&game, false)
        .ok()?
        .prove(&request, &pace.within(schedule::BEFORE_EXPORT))
        .ok()?;
    Some(with_reasons(&game, found, pace))
}

/// The same theorem, with a strategy and reasons if those are found.
fn with_reasons(game: &AnyGame, theorem: Verified, pace: &Pace) -> Verified {
    let pace = &pace.within(schedule::EXPLAINING);
    match (game, &theorem) {
        _ if theorem.conclusion().is_some() => theorem,
        (AnyGame::Heaps(game), Verified::Heaps(found)) => Verified::Heaps(
            heaps::argued::explained(&game.as_in(found), found.clone(), pace),
        ),
        (AnyGame::Lists(game), Verified::Lists(found))
            if found.proof().players[0].explanation.is_none() =>
        {
            let explained = Rulebook::new(game)
                .ok()
                .and_then(|book| lists::proof::explanation::explained(&book, found, pace));
            explained.map_or(theorem, Verified::Lists)
        }
        _ => theorem,
    }
}

/// A short argument that is about all positions, or nearly all, and simpler than an induction would be. `is_sum` says that it
/// is wanted for several parts.
pub(crate) fn short_for_all(lemmas: &LemmaSearch, is_sum: bool, pace: &Pace) -> Option<Verified> {
    let pace = &pace.within(schedule::LEMMA);
    let Some(game) = lemmas.normal.as_heaps() else {
        return lemmas
            .nim(&|_, _| true, pace)
            .or_else(|| lemmas.pairing(pace));
    };
    if (is_sum || game.splits())
        && let Some(theorem) = lemmas.counting(true, pace)
    {
        return Some(theorem);
    }
    // Fewer heaps than three are a matter of being equal, and a table of nim-values is better proved on its own.
    let least_heaps = if is_sum { 1 } else { 2 };
    let is_wanted = |counted: &Counted, _| matches!(counted, Counted::Numbers(heaps) if heaps.len() >= least_heaps && !heaps.iter().any(is_table));
    let has_heaps =
        is_sum || game.coordinates.len() > 2 || (game.coordinates.len() == 2 && !game.has_values());
    lemmas.nim(&is_wanted, pace).filter(|_| has_heaps)
}

/// Whether a lemma is about every position.
pub(crate) fn covers_all(theorem: &Verified) -> bool {
    matches!(theorem, Verified::Lemma(lemma) if matches!(lemma.coverage(Side::Left), Coverage::Exactly { within: None, .. }))
}

/// Whether a lemma states the losing positions as a condition.
fn has_formula(theorem: &Verified) -> bool {
    matches!(theorem, Verified::Lemma(lemma) if lemma.coverage(Side::Left).losing().is_some())
}

/// Whether no induction could say the winning moves more plainly than this lemma does.
fn has_plain_strategy(theorem: &Verified) -> bool {
    let Verified::Lemma(lemma) = theorem else {
        return false;
    };
    match lemma.proof() {
        LemmaProof::Nim(proof) => match &proof.counted {
            Counted::Numbers(heaps) if proof.width > 1 => proof.width + 1 < heaps.len(),
            Counted::Numbers(_) => cases(lemma.game(), proof).is_some(),
            _ => true,
        },
        _ => true,
    }
}

impl Proving<'_> {
    /// The game's own theorem, with its reasons.
    fn general(&self, request: &Request, pace: &Pace) -> Result<Verified> {
        Ok(with_reasons(
            self.game,
            self.analysis.prove(request, pace)?,
            pace,
        ))
    }

    fn fits_a_page(&self, theorem: &Verified) -> bool {
        (self.length)(theorem).is_some_and(|words| words <= ONE_PAGE)
    }

    /// The one with the shortest proof. Among those that leave steps to the checker, the first.
    fn shortest(&self, theorems: impl IntoIterator<Item = Verified>) -> Option<Verified> {
        theorems
            .into_iter()
            .min_by_key(|theorem| (self.length)(theorem).unwrap_or(usize::MAX))
    }

    /// The table of a game in which finitely many positions have a move.
    fn whole_table(&self, is_sum: bool, pace: &Pace) -> Option<Verified> {
        self.lemmas
            .table(self.lemmas.finite_box(pace)?, is_sum, pace)
    }

    /// The lemma with the user's claim, if there is one and it follows.
    fn with_claim(&self, lemma: Verified, claim: Option<&str>, pace: &Pace) -> Option<Verified> {
        let Some(claim) = claim else {
            return Some(lemma);
        };
        let (when, _) = lastmove_syntax::claim(claim, &self.game.tree).ok()?;
        let certificate = Certificate {
            claim: Claim::Losing {
                mover: self.game.first,
                when,
                start: false,
            },
            ..lemma.certificate().clone()
        };
        pace.checking(false, |limits| check(certificate, limits))
            .ok()
    }

    fn for_all(&self, request: &Request, pace: &Pace) -> Result<Verified> {
        self.analysis.look_for_faults(Starts::All, pace)?;
        let claimed = |lemma: Option<Verified>| self.with_claim(lemma?, request.claim, pace);
        let lemma = claimed(short_for_all(&self.lemmas, false, pace));
        if let Some(lemma) = lemma.as_ref().filter(|lemma| has_plain_strategy(lemma)) {
            return Ok(lemma.clone());
        }
        let is_finite = self.lemmas.finite_box(pace).is_some();
        let table = if is_finite {
            claimed(self.whole_table(false, &pace.within(schedule::LEMMA)))
        } else {
            None
        };
        let is_good_table = |table: &Verified| has_formula(table) && self.fits_a_page(table);
        let has_other = lemma.is_some() || table.as_ref().is_some_and(is_good_table);
        let allowance = match (has_other, is_finite) {
            (true, _) => schedule::THEOREM_FIRST,
            (false, true) => schedule::THEOREM_BEFORE_TABLE,
            (false, false) => schedule::ALL,
        };
        match self.general(request, &pace.within(allowance)) {
            Ok(theorem) if !is_finite && self.fits_a_page(&theorem) => Ok(theorem),
            Ok(theorem) => {
                // A table without a formula says less than an explained theorem.
                let is_explained = (self.length)(&theorem).is_some();
                let table = table.filter(|table| !is_explained || has_formula(table));
                let all = [theorem].into_iter().chain(lemma).chain(table);
                Ok(self.shortest(all).expect("there is the theorem"))
            }
            Err(error) if error.is_final() => Err(error),
            Err(error) => lemma
                .or(table)
                .or_else(|| claimed(self.whole_table(false, pace)))
                .ok_or(error),
        }
    }
}
