//! Guesses what a list that ends in dots stands for, such as `powers(2)` for `1, 2, 4, ...`. The guess is only ever advice.

use lastmove_check::value::contains;
use lastmove_check::{Expr, Item};

/// A named set is compared with a list number by number, so that is done only for small terms.
const MAX_COMPARED_TERM: u64 = 1 << 12;

pub enum Series {
    Set(Item),
    /// The step is above 1.
    Arithmetic {
        first: u64,
        step: u64,
    },
}

/// Whether the members of the set, from 1 up to `last`, are exactly these terms.
fn starts_with(set: &Item, terms: &[u64], last: u64) -> bool {
    let members = (1..=last).filter(|&number| contains(set, &number.into(), &|_| None) == Ok(true));
    members.eq(terms.iter().copied())
}

impl Series {
    /// The endless set that starts with these items, if they are numbers and one set stands out.
    pub fn of(items: &[Item]) -> Option<Series> {
        let term = |item: &Item| match item {
            Item::Value(Expr::Int(term)) | Item::Range(Expr::Int(term), None) => {
                u32::try_from(term).ok().map(u64::from)
            }
            _ => None,
        };
        let terms: Vec<u64> = items.iter().map(term).collect::<Option<_>>()?;
        let first = *terms.first()?;
        let last = *terms.last()?;
        let step = match terms.get(1) {
            Some(second) => second.checked_sub(first)?,
            None => 1,
        };
        let is_arithmetic = terms.windows(2).all(|pair| pair[0] + step == pair[1]);
        if is_arithmetic && step == 1 {
            return Some(Series::Set(Item::Range(Expr::int(first), None)));
        }
        // Two terms fit too many sets.
        if terms.len() <= 2 {
            return None;
        }
        if is_arithmetic && step > 0 {
            return Some(Series::Arithmetic { first, step });
        }
        if last > MAX_COMPARED_TERM {
            return None;
        }
        let sets = [
            Item::Powers(Expr::int(first + step)),
            Item::Squares,
            Item::Primes,
            Item::Fibonacci,
        ];
        sets.into_iter()
            .find(|set| starts_with(set, &terms, last))
            .map(Series::Set)
    }

    /// The series as the amounts of a `take`. `name` is free for a `for`.
    pub fn written(&self, name: &str) -> String {
        match self {
            Series::Set(set) => set.to_string(),
            Series::Arithmetic { first, step } if first == step => {
                format!("{step}*{name} for {name} in 1..")
            }
            Series::Arithmetic { first, step } => {
                format!("{step}*{name}+{first} for {name} in 0..")
            }
        }
    }
}
