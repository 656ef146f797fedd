//! Theorems about heap games: turns guesses into certificates, and has the checker verify them. Start at [`prover::Prover`].

#[macro_use]
mod theorems;

pub mod argued;
pub mod claim;
pub mod finding;
pub mod gain;
pub mod prover;
pub mod quotient;
pub mod smaller;
pub mod task;
pub mod wording;

// The strategies.
mod automatic;
mod blocks;
pub(crate) mod cases;
mod code;
mod fraenkel;
mod maximum;
mod pumping;
mod range;
mod replies;
mod rows;
mod runs;
mod saltus;
mod schwenk;
mod subtraction;
