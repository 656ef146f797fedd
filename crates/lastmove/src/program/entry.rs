//! The function of a program that knows single heaps, and calls of it.

use super::body::{Body, Language, identifier};
use crate::error::{Error, Result};
use lastmove_check::{Convention, Expr, Heaps, Normal, Op, Side, Target};

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    /// Whether the heap is lost.
    Truth,
    /// A number that is 0 exactly if it is.
    Outcome,
    Value,
}

#[derive(Clone)]
pub enum Passed {
    Coordinate(usize),
    Parameter(String),
    /// Text of the program's own.
    Fixed(String),
}

/// For each side, a function and what it is passed.
#[derive(Clone)]
pub struct Callee {
    pub functions: Vec<(String, Vec<Passed>)>,
    pub gives: Gives,
}

/// The coordinates and parameters that a body uses, as a function's parameters and as what a call passes.
pub fn signature(body: &Body, game: &Normal, all: bool) -> (Vec<String>, Vec<Passed>) {
    let coordinates = game.names().into_iter().enumerate().map(|(at, name)| (name, Passed::Coordinate(at)));
    let parameters = game.open.iter().map(|name| (name.as_str(), Passed::Parameter(name.clone())));
    let is_needed =
        |(name, passed): &(&str, Passed)| body.uses(name) || (all && matches!(passed, Passed::Coordinate(_)));
    coordinates.chain(parameters).filter(is_needed).map(|(name, passed)| (body.parameter(name), passed)).unzip()
}

impl Callee {
    pub fn call(&self, body: &mut Body, state: &[Expr], side: Side) -> String {
        let (name, passed) = self.functions.get(side as usize).unwrap_or(&self.functions[0]);
        let text = |passed: &Passed| match passed {
            Passed::Coordinate(at) => body.term(&state[*at]),
            Passed::Parameter(name) if body.prelude.sets.contains(name) => {
                body.name(name);
                body.lent(&identifier(name), false)
            }
            Passed::Parameter(name) => body.name(name),
            Passed::Fixed(text) => text.clone(),
        };
        match &Vec::from_iter(passed.iter().map(text))[..] {
            // A call would take most of the time.
            [table, heap] if name == "stored" && body.prelude.language == Language::Python => body.index(table, heap),
            arguments => format!("{name}({})", arguments.join(", ")),
        }
    }

    /// For a search over sums, whose position is one list.
    pub fn with_key(&self, key: String) -> Callee {
        let (name, passed) = &self.functions[0];
        let parameters = passed.iter().filter(|own| matches!(own, Passed::Parameter(_))).cloned();
        let passed = [passed[0].clone(), Passed::Fixed(key)].into_iter().chain(parameters).collect();
        Callee { functions: vec![(name.clone(), passed)], gives: Gives::Outcome }
    }

    /// Whether the side loses the heap or, with `wins`, whether it wins it.
    pub fn decides(&self, body: &mut Body, state: &[Expr], side: Side, wins: bool) -> String {
        let call = self.call(body, state, side);
        match (self.gives, wins) {
            (Gives::Truth, false) => call,
            (Gives::Truth, true) => format!("{}{call}", body.pick(["!", "not ", "!"])),
            (Gives::Outcome | Gives::Value, _) => format!("{call} {} 0", if wins { "!=" } else { "==" }),
        }
    }

    /// The nim-value of what a move leaves. It may write statements that this needs.
    pub fn total(&self, body: &mut Body, target: &Target) -> String {
        let Target::Heaps { heaps, copies } = target else {
            return self.call(body, &target.plain_states().unwrap_or_default().concat(), Side::Left);
        };
        let mut parts = Vec::new();
        for heap in heaps {
            parts.push(match heap {
                Heaps::State(state) => self.call(body, state, Side::Left),
                Heaps::Run(low, high) => {
                    let name = format!("run{}", body.lines_so_far());
                    let (from, end) = (body.operand(low), body.operand(&high.clone().op(Op::Add, Expr::int(1))));
                    body.variable("Number", &name, "0");
                    body.ranges.insert("#each".into(), from.range.at_least(0).up_to(&end.range.at_least(0)));
                    body.open_for("each", &from.text, Some(&end.text));
                    let value = self.call(body, &[Expr::name("#each")], Side::Left);
                    body.statement(format!("{name} ^= {value}"));
                    body.close();
                    name
                }
            });
        }
        let all = if parts.len() > 1 { format!("({})", parts.join(" ^ ")) } else { parts.pop().unwrap_or("0".into()) };
        match copies {
            Some(copies) => format!("{} * {all}", body.term(&copies.clone().op(Op::Mod, Expr::int(2)))),
            None => all,
        }
    }

    /// Whether the side, which moves next, loses what a move leaves.
    pub fn loses(&self, body: &mut Body, target: &Target, side: Side, play: Convention) -> Result<String> {
        Ok(match target.plain_states().as_deref() {
            Some([]) => body.truth(play.without_move().is_lost()).into(),
            Some([state]) => self.decides(body, state, side, false),
            _ if self.gives == Gives::Value => format!("{} == 0", self.total(body, target)),
            _ => return Err(Error::undecided("no theorem covers the sums that this game's moves leave")),
        })
    }
}
