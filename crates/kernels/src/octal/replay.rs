//! The values of a sparse game by guessing alone. They are right as long as no further heap is rare.

use super::generate::Generator;
use super::pairs::{BLOCK, History, Pairs};
use super::{CodeTable, Rarity};
use crate::{Mark, Stream, Values};
use std::rc::Rc;

/// A stream of a table's values that can be taken up at any mark, also inside the gap.
pub struct Replay<'a> {
    table: &'a CodeTable,
    space: &'a Rarity,
    pairs: Option<Rc<Pairs>>,
    /// Values up to this are provided for.
    room: u32,
    guesser: Guesser,
    heaps: usize,
}

/// Where the next values come from.
enum Guesser {
    /// Until it is past the rare heaps, it reads from the table's prefix.
    Prefix,
    /// With the latest entries, from which it starts again if it needs more room.
    Planes(Box<Generator>, Mark),
    Pairs(Rc<Pairs>, History),
    /// A value has outgrown the table's width. Only a guess beyond the verified heaps can.
    Ended,
}

impl<'a> Replay<'a> {
    /// The stream from heap 0, for a table with a gap.
    pub fn new(table: &'a CodeTable) -> Option<Replay<'a>> {
        table.gap.and(Replay::beyond(table))
    }

    /// The stream from heap 0, for any table that guesses.
    pub fn beyond(table: &'a CodeTable) -> Option<Replay<'a>> {
        let space = table.space()?;
        if !table.can_guess() {
            return None;
        }
        let pairs = table.pairs().map(Rc::new);
        Some(Replay {
            table,
            space,
            pairs,
            room: table.max,
            guesser: Guesser::Prefix,
            heaps: 0,
        })
    }

    /// A guess depends on no more than this many heaps before it.
    pub fn reach(&self) -> usize {
        self.space.last_rare() + self.table.code.most + 1
    }

    /// The quickest guesser that can go on from this mark.
    fn guesser_after(&self, mark: &Mark) -> Guesser {
        let heaps = mark.heaps as usize;
        let reach = self.reach();
        if heaps < reach {
            return Guesser::Prefix;
        }
        if let Some(pairs) = &self.pairs
            && heaps > 2 * reach
        {
            return Guesser::Pairs(pairs.clone(), pairs.history(&mark.before, heaps));
        }
        // One or two heaps stand for all before the mark, so that the parity is kept.
        let backs = (1..=reach + 2 - (heaps - reach) % 2).rev();
        let values: Vec<u32> = backs
            .map(|back| mark.entry(back, self.width()).unwrap_or(0))
            .collect();
        let values = Values::U32(&values);
        if values.max() >= self.limit() {
            return Guesser::Ended;
        }
        let mut generator = Box::new(Generator::new(self.table.backend));
        generator.resume(
            &self.table.code,
            self.space,
            values,
            self.room.max(values.max()),
        );
        Guesser::Planes(generator, mark.clone())
    }

    /// Values are below this.
    fn limit(&self) -> u32 {
        if self.width() == 1 {
            256
        } else {
            super::generate::VALUES
        }
    }
}

impl Stream for Replay<'_> {
    fn width(&self) -> usize {
        self.table.values().width()
    }

    fn cost(&self) -> usize {
        4 * self.table.cost_of_guess()
    }

    fn at(&self, mark: &Mark) -> Self {
        Replay {
            guesser: self.guesser_after(mark),
            heaps: mark.heaps as usize,
            pairs: self.pairs.clone(),
            ..*self
        }
    }

    fn append(&mut self, blocks: usize, to: &mut Vec<u8>) {
        let width = self.width();
        let reach = self.reach();
        let limit = self.limit();
        let first = to.len();
        match &mut self.guesser {
            Guesser::Prefix => {
                let start = self.table.values().slice(0..reach);
                to.extend_from_slice(start.slice(self.heaps..reach).bytes());
                self.guesser = self.guesser_after(&Mark {
                    heaps: reach as u64,
                    before: start.bytes().to_vec(),
                });
            }
            Guesser::Pairs(pairs, history) => {
                if !pairs.generate(history, 64 * blocks / BLOCK, to) {
                    self.guesser = Guesser::Ended;
                }
            }
            Guesser::Planes(generator, mark) => {
                let mut guesses = Vec::with_capacity(64 * blocks + 256);
                let whole = generator.generate(64 * blocks, false, &mut guesses);
                if Values::U16(&guesses).max() >= limit || (!whole && self.room + 1 >= limit) {
                    self.guesser = Guesser::Ended;
                    return;
                }
                match width {
                    1 => to.extend(guesses.iter().map(|&value| value as u8)),
                    _ => to.extend_from_slice(Values::U16(&guesses).bytes()),
                }
                mark.pass(&to[first..], width);
                if !whole {
                    let mark = std::mem::take(mark);
                    self.room = (self.room + 8).min(limit - 1);
                    self.guesser = self.guesser_after(&mark);
                }
            }
            Guesser::Ended => {}
        }
    }

    fn has_ended(&self) -> bool {
        matches!(self.guesser, Guesser::Ended)
    }
}
