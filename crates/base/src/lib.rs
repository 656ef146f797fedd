//! What every stage of lastmove shares: budgets, errors, checkpoints, and the loop in which methods take turns.
//!
//! It knows nothing of games. This crate serves the other crates of lastmove only; the API is in `lastmove`.

#![forbid(unsafe_code)]

pub mod budget;
pub mod checkpoint;
pub mod dice;
pub mod error;
pub mod journal;
pub mod pace;
pub mod portfolio;
pub mod remedy;
pub mod schedule;
