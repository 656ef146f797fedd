//! Confirms that each heap of a chunk has a move to every rare value below its own.
//!
//! A *probe* tries one move in all lanes. Which are tried, and in what order, decides only the speed: a lane is taken off
//! the list only where a move has been seen to reach the value.

use super::lanes::{Bits, CHUNK, Lanes, RUN, cover};
use super::recurrence::Recurrence;
use crate::limits::{Meter, Rejection, unproved};
use std::array::from_fn;
use std::collections::BinaryHeap;

/// So many probes are made for a whole run of steps. What they leave is followed step by step.
const WIDE: usize = 96;
/// The first probes are chosen from so many moves.
const TRIED: usize = 512;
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
            (0..recurrence.rows)
                .take_while(|&own| recurrence.common(own, heap) < recurrence.rare(wanted, heap))
                .count()
        };
        let least = (0..recurrence.shorts)
            .map(|wanted| [0, 1].map(|heap| below(wanted, heap)))
            .collect();
        Witnesses {
            recurrence,
            least,
            probes: vec![Vec::new(); recurrence.shorts],
        }
    }

    pub fn confirm(&mut self, lanes: &Lanes, meter: &Meter) -> Result<(), Rejection> {
        let is_had = |short: &usize| {
            lanes.at_least[*short]
                .iter()
                .any(|&bits| bits != Bits::NONE)
        };
        let above_all = (0..self.recurrence.rows).take_while(is_had).count();
        for wanted in 0..self.recurrence.shorts {
            if self.least[wanted].iter().all(|&least| least >= above_all) {
                continue;
            }
            let needy = self.least[wanted].map(|least| &lanes.at_least[least]);
            let needy = |step: usize| needy[step % 2][step];
            let mut work = CHUNK;
            for run in (0..CHUNK).step_by(RUN) {
                let (mut found, mut any) = ([Bits::NONE; RUN], Bits::NONE);
                for (step, found) in (run..).zip(&mut found) {
                    (*found, any) = (!needy(step), any | needy(step));
                }
                if any == Bits::NONE {
                    continue;
                }
                if self.probes[wanted].is_empty() {
                    self.probes[wanted] = self.first_probes(lanes, wanted, from_fn(needy));
                    work += TRIED * CHUNK;
                }
                let probes = &self.probes[wanted];
                work += RUN
                    * cover(
                        lanes.rows(run),
                        &probes[..probes.len().min(WIDE)],
                        &mut found,
                    );
                for step in (0..RUN).filter(|&step| found[step] != Bits::ALL) {
                    let missing = || {
                        unproved("a heap that is not listed has no near move to some smaller value")
                    };
                    meter.spend(std::mem::take(&mut work) as u64)?;
                    work += self
                        .finish(lanes, wanted, run + step, !found[step])
                        .ok_or_else(missing)?;
                }
            }
            meter.spend(work as u64)?;
        }
        Ok(())
    }

    /// Settles the lanes that the wide probes have left open at one step. Returns the work, or `None` if one has no witness.
    fn finish(
        &mut self,
        lanes: &Lanes,
        wanted: usize,
        step: usize,
        mut open: Bits,
    ) -> Option<usize> {
        let (rows, probes) = (lanes.rows(step), &mut self.probes[wanted]);
        for first in (WIDE..probes.len()).step_by(8) {
            let group = first..probes.len().min(first + 8);
            if probes[group.clone()]
                .iter()
                .fold(Bits::NONE, |all, &offset| all | rows[offset])
                & open
                == Bits::NONE
            {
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
                return Some(first - WIDE + 8);
            }
        }
        for (index, &stride) in self.recurrence.to_rare.iter().enumerate() {
            let reaching = lanes.reaching(step, stride, wanted);
            if reaching & open != Bits::NONE {
                open = open & !reaching;
                probes.extend(
                    lanes
                        .offset(stride, wanted)
                        .filter(|_| probes.len() < REMEMBERED),
                );
                if open == Bits::NONE {
                    return Some(probes.len() + 4 * index);
                }
            }
        }
        None
    }

    /// Each settles the most of what the earlier ones leave open in this chunk.
    #[cold]
    fn first_probes(&self, lanes: &Lanes, wanted: usize, needy: [Bits; CHUNK]) -> Vec<usize> {
        let mut open: Vec<(usize, Bits)> = needy.into_iter().enumerate().collect();
        let offsets = self
            .recurrence
            .to_rare
            .iter()
            .take(4 * TRIED)
            .filter_map(|&stride| lanes.offset(stride, wanted));
        // Gains only fall, so an old gain is a bound.
        let mut queue: BinaryHeap<(u32, usize)> = offsets
            .take(TRIED)
            .map(|offset| (u32::MAX, offset))
            .collect();
        let (rows, mut chosen) = (lanes.rows(0), Vec::new());
        while let Some((_, offset)) = queue.pop() {
            let hits = open.iter().map(|&(step, open)| open & rows[offset + step]);
            match hits
                .filter(|&hits| hits != Bits::NONE)
                .map(Bits::count)
                .sum()
            {
                0 => {}
                gain if queue.peek().is_some_and(|&(bound, _)| gain < bound) => {
                    queue.push((gain, offset))
                }
                _ => {
                    chosen.push(offset);
                    open.iter_mut()
                        .for_each(|(step, open)| *open = *open & !rows[offset + *step]);
                    open.retain(|&(_, open)| open != Bits::NONE);
                }
            }
        }
        chosen
    }
}
