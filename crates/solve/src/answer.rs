//! What is reported of one position.

use crate::analysis::Advice;
use crate::certainty::Certainty;
use crate::listing::MAX_MOVES;
use crate::pattern::Prediction;
use crate::settle::Settled;
use crate::solver::Verdict;
use lastmove_base::error::Error;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Outcome, Side};
use lastmove_rules::position::Position;
use lastmove_rules::ruleset::Ruleset;
use lastmove_tables::search::payoffs::Payoff;
use serde::Serialize;
use std::cmp::Ordering;

/// Who wins one position.
///
/// ```
/// # use lastmove::*;
/// let answer = Game::parse("nim")?.solve(Some("[3, 5, 8]"), &Budget::default())?.answer.unwrap();
/// assert_eq!(answer.winning_move.as_deref(), Some("[3, 5, 6]"));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The position, with start values filled in.
    pub position: String,
    /// Whether the player to move wins.
    #[serde(skip)]
    pub first_wins: bool,
    /// `first`, `second` or `draw`.
    winner: &'static str,
    /// Proved, computed or conjectured.
    pub basis: Certainty,
    /// The nim-value in decimal, if the game has one and it was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// In a game with a score, the points of the player to move less the other's, under best play. 0 is a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    /// The points of the player to move, in the best line of play that gives the most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<String>,
    /// In a partizan game, who wins whoever starts, if that was found and neither start is a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<OutcomeClass>,
    /// In a partizan game in normal play, the canonical form, if it was found and has at most 10,000 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canonical: Option<String>,
    /// The position after a winning move or, in a draw or a game with a score, a best move.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub winning_move: Option<String>,
    /// The case of the proved strategy that gave that move, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The positions after each winning move, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<String>>,
    /// Why a winning move is missing, or the list of them may be incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<String>,
    #[serde(skip)]
    pub(super) mover: Option<Side>,
}

/// Who wins a position of a partizan game.
///
/// ```
/// # use lastmove::*;
/// let answer = Game::parse("cutcake")?.solve(Some("(8, 2)"), &Budget::default())?.answer.unwrap();
/// assert_eq!((answer.outcome, answer.canonical.as_deref()), (Some(OutcomeClass::Right), Some("-3")));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum OutcomeClass {
    /// Left, whoever starts.
    Left,
    /// Right, whoever starts.
    Right,
    /// Whoever starts.
    First,
    /// Whoever does not start.
    Second,
}

impl OutcomeClass {
    /// From the outcomes if Left starts, and if Right does.
    pub(crate) fn of(outcomes: [Outcome; 2]) -> OutcomeClass {
        match outcomes {
            [Outcome::Won, Outcome::Won] => OutcomeClass::First,
            [Outcome::Won, Outcome::Lost] => OutcomeClass::Left,
            [Outcome::Lost, Outcome::Won] => OutcomeClass::Right,
            [Outcome::Lost, Outcome::Lost] => OutcomeClass::Second,
        }
    }
}

impl Answer {
    /// An answer that says who wins, with no move and no value.
    fn bare(rules: &dyn Ruleset, position: &Position, verdict: Verdict) -> Answer {
        let Verdict { payoff, basis } = verdict;
        Answer {
            position: rules.text(position),
            first_wins: payoff.is_won(),
            winner: winner(payoff),
            basis,
            value: None,
            score: rules.is_scored.then(|| payoff.margin.to_string()),
            total: rules.is_scored.then(|| payoff.total.to_string()),
            outcome: None,
            canonical: None,
            winning_move: None,
            case: None,
            moves: None,
            incomplete: None,
            mover: rules.setup.partizan.then_some(rules.first),
        }
    }

    /// Writes out what was settled. A strategy's advice takes the place of the move that was found.
    pub(crate) fn new(
        rules: &dyn Ruleset,
        position: &Position,
        settled: Settled,
        advice: Option<Advice>,
        pace: &Pace,
    ) -> Answer {
        let mut answer = Answer::bare(rules, position, settled.verdict);
        answer.value = settled.nim_value.map(|value| value.0.to_string());
        answer.canonical = settled.canonical_form;
        if let Some(other_payoff) = settled.other_payoff
            && ![other_payoff, settled.verdict.payoff].contains(&Payoff::DRAWN)
        {
            let of_first = Outcome::lost_if(settled.verdict.payoff.is_lost());
            let of_other = Outcome::lost_if(other_payoff.is_lost());
            answer.outcome = Some(match rules.first {
                Side::Left => OutcomeClass::of([of_first, of_other]),
                Side::Right => OutcomeClass::of([of_other, of_first]),
            });
        }
        let (best, case) = match advice {
            Some(Advice { change, case }) => (Ok(Some(change)), case),
            None => (settled.best, None),
        };
        let after = match best {
            Ok(Some(change)) => change.text_after(rules, position).map(Some),
            Ok(None) => Ok(None),
            Err(error) => Err(error),
        };
        match after {
            Ok(after) => {
                answer.winning_move = after;
                answer.case = case;
            }
            Err(error) => answer.incomplete = Some(pace.say(&error)),
        }
        if let Some(all) = settled.all {
            let (moves, stopped) = all.written(rules, position, &pace.within(schedule::FINISHING));
            answer.set_moves(moves, stopped, pace);
        }
        answer
    }

    /// Takes the texts of the moves, and the reason why there may be more.
    fn set_moves(&mut self, mut moves: Vec<String>, stopped: Option<Error>, pace: &Pace) {
        // A list that was cut short still has the move that is known.
        if let Some(known) = &self.winning_move
            && stopped.is_some()
            && !moves.contains(known)
        {
            moves.insert(0, known.clone());
            moves.truncate(MAX_MOVES);
        }
        self.moves = Some(moves);
        self.incomplete = stopped.map(|error| pace.say(&error));
    }

    /// The answer that a conjecture predicts. It has no move.
    pub(crate) fn conjectured(
        rules: &dyn Ruleset,
        position: &Position,
        prediction: Prediction,
    ) -> Answer {
        let verdict = Verdict {
            payoff: prediction.payoff,
            basis: Certainty::Conjectured,
        };
        let mut answer = Answer::bare(rules, position, verdict);
        answer.value = prediction.nim_value.map(|value| value.0.to_string());
        if answer.first_wins {
            answer.incomplete = Some(NO_MOVE_BY_CONJECTURE.into());
        }
        answer
    }

    pub(crate) fn is_draw(&self) -> bool {
        self.winner == winner(Payoff::DRAWN)
    }
}

pub(crate) const NO_MOVE_BY_CONJECTURE: &str = "a conjecture gives no move";

/// `first`, `second` or `draw`.
pub(crate) fn winner(payoff: Payoff) -> &'static str {
    match payoff.margin.cmp(&0) {
        Ordering::Greater => "first",
        Ordering::Less => "second",
        Ordering::Equal => "draw",
    }
}
