//! Tables of a game of any kind: an entry for each position whose axes run between two ends.

pub mod array;
mod cell;
pub mod labels;
pub mod picture;
pub mod quantity;
mod rows;
mod totals;
pub mod writer;
