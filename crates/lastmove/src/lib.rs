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

// Each file has the methods of `Game` for one task, and the types that only those return. They hold no game logic.
mod contest;
mod count;
#[doc(hidden)]
pub mod front;
mod game;
#[cfg(feature = "plots")]
mod plot;
mod proof;
mod solve;
mod table;

pub use count::{Count, CountOptions};
pub use game::Game;
pub use lastmove_base::budget::Budget;
pub use lastmove_base::error::{Error, ErrorKind};
pub use lastmove_solve::answer::{Answer, OutcomeClass};
pub use lastmove_solve::certainty::Certainty;
pub use lastmove_solve::contest::{judge::Judgement, setting::Contest, tests::TestFile};
pub use lastmove_solve::heaps::of_sums::{CanonicalPattern, Quotient};
pub use lastmove_solve::pattern::{PartialPattern, Pattern};
pub use lastmove_solve::table::quantity::{Quantity, TableFormat};
pub use lastmove_write::export::format::Format;
#[cfg(feature = "plots")]
pub use lastmove_write::plot::Plot;
pub use lastmove_write::program::{Language, Program};
pub use proof::{Proof, ProveOptions};
pub use solve::Solution;
pub use table::{Entries, Table};

/// The `format` field of the JSON of a count or a solution, by which a reader can tell its layout.
const JSON_FORMAT: u32 = 1;

/// The built-in games: each name, which [`Game::parse`] also reads, with its rule file.
///
/// ```
/// assert!(lastmove::classics().any(|(name, rules)| name == "kayles" && rules.contains("octal 0.77")));
/// ```
pub fn classics() -> impl Iterator<Item = (&'static str, &'static str)> {
    lastmove_syntax::classics::ALL.iter().copied()
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reference/rust.md")]
mod manual {}
