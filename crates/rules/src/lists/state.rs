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

    /// As the user would type it.
    pub fn text(&self, kind: Option<&ListKind>) -> String {
        let written = |numbers: &[i64]| Vec::from_iter(numbers.iter().map(i64::to_string));
        let list = kind.map(|_| {
            format!(
                "({}{})",
                written(&self.list).join(", "),
                if self.list.len() == 1 { "," } else { "" }
            )
        });
        match &Vec::from_iter(list.into_iter().chain(written(&self.numbers)))[..] {
            [only] => only.clone(),
            all => format!("({})", all.join(", ")),
        }
    }
}
