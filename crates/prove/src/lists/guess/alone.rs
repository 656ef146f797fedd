//! What an entry is worth when it is alone. Where moves change one entry at a time, the XOR of that is likely to decide.

use lastmove_base::pace::Pace;
use lastmove_check::{Expr, Function, Op, Side};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;

/// So many entries are worked out. A preperiod and a period may each be a sixth of them.
const ENTRIES: usize = 150;

/// As if the entries of a list were separate heaps.
fn nim_values(book: &Rulebook, pace: &Pace) -> Option<Vec<usize>> {
    let mut values: Vec<usize> = Vec::new();
    for entry in 0..ENTRIES as i64 {
        let own = book
            .complete(vec![entry], &[], pace)
            .ok()?
            .unwrap_or_default();
        let value = |next: ListState| {
            next.list.iter().try_fold(0, |all, &own| {
                Some(all ^ values.get(usize::try_from(own).ok()?)?)
            })
        };
        let moves = book
            .moves(&own, Side::Left, 4 * ENTRIES, pace, |_| true)
            .ok()
            .filter(|all| all.len() < 4 * ENTRIES)?;
        let options = moves.into_iter().map(value).collect::<Option<Vec<_>>>()?;
        values.extend((0..).find(|own| !options.contains(own)));
    }
    Some(values)
}

/// The nim-value of this entry, if those repeat.
pub fn nim_value(book: &Rulebook, entry: &Expr, pace: &Pace) -> Option<Expr> {
    let values = (book.names.numbers.is_empty() && !book.game.normal.partizan)
        .then(|| nim_values(book, pace))??;
    let cycles =
        (1..=ENTRIES / 6).flat_map(|period| (0..=ENTRIES / 6).map(move |start| (start, period)));
    let (start, period) = cycles.into_iter().find(|(start, period)| {
        values[*start..]
            .windows(period + 1)
            .all(|own| own[0] == own[*period])
    })?;
    let (own, modulus) = (entry.clone(), Expr::int(period));
    let index = match start {
        0 => own.op(Op::Mod, modulus),
        _ if period == 1 => own.op(Op::Min, Expr::int(start)),
        _ => own.clone().op(
            Op::Min,
            own.op(Op::Sub, Expr::int(start))
                .op(Op::Mod, modulus)
                .op(Op::Add, Expr::int(start)),
        ),
    };
    let listed = values[..start + period].iter().map(|&own| Expr::int(own));
    Some(Expr::Call(
        Function::Pick,
        [index].into_iter().chain(listed).collect(),
    ))
}
