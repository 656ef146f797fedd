//! **Cases.** Let a family of games on one heap have parameters that no move changes. If conditions on the parameters
//! cover all their values, and a statement is proved under each, then it is proved for the family.
//!
//! The first case whose condition holds applies, so cases cannot overlap. Automata show that none is missing.

use super::Theorem;
use super::case::Case;
use super::linear::LinearProof;
use super::pair::PairProof;
use super::range::Ends;
use crate::automata::{Bound, Scope, Space};
use crate::claim::Subject;
use crate::digits::Digits;
use crate::formula::GameFormulas;
use crate::game::{Cond, HeapRules};
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::law::{CaseLaw, Law};
use crate::models::regimes::CaseLaws;
use serde::{Deserialize, Serialize};

/// Each case builds automata of its own, so their number is bounded.
const MAX_CASES: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CasesProof {
    pub of: Subject,
    pub cases: Vec<CaseProof>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseProof {
    /// On the parameters. `None` always applies.
    pub when: Option<Cond>,
    pub by: Ground,
}

/// The theorem that settles a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Ground {
    Linear(LinearProof),
    Range(Ends),
    Pair(PairProof),
}

impl Ground {
    /// Checks the theorem's premises for the parameters of one case, and gives what is then true.
    fn verify(&self, case: &Case, of: Subject) -> Result<Law, Rejection> {
        match self {
            Ground::Linear(proof) => proof.verify(case, of),
            Ground::Range(ends) => ends.verify(case, of),
            Ground::Pair(proof) => proof.verify(case, of),
        }
    }
}

impl Theorem for CasesProof {
    type Model = CaseLaws;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<CaseLaws, Rejection> {
        if !game.is_family() {
            return Err(uncovered());
        }
        require(
            (1..=MAX_CASES).contains(&self.cases.len()),
            "there are no cases, or too many",
        )?;
        require(
            self.of == Subject::Outcomes || game.has_values(),
            "the game has no nim-values",
        )?;
        let space = Space::new(Digits::Base(2), meter)?;
        let board = GameFormulas::new(game, meter)?;
        let scope = Scope::of(&game.names());
        let positions = space.predicate(&board.position, Bound::Exact)?;
        // The parameters to which no case so far applies.
        let mut open = space.exists(&[0], positions.clone())?;
        let mut case = Case::new(&space, &board, open.clone());
        let mut laws = Vec::new();
        for CaseProof { when, by } in &self.cases {
            case.parameters = open.clone();
            if let Some(when) = when {
                crate::game::vet(&game.names()[1..], when, meter)?;
                case.parameters = space.and(&open, &space.cond(&scope, when, Bound::Exact)?)?;
            }
            require(!case.parameters.is_empty(), "a case never applies")?;
            let law = by.verify(&case, self.of)?;
            meter.spend_on_nodes(law.size())?;
            laws.push(CaseLaw {
                when: when.clone(),
                law,
            });
            open = space.without(&open, &case.parameters)?;
        }
        let missed = space.and(&open, &positions)?;
        if let Some(position) = space.least(&missed, game.coordinates.len())? {
            return Err(Rejection::Induction(position));
        }
        Ok(CaseLaws {
            of: self.of,
            names: game.names().into_iter().map(String::from).collect(),
            regimes: laws,
        })
    }
}
