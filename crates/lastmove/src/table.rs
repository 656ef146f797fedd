//! Tables, in memory or written as they are computed.

use crate::Game;
use lastmove_base::budget::Budget;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_kernels::Column;
use lastmove_rules::kinds::AnyGame;
use lastmove_solve::table::array::{Array, Numbers};
use lastmove_solve::table::labels;
use lastmove_solve::table::quantity::{Quantity, TableFormat};
use lastmove_solve::table::writer::write_rows;
use lastmove_syntax::position;
use std::io::{self, Write};

/// A table's heaps are below this, so that the sum of two still fits a signed 64-bit integer.
const HEAP_LIMIT: u64 = 1 << 62;
/// About what an entry of text takes beside its characters: its `String`, room for the list to grow, and the allocator's bytes.
const TEXT_ENTRY_BYTES: u128 = 64;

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

/// What a [`Table`] holds.
struct Cells {
    entries: Entries,
    gaps: Option<Vec<bool>>,
}

/// The canonical forms, or the elements of the quotient, of the positions between these ends.
fn text_cells(game: &AnyGame, of: Quantity, ends: (u64, u64), pace: &Pace) -> Result<Cells> {
    let mut texts = Vec::new();
    let mut gaps = Vec::new();
    let mut bytes = 0;
    labels::each(game, of, ends, pace, |_, text| {
        gaps.push(text.is_none());
        bytes += TEXT_ENTRY_BYTES + text.as_ref().map_or(0, String::len) as u128;
        texts.push(text.unwrap_or_default());
        pace.fit(bytes)
    })?;
    Ok(Cells {
        entries: Entries::Text(texts),
        gaps: if gaps.contains(&true) {
            Some(gaps)
        } else {
            None
        },
    })
}

/// The nim-values, outcomes or margins of the positions between these ends.
fn number_cells(game: &AnyGame, of: Quantity, ends: (u64, u64), pace: &Pace) -> Result<Cells> {
    let Array { entries, gaps } = Array::new(game, of, ends, pace)?;
    let entries = match entries {
        Numbers::Natural(Column::U8(entries)) => Entries::U8(entries),
        Numbers::Natural(Column::U16(entries)) => Entries::U16(entries),
        Numbers::Natural(Column::U32(entries)) => Entries::U32(entries),
        Numbers::Margins(margins) => Entries::I64(margins),
    };
    Ok(Cells { entries, gaps })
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
        let (first, last) = self.ends(from, to)?;
        let of = self.quantity_or_usual(of);
        let shape = vec![(last - first) as usize + 1; self.0.axes().len()];
        let Cells { entries, gaps } = self.work(budget, |game, pace| {
            if of.is_of_sums() {
                text_cells(game, of, (first, last), pace)
            } else {
                number_cells(game, of, (first, last), pace)
            }
        })?;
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
        let ends = self.ends(from, to)?;
        let of = self.quantity_or_usual(of);
        self.work(budget, |game, pace| {
            if of.is_of_sums() {
                labels::write(game, of, format, ends, pace, out)
            } else {
                write_rows(game, of, format, ends, pace, out)
            }
        })
    }

    /// Reads the last heap of a table. It refuses a game with an open parameter, which has no table.
    pub(super) fn last_heap(&self, to: &str) -> Result<u64> {
        self.0.require_params()?;
        match u64::try_from(position::number(to)?) {
            Ok(last) if last < HEAP_LIMIT => Ok(last),
            _ => Err(Error::undecided(
                "no table goes that far; `solve` answers for single positions of any size",
            )),
        }
    }

    /// Reads the first and the last heap of a table, which must not be empty.
    fn ends(&self, from: &str, to: &str) -> Result<(u64, u64)> {
        let first = position::number(from)?;
        let last = self.last_heap(to)?;
        match u64::try_from(&first) {
            Ok(first) if first <= last => Ok((first, last)),
            _ => {
                let error = Error::input(format!("the table from {first} to {last} is empty"));
                Err(error.with(Remedy::TableBounds))
            }
        }
    }

    /// What a table holds: what was asked for, or else what is usual for this game.
    fn quantity_or_usual(&self, of: Option<Quantity>) -> Quantity {
        of.unwrap_or(Quantity::usual(&self.0))
    }
}
