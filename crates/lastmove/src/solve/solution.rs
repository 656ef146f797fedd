//! What `solve` reports: the rules as understood, the patterns, and the answer for a position.

use super::answer::Answer;
use super::cases::by_strategy;
use super::certainty::Certainty;
use super::of_sums::{CanonicalPattern, Quotient};
use super::settle::settle;
use crate::budget::Pace;
use crate::error::Result;
use crate::pattern::conjecture::Regularity;
use crate::prove::argued::{losing_for, stated_value};
use crate::prove::finding::Finding;
use crate::prove::prover::Prover;
use crate::prove::quotient::may_repeat;
use crate::rules::Game;
use crate::schedule;
use crate::table::faults::{Starts, look_for_faults};
use lastmove_check::{Period, Shape, Side, Subject, Verified};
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
}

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
    pub(crate) game: Game,
    #[serde(skip)]
    pub(crate) theorem: Option<Verified>,
    /// Who wins each heap.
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

pub fn solution(game: &Game, position: Option<&str>, all_moves: bool, pace: &Pace) -> Result<Solution> {
    position.map(|_| game.require_params()).transpose()?;
    let (written, game) = (game, &*game.for_all_values(pace)?);
    let position = position.map(|text| game.position(text, pace)).transpose()?;
    // The answer holds the position again, as its winning move.
    let pace = pace.beside(position.as_ref().map_or(0, |position| 2 * size_of_val(&position.0[..]) as u128));
    match &position {
        Some(position) => look_for_faults(game, Starts::Heaps(&mut position.heaps()), &pace)?,
        None => look_for_faults(game, Starts::All, &pace)?,
    }
    let mut prover = Prover::new(game, position.is_some());
    let answered = position.as_ref().map(|position| settle(&mut prover, position, all_moves, &pace));
    let (mut answer, stopped) = match answered.transpose() {
        Ok(answer) => (answer, None),
        Err(error) if error.is_final() => return Err(error),
        Err(error) => (None, Some(pace.say(&error))),
    };
    let mut find = |of, allowance| match prover.find(of, &pace.within(allowance)) {
        Err(error) if position.is_some() && error.is_local() => Ok(Finding::Unknown(error)),
        Ok(Finding::Unknown(error)) => Ok(match prover.general(of, &pace.within(allowance)) {
            Some(Ok((theorem, _))) => Finding::Proved(theorem),
            _ => Finding::Unknown(error),
        }),
        finding => finding,
    };
    let aside = position
        .as_ref()
        .map(|_| if game.shape == Shape::Other { schedule::PATTERN_ASIDE } else { schedule::PERIOD_ASIDE });
    let own_table = game.shape == Shape::Other && game.normal.has_values() && !game.normal.splits();
    let outcomes =
        find(Subject::Outcomes, aside.unwrap_or(if own_table { schedule::OUTCOMES_FIRST } else { schedule::PATTERN }))?;
    // A finite subtraction game is sure to have a period of its nim-values, so that is worth waiting for.
    let patient = matches!(game.shape, Shape::Subtraction(_)) || outcomes.theorem().is_none();
    let allowance = aside.unwrap_or(if patient { schedule::PATTERN } else { schedule::VALUES_ASIDE });
    let values = game.normal.has_values().then(|| find(Subject::Values, allowance)).transpose()?;
    // One search serves both, and it has come further by now.
    let outcomes = match (&game.shape, outcomes, &values) {
        (Shape::Code { .. }, Finding::Unknown(_), Some(later @ Finding::Unknown(_))) => later.clone(),
        (_, outcomes, Some(proved @ Finding::Proved(_))) if outcomes.theorem().is_none() => {
            let own = prover.find(Subject::Outcomes, &pace.within(schedule::WORDING_ASIDE));
            own.ok().filter(|own| own.theorem().is_some()).unwrap_or(proved.clone())
        }
        (_, outcomes, _) => outcomes,
    };
    let settled = |finding: Finding| {
        let finding = prover.confront(finding, &pace);
        let guess = position.as_ref().and_then(|position| Answer::conjectured(game, position, &finding));
        match (finding, answer.as_ref().zip(guess)) {
            (Finding::Conjectured(_, why), Some((answer, guess))) if answer.contradicts(&guess) => {
                Finding::Unknown(why)
            }
            (finding, _) => finding,
        }
    };
    let wording = || pace.within(if position.is_some() { schedule::WORDING_ASIDE } else { schedule::WORDING });
    let (outcomes, values) =
        (settled(outcomes).worded(game, &wording()), values.map(|values| settled(values).worded(game, &wording())));
    if let Some(((answer, position), theorem)) = answer.as_mut().zip(position.as_ref()).zip(outcomes.theorem())
        && theorem.parameters().is_empty()
    {
        by_strategy(game, theorem, position, answer, &pace);
    }
    let answer = answer.or_else(|| {
        values.iter().chain([&outcomes]).find_map(|finding| Answer::conjectured(game, position.as_ref()?, finding))
    });
    let for_quotient = pace.within(if may_repeat(game) { schedule::PERIOD_ASIDE } else { schedule::SUMS_ASIDE });
    let quotient = Quotient::find(&mut prover, &for_quotient).map(|(quotient, _)| quotient);
    let canonical = CanonicalPattern::find(game, &pace.within(schedule::SUMS_ASIDE)).map(|(pattern, _)| pattern);
    let theorem = outcomes.theorem().cloned();
    let (outcomes, values) = (
        Pattern::new(game, Subject::Outcomes, outcomes, &pace),
        values.map(|values| Pattern::new(game, Subject::Values, values, &pace)),
    );
    Ok(Solution { values, quotient, canonical, ..Solution::new(written, theorem, outcomes, answer, stopped) })
}

impl Pattern {
    fn new(game: &Game, asked: Subject, finding: Finding, pace: &Pace) -> Pattern {
        let formula = finding.theorem().and_then(|theorem| match asked {
            Subject::Outcomes => {
                losing_for(theorem, Side::Left, &pace.within(schedule::WORDING_ASIDE)).map(|cond| cond.to_string())
            }
            Subject::Values => stated_value(theorem).map(|value| value.to_string()),
        });
        let is_derived =
            asked == Subject::Outcomes && finding.theorem().is_some_and(|own| own.claim().subject() == Subject::Values);
        let lead = if is_derived { "The player to move loses exactly when the nim-value is 0. " } else { "" };
        Pattern {
            statement: format!("{lead}{}", finding.statement(game, pace)),
            formula,
            ..Pattern::figures(asked, &finding)
        }
    }

    /// All but the statement.
    pub(crate) fn figures(asked: Subject, finding: &Finding) -> Pattern {
        let (statement, formula, period, preperiod, saltus, held_below) = Default::default();
        let mut pattern =
            Pattern { status: Certainty::Unknown, statement, formula, period, preperiod, saltus, held_below };
        match finding {
            Finding::Unknown(_) => {}
            Finding::Conjectured(conjecture, _) => {
                (pattern.status, pattern.held_below) =
                    (Certainty::Conjectured, Some(conjecture.held_below.to_string()));
                if let Regularity::Progression(found) = &conjecture.law {
                    (pattern.period, pattern.preperiod) =
                        (Some(found.cycle.period.to_string()), Some(found.cycle.preperiod.to_string()));
                    pattern.saltus = (conjecture.of == Subject::Values).then(|| found.saltus.to_string());
                }
            }
            Finding::Proved(theorem) => {
                pattern.status = Certainty::Proved;
                // A period of the nim-values is one of the outcomes too, but it need not be their least.
                if let Some(Period { of, period, preperiod, saltus }) = theorem.claim().period()
                    && *of == asked
                {
                    (pattern.period, pattern.preperiod) = (Some(period.to_string()), Some(preperiod.to_string()));
                    pattern.saltus = (*of == Subject::Values).then(|| saltus.to_string());
                }
            }
        }
        pattern
    }
}

impl Solution {
    pub(super) fn new(
        game: &Game,
        theorem: Option<Verified>,
        outcomes: Pattern,
        answer: Option<Answer>,
        stopped: Option<String>,
    ) -> Solution {
        let (rules, warnings, answer) = (game.to_string(), game.warnings.clone(), answer.map(Answer::whole));
        let (values, quotient, canonical) = (None, None, None);
        Solution {
            format: 1,
            rules,
            warnings,
            game: game.clone(),
            theorem,
            outcomes,
            values,
            quotient,
            canonical,
            answer,
            stopped,
        }
    }

    /// Whether what was asked is certain: the position if one was given, else the outcomes.
    ///
    /// ```
    /// # use lastmove::*;
    /// assert!(Game::parse("officers")?.solve(Some("100"), &Budget::default())?.is_certain());
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn is_certain(&self) -> bool {
        self.stopped.is_none() && (self.answer.is_some() || self.outcomes.status == Certainty::Proved)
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
}
