//! Expressions, with Python's precedence and `^` for the power.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = signed {("*" | "/" | "%" | "mod") signed}
//! signed  = "-" signed | atom ["^" signed]
//! atom    = number | name | call | "(" sum ")"
//! ```
//!
//! Constants are worked out as they are read, so that `n/0` is refused at its place. `/` rounds down, except inside
//! `floor` and `ceil`: there each operand keeps its denominator, so that `floor(n/2 + n/3)` is `(n*3 + n*2)/6`.

use crate::MAX_NESTING;
use crate::lexer::Kind;
use crate::parser::{Parser, spells};
use lastmove_base::error::{Error, Result};
use lastmove_check::value::apply;
use lastmove_check::{Expr, Fault, Int, Op, int, is_keyword};

/// A constant of more bits than this is long. Shorter ones are too cheap to be worth counting.
pub const LONG_BITS: usize = 4096;
/// The bits of all the long constants of a text: about 10 million digits. Without a limit, a short text of powers could
/// fill the memory.
const MAX_LONG_BITS: usize = 1 << 25;

/// An expression, with what the parser must know to use it as an operand.
#[derive(Clone)]
pub struct Parsed {
    pub expr: Expr,
    /// Its value, if it holds no name.
    pub value: Option<Int>,
    /// The levels of operations in it.
    pub height: usize,
    /// It is a quotient of constants that was rounded, such as `2/3`.
    pub rounded: bool,
    /// Where division is exact, the denominator under all this.
    pub denominator: Option<Box<Parsed>>,
    /// Its last operation is the word `mod`, outside any brackets.
    ends_in_mod: bool,
}

impl Parsed {
    pub fn new(expr: Expr, value: Option<Int>) -> Parsed {
        Parsed {
            expr,
            value,
            height: 0,
            rounded: false,
            denominator: None,
            ends_in_mod: false,
        }
    }

    pub fn number(value: Int) -> Parsed {
        Parsed::new(Expr::Int(value.clone()), Some(value))
    }

    pub fn with_height(self, height: usize) -> Parsed {
        Parsed { height, ..self }
    }
}

/// If an operand ends in the word `mod`, the other reading of `left op right`: that in which `mod` binds weakest.
fn with_mod_last(left: &Parsed, op: Op, right: &Parsed) -> Option<Expr> {
    match (&left.expr, &right.expr) {
        (_, Expr::Binary(_, dividend, modulus)) if right.ends_in_mod => {
            let dividend = left.expr.clone().op(op, (**dividend).clone());
            Some(dividend.op(Op::Mod, (**modulus).clone()))
        }
        (Expr::Binary(_, dividend, modulus), _) if left.ends_in_mod => {
            let modulus = (**modulus).clone().op(op, right.expr.clone());
            Some((**dividend).clone().op(Op::Mod, modulus))
        }
        _ => None,
    }
}

impl Parser<'_> {
    /// Reads an expression of which only the tree is wanted.
    pub fn expr(&mut self) -> Result<Expr> {
        Ok(self.sum()?.expr)
    }

    /// Reads a whole expression: products joined by `+` and `-`.
    pub fn sum(&mut self) -> Result<Parsed> {
        let first = self.at;
        let mut left = self.product()?;
        while let Some(op) = self.accept_operator(&[("+", Op::Add), ("-", Op::Sub)]) {
            if let Kind::Number(number) = self.peek().clone()
                && spells(self.ahead(1), "mod")
                && left.value.is_none()
                && !self.mod_ends
            {
                // Nobody means the remainder of the 1 in `n+1 mod 3`.
                self.at += 1;
                let whole = self.combine(first, op, left, Parsed::number(number))?;
                left = self.factors(first, whole)?;
                left.ends_in_mod = false;
                self.warn(
                    first,
                    format!("this is read as `{}`", left.expr),
                    "write that to say so; `%` binds as `*` does",
                );
                continue;
            }
            let right = self.product()?;
            let wider = with_mod_last(&left, op, &right);
            left = self.combine(first, op, left, right)?;
            if let Some(wider) = wider {
                let cause = format!("`mod` binds as `*` does, so this is `{}`", left.expr);
                self.warn(first, cause, format!("you may mean `{wider}`"));
            }
        }
        match self.accept_operator(&[("<<", Op::Mul), (">>", Op::Div)]) {
            Some(op) => Err(self.shift_error(first, left.expr, op)),
            None => Ok(left),
        }
    }

    /// Moves over one of these signs if it comes next, and gives its operation.
    fn accept_operator(&mut self, operators: &[(&str, Op)]) -> Option<Op> {
        let (_, op) = operators.iter().find(|(sign, _)| self.accept(sign))?;
        Some(*op)
    }

    /// The error for `n >> 1` and `1 << k`.
    fn shift_error(&mut self, first: usize, left: Expr, op: Op) -> Error {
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

    /// Reads factors joined by `*`, `/`, `%` and `mod`, and warns where a `mod` may have been meant otherwise.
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

    /// Reads the rest of a product whose first factor is `left`.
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
                ends_in_mod: sign == "mod",
                ..self.combine(first, op, left, right)?
            };
        }
        Ok(left)
    }

    /// Makes `a op b`, of fractions where division is exact and else of whole numbers.
    pub fn combine(&mut self, first: usize, op: Op, a: Parsed, b: Parsed) -> Result<Parsed> {
        if self.exact && matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div) {
            self.combine_fractions(first, op, a, b)
        } else {
            self.refuse_fractions(first, &[&a, &b])?;
            self.refuse_false_fraction(first, op, &a, &b)?;
            self.combine_whole(first, op, a, b)
        }
    }

    /// Makes `a op b` of whole numbers, and works out its value if both are constants.
    fn combine_whole(&mut self, first: usize, op: Op, a: Parsed, b: Parsed) -> Result<Parsed> {
        let rounded = match (op, &a.value, &b.value) {
            (Op::Div, Some(dividend), Some(divisor)) => {
                apply(Op::Mod, dividend, divisor) != Ok(Int::ZERO)
            }
            _ => false,
        };
        let mut value = None;
        if let Some(right) = &b.value {
            // With 1 standing in for an unknown left side, a bad constant on the right shows at once.
            let trial = apply(op, a.value.as_ref().unwrap_or(&Int::ONE), right)
                .map_err(|fault| self.fault(first, fault))?;
            if int::bits(&trial) > LONG_BITS {
                self.long_bits += int::bits(&trial);
            }
            if a.value.is_some() {
                value = Some(trial);
            }
        }
        let height = 1 + a.height.max(b.height);
        self.within_limits(first, height)?;
        Ok(Parsed {
            height,
            rounded,
            ..Parsed::new(a.expr.op(op, b.expr), value)
        })
    }

    /// Adds, subtracts, multiplies or divides the fractions `a/p` and `b/q`, without rounding.
    fn combine_fractions(
        &mut self,
        first: usize,
        op: Op,
        mut a: Parsed,
        mut b: Parsed,
    ) -> Result<Parsed> {
        let p = a.denominator.take().map(|p| *p);
        let q = b.denominator.take().map(|q| *q);
        let (numerator, denominator) = match op {
            Op::Mul => {
                let numerator = self.combine_whole(first, Op::Mul, a, b)?;
                (numerator, self.multiply_denominators(first, p, q)?)
            }
            Op::Div => {
                let numerator = self.multiply(first, a, q)?;
                (numerator, self.multiply_denominators(first, p, Some(b))?)
            }
            _ => {
                let p = self.constant_denominator(first, p)?;
                let q = self.constant_denominator(first, q)?;
                let left = self.multiply(first, a, q.clone())?;
                let right = self.multiply(first, b, p.clone())?;
                let denominator = self.multiply_denominators(first, p, q)?;
                (self.combine_whole(first, op, left, right)?, denominator)
            }
        };
        Ok(Parsed {
            denominator: denominator.map(Box::new),
            ..numerator
        })
    }

    /// `whole * factor`, where `None` stands for 1.
    fn multiply(&mut self, first: usize, whole: Parsed, factor: Option<Parsed>) -> Result<Parsed> {
        match factor {
            Some(factor) => self.combine_whole(first, Op::Mul, whole, factor),
            None => Ok(whole),
        }
    }

    /// `p * q`, where `None` stands for 1.
    fn multiply_denominators(
        &mut self,
        first: usize,
        p: Option<Parsed>,
        q: Option<Parsed>,
    ) -> Result<Option<Parsed>> {
        match p {
            Some(p) => self.multiply(first, p, q).map(Some),
            None => Ok(q),
        }
    }

    /// The denominator of a term of a sum, as a plain number. A sum writes each denominator twice, and a number stays short.
    fn constant_denominator(
        &self,
        first: usize,
        denominator: Option<Parsed>,
    ) -> Result<Option<Parsed>> {
        let Some(denominator) = denominator else {
            return Ok(None);
        };
        match denominator.value {
            Some(value) => Ok(Some(Parsed::number(value))),
            None => Err(self.error_from(
                first,
                "fractions are added only over constants",
                "write one quotient",
            )),
        }
    }

    /// Fails if an operand has a denominator.
    pub fn refuse_fractions(&self, first: usize, operands: &[&Parsed]) -> Result<()> {
        if operands.iter().all(|operand| operand.denominator.is_none()) {
            return Ok(());
        }
        let cause =
            "inside `floor` and `ceil`, a fraction can only be added, multiplied or divided";
        Err(self.error_from(first, cause, "round it by a `floor` or `ceil` of its own"))
    }

    /// Refuses `2/3*n` and `n^(1/2)`.
    fn refuse_false_fraction(&self, first: usize, op: Op, a: &Parsed, b: &Parsed) -> Result<()> {
        let scales = |fraction: &Parsed, other: &Parsed| fraction.rounded && other.value.is_none();
        let span = self.span_from(first);
        let cause = "`/` rounds down, so this is not the fraction that it looks like";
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

    /// The error for a constant that has no value, such as `1/0`.
    pub fn fault(&self, first: usize, fault: Fault) -> Error {
        let mend = match fault {
            Fault::Divisor => "a divisor must be at least 1",
            Fault::Exponent => "an exponent must be at least 0",
            Fault::TooLarge | Fault::Unknown => "use a smaller number",
            Fault::Factor => "write lowterm(x, f) with an f from 1 up",
            Fault::Recurrence => "the third number must be from 1 up to the second",
            Fault::Radix => "a base must be at least 2",
            Fault::Index | Fault::Entry => "the first value has the index 0",
            Fault::Base | Fault::NegativeXor | Fault::Negative => "use numbers from 0 up",
        };
        self.error_from(first, format!("this needs {fault}"), mend)
    }

    /// Fails if an expression of this height is too deep, or if the text has had too many long constants.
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

    /// Reads a factor: an atom, with any minus signs before it and any exponent after it.
    fn signed(&mut self) -> Result<Parsed> {
        let first = self.at;
        if self.accept("-") {
            let inner = self.nested(Self::signed)?;
            return Ok(Parsed {
                expr: Expr::Neg(Box::new(inner.expr)),
                value: inner.value.map(|value| -value),
                height: inner.height + 1,
                ends_in_mod: false,
                ..inner
            });
        }
        let base = if self.follows(first, &["^", "mod"]) {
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
            let a = &base.expr;
            let b = &exponent.expr;
            let mend = format!(
                "the exclusive or is written `xor({a}, {b})`; `pow({a}, {b})` says the power"
            );
            self.warn(first, "`^` is read as a power", mend);
        }
        self.combine(first, Op::Pow, base, exponent)
    }

    /// Programmers write the exclusive or as `n ^ k` or `n ^ 1`. The base of a power is mostly a number or a parameter.
    fn may_mean_xor(&self, base: &Parsed, exponent: &Parsed) -> bool {
        base.expr.has_name(&|name| !self.is_parameter(name))
            && exponent.value.as_ref().is_none_or(Int::is_one)
    }

    /// Offers `isqrt` for the root that was just read from token `first`, but only where rounding it down first changes
    /// nothing: as a whole amount, or as a whole upper bound.
    pub fn or_rounded_root(&self, error: Error, first: usize, radicand: &Parsed) -> Error {
        let is_argument = self.follows(first, &["("]) && self.follows(first - 1, &["min", "max"]);
        let ends =
            *self.peek() == Kind::End || self.sees_any(&[",", ")", "for", "if", "and", "or"]);
        let starts = is_argument
            || self.follows(first, &["take", "move", "most", "..", "to", ",", "<=", ">"]);
        let is_left_side = self.follows(first, &["if", "and", "or"]) && self.sees_any(&[">=", "<"]);
        let is_whole = (starts && ends) || is_left_side;
        if !is_whole || self.exact || radicand.value.is_some() {
            return error;
        }
        error.or_write(
            self.span_from(first),
            format!("isqrt({})", radicand.expr),
            "to round the root down",
        )
    }

    /// Reads an atom in a place where LaTeX may put braces, as in `10^{18}`.
    pub fn braced_atom(&mut self) -> Result<Parsed> {
        if self.accept("{") {
            self.bracketed("}")
        } else {
            self.atom()
        }
    }

    /// Reads what follows an opening bracket, up to and with the bracket `close`.
    pub fn bracketed(&mut self, close: &str) -> Result<Parsed> {
        let outer = std::mem::take(&mut self.mod_ends);
        let inner = self.nested(Self::sum)?;
        self.mod_ends = outer;
        self.expect(close, "close the bracket")?;
        Ok(Parsed {
            ends_in_mod: false,
            ..inner
        })
    }

    /// Reads a number, an expression in brackets, a call or a name.
    fn atom(&mut self) -> Result<Parsed> {
        if let Kind::Number(value) = self.peek() {
            let number = Parsed::number(value.clone());
            self.at += 1;
            return Ok(number);
        } else if self.accept("(") {
            return self.bracketed(")");
        } else if let Some(call) = self.call()? {
            return Ok(Parsed {
                ends_in_mod: false,
                ..call
            });
        }
        self.name_of_number()
    }

    /// Reads a name that is in scope and stands for one number.
    fn name_of_number(&mut self) -> Result<Parsed> {
        let word = match *self.peek() {
            Kind::Word(word) if !is_keyword(word) => word,
            _ => {
                return Err(self.unexpected("a number", "write a number, a name or a bracket here"));
            }
        };
        let known = self.resolve(word).ok_or_else(|| self.unknown_name(word))?;
        let name = &known.spelling;
        if self.lists.contains(name) && spells(self.ahead(1), "[") && !self.is_list_at(self.at) {
            return self.entry(&name.clone());
        }
        if self.lists.contains(name) {
            return Err(self.not_a_number(name));
        }
        if known.is_set {
            let mend = format!("give it one number, or go through it with `for each in {name}`");
            return Err(self.error(
                format!("`{name}` is a set, and a number is needed here"),
                mend,
            ));
        }
        if spells(self.ahead(1), "[") && !self.follows(self.at, &["..", "*"]) {
            return Err(self.error(
                format!("`{name}` is a number, and takes no index"),
                "an array is declared as `param A[]`",
            ));
        }

        let expr = Expr::name(name);
        self.at += 1;
        Ok(Parsed::new(expr, None))
    }
}
