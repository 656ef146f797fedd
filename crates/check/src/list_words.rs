//! Says conditions about a list in English. What has no plain words stays in the rule language.
//!
//! `main` is always the name of the list that needs no mention. If that is `a`, then `len(a) % 2 == 0` is "the number of
//! entries is even".

use crate::english::{PLAIN, has_division, is_listed, words};
use crate::game::{Comprehension, Cond, Expr, Fold, List, Op, Relation, View, list};

/// The condition as a clause in English.
pub fn said(cond: &Cond, main: &str) -> String {
    match cond {
        Cond::And(parts) => joined(parts, " and ", main),
        Cond::Or(parts) => joined(parts, ", or ", main),
        Cond::Not(inner) if matches!(&**inner, Cond::Compare(_, links) if links.len() == 1) => {
            said(&(**inner).clone().opposite(), main)
        }
        Cond::Not(inner) => format!("not ({})", said(inner, main)),
        Cond::Compare(left, links) if links.len() == 1 => {
            let (relation, right) = &links[0];
            comparison(left, *relation, right, main)
        }
        Cond::In(member, set) if is_listed(set) => {
            format!("{} is {}", amount(member, main), list(set, "or"))
        }
        Cond::Compare(..) | Cond::In(..) => words(cond, PLAIN),
    }
}

/// Says the parts of an `and` or an `or`, each in brackets if it holds an "and" or an "or" itself.
fn joined(parts: &[Cond], separator: &str, main: &str) -> String {
    let bracketed = |part: &Cond| match part {
        Cond::And(_) | Cond::Or(_) => format!("({})", said(part, main)),
        Cond::In(_, set) if set.len() > 1 => format!("({})", said(part, main)),
        _ => said(part, main),
    };
    Vec::from_iter(parts.iter().map(bracketed)).join(separator)
}

/// What a reader must know of these expressions, as sentences that follow a statement.
pub fn conventions(exprs: &[&Expr]) -> String {
    let picks_entry = |part: &Expr| {
        matches!(
            part,
            Expr::Fold(Fold::Min | Fold::Max | Fold::First | Fold::Last, _)
        )
    };
    let mut sentences = String::new();
    if exprs.iter().any(|expr| expr.has_part(&picks_entry)) {
        sentences += " An entry that does not exist counts as 0.";
    }
    if has_division(exprs) {
        sentences += " Division rounds down.";
    }
    sentences
}

/// Says one comparison, with words of their own for "there are no …", "there are some …", "even" and "odd".
fn comparison(left: &Expr, relation: Relation, right: &Expr, main: &str) -> String {
    use Relation::*;
    let small_right = right.constant().and_then(|value| u8::try_from(value).ok());
    match (left, relation, small_right) {
        (Expr::Fold(Fold::Len, list), Eq | Le, Some(0)) => {
            format!("there are no {}", entries(list, main))
        }
        (Expr::Fold(Fold::Len, list), Ne | Gt, Some(0))
        | (Expr::Fold(Fold::Len, list), Ge, Some(1)) => {
            format!("there are some {}", entries(list, main))
        }
        (Expr::Binary(Op::Mod, whole, modulus), Eq | Ne, Some(remainder @ 0..=1))
            if **modulus == Expr::int(2) =>
        {
            let is_even = (remainder == 0) == (relation == Eq);
            let parity = if is_even { "even" } else { "odd" };
            format!("{} is {parity}", amount(whole, main))
        }
        _ => format!(
            "{} {} {}",
            amount(left, main),
            verb(relation),
            amount(right, main)
        ),
    }
}

fn verb(relation: Relation) -> &'static str {
    match relation {
        Relation::Eq => "is",
        Relation::Ne => "is not",
        Relation::Lt => "is less than",
        Relation::Le => "is at most",
        Relation::Gt => "is more than",
        Relation::Ge => "is at least",
    }
}

/// The expression as a noun phrase, such as "the sum of the entries".
pub fn amount(expr: &Expr, main: &str) -> String {
    match expr {
        Expr::Fold(fold, list) => fold_in_words(*fold, list, main),
        Expr::Binary(Op::Mod, whole, modulus)
            if matches!((&**whole, &**modulus), (Expr::Fold(..), Expr::Int(_))) =>
        {
            format!("the remainder mod {modulus} of {}", amount(whole, main))
        }
        // After "is", these names would read as English.
        Expr::Name(name) if ["even", "odd", "not"].contains(&name.as_str()) => {
            format!("the value of {name}")
        }
        _ => expr.to_string(),
    }
}

/// The number that the fold makes of the list, as a noun phrase.
fn fold_in_words(fold: Fold, list: &List, main: &str) -> String {
    if let (Fold::First | Fold::Last, List::View(View::Counts, counted)) = (fold, list) {
        let size = if fold == Fold::First {
            "smallest"
        } else {
            "largest"
        };
        return format!("the number of {size} {}", entries(counted, main));
    }
    let plural = entries(list, main);
    let extreme = |word: &str| match plural.as_str() {
        "entries" => format!("the {word} entry"),
        _ => format!("the {word} of the {plural}"),
    };
    match fold {
        Fold::Len => format!("the number of {plural}"),
        Fold::Sum => format!("the sum of the {plural}"),
        Fold::Xor => format!("the XOR of the {plural}"),
        Fold::Gcd => format!("the greatest common divisor of the {plural}"),
        Fold::Repeats => format!("the number of repeats among the {plural}"),
        Fold::Min => extreme("smallest"),
        Fold::Max => extreme("largest"),
        Fold::First => extreme("first"),
        Fold::Last => extreme("last"),
        Fold::Argmin => format!("the number of {plural} before the first smallest one"),
        Fold::Lead => shifted_lead(list, main)
            .unwrap_or(format!("the number of 0s at the start of the {plural}")),
    }
}

/// Says `lead(x-1 for x in a)` as "the number of 1s at the front". `None` for a list of another form.
fn shifted_lead(list: &List, main: &str) -> Option<String> {
    let List::Each(each) = list else { return None };
    let Expr::Binary(Op::Sub, entry, size) = &each.value else {
        return None;
    };
    if **entry != Expr::name(&each.name) || each.test.is_some() {
        return None;
    }
    let size = size.constant()?;
    Some(match &each.of {
        List::Name(name) if name == main => format!("the number of {size}s at the front"),
        List::View(View::Reverse, list) if **list == List::name(main) => {
            format!("the number of {size}s at the back")
        }
        other => format!(
            "the number of {size}s at the start of the {}",
            entries(other, main)
        ),
    })
}

/// What the list holds, as a plural without its article.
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
            View::Places => "places, from 0, of the entries that are not 0",
        }
        .into(),
        List::Each(each) if each.value == Expr::name(&each.name) => {
            selected(each, main).unwrap_or(format!("entries of {list}"))
        }
        _ => format!("entries of {list}"),
    }
}

/// "odd entries" or "entries that are at least 2", if the test compares the entry or its parity with one number.
fn selected(each: &Comprehension, main: &str) -> Option<String> {
    let Some(Cond::Compare(left, links)) = &each.test else {
        return None;
    };
    let [(relation, right @ Expr::Int(_))] = &links[..] else {
        return None;
    };
    let plural = entries(&each.of, main);
    let test = comparison(left, *relation, right, main);
    let quality = test.strip_prefix(&format!("{} is ", each.name))?;
    Some(match quality {
        "even" | "odd" => format!("{quality} {plural}"),
        _ => format!("{plural} that are {quality}"),
    })
}
