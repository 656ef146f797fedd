//! The moves of a misère game of one coordinate, and the values that they lead to.

use crate::game::options::options;
use crate::game::{Convention, HeapRules, Shape};
use crate::limits::{Meter, Rejection, uncovered};
use crate::monoid::{Element, Elements, Monoid};

/// A subtraction game is taken as a code if no amount is larger.
const LONGEST: usize = 1 << 16;

pub enum Repertoire<'g> {
    /// The amounts whose taking may leave no heap, one and two. With the flag, two must differ.
    Code([Vec<usize>; 3], bool),
    Rules(&'g HeapRules),
}

impl<'g> Repertoire<'g> {
    pub fn of(game: &'g HeapRules, meter: &Meter) -> Result<Repertoire<'g>, Rejection> {
        if game.convention != Convention::Misere
            || game.partizan
            || game.coordinates.len() != 1
            || !game.open.is_empty()
        {
            return Err(uncovered());
        }
        Ok(match Shape::within(game, meter)? {
            Shape::Code { digits, unequal } if digits.iter().all(|&digit| digit < 8) => {
                Repertoire::Code(
                    [1, 2, 4].map(|bit| {
                        (0..digits.len())
                            .filter(|&t| digits[t] & bit != 0)
                            .collect()
                    }),
                    unequal,
                )
            }
            Shape::Subtraction([takes, _])
                if takes.iter().all(|(_, high)| *high <= LONGEST.into()) =>
            {
                let small = |amount| usize::try_from(amount).unwrap_or(0);
                let amounts: Vec<usize> = takes
                    .iter()
                    .flat_map(|(low, high)| small(low)..=small(high))
                    .collect();
                Repertoire::Code([amounts.clone(), amounts, Vec::new()], false)
            }
            _ => Repertoire::Rules(game),
        })
    }

    /// The most that a move takes, if the theorem on periods covers the game.
    pub fn most_taken(&self) -> Option<usize> {
        let Repertoire::Code(amounts, false) = self else {
            return None;
        };
        Some(amounts.iter().flatten().copied().max().unwrap_or(0))
    }

    /// The z for which the heap has an option whose value, times z, is losing. `None` if it has no move.
    ///
    /// `values` must hold those of the smaller heaps. `splits[m]` keeps the values of m stones in two heaps, so it holds for
    /// as long as the values below m do.
    pub fn winning_contexts(
        &self,
        heap: usize,
        values: &[Element],
        monoid: &Monoid,
        splits: &mut Vec<Elements>,
        meter: &Meter,
    ) -> Result<Option<Elements>, Rejection> {
        let (order, mut reached) = (monoid.order(), Elements::none(monoid.order()));
        match self {
            Repertoire::Code([whole, one, two], unequal) => {
                meter.spend((whole.len() + one.len() + two.len() * (1 + order / 64)) as u64)?;
                meter.room(heap as u64 * u64::from(!two.is_empty()), 32 + order / 8)?;
                for stones in (splits.len()..=heap).take_while(|_| !two.is_empty()) {
                    meter.spend((stones / 2 + order) as u64)?;
                    let mut seen = vec![false; order];
                    for small in 1..=stones.saturating_sub(usize::from(*unequal)) / 2 {
                        seen[usize::from(monoid.times(values[small], values[stones - small]))] =
                            true;
                    }
                    splits.push(Elements::such_that(order, |value| seen[value]));
                }
                whole
                    .iter()
                    .filter(|&&t| t == heap)
                    .for_each(|_| reached.add(0));
                one.iter()
                    .filter(|&&t| t < heap)
                    .for_each(|t| reached.add(values[heap - t]));
                two.iter()
                    .filter(|&&t| t < heap)
                    .for_each(|t| reached.add_all(&splits[heap - t]));
            }
            Repertoire::Rules(game) => {
                for (heaps, copies) in options(game, heap, meter)? {
                    let once = heaps
                        .iter()
                        .fold(0, |product, &heap| monoid.times(product, values[heap]));
                    reached.add(monoid.power(once, &copies));
                }
            }
        }
        let mut wins = Elements::none(order);
        meter.spend((order + reached.iter().count() * (1 + order / 64)) as u64)?;
        reached
            .iter()
            .for_each(|value| wins.add_all(monoid.lost_with(value)));
        Ok((!reached.is_empty()).then_some(wins))
    }
}
