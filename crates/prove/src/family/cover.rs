//! Covers sample games of a family with formulas, and finds the conditions that tell them apart.

use super::fitter::{FitColumns, Fitter, Guess};
use super::guards::Guards;
use super::members::Parameters;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Cond;
use lastmove_check::theorems::cases::Ground;
use lastmove_rules::compile::Slots;

const MAX_GENERAL: usize = 16;
const MAX_EXCEPTIONS: usize = 48;
/// With one parameter, a larger game should get its least period, and no multiple of it.
const SMALL: i64 = 12;

#[derive(Clone)]
pub enum Candidate {
    /// A theorem that holds wherever its premise does, and needs no fitting.
    Known(Cond, Ground),
    Guessed(Guess),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Suitability {
    Wrong,
    Right,
    Apt,
}

/// A candidate, the condition under which it is used, and the samples that it is used for.
pub type Share = (Option<Cond>, Candidate, Vec<Parameters>);

pub struct Covering {
    aim: FitColumns,
    pub samples: Vec<Parameters>,
    /// With how each suits the first samples.
    candidates: Vec<(Candidate, Vec<Suitability>)>,
}

fn no_formula() -> Error {
    Error::undecided(
        "no short formula with a period that is linear in the parameters fits the small games",
    )
}

impl Candidate {
    fn directions(&self) -> usize {
        if let Candidate::Guessed(guess) = self {
            guess.directions
        } else {
            usize::MAX
        }
    }

    /// `None` for an exception.
    fn step(&self) -> Option<i64> {
        if let Candidate::Guessed(guess) = self {
            (guess.directions > 0).then_some(guess.step)
        } else {
            Some(1)
        }
    }

    fn suitability(
        &self,
        aim: &FitColumns,
        fitter: &mut Fitter,
        choice: &[i64],
        pace: &Pace,
    ) -> Result<Suitability> {
        let guess = match self {
            Candidate::Known(premise, _) if holds(premise, fitter, choice) => {
                return Ok(Suitability::Apt);
            }
            Candidate::Guessed(guess) if fitter.fits(aim, guess, choice, pace)? => guess,
            Candidate::Known(..) | Candidate::Guessed(_) => return Ok(Suitability::Wrong),
        };
        let member = fitter.members.get(choice, pace)?;
        let is_least = fitter.least_period(&member)
            == fitter.at(&guess.sides[0].period, choice).try_into().ok();
        let should_be = matches!((aim, choice), (FitColumns::Pattern, [value]) if *value > SMALL);
        Ok(if is_least || !should_be {
            Suitability::Apt
        } else {
            Suitability::Right
        })
    }
}

fn holds(cond: &Cond, fitter: &Fitter, choice: &[i64]) -> bool {
    Slots(fitter.parameters().into_iter().map(String::from).collect())
        .test(cond)
        .holds(choice)
        == Ok(true)
}

impl Covering {
    pub fn new(aim: FitColumns, samples: Vec<Parameters>, known: Vec<Candidate>) -> Covering {
        Covering {
            aim,
            samples,
            candidates: known.into_iter().map(|known| (known, Vec::new())).collect(),
        }
    }

    fn cover(&mut self, fitter: &mut Fitter, pace: &Pace) -> Result<()> {
        loop {
            for (candidate, suits) in &mut self.candidates {
                while let Some(choice) = self.samples.get(suits.len()) {
                    suits.push(candidate.suitability(&self.aim, fitter, choice, pace)?);
                }
            }
            let is_open = |&at: &usize| {
                self.candidates
                    .iter()
                    .all(|(_, suits)| suits[at] < Suitability::Apt)
            };
            let size = |&at: &usize| {
                (
                    self.samples[at].iter().sum::<i64>(),
                    self.samples[at].iter().min().copied(),
                )
            };
            let Some(at) = (0..self.samples.len()).filter(is_open).max_by_key(size) else {
                return Ok(());
            };
            let exceptions = self
                .candidates
                .iter()
                .filter(|(own, _)| own.directions() == 0)
                .count();
            if exceptions > MAX_EXCEPTIONS || self.candidates.len() - exceptions > MAX_GENERAL {
                return Err(no_formula());
            }
            // A game that is not yet aptly covered, but rightly, is no exception. Nor is the largest, unless the family ends.
            let right = self
                .candidates
                .iter()
                .position(|(_, suits)| suits[at] == Suitability::Right);
            let is_first = self.candidates.is_empty() && matches!(self.aim, FitColumns::Pattern);
            let least =
                usize::from(right.is_some() || (is_first && fitter.has_room(&self.samples[at])));
            let guess = fitter.guess(&self.aim, &self.samples[at], least, pace)?;
            let is_apt = |guess: &Guess, fitter: &mut Fitter| {
                Candidate::Guessed(guess.clone()).suitability(
                    &self.aim,
                    fitter,
                    &self.samples[at],
                    pace,
                )
            };
            match (guess, right) {
                (Some(guess), _)
                    if right.is_none() || is_apt(&guess, fitter)? == Suitability::Apt =>
                {
                    if matches!(self.aim, FitColumns::Pattern)
                        && !self.samples.contains(&guess.seed)
                    {
                        self.samples.push(guess.seed.clone());
                    }
                    self.candidates
                        .push((Candidate::Guessed(guess), Vec::new()));
                }
                (_, Some(right)) => self.candidates[right].1[at] = Suitability::Apt,
                _ => return Err(no_formula()),
            }
        }
    }

    /// Cases that fit all the samples, the narrow ones first.
    pub fn shares(&mut self, fitter: &mut Fitter, pace: &Pace) -> Result<Vec<Share>> {
        self.cover(fitter, pace)?;
        let count =
            |suits: &Vec<Suitability>| suits.iter().filter(|&&own| own == Suitability::Apt).count();
        self.candidates
            .sort_by_key(|(own, suits)| (own.directions(), count(suits)));
        let (names, samples, mut likely) = (fitter.parameters(), &self.samples, Vec::new());
        for (candidate, _) in &self.candidates {
            if let Candidate::Known(premise, _) = candidate {
                likely.extend_from_slice(premise.conjuncts());
            }
        }
        let moduli = Vec::from_iter(self.candidates.iter().filter_map(|(own, _)| own.step()));
        let (guards, mut shares) = (Guards::new(&names, samples, &moduli, likely), Vec::new());
        let mut open = Vec::from_iter(0..samples.len());
        // A condition reads best if it does not lean on the general cases before it.
        let mut general = open.clone();
        for (at, (candidate, suits)) in self.candidates.iter().enumerate() {
            pace.check()?;
            let such = |all: &[usize], test: &dyn Fn(usize) -> bool| {
                Vec::from_iter(
                    all.iter()
                        .filter(|&&own| test(own))
                        .map(|&own| &samples[own]),
                )
            };
            let is_later = |own: usize| {
                self.candidates[at + 1..]
                    .iter()
                    .any(|(_, suits)| suits[own] == Suitability::Apt)
            };
            let wanted = such(&open, &|own| {
                suits[own] == Suitability::Apt && !is_later(own)
            });
            let is_barred = |own: usize| {
                suits[own] == Suitability::Wrong
                    || (suits[own] == Suitability::Right && is_later(own))
            };
            let (barred, step) = (such(&open, &is_barred), candidate.step());
            if wanted.is_empty() {
                continue;
            }
            let guard = || {
                let listed = Guards::listed(&names, step, &wanted, &such(&general, &is_barred));
                listed
                    .filter(|_| step.is_some() || names.len() == 1)
                    .or_else(|| guards.separate(&wanted, &barred))
            };
            let when = if barred.is_empty() {
                None
            } else {
                Some(guard().ok_or_else(no_formula)?)
            };
            let own: Vec<usize>;
            (own, open) = open
                .iter()
                .partition(|&&own| when.iter().all(|when| holds(when, fitter, &samples[own])));
            if step.is_none() {
                general.clone_from(&open);
            }
            shares.push((
                when,
                candidate.clone(),
                own.into_iter().map(|own| samples[own].clone()).collect(),
            ));
        }
        Ok(shares)
    }
}
