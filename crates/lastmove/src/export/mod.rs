//! Writes proofs and tables in their formats.

mod proof;
mod prose;
mod table;

pub use proof::{Format, Proof};
pub use table::{Quantity, TableFormat};
