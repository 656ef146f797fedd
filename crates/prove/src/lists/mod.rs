//! Theorems about lists of every length: a rule is guessed from small lists, and then proved. Start at [`prover`].

pub mod advice;
pub mod claim;
pub mod guess;
mod proof;
pub mod prover;
pub mod strategy;
