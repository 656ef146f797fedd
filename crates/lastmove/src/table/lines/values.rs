//! Nim-values by lines: each line has a bit for each value that it has held.

use super::Singles;
use super::family::Family;

pub struct ValueLines<'f> {
    families: &'f [Family],
    /// Where each family's lines start, and at the end their number.
    firsts: Vec<usize>,
    /// The words of one line.
    words: usize,
    held: Vec<u64>,
    /// For each line, how many of its first words are all ones. The mex starts after the largest such count.
    full: Vec<u32>,
    row: Vec<u32>,
}

impl<'f> ValueLines<'f> {
    /// Values are below `limit`, and a row has `length` positions.
    pub fn new(families: &'f [Family], limit: usize, length: usize) -> ValueLines<'f> {
        let firsts: Vec<usize> =
            (0..=families.len()).map(|end| families[..end].iter().map(Family::count).sum()).collect();
        let (words, count) = (limit / 64 + 1, firsts[families.len()]);
        ValueLines { families, firsts, words, held: vec![0; count * words], full: vec![0; count], row: vec![0; length] }
    }

    /// `starts` has each family's line through the first position.
    pub(super) fn row(&mut self, point: &[i64], starts: &[usize], mut singles: Option<&mut Singles>) -> &[u32] {
        let ValueLines { families, firsts, words, held, full, row } = self;
        let words = *words;
        // For each family: the line at hand, and the first and the end of those that the row goes round.
        let mut lines = Vec::with_capacity(families.len());
        for ((family, start), range) in families.iter().zip(starts).zip(firsts.windows(2)) {
            if family.starts_afresh(point) && point.iter().any(|&coordinate| coordinate > 0) {
                held[range[0] * words..range[1] * words].fill(0);
                full[range[0]..range[1]].fill(0);
            }
            lines.push((range[0] + start, range[0], range[1]));
        }
        for (at, value) in row.iter_mut().enumerate() {
            let mut word = lines.iter().fold(0, |word, &(line, ..)| word.max(full[line])) as usize;
            let seen = loop {
                let mut seen = lines.iter().fold(0, |seen, &(line, ..)| seen | held[line * words + word]);
                for option in singles.iter().flat_map(|singles| singles.options(at)) {
                    seen |= u64::from(option as usize / 64 == word) << (option % 64);
                }
                if seen != u64::MAX {
                    break seen;
                }
                word += 1;
            };
            *value = 64 * word as u32 + seen.trailing_ones();
            singles.iter_mut().for_each(|singles| singles.table.push(*value));
            for (line, first, end) in &mut lines {
                let own = &mut held[*line * words..][..words];
                own[word] |= !seen & (seen + 1);
                while own[word] == u64::MAX && own[full[*line] as usize] == u64::MAX {
                    full[*line] += 1;
                }
                *line = if *line + 1 == *end { *first } else { *line + 1 };
            }
        }
        row
    }
}
