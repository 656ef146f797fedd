//! The members of sets, in ascending order.

use crate::number::{Flow, Halt, Number};
use crate::primes::{is_prime, prime_factors};
use crate::term::Term;
use lastmove_check::{Expr, Fault, Item, Op, int, value};

/// The divisors of a number are all in memory at once. This bounds how many, with long ones counted more than once.
const MAX_DIVISORS: usize = 1 << 22;
/// Primes are listed up to here, so that they fit 32 bits.
const MAX_PRIME: u64 = 1 << 31;
/// The odd numbers in one segment of the sieve. At a byte each, they fit the fastest cache.
const SEGMENT: usize = 1 << 15;
/// Primes below this are found without a sieve. Its square is beyond the first segment, so they are enough to sieve that.
const UNSIEVED: u32 = 1 << 9;
/// A number past 64 bits is divided by each number below this. Each division is a long one, so they are few.
const TRIAL_LIMIT: i64 = 1 << 12;
/// With fewer members left, going through them is cheaper than the interval arithmetic for a cut-off.
const LONG_RANGE: i64 = 256;

/// An item of a set, compiled.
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

/// How far a walk through the members of an item has got.
pub enum Members<N> {
    Listed(std::vec::IntoIter<N>),
    Range { next: N, last: Option<N> },
    Squares { root: N },
    Primes { index: usize },
    Fibonacci(N, N),
    Powers { last: Option<N>, base: N },
}

impl<N: Number> Source<N> {
    /// Starts a walk through the members, for these values of the names.
    #[inline]
    pub fn members(&self, slots: &[N]) -> Flow<Members<N>> {
        let one = N::from(1);
        Ok(match self {
            Source::Value(value) => {
                let value = value.value(slots)?;
                Members::Range {
                    next: value.clone(),
                    last: Some(value),
                }
            }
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

    /// The members that divide a positive number. They are found by factoring it.
    pub fn members_dividing(&self, whole: &N, slots: &[N]) -> Flow<Members<N>> {
        let mut members = Vec::new();
        for divisor in divisors(whole)? {
            if self.contains(&divisor, slots)? {
                members.push(divisor);
            }
        }
        Ok(Members::Listed(members.into_iter()))
    }

    pub fn contains(&self, candidate: &N, slots: &[N]) -> Flow<bool> {
        let exactly = |item: Item| {
            value::contains(&item, &candidate.to_int(), &|_| None).map_err(Halt::Fault)
        };
        match self {
            Source::Value(value) => Ok(*candidate == value.value(slots)?),
            Source::Range(low, high) => {
                let low = low.value(slots)?;
                let high = high.as_ref().map(|high| high.value(slots)).transpose()?;
                Ok(low <= *candidate && high.is_none_or(|high| *candidate <= high))
            }
            Source::Squares => exactly(Item::Squares),
            Source::Primes => Ok(candidate.sign().is_gt()
                && is_prime(candidate.to_int().try_into().map_err(|_| Halt::Beyond)?)),
            Source::Fibonacci => exactly(Item::Fibonacci),
            Source::Powers(base) => exactly(Item::Powers(Expr::Int(base.value(slots)?.to_int()))),
            Source::Digits(number, base) => {
                Ok(digits(number.value(slots)?, &base.value(slots)?)?.contains(candidate))
            }
            Source::Divisors(whole) => {
                let whole = whole.value(slots)?;
                Ok(candidate.sign().is_gt()
                    && whole.sign().is_gt()
                    && whole.apply(Op::Mod, candidate)?.sign().is_eq())
            }
        }
    }
}

impl<N: Number> Members<N> {
    /// The next member, if there is one. `known_primes` is a cache that grows as needed.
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
            Members::Powers { last, base } => {
                let power = match last {
                    Some(last) => last.times(base)?,
                    None => N::from(1),
                };
                *last = Some(power.clone());
                power
            }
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
            } => next.offset(LONG_RANGE).is_ok_and(|soon| soon < *last),
            other => other.is_endless(),
        }
    }
}

/// Adds the primes of the next segment, so that a sieve's memory does not grow with their size.
#[cold]
fn more_primes(known: &mut Vec<u32>) -> Flow {
    let Some(&last) = known.last() else {
        known.extend((2..UNSIEVED).filter(|&n| int::is_prime(n)));
        return Ok(());
    };
    if u64::from(last) >= MAX_PRIME {
        return Err(Halt::Beyond);
    }
    // Place i stands for the odd number `first + 2 * i`.
    let first = last as usize + 2;
    let mut composite = vec![false; SEGMENT];
    let end = first + 2 * composite.len();
    for prime in known[1..]
        .iter()
        .map(|&prime| prime as usize)
        .take_while(|prime| prime * prime < end)
    {
        let multiple = (first.div_ceil(prime) | 1) * prime;
        for place in ((multiple - first) / 2..SEGMENT).step_by(prime) {
            composite[place] = true;
        }
    }
    known.extend(
        (0..composite.len())
            .filter(|&i| !composite[i])
            .map(|i| (first + 2 * i) as u32),
    );
    Ok(())
}

/// The different digits of a number, ascending.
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

/// The divisors of a number, ascending. One that is not positive has none.
fn divisors<N: Number>(whole: &N) -> Flow<Vec<N>> {
    if whole.sign().is_le() {
        return Ok(Vec::new());
    }
    let factors = factorise(whole)?;
    let count = factors.iter().fold(1usize, |count, (_, exponent)| {
        count.saturating_mul(exponent + 1)
    });
    if count.saturating_mul(1 + int::bits(&whole.to_int()) / 256) > MAX_DIVISORS {
        return Err(Halt::Beyond);
    }
    let mut divisors = Vec::with_capacity(count);
    divisors.push(N::from(1));
    for (prime, exponent) in factors {
        for index in 0..divisors.len() * exponent {
            divisors.push(divisors[index].times(&(prime as i64).into())?);
        }
    }
    divisors.sort_unstable();
    Ok(divisors)
}

/// The factors of a positive number with their exponents, of which some may be 0. A number past 64 bits is factored if
/// its small primes bring it below that.
fn factorise<N: Number>(whole: &N) -> Flow<Vec<(u64, usize)>> {
    let mut rest = whole.clone();
    let mut factors = Vec::new();
    for trial in 2..TRIAL_LIMIT {
        if rest.to_i64().is_some() {
            break;
        }
        let mut exponent = 0;
        while rest.apply(Op::Mod, &trial.into())?.sign().is_eq() {
            rest = rest.apply(Op::Div, &trial.into())?;
            exponent += 1;
        }
        factors.push((trial as u64, exponent));
    }
    let large = prime_factors(rest.to_i64().ok_or(Halt::Beyond)? as u64);
    factors.extend(large.chunk_by(u64::eq).map(|same| (same[0], same.len())));
    Ok(factors)
}
