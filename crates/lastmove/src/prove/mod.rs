//! Turns guesses into certificates, and has the checker verify them. Start at [`prover::Prover`].

pub mod argued;
pub mod claim;
pub mod finding;
pub mod gain;
pub mod prover;
pub mod quotient;
pub mod task;
mod theorems;
pub mod wording;

// The strategies.
mod automatic;
mod cases;
mod code;
mod pumping;
mod range;
mod subtraction;

pub(crate) use theorems::with_theorem;
