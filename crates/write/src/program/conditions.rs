//! Conditions of the rules, as tests of a program. As in the rules, each stops as soon as its truth is known.

use super::body::{Body, named};
use super::tree::{Builtin, Expression, call};
use lastmove_check::{Cond, Expr, Int, Item, Op, Relation};

impl Body<'_> {
    /// Whether the spans alone show that the condition holds. Only a single comparison is looked at.
    pub fn is_sure(&self, cond: &Cond) -> bool {
        let Cond::Compare(left, links) = cond else {
            return false;
        };
        let [(relation, right)] = &links[..] else {
            return false;
        };
        let gap = self.range(&left.clone().op(Op::Sub, right.clone()));
        match relation {
            Relation::Ge => gap.is_at_least(0),
            Relation::Gt => gap.is_at_least(1),
            Relation::Le => gap.is_at_most(0),
            Relation::Lt => gap.is_at_most(-1),
            Relation::Eq => gap.size() == Some(Int::ZERO),
            Relation::Ne => false,
        }
    }

    /// The program's test for a condition of the rules.
    pub fn test(&mut self, cond: &Cond) -> Expression {
        match cond {
            Cond::Compare(_, links) => {
                let pairs = cond.exprs().into_iter().zip(links);
                all_of(pairs.map(|(left, (relation, right))| {
                    self.term(left).is(*relation, self.term(right))
                }))
            }
            Cond::In(member, set) => any_of(set.iter().map(|item| self.is_member(member, item))),
            Cond::Not(inner) => !self.test(inner),
            Cond::And(parts) => all_of(parts.iter().map(|part| self.test(part))),
            Cond::Or(parts) => any_of(parts.iter().map(|part| self.test(part))),
        }
    }

    /// Stops the program unless the condition holds, because its input is not what was promised.
    pub fn require(&mut self, cond: &Cond) {
        let fails = self.test(&cond.clone().opposite());
        self.refuse_if(fails);
    }

    /// Opens a block for where the condition holds.
    pub fn open_where(&mut self, cond: &Cond) {
        let test = self.test(cond);
        self.open_if(test);
    }

    /// The name of the parameter, if the item is a set that comes with the input.
    pub fn set_name<'i>(&self, item: &'i Item) -> Option<&'i str> {
        match item {
            Item::Value(Expr::Name(name)) if self.prelude.sets.contains(name) => Some(name),
            _ => None,
        }
    }

    /// The list of a number's digits or divisors, or of a set from the input.
    pub fn members(&mut self, item: &Item) -> Option<Expression> {
        match item {
            Item::Digits(number, base) => {
                let number = self.term(number);
                let base = self.operand(base);
                Some(call("digits", [number, self.at_least(base, 2).value]))
            }
            Item::Divisors(whole) => {
                let whole = self.operand(whole);
                Some(call("divisors", [self.for_helper(whole).value]))
            }
            _ => self.set_name(item).map(named),
        }
    }

    /// The program's test that a number is in one item of a set.
    fn is_member(&mut self, member: &Expr, item: &Item) -> Expression {
        if self.set_name(item).is_none()
            && let Some(cond) = as_comparison(member, item)
        {
            return self.test(&cond);
        }
        let member = self.operand(member);
        match item {
            Item::Squares => call("is_square", [self.for_helper(member).value]),
            Item::Primes => call("is_prime", [self.for_helper(member).value]),
            Item::Fibonacci => call("is_fibonacci", [self.for_helper(member).value]),
            Item::Powers(base) => {
                let base = self.operand(base);
                call("is_power", [member.value, self.at_least(base, 0).value])
            }
            _ => {
                let mut arguments = Vec::from_iter(self.members(item));
                arguments.push(member.value);
                Expression::Builtin(Builtin::Contains, arguments)
            }
        }
    }
}

fn all_of(tests: impl Iterator<Item = Expression>) -> Expression {
    tests
        .reduce(Expression::and)
        .unwrap_or(Expression::Truth(true))
}

fn any_of(tests: impl Iterator<Item = Expression>) -> Expression {
    tests
        .reduce(Expression::or)
        .unwrap_or(Expression::Truth(false))
}

/// The condition that `member` is in the item, if comparisons can say so.
fn as_comparison(member: &Expr, item: &Item) -> Option<Cond> {
    let is_positive = |expr: &Expr| expr.clone().is(Relation::Gt, Expr::int(0));
    match item {
        Item::Value(value) => Some(member.clone().is(Relation::Eq, value.clone())),
        Item::Range(low, None) => Some(member.clone().is(Relation::Ge, low.clone())),
        Item::Range(low, Some(high)) => Some(Cond::Compare(
            low.clone(),
            vec![(Relation::Le, member.clone()), (Relation::Le, high.clone())],
        )),
        Item::Divisors(whole) => {
            let divides = whole
                .clone()
                .op(Op::Mod, member.clone())
                .is(Relation::Eq, Expr::int(0));
            Some(Cond::And(vec![
                is_positive(member),
                is_positive(whole),
                divides,
            ]))
        }
        Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) | Item::Digits(..) => None,
    }
}
