//! Says terms and conditions in words. Between `$` signs stands mathematics.

use super::terms::is_golden_multiple;
use super::tidy::negated;
use lastmove_check::argument::Argument;
use lastmove_check::english::{listing, member, none_of};
use lastmove_check::{
    Cond, Expr, Function, HeapRules, Int, Item, Op, Rank, Relation, Tree, VALUE, list,
};

pub struct Phrases<'a> {
    pub game: &'a HeapRules,
    /// For the nim-value that a move is to reach.
    pub value: String,
    /// For each coordinate, whether a move that changes it alone is sure to lower it.
    pub(super) falls: Vec<bool>,
}

/// Without its marks.
pub fn plain(phrase: &str) -> String {
    phrase.replace(['$', '`'], "")
}

pub fn capitalised(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// What these comparisons say of a remainder modulo 2.
fn parity(links: &[(Relation, Expr)]) -> Option<&'static str> {
    let [(relation, Expr::Int(number))] = links else {
        return None;
    };
    match [0, 1].map(|rest| relation.holds(&Int::from(rest), number)) {
        [true, false] => Some("even"),
        [false, true] => Some("odd"),
        _ => None,
    }
}

impl<'a> Phrases<'a> {
    pub fn new(tree: &Tree, game: &'a HeapRules, argument: &Argument) -> Phrases<'a> {
        let falls = |at: usize| match &argument.measure[..] {
            [Rank::Weights(weights)] => weights[if argument.sum { 0 } else { at }] > 0,
            _ => false,
        };
        Phrases {
            game,
            value: tree.unused_name("v"),
            falls: (0..game.coordinates.len()).map(falls).collect(),
        }
    }

    /// "heap" or "position".
    pub fn noun(&self) -> &'static str {
        if self.game.coordinates.len() > 1 {
            "position"
        } else {
            "heap"
        }
    }

    /// In brackets unless it is a sum within a sum, or binds more tightly than any sign.
    fn operand(&self, expr: &Expr, in_sum: bool) -> String {
        let is_bare = match expr {
            Expr::Binary(Op::Add | Op::Sub, ..) | Expr::Neg(_) => false,
            Expr::Binary(Op::Mul, ..) => in_sum,
            Expr::Binary(op, ..) => !matches!(op, Op::Mod | Op::Xor | Op::Pow),
            Expr::Int(value) => *value >= Int::ZERO,
            Expr::Name(_) | Expr::Call(..) | Expr::Fold(..) => true,
        };
        if is_bare {
            self.term(expr)
        } else {
            format!("({})", self.term(expr))
        }
    }

    pub fn term(&self, expr: &Expr) -> String {
        let terms = |exprs: &mut dyn Iterator<Item = &Expr>| {
            Vec::from_iter(exprs.map(|expr| self.term(expr))).join(", ")
        };
        let (op, a, b) = match expr {
            Expr::Name(name) if name == VALUE => return self.value.clone(),
            Expr::Int(_) | Expr::Name(_) | Expr::Fold(..) => return expr.to_string(),
            Expr::Neg(a) => return format!("-{}", self.operand(a, true)),
            Expr::Call(Function::Abs, x) => return format!("|{}|", self.term(&x[0])),
            Expr::Call(function, arguments) => {
                return format!("{}({})", function.name(), terms(&mut arguments.iter()));
            }
            Expr::Binary(op, a, b) => (*op, &**a, &**b),
        };
        let chained = |ops: &[Op], in_sum| {
            if matches!(a, Expr::Binary(own, ..) if ops.contains(own)) {
                self.term(a)
            } else {
                self.operand(a, in_sum)
            }
        };
        match op {
            Op::Sub if *a == Expr::int(0) => format!("-{}", self.operand(b, true)),
            Op::Add | Op::Sub => format!(
                "{}{}{}",
                chained(&[Op::Add, Op::Sub], true),
                if op == Op::Add { '+' } else { '-' },
                self.operand(b, true)
            ),
            Op::Mul
                if a.constant().is_some()
                    && matches!(b, Expr::Name(_))
                    && self.term(b).len() == 1 =>
            {
                format!("{a}{}", self.term(b))
            }
            Op::Mul => format!("{}·{}", self.operand(a, false), self.operand(b, false)),
            Op::Div => format!("⌊{}/{}⌋", self.operand(a, false), self.operand(b, false)),
            Op::Mod => format!("{} mod {}", self.operand(a, false), self.operand(b, false)),
            Op::Xor => format!(
                "{} ⊕ {}",
                chained(&[Op::Xor], false),
                self.operand(b, false)
            ),
            Op::Pow => format!("pow({})", terms(&mut [a, b].into_iter())),
            Op::Min | Op::Max | Op::Gcd => {
                let first = self.term(a);
                let inner = first
                    .strip_suffix(')')
                    .filter(|_| matches!(a, Expr::Binary(own, ..) if *own == op));
                format!(
                    "{}, {})",
                    inner.map_or(format!("{op:?}(").to_lowercase() + &first, String::from),
                    self.term(b)
                )
            }
        }
    }

    pub fn math(&self, expr: &Expr) -> String {
        if expr.constant().is_some() {
            expr.to_string()
        } else {
            format!("${}$", self.term(expr))
        }
    }

    pub(super) fn item(&self, item: &Item) -> String {
        match item {
            Item::Value(value) => self.math(value),
            Item::Range(low, Some(high)) => format!("{} to {}", self.math(low), self.math(high)),
            Item::Range(low, None) => format!("at least {}", self.math(low)),
            _ => member(item),
        }
    }

    /// Whether it lists whole positions.
    pub(super) fn is_list(&self, cond: &Cond) -> bool {
        listing(cond)
            .is_some_and(|(subject, _)| subject == format!("({})", self.game.names().join(", ")))
    }

    /// The subject, and what it is said to be among.
    fn membership(&self, cond: &Cond) -> Option<(String, Vec<String>)> {
        match cond {
            Cond::In(expr, set) => Some((
                self.math(expr),
                set.iter().map(|item| self.item(item)).collect(),
            )),
            _ => listing(cond).map(|(names, tuples)| (format!("${names}$"), tuples)),
        }
    }

    pub fn cond(&self, cond: &Cond) -> String {
        let golden = |wanted: &Cond| {
            self.game
                .here()
                .into_iter()
                .find(|name| is_golden_multiple(name) == *wanted)
        };
        if let Some((subject, members)) = self.membership(cond) {
            return format!("{subject} is {}", list(members, "or"));
        } else if let Some(name) = golden(cond) {
            return format!("{} is one of the numbers $golden(k)$", self.math(&name));
        } else if let Some(name) = golden(&negated(cond)) {
            return format!("{} is none of the numbers $golden(k)$", self.math(&name));
        }
        let is_list = |part: &Cond| match part {
            Cond::Not(inner) => self
                .membership(inner)
                .is_some_and(|(_, members)| members.len() > 1),
            _ => self
                .membership(part)
                .is_some_and(|(_, members)| members.len() > 1),
        };
        match cond {
            Cond::Compare(Expr::Binary(Op::Mod, whole, modulus), rest)
                if **modulus == Expr::int(2) && parity(rest).is_some() =>
            {
                format!(
                    "{} is {}",
                    self.math(whole),
                    parity(rest).unwrap_or_default()
                )
            }
            Cond::Compare(first, rest) => {
                let sign = |relation: Relation| ["=", "≠", "<", "≤", ">", "≥"][relation as usize];
                // "a = b mod 3" would read as a congruence.
                let is_remainder = |expr: &Expr| matches!(expr, Expr::Binary(Op::Mod, ..));
                let side = |expr: &Expr| {
                    if is_remainder(expr) && !is_remainder(first) {
                        self.operand(expr, false)
                    } else {
                        self.term(expr)
                    }
                };
                let links: String = rest
                    .iter()
                    .map(|(relation, expr)| format!(" {} {}", sign(*relation), side(expr)))
                    .collect();
                format!("${}{links}$", self.term(first))
            }
            Cond::Not(inner) => match self.membership(inner) {
                Some((subject, members)) => format!("{subject} is {}", none_of(members)),
                None => format!("not ({})", self.cond(inner)),
            },
            Cond::And(parts) => {
                let part = |part: &Cond| {
                    if matches!(part, Cond::Or(_)) && listing(part).is_none() {
                        format!("({})", self.cond(part))
                    } else {
                        self.cond(part)
                    }
                };
                Vec::from_iter(parts.iter().map(part)).join(
                    if parts.iter().rev().skip(1).any(is_list) {
                        ", and "
                    } else {
                        " and "
                    },
                )
            }
            Cond::Or(parts) => {
                let is_long = parts
                    .iter()
                    .any(|part| is_list(part) || matches!(part, Cond::And(_)));
                Vec::from_iter(parts.iter().map(|part| self.cond(part))).join(if is_long {
                    "; or "
                } else {
                    " or "
                })
            }
            Cond::In(..) => unreachable!("it is a membership"),
        }
    }

    pub(super) fn heap(&self, heap: &[Expr]) -> String {
        let terms = Vec::from_iter(heap.iter().map(|expr| self.term(expr))).join(", ");
        match (heap, heap.iter().all(|expr| expr.constant().is_some())) {
            ([only], _) => self.math(only),
            (_, true) => format!("({terms})"),
            (_, false) => format!("$({terms})$"),
        }
    }
}
