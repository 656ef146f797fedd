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
const VOLUMES_FOR_LINES: std::ops::Range<u128> = 1 << 12..1 << 34;

/// The table of the box up to a corner, computed by lines when a position is first asked for.
pub struct TableByLines {
    pub of: Subject,
    pub corner: Vec<Int>,
    /// In a table of outcomes, each row starts at a multiple of 64.
    table: Option<Kept>,
}

/// What a kernel has handed over: nim-values, or else for each side a bit for each heap that it loses.
#[derive(Default)]
pub struct Kept {
    values: Column,
    losing: [Vec<u64>; 2],
    pub heaps: usize,
}

impl TableByLines {
    /// A table that is still to be computed. `None` unless lines serve the game and the box.
    pub fn new(game: &HeapGame, of: Subject, corner: &[Int], pace: &Pace) -> Option<TableByLines> {
        TableByLines::lines(game, of, corner, pace).map(|_| TableByLines {
            of,
            corner: corner.to_vec(),
            table: None,
        })
    }

    /// The sides of the box up to this corner, if they fit 32 bits.
    fn sizes(corner: &[Int]) -> Option<Vec<u64>> {
        corner
            .iter()
            .map(|last| u32::try_from(last + 1).ok().map(u64::from))
            .collect()
    }

    /// The lines for the box, if the game has such and the box has a size at which they pay.
    fn lines<'g>(
        game: &'g HeapGame,
        of: Subject,
        corner: &[Int],
        pace: &Pace,
    ) -> Option<Lines<'g>> {
        Lines::of(game, of, TableByLines::sizes(corner)?, pace)
            .filter(|lines| VOLUMES_FOR_LINES.contains(&lines.volume()))
    }

    /// Looks a position up, after making the table if need be. `None` if it is outside the box, or lines cannot make the table.
    pub fn entry(&mut self, game: &HeapGame, state: &[Int], pace: &Pace) -> Result<Option<Entry>> {
        if self.table.is_none() {
            self.table = self.compute(game, pace)?;
        }
        let Some(table) = &self.table else {
            return Ok(None);
        };
        Ok(self.place(state).map(|place| table.entry(place)))
    }

    /// How many places of the table a row takes.
    fn row_length(&self) -> usize {
        let positions = index(&self.corner) + 1;
        match self.of {
            Subject::Values => positions,
            Subject::Outcomes => positions.next_multiple_of(64),
        }
    }

    /// The whole table, unless it does not fit the memory or lines cannot finish it.
    fn compute(&self, game: &HeapGame, pace: &Pace) -> Result<Option<Kept>> {
        let rows: u128 = self.corner[1..]
            .iter()
            .map(|last| index(std::slice::from_ref(last)) as u128 + 1)
            .product();
        let entry_bits = if self.of == Subject::Values { 32 } else { 1 };
        let bytes = rows * self.row_length() as u128 * entry_bits / 8;
        let Some(lines) = TableByLines::lines(game, self.of, &self.corner, &pace.beside(bytes))
        else {
            return Ok(None);
        };
        let mut table = Kept::default();
        let first_undone = lines.walk(pace, &mut |row| {
            table.add(game, row.chunk);
            Ok(())
        })?;
        if first_undone.is_some() {
            return Ok(None);
        }
        Ok(Some(table))
    }

    /// Where a position stands in the table, if it is inside the box.
    fn place(&self, state: &[Int]) -> Option<usize> {
        let mut place = 0;
        for (axis, (coordinate, last)) in state.iter().zip(&self.corner).enumerate().rev() {
            if coordinate > last {
                return None;
            }
            let size = if axis == 0 {
                self.row_length()
            } else {
                usize::try_from(last).ok()? + 1
            };
            place = place * size + usize::try_from(coordinate).ok()?;
        }
        Some(place)
    }
}

impl Kept {
    /// Appends a chunk. Bits are added in whole words.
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

    /// The first `count` entries.
    pub fn chunk(&self, count: usize) -> Chunk<'_> {
        let values = self.values.values();
        let [left, right] = &self.losing;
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

/// Runs the kernel and keeps its table of heaps 0 to `last`, if that fits the memory.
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

/// The first coordinate of a position, as an index into a table.
pub fn index(state: &[Int]) -> usize {
    usize::try_from(&state[0]).expect("the table reaches every heap that is asked for")
}
