//! The moves of a misère game of one coordinate, and the values that they lead to.

use crate::game::concrete::{Interpreter, Leaving};
use crate::game::{Convention, HeapRules, Shape, Side};
use crate::int::Int;
use crate::limits::{Meter, Rejection, uncovered, unproved};
use crate::monoid::{Element, Elements, Monoid};

/// A subtraction game is taken as a code if no amount is larger. A code lists each amount, so ranges must be short.
const MAX_AMOUNT: usize = 1 << 16;

pub enum MisereMoves<'g> {
    Code(OctalMoves),
    /// Any other game, whose moves are worked out from its rules.
    Rules(&'g HeapRules),
}

/// What a move of an octal code may take, by the number of heaps that it leaves.
pub struct OctalMoves {
    leaving_none: Vec<usize>,
    leaving_one: Vec<usize>,
    leaving_two: Vec<usize>,
    /// Whether two heaps must differ.
    unequal: bool,
}

impl<'g> MisereMoves<'g> {
    /// Refuses any game but an impartial misère one, with one coordinate and no open parameter.
    pub fn of(game: &'g HeapRules, meter: &Meter) -> Result<MisereMoves<'g>, Rejection> {
        if game.convention != Convention::Misere
            || game.partizan
            || game.coordinates.len() != 1
            || !game.open.is_empty()
        {
            return Err(uncovered());
        }
        Ok(match Shape::within(game, meter)? {
            Shape::Code { digits, unequal } if digits.iter().all(|&digit| digit < 8) => {
                MisereMoves::Code(OctalMoves {
                    leaving_none: amounts_leaving(&digits, 0),
                    leaving_one: amounts_leaving(&digits, 1),
                    leaving_two: amounts_leaving(&digits, 2),
                    unequal,
                })
            }
            Shape::Subtraction([takes, _])
                if takes.iter().all(|(_, high)| *high <= MAX_AMOUNT.into()) =>
            {
                let small = |amount| usize::try_from(amount).unwrap_or(0);
                let amounts: Vec<usize> = takes
                    .iter()
                    .flat_map(|(low, high)| small(low)..=small(high))
                    .collect();
                MisereMoves::Code(OctalMoves {
                    leaving_none: amounts.clone(),
                    leaving_one: amounts,
                    leaving_two: Vec::new(),
                    unequal: false,
                })
            }
            _ => MisereMoves::Rules(game),
        })
    }

    /// The most that a move takes, if the theorem on periods covers the game.
    pub fn most_taken(&self) -> Option<usize> {
        match self {
            MisereMoves::Code(code) if !code.unequal => {
                let amounts = [&code.leaving_none, &code.leaving_one, &code.leaving_two];
                Some(amounts.into_iter().flatten().copied().max().unwrap_or(0))
            }
            _ => None,
        }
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
        let reached = match self {
            MisereMoves::Code(code) => code.option_values(heap, values, monoid, splits, meter)?,
            MisereMoves::Rules(game) => option_values_by_rules(game, heap, values, monoid, meter)?,
        };
        let order = monoid.order();
        meter.spend((order + reached.iter().count() * (1 + order / 64)) as u64)?;
        if reached.is_empty() {
            return Ok(None);
        }
        let mut wins = Elements::none(order);
        for value in reached.iter() {
            wins.add_all(monoid.lost_with(value));
        }
        Ok(Some(wins))
    }
}

/// The amounts whose digit in a code allows a move to leave this many heaps.
fn amounts_leaving(digits: &[u8], heaps: u32) -> Vec<usize> {
    (0..digits.len())
        .filter(|&taken| digits[taken] >> heaps & 1 == 1)
        .collect()
}

impl OctalMoves {
    /// The values of a heap's options. `splits` is first brought up to the heap.
    fn option_values(
        &self,
        heap: usize,
        values: &[Element],
        monoid: &Monoid,
        splits: &mut Vec<Elements>,
        meter: &Meter,
    ) -> Result<Elements, Rejection> {
        let order = monoid.order();
        let unsplit = self.leaving_none.len() + self.leaving_one.len();
        meter.spend((unsplit + self.leaving_two.len() * (1 + order / 64)) as u64)?;
        if !self.leaving_two.is_empty() {
            meter.room(heap as u64, 32 + order / 8)?;
            for stones in splits.len()..=heap {
                meter.spend((stones / 2 + order) as u64)?;
                splits.push(self.split_values(stones, values, monoid));
            }
        }
        let mut reached = Elements::none(order);
        if self.leaving_none.contains(&heap) {
            reached.add(0);
        }
        for taken in self.leaving_one.iter().filter(|&&taken| taken < heap) {
            reached.add(values[heap - taken]);
        }
        for taken in self.leaving_two.iter().filter(|&&taken| taken < heap) {
            reached.add_all(&splits[heap - taken]);
        }
        Ok(reached)
    }

    /// The values of the ways to put so many stones into two heaps.
    fn split_values(&self, stones: usize, values: &[Element], monoid: &Monoid) -> Elements {
        let mut seen = vec![false; monoid.order()];
        for small in 1..=stones.saturating_sub(usize::from(self.unequal)) / 2 {
            seen[usize::from(monoid.times(values[small], values[stones - small]))] = true;
        }
        Elements::such_that(monoid.order(), |value| seen[value])
    }
}

/// What each move from a heap leaves, in an impartial game of one coordinate: so many copies of some heaps. It is refused if
/// one of those is no smaller, so play ends.
pub fn options(
    game: &HeapRules,
    heap: usize,
    meter: &Meter,
) -> Result<Vec<(Vec<usize>, Int)>, Rejection> {
    let rules = Interpreter::of_heaps(game, meter)?;
    let state = [heap.into()];
    if !rules.is_position(&state)? {
        return Ok(Vec::new());
    }
    let smaller = |part: &Vec<Int>| match usize::try_from(&part[0]) {
        Ok(left) if left < heap => Ok(left),
        _ => Err(unproved(format!(
            "a move from heap {heap} leaves one that is no smaller"
        ))),
    };
    let mut options = Vec::new();
    for Leaving { parts, copies } in rules.options(&state, Side::Left)? {
        options.push((parts.iter().map(smaller).collect::<Result<_, _>>()?, copies));
    }
    Ok(options)
}

/// The values of a heap's options, as the rules give them.
fn option_values_by_rules(
    game: &HeapRules,
    heap: usize,
    values: &[Element],
    monoid: &Monoid,
    meter: &Meter,
) -> Result<Elements, Rejection> {
    let mut reached = Elements::none(monoid.order());
    for (parts, copies) in options(game, heap, meter)? {
        let once = parts
            .iter()
            .fold(0, |product, &part| monoid.times(product, values[part]));
        reached.add(monoid.power(once, &copies));
    }
    Ok(reached)
}
