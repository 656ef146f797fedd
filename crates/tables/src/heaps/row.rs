//! Tables are handed over in rows: positions that follow each other in their first coordinate.

use super::entry::Entry;
use super::feed::Chunk;
use lastmove_base::error::Result;
use lastmove_check::{Side, Subject};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct TableRow<'a> {
    /// The position of the chunk's first entry.
    pub point: &'a [i64],
    pub chunk: Chunk<'a>,
    /// So many of the first entries were not asked for.
    pub skipped: usize,
}

pub type RowVisitor<'a> = &'a mut dyn FnMut(TableRow) -> Result<()>;

impl<'a> TableRow<'a> {
    /// A row of which every entry is wanted.
    pub(super) fn whole(point: &'a [i64], chunk: Chunk<'a>) -> TableRow<'a> {
        TableRow {
            point,
            chunk,
            skipped: 0,
        }
    }

    /// The part of the row that has no coordinate below `first`, unless that is empty.
    pub fn from(self, first: u64) -> Option<Self> {
        let length = self.chunk.len() as u64;
        let skipped = first.saturating_sub(self.point[0] as u64);
        if skipped >= length
            || self.point[1..]
                .iter()
                .any(|&coordinate| (coordinate as u64) < first)
        {
            return None;
        }
        Some(TableRow {
            skipped: skipped as usize,
            ..self
        })
    }

    /// The position of the chunk's entry with this index.
    pub fn position(&self, index: usize) -> SmallVec<[i64; 4]> {
        let mut point = SmallVec::from_slice(self.point);
        point[0] += index as i64;
        point
    }

    /// Visits each wanted position with its entry.
    #[inline(always)]
    pub fn each(
        &self,
        of: Subject,
        mut visit: impl FnMut(&[i64], Entry) -> Result<()>,
    ) -> Result<()> {
        let mut point = self.position(self.skipped);
        for index in self.skipped..self.chunk.len() {
            visit(&point, self.chunk.entry(of, index))?;
            point[0] = point[0].wrapping_add(1);
        }
        Ok(())
    }

    /// Visits the index of each wanted position that this side loses, moving first.
    pub fn each_lost(&self, side: Side, mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
        let wanted = self.skipped..self.chunk.len();
        match self.chunk {
            Chunk::Values(values) => wanted
                .filter(|&index| values.get(index) == 0)
                .try_for_each(visit),
            Chunk::Losing(bits, count) => {
                let words = &bits[side as usize][..count.div_ceil(64)];
                for (word, mut unvisited) in words.iter().copied().enumerate() {
                    while unvisited != 0 {
                        let index = 64 * word + unvisited.trailing_zeros() as usize;
                        if wanted.contains(&index) {
                            visit(index)?;
                        }
                        unvisited &= unvisited - 1;
                    }
                }
                Ok(())
            }
        }
    }
}
