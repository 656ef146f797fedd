//! Goes through all the moves of a position. The clauses of each rule run as nested loops and tests.
//!
//! A loop stops early once [`ranges`](super::ranges) shows that no later number can give a move. That ends the loop over
//! an endless set, as for `n - t` with `t in squares`.

use super::patterns::Matcher;
use super::ranges::{Range, Ranges};
use super::{Choice, Interpreter, Leaving, Names, PlainRule, Result, State, Value, bytes_of};
use crate::game::tree::{Clause, Item, ListClause, Side};
use crate::int::{self, Int};
use crate::limits::{Rejection, require, unproved};

/// For binding a name to one value, beside the test whether that is in the set.
const STEPS_PER_MEMBER: u64 = 64;
/// For each bit of the number of copies, which a caller may use as an exponent.
const STEPS_PER_BIT_OF_COPIES: u64 = 4;

/// One legal move.
pub struct Found<'f> {
    pub rule: usize,
    /// The coordinates, and then the rule's own names.
    pub names: &'f Names<'f>,
    pub leaving: Leaving,
}

/// Is handed moves until it returns `false`.
type OnMove<'v> = &'v mut dyn FnMut(Found) -> Result<bool>;

/// Goes through the uses of one rule. Each of its methods returns whether to go on.
struct Lister<'l> {
    game: &'l Interpreter<'l>,
    index: usize,
    rule: &'l PlainRule,
    names: Names<'l>,
    visit: OnMove<'l>,
    /// How many moves it has handed over.
    count: u64,
}

impl Interpreter<'_> {
    /// Hands over each move that this side has from a position. One may come more than once.
    pub fn each_move(&self, from: &[Int], side: Side, visit: OnMove) -> Result<()> {
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.side == Some(side.other()) {
                continue;
            }
            let mut lister = Lister {
                game: self,
                index,
                rule,
                names: self.names(from),
                visit,
                count: 0,
            };
            let goes_on = lister
                .run_pattern(&from[self.width()..])
                .map_err(|rejection| match rejection {
                    Rejection::Unproved(why) => unproved(format!("at {}, {why}", self.text(from))),
                    other => other,
                })?;
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    pub fn has_move(&self, from: &[Int], side: Side) -> Result<bool> {
        let mut has_move = false;
        self.each_move(from, side, &mut |_| {
            has_move = true;
            Ok(false)
        })?;
        Ok(has_move)
    }

    /// What each move leaves, in the order of the rules.
    pub fn options(&self, from: &[Int], side: Side) -> Result<Vec<Leaving>> {
        let mut options = Vec::new();
        let mut bytes = 0;
        self.each_move(from, side, &mut |Found { leaving, .. }| {
            bytes += bytes_of(std::slice::from_ref(&leaving.copies));
            bytes += leaving
                .parts
                .iter()
                .map(|part| bytes_of(part))
                .sum::<usize>();
            self.meter.room(bytes as u64, 1)?;
            self.meter
                .spend(STEPS_PER_BIT_OF_COPIES * int::bits(&leaving.copies) as u64)?;
            options.push(leaving);
            Ok(true)
        })?;
        Ok(options)
    }

    /// The use of a rule that gave this move.
    pub fn choice(&self, found: &Found) -> Choice {
        let own_names = &found.names.bound[self.setup.coordinates.len()..];
        Choice {
            rule: found.rule,
            values: own_names.iter().map(|(_, value)| value.entries()).collect(),
        }
    }

    /// In a game on heaps: whether it is plain that no position has a move unless each coordinate is from that of `first`
    /// to that of `last`.
    pub fn has_moves_only_between(&self, first: &State, last: &State) -> Result<bool> {
        let coordinates = self.setup.names();
        let known = Names::suited_to(last, self.meter);
        for (axis, &name) in coordinates.iter().enumerate() {
            let too_small = Range::between(Int::ZERO, Some(&first[axis] - 1));
            let too_large = Range::between(&last[axis] + 1, None);
            // A position with no coordinate too small has each at least that of `first`.
            for (outside, least) in [
                (too_small, &vec![Int::ZERO; first.len()]),
                (too_large, first),
            ] {
                let others = coordinates.iter().copied().zip(
                    least
                        .iter()
                        .map(|least| Range::between(least.clone(), None)),
                );
                let ranges = Ranges {
                    known: &known,
                    open: others.chain([(name, outside)]).collect(),
                };
                if !ranges.rule_out_moves(self)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

impl<'l> Lister<'l> {
    fn run_pattern(&mut self, list: &[Int]) -> Result<bool> {
        let rule = self.rule;
        let (Some(pattern), Some(kind)) = (&rule.pattern, self.game.list) else {
            return self.run_clauses(&rule.clauses);
        };
        let meter = self.game.meter;
        let coordinates = self.names.bound.len();
        let visit = &mut |pieces: &[Vec<Int>]| {
            self.names.bound.truncate(coordinates);
            self.names.bind_pattern(pattern, pieces);
            self.run_clauses(&rule.clauses)
        };
        Matcher {
            is_row: kind.is_row,
            meter,
            visit,
            pieces: Vec::new(),
        }
        .each(pattern, list)
    }

    /// Hands over a move for each way to pass the clauses.
    fn run_clauses(&mut self, clauses: &'l [ListClause]) -> Result<bool> {
        let Some((clause, later)) = clauses.split_first() else {
            let Some(leaving) = self.game.leaving(self.rule, &self.names)? else {
                return Ok(true);
            };
            self.count += 1;
            return (self.visit)(Found {
                rule: self.index,
                names: &self.names,
                leaving,
            });
        };
        match clause {
            ListClause::Plain(Clause::If(cond)) => {
                Ok(!self.names.holds(cond)? || self.run_clauses(later)?)
            }
            ListClause::Plain(Clause::For(name, set)) => {
                for item in set {
                    if !self.run_loop(name, item, later)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            ListClause::Entries(name, list) => {
                for entry in self.names.list(list)? {
                    if !self.run_with(name, Value::Number(entry), later)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            ListClause::Between(name, low, high) => {
                self.run_lists(name, &self.names.ends_of_entries(low, high)?, later)
            }
        }
    }

    fn run_with(&mut self, name: &'l str, value: Value, later: &'l [ListClause]) -> Result<bool> {
        self.game.meter.spend(STEPS_PER_MEMBER)?;
        let outer = self.names.bound.len();
        self.names.bind(name, value);
        let goes_on = self.run_clauses(later);
        self.names.bound.truncate(outer);
        goes_on
    }

    /// Binds the name to each list whose entries lie between these ends, counting up like an odometer.
    fn run_lists(
        &mut self,
        name: &'l str,
        ends: &[(Int, Int)],
        later: &'l [ListClause],
    ) -> Result<bool> {
        if ends.iter().any(|(low, high)| low > high) {
            return Ok(true);
        }
        let lows = Vec::from_iter(ends.iter().map(|(low, _)| low.clone()));
        let mut list = lows.clone();
        loop {
            self.game
                .meter
                .spend(STEPS_PER_MEMBER * list.len() as u64)?;
            if !self.run_with(name, Value::List(list.clone()), later)? {
                return Ok(false);
            }
            let Some(at) = (0..list.len()).find(|&at| list[at] < ends[at].1) else {
                return Ok(true);
            };
            list[at] += 1;
            list[..at].clone_from_slice(&lows[..at]);
        }
    }

    /// Binds the name to each member of the item, up to its end or until no later one can give a move.
    fn run_loop(&mut self, name: &'l str, item: &Item, later: &'l [ListClause]) -> Result<bool> {
        let (mut candidate, last) = self.ends(item)?;
        require(
            last.is_some() || self.is_past(name, u64::MAX.into(), later)?,
            "it is not plain where the moves of an endless set stop",
        )?;
        let mut tried: u64 = 0;
        while last.as_ref().is_none_or(|last| candidate <= *last) {
            let earlier_moves = self.count;
            let mut ran = Ok(true);
            if matches!(item, Item::Value(_) | Item::Range(..))
                || self.names.is_member(item, &candidate)?
            {
                ran = self.run_with(name, Value::Number(candidate.clone()), later);
            }
            tried += 1;
            // A fault is none of the game's where no move can come of it. Otherwise bounds are worth their cost only now and then.
            let is_due = ran.is_err() || tried.is_power_of_two();
            if is_due
                && self.count == earlier_moves
                && self.is_past(name, candidate.clone(), later)?
            {
                break;
            }
            if !ran? {
                return Ok(false);
            }
            candidate += 1;
        }
        Ok(true)
    }

    /// Whether it is plain that no value of the name from this one up gives a move.
    fn is_past(&self, name: &'l str, least: Int, later: &'l [ListClause]) -> Result<bool> {
        let ranges = Ranges {
            known: &self.names,
            open: vec![(name, Range::between(least, None))],
        };
        ranges.rule_out(self.game, self.rule, later)
    }

    /// A lower bound on the item's members, and an upper bound unless it is endless.
    fn ends(&self, item: &Item) -> Result<(Int, Option<Int>)> {
        let number = |expr| self.names.number(expr);
        Ok(match item {
            Item::Value(only) => (number(only)?, Some(number(only)?)),
            Item::Range(low, high) => (number(low)?, high.as_ref().map(number).transpose()?),
            Item::Divisors(whole) | Item::Digits(whole, _) => (Int::ZERO, Some(number(whole)?)),
            Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) => (Int::ZERO, None),
        })
    }
}
