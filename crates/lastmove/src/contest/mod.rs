//! A contest's input and output: where each number stands, the answers, and test files.

mod coupled;
pub mod judge;
pub mod layout;
mod reading;
pub mod setting;
pub mod template;
pub mod tests;
mod verdicts;
