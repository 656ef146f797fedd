//! What a certificate gives for a rule about lists of every length.

use crate::game::{Cond, Expr, Item};
use serde::{Deserialize, Serialize};

/// In the condition of a crossing, the entries that have been passed.
pub const SEEN: &str = "#seen";
/// In the test of a split, an entry.
pub const EACH: &str = "#each";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FoldsProof {
    /// The theorem is about the positions that meet this, and no move leaves those.
    pub within: Option<Cond>,
    /// They hold of every list, which they call by the name of the game's list.
    pub facts: Vec<Cond>,
    pub descent: Descent,
    /// For Left and, in a partizan game, for Right.
    pub players: Vec<PlayerHints>,
}

/// Each move lowers these in dictionary order. What it lowers stays at least 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Descent {
    pub terms: Vec<Expr>,
    /// After the terms come the entries of the row, from this end.
    pub then_row: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Front,
    Back,
}

/// Where one player loses, and how that player moves elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayerHints {
    pub loses: Cond,
    /// In misère play: the player has no move here.
    pub stuck: Option<Cond>,
    /// For the other positions that are not lost, a move to one that is. The first that applies is taken.
    pub wins: Vec<StrategyMove>,
    /// In misère play: some move from each lost position.
    pub goes_on: Vec<StrategyMove>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

/// One case of a strategy: a condition, some cuts of the list, and a use of a rule on the pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrategyMove {
    pub when: Option<Cond>,
    pub cuts: Vec<Cut>,
    pub rule: usize,
    /// For each name of the rule's pattern, the pieces that it gets. A piece that is left out must be empty.
    pub matched: Vec<Vec<String>>,
    /// Each has a value for each `for` of the rule. However the cuts fall, one of them serves.
    pub choices: Vec<Vec<Expr>>,
}

/// Takes the list, or a stretch from an earlier cut, apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Cut {
    /// At an entry where a condition on [`SEEN`] turns true: into a stretch, that entry and a stretch.
    Crossing {
        of: String,
        from: End,
        until: Cond,
        into: [String; 3],
    },
    /// A bag, into the entries that pass a test on [`EACH`] and the others.
    Split {
        of: String,
        test: Cond,
        into: [String; 2],
    },
}

impl Cut {
    /// The name of the stretch that is cut.
    pub fn of(&self) -> &String {
        let (Cut::Crossing { of, .. } | Cut::Split { of, .. }) = self;
        of
    }

    /// The names of what it is cut into, in order.
    pub fn pieces(&self) -> &[String] {
        match self {
            Cut::Crossing { into, .. } => into,
            Cut::Split { into, .. } => into,
        }
    }

    /// The name of the piece that is a single entry, if there is one.
    pub fn entry(&self) -> Option<&String> {
        if let Cut::Crossing { into, .. } = self {
            Some(&into[1])
        } else {
            None
        }
    }
}

/// In a [`Landing`], the entries other than those that the strategy's cuts have picked.
pub const REST: &str = "#rest";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Explanation {
    /// Each move lowers this by 1, and the player loses exactly where it is even or, in misère play, odd.
    pub count: Option<Expr>,
    pub reasons: Vec<ListReason>,
    /// For each case of the strategy, one for each of its choices.
    pub landings: Vec<Vec<Landing>>,
}

/// Why some moves of a rule never lead from a losing position to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListReason {
    pub rule: usize,
    /// It is about the moves from these losing positions only.
    pub from: Option<Cond>,
    /// This holds of each of those that has such a move.
    pub forced: Option<Cond>,
    /// Each such move has them, and no step between two losing positions could. `None` if there is no such move.
    pub effects: Option<Vec<ListEffect>>,
}

/// When a choice of the strategy is made, and what it does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landing {
    /// The first choice whose test holds is made. It may name the pieces, and [`REST`].
    pub test: Option<Cond>,
    pub effects: Vec<ListEffect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ListEffect {
    /// By a member of the set.
    Lowers(Expr, Vec<Item>),
    ChangesParity(Expr),
    /// The condition holds after the move exactly if it did before.
    KeepsWhether(Cond),
    /// The new position meets this.
    Leaves(Cond),
    /// After the move the first expression is worth what the second was before, which may name pieces.
    Becomes(Expr, Expr),
}
