//! **Maximum Nim** (Levine, 2006). Let a move take from 1 to m(n) stones of a heap of n, where m(0) = 0, and m(n) is m(n − 1) or
//! one more. Then G(n) = m(n) at 0 and where m rises, and G(n) = G(n − m(n) − 1) elsewhere.
//!
//! By induction, the heaps from n − m(n) to n have each value from 0 to m(n) once. Where m rises, the options of n are those
//! heaps for n − 1, so the least value that is missing is m(n). Elsewhere they lack only the first, heap n − m(n) − 1.

use super::Theorem;
use crate::automata::Space;
use crate::claim::Subject;
use crate::decider::Decider;
use crate::digits::Digits;
use crate::english::ending;
use crate::formula::Formula;
use crate::game::value::value_at;
use crate::game::{Cond, Expr, HeapRules, Nimber, Op, Outcome, Relation::*, Side};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, uncovered};
use crate::models::{Description, Model, Wording};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;

/// A model follows the recurrence for so many steps. Where m is a share of the heap, that is far.
const MAX_STEPS: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MaximumProof {
    /// m, in the name of the heap.
    pub most: Expr,
}

#[derive(Debug)]
pub struct Maximum {
    pub most: Expr,
}

impl Theorem for MaximumProof {
    type Model = Maximum;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Maximum, Rejection> {
        let [name] = game.names()[..] else {
            return Err(uncovered());
        };
        let leaves_one = |(_, rule): &(usize, crate::game::Move)| {
            rule.target
                .plain_states()
                .is_some_and(|states| states.len() == 1)
        };
        if !game.has_values() || game.domain.is_some() || !game.moves.iter().all(leaves_one) {
            return Err(uncovered());
        }
        let space = Space::new(Digits::Base(2), meter)?;
        let decider = Decider::new(game, &space)?;
        decider.vet_expr(&[], &self.most)?;

        let heap = Expr::name(name);
        let most_at = |heap: Expr| self.most.substitute(&[name], &[heap]);
        let rise = most_at(heap.clone().op(Op::Add, Expr::int(1))).op(Op::Sub, self.most.clone());
        let rises_gently = Cond::Compare(Expr::int(0), vec![(Le, rise), (Le, Expr::int(1))]);
        let starts_at_zero = most_at(Expr::int(0)).is(Eq, Expr::int(0));
        decider.never(&[], !Formula::from(starts_at_zero).and(rises_gently))?;

        let left = Expr::name("#left");
        let is_option = decider.board.can_move(Side::Left, &|heaps| {
            heaps[0][0].clone().is(Eq, left.clone()).into()
        });
        let least = heap.clone().op(Op::Sub, self.most.clone());
        let is_in_range = Cond::Compare(least, vec![(Le, left), (Lt, heap)]);
        decider.never(&["#left"], is_option.differs(is_in_range))?;
        Ok(Maximum {
            most: self.most.clone(),
        })
    }
}

impl Maximum {
    /// m at this heap.
    pub fn most_at(&self, heap: &Int) -> Option<Int> {
        value_at(&self.most, heap.clone()).ok()
    }

    /// One step of the recurrence. It breaks with the heap's nim-value, or continues with a smaller heap of the same value.
    pub fn step(&self, heap: &Int) -> Option<ControlFlow<Int, Int>> {
        let most = self.most_at(heap)?;
        if heap.is_zero() || most > self.most_at(&(heap - 1))? {
            return Some(ControlFlow::Break(most));
        }
        Some(ControlFlow::Continue(heap - most - 1))
    }
}

impl Model for Maximum {
    fn has_values(&self) -> bool {
        true
    }

    fn outcome(&self, state: &[Int], _: Side) -> Option<Outcome> {
        Some(self.value(state)?.outcome())
    }

    fn value(&self, state: &[Int]) -> Option<Nimber> {
        let mut heap = state[0].clone();
        for _ in 0..MAX_STEPS {
            match self.step(&heap)? {
                ControlFlow::Break(value) => return Some(Nimber(value)),
                ControlFlow::Continue(smaller) => heap = smaller,
            }
        }
        None
    }

    fn cost(&self, state: &[Int]) -> u64 {
        MAX_STEPS as u64 * self.most.cost() * (2 + int::bits(&state[0]) as u64 / 64)
    }

    fn describe(&self, wording: &Wording) -> Option<Description> {
        let n = wording.game.names()[0];
        let g = &wording.value;
        let m = if n == "m" { "f" } else { "m" };
        let lead = match wording.of {
            Subject::Outcomes => "The player to move loses exactly when the nim-value is 0. ",
            Subject::Values => "",
        };
        Some(Description::in_words(format!(
            "{lead}The nim-value is {g}({n}) = {m}({n}) if {n} = 0 or {m}({n}) > {m}({n}-1), and otherwise \
             {g}({n}) = {g}({n}-{m}({n})-1). The most that may be taken is {m}({n}) = {}{}",
            self.most,
            ending(vec![&self.most])
        )))
    }
}
