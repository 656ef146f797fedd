//! Walks through all positions inside a box, with the general search.

use super::feed::Chunk;
use super::row::{RowVisitor, TableRow};
use super::search::Search;
use crate::heaps::entry::Entry;
use crate::search::whole::WholeSearch;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Outcome, Side, Subject};
use lastmove_kernels::Values;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::position::Position;
use lastmove_rules::validator::Validator;
use lastmove_syntax::position::State;
use smallvec::SmallVec;

/// In a table, play that is so much longer than the table is large has run away from it.
const MAX_DEPTH: usize = 1 << 20;
/// About how many positions are handed over at a time.
const ROW: usize = 512;

/// Moves to the next point of the cube from `first` to `last`, the first coordinate fastest.
pub fn next_point(point: &mut [i64], first: i64, last: i64) -> bool {
    for coordinate in point {
        *coordinate = if *coordinate < last {
            *coordinate + 1
        } else {
            first
        };
        if *coordinate > first {
            return true;
        }
    }
    false
}

/// Where a point comes in a cube of this side, the first coordinate fastest.
pub fn index(point: &[i64], side: usize) -> usize {
    point.iter().rfold(0, |index, &x| index * side + x as usize)
}

/// Who wins one heap, by a search over whole positions.
pub(super) fn outcomes_of(search: &mut WholeSearch, heap: State, pace: &Pace) -> Result<Entry> {
    let position = Position::of(heap);
    let left = search.payoff(&position, Side::Left, pace)?;
    let right = search.payoff(&position, search.rules.setup.after(Side::Left), pace)?;
    Ok(Entry::Outcomes(
        [left, right].map(|payoff| Outcome::lost_if(payoff.is_lost())),
    ))
}

/// A rough bound on the states of the positions whose first so many coordinates go up to `last`.
fn corner(validator: &Validator, game: &HeapGame, last: u64, numbers: usize) -> State {
    let state = validator
        .complete(&vec![last.into(); numbers])
        .ok()
        .flatten();
    state.unwrap_or_else(|| State::from_elem(last.into(), game.width()))
}

/// Visits each position whose given coordinates lie from `first` to `last`, but for those that come before `start`. The others
/// get start values.
pub fn walk(
    game: &HeapGame,
    of: Subject,
    start: &[i64],
    (first, last): (u64, u64),
    pace: &Pace,
    visit: RowVisitor,
) -> Result<()> {
    let (validator, numbers) = (Validator::new(game, "")?, start.len());
    let volume = (0..numbers).fold(1u128, |volume, _| {
        volume.saturating_mul(u128::from(last) + 1)
    });
    pace.fit(volume.saturating_mul(6 * game.normal.sides().len() as u128))
        .map_err(|error| error.after(format!("no table to {last} was made")))?;
    let corner = corner(&validator, game, last, numbers);
    let mut search =
        Search::new(game, of, &corner, pace)?.within_depth(MAX_DEPTH + volume as usize);
    walk_with(&mut search, game, of, start, (first, last), pace, visit)
}

/// The same, with a search that may know some of them already.
pub fn walk_with(
    search: &mut Search,
    game: &HeapGame,
    of: Subject,
    start: &[i64],
    (first, last): (u64, u64),
    pace: &Pace,
    visit: RowVisitor,
) -> Result<()> {
    let (validator, numbers) = (Validator::new(game, "")?, start.len());
    let mut whole = if Search::covers(game) {
        None
    } else {
        Some(WholeSearch::new(game)?)
    };
    let plain = numbers == game.width()
        && whole.is_none()
        && (game.normal.domain.is_none() || validator.holds_run(&first.into(), &last.into()));
    let (first, last, mut point) = (first as i64, last as i64, start.to_vec());
    if let Some(place) = point.iter().rposition(|&own| own < first) {
        point[..=place].fill(first);
    }
    let (mut more, mut numbers) = (first <= last, vec![Vec::new(); game.normal.sides().len()]);
    while more {
        let (head, mut result) = (point[0], Ok(()));
        if plain {
            while result.is_ok() && numbers[0].len() < ROW && point[0] <= last {
                result = search.run(
                    &point,
                    (last - point[0]).min(ROW as i64) as usize + 1,
                    &mut numbers,
                    pace,
                );
                point[0] = head + numbers[0].len() as i64;
            }
        } else if let Some(state) = validator.complete(
            &point
                .iter()
                .map(|&x| x.into())
                .collect::<SmallVec<[Int; 4]>>(),
        )? {
            let entry = match &mut whole {
                None => search.entry(of, &state, pace)?,
                Some(whole) => outcomes_of(whole, state, pace)?,
            };
            numbers
                .iter_mut()
                .zip(game.normal.sides())
                .for_each(|(numbers, &side)| numbers.push(entry.number(side)));
        } else {
            pace.tick(64)?;
        }
        // What was done before an error is handed over too.
        point[0] = head;
        hand_over(&point, &numbers, visit)?;
        result?;
        point[0] += (numbers[0].len() as i64 - 1).max(0);
        numbers.iter_mut().for_each(Vec::clear);
        more = next_point(&mut point, first, last);
    }
    Ok(())
}

/// `numbers` has, for each side, the nim-values or anything that is 0 exactly where that side loses.
fn hand_over(point: &[i64], numbers: &[Vec<u32>], visit: RowVisitor) -> Result<()> {
    let lost = |numbers: &[u32]| -> SmallVec<[u64; 16]> {
        numbers
            .chunks(64)
            .map(|word| {
                word.iter()
                    .rfold(0, |bits, &number| bits << 1 | u64::from(number == 0))
            })
            .collect()
    };
    match numbers {
        [left, right] => visit(TableRow {
            point,
            chunk: Chunk::Losing([&lost(left), &lost(right)], left.len()),
            skipped: 0,
        }),
        _ => visit(TableRow {
            point,
            chunk: Chunk::Values(Values::U32(&numbers[0])),
            skipped: 0,
        }),
    }
}
