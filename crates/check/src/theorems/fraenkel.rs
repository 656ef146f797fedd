//! **Fraenkel's variants of Wythoff's game** (1998). Let s, t ≥ 1. A move takes any amount from one of two heaps, or k from one and
//! l from the other, where 1 ≤ k ≤ l < s·k + t. Let Aₙ be the least number that no earlier pair has, and Bₙ = s·Aₙ + t·n. Then the
//! lost positions are the pairs (Aₙ, Bₙ) for n ≥ 0, in either order.
//!
//! Each number is in just one pair, so no move in one heap joins two pairs. A move in both from pair n to pair m takes at most
//! Aₙ − Aₘ from the first heap, and at least Bₙ − Bₘ ≥ s·(Aₙ − Aₘ) + t from the second, which is too much. Now let x ≤ y be no
//! pair. If x is some Bₙ, or x = Aₙ and y > Bₙ, lower y to the partner of x. Otherwise x = Aₙ and y < Bₙ. If y < s·x + t, take all.
//! If not, let m = ⌊(y − s·x)/t⌋ < n. The move to (Aₘ, Bₘ) has k = x − Aₘ and s·k ≤ l < s·k + t.
//!
//! Write numbers in the [digits](crate::digits) with a = s + t − 1 and b = s. *The Aₙ are the numbers that end in an even number of
//! zeros, and Bₙ is Aₙ with one more.* For those pairs too hold each number once, and it remains to see that shift(x) = s·x + t·n,
//! where n of the numbers from 1 to x end in evenly many zeros. Now shift(x + 1) − shift(x) counts the digits that may follow the
//! last of x. Those are s if that is a, and else s + t. And x + 1 ends in z zeros where x ends in the z digits a, b − 1, a, …. So
//! x ends in a exactly if z is odd.

use super::Theorem;
use crate::automata::{Bound, Scope, Space};
use crate::decider::Decider;
use crate::digits::Digits;
use crate::formula::Formula;
use crate::game::value::{holds, named};
use crate::game::{Cond, Expr, Function, HeapRules, Linear, Op, Outcome, Relation::*, Side};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::automatic::Automatic;
use crate::models::{
    ClaimContext, Description, Model, Verdict, Wording, require_own_formula, unrelated,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FraenkelProof {
    /// s
    pub factor: u8,
    /// t, which is linear in the parameters.
    pub slack: Expr,
}

#[derive(Debug)]
pub struct Fraenkel {
    pub proof: FraenkelProof,
    /// The a of the digits.
    pub times: Expr,
    pub names: Vec<String>,
    losing: Cond,
}

impl FraenkelProof {
    /// That a move may take these amounts from the two heaps.
    fn may_take(&self, first: &Expr, second: &Expr) -> Formula {
        let with_smaller = |k: &Expr, l: &Expr| {
            let bound = Expr::int(self.factor)
                .op(Op::Mul, k.clone())
                .op(Op::Add, self.slack.clone());
            let from_one = Cond::Compare(k.clone(), vec![(Eq, Expr::int(0)), (Lt, l.clone())]);
            let from_both = Cond::Compare(
                Expr::int(1),
                vec![(Le, k.clone()), (Le, l.clone()), (Lt, bound)],
            );
            Formula::from(from_one).or(from_both)
        };
        with_smaller(first, second).or(with_smaller(second, first))
    }
}

impl Theorem for FraenkelProof {
    type Model = Fraenkel;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Fraenkel, Rejection> {
        let [a, b, ..] = &game.here()[..] else {
            return Err(uncovered());
        };
        require(self.factor >= 1, "the factor is 0")?;
        let space = Space::new(Digits::Base(2), meter)?;
        let decider = Decider::new(game, &space)?;
        decider.require_positive_parameter(&self.slack)?;
        decider.require_moves_of_pair(|first, second| {
            self.may_take(
                &a.clone().op(Op::Sub, first),
                &b.clone().op(Op::Sub, second),
            )
        })?;

        let slack = Linear::of(&self.slack).ok_or_else(uncovered)?;
        let times = slack.plus(1, &Linear::number(self.factor - 1)).expr();
        let of_smaller = |function| {
            let smaller = a.clone().op(Op::Min, b.clone());
            Expr::Call(
                function,
                vec![smaller, times.clone(), Expr::int(self.factor)],
            )
        };
        let losing = Cond::And(vec![
            of_smaller(Function::Zeros)
                .op(Op::Mod, Expr::int(2))
                .is(Eq, Expr::int(0)),
            a.clone()
                .op(Op::Max, b.clone())
                .is(Eq, of_smaller(Function::Shift)),
        ]);
        Ok(Fraenkel {
            proof: self.clone(),
            times,
            names: game.names().into_iter().map(String::from).collect(),
            losing,
        })
    }
}

impl Fraenkel {
    /// The pairs as an automaton, with which any claim can be compared. `None` if there are too many digits for that.
    fn automatic(&self, context: &ClaimContext) -> Result<Option<Automatic>, Rejection> {
        let Some(digits) = Digits::of_cond(&self.losing) else {
            return Ok(None);
        };
        let space = Space::new(digits, context.meter)?;
        Ok(Some(Automatic {
            digits,
            positions: context.positions(&space)?,
            losing: vec![space.cond(&Scope::of(&self.names), &self.losing, Bound::Exact)?],
            values: None,
        }))
    }
}

impl Model for Fraenkel {
    fn outcome(&self, state: &[Int], _: Side) -> Option<Outcome> {
        holds(&self.losing, &named(&self.names, state))
            .ok()
            .map(Outcome::lost_if)
    }

    fn cost(&self, state: &[Int]) -> u64 {
        let bits = state.iter().map(int::bits).max().unwrap_or(0) as u64;
        16 * bits * (1 + bits / 64)
    }

    fn refute_losing(&self, context: &ClaimContext, mover: Side, when: &Cond) -> Verdict {
        if *when != self.losing
            && let Some(pairs) = self.automatic(context)?
        {
            return pairs.refute_losing(context, mover, when);
        }
        require_own_formula(when, Some(self.losing.clone()))
    }

    fn refute_each(
        &self,
        context: &ClaimContext,
        mover: Side,
        when: &Cond,
        outcome: Outcome,
    ) -> Verdict {
        let pairs = self.automatic(context)?.ok_or_else(unrelated)?;
        pairs.refute_each(context, mover, when, outcome)
    }

    fn describe(&self, _: &Wording) -> Option<Description> {
        let second = Linear::of(&self.times)?.plus(1, &Linear::number(1)).expr();

        let times = |factor: &Expr, place: &str| match factor {
            Expr::Int(one) if one.is_one() => place.to_owned(),
            Expr::Binary(Op::Add | Op::Sub, ..) => format!("({factor}) times {place}"),
            _ => format!("{factor} times {place}"),
        };
        Some(Description {
            words: format!(
                "The player to move loses exactly when the smaller of {} and {} ends in an even number of zeros, and the larger is \
                 the same with one more zero, or both are 0. That is in digits whose places are worth 1, {second}, and then each {} \
                 plus {}. Each digit, from the highest, is as large as fits.",
                self.names[0],
                self.names[1],
                times(&self.times, "the last"),
                times(&Expr::int(self.proof.factor), "the one before"),
            ),
            formula: Some(self.losing.clone()),
            premise: None,
        })
    }
}
