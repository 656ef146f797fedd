//! Answers many small positions from a theorem's claim, which is much quicker than a walk through its automaton.

use lastmove_check::{Cond, Expr, HeapTheorem, Int, Nimber, Outcome, Period, Side, Subject};
use lastmove_rules::compile::{Slots, Test};
use lastmove_rules::number::Number;
use lastmove_rules::term::Term;
use smallvec::SmallVec;

/// The longest table that is made. Each entry costs one walk through the automaton.
const MAX_TABLE: i64 = 1 << 13;

pub enum Shortcut {
    /// The nim-values up to the end of the first period.
    Table {
        values: Vec<i64>,
        preperiod: i64,
        saltus: i64,
    },
    /// A formula for the nim-value.
    Value(Term<i64>),
    /// The condition under which this side loses, moving first.
    Loses(Side, Test<i64>),
}

impl Shortcut {
    /// `None` if the claim has neither a short period of nim-values nor a formula.
    pub fn of(theorem: &HeapTheorem, mover: Side) -> Option<Shortcut> {
        let claim = theorem.claim();
        if let Some(Period {
            of: Subject::Values,
            period,
            preperiod,
            saltus,
        }) = claim.period()
        {
            let end = (period + preperiod).to_i64()?;
            if end > MAX_TABLE {
                return None;
            }
            let values = (0..end)
                .map(|heap| theorem.model().value(&[heap.into()])?.0.to_i64())
                .collect::<Option<_>>()?;
            return Some(Shortcut::Table {
                values,
                preperiod: preperiod.to_i64()?,
                saltus: saltus.to_i64()?,
            });
        }
        let coordinates = theorem.game().coordinates.iter();
        let slots = Slots(
            coordinates
                .map(|coordinate| coordinate.name.clone())
                .collect(),
        );
        match (claim.subject(), theorem.formula(mover)?) {
            (Subject::Outcomes, cond) => Some(Shortcut::Loses(mover, slots.test(&cond))),
            (Subject::Values, Cond::Compare(Expr::Name(_), comparisons)) => {
                let (_, value) = &comparisons[0];
                Some(Shortcut::Value(slots.term(value)))
            }
            (Subject::Values, _) => None,
        }
    }

    /// The nim-value of a position. `None` if the claim is about outcomes, or a number is too large.
    pub fn value(&self, state: &[Int]) -> Option<i64> {
        match self {
            Shortcut::Table {
                values,
                preperiod,
                saltus,
            } => {
                let heap = state[0].to_i64()?;
                let period = values.len() as i64 - preperiod;
                let periods = (heap - preperiod).max(0) / period;
                periods
                    .checked_mul(*saltus)?
                    .checked_add(values[(heap - periods * period) as usize])
            }
            Shortcut::Value(term) => term.value(&as_i64s(state)?).ok(),
            Shortcut::Loses(..) => None,
        }
    }

    /// `None` if the claim is about the other side, or a number is too large.
    pub fn outcome(&self, state: &[Int], side: Side) -> Option<Outcome> {
        match self {
            Shortcut::Loses(mover, _) if *mover != side => None,
            Shortcut::Loses(_, test) => test.holds(&as_i64s(state)?).ok().map(Outcome::lost_if),
            _ => self.value(state).map(|value| Nimber(value).outcome()),
        }
    }
}

/// The coordinates, if each fits 64 bits.
fn as_i64s(state: &[Int]) -> Option<SmallVec<[i64; 4]>> {
    state.iter().map(Number::to_i64).collect()
}
