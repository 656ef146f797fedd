//! The period of an octal or hexadecimal game.

use super::{Attempt, Prover, periodic};
use crate::budget::Pace;
use crate::error::Result;
use crate::pattern::periods::CodeSearch;
use lastmove_check::certificate::{Proof, Quantity};
use lastmove_check::game::shape::Shape;

pub(super) fn attempt(prover: &mut Prover, _: Quantity, pace: &Pace) -> Result<Attempt> {
    let (Shape::Code { digits, unequal }, true) = (&prover.game.shape, prover.game.normal.has_values()) else {
        return Ok(Attempt::Declined("it is not a finite code in normal play"));
    };
    let (cycle, proof) = prover.code.get_or_insert_with(|| CodeSearch::new(digits, *unequal, pace)).run(pace)?;
    // The checker makes a table of its own, and memory need not hold both.
    prover.code = None;
    prover
        .certify(periodic(Quantity::Values, cycle), Proof::Octal(proof), cycle.end() > 1 << 16, pace)
        .map(Attempt::Proved)
}
