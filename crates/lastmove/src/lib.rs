//! A solver and prover for take-away games.
//!
//! ```
//! use lastmove::{Budget, Game};
//!
//! let game = Game::parse("take 2, 3, 5")?;
//! let solution = game.solve(Some("10^100"), &Budget::default())?;
//! assert_eq!(solution.outcomes.statement, "The player to move loses exactly when n mod 7 is 0 or 1.");
//! assert!(solution.answer.is_some_and(|answer| answer.first_wins));
//! # Ok::<(), lastmove::Error>(())
//! ```
//!
//! Everything starts from a [`Game`]. Integers have no fixed size, so they go in and out as text.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod budget;
mod checkpoint;
mod dice;
mod error;
mod journal;
mod remedy;
mod schedule;
mod templates;

// The pipeline, in order. A module uses only those above it.
mod syntax;

mod rules;

mod forms;

mod table;

mod lists;

mod pattern;

mod argue;

mod family;

mod prove;

mod solve;

mod contest;

#[allow(missing_docs)]
mod play;

#[allow(missing_docs)]
mod survey;

mod explain;

mod export;

mod program;

mod api;

pub use api::count::{Count, CountOptions};
pub use api::proof::{Format, Proof, ProveOptions};
pub use api::table::{Entries, Table};
pub use budget::Budget;
pub use contest::{judge::Judgement, setting::Contest, tests::TestFile};
pub use error::{Error, ErrorKind};
#[cfg(feature = "plots")]
pub use export::plot::Plot;
pub use export::quantity::{Quantity, TableFormat};
pub use program::{Language, Program};
pub use rules::Game;
pub use solve::of_sums::{CanonicalPattern, Quotient};
pub use solve::solution::{Pattern, Solution};
pub use solve::{
    answer::{Answer, OutcomeClass},
    certainty::Certainty,
};

/// The built-in games: each name, which [`Game::parse`] also reads, with its rule file.
///
/// ```
/// assert!(lastmove::classics().any(|(name, rules)| name == "kayles" && rules.contains("octal 0.77")));
/// ```
pub fn classics() -> impl Iterator<Item = (&'static str, &'static str)> {
    syntax::classics::ALL.iter().copied()
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
mod manual {}

/// What only our own command and page need. This is no part of the API, and may change in any version.
#[doc(hidden)]
pub mod front {
    pub use crate::budget::{with_counted_time, with_voice};
    pub use crate::checkpoint::Checkpoint;
    pub use crate::error::{Place, say};
    pub use crate::export::picture::Picture;
    #[cfg(feature = "plots")]
    pub use crate::export::plot::draw::svg_within;
    pub use crate::play::{Play, Turn};
    pub use crate::remedy::Remedy;
    pub use crate::survey::{Family, Games, Record, Report, Shard, Survey};
}
