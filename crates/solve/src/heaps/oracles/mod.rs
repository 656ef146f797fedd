//! An *oracle* knows the outcomes or the nim-values of single heaps. A theory of [sums](super::sums) makes a solver of it.

pub mod oracle;

// From a table, a conjecture, or the theorem for all values of the parameters.
pub mod computed;
pub mod general;
pub mod guessed;
mod quick_classes;
mod quick_laws;

// From each of the checker's models.
pub mod automatic;
mod blocks;
mod factors;
mod guided;
mod maximum;
mod multiples;
mod numerations;
mod periodic;
mod pumped;
mod range;
mod regimes;
mod runs;
mod saltus;
mod shortcut;
pub mod walks;
pub mod witness;
