//! Lists every winning move of a position, up to a limit.

use super::oracle::{Goal, Oracle, parts};
use super::sums::{self, Method};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::moves::{Each, Moves};
use crate::rules::number::Halt;
use crate::rules::position::Position;
use crate::syntax::position::{Part, State};
use crate::table::whole::Whole;
use lastmove_check::int::Int;
use std::collections::HashSet;

pub const MAX_MOVES: usize = 1000;

#[derive(Default)]
pub struct Listing {
    /// The positions after the moves.
    pub moves: Vec<Position>,
    /// Why there may be more.
    pub stopped: Option<Error>,
}

/// Gives `find` each heap with a place to put its winning options, which returns whether it has room for more.
fn list(
    position: &Position,
    most: usize,
    pace: &Pace,
    mut find: impl FnMut(usize, &State, &mut dyn FnMut(Vec<Part>) -> bool) -> Result<()>,
) -> Listing {
    let mut listing = Listing::default();
    for (index, heap) in
        position.0.iter().enumerate().flat_map(|(index, part)| part.group.states().map(move |heap| (index, heap)))
    {
        let mut seen = HashSet::new();
        let mut add = |option: Vec<Part>| {
            let mut heaps: Vec<_> =
                option.iter().map(|part| (part.group.states().next(), part.copies.clone())).collect();
            heaps.sort();
            if seen.insert(heaps) {
                listing.moves.push(position.replace(index, &heap, option));
            }
            listing.moves.len() < most
        };
        listing.stopped = pace.check().and_then(|()| find(index, &heap, &mut add)).err();
        if listing.moves.len() >= most {
            listing.stopped = Some(Error::undecided(format!("the list ends at {most} moves")));
        }
        if listing.stopped.is_some() {
            break;
        }
    }
    listing
}

pub fn by_oracle(oracle: &mut dyn Oracle, method: Method, position: &Position, pace: &Pace) -> Listing {
    let (side, mut total) = (oracle.game().first, None);
    list(position, MAX_MOVES, pace, |index, heap, add| {
        if method == Method::OneHeap {
            return oracle.options(heap, side, &Goal::Lost, pace, add);
        }
        let total: &Int = match &total {
            Some(total) => total,
            None => total.insert(sums::value(oracle, position, pace)?),
        };
        let others_small = method == Method::Ferguson
            && sums::large_heaps(oracle, &position.replace(index, heap, Vec::new()), 1, pace)?.is_empty();
        let goal = Goal::Value(oracle.value(heap, pace)? ^ total ^ u8::from(others_small));
        oracle.options(heap, side, &goal, pace, add)
    })
}

pub fn by_search(whole: &mut Whole, game: &Game, position: &Position, most: usize, pace: &Pace) -> Listing {
    let mut moves = Moves::<Int>::new(game);
    list(position, most, pace, |index, heap, add| {
        let mut result = Ok(());
        let test = |heaps: &[Int], copies: &Int| {
            let option = parts(heaps, copies, heap.len());
            match whole.loses(&position.replace(index, heap, option.clone()), game.after(game.first), pace) {
                Ok(lost) if !lost || add(option) => Ok(()),
                other => {
                    result = other.map(drop);
                    Err(Halt::Done)
                }
            }
        };
        match moves.generate(heap, game.first, pace, &mut Each(pace, test)) {
            Ok(_) | Err(Halt::Done) => result,
            Err(halt) => Err(moves.explain(halt, game, heap, pace)),
        }
    })
}
