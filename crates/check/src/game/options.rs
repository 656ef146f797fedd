//! The options of a heap, straight from the rules, in an impartial game of one coordinate.

use super::Fault;
use super::heap_rules::HeapRules;
use super::tree::{Clause, Expr, Heaps, Item, Op, Target};
use super::value::{contains, evaluate, holds};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, require, unproved};

/// Work is counted as if the names were small, so no longer number is bound to one, or kept.
const MAX_BITS: usize = 1024;

/// What a move leaves: so many copies of these heaps.
pub type Leaving = (Vec<usize>, Int);

/// None if the heap is no position. It is refused if a move leaves a heap that is no smaller, so play ends.
pub fn options(game: &HeapRules, heap: usize, meter: &Meter) -> Result<Vec<Leaving>, Rejection> {
    let mut lister = Lister {
        game,
        heap,
        meter,
        names: vec![(game.names()[0], heap.into())],
        found: Vec::new(),
        words: 0,
    };
    if lister.is_position(&heap.into())? {
        game.moves
            .iter()
            .try_for_each(|(_, rule)| lister.clauses(&rule.clauses, &rule.target))?;
    }
    Ok(lister.found)
}

struct Lister<'a> {
    game: &'a HeapRules,
    heap: usize,
    meter: &'a Meter<'a>,
    names: Vec<(&'a str, Int)>,
    found: Vec<Leaving>,
    /// What those take in memory.
    words: u64,
}

impl<'a> Lister<'a> {
    fn known(&self) -> impl Fn(&Expr) -> Option<Int> {
        |part| {
            self.names
                .iter()
                .find(|(own, _)| matches!(part, Expr::Name(name) if name == own))
                .map(|(_, x)| x.clone())
        }
    }

    fn sound<T>(&self, result: Result<T, Fault>) -> Result<T, Rejection> {
        result.map_err(|fault| unproved(format!("at heap {}, the rules need {fault}", self.heap)))
    }

    fn value(&self, expr: &Expr) -> Result<Int, Rejection> {
        self.meter.spend(8 * expr.cost())?;
        let value = Some(self.sound(evaluate(expr, &self.known()))?)
            .filter(|value| int::bits(value) <= MAX_BITS);
        value.ok_or_else(|| {
            Rejection::Limit(format!("a move has a number of more than {MAX_BITS} bits"))
        })
    }

    fn is_position(&self, heap: &Int) -> Result<bool, Rejection> {
        let Some(cond) = self.game.domain.as_ref().filter(|_| *heap >= Int::ZERO) else {
            return Ok(*heap >= Int::ZERO);
        };
        self.meter.spend(8 * cond.cost())?;
        self.sound(holds(cond, &|part| {
            matches!(part, Expr::Name(_)).then(|| heap.clone())
        }))
    }

    fn clauses(&mut self, clauses: &'a [Clause], target: &'a Target) -> Result<(), Rejection> {
        match clauses.split_first() {
            None => self.leave(target),
            Some((Clause::If(cond), rest)) => {
                self.meter.spend(8 * cond.cost())?;
                if self.sound(holds(cond, &self.known()))? {
                    self.clauses(rest, target)
                } else {
                    Ok(())
                }
            }
            Some((Clause::For(name, set), rest)) => set
                .iter()
                .try_for_each(|item| self.each(name, item, rest, target)),
        }
    }

    /// Tries each number that may be a member, up to the item's end or until some heap is negative for good.
    fn each(
        &mut self,
        name: &'a str,
        item: &'a Item,
        rest: &'a [Clause],
        target: &'a Target,
    ) -> Result<(), Rejection> {
        let (mut member, last) = match item {
            Item::Value(only) => (self.value(only)?, Some(self.value(only)?)),
            Item::Range(low, high) => (
                self.value(low)?,
                high.as_ref().map(|high| self.value(high)).transpose()?,
            ),
            Item::Divisors(whole) | Item::Digits(whole, _) => (Int::ZERO, Some(self.value(whole)?)),
            Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) => (Int::ZERO, None),
        };
        let is_bound =
            |other: &str| other == name || self.names.iter().any(|(own, _)| *own == other);
        let states = target.plain_states().unwrap_or_default();
        self.meter
            .spend(states.iter().map(|state| 64 * state[0].cost()).sum())?;
        let falling = states
            .iter()
            .map(|state| &state[0])
            .find(|heap| falls(heap, name) && !heap.has_name(&|own| !is_bound(own)));
        require(
            last.is_some() || falling.is_some(),
            "it is not plain where the moves of an endless set stop",
        )?;
        while last.as_ref().is_none_or(|last| member <= *last) {
            self.meter
                .spend(64 + item.exprs().into_iter().map(Expr::cost).sum::<u64>() * 8)?;
            let is_member = self.sound(contains(item, &member, &self.known()))?;
            self.names.push((name, member.clone()));
            let is_past = member >= Int::ZERO
                && falling.is_some_and(|heap| self.value(heap).is_ok_and(|heap| heap < Int::ZERO));
            if is_member && !is_past {
                self.clauses(rest, target)?;
            }
            self.names.pop();
            if is_past {
                break;
            }
            member += 1;
        }
        Ok(())
    }

    fn leave(&mut self, target: &Target) -> Result<(), Rejection> {
        let (mut heaps, mut copies) = (Vec::new(), Int::ONE);
        match target {
            Target::State(state) => heaps.push(self.value(&state[0])?),
            Target::Heaps {
                heaps: parts,
                copies: count,
            } => {
                for part in parts {
                    let (mut low, high) = match part {
                        Heaps::State(state) => (self.value(&state[0])?, self.value(&state[0])?),
                        Heaps::Run(low, high) => (self.value(low)?, self.value(high)?),
                    };
                    while low <= high {
                        self.meter.spend(8).and(
                            self.meter
                                .room(heaps.len() as u64, 64 + int::bits(&low) / 8),
                        )?;
                        heaps.push(low.clone());
                        low += 1;
                    }
                }
                copies = count
                    .as_ref()
                    .map_or(Ok(copies), |count| self.value(count))?;
            }
        }
        if copies < Int::ZERO || heaps.iter().any(|heap| *heap < Int::ZERO) {
            return Ok(());
        }
        for heap in &heaps {
            if !self.is_position(heap)? {
                return Ok(());
            }
        }
        let smaller = |heap: &Int| usize::try_from(heap).ok().filter(|&heap| heap < self.heap);
        let heaps: Option<Vec<usize>> = heaps
            .iter()
            .filter(|_| !copies.is_zero())
            .map(smaller)
            .collect();
        let heaps = heaps.ok_or_else(|| {
            unproved(format!(
                "a move from heap {} leaves one that is no smaller",
                self.heap
            ))
        })?;
        self.words += (8 + heaps.len() + int::bits(&copies) / 64) as u64;
        self.meter.room(self.words, 8)?;
        self.meter.spend(4 * int::bits(&copies) as u64)?;
        self.found.push((heaps, copies));
        Ok(())
    }
}

/// Whether the expression never rises as the name does, from 0 up.
fn falls(expr: &Expr, name: &str) -> bool {
    match expr {
        Expr::Binary(Op::Sub, a, b) if !a.mentions(name) => rises(b, name),
        Expr::Binary(Op::Add | Op::Sub, a, b) if !b.mentions(name) => falls(a, name),
        Expr::Binary(Op::Sub, a, b) => falls(a, name) && rises(b, name),
        _ => false,
    }
}

/// Whether it holds the name, and never falls as that rises from 0 up.
fn rises(expr: &Expr, name: &str) -> bool {
    match expr {
        Expr::Binary(Op::Add | Op::Sub, a, b) if !b.mentions(name) => rises(a, name),
        Expr::Binary(Op::Add, a, b) => (!a.mentions(name) || rises(a, name)) && rises(b, name),
        _ => expr.mentions(name) && is_natural(expr, name),
    }
}

/// Whether it is never negative and never falls, for the name from 0 up.
fn is_natural(expr: &Expr, name: &str) -> bool {
    let is_positive = |expr: &Expr| expr.constant().is_some_and(|value| *value > Int::ZERO);
    match expr {
        Expr::Int(value) => *value >= Int::ZERO,
        Expr::Name(own) => own == name,
        Expr::Binary(Op::Add | Op::Mul, a, b) => is_natural(a, name) && is_natural(b, name),
        Expr::Binary(Op::Div, a, b) => is_natural(a, name) && is_positive(b),
        Expr::Binary(Op::Pow, a, b) => {
            is_natural(a, name) && is_natural(b, name) && (is_positive(a) || is_positive(b))
        }
        _ => false,
    }
}
