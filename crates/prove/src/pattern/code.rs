//! Looks for the period of a game with a finite code.

use super::doubt::{Evidence, Facts};
use super::periods::pursue;
use super::scout::{self, Scout};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Hints, Nimber, OctalProof, SparseSpace, WindowProof};
use lastmove_kernels::octal::{Rarity, Replay};
use lastmove_kernels::period::Repeat;
use lastmove_kernels::{Stream, Summary};
use lastmove_tables::heaps::entry::Fact;
use lastmove_tables::heaps::octal::Run;

/// A search holds its whole table up to this many bytes. That finds a period sooner, and the outcomes' period with it.
const WHOLE: u64 = 512 << 20;
const WHOLE_BEHIND_SCOUT: u64 = 16 << 20;
/// A certificate lists at most this many rare heaps, which keeps it under a megabyte.
const MAX_RARE: usize = 80_000;

fn whole_bytes(most: u64, pace: &Pace) -> u64 {
    most.min(pace.memory() / 2)
}

/// The search for the period of a code. It can be taken up again where it stopped.
pub struct CodeSearch<'g> {
    run: Run<'g>,
    scout: Option<Scout>,
    /// Whether the latest proof came from the scout.
    is_scouting: bool,
}

impl<'g> CodeSearch<'g> {
    pub fn new(digits: &'g [u8], unequal: bool, pace: &Pace) -> Result<CodeSearch<'g>> {
        let mut run = Run::new(digits, unequal, whole_bytes(WHOLE, pace), u64::MAX, pace)?;
        // Before the clock is looked at, so that the shortest of turns adds to what a checkpoint holds.
        while run.table.prefix().is_none() && run.totals.heaps < run.table.heaps() as u64 {
            run.step(usize::MAX, pace)?;
        }
        Ok(CodeSearch {
            run,
            scout: None,
            is_scouting: false,
        })
    }

    /// No theorem covers unequal parts, so that search only counts.
    pub fn run(&mut self, pace: &Pace) -> Result<(Cycle, Hints)> {
        self.is_scouting = false;
        let found = self.search(pace);
        self.run.offer(&self.run.hunt, true);
        self.scout.iter().for_each(Scout::save);
        found
    }

    /// Whether the latest proof rests on heaps that were only guessed.
    pub fn is_scouting(&self) -> bool {
        self.is_scouting
    }

    pub fn is_rejected(&mut self) {
        self.scout.iter_mut().for_each(Scout::is_rejected);
    }

    /// Looks at a whole table each time it has grown by an eighth.
    fn search(&mut self, pace: &Pace) -> Result<(Cycle, Hints)> {
        loop {
            if let Some(proof) = self.whole_proof() {
                return Ok(proof);
            }
            let heaps = self.run.table.heaps().max(self.run.totals.heaps as usize);
            let goal = heaps + heaps / 8 + 32;
            while self.run.totals.heaps < goal as u64 {
                if self.run.hunt.has_period() {
                    return self.window_proof(pace);
                }
                match self.step(goal, pace) {
                    Ok(None) => {}
                    Ok(Some(proof)) => return Ok(proof),
                    Err(error) if error.is_final() => return Err(error),
                    Err(error) => {
                        return self
                            .whole_proof()
                            .ok_or_else(|| error.after(self.report(pace)));
                    }
                }
            }
        }
    }

    /// Gives the scout its turn. A new rare heap, or another mask, needs a new scout.
    fn scout(&mut self, pace: &Pace) -> Result<Option<(Cycle, Hints)>> {
        let table = &self.run.table;
        let space = table
            .space()
            .filter(|space| !self.run.unequal && space.rare.len() <= scout::FEW_RARE);
        let space = space.map(|space| hints(space, u64::MAX));
        self.scout
            .take_if(|scout| !space.as_ref().is_some_and(|space| scout.assumes(space)));
        if let (None, Some(space)) = (&self.scout, space) {
            self.scout = Scout::new(table, space, pace)?;
        }
        let is_going = self.scout.as_ref().is_some_and(Scout::is_going);
        self.run.whole = whole_bytes(if is_going { WHOLE_BEHIND_SCOUT } else { WHOLE }, pace);
        Ok(self
            .scout
            .as_mut()
            .map(|scout| scout.keep_ahead(table, pace))
            .transpose()?
            .flatten())
    }

    fn step(&mut self, goal: usize, pace: &Pace) -> Result<Option<(Cycle, Hints)>> {
        if let Some(proof) = self.scout(pace)? {
            self.is_scouting = true;
            return Ok(Some(proof));
        }
        let run = &mut self.run;
        let fresh = run.step(goal, pace)?;
        if let Some(replay) = Replay::new(&run.table).filter(|_| !run.unequal && !fresh.is_empty())
        {
            let first = fresh.start - replay.reach();
            run.hunt.watch(
                first as u64,
                run.table.latest(first..fresh.end).bytes(),
                replay.width(),
                replay.reach(),
            );
        }
        run.offer(&run.hunt, false);
        let scouted = self.scout.as_ref().and_then(Scout::searched).unwrap_or(0);
        pace.report(scouted.max(run.table.heaps() as u64), None)
            .map(|()| None)
    }

    fn whole_proof(&self) -> Option<(Cycle, Hints)> {
        let (Repeat { period, preperiod }, table) = (self.run.cycle()?, &self.run.table);
        let start = preperiod.max(1);
        let heaps = 2 * (start + period) + self.run.digits.len() as u64 - 1;
        let space = (heaps > 1000 && table.max() < 512)
            .then(|| table.best_space())
            .flatten();
        let sparse = space
            .map(|space| hints(&space, heaps))
            .filter(|space| space.rare.len() <= MAX_RARE.min(heaps as usize / 10));
        Some((
            Cycle { period, preperiod },
            Hints::Octal(OctalProof {
                period,
                start,
                largest: table.max(),
                sparse,
            }),
        ))
    }

    fn window_proof(&mut self, pace: &Pace) -> Result<(Cycle, Hints)> {
        let (run, mut hunt) = (&self.run, self.run.hunt.clone());
        let (Some(replay), Some(space), Some(near)) = (
            Replay::new(&run.table),
            run.table.space(),
            run.table.prefix(),
        ) else {
            unreachable!("only a table with a gap is watched")
        };
        let cycle = pursue(&mut hunt, &replay, replay.reach(), pace, |hunt, ends| {
            run.offer(hunt, ends)
        });
        let (near, largest, sparse) = (near as u64, run.table.max(), hints(space, u64::MAX));
        self.run.hunt = hunt;
        let Repeat { period, preperiod } = cycle?;
        Ok((
            Cycle { period, preperiod },
            Hints::Window(WindowProof {
                period,
                preperiod,
                near,
                largest,
                sparse,
            }),
        ))
    }

    /// What is known of an open game.
    fn report(&self, pace: &Pace) -> String {
        let (table, mut totals) = (&self.run.table, self.run.totals.clone());
        totals.add_values(
            table.latest(table.heaps().min(totals.heaps as usize)..table.heaps()),
            pace.backend,
        );
        let Summary {
            heaps,
            max,
            max_at,
            losing,
            last_losing,
            ..
        } = totals;
        let rare = table.best_space().map_or(String::new(), |space| {
            format!(
                " Rare heaps (mask {:#b}): {}, the last {}.",
                space.mask,
                space.rare.len(),
                space.last_rare()
            )
        });
        let scouted = self
            .scout
            .as_ref()
            .and_then(Scout::searched)
            .filter(|&scouted| scouted > heaps);
        let scouted = scouted.map_or(String::new(), |heaps| {
            format!(" If no later heap is rare, no period was seen in {heaps} heaps.")
        });
        let last_losing = last_losing.unwrap_or(0);
        format!(
            "Heaps computed: {heaps}. Largest value: {max}, at heap {max_at}.{rare} Losing heaps: {losing}, the last {last_losing}.{scouted} So far, no period proved"
        )
    }
}

impl Evidence for CodeSearch<'_> {
    fn facts(&self) -> Facts<'_> {
        let table = &self.run.table;
        let whole = table
            .prefix()
            .is_none()
            .then(|| table.latest(0..table.heaps()));
        Box::new(whole.into_iter().flat_map(|all| {
            (0..all.len()).map(move |heap| (heap as u64, Fact::Value(Nimber(all.get(heap)))))
        }))
    }
}

fn hints(space: &Rarity, heaps: u64) -> SparseSpace {
    let rare = space
        .rare
        .iter()
        .map(|&(heap, _)| heap as u64)
        .filter(|&heap| heap < heaps)
        .collect();
    SparseSpace {
        mask: space.mask,
        parity: space.parity.is_some(),
        rare,
    }
}
