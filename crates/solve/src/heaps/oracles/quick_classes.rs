//! The outcomes of a theorem by pumping, looked up in machine words. It follows the checker's [`Pumped`], which is exact.

use lastmove_check::models::pumped::{Class, Pumped};
use lastmove_check::{Outcome, Side, Subject};

/// Where the table of the class's first k has the entry of this heap. `None` after an overflow.
#[inline]
fn place(class: &Class, heap: u64, k: u64) -> Option<usize> {
    let [first, step, first_pumped] = [class.k, class.step, class.column].map(u64::from);
    let start = k.checked_mul(class.row.into())?;
    let period = k
        .checked_mul(class.slope.into())?
        .checked_add_signed(class.offset.into())?;
    let heap = match heap.checked_sub(start) {
        Some(past_start) => past_start.checked_rem(period)? + start,
        None => heap,
    };
    let (row, column) = (heap / k, heap % k);
    let added_columns = k - first;
    let column = match column.checked_sub(first_pumped) {
        None => column,
        Some(within) if within < added_columns => within % step + first_pumped,
        Some(_) => column - added_columns,
    };
    usize::try_from(row * first + column).ok()
}

/// The outcome of a heap for this k. `None` if k is in no class, or a number on the way passes 64 bits.
#[inline]
pub fn outcome(model: &Pumped, heap: u64, k: u64, mover: Side) -> Option<Outcome> {
    let holds_k = |class: &Class| {
        let past_first = k.checked_sub(class.k.into());
        past_first.is_some_and(|past| past.is_multiple_of(class.step.into()))
    };
    let (class, member) = model.classes.iter().find(|(class, _)| holds_k(class))?;
    let entry = member.table[place(class, heap, k)?];
    Some(Outcome::lost_if(match model.of {
        Subject::Values => entry == 0,
        Subject::Outcomes => entry >> mover as u8 & 1 == 0,
    }))
}
