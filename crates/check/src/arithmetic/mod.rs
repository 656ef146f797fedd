//! Shows that statements without quantifiers hold of all integers. They may use sums, constant multiples, quotients by
//! constants, choices and XOR. Whatever it shows is true; it may fail to show what is true.
//!
//! [`terms`] turns all of those into unknowns with definitions. [`splitting`] goes through the cases of the negation, and
//! refutes each by [`elimination`] or, where XOR matters, by reading the unknowns digit by digit in [`carries`].

mod affine;
mod carries;
mod elimination;
mod facts;
mod splitting;
mod terms;

pub use affine::{Affine, Prop};
pub use terms::Unknowns;
