//! The argument of Guy and Smith, for a game with a finite code.
//!
//! Let a move take at most t stones and leave at most two heaps. If G(n + p) = G(n) for all n from s up to 2s + p + t,
//! then it holds for all n from s. Those heaps are the *window*. It is longer where a move may leave three heaps.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::{OctalProof, Periodic, Subject};
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

/// A window of up to this many heaps is printed.
const SHOWN: u64 = 260;
/// A row of the table is whole periods, so that its columns show the repetition, and has at least so many values.
const SHORTEST_ROW: u64 = 10;
/// A longer period than this does not fit a line.
const LONGEST_ROW: u64 = 40;
/// Its rows have so many values.
const USUAL_ROW: u64 = 20;

/// What the template is told.
#[derive(Serialize)]
struct Steps {
    period: u64,
    /// The window.
    start: u64,
    end: u64,
    /// The most stones that a move takes, and the most heaps that it leaves.
    most: u64,
    parts: u64,
    /// How many heaps are rare, if the check used a sparse space.
    rare: Option<usize>,
    /// The first heap of each row of the table, and the row's values.
    rows: Vec<(u64, Vec<u32>)>,
}

/// The table of the nim-values of the heaps below `end`: the first heap of each row, and the row's values.
fn value_rows(model: &Periodic, period: u64, end: u64) -> Vec<(u64, Vec<u32>)> {
    let row_length = if period > LONGEST_ROW {
        USUAL_ROW
    } else {
        SHORTEST_ROW.next_multiple_of(period)
    };
    let mut rows = Vec::new();
    for first in (0..end).step_by(row_length as usize) {
        let heaps = first..end.min(first + row_length);
        let values = heaps.filter_map(|heap| Some(model.value_at(heap)?.0));
        rows.push((first, values.collect()));
    }
    rows
}

impl Explained for OctalProof {
    fn outline(&self, model: &Periodic, game: &HeapGame, _: Subject) -> Outline {
        let &OctalProof { period, start, .. } = self;
        let digits = game.digits();
        // Bit k of a digit allows a move that leaves k heaps.
        let parts = (2..4)
            .rfind(|parts| digits.iter().any(|digit| digit >> parts & 1 == 1))
            .unwrap_or(1);
        let most = digits.len() as u64 - 1;
        let end = parts * start + (parts - 1) * period + most;
        let rows = if end + period <= SHOWN {
            value_rows(model, period, end + period)
        } else {
            Vec::new()
        };
        let rare = self.sparse.as_ref().map(|space| space.rare.len());
        let steps = Steps {
            period,
            start,
            end,
            most,
            parts,
            rare,
            rows,
        };
        Outline::new(template!("proofs/octal.txt"), true, steps)
    }
}
