//! What a *strategy*, which is one way to find theorems, is asked, and what it must be able to do.

use crate::pattern::conjecture::Conjecture;
use crate::pattern::doubt::Evidence;
use lastmove_base::error::{Error, Result, rejected};
use lastmove_base::journal;
use lastmove_base::pace::Pace;
use lastmove_check::theorems::{blocks, factors, fraenkel, maximum, multiples, replies, schwenk};
use lastmove_check::{
    Certificate, Claim, Cycle, Digits, HeapTheorem, Hints, Limits, Period, Periodic, Rejection,
    Subject,
};
use lastmove_rules::heaps::HeapGame;

const NO_LEMMA: &str = "No pattern proved: no lemma is about such moves";

/// One way to find theorems about one game. It keeps its own state, and goes on when it is asked again.
pub trait Strategy {
    /// Whether it is worth trying for this subject.
    fn fit(&self, of: Subject) -> Fit;

    /// Looks for a theorem. It may prove more than it was asked for, such as the nim-values in place of the outcomes.
    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem>;

    /// A pattern that it has seen and could not prove.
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

/// How well a strategy suits a game.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// It is made for this family of games, so nothing else need be tried.
    Certain,
    Possible,
    /// With the reason, which the user is told if no strategy fits.
    Declined(&'static str),
    /// It is for other questions, and that needs no mention.
    Aside,
}

/// The heaps whose sums a theorem is to cover.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    All,
    UpTo(u64),
    /// Those that earlier calls have reached.
    SoFar,
}

/// Which other claims a theorem's model supports. Each kind of model implements it.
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

/// The request for a theorem about the outcomes or the nim-values of a game.
#[derive(Clone, Copy)]
pub struct Task<'g> {
    pub game: &'g HeapGame,
    pub of: Subject,
    /// Whether a theorem must be able to answer for each heap, however long its period.
    pub keep_table: bool,
    /// The digits in which the user's claim is automatic.
    pub digits: Option<Digits>,
    /// Whether the theorem is to be compared with a claim.
    pub is_for_claim: bool,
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

/// A certificate for this game, without an argument.
pub fn certificate(game: &HeapGame, claim: Claim, proof: Hints) -> Certificate {
    Certificate::new(game.tree.clone(), claim, proof)
}

impl Task<'_> {
    pub fn certificate(&self, claim: Claim, proof: Hints) -> Certificate {
        certificate(self.game, claim, proof)
    }

    /// Fails where an automaton should state the pattern instead. Coordinates that no move changes are parameters too. But a
    /// pattern in them with constant periods is automatic, and has more exports as such.
    pub fn leave_to_automata(&self, has_linear_period: bool) -> Result<()> {
        if !has_linear_period && self.game.open_names().is_empty() {
            return Err(Error::undecided("its periods are constant"));
        }
        Ok(())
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

    /// Has the checker find out whether the game is of the kind that a lemma is about.
    pub fn try_lemma(&self, proof: Hints, pace: &Pace) -> Result<HeapTheorem> {
        let certificate = self.certificate(Claim::Described { of: self.of }, proof);
        let verdict = pace.checking(false, |limits| HeapTheorem::check(certificate, limits));
        verdict.map_err(|_| pace.check().err().unwrap_or_else(no_lemma))
    }

    /// As [`Task::certify`], for a strategy that can go on after a rejection.
    pub fn submit(
        &self,
        claim: Claim,
        proof: Hints,
        effort: Effort,
        pace: &Pace,
    ) -> std::result::Result<HeapTheorem, Rejection> {
        pace.untimed().checking(effort != Effort::Small, |limits| {
            let steps = if pace.is_saved() || effort == Effort::Unlimited {
                u64::MAX
            } else {
                limits.steps
            };
            let limits = Limits {
                keep_table: self.keep_table,
                steps,
                ..limits
            };
            journal::check(
                HeapTheorem::check,
                self.certificate(claim, proof),
                limits,
                pace,
            )
        })
    }
}

/// The error of a strategy whose lemma is about other games.
pub fn no_lemma() -> Error {
    Error::undecided(NO_LEMMA)
}

/// Whether the error is [`no_lemma`], which tells a user nothing.
pub fn is_no_lemma(error: &Error) -> bool {
    error.to_string() == NO_LEMMA
}

/// The error for a rejected guess. A guess of ours that the checker does not accept is no answer, and it refutes nothing that the user said.
pub fn not_proved(rejection: &Rejection, pace: &Pace) -> Error {
    let stopped = pace
        .untimed()
        .check()
        .err()
        .unwrap_or(Error::undecided(rejection.to_string()));
    stopped.after("A pattern was found, but it is not proved")
}

/// The theorem with another claim, which its model is sure to support. The budget's time does not apply.
pub fn with_supported_claim(
    theorem: &HeapTheorem,
    claim: Claim,
    pace: &Pace,
) -> Result<HeapTheorem> {
    pace.untimed()
        .checking(false, |limits| theorem.with_claim(claim, limits))
        .map_err(rejected)
}

/// The claim that the subject repeats with this cycle, without a saltus.
pub fn periodic_claim(of: Subject, Cycle { period, preperiod }: Cycle) -> Claim {
    Claim::Periodic(Period::plain(of, period, preperiod))
}

/// These models describe both subjects themselves.
macro_rules! restated_as_described {
    ($($model:ty),*) => {$(
        impl Restates for $model {
            fn restate(&self, _: &HeapGame, theorem: &HeapTheorem, of: Subject, pace: &Pace) -> Result<Option<HeapTheorem>> {
                with_supported_claim(theorem, Claim::Described { of }, pace).map(Some)
            }

            fn own_claim(&self, of: Subject) -> Option<Claim> {
                Some(Claim::Described { of })
            }
        }
    )*};
}

restated_as_described!(
    factors::Factors,
    multiples::Multiples,
    maximum::Maximum,
    fraenkel::Fraenkel,
    schwenk::Schwenk,
    blocks::Blocks,
    replies::Replies
);

impl Restates for Periodic {
    fn restate(
        &self,
        _: &HeapGame,
        theorem: &HeapTheorem,
        of: Subject,
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        let Some(claim) = self.own_claim(of) else {
            return Ok(None);
        };
        with_supported_claim(theorem, claim, pace).map(Some)
    }

    fn own_claim(&self, of: Subject) -> Option<Claim> {
        self.least(of).map(|cycle| periodic_claim(of, cycle))
    }
}
