//! What expressions and conditions mean, in exact arithmetic.

use super::function::{Fault, digits};
use super::tree::{Cond, Expr, Fold, Item, List, Op};
use crate::int::{self, Int, MAX_BITS};
use dashu_int::ops::{SquareRoot, UnsignedAbs};

/// The value of `a op b`.
pub fn apply(op: Op, a: &Int, b: &Int) -> Result<Int, Fault> {
    let result = match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div | Op::Mod if *b <= Int::ZERO => return Err(Fault::Divisor),
        Op::Div => int::floor_div(a, b),
        Op::Mod => int::modulo(a, b),
        Op::Pow => power(a, b)?,
        Op::Min => a.min(b).clone(),
        Op::Max => a.max(b).clone(),
        Op::Gcd => int::gcd(a, b),
        Op::Xor if *a < Int::ZERO || *b < Int::ZERO => return Err(Fault::NegativeXor),
        Op::Xor => a ^ b,
    };
    if int::bits(&result) > MAX_BITS {
        Err(Fault::TooLarge)
    } else {
        Ok(result)
    }
}

/// A power that is sure to be too long is refused before it is worked out.
fn power(base: &Int, exponent: &Int) -> Result<Int, Fault> {
    if *exponent < Int::ZERO {
        return Err(Fault::Exponent);
    }
    // The powers of 0, 1 and -1 are short, whatever the exponent.
    if int::bits(base) <= 1 && !exponent.is_zero() {
        return Ok(if exponent % 2u8 == 0 {
            base * base
        } else {
            base.clone()
        });
    }
    let exponent = usize::try_from(exponent).map_err(|_| Fault::TooLarge)?;
    if int::bits(base).saturating_sub(1).saturating_mul(exponent) > MAX_BITS {
        return Err(Fault::TooLarge);
    }
    Ok(base.pow(exponent))
}

/// Gives the value of a name. It is asked about every subexpression, so it can also override one.
pub type Valuation<'a> = &'a dyn Fn(&Expr) -> Option<Int>;

pub fn evaluate(expr: &Expr, lookup: Valuation) -> Result<Int, Fault> {
    if let Some(value) = lookup(expr) {
        return Ok(value);
    }
    match expr {
        Expr::Int(value) => Ok(value.clone()),
        Expr::Name(_) | Expr::Entry(..) => Err(Fault::Unknown),
        Expr::Fold(fold, list) => of_exponents(*fold, list, lookup),
        Expr::Neg(a) => Ok(-evaluate(a, lookup)?),
        Expr::Binary(op, a, b) => apply(*op, &evaluate(a, lookup)?, &evaluate(b, lookup)?),
        Expr::Call(function, arguments) => {
            let values = arguments.iter().map(|argument| evaluate(argument, lookup));
            function.apply(&values.collect::<Result<Vec<_>, _>>()?)
        }
    }
}

/// The value of an expression in which each name stands for this number.
pub fn value_at(expr: &Expr, number: impl Into<Int>) -> Result<Int, Fault> {
    let number = number.into();
    evaluate(expr, &|part| {
        matches!(part, Expr::Name(_)).then(|| number.clone())
    })
}

/// Whether a condition holds in which each name stands for this number.
pub fn holds_at(cond: &Cond, number: impl Into<Int>) -> Result<bool, Fault> {
    let number = number.into();
    holds(cond, &|part| {
        matches!(part, Expr::Name(_)).then(|| number.clone())
    })
}

/// Gives each of the names the number that stands at its place.
pub fn named<'a>(names: &'a [String], numbers: &'a [Int]) -> impl Fn(&Expr) -> Option<Int> + 'a {
    |part| {
        let Expr::Name(name) = part else { return None };
        numbers
            .get(names.iter().position(|known| known == name)?)
            .cloned()
    }
}

/// The value of a fold over the exponents of a number, or over a comprehension of them.
fn of_exponents(fold: Fold, list: &List, lookup: Valuation) -> Result<Int, Fault> {
    let number = evaluate(list.factored().ok_or(Fault::Unknown)?, lookup)?;
    let mut entries = Vec::new();
    for exponent in int::exponents(&number).ok_or(Fault::Unknown)? {
        let List::Each(each) = list else {
            entries.push(Int::from(exponent));
            continue;
        };
        let inner = |part: &Expr| match part {
            Expr::Name(name) if *name == each.name => Some(exponent.into()),
            _ => lookup(part),
        };
        if each
            .test
            .as_ref()
            .map_or(Ok(true), |test| holds(test, &inner))?
        {
            entries.push(evaluate(&each.value, &inner)?);
        }
    }
    match fold {
        Fold::Len => Ok(entries.len().into()),
        Fold::Sum => Ok(entries.into_iter().sum()),
        Fold::Max => Ok(entries.into_iter().max().unwrap_or_default()),
        Fold::Xor => entries
            .iter()
            .try_fold(Int::ZERO, |xor, entry| apply(Op::Xor, &xor, entry)),
        _ => Err(Fault::Unknown),
    }
}

/// Evaluates from left to right, and stops as soon as the result is known.
pub fn holds(cond: &Cond, lookup: Valuation) -> Result<bool, Fault> {
    match cond {
        Cond::Compare(first, rest) => {
            let mut left = evaluate(first, lookup)?;
            for (relation, expr) in rest {
                let right = evaluate(expr, lookup)?;
                if !relation.holds(&left, &right) {
                    return Ok(false);
                }
                left = right;
            }
            Ok(true)
        }
        Cond::In(expr, set) => {
            let x = evaluate(expr, lookup)?;
            any(set, |item| contains(item, &x, lookup))
        }
        Cond::Not(inner) => Ok(!holds(inner, lookup)?),
        Cond::And(parts) => Ok(!any(parts, |part| Ok(!holds(part, lookup)?))?),
        Cond::Or(parts) => any(parts, |part| holds(part, lookup)),
    }
}

/// Whether some item passes the test. It stops at the first that does, or at the first fault.
fn any<T>(items: &[T], test: impl Fn(&T) -> Result<bool, Fault>) -> Result<bool, Fault> {
    for item in items {
        if test(item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `x` is a member of this item of a set.
pub fn contains(item: &Item, x: &Int, lookup: Valuation) -> Result<bool, Fault> {
    let value = |expr| evaluate(expr, lookup);
    let positive = *x > Int::ZERO;
    Ok(match item {
        Item::Value(expr) => *x == value(expr)?,
        Item::Range(low, high) => {
            let low = value(low)?;
            let high = high.as_ref().map(value).transpose()?;
            low <= *x && high.is_none_or(|high| *x <= high)
        }
        Item::Squares => positive && is_square(x),
        // Gessel's test: x is a Fibonacci number exactly when 5x² + 4 or 5x² − 4 is a square.
        Item::Fibonacci => positive && (is_square(&(x * x * 5 + 4)) || is_square(&(x * x * 5 - 4))),
        Item::Primes if !positive => false,
        Item::Primes => int::is_prime(u32::try_from(x).map_err(|_| Fault::Unknown)?),
        Item::Powers(base) => {
            let base = value(base)?;
            if base < Int::ZERO {
                return Err(Fault::Base);
            }
            let is_power = || base.pow(x.unsigned_abs().ilog(&(&base).unsigned_abs())) == *x;
            x.is_one() || (positive && base > Int::ONE && is_power())
        }
        Item::Divisors(expr) => {
            let whole = value(expr)?;
            positive && whole > Int::ZERO && (whole % x).is_zero()
        }
        Item::Digits(number, base) => digits_of(&value(number)?, &value(base)?)?.contains(x),
    })
}

/// The members of `digits(number, base)`, ascending. A negative number has none.
pub fn digits_of(number: &Int, base: &Int) -> Result<Vec<Int>, Fault> {
    let mut digits = digits(number.max(&Int::ZERO), base)?;
    // Only now, since a bad base is a fault whatever the number.
    if *number < Int::ZERO {
        return Ok(Vec::new());
    }
    digits.sort_unstable();
    digits.dedup();
    Ok(digits)
}

fn is_square(x: &Int) -> bool {
    Int::from(x.sqrt()).pow(2) == *x
}
