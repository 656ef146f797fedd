//! Some values of a family's parameters, and what the theorems about [cases](super::cases) ask of them.

use crate::automata::{Bound, Dfa, Scope, Space};
use crate::formula::{Board, Formula, Meaning, Predicate, Remains};
use crate::game::Relation::*;
use crate::game::{Cond, Expr, Op, Side};
use crate::limits::{Rejection, require};
use std::rc::Rc;

/// The name of the heap that a move leaves.
pub(super) const LEFT: &str = "#left";
/// Expressions are put into each other, so none may be long when it is written out.
const MAX_EXPR_BYTES: usize = 1000;

pub(super) struct Cell<'a> {
    pub space: &'a Space<'a>,
    pub board: &'a Board<'a>,
    /// On the tracks of the coordinates after the heap.
    pub parameters: Dfa,
    /// For each side, the positions with each heap that it can leave.
    moves: Vec<Rc<Predicate>>,
}

impl<'a> Cell<'a> {
    pub fn new(space: &'a Space<'a>, board: &'a Board<'a>, parameters: Dfa) -> Cell<'a> {
        let leaves = |heaps: &Remains| {
            board
                .are_positions(heaps)
                .and(heaps[0][0].clone().is(Eq, Expr::name(LEFT)))
        };
        let names = [&board.game.names()[..], &[LEFT]].concat();
        let moves = |&side: &Side| {
            Predicate::new(
                "move",
                &names,
                Meaning::Formula(board.can_move(side, &leaves)),
            )
        };
        Cell {
            space,
            board,
            parameters,
            moves: board.game.sides().iter().map(moves).collect(),
        }
    }

    pub fn heap(&self) -> Expr {
        self.board.game.here().remove(0)
    }

    /// The coordinates with this heap, and then more numbers.
    pub fn at(&self, heap: Expr, more: &[Expr]) -> Vec<Expr> {
        [&[heap], &self.board.game.here()[1..], more].concat()
    }

    pub fn is_position(&self, heap: Expr) -> Formula {
        self.board.position.of(&self.at(heap, &[]))
    }

    pub fn moves(&self, side: Side, from: Expr, to: Expr) -> Formula {
        self.moves[side as usize].of(&self.at(from, &[to]))
    }

    /// For these parameters, the formula is true of no heap, whatever numbers the other names stand for.
    pub fn never(&self, more: &[&str], formula: Formula) -> Result<(), Rejection> {
        let names = self.board.game.names();
        let set =
            self.space
                .formula(&Scope::of(&[&names, more].concat()), &formula, Bound::Exact)?;
        let others =
            Vec::from_iter((names.len()..names.len() + more.len()).map(|track| track as u32));
        let set = self
            .space
            .exists(&others, self.space.and(&set, &self.parameters)?)?;
        self.space
            .least(&set, names.len())?
            .map_or(Ok(()), |position| Err(Rejection::Induction(position)))
    }

    /// Refuses a condition that is not in the rule language, or has a name other than the parameters and these.
    pub fn vet(&self, more: &[&str], cond: &Cond) -> Result<(), Rejection> {
        crate::game::vet(
            &[&self.board.game.names()[1..], more].concat(),
            cond,
            self.space.meter,
        )?;
        require(
            cond.exprs()
                .iter()
                .all(|expr| expr.to_string().len() <= MAX_EXPR_BYTES),
            "an expression is too long",
        )
    }

    /// 1 ≤ `least` ≤ `most`, each number is a heap, and both players take exactly the amounts that pass the test.
    pub fn takes(
        &self,
        least: &Expr,
        most: &Expr,
        test: impl Fn(Expr) -> Cond,
    ) -> Result<(), Rejection> {
        require(
            !self.board.game.partizan,
            "the players have different moves",
        )?;
        let ordered = Cond::Compare(Expr::int(1), vec![(Le, least.clone()), (Le, most.clone())]);
        self.vet(&[], &ordered)?;
        self.never(&[], !self.is_position(self.heap()).and(ordered))?;
        let allowed = test(self.heap().op(Op::Sub, Expr::name(LEFT)));
        self.never(
            &[LEFT],
            self.moves(Side::Left, self.heap(), Expr::name(LEFT))
                .differs(allowed),
        )
    }
}
