//! Translates expressions into automata.
//!
//! An expression becomes a linear form over tracks. Each quotient, remainder, minimum and the like gets a helper
//! track, which its definition ties to exactly one number. An expression that could fail to have a value is refused.

use super::Result;
use super::calls::small_modulus;
use super::dfa::{Dfa, Track};
use super::space::{Helpers, Scope, Space, not_automatic};
use crate::game::{Expr, Function, Linear, Op, Relation::*};
use crate::int::{self, Int};

/// The memory that is asked for each residue of a modulus. It keeps moduli small where a helper track must hold a residue,
/// which is what makes automata large.
const RESIDUE_BYTES: usize = 1 << 22;

/// A helper track for one operation.
struct Helper {
    /// Ties the track to the operands.
    definition: Dfa,
    /// The operation's result, in terms of the track.
    value: Linear,
}

impl Space<'_> {
    /// The set that `body` makes of the values of some expressions.
    pub fn with(
        &self,
        scope: &Scope,
        exprs: &[&Expr],
        body: impl FnOnce(&[Linear]) -> Result<Dfa>,
    ) -> Result<Dfa> {
        let mut helpers = Helpers::new();
        let forms = self.each_linear(scope, exprs.iter().copied(), &mut helpers)?;
        self.hide(body(&forms)?, &helpers)
    }

    /// Takes the helper tracks out of a set, each by its definition, the latest first.
    pub(super) fn hide(&self, mut set: Dfa, helpers: &Helpers) -> Result<Dfa> {
        for (track, definition) in helpers.iter().rev() {
            set = self.join(*track, &set, definition)?;
        }
        Ok(set)
    }

    /// As [`Space::linear`], for several expressions in turn.
    pub(super) fn each_linear<'e>(
        &self,
        scope: &Scope,
        exprs: impl IntoIterator<Item = &'e Expr>,
        helpers: &mut Helpers,
    ) -> Result<Vec<Linear>> {
        exprs
            .into_iter()
            .map(|expr| self.linear(scope, expr, helpers))
            .collect()
    }

    /// An expression as a linear form over tracks. The helpers that it needs are added.
    pub(super) fn linear(
        &self,
        scope: &Scope,
        expr: &Expr,
        helpers: &mut Helpers,
    ) -> Result<Linear> {
        // `Linear::read` cannot carry a rejection, so one is kept here while it goes on with 0.
        let mut failure = None;
        let form = Linear::read(expr, &mut |part| match self.term(scope, part, helpers)? {
            Ok(form) => Some(form),
            Err(rejection) => {
                failure = Some(rejection);
                Some(Linear::default())
            }
        });
        match failure {
            Some(rejection) => Err(rejection),
            None => form.ok_or_else(|| not_automatic(expr)),
        }
    }

    /// The form of a name, a call or an operation that is not linear. `None` for what [`Linear::read`] takes apart itself.
    fn term(&self, scope: &Scope, expr: &Expr, helpers: &mut Helpers) -> Option<Result<Linear>> {
        let counts_digits = |expr: &Expr| {
            matches!(
                expr,
                Expr::Call(Function::Digitsum | Function::Fibterms | Function::Zeros, _)
            )
        };
        Some(match expr {
            Expr::Name(name) => match scope.find(name) {
                Some(binding) => Ok(binding.value.clone()),
                None => Err(not_automatic(expr)),
            },
            Expr::Call(..) => self.call(scope, expr, None, helpers),
            Expr::Binary(Op::Mod, count, modulus) if counts_digits(count) => {
                self.call(scope, count, small_modulus(modulus), helpers)
            }
            Expr::Binary(op, a, b) if !matches!(op, Op::Add | Op::Sub | Op::Mul) => {
                self.operation(scope, expr, *op, [a, b], helpers)
            }
            _ => return None,
        })
    }

    /// The form of the expression `whole`, which applies an operator that is not linear. A helper is added for it.
    fn operation(
        &self,
        scope: &Scope,
        whole: &Expr,
        op: Op,
        operands: [&Expr; 2],
        helpers: &mut Helpers,
    ) -> Result<Linear> {
        let mut a = self.linear(scope, operands[0], helpers)?;
        let mut b = self.linear(scope, operands[1], helpers)?;
        if op == Op::Gcd && a.terms.is_empty() {
            std::mem::swap(&mut a, &mut b);
        }
        let track = self.fresh();
        let positive_constant = match u64::try_from(&b.constant) {
            Ok(constant @ 1..) if b.terms.is_empty() => Some(constant),
            _ => None,
        };
        let is_never_negative = |form: &Linear| {
            Ok::<_, crate::limits::Rejection>(
                form.negative_part() == Linear::default()
                    || self.is_impossible(
                        scope,
                        self.compare(form, Lt, &Linear::default())?,
                        helpers,
                    )?,
            )
        };
        let Helper { definition, value } = match (op, positive_constant) {
            (Op::Mod, Some(modulus)) => self.remainder_helper(track, &a, modulus)?,
            (Op::Gcd, Some(constant)) => self.gcd_helper(track, &a, constant)?,
            (Op::Div, Some(divisor)) => self.quotient_helper(track, &a, divisor)?,
            (Op::Min, _) => Helper {
                definition: self.excess(track, &a, &b)?,
                value: a.plus(-1, &Space::form(track)),
            },
            (Op::Max, _) => Helper {
                definition: self.excess(track, &a, &b)?,
                value: b.plus(1, &Space::form(track)),
            },
            (Op::Xor, _) if is_never_negative(&a)? && is_never_negative(&b)? => Helper {
                definition: self.apply(&self.xor(0, 1, track)?, &[0, 1], &[a, b])?,
                value: Space::form(track),
            },
            _ => return Err(not_automatic(whole)),
        };
        helpers.push((track, definition));
        Ok(value)
    }

    /// The track holds the remainder of a form: the number below the modulus that is congruent to it.
    fn remainder_helper(&self, track: Track, dividend: &Linear, modulus: u64) -> Result<Helper> {
        self.meter.room(modulus, RESIDUE_BYTES)?;
        let value = Space::form(track);
        let gap = dividend.clone().plus(-1, &value);
        let is_congruent = self.remainder(&gap, modulus, |residue| residue == 0)?;
        let is_small = self.compare(&value, Lt, &Linear::number(modulus))?;
        Ok(Helper {
            definition: self.and(&is_congruent, &is_small)?,
            value,
        })
    }

    /// The track holds the greatest common divisor of a form and a constant, with a case for each divisor of that.
    fn gcd_helper(&self, track: Track, form: &Linear, constant: u64) -> Result<Helper> {
        self.meter.room(constant, RESIDUE_BYTES)?;
        let value = Space::form(track);
        let case = |divisor: u64| {
            let has_gcd =
                |residue: u64| int::gcd(&residue.into(), &constant.into()) == divisor.into();
            let fits = self.remainder(form, constant, has_gcd)?;
            self.and(&fits, &self.compare(&value, Eq, &Linear::number(divisor))?)
        };
        let divisors = (1..=constant).filter(|&divisor| constant.is_multiple_of(divisor));
        Ok(Helper {
            definition: self.any(divisors.map(case))?,
            value,
        })
    }

    /// The track holds the quotient of a form, rounded down, plus enough to make it at least 0.
    fn quotient_helper(&self, track: Track, dividend: &Linear, divisor: u64) -> Result<Helper> {
        // Adding a multiple of the divisor keeps the remainder, and this one makes the number at least 0.
        let lift = dividend.negative_part();
        let lifted_quotient = Space::form(track);
        let remainder = dividend
            .clone()
            .plus(divisor, &lift)
            .plus(-Int::from(divisor), &lifted_quotient);
        let from_zero = self.compare(&remainder, Ge, &Linear::default())?;
        let below_divisor = self.compare(&remainder, Lt, &Linear::number(divisor))?;
        Ok(Helper {
            definition: self.and(&from_zero, &below_divisor)?,
            value: lifted_quotient.plus(-1, &lift),
        })
    }

    /// "The track holds how far `a` exceeds `b`, or 0 if it does not."
    fn excess(&self, track: Track, a: &Linear, b: &Linear) -> Result<Dfa> {
        let excess = Space::form(track);
        let is_gap = self.compare(&excess, Eq, &a.clone().plus(-1, b))?;
        let is_zero = self.compare(&excess, Eq, &Linear::default())?;
        let is_none = self.and(&is_zero, &self.compare(a, Le, b)?)?;
        self.or(&is_gap, &is_none)
    }

    /// A form of the names in scope, with no negative coefficient, that is at least minus the expression.
    pub(super) fn deficit(&self, scope: &Scope, expr: &Expr) -> Result<Linear> {
        let both =
            |a: &Expr, b: &Expr| Ok(self.deficit(scope, a)?.plus(1, &self.deficit(scope, b)?));
        match expr {
            Expr::Binary(Op::Mod | Op::Gcd | Op::Xor, ..) => Ok(Linear::default()),
            Expr::Call(Function::Pick, arguments) => {
                let mut sum = Linear::default();
                for value in arguments.iter().skip(1) {
                    sum = sum.plus(1, &self.deficit(scope, value)?);
                }
                Ok(sum)
            }
            Expr::Call(Function::Golden, arguments) if arguments.len() == 1 => {
                Ok(self.deficit(scope, &arguments[0])?.times(2))
            }
            Expr::Call(..) => Ok(Linear::default()),
            Expr::Binary(Op::Div | Op::Max, a, _) => self.deficit(scope, a),
            Expr::Binary(Op::Add | Op::Min, a, b) => both(a, b),
            _ if Linear::of(expr).is_some() => Ok(self
                .linear(scope, expr, &mut Helpers::new())?
                .negative_part()),
            Expr::Binary(Op::Sub, a, b) => both(a, &Expr::Neg(b.clone())),
            Expr::Neg(inner) => match &**inner {
                Expr::Binary(Op::Div, a, _) => self.deficit(scope, &Expr::Neg(a.clone())),
                _ => Err(not_automatic(expr)),
            },
            _ => Err(not_automatic(expr)),
        }
    }
}
