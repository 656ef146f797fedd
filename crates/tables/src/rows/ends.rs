//! Scoring games in which each move takes a fixed number of entries from the ends of a row.
//!
//! If each score is one number for the front plus one for the back, all slices of a length are done at once, in vectors.
//! A slice's *margin* is what the player to move gains over the other, and its *pot* is the points of both together. The
//! best move has the largest margin, and among those the largest pot.

use super::resume::by_lengths;
use crate::search::payoffs::Payoff;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Binder, Expr, Fold, Linear, List, ListMove, Side};
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::rulebook::Rulebook;
use std::ops::Range;

/// While the row's length times each score stays below this, no sum of scores leaves 64 bits.
const MAX_TOTAL: u64 = 1 << 58;

/// A rule that takes entries from the ends. From the slice `i..j` it scores `by_start[i] + by_end[j]`.
struct EndMove {
    /// How many entries it takes from the front.
    front: usize,
    /// How many it takes in all.
    taken: usize,
    by_start: Vec<i64>,
    by_end: Vec<i64>,
}

/// The margins and the pots of the slices of one length, by their start.
type Layer = [Vec<i64>; 2];

impl EndMove {
    /// The rule with scores of 0, for a row of `whole` entries. `None` unless it keeps one stretch, takes single entries
    /// around that without a condition, and has a score that splits by the ends.
    fn new(rule: &ListMove, kept: &Range<usize>, whole: usize) -> Option<EndMove> {
        let pattern = rule.pattern.as_ref()?;
        if !rule.clauses.is_empty() || kept.len() != 1 || pattern.len() <= 1 {
            return None;
        }
        if let Some(score) = &rule.score
            && !splits_by_ends(score, &pattern[..kept.start], &pattern[kept.end..])
        {
            return None;
        }
        let takes_single_entries = pattern
            .iter()
            .enumerate()
            .all(|(at, binder)| binder.is_stretch == (at == kept.start));
        if !takes_single_entries {
            return None;
        }
        Some(EndMove {
            front: kept.start,
            taken: pattern.len() - 1,
            by_start: vec![0; whole + 1],
            by_end: vec![0; whole + 1],
        })
    }

    /// Whether it scores just the sum of the entries that it takes from the slice. `sums` has the row's running sums.
    fn scores_what_it_takes(&self, slice: Range<usize>, sums: &[i128]) -> bool {
        let Range { start, end } = slice;
        let before = sums[end] - sums[start];
        let after = sums[end + self.front - self.taken] - sums[start + self.front];
        before - after == (self.by_start[start] + self.by_end[end]).into()
    }
}

/// Whether the score is linear in sums and lengths of lists, and in terms that each depend on one end only.
fn splits_by_ends(score: &Expr, front: &[Binder], back: &[Binder]) -> bool {
    let depends_only_on = |part: &Expr, end: &[Binder]| {
        !part.has_name(&|name| end.iter().all(|binder| binder.name != name))
    };
    let mut atom = |part: &Expr| {
        let is_additive = matches!(part, Expr::Fold(Fold::Sum | Fold::Len, list) if matches!(**list, List::Name(_)));
        let is_of_one_end = depends_only_on(part, front) || depends_only_on(part, back);
        if part.constant().is_none() && (is_additive || is_of_one_end) {
            Some(Linear::name(&part.to_string()))
        } else {
            None
        }
    };
    Linear::read(score, &mut atom).is_some()
}

/// The game's rules with their scores on the workspace's row. `None` if one is of another kind, or a score is too large.
fn end_moves(book: &Rulebook, workspace: &mut Workspace, pace: &Pace) -> Option<Vec<EndMove>> {
    let whole = workspace.store.len();
    let mut moves = Vec::new();
    for (rule, compiled) in book.game.normal.moves.iter().zip(&book.recipes) {
        moves.push(EndMove::new(rule, compiled.kept.as_ref()?, whole)?);
    }
    let max_score = MAX_TOTAL / (whole as u64 + 1);
    for at in 0..=whole {
        for (part, is_start) in [(at..whole, true), (0..at, false)] {
            workspace.set_list(0, part);
            let mut are_small = true;
            let flow = book.each_move(workspace, Side::Left, pace, &mut |next| {
                let end_move = &mut moves[next.rule];
                are_small &= next.score.unsigned_abs() < max_score;
                if is_start {
                    end_move.by_start[at] = next.score;
                } else {
                    end_move.by_end[at] = next.score.wrapping_sub(end_move.by_start[0]);
                }
                Ok(())
            });
            if flow.is_err() || !are_small {
                return None;
            }
        }
    }
    Some(moves)
}

/// Whether the players share out the entries, so that their totals follow from the margin.
fn are_shared_out(moves: &[EndMove], sums: &[i128]) -> bool {
    let whole = sums.len() - 1;
    let always_scores_entries = |end_move: &EndMove| {
        (end_move.taken..=whole).all(|length| {
            end_move.scores_what_it_takes(0..length, sums)
                && end_move.scores_what_it_takes(whole - length..whole, sums)
        })
    };
    moves.iter().any(|end_move| end_move.taken == 1) && moves.iter().all(always_scores_entries)
}

/// The margins of the slices of one length, if the entries are shared out by one move at the front and one at the back.
///
/// That is the commonest game. Each move's score then depends on its own end alone, and one pass does both.
fn fill_from_both_ends(
    margins: &mut [i64],
    layers: &[Layer],
    length: usize,
    [front, back]: [&EndMove; 2],
    pace: &Pace,
) {
    let left_by =
        |end_move: &EndMove| &layers[(length - end_move.taken) % layers.len()][0][end_move.front..];
    let at_front = front.by_start.iter().zip(left_by(front));
    let at_back = back.by_end[length..].iter().zip(left_by(back));
    let of_any_start = back.by_start[0];
    pace.backend.compiled(
        #[inline(always)]
        || {
            for (margin, (front, back)) in margins.iter_mut().zip(at_front.zip(at_back)) {
                *margin = (front.0 - front.1).max(of_any_start + back.0 - back.1);
            }
        },
    );
}

/// Solves all slices of one length. `layers` holds the recent lengths, each at its remainder. With `is_shared`, pots are left out.
fn fill_layer(
    layers: &mut [Layer],
    length: usize,
    moves: &[EndMove],
    is_shared: bool,
    pace: &Pace,
) -> Result<()> {
    let count = layers[0][0].len() - length;
    pace.tick((count * moves.len()) as u64 / 8)?;
    let [mut margins, mut pots] = std::mem::take(&mut layers[length % layers.len()]);
    if let [front, back] = moves
        && is_shared
        && (front.front, back.front) == (front.taken, 0)
        && front.taken.max(back.taken) <= length
    {
        fill_from_both_ends(&mut margins[..count], layers, length, [front, back], pace);
        layers[length % layers.len()] = [margins, pots];
        return Ok(());
    }

    let possible = moves.iter().filter(|end_move| end_move.taken <= length);
    for (index, end_move) in possible.enumerate() {
        let next_layer = &layers[(length - end_move.taken) % layers.len()];
        let [next_margins, next_pots] = next_layer
            .each_ref()
            .map(|numbers| &numbers[end_move.front..][..count]);
        let scores = end_move.by_start[..count]
            .iter()
            .zip(&end_move.by_end[length..])
            .map(|(start, end)| start + end);
        let options = scores.zip(next_margins);
        let is_first = index == 0;
        pace.backend.compiled(
            #[inline(always)]
            || {
                if is_shared {
                    keep_best_margins(&mut margins, options, is_first);
                } else {
                    keep_best_payoffs(&mut margins, &mut pots, options.zip(next_pots), is_first);
                }
            },
        );
    }
    layers[length % layers.len()] = [margins, pots];
    Ok(())
}

/// Raises each margin to that of one more move, given by its score and the margin that it leaves. The first move sets them.
#[inline(always)]
fn keep_best_margins<'a>(
    margins: &mut [i64],
    options: impl Iterator<Item = (i64, &'a i64)>,
    is_first: bool,
) {
    let slices = margins.iter_mut().zip(options);
    if is_first {
        slices.for_each(|(best, (score, next))| *best = score - next);
    } else {
        slices.for_each(|(best, (score, next))| *best = (score - next).max(*best));
    }
}

/// As [`keep_best_margins`], with the pot that each option leaves. The loop has no branch, so that it can be vectorised.
#[inline(always)]
fn keep_best_payoffs<'a>(
    margins: &mut [i64],
    pots: &mut [i64],
    options: impl Iterator<Item = ((i64, &'a i64), &'a i64)>,
    is_first: bool,
) {
    for ((best_margin, best_pot), ((score, next_margin), next_pot)) in
        margins.iter_mut().zip(pots).zip(options)
    {
        let margin = score - next_margin;
        let pot = score + next_pot;
        let is_better =
            is_first | (margin > *best_margin) | ((margin == *best_margin) & (pot > *best_pot));
        (*best_margin, *best_pot) = if is_better {
            (margin, pot)
        } else {
            (*best_margin, *best_pot)
        };
    }
}

/// Gives `put` the payoffs of the whole row and of what one move leaves of it. `false` for a game of another kind.
pub fn fill(
    book: &Rulebook,
    workspace: &mut Workspace,
    pace: &Pace,
    mut put: impl FnMut(Range<usize>, Payoff),
) -> Result<bool> {
    let suits =
        book.game.is_scored && !book.game.normal.partizan && book.game.normal.domain.is_none();
    let moves = if suits {
        end_moves(book, workspace, pace)
    } else {
        None
    };
    let Some(mut moves) = moves else {
        pace.check()?;
        return Ok(false);
    };
    let whole = workspace.store.len();
    moves.sort_by_key(|end_move| end_move.front == 0);
    let is_shared = are_shared_out(&moves, &workspace.sums);
    let kept_lengths = moves
        .iter()
        .map(|end_move| end_move.taken)
        .max()
        .unwrap_or(0)
        + 1;
    let mut layers: Vec<Layer> = vec![[vec![0; whole + 1], vec![0; whole + 1]]; kept_lengths];
    by_lengths(
        "ends",
        &workspace.store,
        &mut layers,
        pace,
        |layers, length| {
            fill_layer(layers, length, &moves, is_shared, pace)?;
            Ok(true)
        },
    )?;
    for length in (whole + 1).saturating_sub(kept_lengths)..=whole {
        let [margins, pots] = &layers[length % kept_lengths];
        for start in 0..=whole - length {
            let margin = margins[start];
            let pot = if is_shared {
                (workspace.sums[start + length] - workspace.sums[start]) as i64
            } else {
                pots[start]
            };
            let total = (pot + margin) / 2;
            put(start..start + length, Payoff { margin, total });
        }
    }
    Ok(true)
}
