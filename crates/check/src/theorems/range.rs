//! **A range of amounts.** For all 1 ≤ a ≤ b, the game `take a..b` has G(n) = ⌊(n mod (a + b)) / a⌋.
//!
//! The options of n have every remainder but the a − 1 on each side of its own. So the values and the outcomes have
//! least period a + b and no preperiod. In misère play, one heap is lost exactly when G(n) = 1 (Ferguson).

use super::Theorem;
use super::cell::Cell;
use crate::automata::Bound;
use crate::claim::{Period, Subject};
use crate::digits::Digits;
use crate::english::{operand, spoken};
use crate::formula::VALUE;
use crate::game::{
    Clause, Cond, Convention, Expr, HeapRules, Item, Linear, Nimber, Op, Outcome, Relation, Shape,
    Side, Target,
};
use crate::int::Int;
use crate::limits::{Meter, Rejection, require, unproved};
use crate::models::law::{Doctrine, Law, Piece, REMAINDER};
use crate::models::periodic::Periodic;
use crate::models::{Description, Exam, Model, NOT_LEAST, Verdict, Wording, residues, unrelated};
use serde::{Deserialize, Serialize};

/// The theorem needs no hints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RangeProof {}

/// The least and the most that a move takes: constants, or linear in the open parameters.
#[derive(Debug)]
pub struct Range {
    pub least: Expr,
    pub most: Expr,
    convention: Convention,
}

impl Theorem for RangeProof {
    type Model = Range;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Range, Rejection> {
        Range::of(game, &Shape::within(game, meter)?).ok_or(unproved("the game is not `take a..b`"))
    }
}

/// The same theorem for one of a family's [cases](super::cases), in which the moves are `take least..most`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ends {
    pub least: Expr,
    pub most: Expr,
}

impl Ends {
    pub(super) fn verify(&self, cell: &Cell, of: Subject) -> Result<Law, Rejection> {
        let (a, b, r) = (&self.least, &self.most, || Expr::name(REMAINDER));
        cell.takes(a, b, |amount| {
            Cond::In(amount, vec![Item::Range(a.clone(), Some(b.clone()))])
        })?;
        let (single, period) = (*a == Expr::int(1), Range::period_of(a, b));
        let below = |blocks: u8| {
            if blocks == 1 {
                a.clone()
            } else {
                Expr::int(blocks).op(Op::Mul, a.clone())
            }
        };
        let doctrine = match (of, cell.board.game.convention) {
            (Subject::Values, _) => Doctrine::Values(vec![Piece {
                when: None,
                is: if single {
                    r()
                } else {
                    r().op(Op::Div, a.clone())
                },
            }]),
            (Subject::Outcomes, play) if single => Doctrine::Losing(vec![
                r().is(Relation::Eq, Expr::int(play == Convention::Misere)),
            ]),
            (Subject::Outcomes, Convention::Normal) => {
                Doctrine::Losing(vec![r().is(Relation::Lt, below(1))])
            }
            (Subject::Outcomes, Convention::Misere) => Doctrine::Losing(vec![Cond::Compare(
                below(1),
                vec![(Relation::Le, r()), (Relation::Lt, below(2))],
            )]),
        };
        // The least amount that wins leaves the largest losing remainder that a move can reach.
        let down_to = |from: Expr, blocks: u8| {
            let amount = from.op(Op::Sub, below(blocks)).op(Op::Add, Expr::int(1));
            let amount = Linear::of(&amount).map_or(amount, |form| form.expr());
            if single {
                amount
            } else {
                a.clone().op(Op::Max, amount)
            }
        };
        let strategy = match (of, cell.board.game.convention) {
            (Subject::Values, _) => Vec::new(),
            (Subject::Outcomes, Convention::Normal) => vec![vec![Piece {
                when: None,
                is: down_to(r(), 1),
            }]],
            (Subject::Outcomes, Convention::Misere) => vec![vec![
                Piece {
                    when: Some(r().is(Relation::Lt, below(1))),
                    is: down_to(r().op(Op::Add, period.clone()), 2),
                },
                Piece {
                    when: None,
                    is: down_to(r(), 2),
                },
            ]],
        };
        Ok(Law {
            period: Some(period),
            doctrine,
            strategy,
        })
    }
}

impl Range {
    pub fn of(game: &HeapRules, shape: &Shape) -> Option<Range> {
        let convention = game.convention;
        if let (Shape::Subtraction([takes, _]), false) = (shape, game.partizan) {
            let [(least, most)] = &takes[..] else {
                return None;
            };
            return Some(Range {
                least: Expr::Int(least.clone()),
                most: Expr::Int(most.clone()),
                convention,
            });
        }
        let ([heap], None, [(_, rule)], false) = (
            &game.coordinates[..],
            &game.domain,
            &game.moves[..],
            game.partizan,
        ) else {
            return None;
        };
        let Target::State(state) = &rule.target else {
            return None;
        };
        let Expr::Binary(Op::Sub, from, amount) = &state[0] else {
            return None;
        };
        // With 1 ≤ a, the condition that a `take` takes something says nothing.
        let positive = Clause::If((**amount).clone().is(Relation::Ge, Expr::int(1)));
        let (least, most) = match rule
            .clauses
            .strip_suffix(&[positive])
            .unwrap_or(&rule.clauses)
        {
            [] => (&**amount, &**amount),
            [Clause::For(name, set)] if **amount == Expr::name(name) => match &set[..] {
                [Item::Range(least, Some(most))] => (least, most),
                _ => return None,
            },
            _ => return None,
        };
        let fixed = |end: &Expr| !end.mentions(&heap.name) && Linear::of(end).is_some();
        let below = |form: Option<Linear>, limit: i8| {
            form.is_some_and(|form| form.terms.is_empty() && form.constant < limit.into())
        };
        let gap = Linear::of(&most.clone().op(Op::Sub, least.clone()));
        if below(Linear::of(least), 1) || below(Linear::of(most), 1) || below(gap, 0) {
            return None;
        }
        let open = [least, most].iter().any(|end| end.constant().is_none());
        (**from == Expr::name(&heap.name) && fixed(least) && fixed(most) && open).then(|| Range {
            least: least.clone(),
            most: most.clone(),
            convention,
        })
    }

    /// a and a + b, unless a parameter is open.
    pub fn constants(&self) -> Option<(&Int, Int)> {
        Some((
            self.least.constant()?,
            self.least.constant()? + self.most.constant()?,
        ))
    }

    pub fn period(&self) -> Expr {
        self.constants().map_or_else(
            || Range::period_of(&self.least, &self.most),
            |(_, period)| Expr::Int(period),
        )
    }

    /// a + b, as one would write it.
    pub(super) fn period_of(least: &Expr, most: &Expr) -> Expr {
        let sum = least.clone().op(Op::Add, most.clone());
        Linear::of(&sum).map_or(sum, |form| form.expr())
    }

    /// The value of ⌊(n mod (a + b)) / a⌋ at which one heap is lost.
    pub fn lost_value(&self) -> u8 {
        u8::from(self.convention == Convention::Misere)
    }

    fn block(&self, state: &[Int]) -> Option<Int> {
        self.constants()
            .map(|(least, period)| &state[0] % period / least)
    }
}

impl Model for Range {
    fn has_values(&self) -> bool {
        self.convention == Convention::Normal
    }

    fn outcome(&self, state: &[Int], _: Side) -> Option<Outcome> {
        Some(Outcome::lost_if(
            self.block(state)? == self.lost_value().into(),
        ))
    }

    fn value(&self, state: &[Int]) -> Option<Nimber> {
        self.block(state).filter(|_| self.has_values()).map(Nimber)
    }

    fn confirm_period(&self, _: &Exam, claim: &Period) -> Result<(), Rejection> {
        require(
            *claim == Period::plain(claim.of, self.constants().ok_or_else(unrelated)?.1, 0),
            NOT_LEAST,
        )
    }

    fn refute_losing(&self, exam: &Exam, mover: Side, when: &Cond) -> Verdict {
        let (least, period) = self.constants().ok_or_else(unrelated)?;
        let (from, remainder) = (
            least * self.lost_value(),
            exam.game.here().remove(0).op(Op::Mod, Expr::Int(period)),
        );
        let ends = vec![
            (Relation::Le, remainder),
            (Relation::Lt, Expr::Int(&from + least)),
        ];
        let lost = Cond::Compare(Expr::Int(from), ends);
        if !residues::covers(when) {
            let digits = Digits::of_cond(when).unwrap_or(Digits::Base(2));
            return exam.by_automata(digits, when, |space, scope| {
                space.cond(scope, &lost, Bound::Exact)
            });
        }
        // Against a game that is never lost, the counter-examples are the heaps where a condition holds.
        let differ = Cond::Or(vec![
            Cond::And(vec![!when.clone(), lost.clone()]),
            Cond::And(vec![!lost, when.clone()]),
        ]);
        Periodic::never_lost().refute_losing(exam, mover, &differ)
    }

    fn refute_relation(&self, exam: &Exam, that: &Cond) -> Verdict {
        let (least, period) = self.constants().ok_or_else(unrelated)?;
        let remainder = exam.game.here().remove(0).op(Op::Mod, Expr::Int(period));
        let value = if least.is_one() {
            remainder
        } else {
            remainder.op(Op::Div, Expr::Int(least.clone()))
        };
        // A claim that repeats the formula holds even if its numbers are too large for automata.
        if *that == Expr::name(VALUE).is(Relation::Eq, value.clone()) {
            return Ok(None);
        }
        Periodic::never_lost().refute_losing(
            exam,
            Side::Left,
            &!that.substitute(&[VALUE], &[value]),
        )
    }

    fn describe(
        &self,
        &Wording {
            game,
            of,
            ref value,
            ..
        }: &Wording,
    ) -> Option<Description> {
        let (Range { least, most, .. }, single) = (self, self.least == Expr::int(1));
        let remainder = game.here().remove(0).op(Op::Mod, self.period());
        let (said, lost) = (spoken(&remainder), self.lost_value());
        let (block, said_block) = match single {
            true => (remainder.clone(), said.clone()),
            false => (
                remainder.clone().op(Op::Div, least.clone()),
                format!("({said})/{}, rounded down,", operand(least)),
            ),
        };
        let loses = |when: String| format!("he player to move loses exactly when {when}.");
        let (formula, fact) = match of {
            Subject::Values => (
                Expr::name(value).is(Relation::Eq, block),
                format!("he nim-value is {}.", said_block.trim_end_matches(',')),
            ),
            _ if lost == 0 && !single => (
                remainder.is(Relation::Lt, least.clone()),
                loses(format!("{said} < {least}")),
            ),
            _ => (
                block.is(Relation::Eq, Expr::int(lost)),
                loses(format!("{said_block} is {lost}")),
            ),
        };
        if self.constants().is_some() {
            return Some(Description {
                words: format!("T{fact}"),
                formula: Some(formula),
                premise: None,
            });
        }
        let ends = [least]
            .into_iter()
            .filter(|_| least != most && !single)
            .chain([most]);
        let premise = Cond::Compare(
            Expr::int(1),
            ends.map(|end| (Relation::Le, end.clone())).collect(),
        );
        Some(Description {
            words: format!("For all whole numbers with {premise}, t{fact}"),
            formula: Some(formula),
            premise: Some(premise),
        })
    }
}
