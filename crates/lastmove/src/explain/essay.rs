//! What the arguments of all theorems share, and how one is put into words.

use super::argued;
use crate::budget::Pace;
use crate::prove::task::{Restates, reclaim};
use crate::prove::with_theorem;
use crate::remedy::Remedy;
use crate::rules::Game;
use crate::rules::words::{is_long, preface};
use crate::templates::Template;
use lastmove_check::{Convention, Rule, Shape, Side, Subject, Verified};
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

/// Is implemented by each theorem's hints.
pub trait Explained: lastmove_check::theorems::Theorem {
    fn outline(&self, model: &Self::Model, game: &Game, of: Subject) -> Outline;
}

/// The steps of a proof, and the template that has words for them.
pub struct Outline {
    template: Template,
    steps: minijinja::Value,
    /// Whether it establishes the nim-values, so that the winner plays by those.
    by_values: bool,
}

/// In the text of a block, `$…$` is mathematics and `` `…` `` is something to type.
pub enum Block {
    Paragraph(String),
    List(Vec<String>),
}

/// A proof in words.
pub struct Essay {
    pub rules: String,
    pub preface: Vec<Block>,
    /// Each with its heading.
    pub parts: Vec<(String, Vec<Block>)>,
}

impl Outline {
    pub fn new(template: Template, by_values: bool, steps: impl Serialize) -> Outline {
        Outline { template, steps: Serde(steps).into(), by_values }
    }
}

impl Essay {
    fn of(game: &Game, text: &str) -> Essay {
        let game = &*game.lowered();
        let (mut rules, mut preface) = (game.tree.with_values(), vec![Block::Paragraph(preface(game))]);
        if is_long(game) {
            let each = Vec::from_iter(game.tree.rules.iter().map(Rule::to_string));
            rules = rules.replacen(&each.join("; "), "…", 1);
            preface.push(Block::List(
                (1..).zip(each).map(|(number, rule)| format!("Rule {number}: {}", typed(&rule))).collect(),
            ));
        }
        Essay { rules, preface, parts: parts(text) }
    }

    pub fn new(game: &Game, theorem: &Verified, pace: &Pace) -> Essay {
        let (of, normal, math) = (theorem.claim().subject(), &game.normal, |text| format!("${text}$"));
        // A table of mexes is the clearest proof of the nim-values of a subtraction game.
        let is_table = of == Subject::Values && matches!(game.shape, Shape::Subtraction(_));
        if let Some(text) = argued::text(game, theorem).filter(|_| !is_table) {
            return Essay::of(game, &text);
        }
        let Outline { template, steps, by_values } =
            with_theorem!(theorem, |hints, model| hints.outline(model, game, of));
        // A theorem about a period proves that, and the user's own claim follows from it.
        let period = with_theorem!(theorem, |_, model| model.own_claim(of)).filter(|own| own != theorem.claim());
        let proved = period.and_then(|claim| reclaim(theorem, claim, pace).ok());
        let formula = |&side: &Side| Some((side.to_string(), theorem.formula(side)?.to_string()));
        let statement = proved.as_ref().unwrap_or(theorem).statement_with(math);
        let setting = context! {
            n => game.heap(),
            G => theorem.value_name(),
            noun => if game.tree.is_coupled() || (game.width() > 1 && !normal.is_family()) { "position" } else { "heap" },
            misere => normal.convention == Convention::Misere,
            partizan => normal.partizan,
            values => of == Subject::Values,
            by_values,
            repeat => pace.word(Remedy::Recheck),
            drawing => pace.word(Remedy::Drawing),
            other_values => pace.word(Remedy::OtherValues),
            premise => theorem.premise().map(|premise| premise.to_string()),
            own_claim => proved.as_ref().map(|_| theorem.statement_with(math)),
            statement => Vec::from_iter(statement.lines().map(String::from)),
            formulas => Serde(Vec::from_iter(normal.sides().iter().filter_map(formula))),
            ..steps
        };
        Essay::of(game, &template.fill(setting))
    }
}

/// Word by word, so that a line may break between them.
fn typed(rule: &str) -> String {
    Vec::from_iter(rule.split(' ').map(|word| format!("`{word}`"))).join(" ")
}

fn parts(text: &str) -> Vec<(String, Vec<Block>)> {
    let block = |lines: &str| match lines.strip_prefix("- ") {
        Some(items) => Block::List(items.split("\n- ").map(|item| item.replace('\n', " ")).collect()),
        None => Block::Paragraph(lines.replace('\n', " ")),
    };
    let part = |(heading, body): (&str, &str)| {
        (heading.into(), body.split("\n\n").map(str::trim).filter(|lines| !lines.is_empty()).map(block).collect())
    };
    text.split("# ")
        .filter_map(|part| part.split_once('\n'))
        .skip_while(|(heading, _)| heading.is_empty())
        .map(part)
        .collect()
}
