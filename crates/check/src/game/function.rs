//! The values of the functions that are not binary operations.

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
    Index,
    TooLarge,
    /// A name without a value, or a primality test beyond 32 bits.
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
            Fault::Index => write!(f, "a `pick` from beyond its list"),
            Fault::TooLarge => write!(f, "an integer of more than {MAX_DIGITS} digits"),
            Fault::Unknown => write!(f, "a value that cannot be worked out"),
        }
    }
}

impl Function {
    pub fn apply(self, arguments: &[Int]) -> Result<Int, Fault> {
        if !self.arity().contains(&arguments.len()) {
            return Err(Fault::Unknown);
        }
        let (x, rest) = (&arguments[0], &arguments[1..]);
        let place = |place: Option<usize>| place.map_or(Int::ZERO, |place| rest[0].pow(place));
        let fibonacci =
            |place: Option<usize>| place.and_then(|place| Digits::Zeckendorf.places().nth(place));
        let terms = || natural(x).map(|x| Digits::Zeckendorf.write(x));
        let value = match self {
            Self::Abs => x.abs(),
            Self::Isqrt => natural(x)?.sqrt().into(),
            Self::Golden => {
                // x·√5 is irrational unless x is 0, so rounding it down first changes nothing.
                let root = Int::from((x * x * 5u8).sqrt());
                int::floor_div(
                    &if *x < Int::ZERO {
                        x - root - 1
                    } else {
                        x + root
                    },
                    &2.into(),
                )
            }
            Self::Lowplace => place(
                digits(x, &rest[0])?
                    .iter()
                    .position(|digit| !digit.is_zero()),
            ),
            Self::Highplace => place(
                digits(x, &rest[0])?
                    .iter()
                    .rposition(|digit| !digit.is_zero()),
            ),
            Self::Digitsum => digits(x, &rest[0])?.into_iter().sum(),
            Self::Lowfib => {
                fibonacci(terms()?.iter().rev().position(|&digit| digit == 1)).unwrap_or_default()
            }
            Self::Highfib => fibonacci(terms()?.len().checked_sub(1)).unwrap_or_default(),
            Self::Fibterms => terms()?.iter().filter(|&&digit| digit == 1).count().into(),
            Self::Uneven => uneven(&2.into(), x, rest)?,
            Self::UnevenIn => uneven(x, &rest[0], &rest[1..])?,
            Self::Pick => usize::try_from(x)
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
    let (block, mut rest, mut digits) = (base.pow(per_block), natural(x)?.clone(), Vec::new());
    while digits.is_empty() || !rest.is_zero() {
        let (above, mut own) = rest.div_rem(&block);
        for _ in 0..per_block {
            digits.push(&own % base);
            own /= base;
        }
        rest = above;
    }
    digits.truncate(
        1 + digits
            .iter()
            .rposition(|digit| !digit.is_zero())
            .unwrap_or(0),
    );
    Ok(digits)
}

fn uneven(base: &Int, modulus: &Int, numbers: &[Int]) -> Result<Int, Fault> {
    if *modulus < Int::ONE {
        return Err(Fault::Divisor);
    }
    let mut columns: Vec<Int> = Vec::new();
    for number in numbers {
        let own = digits(number, base)?;
        columns.resize(columns.len().max(own.len()), Int::ZERO);
        columns
            .iter_mut()
            .zip(own)
            .for_each(|(column, digit)| *column += digit);
    }
    Ok(columns.iter().rfold(Int::ZERO, |above, column| {
        above * base + u8::from(!(column % modulus).is_zero())
    }))
}
