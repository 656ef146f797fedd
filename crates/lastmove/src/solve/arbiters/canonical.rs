//! Sums in normal play by their canonical forms.

use super::values::Algebra;
use crate::budget::Pace;
use crate::error::{ErrorKind, Result};
use crate::forms::{Form, Forms};
use crate::pattern::gain::{Gain, most_taken};
use crate::prove::gain;
use crate::rules::Game;
use crate::schedule;
use crate::solve::certainty::Certainty;
use crate::table::valued::Valued;
use lastmove_check::{Cycle, Int, Outcome, Side};

/// For a larger heap, a period is looked for first.
const COMPUTED: u32 = 200;

pub struct Canonical<'g> {
    values: Valued<'g, Forms>,
    /// A period that the checker accepted. The outer `None` says that it is still to be looked for.
    period: Option<Option<Gain>>,
}

impl<'g> Canonical<'g> {
    pub fn new(game: &'g Game, corner: &[Int], pace: &Pace) -> Canonical<'g> {
        let may_repeat = most_taken(game).is_some() && corner[0] > COMPUTED.into();
        let corner = if may_repeat { &[COMPUTED.into()] } else { corner };
        Canonical { values: Valued::new(game, Forms::default(), corner, pace), period: (!may_repeat).then_some(None) }
    }

    fn form(&mut self, heap: &[Int], pace: &Pace) -> Result<Form> {
        if self.period.is_none() {
            match gain::find(&mut self.values, &pace.within(schedule::PERIOD_FIRST)) {
                Some(Ok((found, Some(_)))) => self.period = Some(Some(found)),
                Some(Err(error)) if error.kind() == ErrorKind::Time && heap[0] > (1u32 << 16).into() => {
                    return Err(error);
                }
                _ => self.period = Some(None),
            }
        }
        match self.period.flatten() {
            Some(period) => period.form(&mut self.values, &heap[0], pace),
            None => self.values.value(heap, pace).map(Form),
        }
    }
}

impl Algebra for Canonical<'_> {
    /// A sum is kept in two parts, the larger first. Who wins it is much quicker to find than its own form.
    type Value = [Form; 2];
    const BASIS: Certainty = Certainty::Computed;

    fn game(&self) -> &Game {
        self.values.game
    }

    fn heap(&mut self, heap: &[Int], pace: &Pace) -> Result<[Form; 2]> {
        Ok([self.form(heap, pace)?, Form::ZERO])
    }

    fn add(&mut self, a: &[Form; 2], b: &[Form; 2], pace: &Pace) -> Result<[Form; 2]> {
        let (forms, mut parts) = (&mut self.values.calculus, [a[0], a[1], b[0], b[1]]);
        for count in (1..4).rev() {
            parts[..=count].sort_unstable_by_key(|&part| std::cmp::Reverse((forms.size(part), part)));
            if count > 1 || forms.size(parts[0]) == 0 {
                (parts[count - 1], parts[count]) = (forms.sum(parts[count - 1], parts[count], pace)?, Form::ZERO);
            }
        }
        Ok([parts[0], parts[1]])
    }

    fn times(&mut self, [a, b]: &[Form; 2], copies: &Int, pace: &Pace) -> Result<[Form; 2]> {
        Ok([self.values.calculus.multiple(*a, copies, pace)?, self.values.calculus.multiple(*b, copies, pace)?])
    }

    fn outcome(&mut self, value: &[Form; 2], mover: Side, pace: &Pace) -> Result<Outcome> {
        self.values.calculus.outcome(*value, mover, pace)
    }

    fn simplest(&mut self, [a, b]: [Form; 2], pace: &Pace) -> Result<[Form; 2]> {
        Ok([self.values.calculus.sum(a, b, pace)?, Form::ZERO])
    }

    fn cycle(&self) -> Option<Cycle> {
        self.period.flatten().filter(|period| period.gain == Form::ZERO).map(|period| period.cycle)
    }

    fn text(&mut self, [a, b]: &[Form; 2], pace: &Pace) -> Result<Option<String>> {
        let sum = self.values.calculus.sum(*a, *b, pace)?;
        self.values.calculus.text(sum, pace)
    }
}
