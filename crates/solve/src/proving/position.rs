//! The shortest argument that settles one position.

use super::{Proving, short_for_all};
use crate::analysis::Request;
use crate::lemma::parts_of;
use crate::settle::{Extras, settle};
use crate::table::quantity::Quantity;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::concrete::State;
use lastmove_check::lemmas::mirror::unpaired;
use lastmove_check::lemmas::table::Starts;
use lastmove_check::{Outcome, Verified};
use lastmove_prove::lemmas::Wanted;
use lastmove_prove::lemmas::moves::Lead;
use lastmove_rules::position::Position;
use lastmove_syntax::position::Part;
use lastmove_tables::heaps::faults;

/// The work for trying each move of a sum, in the hope of one that leaves only equal pairs.
const STEPS_FOR_PAIRS: u64 = 20_000_000;

impl Proving<'_> {
    pub(super) fn for_position(&self, text: &str, pace: &Pace) -> Result<Verified> {
        let position = self.game.position(text, pace)?;
        let parts = &parts_of(&position)?;
        self.analysis
            .look_for_faults(faults::Starts::Heaps(&mut position.heaps()), pace)?;
        let concluded =
            |theorem: Option<Verified>| self.lemmas.concluded(&theorem?, parts, None, pace);
        let is_sum = parts.len() != 1;
        let short = &|| pace.within(schedule::LEMMA);
        let counted = || concluded(self.lemmas.counting(false, &short()));
        if let Some(theorem) = counted()
            .or_else(|| concluded(short_for_all(&self.lemmas, is_sum, pace)))
            .or_else(|| self.by_mirror(parts, &short()))
        {
            return Ok(theorem);
        }

        let mut found = Vec::from_iter(concluded(self.whole_table(is_sum, &short())));
        let first_try = self.by_theorem(parts, &pace.within(schedule::THEOREM_FIRST));
        found.splice(..0, first_try.clone().ok().flatten());
        if !found.iter().any(|theorem| self.fits_a_page(theorem)) {
            found.extend(concluded(self.by_stealing(parts, &short())));
        }
        if !found.iter().any(|theorem| self.fits_a_page(theorem)) {
            let starts = [Starts::Position(parts.clone())]
                .into_iter()
                .chain(self.lemmas.box_up_to(parts));
            found.extend(starts.filter_map(|starts| {
                concluded(
                    self.lemmas
                        .table(starts, is_sum, &pace.within(schedule::THEOREM_FIRST)),
                )
            }));
        }
        if found.iter().any(|theorem| self.fits_a_page(theorem)) {
            return Ok(self.shortest(found).expect("one has been found"));
        }

        let is_explained = |theorem: &Option<Verified>| {
            theorem
                .as_ref()
                .is_some_and(|theorem| (self.length)(theorem).is_some())
        };
        let by_theorem = match first_try {
            Ok(theorem) if is_explained(&theorem) => Ok(theorem),
            _ => self.by_theorem(parts, &pace.within(schedule::THEOREM_BEFORE_TABLE)),
        };
        found.splice(..0, by_theorem.clone().ok().flatten());
        if let Some(theorem) = self.shortest(found).or_else(|| {
            concluded(
                self.lemmas
                    .table(Starts::Position(parts.clone()), is_sum, pace),
            )
        }) {
            return Ok(theorem);
        }
        // A search says best what is wrong with rules that loop, or lack a value.
        if let Err(error) = settle(
            &*self.analysis,
            &position,
            Extras::default(),
            &pace.within(schedule::LEMMA_ASIDE),
        ) && error.is_final()
        {
            return Err(error);
        }
        let why = by_theorem
            .err()
            .unwrap_or(Error::undecided("the game's theorem does not settle it"));
        Err(why.between("No argument was found for this position, and too many positions can arise from it to list them.\n", ""))
    }

    fn by_mirror(&self, parts: &[State], pace: &Pace) -> Option<Verified> {
        if let [only] = &unpaired(parts)[..]
            && let Some(theorem) = self.lemmas.mirror(Wanted::At(only), pace)
            && let Some(concluded) = self.lemmas.concluded(&theorem, parts, None, pace)
        {
            return Some(concluded);
        }
        if parts.len() == 1 {
            return None;
        }
        self.lemmas.concluded(
            &self.lemmas.pairs_cancel(pace)?,
            parts,
            None,
            &pace.within_steps(STEPS_FOR_PAIRS),
        )
    }

    fn by_stealing(&self, parts: &[State], pace: &Pace) -> Option<Verified> {
        let [only] = parts else { return None };
        self.lemmas
            .stealing(Wanted::At(only), pace)
            .or_else(|| self.lemmas.stealing_at(only, pace))
    }

    /// The game's own theorem, and what follows for the position. `None` if the theorem does not settle that.
    fn by_theorem(&self, parts: &[State], pace: &Pace) -> Result<Option<Verified>> {
        let needs_values = parts.len() > 1 && self.game.has_values() && !self.game.has_list();
        let of = if needs_values {
            Quantity::Values
        } else {
            Quantity::Outcomes
        };
        let theorem = self.general(
            &Request {
                of,
                claim: None,
                at_start: false,
                up_to: None,
            },
            pace,
        )?;
        let pace = &pace.within(schedule::FINISHING);
        let lead = match self.lemmas.outcome(&theorem, parts, pace) {
            None => return Ok(None),
            Some(Outcome::Lost) => None,
            Some(Outcome::Won) => self.lead(&theorem, parts, pace),
        };
        Ok(self.lemmas.concluded(&theorem, parts, lead, pace))
    }

    /// The move that the theorem's strategy makes, or else any winning move.
    fn lead(&self, theorem: &Verified, parts: &[State], pace: &Pace) -> Option<Lead> {
        let position = Position(
            parts
                .iter()
                .map(|part| Part::one(part.iter().cloned().collect()))
                .collect(),
        );
        let advised = self
            .analysis
            .advice(theorem, &position, pace)
            .map(|advice| advice.change);
        let change = advised.or_else(|| {
            settle(&*self.analysis, &position, Extras::default(), pace)
                .ok()?
                .best
                .ok()?
        })?;
        Some(Lead::to(
            change.part,
            &change.from,
            parts_of(&Position(change.left)).ok()?,
            String::new(),
        ))
    }
}
