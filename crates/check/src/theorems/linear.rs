//! **A period that is linear in the parameters.** Let each move lower the heap. Let a hypothesis H repeat with period
//! P ≥ 1 from heap N on, and let E = c·P ≥ N. Suppose that for n ≥ E the options of n + P are those of n, each with P more
//! stones, and that those of n are at least N. If H obeys the rules of play below E + P, then it is true of all heaps.
//!
//! For n ≥ E, H says the same of n and n + P, and of their options. So it obeys the rules at all heaps, and is true by
//! induction. Below E + P the quotient n / P is at most c, so n mod P is linear by cases, and automata decide it all.
//!
//! Without a period, automata decide the induction for all heaps at once.

use super::automatic::{Induction, of_outcomes, of_values};
use super::case::{Case, LEFT};
use super::remainders::RemainderTable;
use crate::claim::Subject;
use crate::formula::{Formula, Meaning, Predicate, VALUE};
use crate::game::{Cond, Expr, Op, Relation::*, Side};
use crate::limits::{Rejection, require, unproved};
use crate::models::law::{Law, LawFormula, Piece, REMAINDER};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The hypothesis is translated once for each round, so their number is bounded.
const MAX_ROUNDS: u8 = 32;
/// Each piece nests the formula deeper, and its translation recurses.
const MAX_PIECES: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinearProof {
    pub period: Option<LinearPeriod>,
    /// In the coordinates and, with a period, the heap's [`REMAINDER`].
    pub doctrine: LawFormula,
    /// For each side, the least amount that wins, wherever one does. It is empty if there is no strategy.
    pub strategy: Vec<Vec<Piece>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<RemainderTable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinearPeriod {
    /// P
    pub length: Expr,
    /// N
    pub from: Expr,
    /// c
    pub rounds: u8,
}

impl LinearPeriod {
    /// The length of so many periods.
    fn times(&self, count: u8) -> Expr {
        Expr::int(count).op(Op::Mul, self.length.clone())
    }

    /// E + P.
    pub fn end(&self) -> Expr {
        self.times(self.rounds + 1)
    }

    /// The heap that is one period smaller.
    fn back(&self, heap: &Expr) -> Expr {
        heap.clone().op(Op::Sub, self.length.clone())
    }

    /// Checks that P ≥ 1 and E ≥ N, and that the positions and the moves repeat from E on.
    fn verify(&self, case: &Case) -> Result<(), Rejection> {
        require(
            self.rounds <= MAX_ROUNDS,
            "the induction needs too many periods",
        )?;
        let bounds = Cond::And(vec![
            self.length.clone().is(Ge, Expr::int(1)),
            self.times(self.rounds).is(Ge, self.from.clone()),
        ]);
        case.vet(&[], &bounds)?;
        case.require_never(&[], (!bounds).into())?;
        let heap = case.heap();
        let left = Expr::name(LEFT);
        let is_late = heap.clone().is(Ge, self.end());
        let is_position = case.is_position(heap.clone());
        let positions_change = is_position
            .clone()
            .differs(case.is_position(self.back(&heap)));
        case.require_never(&[], positions_change.and(is_late.clone()))?;
        for &side in case.board.game.sides() {
            let has_move = case.has_move(side, heap.clone(), left.clone());
            let had_move = case.has_move(side, self.back(&heap), self.back(&left));
            let moves_change = has_move.clone().differs(had_move);
            let lands_early = has_move.and(self.back(&left).is(Lt, self.from.clone()));
            let fails = moves_change.or(lands_early).and(is_late.clone());
            case.require_never(&[LEFT], fails.and(is_position.clone()))?;
        }
        Ok(())
    }

    /// Checks that from N on the remainder alone decides a formula. Gives the formula for the heaps below E + P, with
    /// the remainder worked out for each round.
    fn without_remainder(
        &self,
        case: &Case,
        more: &[&str],
        said: Formula,
    ) -> Result<Formula, Rejection> {
        let names = [&case.board.game.names()[..], more, &[REMAINDER]].concat();
        let said = Predicate::new("said", &names, Meaning::Formula(said));
        let said_of = |heap: Expr, remainder: Expr| {
            let mut numbers = Vec::from_iter(more.iter().copied().map(Expr::name));
            numbers.push(remainder.clone());
            said.of(&case.at(heap, &numbers))
                .and(remainder.is(Lt, self.length.clone()))
        };
        let heap = case.heap();
        let next = heap.clone().op(Op::Add, Expr::int(1));
        let varies = said_of(heap.clone(), Expr::name(REMAINDER))
            .differs(said_of(next, Expr::name(REMAINDER)));
        let varies_late = varies.and(heap.clone().is(Ge, self.from.clone()));
        case.require_never(&[more, &[REMAINDER]].concat(), varies_late)?;
        let in_round =
            |round: u8| said_of(heap.clone(), heap.clone().op(Op::Sub, self.times(round)));
        Ok(Formula::Any((0..=self.rounds).map(in_round).collect()))
    }
}

impl LinearProof {
    /// Checks the theorem's premises and the strategy for one case, and gives the law that the hints state.
    pub(super) fn verify(&self, case: &Case, of: Subject) -> Result<Law, Rejection> {
        let game = case.board.game;
        if let Some(period) = &self.period {
            period.verify(case)?;
        }
        for &side in game.sides() {
            let has_move = case.has_move(side, case.heap(), Expr::name(LEFT));
            let rises = has_move.and(Expr::name(LEFT).is(Ge, case.heap()));
            case.require_never(&[LEFT], rises.and(case.is_position(case.heap())))?;
        }
        let induction = self.induction(case, of)?;
        for failure in induction.failures {
            case.require_never(&[], failure.and(self.is_early(case)))?;
        }
        require(
            [0, game.sides().len()].contains(&self.strategy.len()),
            "a strategy is needed for each player",
        )?;
        for (&side, pieces) in game.sides().iter().zip(&self.strategy) {
            let opponent_loses = &induction.hypothesis[game.after(side) as usize];
            self.confirm_strategy(case, side, pieces, opponent_loses)?;
        }
        if let Some(table) = &self.table {
            let period = self.period.as_ref().map(|period| &period.length);
            table.verify(&self.doctrine, &self.strategy, period, case)?;
        }
        Ok(Law {
            period: self.period.as_ref().map(|period| period.length.clone()),
            doctrine: self.doctrine.clone(),
            strategy: self.strategy.clone(),
        })
    }

    /// The ways in which the hypothesis could break the rules of play. It must be about the theorem's subject.
    fn induction(&self, case: &Case, of: Subject) -> Result<Induction, Rejection> {
        match (&self.doctrine, of) {
            (LawFormula::Losing(conds), Subject::Outcomes)
                if conds.len() == case.board.game.sides().len() =>
            {
                let mut losing = Vec::new();
                for cond in conds {
                    losing.push(self.hypothesis(case, &[], self.vetted(case, cond)?)?);
                }
                Ok(of_outcomes(case.board, losing))
            }
            (LawFormula::Values(pieces), Subject::Values) if self.strategy.is_empty() => {
                let values = self.hypothesis(case, &[VALUE], self.gives_value(case, pieces)?)?;
                Ok(of_values(case.board, values, None))
            }
            _ => Err(unproved("a case states something else than the theorem")),
        }
    }

    /// Checks that the pieces give the least amount with which this side wins, wherever one does.
    fn confirm_strategy(
        &self,
        case: &Case,
        side: Side,
        pieces: &[Piece],
        opponent_loses: &Rc<Predicate>,
    ) -> Result<(), Rejection> {
        let advice = self.hypothesis(case, &[VALUE], self.gives_value(case, pieces)?)?;
        let left = Expr::name(LEFT);
        let wins = |to: Expr| {
            case.has_move(side, case.heap(), to.clone())
                .and(opponent_loses.of(&case.at(to, &[])))
        };
        let wins_with_less =
            Formula::some("#more", |to| wins(to.clone()).and(to.is(Gt, left.clone())));
        let is_best = wins(left.clone()).and(!wins_with_less);
        let taken = case.heap().op(Op::Sub, left);
        let is_advised = advice.of(&case.at(case.heap(), &[taken]));
        case.require_never(&[LEFT], is_best.and(!is_advised).and(self.is_early(case)))
    }

    /// The positions at which the induction is checked.
    fn is_early(&self, case: &Case) -> Formula {
        let early = self
            .period
            .iter()
            .map(|period| case.heap().is(Lt, period.end()).into());
        case.is_position(case.heap())
            .and(Formula::All(early.collect()))
    }

    /// A condition as a formula, if it names only the coordinates and, with a period, the remainder.
    fn vetted(&self, case: &Case, cond: &Cond) -> Result<Formula, Rejection> {
        let mut names = vec![case.board.game.names()[0]];
        if self.period.is_some() {
            names.push(REMAINDER);
        }
        case.vet(&names, cond)?;
        Ok(cond.clone().into())
    }

    /// The formula that the first piece that applies gives [`VALUE`].
    fn gives_value(&self, case: &Case, pieces: &[Piece]) -> Result<Formula, Rejection> {
        require(pieces.len() <= MAX_PIECES, "a formula has too many pieces")?;
        let mut later = Formula::truth(false);
        for Piece { when, is } in pieces.iter().rev() {
            // Only conditions can be vetted, so the expression is put into one.
            self.vetted(case, &is.clone().is(Eq, is.clone()))?;
            let applies = match when {
                Some(when) => self.vetted(case, when)?,
                None => Formula::truth(true),
            };
            let by_this = applies.clone().and(Expr::name(VALUE).is(Eq, is.clone()));
            later = by_this.or((!applies).and(later));
        }
        Ok(later)
    }

    /// What a formula says of the early positions, with `more` numbers after each. It must repeat from N on.
    fn hypothesis(
        &self,
        case: &Case,
        more: &[&str],
        said: Formula,
    ) -> Result<Rc<Predicate>, Rejection> {
        let said = match &self.period {
            Some(period) => period.without_remainder(case, more, said)?,
            None => said,
        };
        let names = [&case.board.game.names(), more].concat();
        let of_positions = case.is_position(case.heap()).and(said);
        Ok(Predicate::new(
            "hypothesis",
            &names,
            Meaning::Formula(of_positions),
        ))
    }
}
