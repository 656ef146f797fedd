//! Short arguments that people use, for games of any kind. Each file proves one lemma, and checks its premises for a game.
//!
//! A lemma may settle only some positions. [`Verdicts`] says which.

pub mod counting;
pub mod mirror;
pub mod nim;
pub mod pairing;
mod polynomial;
pub mod stealing;
pub mod stealing_at;
pub mod table;

use crate::decider::Decider;
use crate::english::Math;
use crate::formula::Formula;
use crate::game::concrete::{Interpreter, State};
use crate::game::{Cond, Expr, HeapRules, Normal, Outcome, Side};
use crate::limits::{Meter, Rejection, require, uncovered};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

type Result<T> = std::result::Result<T, Rejection>;

/// The most cases in one proof. Each takes automata of its own.
const MAX_CASES: usize = 64;

/// The hints for one of the lemmas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "snake_case", deny_unknown_fields)]
pub enum LemmaProof {
    Counting(counting::CountingProof),
    Mirror(mirror::MirrorProof),
    Nim(nim::NimProof),
    Pairing(pairing::PairingProof),
    Stealing(stealing::StealingProof),
    StealingAt(stealing_at::StealingAtProof),
    Table(table::TableProof),
}

/// The positions that a lemma has settled, for one player as the first to move.
#[derive(Clone, Debug)]
pub enum Coverage {
    /// All that meet `within`. There is no `loses` if that would be a long list.
    Exactly {
        within: Option<Cond>,
        loses: Option<Cond>,
    },
    /// Those that meet one of these, and perhaps some others.
    Partly {
        lost: Option<Cond>,
        won: Option<Cond>,
    },
}

/// What a lemma has shown.
pub trait Verdicts: std::any::Any + std::fmt::Debug + Send + Sync {
    fn coverage(&self, game: &Normal, mover: Side) -> Coverage;

    /// The outcome of a sum of positions, if the lemma settles it. By default that is so of one part that is covered.
    fn outcome(
        &self,
        game: &Normal,
        rules: &Interpreter,
        parts: &[State],
        mover: Side,
    ) -> Result<Option<Outcome>> {
        match parts {
            [part] => self.coverage(game, mover).outcome(rules, part),
            _ => Ok(None),
        }
    }

    /// What has been shown, in English, where its [`Coverage`] does not say that well.
    fn statement(&self, _game: &Normal, _math: Math) -> Option<String> {
        None
    }
}

/// A move that can be made wherever a condition holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveCase {
    pub when: Cond,
    /// The coordinates of each heap that the move leaves.
    pub to: Vec<Vec<Expr>>,
}

impl LemmaProof {
    /// Checks the lemma's premises for this game, trusting nothing in the hints.
    pub(crate) fn verify(&self, game: &Normal, meter: &Meter) -> Result<Arc<dyn Verdicts>> {
        Ok(match self {
            LemmaProof::Counting(proof) => Arc::new(proof.verify(&lifted(game)?, meter)?),
            LemmaProof::Mirror(proof) => Arc::new(proof.verify(&lifted(game)?, meter)?),
            LemmaProof::Nim(proof) => Arc::new(proof.verify(game, meter)?),
            LemmaProof::Pairing(proof) => {
                Arc::new(proof.verify(game.as_lists().ok_or_else(uncovered)?, meter)?)
            }
            LemmaProof::Stealing(proof) => Arc::new(proof.verify(&lifted(game)?, meter)?),
            LemmaProof::StealingAt(proof) => Arc::new(proof.verify(game, meter)?),
            LemmaProof::Table(proof) => Arc::new(proof.verify(game, meter)?),
        })
    }
}

/// A game on heaps, with its open parameters as coordinates.
pub(crate) fn lifted(game: &Normal) -> Result<HeapRules> {
    game.as_heaps().ok_or_else(uncovered)?.lifted()
}

impl Coverage {
    /// The formula for the lost positions, if it is about all that meet `within`.
    pub fn losing(&self) -> Option<Cond> {
        if let Coverage::Exactly { loses, .. } = self {
            loses.clone()
        } else {
            None
        }
    }
    /// The condition under which the lemma gives this outcome.
    pub fn giving(&self, outcome: Outcome) -> Option<Cond> {
        match self {
            Coverage::Exactly { within, loses } => {
                let loses = loses.clone()?;
                Cond::all(within.iter().cloned().chain([if outcome.is_lost() {
                    loses
                } else {
                    loses.opposite()
                }]))
            }
            Coverage::Partly { lost, .. } if outcome.is_lost() => lost.clone(),
            Coverage::Partly { won, .. } => won.clone(),
        }
    }

    /// The outcome of one part, if it is covered.
    pub fn outcome(&self, rules: &Interpreter, part: &State) -> Result<Option<Outcome>> {
        let names = rules.names(part);
        for outcome in [Outcome::Lost, Outcome::Won] {
            if let Some(cond) = self.giving(outcome)
                && names.holds(&cond)?
            {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }
}

impl MoveCase {
    /// That one of the cases applies. `None` if there is none.
    fn any(cases: &[MoveCase]) -> Option<Cond> {
        match cases {
            [] => None,
            [only] => Some(only.when.clone()),
            _ => Some(Cond::Or(
                cases.iter().map(|case| case.when.clone()).collect(),
            )),
        }
    }

    /// Refuses unless the move of each case, which leaves at most so many heaps, is legal wherever the case applies.
    fn require_legal(cases: &[MoveCase], most_heaps: usize, decider: &Decider) -> Result<()> {
        require(cases.len() <= MAX_CASES, "there are too many cases")?;
        for MoveCase { when, to } in cases {
            decider.require_plain_targets()?;
            decider.vet_heaps(&[], to, most_heaps)?;
            let is_move = decider.board.can_move(Side::Left, &|heaps| {
                crate::decider::are_same_heaps(heaps, to)
            });
            let is_legal: Formula = is_move.and(decider.board.are_positions(to));
            decider.never(&[], decider.vetted(&[], when)?.and(!is_legal))?;
        }
        Ok(())
    }
}
