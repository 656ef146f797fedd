//! A program that can be submitted to a contest, in C++, Python or Rust.
//!
//! [`source`] decides what it goes by. Its functions are written by [`lookups`] or [`computed`], and its main function by
//! [`cases`]. The helpers that they call are in `templates/program`.

mod advice;
mod body;
mod cases;
mod computed;
mod conditions;
mod coupled;
mod effort;
mod entry;
mod lists;
mod lookups;
mod loops;
mod moves;
mod quotient;
mod ranges;
mod scores;
mod source;
mod terms;
mod writing;

pub use body::Language;
pub use writing::{Program, program};
