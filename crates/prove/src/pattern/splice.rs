//! Mends a guess of the outcomes at a counter-example that lies beyond any table.
//!
//! The guess is right below the least counter-example. So the heaps from there on can be computed, with the guess
//! standing in for the table, and a period among them carries the guess on.

use super::automata::exported;
use super::sample::Progression;
use lastmove_base::pace::Pace;
use lastmove_check::{
    Automaton, Dfa, Hypothesis, Int, Linear, Outcome, Rejection, Relation, Side, Space,
};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Each, Moves};
use lastmove_rules::number::Halt;
use lastmove_tables::heaps::entry::Entry;

/// So many heaps are computed, which shows a period that ends within a third of them.
const HEAPS: usize = 400;
/// A heap with more moves ends the attempt. A far heap may have about as many moves as stones.
const MAX_MOVES: usize = 64;

/// The outcomes from a counter-example on, as far as they have been computed.
struct Continuation<'a> {
    game: &'a HeapGame,
    space: &'a Space<'a>,
    /// For each side, the heaps that it loses by the old guess.
    guessed: &'a [Dfa],
    from: &'a Int,
    entries: Vec<Entry>,
}

/// A guess that has the losing `sets` below the heap `from`, and a period from there on. `None` if no period shows.
pub fn mend(
    game: &HeapGame,
    sets: &[Automaton],
    from: &Int,
    space: &Space,
    pace: &Pace,
) -> Option<Hypothesis> {
    let guessed = sets
        .iter()
        .map(|set| space.import(set, &[0]).ok())
        .collect::<Option<Vec<_>>>()?;
    let mut continuation = Continuation {
        game,
        space,
        guessed: &guessed,
        from,
        entries: Vec::new(),
    };
    let mut moves = Moves::<Int>::new(game);
    for _ in 0..HEAPS {
        let left = continuation.next_outcome(&mut moves, Side::Left, pace)?;
        let other = continuation.next_outcome(&mut moves, game.normal.after(Side::Left), pace)?;
        continuation.entries.push(Entry::Outcomes([left, other]));
    }
    let progression = Progression::of(&continuation.entries)?;
    let mut mended = Vec::new();
    for (&side, old) in game.normal.sides().iter().zip(&guessed) {
        mended.push(spliced(old, from, &progression, side, space).ok()?);
    }
    Some(Hypothesis::Losing(mended))
}

impl Continuation<'_> {
    /// The outcome for this side of the first heap that has no entry yet. `None` if it has too many moves, or one upwards.
    fn next_outcome(&self, moves: &mut Moves<Int>, side: Side, pace: &Pace) -> Option<Outcome> {
        let normal = &self.game.normal;
        let heap = self.from + self.entries.len();
        let mut wins = false;
        let mut count = 0;
        let note = |option: &[Int], _: &Int| {
            wins |= self.is_lost(option, normal.after(side)).ok_or(Halt::Done)?;
            count += 1;
            if count > MAX_MOVES {
                return Err(Halt::Done);
            }
            Ok(())
        };
        let has_move = moves
            .generate(&[heap], side, pace, &mut Each(pace, note))
            .ok()?;
        Some(normal.convention.outcome(has_move, wins))
    }

    /// Whether this side loses an option of one heap or none. `None` if that heap has not been computed yet.
    fn is_lost(&self, option: &[Int], side: Side) -> Option<bool> {
        let Some(heap) = option.first() else {
            return Some(self.game.normal.convention.without_move().is_lost());
        };
        match usize::try_from(heap - self.from) {
            Ok(offset) => Some(self.entries.get(offset)?.outcome(side).is_lost()),
            Err(_) => Some(self.guessed[side as usize].accepts(&[self.space.digits.write(heap)])),
        }
    }
}

/// The heaps that `side` loses: those of `old` below `from`, and those of the progression, counted from there, above.
fn spliced(
    old: &Dfa,
    from: &Int,
    progression: &Progression,
    side: Side,
    space: &Space,
) -> Result<Automaton, Rejection> {
    let offset = Space::form(0).plus(-from, &Linear::number(1));
    let lost_offsets = space.periodic(0, progression.cycle, |heap| {
        progression.start[heap as usize].outcome(side).is_lost()
    })?;
    let later = space.apply(&lost_offsets, &[0], std::slice::from_ref(&offset))?;
    let is_below = space.compare(&offset, Relation::Lt, &Linear::default())?;
    let earlier = space.and(old, &is_below)?;
    Ok(exported(&space.or(&later, &earlier)?))
}
