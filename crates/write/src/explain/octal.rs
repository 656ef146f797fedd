//! The argument of Guy and Smith, for a game with a finite code.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::{OctalProof, Periodic, Subject};
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

/// A window of up to this many heaps is printed.
const SHOWN: u64 = 260;

#[derive(Serialize)]
struct GuySmith {
    period: u64,
    /// The window.
    start: u64,
    end: u64,
    /// The most stones that a move takes, and the most heaps that it leaves.
    most: u64,
    parts: u64,
    rare: Option<usize>,
    /// The first heap of each row of the table, and the row's values.
    rows: Vec<(u64, Vec<u32>)>,
}

impl Explained for OctalProof {
    fn outline(&self, model: &Periodic, game: &HeapGame, _: Subject) -> Outline {
        let (digits, &OctalProof { period, start, .. }) = (game.digits(), self);
        let parts = (2..4)
            .rfind(|parts| digits.iter().any(|digit| digit >> parts & 1 == 1))
            .unwrap_or(1);
        let most = digits.len() as u64 - 1;
        let end = parts * start + (parts - 1) * period + most;
        let shown = if end + period <= SHOWN {
            end + period
        } else {
            0
        };
        let width = if period > 40 {
            20
        } else {
            period * 10u64.div_ceil(period)
        };
        let row = |first: u64| {
            (
                first,
                (first..shown.min(first + width))
                    .filter_map(|heap| Some(model.value_at(heap)?.0))
                    .collect(),
            )
        };
        let (rare, rows) = (
            self.sparse.as_ref().map(|space| space.rare.len()),
            (0..shown).step_by(width as usize).map(row).collect(),
        );
        Outline::new(
            template!("proofs/octal.txt"),
            true,
            GuySmith {
                period,
                start,
                end,
                most,
                parts,
                rare,
                rows,
            },
        )
    }
}
