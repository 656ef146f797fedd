//! Expressions and conditions in Lean's notation.

use lastmove_check::{Cond, Expr, Function, Item, Op, Relation};

const AND: &str = " ∧ ";
const OR: &str = " ∨ ";

/// A name of the rules, made safe for Lean. No word of Lean's, and no name of ours, is a single letter or has a subscript.
pub fn lean_name(name: &str) -> String {
    if let Some(before) = name.strip_suffix('\'') {
        return lean_name(before) + "'";
    }
    if name.len() == 1 {
        return name.into();
    }
    let subscript = if name.starts_with('#') { '₁' } else { '₀' };
    format!("{}{subscript}", name.trim_start_matches('#'))
}

/// The proof of alternative `index` of so many, as far as it chooses that one.
pub fn path(index: usize, count: usize) -> String {
    let last_step = if index + 1 < count { ".inl <| " } else { "" };
    ".inr <| ".repeat(index) + last_step
}

/// An expression in Lean's notation, if Lean or our [library](super::library) has its operations.
pub fn term(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Int(value) if *value < 0.into() => Some(format!("({value})")),
        Expr::Int(value) => Some(value.to_string()),
        Expr::Name(name) => Some(lean_name(name)),
        Expr::Neg(inner) => Some(format!("(0 - {})", term(inner)?)),
        Expr::Call(Function::Abs, arguments) => {
            let inner = term(&arguments[0])?;
            Some(format!("(max {inner} (0 - {inner}))"))
        }
        Expr::Call(Function::Pick, arguments) => pick(&arguments[0], &arguments[1..]),
        Expr::Call(
            function @ (Function::Golden | Function::Lowfib | Function::Lowplace),
            arguments,
        ) => Some(format!(
            "({} {})",
            function.name(),
            terms(arguments)?.join(" ")
        )),
        Expr::Call(..) | Expr::Fold(..) | Expr::Entry(..) => None,
        Expr::Binary(op, left, right) => operation(*op, &term(left)?, &term(right)?),
    }
}

/// The [`term`] of each expression, if all have one.
pub fn terms(exprs: &[Expr]) -> Option<Vec<String>> {
    exprs.iter().map(term).collect()
}

/// The entry at an index, as a chain of `if`s.
fn pick(index: &Expr, entries: &[Expr]) -> Option<String> {
    let index = term(index)?;
    let mut entries = terms(entries)?;
    let last = entries.pop()?;
    let mut branches = String::new();
    for (place, entry) in entries.iter().enumerate() {
        branches += &format!("if {index} = ({place} : Int) then {entry} else ");
    }
    Some(format!("({branches}{last} : Int)"))
}

/// An operation on two terms. On integers, Lean's `/` and `%` are ours when the divisor is positive.
fn operation(op: Op, left: &str, right: &str) -> Option<String> {
    let sign = match op {
        Op::Min => return Some(format!("(min {left} {right})")),
        Op::Max => return Some(format!("(max {left} {right})")),
        Op::Xor => return Some(format!("(XOR {left} {right})")),
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::Mod => "%",
        Op::Pow | Op::Gcd => return None,
    };
    Some(format!("({left} {sign} {right})"))
}

/// A condition as a proposition of Lean, if Lean or our [library](super::library) has its operations.
pub fn prop(cond: &Cond) -> Option<String> {
    match cond {
        Cond::Compare(_, rest) => {
            let links = cond.exprs().into_iter().zip(rest);
            joined(
                links.map(|(left, (relation, right))| comparison(left, *relation, right)),
                AND,
            )
        }
        Cond::Not(inner) => Some(format!("¬ ({})", prop(inner)?)),
        Cond::And(parts) => joined(parts.iter().map(prop), AND),
        Cond::Or(parts) => joined(parts.iter().map(prop), OR),
        Cond::In(member, set) => joined(set.iter().map(|item| membership(member, item)), OR),
    }
}

/// As [`prop`], where no condition is `True`.
pub fn guard_prop(guard: Option<&Cond>) -> Option<String> {
    match guard {
        Some(cond) => prop(cond),
        None => Some("True".into()),
    }
}

/// The propositions with a sign between them, in brackets unless there is just one.
fn joined(parts: impl Iterator<Item = Option<String>>, sign: &str) -> Option<String> {
    let parts: Vec<String> = parts.collect::<Option<_>>()?;
    Some(match &parts[..] {
        [] if sign == AND => "True".into(),
        [] => "False".into(),
        [only] => only.clone(),
        _ => format!("({})", parts.join(sign)),
    })
}

/// The proposition that two expressions stand in a relation.
fn comparison(left: &Expr, relation: Relation, right: &Expr) -> Option<String> {
    let sign = match relation {
        Relation::Eq => "=",
        Relation::Ne => "≠",
        Relation::Lt => "<",
        Relation::Le => "≤",
        Relation::Gt => ">",
        Relation::Ge => "≥",
    };
    if left.has_name(&|_| true) || right.has_name(&|_| true) {
        return Some(format!("{} {sign} {}", term(left)?, term(right)?));
    }
    // Two constants would be read as natural numbers, which do not go below 0.
    Some(format!("({} : Int) {sign} {}", term(left)?, term(right)?))
}

/// The proposition that an expression is in one item of a set.
fn membership(member: &Expr, item: &Item) -> Option<String> {
    match item {
        Item::Value(value) => prop(&member.clone().is(Relation::Eq, value.clone())),
        Item::Range(low, high) => {
            let ascending = [member].into_iter().chain(high);
            let links = ascending.map(|next| (Relation::Le, next.clone()));
            prop(&Cond::Compare(low.clone(), links.collect()))
        }
        Item::Divisors(whole) => Some(format!("Divisor {} {}", term(member)?, term(whole)?)),
        Item::Primes => Some(format!("IsPrime {}", term(member)?)),
        Item::Powers(base) => Some(format!("Power {} {}", term(member)?, term(base)?)),
        _ => None,
    }
}
