//! A sum is *stuck in z* if neither its value nor that of any option, times z, is losing. One that has a move and is stuck in
//! the identity would be called won without a winning move.
//!
//! G + h is stuck in z exactly when G is stuck in z times the value of h, and h in z times the value of G. So the sets below
//! can be built up heap by heap, and they are exact.

use crate::limits::{Meter, Rejection};
use crate::monoid::{Element, Elements, Monoid};
use std::collections::BTreeSet;

/// For each x, the z in which some sum of value x is stuck. The sums are those of one or more of the heaps admitted so far.
#[derive(Clone)]
pub struct Stuck(Vec<Elements>);

impl Stuck {
    pub fn new(order: usize) -> Stuck {
        Stuck(vec![Elements::none(order); order])
    }

    /// The z in which a heap of this value is stuck. `wins` are those in which it has a move to a losing value.
    pub fn contexts(monoid: &Monoid, value: Element, wins: &Elements) -> Elements {
        Elements::such_that(monoid.order(), |z| {
            !wins.has(z) && !monoid.lost_with(value).has(z)
        })
    }

    /// The z in which some sum of this value is stuck.
    pub fn of(&self, value: Element) -> &Elements {
        &self.0[usize::from(value)]
    }

    /// Adds a heap that has a move, with its value and the z in which it is stuck. Returns whether no sum is stuck in the
    /// identity. If one is, the sets are of no further use.
    pub fn admit(
        &mut self,
        monoid: &Monoid,
        value: Element,
        stuck_in: &Elements,
        meter: &Meter,
    ) -> Result<bool, Rejection> {
        // Wherever this heap is stuck, a sum of earlier ones with the same value is, and could stand in for it.
        if stuck_in.is_within(self.of(value)) {
            return Ok(true);
        }
        let order = monoid.order();
        let times_value = monoid.multiples(value);
        self.0[usize::from(value)].add_all(stuck_in);
        let mut changed: BTreeSet<Element> = (0..order)
            .map(|x| x as Element)
            .filter(|&x| !self.of(x).is_empty())
            .collect();
        while let Some(x) = changed.pop_first() {
            meter.spend(order as u64)?;
            let sum_stuck_in = self.of(x);
            let times_x = monoid.multiples(x);
            if sum_stuck_in.has(0) {
                return Ok(false);
            }
            let more = Elements::such_that(order, |z| {
                stuck_in.has(times_x[z].into()) & sum_stuck_in.has(times_value[z].into())
            });
            let product = monoid.times(x, value);
            if !more.is_within(self.of(product)) {
                self.0[usize::from(product)].add_all(&more);
                changed.insert(product);
            }
        }
        Ok(true)
    }
}
