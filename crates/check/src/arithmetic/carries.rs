//! Decides linear constraints on integers of which some are the XOR of others.
//!
//! The integers are read in two's complement, from the lowest digit. After some digits, a constraint has become the same
//! constraint on the remaining digits, with a carry in place of its constant. There are finitely many carries. The last
//! digit, the sign, repeats for ever, and a 1 that does so is worth -1.
//!
//! An unknown is *free* if it is no XOR. A *letter* has one digit of each free unknown, and any unknown's digit is the
//! parity of some of those. The search goes through the words of letters, shortest first.

use super::affine::{Affine, Unknown};
use super::facts::{LinearFact, Xors};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection};
use std::collections::{BTreeMap, BTreeSet};

/// Each letter is tried, and each free unknown doubles their number.
const MAX_FREE_UNKNOWNS: usize = 16;
/// With numbers no longer than these, carries and their differences fit an `i64`.
const MAX_CONSTANT_BITS: usize = 59;
const MAX_COEFFICIENT_BITS: usize = 29;
/// For working out what one letter adds to one constraint, which has a few terms.
const STEPS_PER_SUM: u64 = 4;

/// Bit `i` is the digit of free unknown number `i`.
type Letter = u32;

/// Some lowest digits of all the unknowns.
struct Prefix {
    /// One for each constraint.
    carries: Vec<i64>,
    /// `None` if there are no digits.
    last: Option<Extension>,
}

/// How a prefix comes from a shorter one.
#[derive(Clone, Copy)]
struct Extension {
    /// The index of that shorter prefix.
    shorter: usize,
    letter: Letter,
}

/// Says which digit each unknown has in a letter.
struct Alphabet<'a> {
    /// Ascending.
    free: Vec<Unknown>,
    xors: &'a Xors,
}

/// Whether integers meet all the facts. Those hold only `unknowns`, which have a solution put in `values`.
pub fn solve(
    facts: &[LinearFact],
    unknowns: &BTreeSet<Unknown>,
    xors: &Xors,
    values: &mut [Int],
    meter: &Meter,
) -> Result<bool, Rejection> {
    let free = Vec::from_iter(
        unknowns
            .iter()
            .copied()
            .filter(|unknown| !xors.contains_key(unknown)),
    );
    if free.len() > MAX_FREE_UNKNOWNS || !facts.iter().all(|fact| has_small_numbers(&fact.sum)) {
        return Err(Rejection::Limit(
            "its arithmetic has too many XORs, or large numbers beside them".into(),
        ));
    }
    let alphabet = Alphabet { free, xors };
    let Some(word) = search(facts, &alphabet.effects(facts, meter)?, meter)? else {
        return Ok(false);
    };
    for &unknown in unknowns {
        values[unknown] = alphabet.read(unknown, &word);
    }
    Ok(true)
}

fn has_small_numbers(sum: &Affine) -> bool {
    int::bits(&sum.constant) <= MAX_CONSTANT_BITS
        && sum
            .terms
            .iter()
            .all(|(_, factor)| int::bits(factor) <= MAX_COEFFICIENT_BITS)
}

/// A number of a sum that has passed [`has_small_numbers`].
fn small(number: &Int) -> i64 {
    i64::try_from(number).expect("it has been measured")
}

/// The digit, in this letter, of the unknown that has this [mask](Alphabet::mask).
fn digit(mask: u32, letter: Letter) -> i64 {
    i64::from((mask & letter).count_ones() % 2)
}

impl Alphabet<'_> {
    /// The bits of a letter whose parity is the unknown's digit.
    fn mask(&self, unknown: Unknown) -> u32 {
        let bit = |free: &Unknown| {
            let place = self.free.binary_search(free);
            1u32 << place.expect("the operands are among the unknowns")
        };
        match self.xors.get(&unknown) {
            Some(operands) => operands.iter().map(bit).sum(),
            None => bit(&unknown),
        }
    }

    /// Each list of what one letter can add to the sums of the facts, with the first letter that adds that.
    fn effects(
        &self,
        facts: &[LinearFact],
        meter: &Meter,
    ) -> Result<BTreeMap<Vec<i64>, Letter>, Rejection> {
        let mut sums = Vec::new();
        for fact in facts {
            let terms = fact.sum.terms.iter();
            sums.push(Vec::from_iter(
                terms.map(|(unknown, factor)| (self.mask(*unknown), small(factor))),
            ));
        }
        meter.room((facts.len() as u64) << self.free.len(), size_of::<i64>())?;
        let mut effects = BTreeMap::new();
        for letter in 0..1 << self.free.len() {
            meter.spend(STEPS_PER_SUM * facts.len() as u64)?;
            let term = |&(mask, factor): &(u32, i64)| factor * digit(mask, letter);
            let added: Vec<i64> = sums
                .iter()
                .map(|terms| terms.iter().map(term).sum())
                .collect();
            effects.entry(added).or_insert(letter);
        }
        Ok(effects)
    }

    /// The unknown's value in a word, which has the letter of the signs first and that of the lowest digits last.
    fn read(&self, unknown: Unknown, word: &[Letter]) -> Int {
        let mask = self.mask(unknown);
        let mut value = -Int::from(digit(mask, word[0]));
        for &letter in &word[1..] {
            value = value * 2 + digit(mask, letter);
        }
        value
    }
}

/// A word that meets all the facts, in the form that [`Alphabet::read`] takes, or `None` if there is none.
fn search(
    facts: &[LinearFact],
    effects: &BTreeMap<Vec<i64>, Letter>,
    meter: &Meter,
) -> Result<Option<Vec<Letter>>, Rejection> {
    let mut prefixes = vec![Prefix {
        carries: facts.iter().map(|fact| small(&fact.sum.constant)).collect(),
        last: None,
    }];
    let mut current = 0;
    while current < prefixes.len() {
        let carries = prefixes[current].carries.clone();
        for (added, &letter) in effects {
            meter.spend(facts.len() as u64)?;
            // As the signs, the letter subtracts what it would otherwise add.
            if covers(facts, &carries, added) {
                return Ok(Some(word(letter, &prefixes, current)));
            }
            let Some(next) = next_carries(facts, &carries, added) else {
                continue;
            };
            meter.spend(prefixes.len() as u64)?;
            // Whatever digits complete a prefix also complete one whose carries are no smaller.
            if !prefixes
                .iter()
                .any(|known| covers(facts, &known.carries, &next))
            {
                prefixes.push(Prefix {
                    carries: next,
                    last: Some(Extension {
                        shorter: current,
                        letter,
                    }),
                });
            }
        }
        current += 1;
    }
    Ok(None)
}

/// Whether `larger` equals `smaller` at each equation, and is at least that at each inequality.
fn covers(facts: &[LinearFact], larger: &[i64], smaller: &[i64]) -> bool {
    (0..facts.len()).all(|at| {
        let excess = larger[at] - smaller[at];
        excess == 0 || (excess > 0 && !facts[at].is_equation)
    })
}

/// The carries after one more letter, which adds `added`. `None` if that leaves an equation with an odd sum.
fn next_carries(facts: &[LinearFact], carries: &[i64], added: &[i64]) -> Option<Vec<i64>> {
    if (0..facts.len()).any(|at| facts[at].is_equation && (carries[at] + added[at]) % 2 != 0) {
        return None;
    }
    Some(
        carries
            .iter()
            .zip(added)
            .map(|(carry, added)| (carry + added) >> 1)
            .collect(),
    )
}

/// The letter of the signs, and then the letters of the prefix with this index, from the highest.
fn word(signs: Letter, prefixes: &[Prefix], mut index: usize) -> Vec<Letter> {
    let mut word = vec![signs];
    while let Some(Extension { shorter, letter }) = prefixes[index].last {
        word.push(letter);
        index = shorter;
    }
    word
}
