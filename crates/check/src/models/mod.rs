//! What theorems establish, and how a claim is compared with that.

pub mod automatic;
pub mod law;
pub mod misere;
pub mod periodic;
pub mod pumped;
mod quotients;
pub mod regimes;
pub(crate) mod residues;

use crate::automata::{Bound, Dfa, Scope, Space, Track};
use crate::claim::{Period, Subject};
use crate::digits::Digits;
use crate::formula::{Board, VALUE};
use crate::game::{Cond, Expr, HeapRules, Nimber, Outcome, Side};
use crate::int::Int;
use crate::limits::{Meter, Rejection, unproved};

pub(crate) const NOT_LEAST: &str = "the least period and preperiod are not the ones claimed";

pub(crate) fn unrelated() -> Rejection {
    unproved("it says nothing of what the claim is about")
}

/// The least position at which a claim fails, or `None` if it holds.
pub type Verdict = Result<Option<Vec<Int>>, Rejection>;

/// Describes every position of a game on heaps. By default it knows nothing, and so rejects each claim.
pub trait Model: std::fmt::Debug + Send + Sync {
    fn has_values(&self) -> bool {
        false
    }

    /// For a position of one heap, if the model can say.
    fn outcome(&self, _state: &[Int], _mover: Side) -> Option<Outcome> {
        None
    }

    fn value(&self, _state: &[Int]) -> Option<Nimber> {
        None
    }

    fn confirm_period(&self, _exam: &Exam, _claim: &Period) -> Result<(), Rejection> {
        Err(unrelated())
    }

    /// `when` is in normal form.
    fn refute_losing(&self, _exam: &Exam, _mover: Side, _when: &Cond) -> Verdict {
        Err(unrelated())
    }

    /// `is` is in normal form.
    fn refute_value(&self, _exam: &Exam, _is: &Expr, _as_place: bool) -> Verdict {
        Err(unrelated())
    }

    /// `that` is in normal form, with [`VALUE`] for the nim-value.
    fn refute_relation(&self, _exam: &Exam, _that: &Cond) -> Verdict {
        Err(unrelated())
    }

    /// The base of the places in which a claim may write a nim-value.
    fn radix(&self) -> usize {
        2
    }

    /// The model in its own terms, if it has more to say than a period.
    fn describe(&self, _wording: &Wording) -> Option<Description> {
        None
    }
}

/// What a model is asked to say.
pub struct Wording<'a> {
    pub game: &'a HeapRules,
    pub of: Subject,
    /// The side that a formula is for.
    pub mover: Side,
    /// Names for the nim-value and for a remainder, which the rules do not use.
    pub value: String,
    pub remainder: String,
}

pub struct Description {
    pub words: String,
    pub formula: Option<Cond>,
    /// What the open parameters must meet, for the formula to hold.
    pub premise: Option<Cond>,
}

/// What a claim is examined with.
pub struct Exam<'a> {
    pub(crate) game: &'a HeapRules,
    /// Only the positions with their start values count.
    pub(crate) start: bool,
    pub(crate) meter: &'a Meter<'a>,
}

impl Exam<'_> {
    pub(crate) fn positions(&self, space: &Space) -> Result<Dfa, Rejection> {
        space.predicate(&Board::new(self.game, self.meter)?.position, Bound::Exact)
    }

    /// The least position in a set. A claim need have a value at positions only.
    pub(crate) fn least(
        &self,
        digits: Digits,
        set: impl FnOnce(&Space, &Scope) -> Result<Dfa, Rejection>,
    ) -> Verdict {
        let (space, mut scope) = (
            Space::new(digits, self.meter)?,
            Scope::of(&self.game.names()),
        );
        let mut positions = self.positions(&space)?;
        if let Some(start) = self.game.at_start().filter(|_| self.start) {
            positions = space.and(&positions, &space.cond(&scope, &start, Bound::Exact)?)?;
        }
        scope.assumed = Some(positions.clone());
        space.least(
            &space.and(&set(&space, &scope)?, &positions)?,
            self.game.coordinates.len(),
        )
    }

    /// Tests a condition on each position and its nim-value. `values` reads the value on the track after the coordinates.
    pub(crate) fn against_values(
        &self,
        digits: Digits,
        that: &Cond,
        values: impl FnOnce(&Space, &Scope) -> Result<Dfa, Rejection>,
    ) -> Verdict {
        let names = [&self.game.names()[..], &[VALUE]].concat();
        self.least(digits, |space, _| {
            let values = values(space, &Scope::of(&names))?;
            let holds = space.cond(
                &Scope::of(&names).assuming(values.clone()),
                that,
                Bound::Exact,
            )?;
            space.exists(&[names.len() as Track - 1], space.without(&values, &holds)?)
        })
    }

    /// Compares a condition with the losing positions.
    pub(crate) fn by_automata(
        &self,
        digits: Digits,
        when: &Cond,
        losing: impl FnOnce(&Space, &Scope) -> Result<Dfa, Rejection>,
    ) -> Verdict {
        self.least(digits, |space, scope| {
            space.differ(
                &losing(space, scope)?,
                &space.cond(scope, when, Bound::Exact)?,
            )
        })
    }
}
