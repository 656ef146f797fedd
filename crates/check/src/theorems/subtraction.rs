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
/// So many entries are computed at a time, so that the meter and the comparisons are paid for seldom.
const CHUNK: usize = 1 << 14;
/// Counting costs by the range, and a set of bits by the amount. So bits serve while ranges are this short on average.
const SHORT_RANGE: usize = 4;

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
        let mut ranges = Vec::new();
        for side_takes in &takes[..game.sides().len()] {
            ranges.push(small_ranges(side_takes, meter)?);
        }
        let most_taken = ranges
            .iter()
            .flatten()
            .map(|range| range.high)
            .max()
            .unwrap_or(1);
        let cost = 4 + 2 * ranges.iter().map(Vec::len).sum::<usize>() as u64;
        let heaps = preperiod
            .saturating_add(period)
            .saturating_add(most_taken as u64);
        meter.afford(heaps.saturating_mul(cost))?;

        let cycle = Cycle { period, preperiod };
        let mut repetition = Repetition::new(cycle, most_taken);
        let mut sequence = Sequence::new(ranges, of, game.convention);
        let mut table = None;
        if meter.limits.keep_table || cycle.end() <= SHORT_TABLE {
            table = Some(sequence.empty_table(heaps, meter)?);
        }
        let mut recent = Vec::new();
        while repetition.missing() > 0 {
            let count = repetition.missing().min(CHUNK as u64) as usize;
            meter.spend(count as u64 * cost)?;
            if recent.len() > 2 * most_taken + CHUNK {
                recent.drain(..recent.len() - most_taken - 1);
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

/// The amounts from `low` to `high`, with both ends.
#[derive(Clone, Copy)]
struct AmountRange {
    low: usize,
    high: usize,
}

impl AmountRange {
    fn count(&self) -> usize {
        self.high - self.low + 1
    }
}

/// One player's ranges in machine words, if there is room to keep as many entries as each amount.
fn small_ranges(takes: &Takes, meter: &Meter) -> Result<Vec<AmountRange>, Rejection> {
    let small = |amount: &Int| meter.room(u64::try_from(amount).unwrap_or(u64::MAX), 16);
    takes
        .iter()
        .map(|(low, high)| {
            Ok(AmountRange {
                low: small(low)?,
                high: small(high)?,
            })
        })
        .collect()
}

/// Computes f heap by heap. An outcome has bit 0 if Left wins moving first, and bit 1 if Right does.
struct Sequence {
    /// For each player, the ranges of amounts.
    ranges: Vec<Vec<AmountRange>>,
    of: Subject,
    convention: Convention,
    /// For each player, how many options of the current heap have each entry.
    counts: Vec<Vec<usize>>,
    /// No smaller entry is missing from the options.
    mex: usize,
}

impl Sequence {
    fn new(ranges: Vec<Vec<AmountRange>>, of: Subject, convention: Convention) -> Sequence {
        let mut sequence = Sequence {
            ranges,
            of,
            convention,
            counts: Vec::new(),
            mex: 0,
        };
        sequence.counts = vec![vec![0; sequence.largest_entry() + 1]; sequence.ranges.len()];
        sequence
    }

    /// A nim-value is at most the number of moves, and an outcome has two bits.
    fn largest_entry(&self) -> usize {
        match self.of {
            Subject::Values => self.ranges[0].iter().map(AmountRange::count).sum(),
            Subject::Outcomes => 3,
        }
    }

    /// A table with room for so many entries, in bytes if they fit.
    fn empty_table(&self, heaps: u64, meter: &Meter) -> Result<Stored, Rejection> {
        if self.largest_entry() < 256 {
            Ok(Stored::Narrow(Vec::with_capacity(meter.room(heaps, 1)?)))
        } else {
            Ok(Stored::Wide(Vec::with_capacity(meter.room(heaps, 4)?)))
        }
    }

    /// Appends entries. `recent` holds all the entries so far, or more than the last k.
    fn extend(&mut self, recent: &mut Vec<u32>, count: usize) {
        let from = recent.len();
        recent.resize(from + count, 0);
        let moves: usize = self.ranges.iter().flatten().map(AmountRange::count).sum();
        if self.ranges.len() == 1 && moves < 64 && moves <= SHORT_RANGE * self.ranges[0].len() {
            self.fill_by_bits(recent, from);
        } else {
            self.fill_by_counts(recent, from);
        }
    }

    /// Computes the entries from `from` on in an impartial game, with the options of a heap as the bits of one word.
    fn fill_by_bits(&self, recent: &mut [u32], from: usize) {
        let amounts: Vec<usize> = self.ranges[0]
            .iter()
            .flat_map(|range| range.low..=range.high)
            .collect();
        for heap in from..recent.len() {
            let legal = amounts.iter().filter(|&&taken| taken <= heap);
            let options = legal.fold(0u64, |seen, taken| seen | 1 << recent[heap - taken]);
            recent[heap] = match self.of {
                Subject::Values => options.trailing_ones(),
                Subject::Outcomes => {
                    3 * self.convention.outcome(options != 0, options & 1 == 1) as u32
                }
            };
        }
    }

    /// Computes the entries from `from` on. From one heap to the next, each range gains one option and loses one.
    fn fill_by_counts(&mut self, recent: &mut [u32], from: usize) {
        for heap in from..recent.len() {
            for (ranges, counts) in self.ranges.iter().zip(&mut self.counts) {
                for &AmountRange { low, high } in
                    ranges.iter().take_while(|range| range.low <= heap)
                {
                    counts[recent[heap - low] as usize] += 1;
                    if heap > high {
                        let gone = recent[heap - high - 1] as usize;
                        counts[gone] -= 1;
                        if counts[gone] == 0 {
                            self.mex = self.mex.min(gone);
                        }
                    }
                }
            }
            recent[heap] = match self.of {
                Subject::Values => self.counted_mex(),
                Subject::Outcomes => self.counted_outcome(),
            };
        }
    }

    /// The least value that none of the counted options has.
    fn counted_mex(&mut self) -> u32 {
        self.mex += self.counts[0][self.mex..]
            .iter()
            .take_while(|&&count| count > 0)
            .count();
        self.mex as u32
    }

    /// The outcome of a heap with the counted options.
    fn counted_outcome(&self) -> u32 {
        // A player wins by moving to a heap that nobody, or only that player, wins moving first.
        let wins = |counts: &[usize], player_bit: usize| {
            self.convention
                .outcome(counts != [0; 4], counts[0] + counts[player_bit] > 0) as u32
        };
        wins(&self.counts[0], 1) + 2 * wins(&self.counts[self.counts.len() - 1], 2)
    }
}
