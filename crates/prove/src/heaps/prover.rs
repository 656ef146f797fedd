//! Gives the strategies that fit a game their turns, and remembers what they find.

use super::finding::Finding;
use super::task::{Coverage, Fit, Restates, Strategy, Task, is_no_lemma};
use super::theorems::STRATEGIES;
use super::{automatic, replies};
use crate::pattern::doubt::Evidence;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_base::portfolio::take_turns;
use lastmove_base::remedy::Remedy;
use lastmove_base::schedule;
use lastmove_check::{Cycle, Digits, HeapTheorem, Int, Range, Subject};
use lastmove_rules::heaps::HeapGame;
use std::collections::BTreeMap;

/// Each piece of evidence may hold a large table, so only the latest few are kept.
const KEPT_EVIDENCE: usize = 2;

/// Looks for theorems about one game. A search that ran out of time goes on when it is asked again.
pub struct Prover<'g> {
    pub game: &'g HeapGame,
    /// See [`Task`].
    keep_table: bool,
    pub digits: Option<Digits>,
    pub is_for_claim: bool,
    strategies: Vec<Box<dyn Strategy + 'g>>,
    findings: BTreeMap<Subject, Finding>,
    /// See [`Prover::general`].
    general: BTreeMap<Subject, Result<HeapTheorem>>,
    /// What was computed for single positions.
    evidence: Vec<Box<dyn Evidence + 'g>>,
}

impl<'g> Prover<'g> {
    pub fn new(game: &'g HeapGame, keep_table: bool) -> Prover<'g> {
        let strategies = if game.setup.ends_by_convention() {
            STRATEGIES.iter().map(|new| new(game)).collect()
        } else if game.setup.endless {
            vec![replies::strategy(game)]
        } else {
            vec![automatic::strategy(game)]
        };
        Prover {
            game,
            keep_table,
            digits: None,
            is_for_claim: false,
            strategies,
            findings: BTreeMap::new(),
            general: BTreeMap::new(),
            evidence: Vec::new(),
        }
    }

    /// Keeps the latest work that could refute a conjecture, if the game is of a kind that gets conjectures.
    pub fn keep(&mut self, evidence: Box<dyn Evidence + 'g>) {
        if self.game.width() == 1 && !self.fits(Subject::Outcomes).contains(&Fit::Certain) {
            self.evidence.insert(0, evidence);
            self.evidence.truncate(KEPT_EVIDENCE);
        }
    }

    /// Withdraws a conjecture that does not fit everything that has been computed or proved.
    pub fn withdraw_if_contradicted(&self, finding: Finding, pace: &Pace) -> Finding {
        let Finding::Conjectured(conjecture, why) = &finding else {
            return finding;
        };
        let pace = pace.within(schedule::DOUBTING);
        for evidence in self.all_evidence() {
            if !conjecture.fits(evidence, &pace) {
                return Finding::Unknown(why.clone());
            }
        }
        finding
    }

    /// What was computed for single positions, what the strategies have computed, and the theorems so far.
    fn all_evidence(&self) -> Vec<&dyn Evidence> {
        let mut evidence: Vec<&dyn Evidence> = Vec::new();
        for kept in &self.evidence {
            evidence.push(&**kept);
        }
        for strategy in &self.strategies {
            evidence.extend(strategy.evidence());
        }
        for theorem in self.findings.values().filter_map(Finding::theorem) {
            evidence.push(theorem);
        }
        evidence
    }

    /// What is known of this subject. It searches, unless an earlier search came to an end.
    pub fn find(&mut self, of: Subject, pace: &Pace) -> Result<Finding> {
        if !self.findings.get(&of).is_some_and(Finding::is_final) {
            let finding = self.search(of, pace)?;
            self.findings.insert(of, finding);
        }
        Ok(self.findings[&of].clone())
    }

    /// A theorem, or why there is none.
    pub fn prove(&mut self, of: Subject, pace: &Pace) -> Result<HeapTheorem> {
        match self.find(of, pace)? {
            Finding::Proved(theorem) => Ok(theorem),
            Finding::Unknown(error) => Err(error),
            Finding::Conjectured(conjecture, error) => {
                let caveat = conjecture.caveat(self.game.heap(), self.game.normal.sides());
                Err(error.between("", format!(".\n{caveat}")))
            }
        }
    }

    /// As [`Prover::prove`]. Failing that, for all values of the large parameters; or, for a range with open ends as it was
    /// `written`, for those values that make it a range.
    pub fn prove_in_any_form(
        &mut self,
        written: &HeapGame,
        of: Subject,
        pace: &Pace,
    ) -> Result<HeapTheorem> {
        let first_share = if self.game.opened().is_some() {
            schedule::OWN_FIRST
        } else {
            schedule::ALL
        };
        let error = match self.prove(of, &pace.within(first_share)) {
            Ok(theorem) => return Ok(theorem),
            Err(error) => error,
        };
        match self.general(of, pace) {
            _ if error.is_final() => Err(error),
            Some(Ok((theorem, _))) => Ok(theorem),
            Some(Err(_)) => self.prove(of, pace),
            None if written.normal.admits.is_none()
                && Range::of(&written.normal, &written.shape).is_some() =>
            {
                Prover::new(written, false).prove(of, pace)
            }
            None => Err(error),
        }
    }

    /// The least period, if one without a saltus is proved at a glance.
    pub fn cycle(&mut self, of: Subject, pace: &Pace) -> Option<Cycle> {
        let theorem = self.prove(of, &pace.within(schedule::ADORNING)).ok()?;
        theorem
            .claim()
            .period()
            .filter(|claim| claim.saltus.is_zero())?
            .cycle()
    }

    /// The misère quotient, for these heaps.
    pub fn about_sums(&mut self, coverage: Coverage, pace: &Pace) -> Result<HeapTheorem> {
        self.game.require_params()?;
        let task = Task {
            game: self.game,
            of: Subject::Outcomes,
            keep_table: true,
            digits: None,
            is_for_claim: false,
        };
        for strategy in &mut self.strategies {
            if let Some(found) = strategy.about_sums(&task, coverage, pace) {
                return found;
            }
        }
        Err(Error::input(
            "a quotient is for an impartial game of one coordinate in misère play; add `misere` to the rules if that is all that is missing",
        ))
    }

    /// How well each strategy fits, in their order.
    fn fits(&self, of: Subject) -> Vec<Fit> {
        self.strategies
            .iter()
            .map(|strategy| strategy.fit(of))
            .collect()
    }

    /// Gets a theorem about this subject from one that is known already, or else from the strategies.
    fn search(&mut self, of: Subject, pace: &Pace) -> Result<Finding> {
        for theorem in self.findings.values().filter_map(Finding::theorem) {
            if let Some(restated) = self.restate(theorem, of, pace)? {
                return Ok(Finding::Proved(restated));
            }
        }
        let theorem = match self.try_strategies(of, pace) {
            Ok(theorem) => theorem,
            Err(error) if error.is_final() => return Err(error),
            Err(error) => return Ok(self.unproved(of, error, pace)),
        };
        // A strategy may have proved something of the other subject, which is worth keeping too.
        let restated = self.restate(&theorem, of, pace)?.unwrap_or(theorem.clone());
        self.findings
            .insert(theorem.claim().subject(), Finding::Proved(theorem));
        Ok(Finding::Proved(restated))
    }

    /// The finding after a search that failed with this error: a strategy's conjecture if that stands up, and else nothing.
    fn unproved(&self, of: Subject, error: Error, pace: &Pace) -> Finding {
        let error = self.with_survey_remedy(error);
        match self
            .strategies
            .iter()
            .find_map(|strategy| strategy.conjecture(of))
        {
            Some(conjecture) => {
                self.withdraw_if_contradicted(Finding::Conjectured(conjecture.clone(), error), pace)
            }
            None => Finding::Unknown(error),
        }
    }

    /// Adds the advice to survey the game's open parameters, if it has any.
    fn with_survey_remedy(&self, error: Error) -> Error {
        let names = self.game.open_names();
        if names.is_empty() {
            return error;
        }
        error.with(Remedy::Survey(
            names.into_iter().map(String::from).collect(),
        ))
    }

    /// The theorem for all values of the game's large parameters, and those values. `None` if it has none.
    pub fn general(&mut self, of: Subject, pace: &Pace) -> Option<Result<(HeapTheorem, Vec<Int>)>> {
        let (open, values) = self.game.opened()?;
        let found = match self.general.get(&of) {
            Some(Err(error)) if error.kind() == ErrorKind::Time => None,
            known => known.cloned(),
        };
        let found =
            found.unwrap_or_else(|| Prover::new(&open.lifted(), true).prove(of, &pace.unsaved()));
        self.general.insert(of, found.clone());
        Some(match found {
            Ok(theorem) => Ok((theorem, values)),
            // A fault in the rules for other values is none of this game's.
            Err(error) if error.is_final() => Err(Error::undecided(error.to_string())),
            Err(error) => Err(error),
        })
    }

    /// Runs the strategy that is made for the game or, if there is none, gives turns to all that may fit.
    fn try_strategies(&mut self, of: Subject, pace: &Pace) -> Result<HeapTheorem> {
        let task = Task {
            game: self.game,
            of,
            keep_table: self.keep_table,
            digits: self.digits,
            is_for_claim: self.is_for_claim,
        };
        let fits = self.fits(of);
        if let Some(certain) = fits.iter().position(|fit| *fit == Fit::Certain) {
            return self.strategies[certain].attempt(&task, pace);
        }
        if let Err(why) = self.game.normal.lifted() {
            return Err(Error::undecided(format!(
                "No pattern proved: {}",
                why.reason()
            )));
        }
        let possible: Vec<usize> = (0..fits.len())
            .filter(|&index| fits[index] == Fit::Possible)
            .collect();
        let turns = vec![&schedule::STRATEGY_TURNS[..]; possible.len()];
        let found = take_turns(&turns, pace, |turn| {
            self.strategies[possible[turn.method]].attempt(&task, &turn.pace)
        });
        found.map_err(|stop| {
            stop.into_error(|errors| most_telling(errors, &fits).noting_exhaustion())
        })
    }

    /// The theorem with a claim about this subject, if its model supports one.
    fn restate(
        &self,
        theorem: &HeapTheorem,
        of: Subject,
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        match of {
            _ if theorem.claim().subject() == of => Ok(Some(theorem.clone())),
            Subject::Values if !theorem.model().has_values() => Ok(None),
            _ => with_theorem!(theorem, |_, model| model
                .restate(self.game, theorem, of, pace)),
        }
    }
}

/// The error of the first strategy that more time could help, or else of the first that tried, or else why none did.
fn most_telling(errors: Vec<Error>, fits: &[Fit]) -> Error {
    if let Some(error) = errors
        .into_iter()
        .min_by_key(|error| (is_no_lemma(error), error.kind() != ErrorKind::Time))
    {
        return error;
    }
    let mut reasons = Vec::new();
    for fit in fits {
        if let Fit::Declined(reason) = fit {
            reasons.push(*reason);
        }
    }
    Error::undecided(format!("No pattern proved: {}", reasons.join("; ")))
}
