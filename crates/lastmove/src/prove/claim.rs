//! The user's own hypothesis: proved, or refuted by its smallest counter-example.

use super::Prover;
use crate::budget::Pace;
use crate::error::{Error, ErrorKind, Result, rejected};
use lastmove_check::certificate::{Claim, Quantity};
use lastmove_check::game::tree::Cond;
use lastmove_check::{Rejection, Verified, position_text};
use std::time::Duration;

impl Prover<'_> {
    pub fn prove_claim(&mut self, when: Cond, pace: &Pace) -> Result<Verified> {
        let theorem = self.prove(Quantity::Outcomes, pace)?;
        let (mover, pace) = (self.game.first, pace.at_least(Duration::from_secs(2)));
        pace.checking(false, |limits| theorem.with_claim(Claim::Losing { mover, when }, limits)).map_err(|rejection| match rejection {
            Rejection::Refuted(state) => {
                let (place, truth) = (position_text(&state), theorem.statement());
                let (real, claimed) = if theorem.loses(&state, mover) == Some(true) { ("loses", "wins") } else { ("wins", "loses") };
                let message = format!("The claim is false. At {place} the player to move {real}, and the claim says {claimed}.\nProved instead: {truth}\ncounter-example: {place}");
                Error::new(ErrorKind::Refuted, message)
            }
            Rejection::Limit(_) => pace.check().err().unwrap_or(rejected(rejection)).after("The claim was neither proved nor refuted"),
            other => rejected(other),
        })
    }
}
