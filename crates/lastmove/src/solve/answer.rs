//! What is reported of one position.

use super::certainty::Certainty;
use super::listing::MAX_MOVES;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::prove::finding::Finding;
use crate::rules::Game;
use crate::rules::position::Position;
use crate::syntax::position::{Group, Part};
use crate::table::entry::Entry;
use lastmove_check::{Nimber, Outcome, Side};
use serde::Serialize;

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
    /// `first`, `second` or `draw`, once the answer is whole.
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
    /// In a partizan game, who wins whoever starts, if that was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<OutcomeClass>,
    /// In a partizan game in normal play, the canonical form, if it was found and has at most 10,000 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canonical: Option<String>,
    /// The position after a winning move or, in a game with a score, a best move.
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
    pub(super) fn new(position: &Position, game: &Game, all_moves: bool) -> Answer {
        Answer::blank(position.to_string(), game, all_moves)
    }

    pub(super) fn is_draw(&self) -> bool {
        self.score.as_deref() == Some("0")
    }

    pub(super) fn whole(mut self) -> Answer {
        // A list that was cut short still has the move that is known.
        if let (Some(moves), Some(known), Some(_)) = (&mut self.moves, &self.winning_move, &self.incomplete)
            && !moves.contains(known)
        {
            moves.insert(0, known.clone());
            moves.truncate(MAX_MOVES);
        }
        Answer {
            winner: if self.is_draw() { "draw" } else { ["second", "first"][usize::from(self.first_wins)] },
            ..self
        }
    }

    pub(super) fn blank(position: String, game: &Game, all_moves: bool) -> Answer {
        let (mover, moves) = (game.normal.partizan.then_some(game.first), all_moves.then(Vec::new));
        Answer {
            position,
            first_wins: false,
            basis: Certainty::Computed,
            winner: "",
            score: None,
            total: None,
            value: None,
            outcome: None,
            canonical: None,
            winning_move: None,
            case: None,
            moves,
            incomplete: None,
            mover,
        }
    }

    /// What a conjecture says of a position without runs.
    pub(super) fn conjectured(game: &Game, position: &Position, finding: &Finding) -> Option<Answer> {
        let Finding::Conjectured(conjecture, _) = finding else { return None };
        let add = |total: Nimber, part: &Part| {
            let Group::One(state) = &part.group else { return None };
            Some(total ^ Nimber(conjecture.entry(&state[0])?.value()? * (&part.copies % 2u8)))
        };
        let entry = match position.single() {
            Some(state) => conjecture.entry(&state[0])?,
            None => Entry::Value(position.0.iter().try_fold(Nimber::default(), add)?),
        };
        let (first_wins, value) =
            (entry.outcome(game.first) == Outcome::Won, entry.value().map(|value| value.to_string()));
        let incomplete = first_wins.then(|| "a conjecture gives no move".into());
        Some(Answer {
            first_wins,
            value,
            incomplete,
            basis: Certainty::Conjectured,
            ..Answer::new(position, game, false)
        })
    }

    pub(super) fn contradicts(&self, other: &Answer) -> bool {
        let values = self.value.as_ref().zip(other.value.as_ref());
        self.first_wins != other.first_wins || values.is_some_and(|(own, other)| own != other)
    }

    /// With the outcome for the other player, if that one started.
    pub(super) fn classify(&mut self, other: Result<Outcome>) {
        let own = Outcome::lost_if(!self.first_wins);
        self.outcome = other
            .ok()
            .map(|other| OutcomeClass::of(if self.mover == Some(Side::Right) { [other, own] } else { [own, other] }));
    }

    pub(super) fn play(&mut self, found: Result<Option<Position>>, pace: &Pace) {
        match found {
            Ok(after) => self.winning_move = after.map(|after| after.to_string()),
            Err(error) => self.incomplete = Some(pace.say(&error)),
        }
    }

    /// With the reason why there may be more.
    pub(super) fn list(&mut self, (moves, stopped): (Vec<String>, Option<Error>), pace: &Pace) {
        self.moves = Some(moves);
        self.incomplete = stopped.map(|error| pace.say(&error));
    }
}
