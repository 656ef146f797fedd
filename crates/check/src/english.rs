//! The back end that says conditions in English, so that each sentence has one reading.

use crate::game::{Cond, Expr, Function, Item, Op, Relation, Setup, Side, list};
use crate::int::Int;
use crate::limits::position_text;

/// A longer list of heaps or values is summarised.
pub(crate) const LISTED: usize = 40;

/// Sets a name, or a name's residue, as mathematics.
pub type Math = fn(String) -> String;
pub const PLAIN: Math = |text| text;

/// The player whose outcome a sentence is about, for the middle of that sentence.
pub fn the_mover(game: &Setup, side: Side) -> String {
    if game.partizan {
        mover(game, side)
    } else {
        "the player to move".into()
    }
}

/// The same, for the start of a sentence.
pub fn mover(game: &Setup, side: Side) -> String {
    if game.partizan {
        format!("{side}, moving first,")
    } else {
        "The player to move".into()
    }
}

/// An ascending list, with each run of four or more as "3 to 9".
pub fn runs(numbers: &[u64], last_word: &str) -> String {
    let runs = numbers
        .chunk_by(|a, b| a + 1 == *b)
        .flat_map(|run| match run {
            [first, _, _, .., last] => vec![format!("{first} to {last}")],
            short => short.iter().map(u64::to_string).collect(),
        });
    list(runs, last_word)
}

/// A condition, with residues and named sets in words.
pub fn words(cond: &Cond, math: Math) -> String {
    let subject = |expr: &Expr| {
        if is_simple(expr) {
            math(spoken(expr))
        } else {
            spoken(expr)
        }
    };
    if let Some((subject, members)) = listing(cond) {
        return format!("{} is {}", math(subject), list(members, "or"));
    }
    let part = |cond: &Cond| match cond {
        _ if listing(cond).is_some() => words(cond, math),
        Cond::And(_) | Cond::Or(_) => format!("({})", words(cond, math)),
        Cond::In(_, set) if set.len() > 1 && !is_listed(set) => format!("({})", words(cond, math)),
        _ => words(cond, math),
    };
    match cond {
        Cond::In(expr, set) if is_listed(set) => {
            format!("{} is {}", subject(expr), list(set, "or"))
        }
        // The subject is said again for each item, or "a power of 2 or 3" would have two readings.
        Cond::In(expr, set) => set
            .iter()
            .map(|item| format!("{} is {}", subject(expr), member(item)))
            .collect::<Vec<_>>()
            .join(", or "),
        Cond::And(parts) => parts.iter().map(part).collect::<Vec<_>>().join(", and "),
        Cond::Or(parts) => parts.iter().map(part).collect::<Vec<_>>().join(", or "),
        Cond::Compare(first, rest) => rest.iter().fold(
            if let Expr::Name(name) = first {
                name.clone()
            } else {
                subject(first)
            },
            |text, (relation, expr)| {
                // "a = b mod 3" would read as a congruence.
                let right = if let Expr::Binary(Op::Mod, ..) = expr {
                    format!("({})", spoken(expr))
                } else {
                    expr.to_string()
                };
                format!("{text} {} {right}", relation.to_string().replace("==", "="))
            },
        ),
        Cond::Not(inner) => match (listing(inner), &**inner) {
            (Some((subject, members)), _) => format!("{} is {}", math(subject), none_of(members)),
            (_, Cond::In(expr, set)) if is_listed(set) => {
                format!(
                    "{} is {}",
                    subject(expr),
                    none_of(set.iter().map(member).collect())
                )
            }
            (_, Cond::In(expr, set)) if set.len() == 1 => {
                format!("{} is not {}", subject(expr), member(&set[0]))
            }
            _ => format!("not ({})", words(inner, math)),
        },
    }
}

pub fn none_of(members: Vec<String>) -> String {
    match &members[..] {
        [only] => format!("not {only}"),
        [first, second] => format!("neither {first} nor {second}"),
        _ => format!("none of {}", list(members, "and")),
    }
}

/// For a condition that lists values for several names or remainders together: "(a, b mod 2)", and each tuple.
pub fn listing(cond: &Cond) -> Option<(String, Vec<String>)> {
    let fixed = |atom: &Cond| match atom {
        Cond::Compare(subject, rest) if is_simple(subject) => match &rest[..] {
            [(Relation::Eq, Expr::Int(value))] => Some((spoken(subject), value.clone())),
            _ => None,
        },
        _ => None,
    };
    let tuple = |clause: &Cond| {
        clause
            .conjuncts()
            .iter()
            .map(fixed)
            .collect::<Option<(Vec<String>, Vec<Int>)>>()
    };
    let (subjects, tuples): (Vec<_>, Vec<_>) =
        cond.disjuncts().iter().map(tuple).collect::<Option<_>>()?;
    let subject = subjects
        .first()
        .filter(|first| first.len() > 1 && subjects.iter().all(|own| own == *first))?;
    // One tuple of remainders reads better as a conjunction.
    (tuples.len() > 1 || is_of_names(cond)).then(|| {
        (
            format!("({})", subject.join(", ")),
            tuples.iter().map(|tuple| position_text(tuple)).collect(),
        )
    })
}

/// Whether it compares nothing but names and numbers.
fn is_of_names(cond: &Cond) -> bool {
    cond.exprs()
        .into_iter()
        .all(|expr| matches!(expr, Expr::Name(_) | Expr::Int(_)))
}

/// A name, or a name's remainder.
fn is_simple(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(Op::Mod, a, b) => matches!((&**a, &**b), (Expr::Name(_), Expr::Int(_))),
        _ => matches!(expr, Expr::Name(_)),
    }
}

/// Whether the set is a list of plain numbers.
fn is_listed(set: &[Item]) -> bool {
    set.iter()
        .all(|item| matches!(item, Item::Value(Expr::Int(_))))
}

/// What a member of the set is, as in "n is …".
pub fn member(item: &Item) -> String {
    match item {
        Item::Value(value) => value.to_string(),
        Item::Range(low, Some(high)) => format!("from {} to {}", operand(low), operand(high)),
        Item::Range(low, None) => format!("at least {}", operand(low)),
        Item::Squares => "a positive square".into(),
        Item::Primes => "a prime".into(),
        Item::Fibonacci => "a positive Fibonacci number".into(),
        Item::Powers(base) => format!("a power of {}", operand(base)),
        Item::Divisors(whole) => format!("in divisors({whole})"),
        Item::Digits(..) => format!("in {item}"),
    }
}

/// Readers disagree on how tightly "mod" binds, so it is used only where it is the last operation.
pub(crate) fn spoken(expr: &Expr) -> String {
    if let Expr::Binary(Op::Mod, a, b) = expr {
        format!("{} mod {}", operand(a), operand(b))
    } else {
        expr.to_string()
    }
}

pub(crate) fn operand(expr: &Expr) -> String {
    let whole = matches!(expr, Expr::Name(_) | Expr::Call(..))
        || expr.constant().is_some_and(|x| *x >= Int::ZERO);
    if whole {
        expr.to_string()
    } else {
        format!("({expr})")
    }
}

/// Ends a sentence about these expressions with what its names and signs mean.
pub(crate) fn ending(exprs: Vec<&Expr>) -> String {
    let quotient = |part: &Expr| matches!(part, Expr::Binary(Op::Div, ..)).then_some(());
    let rounds = exprs.iter().any(|expr| expr.find(&quotient).is_some());
    let functions: String = glossary(&exprs)
        .iter()
        .map(|(call, meaning)| format!(" Here {call} is {meaning}."))
        .collect();
    format!(
        ".{functions}{}",
        if rounds { " Division rounds down." } else { "" }
    )
}

/// Each function of digits that the expressions call, with its meaning.
pub fn glossary(exprs: &[&Expr]) -> Vec<(&'static str, &'static str)> {
    const MEANINGS: [(Function, &str, &str); 10] = [
        (
            Function::Golden,
            "golden(x)",
            "x times the golden ratio, rounded down",
        ),
        (
            Function::Lowplace,
            "lowplace(x, b)",
            "the largest power of b that divides x (0 for 0)",
        ),
        (
            Function::Highplace,
            "highplace(x, b)",
            "the largest power of b up to x (0 for 0)",
        ),
        (
            Function::Digitsum,
            "digitsum(x, b)",
            "the sum of the digits of x in base b",
        ),
        (
            Function::Lowfib,
            "lowfib(x)",
            "the smallest term of x as a sum of non-adjacent Fibonacci numbers (0 for 0)",
        ),
        (
            Function::Highfib,
            "highfib(x)",
            "the largest Fibonacci number up to x (0 for 0)",
        ),
        (
            Function::Fibterms,
            "fibterms(x)",
            "the number of terms of x as a sum of non-adjacent Fibonacci numbers",
        ),
        (
            Function::Uneven,
            "uneven(m, …)",
            "0 exactly when in each binary place the digits add up to a multiple of m",
        ),
        (
            Function::UnevenIn,
            "uneven_in(b, m, …)",
            "0 exactly when in each place in base b the digits add up to a multiple of m",
        ),
        (
            Function::Pick,
            "pick(i, …)",
            "the entry at place i of the list after it, counted from 0",
        ),
    ];
    let is_used = |function: Function| {
        exprs.iter().any(|expr| {
            expr.find(&|part| matches!(part, Expr::Call(own, _) if *own == function).then_some(()))
                .is_some()
        })
    };
    MEANINGS
        .into_iter()
        .filter(|(function, ..)| is_used(*function))
        .map(|(_, call, meaning)| (call, meaning))
        .collect()
}
