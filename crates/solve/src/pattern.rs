//! What is known of all positions of a game.

use crate::certainty::Certainty;
use crate::heaps::of_sums::{CanonicalPattern, Quotient};
use crate::settle::Settled;
use lastmove_check::{Nimber, Verified};
use lastmove_tables::search::payoffs::Payoff;
use serde::Serialize;

/// What is known of all positions. Integers are in decimal.
///
/// ```
/// # use lastmove::*;
/// let values = Game::parse("kayles")?.solve(None, &Budget::default())?.values.unwrap();
/// assert_eq!((values.period.as_deref(), values.preperiod.as_deref()), (Some("12"), Some("71")));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pattern {
    /// Proved, conjectured or unknown.
    pub status: Certainty,
    /// The pattern in words, or how far the search looked.
    pub statement: String,
    /// In the rule language: when the player to move (Left, in a partizan game) loses, or what the nim-value is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// The least period, for a pattern that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// The first heap, counted from 0, from which the period holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preperiod: Option<String>,
    /// What the nim-value gains in one period.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saltus: Option<String>,
    /// A conjecture has been tested on the positions below this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_below: Option<String>,
    /// Theorems about some positions, where the outcomes have none about all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partly: Vec<PartialPattern>,
}

/// A theorem that one player wins each position that meets a condition.
///
/// ```
/// # use lastmove::*;
/// let outcomes = Game::parse("officers")?.solve(Some("11"), &Budget::default())?.outcomes;
/// assert_eq!(outcomes.partly[0].winner, "first");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PartialPattern {
    /// `first` or `second`.
    pub winner: &'static str,
    /// The condition, in the rule language.
    pub when: String,
    /// The theorem in words.
    pub statement: String,
}

impl Pattern {
    /// A pattern that is only stated, with no formula and no period.
    pub(crate) fn new(status: Certainty, statement: String) -> Pattern {
        Pattern {
            status,
            statement,
            formula: None,
            period: None,
            preperiod: None,
            saltus: None,
            held_below: None,
            partly: Vec::new(),
        }
    }

    pub(crate) fn with_period(
        self,
        period: impl ToString,
        preperiod: impl ToString,
        saltus: Option<impl ToString>,
    ) -> Pattern {
        let saltus = saltus.map(|saltus| saltus.to_string());
        Pattern {
            period: Some(period.to_string()),
            preperiod: Some(preperiod.to_string()),
            saltus,
            ..self
        }
    }
}

/// All that `solve` reports of a game.
pub struct Patterns {
    /// In a game with a score, this is the pattern of the margins.
    pub outcomes: Pattern,
    pub values: Option<Pattern>,
    pub quotient: Option<Quotient>,
    pub canonical: Option<CanonicalPattern>,
    /// The proof of the outcomes.
    pub theorem: Option<Verified>,
    /// What a conjecture says of the position that was asked about.
    pub prediction: Option<Prediction>,
}

impl Patterns {
    pub fn of_outcomes(outcomes: Pattern) -> Patterns {
        Patterns {
            outcomes,
            values: None,
            quotient: None,
            canonical: None,
            theorem: None,
            prediction: None,
        }
    }
}

/// What a conjecture says of one position.
pub struct Prediction {
    pub payoff: Payoff,
    pub nim_value: Option<Nimber>,
}

impl Prediction {
    /// Whether a certain answer shows that the conjecture is false.
    pub fn is_refuted_by(&self, settled: &Settled) -> bool {
        let values = self.nim_value.as_ref().zip(settled.nim_value.as_ref());
        self.payoff.margin != settled.verdict.payoff.margin
            || values.is_some_and(|(guessed, real)| guessed != real)
    }
}
