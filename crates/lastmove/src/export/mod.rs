//! Writes proofs, tables and plots in their formats.

pub mod argued;
pub mod array;
pub mod dot;
pub mod html;
pub mod json;
pub mod labels;
pub mod lean;
mod lists;
pub mod lookup;
mod mona;
#[allow(missing_docs)]
pub mod picture;
#[cfg(feature = "plots")]
pub mod plot;
pub mod prose;
pub mod quantity;
mod rows;
mod sums;
pub mod table;

// What can be written for each of the checker's models.
mod automatic;
pub mod exports;
mod periodic;
mod pumped;
mod range;
mod regimes;
