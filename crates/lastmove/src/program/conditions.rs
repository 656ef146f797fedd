//! Conditions in the three languages. As in the rules, each stops as soon as its truth is known.

use super::body::Body;
use lastmove_check::{Cond, Expr, Int, Item, Op, Relation};

impl Body<'_> {
    /// Whether the spans alone show that it holds.
    pub fn is_sure(&self, cond: &Cond) -> bool {
        let Cond::Compare(a, rest) = cond else { return false };
        let [(relation, b)] = &rest[..] else { return false };
        let gap = self.range(&a.clone().op(Op::Sub, b.clone()));
        match relation {
            Relation::Ge => gap.is_at_least(0),
            Relation::Gt => gap.is_at_least(1),
            Relation::Le => gap.is_at_most(0),
            Relation::Lt => gap.is_at_most(-1),
            Relation::Eq => gap.size() == Some(Int::ZERO),
            Relation::Ne => false,
        }
    }

    fn joined(&self, parts: Vec<String>, is_and: bool) -> String {
        let word = self.pick([["||", "&&"], ["or", "and"], ["||", "&&"]])[usize::from(is_and)];
        parts.join(&format!(" {word} "))
    }

    pub fn negation(&self, test: &str) -> String {
        self.pick([format!("!({test})"), format!("not ({test})"), format!("!({test})")])
    }

    /// Both must hold.
    pub fn both(&self, first: String, second: String) -> String {
        self.joined(vec![first, second], true)
    }

    pub fn test(&mut self, cond: &Cond) -> String {
        match cond {
            Cond::Compare(_, rest) => {
                let mut links = Vec::new();
                for (left, (relation, right)) in cond.exprs().into_iter().zip(rest) {
                    links.push(format!("{} {relation} {}", self.term(left), self.term(right)));
                }
                self.joined(links, true)
            }
            Cond::In(x, set) => {
                let members = set.iter().map(|item| self.member(x, item, set.len() > 1)).collect();
                self.joined(members, false)
            }
            Cond::Not(inner) => {
                let inner = self.test(inner);
                self.negation(&inner)
            }
            Cond::And(parts) | Cond::Or(parts) => {
                let is_and = matches!(cond, Cond::And(_));
                let parts = parts.iter().map(|part| self.part(part, is_and)).collect();
                self.joined(parts, is_and)
            }
        }
    }

    /// As a part of an `and`, or of an `or`.
    fn part(&mut self, cond: &Cond, of_and: bool) -> String {
        let is_bare = match cond {
            Cond::Compare(_, rest) => rest.len() == 1 || of_and,
            Cond::In(_, set) => {
                !matches!(set[..], [Item::Range(_, Some(_)) | Item::Divisors(_)]) && (set.len() == 1 || !of_and)
            }
            Cond::Not(_) => true,
            Cond::And(_) => of_and,
            Cond::Or(_) => !of_and,
        };
        let test = self.test(cond);
        if is_bare { test } else { format!("({test})") }
    }

    /// The name of the parameter, if the item is a set that comes with the input.
    pub fn set_name<'i>(&self, item: &'i Item) -> Option<&'i str> {
        let Item::Value(Expr::Name(name)) = item else { return None };
        self.prelude.sets.contains(name).then_some(name)
    }

    /// The list of a number's digits or divisors, or of a set from the input.
    pub fn members(&mut self, item: &Item) -> Option<String> {
        match item {
            Item::Digits(number, base) => {
                let number = self.term(number);
                let base = self.operand(base);
                Some(self.helper("digits", &[&number, &self.at_least(base, 2).text]))
            }
            Item::Divisors(whole) => {
                let whole = self.operand(whole);
                Some(self.helper("divisors", &[&self.for_helper(whole).text]))
            }
            _ => self.set_name(item).map(|name| self.name(name)),
        }
    }

    fn member(&mut self, x: &Expr, item: &Item, is_one_of_several: bool) -> String {
        if let Some(cond) = as_comparison(x, item).filter(|_| self.set_name(item).is_none()) {
            return if is_one_of_several { self.part(&cond, false) } else { self.test(&cond) };
        }
        let x = self.operand(x);
        match item {
            Item::Squares => self.helper("is_square", &[&self.for_helper(x).text]),
            Item::Primes => self.helper("is_prime", &[&self.for_helper(x).text]),
            Item::Fibonacci => self.helper("is_fibonacci", &[&self.for_helper(x).text]),
            Item::Powers(base) => {
                let base = self.operand(base);
                self.helper("is_power", &[&x.text, &self.at_least(base, 0).text])
            }
            _ => {
                let list = self.members(item).unwrap_or_default();
                let x = x.bracketed();
                self.pick([
                    self.helper("contains", &[&list, &x]),
                    format!("{x} in {list}"),
                    format!("{list}.contains(&{x})"),
                ])
            }
        }
    }
}

/// That `x` is in the item, if comparisons can say so.
fn as_comparison(x: &Expr, item: &Item) -> Option<Cond> {
    let is_positive = |expr: &Expr| expr.clone().is(Relation::Gt, Expr::int(0));
    match item {
        Item::Value(value) => Some(x.clone().is(Relation::Eq, value.clone())),
        Item::Range(low, None) => Some(x.clone().is(Relation::Ge, low.clone())),
        Item::Range(low, Some(high)) => {
            Some(Cond::Compare(low.clone(), vec![(Relation::Le, x.clone()), (Relation::Le, high.clone())]))
        }
        Item::Divisors(whole) => {
            let divides = whole.clone().op(Op::Mod, x.clone()).is(Relation::Eq, Expr::int(0));
            Some(Cond::And(vec![is_positive(x), is_positive(whole), divides]))
        }
        Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) | Item::Digits(..) => None,
    }
}
