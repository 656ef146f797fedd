//! Scoring games in which each move takes a fixed number of entries from the ends of a row.
//!
//! If each score is one number for the front plus one for the back, all slices of a length are done at once, in vectors.

use super::resume::by_lengths;
use crate::search::payoffs::Payoff;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Binder, Expr, Fold, Linear, List, ListMove, Side};
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::rulebook::Rulebook;
use std::ops::Range;

/// A rule that takes so many entries. From the slice `i..j` it scores `by_start[i] + by_end[j]`.
struct Nibble {
    front: usize,
    taken: usize,
    by_start: Vec<i64>,
    by_end: Vec<i64>,
}

/// How many entries it takes from the front, and in all.
fn shape(rule: &ListMove, kept: &Range<usize>) -> Option<(usize, usize)> {
    let pattern = rule
        .pattern
        .as_ref()
        .filter(|_| rule.clauses.is_empty() && kept.len() == 1)?;
    let is_of = |part: &Expr, end: &[Binder]| {
        !part.has_name(&|name| end.iter().all(|own| own.name != name))
    };
    let mut atom = |part: &Expr| {
        let is_additive = matches!(part, Expr::Fold(Fold::Sum | Fold::Len, list) if matches!(**list, List::Name(_)));
        let is_of_one_end =
            is_of(part, &pattern[..kept.start]) || is_of(part, &pattern[kept.end..]);
        (part.constant().is_none() && (is_additive || is_of_one_end))
            .then(|| Linear::name(&part.to_string()))
    };
    rule.score
        .iter()
        .try_for_each(|score| Linear::read(score, &mut atom).map(drop))?;
    let fits = pattern
        .iter()
        .enumerate()
        .all(|(at, own)| own.is_stretch == (at == kept.start));
    (fits && pattern.len() > 1).then_some((kept.start, pattern.len() - 1))
}

fn nibbles(book: &Rulebook, frame: &mut Workspace, pace: &Pace) -> Option<Vec<Nibble>> {
    let (whole, mut all) = (frame.store.len(), Vec::new());
    for (rule, recipe) in book.game.normal.moves.iter().zip(&book.recipes) {
        let (front, taken) = shape(rule, recipe.kept.as_ref()?)?;
        all.push(Nibble {
            front,
            taken,
            by_start: vec![0; whole + 1],
            by_end: vec![0; whole + 1],
        });
    }
    // No sum of scores then leaves 64 bits.
    let is_small = |score: i64| score.unsigned_abs() < (1 << 58) / (whole as u64 + 1);
    for at in 0..=whole {
        for (part, is_start) in [(at..whole, true), (0..at, false)] {
            frame.set_list(0, part);
            let mut fits = true;
            let flow = book.each_move(frame, Side::Left, pace, &mut |own| {
                let nibble = &mut all[own.rule];
                fits &= is_small(own.score);
                if is_start {
                    nibble.by_start[at] = own.score
                } else {
                    nibble.by_end[at] = own.score.wrapping_sub(nibble.by_start[0])
                }
                Ok(())
            });
            flow.ok().filter(|()| fits)?;
        }
    }
    Some(all)
}

/// Whether the players share out the entries, so that their totals follow from the margin.
fn are_shared_out(all: &[Nibble], sums: &[i128]) -> bool {
    let whole = sums.len() - 1;
    let takes = |own: &Nibble, start: usize, end: usize| {
        let gone =
            sums[end] - sums[start] - (sums[end + own.front - own.taken] - sums[start + own.front]);
        gone == (own.by_start[start] + own.by_end[end]).into()
    };
    let always = |own: &Nibble| {
        (own.taken..=whole).all(|length| takes(own, 0, length) && takes(own, whole - length, whole))
    };
    all.iter().any(|own| own.taken == 1) && all.iter().all(always)
}

/// Gives `put` the whole row and what one move leaves of it. `false` for a game of another kind.
pub fn fill(
    book: &Rulebook,
    frame: &mut Workspace,
    pace: &Pace,
    mut put: impl FnMut(Range<usize>, Payoff),
) -> Result<bool> {
    let suits =
        book.game.is_scored && !book.game.normal.partizan && book.game.normal.domain.is_none();
    let Some(all) = suits.then(|| nibbles(book, frame, pace)).flatten() else {
        return pace.check().map(|()| false);
    };
    let (whole, is_shared) = (frame.store.len(), are_shared_out(&all, &frame.sums));
    let kept = all.iter().map(|own| own.taken).max().unwrap_or(0) + 1;
    // For each recent length: the margins, and the points of both players together.
    let mut rows = vec![[vec![0i64; whole + 1], vec![0; whole + 1]]; kept];
    by_lengths(
        "ends",
        &frame.store[..whole],
        &mut rows,
        pace,
        |rows, length| {
            pace.tick(((whole + 1 - length) * all.len()) as u64 / 8)?;
            let (count, [mut margins, mut pots]) =
                (whole + 1 - length, std::mem::take(&mut rows[length % kept]));
            for (index, own) in all.iter().filter(|own| own.taken <= length).enumerate() {
                let [next_margins, next_pots] = rows[(length - own.taken) % kept]
                    .each_ref()
                    .map(|row| &row[own.front..][..count]);
                let scores = own.by_start[..count]
                    .iter()
                    .zip(&own.by_end[length..])
                    .map(|(start, end)| start + end);
                let options = scores.zip(next_margins);
                pace.backend.compiled(
                    #[inline(always)]
                    || match (is_shared, index) {
                        (true, 0) => margins
                            .iter_mut()
                            .zip(options)
                            .for_each(|(best, (score, next))| *best = score - next),
                        (true, _) => margins
                            .iter_mut()
                            .zip(options)
                            .for_each(|(best, (score, next))| *best = (score - next).max(*best)),
                        (false, _) => {
                            for ((margin, pot), ((score, next), next_pot)) in margins
                                .iter_mut()
                                .zip(&mut pots)
                                .zip(options.zip(next_pots))
                            {
                                let own = (score - next, score + next_pot);
                                let is_better = (index == 0)
                                    | (own.0 > *margin)
                                    | ((own.0 == *margin) & (own.1 > *pot));
                                (*margin, *pot) = if is_better { own } else { (*margin, *pot) };
                            }
                        }
                    },
                );
            }
            rows[length % kept] = [margins, pots];
            Ok(true)
        },
    )?;
    for length in (whole + 1).saturating_sub(kept)..=whole {
        let [margins, pots] = &rows[length % kept];
        for start in 0..=whole - length {
            let pot = if is_shared {
                (frame.sums[start + length] - frame.sums[start]) as i64
            } else {
                pots[start]
            };
            put(
                start..start + length,
                Payoff {
                    margin: margins[start],
                    total: (pot + margins[start]) / 2,
                },
            );
        }
    }
    Ok(true)
}
