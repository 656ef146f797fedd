//! What a kind of game must say: how a position is read, and what its moves are. Every command follows from that.
//!
//! A position is a sum of *parts*, and each part is a [`State`], which is some whole numbers. Only
//! [`Ruleset::generator`] and [`Ruleset::sentences`] are required. The other methods suit a kind whose state is the
//! coordinates of its `position` line.

use crate::completer::{Completer, Coordinates};
use crate::game::Game;
use crate::graph::{PartGraph, StateGraph};
use crate::position::Position;
use crate::reading::Reading;
use crate::validator::Validator;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Side, position_text};
use lastmove_syntax::position::{Group, Part, State};
use std::ops::{DerefMut, Range};

/// One move in one part: what it leaves there, and what it scores.
pub struct Move<'a, N = Int> {
    /// The numbers of the parts that it leaves, one part after the other. Those are all equally long.
    pub numbers: &'a [N],
    /// How many parts those are.
    pub part_count: usize,
    /// How often it leaves each.
    pub copies: N,
    pub score: i64,
}

/// Is handed moves until it returns `false` or an error.
pub type OnMove<'v, N = Int> = &'v mut dyn FnMut(&Move<N>) -> Result<bool>;

impl<'a, N: From<i64>> Move<'a, N> {
    /// A move that leaves one part.
    pub fn to(state: &'a [N], score: i64) -> Move<'a, N> {
        Move {
            numbers: state,
            part_count: 1,
            copies: 1.into(),
            score,
        }
    }

    /// The state of each part that it leaves, once.
    pub fn states(&self) -> impl Iterator<Item = &'a [N]> + use<'a, N> {
        let numbers = self.numbers;
        let width = numbers.len() / self.part_count.max(1);
        (0..self.part_count).map(move |part| &numbers[part * width..][..width])
    }
}

impl Move<'_> {
    /// What takes the place of the part in a position.
    pub fn parts(&self) -> Vec<Part> {
        let part = |state: &[Int]| Part {
            group: Group::One(state.iter().cloned().collect()),
            copies: self.copies.clone(),
        };
        self.states().map(part).collect()
    }
}

/// Which moves of a part are looked for.
pub enum Wanted<'a> {
    /// The first few, up to so many.
    Some(usize),
    /// Those that leave this many stones.
    Leaving(Int),
    /// Those that leave these parts, in any order, and perhaps some empty heaps.
    Exactly(&'a [State]),
}

/// Says that a test of moves repeats itself along a progression of moves.
#[derive(Clone)]
pub struct Repetition {
    /// Further than this from both ends, a progression has nothing new.
    pub depth: Int,
    /// Whether the moves in between are wanted all the same.
    pub wants_repeats: bool,
}

/// The moves of one game, ready to be listed.
pub trait Generator {
    /// Hands over each move that this side has from this state. One may come more than once.
    fn each(&mut self, from: &[Int], side: Side, pace: &Pace, visit: OnMove) -> Result<()>;

    /// Hands over at least the moves that are wanted. A kind whose moves can be too many to list narrows them down here.
    fn each_wanted(
        &mut self,
        from: &[Int],
        side: Side,
        _wanted: &Wanted,
        pace: &Pace,
        visit: OnMove,
    ) -> Result<()> {
        self.each(from, side, pace, visit)
    }

    /// Hands `found` the moves that pass the test. A kind with very many moves tries the likeliest first.
    fn each_passing(
        &mut self,
        from: &[Int],
        side: Side,
        _repetition: Option<Repetition>,
        pace: &Pace,
        passes: OnMove,
        found: OnMove,
    ) -> Result<()> {
        self.each(from, side, pace, &mut |option| {
            if passes(option)? {
                found(option)
            } else {
                Ok(true)
            }
        })
    }
}

/// One kind of game.
pub trait Ruleset: DerefMut<Target = Game> {
    /// The moves. The game has no open parameter.
    fn generator(&self) -> Result<Box<dyn Generator + '_>>;

    /// The positions and the moves in plain sentences. Who starts and who wins are said around them.
    fn sentences(&self) -> Vec<String>;

    /// The moves in machine integers, for a search.
    fn graph(&self) -> Result<Box<dyn PartGraph + '_>> {
        Ok(Box::new(StateGraph::new(self.generator()?)))
    }

    /// The position that stands in `text[range]`.
    fn read(&self, text: &str, range: Range<usize>, reading: &Reading) -> Result<Position> {
        Validator::new(self, text)?.read(range, reading)
    }

    /// Makes positions of numbers that were not typed as one. `is_given` says which coordinates those give.
    fn completer(&self, is_given: &dyn Fn(usize) -> bool) -> Result<Box<dyn Completer + '_>> {
        Ok(Box::new(Coordinates::new(self, is_given)))
    }

    /// One part, as the user would type it.
    fn state_text(&self, state: &[Int]) -> String {
        position_text(state)
    }

    /// Whether a move may leave no part, or several.
    fn splits(&self) -> bool {
        false
    }

    /// Whether a move is known by the stones that it takes from a heap.
    fn takes_stones(&self) -> bool {
        false
    }

    /// A second opinion on a move that is about to be shown, from the rules as they were written. `None` if there is none.
    /// `parameters` has the values of the open ones.
    fn allows(
        &self,
        _from: &[Int],
        _side: Side,
        _left: &[Part],
        _parameters: &[Int],
    ) -> Option<bool> {
        None
    }
}

impl dyn Ruleset + '_ {
    /// The position that is all of the text.
    pub fn position(&self, text: &str, pace: &Pace) -> Result<Position> {
        let position = self.read(text, 0..text.len(), &Reading::new(text, pace));
        position.map_err(|error| error.after("the position was not read to its end"))
    }

    /// A position as the user would type it.
    pub fn text(&self, position: &Position) -> String {
        position.text(|state| self.state_text(state))
    }

    /// Whether the side has a move in this part.
    pub fn has_move(&self, state: &[Int], side: Side, pace: &Pace) -> Result<bool> {
        let mut has_move = false;
        self.generator()?.each(state, side, pace, &mut |_| {
            has_move = true;
            Ok(false)
        })?;
        Ok(has_move)
    }
}
