//! Draws a verified automaton, in the language of Graphviz.

use crate::templates::template;
use lastmove_check::{Automatic, Dfa, Subject};
use lastmove_rules::heaps::HeapGame;
use minijinja::{Value, context};
use std::collections::BTreeMap;

/// An automaton's states and edges, without the state from which nothing is accepted. The others are numbered as in the
/// statement.
fn graph(name: &str, set: &Dfa) -> Value {
    let dead = set.dead();
    let number = |state: u32| state - u32::from(dead.is_some_and(|dead| dead < state));
    let mut accepting = Vec::new();
    let mut labels: BTreeMap<(u32, u32), Vec<String>> = BTreeMap::new();
    for state in (0..set.states() as u32).filter(|&state| Some(state) != dead) {
        accepting.push(set.accepts_in(state));
        for (letter, &next) in set.row(state).iter().enumerate() {
            if Some(next) == dead {
                continue;
            }
            let digits = (0..set.tracks().len()).map(|track| set.digit(letter, track).to_string());
            let edge = (number(state), number(next));
            labels.entry(edge).or_default().push(digits.collect());
        }
    }
    let edges: Vec<Value> = labels
        .into_iter()
        .map(|((from, to), letters)| context! { from, to, letters })
        .collect();
    context! { name, accepting, edges }
}

/// The picture of the automaton for nim-values, or of those for the losing positions.
pub fn as_dot(game: &HeapGame, model: &Automatic, of: Subject) -> String {
    let mut reads = game.normal.names().join(", ");
    let graphs = match (&model.values, of) {
        (Some((values, as_place)), Subject::Values) => {
            reads += if *as_place {
                " and a 1 followed by G zeros"
            } else {
                " and G"
            };
            vec![graph("values", values)]
        }
        _ if game.normal.partizan => vec![
            graph("Left", &model.losing[0]),
            graph("Right", &model.losing[1]),
        ],
        _ => vec![graph("losing", &model.losing[0])],
    };
    template!("automaton.dot.txt")
        .fill(context! { graphs, reads, digits => model.digits.to_string() })
}
