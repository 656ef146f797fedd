//! The values of the parameters and arrays that come with a case.

use lastmove_base::error::Result;
use lastmove_check::{Data, Expr, Int, Item};
use lastmove_rules::game::Game;
use lastmove_rules::kinds::AnyGame;
use lastmove_syntax::position::State;
use std::sync::Arc;

/// What a case gives the game beside its position.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Arguments {
    /// For each open parameter, its one value or the members of its set.
    pub parameters: Vec<State>,
    /// For each open array.
    pub arrays: Vec<Arc<Data>>,
}

impl Arguments {
    /// For a game that has so many open parameters, before any has been read.
    pub fn empty(parameters: usize) -> Arguments {
        Arguments {
            parameters: vec![State::new(); parameters],
            arrays: Vec::new(),
        }
    }

    /// The game that has these values.
    pub fn given_to(&self, game: &Game) -> Result<AnyGame> {
        let values = self.parameters.iter().map(|members| as_set(members));
        game.with_data(values.collect(), &self.arrays)
    }
}

/// The value of a parameter. The rule language writes the empty set as an empty range.
fn as_set(members: &[Int]) -> Vec<Item> {
    match members {
        [] => vec![Item::Range(Expr::int(1), Some(Expr::int(0)))],
        _ => members
            .iter()
            .cloned()
            .map(Expr::Int)
            .map(Item::Value)
            .collect(),
    }
}
