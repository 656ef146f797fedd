//! A layout that fits a game: what each number is, and where a case ends.

use lastmove_base::error::{Error, Result};
use lastmove_base::remedy::Remedy;
use lastmove_check::list;
use lastmove_rules::game::Game;
use lastmove_syntax::layout::{HowOften, LayoutItem, Written, layout};
use std::ops::Range;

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
    /// The rounds that hold it, from the outermost, by where they start.
    within: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Times {
    Fixed(u64),
    /// As often as this field says.
    Counted(usize),
    ToEnd,
    UntilZero,
}

pub enum Node {
    Read(usize),
    /// A set parameter starts afresh.
    Clear(usize),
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

pub struct Repeated {
    pub items: Vec<Node>,
    pub times: Times,
    /// Whether each round ends a case.
    pub is_case: bool,
    /// How many zeros end rounds that go on `until 0`: a whole round of them, or one for a count that starts the round.
    pub closing_zeros: usize,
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

impl Repeated {
    /// Whether a case ends in it.
    pub fn holds_cases(&self) -> bool {
        self.is_case
            || self
                .items
                .iter()
                .any(|item| matches!(item, Node::Rounds(inner) if inner.holds_cases()))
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

struct Resolver<'a> {
    text: &'a str,
    game: &'a Game,
    fields: Vec<Field>,
    /// The rounds that are written `(heaps)*c`.
    lone_heaps: Option<Range<usize>>,
}

impl Resolver<'_> {
    fn role(&self, name: &str, span: &Range<usize>) -> Result<Role> {
        let index = |names: Vec<&str>| names.iter().position(|own| *own == name);
        match (
            index(self.game.setup.names()),
            index(self.game.open_names()),
        ) {
            (Some(0), _) if self.game.has_list() => Ok(Role::Heaps),
            (Some(at), _) => Ok(Role::Coordinate(at)),
            (_, Some(at)) => Ok(Role::Parameter(at)),
            _ if self.game.tree.params.iter().any(|param| param.name == name) => {
                let cause = format!("{name} has a value already");
                Err(Error::at(
                    self.text,
                    span.clone(),
                    cause,
                    "leave out that value, or write `_` here",
                ))
            }
            _ => Ok(if name.eq_ignore_ascii_case("heaps") {
                Role::Heaps
            } else {
                Role::Other
            }),
        }
    }

    fn count(&self, name: &str, span: &Range<usize>, path: &[usize]) -> Result<usize> {
        let refusal =
            |cause: String, mend: String| Err(Error::at(self.text, span.clone(), cause, mend));
        let known = self
            .fields
            .iter()
            .rposition(|field| field.name == name && path.starts_with(&field.within));
        match (self.role(name, span)?, known) {
            (Role::Coordinate(_) | Role::Heaps, _) => refusal(
                format!("{name} is a heap, so it is no count"),
                "give the count another name, as in `c heaps*c`".into(),
            ),
            (_, Some(field)) => Ok(field),
            (_, None) => refusal(
                format!("the count {name} has not been read here"),
                format!("put {name} before, as in `{name} (n)*{name}`"),
            ),
        }
    }

    /// `is_last` says whether the input may end with these items.
    fn nodes(&mut self, items: &[Written], path: &[usize], is_last: bool) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        for (at, Written { span, what }) in items.iter().enumerate() {
            let refusal =
                |cause: &str, mend: &str| Err(Error::at(self.text, span.clone(), cause, mend));
            nodes.push(match what {
                LayoutItem::Break => Node::Break,
                LayoutItem::Name(name) => {
                    let role = self.role(name, span)?;
                    self.fields.push(Field { name: (*name).into(), role, span: span.clone(), within: path.into() });
                    Node::Read(self.fields.len() - 1)
                }
                LayoutItem::Repeated { items: inner, times, is_bracketed } => {
                    let ends = is_last && items[at + 1..].iter().all(|later| matches!(later.what, LayoutItem::Break));
                    let times = match times {
                        HowOften::Fixed(count) => Times::Fixed(*count),
                        HowOften::Named(name, span) => Times::Counted(self.count(name, span, path)?),
                        HowOften::ToEnd if !ends => {
                            return refusal(
                                "this runs to the end of the input, but more follows",
                                "give it a count, as in `(n)*t`",
                            );
                        }
                        HowOften::ToEnd => Times::ToEnd,
                        HowOften::UntilZero => Times::UntilZero,
                    };
                    let items = self.nodes(inner, &[path, &[span.start]].concat(), false)?;
                    if *is_bracketed
                        && !self.game.has_list()
                        && matches!(items[..], [Node::Read(only)] if self.fields[only].role == Role::Heaps)
                    {
                        self.lone_heaps = Some(span.clone());
                    }
                    let rounds = Repeated { items, times, is_case: false, closing_zeros: 0, start: span.start };
                    if matches!(times, Times::ToEnd | Times::UntilZero) && !rounds.reads() {
                        return refusal(
                            "a round of this may read nothing, so it would never end",
                            "start it with a name",
                        );
                    }
                    Node::Rounds(rounds)
                }
            });
        }
        Ok(nodes)
    }

    /// Says what the layout lacks, and points at a name that may have been meant.
    fn lacks(&self, wanted: &str, cause: String, mend: String) -> Error {
        let alike = self
            .fields
            .iter()
            .find(|field| field.name.eq_ignore_ascii_case(wanted));
        let mend = if alike.is_some() {
            format!("write {wanted}, as the rules do")
        } else {
            mend
        };
        Error::at(
            self.text,
            alike.map_or(0..self.text.len(), |field| field.span.clone()),
            cause,
            mend,
        )
    }

    /// The rounds that hold a case, and the coordinates that `heaps` reads.
    fn case(&self) -> Result<(Vec<usize>, Vec<usize>)> {
        let (game, such) = (self.game, |role: Role| {
            Vec::from_iter(self.fields.iter().filter(|field| field.role == role))
        });
        let (heaps, unread) = (
            such(Role::Heaps),
            Vec::from_iter(
                game.given()
                    .filter(|&at| such(Role::Coordinate(at)).is_empty()),
            ),
        );
        let refusal = |span: &Range<usize>, cause: &str, mend: &str| {
            Err(Error::at(self.text, span.clone(), cause, mend))
        };
        if let Some(again) =
            (0..game.width()).find_map(|at| such(Role::Coordinate(at)).get(1).copied())
        {
            return refusal(
                &again.span,
                "this coordinate is read twice",
                "for a sum, write `heaps` in both places",
            );
        } else if let Some(span) = &self.lone_heaps {
            return refusal(
                span,
                "this may be one sum or many cases",
                "write `heaps*c` for a sum, or `(n)*c` for cases",
            );
        }
        let path = match (&heaps[..], &unread[..]) {
            ([], [0, ..]) if game.has_list() => {
                let name = game.heap();
                return Err(self.lacks(
                    name,
                    format!("the layout does not say where {name} stands"),
                    format!("write `t (c {name}*c)*t`"),
                ));
            }
            (_, [0, other, ..]) if game.has_list() => {
                let name = game.setup.names()[*other];
                return Err(self.lacks(
                    name,
                    format!("the layout does not say where {name} stands"),
                    format!("name {name} in it"),
                ));
            }
            ([first, ..], _) if game.is_scored && !game.has_list() => {
                return refusal(
                    &first.span,
                    "a game with a score has no sums",
                    "name its coordinates, or write it for a `bag`",
                );
            }
            ([], [first, ..]) => {
                let (name, all) = (game.setup.names()[*first], list(game.given_names(), "and"));
                let cause = format!("the layout does not say where {name} stands");
                return Err(self.lacks(
                    name,
                    cause,
                    format!("name {all} in it, or `heaps` for the heaps of a sum"),
                ));
            }
            ([first, ..], []) => {
                return refusal(
                    &first.span,
                    "the position has been read already",
                    "write `heaps`, or the coordinates",
                );
            }
            ([], []) => {
                let last = self
                    .fields
                    .iter()
                    .rfind(|field| matches!(field.role, Role::Coordinate(_)));
                last.map_or(Vec::new(), |field| field.within.clone())
            }
            ([only], _) => {
                // Rounds that read one heap, and no parameter, read a sum.
                let is_case = self
                    .fields
                    .iter()
                    .any(|own| matches!(own.role, Role::Parameter(_)) && own.within == only.within);
                only.within[..only.within.len().saturating_sub(usize::from(!is_case))].into()
            }
            ([first, .., last], _) => first
                .within
                .iter()
                .zip(&last.within)
                .take_while(|(a, b)| a == b)
                .map(|(a, _)| *a)
                .collect(),
        };
        Ok((path, unread))
    }

    /// A name that is neither the game's nor a count is a slip, or a word of a sentence.
    fn refuse_unused_names(&self, whole: &Repeated, is_set: &[bool]) -> Result<()> {
        let is_unused = |(at, field): &(usize, &Field)| {
            field.role == Role::Other
                && !field.name.starts_with('_')
                && whole.counted_by(*at).is_none()
        };
        let Some((_, field)) = self.fields.iter().enumerate().find(is_unused) else {
            return Ok(());
        };
        let mut known = self
            .game
            .setup
            .names()
            .into_iter()
            .chain(self.game.open_names());
        let mend = match known.find(|name| name.eq_ignore_ascii_case(&field.name)) {
            Some(name) => format!("write {name}, as the rules do"),
            None => {
                let is_sum = self.fields.iter().any(|field| field.role == Role::Heaps);
                format!(
                    "a layout for this game is `{}`; `_` skips a number",
                    example(self.game, is_sum, is_set)
                )
            }
        };
        let cause = format!("{} is no name of the rules, and counts nothing", field.name);
        Err(Error::at(self.text, field.span.clone(), cause, mend))
    }

    /// Each coordinate and parameter is there by the time that a case ends.
    fn is_in_time(&self, field: &Field, case: &[usize]) -> Result<()> {
        let shared = field
            .within
            .iter()
            .zip(case)
            .take_while(|(a, b)| a == b)
            .count();
        let first_heap = self
            .fields
            .iter()
            .find(|own| own.role == Role::Heaps)
            .map_or(usize::MAX, |own| own.span.start);
        let (is_late, refusal) = (
            case.get(shared)
                .is_some_and(|&start| start < field.span.start),
            |cause: &str, mend: &str| {
                Err(Error::at(
                    self.text,
                    field.span.clone(),
                    format!("{} {cause}", field.name),
                    mend,
                ))
            },
        );
        match field.role {
            Role::Coordinate(_) | Role::Parameter(_) if is_late => refusal(
                "comes after the cases that need it",
                "put it before them, or into their brackets",
            ),
            Role::Coordinate(_) if shared < field.within.len() => refusal(
                "is read many times for one case",
                "put all coordinates into the same brackets, as in `(a b)*t`",
            ),
            Role::Coordinate(_) if field.span.start > first_heap && !self.game.has_list() => {
                refusal("comes after the heaps that need it", "put it before them")
            }
            _ => Ok(()),
        }
    }
}

/// A count of cases, each with its position and then the open parameters. `is_set` says which of those are sets.
fn example(game: &Game, is_sum: bool, is_set: &[bool]) -> String {
    let [cases, count, members] = ["t", "c", "m"].map(|name| game.tree.unused_name(name));
    let mut words = match &game.given_names()[..] {
        [list, others @ ..] if game.has_list() => {
            [&[count.as_str()], others, &[&format!("{list}*{count}")]]
                .concat()
                .into_iter()
                .map(String::from)
                .collect()
        }
        _ if is_sum => vec![format!("{count} heaps*{count}")],
        names => Vec::from_iter(names.iter().copied().map(String::from)),
    };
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

    pub fn new(text: &str, game: &Game) -> Result<Layout> {
        Layout::resolve(text, game).map_err(|error| error.between("in the layout: ", ""))
    }

    fn resolve(text: &str, game: &Game) -> Result<Layout> {
        let mut resolver = Resolver {
            text,
            game,
            fields: Vec::new(),
            lone_heaps: None,
        };
        let items = resolver.nodes(&layout(text)?, &[], true)?;
        let ((case, of_heap), mut is_set) = (resolver.case()?, Vec::new());
        resolver
            .fields
            .iter()
            .try_for_each(|field| resolver.is_in_time(field, &case))?;
        let mut whole = Repeated {
            items,
            times: Times::Fixed(1),
            is_case: false,
            closing_zeros: 0,
            start: WHOLE,
        };
        whole.at(&case).is_case = true;
        whole.count_closing_zeros(&resolver.fields, of_heap.len());
        for (at, name) in game.open_names().into_iter().enumerate() {
            let mut own = resolver
                .fields
                .iter()
                .enumerate()
                .filter(|(_, field)| field.role == Role::Parameter(at));
            let Some((index, first)) = own.next() else {
                let error = resolver.lacks(
                    name,
                    format!("the parameter {name} has no value"),
                    format!("name {name} in it, or give it a value"),
                );
                return Err(error);
            };
            let shared = first
                .within
                .iter()
                .zip(&case)
                .take_while(|(a, b)| a == b)
                .count();
            is_set.push(shared < first.within.len() || own.next().is_some());
            if is_set[at] {
                let items = &mut whole.at(&case[..shared]).items;
                let holds = |item: &Node| match item {
                    Node::Rounds(inner) => first.within.get(shared) == Some(&inner.start),
                    _ => matches!(item, Node::Read(own) if *own == index),
                };
                items.insert(items.iter().position(holds).unwrap_or(0), Node::Clear(at));
                if !game.may_be_set(at) || whole.counts_by(&resolver.fields, at) {
                    let cause = format!("{name} is read many times, but it is used as one number");
                    return Err(Error::at(
                        text,
                        first.span.clone(),
                        cause,
                        "read it once for each case, as in `t (n k)*t`",
                    ));
                }
            }
        }
        resolver.refuse_unused_names(&whole, &is_set)?;
        Ok(Layout {
            fields: resolver.fields,
            whole,
            is_set,
            of_heap,
            has_breaks: text.contains('/'),
            depth: case.len(),
        })
    }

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
    fn inner(&self) -> impl Iterator<Item = &Repeated> {
        self.items.iter().filter_map(|item| {
            if let Node::Rounds(inner) = item {
                Some(inner)
            } else {
                None
            }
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
        match self
            .items
            .iter()
            .find(|item| matches!(item, Node::Read(_) | Node::Rounds(_)))?
        {
            Node::Read(field) => self.counted_by(*field).map(|_| *field),
            _ => None,
        }
    }

    /// Returns how many numbers a round has if all are 0. `heaps` reads `heap_width` numbers.
    fn count_closing_zeros(&mut self, fields: &[Field], heap_width: usize) -> usize {
        let mut zeros = 0usize;
        for item in &mut self.items {
            zeros = zeros.saturating_add(match item {
                Node::Read(field) if fields[*field].role == Role::Heaps => heap_width,
                Node::Read(_) => 1,
                Node::Clear(_) | Node::Break => 0,
                Node::Rounds(inner) => {
                    match (inner.count_closing_zeros(fields, heap_width), inner.times) {
                        (each, Times::Fixed(count)) => {
                            each.saturating_mul(count.try_into().unwrap_or(usize::MAX))
                        }
                        (_, Times::UntilZero) => inner.closing_zeros,
                        (_, Times::Counted(_) | Times::ToEnd) => 0,
                    }
                }
            });
        }
        // No input has more numbers, and a program holds this count in 32 bits.
        self.closing_zeros = if self.leading_count().is_some() {
            1
        } else {
            zeros.min(1 << 30)
        };
        zeros
    }

    /// Whether a parameter serves as a count.
    fn counts_by(&self, fields: &[Field], parameter: usize) -> bool {
        matches!(self.times, Times::Counted(field) if fields[field].role == Role::Parameter(parameter))
            || self.items.iter().any(
                |item| matches!(item, Node::Rounds(inner) if inner.counts_by(fields, parameter)),
            )
    }
}
