//! A layout that fits a game: what each number is, and where a case ends.
//!
//! In `t (n k)*t`, for a game with the heap n and the open parameter k, the input has a count and then so many *rounds*
//! of two numbers. Each name is a *field*, and gets a [`Role`] from the game's rules. The rounds that read a position
//! are the cases. A parameter that is read several times for one case is a set.
//!
//! Rounds are known by where they start in the layout's text. A *path* lists nested rounds, from the outermost.

use lastmove_base::error::{Error, Result};
use lastmove_base::remedy::Remedy;
use lastmove_check::list;
use lastmove_rules::game::Game;
use lastmove_syntax::layout::{HowOften, LayoutItem, Written, layout};
use std::ops::Range;

/// What a field's number is to the game.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Coordinate(usize),
    /// The index is among the open parameters.
    Parameter(usize),
    /// A heap of a sum, or an entry of the list.
    Heaps,
    /// A count, or a number that is ignored.
    Other,
}

/// One name in the layout.
pub struct Field {
    pub name: String,
    pub role: Role,
    span: Range<usize>,
    /// The path of the rounds that hold it.
    within: Vec<usize>,
}

/// How many rounds there are.
#[derive(Clone, Copy, PartialEq)]
pub enum Times {
    Fixed(u64),
    /// As often as this field says.
    Counted(usize),
    ToEnd,
    UntilZero,
}

/// One step of a round.
pub enum Node {
    /// The field with this index is read.
    Read(usize),
    /// The set parameter with this index starts afresh.
    Clear(usize),
    /// A line ends here, in the files that we write.
    Break,
    Rounds(Repeated),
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

/// Items that are read round after round.
pub struct Repeated {
    pub items: Vec<Node>,
    pub times: Times,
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
    /// The coordinates that `heaps` reads. There are none unless a position is a sum.
    pub of_heap: Vec<usize>,
    pub has_breaks: bool,
    /// How many rounds hold a case.
    depth: usize,
}

/// Where the whole input starts, as no rounds do.
const WHOLE: usize = usize::MAX;

/// No input has more numbers, and a program holds this count in 32 bits.
const MAX_CLOSING_ZEROS: usize = 1 << 30;

/// How many rounds two paths have in common.
fn shared_depth(path: &[usize], other: &[usize]) -> usize {
    path.iter()
        .zip(other)
        .take_while(|(left, right)| left == right)
        .count()
}

impl Repeated {
    fn new(items: Vec<Node>, times: Times, start: usize) -> Repeated {
        Repeated {
            items,
            times,
            is_case: false,
            closing_zeros: 0,
            start,
        }
    }

    /// Whether a case ends in it.
    pub fn holds_cases(&self) -> bool {
        self.is_case || self.inner().any(Repeated::holds_cases)
    }

    /// Whether each round is sure to read a number.
    fn reads(&self) -> bool {
        self.items.iter().any(|item| match item {
            Node::Read(_) => true,
            Node::Rounds(inner) => {
                matches!(inner.times, Times::Fixed(1..) | Times::UntilZero) && inner.reads()
            }
            Node::Clear(_) | Node::Break => false,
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
}

/// Gives the names of a written layout their roles, and refuses a layout that does not fit the game.
struct Resolver<'a> {
    text: &'a str,
    game: &'a Game,
    /// Those that have been met so far.
    fields: Vec<Field>,
    /// The rounds that are written `(heaps)*c`.
    lone_heaps: Option<Range<usize>>,
}

impl Resolver<'_> {
    /// An error that points into the layout.
    fn refuse<T>(&self, span: &Range<usize>, cause: &str, mend: &str) -> Result<T> {
        Err(Error::at(self.text, span.clone(), cause, mend))
    }

    fn fields_with(&self, role: Role) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// What a name is to the game. A parameter that has a value is refused.
    fn role(&self, name: &str, span: &Range<usize>) -> Result<Role> {
        let index_in = |names: Vec<&str>| names.iter().position(|known| *known == name);
        if let Some(coordinate) = index_in(self.game.setup.names()) {
            if coordinate == 0 && self.game.has_list() {
                return Ok(Role::Heaps);
            }
            return Ok(Role::Coordinate(coordinate));
        }
        if let Some(parameter) = index_in(self.game.open_names()) {
            return Ok(Role::Parameter(parameter));
        }
        if self.game.tree.params.iter().any(|param| param.name == name) {
            let cause = format!("{name} has a value already");
            return self.refuse(span, &cause, "leave out that value, or write `_` here");
        }
        if name.eq_ignore_ascii_case("heaps") {
            return Ok(Role::Heaps);
        }
        Ok(Role::Other)
    }

    /// The field that a count refers to: the latest of its name that is read in the rounds of `path`, or outside them.
    fn counting_field(&self, name: &str, span: &Range<usize>, path: &[usize]) -> Result<usize> {
        if matches!(self.role(name, span)?, Role::Coordinate(_) | Role::Heaps) {
            return self.refuse(
                span,
                &format!("{name} is a heap, so it is no count"),
                "give the count another name, as in `c heaps*c`",
            );
        }
        let is_meant = |field: &Field| field.name == name && path.starts_with(&field.within);
        match self.fields.iter().rposition(is_meant) {
            Some(field) => Ok(field),
            None => self.refuse(
                span,
                &format!("the count {name} has not been read here"),
                &format!("put {name} before, as in `{name} (n)*{name}`"),
            ),
        }
    }

    /// Resolves the items of the rounds at `path`. `is_last` says whether the input may end with them.
    fn nodes(&mut self, items: &[Written], path: &[usize], is_last: bool) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let only_breaks_follow = items[index + 1..]
                .iter()
                .all(|later| matches!(later.what, LayoutItem::Break));
            nodes.push(self.node(item, path, is_last && only_breaks_follow)?);
        }
        Ok(nodes)
    }

    /// As [`Self::nodes`], for one item.
    fn node(&mut self, item: &Written, path: &[usize], is_last: bool) -> Result<Node> {
        let span = &item.span;
        match &item.what {
            LayoutItem::Break => Ok(Node::Break),
            LayoutItem::Name(name) => {
                let role = self.role(name, span)?;
                self.fields.push(Field {
                    name: (*name).into(),
                    role,
                    span: span.clone(),
                    within: path.into(),
                });
                Ok(Node::Read(self.fields.len() - 1))
            }
            LayoutItem::Repeated {
                items,
                times,
                is_bracketed,
            } => {
                let times = self.times(times, span, path, is_last)?;
                let items = self.nodes(items, &[path, &[span.start]].concat(), false)?;
                let is_only_heaps = matches!(items[..], [Node::Read(only)] if self.fields[only].role == Role::Heaps);
                if *is_bracketed && is_only_heaps && !self.game.has_list() {
                    self.lone_heaps = Some(span.clone());
                }
                let rounds = Repeated::new(items, times, span.start);
                if matches!(times, Times::ToEnd | Times::UntilZero) && !rounds.reads() {
                    return self.refuse(
                        span,
                        "a round of this may read nothing, so it would never end",
                        "start it with a name",
                    );
                }
                Ok(Node::Rounds(rounds))
            }
        }
    }

    /// Resolves how often the rounds at `span` are repeated. Only the last may run to the end of the input.
    fn times(
        &self,
        written: &HowOften,
        span: &Range<usize>,
        path: &[usize],
        is_last: bool,
    ) -> Result<Times> {
        match written {
            HowOften::Fixed(count) => Ok(Times::Fixed(*count)),
            HowOften::Named(name, name_span) => self
                .counting_field(name, name_span, path)
                .map(Times::Counted),
            HowOften::ToEnd if is_last => Ok(Times::ToEnd),
            HowOften::ToEnd => self.refuse(
                span,
                "this runs to the end of the input, but more follows",
                "give it a count, as in `(n)*t`",
            ),
            HowOften::UntilZero => Ok(Times::UntilZero),
        }
    }

    /// Says what the layout lacks, and points at a name that may have been meant.
    fn lacks(&self, wanted: &str, cause: String, mend: String) -> Error {
        let is_alike = |field: &&Field| field.name.eq_ignore_ascii_case(wanted);
        match self.fields.iter().find(is_alike) {
            Some(field) => {
                let mend = format!("write {wanted}, as the rules do");
                Error::at(self.text, field.span.clone(), cause, mend)
            }
            None => Error::at(self.text, 0..self.text.len(), cause, mend),
        }
    }

    /// The error for a coordinate, or a list, that no field reads.
    fn lacks_coordinate(&self, name: &str, mend: String) -> Error {
        let cause = format!("the layout does not say where {name} stands");
        self.lacks(name, cause, mend)
    }

    /// The given coordinates that have no field of their own. They are left for `heaps` to read.
    fn unnamed_coordinates(&self) -> Vec<usize> {
        let is_unnamed = |coordinate: &usize| {
            self.fields_with(Role::Coordinate(*coordinate))
                .next()
                .is_none()
        };
        self.game.given().filter(is_unnamed).collect()
    }

    /// Refuses a coordinate that is read twice, and `(heaps)*c`. Either may have been meant in two ways.
    fn refuse_ambiguities(&self) -> Result<()> {
        for coordinate in 0..self.game.width() {
            if let Some(again) = self.fields_with(Role::Coordinate(coordinate)).nth(1) {
                return self.refuse(
                    &again.span,
                    "this coordinate is read twice",
                    "for a sum, write `heaps` in both places",
                );
            }
        }
        if let Some(span) = &self.lone_heaps {
            return self.refuse(
                span,
                "this may be one sum or many cases",
                "write `heaps*c` for a sum, or `(n)*c` for cases",
            );
        }
        Ok(())
    }

    /// Requires that the fields read one whole position, with `heaps` for just the `unnamed` coordinates.
    fn require_position(&self, unnamed: &[usize]) -> Result<()> {
        let game = self.game;
        match (self.fields_with(Role::Heaps).next(), unnamed) {
            (None, [0, ..]) if game.has_list() => {
                let name = game.heap();
                Err(self.lacks_coordinate(name, format!("write `t (c {name}*c)*t`")))
            }
            (_, [0, beside_list, ..]) if game.has_list() => {
                let name = game.setup.names()[*beside_list];
                Err(self.lacks_coordinate(name, format!("name {name} in it")))
            }
            (Some(heaps), _) if game.is_scored && !game.has_list() => self.refuse(
                &heaps.span,
                "a game with a score has no sums",
                "name its coordinates, or write it for a `bag`",
            ),
            (None, [first, ..]) => {
                let all = list(game.given_names(), "and");
                let mend = format!("name {all} in it, or `heaps` for the heaps of a sum");
                Err(self.lacks_coordinate(game.setup.names()[*first], mend))
            }
            (Some(heaps), []) => self.refuse(
                &heaps.span,
                "the position has been read already",
                "write `heaps`, or the coordinates",
            ),
            (None, []) | (Some(_), [_, ..]) => Ok(()),
        }
    }

    /// The path of the rounds that are the cases.
    fn case_path(&self) -> Vec<usize> {
        let heaps: Vec<&Field> = self.fields_with(Role::Heaps).collect();
        match heaps[..] {
            [] => {
                let is_coordinate = |field: &&Field| matches!(field.role, Role::Coordinate(_));
                let last = self.fields.iter().rfind(is_coordinate);
                last.map_or(Vec::new(), |field| field.within.clone())
            }
            [only] => {
                let has_parameter_beside = self.fields.iter().any(|field| {
                    matches!(field.role, Role::Parameter(_)) && field.within == only.within
                });
                let mut path = only.within.clone();
                // Rounds that read one heap, and no parameter, read a sum.
                if !has_parameter_beside {
                    path.pop();
                }
                path
            }
            [first, .., last] => first.within[..shared_depth(&first.within, &last.within)].to_vec(),
        }
    }

    /// Refuses a name that is neither the game's nor a count. It is a slip, or a word of a sentence.
    fn refuse_unused_names(&self, whole: &Repeated, is_set: &[bool]) -> Result<()> {
        let is_unused = |(index, field): &(usize, &Field)| {
            field.role == Role::Other
                && !field.name.starts_with('_')
                && whole.counted_by(*index).is_none()
        };
        let Some((_, field)) = self.fields.iter().enumerate().find(is_unused) else {
            return Ok(());
        };
        let mut known = self.game.setup.names();
        known.extend(self.game.open_names());
        let mend = match known
            .iter()
            .find(|name| name.eq_ignore_ascii_case(&field.name))
        {
            Some(name) => format!("write {name}, as the rules do"),
            None => {
                let is_sum = self.fields_with(Role::Heaps).next().is_some();
                format!(
                    "a layout for this game is `{}`; `_` skips a number",
                    example(self.game, is_sum, is_set)
                )
            }
        };
        let cause = format!("{} is no name of the rules, and counts nothing", field.name);
        self.refuse(&field.span, &cause, &mend)
    }

    /// Requires that a coordinate or parameter has been read by the time that it is needed, and a coordinate only once.
    fn require_in_time(&self, field: &Field, case_path: &[usize]) -> Result<()> {
        let shared = shared_depth(&field.within, case_path);
        let follows_cases = case_path
            .get(shared)
            .is_some_and(|&start| start < field.span.start);
        let follows_heaps = self
            .fields_with(Role::Heaps)
            .next()
            .is_some_and(|heaps| heaps.span.start < field.span.start);
        let (cause, mend) = match field.role {
            Role::Coordinate(_) | Role::Parameter(_) if follows_cases => (
                "comes after the cases that need it",
                "put it before them, or into their brackets",
            ),
            Role::Coordinate(_) if shared < field.within.len() => (
                "is read many times for one case",
                "put all coordinates into the same brackets, as in `(a b)*t`",
            ),
            Role::Coordinate(_) if follows_heaps && !self.game.has_list() => {
                ("comes after the heaps that need it", "put it before them")
            }
            _ => return Ok(()),
        };
        self.refuse(&field.span, &format!("{} {cause}", field.name), mend)
    }

    /// Returns whether an open parameter is filled as a set. If so, `whole` gets a node that clears it first.
    fn resolve_parameter(
        &self,
        parameter: usize,
        name: &str,
        whole: &mut Repeated,
        case_path: &[usize],
    ) -> Result<bool> {
        let role = Role::Parameter(parameter);
        let Some(index) = self.fields.iter().position(|field| field.role == role) else {
            return Err(self.lacks(
                name,
                format!("the parameter {name} has no value"),
                format!("name {name} in it, or give it a value"),
            ));
        };
        let first = &self.fields[index];
        let shared = shared_depth(&first.within, case_path);
        let is_set = shared < first.within.len() || self.fields_with(role).count() > 1;
        if !is_set {
            return Ok(false);
        }
        if !self.game.may_be_set(parameter) || whole.counts_by(&self.fields, parameter) {
            return self.refuse(
                &first.span,
                &format!("{name} is read many times, but it is used as one number"),
                "read it once for each case, as in `t (n k)*t`",
            );
        }
        let holds_first = |item: &Node| match item {
            Node::Rounds(inner) => first.within.get(shared) == Some(&inner.start),
            _ => item.field() == Some(index),
        };
        let items = &mut whole.at(&case_path[..shared]).items;
        let place = items.iter().position(holds_first).unwrap_or(0);
        items.insert(place, Node::Clear(parameter));
        Ok(true)
    }
}

/// A layout for a game: a count of cases, each with its position and then the open parameters. `is_set` says which of
/// those are sets.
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
    format!("{cases} ({})*{cases}", words.join(" "))
}

impl Layout {
    /// What `judge` reads without a layout.
    pub fn usual(game: &Game, heaps: bool) -> Result<Layout> {
        game.require_params()
            .map_err(|error| error.with(Remedy::ParameterInInput))?;
        Layout::new(&example(game, heaps, &[]), game)
    }

    /// Reads a layout, and fits it to the game.
    pub fn new(text: &str, game: &Game) -> Result<Layout> {
        Layout::resolve(text, game).map_err(|error| error.between("in the layout: ", ""))
    }

    /// As [`Layout::new`], but its errors do not say that they are in the layout.
    fn resolve(text: &str, game: &Game) -> Result<Layout> {
        let mut resolver = Resolver {
            text,
            game,
            fields: Vec::new(),
            lone_heaps: None,
        };
        let items = resolver.nodes(&layout(text)?, &[], true)?;
        resolver.refuse_ambiguities()?;
        let of_heap = resolver.unnamed_coordinates();
        resolver.require_position(&of_heap)?;
        let case_path = resolver.case_path();
        for field in &resolver.fields {
            resolver.require_in_time(field, &case_path)?;
        }

        let mut whole = Repeated::new(items, Times::Fixed(1), WHOLE);
        whole.at(&case_path).is_case = true;
        whole.count_closing_zeros(&resolver.fields, of_heap.len());
        let mut is_set = Vec::new();
        for (parameter, name) in game.open_names().into_iter().enumerate() {
            is_set.push(resolver.resolve_parameter(parameter, name, &mut whole, &case_path)?);
        }
        resolver.refuse_unused_names(&whole, &is_set)?;
        Ok(Layout {
            fields: resolver.fields,
            whole,
            is_set,
            of_heap,
            has_breaks: text.contains('/'),
            depth: case_path.len(),
        })
    }

    /// Whether a position is read as many heaps, or as the entries of a list.
    pub fn is_sum(&self) -> bool {
        !self.of_heap.is_empty()
    }

    /// Whether the input gives this coordinate.
    pub fn reads(&self, coordinate: usize) -> bool {
        self.of_heap.contains(&coordinate)
            || self
                .fields
                .iter()
                .any(|field| field.role == Role::Coordinate(coordinate))
    }

    /// Whether a field stands outside the brackets of a case.
    pub fn is_outside(&self, field: usize) -> bool {
        self.fields[field].within.len() < self.depth
    }

    /// Whether a parameter is read after a heap of a sum.
    pub fn has_late_parameter(&self) -> bool {
        self.fields
            .iter()
            .skip_while(|field| field.role != Role::Heaps)
            .any(|field| matches!(field.role, Role::Parameter(_)))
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
}

impl Repeated {
    /// The rounds among its own items.
    fn inner(&self) -> impl Iterator<Item = &Repeated> {
        self.items.iter().filter_map(|item| match item {
            Node::Rounds(inner) => Some(inner),
            _ => None,
        })
    }

    /// The rounds that a field counts, if any.
    pub fn counted_by(&self, field: usize) -> Option<&Repeated> {
        if self.times == Times::Counted(field) {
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
                Node::Read(field) if fields[*field].role == Role::Heaps => heap_width,
                Node::Read(_) => 1,
                Node::Clear(_) | Node::Break => 0,
                Node::Rounds(inner) => {
                    let each = inner.count_closing_zeros(fields, heap_width);
                    match inner.times {
                        Times::Fixed(count) => {
                            each.saturating_mul(count.try_into().unwrap_or(usize::MAX))
                        }
                        Times::UntilZero => inner.closing_zeros,
                        Times::Counted(_) | Times::ToEnd => 0,
                    }
                }
            });
        }
        self.closing_zeros = if self.leading_count().is_some() {
            1
        } else {
            zeros.min(MAX_CLOSING_ZEROS)
        };
        zeros
    }

    /// Whether a parameter serves as a count.
    fn counts_by(&self, fields: &[Field], parameter: usize) -> bool {
        matches!(self.times, Times::Counted(field) if fields[field].role == Role::Parameter(parameter))
            || self.inner().any(|inner| inner.counts_by(fields, parameter))
    }
}
