//! One `for` of a rule as a loop: where it ends, what its name can be, and how many rounds it makes.
//!
//! A move *needs* some expressions to be at least 0: the coordinates that it leaves, and the gaps of its comparisons. If a
//! need only falls as the loop's name grows, the loop breaks once it is negative. In `take squares` that is `n - k`. The
//! least member at which the spans show the need to be negative bounds the name.

use super::body::{Body, identifier};
use super::terms::{Operand, checked_size};
use super::tree::{Expression, Head, Statement, call, variable};
use dashu_int::ops::SquareRoot;
use lastmove_base::error::{Error, Result};
use lastmove_check::{Clause, Cond, Expr, Int, Item, Op, Relation, Target, int};
use lastmove_prove::argue::tidy::{against_zero, tidy};
use lastmove_rules::span::Span;

/// No end of a loop is looked for beyond 2 to this, which is more than a program's numbers hold.
const FURTHEST_BITS: usize = 128;
/// For an estimate of the rounds, a set from the input has so many members.
const USUAL_MEMBERS: u32 = 100;

/// What is known inside a loop.
pub struct Opened {
    /// These are at least 0.
    pub known: Vec<Expr>,
    /// How many rounds it makes at most, if that has a bound.
    pub rounds: Option<Int>,
}

/// How an expression changes as a name grows.
#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Flat,
    Rises,
    Falls,
}

impl Trend {
    fn and(self, other: Trend) -> Option<Trend> {
        if self == Trend::Flat {
            Some(other)
        } else {
            (other == Trend::Flat || other == self).then_some(self)
        }
    }

    fn turned(self) -> Trend {
        match self {
            Trend::Flat => Trend::Flat,
            Trend::Rises => Trend::Falls,
            Trend::Falls => Trend::Rises,
        }
    }
}

/// A comparison holds exactly if all of these are at least 0.
pub fn as_needs(cond: &Cond) -> Option<Vec<Expr>> {
    let Cond::Compare(_, links) = cond else {
        return None;
    };
    let mut needs = Vec::new();
    for (a, (relation, b)) in cond.exprs().into_iter().zip(links) {
        let up = b.clone().op(Op::Sub, a.clone());
        let down = a.clone().op(Op::Sub, b.clone());
        match relation {
            Relation::Le => needs.push(up),
            Relation::Ge => needs.push(down),
            Relation::Eq => needs.extend([up, down]),
            Relation::Lt => needs.push(up.op(Op::Sub, Expr::int(1))),
            Relation::Gt => needs.push(down.op(Op::Sub, Expr::int(1))),
            Relation::Ne => return None,
        }
    }
    Some(needs)
}

/// Whether it is at least one of the expressions that are known to be at least 0.
pub fn follows(need: &Expr, known: &[Expr]) -> bool {
    let gap = |fact: &Expr| tidy(&need.clone().op(Op::Sub, fact.clone()));
    known
        .iter()
        .any(|fact| gap(fact).constant().is_some_and(|gap| *gap >= Int::ZERO))
}

fn least_member(item: &Item) -> Expr {
    match item {
        Item::Value(low) | Item::Range(low, _) => low.clone(),
        Item::Squares | Item::Fibonacci | Item::Powers(_) | Item::Divisors(_) => Expr::int(1),
        Item::Primes => Expr::int(2),
        Item::Digits(..) => Expr::int(0),
    }
}

impl Body<'_> {
    /// For an expression that always has a value.
    fn trend(&self, expr: &Expr, name: &str) -> Option<Trend> {
        let is_from = |expr: &Expr, least: u8| self.range(expr).is_at_least(least);
        match expr {
            _ if !expr.mentions(name) => Some(Trend::Flat),
            Expr::Name(_) => Some(Trend::Rises),
            Expr::Neg(a) => self.trend(a, name).map(Trend::turned),
            Expr::Binary(Op::Add | Op::Min | Op::Max, a, b) => {
                self.trend(a, name)?.and(self.trend(b, name)?)
            }
            Expr::Binary(Op::Sub, a, b) => self.trend(a, name)?.and(self.trend(b, name)?.turned()),
            Expr::Binary(Op::Div, a, b) if !b.mentions(name) => self.trend(a, name),
            Expr::Binary(Op::Mul, a, b) => {
                let (of_a, of_b) = (self.trend(a, name)?, self.trend(b, name)?);
                let keeps_trends = (of_a == Trend::Flat || is_from(b, 0))
                    && (of_b == Trend::Flat || is_from(a, 0));
                if keeps_trends { of_a.and(of_b) } else { None }
            }
            Expr::Binary(Op::Pow, a, b) if is_from(a, b.mentions(name).into()) && is_from(b, 0) => {
                self.trend(a, name)?.and(self.trend(b, name)?)
            }
            Expr::Int(_) | Expr::Binary(..) | Expr::Call(..) | Expr::Fold(..) => None,
        }
    }

    /// Holds every member of the items.
    fn span_of(&self, items: &[Item]) -> Span {
        let of_item = |item: &Item| {
            let least = self.range(&least_member(item));
            match item {
                Item::Value(high)
                | Item::Range(_, Some(high))
                | Item::Divisors(high)
                | Item::Digits(_, high) => least.up_to(&self.range(high)),
                _ => least.up_to(&Span::between(Int::ZERO, None)),
            }
        };
        items
            .iter()
            .map(of_item)
            .reduce(|all, more| all.hull(&more))
            .expect("a set has an item")
    }

    /// The needs of a move that stay negative for all larger values of the name once they are so for one. Each is worked
    /// out before the move's conditions, so it must have a value without them.
    fn cut_offs(&mut self, name: &str, rest: &[Clause], target: &Target) -> Vec<Expr> {
        let mut needs = Vec::from_iter(
            target
                .plain_states()
                .into_iter()
                .flatten()
                .flatten()
                .cloned(),
        );
        let mut inner_loops = Vec::new();
        for clause in rest {
            match clause {
                Clause::If(cond) => {
                    needs.extend(cond.conjuncts().iter().filter_map(as_needs).flatten())
                }
                Clause::For(inner, set) => {
                    self.ranges.insert(inner.clone(), self.span_of(set));
                    inner_loops.push((inner, set));
                }
            }
        }
        // An inner loop is replaced by its first round, if no later one does better.
        let at_best = |need: Expr, (inner, set): &(&String, &Vec<Item>)| match &set[..] {
            _ if !need.mentions(inner) => Some(need),
            [item]
                if self.set_name(item).is_none() && self.trend(&need, inner)? == Trend::Falls =>
            {
                Some(need.substitute(&[inner], &[least_member(item)]))
            }
            _ => None,
        };
        needs.retain(|need| self.is_defined(need));
        let needs = needs
            .into_iter()
            .filter_map(|need| inner_loops.iter().rev().try_fold(need, at_best));
        needs
            .filter(|need| self.is_defined(need) && self.trend(need, name) == Some(Trend::Falls))
            .collect()
    }

    /// A power of 2 from which on some cut-off is sure to be negative.
    fn sure_end(&self, name: &str, cut_offs: &[Expr]) -> Option<Int> {
        let is_past = |bits: &usize| {
            self.on_trial(|body| {
                body.ranges
                    .insert(name.into(), Span::between(Int::ONE << *bits, None));
                cut_offs.iter().any(|need| body.range(need).is_at_most(-1))
            })
        };
        let all = Vec::from_iter(0..=FURTHEST_BITS);
        let least = all
            .get(all.partition_point(|bits| !is_past(bits)))
            .filter(|bits| is_past(bits))?;
        Some(Int::ONE << *least)
    }

    /// Opens the loop over some values, or over one other item.
    pub fn open_loop(
        &mut self,
        name: &str,
        items: &[Item],
        rest: &[Clause],
        target: &Target,
    ) -> Result<Opened> {
        let item = &items[0];
        self.ranges.insert(name.into(), self.span_of(items));
        if let Item::Value(_) | Item::Divisors(_) | Item::Digits(..) = item {
            return Ok(Opened {
                known: Vec::new(),
                rounds: self.open_listed(name, items),
            });
        }
        let cut_offs = self.cut_offs(name, rest, target);
        let end = self.sure_end(name, &cut_offs);
        let mut known = Vec::new();
        let rounds = match item {
            Item::Range(low, Some(high)) => {
                known.push(high.clone().op(Op::Sub, Expr::name(name)));
                self.open_range(name, low, Some(high), end)
            }
            _ if cut_offs.is_empty() => {
                let why = format!(
                    "a program cannot tell where the loop over `{item}` ends; give it a last value"
                );
                return Err(Error::undecided(why));
            }
            Item::Range(low, None) => self.open_range(name, low, None, end),
            _ => self.open_sequence(name, item, end),
        };
        for need in cut_offs {
            if !self.range(&need).is_at_least(0) && !follows(&need, &known) {
                let test = self.test(&against_zero(&need, Relation::Lt));
                self.when(test, Statement::Break);
                known.push(need);
            }
        }
        Ok(Opened { known, rounds })
    }

    /// For members that the program has as a list. Like the two functions below, it returns the most rounds.
    fn open_listed(&mut self, name: &str, items: &[Item]) -> Option<Int> {
        if let Some(list) = self.members(&items[0]) {
            self.open(Head::Each {
                name: identifier(name),
                list,
            });
            return match &items[0] {
                Item::Divisors(whole) => self
                    .range(whole)
                    .at_least(1)
                    .high()
                    .map(|most| most.sqrt().into()),
                Item::Digits(number, _) => {
                    self.range(number).high().map(|most| int::bits(most).into())
                }
                _ => Some(USUAL_MEMBERS.into()),
            };
        }
        let values = items
            .iter()
            .map(|item| self.term(item.exprs()[0]))
            .collect();
        let list = match items
            .iter()
            .map(|item| item.exprs()[0].constant().cloned())
            .collect()
        {
            Some(numbers) => self.prelude.array("MEMBERS", numbers),
            None => Expression::List(values),
        };
        self.open(Head::Each {
            name: identifier(name),
            list,
        });
        Some(items.len().into())
    }

    fn open_range(
        &mut self,
        name: &str,
        low: &Expr,
        high: Option<&Expr>,
        end: Option<Int>,
    ) -> Option<Int> {
        let mut first = self.operand(low);
        let past = high.map(|high| tidy(&high.clone().op(Op::Add, Expr::int(1))));
        if past.is_none() {
            // From here the name grows by one a round, so it cannot overflow in any time that a program has.
            first = self.for_helper(first);
            let last = end
                .clone()
                .map_or(Span::between(Int::ZERO, None), Span::point);
            self.ranges
                .insert(name.into(), first.range.up_to(&first.range.hull(&last)));
            self.prelude.make_room(&self.ranges[name], 1);
        }
        let head = Head::Count {
            name: identifier(name),
            from: first.value,
            end: past.as_ref().map(|past| self.term(past)),
        };
        self.open(head);
        let ends = past.into_iter().chain(end.map(Expr::Int));
        let lengths = ends.map(|end| self.range(&tidy(&end.op(Op::Sub, low.clone()))).at_least(1));
        lengths.filter_map(|length| length.high().cloned()).min()
    }

    /// For the squares, the primes, the Fibonacci numbers or some powers, which the loop counts by an index.
    fn open_sequence(&mut self, name: &str, item: &Item, end: Option<Int>) -> Option<Int> {
        let index = format!("{}_index", identifier(name).trim_end_matches('_'));
        self.open(Head::Count {
            name: index.clone(),
            from: usize::from(*item == Item::Squares).into(),
            end: None,
        });
        let (member, rounds) = match item {
            Item::Squares => {
                let last = end.map(|end| Int::from(end.sqrt()) + 1);
                let root = Expr::name(&format!("#{index}"));
                self.ranges
                    .insert(format!("#{index}"), Span::between(Int::ONE, last.clone()));
                (self.operand(&root.clone().op(Op::Mul, root)), last)
            }
            Item::Primes => {
                // There is a prime below twice the end (Bertrand), and about one number in ln(end) is prime.
                let range = Span::between(2.into(), end.as_ref().map(|end| end * 2));
                let rounds = end.map(|end| &end * 3 / (2 * int::bits(&end)) + 1);
                (
                    Operand {
                        value: call("prime", [variable(&index)]),
                        range,
                    },
                    rounds,
                )
            }
            _ => (
                self.growing_member(item, &index, end.as_ref()),
                end.map(|end| int::bits(&end).into()),
            ),
        };
        self.prelude.make_room(&member.range, 1);
        let member = self.declare(name, member.value, member.range);
        if matches!(item, Item::Powers(base) if !self.range(base).is_at_least(2)) {
            self.when(member.is(Relation::Eq, 0), Statement::Break);
        }
        rounds
    }

    /// A power or a Fibonacci number. In C++ and Rust they stop growing at the loop's end, or else where the check fails.
    fn growing_member(&mut self, item: &Item, index: &str, end: Option<&Int>) -> Operand {
        let is_capped = !self.prelude.has_big_numbers;
        let mut arguments = vec![variable(index)];
        if let Item::Powers(base) = item {
            let base = self.operand(base);
            arguments.insert(0, self.at_least(base, 0).value);
        }
        if is_capped {
            let cap = end.cloned().unwrap_or(checked_size() + 1);
            self.prelude.widen(&cap * 3);
            arguments.push(cap.into());
        }
        let value = call(
            if let Item::Powers(_) = item {
                "next_power"
            } else {
                "fibonacci"
            },
            arguments,
        );
        self.bounded(Operand {
            value,
            range: Span::between(Int::ONE, end.filter(|_| is_capped).cloned()),
        })
    }
}
