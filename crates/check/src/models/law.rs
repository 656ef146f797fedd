//! What is true of a family's games in one case of its parameters.

use crate::formula::VALUE;
use crate::game::{Cond, Expr, Op, Relation, Side};
use serde::{Deserialize, Serialize};

/// The name of the heap's remainder after division by the period.
pub const REMAINDER: &str = "#remainder";

#[derive(Clone, Debug)]
pub struct Regime {
    pub when: Option<Cond>,
    pub law: Law,
}

/// What is true in one case.
#[derive(Clone, Debug)]
pub struct Law {
    pub period: Option<Expr>,
    pub doctrine: Doctrine,
    /// For each side, the least amount that wins, wherever one does. It may be empty.
    pub strategy: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Doctrine {
    /// For each side, where it loses moving first.
    Losing(Vec<Cond>),
    Values(Vec<Piece>),
}

/// Of several, the first that applies gives the number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub when: Option<Cond>,
    pub is: Expr,
}

/// Of pairs of a guard and a condition, the condition after the first guard that holds. The last guard is not asked.
pub(super) fn first_that_applies<'a>(
    pairs: impl DoubleEndedIterator<Item = (&'a Option<Cond>, Cond)>,
) -> Option<Cond> {
    pairs.rfold(None, |later, (guard, then)| {
        match guard.clone().zip(later) {
            Some((guard, later)) => Some(Cond::Or(vec![
                Cond::all([guard.clone(), then])?,
                Cond::all([guard.opposite(), later])?,
            ])),
            None => Some(then),
        }
    })
}

/// At least the number of its parts.
pub(super) fn size(cond: &Cond) -> usize {
    cond.to_string().len()
}

impl Law {
    /// At least the number of parts that its doctrine has, with the period written out.
    pub(crate) fn size(&self) -> usize {
        let own: usize = match &self.doctrine {
            Doctrine::Losing(conds) => conds.iter().map(size).sum(),
            Doctrine::Values(pieces) => pieces
                .iter()
                .map(|own| own.when.iter().map(size).sum::<usize>() + own.is.to_string().len())
                .sum(),
        };
        // The remainder's name has ten letters.
        own * (1 + self
            .period
            .as_ref()
            .map_or(0, |period| period.to_string().len() / 10))
    }

    /// The heap's remainder, in the rule language.
    pub fn remainder(&self, heap: &str) -> Expr {
        self.period.iter().fold(Expr::name(heap), |heap, period| {
            heap.op(Op::Mod, period.clone())
        })
    }

    /// With [`REMAINDER`] in it.
    pub fn losing(&self, mover: Side) -> Option<Cond> {
        match &self.doctrine {
            Doctrine::Losing(conds) => conds.get(mover as usize).or(conds.first()).cloned(),
            Doctrine::Values(_) => self.of_value(&Expr::name(VALUE).is(Relation::Eq, Expr::int(0))),
        }
    }

    /// That the nim-value meets a condition on [`VALUE`].
    pub(super) fn of_value(&self, that: &Cond) -> Option<Cond> {
        let Doctrine::Values(pieces) = &self.doctrine else {
            return None;
        };
        first_that_applies(pieces.iter().map(|own| {
            (
                &own.when,
                that.substitute(&[VALUE], std::slice::from_ref(&own.is)),
            )
        }))
    }
}
