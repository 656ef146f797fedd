//! Statements that work out the folds of a list, and the function that applies a rule made of them.

use super::body::{Body, Interval, Prelude};
use crate::error::{Error, Result};
use lastmove_check::{Cond, Expr, Fold, Function, Int, List, ListKind, ListPiece, Normal, Op, Relation, View};

/// For the width of a program's numbers, no list is longer.
pub const LONGEST: u32 = 10_000_000;

/// A part of one of the program's lists.
#[derive(Clone)]
pub struct ArrayPart {
    pub array: String,
    pub from: String,
    pub to: String,
    /// What an entry can be.
    pub range: Interval,
}

/// The lists that have names.
pub struct ListScope {
    pub lists: Vec<(String, ArrayPart)>,
    /// The program has `sums`, of each beginning of `entries`.
    pub has_sums: bool,
}

impl Body<'_> {
    /// A name of ours that no other has.
    fn fresh(&self, noun: &str) -> String {
        format!("{noun}{}", self.lines_so_far())
    }

    pub fn assign(&mut self, name: &str, value: &str) {
        self.statement(format!("{name} = {value}"));
    }

    /// Opens a loop in which the name is each entry in turn. Gives the name of its index.
    fn open_entries(&mut self, run: &ArrayPart, name: &str) -> String {
        let place = self.fresh("place");
        self.open_for(&place, &run.from, Some(&run.to));
        self.interim(&super::body::identifier(name), &self.index(&run.array, &place));
        self.ranges.insert(name.into(), run.range.clone());
        place
    }

    fn sort(&mut self, array: &str) {
        self.statement(self.pick([
            format!("std::sort({array}.begin(), {array}.end())"),
            format!("{array}.sort()"),
            format!("{array}.sort()"),
        ]));
    }

    fn whole(&self, array: &str, range: Interval) -> ArrayPart {
        ArrayPart { array: array.into(), from: "0".into(), to: self.length(array), range }
    }

    /// Makes `entries` from the `heaps` that were read.
    pub fn settle(&mut self, kind: &ListKind, range: Interval) -> ArrayPart {
        let depth = self.depth();
        self.empty("List", "entries", "[]");
        self.open_entries(&self.whole("heaps", range.clone()), "#entry");
        let entry = self.name("#entry");
        kind.drop.iter().for_each(|size| self.open_if(&format!("{entry} != {}", self.literal(&size.0))));
        self.append("entries", &entry);
        self.close_to(depth);
        if !kind.is_row {
            self.sort("entries");
        }
        self.whole("entries", range)
    }
}

impl ListScope {
    /// Writes what works out each fold, and puts its name in its place.
    pub fn hoist(&self, body: &mut Body, expr: &Expr) -> Result<Expr> {
        let mut expr = expr.clone();
        while let Some((fold, list)) =
            expr.find(&|part| if let Expr::Fold(fold, list) = part { Some((*fold, (**list).clone())) } else { None })
        {
            let (name, own) = (self.fold(body, fold, &list)?, fold.of(list));
            expr = expr.replace(&|part| (*part == own).then(|| name.clone()));
        }
        Ok(expr)
    }

    pub fn hoist_all(&self, body: &mut Body, cond: &Cond) -> Result<Cond> {
        let mut named: Vec<(&Expr, Expr)> = Vec::new();
        for expr in cond.exprs() {
            if named.iter().all(|(known, _)| *known != expr) {
                named.push((expr, self.hoist(body, expr)?));
            }
        }
        Ok(cond.replace(&|part| named.iter().find(|(known, _)| *known == part).map(|(_, own)| own.clone())))
    }

    fn list(&self, body: &mut Body, list: &List) -> Result<ArrayPart> {
        let (source, name) = match list {
            List::Name(name) => {
                return Ok(self.lists.iter().rfind(|(own, _)| own == name).expect("it has been vetted").1.clone());
            }
            List::Pieces(pieces) => {
                let (array, mut size) = (body.fresh("list"), Int::ZERO);
                body.empty("List", &array, "[]");
                for piece in pieces {
                    let depth = body.depth();
                    let entry = match piece {
                        ListPiece::Entry(entry) => self.hoist(body, entry)?,
                        ListPiece::Spread(list) => self
                            .list(body, list)
                            .map(|run| (body.open_entries(&run, "#entry"), Expr::name("#entry")).1)?,
                    };
                    let own = body.operand(&entry);
                    body.append(&array, &own.text);
                    body.close_to(depth);
                    size = size.max(own.range.1).max(-own.range.0);
                }
                return Ok(body.whole(&array, (-&size, size)));
            }
            List::Each(each) => (self.list(body, &each.of)?, each.name.as_str()),
            List::View(View::Counts, inner) if !matches!(**inner, List::View(View::Sorted, _)) => {
                return self.list(body, &View::Counts.of(View::Sorted.of((**inner).clone())));
            }
            List::View(_, inner) => (self.list(body, inner)?, "#entry"),
        };
        let (array, depth, mut range) = (body.fresh("list"), body.depth(), source.range.clone());
        body.empty("List", &array, "[]");
        let place = body.open_entries(&source, name);
        let (entry, at) = (body.name(name), |body: &Body, place: String| body.index(&source.array, &place));
        let is_first = format!("{place} == {}", source.from);
        let (last, before) =
            (body.index(&array, &format!("{} - 1", body.length(&array))), at(body, format!("{place} - 1")));
        match list {
            List::Each(each) => {
                if let Some(test) = &each.test {
                    let test = self.hoist_all(body, test).map(|test| body.test(&test))?;
                    body.open_if(&test);
                }
                let value = self.hoist(body, &each.value).map(|value| body.operand(&value))?;
                body.append(&array, &value.text);
                range = value.range;
            }
            List::View(View::Reverse, _) => {
                body.append(&array, &at(body, format!("{} + {} - 1 - {place}", source.from, source.to)))
            }
            List::View(view @ (View::OddPlaces | View::EvenPlaces), _) => {
                body.open_if(&format!("({place} - {}) % 2 == {}", source.from, u8::from(*view == View::EvenPlaces)));
                body.append(&array, &entry);
            }
            List::View(View::Gaps, _) => {
                body.append(&array, &format!("{entry} - {}", body.choice(&is_first, "0", &before)));
                let span = range.1.clone().max(Int::ZERO) - range.0.clone().min(Int::ZERO);
                range = (-&span, span);
            }
            List::View(View::Counts, _) => {
                body.open_if(&format!("{is_first} {} {entry} != {before}", body.pick(["||", "or", "||"])));
                body.append(&array, "0");
                body.close();
                body.variable("Number", "latest", &format!("{last} + 1"));
                body.statement(format!("{array}.{}()", body.pick(["pop_back", "pop", "pop"])));
                body.append(&array, "latest");
                range = (Int::ZERO, LONGEST.into());
            }
            List::View(View::Columns, _) => {
                body.variable("Number", "digits_left", &entry);
                body.variable("Number", "column", "0");
                body.open_while("digits_left > 0");
                body.open_if(&format!("column == {}", body.length(&array)));
                body.append(&array, "0");
                body.close();
                body.statement(format!("{} += digits_left % 2", body.index(&array, "column")));
                body.statement("digits_left >>= 1");
                body.statement("column += 1");
                range = (Int::ZERO, LONGEST.into());
            }
            _ => body.append(&array, &entry),
        }
        body.close_to(depth);
        if let List::View(View::Sorted, _) = list {
            body.sort(&array);
        }
        body.prelude.widen(range.1.clone());
        Ok(body.whole(&array, range))
    }

    fn fold(&self, body: &mut Body, fold: Fold, list: &List) -> Result<Expr> {
        let run = self.list(body, &if fold == Fold::Repeats { View::Sorted.of(list.clone()) } else { list.clone() })?;
        let (own, (low, high), count) = (body.fresh("fold"), run.range.clone(), Int::from(LONGEST));
        let (low, high, name) = (low.min(Int::ZERO), high.max(Int::ZERO), format!("#{own}"));
        let range = match fold {
            Fold::Len | Fold::Repeats | Fold::Lead | Fold::Argmin => (Int::ZERO, count),
            Fold::Sum => (low * &count, high * count),
            Fold::Xor => (Int::ZERO, 2 * high),
            Fold::Gcd => (Int::ZERO, high.max(-low)),
            Fold::Min | Fold::Max | Fold::First | Fold::Last => (low, high),
        };
        body.prelude.widen(range.1.clone().max(-&range.0));
        let at_once = match fold {
            Fold::Len => Some(if run.from == "0" { run.to.clone() } else { format!("{} - {}", run.to, run.from) }),
            Fold::Sum if self.has_sums && run.array == "entries" => {
                Some(format!("{} - {}", body.index("sums", &run.to), body.index("sums", &run.from)))
            }
            _ => None,
        };
        if let Some(value) = at_once {
            body.declare(&name, &value, range);
            return Ok(Expr::Name(name));
        }
        body.variable("Number", &own, "0");
        body.ranges.insert(name.clone(), range);
        let (depth, place) = (body.depth(), body.open_entries(&run, "#entry"));
        let (so_far, entry) = (Expr::name(&name), Expr::name("#entry"));
        let (is_first, index) = (format!("{place} == {}", run.from), format!("{place} - {}", run.from));
        let (text, or) = (body.name("#entry"), body.pick(["||", "or", "||"]));
        let (test, value) = match fold {
            Fold::Sum | Fold::Len => (None, format!("{own} + {text}")),
            Fold::Xor => (None, format!("{own} ^ {text}")),
            Fold::Gcd => (None, body.term(&so_far.op(Op::Gcd, Expr::Call(Function::Abs, vec![entry])))),
            Fold::Min => (Some(format!("{is_first} {or} {}", body.test(&entry.is(Relation::Lt, so_far)))), text),
            Fold::Max => (Some(format!("{is_first} {or} {}", body.test(&entry.is(Relation::Gt, so_far)))), text),
            Fold::First => (Some(is_first), text),
            Fold::Last => (None, text),
            Fold::Lead => (Some(body.both(format!("{text} == 0"), format!("{own} == {index}"))), format!("{own} + 1")),
            Fold::Argmin => {
                (Some(format!("{} > {text}", body.index(&run.array, &format!("{} + {own}", run.from)))), index)
            }
            Fold::Repeats => {
                let before = body.index(&run.array, &format!("{place} - 1"));
                (Some(body.both(format!("{place} > 0"), format!("{text} == {before}"))), format!("{own} + 1"))
            }
        };
        test.iter().for_each(|test| body.open_if(test));
        body.assign(&own, &value);
        body.close_to(depth);
        Ok(Expr::Name(name))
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
    let (mut body, names) = (Body::new(prelude), game.names());
    let kind = game
        .coupled
        .as_ref()
        .and_then(|own| own.list.as_ref())
        .ok_or_else(|| Error::undecided("the game has no list"))?;
    let whole = body.settle(kind, prelude.ranges[names[0]].clone());
    let scope = ListScope { lists: vec![(names[0].into(), whole)], has_sums: false };
    for cond in game.domain.iter().chain(within) {
        let fails = scope.hoist_all(&mut body, cond).map(|cond| body.test(&cond.opposite()))?;
        body.when(&fails, &body.helper("fail", &[]));
    }
    let loses = scope.hoist_all(&mut body, loses).map(|cond| body.test(&cond))?;
    body.give(loses);
    let used = Vec::from_iter((1..names.len()).filter(|&at| body.uses(names[at])));
    let parameters =
        Vec::from_iter([list_parameter(prelude)].into_iter().chain(used.iter().map(|&at| body.parameter(names[at]))));
    Ok((body.function("Whether the player to move loses.", "loses", &parameters, "bool"), used))
}
