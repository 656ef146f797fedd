//! Misère sums of tame heaps (Conway). A heap's *misère value* is the mex of its options' misère values, or 1 if it has none.
//!
//! A position is *firm* if that is its nim-value, and *fickle* if one of the two is 0 and the other 1. A heap is tame if it and all
//! that can come of it are one or the other. A sum of tame heaps is tame, and is fickle only if each of them is.

use super::values::Algebra;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::solve::certainty::Certainty;
use crate::table::valued::{Calculus, Valued};
use lastmove_check::{Int, Outcome, Side};

/// A value is twice the nim-value, plus this if the position is firm.
const FIRM: u32 = 1;

pub struct Genus;

fn misere_value(value: u32) -> u32 {
    if value & FIRM == FIRM { value / 2 } else { (value / 2) ^ 1 }
}

fn mex(values: impl ExactSizeIterator<Item = u32>) -> u32 {
    let mut seen = vec![false; values.len() + 1];
    values.for_each(|value| seen.get_mut(value as usize).into_iter().for_each(|seen| *seen = true));
    seen.iter().take_while(|&&seen| seen).count() as u32
}

impl Calculus for Genus {
    fn sum(&mut self, a: u32, b: u32, _: &Pace) -> Result<u32> {
        Ok((a ^ b) | (a & b & FIRM))
    }

    fn multiple(&mut self, value: u32, copies: &Int, _: &Pace) -> Result<u32> {
        Ok(match copies % 2u8 {
            _ if copies.is_zero() => 0,
            0 => value & FIRM,
            _ => value,
        })
    }

    fn of_options(&mut self, [options, _]: [Vec<u32>; 2], _: &Pace) -> Result<u32> {
        let misere = if options.is_empty() { 1 } else { mex(options.iter().copied().map(misere_value)) };
        match mex(options.iter().map(|value| value / 2)) {
            normal if normal == misere => Ok(2 * normal + FIRM),
            normal if normal + misere == 1 => Ok(2 * normal),
            _ => Err(Error::undecided("the game is not tame")),
        }
    }
}

pub fn new<'g>(game: &'g Game, corner: &[Int], pace: &Pace) -> Valued<'g, Genus> {
    Valued::new(game, Genus, corner, pace)
}

impl Algebra for Valued<'_, Genus> {
    type Value = u32;
    const BASIS: Certainty = Certainty::Computed;

    fn game(&self) -> &Game {
        self.game
    }

    fn heap(&mut self, heap: &[Int], pace: &Pace) -> Result<u32> {
        self.value(heap, pace)
    }

    fn add(&mut self, a: &u32, b: &u32, pace: &Pace) -> Result<u32> {
        Genus.sum(*a, *b, pace)
    }

    fn times(&mut self, value: &u32, copies: &Int, pace: &Pace) -> Result<u32> {
        Genus.multiple(*value, copies, pace)
    }

    fn outcome(&mut self, value: &u32, _: Side, _: &Pace) -> Result<Outcome> {
        Ok(Outcome::lost_if(misere_value(*value) == 0))
    }
}
