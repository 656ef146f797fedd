//! Evaluates expressions and conditions for many consecutive values of one name at once, in 32-bit integers.
//!
//! Everything is evaluated for every value, even behind a condition that fails. Intervals show beforehand that nothing
//! overflows or has a fault. Where they do not, there is no result, and the caller goes one value at a time.

use crate::compile::{Slots, Test};
use crate::primes::prime_factors;
use crate::term::Term;
use lastmove_check::{Cond, Expr, Op, Relation};
use lastmove_kernels::Backend;
use std::ops::RangeInclusive;

/// The most values at a time.
pub const BATCH: usize = 512;

/// A node of the program. Its column holds numbers, or for a condition 0 and -1.
#[derive(Clone, Copy, PartialEq)]
pub struct Vertex(usize);

enum Operation {
    Counter,
    /// Does not depend on the counter.
    Fixed(Term<i64>),
    FixedTest(Test<i64>),
    /// Has no loop of its own here, and is evaluated value by value.
    Each(Term<i64>),
    EachTest(Test<i64>),
    Binary(Op, Vertex, Vertex),
    Compare(Relation, Vertex, Vertex),
    Both(Vertex, Vertex),
    Not(Vertex),
}

/// What a column lies between, and whether it goes up by one from each place to the next.
#[derive(Clone, Copy, Default, PartialEq)]
struct Extent {
    low: i64,
    high: i64,
    rises: bool,
}

const TRUTH: Extent = Extent {
    low: -1,
    high: 0,
    rises: false,
};

impl Extent {
    fn of(ends: impl IntoIterator<Item = i64> + Clone) -> Option<Extent> {
        let (low, high) = (ends.clone().into_iter().min()?, ends.into_iter().max()?);
        (low > i32::MIN.into() && high <= i32::MAX.into()).then_some(Extent {
            low,
            high,
            rises: false,
        })
    }

    fn fixed(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low as i32)
    }
}

impl Operation {
    /// The value of the whole column, if the extents of the earlier ones show that it has only one. `None` is a fault.
    fn level(&self, slots: &[i64], extents: &[Extent]) -> Option<Option<i64>> {
        let fixed = |node: &Vertex| extents[node.0].fixed().map(i64::from);
        Some(match self {
            Operation::Fixed(term) => Some(term.value(slots).ok()?),
            Operation::FixedTest(test) => Some(-i64::from(test.holds(slots).ok()?)),
            Operation::Compare(relation, a, b) => {
                let (a, b) = (extents[a.0], extents[b.0]);
                (a.high < b.low || b.high < a.low)
                    .then(|| -i64::from(relation.holds(&a.low, &b.low)))
            }
            Operation::Both(a, b) => fixed(a).zip(fixed(b)).map(|(a, b)| a & b),
            Operation::Not(a) => fixed(a).map(|a| !a),
            Operation::Counter
            | Operation::Each(_)
            | Operation::EachTest(_)
            | Operation::Binary(..) => None,
        })
    }
}

pub struct Columns {
    slots: Slots,
    counter: usize,
    operations: Vec<Operation>,
    known: Vec<(Expr, Vertex)>,
    /// Made when they are first needed.
    columns: Vec<[i32; BATCH]>,
    extents: Vec<Extent>,
    /// Whether a whole column holds the one value of its extent. It need not be filled with that again.
    is_level: Vec<bool>,
    count: usize,
}

impl Columns {
    /// The name in the slot `counter` runs.
    pub fn new(slots: Slots, counter: usize) -> Columns {
        let (operations, known, columns, extents, is_level) = Default::default();
        Columns {
            slots,
            counter,
            operations,
            known,
            columns,
            extents,
            is_level,
            count: 0,
        }
    }

    /// How many operations each value takes.
    pub fn size(&self) -> usize {
        self.operations.len()
    }

    /// Whether nothing is evaluated value by value.
    pub fn is_vectorised(&self) -> bool {
        !self
            .operations
            .iter()
            .any(|operation| matches!(operation, Operation::Each(_) | Operation::EachTest(_)))
    }

    fn add(&mut self, operation: Operation) -> Vertex {
        self.operations.push(operation);
        Vertex(self.operations.len() - 1)
    }

    fn is_fixed(&self, expr: &Expr) -> bool {
        !expr.mentions(&self.slots.0[self.counter])
    }

    pub fn expr(&mut self, expr: &Expr) -> Vertex {
        if let Some((_, node)) = self.known.iter().find(|(known, _)| known == expr) {
            return *node;
        }
        let operation = match expr {
            _ if self.is_fixed(expr) => Operation::Fixed(self.slots.term(expr)),
            Expr::Name(_) => Operation::Counter,
            Expr::Neg(a) => Operation::Binary(Op::Sub, self.expr(&Expr::int(0)), self.expr(a)),
            Expr::Binary(op, a, b) if *op != Op::Pow => {
                Operation::Binary(*op, self.expr(a), self.expr(b))
            }
            _ => Operation::Each(self.slots.term(expr)),
        };
        let node = self.add(operation);
        self.known.push((expr.clone(), node));
        node
    }

    pub fn cond(&mut self, cond: &Cond) -> Vertex {
        match cond {
            _ if cond.exprs().into_iter().all(|expr| self.is_fixed(expr)) => {
                self.add(Operation::FixedTest(self.slots.test(cond)))
            }
            Cond::Compare(_, rest) => {
                let link = |(left, (relation, right)): (&Expr, &(Relation, Expr))| {
                    let compare = Operation::Compare(*relation, self.expr(left), self.expr(right));
                    self.add(compare)
                };
                let links: Vec<Vertex> = cond.exprs().into_iter().zip(rest).map(link).collect();
                self.both(links)
            }
            Cond::In(..) => self.add(Operation::EachTest(self.slots.test(cond))),
            Cond::Not(inner) => {
                let inner = self.cond(inner);
                self.add(Operation::Not(inner))
            }
            Cond::And(parts) => self.all(parts),
            Cond::Or(parts) => {
                let none = self.all(&Vec::from_iter(
                    parts.iter().map(|part| Cond::Not(part.clone().into())),
                ));
                self.add(Operation::Not(none))
            }
        }
    }

    pub fn all(&mut self, conds: &[Cond]) -> Vertex {
        let parts: Vec<Vertex> = conds.iter().map(|cond| self.cond(cond)).collect();
        self.both(parts)
    }

    fn both(&mut self, parts: Vec<Vertex>) -> Vertex {
        let all = parts
            .into_iter()
            .reduce(|a, b| self.add(Operation::Both(a, b)));
        all.unwrap_or_else(|| self.expr(&Expr::int(-1)))
    }

    pub fn column(&self, node: Vertex) -> &[i32] {
        &self.columns[node.0][..self.count]
    }

    /// No entry of the column is outside this.
    pub fn bounds(&self, node: Vertex) -> RangeInclusive<i64> {
        self.extents[node.0].low..=self.extents[node.0].high
    }

    /// Fills all columns for `count` values of the counter, from the one in its slot.
    pub fn evaluate(&mut self, slots: &[i64], count: usize, backend: Backend) -> Option<()> {
        let result = backend.compiled(
            #[inline(always)]
            || self.fill(slots, count),
        );
        result.or_else(|| {
            // A column may be half written.
            self.is_level.fill(false);
            None
        })
    }

    #[inline(always)]
    fn fill(&mut self, slots: &[i64], count: usize) -> Option<()> {
        self.is_level.resize(self.operations.len(), false);
        self.columns.resize(self.operations.len(), [0; BATCH]);
        self.extents
            .resize(self.operations.len(), Extent::default());
        self.count = count;
        let counter = Extent {
            rises: true,
            ..Extent::of([
                slots[self.counter],
                slots[self.counter].checked_add(count as i64 - 1)?,
            ])?
        };
        for (at, operation) in self.operations.iter().enumerate() {
            if let Some(value) = operation.level(slots, &self.extents)? {
                let extent = Extent::of([value])?;
                if !self.is_level[at] || self.extents[at] != extent {
                    self.columns[at].fill(value as i32);
                }
                (self.extents[at], self.is_level[at]) = (extent, true);
                continue;
            }
            self.is_level[at] = false;
            let (earlier, rest) = self.columns.split_at_mut(at);
            let (out, operand) = (&mut rest[0][..count], |node: &Vertex| {
                (&earlier[node.0][..count], self.extents[node.0])
            });
            let each = |out: &mut [i32], value: &dyn Fn(&[i64]) -> Option<i64>| {
                let mut slots = slots.to_vec();
                for out in out.iter_mut() {
                    *out = value(&slots)?.try_into().ok()?;
                    slots[self.counter] += 1;
                }
                Extent::of(out.iter().map(|&value| value.into()))
            };
            self.extents[at] = match operation {
                Operation::Counter => {
                    (0..)
                        .zip(out)
                        .for_each(|(offset, out)| *out = (counter.low as i32).wrapping_add(offset));
                    counter
                }
                Operation::Fixed(_) | Operation::FixedTest(_) => unreachable!("they are level"),
                Operation::Each(term) => each(out, &|slots| term.value(slots).ok())?,
                Operation::EachTest(test) => {
                    each(out, &|slots| Some(-i64::from(test.holds(slots).ok()?)))?
                }
                Operation::Binary(op, a, b) => binary(*op, operand(a), operand(b), out)?,
                Operation::Compare(relation, a, b) => {
                    compare(*relation, operand(a).0, operand(b).0, out)
                }
                Operation::Both(a, b) => zip(operand(a).0, operand(b).0, out, |a, b| a & b, TRUTH),
                Operation::Not(a) => zip(operand(a).0, operand(a).0, out, |a, _| !a, TRUTH),
            };
        }
        Some(())
    }
}

/// This is a plain loop because `for_each` is not always inlined, and then misses the backend's instructions.
#[inline(always)]
fn zip(
    a: &[i32],
    b: &[i32],
    out: &mut [i32],
    op: impl Fn(i32, i32) -> i32,
    extent: Extent,
) -> Extent {
    for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)) {
        *out = op(a, b);
    }
    extent
}

#[inline(always)]
fn compare(relation: Relation, a: &[i32], b: &[i32], out: &mut [i32]) -> Extent {
    macro_rules! each {
        ($($name:ident)*) => {
            match relation { $(Relation::$name => zip(a, b, out, |a, b| -i32::from(Relation::$name.holds(&a, &b)), TRUTH)),* }
        };
    }
    each!(Eq Ne Lt Le Gt Ge)
}

#[inline(always)]
fn binary(
    op: Op,
    (a, x): (&[i32], Extent),
    (b, y): (&[i32], Extent),
    out: &mut [i32],
) -> Option<Extent> {
    let corners = |op: fn(i64, i64) -> i64| {
        Extent::of([
            op(x.low, y.low),
            op(x.low, y.high),
            op(x.high, y.low),
            op(x.high, y.high),
        ])
    };
    let shifted = |extent: Extent| Extent {
        rises: x.rises && y.fixed().is_some(),
        ..extent
    };
    Some(match op {
        Op::Add => zip(
            a,
            b,
            out,
            i32::wrapping_add,
            shifted(corners(|a, b| a + b)?),
        ),
        Op::Sub => zip(
            a,
            b,
            out,
            i32::wrapping_sub,
            shifted(corners(|a, b| a - b)?),
        ),
        Op::Mul => zip(a, b, out, i32::wrapping_mul, corners(|a, b| a * b)?),
        Op::Min => zip(a, b, out, i32::min, corners(i64::min)?),
        Op::Max => zip(a, b, out, i32::max, corners(i64::max)?),
        Op::Xor if x.low >= 0 && y.low >= 0 => {
            zip(a, b, out, |a, b| a ^ b, Extent::of([0, x.high + y.high])?)
        }
        Op::Div | Op::Mod if y.low > 0 => {
            let extent = if op == Op::Div {
                corners(i64::div_euclid)?
            } else {
                Extent::of([0, y.high - 1])?
            };
            match y.fixed() {
                Some(by) if by.count_ones() == 1 => {
                    zip(a, b, out, |a, _| a >> by.trailing_zeros(), extent)
                }
                Some(by) => {
                    // Granlund and Montgomery's reciprocal, exact for 31 bits. A negative a is divided as !a.
                    let shift = 32 + by.ilog2();
                    let reciprocal = (1u64 << shift).div_ceil(by as u64) as u32;
                    let divided = move |a: i32| {
                        ((u64::from(a as u32) * u64::from(reciprocal)) >> shift) as i32
                    };
                    zip(
                        a,
                        b,
                        out,
                        move |a, _| divided(a ^ (a >> 31)) ^ (a >> 31),
                        extent,
                    )
                }
                None => zip(a, b, out, i32::div_euclid, extent),
            };
            if op == Op::Mod {
                for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)) {
                    *out = a.wrapping_sub(out.wrapping_mul(b));
                }
            }
            extent
        }
        Op::Gcd => {
            let extent = Extent::of([0, x.high.max(-x.low).max(y.high).max(-y.low)])?;
            let sieves = |(run, other): (Extent, Extent)| {
                Some((run.low, other.fixed().filter(|&m| run.rises && m > 0)?))
            };
            match sieves((x, y)).or(sieves((y, x))) {
                Some((first, whole)) => common_divisors(first, whole, out),
                None => drop(zip(a, b, out, num_integer::gcd, extent)),
            }
            extent
        }
        Op::Xor | Op::Div | Op::Mod | Op::Pow => return None,
    })
}

/// The gcd of `whole` with each number from `first` on, by a sieve for each prime power that divides it.
fn common_divisors(first: i64, whole: i32, out: &mut [i32]) {
    out.fill(1);
    for same in prime_factors(whole as u64).chunk_by(u64::eq) {
        for power in (1..=same.len() as u32).map(|exponent| same[0].pow(exponent) as i64) {
            let multiples = out
                .iter_mut()
                .skip((-first).rem_euclid(power) as usize)
                .step_by(power as usize);
            multiples.for_each(|gcd| *gcd *= same[0] as i32);
        }
    }
}
