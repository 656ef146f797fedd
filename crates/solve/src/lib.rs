//! Answers for positions of any kind of game, and the commands that are made of such answers.
//!
//! A kind's [`analysis`] lists the [`methods`] that suit a question. They take turns until one gives a [`solver`] that
//! gets the work done. The commands know only those three, and no kind of game. This crate serves the other crates of
//! lastmove only; the API is in `lastmove`.

#![forbid(unsafe_code)]

// The engine.
pub mod analysis;
pub mod certainty;
mod lemma;
pub mod listing;
pub mod methods;
pub mod settle;
pub mod solver;

// What serves any kind of game.
mod algebra;
mod looping;
mod replying;
mod scored;
mod searched;
mod sequence;

// What the kinds add.
mod computed;
pub mod heaps;
pub mod induction;
mod lists;

// The commands.
pub mod answer;
pub mod contest;
pub mod count;
pub mod pattern;
pub mod play;
pub mod proving;
mod report;
pub mod solution;
pub mod survey;
pub mod table;
