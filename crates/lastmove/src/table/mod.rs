//! Computes nim-values and outcomes, by a kernel where one fits the game and by the general search elsewhere.

pub mod grid;
mod memo;
pub mod octal;
pub mod search;
mod store;
pub mod subtraction;
pub mod whole;

use crate::budget::Pace;
use crate::error::Result;
use crate::rules::Game;
use lastmove_check::certificate::Quantity;
use lastmove_check::game::shape::Shape;
use lastmove_check::game::tree::Side;
use lastmove_kernels::Values;

/// The entries of some consecutive heaps.
#[derive(Clone, Copy)]
pub enum Chunk<'a> {
    Values(Values<'a>),
    /// For Left and for Right, a bit for each heap that they lose moving first; and the number of heaps.
    Losing([&'a [u64]; 2], usize),
}

impl Chunk<'_> {
    pub fn len(self) -> usize {
        match self {
            Chunk::Values(values) => values.len(),
            Chunk::Losing(_, count) => count,
        }
    }

    /// The nim-value, or for outcomes 0 exactly if the side loses moving first.
    pub fn entry(self, index: usize, side: Side) -> u32 {
        if let Chunk::Values(values) = self { values.get(index) } else { (!self.loses(index, side)).into() }
    }

    pub fn loses(self, index: usize, side: Side) -> bool {
        match self {
            Chunk::Values(values) => values.get(index) == 0,
            Chunk::Losing(bits, _) => bits[side as usize][index / 64] >> (index % 64) & 1 == 1,
        }
    }
}

pub type Receiver<'a> = &'a mut dyn FnMut(Chunk) -> Result<()>;

/// Whether [`stream`] serves this game.
pub fn has_kernel(game: &Game, of: Quantity) -> bool {
    match game.shape {
        Shape::Subtraction(_) => true,
        Shape::Code { .. } => game.normal.has_values(),
        Shape::Other => of == Quantity::Outcomes && game.is_subtraction(),
    }
}

/// Hands over heaps 0 to `last`, in order. Outcomes may come as nim-values.
pub fn stream(game: &Game, of: Quantity, last: u64, pace: &Pace, receive: Receiver) -> Result<()> {
    let mut done = 0;
    let mut counted = |chunk: Chunk| {
        done += chunk.len() as u64;
        receive(chunk)?;
        if done > last { Ok(()) } else { pace.report(done, Some(last + 1)) }
    };
    let result = match &game.shape {
        Shape::Subtraction(takes) => subtraction::finite(game, takes, of, last, pace, &mut counted),
        Shape::Code { digits, unequal } => octal::stream(digits, *unequal, last, pace, &mut counted),
        Shape::Other => subtraction::endless(game, last, pace, &mut counted),
    };
    result.map_err(|error| match done {
        0 => error.after(format!("no table to heap {last} was made")),
        _ => error.after(format!("the table stopped after {done} heaps")),
    })
}
