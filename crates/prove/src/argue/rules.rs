//! What the guessers read from a game's rules: the constants in them, and the options that they give.

use super::tidy::{moduli_of, parts_of};
use lastmove_base::pace::Pace;
use lastmove_check::{Clause, Expr, HeapRules, Side};
use lastmove_rules::heaps::moves::{Each, Moves};
use lastmove_rules::term::Term;
use std::ops::Range;

/// The constants that could set a period. A sample of a few thousand points cannot show several periods of a larger one.
const PERIOD_CONSTANTS: Range<i64> = 1..400;
/// Charged for each position whose options are listed, so that the clock is also read where there are none.
const STEPS_A_POSITION: u64 = 512;

/// The constants of the rules that could set a period.
pub fn constants(game: &HeapRules) -> Vec<i64> {
    let mut exprs: Vec<&Expr> = Vec::new();
    for (_, rule) in &game.moves {
        exprs.extend(rule.clauses.iter().flat_map(Clause::exprs));
        exprs.extend(rule.target.plain_states().into_iter().flatten().flatten());
    }
    parts_of(&exprs, |part| part.constant().is_some())
        .iter()
        .filter_map(|part| i64::try_from(part.constant()?).ok())
        .filter(|constant| PERIOD_CONSTANTS.contains(constant))
        .collect()
}

/// The constants by which the clauses of the rules take remainders.
pub fn moduli_of_rules(game: &HeapRules) -> Vec<i64> {
    let clauses = game.moves.iter().flat_map(|(_, rule)| &rule.clauses);
    moduli_of(&Vec::from_iter(clauses.flat_map(Clause::exprs)))
}

/// For each of the game's moves that the side may make, the index of the rule that it comes from.
pub fn rules_of_side(game: &HeapRules, side: Side) -> impl Iterator<Item = usize> {
    game.moves
        .iter()
        .filter(move |(_, rule)| rule.side != Some(side.other()))
        .map(|(index, _)| *index)
}

/// Hands over the coordinates of what each move leaves, one heap after the other. Returns whether there is a move, or
/// `None` if the moves cannot be worked out in time, or at all.
pub fn each_option(
    moves: &mut Moves<i64>,
    point: &[i64],
    side: Side,
    pace: &Pace,
    mut receive: impl FnMut(&[i64]),
) -> Option<bool> {
    let mut sink = Each(pace, |heaps: &[i64], _: &i64| {
        receive(heaps);
        Ok(())
    });
    pace.tick(STEPS_A_POSITION).ok()?;
    moves.generate(point, side, pace, &mut sink).ok()
}

/// The XOR of a term over the heaps that a move leaves, each of `width` coordinates.
pub fn xor_over(term: &Term<i64>, heaps: &[i64], width: usize) -> Option<i64> {
    let mut xor = 0;
    for heap in heaps.chunks(width) {
        xor ^= term.value(heap).ok()?;
    }
    Some(xor)
}
