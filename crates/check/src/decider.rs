//! Decides statements about all the positions of a game on heaps, with automata.

use crate::automata::{Bound, Dfa, Scope, Space};
use crate::formula::{Formula, GameFormulas, HeapsLeft, Meaning, Predicate};
use crate::game::{
    Cond, Expr, HeapRules, Move,
    Relation::{Eq, Lt},
    Side,
};
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::measure::{Rank, measure_fails};
use std::rc::Rc;

/// Expressions are put into each other, so none may be long when it is written out.
const MAX_EXPR_BYTES: usize = 1000;

type Result<T> = std::result::Result<T, Rejection>;

pub(crate) struct Decider<'a> {
    pub space: &'a Space<'a>,
    pub board: GameFormulas<'a>,
    pub game: &'a HeapRules,
}

fn require_short<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Result<()> {
    require(
        exprs
            .into_iter()
            .all(|expr| expr.to_string().len() <= MAX_EXPR_BYTES),
        "an expression is too long",
    )
}

/// Refuses a condition that is not in the rule language, has any name but these, or has a long expression.
pub(crate) fn vet(names: &[&str], cond: &Cond, meter: &Meter) -> Result<()> {
    crate::game::vet(names, cond, meter)?;
    require_short(cond.exprs())
}

/// The two lists have as many heaps, and the same coordinates in the same order.
pub(crate) fn are_same_heaps(left: &HeapsLeft, wanted: &HeapsLeft) -> Formula {
    let mut parts = vec![Formula::truth(left.len() == wanted.len())];
    for (left, wanted) in left.iter().flatten().zip(wanted.iter().flatten()) {
        parts.push(left.clone().is(Eq, wanted.clone()).into());
    }
    Formula::All(parts)
}

impl<'a> Decider<'a> {
    pub fn new(game: &'a HeapRules, space: &'a Space<'a>) -> Result<Decider<'a>> {
        Ok(Decider {
            space,
            board: GameFormulas::new(game, space.meter)?,
            game,
        })
    }

    /// Refuses a game in which a move leaves copies or a run, or a heap whose expression is long.
    pub fn require_plain_targets(&self) -> Result<()> {
        for (_, rule) in &self.game.moves {
            let states = rule.target.plain_states();
            require(states.is_some(), "a move leaves copies")?;
            require_short(states.into_iter().flatten().flatten())?;
        }
        Ok(())
    }

    /// The names of the coordinates, and then the extra ones.
    pub fn names_with<'n>(&'n self, extra: &[&'n str]) -> Vec<&'n str> {
        [&self.game.names(), extra].concat()
    }

    /// A condition of the certificate's as a formula. It must be in the rule language, about the coordinates and `extra`.
    pub fn vetted(&self, extra: &[&str], cond: &Cond) -> Result<Formula> {
        vet(&self.names_with(extra), cond, self.space.meter)?;
        Ok(cond.clone().into())
    }

    /// Refuses an expression of the certificate's that [`Decider::vetted`] would refuse in a condition.
    pub fn vet_expr(&self, extra: &[&str], expr: &Expr) -> Result<()> {
        self.vetted(extra, &expr.clone().is(Eq, expr.clone()))?;
        Ok(())
    }

    /// Refuses more than `most` heaps, or any that has the wrong shape or is not in the rule language.
    pub fn vet_heaps(&self, extra: &[&str], heaps: &HeapsLeft, most: usize) -> Result<()> {
        let width = self.game.coordinates.len();
        require(
            heaps.len() <= most && heaps.iter().all(|heap| heap.len() == width),
            "a case has a bad target",
        )?;
        heaps
            .iter()
            .flatten()
            .try_for_each(|expr| self.vet_expr(extra, expr))
    }

    /// Refuses a set of positions, with numbers for the extra names, unless it is empty. It names the least member.
    pub fn require_empty(&self, extra: &[&str], set: &Dfa) -> Result<()> {
        match self
            .space
            .least(set, self.game.coordinates.len() + extra.len())?
        {
            Some(numbers) => Err(Rejection::Induction(numbers)),
            None => Ok(()),
        }
    }

    /// The positions, with any numbers for the extra names, where the formula may hold.
    pub fn upper_bound(&self, extra: &[&str], formula: Formula) -> Result<Dfa> {
        let scope = Scope::of(&self.names_with(extra));
        let at_position = formula.and(self.board.position.of(&self.game.here()));
        self.space.formula(&scope, &at_position, Bound::Upper)
    }

    /// Refuses unless the formula is false at every position, with any numbers for the extra names.
    pub fn never(&self, extra: &[&str], formula: Formula) -> Result<()> {
        self.require_empty(extra, &self.upper_bound(extra, formula)?)
    }

    /// Refuses unless the game is impartial and in normal play, on two numbers that its `where` does not mention, and its moves
    /// lead to just those pairs that pass the test. Any other coordinates are parameters, which no move may change.
    pub fn require_moves_of_pair(&self, is_option: impl Fn(Expr, Expr) -> Formula) -> Result<()> {
        const LEFT: [&str; 2] = ["#first", "#second"];
        let (names, here) = (self.game.names(), self.game.here());
        let mut domain_exprs = self.game.domain.iter().flat_map(Cond::exprs);
        let leaves_one = |(_, rule): &(usize, Move)| {
            rule.target
                .plain_states()
                .is_some_and(|states| states.len() == 1)
        };
        if names.len() < 2
            || !self.game.has_values()
            || domain_exprs.any(|expr| expr.mentions(names[0]) || expr.mentions(names[1]))
            || !self.game.moves.iter().all(leaves_one)
        {
            return Err(uncovered());
        }
        self.require_plain_targets()?;
        let changes_parameter =
            |heaps: &HeapsLeft| !are_same_heaps(&[heaps[0][2..].to_vec()], &[here[2..].to_vec()]);
        if names.len() > 2 {
            self.never(&[], self.board.can_move(Side::Left, &changes_parameter))?;
        }
        let [first, second] = LEFT.map(Expr::name);
        let leaves_pair = |heaps: &HeapsLeft| {
            are_same_heaps(
                &[heaps[0][..2].to_vec()],
                &[vec![first.clone(), second.clone()]],
            )
        };
        let has_move = self.board.can_move(Side::Left, &leaves_pair);
        self.never(&LEFT, has_move.differs(is_option(first, second)))
    }

    /// Refuses unless the expression is about the coordinates after the first two, and is at least 1.
    pub fn require_positive_parameter(&self, expr: &Expr) -> Result<()> {
        let is_not_positive = expr.clone().is(Lt, Expr::int(1));
        vet(
            self.game.names().get(2..).unwrap_or_default(),
            &is_not_positive,
            self.space.meter,
        )?;
        self.never(&[], is_not_positive.into())
    }

    /// Refuses unless every move lowers the measure, so that the game ends.
    pub fn require_end(&self, measure: &[Rank]) -> Result<()> {
        match self.never(&[], measure_fails(&self.board, measure, self.space.meter)?) {
            Err(Rejection::Induction(_)) => Err(Rejection::Measure),
            other => other,
        }
    }

    /// The positions in which this side has a move.
    pub fn movable(&self, side: Side) -> Rc<Predicate> {
        let moves = self
            .board
            .can_move(side, &|heaps| self.board.are_positions(heaps));
        Predicate::new("canMove", &self.game.names(), Meaning::Formula(moves))
    }

    /// Refuses unless, among these positions, this side has no move exactly where the condition holds.
    pub fn require_stuck(&self, side: Side, stuck: &Cond, among: Formula) -> Result<()> {
        let movable = self.movable(side).of(&self.game.here());
        let stuck = self.vetted(&[], stuck)?;
        let wrongly_named = stuck.clone().and(movable.clone());
        let left_out = !stuck.or(movable);
        self.never(&[], wrongly_named.or(left_out).and(among))
    }
}
