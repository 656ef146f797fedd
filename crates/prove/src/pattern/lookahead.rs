//! Runs ahead of a sparse game's table, on the assumption that no further heap is rare.
//!
//! It seeks no witnesses, so nothing that it finds is known until the checker has followed its *waypoints*: windows of values,
//! from each of which one segment of the table can be computed on its own.

use lastmove_base::checkpoint::Section;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::int::prime_factors;
use lastmove_check::{Cycle, Hints, SegmentsProof, SparseSpace, WindowProof};
use lastmove_kernels::octal::{CodeTable, Replay};
use lastmove_kernels::period::Repeat;
use lastmove_kernels::{Mark, Trail};

/// It starts once the table is this long. Shorter periods are proved from the table.
const LEAST_HEAPS: usize = 1 << 20;
/// It serves games with no more rare heaps than this, since each new value looks at every one of them.
pub const MAX_RARE_HEAPS: usize = 256;
/// A value may depend on so many before it. A waypoint holds that many values.
const MAX_REACH: usize = 1 << 14;
/// It goes this many times as far as the table, which then takes about a tenth of the time.
const LEAD: u64 = 48;
/// About what the waypoints of a certificate may take.
const CERTIFICATE_BYTES: u64 = 3 << 19;
/// Segments are not made shorter than this for the sake of threads.
const SHORTEST_SEGMENT: u64 = 1 << 19;
/// The checker follows its lanes of segments together. So many such bundles give it something to share among threads.
const MAX_BUNDLES: u64 = 8;
/// If the checker misses a witness, near parts are allowed to be so many times as large.
const WIDENINGS: [u64; 3] = [1, 4, 16];
/// About what is done between two reports.
const STEPS_A_REPORT: u64 = 1 << 14;

/// The search for a period beyond the end of a table.
pub struct Lookahead {
    /// What it assumes.
    space: SparseSpace,
    trail: Trail,
    cycle: Option<Repeat>,
    /// How many of its proofs have been rejected.
    rejections: usize,
    has_ended: bool,
    section: Section,
}

impl Lookahead {
    /// One for the table as it is now, which has few rare heaps, if it suits. It goes on from what the checkpoint holds.
    pub fn new(table: &CodeTable, space: SparseSpace, pace: &Pace) -> Result<Option<Lookahead>> {
        if table.heaps() < LEAST_HEAPS || table.values().width() != 1 {
            return Ok(None);
        }
        let reach = match Replay::beyond(table) {
            Some(replay) if replay.reach() <= MAX_REACH => replay.reach(),
            _ => return Ok(None),
        };
        let origin = (2 * reach + 1).next_multiple_of(SegmentsProof::UNIT as usize);
        let start = Mark {
            heaps: origin as u64,
            before: table.values().bytes()[origin - reach..origin].to_vec(),
        };
        let section = pace.section(|| {
            format!(
                "waypoints {} {} {}",
                space.mask,
                space.parity,
                space.rare.len()
            )
        });
        let saved = section.take(|trail: Trail| Some(trail).filter(|trail| trail.suits(&start)))?;
        Ok(Some(Lookahead {
            space,
            trail: saved.unwrap_or_else(|| Trail::new(start)),
            cycle: None,
            rejections: 0,
            has_ended: false,
            section,
        }))
    }

    /// Whether these are the mask and the rare heaps that it was started with.
    pub fn assumes(&self, space: &SparseSpace) -> bool {
        self.space == *space
    }

    /// Whether it can still find a proof.
    pub fn is_going(&self) -> bool {
        !self.has_ended && self.rejections < WIDENINGS.len()
    }

    /// How many heaps it has gone through. `None` once it has seen a repeat.
    pub fn searched(&self) -> Option<u64> {
        if self.trail.has_repeated() {
            return None;
        }
        Some(self.trail.heaps())
    }

    /// Notes that the checker turned its latest proof down, so that the next allows larger near parts.
    pub fn note_rejection(&mut self) {
        self.rejections += 1;
    }

    /// Writes its waypoints to the checkpoint, as the work ends.
    pub fn save(&self) {
        self.section
            .offer([self.trail.heaps(), 0, 0], true, || &self.trail);
    }

    /// Keeps its lead on the table. Gives a proof to be checked, if it has found a period.
    pub fn keep_ahead(&mut self, table: &CodeTable, pace: &Pace) -> Result<Option<(Cycle, Hints)>> {
        let goal = LEAD.saturating_mul(table.heaps() as u64);
        let has_work = self.trail.has_repeated() || self.trail.heaps() < goal;
        if !self.is_going() || !has_work {
            return Ok(None);
        }
        let Some(replay) = Replay::beyond(table) else {
            return Ok(None);
        };
        let mut latest_report = Ok(());
        let mut may_go_on = |heaps: u64| {
            pace.spend(STEPS_A_REPORT);
            latest_report = pace.report(heaps, None);
            latest_report.is_ok()
        };
        self.has_ended = !self.trail.extend(&replay, &mut |trail, heaps| {
            self.section.offer([trail.heaps(), 0, 0], false, || trail);
            trail.heaps() < goal && may_go_on(heaps)
        });
        if self.cycle.is_none() {
            self.cycle = self.trail.cycle(&replay, prime_factors, &mut |_| {
                may_go_on(self.trail.heaps())
            });
        }
        latest_report?;
        let Some(Repeat { period, preperiod }) = self.cycle else {
            return Ok(None);
        };
        let cycle = Cycle { period, preperiod };
        Ok(Some((
            cycle,
            self.proof(cycle, table.max(), replay.reach() as u64),
        )))
    }

    /// The proof of this cycle: in segments between waypoints, unless the preperiod is short enough for a single window.
    fn proof(&self, cycle: Cycle, largest_in_table: u32, reach: u64) -> Hints {
        let lanes = SegmentsProof::LANES as u64;
        let origin = self.trail.origin();
        let most_segments = (cycle.end() / SHORTEST_SEGMENT).min(CERTIFICATE_BYTES / reach);
        let bundles = (most_segments / lanes).clamp(1, MAX_BUNDLES);
        let (length, waypoints) = self
            .trail
            .segments(cycle.end() + reach, lanes << bundles.ilog2());
        // A segment must warm up for as many heaps as a near part may have, so that is kept to about a sixteenth of it.
        let near = (length / 16).clamp(3 << 12, 3 << 16).max(reach) * WIDENINGS[self.rejections];
        let window = WindowProof {
            period: cycle.period,
            preperiod: cycle.preperiod,
            near,
            largest: largest_in_table.max(self.trail.largest().into()),
            sparse: self.space.clone(),
        };
        if cycle.preperiod <= near.max(origin + reach) {
            return Hints::Window(window);
        }
        Hints::Segments(SegmentsProof {
            window,
            origin,
            length,
            waypoints: waypoints.into_iter().map(waypoint_text).collect(),
        })
    }
}

/// The values as a certificate holds them, a character for each.
fn waypoint_text(values: &[u8]) -> String {
    values
        .iter()
        .filter_map(|&value| char::from_u32(SegmentsProof::ZERO + u32::from(value)))
        .collect()
}
