//! Writes a program that can be submitted to a contest.
//!
//! A [`plan`] says by which theorem, table or search it decides a position. Its functions and its [`main`] function are
//! built as a typed [`tree`], and a [`printer`] turns that into the text of one language. The helpers that they call are in
//! `templates/program`.

// The plan.
mod advice;
mod effort;
mod heap_plan;
mod list_plan;
mod plan;

// The tree, and how the rule language is put into it.
mod body;
mod conditions;
mod data;
mod folds;
mod list_moves;
mod lists;
mod loops;
mod moves;
mod ranges;
mod terms;
mod tree;

// The functions, one file for each method.
mod callee;
mod computed;
mod list_rule;
mod listing;
mod lookups;
mod main;
mod quotient;
mod recurrences;
mod scores;
mod search;
mod shared_row;

// The text.
mod printer;
mod writing;

pub use printer::Language;
pub use writing::{Program, program};
