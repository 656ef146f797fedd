//! What a list that ends in dots may stand for.

use lastmove_check::value::contains;
use lastmove_check::{Expr, Item};

pub enum Series {
    Set(Item),
    /// The first term, and a step above 1.
    Arithmetic(u64, u64),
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
        let (&first, &last) = terms.first().zip(terms.last())?;
        let step = terms
            .get(1)
            .map_or(Some(1), |second| second.checked_sub(first))?;
        if terms.windows(2).all(|pair| pair[0] + step == pair[1])
            && step > 0
            && (step == 1 || terms.len() > 2)
        {
            return Some(if step == 1 {
                Series::Set(Item::Range(Expr::int(first), None))
            } else {
                Series::Arithmetic(first, step)
            });
        }
        let starts = |set: &Item| {
            (1..=last)
                .filter(|&x| contains(set, &x.into(), &|_| None) == Ok(true))
                .eq(terms.iter().copied())
        };
        let sets = [
            Item::Powers(Expr::int(first + step)),
            Item::Squares,
            Item::Primes,
            Item::Fibonacci,
        ];
        sets.into_iter()
            .find(|set| terms.len() > 2 && last <= 1 << 12 && starts(set))
            .map(Series::Set)
    }

    /// As the amounts of a `take`. `name` is free for a `for`.
    pub fn written(&self, name: &str) -> String {
        match self {
            Series::Set(set) => set.to_string(),
            Series::Arithmetic(first, step) if first == step => {
                format!("{step}*{name} for {name} in 1..")
            }
            Series::Arithmetic(first, step) => format!("{step}*{name}+{first} for {name} in 0.."),
        }
    }
}
