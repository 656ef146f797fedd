//! Guesses measures that every move lowers, from the moves of small positions.
//!
//! A *rank* is a number for each position, such as the sum of its coordinates. A *measure* is a few ranks in dictionary order:
//! each move lowers one of them, and raises none before it. That shows that the game ends.

use super::sample::Sample;
use lastmove_base::pace::Pace;
use lastmove_check::{Clause, Expr, Int, Op, Rank};
use lastmove_rules::compile::Slots;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Each, Moves};
use lastmove_rules::number::Halt;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;

/// As many as an automaton has coordinates, so that each can have its turn.
const MAX_RANKS: usize = 4;
/// Each ceiling makes a rank for each coordinate, and each rank is tried on all steps.
const MAX_CEILINGS: usize = 12;
/// So many measures of one linear rank are offered. Each that fails costs a run of the checker.
const MAX_SINGLE_RANKS: usize = 3;
/// About so many positions are taken from all over the sample. A few hundred show most kinds of move.
const SPREAD_POSITIONS: usize = 211;
/// So are all those whose coordinates are below this, where rules for the ending apply.
const CORNER: i64 = 4;
/// A position with very many moves gives only about so many steps.
const STEPS_PER_POSITION: usize = 200;

/// A position, and one heap that a move from it leaves.
struct Step {
    before: Vec<i64>,
    after: Vec<i64>,
}

/// A linear rank: a weight for each coordinate, then a constant.
type Weights = Vec<i32>;

/// Measures that the sampled moves lower, the simplest first. The one that is not linear is worked out only if it is needed.
pub fn guess<'a>(
    game: &'a HeapGame,
    sample: &'a Sample,
    pace: &Pace,
) -> impl Iterator<Item = Vec<Rank>> + use<'a> {
    let steps = sampled_steps(game, sample, pace);
    let linear = linear_measures(sample, &steps)
        .into_iter()
        .map(|ranks| ranks.into_iter().map(Rank::Weights).collect());
    let nonlinear = std::iter::once_with(move || nonlinear_measure(game, sample, steps));
    linear.chain(nonlinear.flatten())
}

/// The moves from positions spread over the sample, and from those near its corner.
fn sampled_steps(game: &HeapGame, sample: &Sample, pace: &Pace) -> Vec<Step> {
    let stride = sample.positions().count() / SPREAD_POSITIONS + 1;
    let spread = sample.positions().step_by(stride);
    let corner = sample
        .positions()
        .filter(|(point, _)| point.iter().all(|&coordinate| coordinate < CORNER));
    let mut moves = Moves::<i64>::new(game);
    let mut steps = Vec::new();
    for (point, _) in spread.chain(corner) {
        for &side in game.normal.sides() {
            let limit = steps.len() + STEPS_PER_POSITION;
            let note = |heaps: &[i64], _: &i64| {
                for heap in heaps.chunks(point.len()) {
                    steps.push(Step {
                        before: point.clone(),
                        after: heap.to_vec(),
                    });
                }
                if steps.len() >= limit {
                    return Err(Halt::Done);
                }
                Ok(())
            };
            // Moves that are missed here only let more guesses through to the checker.
            let _ = moves.generate(&point, side, pace, &mut Each(pace, note));
        }
    }
    steps
}

/// A measure whose ranks need not be linear. Each next rank is the one that lowers most of the steps that are left.
fn nonlinear_measure(game: &HeapGame, sample: &Sample, mut steps: Vec<Step>) -> Option<Vec<Rank>> {
    let coordinates = game.normal.coordinates.iter();
    let slots = Slots(
        coordinates
            .map(|coordinate| coordinate.name.clone())
            .collect(),
    );
    let ranks = nonlinear_ranks(&slots, ceilings(game, sample));
    let mut measure = Vec::new();
    while !steps.is_empty() {
        if measure.len() == MAX_RANKS {
            return None;
        }
        // In reverse, so that a tie goes to the simplest.
        let (rank, lowered) = ranks
            .iter()
            .rev()
            .filter_map(|rank| Some((rank, lowered_steps(&slots, rank, &steps)?)))
            .max_by_key(|(_, lowered)| lowered.iter().filter(|&&is_lowered| is_lowered).count())?;
        let mut lowered = lowered.into_iter();
        steps.retain(|_| lowered.next() == Some(false));
        measure.push(Rank::Expr(rank.clone()));
    }
    Some(measure)
}

/// Each coordinate, their sum, the largest and the least, and how far one lies below a ceiling.
///
/// The largest or least serves a move that throws a coordinate away, and a ceiling one that raises a flag or counts upwards.
fn nonlinear_ranks(slots: &Slots, ceilings: impl Iterator<Item = Int>) -> Vec<Expr> {
    let coordinates = || slots.0.iter().map(|name| Expr::name(name));
    let mut ranks: Vec<Expr> = coordinates().collect();
    for op in [Op::Add, Op::Max, Op::Min] {
        ranks.extend(coordinates().reduce(|a, b| a.op(op, b)));
    }
    for ceiling in ceilings {
        for coordinate in coordinates() {
            let below = Expr::Int(ceiling.clone()).op(Op::Sub, coordinate);
            ranks.push(below.op(Op::Max, Expr::int(0)));
        }
    }
    ranks
}

/// For each step, whether it lowers the rank. `None` if one raises it, or the rank has no value there.
fn lowered_steps(slots: &Slots, rank: &Expr, steps: &[Step]) -> Option<Vec<bool>> {
    let term = slots.term::<Int>(rank);
    let rank_at = |point: &[i64]| {
        let point = Vec::from_iter(point.iter().copied().map(Int::from));
        term.value(&point).ok()
    };
    let mut lowered = Vec::new();
    for step in steps {
        match rank_at(&step.after)?.cmp(&rank_at(&step.before)?) {
            Ordering::Less => lowered.push(true),
            Ordering::Equal => lowered.push(false),
            Ordering::Greater => return None,
        }
    }
    Some(lowered)
}

/// One more than each constant of the rules' conditions and of a board's size, the largest first.
fn ceilings(game: &HeapGame, sample: &Sample) -> impl Iterator<Item = Int> {
    let clauses = game.normal.moves.iter().flat_map(|(_, rule)| &rule.clauses);
    let exprs = clauses
        .flat_map(Clause::exprs)
        .chain(game.normal.domain.iter().flat_map(|cond| cond.exprs()));
    let board_size = if sample.is_board() { sample.size } else { 1 };
    let constants = RefCell::new(BTreeSet::from([Int::from(board_size)]));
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

/// A few single linear ranks that each step lowers, and then several in dictionary order, if those are found.
fn linear_measures(sample: &Sample, steps: &[Step]) -> Vec<Vec<Weights>> {
    let changes: BTreeSet<Vec<i64>> = steps.iter().map(Step::change).collect();
    let ranks = linear_ranks(sample);
    let mut measures: Vec<Vec<Weights>> = ranks
        .iter()
        .filter(|rank| changes.iter().all(|change| rise(rank, change) < 0))
        .take(MAX_SINGLE_RANKS)
        .map(|rank| vec![rank.clone()])
        .collect();
    measures.extend(in_dictionary_order(&ranks, changes));
    measures
}

/// Two or more of the ranks: each is one that no remaining change raises, and the changes that it lowers are done with.
fn in_dictionary_order(ranks: &[Weights], mut changes: BTreeSet<Vec<i64>>) -> Option<Vec<Weights>> {
    let mut measure = Vec::new();
    while !changes.is_empty() {
        let rank = ranks.iter().find(|rank| {
            changes.iter().all(|change| rise(rank, change) <= 0)
                && changes.iter().any(|change| rise(rank, change) < 0)
        })?;
        changes.retain(|change| rise(rank, change) == 0);
        measure.push(rank.clone());
    }
    if !(2..=MAX_RANKS).contains(&measure.len()) {
        return None;
    }
    Some(measure)
}

/// Each linear rank with small weights, the smallest first. Its constant keeps it at least 0 throughout the sample.
fn linear_ranks(sample: &Sample) -> Vec<Weights> {
    // On a board, a coordinate that rises may count against the measure.
    let weights: &[i32] = if sample.is_board() {
        &[0, 1, -1, 2, -2, 3]
    } else {
        &[0, 1, 2, 3, 5]
    };
    let width = sample.width as u32;
    let mut ranks = Vec::new();
    for code in 1..weights.len().pow(width) {
        let mut rank: Weights = (0..width)
            .map(|place| weights[code / weights.len().pow(place) % weights.len()])
            .collect();
        let negative: i32 = rank.iter().map(|weight| (-weight).max(0)).sum();
        rank.push(negative * sample.size as i32);
        ranks.push(rank);
    }
    ranks.sort_by_key(|rank| rank.iter().map(|weight| weight.abs()).sum::<i32>());
    ranks
}

/// What a linear rank gains when the coordinates change by so much.
fn rise(rank: &[i32], change: &[i64]) -> i128 {
    rank.iter()
        .zip(change)
        .map(|(&weight, &by)| i128::from(weight) * i128::from(by))
        .sum()
}

impl Step {
    /// What it adds to each coordinate.
    fn change(&self) -> Vec<i64> {
        let pairs = self.after.iter().zip(&self.before);
        pairs.map(|(after, before)| after - before).collect()
    }
}
