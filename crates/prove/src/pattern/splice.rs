//! Mends a guess of the outcomes at a counter-example that lies beyond any table.
//!
//! The guess is right below the least counter-example. So the heaps from there on can be computed, with the guess
//! standing in for the table, and a period among them carries the guess on.

use super::automata::exported;
use super::sample::Progression;
use lastmove_base::pace::Pace;
use lastmove_check::{Automaton, Hypothesis, Int, Linear, Relation, Side, Space};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Each, Moves};
use lastmove_rules::number::Halt;
use lastmove_tables::heaps::entry::Entry;

const HEAPS: usize = 400;
const MAX_MOVES: usize = 64;

pub fn mend(
    game: &HeapGame,
    sets: &[Automaton],
    from: &Int,
    space: &Space,
    pace: &Pace,
) -> Option<Hypothesis> {
    let old = sets
        .iter()
        .map(|set| space.import(set, &[0]).ok())
        .collect::<Option<Vec<_>>>()?;
    let (mut moves, mut entries) = (Moves::<Int>::new(game), Vec::new());
    for heap in (0..HEAPS).map(|offset| [from + offset]) {
        let mut outcome = |side| {
            let (next, mut wins, mut count) = (game.normal.after(side), false, 0);
            let note = |option: &[Int], _: &Int| {
                wins |= match option.first().map(|heap| usize::try_from(heap - from)) {
                    None => game.normal.convention.without_move().is_lost(),
                    Some(Ok(offset)) => {
                        Entry::outcome(entries.get(offset).ok_or(Halt::Done)?, next).is_lost()
                    }
                    Some(Err(_)) => old[next as usize].accepts(&[space.digits.write(&option[0])]),
                };
                count += 1;
                if count <= MAX_MOVES {
                    Ok(())
                } else {
                    Err(Halt::Done)
                }
            };
            let moved = moves
                .generate(&heap, side, pace, &mut Each(pace, note))
                .ok()?;
            Some(game.normal.convention.outcome(moved, wins))
        };
        let entry = Entry::Outcomes([
            outcome(Side::Left)?,
            outcome(game.normal.after(Side::Left))?,
        ]);
        entries.push(entry);
    }
    let Progression { cycle, start, .. } = Progression::of(&entries)?;
    let offset = Space::form(0).plus(-from, &Linear::number(1));
    let splice = |(&side, old)| {
        let later = space.apply(
            &space.periodic(0, cycle, |heap| {
                start[heap as usize].outcome(side).is_lost()
            })?,
            &[0],
            std::slice::from_ref(&offset),
        )?;
        space
            .or(
                &later,
                &space.and(
                    old,
                    &space.compare(&offset, Relation::Lt, &Linear::default())?,
                )?,
            )
            .map(|set| exported(&set))
    };
    game.normal
        .sides()
        .iter()
        .zip(&old)
        .map(splice)
        .map(std::result::Result::ok)
        .collect::<Option<_>>()
        .map(Hypothesis::Losing)
}
