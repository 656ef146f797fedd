//! Looks for periods. What is found here is a guess until the checker has accepted it.
//!
//! [`CycleSearch`] searches a stream, of which it holds only a few windows. [`of_table`] searches a table that is all in memory.

use crate::stream::Cursor;
use crate::{Mark, Stream, Values};
use memchr::memmem;
use serde::{Deserialize, Serialize};

/// A stream is read in steps that grow with it up to this many heaps, so that a short cycle is found early and a long one
/// in little memory.
const LONGEST_STEP: u64 = 1 << 15;
/// The length of the first piece that [`of_table`] looks for. It is long enough to come again by chance only seldom.
const FIRST_PIECE: usize = 1 << 10;

/// From heap `preperiod` on, each entry is the same as the one `period` heaps later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub period: u64,
    pub preperiod: u64,
}

/// The search for the least cycle of a stream, in memory of a few times its reach. Checkpoints store it.
///
/// Brent's method gives the period: each time the stream has doubled, remember a window and wait for it to come again.
/// Then two copies of the stream, a period apart, run from the start until a whole window agrees.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CycleSearch {
    /// The window that is waited for, and later the first copy.
    behind: Mark,
    /// How far the stream has been watched, and later the second copy.
    ahead: Mark,
    period: Option<u64>,
    /// One past the last heap at which the copies have been seen to differ.
    preperiod: u64,
}

impl CycleSearch {
    pub fn has_period(&self) -> bool {
        self.period.is_some()
    }

    /// Grows as the search goes on.
    pub fn progress(&self) -> u64 {
        self.ahead.heaps | u64::from(self.has_period()) << 63
    }

    /// Whether it can be a search of a stream of this width and reach.
    pub fn suits(&self, width: usize, reach: usize) -> bool {
        let behind = self.behind.heaps;
        let ahead = self.ahead.heaps;
        let ordered = match self.period {
            None => behind <= ahead && (behind == 0 || behind >= reach as u64),
            Some(period) => {
                period > 0
                    && ((behind == 0 && ahead <= period)
                        || ahead.checked_sub(behind) == Some(period))
            }
        };
        ordered
            && self.preperiod <= behind
            && self.behind.suits(width, reach)
            && self.ahead.suits(width, reach)
    }

    /// Looks for the period in the entries from heap `first` on: `reach` that it has seen, and then new ones. After a
    /// gap it starts anew.
    pub fn watch(&mut self, first: u64, bytes: &[u8], width: usize, reach: usize) {
        let follows =
            self.ahead.heaps == first + reach as u64 && self.behind.before.len() == reach * width;
        if follows
            && let Some(at) = find_aligned(
                &memmem::Finder::new(&self.behind.before),
                &bytes[width..],
                width,
            )
        {
            let period = self.ahead.heaps + at as u64 + 1 - self.behind.heaps;
            *self = CycleSearch {
                period: Some(period),
                ..CycleSearch::default()
            };
            return;
        }
        self.ahead = mark_after(first, bytes, width, reach);
        if !follows || self.ahead.heaps >= 2 * self.behind.heaps {
            self.behind = self.ahead.clone();
        }
    }

    /// Goes on to the least cycle. `reach` is at least 1. `go_on` is told the state of the search and how far the stream has
    /// come, and `false` stops it.
    pub fn run<S: Stream>(
        &mut self,
        stream: &S,
        reach: usize,
        go_on: &mut dyn FnMut(&CycleSearch, u64) -> bool,
    ) -> Option<Repeat> {
        let period = self.find_period(stream, reach, go_on)?;
        self.find_preperiod(stream, reach, period, go_on)?;
        Some(Repeat {
            period,
            preperiod: self.preperiod,
        })
    }

    /// Watches the stream until a remembered window comes again. `None` if it is stopped or the stream ends.
    fn find_period<S: Stream>(
        &mut self,
        stream: &S,
        reach: usize,
        go_on: &mut dyn FnMut(&CycleSearch, u64) -> bool,
    ) -> Option<u64> {
        let window = reach as u64;
        let mut cursor = None;
        while self.period.is_none() {
            let cursor = cursor.get_or_insert_with(|| Cursor::new(stream, &self.ahead));
            let heaps = self.ahead.heaps;
            let first = heaps.saturating_sub(window);
            let bytes = cursor.read(first, heaps + step(heaps, window), &mut |heaps| {
                go_on(self, heaps)
            })?;
            self.watch(first, bytes, stream.width(), reach);
        }
        self.period
    }

    /// Runs two copies of the stream, a period apart, until a whole window agrees. `None` if it is stopped or the stream ends.
    fn find_preperiod<S: Stream>(
        &mut self,
        stream: &S,
        reach: usize,
        period: u64,
        go_on: &mut dyn FnMut(&CycleSearch, u64) -> bool,
    ) -> Option<()> {
        let width = stream.width();
        let window = reach as u64;
        let mut early = Cursor::new(stream, &self.behind);
        let mut late = Cursor::new(stream, &self.ahead);
        while self.ahead.heaps < period {
            let first = self.ahead.heaps.saturating_sub(window);
            let to = period.min(self.ahead.heaps + step(period, window));
            let bytes = late.read(first, to, &mut |heaps| go_on(self, heaps))?;
            self.ahead = mark_after(first, bytes, width, reach);
        }
        while self.behind.heaps < self.preperiod + window {
            let first = self.behind.heaps.saturating_sub(window);
            let to = self.behind.heaps + step(self.behind.heaps, window);
            let go_on = &mut |heaps| go_on(self, heaps);
            let early_bytes = early.read(first, to, go_on)?;
            let late_bytes = late.read(first + period, to + period, go_on)?;
            if let Some(at) = last_difference(early_bytes, late_bytes) {
                self.preperiod = first + (at / width) as u64 + 1;
            }
            self.behind = mark_after(first, early_bytes, width, reach);
            self.ahead = mark_after(first + period, late_bytes, width, reach);
        }
        Some(())
    }
}

/// How many heaps to read next, after so many. Each step looks at one old window again, so it is a few windows long.
fn step(heaps: u64, window: u64) -> u64 {
    heaps.clamp((2 * window).max(64), (4 * window).max(LONGEST_STEP))
}

/// The mark at the end of the entries from heap `first` on.
fn mark_after(first: u64, bytes: &[u8], width: usize, reach: usize) -> Mark {
    let before = bytes[bytes.len().saturating_sub(reach * width)..].to_vec();
    Mark {
        heaps: first + (bytes.len() / width) as u64,
        before,
    }
}

/// The first match that starts at an entry, counted in entries.
fn find_aligned(finder: &memmem::Finder, bytes: &[u8], width: usize) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + finder.find(bytes.get(from..)?)?;
        if at % width == 0 {
            return Some(at / width);
        }
        from = at.next_multiple_of(width);
    }
}

/// The last index at which two slices of one length differ.
pub(crate) fn last_difference(a: &[u8], b: &[u8]) -> Option<usize> {
    // Whole blocks are compared with vectors, and only the last that differs byte by byte.
    const BLOCK: usize = 256;
    let mut blocks = a.chunks(BLOCK).zip(b.chunks(BLOCK));
    let start = BLOCK * blocks.rposition(|(a, b)| a != b)?;
    (start..a.len().min(start + BLOCK)).rfind(|&at| a[at] != b[at])
}

/// The least cycle for which the table is at least `parts * (max(preperiod, 1) + period) + extra` long.
///
/// With two parts or more, the whole second half of such a table repeats with that period. So the period is the
/// distance from the middle of the table to the next copy of what stands there, for a long enough piece.
pub fn of_table(values: Values, parts: usize, extra: usize) -> Option<Repeat> {
    let bytes = values.bytes();
    let width = values.width();
    let length = values.len();
    // The first period must be over by this heap.
    let end = length.checked_sub(extra)? / parts;
    // The piece grows until it tells the true period from the chance ones, which keeps the usual search short.
    let mut piece = (length - end).min(FIRST_PIECE);
    loop {
        let last = &bytes[(length - piece) * width..];
        let earliest = (length - piece).saturating_sub(end.saturating_sub(1));
        let mut before = &bytes[earliest * width..(length - 1) * width];
        let finder = memmem::FinderRev::new(last);
        // Searching forwards is vectorised, and nearly always finds nothing.
        memmem::find(before, last)?;
        let at = loop {
            match finder.rfind(before)? {
                at if at % width == 0 => break earliest + at / width,
                at => before = &before[..at + last.len() - 1],
            }
        };
        let period = length - piece - at;
        let differs = last_difference(
            &bytes[..(length - period) * width],
            &bytes[period * width..],
        );
        let preperiod = differs.map_or(0, |at| at / width + 1);
        if preperiod.max(1) + period <= end {
            return Some(Repeat {
                period: period as u64,
                preperiod: preperiod as u64,
            });
        }
        if piece >= length - end {
            return None;
        }
        piece = (length - end).min((2 * piece).max(length - period - preperiod + 1));
    }
}
