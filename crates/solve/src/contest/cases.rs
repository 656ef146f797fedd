//! The cases of a contest's input: a position each, and the values of the parameters that come with it.

use super::arguments::Arguments;
use super::queries::Queries;
use super::stretches::Stretches;
use lastmove_rules::position::Position;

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
