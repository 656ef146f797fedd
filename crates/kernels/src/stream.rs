//! Sequences that can be taken up again from their last few entries.
//!
//! In `take 1, 4`, say, each value depends on the four before it. A [`Mark`] holds those, and so a search can go back to
//! any place that it has marked, without the table that lies between.

use crate::subtraction::{NimValues, Outcomes};
use serde::{Deserialize, Serialize};

/// About the operations between two questions whether to go on, so that a stop is prompt.
const WORK_PER_APPEND: usize = 1 << 22;
/// The most blocks of 64 entries that are appended at once, so that a cursor holds little beyond what it is asked for.
const MAX_BLOCKS: usize = 512;
/// A step of up to so many blocks, below heap [`UNASKED_HEAPS`], is over too soon to be worth asking whether to go on.
const UNASKED_BLOCKS: usize = 16;
/// See [`UNASKED_BLOCKS`].
const UNASKED_HEAPS: u64 = 1 << 12;

/// A place in a stream, with all that the later entries depend on. Checkpoints store it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub heaps: u64,
    /// The last entries below `heaps`, each with its lowest byte first.
    pub before: Vec<u8>,
}

impl Mark {
    /// Whether it holds what a stream of this width and reach needs.
    pub fn suits(&self, width: usize, reach: usize) -> bool {
        self.heaps < 1 << 62 && self.before.len() == self.heaps.min(reach as u64) as usize * width
    }

    /// The entry of heap `heaps - back`, if it is here.
    pub(crate) fn entry(&self, back: usize, width: usize) -> Option<u32> {
        let bytes = &self.before[self.before.len().checked_sub(back * width)?..][..width];
        Some(
            bytes
                .iter()
                .rfold(0, |entry, &byte| entry << 8 | u32::from(byte)),
        )
    }

    /// Moves on past these entries. It holds as many as before.
    pub(crate) fn pass(&mut self, bytes: &[u8], width: usize) {
        let kept = &bytes[bytes.len().saturating_sub(self.before.len())..];
        self.before.drain(..kept.len());
        self.before.extend_from_slice(kept);
        self.heaps += (bytes.len() / width) as u64;
    }

    /// The mark before heap `heaps`, where `entry(i)` is the entry of heap `heaps - i`.
    pub(crate) fn of(heaps: u64, reach: usize, width: usize, entry: impl Fn(usize) -> u32) -> Mark {
        let backs = (1..=heaps.min(reach as u64) as usize).rev();
        Mark {
            heaps,
            before: backs
                .flat_map(|back| entry(back).to_le_bytes().into_iter().take(width))
                .collect(),
        }
    }
}

/// A sequence in which each entry depends on a fixed number of entries before it, its *reach*.
pub trait Stream: Sized {
    /// The bytes of one entry.
    fn width(&self) -> usize;
    /// About how many operations 64 entries take.
    fn cost(&self) -> usize;
    /// Appends about `64 * blocks` entries.
    fn append(&mut self, blocks: usize, to: &mut Vec<u8>);
    /// The same sequence, from this mark on.
    fn at(&self, mark: &Mark) -> Self;

    /// Whether it cannot go on.
    fn has_ended(&self) -> bool {
        false
    }
}

/// Is told how far a stream has come. `false` stops the work.
pub type GoOn<'a> = &'a mut dyn FnMut(u64) -> bool;

/// The part of a stream that has been computed and not yet dropped.
pub(crate) struct Cursor<S> {
    stream: S,
    bytes: Vec<u8>,
    /// The heap of the first entry in `bytes`.
    first: u64,
}

impl<S: Stream> Cursor<S> {
    pub fn new(stream: &S, mark: &Mark) -> Cursor<S> {
        let first = mark.heaps - (mark.before.len() / stream.width()) as u64;
        Cursor {
            stream: stream.at(mark),
            bytes: mark.before.clone(),
            first,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.stream.has_ended()
    }

    /// The entries from `from` to `to`, unless it is stopped or the stream ends. Later calls may not ask for earlier ones.
    pub fn read(&mut self, from: u64, to: u64, go_on: GoOn) -> Option<&[u8]> {
        let width = self.stream.width();
        loop {
            let end = self.first + (self.bytes.len() / width) as u64;
            self.bytes
                .drain(..(from.min(end) - self.first) as usize * width);
            self.first = from.min(end);
            if end >= to {
                return Some(&self.bytes[..(to - from) as usize * width]);
            }
            if self.stream.has_ended() {
                return None;
            }
            let blocks = ((to - end).div_ceil(64) as usize)
                .min(WORK_PER_APPEND / self.stream.cost() + 1)
                .min(MAX_BLOCKS);
            self.stream.append(blocks, &mut self.bytes);
            if (blocks > UNASKED_BLOCKS || end >= UNASKED_HEAPS) && !go_on(end) {
                return None;
            }
        }
    }
}

impl Stream for NimValues {
    fn width(&self) -> usize {
        if self.bound() < 256 { 1 } else { 4 }
    }

    fn cost(&self) -> usize {
        self.cost()
    }

    fn at(&self, mark: &Mark) -> Self {
        self.resumed(mark)
    }

    fn append(&mut self, blocks: usize, to: &mut Vec<u8>) {
        let width = self.width();
        let values = self.advance(64 * blocks);
        if values.width() == width {
            to.extend_from_slice(values.bytes());
            return;
        }
        for index in 0..values.len() {
            to.extend_from_slice(&values.get(index).to_le_bytes()[..width]);
        }
    }
}

/// The word whose byte i is bit i of `bits`.
#[inline]
fn one_bit_a_byte(bits: u8) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let bit_in_each_byte = (u64::from(bits) * ONES) & 0x8040_2010_0804_0201;
    // Adding 127 carries any bit of a byte up to its top.
    (bit_in_each_byte + ONES * 127) >> 7 & ONES
}

/// An entry has bit 0 if Left loses moving first, and bit 1 if Right does.
impl Stream for Outcomes {
    fn width(&self) -> usize {
        1
    }

    fn cost(&self) -> usize {
        self.cost()
    }

    fn at(&self, mark: &Mark) -> Self {
        self.resumed(mark)
    }

    fn append(&mut self, blocks: usize, to: &mut Vec<u8>) {
        self.advance(blocks);
        let left: &[u8] = bytemuck::cast_slice(self.losing(0, blocks));
        let right: &[u8] = bytemuck::cast_slice(self.losing(self.players() - 1, blocks));
        to.extend(left.iter().zip(right).flat_map(|(&left, &right)| {
            (one_bit_a_byte(left) + 2 * one_bit_a_byte(right)).to_le_bytes()
        }));
    }
}
