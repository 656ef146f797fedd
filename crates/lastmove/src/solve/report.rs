//! A solution in words.

use super::answer::{Answer, OutcomeClass};
use super::certainty::Certainty;
use super::solution::{Pattern, Solution};
use std::fmt;

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}", self.status)?;
        if let Some((period, preperiod)) = self.period.as_ref().zip(self.preperiod.as_ref()) {
            write!(f, "; period {period}, preperiod {preperiod}")?;
        }
        self.saltus.iter().filter(|saltus| *saltus != "0").try_for_each(|saltus| write!(f, ", saltus {saltus}"))?;
        self.held_below.iter().try_for_each(|limit| write!(f, "; held below {limit}"))?;
        write!(f, ")\n  {}", self.statement.replace('\n', "\n  "))
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let who = match (self.mover, self.first_wins) {
            (None, true) => "The first player".into(),
            (None, false) => "The second player".into(),
            (Some(side), true) => format!("{side}, moving first,"),
            (Some(side), false) => format!("{}, moving second,", side.other()),
        };
        write!(f, "Position {} ({})\n  ", self.position, self.basis)?;
        match &self.score {
            Some(_) if self.is_draw() => write!(f, "It is a draw."),
            Some(margin) => write!(f, "{who} wins by {}.", margin.trim_start_matches('-')),
            None => write!(f, "{who} wins."),
        }?;
        self.total.iter().try_for_each(|total| write!(f, " The total of the player to move is {total}."))?;
        let good = if self.score.is_some() { "best" } else { "winning" };
        self.value.iter().try_for_each(|value| write!(f, " The nim-value is {value}."))?;
        self.outcome.iter().try_for_each(|class| match class {
            OutcomeClass::Left | OutcomeClass::Right => write!(f, " It does not matter who starts."),
            OutcomeClass::First => write!(f, " Whoever starts wins."),
            OutcomeClass::Second => write!(f, " Whoever starts loses."),
        })?;
        self.canonical.iter().try_for_each(|form| write!(f, " The canonical form is {form}."))?;
        match (&self.moves, &self.winning_move) {
            (Some(moves), _) if !moves.is_empty() => {
                write!(f, "\n  The {good} moves are to:\n    {}", moves.join("\n    "))?
            }
            (_, Some(after)) => {
                write!(f, "\n  A {good} move is to {after}.")?;
                self.case.iter().try_for_each(|case| write!(f, "\n  The strategy's first case that applies: {case}"))?
            }
            _ if self.first_wins && self.incomplete.is_none() => {
                write!(f, "\n  There is no move, and in misère play that wins.")?
            }
            _ => {}
        }
        self.incomplete.iter().try_for_each(|why| write!(f, "\n  There may be {good} moves that are not shown: {why}."))
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Rules: {}\n  {}", self.game.tree.with_values(), self.game.describe())?;
        self.answer.iter().try_for_each(|answer| write!(f, "\n\n{answer}"))?;
        self.stopped.iter().try_for_each(|why| write!(f, "\n\nThe position is not settled: {why}"))?;
        match &self.values {
            Some(values) if values.status == Certainty::Unknown && values.statement == self.outcomes.statement => {
                write!(f, "\n\nOutcomes and nim-values {values}")
            }
            Some(values) => write!(f, "\n\nOutcomes {}\n\nNim-values {values}", self.outcomes),
            None if self.answer.as_ref().is_some_and(|answer| answer.score.is_some()) => Ok(()),
            None => write!(f, "\n\nOutcomes {}", self.outcomes),
        }?;
        self.quotient.iter().try_for_each(|quotient| write!(f, "\n\nSums {quotient}"))?;
        self.canonical.iter().try_for_each(|forms| write!(f, "\n\nCanonical forms {forms}"))
    }
}
