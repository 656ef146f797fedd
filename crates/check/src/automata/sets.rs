//! Particular sets and functions: periodic sets, functions of digits, and the named sets with their bounds.

use super::Result;
use super::dfa::{Dfa, Track};
use super::space::{Bound, Space};
use crate::cycle::Cycle;
use crate::digits::Digits;
use crate::game::{Expr, Item, Linear, Relation::*, value::contains};
use crate::int::Int;
use crate::limits::{require, unproved};

/// A set that is not automatic is bounded by its members below this, and by its residues from here on.
const LISTED: u64 = 32;

impl Space<'_> {
    /// Reducing by a cycle respects sums and products, so it may be done digit by digit.
    pub fn periodic(&self, track: Track, cycle: Cycle, holds: impl Fn(u64) -> bool) -> Result<Dfa> {
        self.meter.room(cycle.end(), 1 << 10)?;
        let reduce = |x: i64| cycle.reduce(&x.into()) as i64;
        let step = |&read: &(i64, i64), d: &[i64]| {
            Some(self.digits.push(read, d[0])).map(|(u, v)| (reduce(u), reduce(v)))
        };
        self.machine(&[track], (0, 0), step, |(u, v)| holds(reduce(u + v) as u64))
    }

    /// A 1 followed by a multiple of `zeros` zeros.
    fn one_then_zeros(&self, track: Track, zeros: usize) -> Result<Dfa> {
        let step = |seen: &Option<usize>, d: &[i64]| match (seen, d[0]) {
            (_, 0) => Some(seen.map(|seen| (seen + 1) % zeros)),
            (None, 1) => Some(Some(0)),
            _ => None,
        };
        self.machine(&[track], None, step, |seen| *seen == Some(0))
    }

    pub(super) fn xor(&self, a: Track, b: Track, out: Track) -> Result<Dfa> {
        require(
            self.digits == Digits::Base(2),
            "XOR is automatic in base 2 only",
        )?;
        self.machine(
            &[a, b, out],
            (),
            |_, d| (d[0] ^ d[1] == d[2]).then_some(()),
            |_| true,
        )
    }

    /// `squares`, `primes`, `fibonacci`, or the powers of a constant, on track 0.
    pub(super) fn named_set(&self, item: &Item, bound: Bound) -> Result<Dfa> {
        let base = if let Item::Powers(base) = item {
            base.constant().filter(|&base| *base >= Int::ZERO)
        } else {
            Some(&Int::ZERO)
        };
        let base = base.ok_or_else(|| unproved("only the powers of a constant can be bounded"))?;
        match (item, self.digits.zeros_in(base)) {
            (Item::Fibonacci, _) if self.digits == Digits::Zeckendorf => {
                return self.one_then_zeros(0, 1);
            }
            (_, Some(zeros)) => return self.one_then_zeros(0, zeros),
            _ => require(
                bound != Bound::Exact,
                &format!("{item} is not automatic in {}", self.digits),
            )?,
        }
        let member = |x: u64| contains(item, &x.into(), &|_: &Expr| None) == Ok(true);
        let beyond = |x: u64| x >= LISTED && bound == Bound::Upper;
        let mut set = self.periodic(
            0,
            Cycle {
                period: 1,
                preperiod: LISTED,
            },
            |x| beyond(x) || (x < LISTED && member(x)),
        )?;
        let moduli: &[u64] = if self.digits == Digits::Zeckendorf {
            &[2, 3]
        } else {
            &[8, 3, 5]
        };
        for &period in moduli.iter().filter(|_| bound == Bound::Upper) {
            let possible = |x: u64| match item {
                Item::Primes => member(x) || crate::int::gcd(&x.into(), &period.into()).is_one(),
                Item::Squares => (0..period).any(|root| root * root % period == x % period),
                Item::Powers(_) => (0..=period as usize).any(|exponent| {
                    (base % Int::from(period)).pow(exponent) % Int::from(period)
                        == Int::from(x % period)
                }),
                _ => true,
            };
            set = self.and(
                &set,
                &self.periodic(
                    0,
                    Cycle {
                        period,
                        preperiod: LISTED,
                    },
                    |x| x < LISTED || possible(x),
                )?,
            )?;
        }
        Ok(set)
    }

    /// Bounds on "track 0 divides track 1, and both are positive".
    pub(super) fn divides(&self, bound: Bound) -> Result<Dfa> {
        let (part, whole, one) = (Space::form(0), Space::form(1), Linear::number(1));
        let multiple = |track, period| {
            self.periodic(
                track,
                Cycle {
                    period,
                    preperiod: 0,
                },
                |x| x == 0,
            )
        };
        // In base 2, tracks 2 and 3 are the largest powers of two that divide them.
        let by_twos = |relation: Dfa| {
            let relation = self.join(2, &relation, &self.lowest_place(0, 2)?)?;
            self.join(3, &relation, &self.lowest_place(1, 3)?)
        };
        let binary = self.digits == Digits::Base(2);
        let set =
            match bound {
                Bound::Exact => return Err(unproved("divisibility is not automatic")),
                Bound::Lower => {
                    let small = (1..=3).map(|c| {
                        self.and(
                            &self.compare(&part, Eq, &Linear::number(c))?,
                            &multiple(1, c)?,
                        )
                    });
                    let large = (1..=3).map(|c| self.compare(&part.times(c), Eq, &whole));
                    self.any(small.chain(large).chain(binary.then(|| {
                        by_twos(self.and(&self.order(0, Eq, 2)?, &self.order(2, Le, 3)?)?)
                    })))?
                }
                Bound::Upper => {
                    let size = self.or(
                        &self.order(0, Eq, 1)?,
                        &self.compare(&part.times(2), Le, &whole)?,
                    );
                    let factors = [2, 3].map(|prime| {
                        self.not(&self.without(&multiple(0, prime)?, &multiple(1, prime)?)?)
                    });
                    let twos = binary.then(|| {
                        by_twos(self.and(
                            &self.order(2, Le, 3)?,
                            &self.or(&self.order(1, Ne, 3)?, &self.order(0, Eq, 2)?)?,
                        )?)
                    });
                    self.every([size].into_iter().chain(factors).chain(twos))?
                }
            };
        self.every([
            Ok(set),
            self.compare(&part, Ge, &one),
            self.compare(&whole, Ge, &one),
        ])
    }
}
