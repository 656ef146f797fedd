//! Guesses the sentences of a readable proof from a few thousand positions. The checker then verifies each of them.
//!
//! The [hypothesis] comes first: a condition for the losing positions, or an expression for the [nim-value](nimbers). A
//! [lemma] builds the strategy and the reasons from its terms, and [phrases] puts them into words.

pub mod formula;
pub mod hypothesis;
mod legality;
pub mod lemma;
pub mod nimbers;
pub mod notation;
pub mod phrases;
pub mod positions;
pub mod remarks;
pub mod tidy;

mod atoms;
mod cover;
mod effects;
pub(crate) mod mask;
mod polish;
mod reasons;
pub(crate) mod rules;

mod strategy;
mod targets;
mod terms;
mod worth;
