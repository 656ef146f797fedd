//! Shows, by interval arithmetic, that a loop has no legal move left. That is what cuts off an endless set.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum SpanEnd {
    Below,
    At(Int),
    Above,
}

use SpanEnd::{Above, At, Below};
use lastmove_check::value::{self, apply};
use lastmove_check::{Clause, Cond, Expr, Function, Heaps, Int, Item, Op, Relation, Target, int};

const ZERO: SpanEnd = At(Int::ZERO);

/// All the integers from the first end to the second.
#[derive(Clone, Debug)]
pub struct Span(SpanEnd, SpanEnd);

const ANY: Span = Span(Below, Above);

impl Span {
    pub fn between(low: Int, high: Option<Int>) -> Span {
        Span(At(low), high.map_or(Above, At))
    }

    pub fn point(value: Int) -> Span {
        Span(At(value.clone()), At(value))
    }

    fn exact(&self) -> Option<&Int> {
        if let Span(At(low), At(high)) = self
            && low == high
        {
            Some(low)
        } else {
            None
        }
    }

    fn negated(self) -> Span {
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
fn finite(op: Op, a: &SpanEnd, b: &SpanEnd, otherwise: SpanEnd) -> SpanEnd {
    if let (At(a), At(b)) = (a, b) { apply(op, a, b).map_or(otherwise, At) } else { otherwise }
}

fn combine(op: Op, a: Span, b: Span) -> Span {
    if let Some((a, b)) = a.exact().zip(b.exact()) {
        return apply(op, a, b).map_or(ANY, Span::point);
    }
    let one = At(Int::ONE);
    match op {
        Op::Add => Span(finite(op, &a.0, &b.0, Below), finite(op, &a.1, &b.1, Above)),
        Op::Sub => combine(Op::Add, a, b.negated()),
        Op::Mul => {
            let mut corners = [times(&a.0, &b.0), times(&a.0, &b.1), times(&a.1, &b.0), times(&a.1, &b.1)];
            corners.sort();
            let [low, _, _, high] = corners;
            if matches!(&low, At(low) if int::bits(low) > int::MAX_BITS) { ANY } else { Span(low, high) }
        }
        Op::Div if b.0 >= one => Span(
            if a.0 >= ZERO { finite(op, &a.0, &b.1, ZERO) } else { finite(op, &a.0, &b.0, Below) },
            if a.1 >= ZERO { finite(op, &a.1, &b.0, Above) } else { At(Int::NEG_ONE) },
        ),
        Op::Mod if b.0 >= one && a.0 >= ZERO && a.1 < b.0 => a,
        Op::Mod if b.0 >= one => {
            Span(ZERO, finite(Op::Sub, &b.1, &one, Above).min(if a.0 >= ZERO { a.1 } else { Above }))
        }
        Op::Pow if a.0 >= ZERO && b.0 >= ZERO => {
            // A lower bound need not be tight, and a smaller exponent keeps it within the limit on integers.
            let room = if let At(base) = &a.0 { int::MAX_BITS / 4 / int::bits(base).max(1) } else { 0 };
            let low = if a.0 == ZERO { ZERO } else { finite(op, &a.0, &b.0.min(At(room.max(1).into())), one.clone()) };
            Span(low, if a.1 <= one { one } else { finite(op, &a.1, &b.1, Above) })
        }
        Op::Min => Span(a.0.min(b.0), a.1.min(b.1)),
        Op::Max => Span(a.0.max(b.0), a.1.max(b.1)),
        Op::Gcd => Span(ZERO, [a, b].into_iter().filter(|x| x.0 >= one).map(|x| x.1).min().unwrap_or(Above)),
        // Flipping the bits of one number changes the other by at most that number.
        Op::Xor if a.0 >= ZERO && b.0 >= ZERO => {
            let low = finite(Op::Sub, &a.0, &b.1, ZERO).max(finite(Op::Sub, &b.0, &a.1, ZERO)).max(ZERO);
            Span(low, finite(Op::Add, &a.1, &b.1, Above))
        }
        _ => ANY,
    }
}

fn call(function: Function, arguments: Vec<Span>) -> Span {
    if let Some(exact) = arguments.iter().map(|span| span.exact().cloned()).collect::<Option<Vec<Int>>>() {
        return function.apply(&exact).map_or(ANY, Span::point);
    }
    let Span(low, high) = arguments[0].clone();
    // For a function that never falls as its first argument grows.
    let at = |end: &SpanEnd, otherwise: SpanEnd| {
        let rest = arguments[1..].iter().map(|span| span.exact().cloned());
        let first = if let At(x) = end { Some(x.clone()) } else { None };
        let all: Option<Vec<Int>> = [first].into_iter().chain(rest).collect();
        all.and_then(|all| function.apply(&all).ok()).map_or(otherwise, At)
    };
    match function {
        Function::Abs => {
            let Span(least, most) = arguments[0].clone().negated();
            Span(low.max(least).max(ZERO), high.max(most))
        }
        Function::Golden => Span(at(&low, Below), at(&high, Above)),
        Function::Isqrt | Function::Highplace | Function::Highfib => Span(at(&low, ZERO), at(&high, Above)),
        Function::Lowplace | Function::Lowfib | Function::Digitsum | Function::Fibterms => {
            Span(At((low > ZERO).into()), high.max(ZERO))
        }
        Function::Uneven | Function::UnevenIn => Span(ZERO, Above),
        Function::Pick => arguments.into_iter().skip(1).reduce(|a, b| Span(a.0.min(b.0), a.1.max(b.1))).unwrap_or(ANY),
    }
}

/// What is known of each name.
pub struct Spans<'a>(pub Vec<(&'a str, Span)>);

impl<'a> Spans<'a> {
    fn of(&self, expr: &Expr) -> Span {
        match expr {
            Expr::Int(value) => Span::point(value.clone()),
            Expr::Name(name) => self.0.iter().rfind(|(known, _)| known == name).map_or(ANY, |(_, span)| span.clone()),
            Expr::Fold(..) => ANY,
            Expr::Neg(a) => self.of(a).negated(),
            Expr::Binary(op, a, b) => combine(*op, self.of(a), self.of(b)),
            Expr::Call(function, arguments) => call(*function, arguments.iter().map(|x| self.of(x)).collect()),
        }
    }

    fn hull(&self, item: &Item) -> Span {
        match item {
            Item::Value(value) => self.of(value),
            Item::Range(low, high) => Span(self.of(low).0, high.as_ref().map_or(Above, |high| self.of(high).1)),
            Item::Divisors(whole) => Span(At(Int::ONE), self.of(whole).1),
            Item::Digits(number, base) => {
                Span(ZERO, self.of(number).1.min(finite(Op::Sub, &self.of(base).1, &At(Int::ONE), Above)))
            }
            Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) => Span(At(Int::ONE), Above),
        }
    }

    /// Whether the condition is certain to come out as `truth`.
    pub fn certain(&self, cond: &Cond, truth: bool) -> bool {
        let exact = |expr: &Expr| if let Expr::Name(_) = expr { self.of(expr).exact().cloned() } else { None };
        match cond {
            Cond::Compare(_, rest) => {
                let mut links = cond.exprs().into_iter().zip(rest).map(|(left, (relation, right))| {
                    let gap = combine(Op::Sub, self.of(left), self.of(right));
                    let possible = [(gap.0 < ZERO, -1), (gap.0 <= ZERO && ZERO <= gap.1, 0), (gap.1 > ZERO, 1)];
                    possible.iter().all(|(possible, sign)| !possible || Relation::holds(*relation, sign, &0) == truth)
                });
                if truth { links.all(|certain| certain) } else { links.any(|certain| certain) }
            }
            Cond::In(..) if value::holds(cond, &exact) == Ok(truth) => true,
            Cond::In(expr, set) => {
                let x = self.of(expr);
                let within = |item: &Item| match item {
                    Item::Range(low, high) => self.of(low).1 <= x.0 && high.iter().all(|high| x.1 <= self.of(high).0),
                    _ => false,
                };
                let apart = |item| matches!(self.hull(item), Span(low, high) if x.1 < low || high < x.0);
                if truth { set.iter().any(within) } else { set.iter().all(apart) }
            }
            Cond::Not(inner) => self.certain(inner, !truth),
            Cond::And(parts) | Cond::Or(parts) if truth == matches!(cond, Cond::And(_)) => {
                parts.iter().all(|part| self.certain(part, truth))
            }
            Cond::And(parts) | Cond::Or(parts) => parts.iter().any(|part| self.certain(part, truth)),
        }
    }

    /// Whether the rest of a move is certain to give nothing legal. `domain` holds the names of a target's
    /// coordinates, in the order of the rule, and the condition on them.
    pub fn rule_out(&mut self, clauses: &'a [Clause], target: &Target, domain: Option<(&'a [String], &Cond)>) -> bool {
        for clause in clauses {
            match clause {
                Clause::If(cond) if self.certain(cond, false) => return true,
                Clause::If(_) => {}
                Clause::For(name, set) => {
                    let hulls = set.iter().map(|item| self.hull(item)).filter(|span| span.0 <= span.1);
                    let Some(hull) = hulls.reduce(|a, b| Span(a.0.min(b.0), a.1.max(b.1))) else { return true };
                    self.0.push((name, hull));
                }
            }
        }
        let illegal = |state: &Vec<Expr>| {
            let spans: Vec<Span> = state.iter().map(|expr| self.of(expr)).collect();
            let outside = |(names, cond): (&[String], &Cond)| {
                let legal = spans.iter().map(|span| Span(span.0.clone().max(ZERO), span.1.clone()));
                Spans(names.iter().map(String::as_str).zip(legal).collect()).certain(cond, false)
            };
            spans.iter().any(|span| span.1 < ZERO) || domain.is_some_and(outside)
        };
        match target {
            Target::State(state) => illegal(state),
            Target::Heaps { heaps, copies } => {
                copies.iter().any(|copies| self.of(copies).1 < ZERO)
                    || heaps.iter().any(|heap| matches!(heap, Heaps::State(state) if illegal(state)))
            }
        }
    }
}
