//! **Segments between waypoints.** The theorem is that of [the shorter window](super::window), and only the table is made in
//! another way. Past the rare heaps, a heap is given the least common value that no unsplit option, and no split with a
//! rare part, has. That depends on the last `reach` heaps alone, so the certificate can name such windows along the way.
//!
//! The first segment starts from a table that is made from the rules. Each must arrive at the waypoint from which the next
//! starts, so by induction every waypoint is right. Each heap must also have a move to every smaller rare value, with a
//! part of at most W. A segment can see those only once it is W heaps old, so the one before runs on that far.

mod lanes;
mod recurrence;
mod relay;
mod witnesses;

use super::Theorem;
use super::mex::Amounts;
use super::sparse::Sparse;
use super::window::WindowProof;
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::HeapRules;
use crate::int::{decimal, prime_factors};
use crate::limits::{Meter, Rejection, require, unproved};
use crate::models::periodic::{Periodic, Stored};
use recurrence::Recurrence;
use relay::Itinerary;
use serde::{Deserialize, Serialize};

const MAX_SEGMENTS: usize = 1 << 13;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SegmentsProof {
    pub window: WindowProof,
    /// Segment j starts at heap `origin + j * length`. Both are multiples of [`SegmentsProof::UNIT`].
    #[serde(with = "decimal")]
    pub origin: u64,
    #[serde(with = "decimal")]
    pub length: u64,
    /// For each segment but the first, the values of the `reach` heaps before it. The value v is the character 48 + v.
    pub waypoints: Vec<String>,
}

impl SegmentsProof {
    pub const UNIT: u64 = lanes::CHUNK as u64;
    /// How many segments are followed side by side.
    pub const LANES: usize = lanes::LANES;
    pub const ZERO: u32 = '0' as u32;
}

impl Theorem for SegmentsProof {
    type Model = Periodic;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Periodic, Rejection> {
        let (
            amounts,
            &SegmentsProof {
                ref window,
                origin,
                length,
                ..
            },
        ) = (Amounts::of(game, meter)?, self);
        let cycle = Cycle {
            period: window.period,
            preperiod: window.preperiod,
        };
        window.is_well_formed()?;
        require(window.largest < 256, "segments serve values below 256")?;
        require(
            length >= 1 && (origin | length).is_multiple_of(Self::UNIT),
            "the segments are not in whole units",
        )?;
        require(
            self.waypoints.len() < MAX_SEGMENTS && window.near < 1 << 28,
            "the segments are too many, or W too large",
        )?;
        let near = meter.room(window.near, 256)?;
        let reach = window.sparse.rare.last().map_or(0, |&heap| heap as usize) + amounts.most() + 1;
        require(
            origin > 2 * reach as u64,
            "a move from the first segment reaches a rare heap",
        )?;
        require(
            cycle.preperiod > window.near.max(origin.saturating_add(reach as u64)),
            "the period starts too early",
        )?;
        // The heaps up to `end + warm_up` are verified, and the theorem needs those below n0 + p + W + k.
        let warm_up = (near + amounts.most()).next_multiple_of(lanes::CHUNK);
        let end = u128::from(origin) + u128::from(length) * (self.waypoints.len() as u128 + 1);
        let needed = u128::from(cycle.preperiod) + u128::from(cycle.period) + reach as u128;
        require(
            needed <= end && end < 1 << 62,
            "the segments end before the window has come again",
        )?;
        meter.afford(cycle.end() / Self::LANES as u64)?;

        let (span, heaps) = (
            (window.largest as usize + 1).next_power_of_two(),
            origin + warm_up as u64,
        );
        let mut first: Vec<u8> = Vec::with_capacity(meter.room(heaps, 1)?);
        Sparse::new(&amounts, heaps, span, &window.sparse, near, meter)?
            .extend(&mut first, heaps as usize)?;
        let recurrence = Recurrence::new(&amounts, window, &first[..=near], meter)?;

        meter.room(self.waypoints.len() as u64, reach)?;
        let mut starts = vec![first[origin as usize - reach..origin as usize].to_vec()];
        for waypoint in &self.waypoints {
            let value =
                |character: char| u8::try_from(u32::from(character).checked_sub(Self::ZERO)?).ok();
            let values: Option<Vec<u8>> = waypoint.chars().map(value).collect();
            starts.push(
                values
                    .filter(|values| values.len() == reach)
                    .ok_or_else(|| unproved("bad waypoint"))?,
            );
        }
        // The windows that end at the preperiod and a period later, and those that start at it and each shift later.
        let shifts = [0, cycle.period].into_iter().chain(
            prime_factors(cycle.period)
                .into_iter()
                .map(|q| cycle.period / q),
        );
        let mut sought = vec![cycle.preperiod, cycle.end()];
        sought.extend(shifts.map(|shift| cycle.preperiod + shift + reach as u64));

        let itinerary = Itinerary {
            recurrence,
            origin,
            length,
            warm_up,
            starts,
            sought,
        };
        let mut table = None;
        if meter.limits.keep_table {
            table
                .insert(first[..origin as usize].to_vec())
                .resize(meter.room(end as u64, 1)?, 0);
        }
        let windows = itinerary.run(
            table.as_mut().map(|table| &mut table[origin as usize..]),
            meter,
        )?;
        let [before, before_again, start, again, shifted @ ..] = &windows[..] else {
            unreachable!("four are sought")
        };
        // Equal windows of common values are an even distance apart if parity counts. So what follows them is equal too.
        require(start == again, "the window does not repeat")?;
        require(
            shifted.iter().all(|other| other != start),
            "the period is not the least",
        )?;
        require(
            before.last() != before_again.last(),
            "the preperiod is not the least",
        )?;

        table
            .iter_mut()
            .for_each(|table| table.truncate(cycle.end() as usize));
        let model = Periodic::new(Subject::Values, cycle, table.map(Stored::Narrow));
        if !window.sparse.parity {
            // Then 0 is rare.
            return Ok(model.with_losing(Some(
                (0..)
                    .zip(first)
                    .filter(|(_, value)| *value == 0)
                    .map(|(n, _)| n)
                    .collect(),
            )));
        }
        // The outcomes repeat as the values do. Their least cycle is known if these windows show it.
        let last_difference =
            |a: &[u8], b: &[u8]| (0..reach).rfind(|&at| (a[at] == 0) != (b[at] == 0));
        let outcomes = last_difference(before, before_again)
            .filter(|_| {
                shifted
                    .iter()
                    .all(|other| last_difference(start, other).is_some())
            })
            .map(|at| Cycle {
                preperiod: cycle.preperiod - (reach - 1 - at) as u64,
                ..cycle
            });
        Ok(model.with_outcome_cycle(outcomes))
    }
}
