//! What `solve` reports: the patterns of the game, and the answer for a position.

use crate::analysis::{Analysis, Example, analysis};
use crate::answer::Answer;
use crate::pattern::Patterns;
use crate::settle::{Extras, settle};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_tables::heaps::faults::Starts;

/// All that `solve` has found.
pub struct Findings {
    pub patterns: Patterns,
    pub answer: Option<Answer>,
    /// Why the position has no certain answer.
    pub stopped: Option<String>,
}

/// Settles the position, if one is given, and then finds the patterns.
pub fn solution(
    written: &AnyGame,
    position: Option<&str>,
    all_moves: bool,
    pace: &Pace,
) -> Result<Findings> {
    if position.is_some() {
        written.require_params()?;
    }
    let game = written.for_all_values(pace)?;
    let analysis = analysis(&game, position.is_some())?;
    if let Some(text) = position {
        return with_position(&*analysis, &game.position(text, pace)?, all_moves, pace);
    }
    analysis.look_for_faults(Starts::All, pace)?;
    Ok(Findings {
        patterns: analysis.patterns(None, pace)?,
        answer: None,
        stopped: None,
    })
}

/// Settles the position, and then finds the patterns. If it cannot be settled, a conjecture may still answer.
fn with_position(
    analysis: &dyn Analysis,
    position: &Position,
    all_moves: bool,
    pace: &Pace,
) -> Result<Findings> {
    let rules = analysis.rules();
    // The answer holds the position again, as its winning move.
    let pace = &pace.beside(2 * size_of_val(&position.0[..]) as u128);
    analysis.look_for_faults(Starts::Heaps(&mut position.heaps()), pace)?;
    let extras = Extras {
        all_moves,
        pattern: true,
    };
    let settled = match settle(analysis, position, extras, pace) {
        Err(error) if error.is_final() => return Err(error),
        settled => settled,
    };
    let example = Example {
        position,
        settled: settled.as_ref().ok(),
    };
    let mut patterns = analysis.patterns(Some(example), pace)?;
    match settled {
        Ok(settled) => {
            let advice = match (&patterns.theorem, &settled.best) {
                (Some(theorem), Ok(Some(_))) => analysis.advice(theorem, position, pace),
                _ => None,
            };
            Ok(Findings {
                patterns,
                answer: Some(Answer::new(rules, position, settled, advice, pace)),
                stopped: None,
            })
        }
        Err(error) => {
            let answer = patterns
                .prediction
                .take()
                .map(|prediction| Answer::conjectured(rules, position, prediction));
            Ok(Findings {
                patterns,
                answer,
                stopped: Some(pace.say(&error)),
            })
        }
    }
}
