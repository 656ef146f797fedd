//! Guesses measures that every move lowers, from the moves of small positions.

use super::sample::Sample;
use lastmove_base::pace::Pace;
use lastmove_check::{Clause, Expr, Int, Op, Rank};
use lastmove_rules::compile::Slots;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Each, Moves};
use lastmove_rules::number::Halt;
use std::cell::RefCell;
use std::collections::BTreeSet;

const MAX_RANKS: usize = 4;
const MAX_CEILINGS: usize = 12;

/// A position, and one heap that a move from it leaves.
type Change = (Vec<i64>, Vec<i64>);

/// The simplest first. The later ones are worked out only if they are needed.
pub fn guess<'a>(
    game: &'a HeapGame,
    sample: &'a Sample,
    pace: &Pace,
) -> impl Iterator<Item = Vec<Rank>> + use<'a> {
    let steps = steps(game, sample, pace);
    let linear = linear(sample, &steps)
        .into_iter()
        .map(|rows| rows.into_iter().map(Rank::Weights).collect());
    linear.chain(std::iter::once_with(move || bent(game, sample, steps)).flatten())
}

/// From positions spread over the sample, and from those near its corner, where rules for the ending apply.
fn steps(game: &HeapGame, sample: &Sample, pace: &Pace) -> Vec<Change> {
    let (mut moves, mut steps) = (Moves::<i64>::new(game), Vec::new());
    let spread = sample
        .positions()
        .step_by(sample.positions().count() / 211 + 1);
    for (point, _) in spread.chain(
        sample
            .positions()
            .filter(|(point, _)| point.iter().all(|&x| x < 4)),
    ) {
        for &side in game.normal.sides() {
            let most = steps.len() + 200;
            let note = |heaps: &[i64], _: &i64| {
                steps.extend(
                    heaps
                        .chunks(point.len())
                        .map(|heap| (point.clone(), heap.to_vec())),
                );
                if steps.len() < most {
                    Ok(())
                } else {
                    Err(Halt::Done)
                }
            };
            // Moves that are missed here only let more guesses through to the checker.
            let _ = moves.generate(&point, side, pace, &mut Each(pace, note));
        }
    }
    steps
}

/// With ranks that are not linear: the largest or least coordinate, and how far one lies below a ceiling. Those serve
/// a move that throws a coordinate away, and one that raises a flag or counts upwards.
fn bent(game: &HeapGame, sample: &Sample, mut steps: Vec<Change>) -> Option<Vec<Rank>> {
    let slots = Slots(
        game.normal
            .coordinates
            .iter()
            .map(|coordinate| coordinate.name.clone())
            .collect(),
    );
    let names = || slots.0.iter().map(|name| Expr::name(name));
    let mut ranks: Vec<Expr> = names().collect();
    ranks.extend(
        [Op::Add, Op::Max, Op::Min]
            .into_iter()
            .filter_map(|op| names().reduce(|a, b| a.op(op, b))),
    );
    for ceiling in ceilings(game, sample) {
        let below = |name| {
            Expr::Int(ceiling.clone())
                .op(Op::Sub, name)
                .op(Op::Max, Expr::int(0))
        };
        ranks.extend(names().map(below));
    }
    let mut measure = Vec::new();
    while !steps.is_empty() && measure.len() < MAX_RANKS {
        let lowered = |rank: &Expr| {
            let term = slots.term::<Int>(rank);
            let at = |point: &[i64]| {
                term.value(&Vec::from_iter(point.iter().map(|&x| Int::from(x))))
                    .ok()
            };
            let change = |(before, after): &Change| {
                Some(at(after)?.cmp(&at(before)?)).filter(|change| change.is_le())
            };
            steps
                .iter()
                .map(|step| Some(change(step)?.is_lt()))
                .collect::<Option<Vec<bool>>>()
        };
        let options = ranks
            .iter()
            .rev()
            .filter_map(|rank| Some((rank, lowered(rank)?)));
        let (rank, lowered) =
            options.max_by_key(|(_, lowered)| lowered.iter().filter(|&&lower| lower).count())?;
        let mut lowered = lowered.into_iter();
        steps.retain(|_| lowered.next() == Some(false));
        measure.push(Rank::Expr(rank.clone()));
    }
    steps.is_empty().then_some(measure)
}

/// One more than each constant of the rules' conditions and of a board's size, the largest first.
fn ceilings(game: &HeapGame, sample: &Sample) -> impl Iterator<Item = Int> {
    let clauses = game.normal.moves.iter().flat_map(|(_, rule)| &rule.clauses);
    let exprs = clauses
        .flat_map(Clause::exprs)
        .chain(game.normal.domain.iter().flat_map(|cond| cond.exprs()));
    let constants = RefCell::new(BTreeSet::from([Int::from(if sample.is_board() {
        sample.size
    } else {
        1
    })]));
    for expr in exprs {
        expr.find(&|part| {
            constants.borrow_mut().extend(part.constant().cloned());
            None::<()>
        });
    }
    constants
        .into_inner()
        .into_iter()
        .rev()
        .take(MAX_CEILINGS)
        .map(|constant| constant + 1)
}

/// A row is a weight for each coordinate, then a constant.
fn linear(sample: &Sample, steps: &[Change]) -> Vec<Vec<Vec<i32>>> {
    let change = |(before, after): &Change| {
        after
            .iter()
            .zip(before)
            .map(|(after, before)| after - before)
            .collect()
    };
    let (width, mut changes): (_, BTreeSet<Vec<i64>>) =
        (sample.width, steps.iter().map(change).collect());
    // On a board, a coordinate that rises may count against the measure.
    let weights: &[i32] = if sample.is_board() {
        &[0, 1, -1, 2, -2, 3]
    } else {
        &[0, 1, 2, 3, 5]
    };
    let row = |code: usize| {
        let row: Vec<i32> = (0..width as u32)
            .map(|place| weights[code / weights.len().pow(place) % weights.len()])
            .collect();
        [
            &row[..],
            &[row
                .iter()
                .map(|weight| (-weight).max(0) * sample.size as i32)
                .sum()],
        ]
        .concat()
    };
    let mut rows: Vec<Vec<i32>> = (1..weights.len().pow(width as u32)).map(row).collect();
    rows.sort_by_key(|row| row.iter().map(|weight| weight.abs()).sum::<i32>());
    let change = |row: &[i32], change: &[i64]| {
        row.iter()
            .zip(change)
            .map(|(&weight, by)| i128::from(weight) * i128::from(*by))
            .sum::<i128>()
    };
    let mut measures: Vec<_> = rows
        .iter()
        .filter(|row| changes.iter().all(|by| change(row, by) < 0))
        .take(3)
        .map(|row| vec![row.clone()])
        .collect();
    // In dictionary order: each row is one that no remaining move raises, and the moves that it lowers are done with.
    let mut ordered = Vec::new();
    while let Some(row) = rows.iter().find(|row| {
        changes.iter().all(|by| change(row, by) <= 0)
            && changes.iter().any(|by| change(row, by) < 0)
    }) {
        changes.retain(|by| change(row, by) == 0);
        ordered.push(row.clone());
    }
    measures.extend(
        (changes.is_empty() && (2..=MAX_RANKS).contains(&ordered.len())).then_some(ordered),
    );
    measures
}
