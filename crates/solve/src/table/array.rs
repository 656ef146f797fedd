//! A table that is held in memory.

use super::quantity::Quantity;
use super::rows;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Side, Subject};
use lastmove_kernels::{Column, Values};
use lastmove_rules::kinds::AnyGame;
use lastmove_tables::heaps::Kernel;
use lastmove_tables::heaps::feed::Chunk;

/// An entry for each point of a cube. The first axis varies fastest.
pub struct Array {
    pub entries: Numbers,
    /// Which points are no positions, if any are not. Their entries are 0.
    pub gaps: Option<Vec<bool>>,
}

pub enum Numbers {
    /// Nim-values or outcomes, in the narrowest integers that hold them.
    Natural(Column),
    Margins(Vec<i64>),
}

impl Numbers {
    fn push(&mut self, number: i128) -> Result<()> {
        let too_large =
            |_| Error::undecided("a nim-value does not fit 32 bits; write the table as text");
        match self {
            Numbers::Natural(column) => column.push(number.try_into().map_err(too_large)?),
            Numbers::Margins(margins) => margins.push(number as i64),
        }
        Ok(())
    }
}

impl Array {
    /// Computes the table whose axes all run from `first` to `last`, by a kernel if the game has one.
    pub fn new(
        game: &AnyGame,
        quantity: Quantity,
        (first, last): (u64, u64),
        pace: &Pace,
    ) -> Result<Array> {
        let of = quantity.subject(game)?;
        rows::look_for_faults(game, (first, last), pace)?;
        let side = last - first + 1;
        let volume = u128::from(side).saturating_pow(game.axes().len() as u32);
        let fit = |bytes_an_entry: usize| {
            pace.fit(volume.saturating_mul(bytes_an_entry as u128))
                .map_err(|error| error.after(format!("no table to {last} was made")))
        };
        let is_of_scores = quantity == Quantity::Scores;
        fit(if is_of_scores { size_of::<i64>() } else { 1 })?;
        let pace = &pace.beside(volume);
        if first == 0
            && let Some(heaps) = game.as_heaps()
            && let Some(kernel) = Kernel::of(heaps, of)
        {
            let mut column = Column::default();
            kernel.stream(last, pace, &mut |chunk| {
                append(&mut column, chunk, of, game.first);
                fit(column.values().width())
            })?;
            return Ok(Array {
                entries: Numbers::Natural(column),
                gaps: None,
            });
        }
        let entries = if is_of_scores {
            Numbers::Margins(Vec::new())
        } else {
            Numbers::Natural(Column::default())
        };
        let mut array = Array {
            entries,
            gaps: None,
        };
        let mut gaps = Vec::new();
        rows::each(game, of, (first, last), pace, |point, cell| {
            let index = point
                .iter()
                .rfold(0, |index, &number| index * side + (number as u64 - first));
            array.skip_to(index as usize, &mut gaps)?;
            gaps.push(false);
            array.entries.push(cell.number(quantity, game.first))
        })?;
        array.skip_to(volume as usize, &mut gaps)?;
        if gaps.contains(&true) {
            array.gaps = Some(gaps);
        }
        Ok(array)
    }

    /// Marks the points before this index that have no entry yet as gaps.
    fn skip_to(&mut self, index: usize, gaps: &mut Vec<bool>) -> Result<()> {
        while gaps.len() < index {
            gaps.push(true);
            self.entries.push(0)?;
        }
        Ok(())
    }

    /// The least and the largest among the entries and 0.
    pub fn extremes(&self) -> (i64, i64) {
        self.positions().fold((0, 0), |(least, most), (_, entry)| {
            (entry.min(least), entry.max(most))
        })
    }

    /// The indices of the positions that have this entry.
    pub fn indices_of(&self, wanted: i64) -> Vec<usize> {
        self.positions()
            .filter(|(_, entry)| *entry == wanted)
            .map(|(index, _)| index)
            .collect()
    }

    /// How many positions fall into each bin of a grid, row by row. A bin holds so many indices, and so many entries from
    /// the `lowest` up.
    pub fn binned(
        &self,
        lowest: i64,
        [width, height]: [usize; 2],
        [columns, rows]: [usize; 2],
    ) -> Vec<u32> {
        let mut counts = vec![0u32; columns * rows];
        for (index, entry) in self.positions() {
            let row = entry.abs_diff(lowest) as usize / height;
            let count = &mut counts[row * columns + index / width];
            *count = count.saturating_add(1);
        }
        counts
    }

    /// The index and the entry of each position.
    pub fn positions(&self) -> impl Iterator<Item = (usize, i64)> {
        let count = match &self.entries {
            Numbers::Natural(column) => column.values().len(),
            Numbers::Margins(margins) => margins.len(),
        };
        let indices =
            (0..count).filter(|&index| self.gaps.as_ref().is_none_or(|gaps| !gaps[index]));
        indices.map(|index| match &self.entries {
            Numbers::Natural(column) => (index, column.values().get(index).into()),
            Numbers::Margins(margins) => (index, margins[index]),
        })
    }
}

/// Adds a kernel's chunk: its nim-values, or 1 for each heap that the mover wins and 0 for the others.
fn append(column: &mut Column, chunk: Chunk, of: Subject, mover: Side) {
    match chunk {
        Chunk::Values(values) if of == Subject::Values => column.extend(values),
        _ => {
            let outcomes: Vec<u8> = (0..chunk.len())
                .map(|index| chunk.entry(of, index).outcome(mover) as u8)
                .collect();
            column.extend(Values::U8(&outcomes));
        }
    }
}
