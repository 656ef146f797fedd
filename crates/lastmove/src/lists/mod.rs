//! Games on rows and bags of any length, and games with a score. Their positions are never sums, so they have a pipeline of
//! their own, in this order: moves, exact answers, a guessed rule, its proof, and a ruling from the best of those.

mod evaluate;
mod folds;
pub mod matching;
mod members;
mod resume;
pub mod rulebook;

mod ends;
pub mod exact;
mod search;
mod slices;

pub mod advice;
mod aim;
pub mod guess;
pub mod manoeuvre;
pub mod prove;
pub mod umpire;
