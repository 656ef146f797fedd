//! The argument by which a few tables stand for those of all k.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::models::pumped::Class;
use lastmove_check::theorems::linear_takes::LinearTakes;
use lastmove_check::{Pumped, PumpingProof, Subject};
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

/// More classes are left to the certificate.
const MAX_LISTED: usize = 40;

/// What the template is told.
#[derive(Serialize)]
struct Steps {
    /// The name of the parameter.
    k: String,
    /// How many values of it have a table that stands for no others.
    singles: usize,
    classes: usize,
    /// The classes with drifting stripes, and the steps in all their stages.
    drifts: usize,
    windows: usize,
    listed: Vec<ClassTable>,
}

/// The table of one k, and the columns of it that repeat.
#[derive(Serialize)]
struct ClassTable {
    k: u16,
    rows: usize,
    margin: usize,
    column: u16,
    step: u16,
}

impl Explained for PumpingProof {
    fn outline(&self, _: &Pumped, game: &HeapGame, _: Subject) -> Outline {
        let amounts = LinearTakes::of(&game.normal).expect("the checker has found them");
        let table_of = |class: &Class| {
            let (rows, margin) = class.extent(&amounts);
            ClassTable {
                k: class.k,
                rows,
                margin,
                column: class.column,
                step: class.step,
            }
        };
        let listed = if self.classes.len() <= MAX_LISTED {
            self.classes.iter().map(table_of).collect()
        } else {
            Vec::new()
        };
        let steps = Steps {
            k: game.normal.names()[1].into(),
            singles: self.singles.len(),
            classes: self.classes.len(),
            drifts: self.drifts.len(),
            windows: self
                .drifts
                .iter()
                .flat_map(|drift| &drift.stages)
                .map(|stage| stage.steps.len())
                .sum(),
            listed,
        };
        Outline::new(
            template!("proofs/pumping.txt"),
            self.of == Subject::Values,
            steps,
        )
    }
}
