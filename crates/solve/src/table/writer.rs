//! Tables as text, CSV, a b-file or a summary. They are written as they are computed.

use super::cell::Cell;
use super::quantity::{Quantity, TableFormat};
use super::rows;
use super::totals::TableTotals;
use lastmove_base::error::{Error, ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::{Side, Subject};
use lastmove_kernels::Summary;
use lastmove_rules::completer::Points;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::validator::Validator;
use lastmove_tables::heaps::{Kernel, tabulate_rows};
use lastmove_tables::search::payoffs::Payoff;
use std::io::{self, Write};

/// The steps counted for finding out whether one heap is a position.
const STEPS_A_HEAP: u64 = 16;

/// Computes a table and writes it to `out`. A failure to write ends the work and is the inner error.
pub fn write_rows(
    game: &AnyGame,
    of: Quantity,
    format: TableFormat,
    ends: (u64, u64),
    pace: &Pace,
    out: &mut dyn Write,
) -> Result<io::Result<()>> {
    let axes = game.axes();
    if format == TableFormat::Bfile && axes.len() > 1 {
        return Err(Error::input("a b-file is for one coordinate").with(Remedy::Csv));
    }
    if format == TableFormat::Bfile && of != Quantity::Losing {
        refuse_gaps(game, ends, pace)?;
    }
    let (first, last) = ends;
    let mut writer = TableWriter {
        axes,
        mover: game.first,
        of,
        format,
        first,
        last,
        out,
        rows: 0,
        totals: TableTotals::default(),
        grid: Vec::new(),
        failure: None,
    };
    let result = writer
        .fill(game, pace)
        .and_then(|()| writer.write(TableWriter::finish));
    match (writer.failure, result) {
        (Some(failure), _) => Ok(Err(failure)),
        (None, Err(error))
            if format == TableFormat::Summary
                && writer.rows > 0
                && error.kind() != ErrorKind::Input =>
        {
            Err(error.between("", format!("\nup to there: {}", writer.totals.json(of))))
        }
        (None, result) => result.map(Ok),
    }
}

/// Refuses a range with a gap between two positions, since the indices of a b-file go up by one from each line to the next.
fn refuse_gaps(game: &AnyGame, (first, last): (u64, u64), pace: &Pace) -> Result<()> {
    let has_no_starts = game
        .setup
        .coordinates
        .iter()
        .all(|coordinate| coordinate.start.is_none());
    if has_no_starts
        && !game.has_list()
        && Validator::new(game, "")?.holds_run(&first.into(), &last.into())
    {
        return Ok(());
    }
    let points = Points::new(&**game)?;
    let mut expected = None;
    for heap in first..=last {
        pace.tick(STEPS_A_HEAP)?;
        if points.state(&[heap.into()], pace)?.is_none() {
            continue;
        }
        if let Some(gap) = expected.filter(|&expected| expected < heap) {
            let error = Error::input(format!(
                "a b-file may not skip an index, and {gap} is not a position of this game"
            ));
            return Err(error.with(Remedy::Csv).between("", ", or narrow the table"));
        }
        expected = Some(heap + 1);
    }
    Ok(())
}

struct TableWriter<'a> {
    axes: Vec<String>,
    mover: Side,
    of: Quantity,
    format: TableFormat,
    first: u64,
    last: u64,
    out: &'a mut dyn Write,
    /// How many entries have been written, or totalled.
    rows: u64,
    totals: TableTotals,
    /// The cells of a grid, with the first axis fastest. They are written when all are known.
    grid: Vec<Option<Cell>>,
    /// Why the output could not be written.
    failure: Option<io::Error>,
}

impl TableWriter<'_> {
    fn is_grid(&self) -> bool {
        self.format == TableFormat::Text && self.axes.len() == 2 && self.of != Quantity::Losing
    }

    /// Computes all entries, and writes, totals or keeps each.
    fn fill(&mut self, game: &AnyGame, pace: &Pace) -> Result<()> {
        let of = self.of.subject(game)?;
        let ends = (self.first, self.last);
        rows::look_for_faults(game, ends, pace)?;
        // Totals, and the losing positions, need no look at each entry.
        if (self.format == TableFormat::Summary || self.of == Quantity::Losing)
            && let Some(game) = rows::with_fast_tables(game, ends)
        {
            return self.fill_by_rows(game, of, pace);
        }
        let cells = if self.is_grid() {
            u128::from(self.last - self.first + 1).pow(2)
        } else {
            0
        };
        let pace = pace.beside(cells.saturating_mul(size_of::<Option<Cell>>() as u128));
        rows::each(game, of, ends, &pace, |point, cell| self.entry(point, cell))
    }

    /// Computes the totals, or writes the losing positions, a whole row of a fast table at a time.
    fn fill_by_rows(&mut self, game: &HeapGame, of: Subject, pace: &Pace) -> Result<()> {
        let is_summary = self.format == TableFormat::Summary;
        if self.first == 0
            && is_summary
            && let Some(kernel) = Kernel::of(game, of)
        {
            let mut summary = Summary::default();
            let result = kernel.total(self.last, pace, &mut summary);
            self.rows = summary.heaps;
            self.totals = TableTotals::of_kernel(&summary);
            return result;
        }
        let ends = (self.first, self.last);
        tabulate_rows(game, of, game.given_width(), ends, pace, &mut |row| {
            if !is_summary {
                return row.each_lost(self.mover, |index| {
                    self.entry(&row.position(index), row.chunk.entry(of, index).into())
                });
            }
            self.rows += 1;
            self.totals.add_row(row, self.mover, pace)
        })
    }

    /// Does some writing. If that fails, it keeps the failure, and ends the work with another error.
    fn write(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(self).map_err(|failure| {
            self.failure = Some(failure);
            Error::new(ErrorKind::Cancelled, "the output failed")
        })
    }

    /// Takes the entry of one position: into the totals, into the grid, or as a line of output.
    #[inline(always)]
    fn entry(&mut self, point: &[i64], cell: Cell) -> Result<()> {
        if self.format == TableFormat::Summary {
            self.totals.add(point, cell, self.of, self.mover);
        } else if self.of == Quantity::Losing && !cell.is_lost(self.mover) {
            return Ok(());
        } else if self.is_grid() {
            let [row, column] = [point[0], point[1]].map(|number| number as u64 - self.first);
            self.grid
                .resize((column * (self.last - self.first + 1) + row) as usize, None);
            self.grid.push(Some(cell));
        } else {
            self.write(|writer| writer.row(point, cell))?;
        }
        self.rows += 1;
        Ok(())
    }

    /// Writes the first line of a CSV file.
    fn header(&mut self) -> io::Result<()> {
        let columns = match self.of {
            Quantity::Values => ",value",
            Quantity::Outcomes => ",winner",
            Quantity::Scores => ",score,total",
            _ => "",
        };
        writeln!(self.out, "{}{columns}", self.axes.join(","))
    }

    /// Writes the line for one position.
    fn row(&mut self, point: &[i64], cell: Cell) -> io::Result<()> {
        let is_csv = self.format == TableFormat::Csv;
        let is_bfile = self.format == TableFormat::Bfile;
        if is_csv && self.rows == 0 {
            self.header()?;
        }
        if is_bfile && self.of == Quantity::Losing {
            write!(self.out, "{} ", self.rows + 1)?;
        }
        let separator = if is_csv { "," } else { " " };
        write!(self.out, "{}", point[0])?;
        for number in &point[1..] {
            write!(self.out, "{separator}{number}")?;
        }
        match (self.of, cell) {
            (Quantity::Losing, _) => writeln!(self.out),
            (Quantity::Values, Cell::Value(value)) => writeln!(self.out, "{separator}{value}"),
            (Quantity::Scores, Cell::Score(Payoff { margin, total })) if is_csv => {
                writeln!(self.out, ",{margin},{total}")
            }
            (Quantity::Outcomes, _) if !is_bfile => {
                writeln!(self.out, "{separator}{}", cell.winner())
            }
            _ => writeln!(self.out, " {}", cell.number(self.of, self.mover)),
        }
    }

    /// Writes what had to wait for the end: the totals, the grid, or the header of an empty CSV file.
    fn finish(&mut self) -> io::Result<()> {
        match self.format {
            TableFormat::Summary => writeln!(self.out, "{}", self.totals.json(self.of)),
            TableFormat::Csv if self.rows == 0 => self.header(),
            _ if self.grid.is_empty() => Ok(()),
            _ => self.write_grid(),
        }
    }

    /// A number, or the first letter of the winner.
    fn grid_text(&self, cell: Cell) -> String {
        if self.of == Quantity::Outcomes {
            cell.winner()[..1].to_uppercase()
        } else {
            cell.number(self.of, self.mover).to_string()
        }
    }

    /// Writes the grid, with the first axis running down. A point that is not a position is left blank.
    fn write_grid(&mut self) -> io::Result<()> {
        let size = (self.last - self.first) as usize + 1;
        let width = self
            .grid
            .iter()
            .flatten()
            .map(|&cell| self.grid_text(cell).len())
            .fold(self.last.to_string().len(), usize::max);
        let corner = self.axes.join("\\");
        let margin = corner.len().max(width);
        let heads: String = (self.first..=self.last)
            .map(|number| format!(" {number:>width$}"))
            .collect();
        writeln!(self.out, "{corner:>margin$}{heads}")?;
        for row in 0..size {
            let mut line = format!("{:>margin$}", self.first + row as u64);
            for column in 0..size {
                let cell = self.grid.get(column * size + row).copied().flatten();
                let text = cell.map_or(String::new(), |cell| self.grid_text(cell));
                line += &format!(" {text:>width$}");
            }
            writeln!(self.out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
