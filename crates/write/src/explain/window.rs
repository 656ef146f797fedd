//! The argument for the shorter window of a sparse game.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::{Periodic, SegmentsProof, Subject, WindowProof};
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

#[derive(Serialize)]
struct ShortWindow {
    period: u64,
    /// The window.
    preperiod: u64,
    end: u64,
    most: u64,
    near: u64,
    mask: u32,
    /// If the heap's parity counts under the mask, the parity of the amounts that splits take.
    parity: Option<usize>,
}

impl Explained for WindowProof {
    fn outline(&self, _: &Periodic, game: &HeapGame, _: Subject) -> Outline {
        let (
            most,
            &WindowProof {
                period,
                preperiod,
                near,
                ..
            },
        ) = (game.digits().len() as u64 - 1, self);
        let (end, mask) = (preperiod.max(near + 1) + near + most, self.sparse.mask);
        let parity = game
            .digits()
            .iter()
            .position(|digit| digit & 4 != 0)
            .filter(|_| self.sparse.parity)
            .map(|taken| taken % 2);
        Outline::new(
            template!("proofs/window.txt"),
            true,
            ShortWindow {
                period,
                preperiod,
                end,
                most,
                near,
                mask,
                parity,
            },
        )
    }
}

impl Explained for SegmentsProof {
    fn outline(&self, model: &Periodic, game: &HeapGame, of: Subject) -> Outline {
        self.window.outline(model, game, of)
    }
}
