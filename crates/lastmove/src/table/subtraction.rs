//! Tables of subtraction games.

use super::{Chunk, Receiver};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::moves::{Each, Moves};
use crate::rules::number::{Halt, Number};
use lastmove_check::certificate::Quantity;
use lastmove_check::game::shape::Takes;
use lastmove_check::game::tree::Side;
use lastmove_check::int::Int;
use lastmove_kernels::subtraction::{NimValues, Outcomes, Sieve};

/// The ranges of amounts up to `last`, which are all that smaller heaps can feel.
pub fn up_to(takes: &Takes, last: u64) -> Vec<(usize, usize)> {
    let cut = |amount: &Int| u64::try_from(amount).map_or(last, |amount| amount.min(last)) as usize;
    takes.iter().filter(|(low, _)| *low <= last.into()).map(|(low, high)| (cut(low), cut(high))).collect()
}

pub fn reach(takes: &[Vec<(usize, usize)>]) -> usize {
    takes.iter().flatten().map(|&(_, high)| high).max().unwrap_or(0)
}

pub fn outcomes(game: &Game, takes: &[Vec<(usize, usize)>; 2], pace: &Pace) -> Result<Outcomes> {
    pace.fit(reach(takes) as u128 / 4 * game.normal.sides().len() as u128)?;
    let takes: Vec<&[_]> = game.normal.sides().iter().map(|&side| &takes[side as usize][..]).collect();
    Ok(Outcomes::new(&takes, game.normal.misere, pace.backend))
}

pub fn values(takes: &[Vec<(usize, usize)>; 2], pace: &Pace) -> Result<NimValues> {
    let moves: usize = takes[0].iter().map(|(low, high)| high - low + 1).sum();
    pace.fit(reach(takes) as u128 * 2 * (moves + 1).div_ceil(8).next_power_of_two().min(8) as u128)?;
    if moves >= u32::MAX as usize {
        return Err(Error::undecided("the nim-values may not fit 32 bits"));
    }
    Ok(NimValues::new(&takes[0], pace.backend))
}

/// How many blocks of 64 heaps to compute before looking at the clock.
fn blocks(cost: usize, left: u64, most: usize) -> usize {
    (left.div_ceil(64).min(most as u64) as usize).min((1 << 22) / cost + 1)
}

pub fn finite(game: &Game, takes: &[Takes; 2], of: Quantity, last: u64, pace: &Pace, receive: Receiver) -> Result<()> {
    let takes = takes.each_ref().map(|takes| up_to(takes, last));
    let mut left = last + 1;
    if of == Quantity::Values {
        let mut stream = values(&takes, pace)?;
        while left > 0 {
            let count = left.min(64 * blocks(stream.cost(), left, 128) as u64);
            receive(Chunk::Values(stream.advance(count as usize)))?;
            left -= count;
        }
    } else {
        let mut stream = outcomes(game, &takes, pace)?;
        while left > 0 {
            let words = blocks(stream.cost(), left, 2048);
            stream.advance(words);
            let count = left.min(64 * words as u64);
            receive(Chunk::Losing(
                [0, stream.players() - 1].map(|player| stream.losing(player, words)),
                count as usize,
            ))?;
            left -= count;
        }
    }
    Ok(())
}

/// The amounts that may be taken from heap `last`, ascending.
fn amounts<N: Number>(game: &Game, last: u32, pace: &Pace) -> Result<Option<Vec<u32>>> {
    let (mut moves, heap, mut amounts) = (Moves::<N>::new(game), [N::from(last.into())], Vec::new());
    let mut note = |option: &[N], _: &N| {
        amounts.push(last - option[0].to_i64().unwrap_or(0) as u32);
        pace.fit(8 * amounts.len() as u128).map_err(|_| Halt::Done)
    };
    match moves.generate(&heap, Side::Left, pace, &mut Each(pace, &mut note)) {
        Err(Halt::Overflow) => return Ok(None),
        Err(Halt::Done) => pace.fit(8 * amounts.len() as u128)?,
        Err(halt) => return Err(moves.explain(halt, game, &heap, pace)),
        Ok(_) => {}
    }
    amounts.sort_unstable();
    amounts.dedup();
    Ok(Some(amounts))
}

pub fn endless(game: &Game, last: u64, pace: &Pace, receive: Receiver) -> Result<()> {
    let beyond = || Error::undecided(format!("the sieve reaches heap {} at most", Sieve::LAST));
    let last = u32::try_from(last).ok().filter(|&last| last <= Sieve::LAST).ok_or_else(beyond)?;
    let amounts = match amounts::<i64>(game, last, pace)? {
        Some(amounts) => amounts,
        None => amounts::<Int>(game, last, pace)?.ok_or_else(beyond)?,
    };
    let (mut sieve, mut left) = (Sieve::new(amounts, game.normal.misere), last as usize + 1);
    while left > 0 {
        pace.fit(sieve.bytes() as u128)?;
        let (bits, count) = sieve.advance(left);
        left -= count;
        receive(Chunk::Losing([bits; 2], count))?;
    }
    Ok(())
}
