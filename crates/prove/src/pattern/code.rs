//! Looks for the period of a game with a finite code.
//!
//! There are three ways to find it. While the *whole* table is in memory, that is searched now and then. Once only its start and
//! its end are kept, a *hunt* watches for a window of values that comes again. And in a game with few rare heaps, a
//! [`Lookahead`] runs far beyond the table.

use super::doubt::{Evidence, Facts};
use super::lookahead::{Lookahead, MAX_RARE_HEAPS};
use super::periods::run_hunt;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cycle, Hints, Nimber, OctalProof, SparseSpace, WindowProof};
use lastmove_kernels::octal::{Rarity, Replay};
use lastmove_kernels::period::Repeat;
use lastmove_kernels::{Stream, Summary};
use lastmove_tables::heaps::entry::Fact;
use lastmove_tables::heaps::octal::Run;

/// A search holds its whole table up to this many bytes. That finds a period sooner, and the outcomes' period with it.
const WHOLE_TABLE_BYTES: u64 = 512 << 20;
/// A lookahead sees any period before the table does, so little of the table is worth keeping then.
const WHOLE_TABLE_BYTES_WITH_LOOKAHEAD: u64 = 16 << 20;
/// A certificate lists at most this many rare heaps, which keeps it under a megabyte.
const MAX_LISTED_RARE_HEAPS: usize = 80_000;
/// Up to so many heaps, the checker is quick without a list of the rare ones.
const SHORT_TABLE: u64 = 1000;
/// A certificate gets a mask only if all values are below this. Otherwise the checker computes the table plainly.
const MASKED_VALUES: u32 = 512;

/// The bytes that a whole table may take: at most these, and half of the memory.
fn whole_table_bytes(most: u64, pace: &Pace) -> u64 {
    most.min(pace.memory() / 2)
}

/// The search for the period of a code. It can be taken up again where it stopped.
pub struct CodeSearch<'g> {
    run: Run<'g>,
    lookahead: Option<Lookahead>,
    is_from_lookahead: bool,
}

impl<'g> CodeSearch<'g> {
    /// A search that goes on from what the checkpoint holds.
    pub fn new(digits: &'g [u8], unequal: bool, pace: &Pace) -> Result<CodeSearch<'g>> {
        let bytes = whole_table_bytes(WHOLE_TABLE_BYTES, pace);
        let mut run = Run::new(digits, unequal, bytes, u64::MAX, pace)?;
        // Before the clock is looked at, so that the shortest of turns adds to what a checkpoint holds.
        while run.table.prefix().is_none() && run.totals.heaps < run.table.heaps() as u64 {
            run.step(usize::MAX, pace)?;
        }
        Ok(CodeSearch {
            run,
            lookahead: None,
            is_from_lookahead: false,
        })
    }

    /// Searches until it has a period with its proof, and saves its state. No theorem covers unequal parts, so that search
    /// only counts.
    pub fn run(&mut self, pace: &Pace) -> Result<(Cycle, Hints)> {
        self.is_from_lookahead = false;
        let found = self.search(pace);
        self.run.offer(&self.run.hunt, true);
        if let Some(lookahead) = &self.lookahead {
            lookahead.save();
        }
        found
    }

    /// Whether the latest proof rests on heaps that were only guessed.
    pub fn is_from_lookahead(&self) -> bool {
        self.is_from_lookahead
    }

    /// Notes that the checker turned the latest proof down.
    pub fn note_rejection(&mut self) {
        if let Some(lookahead) = &mut self.lookahead {
            lookahead.note_rejection();
        }
    }

    /// Extends the table until some way gives a proof. A whole table is looked at each time it has grown by an eighth.
    fn search(&mut self, pace: &Pace) -> Result<(Cycle, Hints)> {
        loop {
            if let Some(proof) = self.proof_from_whole_table() {
                return Ok(proof);
            }
            let heaps = self.run.table.heaps().max(self.run.totals.heaps as usize);
            let goal = heaps + heaps / 8 + 32;
            while self.run.totals.heaps < goal as u64 {
                if self.run.hunt.has_period() {
                    return self.proof_from_hunt(pace);
                }
                match self.step(goal, pace) {
                    Ok(None) => {}
                    Ok(Some(proof)) => return Ok(proof),
                    Err(error) if error.is_final() => return Err(error),
                    Err(error) => {
                        return self
                            .proof_from_whole_table()
                            .ok_or_else(|| error.after(self.report(pace)));
                    }
                }
            }
        }
    }

    /// Starts a lookahead once the table suits one. A new rare heap, or another mask, needs a new one.
    fn renew_lookahead(&mut self, pace: &Pace) -> Result<()> {
        let table = &self.run.table;
        let space = match table.space() {
            Some(rarity) if !self.run.unequal && rarity.rare.len() <= MAX_RARE_HEAPS => {
                sparse_space(rarity, u64::MAX)
            }
            _ => {
                self.lookahead = None;
                return Ok(());
            }
        };
        self.lookahead
            .take_if(|lookahead| !lookahead.assumes(&space));
        if self.lookahead.is_none() {
            self.lookahead = Lookahead::new(table, space, pace)?;
        }
        Ok(())
    }

    /// Gives the lookahead its turn, if there is one, and the table as much memory as suits that.
    fn look_ahead(&mut self, pace: &Pace) -> Result<Option<(Cycle, Hints)>> {
        self.renew_lookahead(pace)?;
        let bytes = match &self.lookahead {
            Some(lookahead) if lookahead.is_going() => WHOLE_TABLE_BYTES_WITH_LOOKAHEAD,
            _ => WHOLE_TABLE_BYTES,
        };
        self.run.whole = whole_table_bytes(bytes, pace);
        match &mut self.lookahead {
            Some(lookahead) => lookahead.keep_ahead(&self.run.table, pace),
            None => Ok(None),
        }
    }

    /// How many heaps the lookahead has gone through without a repeat, or 0.
    fn looked_ahead(&self) -> u64 {
        self.lookahead
            .as_ref()
            .and_then(Lookahead::searched)
            .unwrap_or(0)
    }

    /// Gives the lookahead's proof if it has one. Otherwise extends the table towards the goal, and shows the hunt what is new.
    fn step(&mut self, goal: usize, pace: &Pace) -> Result<Option<(Cycle, Hints)>> {
        if let Some(proof) = self.look_ahead(pace)? {
            self.is_from_lookahead = true;
            return Ok(Some(proof));
        }
        let run = &mut self.run;
        let fresh = run.step(goal, pace)?;
        if let Some(replay) = Replay::new(&run.table)
            && !run.unequal
            && !fresh.is_empty()
        {
            let first = fresh.start - replay.reach();
            let values = run.table.latest(first..fresh.end);
            run.hunt
                .watch(first as u64, values.bytes(), replay.width(), replay.reach());
        }
        run.offer(&run.hunt, false);
        pace.report(self.looked_ahead().max(self.run.table.heaps() as u64), None)?;
        Ok(None)
    }

    /// A proof by Guy and Smith's theorem, if the whole table shows a period for long enough.
    fn proof_from_whole_table(&self) -> Option<(Cycle, Hints)> {
        let Repeat { period, preperiod } = self.run.cycle()?;
        let start = preperiod.max(1);
        let checked_heaps = 2 * (start + period) + self.run.digits.len() as u64 - 1;
        let proof = OctalProof {
            period,
            start,
            largest: self.run.table.max(),
            sparse: self.helpful_space(checked_heaps),
        };
        Some((Cycle { period, preperiod }, Hints::Octal(proof)))
    }

    /// The rare heaps among so many, if they are few enough to make the checker's work on that table quicker.
    fn helpful_space(&self, heaps: u64) -> Option<SparseSpace> {
        let table = &self.run.table;
        if heaps <= SHORT_TABLE || table.max() >= MASKED_VALUES {
            return None;
        }
        let space = sparse_space(&table.best_space()?, heaps);
        if space.rare.len() > MAX_LISTED_RARE_HEAPS.min(heaps as usize / 10) {
            return None;
        }
        Some(space)
    }

    /// Once the hunt has seen a period, has it find the preperiod too, and makes a proof by one window of that.
    fn proof_from_hunt(&mut self, pace: &Pace) -> Result<(Cycle, Hints)> {
        const HAS_GAP: &str = "only a table with a gap is watched";
        let run = &self.run;
        let replay = Replay::new(&run.table).expect(HAS_GAP);
        let sparse = sparse_space(run.table.space().expect(HAS_GAP), u64::MAX);
        let near = run.table.prefix().expect(HAS_GAP) as u64;
        let mut hunt = run.hunt.clone();
        let found = run_hunt(&mut hunt, &replay, replay.reach(), pace, |hunt, ends| {
            run.offer(hunt, ends)
        });
        self.run.hunt = hunt;
        let Repeat { period, preperiod } = found?;
        let proof = WindowProof {
            period,
            preperiod,
            near,
            largest: self.run.table.max(),
            sparse,
        };
        Ok((Cycle { period, preperiod }, Hints::Window(proof)))
    }

    /// What is known of a game whose period has not been found, in words that lead up to the reason for stopping.
    fn report(&self, pace: &Pace) -> String {
        let table = &self.run.table;
        let mut totals = self.run.totals.clone();
        let uncounted = table.heaps().min(totals.heaps as usize)..table.heaps();
        totals.add_values(table.latest(uncounted), pace.backend);
        let Summary {
            heaps,
            max,
            max_at,
            losing,
            last_losing,
            ..
        } = totals;

        let mut text = format!("Heaps computed: {heaps}. Largest value: {max}, at heap {max_at}.");
        if let Some(space) = table.best_space() {
            text += &format!(
                " Rare heaps (mask {:#b}): {}, the last {}.",
                space.mask,
                space.rare.len(),
                space.last_rare()
            );
        }
        text += &format!(
            " Losing heaps: {losing}, the last {}.",
            last_losing.unwrap_or(0)
        );
        let looked_ahead = self.looked_ahead();
        if looked_ahead > heaps {
            text +=
                &format!(" If no later heap is rare, no period was seen in {looked_ahead} heaps.");
        }
        text + " So far, no period proved"
    }
}

impl Evidence for CodeSearch<'_> {
    /// The value of each heap, while the table is whole.
    fn facts(&self) -> Facts<'_> {
        let table = &self.run.table;
        if table.prefix().is_some() {
            return Box::new(std::iter::empty());
        }
        let values = table.latest(0..table.heaps());
        Box::new(
            (0..values.len()).map(move |heap| (heap as u64, Fact::Value(Nimber(values.get(heap))))),
        )
    }
}

/// The mask and the rare heaps below `end`, as a certificate gives them.
fn sparse_space(rarity: &Rarity, end: u64) -> SparseSpace {
    let rare = rarity
        .rare
        .iter()
        .map(|&(heap, _)| heap as u64)
        .filter(|&heap| heap < end)
        .collect();
    SparseSpace {
        mask: rarity.mask,
        parity: rarity.parity.is_some(),
        rare,
    }
}
