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

    /// The last pair whose smaller number is at most this. No two numbers in a row are the larger of their pairs.
    fn last_up_to(&self, number: &Int) -> Result<[Int; 2]> {
        let is_larger = self.written(number)?.zeros % 2 == 1;
        let smaller = number - u8::from(is_larger);
        let larger = self.written(&smaller)?.shifted;
        Ok([smaller, larger])
    }

    /// The pairs to which a move leads that lowers `first` to the smaller number, and `second` to the larger. They are a stretch of
    /// pairs, and are handed over from the largest down, until `receive` returns false.
    fn lower_both(
        &self,
        first: &Int,
        second: &Int,
        receive: &mut dyn FnMut([Int; 2]) -> bool,
    ) -> Result<()> {
        let fits = |amount: &Int, other: &Int| *amount < &self.factor * other + &self.slack;
        let is_too_high = |number: &Int| {
            let [smaller, larger] = self.last_up_to(number)?;
            Ok(smaller >= *first
                || larger >= *second
                || !fits(&(first - smaller), &(second - larger)))
        };
        let mut end = first_passing(&(first + 1), is_too_high)?;
        while end > Int::ZERO {
            let [smaller, larger] = self.last_up_to(&(end - 1))?;
            end = smaller.clone();
            if !fits(&(second - &larger), &(first - &smaller)) || !receive([smaller, larger]) {
                break;
            }
        }
        Ok(())
    }
}

/// Hands over the winning moves of one of Fraenkel's games. Of those in both heaps it may be just the nearest of each order.
fn moves_to_pairs(
    model: &Fraenkel,
    state: &[Int],
    wants_all: bool,
    pace: &Pace,
    receive: Collector,
) -> Result<Rest> {
    let pairs = Pairs {
        factor: model.proof.factor.into(),
        slack: value_in(&model.names, state, &model.proof.slack)?,
        times: value_in(&model.names, state, &model.times)?,
        pace,
    };
    let mut wants_more = true;
    let mut hand_over = |mut pair: [Int; 2], first: usize| {
        pair.swap(0, first);
        wants_more = wants_more && receive(leaving(state, pair));
        wants_more && wants_all
    };
    for first in 0..2 {
        let partner = pairs.partner(&state[first])?;
        if partner < state[1 - first] {
            hand_over([state[first].clone(), partner], first);
        }
    }
    for first in 0..2 {
        pairs.lower_both(&state[first], &state[1 - first], &mut |pair| {
            hand_over(pair, first)
        })?;
    }
    Ok(Rest::Needless)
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
        moves_to_pairs(self, state, true, pace, receive)
    }

    fn nearest_options(
        &mut self,
        _: &HeapGame,
        state: &[Int],
        _: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<Rest> {
        moves_to_pairs(self, state, false, pace, receive)
    }
}
