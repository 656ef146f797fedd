//! What a certificate claims.

use crate::cycle::Cycle;
use crate::game::{Cond, Expr, Side};
use crate::int::{Int, decimal};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Outcomes,
    Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Claim {
    Periodic(Period),
    /// The player to move loses exactly where the condition holds. `mover` matters in partizan games only.
    Losing {
        mover: Side,
        when: Cond,
        /// It is about the positions whose coordinates have their start values, and no others.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        start: bool,
    },
    /// This holds of each position, with G for its nim-value.
    Relation {
        that: Cond,
        start: bool,
    },
    /// The nim-value G is this expression. With `as_place`, the base to the power G is.
    Value {
        is: Expr,
        as_place: bool,
    },
    /// They are what the proof's automaton, or its theorem's formula, says.
    Described {
        of: Subject,
    },
}

/// From heap `preperiod` on, adding `period` to a heap adds `saltus` to its value. Both are least.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Period {
    pub of: Subject,
    #[serde(with = "decimal")]
    pub period: Int,
    #[serde(with = "decimal")]
    pub preperiod: Int,
    #[serde(with = "decimal")]
    pub saltus: Int,
}

impl Period {
    /// A period without a saltus.
    pub fn plain(of: Subject, period: impl Into<Int>, preperiod: impl Into<Int>) -> Period {
        Period {
            of,
            period: period.into(),
            preperiod: preperiod.into(),
            saltus: Int::ZERO,
        }
    }

    /// The period and preperiod, if both fit a `u64`.
    pub fn cycle(&self) -> Option<Cycle> {
        Some(Cycle {
            period: (&self.period).try_into().ok()?,
            preperiod: (&self.preperiod).try_into().ok()?,
        })
    }
}

impl Claim {
    pub fn period(&self) -> Option<&Period> {
        if let Claim::Periodic(period) = self {
            Some(period)
        } else {
            None
        }
    }

    /// Whether it is only about the positions whose coordinates have their start values.
    pub fn at_start(&self) -> bool {
        matches!(
            self,
            Claim::Losing { start: true, .. } | Claim::Relation { start: true, .. }
        )
    }

    /// Whether it is about outcomes or about nim-values.
    pub fn subject(&self) -> Subject {
        match *self {
            Claim::Periodic(Period { of, .. }) | Claim::Described { of } => of,
            Claim::Losing { .. } => Subject::Outcomes,
            Claim::Value { .. } | Claim::Relation { .. } => Subject::Values,
        }
    }
}
