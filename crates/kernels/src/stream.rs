//! Sequences that can be taken up again from their last few entries.

use crate::subtraction::{NimValues, Outcomes};
use serde::{Deserialize, Serialize};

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
            (!self.stream.has_ended()).then_some(())?;
            let blocks = ((to - end).div_ceil(64) as usize)
                .min((1 << 22) / self.stream.cost() + 1)
                .min(512);
            self.stream.append(blocks, &mut self.bytes);
            if blocks > 16 || end >= 1 << 12 {
                go_on(end).then_some(())?;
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
        match self.advance(64 * blocks) {
            values if values.width() == width => to.extend_from_slice(values.bytes()),
            values => (0..values.len())
                .for_each(|n| to.extend_from_slice(&values.get(n).to_le_bytes()[..width])),
        }
    }
}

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
        let one_bit_a_byte = |bits: u8| {
            (((u64::from(bits) * (u64::MAX / 255)) & 0x8040_2010_0804_0201) + u64::MAX / 255 * 127)
                >> 7
                & (u64::MAX / 255)
        };
        self.advance(blocks);
        let [left, right] = [0, self.players() - 1]
            .map(|player| bytemuck::cast_slice::<_, u8>(self.losing(player, blocks)));
        to.extend(
            left.iter()
                .zip(right)
                .flat_map(|(&l, &r)| (one_bit_a_byte(l) + 2 * one_bit_a_byte(r)).to_le_bytes()),
        );
    }
}
