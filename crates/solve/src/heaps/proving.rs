//! Proves what the user asks for, of a game on heaps.

use crate::analysis::Request;
use crate::table::quantity::Quantity;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_base::schedule;
use lastmove_check::{HeapTheorem, Subject};
use lastmove_prove::heaps::claim::{Assertion, with_value_name};
use lastmove_prove::heaps::gain;
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::heaps::task::Coverage;
use lastmove_prove::heaps::wording::losing_at_start;
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::heaps::faults::{Starts, look_for_faults};

/// Finds the theorem that the request asks for. The prover's game has its open parameters as coordinates, where that is possible.
pub fn prove(prover: &mut Prover, request: &Request, pace: &Pace) -> Result<HeapTheorem> {
    let game = prover.game;
    let written = game.lowered();
    if request.up_to.is_some() && request.of != Quantity::Quotient {
        return Err(Error::input(
            "only a quotient is proved up to a heap; other theorems are about all positions",
        ));
    }
    if request.of.is_of_sums() && request.claim.is_none() && !request.at_start {
        written.require_params()?;
        look_for_faults(game, Starts::All, pace)?;
        return if request.of == Quantity::Quotient {
            quotient(prover, request.up_to, pace)
        } else {
            gain::prove(game, pace)
        };
    }
    let of = request.of.subject(game)?;
    if request.at_start {
        validate_start(&written, of, request)?;
    }
    let claim = request
        .claim
        .map(|text| lastmove_syntax::claim(text, &with_value_name(&game.tree, of)))
        .transpose()?;
    look_for_faults(game, Starts::All, pace)?;
    match claim {
        Some((cond, _)) => {
            let assertion = Assertion {
                of,
                cond,
                start: request.at_start,
                one_way: None,
            };
            prover.prove_claim(&assertion, pace)
        }
        None if request.at_start => formula_at_start(prover, of, pace),
        None => prover.prove_in_any_form(&written, of, pace),
    }
}

/// Proves the whole game, and then a short formula for the lost positions among those with their start values.
fn formula_at_start(prover: &mut Prover, of: Subject, pace: &Pace) -> Result<HeapTheorem> {
    let theorem = prover.prove(of, pace)?;
    if let Some(at_start) = losing_at_start(prover.game, &theorem, &pace.within(schedule::WORDING))
    {
        return Ok(at_start);
    }
    pace.check()?;
    Err(Error::undecided(
        "the game is proved, but no short formula was found for its start; try a claim",
    ))
}

/// Refuses a request about the start if the game has none, or if it is for nim-values and has no claim.
fn validate_start(game: &HeapGame, of: Subject, request: &Request) -> Result<()> {
    if game.setup.at_start().is_none() || game.width() == 1 {
        return Err(Error::input(
            "a start needs coordinates with a start value and without one, as in `position n, most = n-1`",
        ));
    }
    if of == Subject::Values && request.claim.is_none() {
        return Err(Error::input(
            "nim-values at the start need a claim, such as `G == n`",
        ));
    }
    Ok(())
}

/// Proves the misère quotient, for all heaps or up to one. A failure suggests a smaller heap.
fn quotient(prover: &mut Prover, up_to: Option<u64>, pace: &Pace) -> Result<HeapTheorem> {
    prover
        .about_sums(up_to.map_or(Coverage::All, Coverage::UpTo), pace)
        .map_err(|error| {
            if error.is_final() {
                error
            } else {
                error
                    .between("", ".\nIt can be proved up to a smaller heap")
                    .with(Remedy::UpTo)
            }
        })
}
