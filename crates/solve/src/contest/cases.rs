//! The cases of a contest's input: a position each, and the values of the parameters that come with it.

use lastmove_check::Int;
use lastmove_rules::position::Position;
use lastmove_syntax::position::{Group, State};
use std::ops::Range;

/// For each open parameter, its one value or the members of its set.
pub type Arguments = Vec<State>;

/// The position of one case. Most are one number, and there may be millions, so those are stored small.
#[derive(Clone, Debug)]
pub enum Query {
    Number(u64),
    Other(Box<Position>),
}

impl Query {
    pub fn new(position: Position) -> Query {
        match position.single() {
            Some(state) if state.len() == 1 => Query::of_part(state.clone()),
            _ => Query::Other(position.into()),
        }
    }

    /// The position that has this one part.
    pub fn of_part(state: State) -> Query {
        if let [number] = &state[..]
            && let Ok(number) = u64::try_from(number)
        {
            return Query::Number(number);
        }
        Query::Other(Position::of(state).into())
    }

    /// Its position. A number is put into `scratch`, so that no memory is asked for.
    #[inline]
    pub fn position<'a>(&'a self, scratch: &'a mut Scratch) -> &'a Position {
        match self {
            Query::Other(position) => position,
            Query::Number(number) => {
                if let Group::One(state) = &mut scratch.0.0[0].group {
                    state[0] = (*number).into();
                }
                &scratch.0
            }
        }
    }

    /// Each of its parts once, and each heap of a run.
    pub fn parts(&self) -> Box<dyn Iterator<Item = State> + '_> {
        match self {
            Query::Number(number) => Box::new(std::iter::once([(*number).into()].into())),
            Query::Other(position) => Box::new(position.heaps()),
        }
    }

    pub fn is_sum(&self) -> bool {
        matches!(self, Query::Other(position) if position.single().is_none())
    }
}

/// A position of one number, which is written over again and again.
pub struct Scratch(Position);

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch(Position::of([Int::ZERO].into()))
    }
}

/// The cases of an input, in their order.
#[derive(Default)]
pub struct Cases {
    pub queries: Vec<Query>,
    /// The values of the parameters, each with the first query that has them.
    pub arguments: Vec<(usize, Arguments)>,
}

impl Cases {
    /// Adds a case. Its parameters are stored only if they differ from those of the case before.
    pub fn push(&mut self, query: Query, arguments: &Arguments) {
        if self
            .arguments
            .last()
            .is_none_or(|(_, last)| last != arguments)
        {
            self.arguments.push((self.queries.len(), arguments.clone()));
        }
        self.queries.push(query);
    }

    pub fn append(&mut self, more: Cases) {
        let before = self.queries.len();
        for (first, arguments) in more.arguments {
            self.arguments.push((before + first, arguments));
        }
        self.queries.extend(more.queries);
    }

    /// The stretches of cases that share their parameters.
    pub fn stretches(&self) -> Vec<(Range<usize>, &Arguments)> {
        let mut stretches = Vec::with_capacity(self.arguments.len());
        for (index, (start, arguments)) in self.arguments.iter().enumerate() {
            let end = match self.arguments.get(index + 1) {
                Some((next_start, _)) => *next_start,
                None => self.queries.len(),
            };
            stretches.push((*start..end, arguments));
        }
        stretches
    }
}
