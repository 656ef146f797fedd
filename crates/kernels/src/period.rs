//! Looks for periods. What is found here is a guess until the checker has accepted it.

use crate::Values;
use crate::subtraction::{NimValues, Outcomes};
use memchr::memmem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub period: u64,
    pub preperiod: u64,
}

/// A sequence in which each entry depends on a fixed number of entries before it.
pub trait Stream: Clone {
    /// The bytes of one entry.
    fn width(&self) -> usize;
    /// About how many operations 64 entries take.
    fn cost(&self) -> usize;
    /// Appends `64 * blocks` entries.
    fn append(&mut self, blocks: usize, to: &mut Vec<u8>);
}

impl Stream for NimValues {
    fn width(&self) -> usize {
        if self.bound() < 256 { 1 } else { 4 }
    }

    fn cost(&self) -> usize {
        self.cost()
    }

    fn append(&mut self, blocks: usize, to: &mut Vec<u8>) {
        let width = self.width();
        match self.advance(64 * blocks) {
            values if values.width() == width => to.extend_from_slice(values.bytes()),
            values => (0..values.len()).for_each(|n| to.extend_from_slice(&values.get(n).to_le_bytes()[..width])),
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

    fn append(&mut self, blocks: usize, to: &mut Vec<u8>) {
        let one_bit_a_byte = |bits: u8| {
            (((u64::from(bits) * (u64::MAX / 255)) & 0x8040_2010_0804_0201) + u64::MAX / 255 * 127) >> 7
                & (u64::MAX / 255)
        };
        self.advance(blocks);
        let [left, right] =
            [0, self.players() - 1].map(|player| bytemuck::cast_slice::<_, u8>(self.losing(player, blocks)));
        to.extend(
            left.iter().zip(right).flat_map(|(&l, &r)| (one_bit_a_byte(l) + 2 * one_bit_a_byte(r)).to_le_bytes()),
        );
    }
}

/// The part of a stream that has been computed and not yet dropped.
struct Reader<S> {
    stream: S,
    bytes: Vec<u8>,
    first: u64,
}

impl<S: Stream> Reader<S> {
    fn new(stream: &S) -> Reader<S> {
        Reader { stream: stream.clone(), bytes: Vec::new(), first: 0 }
    }

    /// The entries from `from` to `to`. Later calls may not ask for earlier ones.
    fn read(&mut self, from: u64, to: u64, go_on: &mut dyn FnMut(u64) -> bool) -> Option<&[u8]> {
        let width = self.stream.width();
        loop {
            let end = self.first + (self.bytes.len() / width) as u64;
            self.bytes.drain(..(from.min(end) - self.first) as usize * width);
            self.first = from.min(end);
            if end >= to {
                return Some(&self.bytes[..(to - from) as usize * width]);
            }
            let blocks = ((to - end).div_ceil(64) as usize).min((1 << 22) / self.stream.cost() + 1).min(512);
            self.stream.append(blocks, &mut self.bytes);
            if blocks > 16 || end >= 1 << 12 {
                go_on(end).then_some(())?;
            }
        }
    }
}

/// The least cycle of a stream whose entries depend on the last `reach` of them, by Brent's method: each time the
/// stream has doubled, remember a window and wait for it to come again. Memory is a few times `reach`.
///
/// `go_on` is told how far the stream has come, and `false` abandons the search.
pub fn of_stream<S: Stream>(stream: &S, reach: usize, go_on: &mut dyn FnMut(u64) -> bool) -> Option<Cycle> {
    let (width, reach) = (stream.width(), reach.max(1) as u64);
    let step = (4 * reach).max(1 << 15);
    let mut reader = Reader::new(stream);
    let mut anchor = (2 * reach).max(64);
    let period = 'search: loop {
        let window = reader.read(anchor, anchor + reach, go_on)?.to_vec();
        let finder = memmem::Finder::new(&window);
        for from in (anchor + 1..=2 * anchor).step_by(step as usize) {
            let bytes = reader.read(from, (from + step).min(2 * anchor + 1) + reach - 1, go_on)?;
            if let Some(at) = find_aligned(&finder, bytes, width) {
                break 'search from + at as u64 - anchor;
            }
        }
        anchor *= 2;
    };
    // The preperiod ends at the last difference before a whole window agrees.
    let (mut early, mut late) = (Reader::new(stream), Reader::new(stream));
    let (mut preperiod, mut from) = (0, 0);
    while from < preperiod + reach {
        let to = from + step.min(anchor);
        let (a, b) = (early.read(from, to, go_on)?, late.read(from + period, to + period, go_on)?);
        preperiod = last_difference(a, b).map_or(preperiod, |at| from + (at / width) as u64 + 1);
        from = to;
    }
    Some(Cycle { period, preperiod })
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
fn last_difference(a: &[u8], b: &[u8]) -> Option<usize> {
    const BLOCK: usize = 256;
    let block = BLOCK * a.chunks(BLOCK).zip(b.chunks(BLOCK)).rposition(|(a, b)| a != b)?;
    (block..a.len().min(block + BLOCK)).rfind(|&at| a[at] != b[at])
}

/// The least cycle for which the table is at least `parts * (max(preperiod, 1) + period) + extra` long.
///
/// With two parts or more, the whole second half of such a table repeats with that period. So the period is the
/// distance from the middle of the table to the next copy of what stands there, for a long enough piece.
pub fn of_table(values: Values, parts: usize, extra: usize) -> Option<Cycle> {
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
        let differs = last_difference(&bytes[..(length - period) * width], &bytes[period * width..]);
        let preperiod = differs.map_or(0, |at| at / width + 1);
        if preperiod.max(1) + period <= end {
            return Some(Cycle { period: period as u64, preperiod: preperiod as u64 });
        }
        if piece >= length - end {
            return None;
        }
        piece = (length - end).min((2 * piece).max(length - period - preperiod + 1));
    }
}
