//! Outcomes by lines: each line has one bit, which says that it has held a lost position. A word settles 64 positions.

use super::Singles;
use super::family::Pencil;
use lastmove_check::Convention;

pub struct LostLines<'f> {
    families: &'f [Pencil],
    convention: Convention,
    length: usize,
    /// For each family, its lines' bits and two spare words. Lines inside a row need none.
    held: Vec<Vec<u64>>,
    lost: Vec<u64>,
}

impl<'f> LostLines<'f> {
    pub fn new(families: &'f [Pencil], convention: Convention, length: usize) -> LostLines<'f> {
        let bits =
            |family: &Pencil| vec![0; family.within_row().map_or(family.count() / 64 + 2, |_| 0)];
        LostLines {
            families,
            convention,
            length,
            held: families.iter().map(bits).collect(),
            lost: vec![0; length.div_ceil(64)],
        }
    }

    /// A bit for each position of the row that is lost. `starts` has each family's line through the first.
    #[inline(always)]
    pub(super) fn row(
        &mut self,
        point: &[i64],
        starts: &[usize],
        mut singles: Option<&mut Singles>,
    ) -> &[u64] {
        let LostLines {
            families,
            convention,
            length,
            held,
            lost,
        } = self;
        // First the positions that no line has settled. They are then looked at in order.
        lost.fill(u64::MAX);
        for ((family, held), &start) in families.iter().zip(&mut *held).zip(starts) {
            if family.within_row().is_some() {
                continue;
            } else if family.starts_afresh(point) {
                held.fill(0);
                continue;
            }
            let (words, shift) = (&held[start / 64..][..=lost.len()], start % 64);
            for (lost, (low, high)) in lost.iter_mut().zip(words.iter().zip(&words[1..])) {
                *lost &= !(low >> shift | high << 1 << (63 - shift));
            }
        }
        lost[(*length - 1) / 64] &= u64::MAX >> (63 - (*length - 1) % 64);
        let first = singles.as_mut().map_or(0, |singles| {
            singles.table.resize(singles.table.len() + *length, 1);
            singles.table.len() - *length
        });
        for word in 0..lost.len() {
            let mut open = lost[word];
            while open != 0 {
                let (bit, at) = (
                    open & open.wrapping_neg(),
                    64 * word + open.trailing_zeros() as usize,
                );
                let least = singles
                    .as_ref()
                    .and_then(|singles| singles.options(at).min());
                let has_move =
                    least.is_some() || families.iter().any(|family| family.has_move(point, at));
                if !convention.outcome(has_move, least == Some(0)).is_lost() {
                    lost[word] ^= bit;
                } else {
                    singles
                        .iter_mut()
                        .for_each(|singles| singles.table[first + at] = 0);
                    for ((family, held), start) in families.iter().zip(&mut *held).zip(starts) {
                        match family.within_row() {
                            Some(1) => {
                                lost[word] &= bit | (bit - 1);
                                lost[word + 1..].fill(0);
                            }
                            Some(step) => (at + step..*length)
                                .step_by(step)
                                .for_each(|won| lost[won / 64] &= !(1 << (won % 64))),
                            None => held[(start + at) / 64] |= 1 << ((start + at) % 64),
                        }
                    }
                }
                open &= !bit & lost[word];
            }
        }
        lost
    }
}
