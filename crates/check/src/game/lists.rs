//! What can be done with the part of the syntax tree that is about rows and bags, and how it is printed.

use super::tree::*;
use std::fmt::{self, Display, Formatter};

impl Fold {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn of(self, list: List) -> Expr {
        Expr::Fold(self, Box::new(list))
    }
}

impl View {
    pub fn name(self) -> String {
        format!("{self:?}")
            .to_lowercase()
            .replace("places", "_places")
    }

    pub fn of(self, list: List) -> List {
        List::View(self, Box::new(list))
    }
}

impl List {
    pub fn name(name: &str) -> List {
        List::Name(name.into())
    }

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
                .or_else(|| each.exprs().into_iter().find_map(|own| own.find(test))),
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

    /// As the only argument of a function, which needs no second pair of brackets.
    pub(super) fn as_argument(&self) -> String {
        match self {
            List::Each(each) => format!("({})", each.with_value(&each.value)),
            List::Pieces(pieces)
                if pieces.iter().any(|own| matches!(own, ListPiece::Spread(_))) =>
            {
                self.to_string()
            }
            _ => format!("({self})"),
        }
    }
}

impl Comprehension {
    /// Those that may use its name.
    pub fn exprs(&self) -> Vec<&Expr> {
        [&self.value]
            .into_iter()
            .chain(self.test.iter().flat_map(Cond::exprs))
            .collect()
    }

    fn with_value(&self, value: impl Display) -> String {
        let test = self
            .test
            .as_ref()
            .map_or(String::new(), |test| format!(" if {test}"));
        format!("{value} for {} in {}{test}", self.name, self.of)
    }
}

fn bracketed(items: impl Iterator<Item = String>) -> String {
    let items = Vec::from_iter(items);
    let is_lone_entry = matches!(&items[..], [only] if !only.starts_with("..."));
    format!(
        "({}{})",
        items.join(", "),
        if is_lone_entry { "," } else { "" }
    )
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
        write!(
            f,
            "{}{}",
            if self.signed { "signed " } else { "" },
            if self.is_row { "row" } else { "bag" }
        )
    }
}

impl Display for ListClause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            ListClause::Plain(clause) => clause.fmt(f),
            ListClause::Entries(name, list) => write!(f, "for {name} in {list}"),
            ListClause::Between(name, low, high) => {
                write!(
                    f,
                    "for {name} in ({})",
                    low.with_value(format!("{}..{high}", low.value))
                )
            }
        }
    }
}

impl ListMove {
    pub fn pattern_text(&self) -> Option<String> {
        let binder =
            |own: &Binder| format!("{}{}", if own.is_stretch { "..." } else { "" }, own.name);
        self.pattern
            .as_ref()
            .map(|pattern| bracketed(pattern.iter().map(binder)))
    }

    pub fn target_text(&self) -> String {
        match &Vec::from_iter(
            self.list
                .iter()
                .map(List::to_string)
                .chain(self.numbers.iter().map(Expr::to_string)),
        )[..]
        {
            [only] => only.clone(),
            all => format!("({})", all.join(", ")),
        }
    }
}

impl Display for ListMove {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.side
            .iter()
            .try_for_each(|side| write!(f, "{} ", side.to_string().to_lowercase()))?;
        write!(
            f,
            "move {}{}",
            self.pattern_text()
                .map_or(String::new(), |own| own + " -> "),
            self.target_text()
        )?;
        self.clauses
            .iter()
            .try_for_each(|clause| write!(f, " {clause}"))?;
        self.score
            .iter()
            .try_for_each(|score| write!(f, " score {score}"))
    }
}
