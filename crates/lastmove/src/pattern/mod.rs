//! Guesses patterns from tables. Nothing here is believed until the checker has accepted it.

pub mod periods;
