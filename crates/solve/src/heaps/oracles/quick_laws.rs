//! The formulas of a theorem about all values of the parameters, compiled for machine words.

use lastmove_check::models::law::REMAINDER;
use lastmove_check::{CaseLaws, Outcome, Side};
use lastmove_rules::compile::{Slots, Test};
use lastmove_rules::term::Term;

/// The law for one case of the parameters.
struct QuickLaw {
    when: Option<Test<i64>>,
    period: Option<Term<i64>>,
    /// For each side, where it loses moving first.
    losing: [Test<i64>; 2],
}

pub struct QuickLaws {
    /// The first that applies holds.
    laws: Vec<QuickLaw>,
    /// The heap, the parameters, and the heap's remainder.
    slots: Vec<i64>,
}

impl QuickLaws {
    /// `None` if a law does not say where a side loses.
    pub fn new(model: &CaseLaws) -> Option<QuickLaws> {
        let names = Slots([&model.names[..], &[REMAINDER.into()]].concat());
        let mut laws = Vec::new();
        for case in &model.regimes {
            let losing = |side| Some(names.test(&case.law.losing(side)?));
            laws.push(QuickLaw {
                when: case.when.as_ref().map(|when| names.test(when)),
                period: case.law.period.as_ref().map(|period| names.term(period)),
                losing: [losing(Side::Left)?, losing(Side::Right)?],
            });
        }
        let slots = vec![0; names.0.len()];
        Some(QuickLaws { laws, slots })
    }

    /// The outcome for a heap and the parameters after it. `None` if a number on the way has no value in 64 bits.
    #[inline]
    pub fn outcome(
        &mut self,
        numbers: impl Iterator<Item = Option<i64>>,
        mover: Side,
    ) -> Option<Outcome> {
        let slots = &mut self.slots[..];
        for (slot, number) in slots.iter_mut().zip(numbers) {
            *slot = number?;
        }
        for law in &self.laws {
            if let Some(when) = &law.when
                && !when.holds(slots).ok()?
            {
                continue;
            }
            slots[slots.len() - 1] = match &law.period {
                Some(period) => slots[0] % period.value(slots).ok().filter(|&period| period > 0)?,
                None => slots[0],
            };
            let loses = law.losing[mover as usize].holds(slots).ok()?;
            return Some(Outcome::lost_if(loses));
        }
        None
    }
}
