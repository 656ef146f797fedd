//! The tables of all k, from a few tables and the columns that repeat in them.

use super::drifting::Drifting;
use super::{ClaimContext, Description, Model, Verdict, Wording};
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
    /// q of the [theorem](crate::theorems::pumping): how many columns repeat.
    pub step: u16,
    /// x, the first of those columns.
    pub column: u16,
    /// I, the row from which the period holds.
    pub row: u16,
    /// A, in the period A·k + d.
    pub slope: u16,
    /// d
    pub offset: i16,
}

impl Class {
    /// Where the table of the class's first k has the entry of this heap, for a k of the class.
    fn place(&self, heap: &Int, k: &Int) -> Option<usize> {
        let start = k * self.row;
        let period = k * self.slope + self.offset;
        let heap = if *heap < start {
            heap.clone()
        } else {
            (heap - &start) % period + start
        };
        let row = &heap / k;
        let column = &heap % k;
        let added_columns = k - self.k;
        let column = match &column - self.column {
            before if before < Int::ZERO => column,
            within if within < added_columns => Int::from(within % self.step) + self.column,
            _ => column - added_columns,
        };
        usize::try_from(row * self.k + column).ok()
    }

    /// The class and its period, for a parameter called `k`.
    fn sentence(&self, k: &str) -> String {
        let times = |factor: u16| {
            if factor == 1 {
                k.into()
            } else {
                format!("{factor}*{k}")
            }
        };
        let period = match (self.slope, self.offset) {
            (0, offset) => offset.to_string(),
            (slope, 0) => times(slope),
            (slope, offset) => format!("{}{offset:+}", times(slope)),
        };
        let start = if self.row == 0 {
            "0".into()
        } else {
            times(self.row)
        };
        format!(
            "If {k} is {} plus a multiple of {} from 0 up: a period is {period}, from heap {start} on.",
            self.k, self.step
        )
    }
}

/// The table of one k, at least to the end of its first period.
#[derive(Debug)]
pub struct MemberTable {
    pub cycle: Cycle,
    pub table: Vec<u8>,
}

/// An entry is a nim-value, or an outcome: bit 0 if Left wins moving first, and bit 1 if Right does.
#[derive(Debug)]
pub struct Pumped {
    pub of: Subject,
    pub classes: Vec<(Class, MemberTable)>,
    pub drifts: Vec<Drifting>,
    pub singles: BTreeMap<u16, MemberTable>,
}

impl Pumped {
    /// The first class that holds this k, with its table.
    fn class_of(&self, k: &Int) -> Option<&(Class, MemberTable)> {
        self.classes
            .iter()
            .find(|(class, _)| *k >= class.k.into() && k % class.step == class.k % class.step)
    }

    /// The entry of a heap and a k, from the table of its class or else from that of k itself.
    fn entry(&self, state: &[Int]) -> Option<u8> {
        let [heap, k] = state else { return None };
        if let Some((class, first)) = self.class_of(k) {
            return Some(first.table[class.place(heap, k)?]);
        }
        if let Some(entry) = self.drifts.iter().find_map(|drift| drift.entry(heap, k)) {
            return Some(entry);
        }
        let single = self.singles.get(&k.try_into().ok()?)?;
        Some(single.table[single.cycle.reduce(heap) as usize])
    }

    /// A line for each class and, if they are few, one for each k outside them.
    fn period_lines(&self, k: &str) -> Vec<String> {
        let mut lines = Vec::from_iter(self.classes.iter().map(|(class, _)| class.sentence(k)));
        lines.extend(self.drifts.iter().map(|drift| drift.sentence(k)));
        if let Some((last, _)) = self.singles.last_key_value()
            && lines.len() + self.singles.len() > LISTED / 2
        {
            lines.push(format!(
                "Each other {k} is at most {last}. The certificate gives its period."
            ));
            return lines;
        }
        for (number, single) in &self.singles {
            let Cycle { period, preperiod } = single.cycle;
            lines.push(format!(
                "If {k} is {number}: a period is {period}, from heap {preperiod} on."
            ));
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
        let is_lost = match self.of {
            Subject::Values => entry == 0,
            Subject::Outcomes => entry >> mover as u8 & 1 == 0,
        };
        Some(Outcome::lost_if(is_lost))
    }

    fn value(&self, state: &[Int]) -> Option<Nimber> {
        if !self.has_values() {
            return None;
        }
        self.entry(state).map(|entry| Nimber(entry.into()))
    }

    fn refute_losing(&self, _: &ClaimContext, _: Side, _: &Cond) -> Verdict {
        Err(no_formula())
    }

    fn refute_relation(&self, _: &ClaimContext, _: &Cond) -> Verdict {
        Err(no_formula())
    }

    fn describe(&self, &Wording { game, of, .. }: &Wording) -> Option<Description> {
        let k = game.names()[1];
        let what = match of {
            Subject::Values => "nim-values",
            Subject::Outcomes => "outcomes",
        };
        let mut lines = self.period_lines(k);
        if lines.len() > LISTED {
            lines = vec![format!(
                "The certificate gives the periods, in {} classes.",
                self.classes.len() + self.drifts.len()
            )];
        }
        let growth = if self.drifts.is_empty() {
            "linear"
        } else {
            "at most quadratic"
        };
        let opening = format!(
            "The {what} repeat, with a period that is {growth} in {k} on each of these classes:"
        );
        lines.insert(0, opening);
        Some(Description::in_words(lines.join("\n")))
    }
}
