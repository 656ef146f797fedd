//! A game with open parameters as one game for all their values. It is *lifted*: the parameters become its last coordinates,
//! which no move changes.

use crate::game::Game;
use crate::heaps::HeapGame;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::value::evaluate;
use lastmove_check::{
    Bound, Clause, Cond, Digits, Expr, HeapTheorem, Int, Item, Param, Rule, Scope, Shape, Tree,
};
use std::borrow::Cow;

/// Where a parameter is larger, the theorem for all its values may be quicker than a table.
const LARGE: u32 = 1 << 10;
/// A parameter of such a name that stands alone after `take` is meant as a set.
const SET_NAMES: [&str; 6] = ["S", "set", "Set", "moves", "amounts", "takes"];

impl HeapGame {
    /// The game with its open parameters as its last coordinates, if theorems can cover so many. Otherwise they stay open.
    pub fn lifted(&self) -> Cow<'_, HeapGame> {
        match self.normal.lifted() {
            Ok(normal) if !self.normal.open.is_empty() => {
                let game = Game {
                    setup: normal.setup.clone(),
                    ..self.game.clone()
                };
                Cow::Owned(HeapGame::of_shape(game, normal, Shape::Other))
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The game that a theorem is about.
    pub fn of_theorem(theorem: &HeapTheorem) -> Result<HeapGame> {
        let game = HeapGame::from_tree(theorem.certificate().game.clone())?;
        Ok(if theorem.parameters().is_empty() {
            game
        } else {
            game.lifted().into_owned()
        })
    }

    /// This game or, for the theorem about all values of its parameters, that theorem's game.
    pub fn as_in(&self, theorem: &HeapTheorem) -> Cow<'_, HeapGame> {
        if theorem.game().coordinates.len() != self.width()
            && let Ok(game) = HeapGame::of_theorem(theorem)
        {
            return Cow::Owned(game.with_first(self.first));
        }
        Cow::Borrowed(self)
    }

    /// The game as it was written, with no parameter among its coordinates.
    pub fn lowered(&self) -> Cow<'_, HeapGame> {
        if self.width() > self.tree.position.len()
            && let Ok(game) = HeapGame::from_tree(self.tree.clone())
        {
            return Cow::Owned(game.with_first(self.first));
        }
        Cow::Borrowed(self)
    }

    /// As [`HeapGame::lifted`], for a question about all values. There must be some, and they must be numbers.
    pub fn for_all_values(&self, pace: &Pace) -> Result<Cow<'_, HeapGame>> {
        if let Some(name) = self
            .open_names()
            .into_iter()
            .find(|name| is_meant_as_set(&self.tree, name))
        {
            let why =
                format!("the parameter {name} stands for a set, and no theorem covers all sets");
            return Err(Error::input(why).with(Remedy::SetParameter(name.into())));
        }
        let names = &self.normal.open;
        if let Some(domain) = self.normal.parameter_domain()
            && let Some(admits) = &self.tree.admits
        {
            let digits = Digits::of_cond(&domain).unwrap_or(Digits::Base(2));
            let values = pace.in_space(digits, |space| {
                space.cond(&Scope::of(names), &domain, Bound::Upper)
            });
            if values.is_ok_and(|values| values.is_empty()) {
                return Err(Error::input(format!(
                    "no values of the parameters meet `where {admits}`; each is a whole number from 1 up, so correct the condition"
                )));
            }
        }
        Ok(self.lifted())
    }

    /// The game with its large parameters left open, and their values. `None` if it has none.
    pub fn opened(&self) -> Option<(HeapGame, Vec<Int>)> {
        let mut tree = self.tree.clone();
        let mut values = Vec::new();
        for Param { value, .. } in &mut tree.params {
            let [Item::Value(number)] = value.as_deref()? else {
                continue;
            };
            if let Ok(number) = evaluate(number, &|_| None)
                && number > LARGE.into()
            {
                values.push(number);
                *value = None;
            }
        }
        if values.is_empty() {
            return None;
        }
        let game = HeapGame::from_tree(tree).ok()?;
        Some((game.with_first(self.first), values))
    }
}

/// Whether the parameter is all that stands after `in`, or has a set's name and is all that stands after `take`.
fn is_meant_as_set(tree: &Tree, name: &str) -> bool {
    let is_all = |set: &[Item]| set == [Item::Value(Expr::name(name))];
    let in_cond = |cond: &Cond| {
        cond.atoms()
            .into_iter()
            .any(|atom| matches!(atom, Cond::In(_, set) if is_all(set)))
    };
    let in_clause = |clause: &Clause| match clause {
        Clause::For(_, set) => is_all(set),
        Clause::If(cond) => in_cond(cond),
    };
    let is_taken = |set: &[Item]| is_all(set) && SET_NAMES.contains(&name);
    tree.rules.iter().any(|rule| match rule {
        Rule::Take { set, clauses, .. } => is_taken(set) || clauses.iter().any(in_clause),
        Rule::TakeAllBut { set, .. } => is_taken(set),
        Rule::Move(rule) => rule.clauses.iter().any(in_clause),
        _ => false,
    })
}
