//! Dense tables for games whose moves leave a slice of a row, such as taking coins from its ends.

mod ends;
mod resume;
pub mod slices;
