//! The back end that says conditions in English, so that each sentence has one reading.

use crate::game::{Cond, Expr, Function, Item, Op, Relation, Setup, Side, list};
use crate::int::Int;
use crate::limits::position_text;

/// A longer list of heaps or values is summarised.
pub(crate) const LISTED: usize = 40;

/// Sets a name, or a name's residue, as mathematics.
pub type Math = fn(String) -> String;
/// Leaves the text as it is.
pub const PLAIN: Math = |text| text;

/// The player whose outcome a sentence is about, for the middle of that sentence.
pub fn the_mover(game: &Setup, side: Side) -> String {
    if game.partizan {
        mover(game, side)
    } else {
        "the player to move".into()
    }
}

/// The player whose outcome a sentence is about, for the start of that sentence.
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
    if let Some((subject, members)) = listing(cond) {
        return format!("{} is {}", math(subject), list(members, "or"));
    }
    match cond {
        Cond::In(expr, set) => membership(expr, set, math),
        Cond::And(parts) => joined(parts, ", and ", math),
        Cond::Or(parts) => joined(parts, ", or ", math),
        Cond::Compare(first, links) => comparison(first, links, math),
        Cond::Not(inner) => negation(inner, math),
    }
}

/// An expression as the subject of a sentence.
fn subject(expr: &Expr, math: Math) -> String {
    if is_simple(expr) {
        math(spoken(expr))
    } else {
        spoken(expr)
    }
}

/// Says that the expression is in the set.
fn membership(expr: &Expr, set: &[Item], math: Math) -> String {
    if is_listed(set) {
        return format!("{} is {}", subject(expr, math), list(set, "or"));
    }
    // The subject is said again for each item, or "a power of 2 or 3" would have two readings.
    let clauses: Vec<String> = set
        .iter()
        .map(|item| format!("{} is {}", subject(expr, math), member(item)))
        .collect();
    clauses.join(", or ")
}

/// Says the parts of an `and` or an `or`, each in brackets if it is said in several clauses itself.
fn joined(parts: &[Cond], separator: &str, math: Math) -> String {
    let mut texts = Vec::new();
    for part in parts {
        let has_clauses = match part {
            _ if listing(part).is_some() => false,
            Cond::And(_) | Cond::Or(_) => true,
            Cond::In(_, set) => set.len() > 1 && !is_listed(set),
            Cond::Compare(..) | Cond::Not(_) => false,
        };
        let text = words(part, math);
        texts.push(if has_clauses {
            format!("({text})")
        } else {
            text
        });
    }
    texts.join(separator)
}

/// Says a chain of comparisons, such as "a < b = c".
fn comparison(first: &Expr, links: &[(Relation, Expr)], math: Math) -> String {
    let mut text = match first {
        Expr::Name(name) => name.clone(),
        _ => subject(first, math),
    };
    for (relation, expr) in links {
        let sign = relation.to_string().replace("==", "=");
        let right = match expr {
            // "a = b mod 3" would read as a congruence.
            Expr::Binary(Op::Mod, ..) => format!("({})", spoken(expr)),
            _ => expr.to_string(),
        };
        text += &format!(" {sign} {right}");
    }
    text
}

/// Says that the condition does not hold.
fn negation(cond: &Cond, math: Math) -> String {
    if let Some((subject, members)) = listing(cond) {
        return format!("{} is {}", math(subject), none_of(members));
    }
    match cond {
        Cond::In(expr, set) if is_listed(set) => {
            let members = set.iter().map(member).collect();
            format!("{} is {}", subject(expr, math), none_of(members))
        }
        Cond::In(expr, set) if set.len() == 1 => {
            format!("{} is not {}", subject(expr, math), member(&set[0]))
        }
        _ => format!("not ({})", words(cond, math)),
    }
}

/// "not 1", "neither 1 nor 2", "none of 1, 2 and 3".
pub fn none_of(members: Vec<String>) -> String {
    match &members[..] {
        [only] => format!("not {only}"),
        [first, second] => format!("neither {first} nor {second}"),
        _ => format!("none of {}", list(members, "and")),
    }
}

/// For a condition that lists values for several names or remainders together: "(a, b mod 2)", and each tuple.
pub fn listing(cond: &Cond) -> Option<(String, Vec<String>)> {
    let mut subjects: Vec<Vec<String>> = Vec::new();
    let mut tuples: Vec<Vec<Int>> = Vec::new();
    for clause in cond.disjuncts() {
        let equations = clause.conjuncts().iter().map(simple_equation);
        let (subject, tuple) = equations.collect::<Option<(Vec<String>, Vec<Int>)>>()?;
        subjects.push(subject);
        tuples.push(tuple);
    }
    let subject = subjects.first()?;
    if subject.len() <= 1 || subjects.iter().any(|other| other != subject) {
        return None;
    }
    // One tuple of remainders reads better as a conjunction.
    if tuples.len() == 1 && !is_of_names(cond) {
        return None;
    }
    let members = tuples.iter().map(|tuple| position_text(tuple)).collect();
    Some((format!("({})", subject.join(", ")), members))
}

/// The two sides of a condition that equates a name, or a name's remainder, with a number.
fn simple_equation(atom: &Cond) -> Option<(String, Int)> {
    if let Cond::Compare(subject, links) = atom
        && is_simple(subject)
        && let [(Relation::Eq, Expr::Int(value))] = &links[..]
    {
        return Some((spoken(subject), value.clone()));
    }
    None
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
pub(crate) fn is_listed(set: &[Item]) -> bool {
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

/// An expression for use in a sentence. Readers disagree on how tightly "mod" binds, so it is used only where it is the
/// last operation.
pub(crate) fn spoken(expr: &Expr) -> String {
    if let Expr::Binary(Op::Mod, a, b) = expr {
        format!("{} mod {}", operand(a), operand(b))
    } else {
        expr.to_string()
    }
}

/// The expression, in brackets unless it is a name, a call or a number from 0 up.
pub(crate) fn operand(expr: &Expr) -> String {
    let is_atom = matches!(expr, Expr::Name(_) | Expr::Call(..))
        || matches!(expr, Expr::Fold(_, list) if list.factored().is_some())
        || expr.constant().is_some_and(|x| *x >= Int::ZERO);
    if is_atom {
        expr.to_string()
    } else {
        format!("({expr})")
    }
}

/// Ends a sentence about these expressions with what its names and signs mean.
pub(crate) fn ending(exprs: Vec<&Expr>) -> String {
    let mut text = String::from(".");
    for (call, meaning) in glossary(&exprs) {
        text += &format!(" Here {call} is {meaning}.");
    }
    if has_division(&exprs) {
        text += " Division rounds down.";
    }
    text
}

pub(crate) fn has_division(exprs: &[&Expr]) -> bool {
    let is_quotient = |part: &Expr| matches!(part, Expr::Binary(Op::Div, ..));
    exprs.iter().any(|expr| expr.has_part(&is_quotient))
}

/// The functions that need explaining: each with how a call is written, and what that means.
const MEANINGS: [(Function, &str, &str); 13] = [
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
        Function::Lowterm,
        "lowterm(x, f)",
        "the smallest term of x, when the largest term that fits is taken again and again (0 for 0); the terms start with 1, and after T comes T plus the least term that is at least T/f",
    ),
    (
        Function::Shift,
        "shift(x, p, q)",
        "x with a 0 added to its digits, whose places are worth 1, p + 1, and then each p times the last plus q times the one before",
    ),
    (
        Function::Zeros,
        "zeros(x, p, q)",
        "the number of zeros at the end of the digits that shift uses (0 for 0)",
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

/// Each function of digits that the expressions call, with its meaning.
pub fn glossary(exprs: &[&Expr]) -> Vec<(&'static str, &'static str)> {
    let mut entries = Vec::new();
    let factors = |part: &Expr| matches!(part, Expr::Fold(_, list) if list.factored().is_some());
    if exprs.iter().any(|expr| expr.has_part(&factors)) {
        entries.push((
            "exponents(x)",
            "the list of the exponents of the primes in x",
        ));
    }
    for (function, call, meaning) in MEANINGS {
        let is_call = |part: &Expr| matches!(part, Expr::Call(called, _) if *called == function);
        if exprs.iter().any(|expr| expr.has_part(&is_call)) {
            entries.push((call, meaning));
        }
    }
    entries
}
