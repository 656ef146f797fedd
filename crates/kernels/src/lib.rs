//! Slices in, numbers out: mex tables, sieves and period search. All of lastmove's `unsafe` code is here.
//!
//! This crate serves the `lastmove` crate only, and its API may change in any version.

#![deny(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

mod column;
mod multiset;
pub mod octal;
pub mod period;
mod simd;
mod stream;
pub mod subtraction;
mod summary;
mod trail;

pub use column::{Column, Values};
pub use multiset::Multiset;
pub use simd::Backend;
pub use stream::{Mark, Stream};
pub use summary::Summary;
pub use trail::Trail;
