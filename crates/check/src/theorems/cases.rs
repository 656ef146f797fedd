//! **Cases.** Let a family of games on one heap have parameters that no move changes. If conditions on the parameters
//! cover all their values, and a statement is proved under each, then it is proved for the family.
//!
//! The first case whose condition holds applies, so cases cannot overlap. Automata show that none is missing.

use super::Theorem;
use super::cell::Cell;
use super::linear::LinearProof;
use super::pair::PairProof;
use super::range::Ends;
use crate::automata::{Bound, Scope, Space};
use crate::claim::Subject;
use crate::digits::Digits;
use crate::formula::Board;
use crate::game::{Cond, HeapRules};
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::law::Regime;
use crate::models::regimes::Regimes;
use serde::{Deserialize, Serialize};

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

impl Theorem for CasesProof {
    type Model = Regimes;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Regimes, Rejection> {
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
        let (space, board) = (
            Space::new(Digits::Base(2), meter)?,
            Board::new(game, meter)?,
        );
        let (scope, positions) = (
            Scope::of(&game.names()),
            space.predicate(&board.position, Bound::Exact)?,
        );
        let mut cell = Cell::new(&space, &board, space.exists(&[0], positions.clone())?);
        let (mut open, mut regimes) = (cell.parameters.clone(), Vec::new());
        for CaseProof { when, by } in &self.cases {
            cell.parameters = open.clone();
            if let Some(when) = when {
                crate::game::vet(&game.names()[1..], when, meter)?;
                cell.parameters = space.and(&open, &space.cond(&scope, when, Bound::Exact)?)?;
            }
            require(!cell.parameters.is_empty(), "a case never applies")?;
            let law = match by {
                Ground::Linear(proof) => proof.verify(&cell, self.of)?,
                Ground::Range(ends) => ends.verify(&cell, self.of)?,
                Ground::Pair(proof) => proof.verify(&cell, self.of)?,
            };
            meter.spend_on_nodes(law.size())?;
            regimes.push(Regime {
                when: when.clone(),
                law,
            });
            open = space.without(&open, &cell.parameters)?;
        }
        match space.least(&space.and(&open, &positions)?, game.coordinates.len())? {
            Some(position) => Err(Rejection::Induction(position)),
            None => Ok(Regimes {
                of: self.of,
                names: game.names().into_iter().map(String::from).collect(),
                regimes,
            }),
        }
    }
}
