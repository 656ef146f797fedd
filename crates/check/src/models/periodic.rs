//! A sequence that is proved to repeat, with the heaps up to the end of its first period.

use super::{Exam, Model, NOT_LEAST, Verdict, residues};
use crate::automata::Space;
use crate::claim::{Period, Subject};
use crate::cycle::Cycle;
use crate::digits::Digits;
use crate::game::{Cond, Linear, Nimber, Outcome, Relation, Side};
use crate::int::Int;
use crate::limits::{Rejection, require};
use std::collections::BTreeSet;
use std::sync::OnceLock;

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
    /// `cycle` is least.
    pub(crate) fn new(of: Subject, cycle: Cycle, table: Option<Stored>) -> Periodic {
        Periodic {
            of,
            cycle,
            table,
            losing: None,
            outcome_cycle: OnceLock::new(),
        }
    }

    pub(crate) fn with_losing(self, losing: Option<Vec<u64>>) -> Periodic {
        Periodic { losing, ..self }
    }

    /// With the least cycle of the outcomes, if that is known without the table.
    pub(crate) fn with_outcome_cycle(self, cycle: Option<Cycle>) -> Periodic {
        Periodic {
            outcome_cycle: cycle.map(OnceLock::from).unwrap_or_default(),
            ..self
        }
    }

    pub(crate) fn never_lost() -> Periodic {
        Periodic::new(
            Subject::Values,
            Cycle {
                period: 1,
                preperiod: 0,
            },
            Some(Stored::Narrow(vec![1])),
        )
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
        let derive = || self.cycle.least(|heap| self.entry(heap) == Some(0));
        let is_known = self.table.is_some() || self.outcome_cycle.get().is_some();
        (of == Subject::Outcomes && is_known).then(|| *self.outcome_cycle.get_or_init(derive))
    }

    fn entry(&self, heap: u64) -> Option<u32> {
        let heap = if heap < self.cycle.end() {
            heap
        } else {
            self.cycle.reduce(&heap.into())
        } as usize;
        match self.table.as_ref()? {
            Stored::Narrow(table) => Some(table[heap].into()),
            Stored::Wide(table) => Some(table[heap]),
        }
    }

    pub fn value_at(&self, heap: u64) -> Option<Nimber<u32>> {
        self.entry(heap).filter(|_| self.has_values()).map(Nimber)
    }

    pub fn outcome_at(&self, heap: u64, mover: Side) -> Option<Outcome> {
        Some(Outcome::lost_if(match (&self.losing, self.of) {
            (Some(losing), _) => losing.binary_search(&heap).is_ok(),
            (None, Subject::Values) => self.entry(heap)? == 0,
            (None, Subject::Outcomes) => self.entry(heap)? >> mover as u32 & 1 == 0,
        }))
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

    fn confirm_period(&self, _: &Exam, claim: &Period) -> Result<(), Rejection> {
        let Cycle { period, preperiod } = self.least(claim.of).ok_or_else(not_kept)?;
        require(
            *claim == Period::plain(claim.of, period, preperiod),
            NOT_LEAST,
        )
    }

    fn refute_losing(&self, exam: &Exam, mover: Side, when: &Cond) -> Verdict {
        let cycle = self
            .table
            .as_ref()
            .and(self.least(Subject::Outcomes))
            .ok_or_else(not_kept)?;
        let loses = |heap| self.outcome_at(heap, mover) == Some(Outcome::Lost);
        if residues::covers(when) {
            return Ok(
                residues::least_counter_example(cycle, &loses, when, exam.meter)?
                    .map(|heap| vec![heap]),
            );
        }
        exam.by_automata(
            Digits::of_cond(when).unwrap_or(Digits::Base(2)),
            when,
            |space, _| space.periodic(0, cycle, loses),
        )
    }

    fn refute_relation(&self, exam: &Exam, that: &Cond) -> Verdict {
        exam.meter.room(self.cycle.end(), 1 << 10)?;
        let values: BTreeSet<u32> = (0..self.cycle.end())
            .map(|heap| self.entry(heap))
            .collect::<Option<_>>()
            .ok_or_else(not_kept)?;
        exam.against_values(
            Digits::of_cond(that).unwrap_or(Digits::Base(2)),
            that,
            |space, _| {
                space.any(values.iter().map(|&value| {
                    let heaps =
                        space.periodic(0, self.cycle, |heap| self.entry(heap) == Some(value))?;
                    space.and(
                        &heaps,
                        &space.compare(&Space::form(1), Relation::Eq, &Linear::number(value))?,
                    )
                }))
            },
        )
    }
}
