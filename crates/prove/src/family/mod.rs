//! Guesses about a family of games on one heap, for all values of its parameters at once.
//!
//! [`cases`] gives a formula for each case of the parameters, fitted to the tables of sample games. [`pumping`] needs no
//! formula, but only one parameter, and `drift` goes on where its periods are quadratic.
//! [`joined`] turns verified cases into one expression.

pub mod cases;
pub mod cover;
mod drift;
mod fit;
mod fitter;
mod guards;
pub mod joined;
mod members;
pub mod pumping;
pub mod remainders;
mod stretches;
