//! The hints for a theorem by cases: a formula for each, and a strategy where one is found.

use super::cover::{Candidate, Covering};
use super::fitter::{FitColumns, Fitter, Guess};
use super::members::{MAX_PARAMETER, Parameters};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::models::law::{Doctrine, Piece};
use lastmove_check::theorems::cases::{CaseProof, Ground};
use lastmove_check::theorems::linear::{LinearPeriod, LinearProof};
use lastmove_check::{CasesProof, Cond, Expr, Int, Linear, Op, Subject};
use lastmove_rules::heaps::HeapGame;

/// For one, two and three parameters, the side of the box of sample games.
const SIDES: [i64; 3] = [48, 13, 7];
/// A strategy with more lines helps nobody.
const MAX_ADVICE: usize = 40;

pub struct Casework<'g> {
    fitter: Fitter<'g>,
    covering: Covering,
}

/// A parameter from which games can be sampled.
pub fn small(value: &Int) -> Option<i64> {
    i64::try_from(value)
        .ok()
        .filter(|&value| value <= MAX_PARAMETER / 4)
}

impl<'g> Casework<'g> {
    /// `least` are the smallest parameters.
    pub fn new(
        game: &'g HeapGame,
        of: Subject,
        least: &[i64],
        known: Vec<Candidate>,
    ) -> Casework<'g> {
        let (fitter, side, count) = (
            Fitter::new(game, of),
            SIDES[least.len() - 1],
            least.len() as u32,
        );
        let corner = |index: i64| {
            Vec::from_iter(
                (0..)
                    .zip(least)
                    .map(|(at, low)| (low - 1).max(0) + index / side.pow(at) % side),
            )
        };
        let samples = (0..side.pow(count))
            .map(corner)
            .filter(|choice| fitter.members.has(choice))
            .collect();
        Casework {
            fitter,
            covering: Covering::new(FitColumns::Pattern, samples, known),
        }
    }

    /// Takes in a game at which a guess failed. Returns whether it is new.
    pub fn learn(&mut self, choice: &[Int]) -> bool {
        let samples = &mut self.covering.samples;
        let new = choice
            .iter()
            .map(small)
            .collect::<Option<Parameters>>()
            .filter(|new| !samples.contains(new));
        new.map(|new| samples.push(new)).is_some()
    }

    pub fn cases(&mut self, with_strategy: bool, pace: &Pace) -> Result<CasesProof> {
        let (of, mut cases) = (self.fitter.members.of, Vec::new());
        for (when, candidate, samples) in self.covering.shares(&mut self.fitter, pace)? {
            let by = match candidate {
                Candidate::Known(_, ground) => ground,
                Candidate::Guessed(guess) => Ground::Linear(self.linear(
                    &guess,
                    samples,
                    with_strategy && of == Subject::Outcomes,
                    pace,
                )?),
            };
            cases.push(CaseProof { when, by });
        }
        Ok(CasesProof { of, cases })
    }

    /// For each side the least amount that wins in these games, and the heaps from which those formulas repeat.
    fn strategy(
        &mut self,
        period: &Linear,
        samples: Vec<Parameters>,
        pace: &Pace,
    ) -> Result<(Vec<Vec<Piece>>, Vec<Linear>)> {
        let aim = || FitColumns::Amounts(period.clone());
        let shares = Covering::new(aim(), samples, Vec::new())
            .shares(&mut self.fitter, &pace.within(schedule::ADVISING));
        let (mut strategy, mut starts) = (Vec::new(), Vec::new());
        for (guard, candidate, _) in shares.or_else(|_| pace.check().map(|()| Vec::new()))? {
            let Candidate::Guessed(guess) = candidate else {
                continue;
            };
            strategy.resize(guess.sides.len(), Vec::new());
            for (advice, side) in strategy.iter_mut().zip(&guess.sides) {
                let guarded = |Piece { when, is }| Piece {
                    when: Cond::all(guard.clone().into_iter().chain(when)),
                    is,
                };
                advice.extend(self.fitter.pieces(&aim(), side).into_iter().map(guarded));
                starts.push(side.from.clone());
            }
        }
        Ok(
            if strategy.iter().all(|advice| advice.len() <= MAX_ADVICE) {
                (strategy, starts)
            } else {
                Default::default()
            },
        )
    }

    fn linear(
        &mut self,
        guess: &Guess,
        samples: Vec<Parameters>,
        with_strategy: bool,
        pace: &Pace,
    ) -> Result<LinearProof> {
        let period = &guess.sides[0].period;
        let (strategy, mut starts) = if with_strategy {
            self.strategy(period, samples.clone(), pace)?
        } else {
            Default::default()
        };
        starts.extend(guess.sides.iter().map(|side| side.from.clone()));
        // Of the heaps from which the formulas repeat, only those count that are the latest in some game.
        let (mut latest, mut rounds): (Vec<&Linear>, _) = (Vec::new(), 1);
        for choice in &samples {
            let at = |form: &Linear| self.fitter.at(form, choice);
            let start = starts
                .iter()
                .chain(latest.iter().copied())
                .max_by_key(|from| at(from))
                .expect("there is a side");
            let (heaps, length) = (at(start), at(period).max(1));
            latest.extend((!latest.contains(&start)).then_some(start));
            rounds = rounds.max(
                (heaps + self.fitter.members.get(choice, pace)?.reach as i64 - 1) / length + 1,
            );
        }
        let from = latest
            .into_iter()
            .map(Linear::expr)
            .reduce(|most, own| most.op(Op::Max, own))
            .unwrap_or(Expr::int(0));
        let rounds = rounds.try_into().unwrap_or(u8::MAX);
        let doctrine = match self.fitter.members.of {
            Subject::Outcomes => Doctrine::Losing(
                guess
                    .sides
                    .iter()
                    .map(|own| own.zeros(self.fitter.heap()))
                    .collect(),
            ),
            Subject::Values => {
                Doctrine::Values(self.fitter.pieces(&FitColumns::Pattern, &guess.sides[0]))
            }
        };
        let period = (!period.terms.is_empty()).then(|| LinearPeriod {
            length: period.expr(),
            from,
            rounds,
        });
        Ok(LinearProof {
            period,
            doctrine,
            strategy,
        })
    }
}
