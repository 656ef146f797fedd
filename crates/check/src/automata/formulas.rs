//! Translates formulas into automata.
//!
//! A set that is not automatic, such as the primes, can be bounded from above or below. "Not" turns one bound into the
//! other, and every other connective keeps it.

use super::Result;
use super::dfa::{Dfa, Track};
use super::space::{Bound, Scope, Space, not_automatic};
use crate::digits::Digits;
use crate::formula::{Formula, Meaning, Predicate};
use crate::game::{Cond, Expr, Item, Linear, Op, Relation::*, value::holds};
use crate::int::Int;
use crate::limits::{Rejection, unproved};
use std::rc::Rc;

fn opposite(bound: Bound) -> Bound {
    [Bound::Upper, Bound::Exact, Bound::Lower][bound as usize]
}

impl Space<'_> {
    pub fn formula(&self, scope: &Scope, formula: &Formula, bound: Bound) -> Result<Dfa> {
        match formula {
            Formula::Holds(cond) => self.cond(scope, cond, bound),
            Formula::Is(predicate, arguments) => {
                let (set, tracks) = (
                    self.predicate(predicate, bound)?,
                    Vec::from_iter(0..arguments.len() as Track),
                );
                self.with(scope, &Vec::from_iter(arguments), |forms| {
                    self.apply(&set, &tracks, forms)
                })
            }
            Formula::Not(inner) => self.not(&self.formula(scope, inner, opposite(bound))?),
            Formula::All(parts) => {
                self.every(parts.iter().map(|part| self.formula(scope, part, bound)))
            }
            Formula::Any(parts) => {
                self.any(parts.iter().map(|part| self.formula(scope, part, bound)))
            }
            Formula::Exists(name, set, body) => {
                // A track holds no negative number, so it holds the name's value plus enough.
                let (track, mut inner, mut positive) = (self.fresh(), scope.clone(), set.is_some());
                let mut value = Space::form(track);
                for item in set.iter().flatten() {
                    if let Item::Value(least) | Item::Range(least, _) = item {
                        value = value.plus(-1, &self.deficit(scope, least)?);
                        positive &= least.constant().is_some_and(|least| *least > Int::ZERO);
                    }
                    positive &= !matches!(item, Item::Digits(..));
                }
                let member = set.as_ref().map_or(Ok(self.truth(true)), |set| {
                    self.member(scope, &value, set, bound)
                })?;
                inner.names.push((name.clone(), value, positive));
                self.join(track, &self.formula(&inner, body, bound)?, &member)
            }
        }
    }

    /// Its parameters are on the tracks from 0 up. It is exact if it can be, which serves both bounds.
    pub fn predicate(&self, predicate: &Rc<Predicate>, bound: Bound) -> Result<Dfa> {
        match self.translate(predicate, Bound::Exact) {
            Err(Rejection::Unproved(_)) => self.translate(predicate, bound),
            exact => exact,
        }
    }

    fn translate(&self, predicate: &Rc<Predicate>, bound: Bound) -> Result<Dfa> {
        let is_same =
            |(known, own, _): &&(_, Bound, _)| Rc::ptr_eq(known, predicate) && *own == bound;
        if let Some((.., set)) = self.translated.borrow().iter().find(is_same) {
            return set.clone();
        }
        let tracks = Vec::from_iter(0..predicate.parameters.len() as Track);
        let set = match &predicate.meaning {
            Meaning::Automaton(automaton) => self.import(automaton, &tracks),
            Meaning::Formula(formula) => self.every([
                self.formula(&Scope::of(&predicate.parameters), formula, bound),
                self.all(&tracks),
            ]),
        };
        self.translated
            .borrow_mut()
            .push((predicate.clone(), bound, set.clone()));
        set
    }

    pub fn cond(&self, scope: &Scope, cond: &Cond, bound: Bound) -> Result<Dfa> {
        let is_positive = |expr: &Expr| matches!(expr, Expr::Name(name) if matches!(scope.find(name), Some((_, true))));
        if let Some(set) = self.by_remainder(scope, cond) {
            return set;
        }
        match cond {
            Cond::Compare(Expr::Binary(Op::Mod, whole, part), rest) if is_positive(part) => {
                match rest[..] {
                    [(Eq, Expr::Int(ref zero))] if zero.is_zero() => {
                        self.with(scope, &[part, whole], |forms| {
                            let divides = |sign: i8| {
                                self.apply(
                                    &self.divides(bound)?,
                                    &[0, 1],
                                    &[forms[0].clone(), forms[1].times(sign)],
                                )
                            };
                            self.any([
                                self.compare(&forms[1], Eq, &Linear::default()),
                                divides(1),
                                divides(-1),
                            ])
                        })
                    }
                    _ => Err(not_automatic(cond.exprs()[0])),
                }
            }
            Cond::Compare(_, rest) => {
                let link = |(left, (relation, right)): (&Expr, &(_, Expr))| {
                    self.with(scope, &[left, right], |forms| {
                        self.compare(&forms[0], *relation, &forms[1])
                    })
                };
                self.every(cond.exprs().into_iter().zip(rest).map(link))
            }
            Cond::In(expr, set) => self.with(scope, &[expr], |forms| {
                self.member(scope, &forms[0], set, bound)
            }),
            Cond::Not(inner) => self.not(&self.cond(scope, inner, opposite(bound))?),
            Cond::And(parts) => self.every(parts.iter().map(|part| self.cond(scope, part, bound))),
            Cond::Or(parts) => self.any(parts.iter().map(|part| self.cond(scope, part, bound))),
        }
    }

    /// A condition that one remainder decides: it compares that with constants, or says whether two are equal.
    fn by_remainder(&self, scope: &Scope, cond: &Cond) -> Option<Result<Dfa>> {
        let split = |expr: &Expr| match expr {
            Expr::Binary(Op::Mod, whole, modulus) if whole.find(&Digits::of_call).is_none() => {
                Some((
                    (**whole).clone(),
                    u64::try_from(modulus.constant()?)
                        .ok()
                        .filter(|&modulus| modulus > 0)?,
                ))
            }
            _ => None,
        };
        let exprs = cond.exprs();
        let (whole, modulus) = split(exprs.first()?)?;
        let is_plain = |item: &Item| matches!(item, Item::Value(_) | Item::Range(..));
        let set = |whole: &Expr, test: &dyn Fn(u64) -> bool| {
            let afforded = self
                .meter
                .spend(modulus.min(1 << 20).saturating_mul(20 * cond.cost()));
            Some(afforded.and_then(|()| {
                self.with(scope, &[whole], |forms| {
                    self.remainder(&forms[0], modulus, test)
                })
            }))
        };
        match cond {
            Cond::Compare(_, rest)
                if rest.len() == 1
                    && matches!(rest[0].0, Eq | Ne)
                    && exprs[1].constant().is_none() =>
            {
                let (other, _) = split(exprs[1]).filter(|(_, own)| *own == modulus)?;
                set(&whole.op(Op::Sub, other), &|gap| rest[0].0.holds(&gap, &0))
            }
            _ if exprs[1..].iter().any(|expr| expr.constant().is_none()) => None,
            Cond::In(_, items) if !items.iter().all(is_plain) => None,
            Cond::Compare(..) | Cond::In(..) => set(&whole, &|rest| {
                holds(cond, &|part| (part == exprs[0]).then(|| rest.into())) == Ok(true)
            }),
            Cond::Not(_) | Cond::And(_) | Cond::Or(_) => None,
        }
    }

    fn member(&self, scope: &Scope, x: &Linear, set: &[Item], bound: Bound) -> Result<Dfa> {
        self.any(set.iter().map(|item| match item {
            Item::Value(value) => {
                self.with(scope, &[value], |forms| self.compare(x, Eq, &forms[0]))
            }
            Item::Range(..) => self.every(item.exprs().into_iter().zip([Ge, Le]).map(
                |(end, relation)| {
                    self.with(scope, &[end], |forms| self.compare(x, relation, &forms[0]))
                },
            )),
            Item::Divisors(whole) => self.with(scope, &[whole], |forms| {
                self.apply(
                    &self.divides(bound)?,
                    &[0, 1],
                    &[x.clone(), forms[0].clone()],
                )
            }),
            Item::Digits(number, _) if Digits::of_item(item) == Some(self.digits) => {
                self.with(scope, &[number], |forms| {
                    self.apply(&self.is_digit()?, &[0, 1], &[x.clone(), forms[0].clone()])
                })
            }
            Item::Digits(..) => Err(unproved(format!(
                "{item} is not automatic in {}",
                self.digits
            ))),
            named => self.apply(
                &self.named_set(named, bound)?,
                &[0],
                std::slice::from_ref(x),
            ),
        }))
    }
}
