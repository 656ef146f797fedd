//! **Fibonacci nim with any factor** (Schwenk, 1970). Let f ≥ 1. From (n, m) a move takes k stones, where 1 ≤ k ≤ min(n, m), and
//! leaves (n − k, f·k). Let the *terms* start with 1, and let the one after T be T + U, for the least term U with f·U ≥ T. Write n as
//! a sum by taking the largest term that fits, again and again, and call the last low(n). Then (n, m) is lost exactly if n = 0 or
//! m < low(n).
//!
//! Call a sum *spaced* if each term is more than f times the next. After T is taken from a number below T + U, less than U is
//! left, so the greedy sum is spaced. By induction a spaced sum that starts with T is below T + U, so it is the greedy one.
//!
//! So taking low(n) leaves 0, or a number whose low is above f·low(n). Now let 1 ≤ k < low(n). If low(n − k) > f·k, the sums for
//! n − k and k would join to a spaced sum for n with a term of at most k. So low(n − k) ≤ f·k, and the opponent wins.

use super::Theorem;
use crate::automata::Space;
use crate::decider::Decider;
use crate::digits::Digits;

use crate::formula::Formula;
use crate::game::value::{evaluate, holds, named};
use crate::game::{
    Clause, Cond, Expr, Function, HeapRules, Op, Outcome, Relation::*, Side, Target,
};
use crate::int::Int;
use crate::limits::{Meter, Rejection, uncovered};
use crate::models::{ClaimContext, Description, Model, Verdict, Wording, require_own_formula};
use serde::{Deserialize, Serialize};

/// The statement lists the terms up to this, if the factor is so small that those show the rule.
const LISTED_UP_TO: u8 = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SchwenkProof {
    /// f, as the rules write it.
    pub factor: Expr,
}

#[derive(Debug)]
pub struct Schwenk {
    pub factor: Expr,
    pub names: Vec<String>,
    /// low(n)
    low: Expr,
    losing: Cond,
}

impl SchwenkProof {
    /// The game with k in the place of each new limit f·k. Automata could not multiply by a parameter. `None` if a rule does not
    /// write the limit so, or has a loop whose variable hides a name in f.
    fn without_factor(&self, game: &HeapRules) -> Option<HeapRules> {
        let mut plain = game.clone();
        for (_, rule) in &mut plain.moves {
            let hides = |clause: &Clause| matches!(clause, Clause::For(name, _) if self.factor.mentions(name));
            let Target::State(state) = &mut rule.target else {
                return None;
            };
            let limit = state.get_mut(1)?;
            *limit = match &*limit {
                _ if rule.clauses.iter().any(hides) => return None,
                Expr::Binary(Op::Mul, factor, amount) | Expr::Binary(Op::Mul, amount, factor)
                    if **factor == self.factor =>
                {
                    (**amount).clone()
                }
                _ => return None,
            };
        }
        (!game.symmetric).then_some(plain)
    }
}

impl Theorem for SchwenkProof {
    type Model = Schwenk;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Schwenk, Rejection> {
        let [heap, most, ..] = &game.here()[..] else {
            return Err(uncovered());
        };
        let plain = self.without_factor(game).ok_or_else(uncovered)?;
        let space = Space::new(Digits::Base(2), meter)?;
        let decider = Decider::new(&plain, &space)?;
        decider.require_positive_parameter(&self.factor)?;
        decider.require_moves_of_pair(|left, taken| {
            let is_allowed =
                Cond::Compare(Expr::int(1), vec![(Le, taken.clone()), (Le, most.clone())]);
            Formula::from(left.op(Op::Add, taken).is(Eq, heap.clone())).and(is_allowed)
        })?;

        let low = Expr::Call(Function::Lowterm, vec![heap.clone(), self.factor.clone()]);
        Ok(Schwenk {
            factor: self.factor.clone(),
            names: game.names().into_iter().map(String::from).collect(),
            losing: Cond::Or(vec![
                heap.clone().is(Eq, Expr::int(0)),
                most.clone().is(Lt, low.clone()),
            ]),
            low,
        })
    }
}

impl Schwenk {
    /// The smallest term of the position's heap. If the position is won, that is the least amount that wins.
    pub fn low(&self, state: &[Int]) -> Option<Int> {
        evaluate(&self.low, &named(&self.names, state)).ok()
    }
}

impl Model for Schwenk {
    fn outcome(&self, state: &[Int], _: Side) -> Option<Outcome> {
        holds(&self.losing, &named(&self.names, state))
            .ok()
            .map(Outcome::lost_if)
    }

    fn cost(&self, _: &[Int]) -> u64 {
        self.low.cost()
    }

    /// From (n, n − 1), the limit is below low(n) just where that is n.
    fn refute_losing(&self, context: &ClaimContext, _: Side, when: &Cond) -> Verdict {
        let heap = Expr::name(&self.names[0]);
        let start = context.game.coordinates[1].start.as_ref();
        let starts_one_below = start == Some(&heap.clone().op(Op::Sub, Expr::int(1)));
        if context.start && starts_one_below && *when == heap.is(Eq, self.low.clone()) {
            return Ok(None);
        }
        require_own_formula(when, Some(self.losing.clone()))
    }

    fn describe(&self, _: &Wording) -> Option<Description> {
        let [heap, most] = [&self.names[0], &self.names[1]];
        let is_term =
            |number: &Int| self.low(std::slice::from_ref(number)).as_ref() == Some(number);
        let terms = Vec::from_iter(
            (1..=LISTED_UP_TO)
                .map(Int::from)
                .filter(is_term)
                .map(|term| term.to_string()),
        );
        let start = match self.factor.constant() {
            Some(factor) if factor * 4 < LISTED_UP_TO.into() => terms.join(", "),
            _ => "1".into(),
        };
        Some(Description {
            words: format!(
                "The player to move loses exactly when {heap} = 0, or {most} is less than the smallest term of {heap}. Here {heap} is \
                 written as a sum, each time of the largest term that fits. The terms start with {start}. The next is always the \
                 last plus the least term that, times {}, is at least the last.",
                self.factor
            ),
            formula: Some(self.losing.clone()),
            premise: None,
        })
    }
}
