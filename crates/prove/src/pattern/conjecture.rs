//! Patterns that hold throughout a table and that nothing here can prove.

use super::growth::Growth;
use super::sample::{Progression, Sample};
use lastmove_check::{Int, Losses, Nimber, Repeating, Side, Subject, english, list};
use lastmove_rules::primes::prime_factors;
use lastmove_tables::heaps::entry::Entry;

/// A shorter table suggests too much.
pub const LEAST_HEAPS: usize = 512;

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
    pub fn of(sample: &Sample) -> Option<Conjecture> {
        if sample.width > 1 || sample.size < LEAST_HEAPS {
            return None;
        }
        let of_values = || {
            let table = sample
                .entries
                .iter()
                .map(|entry| entry.as_ref()?.value())
                .collect::<Option<Vec<u32>>>()?;
            recurrence(&table).or_else(|| by_factors(&table))
        };
        let law = sample
            .progression()
            .map(Regularity::Progression)
            .or_else(of_values)?;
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
                let (mut heap, mut total, mut weight) = (heap.clone(), Int::ZERO, Int::ONE);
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
                let (mut total, mut weight) = (0, 1);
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

    /// For answers that rest on it.
    pub fn caveat(&self, heap: &str, sides: &[Side]) -> String {
        format!(
            "Conjecture, which held below {}: {}",
            self.held_below,
            self.statement(heap, sides)
        )
    }

    pub fn statement(&self, heap: &str, sides: &[Side]) -> String {
        match &self.law {
            Regularity::Progression(Progression { cycle, saltus, .. })
                if self.of == Subject::Values =>
            {
                let (value, saltus) = (&|n: u64| self.entry(&n.into())?.value(), &(*saltus).into());
                Repeating {
                    value,
                    cycle: *cycle,
                    saltus,
                }
                .words(heap, english::PLAIN)
            }
            Regularity::Progression(Progression { cycle, .. }) => {
                let losses =
                    Losses::new(&|n| Some(self.small_entry(n)?.outcome(Side::Left)), *cycle)
                        .filter(|_| sides.len() == 1);
                losses.map_or(
                    format!(
                        "The outcomes repeat with period {} from heap {} on.",
                        cycle.period, cycle.preperiod
                    ),
                    |losses| format!("The player to move {}.", losses.words(heap, english::PLAIN)),
                )
            }
            Regularity::Recurrence(cases, _) => {
                let case = |(rest, Branch { times, slope, plus }): (usize, &Branch)| {
                    let terms = [(times, "G(k)"), (slope, "k"), (plus, "")]
                        .into_iter()
                        .filter(|(factor, _)| **factor != 0);
                    let terms: Vec<String> = terms
                        .map(|(factor, term)| {
                            if *factor == 1 && !term.is_empty() {
                                term.into()
                            } else {
                                format!("{factor}{term}")
                            }
                        })
                        .collect();
                    let rest = if rest > 0 {
                        format!("+{rest}")
                    } else {
                        String::new()
                    };
                    format!(
                        "G({}k{rest}) = {}",
                        cases.len(),
                        if terms.is_empty() {
                            "0".into()
                        } else {
                            terms.join("+").replace("+-", "-")
                        }
                    )
                };
                format!(
                    "For k from 1 up, {}.",
                    list(cases.iter().enumerate().map(case), "and")
                )
            }
            Regularity::Growth(growth) => growth.statement(self.of),
            Regularity::PrimeFactors { repeats, plus } => {
                let more = if *plus > 0 {
                    format!("{plus} more than ")
                } else {
                    String::new()
                };
                format!(
                    "From heap 1 on, the nim-value is {more}the number of prime factors of {heap}, counted {} repeats.",
                    if *repeats { "with" } else { "without" }
                )
            }
        }
    }
}

fn recurrence(table: &[u32]) -> Option<Regularity> {
    let case = |modulus: usize, rest: usize| {
        let gap = |k: usize, times: i64, slope: i64| {
            i64::from(table[modulus * k + rest]) - times * i64::from(table[k]) - slope * k as i64
        };
        let mut cases = (0..=2).flat_map(|times| {
            (0..=4).map(move |slope| Branch {
                times,
                slope,
                plus: gap(1, times, slope),
            })
        });
        cases.find(|case| {
            (1..table.len() / modulus).all(|k| gap(k, case.times, case.slope) == case.plus)
        })
    };
    (2..=6).find_map(|modulus| {
        Some(Regularity::Recurrence(
            (0..modulus)
                .map(|rest| case(modulus, rest))
                .collect::<Option<_>>()?,
            table[..table.len() / modulus * modulus].to_vec(),
        ))
    })
}

fn count_factors(heap: u64, repeats: bool, plus: u32) -> u32 {
    if heap == 0 {
        0
    } else {
        plus + prime_factors(heap)
            .chunk_by(|a, b| !repeats && a == b)
            .count() as u32
    }
}

fn by_factors(table: &[u32]) -> Option<Regularity> {
    let holds = |&repeats: &bool| {
        (1..table.len()).all(|heap| table[heap] == count_factors(heap as u64, repeats, table[1]))
    };
    [true, false]
        .into_iter()
        .find(holds)
        .map(|repeats| Regularity::PrimeFactors {
            repeats,
            plus: table[1],
        })
}
