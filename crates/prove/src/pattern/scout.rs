//! Runs ahead of a sparse game's table, on the assumption that no further heap is rare. It seeks no witnesses, so nothing
//! that it finds is known until the checker has followed its waypoints.

use lastmove_base::checkpoint::Section;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::int::prime_factors;
use lastmove_check::{Cycle, Hints, SegmentsProof, SparseSpace, WindowProof};
use lastmove_kernels::octal::{CodeTable, Replay};
use lastmove_kernels::period::Repeat;
use lastmove_kernels::{Mark, Trail};

/// It starts once the table is this long. Shorter periods are proved from the table.
const START: usize = 1 << 20;
/// It serves games with no more rare heaps than this, and none later than this.
pub const FEW_RARE: usize = 256;
const REACH: usize = 1 << 14;
/// It goes this many times as far as the table, which then takes about a tenth of the time.
const LEAD: u64 = 48;
/// About what the waypoints of a certificate may take.
const CERTIFICATE_BYTES: u64 = 3 << 19;
/// Segments are not made shorter than this for the sake of threads.
const SEGMENT: u64 = 1 << 19;
/// If the checker misses a witness, near parts are allowed to be so many times as large.
const WIDENINGS: [u64; 3] = [1, 4, 16];
/// About what is done between two reports.
const STEPS_A_REPORT: u64 = 1 << 14;

pub struct Scout {
    /// What it assumes.
    space: SparseSpace,
    trail: Trail,
    cycle: Option<Repeat>,
    /// How many of its proofs have been rejected.
    rejected: usize,
    has_ended: bool,
    section: Section,
}

impl Scout {
    /// One for the table as it is now, which has few rare heaps, if it suits. It goes on from what the checkpoint holds.
    pub fn new(table: &CodeTable, space: SparseSpace, pace: &Pace) -> Result<Option<Scout>> {
        let suits = table.heaps() >= START && table.values().width() == 1;
        let reach = suits
            .then(|| Replay::beyond(table))
            .flatten()
            .map(|replay| replay.reach());
        let Some(reach) = reach.filter(|&reach| reach <= REACH) else {
            return Ok(None);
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
        let trail = section.take(|trail: Trail| trail.suits(&start).then_some(trail))?;
        let trail = trail.unwrap_or_else(|| Trail::new(start));
        Ok(Some(Scout {
            space,
            trail,
            cycle: None,
            rejected: 0,
            has_ended: false,
            section,
        }))
    }

    pub fn assumes(&self, space: &SparseSpace) -> bool {
        self.space == *space
    }

    pub fn is_going(&self) -> bool {
        !self.has_ended && self.rejected < WIDENINGS.len()
    }

    /// How far it has come without a repeat.
    pub fn searched(&self) -> Option<u64> {
        (!self.trail.has_repeated()).then(|| self.trail.heaps())
    }

    pub fn is_rejected(&mut self) {
        self.rejected += 1;
    }

    pub fn save(&self) {
        self.section
            .offer([self.trail.heaps(), 0, 0], true, || &self.trail);
    }

    /// Keeps its lead on the table. Gives a proof to be checked, if it has found a period.
    pub fn keep_ahead(&mut self, table: &CodeTable, pace: &Pace) -> Result<Option<(Cycle, Hints)>> {
        let goal = LEAD.saturating_mul(table.heaps() as u64);
        let is_due = self.is_going() && (self.trail.has_repeated() || self.trail.heaps() < goal);
        let Some(replay) = is_due.then(|| Replay::beyond(table)).flatten() else {
            return Ok(None);
        };
        let mut stopped = Ok(());
        let mut go_on = |heaps: u64| {
            pace.spend(STEPS_A_REPORT);
            stopped = pace.report(heaps, None);
            stopped.is_ok()
        };
        self.has_ended = !self.trail.extend(&replay, &mut |trail, heaps| {
            self.section.offer([trail.heaps(), 0, 0], false, || trail);
            trail.heaps() < goal && go_on(heaps)
        });
        if self.cycle.is_none() {
            self.cycle = self
                .trail
                .cycle(&replay, prime_factors, &mut |_| go_on(self.trail.heaps()));
        }
        stopped.map(|()| {
            self.cycle
                .map(|cycle| self.proof(cycle, table.max(), replay.reach() as u64))
        })
    }

    fn proof(
        &self,
        Repeat { period, preperiod }: Repeat,
        largest: u32,
        reach: u64,
    ) -> (Cycle, Hints) {
        let (cycle, lanes, origin) = (
            Cycle { period, preperiod },
            SegmentsProof::LANES as u64,
            self.trail.origin(),
        );
        let bundles = (cycle.end() / SEGMENT).min(CERTIFICATE_BYTES / reach) / lanes;
        let (length, waypoints) = self
            .trail
            .segments(cycle.end() + reach, lanes << bundles.clamp(1, 8).ilog2());
        // A segment must warm up for as many heaps as a near part may have.
        let near = (length / 16).clamp(3 << 12, 3 << 16).max(reach) * WIDENINGS[self.rejected];
        let largest = largest.max(self.trail.largest().into());
        let window = WindowProof {
            period,
            preperiod,
            near,
            largest,
            sparse: self.space.clone(),
        };
        if preperiod <= near.max(origin + reach) {
            return (cycle, Hints::Window(window));
        }
        let text = |values: &[u8]| -> String {
            values
                .iter()
                .filter_map(|&value| char::from_u32(SegmentsProof::ZERO + u32::from(value)))
                .collect()
        };
        let waypoints = waypoints.into_iter().map(text).collect();
        (
            cycle,
            Hints::Segments(SegmentsProof {
                window,
                origin,
                length,
                waypoints,
            }),
        )
    }
}
