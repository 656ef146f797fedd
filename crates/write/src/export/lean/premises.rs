//! Premises about a game's moves, which automata decide. The template is `premises.lean.txt`.

use super::head::Head;
use super::kernel::{Kernel, Sentence};
use super::notation::path;
use super::written::{WrittenGame, WrittenRule};
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{Eq, Le, Lt};
use lastmove_check::{Digits, Expr, Side};
use minijinja::{Value, context};

/// Says something of the position that a move leaves.
pub type Goal<'a> = &'a dyn Fn(&[Expr]) -> Sentence;

pub struct Premises<'a> {
    game: &'a WrittenGame,
    pub head: Head,
    pub kernel: Kernel<'a>,
}

/// That a measure with these terms is lower at one position than at another, as `Descent.lean` has it.
pub fn is_lower(game: &WrittenGame, ranks: &[Expr], later: &[Expr], earlier: &[Expr]) -> Sentence {
    let Some((rank, more)) = ranks.split_first() else {
        return Sentence::Truth(false);
    };
    let [now, before] = [later, earlier].map(|position| rank.substitute(&game.names(), position));
    let mut falls = Sentence::compare(&now, Lt, &before);
    if !more.is_empty() {
        falls = falls
            .or(Sentence::compare(&now, Eq, &before).and(is_lower(game, more, later, earlier)));
    }
    Sentence::compare(&Expr::int(0), Le, &now).and(falls)
}

/// That these numbers are a position.
pub fn is_position(game: &WrittenGame, numbers: &[Expr]) -> Sentence {
    Sentence::from(&game.position.substitute(&game.names(), numbers))
}

/// That the side has a move from the position with the game's own names to the goal. Each rule must leave one position.
pub fn can_move(game: &WrittenGame, side: Side, goal: Goal) -> Sentence {
    let by_rule = |(rule, _): (WrittenRule, String)| {
        let conditions = rule.conditions.iter().map(Sentence::from);
        let body = Sentence::all(conditions.chain([goal(&rule.left[0])]));
        let bound = rule.bound.iter().cloned();
        bound.rfold(body, |body, name| Sentence::SomeInteger(name, body.into()))
    };
    let ways = game.ordered_rules(side).into_iter().map(by_rule);
    Sentence::applied("Position", &game.here()).and(Sentence::any(ways))
}

/// A rule's bound numbers and conditions, and then these, as a pattern that also serves as a proof. The numbers get no names,
/// since an equation may remove one.
fn parts_of(rule: &WrittenRule, last: &[&str]) -> String {
    let mut parts = Vec::from_iter(rule.bound.iter().map(|_| "_".to_string()));
    parts.extend((0..rule.conditions.len()).map(|index| format!("holds{index}")));
    parts.extend(last.iter().map(|part| part.to_string()));
    match &parts[..] {
        [only] => only.clone(),
        _ => format!("⟨{}⟩", parts.join(", ")),
    }
}

impl<'a> Premises<'a> {
    /// `None` if the moves or the digits are beyond our Lean files.
    pub fn new(game: &'a WrittenGame, digits: Digits, pace: &'a Pace<'a>) -> Option<Premises<'a>> {
        let head = Head::of(game)?;
        let mut kernel = Kernel::new(digits, pace)?;
        kernel.learn("Position", &game.names, &is_position(game, &game.here()))?;
        Some(Premises { game, head, kernel })
    }

    /// Defines a set of positions. Its meaning must begin with `Position`.
    pub fn define(&mut self, name: &str, meaning: &Sentence) -> Option<Sentence> {
        self.kernel.define(name, &self.game.names, meaning)?;
        Some(Sentence::applied(name, &self.game.here()))
    }

    /// Writes the theorem that the sentence holds at no position, if that is so.
    pub fn refute(&mut self, name: &str, sentence: &Sentence) -> Option<()> {
        self.kernel.refute(name, &self.game.names, sentence)
    }

    /// What the template needs to turn a side's `Step` into its `Can`, and back.
    fn ways(&self, side: Side) -> Option<Value> {
        let equations = vec!["rfl"; self.game.names.len()];
        let rules = self.game.ordered_rules(side);
        let mut ways = Vec::new();
        for (index, (rule, step_path)) in rules.iter().enumerate() {
            ways.push(context! {
                path => path(index, rules.len()),
                way => parts_of(rule, &["reached"]),
                step => step_path.clone() + &parts_of(rule, &equations),
            });
        }
        Some(context! {
            can => can_move(self.game, side, &|to| Sentence::applied("Goal", to)).text()?,
            by_rules => self.game.step_pattern(side, |rule| parts_of(rule, &equations)),
            ways,
        })
    }

    /// The text of all the premises, and the head that it follows.
    pub fn written(self) -> Option<(Head, String)> {
        let movers: Option<Vec<Value>> = self
            .game
            .sides()
            .iter()
            .map(|&side| self.ways(side))
            .collect();
        let values = context! {
            movers => movers?,
            blanks => "_, ".repeat(self.game.names.len()),
            goal_kind => "Int → ".repeat(self.game.names.len()) + "Prop",
            ..self.head.values.clone()
        };
        let text = template!("lean/premises.lean.txt").fill(values) + &self.kernel.into_text();
        Some((self.head, text))
    }
}
