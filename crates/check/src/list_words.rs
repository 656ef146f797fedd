//! Says conditions about a list in English. What has no plain words stays in the rule language.

use crate::english::{PLAIN, words};
use crate::game::{Comprehension, Fold, List, View};
use crate::game::{Cond, Expr, Item, Op, Relation, list};

/// `main` is the name of the list that needs no mention.
pub fn said(cond: &Cond, main: &str) -> String {
    let part = |part: &Cond| match part {
        Cond::And(_) | Cond::Or(_) => format!("({})", said(part, main)),
        Cond::In(_, set) if set.len() > 1 => format!("({})", said(part, main)),
        _ => said(part, main),
    };
    match cond {
        Cond::And(parts) => Vec::from_iter(parts.iter().map(part)).join(" and "),
        Cond::Or(parts) => Vec::from_iter(parts.iter().map(part)).join(", or "),
        Cond::Not(inner) if matches!(&**inner, Cond::Compare(_, links) if links.len() == 1) => {
            said(&(**inner).clone().opposite(), main)
        }
        Cond::Not(inner) => format!("not ({})", said(inner, main)),
        Cond::Compare(left, links) if links.len() == 1 => {
            comparison(left, links[0].0, &links[0].1, main)
        }
        Cond::In(member, set)
            if set
                .iter()
                .all(|item| matches!(item, Item::Value(Expr::Int(_)))) =>
        {
            format!("{} is {}", amount(member, main), list(set, "or"))
        }
        Cond::Compare(..) | Cond::In(..) => words(cond, PLAIN),
    }
}

/// What a reader must know of these expressions, as sentences that follow a statement.
pub fn conventions(exprs: &[&Expr]) -> String {
    let has = |test: fn(&Expr) -> bool| {
        exprs
            .iter()
            .any(|expr| expr.find(&|part| test(part).then_some(())).is_some())
    };
    let picks = has(|part| {
        matches!(
            part,
            Expr::Fold(Fold::Min | Fold::Max | Fold::First | Fold::Last, _)
        )
    });
    let rounds = has(|part| matches!(part, Expr::Binary(Op::Div, ..)));
    let all = [
        (picks, " An entry that does not exist counts as 0."),
        (rounds, " Division rounds down."),
    ];
    all.into_iter()
        .filter(|(is_needed, _)| *is_needed)
        .map(|(_, sentence)| sentence)
        .collect()
}

fn comparison(left: &Expr, relation: Relation, right: &Expr, main: &str) -> String {
    use Relation::*;
    match (
        left,
        relation,
        right.constant().and_then(|own| u8::try_from(own).ok()),
    ) {
        (Expr::Fold(Fold::Len, of), Eq | Le, Some(0)) => {
            format!("there are no {}", entries(of, main))
        }
        (Expr::Fold(Fold::Len, of), Ne | Gt, Some(0))
        | (Expr::Fold(Fold::Len, of), Ge, Some(1)) => {
            format!("there are some {}", entries(of, main))
        }
        (Expr::Binary(Op::Mod, whole, modulus), Eq | Ne, Some(rest @ 0..=1))
            if **modulus == Expr::int(2) =>
        {
            format!(
                "{} is {}",
                amount(whole, main),
                if (rest == 0) == (relation == Eq) {
                    "even"
                } else {
                    "odd"
                }
            )
        }
        _ => {
            let verb = [
                "is",
                "is not",
                "is less than",
                "is at most",
                "is more than",
                "is at least",
            ][relation as usize];
            format!("{} {verb} {}", amount(left, main), amount(right, main))
        }
    }
}

pub fn amount(expr: &Expr, main: &str) -> String {
    let (fold, of) = match expr {
        Expr::Fold(fold, of) => (fold, entries(of, main)),
        Expr::Binary(Op::Mod, whole, modulus)
            if matches!((&**whole, &**modulus), (Expr::Fold(..), Expr::Int(_))) =>
        {
            return format!("the remainder mod {modulus} of {}", amount(whole, main));
        }
        Expr::Name(name) if ["even", "odd", "not"].contains(&name.as_str()) => {
            return format!("the value of {name}");
        }
        _ => return expr.to_string(),
    };
    let extreme = |word: &str| match of.as_str() {
        "entries" => format!("the {word} entry"),
        _ => format!("the {word} of the {of}"),
    };
    match fold {
        Fold::Len => format!("the number of {of}"),
        Fold::Sum => format!("the sum of the {of}"),
        Fold::Xor => format!("the XOR of the {of}"),
        Fold::Gcd => format!("the greatest common divisor of the {of}"),
        Fold::Repeats => format!("the number of repeats among the {of}"),
        Fold::Min => extreme("smallest"),
        Fold::Max => extreme("largest"),
        Fold::First => extreme("first"),
        Fold::Last => extreme("last"),
        Fold::Argmin => format!("the number of {of} before the first smallest one"),
        Fold::Lead => match expr {
            Expr::Fold(_, list) => {
                lead(list, main).unwrap_or(format!("the number of 0s at the start of the {of}"))
            }
            _ => expr.to_string(),
        },
    }
}

/// For `lead(x-1 for x in a)`.
fn lead(list: &List, main: &str) -> Option<String> {
    let List::Each(each) = list else { return None };
    let Expr::Binary(Op::Sub, entry, size) = &each.value else {
        return None;
    };
    let size = size
        .constant()
        .filter(|_| **entry == Expr::name(&each.name) && each.test.is_none())?;
    Some(format!(
        "the number of {size}s at the start of the {}",
        entries(&each.of, main)
    ))
}

/// A plural without its article.
pub fn entries(list: &List, main: &str) -> String {
    match list {
        List::Name(name) if name == main => "entries".into(),
        List::View(view, inner) if **inner == List::name(main) => match view {
            View::Reverse => "entries from the back",
            View::Sorted => "entries in ascending order",
            View::OddPlaces => "entries in odd places",
            View::EvenPlaces => "entries in even places",
            View::Gaps => "gaps between entries (the first from 0)",
            View::Counts => "multiplicities",
            View::Columns => "binary column sums",
        }
        .into(),
        List::Each(each) if each.value == Expr::name(&each.name) => {
            selected(each, main).unwrap_or(format!("entries of {list}"))
        }
        _ => format!("entries of {list}"),
    }
}

fn selected(each: &Comprehension, main: &str) -> Option<String> {
    let Some(Cond::Compare(left, links)) = &each.test else {
        return None;
    };
    let ([(relation, right @ Expr::Int(_))], of) = (&links[..], entries(&each.of, main)) else {
        return None;
    };
    let test = comparison(left, *relation, right, main);
    let quality = test.strip_prefix(&format!("{} is ", each.name))?;
    Some(if let "even" | "odd" = quality {
        format!("{quality} {of}")
    } else {
        format!("{of} that are {quality}")
    })
}
