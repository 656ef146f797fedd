//! Cuts a piece of a table into stretches, in each of which a short block repeats or climbs.

use std::ops::Range;

/// The longest block that repeats, and the longest that climbs.
const MAX_BLOCK: usize = 24;
const MAX_CLIMBING_BLOCK: usize = 6;
/// A block must come three times, and fill so many heaps.
const LEAST_LENGTH: usize = 10;

pub struct Streak {
    pub heaps: Range<usize>,
    pub block: Vec<u32>,
    /// What each entry gains from one block to the next.
    pub saltus: i64,
}

/// Each stretch is as long as can be. `None` if there are more than `most`.
pub fn runs(table: &[u32], most: usize) -> Option<Vec<Streak>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    while start < table.len() {
        let rest = &table[start..];
        let level = rest.iter().take_while(|&&entry| entry == rest[0]).count();
        let mut best = Streak {
            heaps: start..start + level,
            block: vec![rest[0]],
            saltus: 0,
        };
        for size in 1..=MAX_BLOCK.min(rest.len() / 3) {
            let gain = |at: usize| i64::from(rest[at + size]) - i64::from(rest[at]);
            let length = size
                + (0..rest.len() - size)
                    .take_while(|&at| gain(at) == gain(0))
                    .count();
            if length >= LEAST_LENGTH.max(3 * size)
                && length > best.heaps.len()
                && (gain(0) == 0 || size <= MAX_CLIMBING_BLOCK)
            {
                best = Streak {
                    heaps: start..start + length,
                    block: rest[..size].into(),
                    saltus: gain(0),
                };
            }
        }
        start = best.heaps.end;
        runs.push(best);
        if runs.len() > most {
            return None;
        }
    }
    Some(runs)
}
