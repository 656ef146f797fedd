//! What a reader is told of one [case](super::cases) of the parameters: a table of where each amount leads, by remainders.
//! The theorem needs none of this, but each cell is checked.
//!
//! The hypothesis must depend on the heap only through its remainder r mod some P. Taking t stones leads to the remainder
//! r' from 0 to P - 1 for which r - t - r' is a multiple of P.

use super::case::{Case, LEFT};

use crate::formula::Formula;
use crate::game::{Cond, Expr, Item, Op, Relation::*, Side};
use crate::limits::{Rejection, require, unproved};
use crate::models::law::{LawFormula, Piece, REMAINDER};
use serde::{Deserialize, Serialize};

/// In a [`Cell`], the amount that is taken.
pub const AMOUNT: &str = "#amount";
/// A move may go round the remainders at most so often, unless P is a constant.
const MAX_ROUNDS: u8 = 4;
/// Each takes automata of its own.
const MAX_CELLS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RemainderTable {
    /// P: the case's period or, if it has none, a constant.
    pub modulus: Expr,
    /// Exactly the heaps below this have no move.
    pub stuck_below: Expr,
    /// Together they cover each amount from each losing remainder.
    pub cells: Vec<Cell>,
    /// For each piece of the case's strategy, some remainders. It leads to one of them, and the one that it leads to is losing.
    pub winning: Vec<Vec<Expr>>,
}

/// Where some amounts lead from some of the losing remainders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    pub amounts: Item,
    pub from: Option<Cond>,
    pub to: Expr,
    /// The new remainder meets this, and no losing one does.
    pub lands: Cond,
}

/// The check of a table for one case.
struct TableCheck<'a> {
    case: &'a Case<'a>,
    modulus: &'a Expr,
    /// The hypothesis, in the remainder.
    losing: Cond,
}

fn remainder() -> Expr {
    Expr::name(REMAINDER)
}

fn at(cond: &Cond, value: &Expr) -> Cond {
    cond.substitute(&[REMAINDER], std::slice::from_ref(value))
}

impl RemainderTable {
    /// Checks it against the case's formula, its strategy for each player, and its period.
    pub(super) fn verify(
        &self,
        formula: &LawFormula,
        strategies: &[Vec<Piece>],
        period: Option<&Expr>,
        case: &Case,
    ) -> Result<(), Rejection> {
        let game = case.board.game;
        let (LawFormula::Losing(losing), [strategy], false) = (formula, strategies, game.partizan)
        else {
            return Err(unproved(
                "a table of remainders needs the outcomes of an impartial game, and a strategy",
            ));
        };
        require(
            self.cells.len() <= MAX_CELLS && self.winning.len() == strategy.len(),
            "the table has the wrong size",
        )?;
        case.vet(&[], &self.modulus.clone().is(Eq, self.stuck_below.clone()))?;
        let heap = game.names()[0];
        let losing = &losing[0];
        let check = TableCheck {
            case,
            modulus: &self.modulus,
            losing: losing.substitute(&[heap], &[remainder()]),
        };
        let mentions_heap = |cond: &Cond| cond.exprs().iter().any(|expr| expr.mentions(heap));
        match period {
            Some(period) => require(
                *period == self.modulus && !mentions_heap(losing),
                "the remainder does not decide the hypothesis",
            )?,
            None => {
                require(
                    self.modulus
                        .constant()
                        .is_some_and(|modulus| *modulus > 0.into()),
                    "the modulus is no positive constant",
                )?;
                let by_remainder = at(
                    &check.losing,
                    &case.heap().op(Op::Mod, self.modulus.clone()),
                );
                case.require_never(&[], Formula::from(losing.clone()).differs(by_remainder))?;
            }
        }

        let has_move = case.has_move(Side::Left, case.heap(), Expr::name(LEFT));
        let is_stuck = !Formula::some(LEFT, |_| has_move.clone());
        case.require_never(
            &[],
            is_stuck
                .differs(case.heap().is(Lt, self.stuck_below.clone()))
                .and(case.is_position(case.heap())),
        )?;
        let amounts = Vec::from_iter(self.cells.iter().map(|cell| cell.amounts.clone()));
        check.require_cells(&self.cells, &amounts)?;
        let is_listed = Cond::In(case.heap().op(Op::Sub, Expr::name(LEFT)), amounts);
        case.require_never(
            &[LEFT],
            has_move.and(!is_listed).and(case.is_position(case.heap())),
        )?;

        // The strategy's pieces are said in the remainder, so without a period they must depend on that alone.
        let in_remainder = |expr: &Expr| {
            expr.replace(&|part| {
                (*part == case.heap().op(Op::Mod, self.modulus.clone())).then(remainder)
            })
        };
        let mut applies = vec![!check.losing.clone()];
        for (piece, to) in strategy.iter().zip(&self.winning) {
            let when = piece
                .when
                .as_ref()
                .map(|when| when.replace(&|part| Some(in_remainder(part))));
            let taken = Expr::name(AMOUNT).is(Eq, in_remainder(&piece.is));
            let given = Cond::And(
                applies
                    .iter()
                    .cloned()
                    .chain(when.clone())
                    .chain([taken])
                    .collect(),
            );
            check.require_leads(&given, to, &check.losing)?;
            applies.push(!when.unwrap_or(Cond::And(Vec::new())));
        }
        Ok(())
    }
}

impl TableCheck<'_> {
    /// Refuses unless the condition is false of each remainder and each amount. It may name nothing else but the parameters.
    fn never(&self, cond: Cond) -> Result<(), Rejection> {
        self.case.vet(&[REMAINDER, AMOUNT], &cond)?;
        self.case.require_never(
            &[REMAINDER, AMOUNT],
            Formula::from(cond).and(remainder().is(Lt, self.modulus.clone())),
        )
    }

    /// Where `given` holds, taking the amount leads to one of these remainders, and that one meets `lands`.
    fn require_leads(
        &self,
        given: &Cond,
        remainders: &[Expr],
        lands: &Cond,
    ) -> Result<(), Rejection> {
        let leads_to = |to: &Expr| {
            let wrapped = to
                .clone()
                .op(Op::Add, Expr::name(AMOUNT))
                .op(Op::Sub, remainder());
            let is_congruent = match self.modulus.constant() {
                Some(_) => wrapped
                    .op(Op::Mod, self.modulus.clone())
                    .is(Eq, Expr::int(0)),
                None => Cond::In(
                    wrapped,
                    (0..=MAX_ROUNDS)
                        .map(|rounds| {
                            Item::Value(Expr::int(rounds).op(Op::Mul, self.modulus.clone()))
                        })
                        .collect(),
                ),
            };
            let is_remainder = Cond::Compare(
                Expr::int(0),
                vec![(Le, to.clone()), (Lt, self.modulus.clone())],
            );
            Cond::And(vec![is_congruent, is_remainder, at(lands, to)])
        };
        self.never(Cond::And(vec![
            given.clone(),
            !Cond::Or(remainders.iter().map(leads_to).collect()),
        ]))
    }

    /// Each cell is true, and for each of these amounts the cells cover the losing remainders.
    fn require_cells(&self, cells: &[Cell], amounts: &[Item]) -> Result<(), Rejection> {
        let mut covered = Vec::new();
        for Cell {
            amounts,
            from,
            to,
            lands,
        } in cells
        {
            let is_taken = Cond::In(Expr::name(AMOUNT), vec![amounts.clone()]);
            let applies = Cond::And(from.iter().cloned().chain([is_taken]).collect());
            self.require_leads(
                &Cond::And(vec![self.losing.clone(), applies.clone()]),
                std::slice::from_ref(to),
                lands,
            )?;
            self.case.vet(&[REMAINDER], lands)?;
            self.never(Cond::And(vec![lands.clone(), self.losing.clone()]))?;
            covered.push(applies);
        }
        self.never(Cond::And(vec![
            self.losing.clone(),
            Cond::In(Expr::name(AMOUNT), amounts.to_vec()),
            !Cond::Or(covered),
        ]))
    }
}
