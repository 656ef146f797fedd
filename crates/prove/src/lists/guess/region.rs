//! The values that play gives to *flags*: coordinates which only keep a note, such as a parity. A rule need not cover others.
//!
//! Random games are played from random lists. A coordinate that has a start value and stays small in them is taken for a flag,
//! and the region bounds it by the largest value that was seen.

use super::lists::ListMaker;
use crate::lists::whole_list;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Expr, Fold, Relation};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;

/// A coordinate that stays at or below this, while entries do not, is a flag.
const LARGEST_FLAG: i64 = 3;
/// Well above [`LARGEST_FLAG`], so that a coordinate which follows the entries is not taken for a flag.
const LARGEST_ENTRY: i64 = 12;
/// This runs before each guess, so the games are few and short, and each move is drawn from the first few.
const GAMES: usize = 200;
const LONGEST_LIST: usize = 8;
const MOVES_PER_GAME: usize = 30;
const OPTIONS_PER_MOVE: usize = 40;

/// The largest values that one coordinate has had.
#[derive(Clone, Copy, Default)]
struct Largest {
    beside_empty_list: i64,
    beside_other_lists: i64,
}

/// A condition that bounds each flag by what random play gave it. `None` if the game has no flags.
pub fn reached_in_play(book: &Rulebook, pace: &Pace) -> Result<Option<Cond>> {
    let coordinates = &book.game.normal.coordinates[1..];
    if coordinates
        .iter()
        .all(|coordinate| coordinate.start.is_none())
    {
        return Ok(None);
    }
    let mut bounds = Vec::new();
    for (coordinate, largest) in coordinates.iter().zip(largest_in_random_games(book, pace)?) {
        let is_small = largest.beside_empty_list.max(largest.beside_other_lists) <= LARGEST_FLAG;
        if coordinate.start.is_some() && is_small {
            bounds.push(bound_on_flag(book, &coordinate.name, largest));
        }
    }
    Ok(Cond::all(bounds))
}

/// Plays random games, and gives the largest values of each coordinate beside the list.
fn largest_in_random_games(book: &Rulebook, pace: &Pace) -> Result<Vec<Largest>> {
    let normal = &book.game.normal;
    let mut maker = ListMaker::new(book, None);
    let mut largest = vec![Largest::default(); normal.coordinates.len() - 1];
    for game in 0..GAMES {
        let Some(mut position) = random_start(&mut maker, game % (LONGEST_LIST + 1), pace)? else {
            continue;
        };
        let mut side = normal.sides()[game % normal.sides().len()];
        for _ in 0..MOVES_PER_GAME {
            for (largest, &number) in largest.iter_mut().zip(&position.numbers) {
                let record = if position.list.is_empty() {
                    &mut largest.beside_empty_list
                } else {
                    &mut largest.beside_other_lists
                };
                *record = number.max(*record);
            }
            let mut options = book.moves(&position, side, OPTIONS_PER_MOVE, pace, |_| true)?;
            if options.is_empty() {
                break;
            }
            position = options.swap_remove(maker.index_below(options.len()));
            side = normal.after(side);
        }
    }
    Ok(largest)
}

/// A random list, with the start value of each coordinate that has one and random values for the others, if that is a position.
fn random_start(maker: &mut ListMaker, length: usize, pace: &Pace) -> Result<Option<ListState>> {
    let list = maker.entries(length, LARGEST_ENTRY);
    let mut numbers = Vec::new();
    for coordinate in &maker.book.game.normal.coordinates[1..] {
        numbers.push(match coordinate.start {
            Some(_) => None,
            None => Some(maker.below(LARGEST_ENTRY)),
        });
    }
    maker.admitted(list, &numbers, pace)
}

/// That the flag is at most what was seen. A value that was seen only beside the empty list is allowed only there.
fn bound_on_flag(book: &Rulebook, name: &str, largest: Largest) -> Cond {
    let at_most = |bound: i64| Expr::name(name).is(Relation::Le, Expr::int(bound));
    let usual = at_most(largest.beside_other_lists);
    if largest.beside_empty_list <= largest.beside_other_lists {
        return usual;
    }
    let is_empty = Fold::Len
        .of(whole_list(book))
        .is(Relation::Eq, Expr::int(0));
    let when_empty = Cond::And(vec![is_empty, at_most(largest.beside_empty_list)]);
    Cond::Or(vec![usual, when_empty])
}
