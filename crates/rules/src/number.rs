//! Moves are generated in machine integers until one would overflow, and then again in exact ones.

use lastmove_check::value::apply;
use lastmove_check::{Fault, Int, Op};
use std::fmt::Debug;
use std::hash::Hash;

/// Why the moves of a position were not all generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The receiver has seen enough.
    Done,
    Overflow,
    Fault(Fault),
    /// An endless set that nothing cuts off.
    Unbounded,
    /// Too large to factor, or to list.
    Beyond,
    /// The pace has run out.
    Stopped,
}

pub type Flow<T = ()> = Result<T, Halt>;

/// An integer in which moves are generated: `i64`, whose operations may halt with an overflow, or the exact [`Int`].
pub trait Number: Clone + Debug + Default + Ord + Hash + From<i64> + 'static {
    /// About how many machine steps one operation takes.
    const COST: u64;

    fn from_int(value: &Int) -> Flow<Self>;
    fn to_int(&self) -> Int;
    fn to_i64(&self) -> Option<i64>;
    fn apply(&self, op: Op, other: &Self) -> Flow<Self>;

    #[inline(always)]
    fn plus(&self, other: &Self) -> Flow<Self> {
        self.apply(Op::Add, other)
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Flow<Self> {
        self.apply(Op::Sub, other)
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Flow<Self> {
        self.apply(Op::Mul, other)
    }

    #[inline(always)]
    fn negated(&self) -> Flow<Self> {
        Self::default().minus(self)
    }

    /// This number plus a small one.
    #[inline(always)]
    fn offset(&self, by: i64) -> Flow<Self> {
        self.plus(&by.into())
    }

    /// How it compares with 0.
    #[inline(always)]
    fn sign(&self) -> std::cmp::Ordering {
        self.cmp(&Self::default())
    }
}

pub fn to_ints<N: Number, T: FromIterator<Int>>(numbers: &[N]) -> T {
    numbers.iter().map(N::to_int).collect()
}

impl Number for i64 {
    const COST: u64 = 1;

    fn from_int(value: &Int) -> Flow<i64> {
        i64::try_from(value).map_err(|_| Halt::Overflow)
    }

    fn to_int(&self) -> Int {
        (*self).into()
    }

    #[inline(always)]
    fn to_i64(&self) -> Option<i64> {
        Some(*self)
    }

    #[inline(always)]
    fn apply(&self, op: Op, &b: &i64) -> Flow<i64> {
        let a = *self;
        let result = match op {
            Op::Add => a.checked_add(b),
            Op::Sub => a.checked_sub(b),
            Op::Mul => a.checked_mul(b),
            Op::Div | Op::Mod if b <= 0 => return Err(Halt::Fault(Fault::Divisor)),
            // A shift is much quicker than a division.
            Op::Div if b == 1 || b == 2 => Some(a >> (b - 1)),
            Op::Div => Some(a.div_euclid(b)),
            Op::Mod => Some(a.rem_euclid(b)),
            Op::Pow if b < 0 => return Err(Halt::Fault(Fault::Exponent)),
            // Only these bases have powers that fit with any exponent.
            Op::Pow if b > 63 && (-1..=1).contains(&a) => Some(if b % 2 == 0 { a * a } else { a }),
            Op::Pow => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
            Op::Min => Some(a.min(b)),
            Op::Max => Some(a.max(b)),
            Op::Gcd => num_integer::gcd(a.unsigned_abs(), b.unsigned_abs())
                .try_into()
                .ok(),
            Op::Xor if a < 0 || b < 0 => return Err(Halt::Fault(Fault::NegativeXor)),
            Op::Xor => Some(a ^ b),
        };
        result.ok_or(Halt::Overflow)
    }
}

impl Number for Int {
    const COST: u64 = 32;

    fn from_int(value: &Int) -> Flow<Int> {
        Ok(value.clone())
    }

    fn to_int(&self) -> Int {
        self.clone()
    }

    fn to_i64(&self) -> Option<i64> {
        self.try_into().ok()
    }

    fn apply(&self, op: Op, other: &Int) -> Flow<Int> {
        apply(op, self, other).map_err(Halt::Fault)
    }
}
