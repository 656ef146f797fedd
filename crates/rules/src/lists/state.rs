//! One part of a game on a list or with a score, in machine integers.

use crate::game::Game;
use crate::graph::small;
use lastmove_base::error::Result;
use lastmove_check::{Int, ListKind};
use lastmove_syntax::position::State;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ListState {
    /// Ascending in a bag, and empty if the game has no list.
    pub list: Vec<i64>,
    pub numbers: Vec<i64>,
}

impl ListState {
    /// From a [`State`], which has the game's numbers and then the entries.
    pub fn of(state: &[Int], game: &Game) -> Result<ListState> {
        let (numbers, list) = state.split_at(game.numbers().len());
        Ok(ListState {
            list: small(list)?.into_vec(),
            numbers: small(numbers)?.into_vec(),
        })
    }

    pub fn to_state(&self) -> State {
        self.numbers
            .iter()
            .chain(&self.list)
            .copied()
            .map(Int::from)
            .collect()
    }

    /// The position as the user would type it. `kind` is that of the game's list, if it has one.
    pub fn text(&self, kind: Option<&ListKind>) -> String {
        let written = |numbers: &[i64]| Vec::from_iter(numbers.iter().map(i64::to_string));
        let mut parts = Vec::new();
        if kind.is_some() {
            let comma = if self.list.len() == 1 { "," } else { "" };
            parts.push(format!("({}{comma})", written(&self.list).join(", ")));
        }
        parts.extend(written(&self.numbers));
        match &parts[..] {
            [only] => only.clone(),
            _ => format!("({})", parts.join(", ")),
        }
    }
}
