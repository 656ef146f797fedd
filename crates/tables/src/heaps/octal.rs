//! Tables of games with a finite code, such as the octal game 0.77.
//!
//! The kernel's table grows in short steps. To save memory it may forget its middle, and keep only a prefix and the latest
//! heaps. If that leaves a heap unsettled, it starts again with a longer prefix. Once a whole table shows a cycle, the
//! rest is read from that cycle.

use super::feed::{Chunk, Feed};
use lastmove_base::checkpoint::Section;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_kernels::octal::{CodeTable, Replay, SavedTable};
use lastmove_kernels::period::{self, CycleSearch, Repeat};
use lastmove_kernels::{Stream, Summary};
use std::ops::Range;

/// A table that forgets its middle keeps this many heaps before the gap, if memory allows.
const PREFIX: u64 = 1 << 22;
/// One step hands over at most so many heaps, so that the clock is looked at even if the table is far ahead.
const MAX_STEP: usize = 1 << 22;
/// The kernel's work in one step: about a tenth of a second.
const EFFORT: u64 = 100_000_000;
/// A table of fewer heaps than this takes shorter steps, so that a small budget is kept too.
const SMALL_TABLE: usize = 1 << 13;
const SMALL_EFFORT: u64 = 4_000_000;
/// A cycle is first looked for at so many heaps, and again each time they have doubled, which keeps that work linear.
const FIRST_LOOK: usize = 256;

/// What a checkpoint holds of a run: its table, totals, hunt and needed prefix.
type SavedRun<'a> = (SavedTable<'a>, Summary, CycleSearch, usize);

/// A table that grows step by step, forgets what it can, and is saved in the checkpoint.
pub struct Run<'g> {
    pub digits: &'g [u8],
    pub unequal: bool,
    pub table: CodeTable,
    /// Of the heaps that steps have handed over.
    pub totals: Summary,
    /// For a table with a gap.
    pub hunt: CycleSearch,
    /// The least prefix to keep: a shorter one has left a heap unsettled.
    needed: usize,
    /// The table stays whole up to this many bytes.
    pub whole: u64,
    section: Section,
}

impl<'g> Run<'g> {
    /// Takes up what the checkpoint holds, unless that has forgotten heaps and has handed over more than `skipped`.
    pub fn new(
        digits: &'g [u8],
        unequal: bool,
        whole: u64,
        skipped: u64,
        pace: &Pace,
    ) -> Result<Run<'g>> {
        let empty = || Run {
            digits,
            unequal,
            table: CodeTable::new(digits, unequal, pace.backend, pace.threads()),
            totals: Summary::default(),
            hunt: CycleSearch::default(),
            needed: 0,
            whole,
            section: Section::default(),
        };
        let section = pace.section(|| "code".into());
        let stored = section.take(|saved| empty().restored(saved))?;
        let run = stored
            .filter(|run| run.totals.heaps <= skipped)
            .unwrap_or_else(empty);
        Ok(Run { section, ..run })
    }

    /// This empty run with the saved state, or `None` if that is damaged. A whole table hands over its heaps from 0 again.
    fn restored(mut self, (table, totals, hunt, needed): SavedRun) -> Option<Run<'g>> {
        self.table = self.table.restored(table)?;
        self.needed = needed;
        let Some(prefix) = self.table.prefix() else {
            return Some(self);
        };
        let recent = self.table.held_from() + prefix..=self.table.heaps();
        let replay = Replay::new(&self.table)?;
        if hunt.suits(replay.width(), replay.reach()) {
            self.hunt = hunt;
        }
        if !recent.contains(&(totals.heaps as usize)) || !totals.is_plausible() {
            return None;
        }
        self.totals = totals;
        Some(self)
    }

    /// Hands over some more heaps below `goal`, after a tenth of a second of work at most.
    pub fn step(&mut self, goal: usize, pace: &Pace) -> Result<Range<usize>> {
        let done = self.totals.heaps as usize;
        if done >= self.table.heaps() {
            self.grow(goal, pace)?;
        }
        let fresh = done..self.table.heaps().min(goal).clamp(done, done + MAX_STEP);
        if !fresh.is_empty() {
            self.totals
                .add_values(self.table.latest(fresh.clone()), pace.backend);
        }
        Ok(fresh)
    }

    /// Computes one step's worth of heaps below `goal`. If the prefix proves too short, the table starts again.
    fn grow(&mut self, goal: usize, pace: &Pace) -> Result<()> {
        let table = &mut self.table;
        if table.prefix().is_some() || table.bytes_for(table.heaps()) >= self.whole.into() {
            // The checker holds up to eight prefixes, and its wide entries have four bytes.
            let bytes_per_heap = 8 * table.values().width().pow(2) as u64;
            table.forget(
                self.needed
                    .max(PREFIX.min(pace.memory() / bytes_per_heap) as usize),
            );
        }
        let held = table.values().len();
        let goal = goal.min(table.heaps() + held / 4 + 1024);
        pace.fit(table.bytes_for(goal) + u128::from(table.needed_spare_bytes()))?;
        table.spare_bytes = pace.beside(table.bytes_for(goal)).memory();
        let effort = if held < SMALL_TABLE {
            SMALL_EFFORT
        } else {
            EFFORT
        };
        pace.spend((effort / 8).min(goal.saturating_sub(table.heaps()) as u64 * 256));
        if !table.advance(goal, effort) {
            let heap = table.heaps();
            let prefix = table.prefix().unwrap_or(0);
            pace.fit(heap as u128 * table.values().width() as u128).map_err(|error| {
                error.after(format!("heap {heap} may be rare: its splits with a part below {prefix} do not settle it, and the whole table is too large"))
            })?;
            *table = CodeTable::new(self.digits, self.unequal, pace.backend, pace.threads());
            self.needed = heap / 2 + 1;
            self.hunt = CycleSearch::default();
        }
        Ok(())
    }

    /// Saves the run with this state of its hunt, if that is due or the work ends.
    pub fn offer(&self, hunt: &CycleSearch, ends: bool) {
        let progress = [
            self.needed as u64,
            self.table.heaps() as u64,
            hunt.progress(),
        ];
        self.section.offer(progress, ends, || {
            (self.table.saved(), &self.totals, hunt, self.needed)
        });
    }

    /// The cycle that the theorem of Guy and Smith gives for a whole table.
    pub fn cycle(&self) -> Option<Repeat> {
        if self.unequal || self.table.prefix().is_some() {
            return None;
        }
        let leaves_three = self.digits.iter().any(|digit| digit & 8 != 0);
        let parts = if leaves_three { 3 } else { 2 };
        period::of_table(self.table.values(), parts, self.digits.len() - 1)
    }
}

/// Feeds the table of the game with this code, going on from the checkpoint where it can.
pub(super) fn fill(digits: &[u8], unequal: bool, feed: &mut Feed) -> Result<()> {
    let pace = feed.pace;
    // Rows can come from a checkpoint only if it holds them all.
    let whole = if feed.rows.is_some() && pace.is_saved() {
        pace.memory() / 2
    } else {
        0
    };
    let skipped = if feed.rows.is_some() { 0 } else { feed.left() };
    let mut run = Run::new(digits, unequal, whole, skipped, pace)?;
    *feed.totals = run.totals.clone();
    let result = feed_steps(&mut run, feed);
    run.offer(&run.hunt, true);
    result
}

/// Steps the run and feeds its heaps up to the last, or up to a cycle that gives the rest.
fn feed_steps(run: &mut Run, feed: &mut Feed) -> Result<()> {
    let heaps = usize::try_from(feed.last + 1).unwrap_or(usize::MAX);
    let mut next_look = run.table.heaps().max(FIRST_LOOK);
    while feed.left() > 0 {
        let fresh = run.step(heaps.min(next_look), feed.pace)?;
        let values = if fresh.is_empty() {
            run.table.values().slice(0..0)
        } else {
            run.table.latest(fresh.clone())
        };
        feed.give(Chunk::Values(values))?;
        run.offer(&run.hunt, false);
        if fresh.end >= next_look && feed.left() > 0 {
            next_look = 2 * fresh.end;
            // A game that repeats may have rare heaps for ever, and then each heap costs as much as all before it.
            if let Some(cycle) = run
                .cycle()
                .filter(|cycle| cycle.preperiod + cycle.period <= fresh.end as u64)
            {
                return repeat(&run.table, cycle, feed);
            }
        }
    }
    Ok(())
}

/// Feeds the remaining heaps from the table's cycle. If only totals are wanted, whole periods are added at once.
fn repeat(table: &CodeTable, Repeat { period, preperiod }: Repeat, feed: &mut Feed) -> Result<()> {
    while feed.left() > 0 {
        let from = (preperiod + (feed.totals.heaps - preperiod) % period) as usize;
        if feed.rows.is_none() {
            feed.totals.repeat(
                table.latest(from..from + period as usize),
                feed.left() / period,
                feed.pace.backend,
            );
        }
        let count = feed.left().min((table.heaps() - from) as u64) as usize;
        feed.give(Chunk::Values(table.latest(from..from + count)))?;
    }
    Ok(())
}
