//! A misère quotient: who wins each sum of heaps, or each sum of those up to some size.

use super::periodic::{Periodic, Stored};
use super::{Description, Exam, Model, Verdict, Wording, unrelated};
use crate::claim::{Period, Subject};
use crate::cycle::Cycle;
use crate::game::{Cond, Outcome, Side};
use crate::int::Int;
use crate::limits::Rejection;
use crate::monoid::{Element, Monoid};

#[derive(Debug)]
pub struct MisereQuotient {
    monoid: Monoid,
    values: Vec<Element>,
    cycle: Option<Cycle>,
    /// Of single heaps, if all are covered.
    outcomes: Option<Periodic>,
}

impl MisereQuotient {
    /// The cycle is least, and the values go to its end.
    pub(crate) fn new(
        monoid: Monoid,
        values: Vec<Element>,
        cycle: Option<Cycle>,
    ) -> MisereQuotient {
        let wins: Vec<u8> = values
            .iter()
            .map(|&value| if monoid.is_losing(value) { 0 } else { 3 })
            .collect();
        let least = cycle.map(|cycle| cycle.least(|heap| wins[heap as usize]));
        let outcomes =
            least.map(|cycle| Periodic::new(Subject::Outcomes, cycle, Some(Stored::Narrow(wins))));
        MisereQuotient {
            monoid,
            values,
            cycle,
            outcomes,
        }
    }

    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    /// Up to the end of the first period, or else all that are covered.
    pub fn values(&self) -> &[Element] {
        &self.values
    }

    pub fn cycle(&self) -> Option<Cycle> {
        self.cycle
    }

    pub fn outcomes(&self) -> Option<&Periodic> {
        self.outcomes.as_ref()
    }

    pub fn element(&self, heap: &Int) -> Option<Element> {
        let place = self.cycle.map_or(usize::try_from(heap).ok(), |cycle| {
            Some(cycle.reduce(heap) as usize)
        });
        self.values.get(place?).copied()
    }

    pub fn losing(&self) -> impl Iterator<Item = Element> {
        self.monoid.lost_with(0).iter()
    }
}

impl Model for MisereQuotient {
    fn outcome(&self, state: &[Int], _: Side) -> Option<Outcome> {
        Some(Outcome::lost_if(
            self.monoid.is_losing(self.element(&state[0])?),
        ))
    }

    fn confirm_period(&self, exam: &Exam, claim: &Period) -> Result<(), Rejection> {
        self.outcomes()
            .ok_or_else(unrelated)?
            .confirm_period(exam, claim)
    }

    fn refute_losing(&self, exam: &Exam, mover: Side, when: &Cond) -> Verdict {
        self.outcomes()
            .ok_or_else(unrelated)?
            .refute_losing(exam, mover, when)
    }

    fn describe(&self, _: &Wording) -> Option<Description> {
        let (order, losing, last) = (
            self.monoid.order(),
            self.losing().count(),
            self.values.len() - 1,
        );
        let size = format!(
            "order {order}, with {losing} losing element{}",
            if losing == 1 { "" } else { "s" }
        );
        let words = match self.cycle {
            Some(Cycle { period, preperiod }) => format!(
                "The misère quotient has {size}. The heaps' values in it repeat with least period {period} from heap {preperiod} on."
            ),
            None => format!(
                "For sums of heaps up to {last}, the misère quotient has {size}. Nothing is said of larger heaps."
            ),
        };
        Some(Description {
            words,
            formula: None,
            premise: None,
        })
    }
}
