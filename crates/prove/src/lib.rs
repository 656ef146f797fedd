//! Finds theorems: it guesses a pattern from a table, makes a certificate of it, and has the checker verify that.
//!
//! Nothing here is trusted, and nothing here answers for a position. This crate serves the other crates of lastmove only;
//! the API is in `lastmove`.

#![forbid(unsafe_code)]

pub mod argue;
pub mod family;
pub mod heaps;
pub mod lemmas;
pub mod lists;
pub mod pattern;
