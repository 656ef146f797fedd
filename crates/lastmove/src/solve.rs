//! Solves a game: its patterns, the answer for one position, and the report that tells both.

use crate::{Game, JSON_FORMAT, Proof};
use lastmove_base::budget::Budget;
use lastmove_base::error::Result;
use lastmove_check::Verified;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::words::in_words;
use lastmove_solve::answer::Answer;
use lastmove_solve::certainty::Certainty;
use lastmove_solve::heaps::of_sums::{CanonicalPattern, Quotient};
use lastmove_solve::pattern::Pattern;
use lastmove_solve::solution::solution;
use serde::Serialize;
use std::fmt;

/// The result of [`Game::solve`]. It prints as a short report.
///
/// ```
/// # use lastmove::*;
/// assert!(Game::parse("nim")?.solve(Some("[3, 3]"), &Budget::default())?.to_string().contains("The second player wins."));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    format: u32,
    rules: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip)]
    game: AnyGame,
    #[serde(skip)]
    theorem: Option<Verified>,
    /// Who wins each heap or, in a game with a score, by how much.
    pub outcomes: Pattern,
    /// The nim-values, which misère and partizan games do not have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Pattern>,
    /// For an impartial game of one coordinate in misère play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotient: Option<Quotient>,
    /// For a partizan subtraction game in normal play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canonical: Option<CanonicalPattern>,
    /// The answer for the position, if one was given and it was within reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
    /// Why the position has no certain answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
}

impl Game {
    /// Finds the patterns of the game and, if a position is given, its winner and a winning move.
    ///
    /// ```
    /// let solution = lastmove::Game::parse("take 2, 3, 5")?.solve(Some("9"), &Default::default())?;
    /// assert_eq!(solution.outcomes.period.as_deref(), Some("7"));
    /// assert_eq!(solution.answer.unwrap().winning_move.as_deref(), Some("7"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn solve(&self, position: Option<&str>, budget: &Budget) -> Result<Solution> {
        self.solved(position, false, budget)
    }

    /// As [`Game::solve`], and lists the winning moves, up to 1000 of them.
    ///
    /// ```
    /// let solution = lastmove::Game::parse("take 1..3")?.solve_all_moves("[3, 3, 1]", &Default::default())?;
    /// assert_eq!(solution.answer.unwrap().moves.unwrap(), ["[2, 3, 1]", "[3, 2, 1]", "[3, 3, 0]"]);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn solve_all_moves(&self, position: &str, budget: &Budget) -> Result<Solution> {
        self.solved(Some(position), true, budget)
    }

    /// Finds the patterns and the answer for the position, which lists the winning moves if `all_moves` is set.
    fn solved(&self, position: Option<&str>, all_moves: bool, budget: &Budget) -> Result<Solution> {
        let findings = self.work(budget, |game, pace| {
            solution(game, position, all_moves, pace)
        })?;
        let patterns = findings.patterns;
        Ok(Solution {
            format: JSON_FORMAT,
            rules: self.to_string(),
            warnings: self.0.warnings.clone(),
            game: self.0.clone(),
            theorem: patterns.theorem,
            outcomes: patterns.outcomes,
            values: patterns.values,
            quotient: patterns.quotient,
            canonical: patterns.canonical,
            answer: findings.answer,
            stopped: findings.stopped,
        })
    }
}

impl Solution {
    /// The proof of the outcomes, if they were proved.
    ///
    /// ```
    /// let solution = lastmove::Game::parse("take 2, 3, 5")?.solve(None, &Default::default())?;
    /// assert_eq!(solution.proof().unwrap().statement(), solution.outcomes.statement);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn proof(&self) -> Option<Proof> {
        Some(Proof::new(&self.game, self.theorem.clone()?))
    }

    /// Whether what was asked is certain: the position if one was given, else the outcomes.
    ///
    /// ```
    /// # use lastmove::*;
    /// assert!(Game::parse("officers")?.solve(Some("100"), &Budget::default())?.is_certain());
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn is_certain(&self) -> bool {
        self.stopped.is_none()
            && (self.answer.is_some() || self.outcomes.status == Certainty::Proved)
    }

    /// One JSON object, in which integers are decimal strings.
    ///
    /// ```
    /// # use lastmove::*;
    /// assert!(Game::parse("take 2, 3, 5")?.solve(None, &Budget::default())?.to_json().contains(r#""period": "7""#));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a solution has only string keys")
    }

    /// Writes the report's paragraphs on the outcomes and the nim-values, or on the scores.
    fn write_patterns(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let outcomes = &self.outcomes;
        if let Some(values) = &self.values {
            if values.status == Certainty::Unknown && values.statement == outcomes.statement {
                return write!(f, "\n\nOutcomes and nim-values {values}");
            }
            return write!(f, "\n\nOutcomes {outcomes}\n\nNim-values {values}");
        }
        if !self.game.is_scored {
            return write!(f, "\n\nOutcomes {outcomes}");
        }
        if self.answer.is_none() {
            write!(f, "\n\nScores {outcomes}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "Rules: {}\n  {}",
            self.game.tree.with_values(),
            in_words(&*self.game)
        )?;
        if let Some(answer) = &self.answer {
            write!(f, "\n\n{answer}")?;
        }
        if let Some(why) = &self.stopped {
            write!(f, "\n\nThe position is not settled: {why}")?;
        }
        self.write_patterns(f)?;
        if let Some(quotient) = &self.quotient {
            write!(f, "\n\nSums {quotient}")?;
        }
        if let Some(forms) = &self.canonical {
            write!(f, "\n\nCanonical forms {forms}")?;
        }
        Ok(())
    }
}
