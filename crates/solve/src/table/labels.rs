//! Tables whose entries are text: canonical forms, and the elements of a misère quotient.

use super::quantity::{Quantity, TableFormat};
use super::rows;
use crate::methods::Asked;
use crate::solver::Solver;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::heaps::quotient::quotient_of;
use lastmove_prove::heaps::task::Coverage;
use lastmove_prove::pattern::quotient::presentation::Presentation;
use lastmove_rules::completer::Points;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::State;
use std::io::{self, Write};

/// Stands for a form that is too long to print.
const TOO_LONG: &str = "?";

/// Visits each point, the first coordinate fastest, with its text if it is a position.
pub fn each(
    game: &AnyGame,
    of: Quantity,
    (first, last): (u64, u64),
    pace: &Pace,
    mut visit: impl FnMut(&[i64], Option<String>) -> Result<()>,
) -> Result<()> {
    rows::look_for_faults(game, (first, last), pace)?;
    if of == Quantity::Quotient {
        return each_element(game, (first, last), pace, &mut visit);
    }
    if game.is_misere() || game.is_scored {
        let other = if game.is_scored {
            "its scores"
        } else {
            "the outcomes, or for the quotient"
        };
        return Err(Error::input(format!(
            "canonical forms are for normal play; ask for {other}"
        )));
    }
    let form = |solver: &mut dyn Solver, position: &Position, pace: &Pace| {
        Ok(solver
            .canonical_form(position, pace)?
            .unwrap_or(TOO_LONG.into()))
    };
    rows::one_by_one(
        game,
        Asked::CanonicalForm,
        (first, last),
        pace,
        &form,
        &mut visit,
    )
}

/// The name of each heap's element of the misère quotient.
fn each_element(
    game: &AnyGame,
    (first, last): (u64, u64),
    pace: &Pace,
    visit: rows::OnPoint<String>,
) -> Result<()> {
    let heaps = game.as_heaps().ok_or_else(|| {
        Error::input("a quotient is for an impartial game of one coordinate in misère play")
    })?;
    let theorem = Prover::new(heaps, false).about_sums(Coverage::UpTo(last), pace)?;
    let quotient = quotient_of(&theorem).expect("it is a quotient");
    let names = Presentation::new(quotient);
    let points = Points::new(heaps)?;
    for heap in first..=last {
        pace.tick(64)?;
        let name = |heap: State| {
            quotient
                .element(&heap[0])
                .map_or(TOO_LONG.into(), |element| names.name(element))
        };
        visit(
            &[heap as i64],
            points.state(&[heap.into()], pace)?.map(name),
        )?;
    }
    Ok(())
}

/// A position and its text on each line. A failure to write ends the work and is the inner error.
pub fn write(
    game: &AnyGame,
    of: Quantity,
    format: TableFormat,
    ends: (u64, u64),
    pace: &Pace,
    out: &mut dyn Write,
) -> Result<io::Result<()>> {
    if !matches!(format, TableFormat::Text | TableFormat::Csv) {
        return Err(Error::input(
            "these entries are no numbers, so they have no totals and no b-file; write text or CSV",
        ));
    }
    let is_csv = format == TableFormat::Csv;
    let (mut header, mut written) = (
        is_csv.then(|| format!("{},{of}\n", game.axes().join(","))),
        Ok(()),
    );
    let listed = each(game, of, ends, pace, |point, text| {
        let Some(text) = text else { return Ok(()) };
        let text = if is_csv && text.contains(',') {
            format!("\"{text}\"")
        } else {
            text
        };
        let fields = Vec::from_iter(point.iter().map(i64::to_string).chain([text]));
        written = writeln!(
            out,
            "{}{}",
            header.take().unwrap_or_default(),
            fields.join(if is_csv { "," } else { " " })
        );
        written
            .as_ref()
            .map_err(|_| Error::undecided("the output failed"))
            .copied()
    });
    if written.is_err() {
        Ok(written)
    } else {
        listed.map(|()| out.write_all(header.unwrap_or_default().as_bytes()))
    }
}
