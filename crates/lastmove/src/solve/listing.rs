//! Lists every winning move of a position, up to a limit.

use super::oracle::Collector;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::position::Position;
use crate::syntax::position::{Part, State};
use std::collections::HashSet;

pub const MAX_MOVES: usize = 1000;

pub struct Listing {
    /// The positions after the moves.
    pub moves: Vec<Position>,
    /// Why there may be more.
    pub stopped: Option<Error>,
}

impl Listing {
    /// For a list that was to hold one move at most.
    pub fn only(self) -> Result<Option<Position>> {
        self.stopped.map_or(Ok(self.moves.into_iter().next()), Err)
    }

    /// Gives `find` each heap with a place to put its winning options, which returns whether it has room for more.
    pub fn new(
        game: &Game,
        position: &Position,
        most: usize,
        pace: &Pace,
        mut find: impl FnMut(usize, &State, Collector) -> Result<()>,
    ) -> Listing {
        let mut moves = Vec::new();
        let mut heaps =
            position.0.iter().enumerate().flat_map(|(index, part)| part.group.states().map(move |heap| (index, heap)));
        let listed = heaps.try_for_each(|(index, heap)| {
            let (mut seen, mut options) = (HashSet::new(), Vec::new());
            let found = pace.check().and_then(|()| {
                find(index, &heap, &mut |option: Vec<Part>| {
                    let mut heaps =
                        Vec::from_iter(option.iter().map(|part| (part.group.states().next(), part.copies.clone())));
                    heaps.sort();
                    options.extend(seen.insert(heaps).then_some(option));
                    moves.len() + options.len() < most
                })
            });
            for option in options {
                moves.push(position.after_move(game, index, &heap, option)?);
            }
            if moves.len() < most { found } else { Err(Error::undecided(format!("the list ends at {most} moves"))) }
        });
        Listing { moves, stopped: listed.err() }
    }
}
