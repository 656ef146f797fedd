//! Expressions, with Python's precedence and `^` for the power.

use crate::MAX_NESTING;
use crate::lexer::Kind;
use crate::parser::{Parser, spells};
use lastmove_base::error::{Error, Result};
use lastmove_check::value::apply;
use lastmove_check::{Expr, Fault, Int, Op, int, is_keyword};

/// The text may ask for this many bits of constants that are longer than a few thousand bits each.
const MAX_LONG_BITS: usize = 1 << 25;

const ROOT: &str = "to round the root down";

#[derive(Clone)]
pub struct Parsed {
    pub expr: Expr,
    /// Its value, if it holds no name.
    pub value: Option<Int>,
    pub height: usize,
    /// It is a quotient of constants that was rounded, such as `2/3`.
    pub rounded: bool,
    /// Where division is exact, the denominator under all this.
    pub over: Option<Box<Parsed>>,
    /// Its last operation is the word `mod`, outside any brackets.
    worded: bool,
}

impl Parsed {
    pub fn new(expr: Expr, value: Option<Int>) -> Parsed {
        Parsed {
            expr,
            value,
            height: 0,
            rounded: false,
            over: None,
            worded: false,
        }
    }

    pub fn number(value: Int) -> Parsed {
        Parsed::new(Expr::Int(value.clone()), Some(value))
    }

    pub fn with_height(self, height: usize) -> Parsed {
        Parsed { height, ..self }
    }
}

impl Parser<'_> {
    pub fn expr(&mut self) -> Result<Expr> {
        Ok(self.sum()?.expr)
    }

    pub fn sum(&mut self) -> Result<Parsed> {
        let first = self.at;
        let mut left = self.product()?;
        while let Some((_, op)) = [("+", Op::Add), ("-", Op::Sub)]
            .into_iter()
            .find(|(sign, _)| self.accept(sign))
        {
            if let Kind::Number(number) = self.peek().clone()
                && spells(self.ahead(1), "mod")
                && left.value.is_none()
                && !self.mod_ends
            {
                // Nobody means the remainder of the 1 in `n+1 mod 3`.
                self.at += 1;
                let whole = self.combine(first, op, left, Parsed::number(number))?;
                left = Parsed {
                    worded: false,
                    ..self.factors(first, whole)?
                };
                self.warn(
                    first,
                    format!("this is read as `{}`", left.expr),
                    "write that to say so; `%` binds as `*` does",
                );
                continue;
            }
            let right = self.product()?;
            let wider = match (&left.expr, &right.expr) {
                (_, Expr::Binary(_, whole, modulus)) if right.worded => Some(
                    left.expr
                        .clone()
                        .op(op, (**whole).clone())
                        .op(Op::Mod, (**modulus).clone()),
                ),
                (Expr::Binary(_, whole, modulus), _) if left.worded => Some(
                    (**whole)
                        .clone()
                        .op(Op::Mod, (**modulus).clone().op(op, right.expr.clone())),
                ),
                _ => None,
            };
            left = self.combine(first, op, left, right)?;
            if let Some(wider) = wider {
                self.warn(
                    first,
                    format!("`mod` binds as `*` does, so this is `{}`", left.expr),
                    format!("you may mean `{wider}`"),
                );
            }
        }
        match [("<<", Op::Mul), (">>", Op::Div)]
            .into_iter()
            .find(|(sign, _)| self.accept(sign))
        {
            Some((_, op)) => Err(self.shift(first, left.expr, op)),
            None => Ok(left),
        }
    }

    /// The error for `n >> 1` and `1 << k`.
    fn shift(&mut self, first: usize, left: Expr, op: Op) -> Error {
        let places = self.nested(Self::expr);
        let error = self.error_from(
            first,
            "there are no shifts",
            "multiply or divide by a power of 2",
        );
        let Ok(places) = places else { return error };
        let power = if places == Expr::int(1) {
            Expr::int(2)
        } else {
            Expr::int(2).op(Op::Pow, places)
        };
        let written = if left == Expr::int(1) && op == Op::Mul {
            power
        } else {
            left.op(op, power)
        };
        error.or_write(self.span_from(first), written.to_string(), "")
    }

    fn product(&mut self) -> Result<Parsed> {
        let first = self.at;
        let left = self.signed()?;
        if let (Kind::Number(number), Kind::Number(modulus)) =
            (&self.tokens[first].kind, self.ahead(1))
            && self.at == first + 1
            && self.sees("mod")
            && number < modulus
            && !self.mod_ends
        {
            let cause =
                format!("`{number} mod {modulus}` is read as a remainder, which is {number}");
            self.warn(
                first,
                cause,
                format!("a congruence is written `n = {number} mod {modulus}`"),
            );
        }
        let product = self.factors(first, left)?;
        if let Expr::Binary(Op::Mul | Op::Div, remainder, _) = &product.expr
            && matches!(**remainder, Expr::Binary(Op::Mod, ..))
            && self.at >= first + 5
            && spells(&self.tokens[self.at - 4].kind, "mod")
        {
            self.warn(
                first,
                format!("this is read as `({remainder})` first"),
                "put a longer modulus in brackets",
            );
        }
        Ok(product)
    }

    fn factors(&mut self, first: usize, mut left: Parsed) -> Result<Parsed> {
        let signs = [
            ("*", Op::Mul),
            ("/", Op::Div),
            ("%", Op::Mod),
            ("mod", Op::Mod),
        ];
        while let Some((sign, op)) = signs
            .into_iter()
            .find(|(sign, _)| self.sees(sign) && !(self.mod_ends && *sign == "mod"))
        {
            self.at += 1;
            let right = self.signed()?;
            left = Parsed {
                worded: sign == "mod",
                ..self.combine(first, op, left, right)?
            };
        }
        Ok(left)
    }

    pub fn combine(&mut self, first: usize, op: Op, a: Parsed, b: Parsed) -> Result<Parsed> {
        if self.exact && matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div) {
            self.combine_fractions(first, op, a, b)
        } else {
            self.refuse_fractions(first, &[&a, &b])?;
            self.refuse_false_fraction(first, op, &a, &b)?;
            self.combine_whole(first, op, a, b)
        }
    }

    fn combine_whole(&mut self, first: usize, op: Op, a: Parsed, b: Parsed) -> Result<Parsed> {
        let rounded = op == Op::Div
            && a.value
                .as_ref()
                .zip(b.value.as_ref())
                .is_some_and(|(a, b)| apply(Op::Mod, a, b) != Ok(Int::ZERO));
        // With 1 standing in for an unknown left side, a bad constant on the right shows at once.
        let trial = b
            .value
            .as_ref()
            .map(|b| apply(op, a.value.as_ref().unwrap_or(&Int::ONE), b))
            .transpose();
        let value = trial.map_err(|fault| self.fault(first, fault))?;
        self.long_bits += value
            .iter()
            .map(int::bits)
            .filter(|&bits| bits > 4096)
            .sum::<usize>();
        let height = 1 + a.height.max(b.height);
        self.within_limits(first, height)?;
        Ok(Parsed {
            height,
            rounded,
            ..Parsed::new(a.expr.op(op, b.expr), a.value.and(value))
        })
    }

    fn combine_fractions(
        &mut self,
        first: usize,
        op: Op,
        mut a: Parsed,
        mut b: Parsed,
    ) -> Result<Parsed> {
        let (p, q) = (a.over.take().map(|p| *p), b.over.take().map(|q| *q));
        // A sum writes each denominator twice. As a number, it stays short.
        let short = |over: Option<Parsed>| match over.map(|over| over.value) {
            Some(None) => Err(self.error_from(
                first,
                "fractions are added only over constants",
                "write one quotient",
            )),
            constant => Ok(constant.flatten().map(Parsed::number)),
        };
        let (p, q) = if matches!(op, Op::Add | Op::Sub) {
            (short(p)?, short(q)?)
        } else {
            (p, q)
        };
        let mut times = |a: Parsed, b: Option<Parsed>| match b {
            Some(b) => self.combine_whole(first, Op::Mul, a, b),
            None => Ok(a),
        };
        let (above, below) = match op {
            Op::Mul => ([times(a, Some(b))?].to_vec(), [p, q]),
            Op::Div => ([times(a, q)?].to_vec(), [p, Some(b)]),
            _ => (
                [times(a, q.clone())?, times(b, p.clone())?].to_vec(),
                [p, q],
            ),
        };
        let over = match below {
            [Some(p), q] => Some(times(p, q)?),
            [None, q] => q,
        };
        let mut above = above.into_iter();
        let start = above.next().expect("each case has a numerator");
        let whole = above.try_fold(start, |a, b| self.combine_whole(first, op, a, b))?;
        Ok(Parsed {
            over: over.map(Box::new),
            ..whole
        })
    }

    pub fn refuse_fractions(&self, first: usize, operands: &[&Parsed]) -> Result<()> {
        if operands.iter().all(|operand| operand.over.is_none()) {
            return Ok(());
        }
        let cause =
            "inside `floor` and `ceil`, a fraction can only be added, multiplied or divided";
        Err(self.error_from(first, cause, "round it by a `floor` or `ceil` of its own"))
    }

    /// Refuses `2/3*n` and `n^(1/2)`.
    fn refuse_false_fraction(&self, first: usize, op: Op, a: &Parsed, b: &Parsed) -> Result<()> {
        let scales = |fraction: &Parsed, other: &Parsed| fraction.rounded && other.value.is_none();
        let (span, cause) = (
            self.span_from(first),
            "`/` rounds down, so this is not the fraction that it looks like",
        );
        if op == Op::Mul && (scales(a, b) || scales(b, a)) {
            let exact = format!("floor({})", &self.text[span.clone()]);
            Err(self
                .error_from(first, cause, "multiply first, as in `2*n/3`")
                .or_write(span, exact, "to round at the end"))
        } else if op == Op::Pow && b.rounded {
            let error = self.error_from(first, cause, "an exponent is a whole number");
            let half = b.expr == Expr::int(1).op(Op::Div, Expr::int(2));
            Err(if half {
                self.or_rounded_root(error, first, a)
            } else {
                error
            })
        } else {
            Ok(())
        }
    }

    pub fn fault(&self, first: usize, fault: Fault) -> Error {
        let mend = match fault {
            Fault::Divisor => "a divisor must be at least 1",
            Fault::Exponent => "an exponent must be at least 0",
            Fault::TooLarge => "use a smaller number",
            Fault::Radix => "a base must be at least 2",
            Fault::Index => "the first value has the index 0",
            Fault::Base | Fault::NegativeXor | Fault::Negative | Fault::Unknown => {
                "use numbers from 0 up"
            }
        };
        self.error_from(first, format!("this needs {fault}"), mend)
    }

    pub fn within_limits(&self, first: usize, height: usize) -> Result<()> {
        if height > MAX_NESTING {
            Err(self.too_deep())
        } else if self.long_bits > MAX_LONG_BITS {
            Err(self.error_from(
                first,
                "there are too many long numbers",
                "the limit is 10 million digits in all",
            ))
        } else {
            Ok(())
        }
    }

    fn signed(&mut self) -> Result<Parsed> {
        let first = self.at;
        if self.accept("-") {
            let Parsed {
                expr,
                value,
                height,
                rounded,
                over,
                ..
            } = self.nested(Self::signed)?;
            let negated = Parsed::new(Expr::Neg(Box::new(expr)), value.map(|value| -value));
            return Ok(Parsed {
                height: height + 1,
                rounded,
                over,
                ..negated
            });
        }
        let braced = first > 0
            && ["^", "mod"]
                .iter()
                .any(|sign| spells(&self.tokens[first - 1].kind, sign));
        let base = if braced {
            self.braced_atom()?
        } else {
            self.atom()?
        };
        if !self.accept("^") {
            return Ok(base);
        }
        if let &Kind::Pointed(exponent) = self.peek() {
            let error = self.error(
                "an exponent is a whole number",
                "`isqrt` gives the square root, rounded down",
            );
            self.at += 1;
            return Err(if matches!(exponent, "0.5" | ".5") {
                self.or_rounded_root(error, first, &base)
            } else {
                error
            });
        }
        let exponent = self.nested(Self::signed)?;
        if self.may_mean_xor(&base, &exponent) {
            let (a, b) = (&base.expr, &exponent.expr);
            let mend = format!(
                "the exclusive or is written `xor({a}, {b})`; `pow({a}, {b})` says the power"
            );
            self.warn(first, "`^` is read as a power", mend);
        }
        self.combine(first, Op::Pow, base, exponent)
    }

    /// Programmers write the exclusive or as `n ^ k` or `n ^ 1`. The base of a power is mostly a number or a parameter.
    fn may_mean_xor(&self, base: &Parsed, exponent: &Parsed) -> bool {
        let is_parameter = |name: &str| {
            self.names[..self.params]
                .iter()
                .any(|(known, _)| known == name)
        };
        base.expr.has_name(&|name| !is_parameter(name))
            && exponent.value.as_ref().is_none_or(Int::is_one)
    }

    /// Offers `isqrt` for the root that was just read from token `first`, but only where rounding it down first changes
    /// nothing: as a whole amount, or as a whole upper bound.
    pub fn or_rounded_root(&self, error: Error, first: usize, radicand: &Parsed) -> Error {
        let is_after = |words: &[&str]| {
            first > 0
                && words
                    .iter()
                    .any(|word| spells(&self.tokens[first - 1].kind, word))
        };
        let is_before = |words: &[&str]| words.iter().any(|word| self.sees(word));
        let is_argument = first > 1
            && is_after(&["("])
            && ["min", "max"]
                .iter()
                .any(|name| spells(&self.tokens[first - 2].kind, name));
        let ends = *self.peek() == Kind::End || is_before(&[",", ")", "for", "if", "and", "or"]);
        let is_whole = (ends
            && (is_argument || is_after(&["take", "move", "most", "..", "to", ",", "<=", ">"])))
            || (is_after(&["if", "and", "or"]) && is_before(&[">=", "<"]));
        if !is_whole || self.exact || radicand.value.is_some() {
            return error;
        }
        error.or_write(
            self.span_from(first),
            format!("isqrt({})", radicand.expr),
            ROOT,
        )
    }

    /// Where LaTeX has braces, as in `10^{18}`.
    pub fn braced_atom(&mut self) -> Result<Parsed> {
        if self.accept("{") {
            self.bracketed("}")
        } else {
            self.atom()
        }
    }

    fn bracketed(&mut self, close: &str) -> Result<Parsed> {
        let outer = std::mem::take(&mut self.mod_ends);
        let inner = self.nested(Self::sum)?;
        self.mod_ends = outer;
        self.expect(close, "close the bracket").map(|()| Parsed {
            worded: false,
            ..inner
        })
    }

    fn atom(&mut self) -> Result<Parsed> {
        if let Kind::Number(value) = self.peek() {
            let number = Parsed::number(value.clone());
            self.at += 1;
            return Ok(number);
        } else if self.accept("(") {
            return self.bracketed(")");
        } else if let Some(call) = self.call()? {
            return Ok(Parsed {
                worded: false,
                ..call
            });
        }
        let name = match self.peek() {
            Kind::Word(word) if !is_keyword(word) => {
                match self.resolve(word).ok_or_else(|| self.unknown_name(word))? {
                    (name, _) if self.lists.contains(name) => return Err(self.not_a_number(name)),
                    (name, false) => Expr::name(name),
                    (name, true) => {
                        let mend = format!(
                            "give it one number, or go through it with `for each in {name}`"
                        );
                        return Err(self.error(
                            format!("`{name}` is a set, and a number is needed here"),
                            mend,
                        ));
                    }
                }
            }
            _ => {
                return Err(self.unexpected("a number", "write a number, a name or a bracket here"));
            }
        };
        self.at += 1;
        Ok(Parsed::new(name, None))
    }
}
