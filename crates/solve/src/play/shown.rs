//! What a player is shown.

use super::Choice;
use serde::Serialize;

/// A position as the player to move sees it, with the moves and with what perfect play knows.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    pub position: String,
    /// The same as a person says it, such as "8 stones, take at most 2".
    pub words: String,
    /// Each of its heaps or lists.
    pub parts: Vec<String>,
    /// Left or Right, in a partizan game.
    pub mover: Option<String>,
    pub mover_wins: bool,
    /// In a game with a score: the points so far of the player to move, and of the other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<[String; 2]>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_draw: bool,
    /// How the entries of a list are drawn: as `stones`, `coins` or `stairs`.
    pub board: &'static str,
    pub rows: Vec<Row>,
    /// Empty when the game is over.
    pub moves: Vec<Offer>,
    /// Whether there are moves that are not listed.
    pub more_moves: bool,
    /// Whether each winning move is among the moves, and is marked so.
    pub marks_all_wins: bool,
    /// A winning move, or else one that leaves much to play for.
    pub best: Option<Offer>,
    /// How the game is won.
    pub goal: String,
    /// The clause that follows "there is no move". It is empty if that simply loses.
    pub ending: &'static str,
    /// Who wins this position, and why.
    pub verdict: String,
    pub hint: String,
    /// What the winner keeps.
    pub invariant: String,
}

/// One heap, one coordinate of it, or one entry of a list.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub label: String,
    /// `None` if they are too many to draw.
    pub stones: Option<usize>,
    /// The index of the heap or list that it belongs to.
    pub part: usize,
    pub is_entry: bool,
    /// What an entry of a row is called, such as "step 2".
    pub place: Option<String>,
    /// How many steps it lies above the floor.
    pub level: usize,
}

/// Some neighbouring stones of a row. There are none if the row is only split there.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stretch {
    pub row: usize,
    pub start: usize,
    pub end: usize,
}

/// One way to make a move on the board.
#[derive(Clone, Debug, Serialize)]
pub struct Way {
    pub taken: Vec<Stretch>,
    /// Its name and the position after it, where those may differ from the move's own.
    pub label: Option<String>,
    pub to: Option<String>,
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
    pub ways: Vec<Way>,
    #[serde(skip)]
    pub(super) choice: Choice,
}
