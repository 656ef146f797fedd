//! What the arguments of all theorems share, and how one is put into words.
//!
//! A theorem gives an [`Outline`]: its steps as data, and a template. Filling that gives marked-up text, in which `# `
//! starts a heading, `- ` an item of a list, and an empty line a new block. The text is cut up into an [`Essay`], which
//! each format then sets in its own way.

use super::argued;
use crate::export::format::Proved;
use crate::templates::Template;
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::{Cond, HeapTheorem, ListTheorem, Rule, Shape, Side, Subject};
use lastmove_prove::heaps::task::{Restates, with_supported_claim};
use lastmove_prove::with_theorem;
use lastmove_rules::game::Game;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::words::{is_long, preface};
use lastmove_rules::lists::ListGame;
use lastmove_rules::words::in_words;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

/// Is implemented by each theorem's hints.
pub trait Explained: lastmove_check::theorems::Theorem {
    /// The steps by which these hints prove the model.
    fn outline(&self, model: &Self::Model, game: &HeapGame, of: Subject) -> Outline;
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
    pub sections: Vec<Section>,
}

pub struct Section {
    pub heading: String,
    pub blocks: Vec<Block>,
}

impl Outline {
    pub fn new(template: Template, by_values: bool, steps: impl Serialize) -> Outline {
        Outline {
            template,
            steps: Serde(steps).into(),
            by_values,
        }
    }
}

impl Essay {
    pub fn new(proved: Proved, pace: &Pace) -> Essay {
        match proved {
            Proved::Heaps(game, theorem) => {
                let written = game.lowered();
                let (rules, preface) = heap_preface(&written);
                Essay {
                    rules,
                    preface,
                    sections: sections(&heap_text(game, theorem, pace)),
                }
            }
            Proved::Lists(game, theorem) => {
                let preface = vec![Block::Paragraph(in_words(game))];
                Essay {
                    rules: game.tree.with_values(),
                    preface,
                    sections: sections(&list_text(game, theorem, pace)),
                }
            }
        }
    }
}

/// The rules for the title, and in words. Long rules are listed by their numbers, and left out of the title.
fn heap_preface(game: &HeapGame) -> (String, Vec<Block>) {
    let mut blocks = vec![Block::Paragraph(preface(game))];
    let rules = game.tree.with_values();
    if !is_long(game) {
        return (rules, blocks);
    }
    let each: Vec<String> = game.tree.rules.iter().map(Rule::to_string).collect();
    let numbered = (1..)
        .zip(&each)
        .map(|(number, rule)| format!("Rule {number}: {}", typed(rule)));
    blocks.push(Block::List(numbered.collect()));
    (rules.replacen(&each.join("; "), "…", 1), blocks)
}

/// What each template is told, beside the steps of its own proof.
struct Setting {
    of: Subject,
    /// "heap" or "position".
    noun: &'static str,
    statement: String,
    /// The user's claim, where that follows from the statement.
    users_claim: Option<String>,
    premise: Option<Cond>,
    /// The claim in the rule language, for each side that has one.
    formulas: Vec<(Side, Cond)>,
}

impl Outline {
    /// Fills the template, which gives marked-up text.
    fn in_words(self, game: &Game, setting: Setting, pace: &Pace) -> String {
        let formulas: Vec<[String; 2]> = setting
            .formulas
            .iter()
            .map(|(side, formula)| [side.to_string(), formula.to_string()])
            .collect();
        self.template.fill(context! {
            n => game.heap(),
            G => game.tree.unused_name("G"),
            noun => setting.noun,
            misere => game.is_misere(),
            partizan => game.setup.partizan,
            values => setting.of == Subject::Values,
            by_values => self.by_values,
            repeat => pace.word(Remedy::Recheck),
            drawing => pace.word(Remedy::Drawing),
            other_values => pace.word(Remedy::OtherValues),
            premise => setting.premise.map(|premise| premise.to_string()),
            own_claim => setting.users_claim,
            statement => setting.statement.lines().map(String::from).collect::<Vec<_>>(),
            formulas => Serde(formulas),
            ..self.steps
        })
    }
}

/// The proof of a theorem about heaps, as marked-up text: from its argument if it has one, else from its outline.
fn heap_text(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> String {
    let of = theorem.claim().subject();
    // A table of mexes is the clearest proof of the nim-values of a subtraction game.
    let is_table = of == Subject::Values && matches!(game.shape, Shape::Subtraction(_));
    if !is_table && let Some(text) = argued::text(game, theorem) {
        return text;
    }
    // A theorem about a period proves that, and the user's own claim follows from it.
    let claim_of_model = with_theorem!(theorem, |_, model| model.own_claim(of))
        .filter(|claim| claim != theorem.claim());
    let proved = claim_of_model.and_then(|claim| with_supported_claim(theorem, claim, pace).ok());
    let math = |text| format!("${text}$");
    let setting = Setting {
        of,
        noun: if game.width() > 1 && !game.normal.is_family() {
            "position"
        } else {
            "heap"
        },
        statement: proved.as_ref().unwrap_or(theorem).statement_with(math),
        users_claim: proved.as_ref().map(|_| theorem.statement_with(math)),
        premise: theorem.premise(),
        formulas: game
            .setup
            .sides()
            .iter()
            .filter_map(|&side| Some((side, theorem.formula(side)?)))
            .collect(),
    };
    with_theorem!(theorem, |hints, model| hints.outline(model, game, of))
        .in_words(game, setting, pace)
}

/// The proof of a theorem about lists, as marked-up text.
fn list_text(game: &ListGame, theorem: &ListTheorem, pace: &Pace) -> String {
    let rule = theorem.rule();
    let setting = Setting {
        of: Subject::Outcomes,
        noun: "position",
        statement: theorem.statement(),
        users_claim: None,
        premise: rule.within.clone(),
        formulas: game
            .setup
            .sides()
            .iter()
            .copied()
            .zip(rule.loses.iter().cloned())
            .collect(),
    };
    super::folds::outline(game, theorem.proof()).in_words(game, setting, pace)
}

/// Marks a rule as something to type. It goes word by word, so that a line may break between them.
fn typed(rule: &str) -> String {
    Vec::from_iter(rule.split(' ').map(|word| format!("`{word}`"))).join(" ")
}

/// Cuts marked-up text at its headings, and each section at its empty lines.
fn sections(text: &str) -> Vec<Section> {
    text.split("# ")
        .filter_map(|section| section.split_once('\n'))
        .skip_while(|(heading, _)| heading.is_empty())
        .map(|(heading, body)| Section {
            heading: heading.into(),
            blocks: body
                .split("\n\n")
                .map(str::trim)
                .filter(|lines| !lines.is_empty())
                .map(block)
                .collect(),
        })
        .collect()
}

/// These lines as a list if they start with `- `, and else as a paragraph.
fn block(lines: &str) -> Block {
    let Some(items) = lines.strip_prefix("- ") else {
        return Block::Paragraph(lines.replace('\n', " "));
    };
    let items = items.split("\n- ").map(|item| item.replace('\n', " "));
    Block::List(items.collect())
}
