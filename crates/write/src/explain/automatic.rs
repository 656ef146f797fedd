//! The induction for a pattern that an automaton describes.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::{
    Automatic, AutomaticProof, Bound, Int, Limits, Meter, Rank, Space, Subject, list, position_text,
};
use lastmove_prove::pattern::automata::bound_moves;
use lastmove_rules::heaps::HeapGame;
use lastmove_solve::heaps::oracles::walks::complete;
use serde::Serialize;

#[derive(Serialize)]
struct ByAutomata {
    measure: Vec<String>,
    /// A few small losing positions.
    examples: String,
    digits: String,
    states: usize,
    /// Whether the moves are automatic as they stand.
    exact: bool,
}

impl Explained for AutomaticProof {
    fn outline(&self, model: &Automatic, game: &HeapGame, _: Subject) -> Outline {
        let meter = Meter::new(Limits::default());
        let steps = ByAutomata {
            measure: measure(game, self),
            examples: examples(game, model),
            digits: model.digits.to_string(),
            states: model
                .values
                .as_ref()
                .map_or(&model.losing[0], |(values, _)| values)
                .states(),
            exact: Space::new(model.digits, &meter)
                .and_then(|space| bound_moves(&game.normal, &space, Bound::Exact))
                .is_ok(),
        };
        Outline::new(
            template!("proofs/automatic.txt"),
            model.values.is_some(),
            steps,
        )
    }
}

fn measure(game: &HeapGame, proof: &AutomaticProof) -> Vec<String> {
    let row = |rank: &Rank| {
        let Rank::Weights(row) = rank else {
            return rank
                .expr(&game.normal.coordinates)
                .map_or(String::new(), |expr| expr.to_string());
        };
        let names = game.normal.names().into_iter().chain([""]);
        let terms = row.iter().zip(names).filter(|(weight, _)| **weight != 0);
        let terms: Vec<String> = terms
            .map(|(weight, name)| {
                if *weight == 1 && !name.is_empty() {
                    name.into()
                } else {
                    format!("{weight}{name}")
                }
            })
            .collect();
        terms.join(" + ").replace("+ -", "- ")
    };
    proof.measure.iter().map(row).collect()
}

fn examples(game: &HeapGame, model: &Automatic) -> String {
    let mut found = Vec::new();
    complete(
        model.lost_by(game.first),
        model.digits.radix(),
        &[],
        10,
        &mut |numbers| {
            found.push(
                numbers
                    .iter()
                    .map(|digits| model.digits.read(digits))
                    .collect::<Vec<Int>>(),
            );
            found.len() < 400
        },
    );
    found.sort_by_key(|state| (state.iter().sum::<Int>(), state.clone()));
    list(
        found.iter().take(8).map(|state| position_text(state)),
        "and",
    )
}
