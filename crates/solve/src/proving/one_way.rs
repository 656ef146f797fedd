//! A claim in one direction: proved by the shortest argument, or refuted by a smallest counter-example.

use super::{Proving, short_for_all};
use crate::analysis::Request;
use crate::table::quantity::Quantity;
use lastmove_base::error::{Error, Result, rejected};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Conclusion, Cond, Limits, Meter, Outcome, Rejection, Subject, Verified};
use lastmove_prove::heaps::claim::{Assertion, CounterExample, test_on_tables};
use lastmove_prove::lemmas::Wanted;
use lastmove_prove::lists::claim::test_one_way;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_tables::heaps::faults::Starts;

impl Proving<'_> {
    pub(super) fn for_each(&self, text: &str, outcome: Outcome, pace: &Pace) -> Result<Verified> {
        let (when, _) = lastmove_syntax::claim(text, &self.game.tree)?;
        let normal = self
            .game
            .tree
            .normal_condition(&when, &Meter::new(Limits::default()))
            .map_err(rejected)?;
        self.analysis.look_for_faults(Starts::All, pace)?;
        self.test_on_small_positions(&normal, outcome, &pace.within(schedule::CLAIM_TEST_FIRST))?;

        let conclusion = Conclusion::Each {
            mover: self.game.first,
            when,
            lost: outcome.is_lost(),
        };
        let conclude = |theorem: &Verified| {
            pace.within(schedule::FINISHING).checking(false, |limits| {
                theorem.with_conclusion(conclusion.clone(), limits)
            })
        };
        let by_lemma = |lemma: Option<Verified>| conclude(&lemma?).ok();
        let by_theorem = |pace: &Pace| {
            let theorem = self.general(
                &Request {
                    of: Quantity::Outcomes,
                    claim: None,
                    at_start: false,
                    up_to: None,
                },
                pace,
            )?;
            conclude(&theorem).map_err(|rejection| self.unconcluded(rejection, outcome, &theorem))
        };
        let wanted = if outcome.is_lost() {
            Wanted::Lost(&normal)
        } else {
            Wanted::Won(&normal)
        };
        let short = &|| pace.within(schedule::LEMMA);
        if let Some(theorem) = by_lemma(short_for_all(&self.lemmas, false, pace))
            .or_else(|| by_lemma(self.lemmas.mirror(wanted, &short())))
        {
            return Ok(theorem);
        }
        match by_theorem(&pace.within(schedule::THEOREM_FIRST)) {
            Ok(theorem) if self.fits_a_page(&theorem) => return Ok(theorem),
            Err(error) if error.is_final() => return Err(error),
            _ => {}
        }
        if let Some(theorem) = by_lemma(self.lemmas.stealing(wanted, &short()))
            .or_else(|| by_lemma(self.whole_table(false, &short())))
        {
            return Ok(theorem);
        }
        by_theorem(&pace.within(schedule::THEOREM_BEFORE_TABLE)).or_else(|error| {
            if error.is_final() {
                return Err(error);
            }
            self.test_on_small_positions(&normal, outcome, pace)?;
            Err(error.after("The claim was neither proved nor refuted"))
        })
    }

    /// Fails with the smallest counter-example among the positions that are solved in time.
    fn test_on_small_positions(&self, when: &Cond, outcome: Outcome, pace: &Pace) -> Result<()> {
        let tested = match self.game {
            AnyGame::Heaps(game) => test_on_tables(
                game,
                &Assertion {
                    of: Subject::Outcomes,
                    cond: when.clone(),
                    start: false,
                    one_way: Some(outcome),
                },
                pace,
            ),
            AnyGame::Lists(game) => test_one_way(&Rulebook::new(game)?, when, outcome, pace),
        };
        tested.or_else(|error| if error.is_final() { Err(error) } else { Ok(()) })
    }

    /// Why the claim does not follow from the theorem.
    fn unconcluded(&self, rejection: Rejection, claimed: Outcome, theorem: &Verified) -> Error {
        match (rejection, self.game.as_heaps()) {
            (Rejection::Refuted(position), Some(game)) => CounterExample {
                position,
                is_lost: !claimed.is_lost(),
                value: None,
            }
            .into_error(game, Some(theorem.statement())),
            (rejection, _) => Error::undecided(format!(
                "it was not shown to follow from the game's theorem: {}",
                rejection.reason()
            )),
        }
    }
}
