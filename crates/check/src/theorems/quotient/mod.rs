//! **Misère quotients** (Plambeck and Siegel). Each heap has a value in a finite commutative monoid, and a sum has the product
//! of its heaps' values. *A sum is lost exactly when its value is a losing element*, if
//!
//! 1. the identity is not losing, and each heap without a move has that value;
//! 2. no move leads from a losing value to a losing value, whatever stands beside the heap;
//! 3. each sum with a move, whose value is not losing, has a move to a losing value. See [`Stuck`].
//!
//! Let a move take at most k stones and leave at most two heaps. If the values have period p from heap n0 ≥ 1 on, a heap
//! from 2·n0 + 2·p + k on has the same value and options' values as the heap p below it, so it needs no look.
//!
//! If the heaps' values generate the monoid, and some element tells any two apart, no smaller monoid would do.

mod moves;
mod stuck;

pub use moves::options;

pub use moves::MisereMoves;
pub use stuck::Stuck;

use super::Theorem;
use crate::cycle::Cycle;
use crate::game::HeapRules;
use crate::limits::{Meter, Rejection, require, unproved};
use crate::models::misere::MisereQuotient;
use crate::monoid::{Element, Monoid};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuotientProof {
    /// For each element, whether it is losing.
    pub losing: Vec<bool>,
    /// For each generator, its product with each element.
    pub maps: Vec<Vec<Element>>,
    /// Of the heaps from 0 up.
    pub values: Vec<Element>,
    /// So many of the last values repeat for ever. Without it, larger heaps are not covered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<u32>,
}

impl Theorem for QuotientProof {
    type Model = MisereQuotient;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<MisereQuotient, Rejection> {
        let moves = MisereMoves::of(game, meter)?;
        let monoid = Monoid::new(&self.maps, &self.losing, meter)?;
        let mut values = self.values.clone();
        let order = monoid.order();
        require(
            !values.is_empty() && values.iter().all(|&value| usize::from(value) < order),
            "bad values",
        )?;
        meter.spend((self.maps.len() * values.len()) as u64)?;
        require(
            self.maps.iter().all(|map| values.contains(&map[0])),
            "a generator is no heap's value",
        )?;
        require(!monoid.is_losing(0), "the empty sum is called lost")?;
        require(
            monoid.is_reduced(),
            "no sum tells two of the elements apart",
        )?;

        let mut cycle = None;
        if let Some(period) = self.period {
            cycle = Some(extend_by_period(&mut values, period as usize, &moves)?);
        }
        confirm_heaps(&moves, &monoid, &values, meter)?;
        if let Some(cycle) = cycle {
            values.truncate(cycle.end() as usize);
        }
        Ok(MisereQuotient::new(monoid, values, cycle))
    }
}

/// Repeats the last `period` values up to the heap from which none needs a look, and gives their least cycle.
fn extend_by_period(
    values: &mut Vec<Element>,
    period: usize,
    moves: &MisereMoves,
) -> Result<Cycle, Rejection> {
    let Some(most_taken) = moves.most_taken() else {
        return Err(unproved("no theorem gives this game's quotient a period"));
    };
    require(
        (1..values.len()).contains(&period),
        "the period and its start are at least 1",
    )?;
    let given = Cycle {
        period: period as u64,
        preperiod: (values.len() - period) as u64,
    };
    for heap in values.len()..2 * values.len() + most_taken {
        values.push(values[heap - period]);
    }
    Ok(given.least(|heap| values[heap as usize]))
}

/// Checks what the three conditions ask of each heap that has a value, from the smallest up.
fn confirm_heaps(
    moves: &MisereMoves,
    monoid: &Monoid,
    values: &[Element],
    meter: &Meter,
) -> Result<(), Rejection> {
    let mut stuck = Stuck::new(monoid.order());
    let mut splits = Vec::new();
    for (heap, &value) in values.iter().enumerate() {
        let Some(wins) = moves.winning_contexts(heap, values, monoid, &mut splits, meter)? else {
            require(value == 0, "a heap without a move is not the identity")?;
            continue;
        };
        require(
            !wins.meets(monoid.lost_with(value)),
            "a move leads from a lost sum to a lost sum",
        )?;
        let stuck_in = Stuck::contexts(monoid, value, &wins);
        require(
            stuck.admit(monoid, value, &stuck_in, meter)?,
            "a sum that is called won has no move to a lost one",
        )?;
    }
    Ok(())
}
