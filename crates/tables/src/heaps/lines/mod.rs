//! Tables of games whose moves go any distance in fixed directions, such as Wythoff's.
//!
//! Positions come row by row, the first coordinate fastest. The options of a position in one direction are then exactly the
//! positions on its line that have come before. So what a line has held is kept once for the line, and no option is looked up.

mod family;
mod outcomes;
mod values;

use super::feed::Chunk;
use super::row::{RowVisitor, TableRow};
use family::LineFamily;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Side, Subject};
use lastmove_kernels::Values;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::batch::{Batch, MAX_MOVES, NO_MOVE};
use lastmove_rules::heaps::columns::BATCH;
use lastmove_rules::heaps::direction::direction;
use lastmove_rules::heaps::oriented::orientations;
use outcomes::LostLines;
use values::ValueLines;

/// The rows between two looks at the budget hold about this many positions, so short rows do not each pay for one.
const REPORT_EVERY: u64 = 1 << 16;

/// A game's moves, sorted into lines and single moves, for one box.
pub struct Lines<'g> {
    game: &'g HeapGame,
    of: Subject,
    sizes: Vec<u64>,
    families: Vec<LineFamily>,
    /// The other moves, if there are any. They need the table.
    others: Option<Batch>,
}

impl<'g> Lines<'g> {
    /// For a box of these sizes, if the game has such moves and otherwise only single ones, and if that fits the memory.
    pub fn of(game: &'g HeapGame, of: Subject, sizes: Vec<u64>, pace: &Pace) -> Option<Lines<'g>> {
        let normal = &game.normal;
        // Only the search can be saved.
        if sizes.len() <= 1 || normal.partizan || normal.domain.is_some() || pace.is_saved() {
            return None;
        }
        let mut directions = Vec::new();
        let mut others = Vec::new();
        for rule in normal
            .moves
            .iter()
            .flat_map(|(_, rule)| orientations(normal, rule))
        {
            match direction(normal, &rule) {
                Some(direction) if directions.contains(&direction) => {}
                Some(direction) => directions.push(direction),
                None => others.push(rule),
            }
        }
        let families = directions
            .into_iter()
            .map(|step| LineFamily::new(step, &sizes))
            .collect::<Option<Vec<_>>>()?;
        let others = if others.is_empty() {
            None
        } else {
            Some(Batch::new(normal, &others)?)
        };
        let lines = Lines {
            game,
            of,
            sizes,
            families,
            others,
        };
        // Single moves find their options by 32-bit places.
        let max_volume = if lines.others.is_some() {
            1 << 31
        } else {
            1 << 62
        };
        if lines.families.is_empty() || lines.volume() >= max_volume {
            return None;
        }
        pace.fit(lines.bytes()).ok()?;
        Some(lines)
    }

    /// How many positions the box holds.
    pub fn volume(&self) -> u128 {
        self.sizes
            .iter()
            .fold(1, |volume, &size| volume.saturating_mul(size.into()))
    }

    /// A number above the count of options of every position, and so above every nim-value.
    fn options(&self) -> usize {
        self.families.iter().map(LineFamily::longest).sum::<usize>() + MAX_MOVES + 1
    }

    /// About how much memory a walk takes.
    pub fn bytes(&self) -> u128 {
        let lines: u128 = self
            .families
            .iter()
            .map(|family| family.count() as u128)
            .sum();
        let bits_per_line = if self.of == Subject::Values {
            self.options() as u128 + 128
        } else {
            1
        };
        let table_entries = if self.others.is_some() {
            self.volume()
        } else {
            0
        };
        lines * bits_per_line / 8 + 4 * (u128::from(self.sizes[0]) + table_entries)
    }

    /// Visits the rows in order. Returns the start of the first row that it cannot do: there a single move leads to a later
    /// position, leaves the box or has a fault.
    pub fn walk(mut self, pace: &Pace, visit: RowVisitor) -> Result<Option<Vec<i64>>> {
        let length = self.sizes[0] as usize;
        let volume = self.volume() as u64;
        let mut contents = match self.of {
            Subject::Values => {
                LineContents::Values(ValueLines::new(&self.families, self.options(), length))
            }
            Subject::Outcomes => LineContents::Lost(LostLines::new(
                &self.families,
                self.game.normal.convention,
                length,
            )),
        };
        let mut singles = SingleMoves {
            places: Vec::new(),
            table: Vec::new(),
            length,
        };
        let mut point = vec![0; self.sizes.len()];
        let mut starts = vec![0; self.families.len()];
        for done in (0..volume).step_by(length) {
            let singles = match &mut self.others {
                Some(batch) => {
                    if !singles.prepare(batch, &point, &self.sizes, pace) {
                        return Ok(Some(point));
                    }
                    Some(&mut singles)
                }
                None => None,
            };
            for (start, family) in starts.iter_mut().zip(&self.families) {
                *start = family.first_line(&point);
            }
            let chunk = match &mut contents {
                LineContents::Values(lines) => {
                    Chunk::Values(Values::U32(lines.row(&point, &starts, singles)))
                }
                LineContents::Lost(lines) => {
                    let lost = pace.backend.compiled(
                        #[inline(always)]
                        || lines.row(&point, &starts, singles),
                    );
                    Chunk::Losing([lost; 2], length)
                }
            };
            visit(TableRow::whole(&point, chunk))?;
            report_row(done, length as u64, volume, pace)?;
            next_row(&mut point, &self.sizes);
        }
        Ok(None)
    }
}

/// Looks at the budget if that is due after a row of this length, which had `before` positions before it.
fn report_row(before: u64, length: u64, volume: u64, pace: &Pace) -> Result<()> {
    let done = before + length;
    if done / REPORT_EVERY == before / REPORT_EVERY {
        return Ok(());
    }
    pace.spend(REPORT_EVERY.max(length));
    pace.report(done, Some(volume))
        .map_err(|error| error.after(format!("the table stopped after {done} positions")))
}

/// Moves the point to the start of the next row of the box.
fn next_row(point: &mut [i64], sizes: &[u64]) {
    for (coordinate, &size) in point.iter_mut().zip(sizes).skip(1) {
        *coordinate += 1;
        if *coordinate < size as i64 {
            return;
        }
        *coordinate = 0;
    }
}

/// What the lines have held so far.
enum LineContents<'f> {
    Values(ValueLines<'f>),
    Lost(LostLines<'f>),
}

/// The options through the moves that are not lines, for one row.
struct SingleMoves {
    /// For each move, the place of its option from each position.
    places: Vec<Vec<u32>>,
    /// The entries of all positions so far.
    table: Vec<u32>,
    length: usize,
}

impl SingleMoves {
    /// Finds the places of the options for the row that starts at `point`. Returns whether each comes before its position.
    fn prepare(&mut self, batch: &mut Batch, point: &[i64], sizes: &[u64], pace: &Pace) -> bool {
        let mut point = point.to_vec();
        self.places.iter_mut().for_each(Vec::clear);
        for first in (0..self.length).step_by(BATCH) {
            let count = BATCH.min(self.length - first);
            point[0] = first as i64;
            if batch.prepare(&point, count, sizes, pace.backend).is_none() {
                return false;
            }
            self.places
                .resize(batch.places(Side::Left).count(), Vec::new());
            for (of_row, of_batch) in self.places.iter_mut().zip(batch.places(Side::Left)) {
                of_row.extend(&of_batch[..count]);
            }
        }
        let row_start = self.table.len() as u32;
        let is_earlier = |(position, &option): (u32, &u32)| option < position || option == NO_MOVE;
        self.places
            .iter()
            .all(|places| (row_start..).zip(places).all(is_earlier))
    }

    /// The entries of the options of a position in the row. All before it must be in the table.
    fn options(&self, at: usize) -> impl Iterator<Item = u32> {
        self.places
            .iter()
            .filter_map(move |places| self.table.get(places[at] as usize).copied())
    }
}
