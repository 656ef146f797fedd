//! What is true of a family's games in one case of its parameters.

use crate::formula::VALUE;
use crate::game::{Cond, Expr, Op, Relation, Side};
use serde::{Deserialize, Serialize};

/// The name of the heap's remainder after division by the period.
pub const REMAINDER: &str = "#remainder";

/// A case, by its condition on the parameters, and its law. `None` always applies.
#[derive(Clone, Debug)]
pub struct CaseLaw {
    pub when: Option<Cond>,
    pub law: Law,
}

/// What is true in one case.
#[derive(Clone, Debug)]
pub struct Law {
    pub period: Option<Expr>,
    pub doctrine: LawFormula,
    /// For each side, the least amount that wins, wherever one does. It may be empty.
    pub strategy: Vec<Vec<Piece>>,
}

/// The losing positions or the nim-values, in the coordinates and the heap's [`REMAINDER`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum LawFormula {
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

impl Piece {
    /// The piece with these expressions in the place of the names.
    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Piece {
        Piece {
            when: self
                .when
                .as_ref()
                .map(|when| when.substitute(names, values)),
            is: self.is.substitute(names, values),
        }
    }
    pub(crate) fn guarded(when: Cond, is: Expr) -> Piece {
        Piece {
            when: Some(when),
            is,
        }
    }

    pub(crate) fn always(is: Expr) -> Piece {
        Piece { when: None, is }
    }

    /// At least the number of its parts.
    fn size(&self) -> usize {
        self.when.as_ref().map_or(0, size) + self.is.to_string().len()
    }
}

/// Of pairs of a guard and a condition, the condition after the first guard that holds. The last guard is not asked.
pub(super) fn first_that_applies<'a>(
    pairs: impl DoubleEndedIterator<Item = (&'a Option<Cond>, Cond)>,
) -> Option<Cond> {
    pairs.rfold(None, |later, (guard, then)| {
        let (Some(guard), Some(later)) = (guard, later) else {
            return Some(then);
        };
        let by_this = Cond::all([guard.clone(), then])?;
        let by_later = Cond::all([guard.clone().opposite(), later])?;
        Some(Cond::Or(vec![by_this, by_later]))
    })
}

/// At least the number of its parts.
pub(super) fn size(cond: &Cond) -> usize {
    cond.to_string().len()
}

impl Law {
    /// At least the number of parts that its formula has, with the period written out.
    pub(crate) fn size(&self) -> usize {
        let formula_size: usize = match &self.doctrine {
            LawFormula::Losing(conds) => conds.iter().map(size).sum(),
            LawFormula::Values(pieces) => pieces.iter().map(Piece::size).sum(),
        };
        let period_size = self
            .period
            .as_ref()
            .map_or(0, |period| period.to_string().len());
        formula_size * (1 + period_size / REMAINDER.len())
    }

    /// The heap's remainder, in the rule language. Without a period it is the heap.
    pub fn remainder(&self, heap: &str) -> Expr {
        match &self.period {
            Some(period) => Expr::name(heap).op(Op::Mod, period.clone()),
            None => Expr::name(heap),
        }
    }

    /// The condition under which this side loses moving first, with [`REMAINDER`] in it.
    pub fn losing(&self, mover: Side) -> Option<Cond> {
        match &self.doctrine {
            LawFormula::Losing(conds) => conds.get(mover as usize).or(conds.first()).cloned(),
            LawFormula::Values(_) => {
                self.value_meets(&Expr::name(VALUE).is(Relation::Eq, Expr::int(0)))
            }
        }
    }

    /// That the nim-value meets a condition on [`VALUE`]. `None` if the law gives no values.
    pub(super) fn value_meets(&self, that: &Cond) -> Option<Cond> {
        let LawFormula::Values(pieces) = &self.doctrine else {
            return None;
        };
        let meets = |value: &Expr| that.substitute(&[VALUE], std::slice::from_ref(value));
        first_that_applies(pieces.iter().map(|piece| (&piece.when, meets(&piece.is))))
    }
}
