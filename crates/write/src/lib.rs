//! Turns theorems and tables into text: proofs in words, files for other provers, programs, and plots.
//!
//! Nothing here is hot, so the `dev` profile does not optimise it. This crate serves the other crates of lastmove only; the API
//! is in `lastmove`.

#![forbid(unsafe_code)]

pub mod explain;
pub mod export;
#[cfg(feature = "plots")]
pub mod plot;
pub mod program;
mod templates;
