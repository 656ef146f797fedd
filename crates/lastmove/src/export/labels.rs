//! Tables whose entries are text: canonical forms, and the elements of a misère quotient.

use super::quantity::{Quantity, TableFormat};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::pattern::quotient::presentation::Presentation;
use crate::prove::prover::Prover;
use crate::prove::quotient::quotient_of;
use crate::prove::task::Coverage;
use crate::rules::Game;
use crate::rules::position::Validator;
use crate::solve::arbiters::canonical::Canonical;
use crate::solve::arbiters::values::Algebra;
use crate::table::faults::{Starts, look_for_faults};
use crate::table::grid::next_point;
use lastmove_check::{Convention, Int};
use std::io::{self, Write};

/// Stands for a form that is too long to print.
const TOO_LONG: &str = "?";

/// Visits each point, the first coordinate fastest, with its text if it is a position.
pub fn each(
    game: &Game,
    of: Quantity,
    (first, last): (u64, u64),
    pace: &Pace,
    mut visit: impl FnMut(&[i64], Option<String>) -> Result<()>,
) -> Result<()> {
    look_for_faults(game, Starts::Between(&first.into(), &last.into()), pace)?;
    let (validator, mut point) = (Validator::new(game, "")?, vec![first as i64; game.given_width()]);
    type Label<'a> = Box<dyn FnMut(&[Int]) -> Result<Option<String>> + 'a>;
    let mut label: Label = if of == Quantity::Quotient {
        let theorem = Prover::new(game, false).about_sums(Coverage::UpTo(last), pace)?;
        let quotient = quotient_of(&theorem).expect("it is a quotient").clone();
        let names = Presentation::new(&quotient);
        Box::new(move |heap| Ok(quotient.element(&heap[0]).map(|element| names.name(element))))
    } else if game.normal.convention == Convention::Normal {
        let mut forms = Canonical::new(game, &validator.corner(&vec![last.into(); point.len()]), pace);
        Box::new(move |heap| forms.heap(heap, pace).and_then(|value| forms.text(&value, pace)))
    } else {
        return Err(Error::input("canonical forms are for normal play; ask for the outcomes, or for the quotient"));
    };
    loop {
        pace.tick(64)?;
        let heap = validator.complete(&Vec::from_iter(point.iter().map(|&own| Int::from(own))))?;
        visit(&point, heap.map(|heap| label(&heap)).transpose()?.map(|text| text.unwrap_or(TOO_LONG.into())))?;
        if !next_point(&mut point, first as i64, last as i64) {
            return Ok(());
        }
    }
}

/// A position and its text on each line. A failure to write ends the work and is the inner error.
pub fn write(
    game: &Game,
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
    let (mut header, mut written) = (is_csv.then(|| format!("{},{of}\n", game.given_names().join(","))), Ok(()));
    let listed = each(game, of, ends, pace, |point, text| {
        let Some(text) = text else { return Ok(()) };
        let text = if is_csv && text.contains(',') { format!("\"{text}\"") } else { text };
        let fields = Vec::from_iter(point.iter().map(i64::to_string).chain([text]));
        written = writeln!(out, "{}{}", header.take().unwrap_or_default(), fields.join(if is_csv { "," } else { " " }));
        written.as_ref().map_err(|_| Error::undecided("the output failed")).copied()
    });
    if written.is_err() { Ok(written) } else { listed.map(|()| out.write_all(header.unwrap_or_default().as_bytes())) }
}
