//! Lists every winning move of a position, up to a limit.

use super::oracle::Collector;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::position::Position;
use crate::syntax::position::{Part, State};
use std::collections::HashSet;

pub const MAX_MOVES: usize = 1000;

/// A move in a sum. It is kept apart from the position after it, which may be long.
pub struct Change {
    /// The index of the part that has the heap.
    pub part: usize,
    pub heap: State,
    /// What takes the heap's place.
    pub option: Vec<Part>,
}

impl Change {
    /// The position after it, unless the referee vetoes the move.
    pub fn made(&self, game: &Game, position: &Position) -> Result<Position> {
        position.after_move(game, self.part, &self.heap, self.option.clone())
    }
}

pub struct Listing {
    pub moves: Vec<Change>,
    /// Why there may be more.
    pub stopped: Option<Error>,
}

impl Listing {
    /// The position after the move, for a list that was to hold one at most.
    pub fn only(self, game: &Game, position: &Position) -> Result<Option<Position>> {
        match self.stopped {
            Some(error) => Err(error),
            None => self.moves.first().map(|change| change.made(game, position)).transpose(),
        }
    }

    /// Gives `find` each heap with a place to put its winning options, which returns whether it has room for more.
    pub fn new(
        position: &Position,
        most: usize,
        pace: &Pace,
        mut find: impl FnMut(usize, &State, Collector) -> Result<()>,
    ) -> Listing {
        let mut moves = Vec::new();
        let mut heaps =
            position.0.iter().enumerate().flat_map(|(index, part)| part.group.states().map(move |heap| (index, heap)));
        let listed = heaps.try_for_each(|(part, heap)| {
            pace.check()?;
            let mut seen = HashSet::new();
            let found = find(part, &heap, &mut |option: Vec<Part>| {
                let mut heaps =
                    Vec::from_iter(option.iter().map(|part| (part.group.states().next(), part.copies.clone())));
                heaps.sort();
                if seen.insert(heaps) {
                    moves.push(Change { part, heap: heap.clone(), option });
                }
                moves.len() < most
            });
            if moves.len() < most { found } else { Err(Error::undecided(format!("the list ends at {most} moves"))) }
        });
        Listing { moves, stopped: listed.err() }
    }

    /// The position after each move as text, as far as the memory allows. `beside` are further heaps, in which no move is
    /// made. With the reason why there may be more.
    pub fn written(
        self,
        game: &Game,
        position: &Position,
        beside: &[Part],
        pace: &Pace,
    ) -> (Vec<String>, Option<Error>) {
        // The report holds each text again while it is put together, and once more when it is whole.
        const COPIES: usize = 3;
        let (mut texts, mut bytes) = (Vec::new(), 0);
        for change in &self.moves {
            let text = change.made(game, position).and_then(|Position(mut parts)| {
                parts.extend_from_slice(beside);
                let text = Position(parts).to_string();
                bytes += COPIES * text.len();
                pace.fit(bytes as u128).and(pace.tick(text.len() as u64)).map(|()| text)
            });
            match text {
                Ok(text) => texts.push(text),
                Err(error) => return (texts, Some(error)),
            }
        }
        (texts, self.stopped)
    }
}
