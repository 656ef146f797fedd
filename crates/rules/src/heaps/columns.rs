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

/// The most values at a time. A column then takes 2 kB, so that those of a usual rule stay in the fastest cache.
pub const BATCH: usize = 512;

/// Names an operation and its column. That holds numbers, or for a condition 0 if it fails and -1 if it holds.
#[derive(Clone, Copy, PartialEq)]
pub struct ColumnId(usize);

/// How a column is computed. Its operands are earlier columns.
enum Operation {
    Counter,
    /// Does not depend on the counter.
    Fixed(Term<i64>),
    FixedTest(Test<i64>),
    /// Has no loop of its own here, and is evaluated value by value.
    Each(Term<i64>),
    EachTest(Test<i64>),
    Binary(Op, ColumnId, ColumnId),
    Compare(Relation, ColumnId, ColumnId),
    And(ColumnId, ColumnId),
    Not(ColumnId),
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
    /// The least extent that holds these numbers. `None` unless they and their negatives fit 32 bits.
    fn of(ends: impl IntoIterator<Item = i64> + Clone) -> Option<Extent> {
        let low = ends.clone().into_iter().min()?;
        let high = ends.into_iter().max()?;
        if low <= i32::MIN.into() || high > i32::MAX.into() {
            return None;
        }
        Some(Extent {
            low,
            high,
            rises: false,
        })
    }

    /// Its only value, if it has just one.
    fn fixed(self) -> Option<i32> {
        if self.low == self.high {
            Some(self.low as i32)
        } else {
            None
        }
    }
}

impl Operation {
    /// The value of the whole column, if the extents of the earlier ones show that it has only one. `None` is a fault.
    fn constant_value(&self, slots: &[i64], extents: &[Extent]) -> Option<Option<i64>> {
        let fixed = |node: &ColumnId| extents[node.0].fixed().map(i64::from);
        Some(match self {
            Operation::Fixed(term) => Some(term.value(slots).ok()?),
            Operation::FixedTest(test) => Some(-i64::from(test.holds(slots).ok()?)),
            Operation::Compare(relation, a, b) => {
                let (a, b) = (extents[a.0], extents[b.0]);
                let are_apart = a.high < b.low || b.high < a.low;
                if are_apart {
                    Some(-i64::from(relation.holds(&a.low, &b.low)))
                } else {
                    None
                }
            }
            Operation::And(a, b) => fixed(a).zip(fixed(b)).map(|(a, b)| a & b),
            Operation::Not(a) => fixed(a).map(|a| !a),
            Operation::Counter
            | Operation::Each(_)
            | Operation::EachTest(_)
            | Operation::Binary(..) => None,
        })
    }
}

/// A list of operations, each with a column of its values for consecutive values of one name, the *counter*.
pub struct Columns {
    slots: Slots,
    counter: usize,
    operations: Vec<Operation>,
    /// The expressions that have a column already.
    known: Vec<(Expr, ColumnId)>,
    /// Made when they are first needed.
    columns: Vec<[i32; BATCH]>,
    extents: Vec<Extent>,
    /// Whether a whole column holds the one value of its extent. It need not be filled with that again.
    is_constant: Vec<bool>,
    count: usize,
}

impl Columns {
    /// Has no operations yet. The name in the slot `counter` runs.
    pub fn new(slots: Slots, counter: usize) -> Columns {
        Columns {
            slots,
            counter,
            operations: Vec::new(),
            known: Vec::new(),
            columns: Vec::new(),
            extents: Vec::new(),
            is_constant: Vec::new(),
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

    fn add(&mut self, operation: Operation) -> ColumnId {
        self.operations.push(operation);
        ColumnId(self.operations.len() - 1)
    }

    /// Whether the expression is the same for all values of the counter.
    fn is_fixed(&self, expr: &Expr) -> bool {
        !expr.mentions(&self.slots.0[self.counter])
    }

    /// The column of an expression. Its operations are added, unless they are there already.
    pub fn expr(&mut self, expr: &Expr) -> ColumnId {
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

    /// Adds the operations for a condition, and gives its column.
    pub fn cond(&mut self, cond: &Cond) -> ColumnId {
        match cond {
            _ if cond.exprs().into_iter().all(|expr| self.is_fixed(expr)) => {
                self.add(Operation::FixedTest(self.slots.test(cond)))
            }
            Cond::Compare(_, rest) => {
                let link = |(left, (relation, right)): (&Expr, &(Relation, Expr))| {
                    let compare = Operation::Compare(*relation, self.expr(left), self.expr(right));
                    self.add(compare)
                };
                let links: Vec<ColumnId> = cond.exprs().into_iter().zip(rest).map(link).collect();
                self.conjunction(links)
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

    /// Adds a column that says whether all the conditions hold.
    pub fn all(&mut self, conds: &[Cond]) -> ColumnId {
        let parts: Vec<ColumnId> = conds.iter().map(|cond| self.cond(cond)).collect();
        self.conjunction(parts)
    }

    /// Adds the `and` of these columns, which is true if there are none.
    fn conjunction(&mut self, parts: Vec<ColumnId>) -> ColumnId {
        let all = parts
            .into_iter()
            .reduce(|a, b| self.add(Operation::And(a, b)));
        all.unwrap_or_else(|| self.expr(&Expr::int(-1)))
    }

    /// The values that were evaluated last.
    pub fn column(&self, node: ColumnId) -> &[i32] {
        &self.columns[node.0][..self.count]
    }

    /// No entry of the column is outside this.
    pub fn bounds(&self, node: ColumnId) -> RangeInclusive<i64> {
        self.extents[node.0].low..=self.extents[node.0].high
    }

    /// Fills all columns for `count` values of the counter, from the one in its slot. `None` if one may overflow or have a fault.
    pub fn evaluate(&mut self, slots: &[i64], count: usize, backend: Backend) -> Option<()> {
        let result = backend.compiled(
            #[inline(always)]
            || self.fill(slots, count),
        );
        if result.is_none() {
            // A column may be half written.
            self.is_constant.fill(false);
        }
        result
    }

    /// Computes each operation's column and extent in turn.
    #[inline(always)]
    fn fill(&mut self, slots: &[i64], count: usize) -> Option<()> {
        self.is_constant.resize(self.operations.len(), false);
        self.columns.resize(self.operations.len(), [0; BATCH]);
        self.extents
            .resize(self.operations.len(), Extent::default());
        self.count = count;
        let first = slots[self.counter];
        let last = first.checked_add(count as i64 - 1)?;
        let counter = Extent {
            rises: true,
            ..Extent::of([first, last])?
        };
        for (at, operation) in self.operations.iter().enumerate() {
            if let Some(value) = operation.constant_value(slots, &self.extents)? {
                let extent = Extent::of([value])?;
                if !self.is_constant[at] || self.extents[at] != extent {
                    self.columns[at].fill(value as i32);
                }
                self.extents[at] = extent;
                self.is_constant[at] = true;
                continue;
            }
            self.is_constant[at] = false;
            let (earlier, rest) = self.columns.split_at_mut(at);
            let out = &mut rest[0][..count];
            let column = |node: &ColumnId| &earlier[node.0][..count];
            let operand = |node: &ColumnId| Operand {
                values: column(node),
                extent: self.extents[node.0],
            };
            self.extents[at] = match operation {
                Operation::Counter => {
                    for (offset, out) in (0..).zip(out) {
                        *out = (first as i32).wrapping_add(offset);
                    }
                    counter
                }
                Operation::Fixed(_) | Operation::FixedTest(_) => unreachable!("they are constant"),
                Operation::Each(term) => {
                    one_by_one(slots, self.counter, out, &|slots| term.value(slots).ok())?
                }
                Operation::EachTest(test) => one_by_one(slots, self.counter, out, &|slots| {
                    Some(-i64::from(test.holds(slots).ok()?))
                })?,
                Operation::Binary(op, a, b) => binary(*op, operand(a), operand(b), out)?,
                Operation::Compare(relation, a, b) => compare(*relation, column(a), column(b), out),
                Operation::And(a, b) => zip(column(a), column(b), out, |a, b| a & b, TRUTH),
                Operation::Not(a) => zip(column(a), column(a), out, |a, _| !a, TRUTH),
            };
        }
        Some(())
    }
}

/// A column that has been computed.
#[derive(Clone, Copy)]
struct Operand<'a> {
    values: &'a [i32],
    extent: Extent,
}

/// Fills a column by calling `value` for each value of the slot `counter`, and gives its extent.
fn one_by_one(
    slots: &[i64],
    counter: usize,
    out: &mut [i32],
    value: &dyn Fn(&[i64]) -> Option<i64>,
) -> Option<Extent> {
    let mut slots = slots.to_vec();
    for out in out.iter_mut() {
        *out = value(&slots)?.try_into().ok()?;
        slots[counter] += 1;
    }
    Extent::of(out.iter().map(|&value| value.into()))
}

/// Fills `out` with `op` of two columns, and passes the extent on.
///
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

/// Fills `out` with the truth of a comparison. Each relation gets a loop of its own, which can be vectorised.
#[inline(always)]
fn compare(relation: Relation, a: &[i32], b: &[i32], out: &mut [i32]) -> Extent {
    macro_rules! each {
        ($($name:ident)*) => {
            match relation { $(Relation::$name => zip(a, b, out, |a, b| -i32::from(Relation::$name.holds(&a, &b)), TRUTH)),* }
        };
    }
    each!(Eq Ne Lt Le Gt Ge)
}

/// Fills `out` with `left op right`, and gives its extent. `None` if the extents do not rule out an overflow or a fault.
#[inline(always)]
fn binary(op: Op, left: Operand, right: Operand, out: &mut [i32]) -> Option<Extent> {
    let Operand {
        values: a,
        extent: x,
    } = left;
    let Operand {
        values: b,
        extent: y,
    } = right;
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
        Op::Add => {
            let extent = shifted(corners(|a, b| a + b)?);
            zip(a, b, out, i32::wrapping_add, extent)
        }
        Op::Sub => {
            let extent = shifted(corners(|a, b| a - b)?);
            zip(a, b, out, i32::wrapping_sub, extent)
        }
        Op::Mul => zip(a, b, out, i32::wrapping_mul, corners(|a, b| a * b)?),
        Op::Min => zip(a, b, out, i32::min, corners(i64::min)?),
        Op::Max => zip(a, b, out, i32::max, corners(i64::max)?),
        Op::Xor if x.low >= 0 && y.low >= 0 => {
            zip(a, b, out, |a, b| a ^ b, Extent::of([0, x.high + y.high])?)
        }
        Op::Div if y.low > 0 => quotients(a, right, out, corners(i64::div_euclid)?),
        Op::Mod if y.low > 0 => {
            let extent = quotients(a, right, out, Extent::of([0, y.high - 1])?);
            for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)) {
                *out = a.wrapping_sub(out.wrapping_mul(b));
            }
            extent
        }
        Op::Gcd => gcds(left, right, out)?,
        Op::Xor | Op::Div | Op::Mod | Op::Pow => return None,
    })
}

/// Fills `out` with the quotients by positive divisors, rounded down, and passes the extent on.
#[inline(always)]
fn quotients(dividends: &[i32], divisors: Operand, out: &mut [i32], extent: Extent) -> Extent {
    let Some(divisor) = divisors.extent.fixed() else {
        return zip(dividends, divisors.values, out, i32::div_euclid, extent);
    };
    if divisor.count_ones() == 1 {
        let shifted = |a: i32, _| a >> divisor.trailing_zeros();
        return zip(dividends, divisors.values, out, shifted, extent);
    }
    // Granlund and Montgomery's reciprocal, exact for 31 bits. A negative a is divided as !a.
    let shift = 32 + divisor.ilog2();
    let reciprocal = (1u64 << shift).div_ceil(divisor as u64) as u32;
    let of_natural = move |a: i32| ((u64::from(a as u32) * u64::from(reciprocal)) >> shift) as i32;
    let divided = move |a: i32, _| of_natural(a ^ (a >> 31)) ^ (a >> 31);
    zip(dividends, divisors.values, out, divided, extent)
}

/// Fills `out` with greatest common divisors: by a sieve, if one operand counts up and the other is a positive constant.
#[inline(always)]
fn gcds(left: Operand, right: Operand, out: &mut [i32]) -> Option<Extent> {
    let size = |extent: Extent| extent.high.max(-extent.low);
    let extent = Extent::of([0, size(left.extent).max(size(right.extent))])?;
    for (run, other) in [(left.extent, right.extent), (right.extent, left.extent)] {
        if run.rises
            && let Some(whole @ 1..) = other.fixed()
        {
            common_divisors(run.low, whole, out);
            return Some(extent);
        }
    }
    Some(zip(
        left.values,
        right.values,
        out,
        num_integer::gcd,
        extent,
    ))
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
