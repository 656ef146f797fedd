//! Tables of subtraction games, in which a move takes an amount from a fixed set.
//!
//! A finite set goes to a kernel that keeps only as many heaps as the largest amount. An endless one, such as the squares,
//! goes to a sieve: each lost heap marks the heaps that can move to it.

use super::feed::{Chunk, Feed};
use super::resume::section;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, Int, Side, Subject, Takes};
use lastmove_kernels::subtraction::{NimValues, Outcomes, Sieve};
use lastmove_kernels::{Mark, Stream, Summary};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Each, Moves};
use lastmove_rules::number::{Halt, Number};

/// About how many operations a kernel does in one step. The clock is looked at only between steps.
const WORK_PER_STEP: usize = 1 << 22;
/// The most blocks of 64 heaps in one step, of nim-values and of outcomes. A chunk then stays small enough for the cache.
const MAX_VALUE_BLOCKS: usize = 128;
const MAX_OUTCOME_BLOCKS: usize = 2048;

/// The ranges of amounts up to `last`, which are all that smaller heaps can feel.
pub fn up_to(takes: &Takes, last: u64) -> Vec<(usize, usize)> {
    let cut = |amount: &Int| u64::try_from(amount).map_or(last, |amount| amount.min(last)) as usize;
    takes
        .iter()
        .filter(|(low, _)| *low <= last.into())
        .map(|(low, high)| (cut(low), cut(high)))
        .collect()
}

/// The largest amount that any side may take.
pub fn reach(takes: &[Vec<(usize, usize)>]) -> usize {
    takes
        .iter()
        .flatten()
        .map(|&(_, high)| high)
        .max()
        .unwrap_or(0)
}

/// Starts the kernel for outcomes, if it fits the memory.
pub fn outcomes(
    game: &HeapGame,
    takes: &[Vec<(usize, usize)>; 2],
    pace: &Pace,
) -> Result<Outcomes> {
    pace.fit(reach(takes) as u128 / 4 * game.normal.sides().len() as u128)?;
    let takes: Vec<&[_]> = game
        .normal
        .sides()
        .iter()
        .map(|&side| &takes[side as usize][..])
        .collect();
    Ok(Outcomes::new(
        &takes,
        game.normal.convention == Convention::Misere,
        pace.backend,
    ))
}

/// Starts the kernel for nim-values, if it fits the memory.
pub fn values(takes: &[Vec<(usize, usize)>; 2], pace: &Pace) -> Result<NimValues> {
    let moves: usize = takes[0].iter().map(|(low, high)| high - low + 1).sum();
    let value_bytes = (moves + 1).div_ceil(8).next_power_of_two().min(8);
    pace.fit(reach(takes) as u128 * 2 * value_bytes as u128)?;
    if moves >= u32::MAX as usize {
        return Err(Error::undecided("the nim-values may not fit 32 bits"));
    }
    Ok(NimValues::new(&takes[0], pace.backend))
}

/// How many blocks of 64 heaps to compute before looking at the clock.
fn blocks(cost: usize, left: u64, most: usize) -> usize {
    (left.div_ceil(64).min(most as u64) as usize).min(WORK_PER_STEP / cost + 1)
}

/// Feeds the table of a game with finitely many amounts.
pub(super) fn finite(takes: &[Takes; 2], of: Subject, feed: &mut Feed) -> Result<()> {
    let takes = takes.each_ref().map(|takes| up_to(takes, feed.last));
    let reach = reach(&takes);
    if of == Subject::Values {
        let stream = values(&takes, feed.pace)?;
        follow(stream, of, reach, feed, step_values, |stream, _| {
            stream.mark()
        })
    } else {
        let stream = outcomes(feed.game, &takes, feed.pace)?;
        follow(stream, of, reach, feed, step_outcomes, Outcomes::mark)
    }
}

/// Computes and feeds the next chunk of nim-values.
fn step_values(stream: &mut NimValues, feed: &mut Feed) -> Result<()> {
    let blocks = blocks(stream.cost(), feed.left(), MAX_VALUE_BLOCKS);
    let count = feed.left().min(64 * blocks as u64) as usize;
    feed.give(Chunk::Values(stream.advance(count)))
}

/// Computes and feeds the next chunk of outcomes.
fn step_outcomes(stream: &mut Outcomes, feed: &mut Feed) -> Result<()> {
    let words = blocks(stream.cost(), feed.left(), MAX_OUTCOME_BLOCKS);
    stream.advance(words);
    let bits = [0, stream.players() - 1].map(|player| stream.losing(player, words));
    let count = feed.left().min(64 * words as u64) as usize;
    feed.give(Chunk::Losing(bits, count))
}

/// Steps to the end. The checkpoint holds the totals and a mark, so rows are computed again.
fn follow<S: Stream>(
    mut stream: S,
    of: Subject,
    reach: usize,
    feed: &mut Feed,
    step: impl Fn(&mut S, &mut Feed) -> Result<()>,
    mark: impl Fn(&S, u64) -> Mark,
) -> Result<()> {
    let work = match feed.game.first {
        Side::Left => "totals left",
        Side::Right => "totals right",
    };
    let section = section(work, feed.game, of, feed.pace);
    let stored = section.take(|(saved_reach, mark, totals): (usize, Mark, Summary)| {
        // A table that ended below the largest move has had another reach. That is of no use, but it is not damaged.
        if saved_reach != reach {
            return Some(None);
        }
        let is_sound = totals.is_plausible()
            && mark.heaps == totals.heaps
            && mark.suits(stream.width(), reach);
        if is_sound {
            Some(Some((mark, totals)))
        } else {
            None
        }
    })?;
    if let Some(Some((mark, totals))) = stored
        && feed.rows.is_none()
        && mark.heaps <= feed.left()
    {
        stream = stream.at(&mark);
        *feed.totals = totals;
    }
    while feed.left() > 0 {
        let result = step(&mut stream, feed);
        let heaps = feed.totals.heaps;
        let ends = result.is_err() || feed.left() == 0;
        section.offer([reach as u64, heaps, 0], ends, || {
            (reach, mark(&stream, heaps), &*feed.totals)
        });
        result?;
    }
    Ok(())
}

/// The amounts that may be taken from heap `last`, ascending. `None` if a number overflows `N`.
fn amounts<N: Number>(game: &HeapGame, last: u32, pace: &Pace) -> Result<Option<Vec<u32>>> {
    let mut moves = Moves::<N>::new(game);
    let heap = [N::from(last.into())];
    let mut amounts = Vec::new();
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

/// Feeds the outcomes of a game with an endless set of amounts, by a sieve.
pub(super) fn endless(feed: &mut Feed) -> Result<()> {
    let Feed {
        game, last, pace, ..
    } = *feed;
    let beyond = || Error::undecided(format!("the sieve reaches heap {} at most", Sieve::LAST));
    let last = u32::try_from(last)
        .ok()
        .filter(|&last| last <= Sieve::LAST)
        .ok_or_else(beyond)?;
    let amounts = match amounts::<i64>(game, last, pace)? {
        Some(amounts) => amounts,
        None => amounts::<Int>(game, last, pace)?.ok_or_else(beyond)?,
    };
    let mut sieve = Sieve::new(amounts, game.normal.convention == Convention::Misere);
    let section = section("sieve", game, Subject::Outcomes, pace);
    let stored = section.take(|(heaps, losing): (u32, Vec<u32>)| {
        if Sieve::may_resume(heaps, &losing) {
            Some((heaps, losing))
        } else {
            None
        }
    })?;
    if let Some((heaps, losing)) = stored {
        // All chunks but the last must fill whole words.
        let heaps = if heaps > last { last + 1 } else { heaps & !63 };
        let losing = &losing[..losing.partition_point(|&heap| heap < heaps)];
        replay(losing, heaps, feed)?;
        sieve.resume(heaps, losing.to_vec());
    }
    while feed.left() > 0 {
        let result = pace.fit(sieve.bytes() as u128).and_then(|()| {
            let (bits, count) = sieve.advance(feed.left() as usize);
            feed.give(Chunk::Losing([bits; 2], count))
        });
        section.offer(
            [feed.totals.heaps, 0, 0],
            result.is_err() || feed.left() == 0,
            || sieve.losing(),
        );
        result?;
    }
    Ok(())
}

/// Hands over the heaps below `heaps`, of which these lose.
fn replay(mut losing: &[u32], heaps: u32, feed: &mut Feed) -> Result<()> {
    // Whole words, and few enough for the stack.
    const CHUNK: u32 = 1 << 16;
    for start in (0..heaps).step_by(CHUNK as usize) {
        let (in_chunk, later) =
            losing.split_at(losing.partition_point(|&heap| heap < start + CHUNK));
        let mut bits = [0u64; CHUNK as usize / 64];
        for heap in in_chunk {
            bits[(heap % CHUNK / 64) as usize] |= 1 << (heap % 64);
        }
        feed.give(Chunk::Losing([&bits; 2], CHUNK.min(heaps - start) as usize))?;
        losing = later;
    }
    Ok(())
}
