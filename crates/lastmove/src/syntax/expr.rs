//! Expressions and conditions, with Python's precedence and `^` for the power.

use super::MAX_NESTING;
use super::lexer::Kind;
use super::parser::{Parser, is_keyword, nearest, spells};
use crate::error::Result;
use lastmove_check::game::tree::{Cond, Expr, Op, Relation};
use lastmove_check::game::value::{Fault, apply};
use lastmove_check::int::{self, Int};

/// The text may ask for this many bits of constants that are longer than a few thousand bits each.
const MAX_LONG_BITS: usize = 1 << 25;

const RELATIONS: [(&str, Relation); 7] = [
    ("==", Relation::Eq),
    ("=", Relation::Eq),
    ("!=", Relation::Ne),
    ("<", Relation::Lt),
    ("<=", Relation::Le),
    (">", Relation::Gt),
    (">=", Relation::Ge),
];

const ROOT: &str = "for a root, write a condition: `k for k in 1.. if k*k <= n`";

pub struct Parsed {
    pub expr: Expr,
    /// Its value, if it holds no name.
    pub value: Option<Int>,
    height: usize,
    /// It is a quotient of constants that was rounded, such as `2/3`.
    rounded: bool,
}

impl Parser<'_> {
    pub fn expr(&mut self) -> Result<Expr> {
        Ok(self.sum()?.expr)
    }

    pub fn sum(&mut self) -> Result<Parsed> {
        self.chain(&[("+", Op::Add), ("-", Op::Sub)], Self::product)
    }

    pub fn product(&mut self) -> Result<Parsed> {
        self.chain(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Mod), ("mod", Op::Mod)], Self::signed)
    }

    fn chain(&mut self, signs: &[(&str, Op)], operand: fn(&mut Self) -> Result<Parsed>) -> Result<Parsed> {
        let first = self.at;
        let mut left = operand(self)?;
        while let Some(&(_, op)) = signs.iter().find(|(sign, _)| self.sees(sign)) {
            self.at += 1;
            let right = operand(self)?;
            left = self.combine(first, op, left, right)?;
        }
        Ok(left)
    }

    fn combine(&mut self, first: usize, op: Op, a: Parsed, b: Parsed) -> Result<Parsed> {
        let height = 1 + a.height.max(b.height);
        if height > MAX_NESTING {
            return Err(self.too_deep());
        }
        let scales = |fraction: &Parsed, other: &Parsed| fraction.rounded && other.value.is_none();
        if (op == Op::Pow && b.rounded) || (op == Op::Mul && (scales(&a, &b) || scales(&b, &a))) {
            let mend = if op == Op::Pow { ROOT } else { "multiply first, as in `2*n/3`" };
            return Err(self.error_from(
                first,
                "`/` rounds down, so this is not the fraction that it looks like",
                mend,
            ));
        }
        let rounded = op == Op::Div
            && a.value.as_ref().zip(b.value.as_ref()).is_some_and(|(a, b)| apply(Op::Mod, a, b) != Ok(Int::ZERO));
        // With 1 standing in for an unknown left side, a bad constant on the right shows at once.
        let trial = b.value.as_ref().map(|b| apply(op, a.value.as_ref().unwrap_or(&Int::ONE), b)).transpose();
        let value = trial.map_err(|fault| {
            let mend = match fault {
                Fault::Divisor => "a divisor must be at least 1",
                Fault::Exponent => "an exponent must be at least 0",
                Fault::TooLarge => "use a smaller number",
                _ => "use numbers from 0 up",
            };
            self.error_from(first, format!("this needs {fault}"), mend)
        })?;
        self.long_bits += value.iter().map(int::bits).filter(|&bits| bits > 4096).sum::<usize>();
        if self.long_bits > MAX_LONG_BITS {
            return Err(self.error_from(
                first,
                "there are too many long numbers",
                "the limit is 10 million digits in all",
            ));
        }
        Ok(Parsed { expr: a.expr.op(op, b.expr), value: a.value.and(value), height, rounded })
    }

    fn signed(&mut self) -> Result<Parsed> {
        let first = self.at;
        if self.accept("-") {
            let Parsed { expr, value, height, rounded } = self.nested(Self::signed)?;
            return Ok(Parsed {
                expr: Expr::Neg(Box::new(expr)),
                value: value.map(|value| -value),
                height: height + 1,
                rounded,
            });
        }
        let base = self.atom()?;
        if !self.accept("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        self.combine(first, Op::Pow, base, exponent)
    }

    fn atom(&mut self) -> Result<Parsed> {
        let first = self.at;
        let functions = [("min", Op::Min), ("max", Op::Max), ("gcd", Op::Gcd), ("xor", Op::Xor)];
        if let Some((name, op)) = functions.into_iter().find(|(name, _)| self.sees(name)) {
            self.at += 1;
            let mend = format!("write {name}(a, b)");
            self.expect("(", &mend)?;
            let mut result = self.nested(Self::sum)?;
            self.expect(",", &mend)?;
            for argument in self.nested(|parser| parser.separated(Self::sum))? {
                result = self.combine(first, op, result, argument)?;
            }
            return self.expect(")", "close the bracket").map(|()| result);
        }
        if self.accept("(") {
            let inner = self.nested(Self::sum)?;
            return self.expect(")", "close the bracket").map(|()| inner);
        }
        let (expr, value) = match self.peek() {
            Kind::Word(word)
                if self.resolve(word).is_none()
                    && !is_keyword(word)
                    && *self.ahead(1) == Kind::Sign("(")
                    && nearest(word, ["powers", "divisors"].into_iter()).is_none() =>
            {
                return Err(self.error("the functions are min, max, gcd and xor", ROOT));
            }
            Kind::Pointed(_) if self.at > 0 && self.tokens[self.at - 1].kind == Kind::Sign("^") => {
                return Err(self.error("an exponent is a whole number", ROOT));
            }
            Kind::Number(value) => (Expr::Int(value.clone()), Some(value.clone())),
            Kind::Word(word) if !is_keyword(word) => match self.resolve(word).ok_or_else(|| self.unknown_name(word))? {
                (name, false) => (Expr::name(name), None),
                (name, true) => {
                    let mend = format!("give it one number, or go through it with `for each in {name}`");
                    return Err(self.error(format!("`{name}` is a set, and a number is needed here"), mend));
                }
            },
            _ => return Err(self.unexpected("a number", "write a number, a name or a bracket here")),
        };
        self.at += 1;
        Ok(Parsed { expr, value, height: 0, rounded: false })
    }

    pub fn cond(&mut self) -> Result<Cond> {
        self.joined("or", Cond::Or, |parser| parser.joined("and", Cond::And, Self::negated))
    }

    fn joined(&mut self, word: &str, join: fn(Vec<Cond>) -> Cond, part: fn(&mut Self) -> Result<Cond>) -> Result<Cond> {
        let mut parts = vec![part(self)?];
        while self.accept(word) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn negated(&mut self) -> Result<Cond> {
        if self.accept("not") {
            return Ok(Cond::Not(Box::new(self.nested(Self::negated)?)));
        }
        if self.brackets_hold(|kind, _| spells(kind, "in") || RELATIONS.iter().any(|(sign, _)| spells(kind, sign))) {
            self.at += 1;
            let inner = self.nested(Self::cond)?;
            return self.expect(")", "close the bracket").map(|()| inner);
        }
        let first = self.expr()?;
        if self.sees("in") || (self.sees("not") && spells(self.ahead(1), "in")) {
            let negated = self.accept("not");
            self.at += 1;
            let member = Cond::In(first, self.set_in_condition()?);
            return Ok(if negated { Cond::Not(Box::new(member)) } else { member });
        }
        let mut rest = Vec::new();
        while let Some((_, relation)) = RELATIONS.into_iter().find(|(sign, _)| self.sees(sign)) {
            self.at += 1;
            rest.push((relation, self.expr()?));
        }
        if rest.is_empty() {
            return Err(self.unexpected("a comparison", "write a condition such as `n % 7 == 0` or `n % 7 in (0, 1)`"));
        }
        Ok(Cond::Compare(first, rest))
    }
}
