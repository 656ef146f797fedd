//! Nim-values by lines: each line has a bit for each value that it has held.

use super::SingleMoves;
use super::family::LineFamily;

pub struct ValueLines<'f> {
    families: &'f [LineFamily],
    /// Where each family's lines start, and at the end their number.
    firsts: Vec<usize>,
    /// The first word of each line, then the second of each, and so on. Neighbours have values of about one size.
    held: Vec<u64>,
    /// For each line, how many of its first words are all ones. The mex starts after the largest such count.
    full: Vec<u32>,
    row: Vec<u32>,
}

/// A family's line through the position at hand, and the first and the end of those that a row goes round.
#[derive(Clone, Copy)]
struct LineCursor {
    line: usize,
    first: usize,
    end: usize,
}

impl<'f> ValueLines<'f> {
    /// Values are below `limit`, and a row has `length` positions.
    pub fn new(families: &'f [LineFamily], limit: usize, length: usize) -> ValueLines<'f> {
        let firsts: Vec<usize> = (0..=families.len())
            .map(|end| families[..end].iter().map(LineFamily::count).sum())
            .collect();
        let words = limit / 64 + 1;
        let count = firsts[families.len()];
        ValueLines {
            families,
            firsts,
            held: vec![0; count * words],
            full: vec![0; count],
            row: vec![0; length],
        }
    }

    /// Solves the next row, and gives its nim-values. `starts` has each family's line through the first position.
    pub(super) fn row(
        &mut self,
        point: &[i64],
        starts: &[usize],
        singles: Option<&mut SingleMoves>,
    ) -> &[u32] {
        let mut cursors = Vec::with_capacity(starts.len());
        for ((family, start), ends) in self.families.iter().zip(starts).zip(self.firsts.windows(2))
        {
            let first = ends[0];
            let end = ends[1];
            if family.starts_afresh(point) && point.iter().any(|&coordinate| coordinate > 0) {
                for words in self.held.chunks_mut(self.full.len()) {
                    words[first..end].fill(0);
                }
                self.full[first..end].fill(0);
            }
            cursors.push(LineCursor {
                line: first + start,
                first,
                end,
            });
        }
        // Wythoff's game and its like get a loop of their own.
        match (&mut cursors[..], singles) {
            (&mut [a, b, c], None) => self.fill(&mut [a, b, c], None),
            (cursors, singles) => self.fill(cursors, singles),
        }
        &self.row
    }

    /// Gives each position of the row the mex of its lines and single moves, and adds that value to its lines.
    #[inline(always)]
    fn fill(&mut self, cursors: &mut [LineCursor], mut singles: Option<&mut SingleMoves>) {
        let held = &mut self.held[..];
        let full = &mut self.full[..];
        let count = full.len();
        for (at, value) in self.row.iter_mut().enumerate() {
            let mut word = cursors
                .iter()
                .fold(0, |word, cursor| word.max(full[cursor.line]))
                as usize;
            let seen = loop {
                let words = &held[word * count..][..count];
                let mut seen = cursors
                    .iter()
                    .fold(0, |seen, cursor| seen | words[cursor.line]);
                if let Some(singles) = &singles {
                    for option in singles.options(at) {
                        seen |= u64::from(option as usize / 64 == word) << (option % 64);
                    }
                }
                if seen != u64::MAX {
                    break seen;
                }
                word += 1;
            };
            *value = 64 * word as u32 + seen.trailing_ones();
            if let Some(singles) = &mut singles {
                singles.table.push(*value);
            }
            for LineCursor { line, first, end } in cursors.iter_mut() {
                let line_word = &mut held[word * count + *line];
                *line_word |= !seen & (seen + 1);
                if *line_word == u64::MAX {
                    while held[full[*line] as usize * count + *line] == u64::MAX {
                        full[*line] += 1;
                    }
                }
                *line = if *line + 1 == *end { *first } else { *line + 1 };
            }
        }
    }
}
