//! One case of a family: some values of its parameters, and what the theorems about [cases](super::cases) ask of them.

use crate::automata::{Bound, Dfa, Scope, Space, Track};
use crate::formula::{Formula, GameFormulas, HeapsLeft, Meaning, Predicate};
use crate::game::{Cond, Expr, Op, Relation::*, Side};
use crate::limits::{Rejection, require};
use std::rc::Rc;

/// The name of the heap that a move leaves.
pub(super) const LEFT: &str = "#left";
/// Expressions are put into each other, so none may be long when it is written out.
const MAX_EXPR_BYTES: usize = 1000;

pub(super) struct Case<'a> {
    pub space: &'a Space<'a>,
    pub board: &'a GameFormulas<'a>,
    /// On the tracks of the coordinates after the heap.
    pub parameters: Dfa,
    /// For each side, the positions with each heap that it can leave.
    moves: Vec<Rc<Predicate>>,
}

impl<'a> Case<'a> {
    pub fn new(space: &'a Space<'a>, board: &'a GameFormulas<'a>, parameters: Dfa) -> Case<'a> {
        let leaves = |heaps: &HeapsLeft| {
            board
                .are_positions(heaps)
                .and(heaps[0][0].clone().is(Eq, Expr::name(LEFT)))
        };
        let names = [&board.game.names()[..], &[LEFT]].concat();
        let mut moves = Vec::new();
        for &side in board.game.sides() {
            let can_leave = board.can_move(side, &leaves);
            moves.push(Predicate::new("move", &names, Meaning::Formula(can_leave)));
        }
        Case {
            space,
            board,
            parameters,
            moves,
        }
    }

    /// The name of the heap, which is the first coordinate.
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

    pub fn has_move(&self, side: Side, from: Expr, to: Expr) -> Formula {
        self.moves[side as usize].of(&self.at(from, &[to]))
    }

    /// For these parameters, the formula must be true of no heap, whatever numbers the names in `more` stand for.
    pub fn require_never(&self, more: &[&str], formula: Formula) -> Result<(), Rejection> {
        let space = self.space;
        let names = self.board.game.names();
        let scope = Scope::of(&[&names, more].concat());
        let solutions = space.formula(&scope, &formula, Bound::Exact)?;
        let more_tracks = Vec::from_iter(names.len() as Track..(names.len() + more.len()) as Track);
        let positions = space.exists(&more_tracks, space.and(&solutions, &self.parameters)?)?;
        match space.least(&positions, names.len())? {
            Some(position) => Err(Rejection::Induction(position)),
            None => Ok(()),
        }
    }

    /// Refuses a condition that is not in the rule language, or has a name other than the parameters and these.
    pub fn vet(&self, more: &[&str], cond: &Cond) -> Result<(), Rejection> {
        let names = [&self.board.game.names()[1..], more].concat();
        crate::game::vet(&names, cond, self.space.meter)?;
        let is_short = |expr: &&Expr| expr.to_string().len() <= MAX_EXPR_BYTES;
        require(
            cond.exprs().iter().all(is_short),
            "an expression is too long",
        )
    }

    /// Requires that 1 ≤ `least` ≤ `most`, each number is a heap, and both players take exactly the amounts that pass the test.
    pub fn require_takes(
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
        self.require_never(&[], !self.is_position(self.heap()).and(ordered))?;
        let allowed = test(self.heap().op(Op::Sub, Expr::name(LEFT)));
        let has_move = self.has_move(Side::Left, self.heap(), Expr::name(LEFT));
        self.require_never(&[LEFT], has_move.differs(allowed))
    }
}
