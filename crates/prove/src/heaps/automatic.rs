//! Guess and verify: automata from ever larger tables, until the checker accepts one.
//!
//! Each *round* solves a larger cube of positions. It then tries a pattern that is periodic in each coordinate, the automata that
//! fit the cube in each kind of digits and, once, a short formula.

use super::task::{Fit, Strategy, Task};
use super::wording::with_period_if_any;
use crate::argue::formula;
use crate::pattern::automata::{self, bound_moves, suggested_digits};
use crate::pattern::conjecture::Conjecture;
use crate::pattern::doubt::Evidence;
use crate::pattern::sample::Sample;
use crate::pattern::{lattice, measure, slopes, splice};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{
    AutomaticProof, Bound, Claim, Digits, HeapTheorem, Hints, Hypothesis, Int, Limits, Rejection,
    Subject,
};
use lastmove_rules::heaps::HeapGame;
use std::collections::BTreeMap;

/// The side of the cube in each round, for one to four coordinates. Each is a power of 2 or 3, or a Fibonacci number, and so
/// holds all numbers of some length.
const SIZES: [&[usize]; 4] = [
    &[64, 256, 1024, 4096, 16_384, 65_536],
    &[16, 34, 64, 144, 256, 512],
    &[8, 16, 34, 64],
    &[8, 16, 27],
];
/// The checker's work on one guess, which is a few seconds.
const MAX_STEPS: u64 = 3_000_000_000;
/// A large automaton that fits a small table is probably chance, so a guess gets steps by the entries for each transition.
const STEPS_PER_ENTRY_A_TRANSITION: u64 = 3_000_000;
/// The least that a guess gets in the first round. Each round has four times as many, so that no guess is cut short for ever.
const LEAST_STEPS: u64 = 10_000_000;
/// If this round finds no automaton, short formulas are tried.
const FORMULA_ROUND: usize = 1;
/// A progression or a formula is not learnt from the digits, so only so many of the likeliest kinds are tried for it.
const LIKELIEST_DIGITS: usize = 2;
/// A progression's automaton has a state for each heap up to the end of its first period, which has to come before this.
const MAX_PROGRESSION_END: u64 = 2000;
/// A counter-example below this is soon met by a table. One from here on mends the guess directly.
const FAR_HEAP: usize = SIZES[0][3];
/// A game whose pattern changes again and again would be mended for ever.
const MAX_SPLICES: usize = 12;

struct ByAutomata<'g> {
    game: &'g HeapGame,
    searches: BTreeMap<Subject, Search>,
}

#[derive(Clone, PartialEq)]
struct Guess {
    digits: Digits,
    pattern: Hypothesis,
}

/// How far the search for one subject has come.
#[derive(Default)]
struct Search {
    round: usize,
    /// The digits in which the moves can be bounded, or why there are none.
    digits: Option<Result<Vec<Digits>>>,
    /// Guesses that the checker has turned down.
    failed: Vec<Guess>,
    /// The side of the latest sample.
    size: usize,
    /// Whether the latest guess failed only because no measure was found.
    lacks_measure: bool,
    conjecture: Option<Conjecture>,
    /// The latest sample, in a game of one coordinate.
    table: Option<Sample>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(ByAutomata {
        game,
        searches: BTreeMap::new(),
    })
}

impl Strategy for ByAutomata<'_> {
    fn fit(&self, of: Subject) -> Fit {
        let normal = &self.game.normal;
        let needs_values = of == Subject::Values || normal.splits();
        if self.game.width() > SIZES.len() {
            Fit::Declined("it has more than four coordinates")
        } else if needs_values && !normal.has_values() {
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
        let search = self.searches.entry(of).or_default();
        let cause = match search.run(&Task { of, ..*task }, pace) {
            Ok(Some(theorem)) => return Ok(theorem),
            Ok(None) => search.why_nothing_was_found(),
            Err(error) => error,
        };
        Err(match search.size {
            0 => cause.after("No pattern proved"),
            size => cause.after(format!("No pattern proved from the positions below {size}")),
        })
    }

    fn conjecture(&self, of: Subject) -> Option<&Conjecture> {
        self.searches.get(&of)?.conjecture.as_ref()
    }

    fn evidence(&self) -> Vec<&dyn Evidence> {
        self.searches
            .values()
            .flat_map(|search| &search.table)
            .map(|table| table as &dyn Evidence)
            .collect()
    }
}

/// The kinds of digits to try, first those that a claim or the rules suggest. Fails if automata cannot bound the moves.
fn usable_digits(game: &HeapGame, wanted: Option<Digits>, pace: &Pace) -> Result<Vec<Digits>> {
    let mut candidates = Vec::from_iter(wanted);
    candidates.extend(suggested_digits(&game.normal));
    candidates.extend([Digits::Base(2), Digits::Zeckendorf, Digits::Base(3)]);
    if game.width() == 1 {
        candidates.push(Digits::Base(5));
    }
    // The value of several heaps is an XOR, which is automatic only in base 2.
    let leaves_several_heaps = game.normal.moves.iter().any(|(_, rule)| {
        rule.target
            .plain_states()
            .is_some_and(|states| states.len() > 1)
    });
    let mut usable = Vec::new();
    for digits in candidates {
        if !usable.contains(&digits) && (!leaves_several_heaps || digits == Digits::Base(2)) {
            usable.push(digits);
        }
    }
    pace.in_space(usable[0], |space| {
        bound_moves(&game.normal, space, Bound::Upper)
    })?;
    Ok(usable)
}

impl Search {
    /// Goes through the rounds that are left. `None` if none of them gives a theorem.
    fn run(&mut self, task: &Task, pace: &Pace) -> Result<Option<HeapTheorem>> {
        let Task { game, of, .. } = *task;
        if self.digits.is_none() {
            let digits = usable_digits(game, task.digits, pace);
            // A failure for lack of time says nothing of the game, and is not kept.
            pace.check()?;
            self.digits = Some(digits);
        }
        let usable = match &self.digits {
            Some(Ok(digits)) => digits.clone(),
            // The tables of one coordinate may still give a conjecture.
            _ if game.width() == 1 => Vec::new(),
            _ => return Ok(None),
        };
        while let Some(&size) = SIZES[game.width() - 1].get(self.round) {
            let sample = Sample::new(game, of, size, pace)?;
            self.size = size;
            self.conjecture =
                Conjecture::of(&sample).filter(|conjecture| conjecture.is_credible(game, pace));
            if game.width() == 1 {
                self.table = Some(sample.clone());
            }
            if let Some(theorem) = self.try_sample(task, &sample, &usable, pace)? {
                return with_period_if_any(game, &theorem, of, Some(&sample), pace).map(Some);
            }
            pace.check()?;
            self.round += 1;
        }
        Ok(None)
    }

    /// The reason to give when all rounds have failed.
    fn why_nothing_was_found(&self) -> Error {
        match &self.digits {
            _ if self.lacks_measure => Error::undecided("nothing shows that the game ends"),
            Some(Err(why)) => why.clone(),
            _ => Error::undecided("no guess that fits them held for all positions"),
        }
    }

    /// One round: puts each kind of guess from this sample to the checker, until one is accepted.
    fn try_sample(
        &mut self,
        task: &Task,
        sample: &Sample,
        usable: &[Digits],
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        if let Some(&digits) = usable.iter().find(|&&digits| digits != Digits::Zeckendorf)
            && let Some(pattern) = lattice::guess(task.game, sample, digits, pace)?
            && let guess = (Guess { digits, pattern })
            && !self.failed.contains(&guess)
            && let Some(theorem) = self.verify_by_evidence(task, sample, guess, pace)?
        {
            return Ok(Some(theorem));
        }
        let mut usable = usable.to_vec();
        usable.extend(slopes::digits(sample).filter(|_| !task.game.setup.partizan));
        let usable = &usable[..];

        for guess in self.new_guesses(task, sample, usable, pace)? {
            if let Some(theorem) = self.verify_by_evidence(task, sample, guess, pace)? {
                return Ok(Some(theorem));
            }
        }
        if self.round == FORMULA_ROUND && task.of == Subject::Outcomes && task.game.width() > 1 {
            return self.try_formulas(task, sample, usable, pace);
        }
        Ok(None)
    }

    /// The automata that fit the sample and have not failed yet, in the order in which they are to be tried.
    fn new_guesses(
        &self,
        task: &Task,
        sample: &Sample,
        usable: &[Digits],
        pace: &Pace,
    ) -> Result<Vec<Guess>> {
        let normal = &task.game.normal;
        let progression = sample
            .progression()
            .filter(|progression| progression.cycle.end() < MAX_PROGRESSION_END);
        let kinds = if progression.is_some() {
            LIKELIEST_DIGITS
        } else {
            usable.len()
        };
        let mut guesses = Vec::new();
        for &digits in usable.iter().take(kinds) {
            let patterns = match &progression {
                Some(progression)
                    if task.of == Subject::Outcomes || digits != Digits::Zeckendorf =>
                {
                    let pattern = pace.in_space(digits, |space| {
                        automata::of_progression(progression, task.of, normal.sides(), space)
                    });
                    Vec::from_iter(pattern.ok())
                }
                _ => automata::guess(sample, normal.sides(), digits, normal.splits(), pace)?,
            };
            guesses.extend(
                patterns
                    .into_iter()
                    .map(|pattern| Guess { digits, pattern }),
            );
        }
        guesses.retain(|guess| !self.failed.contains(guess));
        if progression.is_none() {
            guesses.sort_by_key(|guess| {
                (
                    Some(guess.digits) != task.digits,
                    automata::size(&guess.pattern),
                )
            });
        }
        Ok(guesses)
    }

    /// Guesses short formulas and verifies them. A formula may be short where its automaton is too large to be learnt.
    fn try_formulas(
        &mut self,
        task: &Task,
        sample: &Sample,
        usable: &[Digits],
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        for &digits in usable.iter().take(LIKELIEST_DIGITS) {
            if let Some(pattern) = formula::guess(task.game, digits, pace)?
                && let Some(theorem) =
                    self.verify(task, sample, Guess { digits, pattern }, MAX_STEPS, pace)?
            {
                return Ok(Some(theorem));
            }
        }
        Ok(None)
    }

    /// As [`Search::verify`], with the more steps the better the sample supports the guess.
    fn verify_by_evidence(
        &mut self,
        task: &Task,
        sample: &Sample,
        guess: Guess,
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        let entries_a_transition = (sample.entries.len() / automata::size(&guess.pattern)) as u64;
        let steps = (STEPS_PER_ENTRY_A_TRANSITION * entries_a_transition)
            .max(LEAST_STEPS << (2 * self.round))
            .min(MAX_STEPS);
        self.verify(task, sample, guess, steps, pace)
    }

    /// Puts a guess to the checker with one measure after another, and mends it at far counter-examples. A guess that fails
    /// is remembered, unless it only ran out of steps and may get more.
    fn verify(
        &mut self,
        task: &Task,
        sample: &Sample,
        guess: Guess,
        steps: u64,
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        let game = task.game;
        let digits = guess.digits;
        let mut pattern = guess.pattern.clone();
        let mut splices = 0;
        let mut measures = measure::guess(game, sample, pace).peekable();
        self.lacks_measure = measures.peek().is_none();
        while let Some(measure) = measures.peek().cloned() {
            let proof = Hints::Automatic(AutomaticProof {
                digits,
                measure,
                pattern: pattern.clone(),
            });
            let certificate = task.certificate(Claim::Described { of: sample.of }, proof);
            let verdict = pace.checking(false, |limits| {
                HeapTheorem::check(certificate, Limits { steps, ..limits })
            });
            match verdict {
                Ok(theorem) => return Ok(Some(theorem)),
                Err(Rejection::Measure) => {
                    measures.next();
                    self.lacks_measure = measures.peek().is_none();
                }
                Err(Rejection::Induction(position)) if has_exact_moves(game, digits, pace) => {
                    // Where the moves are exact, the failure is the guess's own, and so it is no conjecture either.
                    self.conjecture = None;
                    if splices == MAX_SPLICES {
                        break;
                    }
                    let Some(mended) = mended_if_far(game, digits, &pattern, &position, pace)
                    else {
                        break;
                    };
                    pattern = mended;
                    splices += 1;
                }
                Err(Rejection::Limit(_)) if steps < MAX_STEPS => {
                    pace.check()?;
                    return Ok(None);
                }
                Err(_) => break,
            }
        }
        pace.check()?;
        self.failed.push(guess);
        Ok(None)
    }
}

/// Whether automata in these digits describe the moves themselves, and not just bounds on them.
fn has_exact_moves(game: &HeapGame, digits: Digits, pace: &Pace) -> bool {
    pace.in_space(digits, |space| {
        bound_moves(&game.normal, space, Bound::Exact)
    })
    .is_ok()
}

/// A pattern of the outcomes of one heap, mended from its counter-example on, if that is too far for a table.
fn mended_if_far(
    game: &HeapGame,
    digits: Digits,
    pattern: &Hypothesis,
    counter_example: &[Int],
    pace: &Pace,
) -> Option<Hypothesis> {
    let (Hypothesis::Losing(sets), [heap]) = (pattern, counter_example) else {
        return None;
    };
    let mended = pace.in_space(digits, |space| {
        if *heap < FAR_HEAP.into() || game.normal.domain.is_some() {
            return Ok(None);
        }
        Ok(splice::mend(game, sets, heap, space, pace))
    });
    mended.ok()?
}
