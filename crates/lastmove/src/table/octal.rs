//! Tables of games with a finite code.

use super::{Chunk, Receiver};
use crate::budget::Pace;
use crate::error::Result;
use lastmove_kernels::octal::Table;
use lastmove_kernels::period::{self, Cycle};

/// Computes for a tenth of a second at most, towards `heaps`.
pub fn advance(table: &mut Table, heaps: usize, pace: &Pace) -> Result<()> {
    pace.fit(table.bytes_for(heaps))?;
    let young = table.values().len() < 1 << 13;
    table.advance(heaps, if young { 4_000_000 } else { 100_000_000 });
    Ok(())
}

/// The cycle that the theorem of Guy and Smith gives for the table so far.
pub fn cycle(table: &Table, digits: &[u8]) -> Option<Cycle> {
    period::of_table(table.values(), if digits.iter().any(|digit| digit & 8 != 0) { 3 } else { 2 }, digits.len() - 1)
}

pub fn stream(digits: &[u8], unequal: bool, last: u64, pace: &Pace, receive: Receiver) -> Result<()> {
    let mut table = Table::new(digits, unequal, pace.backend, pace.threads());
    let (heaps, mut done, mut look) = (usize::try_from(last + 1).unwrap_or(usize::MAX), 0, 256);
    while done < heaps {
        pace.fit(table.bytes_for(heaps))?;
        advance(&mut table, heaps.min(look), pace)?;
        let known = table.values().len().min(heaps);
        receive(Chunk::Values(table.values().slice(done..known)))?;
        done = known;
        if done < look || done == heaps {
            continue;
        }
        look = 2 * done;
        // A game that repeats may have rare heaps for ever, and then each heap costs as much as all before it.
        if let Some(Cycle { period, preperiod }) = cycle(&table, digits).filter(|_| !unequal) {
            let (period, preperiod) = (period as usize, preperiod as usize);
            while done < heaps {
                let from = preperiod + (done - preperiod) % period;
                let count = (known - from).min(heaps - done);
                receive(Chunk::Values(table.values().slice(from..from + count)))?;
                done += count;
            }
        }
    }
    Ok(())
}
