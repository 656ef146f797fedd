//! What a player is shown.

use super::Choice;
use serde::Serialize;

/// A position as the player to move sees it, with the moves and with what perfect play knows.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    pub position: String,
    /// Left or Right, in a partizan game.
    pub mover: Option<String>,
    pub mover_wins: bool,
    /// In a game with a score: the points so far of the player to move, and of the other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<[String; 2]>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_draw: bool,
    pub rows: Vec<Row>,
    /// Empty when the game is over.
    pub moves: Vec<Offer>,
    /// Whether there are moves that are not listed.
    pub more_moves: bool,
    /// Whether each winning move is among the moves, and is marked so.
    pub marks_all_wins: bool,
    /// A winning move, or else one that leaves much to play for.
    pub best: Option<Offer>,
    /// Who wins this position, and why.
    pub verdict: String,
    pub hint: String,
    /// What the winner keeps.
    pub invariant: String,
}

/// One heap, or one coordinate of it.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub label: String,
    /// `None` if they are too many to draw.
    pub stones: Option<usize>,
}

/// A move that the player may make.
#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    pub label: String,
    /// The whole position after it.
    pub to: String,
    /// The heaps that it puts in the place of one.
    pub leaves: Vec<String>,
    /// It is known to win. In a sum, or from a large heap, that is known of the best one only.
    pub wins: bool,
    /// The stones that stand for it: a row, the first place that goes or is split off, and the place after the last.
    pub stones: Vec<(usize, usize, usize)>,
    #[serde(skip)]
    pub(super) choice: Choice,
}
