//! Statements that work out the folds of a list, and the function that applies a rule made of them.
//!
//! A fold needs a loop, so it is *hoisted*: its statements are written first, and a name takes its place in the expression.

use super::body::{Body, Prelude, identifier};
use super::terms::Operand;
use crate::error::{Error, Result};
use crate::rules::span::{self, Span};
use lastmove_check::int::MAX_BITS;
use lastmove_check::{Comprehension, Cond, Expr, Fold, Int, List, ListKind, ListPiece, Normal, Op, Relation, View};
use std::cell::RefCell;

/// A program refuses a longer list, so that its numbers can be wide enough for any sum.
pub const LONGEST: u32 = 10_000_000;

/// A part of one of the program's lists.
#[derive(Clone)]
pub struct ArrayPart {
    pub array: String,
    pub from: String,
    pub to: String,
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
    renamed: Vec<(String, String)>,
    /// The program has `sums`, of each beginning of `entries`.
    has_sums: bool,
}

impl Body<'_> {
    /// A name of ours that no other has.
    fn fresh(&self, noun: &str) -> String {
        format!("{noun}{}", self.lines_so_far())
    }

    /// Opens a loop in which the name is each entry in turn. Gives the name of its index.
    fn open_entries(&mut self, part: &ArrayPart, name: &str) -> String {
        let place = self.fresh("place");
        self.open_for(&place, &part.from, Some(&part.to));
        self.interim(&identifier(name), &self.index(&part.array, &place));
        self.ranges.insert(name.into(), part.range.clone());
        place
    }

    fn sort(&mut self, array: &str) {
        self.statement(self.pick([
            format!("std::sort({array}.begin(), {array}.end())"),
            format!("{array}.sort()"),
            format!("{array}.sort()"),
        ]));
    }

    fn new_list(&mut self) -> String {
        let array = self.fresh("list");
        self.empty("List", &array, "[]");
        array
    }

    fn whole(&self, array: &str, range: Span, longest: Int) -> ArrayPart {
        self.prelude.make_room(&range, 1);
        ArrayPart { array: array.into(), from: "0".into(), to: self.length(array), range, longest }
    }

    /// Appends an expression, and gives what that can be.
    fn append_entry(&mut self, array: &str, entry: &Expr) -> Span {
        let entry = self.operand(entry);
        let entry = self.bounded(entry);
        self.append(array, &entry.text);
        entry.range
    }

    /// Makes `entries` from the `heaps` that were read.
    pub fn settle(&mut self, kind: &ListKind, range: Span) -> ArrayPart {
        let depth = self.depth();
        self.refuse_if(&format!("{} > {LONGEST}", self.length("heaps")));
        self.empty("List", "entries", "[]");
        self.open_entries(&self.whole("heaps", range.clone(), LONGEST.into()), "#entry");
        let entry = self.name("#entry");
        if let Some(size) = &kind.drop {
            self.prelude.make_room(&Span::point(size.0.clone()), 1);
            self.open_if(&format!("{entry} != {}", self.literal(&size.0)));
        }
        self.append("entries", &entry);
        self.close_to(depth);
        if !kind.is_row {
            self.sort("entries");
        }
        self.whole("entries", range, LONGEST.into())
    }
}

/// The folds that stand in no other fold, each once.
fn outer_folds<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<(Fold, List)> {
    let found = RefCell::new(Vec::new());
    for expr in exprs {
        expr.replace(&|part| {
            let Expr::Fold(fold, list) = part else { return None };
            let fold = (*fold, (**list).clone());
            if !found.borrow().contains(&fold) {
                found.borrow_mut().push(fold);
            }
            Some(part.clone())
        });
    }
    found.into_inner()
}

/// The parts of an `and` or an `or` that means the same, and whether it is an `and`. `None` if there is just one part.
fn parts_of(cond: &Cond) -> Option<(Vec<Cond>, bool)> {
    match cond {
        Cond::And(parts) => Some((parts.clone(), true)),
        Cond::Or(parts) => Some((parts.clone(), false)),
        Cond::Compare(_, links) if links.len() > 1 => {
            let pairs = cond.exprs().into_iter().zip(links);
            Some((pairs.map(|(left, (relation, right))| left.clone().is(*relation, right.clone())).collect(), true))
        }
        Cond::In(member, set) if set.len() > 1 => {
            Some((set.iter().map(|item| Cond::In(member.clone(), vec![item.clone()])).collect(), false))
        }
        Cond::Compare(..) | Cond::In(..) | Cond::Not(_) => None,
    }
}

impl ListScope {
    pub fn new(name: &str, list: ArrayPart, has_sums: bool) -> ListScope {
        ListScope { lists: vec![(name.into(), list)], renamed: Vec::new(), has_sums }
    }

    /// Writes what works out the folds of these expressions. Gives what then takes the place of a part of them.
    fn hoisted<'e>(
        &self,
        body: &mut Body,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> impl Fn(&Expr) -> Option<Expr> {
        let mut replacements = Vec::new();
        for (fold, list) in outer_folds(exprs) {
            let name = self.fold(body, fold, &list);
            replacements.push((fold.of(list), name));
        }
        replacements.extend(self.renamed.iter().rev().map(|(written, ours)| (Expr::name(written), Expr::name(ours))));
        move |part| replacements.iter().find(|(old, _)| old == part).map(|(_, new)| new.clone())
    }

    /// The same expression without folds.
    pub fn hoist(&self, body: &mut Body, expr: &Expr) -> Expr {
        expr.replace(&self.hoisted(body, [expr]))
    }

    /// The text of a condition. A fold that may have no value is worked out only once the parts before it allow that.
    pub fn test(&self, body: &mut Body, cond: &Cond) -> String {
        if body.needs_guard(|trial| drop(self.hoisted(trial, cond.exprs()))) {
            if let Cond::Not(inner) = cond {
                let inner = self.test(body, inner);
                return body.negation(&inner);
            }
            if let Some((parts, is_and)) = parts_of(cond) {
                return self.test_in_steps(body, &parts, is_and);
            }
        }
        let plain = cond.replace(&self.hoisted(body, cond.exprs()));
        body.test(&plain)
    }

    fn test_in_steps(&self, body: &mut Body, parts: &[Cond], is_and: bool) -> String {
        let first = self.test(body, &parts[0]);
        let holds = body.fresh("holds");
        body.variable("bool", &holds, &first);
        for part in &parts[1..] {
            body.open_if(&if is_and { holds.clone() } else { body.negation(&holds) });
            let test = self.test(body, part);
            body.assign(&holds, &test);
            body.close();
        }
        holds
    }

    fn list(&self, body: &mut Body, list: &List) -> ArrayPart {
        match list {
            List::Name(name) => self.lists.iter().rfind(|(known, _)| known == name).expect("it is vetted").1.clone(),
            List::Pieces(pieces) => self.pieces(body, pieces),
            List::Each(each) => self.comprehension(body, each),
            List::View(View::Counts, inner) if !matches!(**inner, List::View(View::Sorted, _)) => {
                self.view(body, View::Counts, &View::Sorted.of((**inner).clone()))
            }
            List::View(view, inner) => self.view(body, *view, inner),
        }
    }

    fn pieces(&self, body: &mut Body, pieces: &[ListPiece]) -> ArrayPart {
        let array = body.new_list();
        let (mut range, mut longest) = (Span::point(Int::ZERO), Int::ZERO);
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
        body.whole(&array, range, longest)
    }

    fn comprehension(&self, body: &mut Body, each: &Comprehension) -> ArrayPart {
        let source = self.list(body, &each.of);
        let array = body.new_list();
        let depth = body.depth();
        let name = body.fresh("#each");
        body.open_entries(&source, &name);
        let mut inner = self.clone();
        inner.renamed.push((each.name.clone(), name));
        if let Some(test) = &each.test {
            let test = inner.test(body, test);
            body.open_if(&test);
        }
        let value = inner.hoist(body, &each.value);
        let range = body.append_entry(&array, &value);
        body.close_to(depth);
        body.whole(&array, range, source.longest)
    }

    fn view(&self, body: &mut Body, view: View, of: &List) -> ArrayPart {
        let source = self.list(body, of);
        let array = body.new_list();
        let depth = body.depth();
        let place = body.open_entries(&source, "#entry");
        let entry = body.name("#entry");
        let is_first = format!("{place} == {}", source.from);
        let before = body.index(&source.array, &format!("{place} - 1"));
        let counts = Span::between(Int::ZERO, Some(source.longest.clone()));
        let (mut range, mut longest) = (source.range.clone(), source.longest.clone());
        match view {
            View::Sorted => body.append(&array, &entry),
            View::Reverse => {
                let mirrored = body.index(&source.array, &format!("{} + {} - 1 - {place}", source.from, source.to));
                body.append(&array, &mirrored);
            }
            View::OddPlaces | View::EvenPlaces => {
                body.open_if(&format!("({place} - {}) % 2 == {}", source.from, u8::from(view == View::EvenPlaces)));
                body.append(&array, &entry);
            }
            View::Gaps => {
                body.append(&array, &format!("{entry} - {}", body.choice(&is_first, "0", &before)));
                range = span::combine(Op::Sub, range.clone(), range.hull(&Span::point(Int::ZERO)));
            }
            View::Counts => {
                body.open_if(&format!("{is_first} {} {entry} != {before}", body.pick(["||", "or", "||"])));
                body.append(&array, "0");
                body.close();
                body.variable("Number", "latest", &format!("{} - 1", body.length(&array)));
                body.statement(format!("{} += 1", body.index(&array, "latest")));
                range = counts;
            }
            View::Columns => {
                let entry = body.at_least(Operand::atom(entry, range), 0);
                body.variable("Number", "digits_left", &entry.text);
                body.variable("Number", "column", "0");
                body.open_while("digits_left > 0");
                body.open_if(&format!("column == {}", body.length(&array)));
                body.append(&array, "0");
                body.close();
                body.statement(format!("{} += digits_left % 2", body.index(&array, "column")));
                body.statement("digits_left >>= 1");
                body.statement("column += 1");
                (range, longest) = (counts, longest.max(MAX_BITS.into()));
            }
        }
        body.close_to(depth);
        if view == View::Sorted {
            body.sort(&array);
        }
        body.whole(&array, range, longest)
    }

    /// Gives the name that then holds the fold.
    fn fold(&self, body: &mut Body, fold: Fold, list: &List) -> Expr {
        let source = self.list(body, &if fold == Fold::Repeats { View::Sorted.of(list.clone()) } else { list.clone() });
        let variable = body.fresh("fold");
        let name = format!("#{variable}");
        let range = fold_range(fold, &source);
        body.prelude.make_room(&range, 1);
        let at_once = match fold {
            Fold::Len if source.from == "0" => Some(source.to.clone()),
            Fold::Len => Some(format!("{} - {}", source.to, source.from)),
            Fold::Sum if self.has_sums && source.array == "entries" => {
                Some(format!("{} - {}", body.index("sums", &source.to), body.index("sums", &source.from)))
            }
            _ => None,
        };
        if let Some(value) = at_once {
            body.declare(&name, &value, range);
            return Expr::Name(name);
        }

        body.variable("Number", &variable, "0");
        body.ranges.insert(name.clone(), range);
        let depth = body.depth();
        let place = body.open_entries(&source, "#entry");
        let entry = body.name("#entry");
        let is_first = format!("{place} == {}", source.from);
        let index = format!("{place} - {}", source.from);
        let is_first_or =
            |relation: Relation| format!("{is_first} {} {entry} {relation} {variable}", body.pick(["||", "or", "||"]));
        let (test, value) = match fold {
            Fold::Sum | Fold::Len => (None, format!("{variable} + {entry}")),
            Fold::Xor => {
                let entry = body.at_least(Operand::atom(entry, source.range), 0);
                (None, format!("{variable} ^ {}", entry.text))
            }
            Fold::Gcd => (None, body.helper("common_divisor", &[&variable, &entry])),
            Fold::Min => (Some(is_first_or(Relation::Lt)), entry),
            Fold::Max => (Some(is_first_or(Relation::Gt)), entry),
            Fold::First => (Some(is_first), entry),
            Fold::Last => (None, entry),
            Fold::Lead => {
                (Some(body.both(format!("{entry} == 0"), format!("{variable} == {index}"))), format!("{variable} + 1"))
            }
            Fold::Argmin => {
                let least = body.index(&source.array, &format!("{} + {variable}", source.from));
                (Some(format!("{least} > {entry}")), index)
            }
            Fold::Repeats => {
                let before = body.index(&source.array, &format!("{place} - 1"));
                (Some(body.both(format!("{place} > 0"), format!("{entry} == {before}"))), format!("{variable} + 1"))
            }
        };
        if let Some(test) = test {
            body.open_if(&test);
        }
        body.assign(&variable, &value);
        body.close_to(depth);
        Expr::Name(name)
    }
}

/// Holds the fold, and each value that it has on the way.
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

pub fn list_parameter(prelude: &Prelude) -> String {
    prelude.pick(["const List &heaps", "heaps", "heaps: &List"]).into()
}

/// The function `loses`, of the list that was read and of those other coordinates that it uses, which it also gives.
pub fn rule_function(
    prelude: &Prelude,
    game: &Normal,
    within: Option<&Cond>,
    loses: &Cond,
) -> Result<(String, Vec<usize>)> {
    let mut body = Body::new(prelude);
    let names = game.names();
    let kind = game.coupled.as_ref().and_then(|coupled| coupled.list.as_ref());
    let kind = kind.ok_or_else(|| Error::undecided("the game has no list"))?;
    let whole = body.settle(kind, prelude.ranges[names[0]].clone());
    let scope = ListScope::new(names[0], whole, false);
    for cond in game.domain.iter().chain(within) {
        let fails = scope.test(&mut body, &cond.clone().opposite());
        body.refuse_if(&fails);
    }
    let loses = scope.test(&mut body, loses);
    body.give(loses);
    let used = Vec::from_iter((1..names.len()).filter(|&at| body.uses(names[at])));
    let mut parameters = vec![list_parameter(prelude)];
    parameters.extend(used.iter().map(|&at| body.parameter(names[at])));
    Ok((body.function("Whether the player to move loses.", "loses", &parameters, "bool"), used))
}
