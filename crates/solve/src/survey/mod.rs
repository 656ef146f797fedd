//! Every game of a family in turn: which games there are, the line that records each, and totals over such lines.

mod family;
mod record;
mod report;

pub use family::{Family, Games, Shard};
pub use record::{Record, Survey, Surveyed};
pub use report::Report;
