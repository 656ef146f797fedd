//! The members of sets, in ascending order.

use crate::number::{Flow, Halt, Number};
use crate::primes::{is_prime, prime_factors};
use crate::term::Term;
use lastmove_check::{Expr, Fault, Item, Op, int, value};

const MAX_DIVISORS: usize = 1 << 22;
/// Primes are listed up to here.
const MAX_PRIME: u64 = 1 << 31;

pub enum Source<N> {
    Value(Term<N>),
    Range(Term<N>, Option<Term<N>>),
    Squares,
    Primes,
    Fibonacci,
    Powers(Term<N>),
    Divisors(Term<N>),
    Digits(Term<N>, Term<N>),
}

pub enum Members<N> {
    Listed(std::vec::IntoIter<N>),
    Range { next: N, last: Option<N> },
    Squares { root: N },
    Primes { index: usize },
    Fibonacci(N, N),
    Powers { last: Option<N>, base: N },
}

impl<N: Number> Source<N> {
    #[inline]
    pub fn members(&self, slots: &[N]) -> Flow<Members<N>> {
        let one = N::from(1);
        Ok(match self {
            Source::Value(value) => value.value(slots).map(|value| Members::Range {
                next: value.clone(),
                last: Some(value),
            })?,
            Source::Range(low, high) => Members::Range {
                next: low.value(slots)?,
                last: high.as_ref().map(|high| high.value(slots)).transpose()?,
            },
            Source::Squares => Members::Squares { root: N::default() },
            Source::Primes => Members::Primes { index: 0 },
            Source::Fibonacci => Members::Fibonacci(N::default(), one),
            Source::Powers(base) => match base.value(slots)? {
                base if base.sign().is_lt() => return Err(Halt::Fault(Fault::Base)),
                base if base <= one => Members::Range {
                    next: one.clone(),
                    last: Some(one),
                },
                base => Members::Powers { last: None, base },
            },
            Source::Divisors(whole) => Members::Listed(divisors(&whole.value(slots)?)?.into_iter()),
            Source::Digits(number, base) => {
                Members::Listed(digits(number.value(slots)?, &base.value(slots)?)?.into_iter())
            }
        })
    }

    pub fn contains(&self, x: &N, slots: &[N]) -> Flow<bool> {
        let exactly =
            |item: Item| value::contains(&item, &x.to_int(), &|_| None).map_err(Halt::Fault);
        match self {
            Source::Value(value) => Ok(*x == value.value(slots)?),
            Source::Range(low, high) => {
                let (low, high) = (
                    low.value(slots)?,
                    high.as_ref().map(|high| high.value(slots)).transpose()?,
                );
                Ok(low <= *x && high.is_none_or(|high| *x <= high))
            }
            Source::Squares => exactly(Item::Squares),
            Source::Primes => {
                Ok(x.sign().is_gt() && is_prime(x.to_int().try_into().map_err(|_| Halt::Beyond)?))
            }
            Source::Fibonacci => exactly(Item::Fibonacci),
            Source::Powers(base) => exactly(Item::Powers(Expr::Int(base.value(slots)?.to_int()))),
            Source::Digits(number, base) => {
                Ok(digits(number.value(slots)?, &base.value(slots)?)?.contains(x))
            }
            Source::Divisors(whole) => {
                let whole = whole.value(slots)?;
                Ok(x.sign().is_gt()
                    && whole.sign().is_gt()
                    && whole.apply(Op::Mod, x)?.sign().is_eq())
            }
        }
    }
}

impl<N: Number> Members<N> {
    /// `known_primes` is a cache that grows as needed.
    #[inline(always)]
    pub fn next(&mut self, known_primes: &mut Vec<u32>) -> Flow<Option<N>> {
        Ok(Some(match self {
            Members::Listed(rest) => return Ok(rest.next()),
            Members::Range {
                next,
                last: Some(last),
            } if *next > *last => return Ok(None),
            Members::Range { next, .. } => std::mem::replace(next, next.offset(1)?),
            Members::Squares { root } => {
                *root = root.offset(1)?;
                root.times(root)?
            }
            Members::Primes { index } => {
                if *index == known_primes.len() {
                    more_primes(known_primes)?;
                }
                *index += 1;
                i64::from(known_primes[*index - 1]).into()
            }
            Members::Fibonacci(a, b) => {
                *a = std::mem::replace(b, a.plus(b)?);
                b.clone()
            }
            Members::Powers { last, base } => last
                .insert(
                    last.as_ref()
                        .map_or(Ok(1.into()), |last| last.times(base))?,
                )
                .clone(),
        }))
    }

    pub fn is_endless(&self) -> bool {
        !matches!(
            self,
            Members::Listed(_) | Members::Range { last: Some(_), .. }
        )
    }

    /// Whether so many members are left that a cut-off is worth looking for.
    pub fn is_long(&self) -> bool {
        match self {
            Members::Range {
                next,
                last: Some(last),
            } => next.offset(256).is_ok_and(|soon| soon < *last),
            other => other.is_endless(),
        }
    }
}

/// Adds the primes of the next segment, so that a sieve's memory does not grow with their size.
#[cold]
fn more_primes(known: &mut Vec<u32>) -> Flow {
    let Some(&last) = known.last() else {
        known.extend((2..1 << 9).filter(|&n| int::is_prime(n)));
        return Ok(());
    };
    (u64::from(last) < MAX_PRIME)
        .then_some(())
        .ok_or(Halt::Beyond)?;
    // Place i stands for the odd number `first + 2 * i`.
    let (first, mut composite) = (last as usize + 2, vec![false; 1 << 15]);
    let end = first + 2 * composite.len();
    for prime in known[1..]
        .iter()
        .map(|&prime| prime as usize)
        .take_while(|prime| prime * prime < end)
    {
        let multiple = (first.div_ceil(prime) | 1) * prime;
        composite
            .iter_mut()
            .skip((multiple - first) / 2)
            .step_by(prime)
            .for_each(|place| *place = true);
    }
    known.extend(
        (0..composite.len())
            .filter(|&i| !composite[i])
            .map(|i| (first + 2 * i) as u32),
    );
    Ok(())
}

fn digits<N: Number>(mut number: N, base: &N) -> Flow<Vec<N>> {
    if number.to_i64().is_none() || *base < N::from(2) || number.sign().is_le() {
        let digits = value::digits_of(&number.to_int(), &base.to_int()).map_err(Halt::Fault)?;
        return digits.iter().map(N::from_int).collect();
    }
    let mut digits = Vec::with_capacity(20);
    while number.sign().is_gt() {
        digits.push(number.apply(Op::Mod, base)?);
        number = number.apply(Op::Div, base)?;
    }
    digits.sort_unstable();
    digits.dedup();
    Ok(digits)
}

/// A number past 64 bits is factored if its small primes bring it below that.
pub fn divisors<N: Number>(whole: &N) -> Flow<Vec<N>> {
    if whole.sign().is_le() {
        return Ok(Vec::new());
    }
    let (mut rest, mut factors) = (whole.clone(), Vec::new());
    for trial in 2..1 << 12 {
        if rest.to_i64().is_some() {
            break;
        }
        let mut count = 0;
        while rest.apply(Op::Mod, &trial.into())?.sign().is_eq() {
            (rest, count) = (rest.apply(Op::Div, &trial.into())?, count + 1);
        }
        factors.push((trial as u64, count));
    }
    let large = prime_factors(rest.to_i64().ok_or(Halt::Beyond)? as u64);
    factors.extend(large.chunk_by(u64::eq).map(|same| (same[0], same.len())));
    let count = factors
        .iter()
        .fold(1usize, |all, (_, count)| all.saturating_mul(count + 1));
    if count.saturating_mul(1 + int::bits(&whole.to_int()) / 256) > MAX_DIVISORS {
        return Err(Halt::Beyond);
    }
    let mut all = Vec::with_capacity(count);
    all.push(N::from(1));
    for (prime, count) in factors {
        for index in 0..all.len() * count {
            all.push(all[index].times(&(prime as i64).into())?);
        }
    }
    all.sort_unstable();
    Ok(all)
}
