//! The values that play gives to coordinates which only keep a note, such as a parity. A rule need not cover other values.

use super::lists::ListMaker;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Expr, Fold, List, Relation};
use lastmove_rules::lists::rulebook::Rulebook;

/// A coordinate that stays at or below this, while entries do not, keeps a note.
const NOTE: i64 = 3;

pub fn played(book: &Rulebook, pace: &Pace) -> Result<Option<Cond>> {
    let (normal, mut maker) = (&book.game.normal, ListMaker::new(book, None));
    let coordinates = &normal.coordinates[1..];
    if coordinates.iter().all(|own| own.start.is_none()) {
        return Ok(None);
    }
    // The largest value of each coordinate, beside an empty list and beside any other.
    let mut most = vec![[0; 2]; coordinates.len()];
    for round in 0..200 {
        let list = maker.entries(round % 9, 12);
        let numbers = Vec::from_iter(
            coordinates
                .iter()
                .map(|own| own.start.is_none().then(|| maker.below(12))),
        );
        let (mut at, mut side) = (
            maker.admitted(list, &numbers, pace)?,
            normal.sides()[round % normal.sides().len()],
        );
        for _ in 0..30 {
            let Some(own) = at else { break };
            let is_long = usize::from(!own.list.is_empty());
            most.iter_mut()
                .zip(&own.numbers)
                .for_each(|(most, &number)| most[is_long] = number.max(most[is_long]));
            let mut moves = book.moves(&own, side, 40, pace, |_| true)?;
            at = (!moves.is_empty())
                .then(|| moves.swap_remove(maker.below(moves.len() as i64) as usize));
            side = normal.after(side);
        }
    }
    let is_empty = Fold::Len
        .of(List::name(book.game.heap()))
        .is(Relation::Eq, Expr::int(0));
    let notes = coordinates
        .iter()
        .zip(most)
        .filter(|(own, [empty, other])| own.start.is_some() && *empty.max(other) <= NOTE);
    Ok(Cond::all(notes.map(|(own, [empty, other])| {
        let at_most = |most: i64| Expr::name(&own.name).is(Relation::Le, Expr::int(most));
        if empty > other {
            Cond::Or(vec![
                at_most(other),
                Cond::And(vec![is_empty.clone(), at_most(empty)]),
            ])
        } else {
            at_most(other)
        }
    })))
}
