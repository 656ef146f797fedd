//! Plays through the smallest positions before any other work, to bring out a loop or a fault in the rules.

use super::grid;
use super::search::Search;
use crate::search::whole::WholeSearch;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Int, Shape, Subject};
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::State;

/// The first look is taken before every question, so it covers few positions: no coordinate is above this,
const MAX_COORDINATE: u64 = 24;
/// and a game of several coordinates gets a smaller cube, of at most so many positions.
const MAX_POSITIONS: u64 = 700;

/// The positions that a question is about.
pub enum Starts<'a> {
    All,
    /// Each given coordinate lies from the first to the second.
    Between(&'a Int, &'a Int),
    Heaps(&'a mut dyn Iterator<Item = State>),
}

/// Fails if play from the smallest positions shows a loop or a fault that matters for `starts`.
///
/// For some positions only, a fault such as a division by zero is left to the search that meets it, and a loop is
/// let pass once it is shown that they cannot reach any.
pub fn look_for_faults(game: &HeapGame, starts: Starts, pace: &Pace) -> Result<()> {
    if game.shape != Shape::Other || !game.normal.open.is_empty() {
        return Ok(());
    }
    // With nim-values every move is followed. A partizan loop needs the players to alternate, so it keeps its rules.
    let played_game = if game.normal.partizan {
        game
    } else {
        game.in_normal_play()
    };
    let last = (1..=MAX_COORDINATE)
        .rfind(|last| (last + 1).saturating_pow(game.given_width() as u32) <= MAX_POSITIONS)
        .unwrap_or(1);
    let pace = pace.unsaved();
    let first_look = play_through(
        played_game,
        Starts::Between(&Int::ZERO, &last.into()),
        &pace.within(schedule::FAULTS),
    );
    match first_look {
        Err(error) if !error.is_final() => Ok(()),
        Err(error) if matches!(starts, Starts::All) || !error.is_local() => Err(error),
        Err(error) if error.is_endless() => {
            let played = play_through(played_game, starts, &pace.within(schedule::REACH_OF_LOOP));
            played.map_err(|replay_error| {
                if replay_error.is_final() {
                    replay_error
                } else {
                    error
                }
            })
        }
        _ => Ok(()),
    }
}

/// Solves the positions and throws the results away, for the sake of the errors.
fn play_through(game: &HeapGame, starts: Starts, pace: &Pace) -> Result<()> {
    let of = if game.normal.has_values() {
        Subject::Values
    } else {
        Subject::Outcomes
    };
    let too_many = || Error::undecided("these positions are too many to play through");
    match starts {
        Starts::All => Err(too_many()),
        Starts::Between(first, last) => {
            let end = |end: &Int| u32::try_from(end).map(u64::from).map_err(|_| too_many());
            grid::walk(
                game,
                of,
                &vec![0; game.given_width()],
                (end(first)?, end(last)?),
                pace,
                &mut |_| Ok(()),
            )
        }
        Starts::Heaps(heaps) => {
            let corner = vec![Int::ZERO; game.width()];
            let mut search = Search::new(game, of, &corner, pace)?;
            let mut whole_search = WholeSearch::new(game)?;
            for heap in heaps {
                pace.tick(16)?;
                if Search::covers(game) {
                    search.entry(of, &heap, pace)?
                } else {
                    grid::outcomes_of(&mut whole_search, heap, pace)?
                };
            }
            Ok(())
        }
    }
}
