//! Saves the work on a list in the checkpoint, and goes on from there.

use lastmove_base::checkpoint::Section;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The checkpoint's section for one kind of work on one row. What it holds says again which row that is.
pub fn section_for_row(work: &str, row: &[i64], pace: &Pace) -> Section {
    pace.section(|| {
        let mut checksum = crc32fast::Hasher::new();
        for entry in row {
            checksum.update(&entry.to_le_bytes());
        }
        format!("{work} {:08x}", checksum.finalize())
    })
}

/// Fills a table of slices one length after the other, going on from the checkpoint and saving into it. `fill` changes
/// the table only so that it may be run for that length again, and gives `false` if it cannot go on.
pub fn by_lengths<T: Serialize + DeserializeOwned>(
    work: &str,
    row: &[i64],
    table: &mut Vec<T>,
    pace: &Pace,
    mut fill: impl FnMut(&mut Vec<T>, usize) -> Result<bool>,
) -> Result<bool> {
    let section = section_for_row(work, row, pace);
    let mut first = 0;
    if let Some((saved_row, next, saved)) = section.take(Some::<(Vec<i64>, usize, Vec<T>)>)?
        && saved_row == row
        && saved.len() == table.len()
    {
        first = next;
        *table = saved;
    }
    for length in first..=row.len() {
        let filled = fill(table, length);
        let next = if filled == Ok(true) {
            length + 1
        } else {
            length
        };
        let ends = next == length || length == row.len();
        section.offer([next as u64, 0, 0], ends, || (row, next, &*table));
        if !filled? {
            return Ok(false);
        }
    }
    Ok(true)
}
