//! **Finite subtraction games.** Let k be the most that one move takes. If f(n + p) = f(n) for n0 ≤ n < n0 + k, then
//! it holds for all n ≥ n0. Here f is the nim-value, or one heap's outcome in normal, misère or partizan play.
//!
//! From heap k on every move is legal, so f(n) is a fixed function of the k entries before it. For the same reason
//! a divisor d of p is a period exactly when the windows at n0 and n0 + d agree. (Winning Ways, chapter 4.)

use super::Theorem;
use super::repetition::Repetition;
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::{Convention, HeapRules, Shape, Takes};
use crate::int::{Int, decimal};
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::periodic::{Periodic, Stored};
use serde::{Deserialize, Serialize};

/// A table up to this length is always kept. Otherwise memory grows with k alone.
const SHORT_TABLE: u64 = 1 << 22;
const CHUNK: usize = 1 << 14;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SubtractionProof {
    pub of: Subject,
    #[serde(with = "decimal")]
    pub period: u64,
    #[serde(with = "decimal")]
    pub preperiod: u64,
}

impl Theorem for SubtractionProof {
    type Model = Periodic;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Periodic, Rejection> {
        let Shape::Subtraction(takes) = Shape::within(game, meter)? else {
            return Err(uncovered());
        };
        let &SubtractionProof {
            of,
            period,
            preperiod,
        } = self;
        require(period >= 1, "a period is at least 1")?;
        require(
            of == Subject::Outcomes || game.has_values(),
            "the game has no nim-values",
        )?;
        let amount = |x: &Int| meter.room(u64::try_from(x).unwrap_or(u64::MAX), 16);
        let ranges = |takes: &Takes| -> Result<Vec<_>, _> {
            takes
                .iter()
                .map(|(a, b)| Ok((amount(a)?, amount(b)?)))
                .collect()
        };
        let takes: Vec<Vec<(usize, usize)>> = takes[..game.sides().len()]
            .iter()
            .map(ranges)
            .collect::<Result<_, _>>()?;
        let k = takes
            .iter()
            .flatten()
            .map(|&(_, high)| high)
            .max()
            .unwrap_or(1);
        let cost = 4 + 2 * takes.iter().map(Vec::len).sum::<usize>() as u64;
        let heaps = preperiod.saturating_add(period).saturating_add(k as u64);
        meter.afford(heaps.saturating_mul(cost))?;

        let cycle = Cycle { period, preperiod };
        let mut repetition = Repetition::new(cycle, k);
        let mut sequence = Sequence::new(takes, of, game.convention);
        let mut table = match meter.limits.keep_table || cycle.end() <= SHORT_TABLE {
            false => None,
            true if sequence.largest() < 256 => {
                Some(Stored::Narrow(Vec::with_capacity(meter.room(heaps, 1)?)))
            }
            true => Some(Stored::Wide(Vec::with_capacity(meter.room(heaps, 4)?))),
        };
        let mut recent = Vec::new();
        while repetition.missing() > 0 {
            let count = repetition.missing().min(CHUNK as u64) as usize;
            meter.spend(count as u64 * cost)?;
            if recent.len() > 2 * k + CHUNK {
                recent.drain(..recent.len() - k - 1);
            }
            sequence.extend(&mut recent, count);
            let fresh = &recent[recent.len() - count..];
            repetition.add(fresh);
            match &mut table {
                Some(Stored::Narrow(table)) => table.extend(fresh.iter().map(|&entry| entry as u8)),
                Some(Stored::Wide(table)) => table.extend_from_slice(fresh),
                None => {}
            }
        }
        repetition.confirm()?;
        Ok(Periodic::new(of, cycle, table))
    }
}

struct Sequence {
    /// For each player, the ranges of amounts.
    takes: Vec<Vec<(usize, usize)>>,
    of: Subject,
    convention: Convention,
    /// For each player, how many options of the current heap have each entry.
    counts: Vec<Vec<usize>>,
    /// No smaller entry is missing from the options.
    mex: usize,
}

impl Sequence {
    fn new(takes: Vec<Vec<(usize, usize)>>, of: Subject, convention: Convention) -> Sequence {
        let mut sequence = Sequence {
            takes,
            of,
            convention,
            counts: Vec::new(),
            mex: 0,
        };
        sequence.counts = vec![vec![0; sequence.largest() + 1]; sequence.takes.len()];
        sequence
    }

    /// A nim-value is at most the number of moves.
    fn largest(&self) -> usize {
        if self.of == Subject::Values {
            self.takes[0].iter().map(|(low, high)| high - low + 1).sum()
        } else {
            3
        }
    }

    /// Appends entries. `recent` holds all the entries so far, or more than the last k.
    fn extend(&mut self, recent: &mut Vec<u32>, count: usize) {
        let (from, to) = (recent.len(), recent.len() + count);
        recent.resize(to, 0);
        let moves: usize = self
            .takes
            .iter()
            .flatten()
            .map(|(low, high)| high - low + 1)
            .sum();
        if self.takes.len() == 1 && moves < 64 && moves <= 4 * self.takes[0].len() {
            let amounts: Vec<usize> = self.takes[0]
                .iter()
                .flat_map(|&(low, high)| low..=high)
                .collect();
            for n in from..to {
                let options = amounts
                    .iter()
                    .filter(|&&t| t <= n)
                    .fold(0u64, |seen, t| seen | 1 << recent[n - t]);
                recent[n] = match self.of {
                    Subject::Values => options.trailing_ones(),
                    Subject::Outcomes => {
                        3 * self.convention.outcome(options != 0, options & 1 == 1) as u32
                    }
                };
            }
            return;
        }
        for n in from..to {
            for (ranges, counts) in self.takes.iter().zip(&mut self.counts) {
                for &(low, high) in ranges.iter().take_while(|&&(low, _)| low <= n) {
                    counts[recent[n - low] as usize] += 1;
                    if n > high {
                        let gone = recent[n - high - 1] as usize;
                        counts[gone] -= 1;
                        self.mex = if counts[gone] == 0 {
                            self.mex.min(gone)
                        } else {
                            self.mex
                        };
                    }
                }
            }
            recent[n] = if self.of == Subject::Values {
                self.mex += self.counts[0][self.mex..]
                    .iter()
                    .take_while(|&&count| count > 0)
                    .count();
                self.mex as u32
            } else {
                // A player wins by moving to a heap that nobody, or only that player, wins moving first.
                let wins = |counts: &[usize], own: usize| {
                    self.convention
                        .outcome(counts != [0; 4], counts[0] + counts[own] > 0)
                        as u32
                };
                wins(&self.counts[0], 1) + 2 * wins(&self.counts[self.counts.len() - 1], 2)
            };
        }
    }
}
