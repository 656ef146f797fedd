//! Tables that are kept whole, so that any position can be looked up.

use super::Kernel;
use super::entry::Entry;
use super::feed::Chunk;
use super::lines::Lines;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Shape, Subject};
use lastmove_kernels::Column;
use lastmove_rules::heaps::HeapGame;

/// Lines serve boxes of so many positions. In a smaller one the search is quick, and in a larger one it may still find a move.
const LINED: std::ops::Range<u128> = 1 << 12..1 << 34;

/// The table of the box up to a corner. It is made when a position is first asked for.
pub struct Lined {
    pub of: Subject,
    pub corner: Vec<Int>,
    /// Each row starts at a multiple of 64.
    table: Option<Kept>,
}

/// What a kernel has handed over: nim-values, or else for each side a bit for each heap that it loses.
#[derive(Default)]
pub struct Kept {
    values: Column,
    losing: [Vec<u64>; 2],
    pub heaps: usize,
}

impl Lined {
    /// If lines serve the game and the box.
    pub fn new(game: &HeapGame, of: Subject, corner: &[Int], pace: &Pace) -> Option<Lined> {
        Lined::lines(game, of, corner, pace).map(|_| Lined {
            of,
            corner: corner.to_vec(),
            table: None,
        })
    }

    fn sizes(corner: &[Int]) -> Option<Vec<u64>> {
        corner
            .iter()
            .map(|last| u32::try_from(last + 1).ok().map(u64::from))
            .collect()
    }

    fn lines<'g>(
        game: &'g HeapGame,
        of: Subject,
        corner: &[Int],
        pace: &Pace,
    ) -> Option<Lines<'g>> {
        Lines::of(game, of, Lined::sizes(corner)?, pace)
            .filter(|lines| LINED.contains(&lines.volume()))
    }

    /// `None` if the position is outside the box, or if lines cannot make the table.
    pub fn entry(&mut self, game: &HeapGame, state: &[Int], pace: &Pace) -> Result<Option<Entry>> {
        let row = (index(&self.corner) + 1).next_multiple_of(if self.of == Subject::Values {
            1
        } else {
            64
        });
        if self.table.is_none() {
            let rows: u128 = self.corner[1..]
                .iter()
                .map(|last| index(std::slice::from_ref(last)) as u128 + 1)
                .product();
            let bytes = rows * row as u128 * if self.of == Subject::Values { 32 } else { 1 } / 8;
            let Some(lines) = Lined::lines(game, self.of, &self.corner, &pace.beside(bytes)) else {
                return Ok(None);
            };
            let mut kept = Kept::default();
            let stopped = lines.walk(pace, &mut |row| {
                kept.add(game, row.chunk);
                Ok(())
            })?;
            if stopped.is_some() {
                return Ok(None);
            }
            self.table = Some(kept);
        }
        let place =
            state
                .iter()
                .zip(&self.corner)
                .enumerate()
                .try_rfold(0, |place, (at, (own, last))| {
                    let size = if at == 0 {
                        row
                    } else {
                        usize::try_from(last).ok()? + 1
                    };
                    Some(place * size + usize::try_from(own).ok().filter(|_| own <= last)?)
                });
        Ok(self
            .table
            .as_ref()
            .zip(place)
            .map(|(kept, place)| kept.entry(place)))
    }
}

impl Kept {
    /// Bits are added in whole words.
    fn add(&mut self, game: &HeapGame, chunk: Chunk) {
        self.heaps += chunk.len();
        match chunk {
            Chunk::Values(more) => self.values.extend(more),
            Chunk::Losing(bits, count) => {
                for &side in game.normal.sides() {
                    self.losing[side as usize].extend(&bits[side as usize][..count.div_ceil(64)]);
                }
            }
        }
    }

    pub fn chunk(&self, count: usize) -> Chunk<'_> {
        let (values, [left, right]) = (self.values.values(), &self.losing);
        let right = if right.is_empty() { left } else { right };
        if values.is_empty() {
            Chunk::Losing([left, right], count)
        } else {
            Chunk::Values(values.slice(0..count))
        }
    }

    pub fn entry(&self, heap: usize) -> Entry {
        self.chunk(heap + 1).entry(Subject::Values, heap)
    }
}

pub fn keep(game: &HeapGame, kernel: &Kernel, of: Subject, last: u64, pace: &Pace) -> Result<Kept> {
    let mut kept = Kept::default();
    let fit = |bits: usize| pace.fit(u128::from(last + 1) * bits as u128 / 8);
    let is_code = matches!(game.shape, Shape::Code { .. });
    let bits = match of {
        _ if is_code => 16,
        Subject::Values => 8,
        Subject::Outcomes => game.normal.sides().len(),
    };
    fit(bits).map_err(|error| error.after(format!("no table to heap {last} was made")))?;
    // A code's kernel holds the second byte itself.
    let copy = u128::from(last + 1) * bits.min(8) as u128 / 8;
    kernel.stream(last, &pace.beside(copy), &mut |chunk| {
        // Every chunk but the last fills whole words.
        kept.add(game, chunk);
        let width = kept.values.values().width();
        if width > 1 { fit(8 * width) } else { Ok(()) }
    })?;
    Ok(kept)
}

pub fn index(state: &[Int]) -> usize {
    usize::try_from(&state[0]).expect("the table reaches every heap that is asked for")
}
