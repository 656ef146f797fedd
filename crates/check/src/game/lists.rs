//! What can be done with the part of the syntax tree that is about rows and bags, and how it is printed.

use super::print::write_side;
use super::tree::*;
use std::fmt::{self, Display, Formatter};

impl Fold {
    /// As it is written in the rules.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The expression that applies it to the list.
    pub fn of(self, list: List) -> Expr {
        Expr::Fold(self, Box::new(list))
    }
}

impl View {
    /// As it is written in the rules.
    pub fn name(self) -> String {
        match self {
            View::OddPlaces => "odd_places".into(),
            View::EvenPlaces => "even_places".into(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }

    /// The expression that applies it to the list.
    pub fn of(self, list: List) -> List {
        List::View(self, Box::new(list))
    }
}

impl List {
    pub fn name(name: &str) -> List {
        List::Name(name.into())
    }

    /// The comprehension `(value for name in self if test)`.
    pub fn each(self, name: &str, value: Expr, test: Option<Cond>) -> List {
        List::Each(Box::new(Comprehension {
            value,
            name: name.into(),
            of: self,
            test,
        }))
    }

    /// As [`Expr::find`]. The name of a list is tested as any other name.
    pub fn find<T>(&self, test: &dyn Fn(&Expr) -> Option<T>) -> Option<T> {
        match self {
            List::Name(name) => test(&Expr::name(name)),
            List::Pieces(pieces) => pieces.iter().find_map(|piece| match piece {
                ListPiece::Entry(entry) => entry.find(test),
                ListPiece::Spread(list) => list.find(test),
            }),
            List::Each(each) => each
                .of
                .find(test)
                .or_else(|| each.exprs().into_iter().find_map(|expr| expr.find(test))),
            List::View(_, list) => list.find(test),
        }
    }

    /// As [`Expr::replace`]. The name of a list can be replaced by another name only.
    pub fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> List {
        match self {
            List::Name(name) => match other(&Expr::name(name)) {
                Some(Expr::Name(name)) => List::Name(name),
                _ => self.clone(),
            },
            List::Pieces(pieces) => {
                List::Pieces(Vec::from_iter(pieces.iter().map(|piece| match piece {
                    ListPiece::Entry(entry) => ListPiece::Entry(entry.replace(other)),
                    ListPiece::Spread(list) => ListPiece::Spread(list.replace(other)),
                })))
            }
            List::Each(each) => {
                let test = each.test.as_ref().map(|test| test.replace(other));
                each.of
                    .replace(other)
                    .each(&each.name, each.value.replace(other), test)
            }
            List::View(view, list) => view.of(list.replace(other)),
        }
    }

    /// The list with another one in the place of the name of a list.
    pub fn with_list(&self, name: &str, other: &List) -> List {
        match self {
            List::Name(found) if found == name => other.clone(),
            List::Name(_) => self.clone(),
            List::Pieces(pieces) => {
                List::Pieces(Vec::from_iter(pieces.iter().map(|piece| match piece {
                    ListPiece::Entry(entry) => ListPiece::Entry(entry.with_list(name, other)),
                    ListPiece::Spread(list) => ListPiece::Spread(list.with_list(name, other)),
                })))
            }
            List::Each(each) => {
                let test = each
                    .test
                    .as_ref()
                    .map(|test| test.replace(&|expr| Some(expr.with_list(name, other))));
                each.of.with_list(name, other).each(
                    &each.name,
                    each.value.with_list(name, other),
                    test,
                )
            }
            List::View(view, list) => view.of(list.with_list(name, other)),
        }
    }

    /// As the only argument of a function, which needs no second pair of brackets.
    pub(super) fn as_argument(&self) -> String {
        match self {
            List::Each(each) => format!("({})", each.with_value(&each.value)),
            List::Pieces(pieces)
                if pieces
                    .iter()
                    .any(|piece| matches!(piece, ListPiece::Spread(_))) =>
            {
                self.to_string()
            }
            _ => format!("({self})"),
        }
    }
}

impl Expr {
    /// As [`List::with_list`], in each of its folds.
    pub fn with_list(&self, name: &str, other: &List) -> Expr {
        self.replace(&|part| match part {
            Expr::Fold(fold, list) => Some(fold.of(list.with_list(name, other))),
            _ => None,
        })
    }
}

impl Comprehension {
    /// The expressions that may use its name: the value, and those of the test.
    pub fn exprs(&self) -> Vec<&Expr> {
        [&self.value]
            .into_iter()
            .chain(self.test.iter().flat_map(Cond::exprs))
            .collect()
    }

    /// Its text without the brackets, with `value` in the place of its own.
    fn with_value(&self, value: impl Display) -> String {
        let test = self
            .test
            .as_ref()
            .map_or(String::new(), |test| format!(" if {test}"));
        format!("{value} for {} in {}{test}", self.name, self.of)
    }
}

/// The items as a tuple. A lone entry has a comma after it, or it would read as a number in brackets.
fn bracketed(items: impl Iterator<Item = String>) -> String {
    let items = Vec::from_iter(items);
    let is_lone_entry = matches!(&items[..], [only] if !only.starts_with("..."));
    let comma = if is_lone_entry { "," } else { "" };
    format!("({}{comma})", items.join(", "))
}

impl Display for List {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            List::Name(name) => f.write_str(name),
            List::Pieces(pieces) => {
                f.write_str(&bracketed(pieces.iter().map(|piece| match piece {
                    ListPiece::Entry(entry) => entry.to_string(),
                    ListPiece::Spread(list) => format!("...{list}"),
                })))
            }
            List::Each(_) => f.write_str(&self.as_argument()),
            List::View(view, list) => write!(f, "{}{}", view.name(), list.as_argument()),
        }
    }
}

impl Display for ListKind {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.signed {
            f.write_str("signed ")?;
        }
        f.write_str(if self.is_row { "row" } else { "bag" })
    }
}

impl Display for ListClause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            ListClause::Plain(clause) => clause.fmt(f),
            ListClause::Entries(name, list) => write!(f, "for {name} in {list}"),
            ListClause::Between(name, low, high) => {
                let range = format!("{}..{high}", low.value);
                write!(f, "for {name} in ({})", low.with_value(range))
            }
        }
    }
}

impl ListMove {
    /// Its pattern as it is written, such as `(x, ...rest)`.
    pub fn pattern_text(&self) -> Option<String> {
        let binders = self.pattern.as_ref()?.iter().map(|binder| {
            let dots = if binder.is_stretch { "..." } else { "" };
            format!("{dots}{}", binder.name)
        });
        Some(bracketed(binders))
    }

    /// The position that it leaves, as it is written: the list, and then the other coordinates.
    pub fn target_text(&self) -> String {
        let mut coordinates: Vec<String> = self.list.iter().map(List::to_string).collect();
        coordinates.extend(self.numbers.iter().map(Expr::to_string));
        match &coordinates[..] {
            [only] => only.clone(),
            _ => format!("({})", coordinates.join(", ")),
        }
    }
}

impl Display for ListMove {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write_side(f, self.side)?;
        f.write_str("move ")?;
        if let Some(pattern) = self.pattern_text() {
            write!(f, "{pattern} -> ")?;
        }
        f.write_str(&self.target_text())?;
        for clause in &self.clauses {
            write!(f, " {clause}")?;
        }
        if let Some(score) = &self.score {
            write!(f, " score {score}")?;
        }
        Ok(())
    }
}
