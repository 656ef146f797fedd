//! Linear forms: a constant plus multiples of names.

use super::tree::{Expr, Op};
use crate::int::{self, Int, MAX_BITS};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linear {
    /// No coefficient is zero.
    pub terms: BTreeMap<String, Int>,
    pub constant: Int,
}

impl Linear {
    pub fn number(constant: impl Into<Int>) -> Linear {
        Linear {
            terms: BTreeMap::new(),
            constant: constant.into(),
        }
    }

    pub fn name(name: &str) -> Linear {
        Linear {
            terms: [(name.to_owned(), Int::ONE)].into(),
            constant: Int::ZERO,
        }
    }

    /// Reads sums and constant multiples. `other` is asked first about every subexpression.
    pub fn read(expr: &Expr, other: &mut dyn FnMut(&Expr) -> Option<Linear>) -> Option<Linear> {
        if let Some(form) = other(expr) {
            return Some(form);
        }
        let form = match expr {
            Expr::Int(value) => Linear::number(value.clone()),
            Expr::Name(name) => Linear::name(name),
            Expr::Neg(a) => Linear::read(a, other)?.times(-1),
            Expr::Binary(op @ (Op::Add | Op::Sub | Op::Mul), a, b) => {
                let (a, b) = (Linear::read(a, other)?, Linear::read(b, other)?);
                match op {
                    Op::Add => a.plus(1, &b),
                    Op::Sub => a.plus(-1, &b),
                    _ if a.terms.is_empty() => b.times(a.constant),
                    _ if b.terms.is_empty() => a.times(b.constant),
                    _ => return None,
                }
            }
            Expr::Binary(..) | Expr::Call(..) | Expr::Fold(..) => return None,
        };
        let fits = form
            .terms
            .values()
            .chain([&form.constant])
            .all(|x| int::bits(x) <= MAX_BITS);
        fits.then_some(form)
    }

    pub fn of(expr: &Expr) -> Option<Linear> {
        Linear::read(expr, &mut |_| None)
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: impl Into<Int>, other: &Linear) -> Linear {
        let factor = factor.into();
        self.constant += &factor * &other.constant;
        for (name, coefficient) in &other.terms {
            *self.terms.entry(name.clone()).or_default() += &factor * coefficient;
        }
        self.terms.retain(|_, coefficient| !coefficient.is_zero());
        self
    }

    pub fn times(&self, factor: impl Into<Int>) -> Linear {
        Linear::default().plus(factor, self)
    }

    /// The negative terms, with their signs turned.
    pub fn negative_part(&self) -> Linear {
        let turned = self.times(-1);
        let terms = turned
            .terms
            .into_iter()
            .filter(|(_, coefficient)| *coefficient > Int::ZERO)
            .collect();
        Linear {
            terms,
            constant: turned.constant.max(Int::ZERO),
        }
    }

    /// As one would write it, with what is subtracted last.
    pub fn expr(&self) -> Expr {
        let side = |form: Linear| {
            let term = |(name, factor): (String, Int)| match factor.is_one() {
                true => Expr::Name(name),
                false => Expr::Int(factor).op(Op::Mul, Expr::Name(name)),
            };
            form.terms
                .into_iter()
                .map(term)
                .chain((!form.constant.is_zero()).then_some(Expr::Int(form.constant)))
        };
        let added = side(self.times(-1).negative_part()).reduce(|sum, term| sum.op(Op::Add, term));
        side(self.negative_part()).fold(added.unwrap_or(Expr::int(0)), |rest, term| {
            rest.op(Op::Sub, term)
        })
    }

    pub fn coefficient(&self, name: &str) -> Int {
        self.terms.get(name).cloned().unwrap_or_default()
    }

    pub fn substitute(mut self, name: &str, form: &Linear) -> Linear {
        let coefficient = self.terms.remove(name).unwrap_or_default();
        self.plus(coefficient, form)
    }
}
