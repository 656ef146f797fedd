//! Shows that a game ends from every position, without solving it.

use crate::heaps::HeapGame;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Bound, Digits, GameFormulas, Rank, Scope, Shape, Space, measure_fails};

/// Whether each heap that a move leaves is sure to have a smaller sum of coordinates.
pub fn surely_ends(game: &HeapGame, pace: &Pace) -> bool {
    let sum = [Rank::Weights([vec![1; game.width()], vec![0]].concat())];
    let sum_always_falls = |space: &Space| {
        let board = GameFormulas::new(&game.normal, space.meter)?;
        let fails =
            measure_fails(&board, &sum, space.meter)?.and(board.position.of(&game.normal.here()));
        Ok(space
            .formula(&Scope::of(&game.normal.names()), &fails, Bound::Upper)?
            .is_empty())
    };
    if game.shape != Shape::Other || game.is_subtraction() {
        return true;
    }
    pace.within(schedule::ENDING)
        .in_space(Digits::Base(2), sum_always_falls)
        == Ok(true)
}
