//! What each proof about a game on numbers starts with: the rules, the statement, the moves as plain conditions, and that
//! play ends. The template is `rules.lean.txt`.

use super::linear::{Toward, bounded, has_named_set, is_decided, is_linear};
use super::notation::{guard_prop, lean_name, prop, terms};
use super::witnesses::witnesses;
use super::written::{WrittenGame, WrittenRule};
use crate::templates::template;
use lastmove_check::argument::Case;
use lastmove_check::{Cond, Expr, Side};
use minijinja::{Value, context};

/// The proof of alternative `index` of so many, as far as it chooses that one.
pub fn path(index: usize, count: usize) -> String {
    let last_step = if index + 1 < count { ".inl <| " } else { "" };
    ".inr <| ".repeat(index) + last_step
}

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
        let own = game.rules_of(side);
        for (turn, order) in game.orders.iter().enumerate() {
            for (index, rule) in own.iter().enumerate() {
                let path = path(turn, game.orders.len()) + &path(index, own.len());
                mover.add(game.reordered(rule, order), &path)?;
            }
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

    /// What its definitions and theorems are called after.
    pub fn name_of(&self, side: Side) -> String {
        match self.game.is_partizan() {
            true => side.to_string(),
            false => String::new(),
        }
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
                self.name_of(self.side)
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
        let rules = Vec::from_iter(self.game.rules_of(self.side).into_iter().map(of_rule));
        let of_order = match rules.is_empty() {
            true => "rule".into(),
            false => format!("({})", rules.join(" | ")),
        };
        let orders = vec![of_order; self.game.orders.len()].join(" | ");
        format!("obtain ⟨here, there, {orders}⟩ := move <;> arithmetic")
    }

    /// What the templates are told of it. It loses just under this condition.
    fn described(&self, losing: &str) -> Option<Value> {
        let mut rules = Vec::new();
        for rule in self.game.rules_of(self.side) {
            let parts: Option<Vec<String>> =
                rule.parts(&self.game.names)?.iter().map(prop).collect();
            let bound = Vec::from_iter(rule.bound.iter().map(|name| lean_name(name)));
            rules.push(context! { text => rule.text.clone(), bound, parts => parts? });
        }
        Some(context! {
            name => self.name_of(self.side),
            next => self.name_of(self.side.other()),
            pattern => losing,
            ways => self.ways.clone(),
            by_rules => self.by_rules(),
            rules,
        })
    }
}

/// What a proof has to say before its own argument.
pub struct Opening<'a> {
    pub game: &'a WrittenGame,
    /// Each side, with the proposition that it loses.
    pub players: Vec<(&'a Mover<'a>, String)>,
    /// Those propositions are about some positions that are won, and say nothing of the others.
    pub is_about_wins: bool,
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
        let players = self
            .players
            .iter()
            .map(|(mover, losing)| mover.described(losing));

        let values = context! {
            here => before.join(" "),
            there => after.join(" "),
            numbers => before.join(", "),
            later => after.join(", "),
            from => taken_apart(&before),
            to => taken_apart(&after),
            all => all.join(" "),
            whole => format!("({})", all.join(", ")),
            kind => Vec::from_iter(kinds).join(" × "),
            orders => Vec::from_iter(game.orders.iter().map(ordered)),
            position => prop(&game.position)?,
            ranks => terms(&self.ranks)?,
            players => players.collect::<Option<Vec<_>>>()?,
            definitions => self.definitions.clone(),
            unfolded => self.unfolded.clone(),
            is_about_wins => self.is_about_wins,
            misere => game.is_misere,
            partizan,
        };
        Some((
            template!("lean/rules.lean.txt").fill(values.clone()),
            values,
        ))
    }
}
