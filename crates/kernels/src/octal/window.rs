//! Constant memory for sparse games, and what a checkpoint holds of a table.
//!
//! A common heap is settled by the splits with a rare part and by a witness for each smaller rare value, and those
//! have a small part in practice. So the table keeps a prefix and its latest heaps, side by side, and the code that
//! guesses and verifies goes on as if they met. A heap that this does not settle stops the table.

use super::generate::Footprint;
use super::{CodeTable, LEAST_SPARE_BYTES, Rarity, Stop, dense, generate, verify};
use crate::{Column, Values};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ops::Range;

/// The heaps that a table has forgotten.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gap {
    /// How many heaps are held before the gap. After it there are at least twice as many.
    pub prefix: usize,
    /// A multiple of 64, so that parities and bitmaps stay as they are.
    pub length: usize,
}

/// What a checkpoint holds of a table. The rest is worked out again from it.
#[derive(Serialize, Deserialize)]
pub struct SavedTable<'a> {
    values: Cow<'a, Column>,
    gap: Option<Gap>,
    furthest: usize,
    max: u32,
    /// The mask, and whether parity counts.
    mask: Option<(u32, bool)>,
}

impl CodeTable {
    /// How many heaps have been computed.
    pub fn heaps(&self) -> usize {
        self.len() + self.forgotten()
    }

    /// How many heaps are in the gap.
    pub(super) fn forgotten(&self) -> usize {
        self.gap.map_or(0, |gap| gap.length)
    }

    /// How many heaps are held before the gap, if there is one.
    pub fn prefix(&self) -> Option<usize> {
        self.gap.map(|gap| gap.prefix)
    }

    /// The first heap from which all are held.
    pub fn held_from(&self) -> usize {
        self.gap.map_or(0, |gap| gap.prefix + gap.length)
    }

    /// The values of these heaps, which start at [`CodeTable::held_from`] or later.
    pub fn latest(&self, heaps: Range<usize>) -> Values<'_> {
        assert!(heaps.start >= self.held_from());
        self.values()
            .slice(heaps.start - self.forgotten()..heaps.end - self.forgotten())
    }

    /// The least prefix that the table so far could do with, if it can have a gap at all.
    fn least_prefix(&self) -> Option<usize> {
        let last_rare = self.space.as_ref()?.last_rare();
        if !self.can_guess() {
            return None;
        }
        let reach = (last_rare + self.code.most)
            .max(self.furthest)
            .max(verify::REACH + 1024);
        Some(2 * reach)
    }

    /// Forgets the middle if the game is sparse and the table holds six prefixes. The first time decides the length of
    /// the prefix, which is at least `prefix`.
    pub fn forget(&mut self, prefix: usize) {
        let prefix = self
            .prefix()
            .or_else(|| Some(self.least_prefix()?.max(prefix)));
        let Some(prefix) = prefix else {
            return;
        };
        if self.len() / 6 < prefix {
            return;
        }
        let count = (self.len() - 3 * prefix) & !63;
        self.values.remove(prefix..prefix + count);
        if self.gap.is_none() {
            // The clone gives back the memory of the whole table, and the exact method is not used past a gap.
            self.values = self.values.clone();
            self.dense = Default::default();
        }
        if let Some((generator, verifier)) = &mut self.sparse {
            generator.forget(count);
            verifier.forget(count);
        }
        self.gap = Some(Gap {
            prefix,
            length: self.forgotten() + count,
        });
    }

    /// The bytes that it cannot do without, beside the table. Past a gap it can only guess, whatever it has to spare.
    pub fn needed_spare_bytes(&self) -> u64 {
        let (Some(_), Some(space)) = (self.gap, &self.space) else {
            return 0;
        };
        let bytes = Footprint::new(&self.code, space, self.max).bytes();
        if bytes > LEAST_SPARE_BYTES { bytes } else { 0 }
    }

    /// Guesses until `end` heaps are held, with more room each time that a value is too large. Returns false if it cannot.
    pub(super) fn work_past_gap(&mut self, end: usize, threads: usize) -> bool {
        let mut room = self.max;
        while room < generate::VALUES {
            match self.guess_until(end, room, threads) {
                None => return true,
                Some(Stop::NoWitness) => break,
                Some(Stop::TooLarge) => room = room.max(self.max) + 8,
            }
        }
        false
    }

    /// What a checkpoint must hold for [`CodeTable::restored`].
    pub fn saved(&self) -> SavedTable<'_> {
        let mask = self
            .space
            .as_ref()
            .map(|space| (space.mask, space.parity.is_some()));
        SavedTable {
            values: Cow::Borrowed(&self.values),
            gap: self.gap,
            furthest: self.furthest,
            max: self.max,
            mask,
        }
    }

    /// Gives a new table what another of the same game saved. `None` if no such table can have saved that.
    pub fn restored(mut self, saved: SavedTable) -> Option<CodeTable> {
        self.values = saved.values.into_owned();
        self.gap = saved.gap;
        self.furthest = saved.furthest;
        self.max = saved.max;
        if !self.has_plausible_sizes() {
            return None;
        }
        if let Some((mask, uses_parity)) = saved.mask {
            let parity = if uses_parity {
                Some(self.code.parity()?)
            } else {
                None
            };
            if !self.code.splits_in_two() || !(1..dense::span(self.max)).contains(&(mask as usize))
            {
                return None;
            }
            let prefix = self.prefix().unwrap_or(self.len());
            self.space = Some(Rarity::new(mask, parity, self.values().slice(0..prefix)));
        }
        self.review = self.len();
        if self.gap.is_some_and(|gap| !self.can_have(gap)) {
            return None;
        }
        Some(self)
    }

    /// Whether the lengths and the largest value that were restored fit the heaps that are held.
    fn has_plausible_sizes(&self) -> bool {
        let held = self.len();
        held > 0
            && self.prefix().is_none_or(|prefix| prefix <= held)
            && self.furthest <= held
            && (self.forgotten() as u64) < 1 << 62
            && self.values().max() <= self.max
            && self.max as usize <= 16 * held
    }

    /// Whether enough is held on both sides of this gap for guessing and verifying to go on.
    fn can_have(&self, gap: Gap) -> bool {
        let Some(space) = &self.space else {
            return false;
        };
        let needed = 2 * (space.last_rare() + self.code.most);
        gap.prefix >= needed.max(2 * verify::REACH)
            && self.len() / 3 >= gap.prefix
            && gap.length.is_multiple_of(64)
    }
}
