//! Writes a theorem in each of its formats. Start at [`format`].

pub mod format;

// The formats.

mod dot;
mod html;
mod json;
mod lean;
mod mona;
mod prose;

// What can be written for each of the checker's models.
mod automatic;
pub(crate) mod exports;
pub(crate) mod lookup;
mod periodic;
mod pumped;
mod range;
mod regimes;
mod sums;
mod textbook;
