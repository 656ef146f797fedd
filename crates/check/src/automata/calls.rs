//! Translates the functions of digits, and `pick`, into automata. Each is automatic in its own digits only.

use super::Result;
use super::dfa::{Dfa, Track};
use super::space::{Helpers, Scope, Space, not_automatic};
use crate::digits::Digits;
use crate::game::{Expr, Function, Linear, Op, Relation::*};
use crate::limits::require;

impl Space<'_> {
    /// The value of a call. With a modulus, it is the remainder of a function that counts digits.
    pub(super) fn call(
        &self,
        scope: &Scope,
        call: &Expr,
        modulus: Option<u8>,
        helpers: &mut Helpers,
    ) -> Result<Linear> {
        let Expr::Call(function, arguments) = call else {
            return Err(not_automatic(call));
        };
        require(
            function.arity().contains(&arguments.len()),
            "a function has the wrong number of arguments",
        )?;
        let (first, zero) = (&arguments[0], Linear::default());
        let negated = || Expr::Neg(Box::new(first.clone()));
        let numbers = match function {
            Function::Abs => {
                return self.linear(scope, &first.clone().op(Op::Max, negated()), helpers);
            }
            Function::Pick => return self.pick(scope, call, arguments, helpers),
            _ if Digits::of_call(call) != Some(self.digits) => return Err(not_automatic(call)),
            Function::Uneven => &arguments[1..],
            Function::UnevenIn => &arguments[2..],
            _ => &arguments[..1],
        };
        let forms = numbers
            .iter()
            .map(|number| self.linear(scope, number, helpers))
            .collect::<Result<Vec<_>>>()?;
        if !self.never(
            scope,
            self.any(forms.iter().map(|form| self.compare(form, Lt, &zero)))?,
            helpers,
        )? {
            require(
                *function == Function::Golden,
                &format!("`{call}` may take a negative number"),
            )?;
            // For x below 0, ⌊xφ⌋ is −⌊−xφ⌋ − 1.
            let [above, below] = [first.clone(), negated()].map(|x| x.op(Op::Max, Expr::int(0)));
            let golden = |x: Expr| Expr::Call(Function::Golden, vec![x]);
            let whole = golden(above)
                .op(Op::Sub, golden(below.clone()))
                .op(Op::Sub, below.op(Op::Min, Expr::int(1)));
            return self.linear(scope, &whole, helpers);
        }
        let (inputs, out): (Vec<Track>, Track) =
            (forms.iter().map(|_| self.fresh()).collect(), self.fresh());
        let columns = |modulus: &Expr| {
            let modulus = modulus
                .constant()
                .and_then(|m| u8::try_from(m).ok())
                .filter(|&m| m > 0);
            self.uneven_columns(&inputs, modulus.ok_or_else(|| not_automatic(call))?, out)
        };
        let relation = match (function, modulus) {
            (Function::Lowplace | Function::Lowfib, _) => self.lowest_place(inputs[0], out)?,
            (Function::Highplace | Function::Highfib, _) => self.highest_place(inputs[0], out)?,
            (Function::Golden, _) => self.golden(inputs[0], out)?,
            (Function::Uneven, _) => columns(first)?,
            (Function::UnevenIn, _) => columns(&arguments[1])?,
            (Function::Digitsum | Function::Fibterms, Some(modulus)) => {
                self.digit_sum(inputs[0], modulus, out)?
            }
            _ => return Err(not_automatic(call)),
        };
        helpers.push((out, self.apply(&relation, &inputs, &forms)?));
        Ok(Space::form(out))
    }

    /// Whether a set over the helpers and the names in scope is empty, where what the scope assumes holds.
    fn never(&self, scope: &Scope, set: Dfa, helpers: &Helpers) -> Result<bool> {
        let set = self.hide(set, helpers)?;
        scope
            .assumed
            .as_ref()
            .map_or(Ok(set.is_empty()), |assumed| {
                Ok(self.and(&set, assumed)?.is_empty())
            })
    }

    fn pick(
        &self,
        scope: &Scope,
        call: &Expr,
        arguments: &[Expr],
        helpers: &mut Helpers,
    ) -> Result<Linear> {
        let forms = arguments
            .iter()
            .map(|expr| self.linear(scope, expr, helpers))
            .collect::<Result<Vec<_>>>()?;
        let (index, values, track) = (&forms[0], &forms[1..], self.fresh());
        let outside = [(Lt, 0), (Ge, values.len())]
            .map(|(side, end)| self.compare(index, side, &Linear::number(end)));
        require(
            self.never(scope, self.any(outside)?, helpers)?,
            &format!("the index of `{call}` may be out of range"),
        )?;
        // A track holds no negative number, so it holds the value plus enough.
        let own = values.iter().fold(Space::form(track), |own, value| {
            own.plus(-1, &value.negative_part())
        });
        let case = |(at, value)| {
            self.and(
                &self.compare(index, Eq, &Linear::number(at))?,
                &self.compare(&own, Eq, value)?,
            )
        };
        helpers.push((track, self.any(values.iter().enumerate().map(case))?));
        Ok(own)
    }

    pub(super) fn lowest_place(&self, number: Track, out: Track) -> Result<Dfa> {
        // The state is whether the value's 1, and whether any digit of the number, has been seen.
        let step = |&(marked, any): &(bool, bool), d: &[i64]| match (d[0], d[1]) {
            (0, 0) => Some((marked, any)),
            (0 | 1, 1..) if !marked => Some((d[0] == 1, true)),
            _ => None,
        };
        self.machine(&[out, number], (false, false), step, |(marked, any)| {
            marked == any
        })
    }

    fn highest_place(&self, number: Track, out: Track) -> Result<Dfa> {
        let step = |&any: &bool, d: &[i64]| {
            (d[0] == i64::from(!any && d[1] > 0)).then_some(any || d[1] > 0)
        };
        self.machine(&[out, number], false, step, |_| true)
    }

    fn digit_sum(&self, number: Track, modulus: u8, out: Track) -> Result<Dfa> {
        self.any((0..i64::from(modulus)).map(|rest| {
            let step = |&sum: &i64, d: &[i64]| Some((sum + d[0]) % i64::from(modulus));
            let numbers = self.machine(&[number], 0, step, |&sum| sum == rest)?;
            self.and(
                &numbers,
                &self.compare(&Space::form(out), Eq, &Linear::number(rest))?,
            )
        }))
    }

    fn uneven_columns(&self, numbers: &[Track], modulus: u8, out: Track) -> Result<Dfa> {
        let uneven =
            |digits: &[i64]| i64::from(digits.iter().sum::<i64>() % i64::from(modulus) != 0);
        self.machine(
            &[&[out], numbers].concat(),
            (),
            |_, d| (d[0] == uneven(&d[1..])).then_some(()),
            |_| true,
        )
    }

    /// Appending a zero to the Zeckendorf digits of k − 1 gives ⌊kφ⌋ − 1.
    fn golden(&self, number: Track, out: Track) -> Result<Dfa> {
        let shift = self.machine(
            &[0, 1],
            0,
            |&due, d| (d[0] == due).then_some(d[1]),
            |&due| due == 0,
        )?;
        let [number, out] = [number, out].map(Space::form);
        let zero = self.compare(&number.clone().plus(1, &out), Eq, &Linear::default())?;
        self.or(
            &zero,
            &self.apply(
                &shift,
                &[0, 1],
                &[number, out].map(|form| form.plus(-1, &Linear::number(1))),
            )?,
        )
    }

    /// "Track 0 is a digit of track 1."
    pub(super) fn is_digit(&self) -> Result<Dfa> {
        self.any((0..self.digits.radix() as i64).map(|digit| {
            // The state is whether the number has begun, and whether the digit has been seen since.
            let step = |&(begun, seen): &(bool, bool), d: &[i64]| {
                let begun = begun || d[0] > 0;
                Some((begun, seen || (begun && d[0] == digit)))
            };
            let numbers = self.machine(&[1], (false, false), step, |&(begun, seen)| {
                seen || (!begun && digit == 0)
            })?;
            self.and(
                &numbers,
                &self.compare(&Space::form(0), Eq, &Linear::number(digit))?,
            )
        }))
    }
}
