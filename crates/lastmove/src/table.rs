//! Tables, in memory or written as they are computed.

use crate::Game;
use lastmove_base::budget::Budget;
use lastmove_base::error::{Error, Result};
use lastmove_base::remedy::Remedy;
use lastmove_kernels::Column;
use lastmove_solve::table::array::Array;
use lastmove_solve::table::array::Numbers;
use lastmove_solve::table::labels;
use lastmove_solve::table::quantity::{Quantity, TableFormat};
use lastmove_solve::table::writer::write_rows;
use lastmove_syntax::position;
use std::io::{self, Write};

/// The result of [`Game::table`].
///
/// ```
/// # use lastmove::*;
/// assert_eq!(Game::parse("wythoff")?.table("9", None, &Budget::default())?.shape, [10, 10]);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// What was asked for. Outcomes, which also stand for the losing positions, are 1 where the player to move wins and 0 elsewhere.
    pub of: Quantity,
    /// Where each coordinate starts.
    pub first: u64,
    /// How many entries lie along each coordinate that has no start value, and along each entry of a list.
    pub shape: Vec<usize>,
    /// The first coordinate varies fastest.
    pub entries: Entries,
    /// Which entries are not positions, if any are not. Those entries are 0, or empty.
    pub gaps: Option<Vec<bool>>,
}

/// The entries of a [`Table`], in the narrowest integers that hold them.
///
/// ```
/// # use lastmove::*;
/// assert!(matches!(Game::parse("nim")?.table("256", None, &Budget::default())?.entries, Entries::U16(_)));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Entries {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    /// The margins of a game with a score.
    I64(Vec<i64>),
    /// Canonical forms, with `?` for one that is too long, or the elements of a quotient.
    Text(Vec<String>),
}

impl Game {
    /// The table that [`Game::write_table`] writes, in memory.
    ///
    /// ```
    /// # use lastmove::{Entries, Game};
    /// let table = Game::parse("take 2, 3, 5")?.table("7", None, &Default::default())?;
    /// assert_eq!(table.entries, Entries::U8(vec![0, 0, 1, 1, 2, 2, 3, 0]));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn table(&self, to: &str, of: Option<Quantity>, budget: &Budget) -> Result<Table> {
        self.table_from("0", to, of, budget)
    }

    /// As [`Game::table`], with each coordinate starting at `from`.
    ///
    /// ```
    /// # use lastmove::{Entries, Game};
    /// let table = Game::parse("take 2, 3, 5")?.table_from("4", "7", None, &Default::default())?;
    /// assert_eq!(table.entries, Entries::U8(vec![2, 2, 3, 0]));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn table_from(
        &self,
        from: &str,
        to: &str,
        of: Option<Quantity>,
        budget: &Budget,
    ) -> Result<Table> {
        let ((first, last), of) = (self.ends(from, to)?, self.tabled(of));
        let shape = vec![(last - first) as usize + 1; self.0.axes().len()];
        if of.is_of_sums() {
            let (mut texts, mut gaps, mut bytes) = (Vec::new(), Vec::new(), 0);
            self.work(budget, |game, pace| {
                labels::each(game, of, (first, last), pace, |_, text| {
                    gaps.push(text.is_none());
                    bytes += 64 + text.as_ref().map_or(0, String::len) as u128;
                    texts.push(text.unwrap_or_default());
                    pace.fit(bytes)
                })
            })?;
            return Ok(Table {
                of,
                first,
                shape,
                entries: Entries::Text(texts),
                gaps: gaps.contains(&true).then_some(gaps),
            });
        }
        let Array { entries, gaps } = self.work(budget, |game, pace| {
            Array::new(game, of, (first, last), pace)
        })?;
        let entries = match entries {
            Numbers::Natural(Column::U8(entries)) => Entries::U8(entries),
            Numbers::Natural(Column::U16(entries)) => Entries::U16(entries),
            Numbers::Natural(Column::U32(entries)) => Entries::U32(entries),
            Numbers::Margins(margins) => Entries::I64(margins),
        };
        Ok(Table {
            of: if of == Quantity::Losing {
                Quantity::Outcomes
            } else {
                of
            },
            first,
            shape,
            entries,
            gaps,
        })
    }

    /// Writes the table of the positions from 0 to `to`, which may be written as `10^6`. By default it holds the
    /// nim-values or the scores, or the outcomes where a game has neither. A failure to write ends the work and is the inner error.
    /// `out` is not flushed.
    ///
    /// ```
    /// # use lastmove::{Game, Quantity, TableFormat};
    /// let mut out = Vec::new();
    /// Game::parse("take 2, 3, 5")?.write_table("8", Some(Quantity::Losing), TableFormat::Text, &Default::default(), &mut out)??;
    /// assert_eq!(out, b"0\n1\n7\n8\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write_table(
        &self,
        to: &str,
        of: Option<Quantity>,
        format: TableFormat,
        budget: &Budget,
        out: &mut dyn Write,
    ) -> Result<io::Result<()>> {
        self.write_table_from("0", to, of, format, budget, out)
    }

    /// As [`Game::write_table`], with each coordinate starting at `from`.
    ///
    /// ```
    /// # use lastmove::{Game, TableFormat};
    /// let mut out = Vec::new();
    /// Game::parse("nim")?.write_table_from("1", "2", None, TableFormat::Bfile, &Default::default(), &mut out)??;
    /// assert_eq!(out, b"1 1\n2 2\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write_table_from(
        &self,
        from: &str,
        to: &str,
        of: Option<Quantity>,
        format: TableFormat,
        budget: &Budget,
        out: &mut dyn Write,
    ) -> Result<io::Result<()>> {
        let (ends, of) = (self.ends(from, to)?, self.tabled(of));
        self.work(
            budget,
            |game, pace| if of.is_of_sums() { labels::write } else { write_rows }(game, of, format, ends, pace, out),
        )
    }

    pub(super) fn last_heap(&self, to: &str) -> Result<u64> {
        self.0.require_params()?;
        let last = u64::try_from(position::number(to)?)
            .ok()
            .filter(|&last| last < 1 << 62);
        last.ok_or_else(|| {
            Error::undecided(
                "no table goes that far; `solve` answers for single positions of any size",
            )
        })
    }

    pub(super) fn ends(&self, from: &str, to: &str) -> Result<(u64, u64)> {
        let (first, last) = (position::number(from)?, self.last_heap(to)?);
        let empty = || {
            Error::input(format!("the table from {first} to {last} is empty"))
                .with(Remedy::TableBounds)
        };
        Ok((
            u64::try_from(&first)
                .ok()
                .filter(|&first| first <= last)
                .ok_or_else(empty)?,
            last,
        ))
    }

    pub(super) fn tabled(&self, of: Option<Quantity>) -> Quantity {
        of.unwrap_or(Quantity::usual(&self.0))
    }
}
