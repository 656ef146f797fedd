//! Games that have been read and checked: their positions, and their moves.
//!
//! Each kind of game implements [`ruleset::Ruleset`], and has a line in [`kinds`]. Nothing here knows who wins. This crate
//! serves the other crates of lastmove only; the API is in `lastmove`.

#![forbid(unsafe_code)]

// What games of every kind share.
pub mod completer;
pub mod game;
pub mod graph;
pub mod kinds;
mod parameters;
pub mod position;
pub mod reading;
pub mod referee;
pub mod ruleset;
pub mod validator;
pub mod words;

// The kinds of game.
pub mod heaps;
pub mod lists;

// Numbers, expressions and sets.
pub mod compile;
mod cutoff;
pub mod number;
pub mod primes;
mod set_words;
mod sets;
pub mod span;
pub mod term;
