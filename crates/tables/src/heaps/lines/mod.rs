//! Tables of games whose moves go any distance in fixed directions, such as Wythoff's.
//!
//! Positions come row by row, the first coordinate fastest. The options of a position in one direction are then exactly the
//! positions on its line that have come before. So what a line has held is kept once for the line, and no option is looked up.

mod family;
mod outcomes;
mod values;

use super::feed::Chunk;
use super::row::{RowVisitor, TableRow};
use family::Pencil;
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

/// The rows between two looks at the budget hold about this many positions.
const REPORT_EVERY: u64 = 1 << 16;

pub struct Lines<'g> {
    game: &'g HeapGame,
    of: Subject,
    sizes: Vec<u64>,
    families: Vec<Pencil>,
    /// The other moves, if there are any. They need the table.
    others: Option<Batch>,
}

impl<'g> Lines<'g> {
    /// For a box of these sizes, if the game has such moves and otherwise only single ones, and if that fits the memory.
    pub fn of(game: &'g HeapGame, of: Subject, sizes: Vec<u64>, pace: &Pace) -> Option<Lines<'g>> {
        let normal = &game.normal;
        // Only the search can be saved.
        (sizes.len() > 1 && !normal.partizan && normal.domain.is_none() && !pace.is_saved())
            .then_some(())?;
        let (mut directions, mut others) = (Vec::new(), Vec::new());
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
            .map(|step| Pencil::new(step, &sizes))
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
        let is_addressable = lines.volume()
            < if lines.others.is_some() {
                1 << 31
            } else {
                1 << 62
            };
        (!lines.families.is_empty() && is_addressable && pace.fit(lines.bytes()).is_ok())
            .then_some(lines)
    }

    pub fn volume(&self) -> u128 {
        self.sizes
            .iter()
            .fold(1, |volume, &size| volume.saturating_mul(size.into()))
    }

    /// No position has as many options.
    fn options(&self) -> usize {
        self.families.iter().map(Pencil::longest).sum::<usize>() + MAX_MOVES + 1
    }

    pub fn bytes(&self) -> u128 {
        let lines: u128 = self
            .families
            .iter()
            .map(|family| family.count() as u128)
            .sum();
        let each = if self.of == Subject::Values {
            self.options() as u128 + 128
        } else {
            1
        };
        lines * each / 8
            + 4 * (u128::from(self.sizes[0])
                + if self.others.is_some() {
                    self.volume()
                } else {
                    0
                })
    }

    /// Visits the rows in order. Returns the start of the first row that it cannot do: there a single move leads to a later
    /// position, leaves the box or has a fault.
    pub fn walk(mut self, pace: &Pace, visit: RowVisitor) -> Result<Option<Vec<i64>>> {
        let (length, volume) = (self.sizes[0] as usize, self.volume() as u64);
        let mut kept = match self.of {
            Subject::Values => {
                Held::Values(ValueLines::new(&self.families, self.options(), length))
            }
            Subject::Outcomes => Held::Lost(LostLines::new(
                &self.families,
                self.game.normal.convention,
                length,
            )),
        };
        let mut singles = Singles {
            places: Vec::new(),
            table: Vec::new(),
            length,
        };
        let (mut point, mut starts) = (vec![0; self.sizes.len()], vec![0; self.families.len()]);
        for done in (0..volume).step_by(length) {
            if self
                .others
                .as_mut()
                .is_some_and(|batch| singles.prepare(batch, &point, &self.sizes, pace).is_none())
            {
                return Ok(Some(point));
            }
            starts
                .iter_mut()
                .zip(&self.families)
                .for_each(|(start, family)| *start = family.first_line(&point));
            let singles = self.others.is_some().then_some(&mut singles);
            let chunk = match &mut kept {
                Held::Values(lines) => {
                    Chunk::Values(Values::U32(lines.row(&point, &starts, singles)))
                }
                Held::Lost(lines) => Chunk::Losing(
                    [pace.backend.compiled(
                        #[inline(always)]
                        || lines.row(&point, &starts, singles),
                    ); 2],
                    length,
                ),
            };
            visit(TableRow {
                point: &point,
                chunk,
                skipped: 0,
            })?;
            if (done + length as u64) / REPORT_EVERY > done / REPORT_EVERY {
                pace.spend(REPORT_EVERY.max(length as u64));
                let stopped = pace.report(done + length as u64, Some(volume));
                stopped.map_err(|error| {
                    error.after(format!(
                        "the table stopped after {} positions",
                        done + length as u64
                    ))
                })?;
            }
            for (coordinate, &size) in point.iter_mut().zip(&self.sizes).skip(1) {
                *coordinate = if *coordinate + 1 < size as i64 {
                    *coordinate + 1
                } else {
                    0
                };
                if *coordinate > 0 {
                    break;
                }
            }
        }
        Ok(None)
    }
}

enum Held<'f> {
    Values(ValueLines<'f>),
    Lost(LostLines<'f>),
}

/// The options through the moves that are not lines, for one row.
struct Singles {
    /// For each move, the place of its option from each position.
    places: Vec<Vec<u32>>,
    /// The entries of all positions so far.
    table: Vec<u32>,
    length: usize,
}

impl Singles {
    fn prepare(
        &mut self,
        batch: &mut Batch,
        point: &[i64],
        sizes: &[u64],
        pace: &Pace,
    ) -> Option<()> {
        let mut point = point.to_vec();
        self.places.iter_mut().for_each(Vec::clear);
        for first in (0..self.length).step_by(BATCH) {
            let count = BATCH.min(self.length - first);
            point[0] = first as i64;
            batch.prepare(&point, count, sizes, pace.backend)?;
            self.places
                .resize(batch.places(Side::Left).count(), Vec::new());
            self.places
                .iter_mut()
                .zip(batch.places(Side::Left))
                .for_each(|(all, more)| all.extend(&more[..count]));
        }
        let is_earlier = |(own, &place): (u32, &u32)| place < own || place == NO_MOVE;
        self.places
            .iter()
            .all(|places| (self.table.len() as u32..).zip(places).all(is_earlier))
            .then_some(())
    }

    /// The entries of the options of a position in the row. All before it must be in the table.
    fn options(&self, at: usize) -> impl Iterator<Item = u32> {
        self.places
            .iter()
            .filter_map(move |places| self.table.get(places[at] as usize).copied())
    }
}
