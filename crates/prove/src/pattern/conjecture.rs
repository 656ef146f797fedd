//! Patterns that hold throughout a table and that nothing here can prove.
//!
//! The table is of a game with one coordinate. It may repeat, follow a recurrence such as G(2k) = k and G(2k+1) = G(k), or
//! count prime factors.

use super::growth::Growth;
use super::sample::{Progression, Sample};
use lastmove_check::{Cycle, Int, Losses, Nimber, Repeating, Side, Subject, english, list};
use lastmove_rules::primes::prime_factors;
use lastmove_tables::heaps::entry::Entry;

/// A shorter table suggests too much.
pub const LEAST_HEAPS: usize = 512;

/// A recurrence has a branch for each remainder, so its modulus is kept to what reads as one sentence.
const LARGEST_MODULUS: usize = 6;
/// At most the least modulus, which keeps the values that a recurrence gives from overflowing.
const LARGEST_TIMES: i64 = 2;
/// The slope is found by trying each, and only small ones are likely.
const LARGEST_SLOPE: i64 = 4;

/// A law that fits the table of all heaps below `held_below`.
#[derive(Clone, Debug)]
pub struct Conjecture {
    pub of: Subject,
    pub law: Regularity,
    pub held_below: usize,
}

#[derive(Clone, Debug)]
pub enum Regularity {
    Progression(Progression),
    /// One case for each remainder r of the heap n = m·k + r, from k = 1 on; and the table that it was read from.
    Recurrence(Vec<Branch>, Vec<u32>),
    /// The number of prime factors, with their repeats or without, plus a constant.
    PrimeFactors {
        repeats: bool,
        plus: u32,
    },
    /// Of a family's periods. It says nothing of any one heap.
    Growth(Growth),
}

/// G(m·k + r) = times·G(k) + slope·k + plus.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub times: i64,
    pub slope: i64,
    pub plus: i64,
}

impl Conjecture {
    /// The first kind of law that fits the whole sample, if that has one coordinate and is long enough.
    pub fn of(sample: &Sample) -> Option<Conjecture> {
        if sample.width > 1 || sample.size < LEAST_HEAPS {
            return None;
        }
        let law = match sample.progression() {
            Some(progression) => Regularity::Progression(progression),
            None => {
                let values = sample.entries.iter().map(|entry| entry.as_ref()?.value());
                let table: Vec<u32> = values.collect::<Option<_>>()?;
                find_recurrence(&table).or_else(|| find_factor_count(&table))?
            }
        };
        Some(Conjecture {
            of: sample.of,
            law,
            held_below: sample.size,
        })
    }

    /// The table's entry for any heap, as far as the law says.
    pub fn entry(&self, heap: &Int) -> Option<Entry<Int>> {
        let value = |value: Int| Some(Entry::Value(Nimber(value)));
        match &self.law {
            Regularity::Progression(Progression {
                cycle,
                saltus,
                start,
            }) => {
                let reduced = cycle.reduce(heap);
                Some(
                    start[reduced as usize]
                        .map(|value| (heap - reduced) / cycle.period * *saltus + value),
                )
            }
            Regularity::Recurrence(cases, start) => {
                // The value that is asked for is always total + weight·G(heap).
                let mut heap = heap.clone();
                let mut total = Int::ZERO;
                let mut weight = Int::ONE;
                while heap >= start.len().into() {
                    let Branch { times, slope, plus } = cases[&heap % cases.len()];
                    heap /= cases.len();
                    total += &weight * (&heap * slope + plus);
                    weight *= times;
                }
                value(total + weight * start[usize::try_from(heap).ok()?])
            }
            &Regularity::PrimeFactors { repeats, plus } => {
                value(count_factors(heap.try_into().ok()?, repeats, plus).into())
            }
            Regularity::Growth(_) => None,
        }
    }

    /// As [`Conjecture::entry`], but quick, for going through millions of heaps. It saturates.
    pub fn small_entry(&self, mut heap: u64) -> Option<Entry> {
        let entry = match &self.law {
            Regularity::Progression(Progression {
                cycle,
                saltus,
                start,
            }) => {
                let periods = heap.saturating_sub(cycle.preperiod) / cycle.period;
                start[(heap - periods * cycle.period) as usize]
                    .map(|value| i128::from(periods) * i128::from(*saltus) + i128::from(value))
            }
            Regularity::Recurrence(cases, start) => {
                // Each step at least halves the heap and at most doubles the weight, so nothing overflows.
                let mut total = 0;
                let mut weight = 1;
                while heap >= start.len() as u64 {
                    let Branch { times, slope, plus } = cases[(heap % cases.len() as u64) as usize];
                    heap /= cases.len() as u64;
                    total += weight * (i128::from(heap) * i128::from(slope) + i128::from(plus));
                    weight *= i128::from(times);
                }
                Entry::Value(Nimber(total + weight * i128::from(start[heap as usize])))
            }
            &Regularity::PrimeFactors { repeats, plus } => {
                Entry::Value(Nimber(count_factors(heap, repeats, plus).into()))
            }
            Regularity::Growth(_) => return None,
        };
        Some(entry.map(|value| value.try_into().unwrap_or(u32::MAX)))
    }

    /// The statement with how far it held, for answers that rest on it.
    pub fn caveat(&self, heap: &str, sides: &[Side]) -> String {
        format!(
            "Conjecture, which held below {}: {}",
            self.held_below,
            self.statement(heap, sides)
        )
    }

    /// The law as a sentence, in which the heap has this name.
    pub fn statement(&self, heap: &str, sides: &[Side]) -> String {
        match &self.law {
            Regularity::Progression(progression) => match self.of {
                Subject::Values => self.repeating_values_in_words(progression, heap),
                Subject::Outcomes => {
                    self.repeating_outcomes_in_words(progression.cycle, heap, sides)
                }
            },
            Regularity::Recurrence(branches, _) => {
                let equations = branches
                    .iter()
                    .enumerate()
                    .map(|(remainder, branch)| branch.equation(branches.len(), remainder));
                format!("For k from 1 up, {}.", list(equations, "and"))
            }
            Regularity::Growth(growth) => growth.statement(self.of),
            &Regularity::PrimeFactors { repeats, plus } => {
                let more = if plus > 0 {
                    format!("{plus} more than ")
                } else {
                    String::new()
                };
                let with = if repeats { "with" } else { "without" };
                format!(
                    "From heap 1 on, the nim-value is {more}the number of prime factors of {heap}, counted {with} repeats."
                )
            }
        }
    }

    fn repeating_values_in_words(&self, progression: &Progression, heap: &str) -> String {
        let repeating = Repeating {
            value: &|size: u64| self.entry(&size.into())?.value(),
            cycle: progression.cycle,
            saltus: &progression.saltus.into(),
        };
        repeating.words(heap, english::PLAIN)
    }

    /// Names the losing heaps of an impartial game where they have a short description, and else only the period.
    fn repeating_outcomes_in_words(&self, cycle: Cycle, heap: &str, sides: &[Side]) -> String {
        let outcome = |size| Some(self.small_entry(size)?.outcome(Side::Left));
        match Losses::new(&outcome, cycle) {
            Some(losses) if sides.len() == 1 => {
                format!("The player to move {}.", losses.words(heap, english::PLAIN))
            }
            _ => format!(
                "The outcomes repeat with period {} from heap {} on.",
                cycle.period, cycle.preperiod
            ),
        }
    }
}

impl Branch {
    /// The simplest branch that gives the table's value of each heap `modulus`·k + `remainder`, from k = 1 on.
    fn fitting(table: &[u32], modulus: usize, remainder: usize) -> Option<Branch> {
        for times in 0..=LARGEST_TIMES {
            for slope in 0..=LARGEST_SLOPE {
                let excess = |k: usize| {
                    i64::from(table[modulus * k + remainder])
                        - times * i64::from(table[k])
                        - slope * k as i64
                };
                let plus = excess(1);
                if (1..table.len() / modulus).all(|k| excess(k) == plus) {
                    return Some(Branch { times, slope, plus });
                }
            }
        }
        None
    }

    /// As text, such as `G(2k+1) = G(k)+1`.
    fn equation(&self, modulus: usize, remainder: usize) -> String {
        let mut terms = Vec::new();
        for (factor, symbol) in [(self.times, "G(k)"), (self.slope, "k"), (self.plus, "")] {
            match factor {
                0 => {}
                1 if !symbol.is_empty() => terms.push(symbol.to_string()),
                _ => terms.push(format!("{factor}{symbol}")),
            }
        }
        let value = if terms.is_empty() {
            "0".into()
        } else {
            terms.join("+").replace("+-", "-")
        };
        match remainder {
            0 => format!("G({modulus}k) = {value}"),
            _ => format!("G({modulus}k+{remainder}) = {value}"),
        }
    }
}

/// The recurrence with the least modulus that fits the table.
fn find_recurrence(table: &[u32]) -> Option<Regularity> {
    for modulus in 2..=LARGEST_MODULUS {
        let branches = (0..modulus).map(|remainder| Branch::fitting(table, modulus, remainder));
        if let Some(branches) = branches.collect() {
            let covered = table.len() / modulus * modulus;
            return Some(Regularity::Recurrence(branches, table[..covered].to_vec()));
        }
    }
    None
}

/// The value that [`Regularity::PrimeFactors`] gives to a heap. That of the empty heap is 0.
fn count_factors(heap: u64, repeats: bool, plus: u32) -> u32 {
    if heap == 0 {
        return 0;
    }
    let factors = prime_factors(heap);
    plus + factors.chunk_by(|a, b| !repeats && a == b).count() as u32
}

/// The law that the values count prime factors, if that fits the table.
fn find_factor_count(table: &[u32]) -> Option<Regularity> {
    let plus = table[1];
    for repeats in [true, false] {
        if (1..table.len()).all(|heap| table[heap] == count_factors(heap as u64, repeats, plus)) {
            return Some(Regularity::PrimeFactors { repeats, plus });
        }
    }
    None
}
