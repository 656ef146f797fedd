//! Shows, by interval arithmetic, that a loop has no legal move left. That is what cuts off an endless set.

use crate::span::SpanEnd::{Above, At};
use crate::span::{ANY, Span, ZERO, call, combine, finite};
use lastmove_check::{Clause, Cond, Expr, Heaps, Int, Item, Op, Relation, Target, value};

/// What is known of each name.
pub struct Spans<'a>(pub Vec<(&'a str, Span)>);

impl<'a> Spans<'a> {
    pub fn of(&self, expr: &Expr) -> Span {
        match expr {
            Expr::Int(value) => Span::point(value.clone()),
            Expr::Name(name) => self
                .0
                .iter()
                .rfind(|(known, _)| known == name)
                .map_or(ANY, |(_, span)| span.clone()),
            Expr::Fold(..) => ANY,
            Expr::Neg(a) => self.of(a).negated(),
            Expr::Binary(op, a, b) => combine(*op, self.of(a), self.of(b)),
            Expr::Call(function, arguments) => {
                call(*function, arguments.iter().map(|x| self.of(x)).collect())
            }
        }
    }

    fn hull(&self, item: &Item) -> Span {
        match item {
            Item::Value(value) => self.of(value),
            Item::Range(low, high) => Span(
                self.of(low).0,
                high.as_ref().map_or(Above, |high| self.of(high).1),
            ),
            Item::Divisors(whole) => Span(At(Int::ONE), self.of(whole).1),
            Item::Digits(number, base) => Span(
                ZERO,
                self.of(number)
                    .1
                    .min(finite(Op::Sub, &self.of(base).1, &At(Int::ONE), Above)),
            ),
            Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) => {
                Span(At(Int::ONE), Above)
            }
        }
    }

    /// Whether the condition is certain to come out as `truth`.
    pub fn certain(&self, cond: &Cond, truth: bool) -> bool {
        let exact = |expr: &Expr| {
            if let Expr::Name(_) = expr {
                self.of(expr).exact().cloned()
            } else {
                None
            }
        };
        match cond {
            Cond::Compare(_, rest) => {
                let mut links =
                    cond.exprs()
                        .into_iter()
                        .zip(rest)
                        .map(|(left, (relation, right))| {
                            let gap = combine(Op::Sub, self.of(left), self.of(right));
                            let possible = [
                                (gap.0 < ZERO, -1),
                                (gap.0 <= ZERO && ZERO <= gap.1, 0),
                                (gap.1 > ZERO, 1),
                            ];
                            possible.iter().all(|(possible, sign)| {
                                !possible || Relation::holds(*relation, sign, &0) == truth
                            })
                        });
                if truth {
                    links.all(|certain| certain)
                } else {
                    links.any(|certain| certain)
                }
            }
            Cond::In(..) if value::holds(cond, &exact) == Ok(truth) => true,
            Cond::In(expr, set) => {
                let x = self.of(expr);
                let within = |item: &Item| match item {
                    Item::Range(low, high) => {
                        self.of(low).1 <= x.0 && high.iter().all(|high| x.1 <= self.of(high).0)
                    }
                    _ => false,
                };
                let apart =
                    |item| matches!(self.hull(item), Span(low, high) if x.1 < low || high < x.0);
                if truth {
                    set.iter().any(within)
                } else {
                    set.iter().all(apart)
                }
            }
            Cond::Not(inner) => self.certain(inner, !truth),
            Cond::And(parts) | Cond::Or(parts) if truth == matches!(cond, Cond::And(_)) => {
                parts.iter().all(|part| self.certain(part, truth))
            }
            Cond::And(parts) | Cond::Or(parts) => {
                parts.iter().any(|part| self.certain(part, truth))
            }
        }
    }

    /// Whether the rest of a move is certain to give nothing legal. `domain` holds the names of a target's
    /// coordinates, in the order of the rule, and the condition on them.
    pub fn rule_out(
        &mut self,
        clauses: &'a [Clause],
        target: &Target,
        domain: Option<(&'a [String], &Cond)>,
    ) -> bool {
        for clause in clauses {
            match clause {
                Clause::If(cond) if self.certain(cond, false) => return true,
                Clause::If(_) => {}
                Clause::For(name, set) => {
                    let hulls = set
                        .iter()
                        .map(|item| self.hull(item))
                        .filter(|span| span.0 <= span.1);
                    let Some(hull) = hulls.reduce(|a, b| a.hull(&b)) else {
                        return true;
                    };
                    self.0.push((name, hull));
                }
            }
        }
        let illegal = |state: &Vec<Expr>| {
            let spans: Vec<Span> = state.iter().map(|expr| self.of(expr)).collect();
            let outside = |(names, cond): (&[String], &Cond)| {
                let legal = spans
                    .iter()
                    .map(|span| Span(span.0.clone().max(ZERO), span.1.clone()));
                Spans(names.iter().map(String::as_str).zip(legal).collect()).certain(cond, false)
            };
            spans.iter().any(|span| span.1 < ZERO) || domain.is_some_and(outside)
        };
        match target {
            Target::State(state) => illegal(state),
            Target::Heaps { heaps, copies } => {
                copies.iter().any(|copies| self.of(copies).1 < ZERO)
                    || heaps
                        .iter()
                        .any(|heap| matches!(heap, Heaps::State(state) if illegal(state)))
            }
        }
    }
}
