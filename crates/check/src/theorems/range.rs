//! **A range of amounts.** For all 1 ≤ a ≤ b, the game `take a..b` has G(n) = ⌊(n mod (a + b)) / a⌋.
//!
//! The options of n have every remainder but the a − 1 on each side of its own. So the values and the outcomes have
//! least period a + b and no preperiod. In misère play, one heap is lost exactly when G(n) = 1 (Ferguson).

use super::Theorem;
use super::case::Case;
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
use crate::models::law::{Law, LawFormula, Piece, REMAINDER};
use crate::models::periodic::Periodic;
use crate::models::{
    ClaimContext, Description, Model, NOT_LEAST, Verdict, Wording, capitalised, residues, unrelated,
};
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
    /// Checks that the moves of the case are `take least..most`, and gives the theorem's law.
    pub(super) fn verify(&self, case: &Case, of: Subject) -> Result<Law, Rejection> {
        let Ends { least, most } = self;
        case.require_takes(least, most, |amount| {
            Cond::In(amount, vec![Item::Range(least.clone(), Some(most.clone()))])
        })?;
        let period = Range::period_of(least, most);
        let convention = case.board.game.convention;
        let (doctrine, strategy) = match of {
            Subject::Values => (
                LawFormula::Values(vec![Piece::always(self.value())]),
                Vec::new(),
            ),
            Subject::Outcomes => (
                LawFormula::Losing(vec![self.losing(convention)]),
                vec![self.winning_amount(convention, &period)],
            ),
        };
        Ok(Law {
            period: Some(period),
            doctrine,
            strategy,
        })
    }

    fn starts_at_one(&self) -> bool {
        self.least == Expr::int(1)
    }

    /// The stones in so many blocks of a.
    fn blocks(&self, count: u8) -> Expr {
        if count == 1 {
            self.least.clone()
        } else {
            Expr::int(count).op(Op::Mul, self.least.clone())
        }
    }

    /// The nim-value, in terms of the remainder.
    fn value(&self) -> Expr {
        let remainder = Expr::name(REMAINDER);
        if self.starts_at_one() {
            remainder
        } else {
            remainder.op(Op::Div, self.least.clone())
        }
    }

    /// The remainders at which the player to move loses.
    fn losing(&self, convention: Convention) -> Cond {
        let remainder = Expr::name(REMAINDER);
        if self.starts_at_one() {
            return remainder.is(Relation::Eq, Expr::int(convention == Convention::Misere));
        }
        match convention {
            Convention::Normal => remainder.is(Relation::Lt, self.blocks(1)),
            Convention::Misere => Cond::Compare(
                self.blocks(1),
                vec![(Relation::Le, remainder), (Relation::Lt, self.blocks(2))],
            ),
        }
    }

    /// The least amount that wins, wherever one does. It leaves the largest losing remainder that a move can reach.
    fn winning_amount(&self, convention: Convention, period: &Expr) -> Vec<Piece> {
        let remainder = Expr::name(REMAINDER);
        if convention == Convention::Normal {
            return vec![Piece::always(self.amount_to_get_below(remainder, 1))];
        }
        let in_first_block = remainder.clone().is(Relation::Lt, self.blocks(1));
        let wrapped = remainder.clone().op(Op::Add, period.clone());
        vec![
            Piece::guarded(in_first_block, self.amount_to_get_below(wrapped, 2)),
            Piece::always(self.amount_to_get_below(remainder, 2)),
        ]
    }

    /// The least amount from a up that leaves less than so many blocks of `stones`.
    fn amount_to_get_below(&self, stones: Expr, blocks: u8) -> Expr {
        let amount = tidied(
            stones
                .op(Op::Sub, self.blocks(blocks))
                .op(Op::Add, Expr::int(1)),
        );
        if self.starts_at_one() {
            amount
        } else {
            self.least.clone().op(Op::Max, amount)
        }
    }
}

/// A linear expression as one would write it. Any other stays as it is.
fn tidied(expr: Expr) -> Expr {
    Linear::of(&expr).map_or(expr, |form| form.expr())
}

/// Whether an expression is a constant below `limit`, once its terms are collected.
fn is_constant_below(expr: &Expr, limit: i8) -> bool {
    Linear::of(expr).is_some_and(|form| form.terms.is_empty() && form.constant < limit.into())
}

/// The least and the most that is taken, if the game is impartial and its one rule takes a range from its one coordinate.
fn ends_of_only_rule(game: &HeapRules) -> Option<(&Expr, &Expr)> {
    if game.domain.is_some() || game.partizan {
        return None;
    }
    let ([heap], [(_, rule)]) = (&game.coordinates[..], &game.moves[..]) else {
        return None;
    };
    let Target::State(state) = &rule.target else {
        return None;
    };
    let Expr::Binary(Op::Sub, from, amount) = &state[0] else {
        return None;
    };
    if **from != Expr::name(&heap.name) {
        return None;
    }
    // With 1 ≤ a, the condition that a `take` takes something says nothing.
    let positive = Clause::If((**amount).clone().is(Relation::Ge, Expr::int(1)));
    match rule
        .clauses
        .strip_suffix(&[positive])
        .unwrap_or(&rule.clauses)
    {
        [] => Some((&**amount, &**amount)),
        [Clause::For(name, set)] if **amount == Expr::name(name) => match &set[..] {
            [Item::Range(least, Some(most))] => Some((least, most)),
            _ => None,
        },
        _ => None,
    }
}

impl Range {
    /// The range of a game that is `take a..b`, with constant ends or with ends that are linear in open parameters.
    pub fn of(game: &HeapRules, shape: &Shape) -> Option<Range> {
        let convention = game.convention;
        if let Shape::Subtraction([takes, _]) = shape
            && !game.partizan
        {
            let [(least, most)] = &takes[..] else {
                return None;
            };
            return Some(Range {
                least: Expr::Int(least.clone()),
                most: Expr::Int(most.clone()),
                convention,
            });
        }
        let (least, most) = ends_of_only_rule(game)?;
        let gap = most.clone().op(Op::Sub, least.clone());
        if is_constant_below(least, 1) || is_constant_below(most, 1) || is_constant_below(&gap, 0) {
            return None;
        }
        let heap = &game.coordinates[0].name;
        let is_fixed = |end: &Expr| !end.mentions(heap) && Linear::of(end).is_some();
        let is_open = least.constant().is_none() || most.constant().is_none();
        if !(is_fixed(least) && is_fixed(most) && is_open) {
            return None;
        }
        Some(Range {
            least: least.clone(),
            most: most.clone(),
            convention,
        })
    }

    /// a and a + b, unless a parameter is open.
    pub fn constants(&self) -> Option<(&Int, Int)> {
        let least = self.least.constant()?;
        Some((least, least + self.most.constant()?))
    }

    pub fn period(&self) -> Expr {
        match self.constants() {
            Some((_, period)) => Expr::Int(period),
            None => Range::period_of(&self.least, &self.most),
        }
    }

    /// a + b, as one would write it.
    pub(super) fn period_of(least: &Expr, most: &Expr) -> Expr {
        tidied(least.clone().op(Op::Add, most.clone()))
    }

    /// The value of ⌊(n mod (a + b)) / a⌋ at which one heap is lost.
    pub fn lost_value(&self) -> u8 {
        u8::from(self.convention == Convention::Misere)
    }

    /// ⌊(n mod (a + b)) / a⌋, unless a parameter is open.
    fn block(&self, state: &[Int]) -> Option<Int> {
        let (least, period) = self.constants()?;
        Some(&state[0] % period / least)
    }

    /// The theorem as a formula, and as a sentence that starts in lower case.
    fn statement(&self, wording: &Wording) -> (Cond, String) {
        let least = &self.least;
        let starts_at_one = *least == Expr::int(1);
        let remainder = wording.game.here().remove(0).op(Op::Mod, self.period());
        let said = spoken(&remainder);
        let lost = self.lost_value();
        if wording.of == Subject::Outcomes && lost == 0 && !starts_at_one {
            let sentence = format!("the player to move loses exactly when {said} < {least}.");
            return (remainder.is(Relation::Lt, least.clone()), sentence);
        }
        let (block, said_block) = if starts_at_one {
            (remainder, said)
        } else {
            (
                remainder.op(Op::Div, least.clone()),
                format!("({said})/{}, rounded down,", operand(least)),
            )
        };
        match wording.of {
            Subject::Values => (
                Expr::name(&wording.value).is(Relation::Eq, block),
                format!("the nim-value is {}.", said_block.trim_end_matches(',')),
            ),
            Subject::Outcomes => (
                block.is(Relation::Eq, Expr::int(lost)),
                format!("the player to move loses exactly when {said_block} is {lost}."),
            ),
        }
    }

    /// 1 ≤ a ≤ b, without the part that says nothing.
    fn premise(&self) -> Cond {
        let mut links = Vec::new();
        if self.least != self.most && self.least != Expr::int(1) {
            links.push((Relation::Le, self.least.clone()));
        }
        links.push((Relation::Le, self.most.clone()));
        Cond::Compare(Expr::int(1), links)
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
        if !self.has_values() {
            return None;
        }
        self.block(state).map(Nimber)
    }

    fn confirm_period(&self, _: &ClaimContext, claim: &Period) -> Result<(), Rejection> {
        let (_, period) = self.constants().ok_or_else(unrelated)?;
        require(*claim == Period::plain(claim.of, period, 0), NOT_LEAST)
    }

    fn refute_losing(&self, context: &ClaimContext, mover: Side, when: &Cond) -> Verdict {
        let (least, period) = self.constants().ok_or_else(unrelated)?;
        let from = least * self.lost_value();
        let remainder = context.game.here().remove(0).op(Op::Mod, Expr::Int(period));
        let ends = vec![
            (Relation::Le, remainder),
            (Relation::Lt, Expr::Int(&from + least)),
        ];
        let lost = Cond::Compare(Expr::Int(from), ends);
        if !residues::covers(when) {
            let digits = Digits::of_cond(when).unwrap_or(Digits::Base(2));
            return context.against_losing(digits, when, |space, scope| {
                space.cond(scope, &lost, Bound::Exact)
            });
        }
        // Against a game that is never lost, the counter-examples are the heaps where a condition holds.
        let differ = Cond::Or(vec![
            Cond::And(vec![!when.clone(), lost.clone()]),
            Cond::And(vec![!lost, when.clone()]),
        ]);
        Periodic::never_lost().refute_losing(context, mover, &differ)
    }

    fn refute_relation(&self, context: &ClaimContext, that: &Cond) -> Verdict {
        let (least, period) = self.constants().ok_or_else(unrelated)?;
        let remainder = context.game.here().remove(0).op(Op::Mod, Expr::Int(period));
        let value = if least.is_one() {
            remainder
        } else {
            remainder.op(Op::Div, Expr::Int(least.clone()))
        };
        // A claim that repeats the formula holds even if its numbers are too large for automata.
        if *that == Expr::name(VALUE).is(Relation::Eq, value.clone()) {
            return Ok(None);
        }
        let fails = !that.substitute(&[VALUE], &[value]);
        Periodic::never_lost().refute_losing(context, Side::Left, &fails)
    }

    fn describe(&self, wording: &Wording) -> Option<Description> {
        let (formula, sentence) = self.statement(wording);
        if self.constants().is_some() {
            return Some(Description {
                words: capitalised(&sentence),
                formula: Some(formula),
                premise: None,
            });
        }
        let premise = self.premise();
        Some(Description {
            words: format!("For all whole numbers with {premise}, {sentence}"),
            formula: Some(formula),
            premise: Some(premise),
        })
    }
}
