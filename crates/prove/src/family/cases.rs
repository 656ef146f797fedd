//! Guesses the hints for a theorem by cases: a formula for each case of the parameters, and a strategy where one is found.
//!
//! The sample games are a box of small parameters, and the games at which the checker has refuted a guess.
//! [`super::cover`] splits them into cases.

use super::cover::{Candidate, Covering, GuardedCandidate};
use super::fitter::{FitColumns, Fitter, Guess};
use super::members::{MAX_PARAMETER, Parameters};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::models::law::{LawFormula, Piece};
use lastmove_check::theorems::cases::{CaseProof, Ground};
use lastmove_check::theorems::linear::{LinearPeriod, LinearProof};
use lastmove_check::{CasesProof, Cond, Expr, Int, Linear, Op, Subject};
use lastmove_rules::heaps::HeapGame;

/// For one, two and three parameters, the side of the box of sample games. Each game needs a table, so no box holds more
/// than a few hundred.
const SIDES: [i64; 3] = [48, 13, 7];
/// The largest parameter of a sample game. It leaves room for the seed that is moved out from there.
const MAX_SAMPLED: i64 = MAX_PARAMETER / 4;
/// A strategy with more lines helps nobody.
const MAX_STRATEGY_LINES: usize = 40;

/// A search for the cases of one family. It keeps its tables and formulas from one guess to the next.
pub struct CaseSearch<'g> {
    fitter: Fitter<'g>,
    covering: Covering,
}

/// The least amounts that win. It is empty if none were found.
#[derive(Default)]
struct WinningAmounts {
    /// The pieces of each side's formula.
    sides: Vec<Vec<Piece>>,
    /// The heaps from which the formulas repeat.
    preperiods: Vec<Linear>,
}

/// The value of a parameter, if it is small enough for games to be sampled there.
pub fn small(value: &Int) -> Option<i64> {
    i64::try_from(value)
        .ok()
        .filter(|&value| value <= MAX_SAMPLED)
}

/// Every choice of parameters in the box that starts one below `least`, or at 0.
fn box_from(least: &[i64]) -> impl Iterator<Item = Parameters> {
    let side = SIDES[least.len() - 1];
    (0..side.pow(least.len() as u32)).map(move |mut index| {
        let mut parameters = Parameters::new();
        for low in least {
            parameters.push((low - 1).max(0) + index % side);
            index /= side;
        }
        parameters
    })
}

impl<'g> CaseSearch<'g> {
    /// `least` are the smallest parameters, and `known` the theorems that need no fitting.
    pub fn new(
        game: &'g HeapGame,
        of: Subject,
        least: &[i64],
        known: Vec<Candidate>,
    ) -> CaseSearch<'g> {
        let fitter = Fitter::new(game, of);
        let samples = box_from(least)
            .filter(|parameters| fitter.members.has(parameters))
            .collect();
        CaseSearch {
            fitter,
            covering: Covering::new(FitColumns::Pattern, samples, known),
        }
    }

    /// Adds a game at which a guess failed to the samples. Returns whether it did, which needs a small game that is new.
    pub fn learn(&mut self, parameters: &[Int]) -> bool {
        let Some(game) = parameters.iter().map(small).collect::<Option<Parameters>>() else {
            return false;
        };
        if self.covering.samples.contains(&game) {
            return false;
        }
        self.covering.samples.push(game);
        true
    }

    /// The hints for cases that fit all the sample games. Only a theorem about outcomes can have a strategy.
    pub fn cases(&mut self, with_strategy: bool, pace: &Pace) -> Result<CasesProof> {
        let of = self.fitter.members.of;
        let with_strategy = with_strategy && of == Subject::Outcomes;
        let mut cases = Vec::new();
        for case in self.covering.cases(&mut self.fitter, pace)? {
            let by = match case.candidate {
                Candidate::Known(_, ground) => *ground,
                Candidate::Guessed(guess) => {
                    Ground::Linear(self.linear_proof(&guess, &case.samples, with_strategy, pace)?)
                }
            };
            cases.push(CaseProof {
                when: case.guard,
                by,
            });
        }
        Ok(CasesProof { of, cases })
    }

    /// For each side, the least amount that wins in these games, if a short formula with this period is found in time.
    fn winning_amounts(
        &mut self,
        period: &Linear,
        samples: &[Parameters],
        pace: &Pace,
    ) -> Result<WinningAmounts> {
        let columns = || FitColumns::Amounts(period.clone());
        let mut covering = Covering::new(columns(), samples.to_vec(), Vec::new());
        let found = covering.cases(&mut self.fitter, &pace.within(schedule::ADVISING));
        let Ok(cases) = found else {
            pace.check()?;
            return Ok(WinningAmounts::default());
        };

        let mut amounts = WinningAmounts::default();
        for GuardedCandidate {
            guard, candidate, ..
        } in cases
        {
            let Candidate::Guessed(guess) = candidate else {
                continue;
            };
            amounts.sides.resize(guess.sides.len(), Vec::new());
            for (pieces, formula) in amounts.sides.iter_mut().zip(&guess.sides) {
                for Piece { when, is } in self.fitter.pieces(&columns(), formula) {
                    let when = Cond::all(guard.clone().into_iter().chain(when));
                    pieces.push(Piece { when, is });
                }
                amounts.preperiods.push(formula.preperiod.clone());
            }
        }
        if amounts
            .sides
            .iter()
            .any(|pieces| pieces.len() > MAX_STRATEGY_LINES)
        {
            return Ok(WinningAmounts::default());
        }
        Ok(amounts)
    }

    /// The hints for one case, whose formula is the guess and whose sample games are these.
    fn linear_proof(
        &mut self,
        guess: &Guess,
        samples: &[Parameters],
        with_strategy: bool,
        pace: &Pace,
    ) -> Result<LinearProof> {
        let length = &guess.sides[0].period;
        let amounts = if with_strategy {
            self.winning_amounts(length, samples, pace)?
        } else {
            WinningAmounts::default()
        };
        let mut preperiods = amounts.preperiods;
        preperiods.extend(guess.sides.iter().map(|formula| formula.preperiod.clone()));
        let period = self.linear_period(length, &preperiods, samples, pace)?;

        let doctrine = match self.fitter.members.of {
            Subject::Outcomes => {
                let heap = self.fitter.heap_name();
                LawFormula::Losing(
                    guess
                        .sides
                        .iter()
                        .map(|formula| formula.zeros(heap))
                        .collect(),
                )
            }
            Subject::Values => {
                LawFormula::Values(self.fitter.pieces(&FitColumns::Pattern, &guess.sides[0]))
            }
        };
        Ok(LinearProof {
            table: None,
            // A constant period stands in the formulas themselves.
            period: if length.terms.is_empty() {
                None
            } else {
                Some(period)
            },
            doctrine,
            strategy: amounts.sides,
        })
    }

    /// The period of this length from the latest of the preperiods on, with enough rounds to pass that and the longest move
    /// in every sample game.
    fn linear_period(
        &mut self,
        length: &Linear,
        preperiods: &[Linear],
        samples: &[Parameters],
        pace: &Pace,
    ) -> Result<LinearPeriod> {
        // Only those preperiods count that are the latest in some game. One that counts already wins a tie.
        let mut counting: Vec<&Linear> = Vec::new();
        let mut rounds = 1;
        for game in samples {
            let latest = preperiods
                .iter()
                .chain(counting.iter().copied())
                .max_by_key(|preperiod| self.fitter.evaluate(preperiod, game))
                .expect("there is a side");
            if !counting.contains(&latest) {
                counting.push(latest);
            }
            let max_amount = self.fitter.members.get(game, pace)?.max_amount as i64;
            let heaps = self.fitter.evaluate(latest, game) + max_amount;
            let period = self.fitter.evaluate(length, game).max(1);
            rounds = rounds.max((heaps - 1) / period + 1);
        }
        let from = counting
            .into_iter()
            .map(Linear::expr)
            .reduce(|so_far, preperiod| so_far.op(Op::Max, preperiod));
        Ok(LinearPeriod {
            length: length.expr(),
            from: from.unwrap_or(Expr::int(0)),
            rounds: rounds.try_into().unwrap_or(u8::MAX),
        })
    }
}
