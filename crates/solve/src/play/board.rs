//! How a game is laid out for a player. That is judged from the moves of a few positions, and stays the same for a whole game.

use super::edits::{Edit, edits};
use lastmove_base::pace::Pace;
use lastmove_check::Int;
use lastmove_rules::kinds::AnyGame;
use lastmove_syntax::position::State;
use std::collections::BTreeSet;

/// A list with these entries shows what kind of moves a game has, even if the one in play does not.
const TYPICAL_ENTRIES: [u8; 4] = [1, 2, 3, 4];
/// So many moves of a position are looked at.
const PROBED: usize = 60;
/// A heap of this size, with each of those limits, shows whether a number is the most that may be taken.
const TYPICAL_HEAP: u8 = 9;
const TYPICAL_LIMITS: [u8; 2] = [3, 5];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Board {
    Stones,
    /// One heap, and a second number that is the most that may be taken, as in Fibonacci nim.
    Limited,
    /// Each move removes whole entries of a list.
    Coins,
    /// Each move takes stones from an entry of a row one place towards the floor.
    Stairs {
        falls_left: bool,
        /// The floor is the entry at that end. Otherwise stones leave the game from there.
        has_floor: bool,
    },
}

/// What the first moves of both players leave. A move that leaves several parts, or none, gives an empty state.
fn options(game: &AnyGame, state: &[Int], pace: &Pace) -> Vec<State> {
    let mut found = Vec::new();
    for &side in game.setup.sides() {
        let wanted = found.len() + PROBED;
        // A fault in the rules is reported when play meets it.
        let _ = game.generator().and_then(|mut generator| {
            generator.each(state, side, pace, &mut |option| {
                found.push(match Vec::from_iter(option.states())[..] {
                    [only] => only.into(),
                    _ => State::new(),
                });
                Ok(found.len() < wanted)
            })
        });
    }
    found
}

impl Board {
    pub fn of(game: &AnyGame, start: &State, pace: &Pace) -> Board {
        if game.has_list() {
            return Board::of_list(game, start, pace);
        }
        let has_limit = |limit: u8| {
            let after = options(game, &[TYPICAL_HEAP.into(), limit.into()], pace);
            let heaps = BTreeSet::from_iter(after.iter().map(|state| state.first().cloned()));
            heaps
                .into_iter()
                .eq((TYPICAL_HEAP - limit..TYPICAL_HEAP).map(|heap| Some(heap.into())))
        };
        if game.takes_stones()
            && game.width() == 2
            && game.given().eq([0])
            && TYPICAL_LIMITS.into_iter().all(has_limit)
        {
            return Board::Limited;
        }
        Board::Stones
    }

    fn of_list(game: &AnyGame, start: &State, pace: &Pace) -> Board {
        let first = game.numbers().len();
        let typical = State::from_iter(
            start[..first]
                .iter()
                .cloned()
                .chain(TYPICAL_ENTRIES.map(Int::from)),
        );
        let mut states = vec![start];
        if game.position(&game.state_text(&typical), pace).is_ok() {
            states.push(&typical);
        }
        // Each edit, with the index of the last entry of its list.
        let mut seen = Vec::new();
        for state in states {
            for after in options(game, state, pace) {
                let edit = if after.len() < first {
                    None
                } else {
                    edits(game, state, &after).into_iter().next()
                };
                let Some(edit) = edit else {
                    return Board::Stones;
                };
                seen.push((edit, state.len() - 1));
            }
        }
        if !seen.is_empty()
            && seen
                .iter()
                .all(|(edit, _)| matches!(edit, Edit::Removes(_)))
        {
            return Board::Coins;
        }
        let goes_down = |falls_left: bool| {
            seen.iter().all(|(edit, last)| match edit {
                Edit::Shifts { from, to, .. } => {
                    from.abs_diff(*to) == 1 && (to < from) == falls_left
                }
                Edit::Lowers(falls) => {
                    matches!(falls[..], [(at, _)] if at == if falls_left { first } else { *last })
                }
                Edit::Removes(_) => false,
            })
        };
        let has_shift = seen
            .iter()
            .any(|(edit, _)| matches!(edit, Edit::Shifts { .. }));
        match [true, false]
            .into_iter()
            .find(|&falls_left| has_shift && goes_down(falls_left))
        {
            Some(falls_left) => Board::Stairs {
                falls_left,
                has_floor: !seen.iter().any(|(edit, _)| matches!(edit, Edit::Lowers(_))),
            },
            None => Board::Stones,
        }
    }

    /// How many steps above the floor an entry lies, given its place among so many. Off the stairs it is 0.
    pub fn level(self, place: usize, entries: usize) -> usize {
        let Board::Stairs {
            falls_left,
            has_floor,
        } = self
        else {
            return 0;
        };
        let from_the_end = if falls_left {
            place
        } else {
            entries - 1 - place
        };
        from_the_end + usize::from(!has_floor)
    }

    /// What the page calls it.
    pub fn name(self) -> &'static str {
        match self {
            Board::Stones | Board::Limited => "stones",
            Board::Coins => "coins",
            Board::Stairs { .. } => "stairs",
        }
    }
}
