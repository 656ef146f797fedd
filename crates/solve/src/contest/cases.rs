//! The cases of a contest's input: a position each, and the values of the parameters that come with it.

use super::queries::Queries;
use super::stretches::Stretches;
use lastmove_base::error::Result;
use lastmove_check::{Data, Expr, Int, Item};
use lastmove_rules::game::Game;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::State;
use std::sync::Arc;

/// What a case gives the game beside its position.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Arguments {
    /// For each open parameter, its one value or the members of its set.
    pub parameters: Vec<State>,
    /// For each open array.
    pub arrays: Vec<Arc<Data>>,
}

impl Arguments {
    /// For a game that has so many open parameters, before any has been read.
    pub fn empty(parameters: usize) -> Arguments {
        Arguments {
            parameters: vec![State::new(); parameters],
            arrays: Vec::new(),
        }
    }

    /// The game that has these values.
    pub fn given_to(&self, game: &Game) -> Result<AnyGame> {
        let values = self.parameters.iter().map(|members| as_set(members));
        game.with_data(values.collect(), &self.arrays)
    }
}

/// The value of a parameter. The rule language writes the empty set as an empty range.
fn as_set(members: &[Int]) -> Vec<Item> {
    match members {
        [] => vec![Item::Range(Expr::int(1), Some(Expr::int(0)))],
        _ => members
            .iter()
            .cloned()
            .map(Expr::Int)
            .map(Item::Value)
            .collect(),
    }
}

/// The index of the case that a query belongs to, given the [`Cases::lines`].
pub fn case_of(lines: &[Vec<usize>], query: usize) -> usize {
    let mut end = 0;
    let holds_query = |lines: &Vec<usize>| {
        end += lines.iter().sum::<usize>();
        query < end
    };
    lines.iter().position(holds_query).unwrap_or(query)
}

/// The cases of an input, in their order.
#[derive(Default)]
pub struct Cases {
    pub queries: Queries,
    pub stretches: Stretches,
    /// Where a case has many queries: for each case, how many answers each of its lines has. Otherwise it is empty.
    pub lines: Vec<Vec<usize>>,
}

impl Cases {
    /// Adds a query.
    pub fn push(&mut self, position: Position, arguments: &Arguments) {
        self.stretches.push(self.queries.count(), arguments);
        self.queries.push(position);
    }

    /// Adds a query that has one part, with these numbers.
    #[inline]
    pub fn push_part(&mut self, numbers: &[i64], arguments: &Arguments) {
        self.stretches.push(self.queries.count(), arguments);
        self.queries.push_part(numbers);
    }

    pub fn append(&mut self, more: Cases) {
        for stretch in 0..more.stretches.count() {
            let arguments = more.stretches.arguments(stretch);
            self.stretches.push(self.queries.count(), &arguments);
            for query in more.stretches.queries(stretch, more.queries.count()) {
                self.queries.push_copy(more.queries.get(query));
            }
        }
        self.lines.extend(more.lines);
    }

    /// Keeps only so many queries.
    pub fn truncate(&mut self, count: usize) {
        self.queries.truncate(count);
        self.stretches.truncate(count);
    }

    /// How many cases there are.
    pub fn count(&self) -> usize {
        if self.lines.is_empty() {
            self.queries.count()
        } else {
            self.lines.len()
        }
    }
}
