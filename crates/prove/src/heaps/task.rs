//! What a strategy is asked, and what it must be able to do.

use crate::pattern::conjecture::Conjecture;
use crate::pattern::doubt::Evidence;
use lastmove_base::error::{Error, Result, rejected};
use lastmove_base::journal;
use lastmove_base::pace::Pace;
use lastmove_check::{
    Certificate, Claim, Cycle, Digits, HeapTheorem, Hints, Limits, Period, Periodic, Rejection,
    Subject,
};
use lastmove_rules::heaps::HeapGame;

/// One way to find theorems about one game. It keeps its own state, and goes on when it is asked again.
pub trait Strategy {
    fn fit(&self, of: Subject) -> Fit;

    /// It may prove more than it was asked for, such as the nim-values in place of the outcomes.
    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem>;

    fn conjecture(&self, _of: Subject) -> Option<&Conjecture> {
        None
    }

    /// A theorem about the sums of the heaps that are to be covered. `None` if it has no such theorem for the game.
    fn about_sums(
        &mut self,
        _task: &Task,
        _coverage: Coverage,
        _pace: &Pace,
    ) -> Option<Result<HeapTheorem>> {
        None
    }

    /// What it has computed on the way.
    fn evidence(&self) -> Vec<&dyn Evidence> {
        Vec::new()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// It is made for this family of games, so nothing else need be tried.
    Certain,
    Possible,
    Declined(&'static str),
    /// It is for other questions, and that needs no mention.
    Aside,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    All,
    UpTo(u64),
    /// Those that earlier calls have reached.
    SoFar,
}

/// Is implemented by each kind of model.
pub trait Restates {
    /// The best claim about `of` that the model supports. The theorem's own claim is about the other subject.
    fn restate(
        &self,
        _game: &HeapGame,
        _theorem: &HeapTheorem,
        _of: Subject,
        _pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        Ok(None)
    }

    /// The claim that an argument for the model ends in, if it cannot end in just any.
    fn own_claim(&self, _of: Subject) -> Option<Claim> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Task<'g> {
    pub game: &'g HeapGame,
    pub of: Subject,
    /// Whether a theorem must be able to answer for each heap, however long its period.
    pub keep_table: bool,
    /// The digits in which the user's claim is automatic.
    pub digits: Option<Digits>,
}

/// How much work the check of a certificate is.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Small,
    /// Threads would pay.
    Large,
    /// The search has done as much already, so no limit applies.
    Unlimited,
}

pub fn certificate(game: &HeapGame, claim: Claim, proof: Hints) -> Certificate {
    Certificate {
        format: lastmove_check::certificate::FORMAT,
        game: game.tree.clone(),
        claim,
        proof,
        argument: None,
    }
}

impl Task<'_> {
    pub fn certificate(&self, claim: Claim, proof: Hints) -> Certificate {
        certificate(self.game, claim, proof)
    }

    /// Coordinates that no move changes are parameters too. But a pattern in them with constant periods is automatic, and
    /// has more exports as such.
    pub fn leave_to_automata(&self, has_linear_period: bool) -> Result<()> {
        let is_left = !has_linear_period && self.game.open_names().is_empty();
        if is_left {
            Err(Error::undecided("its periods are constant"))
        } else {
            Ok(())
        }
    }

    /// Has the checker verify a pattern that the search is sure of. The budget's time no longer applies.
    pub fn certify(
        &self,
        claim: Claim,
        proof: Hints,
        effort: Effort,
        pace: &Pace,
    ) -> Result<HeapTheorem> {
        self.submit(claim, proof, effort, pace)
            .map_err(|rejection| not_proved(&rejection, pace))
    }

    /// The same, for a strategy that can go on after a rejection.
    pub fn submit(&self, claim: Claim, proof: Hints, effort: Effort, pace: &Pace) -> Judged {
        pace.untimed().checking(effort != Effort::Small, |limits| {
            let steps = if pace.is_saved() || effort == Effort::Unlimited {
                u64::MAX
            } else {
                limits.steps
            };
            journal::check(
                HeapTheorem::check,
                self.certificate(claim, proof),
                Limits {
                    keep_table: self.keep_table,
                    steps,
                    ..limits
                },
                pace,
            )
        })
    }
}

type Judged = std::result::Result<HeapTheorem, Rejection>;

/// A guess of ours that the checker does not accept is no answer, and it refutes nothing that the user said.
pub fn not_proved(rejection: &Rejection, pace: &Pace) -> Error {
    let stopped = pace
        .untimed()
        .check()
        .err()
        .unwrap_or(Error::undecided(rejection.to_string()));
    stopped.after("A pattern was found, but it is not proved")
}

/// For a claim that the model is sure to support.
pub fn reclaim(theorem: &HeapTheorem, claim: Claim, pace: &Pace) -> Result<HeapTheorem> {
    pace.untimed()
        .checking(false, |limits| theorem.with_claim(claim, limits))
        .map_err(rejected)
}

pub fn periodic_claim(of: Subject, Cycle { period, preperiod }: Cycle) -> Claim {
    Claim::Periodic(Period::plain(of, period, preperiod))
}

impl Restates for Periodic {
    fn restate(
        &self,
        _: &HeapGame,
        theorem: &HeapTheorem,
        of: Subject,
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        self.own_claim(of)
            .map(|claim| reclaim(theorem, claim, pace))
            .transpose()
    }

    fn own_claim(&self, of: Subject) -> Option<Claim> {
        self.least(of).map(|cycle| periodic_claim(of, cycle))
    }
}
