//! What each proof about sums of heaps starts with: the rules, and that play ends. The template is `sums.lean.txt`.

use super::LeanParts;
use super::linear::{is_decided, is_linear};

use super::notation::{lean_name, path, prop, terms};
use super::witnesses::witnesses;
use super::written::{WrittenGame, WrittenRule};
use crate::templates::{Template, template};
use lastmove_base::pace::Pace;
use lastmove_check::Relation::Eq;
use lastmove_check::{Cond, Convention, Expr, Formula};
use minijinja::{Value, context};

/// A game whose moves may leave any number of heaps.
pub struct Sums<'a> {
    pub game: &'a WrittenGame,
    /// Each rule under each ordering.
    rules: Vec<WrittenRule>,
    pace: &'a Pace<'a>,
}

/// A heap in Lean's notation.
fn heap_text(heap: &[Expr]) -> Option<String> {
    Some(tuple(&terms(heap)?, ", "))
}

/// The parts with a sign between them, in brackets unless there is just one.
fn tuple(parts: &[String], sign: &str) -> String {
    match parts {
        [only] => only.clone(),
        _ => format!("({})", parts.join(sign)),
    }
}

/// Each order in which these heaps can stand.
fn arrangements(heaps: &[Vec<Expr>]) -> Vec<Vec<Vec<Expr>>> {
    let mut all = vec![Vec::new()];
    for heap in heaps {
        let mut longer = Vec::new();
        for others in &all {
            for place in (0..=others.len()).rev() {
                let mut heaps: Vec<Vec<Expr>> = others.clone();
                heaps.insert(place, heap.clone());
                longer.push(heaps);
            }
        }
        all = longer;
    }
    all
}

impl<'a> Sums<'a> {
    /// `None` if the game is partizan, or a rule is beyond Lean's arithmetic.
    pub fn of(game: &'a WrittenGame, pace: &'a Pace<'a>) -> Option<Sums<'a>> {
        let mut rules = Vec::new();
        for order in &game.orders {
            rules.extend(game.rules.iter().map(|rule| game.reordered(rule, order)));
        }
        let is_plain = |rule: &WrittenRule| {
            rule.conditions.iter().all(is_decided) && rule.left.iter().flatten().all(is_linear)
        };
        let suits = !game.is_partizan() && is_decided(&game.position) && !rules.is_empty();
        (suits && rules.iter().all(is_plain)).then_some(Sums { game, rules, pace })
    }

    /// Each rule that leaves these heaps in some order, with a witness: the condition under which it does, and the proof.
    fn ways_to(&self, heaps: &[Vec<Expr>]) -> Option<Vec<(Cond, String)>> {
        let names = self.game.names();
        let are_positions = heaps
            .iter()
            .map(|heap| self.game.position.substitute(&names, heap));
        let mut ways = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.left.len() != heaps.len() {
                continue;
            }
            let bound = Vec::from_iter(rule.bound.iter().map(String::as_str));
            for arranged in arrangements(heaps) {
                let pairs = rule.left.concat().into_iter().zip(arranged.concat());
                let mut parts = rule.conditions.clone();
                parts.extend(pairs.map(|(left, wanted)| left.is(Eq, wanted)));
                for values in witnesses(&bound, &parts).all {
                    let holds = parts.iter().map(|part| part.substitute(&bound, &values));
                    let pieces = [terms(&values)?, vec!["by arithmetic".into(), "rfl".into()]];
                    let path = path(index, self.rules.len());
                    ways.push((
                        Cond::And(holds.chain(are_positions.clone()).collect()),
                        format!("here, {path}⟨{}⟩", pieces.concat().join(", ")),
                    ));
                }
            }
        }
        Some(ways)
    }

    /// For the template: cases that make one of these moves wherever its condition holds, and `due` does.
    pub fn ways(&self, moves: &[(Cond, Vec<Vec<Expr>>)], due: Cond) -> Option<Vec<Value>> {
        let never = |formula: Formula| self.game.never(formula, self.pace);
        let mut open = vec![due];
        let mut cases = Vec::new();
        for (when, heaps) in moves {
            for (holds, proof) in self.ways_to(heaps)? {
                let guard = Cond::And(vec![when.clone(), holds]);
                let is_of_use = !never(Formula::from(Cond::And(open.clone())).and(guard.clone()));
                if is_of_use && is_decided(&guard) {
                    cases.push(context! { guard => prop(&guard)?, proof });
                    open.push(!guard);
                }
            }
        }
        never(Cond::And(open).into()).then_some(cases)
    }

    /// What the templates are told of the rules.
    fn described(&self) -> Option<Vec<Value>> {
        let mut rules = Vec::new();
        for rule in &self.rules {
            let mut parts: Vec<String> = rule.conditions.iter().map(prop).collect::<Option<_>>()?;
            let mut left = Vec::new();
            for heap in &rule.left {
                parts.push(format!("Position {}", terms(heap)?.join(" ")));
                left.push(heap_text(heap)?);
            }
            rules.push(context! {
                text => rule.text.clone(),
                bound => Vec::from_iter(rule.bound.iter().map(|name| lean_name(name))),
                count => left.len(),
                left => format!("[{}]", left.join(", ")),
                parts,
            });
        }
        Some(rules)
    }

    /// The whole proof by an argument.
    pub fn proof(&self, argument: Argument, convention: Convention) -> Option<LeanParts> {
        if !argument.ranks.iter().all(is_linear) {
            return None;
        }
        let here = self.game.here();
        let of_rule = |rule: &WrittenRule| format!("⟨{}rule, rfl⟩", "_, ".repeat(rule.bound.len()));
        let patterns = Vec::from_iter(self.rules.iter().map(of_rule));
        let shared = context! {
            here => terms(&here)?.join(" "),
            heap => heap_text(&here)?,
            other => heap_text(&self.game.there())?,
            kind => tuple(&vec!["Int".into(); here.len()], " × "),
            position => prop(&self.game.position)?,
            rules => self.described()?,
            by_rules => format!("obtain ⟨there, {}⟩ := move", patterns.join(" | ")),
            is_symmetric => self.game.orders.len() > 1,
            misere => convention == Convention::Misere,
            ranks => terms(&argument.ranks)?,
            unfolded => argument.unfolded.to_vec(),
        };
        let own = argument
            .text
            .fill(context! { ..argument.values, ..shared.clone() });
        let (statement, proof) = own.split_once(super::PROOF)?;
        let opening = template!("lean/sums.lean.txt").fill(context! { statement, ..shared });
        let general = [
            template!("lean/Sums.lean"),
            template!("lean/Descent.lean"),
            template!("lean/Linear.lean"),
        ];
        Some(LeanParts {
            lemmas: [&general[..], &[argument.lemma]].concat(),
            text: opening + proof.trim_start(),
        })
    }
}

/// What one kind of argument about sums brings to its proof.
pub struct Argument {
    pub lemma: Template,
    /// Its statement and its premises, and the values for those.
    pub text: Template,
    pub values: Value,
    /// The terms of a measure that is smaller for each heap that a move leaves.
    pub ranks: Vec<Expr>,
    /// The definitions that the arithmetic is to unfold.
    pub unfolded: &'static [&'static str],
}
