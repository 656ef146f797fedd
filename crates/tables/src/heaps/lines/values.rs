//! Nim-values by lines: each line has a bit for each value that it has held.

use super::Singles;
use super::family::Pencil;

pub struct ValueLines<'f> {
    families: &'f [Pencil],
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
struct LineState {
    line: usize,
    first: usize,
    end: usize,
}

impl<'f> ValueLines<'f> {
    /// Values are below `limit`, and a row has `length` positions.
    pub fn new(families: &'f [Pencil], limit: usize, length: usize) -> ValueLines<'f> {
        let firsts: Vec<usize> = (0..=families.len())
            .map(|end| families[..end].iter().map(Pencil::count).sum())
            .collect();
        let (words, count) = (limit / 64 + 1, firsts[families.len()]);
        ValueLines {
            families,
            firsts,
            held: vec![0; count * words],
            full: vec![0; count],
            row: vec![0; length],
        }
    }

    /// `starts` has each family's line through the first position.
    pub(super) fn row(
        &mut self,
        point: &[i64],
        starts: &[usize],
        singles: Option<&mut Singles>,
    ) -> &[u32] {
        let mut courses = Vec::with_capacity(starts.len());
        for ((family, start), ends) in self.families.iter().zip(starts).zip(self.firsts.windows(2))
        {
            let (first, end) = (ends[0], ends[1]);
            if family.starts_afresh(point) && point.iter().any(|&coordinate| coordinate > 0) {
                self.held
                    .chunks_mut(self.full.len())
                    .for_each(|words| words[first..end].fill(0));
                self.full[first..end].fill(0);
            }
            courses.push(LineState {
                line: first + start,
                first,
                end,
            });
        }
        // Wythoff's game and its like get a loop of their own.
        match (&mut courses[..], singles) {
            (&mut [a, b, c], None) => self.fill(&mut [a, b, c], None),
            (courses, singles) => self.fill(courses, singles),
        }
        &self.row
    }

    #[inline(always)]
    fn fill(&mut self, courses: &mut [LineState], mut singles: Option<&mut Singles>) {
        let (held, full) = (&mut self.held[..], &mut self.full[..]);
        let count = full.len();
        for (at, value) in self.row.iter_mut().enumerate() {
            let mut word = courses
                .iter()
                .fold(0, |word, course| word.max(full[course.line]))
                as usize;
            let seen = loop {
                let words = &held[word * count..][..count];
                let mut seen = courses
                    .iter()
                    .fold(0, |seen, course| seen | words[course.line]);
                if let Some(singles) = &singles {
                    singles.options(at).for_each(|option| {
                        seen |= u64::from(option as usize / 64 == word) << (option % 64)
                    });
                }
                if seen != u64::MAX {
                    break seen;
                }
                word += 1;
            };
            *value = 64 * word as u32 + seen.trailing_ones();
            singles
                .iter_mut()
                .for_each(|singles| singles.table.push(*value));
            for LineState { line, first, end } in courses.iter_mut() {
                let own = &mut held[word * count + *line];
                *own |= !seen & (seen + 1);
                if *own == u64::MAX {
                    while held[full[*line] as usize * count + *line] == u64::MAX {
                        full[*line] += 1;
                    }
                }
                *line = if *line + 1 == *end { *first } else { *line + 1 };
            }
        }
    }
}
