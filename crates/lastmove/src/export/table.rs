//! Tables as text, CSV, a b-file or a summary. They are written as they are computed.

use super::quantity::{Quantity, TableFormat};
use super::rows;
use crate::budget::Pace;
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;
use crate::rules::Game;
use crate::rules::position::Validator;
use crate::solve::answer::OutcomeClass;
use crate::table::entry::Entry;
use crate::table::faults::{Starts, look_for_faults};
use crate::table::feed::Chunk;
use crate::table::row::TableRow;
use crate::table::{Kernel, tabulate_rows};
use lastmove_check::{Int, Side, Subject, position_text};
use lastmove_kernels::Summary;
use std::io::{self, Write};

/// A failure to write ends the work and is the inner error.
pub fn write_rows(
    game: &Game,
    of: Quantity,
    format: TableFormat,
    (first, last): (u64, u64),
    pace: &Pace,
    out: &mut dyn Write,
) -> Result<io::Result<()>> {
    if format == TableFormat::Bfile && game.given_width() > 1 {
        return Err(Error::input("a b-file is for one coordinate").with(Remedy::Csv));
    } else if format == TableFormat::Bfile && of != Quantity::Losing {
        refuse_gaps(game, first, last, pace)?;
    }
    let mut writer = TableWriter {
        game,
        of,
        format,
        first,
        last,
        out,
        rows: 0,
        totals: Totals::default(),
        grid: Vec::new(),
        failure: None,
    };
    let result = writer.run(pace);
    match writer.failure {
        Some(failure) => Ok(Err(failure)),
        None if format == TableFormat::Summary && writer.rows > 0 => {
            result.map(Ok).map_err(|error| match error.kind() {
                ErrorKind::Input => error,
                _ => error.between("", format!("\nup to there: {}", writer.totals.json(of))),
            })
        }
        None => result.map(Ok),
    }
}

/// The indices of a b-file go up by one from each line to the next.
fn refuse_gaps(game: &Game, first: u64, last: u64, pace: &Pace) -> Result<()> {
    let validator = Validator::new(game, "")?;
    let all_plain = game.normal.coordinates.iter().all(|coordinate| coordinate.start.is_none());
    if all_plain && validator.holds_run(&first.into(), &last.into()) {
        return Ok(());
    }
    let mut latest = None;
    for heap in first..=last {
        pace.tick(16)?;
        if validator.complete(&[heap.into()])?.is_some()
            && let Some(gap) = latest.replace(heap).map(|before| before + 1).filter(|&next| next < heap)
        {
            let error =
                Error::input(format!("a b-file may not skip an index, and {gap} is not a position of this game"));
            return Err(error.with(Remedy::Csv).between("", ", or narrow the table"));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Totals {
    summary: Summary,
    max: u64,
    /// Positions of several coordinates, in the place of the summary's heaps.
    max_at: Vec<i64>,
    last_losing: Vec<i64>,
}

impl Totals {
    fn json(&self, of: Quantity) -> serde_json::Value {
        let text = |point: &[i64]| position_text(&point.iter().map(|&x| Int::from(x)).collect::<Vec<_>>());
        let place = |point: &[i64], heap: Option<u64>| {
            if point.is_empty() { heap.map(|heap| heap.to_string()) } else { Some(text(point)) }
        };
        let Summary { max_at, losing, last_losing, sum, .. } = self.summary;
        let mut fields =
            vec![("losing", Some(losing.to_string())), ("last_losing", place(&self.last_losing, last_losing))];
        if of == Quantity::Values && (self.summary.heaps > 0 || !self.max_at.is_empty()) {
            fields.extend([
                ("max", Some(self.max.to_string())),
                ("max_at", place(&self.max_at, Some(max_at))),
                ("sum", Some(sum.to_string())),
            ]);
        }
        fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

struct TableWriter<'a> {
    game: &'a Game,
    of: Quantity,
    format: TableFormat,
    first: u64,
    last: u64,
    out: &'a mut dyn Write,
    rows: u64,
    totals: Totals,
    /// The cells of a grid, row by row of the second coordinate.
    grid: Vec<Option<Entry<u64>>>,
    failure: Option<io::Error>,
}

impl TableWriter<'_> {
    fn run(&mut self, pace: &Pace) -> Result<()> {
        let (game, of) = (self.game, self.of.in_game(self.game)?);
        look_for_faults(game, Starts::Between(&self.first.into(), &self.last.into()), pace)?;
        if let Some(kernel) = Kernel::of(game, of).filter(|_| self.first == 0 && self.format == TableFormat::Summary) {
            let result = kernel.total(self.last, pace, &mut self.totals.summary);
            (self.rows, self.totals.max) = (self.totals.summary.heaps, self.totals.summary.max.into());
            result?;
        } else if (self.format == TableFormat::Summary || self.of == Quantity::Losing)
            && !rows::are_asked_singly(game, (self.first, self.last))
        {
            tabulate_rows(game, of, game.given_width(), (self.first, self.last), pace, &mut |row| {
                self.whole_row(row, of, pace)
            })?;
        } else {
            let is_grid = self.format == TableFormat::Text && game.given_width() == 2 && self.of != Quantity::Losing;
            let cells = if is_grid { u128::from(self.last - self.first + 1).pow(2) } else { 0 };
            let pace = pace.beside(cells.saturating_mul(size_of::<Option<Entry<u64>>>() as u128));
            rows::each(game, of, (self.first, self.last), &pace, |point, entry| self.entry(point, entry))?;
        }
        self.write(TableWriter::finish)
    }

    fn write(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(self).map_err(|failure| {
            self.failure = Some(failure);
            Error::new(ErrorKind::Cancelled, "the output failed")
        })
    }

    /// Totals, and the losing positions, need no look at each entry.
    fn whole_row(&mut self, row: TableRow, of: Subject, pace: &Pace) -> Result<()> {
        let side = self.game.first;
        if self.format != TableFormat::Summary {
            return row
                .each_lost(side, |index| self.entry(&row.position(index), row.chunk.entry(of, index).map(u64::from)));
        }
        let (mut own, totals) =
            (Summary { heaps: row.skipped as u64, max_at: row.skipped as u64, ..Summary::default() }, &mut self.totals);
        match row.chunk {
            Chunk::Values(values) => own.add_values(values.slice(row.skipped..values.len()), pace.backend),
            Chunk::Losing(..) => row.each_lost(side, |index| {
                (own.losing, own.last_losing) = (own.losing + 1, Some(index as u64));
                Ok(())
            })?,
        }
        if u64::from(own.max) > totals.max || totals.max_at.is_empty() {
            (totals.max, totals.max_at) = (own.max.into(), row.position(own.max_at as usize).to_vec());
        }
        own.last_losing.inspect(|&index| row.position(index as usize)[..].clone_into(&mut totals.last_losing));
        totals.summary.losing += own.losing;
        totals.summary.sum += own.sum;
        self.rows += 1;
        Ok(())
    }

    #[inline(always)]
    fn entry(&mut self, point: &[i64], entry: Entry<u64>) -> Result<()> {
        let value = entry.number(self.game.first);
        match self.format {
            TableFormat::Summary => {
                let Totals { summary, max, max_at, last_losing } = &mut self.totals;
                if value > *max || max_at.is_empty() {
                    *max = value;
                    point.clone_into(max_at);
                }
                if value == 0 {
                    summary.losing += 1;
                    last_losing.resize(point.len(), 0);
                    last_losing.iter_mut().zip(point).for_each(|(last, &own)| *last = own);
                }
                summary.sum += u128::from(value);
            }
            _ if self.of == Quantity::Losing && value != 0 => return Ok(()),
            TableFormat::Text if point.len() == 2 && self.of != Quantity::Losing => {
                let [row, column] = [point[0], point[1]].map(|x| x as u64 - self.first);
                self.grid.resize((column * (self.last - self.first + 1) + row) as usize, None);
                self.grid.push(Some(entry));
            }
            _ => self.write(|writer| writer.row(point, entry))?,
        }
        self.rows += 1;
        Ok(())
    }

    fn header(&mut self) -> io::Result<()> {
        let last =
            [(Quantity::Values, ",value"), (Quantity::Outcomes, ",winner")].into_iter().find(|(of, _)| *of == self.of);
        let names = self.game.given_names().join(",");
        writeln!(self.out, "{names}{}", last.map_or("", |(_, column)| column))
    }

    fn row(&mut self, point: &[i64], entry: Entry<u64>) -> io::Result<()> {
        if self.format == TableFormat::Csv && self.rows == 0 {
            self.header()?;
        }
        let separator = if self.format == TableFormat::Csv { "," } else { " " };
        if self.format == TableFormat::Bfile && self.of == Quantity::Losing {
            write!(self.out, "{} ", self.rows + 1)?;
        }
        write!(self.out, "{}", point[0])?;
        point[1..].iter().try_for_each(|coordinate| write!(self.out, "{separator}{coordinate}"))?;
        match (self.of, self.format) {
            (Quantity::Losing, _) => writeln!(self.out),
            (Quantity::Values, _) => writeln!(self.out, "{separator}{}", entry.number(Side::Left)),
            (_, TableFormat::Bfile) => writeln!(self.out, " {}", entry.number(self.game.first)),
            _ => writeln!(self.out, "{separator}{}", winner(entry)),
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        match self.format {
            TableFormat::Summary => writeln!(self.out, "{}", self.totals.json(self.of)),
            TableFormat::Csv if self.rows == 0 => self.header(),
            _ if self.grid.is_empty() => Ok(()),
            _ => self.write_grid(),
        }
    }

    /// Rows are the first coordinate. A point that is not a position is left blank.
    fn write_grid(&mut self) -> io::Result<()> {
        let cell = |entry: Entry<u64>| {
            if self.of == Quantity::Values {
                entry.number(Side::Left).to_string()
            } else {
                winner(entry)[..1].to_uppercase()
            }
        };
        let (size, heap) =
            ((self.last - self.first) as usize + 1, |place: usize| (self.first + place as u64).to_string());
        let width =
            self.grid.iter().flatten().map(|&entry| cell(entry).len()).fold(self.last.to_string().len(), usize::max);
        let corner = self.game.given_names().join("\\");
        let margin = corner.len().max(width);
        let line = |label: String, cells: &mut dyn Iterator<Item = String>| {
            cells.fold(format!("{label:>margin$}"), |line, cell| line + &format!(" {cell:>width$}"))
        };
        writeln!(self.out, "{}", line(corner, &mut (0..size).map(heap)))?;
        for row in 0..size {
            let mut cells = (0..size)
                .map(|column| self.grid.get(column * size + row).copied().flatten().map_or(String::new(), cell));
            writeln!(self.out, "{}", line(heap(row), &mut cells).trim_end())?;
        }
        Ok(())
    }
}

fn winner(entry: Entry<u64>) -> &'static str {
    OutcomeClass::of([Side::Left, Side::Right].map(|side| entry.outcome(side))).into()
}
