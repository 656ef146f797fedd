//! Guess and verify: automata from ever larger tables, until the checker accepts one.

use super::task::{Fit, Strategy, Task};
use super::wording::periodic;
use crate::argue::formula;
use crate::pattern::automata::{self, bound_moves, suggested_digits};
use crate::pattern::conjecture::Conjecture;
use crate::pattern::doubt::Evidence;
use crate::pattern::sample::Sample;
use crate::pattern::{lattice, measure, splice};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{
    AutomaticProof, Bound, Claim, Digits, HeapTheorem, Hints, Hypothesis, Limits, Rejection,
    Subject,
};
use lastmove_rules::heaps::HeapGame;
use std::collections::BTreeMap;

/// The side of the cube in each round, for one to four coordinates.
const SIZES: [&[usize]; 4] = [
    &[64, 256, 1024, 4096, 16_384, 65_536],
    &[16, 34, 64, 144, 256, 512],
    &[8, 16, 34, 64],
    &[8, 16, 27],
];
/// The checker's work on one guess, which is a few seconds.
const STEPS: u64 = 3_000_000_000;
/// If this round finds no automaton, short formulas are tried.
const FORMULA_ROUND: usize = 1;
const MAX_SPLICES: usize = 12;

struct Learning<'g> {
    game: &'g HeapGame,
    rounds: BTreeMap<Subject, Rounds>,
}

/// How far the search has come.
#[derive(Default)]
struct Rounds {
    round: usize,
    /// The digits in which the moves can be bounded, or why there are none.
    digits: Option<Result<Vec<Digits>>>,
    /// Guesses that the checker has turned down.
    failed: Vec<(Digits, Hypothesis)>,
    size: usize,
    /// Whether a guess failed only because no measure was found.
    endless: bool,
    conjecture: Option<Conjecture>,
    /// The latest sample, in a game of one coordinate.
    table: Option<Sample>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(Learning {
        game,
        rounds: BTreeMap::new(),
    })
}

impl Strategy for Learning<'_> {
    fn fit(&self, of: Subject) -> Fit {
        if self.game.width() > SIZES.len() {
            Fit::Declined("automata cover up to four coordinates")
        } else if (of == Subject::Values || self.game.normal.splits())
            && !self.game.normal.has_values()
        {
            Fit::Declined("it splits heaps and has no nim-values, and no theorem covers such sums")
        } else {
            Fit::Possible
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let of = if self.game.normal.splits() {
            Subject::Values
        } else {
            task.of
        };
        let rounds = self.rounds.entry(of).or_default();
        let stopped = match (rounds.search(&Task { of, ..*task }, pace), &rounds.digits) {
            (Ok(Some(theorem)), _) => return Ok(theorem),
            (Ok(None), _) if rounds.endless => Error::undecided("nothing shows that the game ends"),
            (Ok(None), Some(Err(why))) => why.clone(),
            (Ok(None), _) => Error::undecided("no automaton was found that the checker accepts"),
            (Err(error), _) => error,
        };
        let looked = if rounds.size > 0 {
            format!(" from the positions below {}", rounds.size)
        } else {
            String::new()
        };
        Err(stopped.after(format!("No pattern proved{looked}")))
    }

    fn conjecture(&self, of: Subject) -> Option<&Conjecture> {
        self.rounds.get(&of)?.conjecture.as_ref()
    }

    fn evidence(&self) -> Vec<&dyn Evidence> {
        self.rounds
            .values()
            .flat_map(|rounds| &rounds.table)
            .map(|table| table as &dyn Evidence)
            .collect()
    }
}

/// Those that the rules or a claim suggest come first.
fn usable_digits(game: &HeapGame, wanted: Option<Digits>, pace: &Pace) -> Result<Vec<Digits>> {
    let general = [Digits::Base(2), Digits::Zeckendorf, Digits::Base(3)]
        .into_iter()
        .chain(
            [5].map(Digits::Base)
                .into_iter()
                .filter(|_| game.width() == 1),
        );
    let mut all = Vec::new();
    for digits in wanted
        .into_iter()
        .chain(suggested_digits(&game.normal))
        .chain(general)
    {
        let several = game.normal.moves.iter().any(|(_, rule)| {
            rule.target
                .plain_states()
                .is_some_and(|states| states.len() > 1)
        });
        all.extend(
            (!all.contains(&digits) && (!several || digits == Digits::Base(2))).then_some(digits),
        );
    }
    pace.in_space(all[0], |space| {
        bound_moves(&game.normal, space, Bound::Upper)
    })
    .map(|()| all)
}

impl Rounds {
    fn search(&mut self, task: &Task, pace: &Pace) -> Result<Option<HeapTheorem>> {
        let Task {
            game,
            of,
            digits: wanted,
            ..
        } = *task;
        if self.digits.is_none() {
            let digits = usable_digits(game, wanted, pace);
            self.digits = Some(pace.check().map(|()| digits)?);
        }
        let all: Vec<Digits> = self.digits.iter().flatten().flatten().copied().collect();
        while let Some(&size) = SIZES[game.width() - 1]
            .get(self.round)
            .filter(|_| game.width() == 1 || !all.is_empty())
        {
            let sample = Sample::new(game, of, size, pace)?;
            (self.size, self.conjecture) = (
                size,
                Conjecture::of(&sample).filter(|found| found.is_credible(game, pace)),
            );
            self.table = (game.width() == 1).then(|| sample.clone());
            let sides = game.normal.sides();
            if let Some(&digits) = all.iter().find(|&&digits| digits != Digits::Zeckendorf)
                && let Some(pattern) = lattice::guess(game, &sample, digits, pace)?
                && !self.failed.contains(&(digits, pattern.clone()))
                && let Some(theorem) = self.verify(task, &sample, digits, pattern, false, pace)?
            {
                return periodic(game, &theorem, of, Some(&sample), pace).map(Some);
            }
            // A progression is automatic in all digits, so only the first are tried for it.
            let progression = sample
                .progression()
                .filter(|found| found.cycle.end() < 2000);
            let mut guesses = Vec::new();
            for &digits in all
                .iter()
                .take(if progression.is_some() { 2 } else { all.len() })
            {
                let patterns = match &progression {
                    Some(found) if of == Subject::Outcomes || digits != Digits::Zeckendorf => pace
                        .in_space(digits, |space| {
                            automata::of_progression(found, of, sides, space)
                        })
                        .into_iter()
                        .collect(),
                    _ => automata::guess(&sample, sides, digits, game.normal.splits(), pace)?,
                };
                guesses.extend(
                    patterns
                        .into_iter()
                        .map(|pattern| (digits, pattern))
                        .filter(|guess| !self.failed.contains(guess)),
                );
            }
            if progression.is_none() {
                guesses.sort_by_key(|(digits, pattern)| {
                    (Some(*digits) != wanted, automata::size(pattern))
                });
            }
            for (digits, pattern) in guesses {
                if let Some(theorem) = self.verify(task, &sample, digits, pattern, false, pace)? {
                    return periodic(game, &theorem, of, Some(&sample), pace).map(Some);
                }
            }
            if self.round == FORMULA_ROUND
                && of == Subject::Outcomes
                && let Some(theorem) = self.try_formulas(task, &sample, &all, pace)?
            {
                return periodic(game, &theorem, of, Some(&sample), pace).map(Some);
            }
            pace.check()?;
            self.round += 1;
        }
        Ok(None)
    }

    /// A formula may be short where its automaton is too large to be learnt from a table.
    fn try_formulas(
        &mut self,
        task: &Task,
        sample: &Sample,
        all: &[Digits],
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        for &digits in all.iter().take(2).filter(|_| task.game.width() > 1) {
            if let Some(pattern) = formula::guess(task.game, digits, pace)?
                && let Some(theorem) = self.verify(task, sample, digits, pattern, true, pace)?
            {
                return Ok(Some(theorem));
            }
        }
        Ok(None)
    }

    /// A counter-example within reach is met by the next table. One beyond it mends the guess directly.
    fn verify(
        &mut self,
        task: &Task,
        sample: &Sample,
        digits: Digits,
        mut pattern: Hypothesis,
        is_formula: bool,
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        let game = task.game;
        let (mut measures, mut splices) = (measure::guess(game, sample, pace).peekable(), 0);
        self.endless = measures.peek().is_none();
        // A large automaton that fits a small table is probably chance, so it gets little of the checker's time.
        let evidence = (sample.entries.len() / automata::size(&pattern)) as u64;
        let steps = if is_formula {
            STEPS
        } else {
            (3_000_000 * evidence)
                .max(10_000_000 << (2 * self.round))
                .min(STEPS)
        };
        let guess = (digits, pattern.clone());
        while let Some(measure) = measures.peek().cloned() {
            let proof = Hints::Automatic(AutomaticProof {
                digits,
                measure,
                pattern: pattern.clone(),
            });
            let certificate = task.certificate(Claim::Described { of: sample.of }, proof);
            match pace.checking(false, |limits| {
                HeapTheorem::check(certificate, Limits { steps, ..limits })
            }) {
                Ok(theorem) => return Ok(Some(theorem)),
                Err(Rejection::Measure) => {
                    measures.next();
                    self.endless = measures.peek().is_none();
                }
                Err(Rejection::Induction(position)) => {
                    // Where the moves are exact, the failure is the guess's own, and so it is no conjecture either.
                    let exact = pace
                        .in_space(digits, |space| {
                            bound_moves(&game.normal, space, Bound::Exact)
                        })
                        .is_ok();
                    self.conjecture.take_if(|_| exact);
                    let (Hypothesis::Losing(sets), [heap], true) =
                        (&pattern, &position[..], exact && splices < MAX_SPLICES)
                    else {
                        break;
                    };
                    let far = *heap >= SIZES[0][3].into() && game.normal.domain.is_none();
                    let Ok(Some(mended)) = pace.in_space(digits, |space| {
                        Ok(far
                            .then(|| splice::mend(game, sets, heap, space, pace))
                            .flatten())
                    }) else {
                        break;
                    };
                    (pattern, splices) = (mended, splices + 1);
                }
                Err(Rejection::Limit(_)) if steps < STEPS => return pace.check().map(|()| None),
                Err(_) => break,
            }
        }
        pace.check()?;
        self.failed.push(guess);
        Ok(None)
    }
}
