//! Holds the reading of long text to the budget. Short text is read however little time there is.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use std::cell::Cell;

/// What a token or a heap takes in memory while a position is read.
pub const STEP_BYTES: u64 = 96;
/// Text that takes no more than this is read however little memory there is.
const SHORT_BYTES: u64 = 1 << 20;

/// Counts the memory that a text, and what has been read of it, takes.
pub struct Reading<'a> {
    pub pace: Pace<'a>,
    bytes: Cell<u64>,
}

impl<'a> Reading<'a> {
    pub fn new(text: &str, pace: &Pace<'a>) -> Reading<'a> {
        Reading {
            pace: pace.within(schedule::READING),
            bytes: Cell::new(text.len() as u64),
        }
    }

    pub fn bytes(&self) -> u128 {
        self.bytes.get().into()
    }

    /// Counts so many more bytes as read, and fails if memory or time has run out.
    #[inline]
    pub fn step(&self, bytes: u64) -> Result<()> {
        self.bytes.set(self.bytes.get() + bytes);
        if self.bytes.get() > SHORT_BYTES {
            self.pace.fit(self.bytes.get().into())?;
        }
        self.pace.tick(bytes / 8)
    }
}
