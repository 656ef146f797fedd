//! Walks through all positions inside a box, with the general search.

use super::entry::Entry;
use super::feed::Chunk;
use super::row::{RowVisitor, TableRow};
use super::search::Search;
use crate::search::whole::WholeSearch;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Outcome, Side, Subject};
use lastmove_kernels::Values;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::number::to_ints;
use lastmove_rules::position::Position;
use lastmove_rules::validator::Validator;
use lastmove_syntax::position::State;
use smallvec::SmallVec;

/// In a table, play that is so much longer than the table is large has run away from it.
const MAX_DEPTH: usize = 1 << 20;
/// About how many positions are handed over at a time: as many as one batch of the search settles.
const ROW: usize = 512;

/// Moves to the next point of the cube from `first` to `last`, the first coordinate fastest. `false` after the last.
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
    point
        .iter()
        .rfold(0, |index, &coordinate| index * side + coordinate as usize)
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
    let validator = Validator::new(game, "")?;
    let numbers = start.len();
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

/// As [`walk`], with a search that may know some of the positions already.
pub fn walk_with(
    search: &mut Search,
    game: &HeapGame,
    of: Subject,
    start: &[i64],
    (first, last): (u64, u64),
    pace: &Pace,
    visit: RowVisitor,
) -> Result<()> {
    let validator = Validator::new(game, "")?;
    let mut whole_search = if Search::covers(game) {
        None
    } else {
        Some(WholeSearch::new(game)?)
    };
    // Runs need every point to be a position as it stands.
    let goes_by_runs = start.len() == game.width()
        && whole_search.is_none()
        && (game.normal.domain.is_none() || validator.holds_run(&first.into(), &last.into()));
    let first = first as i64;
    let last = last as i64;
    let mut point = start.to_vec();
    if let Some(place) = point.iter().rposition(|&coordinate| coordinate < first) {
        point[..=place].fill(first);
    }
    let mut numbers = vec![Vec::new(); game.normal.sides().len()];
    let mut has_more = first <= last;
    while has_more {
        let mut result = Ok(());
        if goes_by_runs {
            result = solve_row(search, &mut point, last, &mut numbers, pace);
        } else if let Some(state) = validator.complete(&to_ints::<_, SmallVec<[Int; 4]>>(&point))? {
            let entry = match &mut whole_search {
                None => search.entry(of, &state, pace)?,
                Some(whole_search) => outcomes_of(whole_search, state, pace)?,
            };
            for (numbers, &side) in numbers.iter_mut().zip(game.normal.sides()) {
                numbers.push(entry.number(side));
            }
        } else {
            pace.tick(64)?;
        }
        // What was done before an error is handed over too.
        hand_over(&point, &numbers, visit)?;
        result?;
        point[0] += (numbers[0].len() as i64 - 1).max(0);
        numbers.iter_mut().for_each(Vec::clear);
        has_more = next_point(&mut point, first, last);
    }
    Ok(())
}

/// Fills `numbers` for about [`ROW`] positions from `point` on, up to the first coordinate `last`. `point` ends as it began.
fn solve_row(
    search: &mut Search,
    point: &mut [i64],
    last: i64,
    numbers: &mut [Vec<u32>],
    pace: &Pace,
) -> Result<()> {
    let row_start = point[0];
    let mut result = Ok(());
    while result.is_ok() && numbers[0].len() < ROW && point[0] <= last {
        let most = (last - point[0]).min(ROW as i64) as usize + 1;
        result = search.run(point, most, numbers, pace);
        point[0] = row_start + numbers[0].len() as i64;
    }
    point[0] = row_start;
    result
}

/// Visits one row. `numbers` has, for each side, the nim-values or anything that is 0 exactly where that side loses.
fn hand_over(point: &[i64], numbers: &[Vec<u32>], visit: RowVisitor) -> Result<()> {
    let [left, right] = numbers else {
        return visit(TableRow::whole(
            point,
            Chunk::Values(Values::U32(&numbers[0])),
        ));
    };
    let losing = [zero_bits(left), zero_bits(right)];
    visit(TableRow::whole(
        point,
        Chunk::Losing([&losing[0], &losing[1]], left.len()),
    ))
}

/// A bit for each number, which is set if the number is 0.
fn zero_bits(numbers: &[u32]) -> SmallVec<[u64; 16]> {
    let word = |numbers: &[u32]| {
        numbers
            .iter()
            .rfold(0, |bits, &number| bits << 1 | u64::from(number == 0))
    };
    numbers.chunks(64).map(word).collect()
}
