//! `{take}` is how many stones a winning move removes, so it has no meaning where a move may remove none.

use super::setting::Setting;
use super::template::Segment;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::Int;
use lastmove_rules::completer::Points;
use lastmove_rules::game::Game;
use lastmove_rules::position::Position;
use lastmove_rules::ruleset::Ruleset;
use lastmove_rules::words::brief;

/// About so many of the smallest positions are looked at. Any later move that removes nothing is refused once it wins.
const SAMPLE: u64 = 300;

/// The error for a move that `{take}` cannot name.
pub fn no_amount(rules: &dyn Ruleset, before: &Position, after: &Position) -> Error {
    let before = brief(&rules.text(before));
    let after = brief(&rules.text(after));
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
    let Some(game) = game.example(&setting.layout.set_names(game)) else {
        return Ok(());
    };
    let pace = pace.within(schedule::FAULTS);
    // With several coordinates, each runs less far.
    let last = (1..=SAMPLE)
        .rfind(|last| last.saturating_pow(game.given_width() as u32) <= SAMPLE)
        .unwrap_or(1);
    let mut generator = game.generator()?;
    let mut refusal = None;
    // A fault in the rules, or the end of the time, is left to the work that follows.
    let _ = Points::new(&*game)?.each_between(&Int::ZERO, &last.into(), &pace, |state| {
        let before = Position::of(state.clone());
        let _ = generator.each(&state, game.first, &pace, &mut |option| {
            let after = Position(option.parts());
            // A move from a heap to itself is a loop, and such a heap is never asked about.
            if refusal.is_none()
                && after != before
                && game.stones(&after.0) >= game.stones(&before.0)
            {
                refusal = Some(no_amount(&*game, &before, &after));
            }
            Ok(refusal.is_none())
        });
        Ok(())
    });
    refusal.map_or(Ok(()), Err)
}
