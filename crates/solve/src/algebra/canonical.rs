//! Sums in normal play by their canonical forms.

use crate::algebra::Algebra;
use crate::certainty::Certainty;
use lastmove_base::error::{ErrorKind, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Cycle, Int, Outcome, Side};
use lastmove_prove::heaps::gain;
use lastmove_prove::pattern::gain::Gain;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::ruleset::Ruleset;
use lastmove_tables::forms::{Form, Forms};
use lastmove_tables::search::PartSearch;
use std::cmp::Reverse;

/// Beyond this heap a form is not computed while a period may still be found, since that would take minutes.
const MAX_COMPUTED: u32 = 1 << 16;

/// The algebra of canonical forms, which come from a search or from a proved period.
pub struct Canonical<'g> {
    values: PartSearch<'g, Forms>,
    /// The game, while a period of its forms is still to be looked for.
    may_repeat: Option<&'g HeapGame>,
    /// A period that the checker accepted.
    period: Option<Gain>,
}

impl<'g> Canonical<'g> {
    /// `may_repeat` is the same game, if it is worth looking for a period of its forms.
    pub fn new(rules: &'g dyn Ruleset, may_repeat: Option<&'g HeapGame>) -> Result<Canonical<'g>> {
        Ok(Canonical {
            values: PartSearch::of_parts(rules, Forms::default())?,
            may_repeat,
            period: None,
        })
    }

    /// The form of one part. Before the first, a period is looked for.
    fn form(&mut self, state: &[Int], pace: &Pace) -> Result<Form> {
        if let Some(game) = self.may_repeat {
            match gain::find(game, &mut self.values, &pace.within(schedule::PERIOD_FIRST)) {
                Some(Ok((found, Some(_)))) => self.period = Some(found),
                Some(Err(error))
                    if error.kind() == ErrorKind::Time && state[0] > MAX_COMPUTED.into() =>
                {
                    return Err(error);
                }
                _ => {}
            }
            self.may_repeat = None;
        }
        match self.period {
            Some(period) => period.form(&mut self.values, &state[0], pace),
            None => self.values.value(state, Side::Left, pace),
        }
    }
}

impl Algebra for Canonical<'_> {
    /// A sum is kept in two parts, the larger first. Who wins it is much quicker to find than its own form.
    type Value = [Form; 2];
    const BASIS: Certainty = Certainty::Computed;

    fn part(&mut self, heap: &[Int], pace: &Pace) -> Result<[Form; 2]> {
        Ok([self.form(heap, pace)?, Form::ZERO])
    }

    /// Adds up the smallest two of the four forms until two are left, or one if all are plain values.
    fn add(&mut self, a: &[Form; 2], b: &[Form; 2], pace: &Pace) -> Result<[Form; 2]> {
        let forms = &mut self.values.valuation;
        let mut parts = [a[0], a[1], b[0], b[1]];
        for last in (1..4).rev() {
            parts[..=last].sort_unstable_by_key(|&part| Reverse((forms.size(part), part)));
            if last > 1 || forms.size(parts[0]) == 0 {
                parts[last - 1] = forms.sum(parts[last - 1], parts[last], pace)?;
                parts[last] = Form::ZERO;
            }
        }
        Ok([parts[0], parts[1]])
    }

    fn times(&mut self, [a, b]: &[Form; 2], copies: &Int, pace: &Pace) -> Result<[Form; 2]> {
        Ok([
            self.values.valuation.multiple(*a, copies, pace)?,
            self.values.valuation.multiple(*b, copies, pace)?,
        ])
    }

    fn outcome(&mut self, value: &[Form; 2], mover: Side, pace: &Pace) -> Result<Outcome> {
        self.values.valuation.outcome(*value, mover, pace)
    }

    fn simplest(&mut self, [a, b]: [Form; 2], pace: &Pace) -> Result<[Form; 2]> {
        Ok([self.values.valuation.sum(a, b, pace)?, Form::ZERO])
    }

    fn cycle(&self) -> Option<Cycle> {
        self.period
            .filter(|period| period.gain == Form::ZERO)
            .map(|period| period.cycle)
    }

    fn canonical_form(&mut self, [a, b]: &[Form; 2], pace: &Pace) -> Result<Option<String>> {
        let sum = self.values.valuation.sum(*a, *b, pace)?;
        self.values.valuation.text(sum, pace)
    }
}
