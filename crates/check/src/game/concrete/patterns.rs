//! The ways in which a list matches a pattern.

use super::Result;
use crate::game::tree::{Binder, ListKind};
use crate::int::Int;
use crate::limits::Meter;

/// For copying one entry into a piece.
const STEPS_PER_ENTRY: u64 = 16;

/// Is handed a piece for each name of the pattern, until it returns `false`.
type OnMatch<'v> = &'v mut dyn FnMut(&[Vec<Int>]) -> Result<bool>;

/// Whether the list is made of these pieces, one for each name of the pattern. The pieces of a bag ascend, as it does.
pub fn is_match(kind: &ListKind, pattern: &[Binder], pieces: &[Vec<Int>], list: &[Int]) -> bool {
    let fits = |(binder, piece): (&Binder, &Vec<Int>)| {
        (binder.is_stretch || piece.len() == 1) && (kind.is_row || piece.is_sorted())
    };
    let mut joined = pieces.concat();
    if !kind.is_row {
        joined.sort_unstable();
    }
    pattern.iter().zip(pieces).all(fits) && joined == list
}

/// Goes through the matches of a list.
pub struct Matcher<'a> {
    pub is_row: bool,
    pub meter: &'a Meter<'a>,
    pub visit: OnMatch<'a>,
    /// Those of the names so far.
    pub pieces: Vec<Vec<Int>>,
}

impl Matcher<'_> {
    /// Hands over each way to give the `rest` of the list to these names. Returns whether to go on.
    pub fn each(&mut self, pattern: &[Binder], rest: &[Int]) -> Result<bool> {
        self.meter
            .spend(STEPS_PER_ENTRY * (1 + rest.len() as u64))?;
        let Some((binder, later)) = pattern.split_first() else {
            return if rest.is_empty() {
                (self.visit)(&self.pieces)
            } else {
                Ok(true)
            };
        };
        let lengths = if !binder.is_stretch {
            1..=rest.len().min(1)
        } else if later.iter().any(|binder| binder.is_stretch) {
            0..=rest.len()
        } else {
            let length = rest.len().saturating_sub(later.len());
            length..=length
        };
        for length in lengths {
            let goes_on = if self.is_row {
                self.with_piece(rest[..length].to_vec(), later, &rest[length..])?
            } else {
                self.each_part(length, later, rest)?
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn with_piece(&mut self, piece: Vec<Int>, later: &[Binder], rest: &[Int]) -> Result<bool> {
        self.pieces.push(piece);
        let goes_on = self.each(later, rest);
        self.pieces.pop();
        goes_on
    }

    /// Gives the next name each part of a bag that has this length, by the places of its entries in dictionary order.
    fn each_part(&mut self, length: usize, later: &[Binder], bag: &[Int]) -> Result<bool> {
        let mut places = Vec::from_iter(0..length);
        loop {
            let piece = places.iter().map(|&place| bag[place].clone()).collect();
            let others = (0..bag.len()).filter(|place| places.binary_search(place).is_err());
            if !self.with_piece(
                piece,
                later,
                &Vec::from_iter(others.map(|place| bag[place].clone())),
            )? {
                return Ok(false);
            }
            // The last place that can go on to a larger entry does so, and those after it follow closely.
            let next = (0..length).rev().find_map(|at| {
                let larger = bag.partition_point(|entry| *entry <= bag[places[at]]);
                (larger + length - at <= bag.len()).then_some((at, larger))
            });
            let Some((at, larger)) = next else {
                return Ok(true);
            };
            places.splice(at.., larger..larger + length - at);
        }
    }
}
