//! The argument for the shorter window of a sparse game.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::{Periodic, SegmentsProof, Subject, WindowProof};
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

/// The bit of a code's digit that allows a split into two heaps.
const SPLITS: u8 = 4;

/// What the template is told.
#[derive(Serialize)]
struct Steps {
    period: u64,
    /// The window.
    preperiod: u64,
    end: u64,
    /// The most stones that a move takes.
    most: u64,
    near: u64,
    mask: u32,
    /// If the heap's parity counts under the mask, the parity of the amounts that splits take.
    parity: Option<usize>,
}

impl Explained for WindowProof {
    fn outline(&self, _: &Periodic, game: &HeapGame, _: Subject) -> Outline {
        let most = game.digits().len() as u64 - 1;
        let parity = if self.sparse.parity {
            let taken_by_split = game.digits().iter().position(|digit| digit & SPLITS != 0);
            taken_by_split.map(|taken| taken % 2)
        } else {
            None
        };
        let steps = Steps {
            period: self.period,
            preperiod: self.preperiod,
            end: self.preperiod.max(self.near + 1) + self.near + most,
            most,
            near: self.near,
            mask: self.sparse.mask,
            parity,
        };
        Outline::new(template!("proofs/window.txt"), true, steps)
    }
}

impl Explained for SegmentsProof {
    fn outline(&self, model: &Periodic, game: &HeapGame, of: Subject) -> Outline {
        self.window.outline(model, game, of)
    }
}
