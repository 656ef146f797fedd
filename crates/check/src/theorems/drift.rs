//! **Drifting stripes.** Let the amounts be constants up to W, and one amount K = k + e ≥ W. The *window* of a heap is the word of
//! the entries of the K heaps before it, with `-` for a heap below 0. The heap's entry is one function of the window's first
//! letter and its last W. So the table is made by a queue: read the first letter, drop it, and write the new entry at the end.
//!
//! If reading a text leaves the last W letters as they were, then each further copy of it writes the same again. So a
//! [stripe](crate::stripes) can be read at once, however often it repeats. That makes one calculation do for all k = k₀ + q·t.
//!
//! The certificate gives *stages*. A stage has J ≥ 1 rounds, j = 0 to J − 1, and a round has some steps. A step gives a window, whose
//! counts are linear in t and j, and the stripes at its start that are to be read. The checker verifies that:
//!
//! 1. the first window is K times `-`, and no count is negative in any round;
//! 2. each step leaves the window of the next, also from one round to the next, and from one stage to the next;
//! 3. the last stage leaves the first window of a stage that the certificate names;
//! 4. the length of what a round reads is at least 1, and does not depend on j.
//!
//! By induction these are the true windows, and what the steps write is the table. Equal windows have equal futures, so the table
//! repeats from the named stage on. J and the length of a round are linear in t, so period and preperiod are at most quadratic.

use super::linear_takes::LinearTakes;
use crate::claim::Subject;
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::drifting::{Drifting, Rounds, ZERO};
use crate::stripes::{self, Count, Stripe, Striped};
use serde::{Deserialize, Serialize};

/// The letter for a heap below 0.
pub const NO_HEAP: &str = "-";
/// The most letters in the texts of one class.
const MAX_LETTERS: usize = 1 << 24;

/// The parameters k, k + q, k + 2q and so on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drift {
    pub k: u16,
    /// q
    pub step: u16,
    pub stages: Vec<Stage>,
    /// The index of the stage that follows the last.
    pub again: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    /// J
    pub rounds: Count,
    pub steps: Vec<Step>,
}

/// A window, in two parts. The last stripe is written once, and has at least W letters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub read: Vec<Stripe>,
    pub rest: Vec<Stripe>,
}

impl Step {
    pub fn window(&self) -> Vec<Stripe> {
        [&self.read[..], &self.rest].concat()
    }
}

/// The rule by which the table of such a family is written.
pub struct Queue<'a> {
    amounts: &'a LinearTakes,
    of: Subject,
    /// W
    pub reach: usize,
    /// e
    pub excess: i64,
}

impl<'a> Queue<'a> {
    /// `None` unless the amounts are constants and one k + e.
    pub fn new(amounts: &'a LinearTakes, of: Subject) -> Option<Queue<'a>> {
        let all = amounts.sides().concat();
        let excess = all.iter().find(|amount| amount.rows == 1)?.columns;
        let mut reach = 1;
        for amount in all {
            match amount.rows {
                0 => reach = reach.max(amount.columns as usize),
                1 if amount.columns == excess => {}
                _ => return None,
            }
        }
        Some(Queue {
            amounts,
            of,
            reach,
            excess,
        })
    }

    /// What is written while this text is read. `recent` are the last W letters, before and after.
    pub fn write(&self, recent: &mut Vec<u8>, text: &str) -> String {
        for first in text.bytes() {
            let options_of = |side: usize| {
                let mut options = 0;
                for amount in &self.amounts.sides()[side] {
                    let letter = if amount.rows == 1 {
                        first
                    } else {
                        recent[recent.len() - amount.columns as usize]
                    };
                    // `-` is before the letter for 0, and so gives no bit.
                    options |= 1u64
                        .checked_shl(letter.wrapping_sub(ZERO).into())
                        .unwrap_or(0);
                }
                options
            };
            recent.push(ZERO + self.amounts.entry(self.of, options_of));
        }
        let written = recent[self.reach..]
            .iter()
            .copied()
            .map(char::from)
            .collect();
        recent.drain(..text.len());
        written
    }

    /// What a step writes.
    fn take(&self, step: &Step, meter: &Meter) -> Result<Vec<Stripe>, Rejection> {
        let last = step
            .rest
            .last()
            .filter(|Stripe(text, count)| *count == Count::ONE && text.len() >= self.reach);
        require(
            last.is_some(),
            "a window does not end in enough plain letters",
        )?;
        let last = last.map_or(&[][..], |Stripe(text, _)| text.as_bytes());
        let mut recent = last[last.len() - self.reach..].to_vec();
        let amounts: usize = self.amounts.sides().iter().map(Vec::len).sum();
        let mut written = Vec::new();
        for Stripe(text, count) in &step.read {
            meter.spend((text.len() * (4 + amounts) + self.reach) as u64)?;
            let before = recent.clone();
            written.push(Stripe(self.write(&mut recent, text), *count));
            require(
                *count == Count::ONE || recent == before,
                "the copies of a stripe are not read alike",
            )?;
        }
        Ok(written)
    }
}

fn require_same(left: &[Stripe], wanted: &[Stripe], meter: &Meter) -> Result<(), Rejection> {
    require(
        Striped::of(left, meter)? == Striped::of(wanted, meter)?,
        "a step does not leave the next window",
    )
}

impl Stage {
    /// The window with which a round starts.
    fn window_at(&self, j: Count) -> Vec<Stripe> {
        stripes::with_j(&self.steps[0].window(), j)
    }

    /// Checks the steps, and that the last round leaves the window `next`.
    fn verify(&self, queue: &Queue, next: &[Stripe], meter: &Meter) -> Result<Rounds, Rejection> {
        require(self.rounds.is_at_least(1), "a stage has no round")?;
        let last_round = self.rounds.plus(-1, Count::ONE);
        let mut word = Vec::new();
        let mut left = self.window_at(Count::J);
        for step in &self.steps {
            // A count is linear in j, so it is least in the first round or in the last.
            let is_natural = |Stripe(_, count): &Stripe| {
                [Count::of(0), last_round]
                    .iter()
                    .all(|&j| count.with_j(j).is_at_least(0))
            };
            require(
                step.window().iter().all(is_natural),
                "a count may be negative",
            )?;
            require_same(&left, &step.window(), meter)?;
            let written = queue.take(step, meter)?;
            left = [&step.rest[..], &written].concat();
            word.extend(written);
        }
        if self.rounds != Count::ONE {
            require_same(&left, &self.window_at(Count::J.plus(1, Count::ONE)), meter)?;
        }
        require_same(&stripes::with_j(&left, last_round), next, meter)?;
        require(
            stripes::length(&word).is_at_least(1),
            "a round may read nothing, or its length changes",
        )?;
        Ok(Rounds {
            count: self.rounds,
            word,
        })
    }
}

impl Drift {
    pub(super) fn verify(
        &self,
        amounts: &LinearTakes,
        of: Subject,
        meter: &Meter,
    ) -> Result<Drifting, Rejection> {
        let queue = Queue::new(amounts, of).ok_or_else(uncovered)?;
        self.require_well_formed()?;
        let first = self.stages[0].window_at(Count::of(0));
        let length = Count {
            constant: i64::from(self.k) + queue.excess,
            per_t: self.step.into(),
            per_j: 0,
        };
        let is_blank = first
            .iter()
            .all(|Stripe(text, _)| text.trim_matches('-').is_empty());
        require(
            is_blank && stripes::length(&first) == length,
            "the first window is not that of heap 0",
        )?;

        let mut stages = Vec::new();
        for (index, stage) in self.stages.iter().enumerate() {
            let next = self
                .stages
                .get(index + 1)
                .unwrap_or(&self.stages[self.again]);
            stages.push(stage.verify(&queue, &next.window_at(Count::of(0)), meter)?);
        }
        Ok(Drifting {
            k: self.k,
            step: self.step,
            stages,
            again: self.again,
        })
    }

    fn require_well_formed(&self) -> Result<(), Rejection> {
        let has_steps = self.stages.iter().all(|stage| !stage.steps.is_empty());
        require(
            self.step >= 1 && self.again < self.stages.len() && has_steps,
            "a class lacks its step, a stage or a window",
        )?;
        let mut letters = 0;
        for step in self.stages.iter().flat_map(|stage| &stage.steps) {
            for Stripe(text, _) in step.read.iter().chain(&step.rest) {
                letters += 1 + text.len();
                require(
                    text.is_ascii() && letters <= MAX_LETTERS,
                    "the windows are too long, or not in ASCII",
                )?;
            }
        }
        Ok(())
    }
}
