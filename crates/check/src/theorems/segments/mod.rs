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
use super::window::{WindowProof, losing_heaps};
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::HeapRules;
use crate::int::{decimal, prime_factors};
use crate::limits::{Meter, Rejection, require, unproved};
use crate::models::periodic::{Periodic, Stored};
use recurrence::Recurrence;
use relay::Segments;
use serde::{Deserialize, Serialize};

/// Each segment's waypoint is held in memory, and noted in the journal, so their number is bounded.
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
    /// Segments are followed in chunks of so many heaps.
    pub const UNIT: u64 = lanes::CHUNK as u64;
    /// How many segments are followed side by side.
    pub const LANES: usize = lanes::LANES;
    /// The character of the value 0 in a waypoint.
    pub const ZERO: u32 = '0' as u32;

    /// Checks the premises that are about the hints alone.
    fn require_well_formed(&self) -> Result<(), Rejection> {
        self.window.require_well_formed()?;
        require(self.window.largest < 256, "segments serve values below 256")?;
        require(
            self.length >= 1 && (self.origin | self.length).is_multiple_of(Self::UNIT),
            "the segments are not in whole units",
        )?;
        require(
            self.waypoints.len() < MAX_SEGMENTS && self.window.near < 1 << 28,
            "the segments are too many, or W too large",
        )
    }

    /// The heap at which the last segment ends. The segments must start after the rare heaps, and hold the window twice.
    fn checked_end(&self, reach: usize) -> Result<u64, Rejection> {
        let Cycle { period, preperiod } = self.window.cycle();
        require(
            self.origin > 2 * reach as u64,
            "a move from the first segment reaches a rare heap",
        )?;
        require(
            preperiod
                > self
                    .window
                    .near
                    .max(self.origin.saturating_add(reach as u64)),
            "the period starts too early",
        )?;
        // The heaps up to a warm-up past the end are verified, and the theorem needs those below n0 + p + W + k.
        let end =
            u128::from(self.origin) + u128::from(self.length) * (self.waypoints.len() as u128 + 1);
        let needed = u128::from(preperiod) + u128::from(period) + reach as u128;
        require(
            needed <= end && end < 1 << 62,
            "the segments end before the window has come again",
        )?;
        Ok(end as u64)
    }

    /// The `reach` values before each segment: those before the first from the table, and then the waypoints.
    fn starts(
        &self,
        before_origin: &[u8],
        reach: usize,
        meter: &Meter,
    ) -> Result<Vec<Vec<u8>>, Rejection> {
        meter.room(self.waypoints.len() as u64, reach)?;
        let value =
            |character: char| u8::try_from(u32::from(character).checked_sub(Self::ZERO)?).ok();
        let mut starts = vec![before_origin[before_origin.len() - reach..].to_vec()];
        for waypoint in &self.waypoints {
            match waypoint.chars().map(value).collect::<Option<Vec<u8>>>() {
                Some(values) if values.len() == reach => starts.push(values),
                _ => return Err(unproved("bad waypoint")),
            }
        }
        Ok(starts)
    }
}

impl Theorem for SegmentsProof {
    type Model = Periodic;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Periodic, Rejection> {
        let amounts = Amounts::of(game, meter)?;
        self.require_well_formed()?;
        let window = &self.window;
        let cycle = window.cycle();
        let near = meter.room(window.near, 256)?;
        let last_rare = window.sparse.rare.last().map_or(0, |&heap| heap as usize);
        let reach = last_rare + amounts.most() + 1;
        let end = self.checked_end(reach)?;
        meter.afford(cycle.end() / Self::LANES as u64)?;

        let warm_up = (near + amounts.most()).next_multiple_of(lanes::CHUNK);
        let early_heaps = self.origin + warm_up as u64;
        let mut early: Vec<u8> = Vec::with_capacity(meter.room(early_heaps, 1)?);
        let sparse = Sparse::new(
            &amounts,
            early_heaps,
            window.span(),
            &window.sparse,
            near,
            meter,
        )?;
        sparse.extend(&mut early, early_heaps as usize)?;

        let origin = self.origin as usize;
        let segments = Segments {
            recurrence: Recurrence::new(&amounts, window, &early[..=near], meter)?,
            origin: self.origin,
            length: self.length,
            warm_up,
            starts: self.starts(&early[..origin], reach, meter)?,
            sought: KeyWindows::ends(cycle, reach),
        };
        let mut table = None;
        if meter.limits.keep_table {
            let mut whole = early[..origin].to_vec();
            whole.resize(meter.room(end, 1)?, 0);
            table = Some(whole);
        }
        let found = segments.follow(table.as_mut().map(|table| &mut table[origin..]), meter)?;
        let windows = KeyWindows::of(&found);
        windows.confirm_least_cycle()?;

        if let Some(table) = &mut table {
            table.truncate(cycle.end() as usize);
        }
        let model = Periodic::new(Subject::Values, cycle, table.map(Stored::Narrow));
        if !window.sparse.parity {
            // Then 0 is rare.
            return Ok(model.with_losing(losing_heaps(0, &early).collect()));
        }
        Ok(model.with_outcome_cycle(windows.outcome_cycle(cycle)))
    }
}

/// The windows of values that show a cycle to hold, and to be the least.
struct KeyWindows<'a> {
    /// The one that ends at the preperiod, and that a period later.
    before: &'a [u8],
    before_again: &'a [u8],
    /// The one that starts at the preperiod, and that a period later.
    start: &'a [u8],
    start_again: &'a [u8],
    /// Those that start p / q after the preperiod, for each prime q of the period p.
    shifted: &'a [Vec<u8>],
}

impl KeyWindows<'_> {
    /// The heaps before which they end, in the order of the fields.
    fn ends(cycle: Cycle, reach: usize) -> Vec<u64> {
        let start_end = cycle.preperiod + reach as u64;
        let mut ends = vec![
            cycle.preperiod,
            cycle.end(),
            start_end,
            start_end + cycle.period,
        ];
        for prime in prime_factors(cycle.period) {
            ends.push(start_end + cycle.period / prime);
        }
        ends
    }

    /// Names the windows that were found at [`KeyWindows::ends`].
    fn of(found: &[Vec<u8>]) -> KeyWindows<'_> {
        let [before, before_again, start, start_again, shifted @ ..] = found else {
            unreachable!("four are sought")
        };
        KeyWindows {
            before,
            before_again,
            start,
            start_again,
            shifted,
        }
    }

    fn confirm_least_cycle(&self) -> Result<(), Rejection> {
        // Equal windows of common values are an even distance apart if parity counts. So what follows them is equal too.
        require(
            self.start == self.start_again,
            "the table does not repeat with the period that is claimed",
        )?;
        require(
            self.shifted.iter().all(|other| other != self.start),
            "the period is not the least",
        )?;
        require(
            self.before.last() != self.before_again.last(),
            "the preperiod is not the least",
        )
    }

    /// The outcomes repeat as the values do. This is their least cycle, if these windows show it.
    fn outcome_cycle(&self, values: Cycle) -> Option<Cycle> {
        let reach = self.start.len();
        let last_difference =
            |a: &[u8], b: &[u8]| (0..reach).rfind(|&at| (a[at] == 0) != (b[at] == 0));
        let last = last_difference(self.before, self.before_again)?;
        if self
            .shifted
            .iter()
            .any(|other| last_difference(self.start, other).is_none())
        {
            return None;
        }
        Some(Cycle {
            period: values.period,
            preperiod: values.preperiod - (reach - 1 - last) as u64,
        })
    }
}
