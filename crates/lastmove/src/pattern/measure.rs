//! Guesses measures that every move lowers, from the moves of small positions.

use super::sample::Sample;
use crate::budget::Pace;
use crate::rules::Game;
use crate::rules::moves::{Each, Moves};
use crate::rules::number::Halt;
use std::collections::BTreeSet;

/// The simplest first. A row is a weight for each coordinate, then a constant.
pub fn guess(game: &Game, sample: &Sample, pace: &Pace) -> Vec<Vec<Vec<i32>>> {
    let (width, mut moves, mut changes) = (game.width(), Moves::<i64>::new(game), BTreeSet::new());
    let count = sample.positions().count();
    for (point, _) in sample.positions().step_by(count / 211 + 1) {
        for &side in game.normal.sides() {
            let mut seen = 0;
            let note = |heaps: &[i64], _: &i64| {
                changes.extend(
                    heaps
                        .chunks(width)
                        .map(|heap| heap.iter().zip(&point).map(|(after, before)| after - before).collect::<Vec<_>>()),
                );
                seen += 1;
                if seen < 500 { Ok(()) } else { Err(Halt::Done) }
            };
            // Moves that are missed here only let more guesses through to the checker.
            let _ = moves.generate(&point, side, pace, &mut Each(pace, note));
        }
    }
    // On a board, a coordinate that rises may count against the measure.
    let weights: &[i32] = if sample.is_board() { &[0, 1, -1, 2, -2, 3] } else { &[0, 1, 2, 3, 5] };
    let row = |code: usize| {
        let row: Vec<i32> =
            (0..width as u32).map(|place| weights[code / weights.len().pow(place) % weights.len()]).collect();
        [&row[..], &[row.iter().map(|weight| (-weight).max(0) * sample.size as i32).sum()]].concat()
    };
    let mut rows: Vec<Vec<i32>> = (1..weights.len().pow(width as u32)).map(row).collect();
    rows.sort_by_key(|row| row.iter().map(|weight| weight.abs()).sum::<i32>());
    let change = |row: &[i32], change: &[i64]| {
        row.iter().zip(change).map(|(&weight, by)| i128::from(weight) * i128::from(*by)).sum::<i128>()
    };
    let mut measures: Vec<_> = rows
        .iter()
        .filter(|row| changes.iter().all(|by| change(row, by) < 0))
        .take(3)
        .map(|row| vec![row.clone()])
        .collect();
    // In dictionary order: each row is one that no remaining move raises, and the moves that it lowers are done with.
    let mut ordered = Vec::new();
    while let Some(row) = rows
        .iter()
        .find(|row| changes.iter().all(|by| change(row, by) <= 0) && changes.iter().any(|by| change(row, by) < 0))
    {
        changes.retain(|by| change(row, by) == 0);
        ordered.push(row.clone());
    }
    measures.extend((changes.is_empty() && (2..=4).contains(&ordered.len())).then_some(ordered));
    measures
}
