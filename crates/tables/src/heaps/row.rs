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

impl TableRow<'_> {
    /// What of it has no coordinate below `first`.
    pub fn from(self, first: u64) -> Option<Self> {
        let skipped = first
            .saturating_sub(self.point[0] as u64)
            .min(self.chunk.len() as u64) as usize;
        let is_wanted =
            skipped < self.chunk.len() && self.point[1..].iter().all(|&own| own as u64 >= first);
        is_wanted.then_some(TableRow { skipped, ..self })
    }

    pub fn position(&self, index: usize) -> SmallVec<[i64; 4]> {
        let mut point = SmallVec::from_slice(self.point);
        point[0] += index as i64;
        point
    }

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

    /// The indices of the positions that this side loses, moving first.
    pub fn each_lost(&self, side: Side, mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
        let wanted = self.skipped..self.chunk.len();
        match self.chunk {
            Chunk::Values(values) => wanted
                .filter(|&index| values.get(index) == 0)
                .try_for_each(visit),
            Chunk::Losing(bits, count) => {
                for (word, &bits) in bits[side as usize][..count.div_ceil(64)].iter().enumerate() {
                    let rests =
                        std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
                    let indices = rests
                        .take_while(|&bits| bits != 0)
                        .map(|bits| 64 * word + bits.trailing_zeros() as usize);
                    indices
                        .filter(|index| wanted.contains(index))
                        .try_for_each(&mut visit)?;
                }
                Ok(())
            }
        }
    }
}
