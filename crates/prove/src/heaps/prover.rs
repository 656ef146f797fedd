//! Gives the strategies that fit a game their turns, and remembers what they find.

use super::finding::Finding;
use super::task::{Coverage, Fit, Restates, Strategy, Task};
use super::theorems::STRATEGIES;
use crate::pattern::doubt::Evidence;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_base::portfolio::take_turns;
use lastmove_base::remedy::Remedy;
use lastmove_base::schedule;
use lastmove_check::{Cycle, Digits, HeapTheorem, Int, Range, Subject};
use lastmove_rules::heaps::HeapGame;
use std::collections::BTreeMap;

/// Looks for theorems about one game. A search that ran out of time goes on when it is asked again.
pub struct Prover<'g> {
    pub game: &'g HeapGame,
    /// See [`Task`].
    keep_table: bool,
    pub digits: Option<Digits>,
    strategies: Vec<Box<dyn Strategy + 'g>>,
    findings: BTreeMap<Subject, Finding>,
    /// See [`Prover::general`].
    general: BTreeMap<Subject, Result<HeapTheorem>>,
    /// What was computed for single positions.
    evidence: Vec<Box<dyn Evidence + 'g>>,
}

impl<'g> Prover<'g> {
    pub fn new(game: &'g HeapGame, keep_table: bool) -> Prover<'g> {
        let strategies = STRATEGIES.iter().map(|new| new(game)).collect();
        let (findings, general, evidence) = Default::default();
        Prover {
            game,
            keep_table,
            digits: None,
            strategies,
            findings,
            general,
            evidence,
        }
    }

    /// Keeps the latest work that could refute a conjecture, if the game is of a kind that gets conjectures.
    pub fn keep(&mut self, evidence: Box<dyn Evidence + 'g>) {
        if self.game.width() == 1 && !self.fits(Subject::Outcomes).contains(&Fit::Certain) {
            self.evidence.insert(0, evidence);
            self.evidence.truncate(2);
        }
    }

    /// Withdraws a conjecture that does not fit everything that has been computed or proved.
    pub fn confront(&self, finding: Finding, pace: &Pace) -> Finding {
        let Finding::Conjectured(conjecture, why) = &finding else {
            return finding;
        };
        let mut all: Vec<&dyn Evidence> = self
            .evidence
            .iter()
            .map(|evidence| &**evidence as &dyn Evidence)
            .collect();
        all.extend(
            self.strategies
                .iter()
                .flat_map(|strategy| strategy.evidence()),
        );
        all.extend(
            self.findings
                .values()
                .filter_map(Finding::theorem)
                .map(|theorem| theorem as &dyn Evidence),
        );
        let pace = pace.within(schedule::DOUBTING);
        if all
            .into_iter()
            .all(|evidence| conjecture.fits(evidence, &pace))
        {
            finding
        } else {
            Finding::Unknown(why.clone())
        }
    }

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
            Finding::Conjectured(conjecture, error) => Err(error.between(
                "",
                format!(
                    ".\n{}",
                    conjecture.caveat(self.game.heap(), self.game.normal.sides())
                ),
            )),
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
        let own = self.prove(
            of,
            &pace.within(if self.game.opened().is_some() {
                schedule::OWN_FIRST
            } else {
                schedule::ALL
            }),
        );
        own.or_else(|error| match self.general(of, pace) {
            _ if error.is_final() => Err(error),
            Some(Ok((theorem, _))) => Ok(theorem),
            Some(Err(_)) => self.prove(of, pace),
            None if written.normal.admits.is_none()
                && Range::of(&written.normal, &written.shape).is_some() =>
            {
                Prover::new(written, false).prove(of, pace)
            }
            None => Err(error),
        })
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
        };
        let found = self
            .strategies
            .iter_mut()
            .find_map(|strategy| strategy.about_sums(&task, coverage, pace));
        found.unwrap_or_else(|| Err(Error::input("a quotient is for an impartial game of one coordinate in misère play; add `misere` to the rules if that is all that is missing")))
    }

    fn fits(&self, of: Subject) -> Vec<Fit> {
        self.strategies
            .iter()
            .map(|strategy| strategy.fit(of))
            .collect()
    }

    fn search(&mut self, of: Subject, pace: &Pace) -> Result<Finding> {
        for theorem in self.findings.values().filter_map(Finding::theorem) {
            if let Some(restated) = self.restate(theorem, of, pace)? {
                return Ok(Finding::Proved(restated));
            }
        }
        match self.try_strategies(of, pace) {
            Ok(theorem) => {
                let restated = self.restate(&theorem, of, pace)?.unwrap_or(theorem.clone());
                self.findings
                    .insert(theorem.claim().subject(), Finding::Proved(theorem));
                Ok(Finding::Proved(restated))
            }
            Err(error) if error.is_final() => Err(error),
            Err(error) => Ok(
                match (
                    self.with_way_on(error),
                    self.strategies
                        .iter()
                        .find_map(|strategy| strategy.conjecture(of)),
                ) {
                    (error, Some(conjecture)) => {
                        self.confront(Finding::Conjectured(conjecture.clone(), error), pace)
                    }
                    (error, None) => Finding::Unknown(error),
                },
            ),
        }
    }

    fn with_way_on(&self, error: Error) -> Error {
        match self.game.open_names() {
            names if names.is_empty() => error,
            names => error.with(Remedy::Survey(
                names.into_iter().map(String::from).collect(),
            )),
        }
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
        // A fault in the rules for other values is none of this game's.
        let own = |error: Error| {
            if error.is_final() {
                Error::undecided(error.to_string())
            } else {
                error
            }
        };
        Some(found.map(|theorem| (theorem, values)).map_err(own))
    }

    fn try_strategies(&mut self, of: Subject, pace: &Pace) -> Result<HeapTheorem> {
        let (task, fits) = (
            Task {
                game: self.game,
                of,
                keep_table: self.keep_table,
                digits: self.digits,
            },
            self.fits(of),
        );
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
            .filter(|&at| fits[at] == Fit::Possible)
            .collect();
        let turns = vec![&schedule::STRATEGY_TURNS[..]; possible.len()];
        let found = take_turns(&turns, pace, |turn| {
            self.strategies[possible[turn.method]].attempt(&task, &turn.pace)
        });
        found.map_err(|stop| stop.into_error(|errors| most_telling(errors, &fits)))
    }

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
    errors
        .into_iter()
        .min_by_key(|error| error.kind() != ErrorKind::Time)
        .unwrap_or_else(|| {
            let reasons: Vec<&str> = fits
                .iter()
                .filter_map(|fit| {
                    if let Fit::Declined(reason) = fit {
                        Some(*reason)
                    } else {
                        None
                    }
                })
                .collect();
            Error::undecided(format!("No pattern proved: {}", reasons.join("; ")))
        })
}
