//! Answers for Fibonacci nim with any factor, and for Fraenkel's variants of Wythoff's game. Each proof names a winning move.

use super::guided::{Guide, Rest, first_passing, guided};
use super::oracle::{Answers, Collector, Goal, Oracle, unknown_to_theorem};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::numerations::{Written, written};
use lastmove_check::theorems::fraenkel::Fraenkel;
use lastmove_check::theorems::schwenk::Schwenk;
use lastmove_check::value::{evaluate, named};
use lastmove_check::{Expr, HeapTheorem, Int, Model, Side, int};
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::Part;
use std::sync::Arc;

impl Answers for Schwenk {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        guided(game, self)
    }
}

impl Answers for Fraenkel {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        guided(game, self)
    }
}

fn value_in(names: &[String], state: &[Int], expr: &Expr) -> Result<Int> {
    evaluate(expr, &named(names, state)).map_err(|_| unknown_to_theorem())
}

/// The option with these first two coordinates, and the parameters of the state.
fn leaving(state: &[Int], pair: [Int; 2]) -> Vec<Part> {
    vec![Part::one([&pair, &state[2..]].concat().into())]
}

impl Guide for Arc<Schwenk> {
    fn model(&self) -> &dyn Model {
        &**self
    }

    /// The amounts that win are sums of the smallest terms of the heap, as long as the next term is out of reach.
    fn options(
        &mut self,
        _: &HeapGame,
        state: &[Int],
        _: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<Rest> {
        let factor = value_in(&self.names, state, &self.factor)?;
        let mut after = state.to_vec();
        while !after[0].is_zero() {
            pace.check()?;
            let term = self.low(&after).ok_or_else(unknown_to_theorem)?;
            after[0] -= term;
            let taken = &state[0] - &after[0];
            if taken > state[1] {
                break;
            }
            after[1] = taken * &factor;
            let is_lost = self.outcome(&after, Side::Left, pace)?.is_lost();
            if is_lost && !receive(vec![Part::one(after.clone().into())]) {
                break;
            }
        }
        Ok(Rest::Needless)
    }
}

/// The lost pairs of one of Fraenkel's games.
struct Pairs<'p> {
    factor: Int,
    slack: Int,
    times: Int,
    pace: &'p Pace<'p>,
}

impl Pairs<'_> {
    fn written(&self, number: &Int) -> Result<Written> {
        let bits = int::bits(number) as u64;
        self.pace.tick(16 + bits * (1 + bits / 64))?;
        Ok(written(number, &self.times, &self.factor))
    }

    /// The other number of this one's pair.
    fn partner(&self, number: &Int) -> Result<Int> {
        match self.written(number)? {
            Written { shifted, zeros } if zeros % 2 == 0 => Ok(shifted),
            _ => first_passing(number, |smaller| {
                Ok(self.written(smaller)?.shifted >= *number)
            }),
        }
    }

    /// A pair to which there is a move from x ≤ y, unless those are one.
    fn reached_from(&self, x: &Int, y: &Int) -> Result<Option<[Int; 2]>> {
        let partner = self.partner(x)?;
        if partner <= *y {
            return Ok((partner < *y).then(|| [x.clone(), partner]));
        }
        let excess = (y - &self.factor * x).max(Int::ZERO);
        let wanted = &excess - &excess % &self.slack;
        let first = first_passing(x, |first| {
            Ok(self.written(first)?.shifted - &self.factor * first >= wanted)
        })?;
        let second = self.partner(&first)?;
        Ok(Some([first, second]))
    }
}

impl Guide for Arc<Fraenkel> {
    fn model(&self) -> &dyn Model {
        &**self
    }

    fn options(
        &mut self,
        _: &HeapGame,
        state: &[Int],
        _: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<Rest> {
        let pairs = Pairs {
            factor: self.proof.factor.into(),
            slack: value_in(&self.names, state, &self.proof.slack)?,
            times: value_in(&self.names, state, &self.times)?,
            pace,
        };
        let smaller = usize::from(state[1] < state[0]);
        let Some(mut pair) = pairs.reached_from(&state[smaller], &state[1 - smaller])? else {
            return Ok(Rest::Needless);
        };
        pair.swap(0, smaller);
        Ok(Rest::unless_enough(receive(leaving(state, pair))))
    }
}
