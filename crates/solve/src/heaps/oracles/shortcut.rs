//! Answers many small positions from a theorem's claim, which is much quicker than a walk through its automaton.

use lastmove_check::{Cond, Expr, HeapTheorem, Int, Nimber, Outcome, Period, Side, Subject};
use lastmove_rules::compile::{Slots, Test};
use lastmove_rules::number::Number;
use lastmove_rules::term::Term;
use smallvec::SmallVec;

const MAX_TABLE: i64 = 1 << 13;

pub enum Shortcut {
    /// The nim-values up to the end of the first period.
    Table {
        values: Vec<i64>,
        preperiod: i64,
        saltus: i64,
    },
    Value(Term<i64>),
    Loses(Side, Test<i64>),
}

impl Shortcut {
    pub fn of(theorem: &HeapTheorem, mover: Side) -> Option<Shortcut> {
        let slots = Slots(
            theorem
                .game()
                .coordinates
                .iter()
                .map(|coordinate| coordinate.name.clone())
                .collect(),
        );
        let claim = theorem.claim();
        if let Some(Period {
            of: Subject::Values,
            period,
            preperiod,
            saltus,
        }) = claim.period()
        {
            let end = (period + preperiod)
                .to_i64()
                .filter(|&end| end <= MAX_TABLE)?;
            let values = (0..end)
                .map(|heap| theorem.model().value(&[heap.into()])?.0.to_i64())
                .collect::<Option<_>>()?;
            return Some(Shortcut::Table {
                values,
                preperiod: preperiod.to_i64()?,
                saltus: saltus.to_i64()?,
            });
        }
        match (claim.subject(), theorem.formula(mover)?) {
            (Subject::Outcomes, cond) => Some(Shortcut::Loses(mover, slots.test(&cond))),
            (Subject::Values, Cond::Compare(Expr::Name(_), value)) => {
                Some(Shortcut::Value(slots.term(&value[0].1)))
            }
            (Subject::Values, _) => None,
        }
    }

    /// `None` if the claim is about outcomes, or a number is too large.
    pub fn value(&self, state: &[Int]) -> Option<i64> {
        match self {
            Shortcut::Table {
                values,
                preperiod,
                saltus,
            } => {
                let (heap, period) = (state[0].to_i64()?, values.len() as i64 - preperiod);
                let periods = (heap - preperiod).max(0) / period;
                periods
                    .checked_mul(*saltus)?
                    .checked_add(values[(heap - periods * period) as usize])
            }
            Shortcut::Value(term) => term.value(&small(state)?).ok(),
            Shortcut::Loses(..) => None,
        }
    }

    pub fn outcome(&self, state: &[Int], side: Side) -> Option<Outcome> {
        match self {
            Shortcut::Loses(mover, test) => test
                .holds(&small(state)?)
                .ok()
                .filter(|_| *mover == side)
                .map(Outcome::lost_if),
            _ => self.value(state).map(|value| Nimber(value).outcome()),
        }
    }
}

fn small(state: &[Int]) -> Option<SmallVec<[i64; 4]>> {
    state.iter().map(Number::to_i64).collect()
}
