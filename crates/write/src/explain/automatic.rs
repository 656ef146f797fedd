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

/// So many losing positions are shown, which is about a line of them.
const EXAMPLES: usize = 8;
/// They are the smallest of the first so many that the automaton lists, since it does not list them by size.
const EXAMPLES_LISTED: usize = 400;
/// An example has at most so many digits, so that a reader can check it.
const EXAMPLE_DIGITS: usize = 10;

/// What the template is told.
#[derive(Serialize)]
struct Steps {
    /// The terms of the measure that each move lowers.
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
        let steps = Steps {
            measure: self
                .measure
                .iter()
                .map(|rank| rank_text(game, rank))
                .collect(),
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

/// One term of the measure, as a formula such as `2a - 3b + 1`.
fn rank_text(game: &HeapGame, rank: &Rank) -> String {
    let Rank::Weights(weights) = rank else {
        let expr = rank.expr(&game.normal.coordinates);
        return expr.map_or(String::new(), |expr| expr.to_string());
    };
    // The last weight is a constant, so it has no name.
    let names = game.normal.names().into_iter().chain([""]);
    let mut terms = Vec::new();
    for (&weight, name) in weights.iter().zip(names) {
        if weight == 1 && !name.is_empty() {
            terms.push(name.to_string());
        } else if weight != 0 {
            terms.push(format!("{weight}{name}"));
        }
    }
    terms.join(" + ").replace("+ -", "- ")
}

/// A few small losing positions, as a list in words.
fn examples(game: &HeapGame, model: &Automatic) -> String {
    let mut found: Vec<Vec<Int>> = Vec::new();
    let losing = model.lost_by(game.first);
    complete(
        losing,
        model.digits.radix(),
        &[],
        EXAMPLE_DIGITS,
        &mut |numbers| {
            found.push(
                numbers
                    .iter()
                    .map(|digits| model.digits.read(digits))
                    .collect(),
            );
            found.len() < EXAMPLES_LISTED
        },
    );
    found.sort_by_key(|state| (state.iter().sum::<Int>(), state.clone()));
    let smallest = found.iter().take(EXAMPLES);
    list(smallest.map(|state| position_text(state)), "and")
}
