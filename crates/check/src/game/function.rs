//! The values of the functions that are not binary operations.

use super::numerations::{Written, least_term, written};
use super::tree::Function;
use crate::digits::Digits;
use crate::int::{self, Int, MAX_DIGITS};
use dashu_int::ops::{Abs, DivRem, SquareRoot};
use std::fmt;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Divisor,
    Exponent,
    Base,
    NegativeXor,
    Negative,
    Radix,
    Factor,
    Recurrence,
    Index,
    /// An index that is out of range.
    Entry,
    TooLarge,
    /// A name without a value, a primality test beyond 32 bits, or a `lowterm` that needs too many terms.
    Unknown,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fault::Divisor => write!(f, "division by zero or by a negative number"),
            Fault::Exponent => write!(f, "a negative exponent"),
            Fault::Base => write!(f, "powers of a negative number"),
            Fault::NegativeXor => write!(f, "xor of a negative number"),
            Fault::Negative => write!(f, "the root or the digits of a negative number"),
            Fault::Radix => write!(f, "digits in a base below 2"),
            Fault::Factor => write!(f, "`lowterm` with a factor below 1"),
            Fault::Recurrence => write!(f, "digits whose recurrence does not have 1 <= q <= p"),
            Fault::Index => write!(f, "a `pick` from beyond its list"),
            Fault::Entry => write!(f, "an entry that its list does not have"),
            Fault::TooLarge => write!(f, "an integer of more than {MAX_DIGITS} digits"),
            Fault::Unknown => write!(f, "a value that cannot be worked out"),
        }
    }
}

impl Function {
    /// The function's value for these arguments.
    pub fn apply(self, arguments: &[Int]) -> Result<Int, Fault> {
        if !self.arity().contains(&arguments.len()) {
            return Err(Fault::Unknown);
        }
        let first = &arguments[0];
        let rest = &arguments[1..];
        let value = match self {
            Self::Abs => first.abs(),
            Self::Isqrt => natural(first)?.sqrt().into(),
            Self::Golden => times_golden_ratio(first),
            Self::Lowplace => {
                let place = digits(first, &rest[0])?
                    .iter()
                    .position(|digit| !digit.is_zero());
                place.map_or(Int::ZERO, |place| rest[0].pow(place))
            }
            Self::Highplace => {
                let place = digits(first, &rest[0])?
                    .iter()
                    .rposition(|digit| !digit.is_zero());
                place.map_or(Int::ZERO, |place| rest[0].pow(place))
            }
            Self::Digitsum => digits(first, &rest[0])?.into_iter().sum(),
            Self::Lowfib => {
                let place = zeckendorf(first)?
                    .iter()
                    .rev()
                    .position(|&digit| digit == 1);
                place.map_or(Int::ZERO, zeckendorf_worth)
            }
            Self::Highfib => {
                let place = zeckendorf(first)?.len().checked_sub(1);
                place.map_or(Int::ZERO, zeckendorf_worth)
            }
            Self::Fibterms => zeckendorf(first)?
                .iter()
                .filter(|&&digit| digit == 1)
                .count()
                .into(),
            Self::Lowterm if rest[0] < Int::ONE => return Err(Fault::Factor),
            Self::Lowterm => least_term(natural(first)?, &rest[0]).ok_or(Fault::Unknown)?,
            Self::Shift => by_recurrence(first, &rest[0], &rest[1])?.shifted,
            Self::Zeros => by_recurrence(first, &rest[0], &rest[1])?.zeros.into(),
            Self::Uneven => uneven(&2.into(), first, rest)?,
            Self::UnevenIn => uneven(first, &rest[0], &rest[1..])?,
            Self::Pick => usize::try_from(first)
                .ok()
                .and_then(|index| rest.get(index))
                .ok_or(Fault::Index)?
                .clone(),
        };
        if int::bits(&value) > int::MAX_BITS {
            Err(Fault::TooLarge)
        } else {
            Ok(value)
        }
    }
}

/// Rounded down. The golden ratio is (1 + √5)/2.
fn times_golden_ratio(x: &Int) -> Int {
    // x·√5 is irrational unless x is 0, so rounding it down first changes nothing.
    let root = Int::from((x * x * 5u8).sqrt());
    let doubled = if *x < Int::ZERO {
        x - root - 1
    } else {
        x + root
    };
    int::floor_div(&doubled, &2.into())
}

/// The Zeckendorf digits of a number, the highest first.
fn zeckendorf(x: &Int) -> Result<Vec<u8>, Fault> {
    Ok(Digits::Zeckendorf.write(natural(x)?))
}

/// The Fibonacci number that a Zeckendorf place is worth. The lowest place is number 0.
fn zeckendorf_worth(place: usize) -> Int {
    Digits::Zeckendorf.places().nth(place).unwrap_or_default()
}

fn by_recurrence(x: &Int, a: &Int, b: &Int) -> Result<Written, Fault> {
    if *b < Int::ONE || b > a {
        return Err(Fault::Recurrence);
    }
    Ok(written(natural(x)?, a, b))
}

/// The number itself, unless it is negative.
fn natural(x: &Int) -> Result<&Int, Fault> {
    if *x < Int::ZERO {
        Err(Fault::Negative)
    } else {
        Ok(x)
    }
}

/// The lowest digit comes first, and 0 has the one digit 0.
pub fn digits(x: &Int, base: &Int) -> Result<Vec<Int>, Fault> {
    if *base < 2.into() {
        return Err(Fault::Radix);
    }
    // A long number is cut into blocks first, so that few divisions are long ones.
    let per_block = 1 + int::bits(x) / 64 / int::bits(base);
    let block_worth = base.pow(per_block);
    let mut rest = natural(x)?.clone();
    let mut digits = Vec::new();
    while digits.is_empty() || !rest.is_zero() {
        let (above, mut block) = rest.div_rem(&block_worth);
        for _ in 0..per_block {
            digits.push(&block % base);
            block /= base;
        }
        rest = above;
    }
    let highest = digits.iter().rposition(|digit| !digit.is_zero());
    digits.truncate(1 + highest.unwrap_or(0));
    Ok(digits)
}

/// The number that has a 1 in each place where the sum of the numbers' digits is no multiple of the modulus.
fn uneven(base: &Int, modulus: &Int, numbers: &[Int]) -> Result<Int, Fault> {
    if *modulus < Int::ONE {
        return Err(Fault::Divisor);
    }
    let mut columns: Vec<Int> = Vec::new();
    for number in numbers {
        let row = digits(number, base)?;
        columns.resize(columns.len().max(row.len()), Int::ZERO);
        for (column, digit) in columns.iter_mut().zip(row) {
            *column += digit;
        }
    }
    Ok(columns.iter().rfold(Int::ZERO, |above, column| {
        above * base + u8::from(!(column % modulus).is_zero())
    }))
}
