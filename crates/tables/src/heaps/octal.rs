//! Tables of games with a finite code.

use super::feed::{Chunk, Feed};
use lastmove_base::checkpoint::Section;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_kernels::octal::{CodeTable, Replay, SavedTable};
use lastmove_kernels::period::{self, Hunt, Repeat};
use lastmove_kernels::{Stream, Summary};
use std::ops::Range;

/// A table that forgets its middle keeps this many heaps before the gap, if memory allows.
const PREFIX: u64 = 1 << 22;

/// A table that grows step by step, forgets what it can, and is saved in the checkpoint.
pub struct Run<'g> {
    pub digits: &'g [u8],
    pub unequal: bool,
    pub table: CodeTable,
    /// Of the heaps that steps have handed over.
    pub totals: Summary,
    /// For a table with a gap.
    pub hunt: Hunt,
    /// A shorter prefix has left a heap unsettled.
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
        let (section, fresh) = (pace.section(|| "code".into()), || {
            CodeTable::new(digits, unequal, pace.backend, pace.threads())
        });
        let stored = section.take(
            |(saved, totals, hunt, needed): (SavedTable, Summary, Hunt, usize)| {
                let table = fresh().restored(saved)?;
                let Some(prefix) = table.prefix() else {
                    return Some((table, Summary::default(), Hunt::default(), needed));
                };
                let recent =
                    (table.held_from() + prefix..=table.heaps()).contains(&(totals.heaps as usize));
                let replay = Replay::new(&table)?;
                let hunt = if hunt.suits(replay.width(), replay.reach()) {
                    hunt
                } else {
                    Hunt::default()
                };
                (recent && totals.is_plausible()).then_some((table, totals, hunt, needed))
            },
        )?;
        let (table, totals, hunt, needed) = stored
            .filter(|(_, totals, ..)| totals.heaps <= skipped)
            .unwrap_or_else(|| (fresh(), Summary::default(), Hunt::default(), 0));
        Ok(Run {
            digits,
            unequal,
            table,
            totals,
            hunt,
            needed,
            whole,
            section,
        })
    }

    /// Hands over some more heaps below `goal`, after a tenth of a second of work at most.
    pub fn step(&mut self, goal: usize, pace: &Pace) -> Result<Range<usize>> {
        let done = self.totals.heaps as usize;
        if done >= self.table.heaps() {
            self.grow(goal, pace)?;
        }
        let fresh = done..self.table.heaps().min(goal).clamp(done, done + (1 << 22));
        if !fresh.is_empty() {
            self.totals
                .add_values(self.table.latest(fresh.clone()), pace.backend);
        }
        Ok(fresh)
    }

    fn grow(&mut self, goal: usize, pace: &Pace) -> Result<()> {
        let table = &mut self.table;
        if table.prefix().is_some() || table.bytes_for(table.heaps()) >= self.whole.into() {
            // The checker holds up to eight prefixes, and its wide entries have four bytes.
            let each = 8 * table.values().width().pow(2) as u64;
            table.forget(self.needed.max(PREFIX.min(pace.memory() / each) as usize));
        }
        let held = table.values().len();
        let goal = goal.min(table.heaps() + held / 4 + 1024);
        pace.fit(table.bytes_for(goal))?;
        table.spare_bytes = pace.beside(table.bytes_for(goal)).memory();
        let effort = if held < 1 << 13 {
            4_000_000
        } else {
            100_000_000
        };
        pace.spend((effort / 8).min(goal.saturating_sub(table.heaps()) as u64 * 256));
        if !table.advance(goal, effort) {
            let (heap, prefix) = (table.heaps(), table.prefix().unwrap_or(0));
            pace.fit(heap as u128 * table.values().width() as u128).map_err(|error| {
                error.after(format!("heap {heap} may be rare: its splits with a part below {prefix} do not settle it, and the whole table is too large"))
            })?;
            *table = CodeTable::new(self.digits, self.unequal, pace.backend, pace.threads());
            (self.needed, self.hunt) = (heap / 2 + 1, Hunt::default());
        }
        Ok(())
    }

    /// Saves the run with this state of its hunt, if that is due or the work ends.
    pub fn offer(&self, hunt: &Hunt, ends: bool) {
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
        let parts = if self.digits.iter().any(|digit| digit & 8 != 0) {
            3
        } else {
            2
        };
        (!self.unequal && self.table.prefix().is_none())
            .then(|| period::of_table(self.table.values(), parts, self.digits.len() - 1))?
    }
}

pub(super) fn fill(digits: &[u8], unequal: bool, feed: &mut Feed) -> Result<()> {
    let pace = feed.pace;
    // Rows can come from a checkpoint only if it holds them all.
    let whole = if feed.rows.is_some() && pace.is_saved() {
        pace.memory() / 2
    } else {
        0
    };
    let mut run = Run::new(
        digits,
        unequal,
        whole,
        if feed.rows.is_some() { 0 } else { feed.left() },
        pace,
    )?;
    *feed.totals = run.totals.clone();
    let result = follow(&mut run, feed);
    run.offer(&run.hunt, true);
    result
}

fn follow(run: &mut Run, feed: &mut Feed) -> Result<()> {
    let (heaps, mut look) = (
        usize::try_from(feed.last + 1).unwrap_or(usize::MAX),
        run.table.heaps().max(256),
    );
    while feed.left() > 0 {
        let fresh = run.step(heaps.min(look), feed.pace)?;
        let values = if fresh.is_empty() {
            run.table.values().slice(0..0)
        } else {
            run.table.latest(fresh.clone())
        };
        feed.give(Chunk::Values(values))?;
        run.offer(&run.hunt, false);
        if fresh.end >= look && feed.left() > 0 {
            look = 2 * fresh.end;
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
