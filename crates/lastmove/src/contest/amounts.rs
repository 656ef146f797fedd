//! `{take}` is how many stones a winning move removes, so it has no meaning where a move may remove none.

use super::setting::Setting;
use super::template::Segment;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::moves::{Each, Moves};
use crate::rules::number::Halt;
use crate::rules::position::{Position, Validator};
use crate::rules::words::brief;
use crate::schedule;
use crate::solve::oracle::parts;
use crate::syntax::position::Part;
use lastmove_check::Int;

/// About so many of the smallest positions are looked at. Any later move that removes nothing is refused once it wins.
const SAMPLE: u64 = 300;

pub fn no_amount(before: &Position, after: &Position) -> Error {
    let (before, after) = (brief(&before.to_string()), brief(&after.to_string()));
    Error::input(format!(
        "in the template: the move from {before} to {after} removes no stones, so {{take}} cannot name it; \
         write {{move}} for the position after a winning move"
    ))
}

/// Refuses a template with `{take}` if a small position has a move that removes no stones.
pub fn require_amounts(game: &Game, setting: &Setting, pace: &Pace) -> Result<()> {
    if !setting.prints(&Segment::Take) || game.only_takes() {
        return Ok(());
    }
    let Some(game) = game.example(&setting.layout.set_names(game)) else { return Ok(()) };
    let pace = pace.within(schedule::FAULTS);
    let last = (1..=SAMPLE).rfind(|last| last.saturating_pow(game.given_width() as u32) <= SAMPLE).unwrap_or(1);
    let mut moves = Moves::<Int>::new(&game);
    let mut found = None;
    // A fault in the rules, or the end of the time, is left to the work that follows.
    let _ = Validator::new(&game, "")?.each_between(&Int::ZERO, &last.into(), &pace, |state| {
        let before = Position(vec![Part::one(state.clone())]);
        let mut look = |heaps: &[Int], copies: &Int| {
            let after = Position(parts(heaps, copies, state.len()));
            // A move from a heap to itself is a loop, and such a heap is never asked about.
            if found.is_none() && after != before && game.stones(&after.0) >= game.stones(&before.0) {
                found = Some(no_amount(&before, &after));
            }
            if found.is_some() { Err(Halt::Done) } else { Ok(()) }
        };
        let _ = moves.generate(&state, game.first, &pace, &mut Each(&pace, &mut look));
        Ok(())
    });
    found.map_or(Ok(()), Err)
}
