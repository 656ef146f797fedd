//! Guesses about a family of games on one heap, for all values of its parameters at once.

pub mod cases;
pub mod cover;
mod fit;
mod fitter;
mod guards;
pub mod joined;
mod members;
pub mod pumping;
mod stretches;
