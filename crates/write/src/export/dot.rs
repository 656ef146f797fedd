//! Draws a verified automaton, in the language of Graphviz.

use crate::templates::template;
use lastmove_check::{Automatic, Dfa, Subject};
use lastmove_rules::heaps::HeapGame;
use minijinja::context;
use std::collections::BTreeMap;

/// Without the state from which nothing is accepted. The others are numbered as in the statement.
fn graph(name: &str, set: &Dfa) -> minijinja::Value {
    let (dead, mut edges) = (set.dead(), BTreeMap::<(u32, u32), Vec<String>>::new());
    let number = |state: u32| state - u32::from(dead.is_some_and(|dead| dead < state));
    let live = Vec::from_iter((0..set.states() as u32).filter(|&state| Some(state) != dead));
    for &state in &live {
        for (letter, &next) in set
            .row(state)
            .iter()
            .enumerate()
            .filter(|(_, next)| Some(**next) != dead)
        {
            let digits = (0..set.tracks().len()).map(|track| set.digit(letter, track).to_string());
            edges
                .entry((number(state), number(next)))
                .or_default()
                .push(digits.collect());
        }
    }
    let edges = edges
        .into_iter()
        .map(|((from, to), letters)| context! { from, to, letters });
    context! { name, accepting => Vec::from_iter(live.iter().map(|&state| set.accepts_in(state))), edges => Vec::from_iter(edges) }
}

pub fn as_dot(game: &HeapGame, model: &Automatic, of: Subject) -> String {
    let names = game.normal.names().join(", ");
    let (graphs, reads) = match (&model.values, of) {
        (Some((values, as_place)), Subject::Values) => (
            vec![graph("values", values)],
            format!(
                "{names} and {}",
                if *as_place {
                    "a 1 followed by G zeros"
                } else {
                    "G"
                }
            ),
        ),
        _ if game.normal.partizan => (
            vec![
                graph("Left", &model.losing[0]),
                graph("Right", &model.losing[1]),
            ],
            names,
        ),
        _ => (vec![graph("losing", &model.losing[0])], names),
    };
    template!("automaton.dot.txt")
        .fill(context! { graphs, reads, digits => model.digits.to_string() })
}
