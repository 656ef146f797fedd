//! Expressions in the three languages.
//!
//! Each carries a [`Span`] that is derived from the spans of its names, and so is a fact. Where that span is finite, the
//! program's numbers are made wide enough for it, and the arithmetic is plain. Where it is not, C++ and Rust check the
//! operation, and stop on an overflow. Likewise an operand is checked unless its span shows that the operation has a value.

use super::body::{Body, Language};
use crate::rules::span::{self, Span};
use lastmove_check::{Expr, Function, Int, Op, int};

/// Where a number of unknown size must have a bound, the program checks that it is within 2 to this. Three times as much
/// still fits 64 bits, which is as far as the helpers go past their arguments.
const CHECKED_BITS: usize = 61;

pub fn checked_size() -> Int {
    Int::ONE << CHECKED_BITS
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Atom,
}

pub struct Operand {
    pub text: String,
    binding: Binding,
    pub range: Span,
}

impl Operand {
    pub fn atom(text: String, range: Span) -> Operand {
        Operand { text, binding: Binding::Atom, range }
    }

    fn within(&self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn bracketed(&self) -> String {
        self.within(Binding::Atom)
    }
}

impl Body<'_> {
    pub fn literal(&self, number: &Int) -> String {
        let block = Int::from(10u64.pow(18));
        match self.prelude.language {
            _ if *number < Int::ZERO => format!("(-{})", self.literal(&-number)),
            Language::Cpp if int::bits(number) > 63 => {
                format!("(Number({}) * {block} + {})", self.literal(&(number / &block)), number % &block)
            }
            Language::Cpp | Language::Python | Language::Rust => number.to_string(),
        }
    }

    pub fn term(&mut self, expr: &Expr) -> String {
        self.operand(expr).text
    }

    /// What it can be. Nothing is written.
    pub fn range(&self, expr: &Expr) -> Span {
        self.on_trial(|body| body.operand(expr).range)
    }

    /// Whether it has a value, whatever its names are.
    pub fn is_defined(&self, expr: &Expr) -> bool {
        !self.needs_guard(|body| drop(body.operand(expr)))
    }

    pub fn operand(&mut self, expr: &Expr) -> Operand {
        let operand = match expr {
            Expr::Int(number) => Operand::atom(self.literal(number), Span::point(number.clone())),
            Expr::Name(name) => Operand::atom(self.name(name), self.ranges[name].clone()),
            Expr::Fold(..) => unreachable!("each fold has been given a name"),
            Expr::Neg(a) => self.binary(Op::Sub, &Expr::int(0), a),
            Expr::Binary(op, a, b) => self.binary(*op, a, b),
            Expr::Call(function, arguments) => self.call(*function, arguments),
        };
        self.prelude.make_room(&operand.range, 1);
        operand
    }

    /// For an operation that has no value below `least`.
    pub fn at_least(&self, operand: Operand, least: u8) -> Operand {
        let range = operand.range.at_least(least);
        if operand.range.is_at_least(least) || self.is_theorem {
            return Operand { range, ..operand };
        }
        Operand::atom(self.helper("at_least", &[&operand.text, &least.to_string()]), range)
    }

    fn at_most(&self, operand: Operand, most: usize) -> Operand {
        let range = operand.range.at_most(most);
        if operand.range.is_at_most(most) || self.is_theorem {
            return Operand { range, ..operand };
        }
        Operand::atom(self.helper("at_most", &[&operand.text, &most.to_string()]), range)
    }

    /// With a finite span in C++ and Rust. If it has none, the program checks one.
    pub fn bounded(&self, operand: Operand) -> Operand {
        if operand.range.size().is_some() || self.prelude.language == Language::Python {
            return operand;
        }
        let size = checked_size();
        let text = self.helper("checked", &[&operand.text, &self.literal(&size)]);
        Operand::atom(text, operand.range.at_least(-&size).at_most(size))
    }

    /// As the argument of a helper, which may work with numbers up to three times as large.
    pub fn for_helper(&self, operand: Operand) -> Operand {
        let operand = self.bounded(operand);
        self.prelude.make_room(&operand.range, 3);
        operand
    }

    fn binary(&mut self, op: Op, a: &Expr, b: &Expr) -> Operand {
        let is_constant_power = op == Op::Pow && b.constant().is_some();
        let (a, b) = (self.operand(a), self.operand(b));
        let (a, b) = match op {
            Op::Div | Op::Mod => (a, self.at_least(b, 1)),
            Op::Pow => (a, self.at_least(b, 0)),
            Op::Xor => (self.at_least(a, 0), self.at_least(b, 0)),
            Op::Add | Op::Sub | Op::Mul | Op::Min | Op::Max | Op::Gcd => (a, b),
        };
        let mut range = span::combine(op, a.range.clone(), b.range.clone());
        if op == Op::Pow {
            // Play seldom reaches the largest power that its spans allow, so that is no reason for wide numbers.
            let bits = if is_constant_power { 2 * CHECKED_BITS } else { CHECKED_BITS };
            if range.size().is_none_or(|size| int::bits(&size) > bits) {
                range = range
                    .low()
                    .filter(|_| range.is_at_least(0))
                    .map_or(span::ANY, |low| Span::between(low.clone().min(Int::ONE), None));
            }
            // The helper stops at half of what a number holds.
            self.prelude.make_room(&range, 2);
        }

        let is_python = self.prelude.language == Language::Python;
        let is_plain = is_python || range.size().is_some();
        let both = [a.text.as_str(), &b.text];
        let helper = |name| (self.helper(name, &both), Binding::Atom);
        let infix = |sign: &str, binding, right| (format!("{} {sign} {}", a.within(binding), b.within(right)), binding);
        let named = |name: &str| {
            let name = self.pick([format!("std::{name}<Number>"), name.into(), format!("Number::{name}")]);
            (format!("{name}({})", both.join(", ")), Binding::Atom)
        };
        let (text, binding) = match op {
            Op::Add if is_plain => infix("+", Binding::Sum, Binding::Product),
            Op::Sub if is_plain => infix("-", Binding::Sum, Binding::Product),
            Op::Mul if is_plain => infix("*", Binding::Product, Binding::Atom),
            Op::Add => helper("add"),
            Op::Sub => helper("subtract"),
            Op::Mul => helper("multiply"),
            Op::Div if is_python => infix("//", Binding::Product, Binding::Atom),
            Op::Div if a.range.is_at_least(0) => infix("/", Binding::Product, Binding::Atom),
            Op::Mod if is_python || a.range.is_at_least(0) => infix("%", Binding::Product, Binding::Atom),
            Op::Div => helper("floor_div"),
            Op::Mod => helper("floor_mod"),
            Op::Min => named("min"),
            Op::Max => named("max"),
            Op::Gcd => helper("common_divisor"),
            Op::Xor => (format!("({} ^ {})", a.bracketed(), b.bracketed()), Binding::Atom),
            Op::Pow if is_python => (format!("pow({})", both.join(", ")), Binding::Atom),
            Op::Pow => helper("power"),
        };
        Operand { text, binding, range }
    }

    fn call(&mut self, function: Function, arguments: &[Expr]) -> Operand {
        let mut operands = Vec::new();
        for (place, argument) in arguments.iter().enumerate() {
            let mut operand = self.operand(argument);
            if let Some(least) = least_argument(function, place) {
                operand = self.at_least(operand, least);
            }
            operands.push(match function {
                Function::Pick if place == 0 => self.at_most(operand, arguments.len() - 2),
                Function::Pick | Function::Abs => operand,
                _ => self.for_helper(operand),
            });
        }
        if matches!(function, Function::Uneven | Function::UnevenIn) {
            // The helper adds up one digit of each number.
            self.prelude.make_room(&operands[0].range, operands.len());
        }
        let texts = Vec::from_iter(operands.iter().map(|operand| operand.text.clone()));
        let all = Vec::from_iter(texts.iter().map(String::as_str));
        let listed = |from: usize| self.lent(&self.list(&texts[from..]), false);
        let text = match function {
            Function::Abs => self.pick([
                self.helper("absolute", &all),
                format!("abs({})", all[0]),
                format!("Number::abs({})", all[0]),
            ]),
            Function::Isqrt => self.helper("square_root", &all),
            Function::Golden => self.helper("golden", &all),
            Function::Lowplace => self.helper("low_place", &all),
            Function::Highplace => self.helper("high_place", &all),
            Function::Digitsum => self.helper("digit_sum", &all),
            Function::Lowfib => self.helper("low_fibonacci", &all),
            Function::Highfib => self.helper("high_fibonacci", &all),
            Function::Fibterms => self.helper("fibonacci_count", &all),
            Function::Uneven => self.helper("uneven", &["2", all[0], &listed(1)]),
            Function::UnevenIn => self.helper("uneven", &[all[0], all[1], &listed(2)]),
            Function::Pick => match arguments[1..].iter().map(|entry| entry.constant().cloned()).collect() {
                Some(numbers) => self.index(&self.prelude.array("TABLE", numbers), all[0]),
                None => self.index(&format!("({})", self.list(&texts[1..])), all[0]),
            },
        };
        Operand::atom(text, span::call(function, operands.into_iter().map(|operand| operand.range).collect()))
    }
}

/// Below this, the argument in this place leaves the function without a value.
fn least_argument(function: Function, place: usize) -> Option<u8> {
    match (function, place) {
        (Function::Abs | Function::Golden, _) | (Function::Pick, 1..) => None,
        (Function::Lowplace | Function::Highplace | Function::Digitsum, 1) | (Function::UnevenIn, 0) => Some(2),
        (Function::Uneven, 0) | (Function::UnevenIn, 1) => Some(1),
        _ => Some(0),
    }
}
