//! Interval arithmetic: what an expression can be, given what its names can be.
//!
//! A span may be wider than it need be, but it never leaves out a value. So whatever it shows is a fact.

use SpanEnd::{Above, At, Below};
use lastmove_check::value::apply;
use lastmove_check::{Function, Int, Op, int};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SpanEnd {
    Below,
    At(Int),
    Above,
}

pub(super) const ZERO: SpanEnd = At(Int::ZERO);

/// All the integers from the first end to the second.
#[derive(Clone, Debug, PartialEq)]
pub struct Span(pub(super) SpanEnd, pub(super) SpanEnd);

pub const ANY: Span = Span(Below, Above);

impl Span {
    pub fn between(low: Int, high: Option<Int>) -> Span {
        Span(At(low), high.map_or(Above, At))
    }

    pub fn point(value: Int) -> Span {
        Span(At(value.clone()), At(value))
    }

    /// From the negative of this size up to it. Without a size, any number.
    pub fn around_zero(size: Option<Int>) -> Span {
        size.map_or(ANY, |size| Span(At(-&size), At(size)))
    }

    pub fn low(&self) -> Option<&Int> {
        if let At(low) = &self.0 {
            Some(low)
        } else {
            None
        }
    }

    pub fn high(&self) -> Option<&Int> {
        if let At(high) = &self.1 {
            Some(high)
        } else {
            None
        }
    }

    /// How far from 0 a member can be, if both ends are finite.
    pub fn size(&self) -> Option<Int> {
        Some((-self.low()?).max(self.high()?.clone()))
    }

    pub fn is_at_least(&self, least: impl Into<Int>) -> bool {
        self.0 >= At(least.into())
    }

    pub fn is_at_most(&self, most: impl Into<Int>) -> bool {
        self.1 <= At(most.into())
    }

    /// What is left once smaller numbers are ruled out. It is never empty.
    pub fn at_least(&self, least: impl Into<Int>) -> Span {
        let least = At(least.into());
        Span(self.0.clone().max(least.clone()), self.1.clone().max(least))
    }

    /// What is left once larger numbers are ruled out. It is never empty.
    pub fn at_most(&self, most: impl Into<Int>) -> Span {
        let most = At(most.into());
        Span(self.0.clone().min(most.clone()), self.1.clone().min(most))
    }

    /// From its low end to the high end of the other.
    pub fn up_to(&self, other: &Span) -> Span {
        Span(self.0.clone(), other.1.clone())
    }

    /// The least span that holds both.
    pub fn hull(&self, other: &Span) -> Span {
        Span(
            self.0.clone().min(other.0.clone()),
            self.1.clone().max(other.1.clone()),
        )
    }

    pub(super) fn exact(&self) -> Option<&Int> {
        if let Span(At(low), At(high)) = self
            && low == high
        {
            Some(low)
        } else {
            None
        }
    }

    pub(super) fn negated(self) -> Span {
        let flip = |end| times(&end, &At(Int::NEG_ONE));
        Span(flip(self.1), flip(self.0))
    }
}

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

/// Holds `a op b` for all members of the two spans for which it has a value.
pub fn combine(op: Op, a: Span, b: Span) -> Span {
    if let Some((a, b)) = a.exact().zip(b.exact()) {
        return apply(op, a, b).map_or(ANY, Span::point);
    }
    let one = At(Int::ONE);
    match op {
        Op::Add => Span(finite(op, &a.0, &b.0, Below), finite(op, &a.1, &b.1, Above)),
        Op::Sub => combine(Op::Add, a, b.negated()),
        Op::Mul => {
            let mut corners = [
                times(&a.0, &b.0),
                times(&a.0, &b.1),
                times(&a.1, &b.0),
                times(&a.1, &b.1),
            ];
            corners.sort();
            let [low, _, _, high] = corners;
            if matches!(&low, At(low) if int::bits(low) > int::MAX_BITS) {
                ANY
            } else {
                Span(low, high)
            }
        }
        Op::Div if b.0 >= one => Span(
            if a.0 >= ZERO {
                finite(op, &a.0, &b.1, ZERO)
            } else {
                finite(op, &a.0, &b.0, Below)
            },
            if a.1 >= ZERO {
                finite(op, &a.1, &b.0, Above)
            } else {
                At(Int::NEG_ONE)
            },
        ),
        Op::Mod if b.0 >= one && a.0 >= ZERO && a.1 < b.0 => a,
        Op::Mod if b.0 >= one => Span(
            ZERO,
            finite(Op::Sub, &b.1, &one, Above).min(if a.0 >= ZERO { a.1 } else { Above }),
        ),
        Op::Pow if a.0 >= ZERO && b.0 >= ZERO => {
            // A lower bound need not be tight, and a smaller exponent keeps it within the limit on integers.
            let room = if let At(base) = &a.0 {
                int::MAX_BITS / 4 / int::bits(base).max(1)
            } else {
                0
            };
            let low = if a.0 == ZERO {
                ZERO
            } else {
                finite(op, &a.0, &b.0.min(At(room.max(1).into())), one.clone())
            };
            Span(
                low,
                if a.1 <= one {
                    one
                } else {
                    finite(op, &a.1, &b.1, Above)
                },
            )
        }
        Op::Pow if b.0 >= ZERO => {
            let sizes = combine(op, Span::between(Int::ZERO, a.size()), b);
            Span::around_zero(sizes.high().map(|size| size.clone().max(Int::ONE)))
        }
        Op::Min => Span(a.0.min(b.0), a.1.min(b.1)),
        Op::Max => Span(a.0.max(b.0), a.1.max(b.1)),
        Op::Gcd => {
            let larger = a.size().zip(b.size()).map_or(Above, |(a, b)| At(a.max(b)));
            Span(
                ZERO,
                [a, b]
                    .into_iter()
                    .filter(|x| x.0 >= one)
                    .map(|x| x.1)
                    .min()
                    .unwrap_or(larger),
            )
        }
        // Flipping the bits of one number changes the other by at most that number.
        Op::Xor if a.0 >= ZERO && b.0 >= ZERO => {
            let low = finite(Op::Sub, &a.0, &b.1, ZERO)
                .max(finite(Op::Sub, &b.0, &a.1, ZERO))
                .max(ZERO);
            Span(low, finite(Op::Add, &a.1, &b.1, Above))
        }
        _ => ANY,
    }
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
    let Span(low, high) = arguments[0].clone();
    // For a function that never falls as its first argument grows.
    let at = |end: &SpanEnd, otherwise: SpanEnd| {
        let rest = arguments[1..].iter().map(|span| span.exact().cloned());
        let first = if let At(x) = end {
            Some(x.clone())
        } else {
            None
        };
        let all: Option<Vec<Int>> = [first].into_iter().chain(rest).collect();
        all.and_then(|all| function.apply(&all).ok())
            .map_or(otherwise, At)
    };
    match function {
        Function::Abs => {
            let Span(least, most) = arguments[0].clone().negated();
            Span(low.max(least).max(ZERO), high.max(most))
        }
        Function::Golden => Span(at(&low, Below), at(&high, Above)),
        Function::Isqrt | Function::Highplace | Function::Highfib => {
            Span(at(&low, ZERO), at(&high, high.clone().max(ZERO)))
        }
        Function::Lowplace | Function::Lowfib | Function::Digitsum | Function::Fibterms => {
            Span(At((low > ZERO).into()), high.max(ZERO))
        }
        // Ones in all places up to the highest digit add up to less than twice that place.
        Function::Uneven | Function::UnevenIn => {
            let largest = arguments
                .into_iter()
                .map(|span| span.1)
                .max()
                .unwrap_or(Above);
            Span(ZERO, times(&largest, &At(2.into())).max(ZERO))
        }
        Function::Pick => arguments
            .into_iter()
            .skip(1)
            .reduce(|a, b| a.hull(&b))
            .unwrap_or(ANY),
    }
}
