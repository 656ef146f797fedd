//! A contest's input and output: where each number stands, the answers, and test files.

pub mod amounts;
mod coupled;
pub mod judge;
pub mod layout;
pub mod reading;
pub mod setting;
pub mod template;
pub mod tests;
mod verdicts;
