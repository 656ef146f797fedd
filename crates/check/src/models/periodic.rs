//! A sequence that is proved to repeat, with the heaps up to the end of its first period.

use super::{ClaimContext, Model, NOT_LEAST, Verdict, residues};
use crate::automata::{Dfa, Space};
use crate::claim::{Period, Subject};
use crate::cycle::Cycle;
use crate::digits::Digits;
use crate::game::{Cond, Linear, Nimber, Outcome, Relation, Side};
use crate::int::Int;
use crate::limits::{Rejection, require};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// A table, in bytes if its entries fit.
#[derive(Debug)]
pub(crate) enum Stored {
    Narrow(Vec<u8>),
    Wide(Vec<u32>),
}

/// An entry is a nim-value, or an outcome: bit 0 if Left wins moving first, and bit 1 if Right does.
#[derive(Debug)]
pub struct Periodic {
    of: Subject,
    cycle: Cycle,
    table: Option<Stored>,
    /// All the losing heaps, ascending, if they are known without the table.
    losing: Option<Vec<u64>>,
    outcome_cycle: OnceLock<Cycle>,
}

impl Periodic {
    /// The cycle must be the least. The table, if it is kept, goes at least to the cycle's end.
    pub(crate) fn new(of: Subject, cycle: Cycle, table: Option<Stored>) -> Periodic {
        Periodic {
            of,
            cycle,
            table,
            losing: None,
            outcome_cycle: OnceLock::new(),
        }
    }

    /// With a list of all the losing heaps, ascending.
    pub(crate) fn with_losing(self, losing: Vec<u64>) -> Periodic {
        Periodic {
            losing: Some(losing),
            ..self
        }
    }

    /// With the least cycle of the outcomes, if that is known without the table.
    pub(crate) fn with_outcome_cycle(self, cycle: Option<Cycle>) -> Periodic {
        Periodic {
            outcome_cycle: cycle.map(OnceLock::from).unwrap_or_default(),
            ..self
        }
    }

    /// The sequence in which no heap is lost. A claim about its losing heaps fails just where the claim's condition holds.
    pub(crate) fn never_lost() -> Periodic {
        let cycle = Cycle {
            period: 1,
            preperiod: 0,
        };
        Periodic::new(Subject::Values, cycle, Some(Stored::Narrow(vec![1])))
    }

    pub fn cycle(&self) -> Cycle {
        self.cycle
    }

    /// The least cycle of the outcomes or the values, if this model determines it.
    pub fn least(&self, of: Subject) -> Option<Cycle> {
        if of == self.of {
            return Some(self.cycle);
        }
        if let Some(&last) = self.losing.as_ref().and_then(|losing| losing.last()) {
            return Some(Cycle {
                period: 1,
                preperiod: last + 1,
            });
        }
        let is_known = self.table.is_some() || self.outcome_cycle.get().is_some();
        if of != Subject::Outcomes || !is_known {
            return None;
        }
        let from_table = || self.cycle.least(|heap| self.entry(heap) == Some(0));
        Some(*self.outcome_cycle.get_or_init(from_table))
    }

    /// The entry of any heap, if the table is kept.
    fn entry(&self, heap: u64) -> Option<u32> {
        let heap = if heap < self.cycle.end() {
            heap as usize
        } else {
            self.cycle.reduce(&heap.into()) as usize
        };
        match self.table.as_ref()? {
            Stored::Narrow(table) => Some(table[heap].into()),
            Stored::Wide(table) => Some(table[heap]),
        }
    }

    /// A heap's nim-value, if the table is kept and holds values.
    pub fn value_at(&self, heap: u64) -> Option<Nimber<u32>> {
        if !self.has_values() {
            return None;
        }
        self.entry(heap).map(Nimber)
    }

    /// A heap's outcome, if the table or the losing heaps are kept.
    pub fn outcome_at(&self, heap: u64, mover: Side) -> Option<Outcome> {
        let is_lost = match (&self.losing, self.of) {
            (Some(losing), _) => losing.binary_search(&heap).is_ok(),
            (None, Subject::Values) => self.entry(heap)? == 0,
            (None, Subject::Outcomes) => self.entry(heap)? >> mover as u32 & 1 == 0,
        };
        Some(Outcome::lost_if(is_lost))
    }

    /// The heaps that have this value on track 0, with the value on track 1.
    fn heaps_with_value(&self, space: &Space, value: u32) -> Result<Dfa, Rejection> {
        let heaps = space.periodic(0, self.cycle, |heap| self.entry(heap) == Some(value))?;
        let is_value = space.compare(&Space::form(1), Relation::Eq, &Linear::number(value))?;
        space.and(&heaps, &is_value)
    }
}

fn not_kept() -> Rejection {
    Rejection::Limit("the table was not kept".into())
}

impl Model for Periodic {
    fn has_values(&self) -> bool {
        self.of == Subject::Values
    }

    fn outcome(&self, state: &[Int], mover: Side) -> Option<Outcome> {
        self.outcome_at(self.cycle.reduce(&state[0]), mover)
    }

    fn value(&self, state: &[Int]) -> Option<Nimber> {
        self.value_at(self.cycle.reduce(&state[0]))
            .map(|value| Nimber(value.0.into()))
    }

    fn confirm_period(&self, _: &ClaimContext, claim: &Period) -> Result<(), Rejection> {
        let Cycle { period, preperiod } = self.least(claim.of).ok_or_else(not_kept)?;
        require(
            *claim == Period::plain(claim.of, period, preperiod),
            NOT_LEAST,
        )
    }

    fn refute_losing(&self, context: &ClaimContext, mover: Side, when: &Cond) -> Verdict {
        let cycle = self
            .table
            .as_ref()
            .and(self.least(Subject::Outcomes))
            .ok_or_else(not_kept)?;
        let loses = |heap| self.outcome_at(heap, mover) == Some(Outcome::Lost);
        if residues::covers(when) {
            let heap = residues::least_counter_example(cycle, &loses, when, context.meter)?;
            return Ok(heap.map(|heap| vec![heap]));
        }
        let digits = Digits::of_cond(when).unwrap_or(Digits::Base(2));
        context.against_losing(digits, when, |space, _| space.periodic(0, cycle, loses))
    }

    fn refute_relation(&self, context: &ClaimContext, that: &Cond) -> Verdict {
        context.meter.room(self.cycle.end(), 1 << 10)?;
        let values: BTreeSet<u32> = (0..self.cycle.end())
            .map(|heap| self.entry(heap))
            .collect::<Option<_>>()
            .ok_or_else(not_kept)?;
        let digits = Digits::of_cond(that).unwrap_or(Digits::Base(2));
        context.against_values(digits, that, |space, _| {
            space.any(
                values
                    .iter()
                    .map(|&value| self.heaps_with_value(space, value)),
            )
        })
    }
}
