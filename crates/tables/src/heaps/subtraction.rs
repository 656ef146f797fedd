//! Tables of subtraction games.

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

/// The ranges of amounts up to `last`, which are all that smaller heaps can feel.
pub fn up_to(takes: &Takes, last: u64) -> Vec<(usize, usize)> {
    let cut = |amount: &Int| u64::try_from(amount).map_or(last, |amount| amount.min(last)) as usize;
    takes
        .iter()
        .filter(|(low, _)| *low <= last.into())
        .map(|(low, high)| (cut(low), cut(high)))
        .collect()
}

pub fn reach(takes: &[Vec<(usize, usize)>]) -> usize {
    takes
        .iter()
        .flatten()
        .map(|&(_, high)| high)
        .max()
        .unwrap_or(0)
}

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

pub fn values(takes: &[Vec<(usize, usize)>; 2], pace: &Pace) -> Result<NimValues> {
    let moves: usize = takes[0].iter().map(|(low, high)| high - low + 1).sum();
    pace.fit(
        reach(takes) as u128 * 2 * (moves + 1).div_ceil(8).next_power_of_two().min(8) as u128,
    )?;
    if moves >= u32::MAX as usize {
        return Err(Error::undecided("the nim-values may not fit 32 bits"));
    }
    Ok(NimValues::new(&takes[0], pace.backend))
}

/// How many blocks of 64 heaps to compute before looking at the clock.
fn blocks(cost: usize, left: u64, most: usize) -> usize {
    (left.div_ceil(64).min(most as u64) as usize).min((1 << 22) / cost + 1)
}

pub(super) fn finite(takes: &[Takes; 2], of: Subject, feed: &mut Feed) -> Result<()> {
    let takes = takes.each_ref().map(|takes| up_to(takes, feed.last));
    let reach = reach(&takes);
    if of == Subject::Values {
        let step = |stream: &mut NimValues, feed: &mut Feed| {
            let count = feed
                .left()
                .min(64 * blocks(stream.cost(), feed.left(), 128) as u64);
            feed.give(Chunk::Values(stream.advance(count as usize)))
        };
        return follow(
            values(&takes, feed.pace)?,
            of,
            reach,
            feed,
            step,
            |stream, _| stream.mark(),
        );
    }
    let step = |stream: &mut Outcomes, feed: &mut Feed| {
        let words = blocks(stream.cost(), feed.left(), 2048);
        stream.advance(words);
        let bits = [0, stream.players() - 1].map(|player| stream.losing(player, words));
        feed.give(Chunk::Losing(
            bits,
            feed.left().min(64 * words as u64) as usize,
        ))
    };
    follow(
        outcomes(feed.game, &takes, feed.pace)?,
        of,
        reach,
        feed,
        step,
        Outcomes::mark,
    )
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
    let section = section(
        ["totals left", "totals right"][feed.game.first as usize],
        feed.game,
        of,
        feed.pace,
    );
    // A table that ended below the largest move has had another reach.
    let stored = section.take(|(own, mark, totals): (usize, Mark, Summary)| {
        let sound = totals.is_plausible()
            && mark.heaps == totals.heaps
            && mark.suits(stream.width(), reach);
        if own == reach {
            sound.then_some(Some((mark, totals)))
        } else {
            Some(None)
        }
    })?;
    if let Some((mark, totals)) = stored
        .flatten()
        .filter(|(mark, _)| feed.rows.is_none() && mark.heaps <= feed.left())
    {
        (stream, *feed.totals) = (stream.at(&mark), totals);
    }
    while feed.left() > 0 {
        let (result, heaps) = (step(&mut stream, feed), feed.totals.heaps);
        let ends = result.is_err() || feed.left() == 0;
        section.offer([reach as u64, heaps, 0], ends, || {
            (reach, mark(&stream, heaps), &*feed.totals)
        });
        result?;
    }
    Ok(())
}

/// The amounts that may be taken from heap `last`, ascending.
fn amounts<N: Number>(game: &HeapGame, last: u32, pace: &Pace) -> Result<Option<Vec<u32>>> {
    let (mut moves, heap, mut amounts) =
        (Moves::<N>::new(game), [N::from(last.into())], Vec::new());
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
    let (mut sieve, section) = (
        Sieve::new(amounts, game.normal.convention == Convention::Misere),
        section("sieve", game, Subject::Outcomes, pace),
    );
    let sound = |(heaps, losing): (u32, Vec<u32>)| {
        Sieve::may_resume(heaps, &losing).then_some((heaps, losing))
    };
    if let Some((heaps, losing)) = section.take(sound)? {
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
    const CHUNK: u32 = 1 << 16;
    for start in (0..heaps).step_by(CHUNK as usize) {
        let (own, later) = losing.split_at(losing.partition_point(|&heap| heap < start + CHUNK));
        let mut bits = [0u64; CHUNK as usize / 64];
        own.iter()
            .for_each(|heap| bits[(heap % CHUNK / 64) as usize] |= 1 << (heap % 64));
        feed.give(Chunk::Losing([&bits; 2], CHUNK.min(heaps - start) as usize))?;
        losing = later;
    }
    Ok(())
}
