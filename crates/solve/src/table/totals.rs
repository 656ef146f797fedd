//! The totals that stand in the place of a table.

use super::cell::Cell;
use super::quantity::Quantity;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Side, position_text};
use lastmove_kernels::Summary;
use lastmove_rules::number::to_ints;
use lastmove_tables::heaps::feed::Chunk;
use lastmove_tables::heaps::row::TableRow;

#[derive(Default)]
pub struct TableTotals {
    /// The largest entry, and the first point that has it. That is empty while there is no entry.
    max: i128,
    max_at: Vec<i64>,
    sum: i128,
    losing: u64,
    /// Empty while no position is lost.
    last_losing: Vec<i64>,
}

impl TableTotals {
    /// The totals that a kernel has made of the heaps from 0 up.
    pub fn of_kernel(summary: &Summary) -> TableTotals {
        TableTotals {
            max: summary.max.into(),
            max_at: if summary.heaps > 0 {
                vec![summary.max_at as i64]
            } else {
                Vec::new()
            },
            sum: summary.sum as i128,
            losing: summary.losing,
            last_losing: summary
                .last_losing
                .map(|heap| heap as i64)
                .into_iter()
                .collect(),
        }
    }

    /// Counts the entry of one position.
    #[inline(always)]
    pub fn add(&mut self, point: &[i64], cell: Cell, of: Quantity, mover: Side) {
        let number = cell.number(of, mover);
        self.keep_if_largest(point, number);
        self.sum += number;
        if cell.is_lost(mover) {
            self.losing += 1;
            point.clone_into(&mut self.last_losing);
        }
    }

    /// Keeps this entry and its point if it is the largest so far.
    #[inline(always)]
    fn keep_if_largest(&mut self, point: &[i64], number: i128) {
        if number > self.max || self.max_at.is_empty() {
            self.max = number;
            point.clone_into(&mut self.max_at);
        }
    }

    /// Adds a whole row at the speed of the kernels.
    pub fn add_row(&mut self, row: TableRow, mover: Side, pace: &Pace) -> Result<()> {
        let start = row.skipped as u64;
        let mut summary = Summary {
            heaps: start,
            max_at: start,
            ..Summary::default()
        };
        match row.chunk {
            Chunk::Values(values) => {
                summary.add_values(values.slice(row.skipped..values.len()), pace.backend)
            }
            Chunk::Losing(..) => row.each_lost(mover, |index| {
                summary.losing += 1;
                summary.last_losing = Some(index as u64);
                Ok(())
            })?,
        }
        self.keep_if_largest(&row.position(summary.max_at as usize), summary.max.into());
        if let Some(index) = summary.last_losing {
            row.position(index as usize)[..].clone_into(&mut self.last_losing);
        }
        self.losing += summary.losing;
        self.sum += summary.sum as i128;
        Ok(())
    }

    /// One object of decimal strings.
    pub fn json(&self, of: Quantity) -> serde_json::Value {
        let place = |point: &[i64]| position_text(&to_ints::<i64, Vec<Int>>(point));
        let mut fields = vec![("losing", self.losing.to_string())];
        if !self.last_losing.is_empty() {
            fields.push(("last_losing", place(&self.last_losing)));
        }
        if matches!(of, Quantity::Values | Quantity::Scores) && !self.max_at.is_empty() {
            fields.extend([
                ("max", self.max.to_string()),
                ("max_at", place(&self.max_at)),
                ("sum", self.sum.to_string()),
            ]);
        }
        fields.into_iter().collect()
    }
}
