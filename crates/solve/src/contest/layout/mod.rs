//! A layout that fits a game: what each number is, and where a case ends.
//!
//! In `t (n k)*t`, for a game with the heap n and the open parameter k, the input has a count and then so many *rounds*
//! of two numbers. Each name is a *field*, and gets a [`Role`] from the game's rules. The rounds that read a position
//! are the cases. A parameter that is read several times for one case is a set.
//!
//! Rounds are known by where they start in the layout's text. A *path* lists nested rounds, from the outermost.

mod cases;
mod names;
mod posed;
mod sample;
mod words;

pub use lastmove_syntax::layout::Spelling;
pub use posed::{Asked, Posed};
pub use sample::Token;

use lastmove_base::error::{Error, Result, Source};
use lastmove_base::remedy::Remedy;
use lastmove_check::value::evaluate;
use lastmove_check::{Expr, Int};
use lastmove_rules::game::Game;
use lastmove_syntax::layout::layout;
use names::Resolver;
use std::ops::Range;

/// Where the whole input starts, as no rounds do.
const WHOLE: usize = usize::MAX;
/// No input has more numbers, and a program holds this count in 32 bits.
const MAX_CLOSING_ZEROS: usize = 1 << 30;
/// The largest number of a vertex. A graph has a row for each number up to its largest.
pub const MAX_VERTEX: u32 = 10_000_000;

/// What a field's number is to the game.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Coordinate(usize),
    /// The index is among the open parameters.
    Parameter(usize),
    /// A heap of a sum, or an entry of the list.
    Heaps,
    /// An entry of the layout's array with this index.
    Array(usize),
    /// A number that the position is worked out from.
    Given,
    /// A count, or a number that is ignored.
    Other,
}

/// One name in the layout.
pub struct Field {
    pub name: String,
    pub role: Role,
    pub spelling: Spelling,
    span: Range<usize>,
    /// The path of the rounds that hold it.
    within: Vec<usize>,
}

/// An array that the layout fills.
pub struct Filled {
    pub name: String,
    pub has_rows: bool,
    /// It is filled by arcs or edges.
    pub is_graph: bool,
}

/// How many rounds there are.
#[derive(Clone, Copy, PartialEq)]
pub enum Times {
    Fixed(u64),
    /// As often as this field says.
    Counted(usize),
    /// As often as the layout's count with this index says.
    Computed(usize),
    ToEnd,
    UntilZero,
}

/// One step of a round.
pub enum Node {
    /// The field with this index is read.
    Read(usize),
    /// The set parameter with this index starts afresh.
    Clear(usize),
    /// So does the array with this index.
    NewArray(usize),
    /// That array gets a further row.
    NewRow(usize),
    /// A line ends here, in the files that we write.
    Break,
    Rounds(Repeated),
}

/// Items that are read round after round.
pub struct Repeated {
    pub items: Vec<Node>,
    pub times: Times,
    /// The fields that say how many rounds there are.
    pub counters: Vec<usize>,
    /// Whether each round ends a case.
    pub is_case: bool,
    /// How many zeros end rounds that go on `until 0`: a whole round of them, or one for a count that starts the round.
    pub closing_zeros: usize,
    /// Where it starts in the layout's text.
    start: usize,
}

pub struct Layout {
    pub fields: Vec<Field>,
    /// One round, which is the input.
    pub whole: Repeated,
    /// For each open parameter, whether it is filled as a set.
    pub is_set: Vec<bool>,
    /// The game's open arrays in their order, and then those that only the position reads.
    pub arrays: Vec<Filled>,
    /// The counts that are expressions. Their names are those of the `counters` of their rounds.
    pub counts: Vec<Expr>,
    /// The position of a case, unless the fields are its coordinates.
    pub posed: Option<Posed>,
    /// The coordinates that `heaps` reads, or that each part of a posed sum has. There are none unless a position is a sum
    /// or has a list.
    pub of_heap: Vec<usize>,
    pub has_breaks: bool,
    /// How many rounds hold a case.
    depth: usize,
}

impl Node {
    /// The field that it reads.
    pub fn field(&self) -> Option<usize> {
        if let Node::Read(field) = self {
            Some(*field)
        } else {
            None
        }
    }
}

impl Field {
    /// Whether its name says that it is ignored.
    pub fn is_skipped(&self) -> bool {
        self.role == Role::Other && self.name.starts_with('_')
    }

    /// How many repeated brackets stand round it.
    pub fn depth(&self) -> usize {
        self.within.len()
    }
}

/// A layout for a game: a count of cases, each with its position and then the open parameters and arrays. `is_set` says
/// which of the parameters are sets.
fn example(game: &Game, is_sum: bool, is_set: &[bool]) -> String {
    let cases = game.tree.unused_name("t");
    let count = game.tree.unused_name("c");
    let members = game.tree.unused_name("m");

    let mut words: Vec<String> = Vec::new();
    match &game.given_names()[..] {
        [list, others @ ..] if game.has_list() => {
            words.push(count.clone());
            words.extend(others.iter().copied().map(String::from));
            words.push(format!("{list}*{count}"));
        }
        _ if is_sum => words.push(format!("{count} heaps*{count}")),
        names => words.extend(names.iter().copied().map(String::from)),
    }

    for (name, &is_set) in game.open_names().into_iter().zip(is_set) {
        words.push(if is_set {
            format!("{members} {name}*{members}")
        } else {
            name.into()
        });
    }
    for array in game.open_arrays() {
        let name = &array.name;
        let entries = if array.has_rows {
            format!("arcs({name})")
        } else {
            name.clone()
        };
        words.push(format!("{members} {entries}*{members}"));
    }
    format!("{cases} ({})*{cases}", words.join(" "))
}

impl Layout {
    /// What `judge` reads without a layout.
    pub fn usual(game: &Game, heaps: bool) -> Result<Layout> {
        game.require_params()
            .map_err(|error| error.with(Remedy::ParameterInInput))?;
        Layout::new(&example(game, heaps, &[]), game, None)
    }

    /// Reads a layout, and fits it to the game and to what is asked of each case.
    pub fn new(text: &str, game: &Game, asked: Option<&Asked>) -> Result<Layout> {
        let in_layout = |error: Error| error.in_text(Source::Layout);
        let mut resolver = Resolver::new(text, game, asked);
        let items = layout(text)
            .and_then(|written| resolver.nodes(&written, &[], true))
            .map_err(in_layout)?;

        let posed = asked.map(|asked| resolver.pose(asked)).transpose()?;
        let whole = Repeated::new(items, Times::Fixed(1), Vec::new(), WHOLE);
        resolver.into_layout(whole, posed).map_err(in_layout)
    }

    /// Whether a position is many heaps, or has the entries of a list.
    pub fn is_sum(&self) -> bool {
        !self.of_heap.is_empty()
    }

    /// Whether the input gives this coordinate.
    pub fn reads(&self, coordinate: usize) -> bool {
        let is_read = |field: &Field| field.role == Role::Coordinate(coordinate);
        self.of_heap.contains(&coordinate)
            || self.fields.iter().any(is_read)
            || self
                .posed
                .iter()
                .any(|posed| posed.coordinates.contains(&coordinate))
    }

    /// Whether a field stands outside the brackets of a case.
    pub fn is_outside(&self, field: usize) -> bool {
        self.fields[field].within.len() < self.depth
    }

    /// Whether a parameter or an array is read after a heap of a sum.
    pub fn has_late_parameter(&self) -> bool {
        self.fields
            .iter()
            .skip_while(|field| field.role != Role::Heaps)
            .any(|field| matches!(field.role, Role::Parameter(_) | Role::Array(_)))
    }

    /// Whether it fills any parameter as a set.
    pub fn has_sets(&self) -> bool {
        self.is_set.contains(&true)
    }

    /// The parameters that it fills as sets.
    pub fn set_names(&self, game: &Game) -> Vec<String> {
        let names = game.open_names().into_iter().zip(&self.is_set);
        names
            .filter(|(_, is_set)| **is_set)
            .map(|(name, _)| name.into())
            .collect()
    }

    /// Whether a field's numbers may be negative.
    pub fn is_signed(&self, field: usize, game: &Game) -> bool {
        match self.fields[field].role {
            Role::Heaps => game.has_signed_entries(),
            Role::Array(array) => !self.arrays[array].is_graph,
            Role::Given | Role::Other => self.whole.counted_by(field).is_none(),
            Role::Coordinate(_) | Role::Parameter(_) => false,
        }
    }

    /// Whether these rounds hold cases, and stand in no other brackets.
    pub fn has_outermost_cases(&self, rounds: &Repeated) -> bool {
        rounds.holds_cases()
            && self
                .whole
                .inner()
                .any(|outermost| outermost.start == rounds.start)
    }

    /// Whether a coordinate is also a count.
    pub fn counts_by_coordinate(&self) -> bool {
        let is_counting = |(index, field): (usize, &Field)| {
            matches!(field.role, Role::Coordinate(_)) && self.whole.counted_by(index).is_some()
        };
        self.fields.iter().enumerate().any(is_counting)
    }

    /// How often the innermost brackets round a field are repeated.
    pub fn times_of(&self, field: usize) -> Times {
        let mut rounds = &self.whole;
        for start in &self.fields[field].within {
            rounds = rounds
                .inner()
                .find(|inner| inner.start == *start)
                .expect("the path was made from this layout");
        }
        rounds.times
    }

    /// The value of a count that is an expression, given the latest number of each field. `None` if it has no value.
    pub fn count(&self, index: usize, counters: &[usize], numbers: &[Int]) -> Option<Int> {
        let lookup = |expr: &Expr| {
            let is_meant = |field: &&usize| matches!(expr, Expr::Name(name) if *name == self.fields[**field].name);
            Some(numbers[*counters.iter().find(is_meant)?].clone())
        };
        evaluate(&self.counts[index], &lookup).ok()
    }
}

impl Repeated {
    fn new(items: Vec<Node>, times: Times, counters: Vec<usize>, start: usize) -> Repeated {
        Repeated {
            items,
            times,
            counters,
            is_case: false,
            closing_zeros: 0,
            start,
        }
    }

    /// Whether a case ends in it.
    pub fn holds_cases(&self) -> bool {
        self.is_case || self.inner().any(Repeated::holds_cases)
    }

    fn has_break(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Node::Break))
            || self.inner().any(Repeated::has_break)
    }

    /// Whether each round is sure to read something.
    fn reads(&self) -> bool {
        self.items.iter().any(|item| match item {
            Node::Read(_) => true,
            Node::Rounds(inner) => {
                matches!(inner.times, Times::Fixed(1..) | Times::UntilZero) && inner.reads()
            }
            _ => false,
        })
    }

    /// Follows a path of rounds inwards.
    fn at(&mut self, path: &[usize]) -> &mut Repeated {
        let Some((first, rest)) = path.split_first() else {
            return self;
        };
        let inner = self.items.iter_mut().find_map(|item| match item {
            Node::Rounds(inner) if inner.start == *first => Some(inner),
            _ => None,
        });
        inner.expect("the path was made from this layout").at(rest)
    }

    /// The rounds among its own items.
    fn inner(&self) -> impl Iterator<Item = &Repeated> {
        self.items.iter().filter_map(|item| match item {
            Node::Rounds(inner) => Some(inner),
            _ => None,
        })
    }

    /// The rounds that a field counts, if any.
    pub fn counted_by(&self, field: usize) -> Option<&Repeated> {
        if self.counters.contains(&field) {
            return Some(self);
        }
        self.inner().find_map(|inner| inner.counted_by(field))
    }

    /// The count with which each round starts, if it starts with one.
    pub fn leading_count(&self) -> Option<usize> {
        let is_input = |item: &&Node| matches!(item, Node::Read(_) | Node::Rounds(_));
        let field = self.items.iter().find(is_input)?.field()?;
        self.counted_by(field)?;
        Some(field)
    }

    /// Sets `closing_zeros`, here and in all inner rounds. Returns how many numbers a round has if all are 0.
    /// `heaps` reads `heap_width` numbers.
    fn count_closing_zeros(&mut self, fields: &[Field], heap_width: usize) -> usize {
        let mut zeros = 0usize;
        for item in &mut self.items {
            zeros = zeros.saturating_add(match item {
                Node::Read(field) => match (fields[*field].role, fields[*field].spelling) {
                    (_, Spelling::Arc | Spelling::Edge) => 2,
                    (Role::Heaps, Spelling::Number) => heap_width,
                    _ => 1,
                },
                Node::Rounds(inner) => {
                    let each = inner.count_closing_zeros(fields, heap_width);
                    match inner.times {
                        Times::Fixed(count) => {
                            each.saturating_mul(count.try_into().unwrap_or(usize::MAX))
                        }
                        Times::UntilZero => inner.closing_zeros,
                        Times::Counted(_) | Times::Computed(_) | Times::ToEnd => 0,
                    }
                }
                _ => 0,
            });
        }

        self.closing_zeros = if self.leading_count().is_some() {
            1
        } else {
            zeros.min(MAX_CLOSING_ZEROS)
        };
        zeros
    }
}
