//! Translates the functions of digits, and `pick`, into automata. Each is automatic in its own digits only.

use super::Result;
use super::dfa::{Dfa, Track};
use super::space::{Helpers, Scope, Space, not_automatic};
use crate::digits::Digits;
use crate::game::{Expr, Function, Linear, Op, Relation::*};
use crate::limits::require;

/// The value of an expression that is a constant from 1 to 255.
pub(super) fn small_modulus(modulus: &Expr) -> Option<u8> {
    u8::try_from(modulus.constant()?)
        .ok()
        .filter(|&modulus| modulus > 0)
}

fn negated(expr: &Expr) -> Expr {
    Expr::Neg(Box::new(expr.clone()))
}

/// ⌊xφ⌋ for any integer x, by calls that take no negative number. For x below 0 it is −⌊−xφ⌋ − 1.
fn signed_golden(x: &Expr) -> Expr {
    let golden = |number: Expr| Expr::Call(Function::Golden, vec![number]);
    let above_zero = x.clone().op(Op::Max, Expr::int(0));
    let below_zero = negated(x).op(Op::Max, Expr::int(0));
    let one_if_negative = below_zero.clone().op(Op::Min, Expr::int(1));
    golden(above_zero)
        .op(Op::Sub, golden(below_zero))
        .op(Op::Sub, one_if_negative)
}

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
        let first = &arguments[0];
        // The arguments whose digits the function reads.
        let numbers = match function {
            Function::Abs => {
                return self.linear(scope, &first.clone().op(Op::Max, negated(first)), helpers);
            }
            Function::Pick => return self.pick(scope, call, arguments, helpers),
            _ if Digits::of_call(call) != Some(self.digits) => return Err(not_automatic(call)),
            Function::Uneven => &arguments[1..],
            Function::UnevenIn => &arguments[2..],
            _ => &arguments[..1],
        };
        let forms = self.each_linear(scope, numbers, helpers)?;
        let negative = self.any(
            forms
                .iter()
                .map(|form| self.compare(form, Lt, &Linear::default())),
        )?;
        if !self.is_impossible(scope, negative, helpers)? {
            require(
                *function == Function::Golden,
                &format!("`{call}` may take a negative number"),
            )?;
            return self.linear(scope, &signed_golden(first), helpers);
        }
        let inputs: Vec<Track> = forms.iter().map(|_| self.fresh()).collect();
        let out = self.fresh();
        let uneven = |modulus: &Expr| {
            let modulus = small_modulus(modulus).ok_or_else(|| not_automatic(call))?;
            self.uneven_columns(&inputs, modulus, out)
        };
        let relation = match (function, modulus) {
            (Function::Lowplace | Function::Lowfib, _) => self.lowest_place(inputs[0], out)?,
            (Function::Highplace | Function::Highfib, _) => self.highest_place(inputs[0], out)?,
            (Function::Golden, _) => self.golden(inputs[0], out)?,
            (Function::Shift, _) => self.shift(inputs[0], out)?,
            (Function::Uneven, _) => uneven(first)?,
            (Function::UnevenIn, _) => uneven(&arguments[1])?,
            (Function::Digitsum | Function::Fibterms, Some(modulus)) => {
                self.counted(inputs[0], modulus, out, |sum, digit| sum + digit)?
            }
            (Function::Zeros, Some(modulus)) => {
                self.counted(inputs[0], modulus, out, |zeros, digit| {
                    if digit == 0 { zeros + 1 } else { 0 }
                })?
            }
            _ => return Err(not_automatic(call)),
        };
        helpers.push((out, self.apply(&relation, &inputs, &forms)?));
        Ok(Space::form(out))
    }

    /// Whether a set over the helpers and the names in scope is empty, where what the scope assumes holds.
    pub(super) fn is_impossible(&self, scope: &Scope, set: Dfa, helpers: &Helpers) -> Result<bool> {
        let set = self.hide(set, helpers)?;
        match &scope.assumed {
            Some(assumed) => Ok(self.and(&set, assumed)?.is_empty()),
            None => Ok(set.is_empty()),
        }
    }

    /// The value of `pick`: of the later arguments, the one at the index that the first gives, which must be in range.
    fn pick(
        &self,
        scope: &Scope,
        call: &Expr,
        arguments: &[Expr],
        helpers: &mut Helpers,
    ) -> Result<Linear> {
        let forms = self.each_linear(scope, arguments, helpers)?;
        let index = &forms[0];
        let values = &forms[1..];
        let track = self.fresh();
        let outside = self.any([
            self.compare(index, Lt, &Linear::number(0)),
            self.compare(index, Ge, &Linear::number(values.len())),
        ])?;
        require(
            self.is_impossible(scope, outside, helpers)?,
            &format!("the index of `{call}` may be out of range"),
        )?;
        // A track holds no negative number, so it holds the value plus enough.
        let mut picked = Space::form(track);
        for value in values {
            picked = picked.plus(-1, &value.negative_part());
        }
        let case = |(place, value)| {
            let is_chosen = self.compare(index, Eq, &Linear::number(place))?;
            self.and(&is_chosen, &self.compare(&picked, Eq, value)?)
        };
        helpers.push((track, self.any(values.iter().enumerate().map(case))?));
        Ok(picked)
    }

    /// "`out` is the worth of the lowest place at which the number has a digit other than 0", or 0 for the number 0.
    pub(super) fn lowest_place(&self, number: Track, out: Track) -> Result<Dfa> {
        // The state is whether the value's 1, and whether any digit of the number, has been seen.
        let step = |&(marked, begun): &(bool, bool), digits: &[i64]| match (digits[0], digits[1]) {
            (0, 0) => Some((marked, begun)),
            (0 | 1, 1..) if !marked => Some((digits[0] == 1, true)),
            _ => None,
        };
        self.machine(&[out, number], (false, false), step, |(marked, begun)| {
            marked == begun
        })
    }

    /// "`out` is the worth of the number's highest place", or 0 for the number 0.
    fn highest_place(&self, number: Track, out: Track) -> Result<Dfa> {
        // The state is whether the number has begun.
        let step = |&begun: &bool, digits: &[i64]| {
            let begins = !begun && digits[1] > 0;
            if digits[0] == i64::from(begins) {
                Some(begun || begins)
            } else {
                None
            }
        };
        self.machine(&[out, number], false, step, |_| true)
    }

    /// "`out` is the remainder of a count", which starts at 0 and is given each digit of the number, from its first that is not 0.
    fn counted(
        &self,
        number: Track,
        modulus: u8,
        out: Track,
        next: fn(i64, i64) -> i64,
    ) -> Result<Dfa> {
        let modulus = i64::from(modulus);
        // The state is the count, once the number has begun.
        let step = |&count: &Option<i64>, digits: &[i64]| match (count, digits[0]) {
            (None, 0) => Some(None),
            (count, digit) => Some(Some(next(count.unwrap_or(0), digit) % modulus)),
        };
        self.any((0..modulus).map(|residue| {
            let numbers =
                self.machine(&[number], None, step, |count| count.unwrap_or(0) == residue)?;
            let is_residue = self.compare(&Space::form(out), Eq, &Linear::number(residue))?;
            self.and(&numbers, &is_residue)
        }))
    }

    /// "`out` has a 1 at each place where the numbers' digits add up to no multiple of the modulus, and a 0 elsewhere."
    fn uneven_columns(&self, numbers: &[Track], modulus: u8, out: Track) -> Result<Dfa> {
        self.in_each_column(&[&[out], numbers].concat(), |digits| {
            let is_uneven = digits[1..].iter().sum::<i64>() % i64::from(modulus) != 0;
            digits[0] == i64::from(is_uneven)
        })
    }

    /// "`out` is the number with a zero appended."
    fn shift(&self, number: Track, out: Track) -> Result<Dfa> {
        // The state is the digit that the number must have next.
        let step = |&due: &i64, digits: &[i64]| (digits[0] == due).then_some(digits[1]);
        self.machine(&[number, out], 0, step, |&due| due == 0)
    }

    /// "`out` is ⌊kφ⌋", for the number k. Appending a zero to the Zeckendorf digits of k − 1 gives ⌊kφ⌋ − 1.
    fn golden(&self, number: Track, out: Track) -> Result<Dfa> {
        let shift = self.shift(0, 1)?;
        let [number, out] = [number, out].map(Space::form);
        let both_zero = self.compare(&number.clone().plus(1, &out), Eq, &Linear::default())?;
        let each_less_one = [number, out].map(|form| form.plus(-1, &Linear::number(1)));
        self.or(&both_zero, &self.apply(&shift, &[0, 1], &each_less_one)?)
    }

    /// "Track 0 is a digit of track 1."
    pub(super) fn is_digit(&self) -> Result<Dfa> {
        self.any((0..self.digits.radix() as i64).map(|digit| {
            let numbers = self.with_digit(1, digit)?;
            let is_this = self.compare(&Space::form(0), Eq, &Linear::number(digit))?;
            self.and(&numbers, &is_this)
        }))
    }

    /// The numbers that have this digit. Leading zeros do not count, but the number 0 has the digit 0.
    fn with_digit(&self, track: Track, digit: i64) -> Result<Dfa> {
        // The state is whether the number has begun, and whether the digit has been seen since.
        let step = |&(begun, seen): &(bool, bool), digits: &[i64]| {
            let begun = begun || digits[0] > 0;
            Some((begun, seen || (begun && digits[0] == digit)))
        };
        self.machine(&[track], (false, false), step, |&(begun, seen)| {
            seen || (!begun && digit == 0)
        })
    }
}
