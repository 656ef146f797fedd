//! Building, searching and rewriting the tree's expressions and conditions.

use super::numerations::MAX_TERMS;
use super::tree::{Clause, Cond, Expr, Function, Item, Op, Relation};
use crate::int::{self, Int};

/// A number costs one more step, or one more node, for each so many of its bits.
pub(super) const BITS_PER_STEP: usize = 16;
/// A name to a constant power below this is still a short number, and costs this many steps.
const SMALL_POWER: u64 = 64;
/// Any other power may be as long as an integer can be.
const LARGE_POWER_COST: u64 = 50_000;
/// A function may go through the digits of each argument, and a small number has up to so many.
const STEPS_PER_ARGUMENT: u64 = 64;
/// Nested calls multiply their costs, so this keeps sums of costs from overflowing.
const MAX_CALL_COST: u64 = 1 << 32;
/// A test for a named set, such as the squares, takes several operations on the number.
const STEPS_PER_NAMED_SET: u64 = 8;

impl Expr {
    pub fn int(value: impl Into<Int>) -> Expr {
        Expr::Int(value.into())
    }

    pub fn name(name: &str) -> Expr {
        Expr::Name(name.to_owned())
    }

    /// The expression `self op other`.
    pub fn op(self, op: Op, other: Expr) -> Expr {
        Expr::Binary(op, Box::new(self), Box::new(other))
    }

    /// The comparison `self relation other`.
    pub fn is(self, relation: Relation, other: Expr) -> Cond {
        Cond::Compare(self, vec![(relation, other)])
    }

    /// Its value, if it is a plain number.
    pub fn constant(&self) -> Option<&Int> {
        if let Expr::Int(value) = self {
            Some(value)
        } else {
            None
        }
    }

    /// The first result of `test`, which is given the expression and then each of its parts.
    pub fn find<T>(&self, test: &dyn Fn(&Expr) -> Option<T>) -> Option<T> {
        test(self).or_else(|| match self {
            Expr::Int(_) | Expr::Name(_) => None,
            Expr::Neg(a) => a.find(test),
            Expr::Binary(_, a, b) => a.find(test).or_else(|| b.find(test)),
            Expr::Call(_, arguments) => arguments.iter().find_map(|argument| argument.find(test)),
            Expr::Fold(_, list) => list.find(test),
            Expr::Entry(list, place) => list.find(test).or_else(|| place.find(test)),
        })
    }

    /// Whether the expression, or any part of it, passes the test.
    pub(crate) fn has_part(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        self.find(&|part| if test(part) { Some(()) } else { None })
            .is_some()
    }

    /// Whether the expression holds a name that passes the test.
    pub fn has_name(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.has_part(&|part| matches!(part, Expr::Name(name) if test(name)))
    }

    /// Whether it holds no name.
    pub(super) fn is_closed(&self) -> bool {
        !self.has_name(&|_| true)
    }

    /// About how many steps it takes to work out, if its names are small.
    pub fn cost(&self) -> u64 {
        match self {
            Expr::Int(value) => 1 + (int::bits(value) / BITS_PER_STEP) as u64,
            Expr::Fold(_, list) => list
                .factored()
                .map_or(1, |number| number.cost() + int::MAX_TRIAL),
            Expr::Name(_) | Expr::Entry(..) => 1,
            Expr::Neg(a) => 1 + a.cost(),
            Expr::Binary(Op::Pow, base, exponent) => match (&**base, &**exponent) {
                (Expr::Name(_), Expr::Int(exponent)) if *exponent < SMALL_POWER.into() => {
                    SMALL_POWER
                }
                _ => base.cost() + exponent.cost() + LARGE_POWER_COST,
            },
            Expr::Binary(_, a, b) => a.cost() + b.cost() + 1,
            Expr::Call(Function::Lowterm, arguments) => {
                arguments.iter().map(Expr::cost).sum::<u64>() + MAX_TERMS as u64
            }
            Expr::Call(_, arguments) => arguments
                .iter()
                .map(|argument| argument.cost().saturating_mul(STEPS_PER_ARGUMENT))
                .fold(0, u64::saturating_add)
                .min(MAX_CALL_COST),
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.has_name(&|found| found == name)
    }

    /// Puts each of the values in the place of its name, all at once.
    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Expr {
        self.replace(&by_name(names, values))
    }

    /// Puts what `other` gives in the place of each part for which it gives something.
    pub fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> Expr {
        let put = |expr: &Expr| expr.replace(other);
        other(self).unwrap_or_else(|| match self {
            Expr::Name(_) | Expr::Int(_) => self.clone(),
            Expr::Neg(a) => Expr::Neg(Box::new(put(a))),
            Expr::Binary(op, a, b) => put(a).op(*op, put(b)),
            Expr::Call(function, arguments) => {
                Expr::Call(*function, arguments.iter().map(put).collect())
            }
            Expr::Fold(fold, list) => fold.of(list.replace(other)),
            Expr::Entry(list, place) => list.replace(other).at(put(place)),
        })
    }
}

/// The replacement that gives each of the names the value at the same place.
pub(super) fn by_name<'a>(
    names: &'a [&str],
    values: &'a [Expr],
) -> impl Fn(&Expr) -> Option<Expr> + 'a {
    move |part| {
        let Expr::Name(name) = part else { return None };
        names
            .iter()
            .position(|known| known == name)
            .map(|at| values[at].clone())
    }
}

impl Item {
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Item::Value(only)
            | Item::Powers(only)
            | Item::Divisors(only)
            | Item::Range(only, None) => vec![only],
            Item::Range(a, Some(b)) | Item::Digits(a, b) => vec![a, b],
            Item::Squares | Item::Primes | Item::Fibonacci => vec![],
        }
    }

    /// The item, if it has only positive members and no name. A range may end at one of the ceilings, which is then left out.
    pub fn of_positive_constants(&self, ceilings: &[Expr]) -> Option<Item> {
        let item = match self {
            Item::Range(low, Some(high)) if ceilings.contains(high) => {
                Item::Range(low.clone(), None)
            }
            Item::Digits(..) => return None,
            other => other.clone(),
        };
        let constants: Vec<&Int> = item
            .exprs()
            .into_iter()
            .map(Expr::constant)
            .collect::<Option<_>>()?;
        let is_positive = constants.first().is_none_or(|&first| *first > Int::ZERO);
        is_positive.then_some(item)
    }

    /// The same item with each of its expressions changed.
    pub fn try_map<E>(&self, change: &dyn Fn(&Expr) -> Result<Expr, E>) -> Result<Item, E> {
        Ok(match self {
            Item::Value(value) => Item::Value(change(value)?),
            Item::Range(low, high) => {
                Item::Range(change(low)?, high.as_ref().map(change).transpose()?)
            }
            Item::Powers(base) => Item::Powers(change(base)?),
            Item::Divisors(whole) => Item::Divisors(change(whole)?),
            Item::Digits(number, base) => Item::Digits(change(number)?, change(base)?),
            Item::Squares | Item::Primes | Item::Fibonacci => self.clone(),
        })
    }

    /// As [`Expr::substitute`], in each of its expressions.
    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Item {
        self.replace(&by_name(names, values))
    }

    /// As [`Expr::replace`], in each of its expressions.
    pub fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> Item {
        let Ok(item) = self.try_map(&|expr| Ok::<_, std::convert::Infallible>(expr.replace(other)));
        item
    }
}

impl Cond {
    /// The `and` of the conditions, or the only one. `None` if there is none.
    pub fn all(parts: impl IntoIterator<Item = Cond>) -> Option<Cond> {
        let mut parts =
            Vec::from_iter(parts.into_iter().flat_map(|part| part.conjuncts().to_vec()));
        if parts.len() > 1 {
            Some(Cond::And(parts))
        } else {
            parts.pop()
        }
    }

    /// The parts of an `and`, or else the condition itself.
    pub fn conjuncts(&self) -> &[Cond] {
        if let Cond::And(parts) = self {
            parts
        } else {
            std::slice::from_ref(self)
        }
    }

    /// The parts of an `and`, with each link of a chain such as `a >= b > 0` on its own.
    pub fn links(&self) -> Vec<Cond> {
        match self {
            Cond::And(parts) => parts.iter().flat_map(Cond::links).collect(),
            Cond::Compare(_, links) => {
                let pairs = self.exprs().into_iter().zip(links);
                pairs
                    .map(|(left, (relation, right))| left.clone().is(*relation, right.clone()))
                    .collect()
            }
            _ => vec![self.clone()],
        }
    }

    /// The parts of an `or`, or else the condition itself.
    pub fn disjuncts(&self) -> &[Cond] {
        if let Cond::Or(parts) = self {
            parts
        } else {
            std::slice::from_ref(self)
        }
    }

    /// About how many steps it takes to decide, if its names are small.
    pub fn cost(&self) -> u64 {
        match self {
            Cond::Compare(..) => self.exprs().into_iter().map(Expr::cost).sum(),
            Cond::In(member, set) => {
                let member_cost = member.cost();
                let mut cost = member_cost;
                for item in set {
                    if !matches!(item, Item::Value(_) | Item::Range(..)) {
                        cost += STEPS_PER_NAMED_SET * member_cost;
                    }
                    cost += item.exprs().into_iter().map(Expr::cost).sum::<u64>();
                }
                cost
            }
            Cond::Not(inner) => inner.cost(),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().map(Cond::cost).sum(),
        }
    }

    /// The whole expressions in it, from left to right.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Cond::Compare(first, rest) => [first]
                .into_iter()
                .chain(rest.iter().map(|(_, expr)| expr))
                .collect(),
            Cond::In(member, set) => [member]
                .into_iter()
                .chain(set.iter().flat_map(Item::exprs))
                .collect(),
            Cond::Not(inner) => inner.exprs(),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().flat_map(Cond::exprs).collect(),
        }
    }

    /// The comparisons and memberships that it is made of.
    pub fn atoms(&self) -> Vec<&Cond> {
        match self {
            Cond::Not(inner) => inner.atoms(),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().flat_map(Cond::atoms).collect(),
            Cond::Compare(..) | Cond::In(..) => vec![self],
        }
    }

    /// All that it divides by, each once.
    pub fn divisors(&self) -> Vec<Expr> {
        let mut found = Vec::new();
        for expr in self.exprs() {
            while let Some(divisor) = expr.find(&|part| new_divisor(part, &found)) {
                found.push(divisor);
            }
        }
        found
    }

    /// Its negation, as one comparison if it is one.
    pub fn opposite(self) -> Cond {
        match self {
            Cond::Compare(left, mut rest) if rest.len() == 1 => {
                let (relation, right) = rest.remove(0);
                left.is(negated(relation), right)
            }
            Cond::Not(inner) => *inner,
            other => !other,
        }
    }

    /// As [`Expr::substitute`], in each of its expressions.
    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Cond {
        self.replace(&by_name(names, values))
    }

    /// As [`Expr::replace`], in each of its expressions.
    pub fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> Cond {
        let put = |expr: &Expr| expr.replace(other);
        let all = |parts: &[Cond]| parts.iter().map(|part| part.replace(other)).collect();
        match self {
            Cond::Compare(first, rest) => Cond::Compare(
                put(first),
                rest.iter()
                    .map(|(relation, expr)| (*relation, put(expr)))
                    .collect(),
            ),
            Cond::In(member, set) => Cond::In(
                put(member),
                set.iter().map(|item| item.replace(other)).collect(),
            ),
            Cond::Not(inner) => !inner.replace(other),
            Cond::And(parts) => Cond::And(all(parts)),
            Cond::Or(parts) => Cond::Or(all(parts)),
        }
    }
}

/// What the expression divides by, if it is a quotient or a remainder and that divisor is not yet known.
fn new_divisor(expr: &Expr, known: &[Expr]) -> Option<Expr> {
    match expr {
        Expr::Binary(Op::Div | Op::Mod, _, divisor) if !known.contains(divisor) => {
            Some((**divisor).clone())
        }
        _ => None,
    }
}

/// The relation that holds exactly where this one does not.
fn negated(relation: Relation) -> Relation {
    match relation {
        Relation::Eq => Relation::Ne,
        Relation::Ne => Relation::Eq,
        Relation::Lt => Relation::Ge,
        Relation::Le => Relation::Gt,
        Relation::Gt => Relation::Le,
        Relation::Ge => Relation::Lt,
    }
}

impl std::ops::Not for Cond {
    type Output = Cond;

    fn not(self) -> Cond {
        Cond::Not(Box::new(self))
    }
}

impl Clause {
    /// As [`Expr::substitute`], in each of its expressions.
    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Clause {
        match self {
            Clause::For(name, set) => Clause::For(
                name.clone(),
                set.iter()
                    .map(|item| item.substitute(names, values))
                    .collect(),
            ),
            Clause::If(cond) => Clause::If(cond.substitute(names, values)),
        }
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Clause::For(_, set) => set.iter().flat_map(Item::exprs).collect(),
            Clause::If(cond) => cond.exprs(),
        }
    }
}
