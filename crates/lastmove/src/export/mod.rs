//! Writes proofs and tables in their formats.

mod code;
mod lean;
mod mona;
mod proof;
mod prose;
mod table;

pub use code::Language;
pub use proof::{Format, Proof};
pub use table::{Quantity, TableFormat};
