//! The tables of all k, from a few tables and the columns that repeat in them.

use super::{Description, Exam, Model, Verdict, Wording};
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::english::LISTED;
use crate::game::{Cond, Nimber, Outcome, Side};
use crate::int::Int;
use crate::limits::{Rejection, unproved};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The parameters k, k + q, k + 2q and so on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    pub k: u16,
    /// q, x, I, A and d of the [theorem](crate::theorems::pumping).
    pub step: u16,
    pub column: u16,
    pub row: u16,
    pub slope: u16,
    pub offset: i16,
}

/// The table of one k, at least to the end of its first period.
#[derive(Debug)]
pub struct Sheet {
    pub cycle: Cycle,
    pub table: Vec<u8>,
}

/// An entry is a nim-value, or an outcome: bit 0 if Left wins moving first, and bit 1 if Right does.
#[derive(Debug)]
pub struct Pumped {
    pub of: Subject,
    pub classes: Vec<(Class, Sheet)>,
    pub singles: BTreeMap<u16, Sheet>,
}

impl Pumped {
    pub fn class_of(&self, k: &Int) -> Option<&(Class, Sheet)> {
        self.classes
            .iter()
            .find(|(class, _)| *k >= class.k.into() && k % class.step == class.k % class.step)
    }

    fn entry(&self, state: &[Int]) -> Option<u8> {
        let [heap, k] = state else { return None };
        let Some((class, sheet)) = self.class_of(k) else {
            let sheet = self.singles.get(&k.try_into().ok()?)?;
            return Some(sheet.table[sheet.cycle.reduce(heap) as usize]);
        };
        let (start, period) = (k * class.row, k * class.slope + class.offset);
        let heap = if *heap < start {
            heap.clone()
        } else {
            (heap - &start) % period + start
        };
        let (row, column, added) = (&heap / k, &heap % k, k - class.k);
        let column = match &column - class.column {
            before if before < Int::ZERO => column,
            within if within < added => Int::from(within % class.step) + class.column,
            _ => column - added,
        };
        Some(sheet.table[usize::try_from(row * class.k + column).ok()?])
    }

    /// A line for each class, and one for each k outside them.
    fn periods(&self, k: &str) -> Vec<String> {
        let times = |factor: u16| {
            if factor == 1 {
                k.into()
            } else {
                format!("{factor}*{k}")
            }
        };
        let class = |(class, _): &(Class, Sheet)| {
            let period = match (class.slope, class.offset) {
                (0, offset) => offset.to_string(),
                (slope, 0) => times(slope),
                (slope, offset) => format!("{}{offset:+}", times(slope)),
            };
            let start = if class.row == 0 {
                "0".into()
            } else {
                times(class.row)
            };
            format!(
                "If {k} is {} plus a multiple of {} from 0 up: a period is {period}, from heap {start} on.",
                class.k, class.step
            )
        };
        let single = |(own, Sheet { cycle, .. }): (&u16, &Sheet)| {
            format!(
                "If {k} is {own}: a period is {}, from heap {} on.",
                cycle.period, cycle.preperiod
            )
        };
        let mut lines = Vec::from_iter(self.classes.iter().map(class));
        match self.singles.last_key_value() {
            Some((last, _)) if lines.len() + self.singles.len() > LISTED / 2 => lines.push(
                format!("Each other {k} is at most {last}. The certificate gives its period."),
            ),
            _ => lines.extend(self.singles.iter().map(single)),
        }
        lines
    }
}

fn no_formula() -> Rejection {
    unproved("the theorem has tables, and no formula to compare the claim with")
}

impl Model for Pumped {
    fn has_values(&self) -> bool {
        self.of == Subject::Values
    }

    fn outcome(&self, state: &[Int], mover: Side) -> Option<Outcome> {
        let entry = self.entry(state)?;
        Some(Outcome::lost_if(if self.has_values() {
            entry == 0
        } else {
            entry >> mover as u8 & 1 == 0
        }))
    }

    fn value(&self, state: &[Int]) -> Option<Nimber> {
        self.entry(state)
            .filter(|_| self.has_values())
            .map(|entry| Nimber(entry.into()))
    }

    fn refute_losing(&self, _: &Exam, _: Side, _: &Cond) -> Verdict {
        Err(no_formula())
    }

    fn refute_relation(&self, _: &Exam, _: &Cond) -> Verdict {
        Err(no_formula())
    }

    fn describe(&self, &Wording { game, of, .. }: &Wording) -> Option<Description> {
        let (k, what) = (
            game.names()[1],
            if of == Subject::Values {
                "nim-values"
            } else {
                "outcomes"
            },
        );
        let mut lines = self.periods(k);
        if lines.len() > LISTED {
            lines = vec![format!(
                "The certificate gives the periods, in {} classes.",
                self.classes.len()
            )];
        }
        let opening = format!(
            "The {what} repeat, with a period that is linear in {k} on each of these classes:"
        );
        Some(Description {
            words: [vec![opening], lines].concat().join("\n"),
            formula: None,
            premise: None,
        })
    }
}
