//! Finds the certificate for a rule that is made of folds. Samples suggest each part, and the checker's own steps test it.
//!
//! The parts are found in this order:
//!
//! 1. *Separation*: no move leads from a losing position to another.
//! 2. *Descent*: something that each move lowers, so that the game ends.
//! 3. For each player, a strategy: a winning move from each position that is not lost.
//!
//! Each part may lean on *facts* that hold of all lists, such as "the largest entry is at most the sum".

pub(super) mod attempts;
pub mod explanation;
mod facts;
mod sample_set;
mod tactics;

use super::guess::rule::ListRule;
use super::{push_new, whole_list};
use facts::{FactFinder, folds_of};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::theorems::folds::{Descent, End, FoldsContext, PlayerHints};
use lastmove_check::{
    Certificate, Claim, Cond, Expr, Fold, FoldsProof, Hints, Limits, ListTheorem, Meter, Op,
    Rejection, Subject,
};
use lastmove_rules::lists::rulebook::Rulebook;

/// What the checker may spend on one obligation while a proof is looked for, so that one bad candidate leaves time for the next.
const STEPS_PER_OBLIGATION: u64 = 100_000_000;
/// A flag or small counter that moves raise is subtracted from this, which stays at least 0 for up to four states.
const COUNTER_CEILING: i64 = 3;

/// What the checker says of one obligation.
type Verdict = std::result::Result<(), Rejection>;

/// One step of the checker, to be run with a game and its facts.
type Obligation<'o> = &'o dyn Fn(FoldsContext) -> Verdict;

/// Tests parts of a proof, with the facts that they seem to need.
struct ProofSearch<'a> {
    book: &'a Rulebook<'a>,
    guess: &'a ListRule,
    finder: FactFinder<'a>,
    /// All that the accepted parts have relied on.
    facts: Vec<Cond>,
    pace: &'a Pace<'a>,
}

/// Proves the guess for lists of every length, or says why no proof was found.
pub fn prove(book: &Rulebook, guess: &ListRule, pace: &Pace) -> Result<ListTheorem> {
    if guess.asks_for_moves {
        return Err(Error::undecided(
            "no sum, count or XOR of the entries tells whether there is a move",
        ));
    }
    let mut search = ProofSearch {
        book,
        guess,
        finder: FactFinder::new(book),
        facts: Vec::new(),
        pace,
    };
    search.show_separation()?;
    let descent = search.find_descent()?;
    let mut players = Vec::new();
    for &side in book.game.normal.sides() {
        players.push(search.tactics(side)?);
    }
    let proof = FoldsProof {
        within: guess.rule.within.clone(),
        facts: search.facts,
        descent,
        players,
    };
    let theorem = certify(book, &proof, pace)?;
    let pace = pace.within(schedule::WORDING_ASIDE);
    Ok(without_needless_facts(book, proof, theorem, &pace))
}

/// Has the checker verify the whole proof.
fn certify(book: &Rulebook, proof: &FoldsProof, pace: &Pace) -> Result<ListTheorem> {
    let claim = Claim::Described {
        of: Subject::Outcomes,
    };
    let certificate = Certificate::new(book.game.tree.clone(), claim, Hints::Folds(proof.clone()));
    pace.checking(false, |limits| ListTheorem::check(certificate, limits))
        .map_err(|rejection| pace.check().err().unwrap_or(undecided(rejection)))
}

/// A reader has to believe each fact, so this drops those that the checker can do without, for as long as there is time.
fn without_needless_facts(
    book: &Rulebook,
    mut proof: FoldsProof,
    mut theorem: ListTheorem,
    pace: &Pace,
) -> ListTheorem {
    for index in (0..proof.facts.len()).rev() {
        if pace.check().is_err() {
            break;
        }
        let fact = proof.facts.remove(index);
        match certify(book, &proof, pace) {
            Ok(shorter) => theorem = shorter,
            Err(_) => proof.facts.insert(index, fact),
        }
    }
    theorem
}

/// Puts one obligation to the checker, for the positions that meet `within`. The error is that the pace has stopped.
fn check_obligation(
    book: &Rulebook,
    within: Option<&Cond>,
    facts: &[Cond],
    pace: &Pace,
    obligation: Obligation,
) -> Result<Verdict> {
    let verdict = pace.checking(false, |limits| {
        let meter = Meter::new(Limits {
            steps: limits.steps.min(STEPS_PER_OBLIGATION),
            ..limits
        });
        obligation(FoldsContext::new(&book.game.normal, within, facts, &meter)?)
    });
    pace.check()?;
    Ok(verdict)
}

impl ProofSearch<'_> {
    /// Checks the obligation with facts about the folds in the guess and in `exprs`, and keeps those facts if it is met.
    fn check_with_facts(&mut self, exprs: &[&Expr], obligation: Obligation) -> Result<Verdict> {
        let book = self.book;
        let pace = self.pace;
        let within = self.guess.rule.within.as_ref();
        let stated = self.guess.rule.loses.iter().chain(within);
        let mut mentioned: Vec<&Expr> = stated.flat_map(Cond::exprs).collect();
        mentioned.extend(exprs);

        let is_inductive = |facts: &[Cond], fact: &Cond| {
            Ok(check_obligation(book, None, facts, pace, &|stage| stage.keeps(fact))?.is_ok())
        };
        let facts = self
            .finder
            .about(folds_of(book, &mentioned), &is_inductive, pace)?;
        let verdict = check_obligation(book, within, &facts, pace, obligation)?;
        if verdict.is_ok() {
            for fact in facts {
                push_new(&mut self.facts, fact);
            }
        }
        Ok(verdict)
    }

    /// The first candidate measure that the checker agrees each move lowers.
    fn find_descent(&mut self) -> Result<Descent> {
        for descent in candidate_descents(self.book) {
            let each_move_descends = |stage: FoldsContext| {
                for rule in stage.rules {
                    stage.descends(rule, &descent)?;
                }
                Ok(())
            };
            let terms = Vec::from_iter(&descent.terms);
            if self.check_with_facts(&terms, &each_move_descends)?.is_ok() {
                return Ok(descent);
            }
        }
        Err(Error::undecided(
            "nothing was found that shows that the game ends",
        ))
    }

    /// Shows that no move leads from a losing position to another. This also refuses what is not made of folds.
    fn show_separation(&mut self) -> Result<()> {
        let book = self.book;
        let normal = &book.game.normal;
        let conditions = self.guess.rule.loses.iter().cloned();
        let players = Vec::from_iter(conditions.map(without_strategy));
        let separates = |stage: FoldsContext| {
            for &side in normal.sides() {
                let mover = &players[side as usize];
                let opponent = &players[normal.after(side) as usize];
                for rule in book.rules_of(side) {
                    stage.separates(&stage.rules[rule], mover, opponent)?;
                }
            }
            Ok(())
        };
        if self.check_with_facts(&[], &separates)?.is_ok() {
            return Ok(());
        }
        // It may need facts about folds that neither the guess nor the rules mention.
        let more_folds = [Fold::Min, Fold::Max, Fold::Sum].map(|fold| fold.of(whole_list(book)));
        self.check_with_facts(&Vec::from_iter(&more_folds), &separates)?
            .map_err(undecided)
    }
}

/// Measures that every move may lower, in the order in which they are tried.
fn candidate_descents(book: &Rulebook) -> Vec<Descent> {
    let length = Fold::Len.of(whole_list(book));
    let sum = Fold::Sum.of(whole_list(book));
    let numbers = Vec::from_iter(book.names.numbers.iter().map(|name| Expr::name(name)));
    let mut total = sum.clone();
    for number in &numbers {
        total = total.op(Op::Add, number.clone());
    }

    let mut descents = Vec::new();
    let mut add = |terms: &[&Expr], then_row: Option<End>| {
        descents.push(Descent {
            terms: terms.iter().copied().cloned().collect(),
            then_row,
        })
    };
    add(&[&sum], None);
    add(&[&length], None);
    add(&[&sum.clone().op(Op::Add, length.clone())], None);
    add(&[&total], None);
    add(&[&length, &sum], None);
    add(&[&sum, &length], None);
    add(&[&total, &sum], None);
    add(&[&total, &length], None);
    add(&[&sum, &sum.clone().op(Op::Sub, length.clone())], None);
    for number in &numbers {
        let below_ceiling = Expr::int(COUNTER_CEILING).op(Op::Sub, number.clone());
        for counter in [number, &below_ceiling] {
            for size in [&length, &sum, &total] {
                add(&[size, counter], None);
                add(&[counter, size], None);
            }
        }
    }
    let before_row: [&[&Expr]; 3] = [&[], &[&length], &[&sum]];
    for terms in before_row {
        add(terms, Some(End::Back));
        add(terms, Some(End::Front));
    }
    descents
}

/// A player's part of a proof, with only the losing condition filled in.
fn without_strategy(loses: Cond) -> PlayerHints {
    PlayerHints {
        loses,
        stuck: None,
        wins: Vec::new(),
        goes_on: Vec::new(),
        explanation: None,
    }
}

/// A rejected part of a proof refutes nothing: it leaves the guess undecided.
fn undecided(rejection: Rejection) -> Error {
    Error::undecided(rejection.reason())
}
