//! Statements that work out lists and their folds. A fold is a number that sums up a list, such as its `sum` or its `max`.
//!
//! A fold needs a loop, so it is *hoisted*: its statements are written first, and a name takes its place in the expression.
//! So `max(a) > 3` becomes a loop that leaves the largest entry in `fold1`, and then the test `fold1 > 3`.

use super::body::{Body, identifier, named};
use super::terms::Operand;
use super::tree::{
    Access, Expression, Head, Operator, Parameter, Statement, Type, call, choice, variable,
};
use lastmove_check::Relation::{Eq, Gt, Lt, Ne};
use lastmove_check::int::MAX_BITS;
use lastmove_check::{Comprehension, Cond, Expr, Fold, Int, List, ListKind, ListPiece, Op, View};
use lastmove_rules::span::{self, Span};
use std::cell::RefCell;

/// A program refuses a longer list, so that its numbers can be wide enough for any sum.
pub const LONGEST: u32 = 10_000_000;

/// A part of one of the program's lists.
#[derive(Clone)]
pub struct ArrayPart {
    pub array: String,
    pub from: Expression,
    pub to: Expression,
    /// What an entry can be.
    pub range: Span,
    /// How many entries it has at most.
    pub longest: Int,
}

/// The names that lists bring into scope.
#[derive(Clone)]
pub struct ListScope {
    pub lists: Vec<(String, ArrayPart)>,
    /// The name of each comprehension round this place, with the one that the program has for it. It may hide another.
    pub renamed: Vec<(String, String)>,
    /// The program has `sums`, of each beginning of `entries`.
    has_sums: bool,
}

impl ArrayPart {
    /// All of a list.
    pub fn whole(array: &str, range: Span, longest: Int) -> ArrayPart {
        ArrayPart {
            array: array.into(),
            from: 0.into(),
            to: variable(array).length(),
            range,
            longest,
        }
    }

    /// All of `entries`, the list of a position, if each entry is in this span.
    pub fn entries(range: Span) -> ArrayPart {
        ArrayPart::whole("entries", range, LONGEST.into())
    }

    /// The entry at a place, which counts from the start of the whole list.
    fn at(&self, place: impl Into<Expression>) -> Expression {
        variable(&self.array).at(place)
    }

    pub fn length(&self) -> Expression {
        self.offset(&self.to)
    }

    /// How far a place is from its start.
    fn offset(&self, place: &Expression) -> Expression {
        if self.from == 0.into() {
            place.clone()
        } else {
            place.clone() - &self.from
        }
    }
}

impl Body<'_> {
    /// Opens a loop in which the name is each entry in turn. Gives the variable of its place.
    pub fn open_entries(&mut self, part: &ArrayPart, name: &str) -> Expression {
        let place = self.fresh("place");
        let place = self.open_count(&place, &part.from, &part.to);
        self.prelude.make_room(&part.range, 1);
        self.declare(name, part.at(&place), part.range.clone());
        place
    }

    /// Declares an empty list, and gives its name.
    pub fn new_list(&mut self) -> String {
        let array = self.fresh("list");
        self.empty(Type::List, &array);
        array
    }

    /// Appends an expression to a list, and gives what that entry can be.
    fn append_entry(&mut self, array: &str, entry: &Expr) -> Span {
        let entry = self.bounded_term(entry);
        self.append(array, entry.value);
        entry.range
    }

    /// Declares a list of this name with the entries of a part: without those that vanish, and sorted in a bag.
    pub fn declare_normalised(
        &mut self,
        kind: &ListKind,
        source: &ArrayPart,
        name: &str,
    ) -> ArrayPart {
        let depth = self.depth();
        self.empty(Type::List, name);
        self.open_entries(source, "#entry");
        if let Some(size) = &kind.drop {
            self.prelude.make_room(&Span::point(size.0.clone()), 1);
            self.open_if(named("#entry").is(Ne, size.0.clone()));
        }
        self.append(name, named("#entry"));
        self.close_to(depth);
        if !kind.is_row {
            self.push(Statement::Sort(name.into()));
        }
        ArrayPart::whole(name, source.range.clone(), source.longest.clone())
    }
}

/// The folds that stand in no other fold, each once.
fn outer_folds<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<(Fold, List)> {
    let found = RefCell::new(Vec::new());
    for expr in exprs {
        // `replace` serves as a walk: it does not look inside a part that it has replaced.
        expr.replace(&|part| {
            let Expr::Fold(fold, list) = part else {
                return None;
            };
            let fold = (*fold, (**list).clone());
            if !found.borrow().contains(&fold) {
                found.borrow_mut().push(fold);
            }
            Some(part.clone())
        });
    }
    found.into_inner()
}

/// Conditions that are joined by `and`, or by `or`.
struct Junction {
    parts: Vec<Cond>,
    is_and: bool,
}

impl Junction {
    /// The `and` or the `or` that means the same as the condition. `None` for a `not`, or a single comparison or item.
    fn of(cond: &Cond) -> Option<Junction> {
        match cond {
            Cond::And(parts) => Some(Junction {
                parts: parts.clone(),
                is_and: true,
            }),
            Cond::Or(parts) => Some(Junction {
                parts: parts.clone(),
                is_and: false,
            }),
            Cond::Compare(_, links) if links.len() > 1 => {
                let mut parts = Vec::new();
                for (left, (relation, right)) in cond.exprs().into_iter().zip(links) {
                    parts.push(left.clone().is(*relation, right.clone()));
                }
                Some(Junction {
                    parts,
                    is_and: true,
                })
            }
            Cond::In(member, set) if set.len() > 1 => {
                let parts = set
                    .iter()
                    .map(|item| Cond::In(member.clone(), vec![item.clone()]))
                    .collect();
                Some(Junction {
                    parts,
                    is_and: false,
                })
            }
            Cond::Compare(..) | Cond::In(..) | Cond::Not(_) => None,
        }
    }
}

impl ListScope {
    /// A scope with one list.
    pub fn new(name: &str, list: ArrayPart) -> ListScope {
        ListScope {
            lists: vec![(name.into(), list)],
            renamed: Vec::new(),
            has_sums: false,
        }
    }

    /// A scope with one list, in a function that has the sum of each beginning of `entries` in `sums`.
    pub fn with_sums(name: &str, list: ArrayPart) -> ListScope {
        ListScope {
            has_sums: true,
            ..ListScope::new(name, list)
        }
    }

    /// Writes what works out the folds of these expressions. Gives what then takes the place of a part of them.
    pub fn hoisted<'e>(
        &self,
        body: &mut Body,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> impl Fn(&Expr) -> Option<Expr> {
        let mut replacements = Vec::new();
        for (fold, list) in outer_folds(exprs) {
            let name = self.fold(body, fold, &list);
            replacements.push((fold.of(list), name));
        }
        for (written, ours) in self.renamed.iter().rev() {
            replacements.push((Expr::name(written), Expr::name(ours)));
        }
        move |part| {
            replacements
                .iter()
                .find(|(old, _)| old == part)
                .map(|(_, new)| new.clone())
        }
    }

    /// Writes what works out the folds of an expression, and gives the expression with names in their place.
    pub fn hoist(&self, body: &mut Body, expr: &Expr) -> Expr {
        expr.replace(&self.hoisted(body, [expr]))
    }

    /// The program's test for a condition with folds. A fold that may have no value is worked out only once the parts of the
    /// condition before it allow that.
    pub fn test(&self, body: &mut Body, cond: &Cond) -> Expression {
        if body.needs_guard(|trial| drop(self.hoisted(trial, cond.exprs()))) {
            if let Cond::Not(inner) = cond {
                return !self.test(body, inner);
            }
            if let Some(junction) = Junction::of(cond) {
                return self.test_in_steps(body, &junction);
            }
        }
        let plain = cond.replace(&self.hoisted(body, cond.exprs()));
        body.test(&plain)
    }

    /// Opens a block for where the condition holds.
    pub fn open_where(&self, body: &mut Body, cond: &Cond) {
        let test = self.test(body, cond);
        body.open_if(test);
    }

    /// Stops the program unless the condition holds, because its input is not what was promised.
    pub fn require(&self, body: &mut Body, cond: &Cond) {
        let fails = self.test(body, &cond.clone().opposite());
        body.refuse_if(fails);
    }

    /// Writes statements that test the parts in turn until the answer is known. Gives the variable that then holds it.
    fn test_in_steps(&self, body: &mut Body, junction: &Junction) -> Expression {
        let first = self.test(body, &junction.parts[0]);
        let name = body.fresh("holds");
        let holds = body.variable(Type::Truth, &name, first);
        let is_undecided = if junction.is_and {
            holds.clone()
        } else {
            !holds.clone()
        };
        for part in &junction.parts[1..] {
            body.open_if(is_undecided.clone());
            let test = self.test(body, part);
            body.assign(&holds, test);
            body.close();
        }
        holds
    }

    /// Writes what makes the list, and gives where that then stands.
    pub fn list(&self, body: &mut Body, list: &List) -> ArrayPart {
        match list {
            List::Name(name) => {
                let innermost = self.lists.iter().rfind(|(known, _)| known == name);
                let (_, part) = innermost.expect("it is vetted");
                part.clone()
            }
            List::Pieces(pieces) => self.pieces(body, pieces),
            List::Each(each) => self.comprehension(body, each),
            // Equal entries are counted as runs, so they must stand together.
            List::View(View::Counts, inner) if !matches!(**inner, List::View(View::Sorted, _)) => {
                self.view(body, View::Counts, &View::Sorted.of((**inner).clone()))
            }
            List::View(view, inner) => self.view(body, *view, inner),
        }
    }

    /// Writes what makes a list out of single entries and spread lists.
    fn pieces(&self, body: &mut Body, pieces: &[ListPiece]) -> ArrayPart {
        let array = body.new_list();
        let mut range = Span::point(Int::ZERO);
        let mut longest = Int::ZERO;
        for piece in pieces {
            let depth = body.depth();
            let entry = match piece {
                ListPiece::Entry(entry) => {
                    longest += 1;
                    self.hoist(body, entry)
                }
                ListPiece::Spread(list) => {
                    let source = self.list(body, list);
                    longest += &source.longest;
                    body.open_entries(&source, "#entry");
                    Expr::name("#entry")
                }
            };
            range = range.hull(&body.append_entry(&array, &entry));
            body.close_to(depth);
        }
        ArrayPart::whole(&array, range, longest)
    }

    /// Writes the loop that makes the list of a comprehension: a value for each entry that passes its test.
    fn comprehension(&self, body: &mut Body, each: &Comprehension) -> ArrayPart {
        let source = self.list(body, &each.of);
        let array = body.new_list();
        let depth = body.depth();
        let name = body.fresh("#each");
        body.open_entries(&source, &name);
        let mut inner = self.clone();
        inner.renamed.push((each.name.clone(), name));
        if let Some(test) = &each.test {
            inner.open_where(body, test);
        }
        let value = inner.hoist(body, &each.value);
        let range = body.append_entry(&array, &value);
        body.close_to(depth);
        ArrayPart::whole(&array, range, source.longest)
    }

    /// Writes the loop that makes a view of a list, such as its reverse or its gaps.
    fn view(&self, body: &mut Body, view: View, list: &List) -> ArrayPart {
        let source = self.list(body, list);
        let array = body.new_list();
        let depth = body.depth();
        let place = body.open_entries(&source, "#entry");
        let entry = named("#entry");
        let is_first = place.clone().is(Eq, &source.from);
        let previous = source.at(place.clone() - 1);
        let counts = Span::between(Int::ZERO, Some(source.longest.clone()));
        let mut viewed = ArrayPart::whole(&array, source.range.clone(), source.longest.clone());
        match view {
            View::Sorted => body.append(&array, entry),
            View::Reverse => {
                let mirrored = source.to.clone() - 1 - source.offset(&place);
                body.append(&array, source.at(mirrored));
            }
            View::OddPlaces | View::EvenPlaces => {
                // The rules count places from 1, and offsets start at 0.
                let parity = usize::from(view == View::EvenPlaces);
                body.open_if((source.offset(&place) % 2).is(Eq, parity));
                body.append(&array, entry);
            }
            View::Gaps => {
                body.append(&array, entry - choice(is_first, 0, previous));
                viewed.range = span::combine(
                    Op::Sub,
                    source.range.clone(),
                    source.range.hull(&Span::point(Int::ZERO)),
                );
            }
            View::Counts => {
                let starts_run = is_first.or(entry.is(Ne, previous));
                body.when(starts_run, Statement::Append(array.clone(), 0.into()));
                let latest = body.constant("latest", variable(&array).length() - 1);
                body.update(variable(&array).at(latest), Operator::Add, 1);
                viewed.range = counts;
            }
            View::Places => {
                body.open_if(entry.is(Ne, 0));
                body.append(&array, source.offset(&place));
                viewed.range = counts;
            }
            View::Columns => {
                let entry = Operand {
                    value: entry,
                    range: source.range,
                };
                add_to_columns(body, &array, entry);
                viewed = ArrayPart::whole(&array, counts, source.longest.max(MAX_BITS.into()));
            }
        }
        body.close_to(depth);
        if view == View::Sorted {
            body.push(Statement::Sort(array));
        }
        body.prelude.make_room(&viewed.range, 1);
        viewed
    }

    /// Writes what works out one fold of a list, and gives the name that then holds it.
    fn fold(&self, body: &mut Body, fold: Fold, list: &List) -> Expr {
        let source = if fold == Fold::Repeats {
            self.list(body, &View::Sorted.of(list.clone()))
        } else {
            self.list(body, list)
        };
        let name = body.fresh("#fold");
        let range = fold_range(fold, &source);
        body.prelude.make_room(&range, 1);
        match fold {
            Fold::Len => {
                body.declare(&name, source.length(), range);
            }
            Fold::Sum if self.has_sums && source.array == "entries" => {
                let sum = variable("sums").at(&source.to) - variable("sums").at(&source.from);
                body.declare(&name, sum, range);
            }
            _ => {
                let so_far = body.variable(Type::Number, &identifier(&name), 0);
                body.ranges.insert(name.clone(), range);
                fold_in_loop(body, fold, &source, so_far);
            }
        }
        Expr::Name(name)
    }
}

/// Adds each binary digit of an entry to the count of its place.
fn add_to_columns(body: &mut Body, columns: &str, entry: Operand) {
    let entry = body.at_least(entry, 0);
    let rest = body.variable(Type::Number, "digits_left", entry.value);
    let column = body.variable(Type::Number, "column", 0);
    body.open(Head::While(rest.clone().is(Gt, 0)));
    body.when(
        column.clone().is(Eq, variable(columns).length()),
        Statement::Append(columns.into(), 0.into()),
    );
    body.update(
        variable(columns).at(&column),
        Operator::Add,
        rest.clone() % 2,
    );
    body.update(rest, Operator::Div, 2);
    body.update(column, Operator::Add, 1);
    body.close();
}

/// Writes a loop through the entries that keeps the fold of those so far in a variable, which starts at 0.
fn fold_in_loop(body: &mut Body, fold: Fold, source: &ArrayPart, so_far: Expression) {
    let depth = body.depth();
    let place = body.open_entries(source, "#entry");
    if let Some(test) = changes_fold(fold, source, &place, &so_far) {
        body.open_if(test);
    }
    let entry = named("#entry");
    let value = match fold {
        Fold::Len | Fold::Lead | Fold::Repeats => so_far.clone() + 1,
        Fold::Sum => so_far.clone() + entry,
        Fold::Xor => {
            let entry = Operand {
                value: entry,
                range: source.range.clone(),
            };
            so_far
                .clone()
                .with(Operator::Xor, body.at_least(entry, 0).value)
        }
        Fold::Gcd => call("common_divisor", [so_far.clone(), entry]),
        Fold::Min | Fold::Max | Fold::First | Fold::Last => entry,
        Fold::Argmin => source.offset(&place),
    };
    body.assign(so_far, value);
    body.close_to(depth);
}

/// The test that `#entry`, which stands at this place, changes the fold so far. `None` if each entry is taken in.
fn changes_fold(
    fold: Fold,
    source: &ArrayPart,
    place: &Expression,
    so_far: &Expression,
) -> Option<Expression> {
    let entry = named("#entry");
    let is_first = place.clone().is(Eq, &source.from);
    match fold {
        Fold::Len | Fold::Sum | Fold::Xor | Fold::Gcd | Fold::Last => None,
        Fold::Min => Some(is_first.or(entry.is(Lt, so_far))),
        Fold::Max => Some(is_first.or(entry.is(Gt, so_far))),
        Fold::First => Some(is_first),
        Fold::Lead => {
            let follows_only_zeros = so_far.clone().is(Eq, source.offset(place));
            Some(entry.is(Eq, 0).and(follows_only_zeros))
        }
        Fold::Argmin => {
            let least = source.at(source.from.clone() + so_far);
            Some(least.is(Gt, entry))
        }
        Fold::Repeats => {
            let previous = source.at(place.clone() - 1);
            Some(place.clone().is(Gt, 0).and(entry.is(Eq, previous)))
        }
    }
}

/// A span that holds the fold, and each value that it has on the way.
fn fold_range(fold: Fold, list: &ArrayPart) -> Span {
    let entries = list.range.hull(&Span::point(Int::ZERO));
    let counts = Span::between(Int::ZERO, Some(list.longest.clone()));
    match fold {
        Fold::Len | Fold::Repeats | Fold::Lead | Fold::Argmin => counts,
        Fold::Sum => span::combine(Op::Mul, entries, counts),
        Fold::Xor => Span::between(Int::ZERO, entries.high().map(|high| high * 2)),
        Fold::Gcd => Span::between(Int::ZERO, entries.size()),
        Fold::Min | Fold::Max | Fold::First | Fold::Last => entries,
    }
}

/// The list of a position, as a function's parameter.
pub fn entries_parameter() -> Parameter {
    Parameter::new("entries", Type::List, Access::Read)
}
