//! Has the checker conclude from a theorem who wins one position.

use super::LemmaSearch;
use super::moves::{Lead, lead};
use lastmove_base::pace::Pace;
use lastmove_check::concrete::State;
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::{Conclusion, Outcome, Verified};

/// Whether the theorem's argument shows that a position is won without naming a move.
pub fn names_no_move(theorem: &Verified) -> bool {
    matches!(theorem, Verified::Lemma(theorem) if matches!(theorem.proof(), LemmaProof::Stealing(_) | LemmaProof::StealingAt(_)))
}

impl LemmaSearch<'_> {
    /// What the theorem itself says of a sum.
    pub fn outcome(&self, theorem: &Verified, parts: &[State], pace: &Pace) -> Option<Outcome> {
        self.interpreting(u64::MAX, pace, |rules| {
            theorem.outcome(&rules, parts, self.first)
        })?
    }

    /// What the strategy of a lemma says of a sum.
    pub fn lead(&self, theorem: &Verified, parts: &[State], pace: &Pace) -> Option<Lead> {
        let Verified::Lemma(theorem) = theorem else {
            return None;
        };
        self.interpreting(u64::MAX, pace, |rules| lead(theorem, &rules, parts))?
    }

    /// The theorem with the winner of the sum and, if that is the player to move, a winning move. `None` unless it settles that.
    pub fn concluded(
        &self,
        theorem: &Verified,
        parts: &[State],
        known_lead: Option<Lead>,
        pace: &Pace,
    ) -> Option<Verified> {
        let outcome = self.outcome(theorem, parts, pace);
        let is_stuck = || {
            let has_move = |part: &State| {
                self.interpreting(u64::MAX, pace, |rules| rules.has_move(part, self.first))
            };
            parts.iter().all(|part| has_move(part) == Some(false))
        };
        let winning_move = match outcome {
            Some(Outcome::Lost) => None,
            Some(Outcome::Won)
                if names_no_move(theorem) || (!self.normal.has_values() && is_stuck()) =>
            {
                None
            }
            _ => {
                let lead = known_lead.or_else(|| self.lead(theorem, parts, pace));
                Some(self.winning_move(theorem, parts, lead.as_ref(), pace)?)
            }
        };
        let conclusion = Conclusion::Position {
            mover: self.first,
            parts: parts.to_vec(),
            lost: outcome == Some(Outcome::Lost),
            winning_move,
        };
        pace.checking(false, |limits| theorem.with_conclusion(conclusion, limits))
            .ok()
    }
}
