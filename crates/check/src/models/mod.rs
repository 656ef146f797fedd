//! What theorems establish, and how a claim is compared with that.

pub mod automatic;
pub mod drifting;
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
use crate::formula::{VALUE, position_predicate};
use crate::game::{Cond, Expr, HeapRules, Nimber, Outcome, Side};
use crate::int::Int;
use crate::limits::{Meter, Rejection, require, unproved};

pub(crate) const NOT_LEAST: &str = "the least period and preperiod are not the ones claimed";

/// The rejection of a claim of a kind that the model cannot speak to.
pub(crate) fn unrelated() -> Rejection {
    unproved("it says nothing of what the claim is about")
}

/// Accepts a claim that is the theorem's own formula, where nothing decides whether another says the same.
pub(crate) fn require_own_formula(claimed: &Cond, own: Option<Cond>) -> Verdict {
    let own = own.ok_or_else(unrelated)?;
    if *claimed == own {
        return Ok(None);
    }
    let own = own.substitute(&[VALUE], &[Expr::name("G")]);
    Err(unproved(format!(
        "the claim cannot be compared with the game's theorem, which is `{own}`"
    )))
}

/// The least position at which a claim fails, or `None` if it holds.
pub type Verdict = Result<Option<Vec<Int>>, Rejection>;

/// Describes every position of a game on heaps. By default it knows nothing, and so rejects each claim.
pub trait Model: std::fmt::Debug + Send + Sync {
    fn has_values(&self) -> bool {
        false
    }

    /// The outcome of a position of one heap, if the model can say.
    fn outcome(&self, _state: &[Int], _mover: Side) -> Option<Outcome> {
        None
    }

    /// The nim-value of a position of one heap, if the model can say.
    fn value(&self, _state: &[Int]) -> Option<Nimber> {
        None
    }

    /// About how many steps either may take, beside reading the position.
    fn cost(&self, _state: &[Int]) -> u64 {
        0
    }

    /// Accepts a claim that names the least period and preperiod.
    fn confirm_period(&self, _context: &ClaimContext, _claim: &Period) -> Result<(), Rejection> {
        Err(unrelated())
    }

    /// Tests the claim that the mover loses exactly under a condition, which is in normal form.
    fn refute_losing(&self, _context: &ClaimContext, _mover: Side, _when: &Cond) -> Verdict {
        Err(unrelated())
    }

    /// Against the claim that each position which meets the condition has this outcome.
    fn refute_each(&self, _: &ClaimContext, _mover: Side, _when: &Cond, _: Outcome) -> Verdict {
        Err(unrelated())
    }

    /// Tests the claim that the nim-value is an expression in normal form or, with `as_place`, the place that it is worth.
    fn refute_value(&self, _context: &ClaimContext, _is: &Expr, _as_place: bool) -> Verdict {
        Err(unrelated())
    }

    /// Tests the claim that a condition holds at each position. It is in normal form, with [`VALUE`] for the nim-value.
    fn refute_relation(&self, _context: &ClaimContext, _that: &Cond) -> Verdict {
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

/// What a model says of itself.
pub struct Description {
    pub words: String,
    pub formula: Option<Cond>,
    /// What the open parameters must meet, for the formula to hold.
    pub premise: Option<Cond>,
}

impl Description {
    /// A description without a formula.
    pub(crate) fn in_words(words: String) -> Description {
        Description {
            words,
            formula: None,
            premise: None,
        }
    }
}

/// A sentence with its first letter, which is ASCII, made a capital.
pub(crate) fn capitalised(sentence: &str) -> String {
    sentence[..1].to_uppercase() + &sentence[1..]
}

/// The game and the meter with which a claim is compared with a model.
pub struct ClaimContext<'a> {
    pub(crate) game: &'a HeapRules,
    /// Only the positions with their start values count.
    pub(crate) start: bool,
    pub(crate) meter: &'a Meter<'a>,
}

impl ClaimContext<'_> {
    /// All the positions of the game, on the tracks from 0 up.
    pub(crate) fn positions(&self, space: &Space) -> Result<Dfa, Rejection> {
        require(
            self.game.open.is_empty(),
            "automata cover no open parameter",
        )?;
        space.predicate(&position_predicate(self.game), Bound::Exact)
    }

    /// The least position in a set. A claim need have a value at positions only.
    pub(crate) fn least_position(
        &self,
        digits: Digits,
        set: impl FnOnce(&Space, &Scope) -> Result<Dfa, Rejection>,
    ) -> Verdict {
        let space = Space::new(digits, self.meter)?;
        let scope = Scope::of(&self.game.names());
        let mut positions = self.positions(&space)?;
        if self.start
            && let Some(start) = self.game.at_start()
        {
            positions = space.and(&positions, &space.cond(&scope, &start, Bound::Exact)?)?;
        }
        let scope = scope.assuming(positions.clone());
        let members = space.and(&set(&space, &scope)?, &positions)?;
        space.least(&members, self.game.coordinates.len())
    }

    /// The least position whose nim-value fails a condition. `values` reads the value on the track after the coordinates.
    pub(crate) fn against_values(
        &self,
        digits: Digits,
        that: &Cond,
        values: impl FnOnce(&Space, &Scope) -> Result<Dfa, Rejection>,
    ) -> Verdict {
        let names = [&self.game.names()[..], &[VALUE]].concat();
        self.least_position(digits, |space, _| {
            let values = values(space, &Scope::of(&names))?;
            let scope = Scope::of(&names).assuming(values.clone());
            let holds = space.cond(&scope, that, Bound::Exact)?;
            space.exists(&[names.len() as Track - 1], space.without(&values, &holds)?)
        })
    }

    /// The least position at which a condition and the set of losing positions disagree.
    pub(crate) fn against_losing(
        &self,
        digits: Digits,
        when: &Cond,
        losing: impl FnOnce(&Space, &Scope) -> Result<Dfa, Rejection>,
    ) -> Verdict {
        self.least_position(digits, |space, scope| {
            let losing = losing(space, scope)?;
            space.differ(&losing, &space.cond(scope, when, Bound::Exact)?)
        })
    }
}
