//! Covers sample games of a family with formulas, and finds the conditions that tell them apart.
//!
//! While some game has no formula, one is guessed for the largest such game. Then the formulas are ordered, the narrow ones
//! first, and each gets a condition, its guard, that shuts out the games which a later one must take.

use super::fitter::{FitColumns, Fitter, Guess};
use super::guards::{self, GuardSearch};
use super::members::Parameters;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Cond;
use lastmove_check::theorems::cases::Ground;
use lastmove_rules::compile::Slots;

/// The search gives up beyond so many formulas for endless sets of games, or for single games: it is then only listing the
/// samples.
const MAX_GENERAL: usize = 16;
const MAX_EXCEPTIONS: usize = 48;
/// With one parameter, a game beyond this should get its least period, and no multiple of it. A smaller game may have a
/// short period by chance, which is not worth a case.
const MAX_SMALL_PARAMETER: i64 = 12;

/// What may settle a case.
#[derive(Clone)]
pub enum Candidate {
    /// A theorem that holds wherever its premise does, and needs no fitting.
    Known(Cond, Box<Ground>),
    Guessed(Guess),
}

/// How well a candidate suits one game.
#[derive(Clone, Copy, PartialEq)]
enum Suitability {
    Wrong,
    /// It gives the game's table, but with a longer period than the game should get.
    Tolerable,
    Good,
}

struct RatedCandidate {
    candidate: Candidate,
    /// How it suits each of the first samples.
    suits: Vec<Suitability>,
}

/// One case of a family.
pub struct GuardedCandidate {
    /// It is used where this holds, and no earlier case is.
    pub guard: Option<Cond>,
    pub candidate: Candidate,
    /// The samples that it is used for.
    pub samples: Vec<Parameters>,
}

/// Sample games, and the candidates that have been found for them.
pub struct Covering {
    columns: FitColumns,
    pub samples: Vec<Parameters>,
    candidates: Vec<RatedCandidate>,
}

fn no_formula() -> Error {
    Error::undecided(
        "no short formula with a period that is linear in the parameters fits the small games",
    )
}

/// Whether a condition on the parameters holds for this game.
fn holds(cond: &Cond, fitter: &Fitter, game: &[i64]) -> bool {
    let slots = Slots(
        fitter
            .parameter_names()
            .into_iter()
            .map(String::from)
            .collect(),
    );
    slots.test(cond).holds(game) == Ok(true)
}

/// How well the guess suits these columns of the game.
fn suitability_of(
    guess: &Guess,
    columns: &FitColumns,
    fitter: &mut Fitter,
    game: &[i64],
    pace: &Pace,
) -> Result<Suitability> {
    if !fitter.fits(columns, guess, game, pace)? {
        return Ok(Suitability::Wrong);
    }
    let member = fitter.members.get(game, pace)?;
    let period = fitter.evaluate(&guess.sides[0].period, game);
    let is_least = fitter.least_period(&member) == period.try_into().ok();
    let should_be_least =
        matches!((columns, game), (FitColumns::Pattern, [value]) if *value > MAX_SMALL_PARAMETER);
    if should_be_least && !is_least {
        return Ok(Suitability::Tolerable);
    }
    Ok(Suitability::Good)
}

impl Candidate {
    /// In how many directions it reaches. A known theorem counts as the most general of all.
    fn directions(&self) -> usize {
        match self {
            Candidate::Known(..) => usize::MAX,
            Candidate::Guessed(guess) => guess.directions,
        }
    }

    /// Whether it was read from a single game.
    fn is_exception(&self) -> bool {
        self.directions() == 0
    }

    /// The step between the games that it is for. `None` for an exception.
    fn step(&self) -> Option<i64> {
        match self {
            Candidate::Known(..) => Some(1),
            Candidate::Guessed(_) if self.is_exception() => None,
            Candidate::Guessed(guess) => Some(guess.step),
        }
    }
}

impl RatedCandidate {
    fn unrated(candidate: Candidate) -> RatedCandidate {
        RatedCandidate {
            candidate,
            suits: Vec::new(),
        }
    }

    fn is_good_for(&self, sample: usize) -> bool {
        self.suits[sample] == Suitability::Good
    }
}

impl Covering {
    pub fn new(columns: FitColumns, samples: Vec<Parameters>, known: Vec<Candidate>) -> Covering {
        Covering {
            columns,
            samples,
            candidates: known.into_iter().map(RatedCandidate::unrated).collect(),
        }
    }

    /// Rates each candidate on the samples that it has not met yet.
    fn rate_all(&mut self, fitter: &mut Fitter, pace: &Pace) -> Result<()> {
        for RatedCandidate { candidate, suits } in &mut self.candidates {
            for game in self.samples.iter().skip(suits.len()) {
                suits.push(match candidate {
                    Candidate::Known(premise, _) if holds(premise, fitter, game) => {
                        Suitability::Good
                    }
                    Candidate::Known(..) => Suitability::Wrong,
                    Candidate::Guessed(guess) => {
                        suitability_of(guess, &self.columns, fitter, game, pace)?
                    }
                });
            }
        }
        Ok(())
    }

    /// The index of the largest sample for which no candidate is good: by the sum of its parameters, and then by the least.
    fn largest_uncovered(&self) -> Option<usize> {
        let is_uncovered = |&sample: &usize| {
            !self
                .candidates
                .iter()
                .any(|rated| rated.is_good_for(sample))
        };
        let size = |&sample: &usize| {
            let game = &self.samples[sample];
            (game.iter().sum::<i64>(), game.iter().min().copied())
        };
        (0..self.samples.len())
            .filter(is_uncovered)
            .max_by_key(size)
    }

    /// Adds candidates until each sample has a good one.
    fn cover_all(&mut self, fitter: &mut Fitter, pace: &Pace) -> Result<()> {
        loop {
            self.rate_all(fitter, pace)?;
            let Some(sample) = self.largest_uncovered() else {
                return Ok(());
            };
            let candidates = self.candidates.iter();
            let exceptions = candidates
                .filter(|rated| rated.candidate.is_exception())
                .count();
            if exceptions > MAX_EXCEPTIONS || self.candidates.len() - exceptions > MAX_GENERAL {
                return Err(no_formula());
            }
            self.cover_one(sample, fitter, pace)?;
        }
    }

    /// Guesses a candidate for the sample with this index. Failing that, a tolerable one is declared good for it.
    fn cover_one(&mut self, sample: usize, fitter: &mut Fitter, pace: &Pace) -> Result<()> {
        let game = &self.samples[sample];
        let is_pattern = matches!(self.columns, FitColumns::Pattern);
        let tolerable = self
            .candidates
            .iter()
            .position(|rated| rated.suits[sample] == Suitability::Tolerable);
        // A game with a tolerable formula is no exception. Nor is the largest, unless the family ends.
        let is_largest = self.candidates.is_empty() && is_pattern;
        let must_be_general = tolerable.is_some() || (is_largest && fitter.is_endless_from(game));
        let min_directions = usize::from(must_be_general);

        if let Some(guess) = fitter.guess(&self.columns, game, min_directions, pace)?
            && (tolerable.is_none()
                || suitability_of(&guess, &self.columns, fitter, game, pace)? == Suitability::Good)
        {
            if is_pattern && !self.samples.contains(&guess.seed) {
                self.samples.push(guess.seed.clone());
            }
            self.candidates
                .push(RatedCandidate::unrated(Candidate::Guessed(guess)));
            return Ok(());
        }
        let tolerable = tolerable.ok_or_else(no_formula)?;
        self.candidates[tolerable].suits[sample] = Suitability::Good;
        Ok(())
    }

    /// The search for guards, with atoms for the candidates' steps and for the premises of the known theorems.
    fn guard_search(&self, names: &[&str]) -> GuardSearch {
        let mut premises = Vec::new();
        let mut steps = Vec::new();
        for RatedCandidate { candidate, .. } in &self.candidates {
            if let Candidate::Known(premise, _) = candidate {
                premises.extend_from_slice(premise.conjuncts());
            }
            steps.extend(candidate.step());
        }
        GuardSearch::new(names, &self.samples, &steps, premises)
    }

    /// Whether some candidate after the one with this index is good for the sample.
    fn has_later_candidate(&self, candidate: usize, sample: usize) -> bool {
        let later = &self.candidates[candidate + 1..];
        later.iter().any(|rated| rated.is_good_for(sample))
    }

    /// Those of the samples that the candidate with this index must take, since it is the last that is good for them.
    fn wanted(&self, candidate: usize, samples: &[usize]) -> Vec<&Parameters> {
        let is_wanted = |sample: usize| {
            self.candidates[candidate].is_good_for(sample)
                && !self.has_later_candidate(candidate, sample)
        };
        self.games_where(samples, is_wanted)
    }

    /// Those of the samples that the candidate with this index must not take: it is wrong there, or a later one is better.
    fn barred(&self, candidate: usize, samples: &[usize]) -> Vec<&Parameters> {
        let is_barred = |sample: usize| match self.candidates[candidate].suits[sample] {
            Suitability::Wrong => true,
            Suitability::Tolerable => self.has_later_candidate(candidate, sample),
            Suitability::Good => false,
        };
        self.games_where(samples, is_barred)
    }

    /// The parameters of those of the samples whose index passes the test.
    fn games_where(&self, samples: &[usize], test: impl Fn(usize) -> bool) -> Vec<&Parameters> {
        let passing = samples.iter().filter(|&&sample| test(sample));
        passing.map(|&sample| &self.samples[sample]).collect()
    }

    /// Cases that fit all the samples, the narrow ones first.
    pub fn cases(&mut self, fitter: &mut Fitter, pace: &Pace) -> Result<Vec<GuardedCandidate>> {
        self.cover_all(fitter, pace)?;
        self.candidates.sort_by_key(|rated| {
            let good = rated
                .suits
                .iter()
                .filter(|&&suits| suits == Suitability::Good);
            (rated.candidate.directions(), good.count())
        });
        let names = fitter.parameter_names();
        let search = self.guard_search(&names);

        let mut cases = Vec::new();
        let mut open = Vec::from_iter(0..self.samples.len());
        let mut left_by_exceptions = open.clone();
        for (index, RatedCandidate { candidate, .. }) in self.candidates.iter().enumerate() {
            pace.check()?;
            let wanted = self.wanted(index, &open);
            if wanted.is_empty() {
                continue;
            }
            let barred = self.barred(index, &open);
            let mut guard = None;
            if !barred.is_empty() {
                // A guard reads best if it does not lean on the general cases before it.
                let all_barred = self.barred(index, &left_by_exceptions);
                let listed = match candidate.step() {
                    Some(step) => guards::by_remainders(&names, step, &wanted, &all_barred),
                    None if names.len() == 1 => guards::by_values(&names, &wanted, &all_barred),
                    None => None,
                };
                let found = listed.or_else(|| search.separate(&wanted, &barred));
                guard = Some(found.ok_or_else(no_formula)?);
            }

            let (taken, left): (Vec<usize>, Vec<usize>) = open.iter().partition(|&&sample| {
                let game = &self.samples[sample];
                guard
                    .as_ref()
                    .is_none_or(|guard| holds(guard, fitter, game))
            });
            open = left;
            if candidate.is_exception() {
                left_by_exceptions.clone_from(&open);
            }
            cases.push(GuardedCandidate {
                guard,
                candidate: candidate.clone(),
                samples: taken
                    .iter()
                    .map(|&sample| self.samples[sample].clone())
                    .collect(),
            });
        }
        Ok(cases)
    }
}
