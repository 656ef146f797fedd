//! Expressions of the rules, as expressions of a program.
//!
//! Each carries a [`Span`] that is derived from the spans of its names, and so is a fact. Where that span is finite, the
//! program's numbers are made wide enough for it, and the arithmetic is plain. Where it is not, C++ and Rust check the
//! operation, and stop on an overflow. Likewise an operand is checked unless its span shows that the operation has a value.

use super::body::{Body, named};
use super::tree::{Builtin, Expression, Operator, call};
use lastmove_check::{Expr, Fold, Function, Int, List, Op, int};
use lastmove_rules::span::{self, Span};

/// Where a number of unknown size must have a bound, the program checks that it is within 2 to this. Three times as much
/// still fits 64 bits, which is as far as the helpers go past their arguments.
const CHECKED_BITS: usize = 61;

/// A helper of the templates may work with numbers up to so many times its arguments.
pub const HELPER_HEADROOM: usize = 3;

/// The bound that a program checks on a number of unknown size.
pub fn checked_size() -> Int {
    Int::ONE << CHECKED_BITS
}

/// An expression, with what it can be.
pub struct Operand {
    pub value: Expression,
    pub range: Span,
}

impl Body<'_> {
    /// The program's expression for an expression of the rules.
    pub fn term(&mut self, expr: &Expr) -> Expression {
        self.operand(expr).value
    }

    /// What an expression can be. Nothing is written.
    pub fn range(&self, expr: &Expr) -> Span {
        self.dry_run(|body| body.operand(expr).range)
    }

    /// Whether the expression has a value, whatever its names are.
    pub fn is_defined(&self, expr: &Expr) -> bool {
        !self.needs_guard(|body| drop(body.operand(expr)))
    }

    /// The program's expression for an expression of the rules, with what it can be. The numbers are made wide enough for it.
    pub fn operand(&mut self, expr: &Expr) -> Operand {
        let operand = match expr {
            Expr::Int(number) => Operand {
                value: number.clone().into(),
                range: Span::point(number.clone()),
            },
            Expr::Name(name) => Operand {
                value: named(name),
                range: self.ranges[name].clone(),
            },
            Expr::Fold(fold, list) => match &**list {
                List::Exponents(number) => self.of_exponents(*fold, number),
                _ => self.looked_up(list, None),
            },
            Expr::Entry(list, place) => self.looked_up(list, Some(place)),
            Expr::Neg(inner) => self.binary(Op::Sub, &Expr::int(0), inner),
            Expr::Binary(op, left, right) => self.binary(*op, left, right),
            Expr::Call(function, arguments) => self.applied(*function, arguments),
        };
        self.prelude.make_room(&operand.range, 1);
        operand
    }

    /// The operand of an operation that has no value below `least`. The program checks that, unless the span shows it.
    pub fn at_least(&self, operand: Operand, least: u8) -> Operand {
        let is_sure = operand.range.is_at_least(least);
        Operand {
            value: self.guarded("at_least", operand.value, least.into(), is_sure),
            range: operand.range.at_least(least),
        }
    }

    /// The operand of an operation that has no value above `most`. The program checks that, unless the span shows it.
    fn at_most(&self, operand: Operand, most: usize) -> Operand {
        let is_sure = operand.range.is_at_most(most);
        Operand {
            value: self.guarded("at_most", operand.value, most, is_sure),
            range: operand.range.at_most(most),
        }
    }

    /// Has a helper hold the value to a bound, unless it is sure to keep that.
    fn guarded(&self, helper: &str, value: Expression, bound: usize, is_sure: bool) -> Expression {
        if is_sure || self.is_theorem {
            return value;
        }
        self.prelude.has_guard.set(true);
        call(helper, [value, bound.into()])
    }

    /// The operand with a finite span, where the language needs one. If it has none, the program checks a bound.
    pub fn bounded(&self, operand: Operand) -> Operand {
        if operand.range.size().is_some() || self.prelude.has_big_numbers {
            return operand;
        }
        let size = checked_size();
        Operand {
            value: call("checked", [operand.value, size.clone().into()]),
            range: operand.range.at_least(-&size).at_most(size),
        }
    }

    /// An expression with a finite span, where the language needs one.
    pub fn bounded_term(&mut self, expr: &Expr) -> Operand {
        let operand = self.operand(expr);
        self.bounded(operand)
    }

    /// The operand as the argument of a helper: bounded, and with the numbers wide enough for the helper's work.
    pub fn for_helper(&self, operand: Operand) -> Operand {
        let operand = self.bounded(operand);
        self.prelude.make_room(&operand.range, HELPER_HEADROOM);
        operand
    }

    /// The span to use for a result. In a narrow body one that may be too large has no bound, and so is checked.
    pub fn narrowed(&self, range: Span) -> Span {
        let is_too_large = |end: Option<&Int>| end.is_some_and(|end| int::bits(end) > CHECKED_BITS);
        if !self.is_narrow || !(is_too_large(range.low()) || is_too_large(range.high())) {
            return range;
        }
        if range.is_at_least(0) {
            Span::between(Int::ZERO, None)
        } else {
            span::ANY
        }
    }

    /// The span to use for a power, which has no bound if it would be too large. Play seldom reaches the largest power that
    /// its spans allow, so that is no reason for wide numbers. It is checked instead.
    fn range_of_power(&self, range: Span, has_constant_exponent: bool) -> Span {
        let most_bits = if has_constant_exponent && !self.is_narrow {
            2 * CHECKED_BITS
        } else {
            CHECKED_BITS
        };
        let fits = range
            .size()
            .is_some_and(|size| int::bits(&size) <= most_bits);
        let range = match range.low() {
            _ if fits => range,
            Some(low) if range.is_at_least(0) => Span::between(low.clone().min(Int::ONE), None),
            _ => span::ANY,
        };
        // The helper stops at half of what a number holds.
        self.prelude.make_room(&range, 2);
        range
    }

    /// How many exponents a number has, their sum, or the largest.
    fn of_exponents(&mut self, fold: Fold, number: &Expr) -> Operand {
        let number = self.operand(number);
        let number = self.for_helper(number);
        let value = match fold {
            Fold::Max => call("largest_exponent", [number.value]),
            _ => call(
                "factor_count",
                [number.value, Expression::Truth(fold == Fold::Sum)],
            ),
        };
        Operand {
            value,
            range: exponent_range(&number.range),
        }
    }

    /// `left op right`, with the checks that the spans of its operands call for.
    fn binary(&mut self, op: Op, left: &Expr, right: &Expr) -> Operand {
        let right_is_constant = right.constant().is_some();
        let mut left = self.operand(left);
        let mut right = self.operand(right);
        match op {
            Op::Div | Op::Mod => right = self.at_least(right, 1),
            Op::Pow => right = self.at_least(right, 0),
            Op::Xor => {
                left = self.at_least(left, 0);
                right = self.at_least(right, 0);
            }
            Op::Add | Op::Sub | Op::Mul | Op::Min | Op::Max | Op::Gcd => {}
        }
        let rounds_down = self.prelude.has_big_numbers || left.range.is_at_least(0);
        let mut range = span::combine(op, left.range, right.range);
        if op == Op::Pow {
            range = self.range_of_power(range, right_is_constant);
        }
        let range = self.narrowed(range);
        let fits = self.prelude.has_big_numbers || range.size().is_some();
        let left = left.value;
        let right = right.value;
        let value = match op {
            Op::Add if fits => left + right,
            Op::Sub if fits => left - right,
            Op::Mul if fits => left * right,
            Op::Div if rounds_down => left / right,
            Op::Mod if rounds_down => left % right,
            Op::Add => call("add", [left, right]),
            Op::Sub => call("subtract", [left, right]),
            Op::Mul => call("multiply", [left, right]),
            Op::Div => call("floor_div", [left, right]),
            Op::Mod => call("floor_mod", [left, right]),
            Op::Min => Expression::Builtin(Builtin::Min, vec![left, right]),
            Op::Max => Expression::Builtin(Builtin::Max, vec![left, right]),
            Op::Gcd => call("common_divisor", [left, right]),
            Op::Xor => left.with(Operator::Xor, right),
            Op::Pow => call("power", [left, right]),
        };
        Operand { value, range }
    }

    /// A call of a function of the rule language, with the checks that its arguments need.
    fn applied(&mut self, function: Function, arguments: &[Expr]) -> Operand {
        let mut values = Vec::new();
        let mut ranges = Vec::new();
        for (place, argument) in arguments.iter().enumerate() {
            let mut operand = self.operand(argument);
            if let Some(least) = least_argument(function, place) {
                operand = self.at_least(operand, least);
            }
            let Operand { value, range } = match function {
                Function::Pick if place == 0 => self.at_most(operand, arguments.len() - 2),
                Function::Pick | Function::Abs => operand,
                _ => self.for_helper(operand),
            };
            values.push(value);
            ranges.push(range);
        }
        let value = match function {
            Function::Abs => Expression::Builtin(Builtin::Abs, values),
            Function::Isqrt => call("square_root", values),
            Function::Golden => call("golden", values),
            Function::Lowplace => call("low_place", values),
            Function::Highplace => call("high_place", values),
            Function::Digitsum => call("digit_sum", values),
            Function::Lowfib => call("low_fibonacci", values),
            Function::Highfib => call("high_fibonacci", values),
            Function::Fibterms => call("fibonacci_count", values),
            Function::Lowterm => call("low_term", values),
            Function::Shift | Function::Zeros => {
                // The helper goes one place beyond the number.
                self.prelude.make_room(
                    &span::call(Function::Shift, ranges.clone()),
                    HELPER_HEADROOM,
                );
                let name = if function == Function::Shift {
                    "shifted"
                } else {
                    "final_zeros"
                };
                call(name, values)
            }
            Function::Uneven | Function::UnevenIn => {
                // The helper adds up one digit of each number.
                self.prelude.make_room(&ranges[0], ranges.len());
                if function == Function::Uneven {
                    values.insert(0, 2.into());
                }
                let numbers = Expression::List(values.split_off(2)).lent();
                call("uneven", values.into_iter().chain([numbers]))
            }
            Function::Pick => {
                let place = values.remove(0);
                let constants = arguments[1..]
                    .iter()
                    .map(|entry| entry.constant().cloned())
                    .collect();
                let entries = match constants {
                    Some(numbers) => self.prelude.array("TABLE", numbers),
                    None => Expression::List(values),
                };
                entries.at(place)
            }
        };
        Operand {
            value,
            range: span::call(function, ranges),
        }
    }
}

/// A span that holds each exponent of a number in this span, and their sum.
pub fn exponent_range(number: &Span) -> Span {
    Span::between(Int::ZERO, number.size().map(|size| int::bits(&size).into()))
}

/// The least argument in this place for which the function has a value, if there is a least.
fn least_argument(function: Function, place: usize) -> Option<u8> {
    match (function, place) {
        (Function::Abs | Function::Golden, _) | (Function::Pick, 1..) => None,
        (Function::Lowplace | Function::Highplace | Function::Digitsum, 1)
        | (Function::UnevenIn, 0) => Some(2),
        (Function::Uneven, 0)
        | (Function::UnevenIn, 1)
        | (Function::Lowterm | Function::Shift | Function::Zeros, 1..) => Some(1),
        _ => Some(0),
    }
}
