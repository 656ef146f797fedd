//! The options of a heap, straight from the rules, in an impartial game of one coordinate.
//!
//! The clauses of each rule run as nested loops and tests. A loop over an endless set stops once a heap that the move
//! leaves is negative and can only fall, as `n - t` does for `t in squares`.

use super::Fault;
use super::heap_rules::HeapRules;
use super::tree::{Clause, Expr, Heaps, Item, Op, Target};
use super::value::{contains, evaluate, holds};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, require, unproved};

/// Work is counted as if the names were small, so no longer number is bound to one, or kept.
const MAX_BITS: usize = 1024;
/// The steps for each unit of an expression's cost: exact arithmetic is slower than a table look-up.
const STEPS_PER_COST: u64 = 8;
/// The same for [`falls`], which goes through parts of the expression several times.
const STEPS_PER_COST_OF_FALLS: u64 = 64;
/// For binding a name to one number, beside the test whether that is in the set.
const STEPS_PER_MEMBER: u64 = 64;
/// For adding one heap to what a move leaves.
const STEPS_PER_HEAP: u64 = 8;
/// The memory allowed for a heap while it is an exact integer, beside its digits.
const BYTES_PER_HEAP: usize = 64;
/// The words that an option takes beside its heaps and digits: the heads of a vector and of an integer.
const WORDS_PER_OPTION: usize = 8;
/// For each bit of the number of copies, which a caller may use as an exponent.
const STEPS_PER_BIT_OF_COPIES: u64 = 4;

/// What a move leaves: so many copies of these heaps.
pub type Leaving = (Vec<usize>, Int);

/// What each move from the heap leaves; nothing if the heap is no position. It is refused if a move leaves a heap that is
/// no smaller, so play ends.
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
        for (_, rule) in &game.moves {
            lister.run_clauses(&rule.clauses, &rule.target)?;
        }
    }
    Ok(lister.found)
}

/// Collects the options of one heap.
struct Lister<'a> {
    game: &'a HeapRules,
    heap: usize,
    meter: &'a Meter<'a>,
    /// The heap's name and those that the clauses have bound so far, with their values.
    names: Vec<(&'a str, Int)>,
    found: Vec<Leaving>,
    /// What those take in memory.
    words: u64,
}

impl<'a> Lister<'a> {
    /// Gives each bound name its value.
    fn valuation(&self) -> impl Fn(&Expr) -> Option<Int> {
        |part| {
            let Expr::Name(name) = part else { return None };
            let (_, value) = self.names.iter().find(|(bound, _)| bound == name)?;
            Some(value.clone())
        }
    }

    /// Turns an expression's lack of a value into a rejection that names the heap.
    fn reject_fault<T>(&self, result: Result<T, Fault>) -> Result<T, Rejection> {
        result.map_err(|fault| unproved(format!("at heap {}, the rules need {fault}", self.heap)))
    }

    /// The value of the expression under the names bound so far. A long one is refused.
    fn value(&self, expr: &Expr) -> Result<Int, Rejection> {
        self.meter.spend(STEPS_PER_COST * expr.cost())?;
        let value = self.reject_fault(evaluate(expr, &self.valuation()))?;
        if int::bits(&value) > MAX_BITS {
            return Err(Rejection::Limit(format!(
                "a move has a number of more than {MAX_BITS} bits"
            )));
        }
        Ok(value)
    }

    fn is_position(&self, heap: &Int) -> Result<bool, Rejection> {
        if *heap < Int::ZERO {
            return Ok(false);
        }
        let Some(domain) = &self.game.domain else {
            return Ok(true);
        };
        self.meter.spend(STEPS_PER_COST * domain.cost())?;
        let valuation = |part: &Expr| match part {
            Expr::Name(_) => Some(heap.clone()),
            _ => None,
        };
        self.reject_fault(holds(domain, &valuation))
    }

    /// Records the target for each way to pass the clauses.
    fn run_clauses(&mut self, clauses: &'a [Clause], target: &'a Target) -> Result<(), Rejection> {
        match clauses.split_first() {
            None => self.record(target)?,
            Some((Clause::If(cond), rest)) => {
                self.meter.spend(STEPS_PER_COST * cond.cost())?;
                if self.reject_fault(holds(cond, &self.valuation()))? {
                    self.run_clauses(rest, target)?;
                }
            }
            Some((Clause::For(name, set), rest)) => {
                for item in set {
                    self.run_loop(name, item, rest, target)?;
                }
            }
        }
        Ok(())
    }

    /// Runs the `rest` of the clauses with the name bound to each member of the item, up to the item's end or until some
    /// heap is negative for good.
    fn run_loop(
        &mut self,
        name: &'a str,
        item: &'a Item,
        rest: &'a [Clause],
        target: &'a Target,
    ) -> Result<(), Rejection> {
        let (mut candidate, last) = self.ends(item)?;
        let falling = self.falling_heap(name, target)?;
        require(
            last.is_some() || falling.is_some(),
            "it is not plain where the moves of an endless set stop",
        )?;
        while last.as_ref().is_none_or(|last| candidate <= *last) {
            let cost: u64 = item.exprs().into_iter().map(Expr::cost).sum();
            self.meter.spend(STEPS_PER_MEMBER + STEPS_PER_COST * cost)?;
            let is_member = self.reject_fault(contains(item, &candidate, &self.valuation()))?;
            self.names.push((name, candidate.clone()));
            let is_past = candidate >= Int::ZERO
                && falling.is_some_and(|heap| self.value(heap).is_ok_and(|heap| heap < Int::ZERO));
            if is_member && !is_past {
                self.run_clauses(rest, target)?;
            }
            self.names.pop();
            if is_past {
                break;
            }
            candidate += 1;
        }
        Ok(())
    }

    /// A lower bound on the item's members, and an upper bound unless it is endless.
    fn ends(&self, item: &Item) -> Result<(Int, Option<Int>), Rejection> {
        Ok(match item {
            Item::Value(only) => (self.value(only)?, Some(self.value(only)?)),
            Item::Range(low, Some(high)) => (self.value(low)?, Some(self.value(high)?)),
            Item::Range(low, None) => (self.value(low)?, None),
            Item::Divisors(whole) | Item::Digits(whole, _) => (Int::ZERO, Some(self.value(whole)?)),
            Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) => (Int::ZERO, None),
        })
    }

    /// A heap of the target that never rises as the name does, and that has no name which a later clause binds.
    fn falling_heap(&self, name: &str, target: &'a Target) -> Result<Option<&'a Expr>, Rejection> {
        let is_unbound =
            |other: &str| other != name && !self.names.iter().any(|(bound, _)| *bound == other);
        let states = target.plain_states().unwrap_or_default();
        let steps = states
            .iter()
            .map(|state| STEPS_PER_COST_OF_FALLS * state[0].cost());
        self.meter.spend(steps.sum())?;
        let mut heaps = states.into_iter().map(|state| &state[0]);
        Ok(heaps.find(|heap| falls(heap, name) && !heap.has_name(&is_unbound)))
    }

    /// Adds what the target leaves to the options, if the move is legal. Refuses it if a heap is no smaller than before.
    fn record(&mut self, target: &Target) -> Result<(), Rejection> {
        let (heaps, copies) = self.heaps_and_copies(target)?;
        if copies < Int::ZERO || heaps.iter().any(|heap| *heap < Int::ZERO) {
            return Ok(());
        }
        for heap in &heaps {
            if !self.is_position(heap)? {
                return Ok(());
            }
        }
        let mut left = Vec::new();
        if !copies.is_zero() {
            for heap in &heaps {
                left.push(self.require_smaller(heap)?);
            }
        }
        self.words += (WORDS_PER_OPTION + left.len() + int::bits(&copies) / 64) as u64;
        self.meter.room(self.words, size_of::<u64>())?;
        self.meter
            .spend(STEPS_PER_BIT_OF_COPIES * int::bits(&copies) as u64)?;
        self.found.push((left, copies));
        Ok(())
    }

    /// The heaps that the target names under the names bound so far, and how many copies of them it leaves.
    fn heaps_and_copies(&self, target: &Target) -> Result<(Vec<Int>, Int), Rejection> {
        let (parts, copies) = match target {
            Target::State(state) => return Ok((vec![self.value(&state[0])?], Int::ONE)),
            Target::Heaps { heaps, copies } => (heaps, copies),
        };
        let mut heaps = Vec::new();
        for part in parts {
            let (low, high) = match part {
                Heaps::State(state) => (&state[0], &state[0]),
                Heaps::Run(low, high) => (low, high),
            };
            let mut heap = self.value(low)?;
            let last = self.value(high)?;
            while heap <= last {
                self.meter.spend(STEPS_PER_HEAP)?;
                self.meter
                    .room(heaps.len() as u64, BYTES_PER_HEAP + int::bits(&heap) / 8)?;
                heaps.push(heap.clone());
                heap += 1;
            }
        }
        match copies {
            Some(copies) => Ok((heaps, self.value(copies)?)),
            None => Ok((heaps, Int::ONE)),
        }
    }

    /// A heap that a move leaves, which must be smaller than the one that it came from.
    fn require_smaller(&self, heap: &Int) -> Result<usize, Rejection> {
        match usize::try_from(heap) {
            Ok(heap) if heap < self.heap => Ok(heap),
            _ => Err(unproved(format!(
                "a move from heap {} leaves one that is no smaller",
                self.heap
            ))),
        }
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
        Expr::Name(found) => found == name,
        Expr::Binary(Op::Add | Op::Mul, a, b) => is_natural(a, name) && is_natural(b, name),
        Expr::Binary(Op::Div, a, b) => is_natural(a, name) && is_positive(b),
        Expr::Binary(Op::Pow, a, b) => {
            is_natural(a, name) && is_natural(b, name) && (is_positive(a) || is_positive(b))
        }
        _ => false,
    }
}
