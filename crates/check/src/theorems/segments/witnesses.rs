//! Confirms that each heap of a chunk has a move to every rare value below its own.
//!
//! A *probe* tries one move in all lanes. Which are tried, and in what order, decides only the speed: a lane is taken off
//! the list only where a move has been seen to reach the value.

use super::lanes::{Bits, CHUNK, GROUP, Lanes, RUN, cover};
use super::recurrence::Recurrence;
use crate::limits::{Meter, Rejection, unproved};
use std::array::from_fn;
use std::collections::BinaryHeap;

/// So many probes are made for a whole run of steps. Later ones serve few lanes, so what is left is followed step by step.
const WIDE: usize = 96;
/// The first probes are chosen from so many moves. Each is tried on a whole chunk, so they are bounded.
const TRIED: usize = 512;
/// No more probes are kept for a value, since a step may try them all.
const REMEMBERED: usize = 2048;

pub struct Witnesses<'a> {
    recurrence: &'a Recurrence,
    /// For each short form of a rare value, by the heap's parity: the least short value of a heap that needs a move to it.
    least: Vec<[usize; 2]>,
    /// For each, the offsets of the moves that have served.
    probes: Vec<Vec<usize>>,
}

impl<'a> Witnesses<'a> {
    pub fn new(recurrence: &'a Recurrence) -> Witnesses<'a> {
        let below = |wanted, heap| {
            let rare = recurrence.rare(wanted, heap);
            (0..recurrence.heap_bound)
                .take_while(|&short| recurrence.common(short, heap) < rare)
                .count()
        };
        let least = (0..recurrence.option_bound)
            .map(|wanted| [0, 1].map(|heap| below(wanted, heap)))
            .collect();
        Witnesses {
            recurrence,
            least,
            probes: vec![Vec::new(); recurrence.option_bound],
        }
    }

    /// Finds the witnesses for the chunk that has just been computed, or rejects.
    pub fn confirm(&mut self, lanes: &Lanes, meter: &Meter) -> Result<(), Rejection> {
        let is_reached = |short: &usize| {
            lanes.at_least[*short]
                .iter()
                .any(|&bits| bits != Bits::NONE)
        };
        let above_all = (0..self.recurrence.heap_bound)
            .take_while(is_reached)
            .count();
        for wanted in 0..self.recurrence.option_bound {
            if self.least[wanted].iter().any(|&least| least < above_all) {
                self.confirm_value(lanes, wanted, meter)?;
            }
        }
        Ok(())
    }

    /// Finds a move to one rare value from each heap of the chunk whose value is larger.
    fn confirm_value(
        &mut self,
        lanes: &Lanes,
        wanted: usize,
        meter: &Meter,
    ) -> Result<(), Rejection> {
        let larger_by_parity = self.least[wanted].map(|least| &lanes.at_least[least]);
        let needing = |step: usize| larger_by_parity[step % 2][step];
        let mut work = CHUNK;
        for run in (0..CHUNK).step_by(RUN) {
            let mut settled = [Bits::NONE; RUN];
            let mut any_needing = Bits::NONE;
            for (step, settled) in (run..).zip(&mut settled) {
                *settled = !needing(step);
                any_needing = any_needing | needing(step);
            }
            if any_needing == Bits::NONE {
                continue;
            }
            if self.probes[wanted].is_empty() {
                self.probes[wanted] = self.first_probes(lanes, wanted, from_fn(needing));
                work += TRIED * CHUNK;
            }
            let probes = &self.probes[wanted];
            let wide = &probes[..probes.len().min(WIDE)];
            work += RUN * cover(lanes.rows(run), wide, &mut settled);
            for step in (0..RUN).filter(|&step| settled[step] != Bits::ALL) {
                meter.spend(work as u64)?;
                work = self
                    .settle_step(lanes, wanted, run + step, !settled[step])
                    .ok_or_else(no_witness)?;
            }
        }
        meter.spend(work as u64)
    }

    /// Settles the lanes that the wide probes have left open at one step: by the other probes, and then by all near moves.
    /// Returns the work, or `None` if a lane has no witness.
    fn settle_step(
        &mut self,
        lanes: &Lanes,
        wanted: usize,
        step: usize,
        mut open: Bits,
    ) -> Option<usize> {
        let rows = lanes.rows(step);
        let probes = &mut self.probes[wanted];
        for first in (WIDE..probes.len()).step_by(GROUP) {
            let group = first..probes.len().min(first + GROUP);
            let served = probes[group.clone()]
                .iter()
                .fold(Bits::NONE, |all, &offset| all | rows[offset]);
            if served & open == Bits::NONE {
                continue;
            }
            for index in group {
                if rows[probes[index]] & open != Bits::NONE {
                    open = open & !rows[probes[index]];
                    // One that helps moves up.
                    probes.swap(index, (index - index / 8).max(WIDE));
                }
            }
            if open == Bits::NONE {
                return Some(first - WIDE + GROUP);
            }
        }
        for (index, &short_move) in self.recurrence.to_rare.iter().enumerate() {
            let reaching = lanes.reaching(step, short_move, wanted);
            if reaching & open == Bits::NONE {
                continue;
            }
            open = open & !reaching;
            if probes.len() < REMEMBERED
                && let Some(offset) = lanes.offset(short_move, wanted)
            {
                probes.push(offset);
            }
            if open == Bits::NONE {
                return Some(probes.len() + 4 * index);
            }
        }
        None
    }

    /// Chooses probes for a value greedily: each settles the most of what the earlier ones leave open in this chunk.
    #[cold]
    fn first_probes(&self, lanes: &Lanes, wanted: usize, needing: [Bits; CHUNK]) -> Vec<usize> {
        let mut open: Vec<(usize, Bits)> = needing.into_iter().enumerate().collect();
        let moves = self.recurrence.to_rare.iter().take(4 * TRIED);
        let offsets = moves.filter_map(|&short_move| lanes.offset(short_move, wanted));
        // Each offset, after a bound on its gain. Gains only fall, so an old gain is a bound.
        let mut queue: BinaryHeap<(u32, usize)> = offsets
            .take(TRIED)
            .map(|offset| (u32::MAX, offset))
            .collect();
        let rows = lanes.rows(0);
        let mut chosen = Vec::new();
        while let Some((_, offset)) = queue.pop() {
            let hits = open.iter().map(|&(step, open)| open & rows[offset + step]);
            let gain: u32 = hits
                .filter(|&hits| hits != Bits::NONE)
                .map(Bits::count)
                .sum();
            if gain == 0 {
                continue;
            }
            if queue.peek().is_some_and(|&(bound, _)| gain < bound) {
                queue.push((gain, offset));
                continue;
            }
            chosen.push(offset);
            for (step, open) in &mut open {
                *open = *open & !rows[offset + *step];
            }
            open.retain(|&(_, open)| open != Bits::NONE);
        }
        chosen
    }
}

fn no_witness() -> Rejection {
    unproved("a heap that is not listed has no near move to some smaller value")
}
