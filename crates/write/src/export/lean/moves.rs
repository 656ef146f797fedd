//! A game's moves as plain conditions, which Lean's arithmetic decides. The template is `arithmetic.lean.txt`.

use super::head::{Head, Says};
use super::linear::{Toward, bounded, has_named_set, is_decided, is_linear};
use super::notation::{guard_prop, prop, terms};
use super::witnesses::witnesses;
use super::written::{WrittenGame, WrittenRule};
use crate::templates::template;
use lastmove_check::argument::Case;
use lastmove_check::{Cond, Expr, Side};
use minijinja::{Value, context};

/// The moves of one side.
pub struct Mover<'a> {
    game: &'a WrittenGame,
    side: Side,
    /// Each rule under each ordering.
    pub rules: Vec<WrittenRule>,
    /// For the template, each of those with each of its witnesses.
    ways: Vec<Value>,
    /// For each of those, the condition under which it shows a move.
    shown: Vec<Cond>,
    /// Whether the arithmetic knows all of each rule, and each move has its witness.
    pub is_exact: bool,
}

impl<'a> Mover<'a> {
    /// `None` if a rule is beyond Lean's arithmetic, or does not leave one position.
    pub fn of(game: &'a WrittenGame, side: Side) -> Option<Mover<'a>> {
        let mut mover = Mover {
            game,
            side,
            rules: Vec::new(),
            ways: Vec::new(),
            shown: Vec::new(),
            is_exact: true,
        };
        for (rule, path) in game.ordered_rules(side) {
            mover.add(rule, &path)?;
        }
        Some(mover)
    }

    /// Adds a rule, which is at this path among the alternatives.
    fn add(&mut self, rule: WrittenRule, path: &str) -> Option<()> {
        let parts = rule.parts(&self.game.names)?;
        let bound = Vec::from_iter(rule.bound.iter().map(String::as_str));
        let found = witnesses(&bound, &parts);
        let whole = Cond::And(parts);
        if !is_decided(&bounded(&whole, Toward::Weaker)?) {
            return None;
        }
        self.is_exact &= found.are_complete && !has_named_set(&whole);
        for values in found.all {
            let holds = whole.substitute(&bound, &values);
            self.ways.push(context! {
                path,
                choices => terms(&values)?,
                holds => prop(&holds)?,
            });
            self.shown.push(holds);
        }
        self.rules.push(rule);
        Some(())
    }

    /// The condition under which the arithmetic can show that there is a move to this position.
    pub fn shows_move(&self, target: &[Expr]) -> Option<Cond> {
        let after = Vec::from_iter(self.game.there().iter().map(Expr::to_string));
        let after = Vec::from_iter(after.iter().map(String::as_str));
        let ways = bounded(&Cond::Or(self.shown.clone()), Toward::Stronger)?;
        let is_position = self.game.position.substitute(&self.game.names(), target);
        Some(Cond::And(vec![
            ways.substitute(&after, target),
            is_position,
        ]))
    }

    /// The lines of a proof that make the move of the first case that applies. With `has_goal`, they also show what it is for.
    pub fn by_cases(&self, cases: &[Case], has_goal: bool) -> Option<String> {
        let mut lines = String::new();
        for (index, case) in cases.iter().enumerate() {
            let target = case.to.concat();
            if !case.when.iter().all(is_decided) || !target.iter().all(is_linear) {
                return None;
            }
            let guard = guard_prop(case.when.as_ref())?;
            let mut parts = terms(&target)?;
            parts.push(format!(
                "shown{} here (by arithmetic)",
                self.game.name_of(self.side)
            ));
            parts.extend(has_goal.then(|| "by arithmetic".into()));
            lines += &format!(
                "  by_cases case{index} : {guard}\n  · exact ⟨{}⟩\n",
                parts.join(", ")
            );
        }
        Some(lines)
    }

    /// The tactic that shows a goal for each rule by which `move` can be made.
    fn by_rules(&self) -> String {
        let of_rule = |rule: &WrittenRule| match rule.bound.len() {
            0 => "rule".into(),
            count => format!("⟨{}rule⟩", "_, ".repeat(count)),
        };
        format!(
            "obtain {} := move <;> arithmetic",
            self.game.step_pattern(self.side, of_rule)
        )
    }
}

/// What a proof has to say before its own argument.
pub struct Opening<'a> {
    pub game: &'a WrittenGame,
    /// Each side, with its pattern.
    pub players: Vec<(&'a Mover<'a>, String)>,
    pub says: Says,
    /// The terms of a measure that each move lowers.
    pub ranks: Vec<Expr>,
    /// Further definitions, and the names that the arithmetic is to unfold.
    pub definitions: String,
    pub unfolded: Vec<String>,
}

impl Opening<'_> {
    /// The text, and the values that the template of the argument shares with it.
    pub fn written(&self) -> Option<(String, Value)> {
        let game = self.game;
        if !is_decided(&game.position) || !self.ranks.iter().all(is_linear) {
            return None;
        }
        let head = Head::of(game)?;
        let mut patterns = Vec::new();
        let mut movers = Vec::new();
        let mut tactics = Vec::new();
        for (mover, pattern) in &self.players {
            patterns.push(pattern.clone());
            movers.push(context! { ways => mover.ways.clone(), by_rules => mover.by_rules() });
            tactics.push(mover.by_rules());
        }
        let values = context! {
            movers,
            definitions => self.definitions.clone(),
            unfolded => self.unfolded.clone(),
            ..head.values.clone()
        };
        let text = head.with_statement(&patterns, self.says)
            + &template!("lean/arithmetic.lean.txt").fill(values.clone())
            + &head.ends(&self.ranks, tactics)?;
        Some((text, values))
    }
}
