//! Turns expressions and conditions into closures over numbered slots, once for each game.

use crate::number::{Flow, Halt, Number};
use crate::sets::Source;
use crate::term::{Closure, Term};
use lastmove_check::{Cond, Expr, Int, Item, Op, Relation};
use smallvec::SmallVec;

pub enum Test<N> {
    /// Whether the first is below, equal to or above the second, as allowed by bit 0, 1 and 2.
    Compare(Term<N>, Term<N>, u8),
    Call(Closure<N, bool>),
}

impl<N: Number> Test<N> {
    #[inline(always)]
    pub fn holds(&self, slots: &[N]) -> Flow<bool> {
        match self {
            Test::Compare(a, b, allowed) => {
                Ok(allowed >> (a.value(slots)?.cmp(&b.value(slots)?) as i8 + 1) & 1 == 1)
            }
            Test::Call(call) => call(slots),
        }
    }
}

/// The name in each slot.
#[derive(Clone, Default)]
pub struct Slots(pub Vec<String>);

impl Slots {
    pub fn index(&self, name: &str) -> usize {
        self.0
            .iter()
            .position(|known| known == name)
            .expect("the normal form binds every name")
    }

    pub fn term<N: Number>(&self, expr: &Expr) -> Term<N> {
        let (op, a, b) = match expr {
            Expr::Int(value) => {
                return N::from_int(value).map_or_else(
                    |halt| Term::Call(Box::new(move |_| Err(halt))),
                    Term::Constant,
                );
            }
            Expr::Name(name) => return Term::Shifted(self.index(name), N::default()),
            Expr::Fold(..) => {
                return Term::Call(Box::new(|_| {
                    Err(Halt::Fault(lastmove_check::Fault::Unknown))
                }));
            }
            Expr::Call(function, arguments) => {
                let (function, terms) = (
                    *function,
                    Vec::from_iter(arguments.iter().map(|x| self.term::<N>(x))),
                );
                return Term::Call(Box::new(move |slots| {
                    let values = terms.iter().map(|term| Ok(term.value(slots)?.to_int()));
                    let values: SmallVec<[Int; 2]> = values.collect::<Flow<_>>()?;
                    N::from_int(&function.apply(&values).map_err(Halt::Fault)?)
                }));
            }
            Expr::Neg(a) => (Op::Sub, Term::Constant(N::default()), self.term(a)),
            Expr::Binary(op, a, b) => (*op, self.term::<N>(a), self.term::<N>(b)),
        };
        let folded = match (op, &a, &b) {
            (_, Term::Constant(a), Term::Constant(b)) => a.apply(op, b).map(Term::Constant).ok(),
            (Op::Add | Op::Sub, Term::Shifted(slot, by), Term::Constant(more)) => {
                by.apply(op, more).map(|by| Term::Shifted(*slot, by)).ok()
            }
            (Op::Sub, Term::Shifted(a, x), Term::Shifted(b, y)) if x == y => {
                Some(Term::Difference(*a, *b))
            }
            _ => None,
        };
        macro_rules! closures {
            ($($op:ident),*) => {
                match op {$(Op::$op => Term::Call(Box::new(move |slots| a.value(slots)?.apply(Op::$op, &b.value(slots)?)))),*}
            };
        }
        folded.unwrap_or_else(|| closures!(Add, Sub, Mul, Div, Mod, Pow, Min, Max, Gcd, Xor))
    }

    pub fn source<N: Number>(&self, item: &Item) -> Source<N> {
        match item {
            Item::Value(value) => Source::Value(self.term(value)),
            Item::Range(low, high) => {
                Source::Range(self.term(low), high.as_ref().map(|high| self.term(high)))
            }
            Item::Squares => Source::Squares,
            Item::Primes => Source::Primes,
            Item::Fibonacci => Source::Fibonacci,
            Item::Powers(base) => Source::Powers(self.term(base)),
            Item::Divisors(whole) => Source::Divisors(self.term(whole)),
            Item::Digits(number, base) => Source::Digits(self.term(number), self.term(base)),
        }
    }

    pub fn test<N: Number>(&self, cond: &Cond) -> Test<N> {
        // `settling` is the result of a part that settles the whole.
        let join = |parts: Vec<Test<N>>, settling: bool| {
            Test::Call(Box::new(move |slots| {
                parts
                    .iter()
                    .map(|part| part.holds(slots))
                    .find(|result| *result != Ok(!settling))
                    .unwrap_or(Ok(!settling))
            }))
        };
        match cond {
            Cond::Compare(_, rest) => {
                let compare = |(left, (relation, right)): (&Expr, &(Relation, Expr))| {
                    let allowed = (0..3)
                        .map(|order| u8::from(relation.holds(&order, &1)) << order)
                        .sum();
                    Test::Compare(self.term(left), self.term(right), allowed)
                };
                let mut parts: Vec<_> = cond.exprs().into_iter().zip(rest).map(compare).collect();
                if parts.len() == 1 {
                    parts.remove(0)
                } else {
                    join(parts, false)
                }
            }
            Cond::In(expr, set) => {
                let (term, set): (Term<N>, Vec<Source<N>>) = (
                    self.term(expr),
                    set.iter().map(|item| self.source(item)).collect(),
                );
                Test::Call(Box::new(move |slots| {
                    let x = term.value(slots)?;
                    set.iter()
                        .map(|item| item.contains(&x, slots))
                        .find(|result| *result != Ok(false))
                        .unwrap_or(Ok(false))
                }))
            }
            Cond::Not(inner) => {
                let inner = self.test::<N>(inner);
                Test::Call(Box::new(move |slots| Ok(!inner.holds(slots)?)))
            }
            Cond::And(parts) => join(parts.iter().map(|part| self.test(part)).collect(), false),
            Cond::Or(parts) => join(parts.iter().map(|part| self.test(part)).collect(), true),
        }
    }
}
