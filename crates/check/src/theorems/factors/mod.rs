//! **Dividing.** A heap n ≥ 1 is a product of primes in just one way, and its divisors are the numbers with no larger
//! exponents. So a game that only divides is a game on the exponents. There are three [`Way`]s in which moves may act on them.
//!
//! - *On their sum.* The rules see only how many prime factors the heap and its divisor have. A heap with e prime factors has
//!   a divisor with k of them for each k from 0 to e. So it plays as the heap e of a smaller game.
//! - *On one.* A move divides by a power of one prime, and the rules see only the exponent of that power. Then the exponents
//!   are a sum of heaps of a subtraction game. In normal play the nim-value is the XOR of theirs (Sprague and Grundy). In
//!   misère play the heap is lost exactly if none of those is above 1 and the XOR is 1, or one is and the XOR is 0 (Ferguson).
//! - *On any.* A move lowers at least one exponent, each by at most c. In normal play the heap is lost exactly if each
//!   exponent is lost in `take 1..c`. For a move from such a heap leaves some exponent won, and from any other heap all the won
//!   exponents can be moved to lost ones at once.
//!
//! Heap 0, if it is a position, has no divisor and so no move. Neither has heap 1 in a game that ends. Both have no exponents.

mod translation;

use super::Theorem;
use super::smaller::{SMALLER_VALUE, Smaller, SmallerProof};
use crate::claim::Subject;
use crate::english::{PLAIN, ending, words};
use crate::formula::VALUE;
use crate::game::value::{holds_at, value_at};
use crate::game::{
    Cond, Convention, Expr, Fold, HeapRules, List, Nimber, Outcome, Relation::*, Side,
};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, uncovered, unproved};
use crate::models::{ClaimContext, Description, Model, Verdict, Wording, require_own_formula};
use serde::{Deserialize, Serialize};
pub use translation::{EXPONENT, Way, translated};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FactorsProof {
    pub smaller: SmallerProof,
}

#[derive(Debug)]
pub struct Factors {
    pub way: Way,
    pub smaller: Smaller,
    convention: Convention,
    law: Law,
}

/// What is known of the heap [`EXPONENT`] of the smaller game.
#[derive(Debug)]
enum Law {
    Value(Expr),
    Losing(Cond),
}

impl Theorem for FactorsProof {
    type Model = Factors;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Factors, Rejection> {
        let (way, smaller) = translated(game).ok_or_else(uncovered)?;
        let smaller = self.smaller.verify(smaller, meter)?;
        let law = Law::of(&smaller).ok_or_else(|| unproved("the smaller game needs a formula"))?;
        Ok(Factors {
            way,
            smaller,
            convention: game.convention,
            law,
        })
    }
}

impl Law {
    fn of(smaller: &Smaller) -> Option<Law> {
        let says = smaller.says.as_ref()?;
        if smaller.game.of == Subject::Outcomes {
            return Some(Law::Losing(says.clone()));
        }
        match says {
            Cond::Compare(Expr::Name(name), links) if name == SMALLER_VALUE => match &links[..] {
                [(Eq, value)] if !value.mentions(name) => Some(Law::Value(value.clone())),
                _ => None,
            },
            _ => None,
        }
    }

    fn value(&self, exponent: u32) -> Option<Int> {
        let Law::Value(value) = self else { return None };
        value_at(value, exponent).ok()
    }

    fn is_lost(&self, exponent: u32) -> Option<bool> {
        let Law::Losing(losing) = self else {
            return Some(self.value(exponent)?.is_zero());
        };
        holds_at(losing, exponent).ok()
    }
}

impl Factors {
    /// The nim-value of a heap whose primes have these exponents.
    pub fn value_of(&self, exponents: &[u32]) -> Option<Nimber> {
        match self.way {
            _ if !self.has_values() => None,
            Way::OnSum => self.law.value(exponents.iter().sum()).map(Nimber),
            _ => Some(Nimber(self.xor_and_largest(exponents)?.0)),
        }
    }

    /// The outcome of such a heap.
    pub fn outcome_of(&self, exponents: &[u32]) -> Option<Outcome> {
        let is_lost = match self.way {
            Way::OnSum => self.law.is_lost(exponents.iter().sum())?,
            Way::OnOne => {
                let (xor, largest) = self.xor_and_largest(exponents)?;
                xor == Int::from(self.convention == Convention::Misere && largest <= Int::ONE)
            }
            Way::OnAny => {
                let each = exponents.iter().map(|&exponent| self.law.is_lost(exponent));
                !each.collect::<Option<Vec<bool>>>()?.contains(&false)
            }
        };
        Some(Outcome::lost_if(is_lost))
    }

    /// Of the nim-values of the exponents in the smaller game.
    fn xor_and_largest(&self, exponents: &[u32]) -> Option<(Int, Int)> {
        let mut xor = Int::ZERO;
        let mut largest = Int::ZERO;
        for &exponent in exponents {
            let value = self.law.value(exponent)?;
            xor ^= &value;
            largest = largest.max(value);
        }
        Some((xor, largest))
    }

    /// The nim-value in the rule language or, in misère play, the XOR that decides.
    pub fn value_formula(&self, heap: &str) -> Option<Expr> {
        let Law::Value(value) = &self.law else {
            return None;
        };
        Some(match self.way {
            Way::OnSum => value.substitute(&[EXPONENT], &[Fold::Sum.of(exponents(heap))]),
            _ => Fold::Xor.of(each_exponent(heap, value, None)),
        })
    }

    /// The lost heaps in the rule language.
    pub fn losing_formula(&self, heap: &str) -> Option<Cond> {
        let is = |expr: Expr, number: u8| expr.is(Eq, Expr::int(number));
        Some(match (&self.law, self.way, self.convention) {
            (Law::Losing(losing), Way::OnSum, _) => {
                losing.substitute(&[EXPONENT], &[Fold::Sum.of(exponents(heap))])
            }
            (Law::Losing(losing), ..) => {
                let won =
                    each_exponent(heap, &Expr::name(EXPONENT), Some(losing.clone().opposite()));
                is(Fold::Len.of(won), 0)
            }
            (Law::Value(value), Way::OnSum, _) if *value == Expr::name(EXPONENT) => {
                Expr::name(heap).is(Le, Expr::int(1))
            }
            (Law::Value(_), _, Convention::Normal) => is(self.value_formula(heap)?, 0),
            (Law::Value(value), _, Convention::Misere) => {
                let largest = Fold::Max.of(each_exponent(heap, value, None));
                let xor = self.value_formula(heap)?;
                Cond::Or(vec![
                    Cond::And(vec![
                        largest.clone().is(Le, Expr::int(1)),
                        is(xor.clone(), 1),
                    ]),
                    Cond::And(vec![largest.is(Gt, Expr::int(1)), is(xor, 0)]),
                ])
            }
        })
    }
}

fn exponents(heap: &str) -> List {
    List::Exponents(Expr::name(heap).into())
}

/// `(value for e in exponents(heap) if test)`, with another name for e if the heap has that one.
fn each_exponent(heap: &str, value: &Expr, test: Option<Cond>) -> List {
    if *value == Expr::name(EXPONENT) && test.is_none() {
        return exponents(heap);
    }
    let name = if heap == EXPONENT { "x" } else { EXPONENT };
    let renamed = [Expr::name(name)];
    let test = test.map(|test| test.substitute(&[EXPONENT], &renamed));
    exponents(heap).each(name, value.substitute(&[EXPONENT], &renamed), test)
}

impl Model for Factors {
    fn has_values(&self) -> bool {
        self.convention == Convention::Normal && matches!(self.law, Law::Value(_))
    }

    fn outcome(&self, state: &[Int], _: Side) -> Option<Outcome> {
        self.outcome_of(&int::exponents(&state[0])?)
    }

    fn value(&self, state: &[Int]) -> Option<Nimber> {
        self.value_of(&int::exponents(&state[0])?)
    }

    fn cost(&self, _: &[Int]) -> u64 {
        int::MAX_TRIAL
    }

    fn refute_losing(&self, context: &ClaimContext, _: Side, when: &Cond) -> Verdict {
        require_own_formula(when, self.losing_formula(context.game.names()[0]))
    }

    fn refute_relation(&self, context: &ClaimContext, that: &Cond) -> Verdict {
        let value = self.value_formula(context.game.names()[0]);
        let own = value.map(|value| Expr::name(VALUE).is(Eq, value));
        require_own_formula(that, own.filter(|_| self.has_values()))
    }

    fn describe(&self, wording: &Wording) -> Option<Description> {
        let heap = wording.game.names()[0];
        let (sentence, formula) = match wording.of {
            Subject::Values => {
                let value = self.value_formula(heap)?;
                let name = &wording.value;
                let sentence = format!("The nim-value is {name}({heap}) = {value}");
                (sentence, Expr::name(name).is(Eq, value))
            }
            Subject::Outcomes => {
                let losing = self.losing_formula(heap)?;
                let when = match &self.law {
                    Law::Losing(each) if self.way == Way::OnAny => {
                        format!(
                            "{}, for each {EXPONENT} in exponents({heap})",
                            words(each, PLAIN)
                        )
                    }
                    _ => words(&losing, PLAIN),
                };
                (
                    format!("The player to move loses exactly when {when}"),
                    losing,
                )
            }
        };
        Some(Description {
            words: sentence + &ending(formula.exprs()),
            formula: Some(formula),
            premise: None,
        })
    }
}
