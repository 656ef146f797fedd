//! Looks for periods. What is found here is a guess until the checker has accepted it.

use crate::stream::Cursor;
use crate::{Mark, Stream, Values};
use memchr::memmem;
use serde::{Deserialize, Serialize};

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
pub struct Hunt {
    /// The window that is waited for, and later the first copy.
    behind: Mark,
    ahead: Mark,
    period: Option<u64>,
    preperiod: u64,
}

impl Hunt {
    pub fn has_period(&self) -> bool {
        self.period.is_some()
    }

    /// Grows as the search goes on.
    pub fn progress(&self) -> u64 {
        self.ahead.heaps | u64::from(self.has_period()) << 63
    }

    /// Whether it can be a search of a stream of this width and reach.
    pub fn suits(&self, width: usize, reach: usize) -> bool {
        let (behind, ahead) = (self.behind.heaps, self.ahead.heaps);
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
        let finder = follows.then(|| memmem::Finder::new(&self.behind.before));
        if let Some(at) = finder.and_then(|finder| find_aligned(&finder, &bytes[width..], width)) {
            let period = self.ahead.heaps + at as u64 + 1 - self.behind.heaps;
            *self = Hunt {
                period: Some(period),
                ..Hunt::default()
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
        go_on: &mut dyn FnMut(&Hunt, u64) -> bool,
    ) -> Option<Repeat> {
        let (width, window) = (stream.width(), reach as u64);
        let step = |heaps: u64| heaps.clamp((2 * window).max(64), (4 * window).max(1 << 15));
        let mut reader = None;
        let period = loop {
            if let Some(period) = self.period {
                break period;
            }
            let reader = reader.get_or_insert_with(|| Cursor::new(stream, &self.ahead));
            let (first, heaps) = (self.ahead.heaps.saturating_sub(window), self.ahead.heaps);
            let bytes = reader.read(first, heaps + step(heaps), &mut |heaps| go_on(self, heaps))?;
            self.watch(first, bytes, width, reach);
        };
        drop(reader);
        let (mut early, mut late) = (
            Cursor::new(stream, &self.behind),
            Cursor::new(stream, &self.ahead),
        );
        while self.ahead.heaps < period {
            let (first, heaps) = (self.ahead.heaps.saturating_sub(window), self.ahead.heaps);
            let bytes = late.read(first, period.min(heaps + step(period)), &mut |heaps| {
                go_on(self, heaps)
            })?;
            self.ahead = mark_after(first, bytes, width, reach);
        }
        while self.behind.heaps < self.preperiod + window {
            let (first, heaps) = (self.behind.heaps.saturating_sub(window), self.behind.heaps);
            let to = heaps + step(heaps);
            let go_on = &mut |heaps| go_on(self, heaps);
            let (a, b) = (
                early.read(first, to, go_on)?,
                late.read(first + period, to + period, go_on)?,
            );
            self.preperiod =
                last_difference(a, b).map_or(self.preperiod, |at| first + (at / width) as u64 + 1);
            (self.behind, self.ahead) = (
                mark_after(first, a, width, reach),
                mark_after(first + period, b, width, reach),
            );
        }
        Some(Repeat {
            period,
            preperiod: self.preperiod,
        })
    }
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

/// `a` and `b` have the same length.
pub(crate) fn last_difference(a: &[u8], b: &[u8]) -> Option<usize> {
    const BLOCK: usize = 256;
    let block = BLOCK
        * a.chunks(BLOCK)
            .zip(b.chunks(BLOCK))
            .rposition(|(a, b)| a != b)?;
    (block..a.len().min(block + BLOCK)).rfind(|&at| a[at] != b[at])
}

/// The least cycle for which the table is at least `parts * (max(preperiod, 1) + period) + extra` long.
///
/// With two parts or more, the whole second half of such a table repeats with that period. So the period is the
/// distance from the middle of the table to the next copy of what stands there, for a long enough piece.
pub fn of_table(values: Values, parts: usize, extra: usize) -> Option<Repeat> {
    let (bytes, width, length) = (values.bytes(), values.width(), values.len());
    let end = length.checked_sub(extra)? / parts;
    // The piece grows until it tells the true period from the chance ones, which keeps the usual search short.
    let mut piece = (length - end).min(1 << 10);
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
