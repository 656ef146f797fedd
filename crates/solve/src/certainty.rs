//! How far a result can be trusted.

use serde::Serialize;

/// How far a result can be trusted.
///
/// ```
/// # use lastmove::*;
/// assert_eq!(Game::parse("wythoff")?.solve(None, &Budget::default())?.outcomes.status, Certainty::Proved);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Certainty {
    /// It follows from a theorem that the checker accepted.
    Proved,
    /// This position was computed exactly.
    Computed,
    /// It follows from a pattern that has held so far.
    Conjectured,
    /// Nothing was found.
    Unknown,
}
