//! Guesses the sentences of a readable proof from a few thousand positions. The checker then verifies each of them.
//!
//! The hypothesis comes first. The strategy and the reasons are built from its terms.

pub mod cloud;
pub mod formula;
pub mod hypothesis;
pub mod lemma;
pub mod nimbers;
pub mod phrases;
pub mod tidy;

mod atoms;
mod cover;
mod effects;
mod mask;
mod polish;
mod reasons;
mod sentences;
mod strategy;
mod targets;
mod terms;
mod worth;
