//! One file a theorem. Each generates the moves and takes the mex with its own code.

pub mod octal;
mod sparse;
pub mod subtraction;
