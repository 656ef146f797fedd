//! Translates expressions into automata.
//!
//! An expression becomes a linear form over tracks. Each quotient, remainder, minimum and the like gets a helper
//! track, which its definition ties to exactly one number. An expression that could fail to have a value is refused.

use super::Result;
use super::dfa::Dfa;
use super::space::{Helpers, Scope, Space, not_automatic};
use crate::game::{Expr, Function, Linear, Op, Relation::*};
use crate::int::{self, Int};

impl Space<'_> {
    /// The set that `body` makes of the values of some expressions.
    pub fn with(
        &self,
        scope: &Scope,
        exprs: &[&Expr],
        body: impl FnOnce(&[Linear]) -> Result<Dfa>,
    ) -> Result<Dfa> {
        let mut helpers = Helpers::new();
        let forms = exprs
            .iter()
            .map(|expr| self.linear(scope, expr, &mut helpers))
            .collect::<Result<Vec<_>>>()?;
        self.hide(body(&forms)?, &helpers)
    }

    pub(super) fn hide(&self, set: Dfa, helpers: &Helpers) -> Result<Dfa> {
        helpers.iter().try_rfold(set, |set, (track, definition)| {
            self.join(*track, &set, definition)
        })
    }

    pub(super) fn linear(
        &self,
        scope: &Scope,
        expr: &Expr,
        helpers: &mut Helpers,
    ) -> Result<Linear> {
        let mut failure = None;
        let form = Linear::read(expr, &mut |part| {
            let form = match part {
                Expr::Name(name) => scope
                    .find(name)
                    .map(|(form, _)| form.clone())
                    .ok_or_else(|| not_automatic(part)),
                Expr::Call(..) => self.call(scope, part, None, helpers),
                Expr::Binary(Op::Mod, sum, modulus)
                    if matches!(
                        **sum,
                        Expr::Call(Function::Digitsum | Function::Fibterms, _)
                    ) =>
                {
                    let modulus = modulus
                        .constant()
                        .and_then(|m| u8::try_from(m).ok())
                        .filter(|&m| m > 0);
                    self.call(scope, sum, modulus, helpers)
                }
                Expr::Binary(op, a, b) if !matches!(op, Op::Add | Op::Sub | Op::Mul) => {
                    self.helper(scope, part, (*op, a, b), helpers)
                }
                _ => return None,
            };
            Some(
                form.map_err(|rejection| failure = Some(rejection))
                    .unwrap_or_default(),
            )
        });
        failure.map_or_else(|| form.ok_or_else(|| not_automatic(expr)), Err)
    }

    fn helper(
        &self,
        scope: &Scope,
        whole: &Expr,
        (op, a, b): (Op, &Expr, &Expr),
        helpers: &mut Helpers,
    ) -> Result<Linear> {
        let (a, b) = (
            self.linear(scope, a, helpers)?,
            self.linear(scope, b, helpers)?,
        );
        let (a, b) = if op == Op::Gcd && a.terms.is_empty() {
            (b, a)
        } else {
            (a, b)
        };
        let (track, zero) = (self.fresh(), Linear::default());
        let (own, constant) = (
            Space::form(track),
            u64::try_from(&b.constant)
                .ok()
                .filter(|&c| c > 0 && b.terms.is_empty()),
        );
        // Adding a multiple of the constant keeps the remainder, and this one makes the number at least 0.
        let lifted = |c: u64| a.clone().plus(c, &a.negative_part());
        let (definition, form) = match (op, constant) {
            (Op::Mod, Some(c)) => {
                self.meter.room(c, 1 << 22)?;
                let congruent = self.remainder(&a.clone().plus(-1, &own), c, |rest| rest == 0)?;
                (
                    self.and(&congruent, &self.compare(&own, Lt, &b)?)?,
                    own.clone(),
                )
            }
            (Op::Gcd, Some(c)) => {
                self.meter.room(c, 1 << 22)?;
                let case = |divisor: u64| {
                    let fits = self.remainder(&a, c, |rest| {
                        int::gcd(&rest.into(), &c.into()) == divisor.into()
                    })?;
                    self.and(&fits, &self.compare(&own, Eq, &Linear::number(divisor))?)
                };
                (
                    self.any((1..=c).filter(|divisor| c % divisor == 0).map(case))?,
                    own.clone(),
                )
            }
            (Op::Div, Some(c)) => {
                let rest = lifted(c).plus(-Int::from(c), &own);
                (
                    self.and(
                        &self.compare(&rest, Ge, &zero)?,
                        &self.compare(&rest, Lt, &b)?,
                    )?,
                    own.clone().plus(-1, &a.negative_part()),
                )
            }
            // The helper is how far a exceeds b, or 0.
            (Op::Min | Op::Max, _) => {
                let excess = self.compare(&own, Eq, &a.clone().plus(-1, &b))?;
                let none = self.and(&self.compare(&own, Eq, &zero)?, &self.compare(&a, Le, &b)?)?;
                (
                    self.or(&excess, &none)?,
                    if op == Op::Min {
                        a.clone().plus(-1, &own)
                    } else {
                        b.plus(1, &own)
                    },
                )
            }
            (Op::Xor, _) if a.negative_part() == zero && b.negative_part() == zero => (
                self.apply(&self.xor(0, 1, track)?, &[0, 1], &[a.clone(), b])?,
                own.clone(),
            ),
            _ => return Err(not_automatic(whole)),
        };
        helpers.push((track, definition));
        Ok(form)
    }

    /// A form of the names in scope, with no negative coefficient, that is at least minus the expression.
    pub(super) fn deficit(&self, scope: &Scope, expr: &Expr) -> Result<Linear> {
        let both =
            |a: &Expr, b: &Expr| Ok(self.deficit(scope, a)?.plus(1, &self.deficit(scope, b)?));
        match expr {
            Expr::Binary(Op::Mod | Op::Gcd | Op::Xor, ..) => Ok(Linear::default()),
            Expr::Call(Function::Pick, values) => {
                values.iter().skip(1).try_fold(Linear::default(), |sum, x| {
                    Ok(sum.plus(1, &self.deficit(scope, x)?))
                })
            }
            Expr::Call(Function::Golden, x) if x.len() == 1 => {
                Ok(self.deficit(scope, &x[0])?.times(2))
            }
            Expr::Call(..) => Ok(Linear::default()),
            Expr::Binary(Op::Div | Op::Max, a, _) => self.deficit(scope, a),
            Expr::Binary(Op::Add | Op::Min, a, b) => both(a, b),
            Expr::Binary(Op::Sub, a, b) if Linear::of(expr).is_none() => {
                both(a, &Expr::Neg(b.clone()))
            }
            Expr::Neg(inner) if Linear::of(expr).is_none() => match &**inner {
                Expr::Binary(Op::Div, a, _) => self.deficit(scope, &Expr::Neg(a.clone())),
                _ => Err(not_automatic(expr)),
            },
            _ => Linear::of(expr).map_or(Err(not_automatic(expr)), |_| {
                Ok(self
                    .linear(scope, expr, &mut Helpers::new())?
                    .negative_part())
            }),
        }
    }
}
