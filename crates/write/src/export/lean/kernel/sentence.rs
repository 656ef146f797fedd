//! The propositions that automata decide.

use crate::export::lean::notation::{lean_name, prop, terms};
use lastmove_check::{Cond, Expr, Item, Relation};

/// A proposition of Lean, bracket for bracket.
#[derive(Clone)]
pub enum Sentence {
    Truth(bool),
    /// One comparison, or that a number is in one named set.
    Atom(Cond),
    /// A predicate that has been defined. Unless the arguments are names, it must begin with `Position`.
    Applied(String, Vec<Expr>),
    Not(Box<Sentence>),
    And(Box<Sentence>, Box<Sentence>),
    Or(Box<Sentence>, Box<Sentence>),
    /// It holds for some number from 0 up.
    SomeNatural(String, Box<Sentence>),
    SomeInteger(String, Box<Sentence>),
}

/// It has the brackets of [`prop`].
impl From<&Cond> for Sentence {
    fn from(cond: &Cond) -> Sentence {
        match cond {
            Cond::Compare(..) => Sentence::all(cond.links().into_iter().map(Sentence::Atom)),
            Cond::Not(inner) => !Sentence::from(&**inner),
            Cond::And(parts) => Sentence::all(parts.iter().map(Sentence::from)),
            Cond::Or(parts) => Sentence::any(parts.iter().map(Sentence::from)),
            Cond::In(member, set) => Sentence::any(set.iter().map(|item| membership(member, item))),
        }
    }
}

fn membership(member: &Expr, item: &Item) -> Sentence {
    match item {
        Item::Value(value) => Sentence::compare(member, Relation::Eq, value),
        Item::Range(low, high) => {
            let below_high = high
                .iter()
                .map(|high| Sentence::compare(member, Relation::Le, high));
            Sentence::all(
                [Sentence::compare(low, Relation::Le, member)]
                    .into_iter()
                    .chain(below_high),
            )
        }
        _ => Sentence::Atom(Cond::In(member.clone(), vec![item.clone()])),
    }
}

impl std::ops::Not for Sentence {
    type Output = Sentence;

    fn not(self) -> Sentence {
        Sentence::Not(self.into())
    }
}

impl Sentence {
    pub fn compare(left: &Expr, relation: Relation, right: &Expr) -> Sentence {
        Sentence::Atom(left.clone().is(relation, right.clone()))
    }

    pub fn applied(name: &str, arguments: &[Expr]) -> Sentence {
        Sentence::Applied(name.into(), arguments.to_vec())
    }

    pub fn and(self, other: Sentence) -> Sentence {
        Sentence::And(self.into(), other.into())
    }

    pub fn or(self, other: Sentence) -> Sentence {
        Sentence::Or(self.into(), other.into())
    }

    pub fn all(parts: impl DoubleEndedIterator<Item = Sentence>) -> Sentence {
        let joined = parts.rev().reduce(|later, part| part.and(later));
        joined.unwrap_or(Sentence::Truth(true))
    }

    pub fn any(parts: impl DoubleEndedIterator<Item = Sentence>) -> Sentence {
        let joined = parts.rev().reduce(|later, part| part.or(later));
        joined.unwrap_or(Sentence::Truth(false))
    }

    /// As [`Expr::replace`]. It takes no care of bound names, so they must be unique.
    pub fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> Sentence {
        let put = |part: &Sentence| part.replace(other);
        match self {
            Sentence::Truth(_) => self.clone(),
            Sentence::Atom(cond) => Sentence::Atom(cond.replace(other)),
            Sentence::Applied(name, arguments) => Sentence::Applied(
                name.clone(),
                arguments.iter().map(|each| each.replace(other)).collect(),
            ),
            Sentence::Not(inner) => !put(inner),
            Sentence::And(left, right) => put(left).and(put(right)),
            Sentence::Or(left, right) => put(left).or(put(right)),
            Sentence::SomeNatural(name, body) => {
                Sentence::SomeNatural(name.clone(), put(body).into())
            }
            Sentence::SomeInteger(name, body) => {
                Sentence::SomeInteger(name.clone(), put(body).into())
            }
        }
    }

    /// The sentence with an expression in the place of another.
    pub fn with(&self, old: &Expr, new: &Expr) -> Sentence {
        self.replace(&|part| (part == old).then(|| new.clone()))
    }

    /// In Lean's notation, if that has its operations.
    pub fn text(&self) -> Option<String> {
        Some(match self {
            Sentence::Truth(true) => "True".into(),
            Sentence::Truth(false) => "False".into(),
            Sentence::Atom(cond) => prop(cond)?,
            Sentence::Applied(name, arguments) => format!("{name} {}", terms(arguments)?.join(" ")),
            Sentence::Not(inner) => format!("¬ ({})", inner.text()?),
            Sentence::And(left, right) => format!("({} ∧ {})", left.text()?, right.text()?),
            Sentence::Or(left, right) => format!("({} ∨ {})", left.text()?, right.text()?),
            Sentence::SomeNatural(name, body) => {
                format!(
                    "(∃ {name} : Int, 0 ≤ {name} ∧ {})",
                    body.text()?,
                    name = lean_name(name)
                )
            }
            Sentence::SomeInteger(name, body) => {
                format!("(∃ {} : Int, {})", lean_name(name), body.text()?)
            }
        })
    }

    /// As a function of one of its names.
    pub fn function_of(&self, name: &str) -> Option<String> {
        Some(format!(
            "(fun {} : Int => {})",
            lean_name(name),
            self.text()?
        ))
    }
}
