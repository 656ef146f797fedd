//! Interval arithmetic: what an expression can be, given what its names can be.
//!
//! A span may be wider than it need be, but it never leaves out a value. So whatever it shows is a fact.

use SpanEnd::{Above, At, Below};
use lastmove_check::value::apply;
use lastmove_check::{Function, Int, Op, int};

/// An end of a span: an integer, or below or above all of them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SpanEnd {
    Below,
    At(Int),
    Above,
}

pub(super) const ZERO: SpanEnd = At(Int::ZERO);
pub(super) const ONE: SpanEnd = At(Int::ONE);

impl SpanEnd {
    fn integer(&self) -> Option<&Int> {
        match self {
            At(value) => Some(value),
            Below | Above => None,
        }
    }
}

/// All the integers from one end to the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub(super) lower: SpanEnd,
    pub(super) upper: SpanEnd,
}

pub const ANY: Span = Span::new(Below, Above);

impl Span {
    pub(super) const fn new(lower: SpanEnd, upper: SpanEnd) -> Span {
        Span { lower, upper }
    }

    /// From `low` to `high`, or without end.
    pub fn between(low: Int, high: Option<Int>) -> Span {
        Span::new(At(low), high.map_or(Above, At))
    }

    pub fn point(value: Int) -> Span {
        Span::new(At(value.clone()), At(value))
    }

    /// From the negative of this size up to it. Without a size, any number.
    pub fn around_zero(size: Option<Int>) -> Span {
        size.map_or(ANY, |size| Span::new(At(-&size), At(size)))
    }

    pub fn low(&self) -> Option<&Int> {
        self.lower.integer()
    }

    pub fn high(&self) -> Option<&Int> {
        self.upper.integer()
    }

    /// How far from 0 a member can be, if both ends are finite.
    pub fn size(&self) -> Option<Int> {
        Some((-self.low()?).max(self.high()?.clone()))
    }

    pub fn is_at_least(&self, least: impl Into<Int>) -> bool {
        self.lower >= At(least.into())
    }

    pub fn is_at_most(&self, most: impl Into<Int>) -> bool {
        self.upper <= At(most.into())
    }

    /// What is left once smaller numbers are ruled out. It is never empty.
    pub fn at_least(&self, least: impl Into<Int>) -> Span {
        let least = At(least.into());
        Span::new(
            self.lower.clone().max(least.clone()),
            self.upper.clone().max(least),
        )
    }

    /// What is left once larger numbers are ruled out. It is never empty.
    pub fn at_most(&self, most: impl Into<Int>) -> Span {
        let most = At(most.into());
        Span::new(
            self.lower.clone().min(most.clone()),
            self.upper.clone().min(most),
        )
    }

    /// From its low end to the high end of the other.
    pub fn up_to(&self, other: &Span) -> Span {
        Span::new(self.lower.clone(), other.upper.clone())
    }

    /// The least span that holds both.
    pub fn hull(&self, other: &Span) -> Span {
        Span::new(
            self.lower.clone().min(other.lower.clone()),
            self.upper.clone().max(other.upper.clone()),
        )
    }

    /// Its only member, if it has just one.
    pub(super) fn exact(&self) -> Option<&Int> {
        if self.lower == self.upper {
            self.low()
        } else {
            None
        }
    }

    pub(super) fn negated(self) -> Span {
        let flip = |end| times(&end, &At(Int::NEG_ONE));
        Span::new(flip(self.upper), flip(self.lower))
    }
}

/// The product of two ends. Zero times an infinite end is zero.
fn times(a: &SpanEnd, b: &SpanEnd) -> SpanEnd {
    match (a, b) {
        (At(a), At(b)) => At(a * b),
        _ if *a == ZERO || *b == ZERO => ZERO,
        _ if (*a < ZERO) == (*b < ZERO) => Above,
        _ => Below,
    }
}

/// `a op b` where both are finite and it has a value, else `otherwise`.
pub(super) fn finite(op: Op, a: &SpanEnd, b: &SpanEnd, otherwise: SpanEnd) -> SpanEnd {
    if let (At(a), At(b)) = (a, b) {
        apply(op, a, b).map_or(otherwise, At)
    } else {
        otherwise
    }
}

/// A span that holds `a op b` for all members of the two spans for which it has a value.
pub fn combine(op: Op, a: Span, b: Span) -> Span {
    if let Some((a, b)) = a.exact().zip(b.exact()) {
        return apply(op, a, b).map_or(ANY, Span::point);
    }
    match op {
        Op::Add => Span::new(
            finite(op, &a.lower, &b.lower, Below),
            finite(op, &a.upper, &b.upper, Above),
        ),
        Op::Sub => combine(Op::Add, a, b.negated()),
        Op::Mul => product(&a, &b),
        Op::Div if b.lower >= ONE => quotient(&a, &b),
        Op::Mod if b.lower >= ONE => remainder(a, &b),
        Op::Pow if a.lower >= ZERO && b.lower >= ZERO => power(&a, b),
        Op::Pow if b.lower >= ZERO => {
            let sizes = combine(op, Span::between(Int::ZERO, a.size()), b);
            Span::around_zero(sizes.high().map(|size| size.clone().max(Int::ONE)))
        }
        Op::Min => Span::new(a.lower.min(b.lower), a.upper.min(b.upper)),
        Op::Max => Span::new(a.lower.max(b.lower), a.upper.max(b.upper)),
        Op::Gcd => gcd(a, b),
        Op::Xor if a.lower >= ZERO && b.lower >= ZERO => xor(&a, &b),
        _ => ANY,
    }
}

/// The span of `a * b`, which lies between the products of their ends.
fn product(a: &Span, b: &Span) -> Span {
    let mut corners = [
        times(&a.lower, &b.lower),
        times(&a.lower, &b.upper),
        times(&a.upper, &b.lower),
        times(&a.upper, &b.upper),
    ];
    corners.sort();
    let [lower, _, _, upper] = corners;
    if lower
        .integer()
        .is_some_and(|low| int::bits(low) > int::MAX_BITS)
    {
        return ANY;
    }
    Span { lower, upper }
}

/// The span of `a / b` rounded down, for a positive b.
fn quotient(a: &Span, b: &Span) -> Span {
    let lower = if a.lower >= ZERO {
        finite(Op::Div, &a.lower, &b.upper, ZERO)
    } else {
        finite(Op::Div, &a.lower, &b.lower, Below)
    };
    let upper = if a.upper >= ZERO {
        finite(Op::Div, &a.upper, &b.lower, Above)
    } else {
        At(Int::NEG_ONE)
    };
    Span { lower, upper }
}

/// The span of `a % b`, for a positive b.
fn remainder(a: Span, b: &Span) -> Span {
    let is_natural = a.lower >= ZERO;
    if is_natural && a.upper < b.lower {
        return a;
    }
    let below_divisor = finite(Op::Sub, &b.upper, &ONE, Above);
    let upper = if is_natural {
        below_divisor.min(a.upper)
    } else {
        below_divisor
    };
    Span::new(ZERO, upper)
}

/// The span of a power, where neither the base nor the exponent is negative.
fn power(base: &Span, exponent: Span) -> Span {
    // A lower bound need not be tight, and a smaller exponent keeps it within the limit on integers.
    let room = base
        .low()
        .map_or(0, |base| int::MAX_BITS / 4 / int::bits(base).max(1));
    let safe_exponent = exponent.lower.min(At(room.max(1).into()));
    let lower = if base.lower == ZERO {
        ZERO
    } else {
        finite(Op::Pow, &base.lower, &safe_exponent, ONE)
    };
    let upper = if base.upper <= ONE {
        ONE
    } else {
        finite(Op::Pow, &base.upper, &exponent.upper, Above)
    };
    Span { lower, upper }
}

/// The span of `gcd(a, b)`. That is at most each positive argument, and at most the larger size.
fn gcd(a: Span, b: Span) -> Span {
    let larger_size = a.size().zip(b.size()).map_or(Above, |(a, b)| At(a.max(b)));
    let positive = [a, b].into_iter().filter(|span| span.lower >= ONE);
    let upper = positive.map(|span| span.upper).min().unwrap_or(larger_size);
    Span::new(ZERO, upper)
}

/// The span of `a xor b`, where neither is negative. Flipping the bits of one number changes the other by at most that number.
fn xor(a: &Span, b: &Span) -> Span {
    let a_less_b = finite(Op::Sub, &a.lower, &b.upper, ZERO);
    let b_less_a = finite(Op::Sub, &b.lower, &a.upper, ZERO);
    let lower = a_less_b.max(b_less_a).max(ZERO);
    Span::new(lower, finite(Op::Add, &a.upper, &b.upper, Above))
}

/// As [`combine`], for a function.
pub fn call(function: Function, arguments: Vec<Span>) -> Span {
    if let Some(exact) = arguments
        .iter()
        .map(|span| span.exact().cloned())
        .collect::<Option<Vec<Int>>>()
    {
        return function.apply(&exact).map_or(ANY, Span::point);
    }
    let Span {
        lower: low,
        upper: high,
    } = arguments[0].clone();
    // For a function that never falls as its first argument grows.
    let at = |end: &SpanEnd, otherwise: SpanEnd| {
        let rest = arguments[1..].iter().map(|span| span.exact().cloned());
        let first = end.integer().cloned();
        let all: Option<Vec<Int>> = [first].into_iter().chain(rest).collect();
        all.and_then(|all| function.apply(&all).ok())
            .map_or(otherwise, At)
    };
    match function {
        Function::Abs => {
            let negated = arguments[0].clone().negated();
            Span::new(low.max(negated.lower).max(ZERO), high.max(negated.upper))
        }
        Function::Golden => Span::new(at(&low, Below), at(&high, Above)),
        Function::Isqrt | Function::Highplace | Function::Highfib => {
            Span::new(at(&low, ZERO), at(&high, high.clone().max(ZERO)))
        }
        Function::Zeros => Span::new(ZERO, high.max(ZERO)),
        // No place is worth more than p + 1 times the one before.
        Function::Shift => {
            let most_digits = arguments[1].clone().upper.max(At(Int::ONE));
            Span::new(
                low.max(ZERO),
                times(&times(&high.max(ZERO), &most_digits), &At(2.into())),
            )
        }
        Function::Lowplace
        | Function::Lowfib
        | Function::Lowterm
        | Function::Digitsum
        | Function::Fibterms => Span::new(At((low > ZERO).into()), high.max(ZERO)),
        // Ones in all places up to the highest digit add up to less than twice that place.
        Function::Uneven | Function::UnevenIn => {
            let largest = arguments
                .into_iter()
                .map(|span| span.upper)
                .max()
                .unwrap_or(Above);
            Span::new(ZERO, times(&largest, &At(2.into())).max(ZERO))
        }
        Function::Pick => arguments
            .into_iter()
            .skip(1)
            .reduce(|a, b| a.hull(&b))
            .unwrap_or(ANY),
    }
}
