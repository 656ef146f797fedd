//! The head of a file about a game on numbers: the moves and the statement, which are all that a reader must believe.

use super::notation::{lean_name, prop, term, terms};
use super::written::WrittenGame;
use crate::templates::template;
use lastmove_check::{Expr, Side};
use minijinja::{Value, context};

/// What a statement says of the positions that fit its pattern, and of the others.
#[derive(Clone, Copy, strum::Display)]
pub enum Says {
    /// They are lost, and the others won.
    Outcomes,
    /// They are lost, those with a move to one are won, and the others drawn.
    OutcomesWithDraws,
    /// They are won.
    SomeWins,
}

/// The text that defines a game's moves, and the values that the templates about it share.
pub struct Head {
    pub steps: String,
    pub values: Value,
    /// The pattern for a whole position, with its type.
    position: String,
}

/// What the templates are told of one side.
fn player(game: &WrittenGame, side: Side) -> Option<Value> {
    let mut rules = Vec::new();
    for rule in game.rules_of(side) {
        let parts: Option<Vec<String>> = rule.parts(&game.names)?.iter().map(prop).collect();
        let bound = Vec::from_iter(rule.bound.iter().map(|name| lean_name(name)));
        rules.push(context! { text => rule.text.clone(), bound, parts => parts? });
    }
    Some(context! { name => game.name_of(side), next => game.name_of(side.other()), rules })
}

impl Head {
    /// `None` if a rule is beyond our notation, or does not leave one position.
    pub fn of(game: &WrittenGame) -> Option<Head> {
        let (before, after) = (terms(&game.here())?, terms(&game.there())?);
        let ordered = |order: &Vec<usize>| {
            let both = [&before, &after].map(|names| order.iter().map(|&at| names[at].as_str()));
            Vec::from_iter(both.into_iter().flatten()).join(" ")
        };
        let partizan = game.is_partizan();
        let taken_apart = |names: &[String]| match (partizan, names) {
            (true, _) => format!("⟨_ | _, {}⟩", names.join(", ")),
            (false, [only]) => only.clone(),
            (false, _) => format!("⟨{}⟩", names.join(", ")),
        };
        let turn = Vec::from_iter(partizan.then(|| "left".to_string()));
        let all = [turn, before.clone()].concat();
        let kinds = partizan
            .then_some("Bool")
            .into_iter()
            .chain(before.iter().map(|_| "Int"));
        let players = game.sides().iter().map(|&side| player(game, side));

        let (whole, kind) = (
            format!("({})", all.join(", ")),
            Vec::from_iter(kinds).join(" × "),
        );
        let position = format!("({whole} : {kind})");

        let values = context! {
            here => before.join(" "),
            there => after.join(" "),
            numbers => before.join(", "),
            later => after.join(", "),
            from => taken_apart(&before),
            to => taken_apart(&after),
            all => all.join(" "),
            whole, kind,
            orders => Vec::from_iter(game.orders.iter().map(ordered)),
            position => prop(&game.position)?,
            players => players.collect::<Option<Vec<_>>>()?,
            misere => game.is_misere,
            partizan,
        };
        Some(Head {
            steps: template!("lean/steps.lean.txt").fill(values.clone()),
            values,
            position,
        })
    }

    /// The whole head, with a pattern for each side.
    pub fn with_statement(&self, patterns: &[String], says: Says) -> String {
        let values = context! { patterns => patterns.to_vec(), says => says.to_string(), ..self.values.clone() };
        self.steps.clone() + &template!("lean/statement.lean.txt").fill(values)
    }

    /// The proof that a measure with these terms cannot fall for ever.
    pub fn falls(&self, ranks: &[Expr]) -> Option<String> {
        let (rank, more) = ranks.split_first()?;
        let function = format!("(fun {} => {})", self.position, term(rank)?);
        Some(match more {
            [] => format!("(falls {function})"),
            _ => format!("(fallsOr {function} {})", self.falls(more)?),
        })
    }

    /// The theorem that play ends. For each side, a tactic shows that its move lowers the measure with these terms.
    pub fn ends(&self, ranks: &[Expr], tactics: Vec<String>) -> Option<String> {
        let values = context! { falls => self.falls(ranks)?, tactics, ..self.values.clone() };
        Some(template!("lean/ends.lean.txt").fill(values))
    }
}
