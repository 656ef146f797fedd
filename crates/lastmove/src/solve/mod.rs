//! Answers for positions, from a theorem where there is one and by computing where there is not.
//!
//! [`settle::settle`] picks a theory of [`sums`], and has [`race::run`] find an [`oracle::Oracle`] for single heaps.

pub mod answer;
pub mod arbiters;
pub mod cases;
pub mod certainty;
mod computed;
pub mod count;
pub mod coupled;
pub mod general;
pub mod guessed;
pub mod listing;
pub mod of_sums;
pub mod oracle;
pub mod race;
mod report;
pub mod settle;
pub mod solution;
pub mod sums;

// The oracles of the checker's models.
pub mod automatic;
mod periodic;
mod pumped;
mod range;
mod regimes;
mod shortcut;
pub mod walks;
