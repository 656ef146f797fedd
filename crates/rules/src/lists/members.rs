//! Goes through the members of a set.

use super::evaluate::{SetItem, Workspace};
use crate::number::{Flow, Halt};
use crate::primes::{is_prime, prime_factors};
use lastmove_check::value::digits_of;
use lastmove_check::{Fault, Item};
use std::iter::{once, successors};

/// The members of an item, ascending. An endless set ends where 64 bits do.
pub fn members(
    workspace: &mut Workspace,
    SetItem { item, exprs }: &SetItem,
) -> Flow<Box<dyn Iterator<Item = i64>>> {
    let values = exprs
        .iter()
        .map(|expr| workspace.number(expr))
        .collect::<Flow<Vec<_>>>()?;
    Ok(match (item, &values[..]) {
        (Item::Range(..), &[low]) => Box::new(low..=i64::MAX),
        (Item::Range(..), &[low, high]) => Box::new(low..=high),
        (Item::Squares, _) => Box::new((1i64..).map_while(|root| root.checked_mul(root))),
        (Item::Primes, _) => Box::new((2..i64::MAX).filter(|&number| is_prime(number as u64))),
        (Item::Fibonacci, _) => Box::new(
            successors(Some((1i64, 2)), |&(a, b)| Some((b, a.checked_add(b)?))).map(|(a, _)| a),
        ),
        (Item::Powers(_), &[..0]) => return Err(Halt::Fault(Fault::Base)),
        (Item::Powers(_), &[0 | 1]) => Box::new(once(1)),
        (Item::Powers(_), &[base]) => {
            Box::new(successors(Some(1i64), move |power| power.checked_mul(base)))
        }
        (Item::Divisors(_), &[whole]) => Box::new(divisors(whole).into_iter()),
        (Item::Digits(..), &[number, base]) => {
            let digits = digits_of(&number.into(), &base.into()).map_err(Halt::Fault)?;
            Box::new(digits.into_iter().filter_map(|digit| digit.try_into().ok()))
        }
        _ => Box::new(values.into_iter()),
    })
}

pub fn is_endless(item: &Item) -> bool {
    matches!(
        item,
        Item::Range(_, None) | Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_)
    )
}

/// The divisors of a number, ascending. One that is not positive has none.
fn divisors(whole: i64) -> Vec<i64> {
    let Ok(whole @ 1..) = u64::try_from(whole) else {
        return Vec::new();
    };
    let mut divisors = vec![1i64];
    for equal in prime_factors(whole).chunk_by(u64::eq) {
        for index in 0..divisors.len() * equal.len() {
            divisors.push(divisors[index] * equal[0] as i64);
        }
    }
    divisors.sort_unstable();
    divisors
}
