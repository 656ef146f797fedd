//! A misère quotient: who wins each sum of heaps, or each sum of those up to some size.

use super::periodic::{Periodic, Stored};
use super::{ClaimContext, Description, Model, Verdict, Wording, unrelated};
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
        // An outcome has a bit for each player who wins moving first.
        let wins: Vec<u8> = values
            .iter()
            .map(|&value| if monoid.is_losing(value) { 0 } else { 3 })
            .collect();
        let outcomes = cycle.map(|cycle| {
            let least = cycle.least(|heap| wins[heap as usize]);
            Periodic::new(Subject::Outcomes, least, Some(Stored::Narrow(wins)))
        });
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

    /// The heaps' values up to the end of the first period, or else all that are covered.
    pub fn values(&self) -> &[Element] {
        &self.values
    }

    pub fn cycle(&self) -> Option<Cycle> {
        self.cycle
    }

    pub fn outcomes(&self) -> Option<&Periodic> {
        self.outcomes.as_ref()
    }

    /// A heap's value, if it is covered.
    pub fn element(&self, heap: &Int) -> Option<Element> {
        let place = match self.cycle {
            Some(cycle) => cycle.reduce(heap) as usize,
            None => usize::try_from(heap).ok()?,
        };
        self.values.get(place).copied()
    }

    /// The losing elements.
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

    fn confirm_period(&self, context: &ClaimContext, claim: &Period) -> Result<(), Rejection> {
        self.outcomes()
            .ok_or_else(unrelated)?
            .confirm_period(context, claim)
    }

    fn refute_losing(&self, context: &ClaimContext, mover: Side, when: &Cond) -> Verdict {
        self.outcomes()
            .ok_or_else(unrelated)?
            .refute_losing(context, mover, when)
    }

    fn describe(&self, _: &Wording) -> Option<Description> {
        let order = self.monoid.order();
        let losing = self.losing().count();
        let last = self.values.len() - 1;
        let plural = if losing == 1 { "" } else { "s" };
        let size = format!("order {order}, with {losing} losing element{plural}");
        let words = match self.cycle {
            Some(Cycle { period, preperiod }) => format!(
                "The misère quotient has {size}. The heaps' values in it repeat with least period {period} from heap {preperiod} on."
            ),
            None => format!(
                "For sums of heaps up to {last}, the misère quotient has {size}. Nothing is said of larger heaps."
            ),
        };
        Some(Description::in_words(words))
    }
}
