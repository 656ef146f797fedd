//! Answers for positions, from a theorem where there is one and by computing where there is not.

mod answer;
mod computed;
mod count;
mod judge;
mod listing;
mod oracle;
mod proved;
mod race;
mod solution;
mod sums;

pub use count::{Count, CountOptions};
pub use solution::{Answer, Certainty, Pattern, Solution};
