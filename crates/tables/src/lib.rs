//! Exact values of the positions that are within reach.
//!
//! [`search`] serves games of every kind, with values of every kind. [`heaps`] and [`rows`] are the fast paths. Nothing here
//! guesses or proves. This crate serves the other crates of lastmove only; the API is in `lastmove`.

#![forbid(unsafe_code)]

pub mod forms;
pub mod heaps;
pub mod rows;
pub mod scores;
pub mod search;
