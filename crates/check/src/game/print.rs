//! Prints a syntax tree as rule text that reads back to the same game.

use super::tree::*;
use crate::int::Int;
use std::fmt::{Display, Formatter, Result};

fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
}

/// "1", "1 or 2", "1, 2 or 3".
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, last_word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {last_word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mut lines = Vec::new();
        if !self.params.is_empty() {
            let admits = self
                .admits
                .as_ref()
                .map(|cond| format!(" where {cond}"))
                .unwrap_or_default();
            lines.push(format!(
                "param {}{admits}",
                joined(self.params.iter().map(|param| &param.name), ", ")
            ));
        }
        if self.domain.is_some()
            || self.list.is_some()
            || self.position
                != [Coordinate {
                    name: "n".into(),
                    start: None,
                }]
        {
            let domain = self
                .domain
                .as_ref()
                .map(|cond| format!(" where {cond}"))
                .unwrap_or_default();
            let kind = self
                .list
                .as_ref()
                .map(|kind| format!("{kind} "))
                .unwrap_or_default();
            lines.push(format!(
                "position {kind}{}{domain}",
                joined(&self.position, ", ")
            ));
        }
        lines.extend(
            self.list
                .iter()
                .flat_map(|kind| &kind.drop)
                .map(|size| format!("drop {}", size.0)),
        );
        lines.extend(self.symmetric.then(|| "symmetric".into()));
        lines.extend(self.rules.iter().map(Rule::to_string));
        lines.extend(self.misere.then(|| "misere".into()));
        write!(f, "{}", lines.join("; "))
    }
}

impl Tree {
    /// The rule text, followed by the values of the parameters.
    pub fn with_values(&self) -> String {
        let given = self
            .params
            .iter()
            .filter_map(|param| match param.value.as_deref()? {
                [Item::Value(value)] => Some(format!("{} = {value}", param.name)),
                set => Some(format!("{} = {{{}}}", param.name, joined(set, ", "))),
            });
        match list(given, "and") {
            values if values.is_empty() => self.to_string(),
            values => format!("{self} (with {values})"),
        }
    }
}

impl Display for Coordinate {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}", self.name)?;
        self.start
            .iter()
            .try_for_each(|start| write!(f, " = {start}"))
    }
}

impl Display for Side {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(if *self == Side::Left { "Left" } else { "Right" })
    }
}

fn statement(f: &mut Formatter, side: Option<Side>, head: &str, clauses: &[Clause]) -> Result {
    side.iter()
        .try_for_each(|side| write!(f, "{} ", side.to_string().to_lowercase()))?;
    write!(f, "{head}")?;
    clauses.iter().try_for_each(|clause| write!(f, " {clause}"))
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Rule::Take { side, set, clauses } => {
                // Bare, `take 1-4` is refused as ambiguous.
                let items = set.iter().map(|item| match item {
                    Item::Value(e @ Expr::Binary(Op::Sub, ..)) if !e.has_name(&|_| true) => {
                        format!("({e})")
                    }
                    _ => item.to_string(),
                });
                statement(f, *side, &format!("take {}", joined(items, ", ")), clauses)
            }
            Rule::TakeAllBut { side, set } => statement(
                f,
                *side,
                &format!("take all but {}", joined(set, ", ")),
                &[],
            ),
            Rule::Move(rule) => statement(
                f,
                rule.side,
                &format!("move {}", rule.target),
                &rule.clauses,
            ),
            Rule::OnList(rule) => rule.fmt(f),
            Rule::Scored(rule, score) => write!(f, "{rule} score {score}"),
            Rule::Code(code) => {
                let text =
                    |digits: &[u8]| joined(digits.iter().map(|digit| format!("{digit:X}")), "");
                let (first, rest) = code.digits.split_at(code.digits.len().min(1));
                write!(
                    f,
                    "{} {}.{}",
                    if code.hex { "hex" } else { "octal" },
                    text(first),
                    text(rest)
                )?;
                if code.repeating.is_empty() {
                    Ok(())
                } else {
                    write!(f, "[{}]", text(&code.repeating))
                }
            }
        }
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Clause::For(name, set) => write!(f, "for {name} in {}", joined(set, ", ")),
            Clause::If(cond) => write!(f, "if {cond}"),
        }
    }
}

fn state(coordinates: &[Expr]) -> String {
    if let [only] = coordinates {
        only.to_string()
    } else {
        format!("({})", joined(coordinates, ", "))
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Target::State(coordinates) => f.write_str(&state(coordinates)),
            Target::Heaps { heaps, copies } => {
                let heaps = heaps.iter().map(|heap| match heap {
                    Heaps::State(coordinates) => state(coordinates),
                    Heaps::Run(low, high) => format!("{low}..{high}"),
                });
                write!(f, "[{}]", joined(heaps, ", "))?;
                copies
                    .iter()
                    .try_for_each(|copies| write!(f, " * {}", Operand(copies, NEGATION)))
            }
        }
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Item::Value(expr) => write!(f, "{expr}"),
            Item::Range(low, None) => write!(f, "{low}.."),
            Item::Range(low, Some(high)) => write!(f, "{low}..{high}"),
            Item::Squares => f.write_str("squares"),
            Item::Primes => f.write_str("primes"),
            Item::Fibonacci => f.write_str("fibonacci"),
            Item::Powers(base) => write!(f, "powers({base})"),
            Item::Divisors(whole) => write!(f, "divisors({whole})"),
            Item::Digits(number, base) if *base == Expr::int(10) => write!(f, "digits({number})"),
            Item::Digits(number, base) => write!(f, "digits({number}, {base})"),
        }
    }
}

const SUM: u8 = 1;
const PRODUCT: u8 = 2;
const NEGATION: u8 = 3;
const POWER: u8 = 4;
const ATOM: u8 = 5;

/// An expression, in brackets if it binds less tightly than its place needs.
struct Operand<'a>(&'a Expr, u8);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let binding = match self.0 {
            Expr::Binary(Op::Add | Op::Sub, ..) => SUM,
            Expr::Binary(Op::Mul | Op::Div | Op::Mod, ..) => PRODUCT,
            Expr::Neg(_) => NEGATION,
            Expr::Int(value) if *value < Int::ZERO => NEGATION,
            Expr::Binary(Op::Pow, ..) => POWER,
            _ => ATOM,
        };
        if binding < self.1 {
            write!(f, "({})", self.0)
        } else {
            write!(f, "{}", self.0)
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let (op, a, b) = match self {
            Expr::Int(value) => return write!(f, "{value}"),
            Expr::Name(name) => return f.write_str(name),
            Expr::Neg(a) => return write!(f, "-{}", Operand(a, POWER)),
            Expr::Call(function, arguments) => {
                return write!(f, "{}({})", function.name(), joined(arguments, ", "));
            }
            Expr::Fold(fold, list) => return write!(f, "{}{}", fold.name(), list.as_argument()),
            Expr::Binary(op, a, b) => (*op, a, b),
        };
        let (sign, left, right) = match op {
            Op::Add => ("+", SUM, PRODUCT),
            Op::Sub => ("-", SUM, PRODUCT),
            Op::Mul => ("*", PRODUCT, POWER),
            Op::Div => ("/", PRODUCT, POWER),
            Op::Mod => (" % ", PRODUCT, POWER),
            Op::Pow => ("^", ATOM, POWER),
            Op::Min | Op::Max | Op::Gcd | Op::Xor => {
                let (mut first, mut arguments) = (&**a, vec![&**b]);
                while let Expr::Binary(inner, a, b) = first
                    && *inner == op
                {
                    arguments.push(b);
                    first = a;
                }
                let name = format!("{op:?}").to_lowercase();
                return write!(
                    f,
                    "{name}({first}, {})",
                    joined(arguments.iter().rev(), ", ")
                );
            }
        };
        write!(f, "{}{sign}{}", Operand(a, left), Operand(b, right))
    }
}

impl Display for Relation {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(match self {
            Relation::Eq => "==",
            Relation::Ne => "!=",
            Relation::Lt => "<",
            Relation::Le => "<=",
            Relation::Gt => ">",
            Relation::Ge => ">=",
        })
    }
}

impl Display for Cond {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let part = |cond: &Cond| match cond {
            Cond::And(_) | Cond::Or(_) => format!("({cond})"),
            _ => cond.to_string(),
        };
        match self {
            Cond::Compare(Expr::Fold(Fold::Repeats, list), rest)
                if *rest == [(Relation::Eq, Expr::int(0))] =>
            {
                write!(f, "distinct{}", list.as_argument())
            }
            Cond::Compare(first, rest) => {
                write!(f, "{first}")?;
                rest.iter()
                    .try_for_each(|(relation, expr)| write!(f, " {relation} {expr}"))
            }
            Cond::In(expr, set) => write!(f, "{expr} in ({})", joined(set, ", ")),
            Cond::Not(inner) => match &**inner {
                Cond::In(expr, set) => write!(f, "{expr} not in ({})", joined(set, ", ")),
                _ => write!(f, "not ({inner})"),
            },
            Cond::And(parts) => f.write_str(&joined(parts.iter().map(part), " and ")),
            Cond::Or(parts) => f.write_str(&joined(parts.iter().map(part), " or ")),
        }
    }
}
