//! A game with open parameters: as one game for all their values, and as the single game for some values.

use super::Game;
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::remedy::Remedy;
use lastmove_check::{
    Bound, Clause, Cond, Digits, Expr, Int, Item, Param, Rule, Scope, Shape, Tree, Verified, list, position_text,
};
use std::borrow::Cow;

/// Where a parameter is larger, the theorem for all its values may be quicker than a table.
const LARGE: u32 = 1 << 10;
/// A parameter of such a name that stands alone after `take` is meant as a set.
const SET_NAMES: [&str; 6] = ["S", "set", "Set", "moves", "amounts", "takes"];

impl Game {
    /// With the open parameters as its last coordinates, if theorems can cover so many. Otherwise they stay open.
    pub(crate) fn lifted(&self) -> Cow<'_, Game> {
        match self.normal.lifted() {
            Ok(normal) if !self.normal.open.is_empty() => {
                Cow::Owned(Game { normal, shape: Shape::Other, ..self.clone() })
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The game that a theorem is about.
    pub(crate) fn of_theorem(theorem: &Verified) -> Result<Game> {
        let game = Game::from_tree(theorem.certificate().game.clone())?;
        Ok(if theorem.parameters().is_empty() { game } else { game.lifted().into_owned() })
    }

    /// This game or, for the theorem about all values of its parameters, that theorem's game.
    pub(crate) fn as_in(&self, theorem: &Verified) -> Cow<'_, Game> {
        match Some(theorem).filter(|theorem| theorem.game().coordinates.len() != self.width()).map(Game::of_theorem) {
            Some(Ok(game)) => Cow::Owned(Game { first: self.first, ..game }),
            _ => Cow::Borrowed(self),
        }
    }

    /// As it was written, with no parameter among its coordinates.
    pub(crate) fn lowered(&self) -> Cow<'_, Game> {
        match self.width() > self.tree.position.len() {
            true => Game::from_tree(self.tree.clone())
                .map_or(Cow::Borrowed(self), |game| Cow::Owned(Game { first: self.first, ..game })),
            false => Cow::Borrowed(self),
        }
    }

    /// A position as the user would type it, followed by the values of the parameters that are among its coordinates.
    pub(crate) fn place_text(&self, state: &[Int]) -> String {
        let (own, values) = state.split_at(self.tree.position.len().min(state.len()));
        let values = self.open_names().into_iter().zip(values).map(|(name, value)| format!("{name} = {value}"));
        match list(values, "and") {
            values if values.is_empty() => position_text(own),
            values => format!("{}, with {values}", position_text(own)),
        }
    }

    /// The parameters without a value, whether they have become coordinates or not.
    pub(crate) fn open_names(&self) -> Vec<&str> {
        self.tree.params.iter().filter(|param| param.value.is_none()).map(|param| param.name.as_str()).collect()
    }

    /// As [`Game::lifted`], for a question about all values. There must be some, and they must be numbers.
    pub(crate) fn for_all_values(&self, pace: &Pace) -> Result<Cow<'_, Game>> {
        if let Some(name) = self.open_names().into_iter().find(|name| is_meant_as_set(&self.tree, name)) {
            let why = format!("the parameter {name} stands for a set, and no theorem covers all sets");
            return Err(Error::input(why).with(Remedy::SetParameter(name.into())));
        }
        let names = &self.normal.open;
        if let Some((domain, admits)) = self.normal.parameter_domain().zip(self.tree.admits.as_ref()) {
            let digits = Digits::of_cond(&domain).unwrap_or(Digits::Base(2));
            let values = pace.in_space(digits, |space| space.cond(&Scope::of(names), &domain, Bound::Upper));
            if values.is_ok_and(|values| values.is_empty()) {
                return Err(Error::input(format!(
                    "no values of the parameters meet `where {admits}`; each is a whole number from 1 up, so correct the condition"
                )));
            }
        }
        Ok(self.lifted())
    }

    /// The game with these values for its open parameters.
    pub(crate) fn with_values(&self, values: Vec<Vec<Item>>) -> Result<Game> {
        let mut tree = self.tree.clone();
        let open = tree.params.iter_mut().filter(|param| param.value.is_none());
        open.zip(values).for_each(|(param, value)| param.value = Some(value));
        Ok(Game { first: self.first, places: self.places.clone(), ..Game::from_tree(tree)? })
    }

    /// The game with small values for its open parameters, of which these are sets. `None` if `where` allows none of those.
    pub(crate) fn example(&self, sets: &[String]) -> Option<Game> {
        // Two bits of the attempt's number choose each value among 2, 4, 6 and 8.
        let value = |name: &str, place: usize, attempt: u8| {
            let is_set = sets.iter().any(|set| set == name);
            let members = if is_set { vec![1, 3, 4] } else { vec![2 + (attempt >> (2 * (place % 4)) & 3) * 2] };
            members.into_iter().map(Expr::int).map(Item::Value).collect()
        };
        let names = self.open_names();
        (0..=u8::MAX).find_map(|attempt| {
            self.with_values(names.iter().enumerate().map(|(place, name)| value(name, place, attempt)).collect()).ok()
        })
    }

    /// The game in which these parameters are 0, unless their `where` forbids that.
    pub(crate) fn with_zeros(&self, names: &[&str]) -> Option<Game> {
        let mut tree = self.tree.clone();
        for param in tree.params.iter_mut().filter(|param| names.contains(&param.name.as_str())) {
            param.value = Some(vec![Item::Value(Expr::int(0))]);
        }
        Some(Game { first: self.first, ..Game::from_tree(tree).ok()? })
    }

    /// The game with a set for one of its open parameters.
    pub(crate) fn with_set(&self, index: usize, set: Vec<Item>) -> Result<Game> {
        let mut tree = Tree { admits: None, ..self.tree.clone() };
        tree.params
            .iter_mut()
            .filter(|param| param.value.is_none())
            .skip(index)
            .take(1)
            .for_each(|param| param.value = Some(set.clone()));
        Game::from_tree(tree)
    }

    /// The game with its large parameters left open, and their values. `None` if it has none.
    pub(crate) fn opened(&self) -> Option<(Game, Vec<Int>)> {
        let (mut tree, mut values) = (self.tree.clone(), Vec::new());
        for Param { value, .. } in &mut tree.params {
            let [Item::Value(number)] = value.as_deref()? else { continue };
            if let Ok(number) = lastmove_check::value::evaluate(number, &|_| None)
                && number > LARGE.into()
            {
                values.push(number);
                *value = None;
            }
        }
        let game = Game::from_tree(Some(tree).filter(|_| !values.is_empty())?).ok()?;
        Some((Game { first: self.first, ..game }, values))
    }
}

/// Whether it is all that stands after `in`, or has a set's name and is all that stands after `take`.
fn is_meant_as_set(tree: &Tree, name: &str) -> bool {
    let is_all = |set: &[Item]| set == [Item::Value(Expr::name(name))];
    let in_cond = |cond: &Cond| cond.atoms().into_iter().any(|atom| matches!(atom, Cond::In(_, set) if is_all(set)));
    let in_clause = |clause: &Clause| match clause {
        Clause::For(_, set) => is_all(set),
        Clause::If(cond) => in_cond(cond),
    };
    let is_taken = |set: &[Item]| is_all(set) && SET_NAMES.contains(&name);
    tree.rules.iter().any(|rule| match rule {
        Rule::Take { set, clauses, .. } => is_taken(set) || clauses.iter().any(in_clause),
        Rule::TakeAllBut { set, .. } => is_taken(set),
        Rule::Move(rule) => rule.clauses.iter().any(in_clause),
        Rule::Code(_) | Rule::OnList(_) | Rule::Scored(..) => false,
    })
}
