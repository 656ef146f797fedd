//! Cuts a piece of a table into stretches, in each of which a short block repeats or climbs.
//!
//! `0 1 0 1 0 1 0 1 0 1 2 2 2` is two stretches: the block `0 1` five times, and the block `2` three times. In
//! `0 0 1 1 2 2 3 3 4 4` the block `0 0` climbs by 1.

use std::ops::Range;

/// The longest block that repeats, and the longest that climbs. A formula may need an entry for each place of its block,
/// and the entries of one that climbs are longer.
const MAX_BLOCK: usize = 24;
const MAX_CLIMBING_BLOCK: usize = 6;
/// A block must come so often, and fill so many heaps, since less could be chance. A run of equal entries need not.
const MIN_REPEATS: usize = 3;
const MIN_LENGTH: usize = 10;

pub struct Stretch {
    pub heaps: Range<usize>,
    /// Its first entries.
    pub block: Vec<u32>,
    /// What each entry gains from one block to the next.
    pub saltus: i64,
}

/// Cuts the table from the left, making each stretch as long as can be. `None` if that gives more than `max_count`.
pub fn cut(table: &[u32], max_count: usize) -> Option<Vec<Stretch>> {
    let mut stretches = Vec::new();
    let mut start = 0;
    while start < table.len() {
        let stretch = longest_from(table, start);
        start = stretch.heaps.end;
        stretches.push(stretch);
        if stretches.len() > max_count {
            return None;
        }
    }
    Some(stretches)
}

/// The longest stretch that starts at this heap, with the shortest block that gives it.
fn longest_from(table: &[u32], start: usize) -> Stretch {
    let rest = &table[start..];
    let equal = rest.iter().take_while(|&&entry| entry == rest[0]).count();
    let mut longest = Stretch {
        heaps: start..start + equal,
        block: vec![rest[0]],
        saltus: 0,
    };
    for size in 1..=MAX_BLOCK.min(rest.len() / MIN_REPEATS) {
        let gain = |index: usize| i64::from(rest[index + size]) - i64::from(rest[index]);
        let saltus = gain(0);
        if saltus != 0 && size > MAX_CLIMBING_BLOCK {
            continue;
        }
        let repeated = (0..rest.len() - size).take_while(|&index| gain(index) == saltus);
        let length = size + repeated.count();
        if length >= MIN_LENGTH.max(MIN_REPEATS * size) && length > longest.heaps.len() {
            longest = Stretch {
                heaps: start..start + length,
                block: rest[..size].into(),
                saltus,
            };
        }
    }
    longest
}
