//! **A period that is linear in the parameters.** Let each move lower the heap. Let a hypothesis H repeat with period
//! P ≥ 1 from heap N on, and let E = c·P ≥ N. Suppose that for n ≥ E the options of n + P are those of n, each with P more
//! stones, and that those of n are at least N. If H obeys the rules of play below E + P, then it is true of all heaps.
//!
//! For n ≥ E, H says the same of n and n + P, and of their options. So it obeys the rules at all heaps, and is true by
//! induction. Below E + P the quotient n / P is at most c, so n mod P is linear by cases, and automata decide it all.
//!
//! Without a period, automata decide the induction for all heaps at once.

use super::automatic::{of_outcomes, of_values};
use super::cell::{Cell, LEFT};
use crate::claim::Subject;
use crate::formula::{Formula, Meaning, Predicate, VALUE};
use crate::game::{Cond, Expr, Op, Relation::*};
use crate::limits::{Rejection, require};
use crate::models::law::{Doctrine, Law, Piece, REMAINDER};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const MAX_ROUNDS: u8 = 32;
const MAX_PIECES: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinearProof {
    pub period: Option<LinearPeriod>,
    /// In the coordinates and, with a period, the heap's [`REMAINDER`].
    pub doctrine: Doctrine,
    /// For each side, the least amount that wins, wherever one does. It is empty if there is no strategy.
    pub strategy: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinearPeriod {
    /// P, N and c.
    pub length: Expr,
    pub from: Expr,
    pub rounds: u8,
}

impl LinearPeriod {
    fn times(&self, count: u8) -> Expr {
        Expr::int(count).op(Op::Mul, self.length.clone())
    }

    /// E + P.
    pub fn end(&self) -> Expr {
        self.times(self.rounds + 1)
    }

    /// The moves repeat.
    fn verify(&self, cell: &Cell) -> Result<(), Rejection> {
        require(
            self.rounds <= MAX_ROUNDS,
            "the induction needs too many periods",
        )?;
        let bounds = [
            self.length.clone().is(Ge, Expr::int(1)),
            self.times(self.rounds).is(Ge, self.from.clone()),
        ];
        cell.vet(&[], &Cond::And(bounds.to_vec()))?;
        cell.never(&[], (!Cond::And(bounds.into())).into())?;
        let (heap, left, back) = (cell.heap(), Expr::name(LEFT), |x: &Expr| {
            x.clone().op(Op::Sub, self.length.clone())
        });
        let late = || heap.clone().is(Ge, self.end());
        cell.never(
            &[],
            cell.is_position(heap.clone())
                .differs(cell.is_position(back(&heap)))
                .and(late()),
        )?;
        for &side in cell.board.game.sides() {
            let moves = cell.moves(side, heap.clone(), left.clone());
            let changes = moves
                .clone()
                .differs(cell.moves(side, back(&heap), back(&left)));
            let fails = changes.or(moves.and(back(&left).is(Lt, self.from.clone())));
            cell.never(
                &[LEFT],
                fails.and(late()).and(cell.is_position(heap.clone())),
            )?;
        }
        Ok(())
    }
}

impl LinearProof {
    pub(super) fn verify(&self, cell: &Cell, of: Subject) -> Result<Law, Rejection> {
        let (game, heap, left) = (cell.board.game, cell.heap(), Expr::name(LEFT));
        self.period
            .iter()
            .try_for_each(|period| period.verify(cell))?;
        for &side in game.sides() {
            let rises = cell
                .moves(side, heap.clone(), left.clone())
                .and(left.clone().is(Ge, heap.clone()));
            cell.never(&[LEFT], rises.and(cell.is_position(heap.clone())))?;
        }
        let induction = match (&self.doctrine, of) {
            (Doctrine::Losing(conds), Subject::Outcomes) if conds.len() == game.sides().len() => {
                let losing = conds
                    .iter()
                    .map(|cond| self.hypothesis(cell, &[], self.said(cell, cond)?));
                of_outcomes(cell.board, losing.collect::<Result<_, _>>()?)
            }
            (Doctrine::Values(pieces), Subject::Values) if self.strategy.is_empty() => of_values(
                cell.board,
                self.hypothesis(cell, &[VALUE], self.gives(cell, pieces)?)?,
                None,
            ),
            _ => {
                return Err(Rejection::Unproved(
                    "a case states something else than the theorem".into(),
                ));
            }
        };
        induction
            .failures
            .into_iter()
            .try_for_each(|failure| cell.never(&[], failure.and(self.is_early(cell))))?;

        require(
            [0, game.sides().len()].contains(&self.strategy.len()),
            "a strategy is needed for each player",
        )?;
        for (&side, pieces) in game.sides().iter().zip(&self.strategy) {
            let taken = self.hypothesis(cell, &[VALUE], self.gives(cell, pieces)?)?;
            let lost = &induction.hypothesis[game.after(side) as usize];
            let wins = |to: Expr| {
                cell.moves(side, heap.clone(), to.clone())
                    .and(lost.of(&cell.at(to, &[])))
            };
            let best = wins(left.clone()).and(!Formula::some("#more", |to| {
                wins(to.clone()).and(to.is(Gt, left.clone()))
            }));
            let advised =
                taken.of(&cell.at(heap.clone(), &[heap.clone().op(Op::Sub, left.clone())]));
            cell.never(&[LEFT], best.and(!advised).and(self.is_early(cell)))?;
        }
        let period = self.period.as_ref().map(|period| period.length.clone());
        Ok(Law {
            period,
            doctrine: self.doctrine.clone(),
            strategy: self.strategy.clone(),
        })
    }

    /// The positions at which the induction is checked.
    fn is_early(&self, cell: &Cell) -> Formula {
        let early = self
            .period
            .iter()
            .map(|period| cell.heap().is(Lt, period.end()).into());
        cell.is_position(cell.heap())
            .and(Formula::All(early.collect()))
    }

    fn said(&self, cell: &Cell, cond: &Cond) -> Result<Formula, Rejection> {
        let names = [cell.board.game.names()[0], REMAINDER];
        cell.vet(&names[..1 + usize::from(self.period.is_some())], cond)
            .map(|()| cond.clone().into())
    }

    /// The first piece that applies gives [`VALUE`].
    fn gives(&self, cell: &Cell, pieces: &[Piece]) -> Result<Formula, Rejection> {
        require(pieces.len() <= MAX_PIECES, "a formula has too many pieces")?;
        pieces
            .iter()
            .try_rfold(Formula::truth(false), |later, Piece { when, is }| {
                self.said(cell, &is.clone().is(Eq, is.clone()))?;
                let applies = when
                    .as_ref()
                    .map_or(Ok(Formula::truth(true)), |when| self.said(cell, when))?;
                Ok(applies
                    .clone()
                    .and(Expr::name(VALUE).is(Eq, is.clone()))
                    .or((!applies).and(later)))
            })
    }

    /// What a formula says of the early positions, with `more` numbers after each. It must repeat from N on.
    fn hypothesis(
        &self,
        cell: &Cell,
        more: &[&str],
        said: Formula,
    ) -> Result<Rc<Predicate>, Rejection> {
        let (names, heap) = ([&cell.board.game.names(), more].concat(), cell.heap());
        let of_positions = |said: Formula| {
            Predicate::new(
                "hypothesis",
                &names,
                Meaning::Formula(cell.is_position(cell.heap()).and(said)),
            )
        };
        let Some(period) = &self.period else {
            return Ok(of_positions(said));
        };
        let said = Predicate::new(
            "said",
            &[&names[..], &[REMAINDER]].concat(),
            Meaning::Formula(said),
        );
        let with = |heap: Expr, remainder: Expr| {
            let numbers = Vec::from_iter(
                more.iter()
                    .copied()
                    .map(Expr::name)
                    .chain([remainder.clone()]),
            );
            said.of(&cell.at(heap, &numbers))
                .and(remainder.is(Lt, period.length.clone()))
        };
        // From N on, the remainder alone decides.
        let (remainder, next) = (
            Expr::name(REMAINDER),
            heap.clone().op(Op::Add, Expr::int(1)),
        );
        let varies = with(heap.clone(), remainder.clone()).differs(with(next, remainder));
        cell.never(
            &[more, &[REMAINDER]].concat(),
            varies.and(heap.clone().is(Ge, period.from.clone())),
        )?;
        let in_round =
            |round: u8| with(heap.clone(), heap.clone().op(Op::Sub, period.times(round)));
        Ok(of_positions(Formula::Any(
            (0..=period.rounds).map(in_round).collect(),
        )))
    }
}
