//! Outcomes by lines: each line has one bit, which says that it has held a lost position. A word settles 64 positions.

use super::SingleMoves;
use super::family::LineFamily;
use lastmove_check::Convention;

pub struct LostLines<'f> {
    families: &'f [LineFamily],
    convention: Convention,
    length: usize,
    /// For each family, its lines' bits and two spare words. Lines inside a row need none.
    held: Vec<Vec<u64>>,
    /// A bit for each position of the current row that is lost, or is not yet known to be won.
    lost: Vec<u64>,
}

impl<'f> LostLines<'f> {
    pub fn new(families: &'f [LineFamily], convention: Convention, length: usize) -> LostLines<'f> {
        let bits = |family: &LineFamily| match family.within_row() {
            Some(_) => Vec::new(),
            None => vec![0; family.count() / 64 + 2],
        };
        LostLines {
            families,
            convention,
            length,
            held: families.iter().map(bits).collect(),
            lost: vec![0; length.div_ceil(64)],
        }
    }

    /// Solves the next row, and gives a bit for each position that is lost. `starts` has each family's line through the first.
    #[inline(always)]
    pub(super) fn row(
        &mut self,
        point: &[i64],
        starts: &[usize],
        mut singles: Option<&mut SingleMoves>,
    ) -> &[u64] {
        self.find_candidates(point, starts);
        let mut row_start = 0;
        if let Some(singles) = &mut singles {
            row_start = singles.table.len();
            singles.table.resize(row_start + self.length, 1);
        }
        for word in 0..self.lost.len() {
            let mut candidates = self.lost[word];
            while candidates != 0 {
                let bit = candidates & candidates.wrapping_neg();
                let at = 64 * word + candidates.trailing_zeros() as usize;
                let least_option = singles
                    .as_ref()
                    .and_then(|singles| singles.options(at).min());
                let has_move = least_option.is_some()
                    || self
                        .families
                        .iter()
                        .any(|family| family.has_move(point, at));
                if self
                    .convention
                    .outcome(has_move, least_option == Some(0))
                    .is_lost()
                {
                    if let Some(singles) = &mut singles {
                        singles.table[row_start + at] = 0;
                    }
                    self.note_lost(at, starts);
                } else {
                    self.lost[word] ^= bit;
                }
                candidates &= !bit & self.lost[word];
            }
        }
        &self.lost
    }

    /// Sets `lost` to the positions of the row whose lines have held no lost position in earlier rows.
    #[inline(always)]
    fn find_candidates(&mut self, point: &[i64], starts: &[usize]) {
        let lost = &mut self.lost[..];
        lost.fill(u64::MAX);
        for ((family, held), &start) in self.families.iter().zip(&mut self.held).zip(starts) {
            if family.within_row().is_some() {
                continue;
            }
            if family.starts_afresh(point) {
                held.fill(0);
                continue;
            }
            let words = &held[start / 64..][..=lost.len()];
            let shift = start % 64;
            for (lost, (low, high)) in lost.iter_mut().zip(words.iter().zip(&words[1..])) {
                *lost &= !(low >> shift | high << 1 << (63 - shift));
            }
        }
        let last = self.length - 1;
        lost[last / 64] &= u64::MAX >> (63 - last % 64);
    }

    /// Records that the row's position `at` is lost, so that the later positions on its lines are won.
    #[inline(always)]
    fn note_lost(&mut self, at: usize, starts: &[usize]) {
        let lost = &mut self.lost[..];
        for ((family, held), start) in self.families.iter().zip(&mut self.held).zip(starts) {
            match family.within_row() {
                Some(1) => {
                    lost[at / 64] &= u64::MAX >> (63 - at % 64);
                    lost[at / 64 + 1..].fill(0);
                }
                Some(step) => {
                    for won in (at + step..self.length).step_by(step) {
                        lost[won / 64] &= !(1 << (won % 64));
                    }
                }
                None => held[(start + at) / 64] |= 1 << ((start + at) % 64),
            }
        }
    }
}
