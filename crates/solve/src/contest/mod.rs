//! A contest's input and output: where each number stands, the answers, and test files.

pub mod amounts;
mod arguments;
pub mod assembly;
mod cases;
pub mod judge;
pub mod layout;
mod output;
mod plain;
mod posing;
mod queries;
pub mod reading;
mod rulings;
pub mod setting;
mod stretches;
pub mod template;
pub mod tests;
