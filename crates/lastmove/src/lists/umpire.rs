//! Decides positions from the best that can be had in time: a short search, a theorem, a long search, or a conjecture.

use super::evaluate::Workspace;
use super::exact::{Payoff, Ply, Reckoner};
use super::guess::rule::{HAS_MOVE, ListRule};
use super::guess::samples::Samples;
use super::guess::trial::{self, Credentials, Flaw};
use super::guess::{Survivor, guess};
use super::manoeuvre::perform;
use super::prove::prove;
use super::rulebook::{Rulebook, Successor};
use crate::budget::Pace;
use crate::error::{Error, ErrorKind, Result, rejected};
use crate::rules::situation::Situation;
use crate::rules::words::brief;
use crate::schedule::{self, Allowance};
use lastmove_check::english::mover;
use lastmove_check::{Cond, Established, FoldsProof, Meter, Normal, Side, Verified};

/// What is known of all lists.
pub enum RuleStatus {
    Proved(ListRule, Verified),
    /// With the reason why it is not proved.
    Conjectured(Survivor, Error),
    Unknown(Error),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grounds {
    Search,
    Theorem,
    Conjecture,
}

pub struct Umpire<'b> {
    pub book: &'b Rulebook<'b>,
    reckoner: Reckoner<'b>,
    knowledge: Option<RuleStatus>,
}

pub fn folds_proof(theorem: &Verified) -> Option<&FoldsProof> {
    if let Established::Folds(proof, _) = theorem.established() { Some(proof) } else { None }
}

impl RuleStatus {
    /// Looks for a rule, and then for its proof, each within its share of the time.
    pub fn find(book: &Rulebook, proving: Allowance, pace: &Pace) -> Result<RuleStatus> {
        if book.coupled.is_scored() {
            return Ok(RuleStatus::Unknown(Error::undecided("No rule is looked for in a game with a score")));
        }
        let survivor = match guess(book, &pace.within(schedule::LIST_GUESS)) {
            Ok(survivor) => survivor,
            Err(error) if error.is_final() => return Err(error),
            Err(error) => return Ok(RuleStatus::Unknown(error.after("No rule was found"))),
        };
        Ok(match prove(book, &survivor.guess, &pace.within(proving)) {
            Ok(theorem) => RuleStatus::Proved(survivor.guess, theorem),
            Err(error) => RuleStatus::Conjectured(survivor, error),
        })
    }

    pub fn guess(&self) -> Option<&ListRule> {
        match self {
            RuleStatus::Proved(guess, _) | RuleStatus::Conjectured(Survivor { guess, .. }, _) => Some(guess),
            RuleStatus::Unknown(_) => None,
        }
    }

    pub fn theorem(&self) -> Option<&Verified> {
        if let RuleStatus::Proved(_, theorem) = self { Some(theorem) } else { None }
    }

    pub fn statement(&self, book: &Rulebook, pace: &Pace) -> String {
        match self {
            RuleStatus::Proved(_, theorem) => theorem.statement(),
            RuleStatus::Conjectured(survivor, _) => survivor.statement(book),
            RuleStatus::Unknown(error) => pace.say(error) + ".",
        }
    }

    /// The theorem, or why there is none.
    pub fn proved(self, book: &Rulebook) -> Result<Verified> {
        match self {
            RuleStatus::Proved(_, theorem) => Ok(theorem),
            RuleStatus::Conjectured(survivor, why) => {
                Err(why.between(format!("{}\nIt is not proved: ", survivor.statement(book)), ""))
            }
            RuleStatus::Unknown(error) => Err(error),
        }
    }
}

impl Survivor {
    pub fn statement(&self, book: &Rulebook) -> String {
        let Credentials { solved, tested, longest, largest } = self.evidence;
        let moves = [(" is 0", "there is no move"), (" is not 0", "there is a move")];
        let rule = moves.iter().fold(self.guess.rule.sentences(&book.game.normal), |text, (own, words)| {
            text.replace(&format!("{HAS_MOVE}{own}"), words)
        });
        format!(
            "{rule} This is a conjecture. It fits {solved} solved positions, and passed the one-move test on {tested} more, with up to {longest} entries of up to {largest}."
        )
    }
}

/// Proves that the first player loses exactly where the claim holds, or refutes that by a small list.
pub fn prove_claim(book: &Rulebook, claim: &Cond, pace: &Pace) -> Result<Verified> {
    let (game, side) = (book.game, book.game.first);
    if book.coupled.is_scored() {
        return Err(Error::undecided("no claim is proved of a game with a score"));
    }
    let claim = pace
        .checking(false, |limits| Normal::condition(&game.tree, &[], claim, &Meter::new(limits)))
        .map_err(rejected)?;
    let mut loses = vec![claim.clone(); game.normal.sides().len()];
    let (mut samples, mut within) = (Samples::new(super::guess::lists::ListMaker::new(book, None), pace)?, None);
    let refuted = |at: &Situation, loses: bool| {
        let (who, verb) = (mover(&game.normal, side).replace("The ", "the "), if loses { "loses" } else { "wins" });
        Error::new(
            ErrorKind::Refuted,
            format!("the claim is false: {who} {verb} this position\ncounter-example: {}", book.text(at)),
        )
    };
    let (own, mut solved) = (ListRule::of_claim(book, None, loses.clone()), samples.solved[side as usize].clone());
    solved.sort_by_key(|(own, _)| {
        (own.list.iter().chain(&own.numbers).map(|own| own.unsigned_abs() + 1).sum::<u64>(), own.list.clone())
    });
    for (at, lost) in &solved {
        if own.loses(book, at, side, pace)? != Some(*lost) {
            return Err(refuted(at, *lost));
        }
    }
    if game.normal.partizan {
        let other = guess(book, &pace.within(schedule::LIST_GUESS)).map_err(|error| {
            error.after("The claim fits the small lists, but its proof needs a rule for the other player")
        })?;
        (loses, within) = (other.guess.rule.loses, other.guess.rule.within);
        loses[side as usize] = claim;
    }
    let own = ListRule::of_claim(book, within, loses);
    let evidence = match trial::run(book, &own, pace)? {
        Ok(evidence) => format!("passed the one-move test on {} positions", evidence.tested),
        Err(Flaw::At(at, mover)) => match samples.mistake(&own, &at, mover, pace)? {
            Some((at, mover, lost)) if mover == side => return Err(refuted(&at, lost)),
            _ => format!("fails the one-move test at {}, which is too large to solve", brief(&book.text(&at))),
        },
        Err(Flaw::LeavesRegion | Flaw::Untested(_)) => "fits the small lists".into(),
    };
    prove(book, &own, pace).map_err(|error| error.between(format!("The claim {evidence}. It is not proved: "), ""))
}

impl<'b> Umpire<'b> {
    pub fn new(book: &'b Rulebook) -> Umpire<'b> {
        Umpire { book, reckoner: Reckoner::new(book), knowledge: None }
    }

    /// What is known of all lists. It is looked for once.
    pub fn knowledge(&mut self, proving: Allowance, pace: &Pace) -> Result<&RuleStatus> {
        if self.knowledge.is_none() {
            self.knowledge = Some(RuleStatus::find(self.book, proving, pace)?);
        }
        Ok(self.knowledge.as_ref().expect("it has just been put there"))
    }

    pub fn known(&self) -> Option<&RuleStatus> {
        self.knowledge.as_ref()
    }

    /// What a theorem says or, if that is allowed, a conjecture.
    pub fn by_rule(
        &self,
        at: &Situation,
        side: Side,
        may_guess: bool,
        pace: &Pace,
    ) -> Result<Option<(Payoff, Grounds)>> {
        let (guess, grounds) = match &self.knowledge {
            Some(RuleStatus::Proved(guess, _)) => (guess, Grounds::Theorem),
            Some(RuleStatus::Conjectured(Survivor { guess, .. }, _)) if may_guess => (guess, Grounds::Conjecture),
            _ => return Ok(None),
        };
        Ok(guess
            .loses(self.book, at, side, &pace.within(schedule::APPLYING))?
            .map(|loses| (Payoff::won_if(!loses), grounds)))
    }

    /// `glance` is the pace for searching before any rule is looked for. Several positions may share it.
    pub fn decide(
        &mut self,
        at: &Situation,
        side: Side,
        may_guess: bool,
        [glance, pace]: [&Pace; 2],
    ) -> Result<(Payoff, Grounds)> {
        if self.knowledge.is_none() && !self.book.coupled.is_scored() {
            match glance.check().and_then(|()| self.reckoner.payoff(at, side, glance)) {
                Err(error) if !error.is_final() => {}
                exact => return exact.map(|payoff| (payoff, Grounds::Search)),
            }
            // A fault at some other small position need not matter to this one.
            let proving = if may_guess { schedule::BEFORE_GUESSING } else { schedule::LIST_PROOF };
            self.knowledge = Some(RuleStatus::find(self.book, proving, pace).unwrap_or_else(RuleStatus::Unknown));
        }
        match self.by_rule(at, side, may_guess, pace)? {
            Some(known) => Ok(known),
            None => self.reckoner.payoff(at, side, pace).map(|payoff| (payoff, Grounds::Search)),
        }
    }

    /// The theorem's move from a won position, with the index of its case.
    pub fn by_strategy(&self, at: &Situation, side: Side, pace: &Pace) -> Result<Option<(usize, Situation)>> {
        let Some(proof) = self.knowledge.as_ref().and_then(RuleStatus::theorem).and_then(folds_proof) else {
            return Ok(None);
        };
        let goal = &proof.players[self.book.game.normal.after(side) as usize].loses;
        perform(self.book, at, &proof.players[side as usize].wins, goal, pace)
            .map_err(|halt| self.book.explain(halt, at, pace))
    }

    /// Up to so many winning moves or, in a game with a score, best moves. With the reason why there may be more.
    pub fn best_moves(
        &mut self,
        at: &Situation,
        side: Side,
        (payoff, grounds): (Payoff, Grounds),
        most: usize,
        pace: &Pace,
    ) -> (Vec<Ply>, Option<Error>) {
        let (book, pace) = (self.book, &pace.within(schedule::FINISHING));
        let by_theorem = |guess: &ListRule, found: &mut Vec<Ply>| {
            if most == 1 {
                found.extend(self.by_strategy(at, side, pace)?.map(|(_, after)| (after, 0)));
                return Ok(());
            }
            let other = book.game.normal.after(side);
            let mut is_lost = |next: &Successor| guess.loses(book, &next.situation(), other, pace) == Ok(Some(true));
            book.add_moves(&mut Workspace::at(at, pace), at, side, most, found, &mut is_lost)
        };
        match (grounds, self.knowledge.as_ref().and_then(RuleStatus::guess)) {
            _ if payoff != Payoff::WON && !book.coupled.is_scored() => (Vec::new(), None),
            (Grounds::Theorem, Some(guess)) => {
                let mut found = Vec::new();
                let stopped = by_theorem(guess, &mut found).err();
                (found, stopped)
            }
            (Grounds::Conjecture, _) => (Vec::new(), Some(Error::undecided("a conjecture gives no move"))),
            _ => self.reckoner.best_moves(at, side, most, pace),
        }
    }
}
