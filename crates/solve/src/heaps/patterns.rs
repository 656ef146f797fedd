//! The patterns of a game on heaps: of its outcomes, of its nim-values, and of its sums.

use crate::analysis::Example;
use crate::certainty::Certainty;
use crate::heaps::of_sums::{CanonicalPattern, Quotient};
use crate::pattern::{Pattern, Patterns, Prediction};
use crate::survey::{Survey, Surveyed};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule::{self, Allowance};
use lastmove_check::{Nimber, Period, Shape, Side, Subject, Verified};
use lastmove_prove::heaps::argued::{is_pumped, losing_for, stated_value};
use lastmove_prove::heaps::finding::Finding;
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::heaps::quotient::may_repeat;
use lastmove_prove::pattern::conjecture::Regularity;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::{Group, Part};
use lastmove_tables::heaps::entry::Entry;

/// What was found of the outcomes and, if the game has them, of the nim-values.
struct Findings {
    outcomes: Finding,
    values: Option<Finding>,
}

/// Finds and words all the patterns. With an example, the patterns were not what was asked for, and get little time.
pub fn patterns(prover: &mut Prover, example: Option<Example>, pace: &Pace) -> Result<Patterns> {
    let game = prover.game;
    let Findings { outcomes, values } = find_both(prover, example.is_some(), pace)?;
    let wording = if example.is_some() {
        schedule::WORDING_ASIDE
    } else {
        schedule::WORDING
    };
    let finish =
        |finding| tested(prover, finding, example, pace).worded(game, &pace.within(wording));
    let outcomes = finish(outcomes);
    let values = values.map(finish);
    let prediction = example.and_then(|example| {
        values
            .iter()
            .chain([&outcomes])
            .find_map(|finding| prediction(game, example.position, finding))
    });
    let for_quotient = if may_repeat(game) {
        schedule::PERIOD_ASIDE
    } else {
        schedule::SUMS_ASIDE
    };
    Ok(Patterns {
        quotient: Quotient::find(prover, &pace.within(for_quotient)).map(|(quotient, _)| quotient),
        canonical: CanonicalPattern::find(game, &pace.within(schedule::SUMS_ASIDE))
            .map(|(pattern, _)| pattern),
        theorem: outcomes.theorem().cloned().map(Verified::Heaps),
        outcomes: pattern(game, Subject::Outcomes, &outcomes, pace),
        values: values.map(|values| pattern(game, Subject::Values, &values, pace)),
        prediction,
    })
}

/// Looks for the pattern of the outcomes, and then for that of the nim-values. `is_aside` leaves little time for each.
fn find_both(prover: &mut Prover, is_aside: bool, pace: &Pace) -> Result<Findings> {
    let game = prover.game;
    let values_need_another_table =
        game.shape == Shape::Other && game.has_values() && !game.normal.splits();
    let allowance = if values_need_another_table {
        schedule::OUTCOMES_FIRST
    } else {
        schedule::PATTERN
    };
    let outcomes = find(prover, Subject::Outcomes, allowance, is_aside, pace)?;
    if !game.has_values() {
        return Ok(Findings {
            outcomes,
            values: None,
        });
    }
    // A finite subtraction game is sure to have a period of its nim-values, so that is worth waiting for.
    let is_patient = matches!(game.shape, Shape::Subtraction(_)) || outcomes.theorem().is_none();
    let allowance = if is_patient {
        schedule::PATTERN
    } else {
        schedule::VALUES_ASIDE
    };
    let values = find(prover, Subject::Values, allowance, is_aside, pace)?;
    let outcomes = match (&game.shape, outcomes, &values) {
        // One search serves both, and it has come further by now.
        (Shape::Code { .. }, Finding::Unknown(_), Finding::Unknown(_)) => values.clone(),
        (_, outcomes, Finding::Proved(_)) if outcomes.theorem().is_none() => {
            match prover.find(Subject::Outcomes, &pace.within(schedule::WORDING_ASIDE)) {
                Ok(restated) if restated.theorem().is_some() => restated,
                _ => values.clone(),
            }
        }
        (_, outcomes, _) => outcomes,
    };
    Ok(Findings {
        outcomes,
        values: Some(values),
    })
}

/// Looks for one pattern and, failing that, for a theorem about all values of the game's large parameters.
///
/// Beside a position, a short allowance takes the place of this one, and a fault that only other positions have is no error.
fn find(
    prover: &mut Prover,
    of: Subject,
    allowance: Allowance,
    is_aside: bool,
    pace: &Pace,
) -> Result<Finding> {
    let allowance = if !is_aside {
        allowance
    } else if prover.game.shape == Shape::Other {
        schedule::PATTERN_ASIDE
    } else {
        schedule::PERIOD_ASIDE
    };
    match prover.find(of, &pace.within(allowance)) {
        Err(error) if is_aside && error.is_local() => Ok(Finding::Unknown(error)),
        Ok(Finding::Unknown(error)) => Ok(match prover.general(of, &pace.within(allowance)) {
            Some(Ok((theorem, _))) => Finding::Proved(theorem),
            _ => Finding::Unknown(error),
        }),
        finding => finding,
    }
}

/// Withdraws a conjecture that does not fit all that has been computed, the example's answer included.
fn tested(prover: &Prover, finding: Finding, example: Option<Example>, pace: &Pace) -> Finding {
    let finding = prover.withdraw_if_contradicted(finding, pace);
    let is_refuted = example.is_some_and(|example| refutes(prover.game, example, &finding));
    match finding {
        Finding::Conjectured(_, why) if is_refuted => Finding::Unknown(why),
        finding => finding,
    }
}

/// Whether the finding is a conjecture that the example's certain answer contradicts.
fn refutes(game: &HeapGame, example: Example, finding: &Finding) -> bool {
    match (prediction(game, example.position, finding), example.settled) {
        (Some(prediction), Some(settled)) => prediction.is_refuted_by(settled),
        _ => false,
    }
}

/// What a conjecture says of a position without runs.
fn prediction(game: &HeapGame, position: &Position, finding: &Finding) -> Option<Prediction> {
    let Finding::Conjectured(conjecture, _) = finding else {
        return None;
    };
    let entry = match position.single() {
        Some(state) => conjecture.entry(&state[0])?,
        None => {
            let mut total = Nimber::default();
            for Part { group, copies } in &position.0 {
                let Group::One(state) = group else {
                    return None;
                };
                total = total ^ Nimber(conjecture.entry(&state[0])?.value()? * (copies % 2u8));
            }
            Entry::Value(total)
        }
    };
    Some(Prediction {
        payoff: entry.outcome(game.first).into(),
        nim_value: entry.value().map(Nimber),
    })
}

/// A finding as it is reported: in words, with its formula and its period if it has them.
fn pattern(game: &HeapGame, asked: Subject, finding: &Finding, pace: &Pace) -> Pattern {
    let formula = finding.theorem().and_then(|theorem| match asked {
        Subject::Outcomes => losing_for(theorem, Side::Left, &pace.within(schedule::WORDING_ASIDE))
            .map(|cond| cond.to_string()),
        Subject::Values => stated_value(theorem).map(|value| value.to_string()),
    });
    let is_derived = asked == Subject::Outcomes
        && finding
            .theorem()
            .is_some_and(|theorem| theorem.claim().subject() == Subject::Values);
    let lead = if is_derived {
        "The player to move loses exactly when the nim-value is 0. "
    } else {
        ""
    };
    Pattern {
        statement: format!("{lead}{}", finding.statement(game, pace)),
        formula,
        ..figures(asked, finding)
    }
}

/// A pattern without its statement and its formula.
fn figures(asked: Subject, finding: &Finding) -> Pattern {
    let bare = |status| Pattern::new(status, String::new());
    match finding {
        Finding::Unknown(_) => bare(Certainty::Unknown),
        Finding::Conjectured(conjecture, _) => {
            let pattern = Pattern {
                held_below: Some(conjecture.held_below.to_string()),
                ..bare(Certainty::Conjectured)
            };
            let Regularity::Progression(found) = &conjecture.law else {
                return pattern;
            };
            pattern.with_period(
                found.cycle.period,
                found.cycle.preperiod,
                (conjecture.of == Subject::Values).then_some(&found.saltus),
            )
        }
        Finding::Proved(theorem) => match theorem.claim().period() {
            // A period of the nim-values is one of the outcomes too, but it need not be their least.
            Some(Period {
                of,
                period,
                preperiod,
                saltus,
            }) if *of == asked => bare(Certainty::Proved).with_period(
                period,
                preperiod,
                (asked == Subject::Values).then_some(saltus),
            ),
            _ => bare(Certainty::Proved),
        },
    }
}

/// Finds the one pattern that a survey asks for.
pub fn surveyed(prover: &mut Prover, survey: &Survey, pace: &Pace) -> Result<Surveyed> {
    let game = prover.game;
    if survey.sums
        && let Some(of_sums) = surveyed_sums(prover, pace)
    {
        return Ok(of_sums);
    }
    let asked = if game.has_values() && !survey.outcomes {
        Subject::Values
    } else {
        Subject::Outcomes
    };
    let mut finding = prover.find(asked, pace)?;
    // Formulas for pumped tables would take many times as long as the theorem.
    if !finding.theorem().is_some_and(is_pumped) {
        finding = finding.worded(game, &pace.within(schedule::WORDING_ASIDE));
    }
    let of = match &finding {
        Finding::Proved(theorem) => theorem.claim().subject(),
        Finding::Conjectured(conjecture, _) => conjecture.of,
        Finding::Unknown(_) => asked,
    };
    let mut pattern = figures(of, &finding);
    // A proved period says enough.
    if pattern.status != Certainty::Proved || pattern.period.is_none() {
        pattern.statement = finding.statement(game, pace);
    }
    Ok(Surveyed::new(
        Some(of),
        pattern,
        finding.theorem().cloned().map(Verified::Heaps),
    ))
}

/// What a survey records of sums. `None` for a game that has neither a quotient nor a period of canonical forms.
fn surveyed_sums(prover: &mut Prover, pace: &Pace) -> Option<Surveyed> {
    if let Some((quotient, theorem)) = Quotient::find(prover, pace) {
        let pattern = Pattern {
            period: quotient.period,
            preperiod: quotient.preperiod,
            ..Pattern::new(quotient.status, quotient.statement)
        };
        return Some(Surveyed {
            order: quotient.order,
            up_to: quotient.up_to,
            ..Surveyed::new(None, pattern, theorem.map(Verified::Heaps))
        });
    }
    let (forms, theorem) = CanonicalPattern::find(prover.game, pace)?;
    let pattern = Pattern {
        period: forms.period,
        preperiod: forms.preperiod,
        saltus: forms.gain,
        held_below: forms.held_below,
        ..Pattern::new(forms.status, forms.statement)
    };
    Some(Surveyed::new(None, pattern, theorem.map(Verified::Heaps)))
}
