//! Tables of nim-values that widen when a value outgrows its integer.

use std::ops::Range;

/// A table of nim-values, in the narrowest integers that have held all of them.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Column {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// A stretch of a table, in the width that it has there.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    U8(&'a [u8]),
    U16(&'a [u16]),
    U32(&'a [u32]),
}

/// Evaluates the same code for each width of a [`Column`] or of [`Values`].
#[macro_export]
macro_rules! each_width {
    ($kind:ident, $subject:expr, $inner:ident => $body:expr) => {
        match $subject {
            $kind::U8($inner) => $body,
            $kind::U16($inner) => $body,
            #[allow(clippy::useless_conversion, clippy::unnecessary_cast)]
            $kind::U32($inner) => $body,
        }
    };
}

impl Default for Column {
    fn default() -> Column {
        Column::U8(Vec::new())
    }
}

impl Column {
    pub fn values(&self) -> Values<'_> {
        match self {
            Column::U8(table) => Values::U8(table),
            Column::U16(table) => Values::U16(table),
            Column::U32(table) => Values::U32(table),
        }
    }

    /// Appends a value, and first widens the table if the value does not fit.
    pub fn push(&mut self, value: u32) {
        match self {
            Column::U8(table) if value <= u8::MAX.into() => table.push(value as u8),
            Column::U16(table) if value <= u16::MAX.into() => table.push(value as u16),
            Column::U32(table) => table.push(value),
            Column::U8(table) => {
                *self =
                    Column::U16(table.iter().map(|&old| old.into()).collect()).with_pushed(value)
            }
            Column::U16(table) => {
                *self =
                    Column::U32(table.iter().map(|&old| old.into()).collect()).with_pushed(value)
            }
        }
    }

    fn with_pushed(mut self, value: u32) -> Column {
        self.push(value);
        self
    }

    pub fn truncate(&mut self, length: usize) {
        each_width!(Column, self, table => table.truncate(length));
    }

    pub fn remove(&mut self, range: Range<usize>) {
        each_width!(Column, self, table => drop(table.drain(range)));
    }

    /// Appends values of any width, and widens the table if one of them needs it.
    pub fn extend(&mut self, more: Values) {
        match (&mut *self, more) {
            (Column::U8(table), Values::U8(more)) => table.extend_from_slice(more),
            (Column::U8(table), Values::U16(wide)) if more.max() < 256 => {
                table.extend(wide.iter().map(|&value| value as u8))
            }
            (Column::U16(table), Values::U16(more)) => table.extend_from_slice(more),
            _ => (0..more.len()).for_each(|index| self.push(more.get(index))),
        }
    }
}

impl<'a> Values<'a> {
    pub fn len(self) -> usize {
        each_width!(Values, self, table => table.len())
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(self, index: usize) -> u32 {
        each_width!(Values, self, table => table[index].into())
    }

    /// The largest value, or 0.
    pub fn max(self) -> u32 {
        each_width!(Values, self, table => table.iter().fold(0, |max, &value| value.max(max)).into())
    }

    pub fn slice(self, range: Range<usize>) -> Values<'a> {
        match self {
            Values::U8(table) => Values::U8(&table[range]),
            Values::U16(table) => Values::U16(&table[range]),
            Values::U32(table) => Values::U32(&table[range]),
        }
    }

    /// The bytes that one value takes.
    pub fn width(self) -> usize {
        match self {
            Values::U8(_) => 1,
            Values::U16(_) => 2,
            Values::U32(_) => 4,
        }
    }

    /// The values as they lie in memory, each with its lowest byte first.
    pub fn bytes(self) -> &'a [u8] {
        each_width!(Values, self, table => bytemuck::cast_slice(table))
    }
}
