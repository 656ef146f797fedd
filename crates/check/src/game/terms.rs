//! Building, searching and rewriting the tree's expressions and conditions.

use super::tree::{Clause, Cond, Expr, Item, Op, Relation};
use crate::int::Int;

impl Expr {
    pub fn int(value: impl Into<Int>) -> Expr {
        Expr::Int(value.into())
    }

    pub fn name(name: &str) -> Expr {
        Expr::Name(name.to_owned())
    }

    pub fn op(self, op: Op, other: Expr) -> Expr {
        Expr::Binary(op, Box::new(self), Box::new(other))
    }

    pub fn is(self, relation: Relation, other: Expr) -> Cond {
        Cond::Compare(self, vec![(relation, other)])
    }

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
        })
    }

    /// Whether the expression holds a name that passes the test.
    pub fn has_name(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.find(&|part| matches!(part, Expr::Name(name) if test(name)).then_some(()))
            .is_some()
    }

    /// About how many steps it takes to work out, if its names are small.
    pub fn cost(&self) -> u64 {
        match self {
            Expr::Int(value) => 1 + crate::int::bits(value) as u64 / 16,
            Expr::Name(_) | Expr::Fold(..) => 1,
            Expr::Neg(a) => 1 + a.cost(),
            Expr::Binary(Op::Pow, a, b)
                if matches!(**a, Expr::Name(_)) && b.constant().is_some_and(|b| *b < 64.into()) =>
            {
                64
            }
            Expr::Binary(op, a, b) => a.cost() + b.cost() + if *op == Op::Pow { 50_000 } else { 1 },
            Expr::Call(_, arguments) => arguments
                .iter()
                .map(|x| x.cost().saturating_mul(64))
                .fold(0, u64::saturating_add)
                .min(1 << 32),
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
        })
    }
}

fn by_name<'a>(names: &'a [&str], values: &'a [Expr]) -> impl Fn(&Expr) -> Option<Expr> + 'a {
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
            Item::Value(e) | Item::Powers(e) | Item::Divisors(e) | Item::Range(e, None) => vec![e],
            Item::Range(a, Some(b)) | Item::Digits(a, b) => vec![a, b],
            Item::Squares | Item::Primes | Item::Fibonacci => vec![],
        }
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

    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Item {
        self.replace(&by_name(names, values))
    }

    fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> Item {
        let Ok(item) = self.try_map(&|expr| Ok::<_, std::convert::Infallible>(expr.replace(other)));
        item
    }
}

impl Cond {
    /// `None` if there is no condition.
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
                let own = member.cost();
                let test = |item: &Item| {
                    if let Item::Value(_) | Item::Range(..) = item {
                        0
                    } else {
                        8 * own
                    }
                };
                own + set
                    .iter()
                    .map(|item| test(item) + item.exprs().into_iter().map(Expr::cost).sum::<u64>())
                    .sum::<u64>()
            }
            Cond::Not(inner) => inner.cost(),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().map(Cond::cost).sum(),
        }
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Cond::Compare(first, rest) => [first]
                .into_iter()
                .chain(rest.iter().map(|(_, e)| e))
                .collect(),
            Cond::In(e, set) => [e]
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
            while let Some(new) = expr.find(&|part| match part {
                Expr::Binary(Op::Div | Op::Mod, _, divisor) if !found.contains(&**divisor) => {
                    Some((**divisor).clone())
                }
                _ => None,
            }) {
                found.push(new);
            }
        }
        found
    }

    /// Its negation, as one comparison if it is one.
    pub fn opposite(self) -> Cond {
        use Relation::*;
        match self {
            Cond::Compare(left, mut rest) if rest.len() == 1 => {
                let (relation, right) = rest.remove(0);
                left.is([Ne, Eq, Ge, Gt, Le, Lt][relation as usize], right)
            }
            Cond::Not(inner) => *inner,
            other => !other,
        }
    }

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
                rest.iter().map(|(is, e)| (*is, put(e))).collect(),
            ),
            Cond::In(e, set) => {
                Cond::In(put(e), set.iter().map(|item| item.replace(other)).collect())
            }
            Cond::Not(inner) => !inner.replace(other),
            Cond::And(parts) => Cond::And(all(parts)),
            Cond::Or(parts) => Cond::Or(all(parts)),
        }
    }
}

impl std::ops::Not for Cond {
    type Output = Cond;

    fn not(self) -> Cond {
        Cond::Not(Box::new(self))
    }
}

impl Clause {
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
