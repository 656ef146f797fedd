//! The proof that a person reads, as data: a formula, a reason for each rule, and a winning strategy.
//!
//! It stands beside a certificate's `proof`, and needs nothing from it. [`obligations`] verifies each of its sentences.

mod obligations;
pub mod sum;

use crate::digits::Digits;
use crate::formula::VALUE;
use crate::game::{Cond, Expr, HeapRules, Item, Relation, Side};
use crate::theorems::automatic::Rank;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    /// Those in which its sentences are decided.
    pub digits: Digits,
    /// Each move lowers it. In a sum it is the measure of each heap.
    pub measure: Vec<Rank>,
    /// Whether each coordinate is a game of its own; see [`sum`].
    pub sum: bool,
    /// One for each player or, in a sum, for each coordinate.
    pub lemmas: Vec<Lemma>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lemma {
    pub thesis: Thesis,
    /// Exactly the positions without a move.
    pub stuck: Option<Cond>,
    pub reasons: Vec<Reason>,
    /// The first case that applies gives the move.
    pub strategy: Vec<Case>,
    /// The strategy is for two coordinates of which the first is no larger. Otherwise they swap their roles.
    pub mirrored: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Thesis {
    /// The player to move loses exactly there.
    Losing(Cond),
    /// This is the nim-value.
    Value(Expr),
}

/// Why some moves of a rule never join two losing positions, or two of the same nim-value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reason {
    /// Its index among the game's rules.
    pub rule: usize,
    /// It is about the moves from these positions only.
    pub from: Option<Cond>,
    /// It is about the moves that lower the first coordinate by this much only.
    pub taking: Option<Expr>,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Why {
    NoMove,
    /// Each move has all these effects, and no two such positions are so related.
    Effects(Vec<Effect>),
    /// The option's [`VALUE`] meets this, and the position's own does not.
    Worth(Cond),
    /// The reader is to try the moves, from finitely many positions.
    Inspection,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Effect {
    Keeps(Expr),
    Changes(Expr),
    /// By a member of the set.
    Lowers(Expr, Vec<Item>),
    /// The new position meets this.
    Leaves(Cond),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// `None` always applies.
    pub when: Option<Cond>,
    /// The coordinates of each heap that the move leaves.
    pub to: Vec<Vec<Expr>>,
    /// One of the rules with these indices allows the move.
    pub by: Vec<usize>,
}

impl Case {
    /// It applies only where `first` holds too.
    pub fn given(self, first: impl IntoIterator<Item = Cond>) -> Case {
        Case {
            when: Cond::all(first.into_iter().chain(self.when)),
            ..self
        }
    }

    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Case {
        let heap = |heap: &Vec<Expr>| {
            heap.iter()
                .map(|expr| expr.substitute(names, values))
                .collect()
        };
        let when = self
            .when
            .as_ref()
            .map(|when| when.substitute(names, values));
        Case {
            when,
            to: self.to.iter().map(heap).collect(),
            by: self.by.clone(),
        }
    }
}

impl Lemma {
    /// The strategy for all positions.
    pub fn cases(&self, game: &HeapRules) -> Vec<Case> {
        let (true, [a, b]) = (self.mirrored, &game.here()[..]) else {
            return self.strategy.clone();
        };
        let ordered = self
            .strategy
            .iter()
            .map(|case| case.clone().given([a.clone().is(Relation::Le, b.clone())]));
        let swapped = self.strategy.iter().map(|case| {
            let mut case = case.substitute(&game.names(), &[b.clone(), a.clone()]);
            case.to.iter_mut().for_each(|heap| heap.reverse());
            // Unless the rules apply in both orders, the mirror image of a move belongs to another rule.
            let by = if game.symmetric {
                case.by.clone()
            } else {
                game.moves.iter().map(|(rule, _)| *rule).collect()
            };
            Case { by, ..case }.given([b.clone().is(Relation::Lt, a.clone())])
        });
        ordered.chain(swapped).collect()
    }
}

impl Argument {
    /// The nim-value of the whole position, if it states that.
    pub fn value(&self, game: &HeapRules) -> Option<Expr> {
        Some(self.values())
            .filter(|values| game.has_values() && !values.is_empty())
            .map(|values| sum::xor(&values))
    }

    /// The strategy from each winning position that has a move, for an argument that has been verified.
    pub fn cases(&self, game: &HeapRules, mover: Side) -> Vec<Case> {
        match self.sum {
            true => sum::cases(game, &self.lemmas, &self.values()),
            false => Vec::from_iter(
                self.lemma(game, mover)
                    .cases(game)
                    .iter()
                    .map(|case| case.substitute(&[VALUE], &[Expr::int(0)])),
            ),
        }
    }

    pub fn lemma(&self, game: &HeapRules, mover: Side) -> &Lemma {
        &self.lemmas[if game.partizan { mover as usize } else { 0 }]
    }

    /// Where the player to move loses, for an argument that has been verified.
    pub fn losing(&self, game: &HeapRules, mover: Side) -> Cond {
        match &self.lemma(game, mover).thesis {
            _ if self.sum => sum::losing(&self.values(), game.convention),
            Thesis::Losing(when) => when.clone(),
            Thesis::Value(value) => value.clone().is(Relation::Eq, Expr::int(0)),
        }
    }

    /// Those that its lemmas state.
    pub fn values(&self) -> Vec<Expr> {
        let value = |lemma: &Lemma| {
            if let Thesis::Value(value) = &lemma.thesis {
                Some(value.clone())
            } else {
                None
            }
        };
        self.lemmas.iter().filter_map(value).collect()
    }
}
