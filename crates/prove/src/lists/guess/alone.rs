//! What an entry is worth when it is alone. Where moves change one entry at a time, the XOR of that is likely to decide.

use lastmove_base::pace::Pace;
use lastmove_check::{Expr, Function, Op, Side};
use lastmove_rules::lists::rulebook::Rulebook;

/// So many entries are worked out. The values up to the end of a period are spelt out in the rule, so a long one is of no use.
const ENTRIES: usize = 150;
/// The longest period, and the longest preperiod. Each period is thus seen at least five times.
const LONGEST_CYCLE: usize = ENTRIES / 6;
/// An entry has fewer options than this, or the search gives up. That leaves room for a few moves for each of its stones.
const OPTIONS_LIMIT: usize = 4 * ENTRIES;

/// An expression for the nim-value of this entry as a heap of its own, if those values seem to repeat.
pub fn nim_value(book: &Rulebook, entry: &Expr, pace: &Pace) -> Option<Expr> {
    if !book.names.numbers.is_empty() || book.game.normal.partizan {
        return None;
    }
    let values = nim_values(book, pace)?;
    for period in 1..=LONGEST_CYCLE {
        for preperiod in 0..=LONGEST_CYCLE {
            let mut windows = values[preperiod..].windows(period + 1);
            if windows.all(|window| window[0] == window[period]) {
                let mut arguments = vec![reduced(entry.clone(), preperiod, period)];
                arguments.extend(
                    values[..preperiod + period]
                        .iter()
                        .map(|&value| Expr::int(value)),
                );
                return Some(Expr::Call(Function::Pick, arguments));
            }
        }
    }
    None
}

/// The nim-values of the first entries, as if the entries of a list were separate heaps. `None` if a move does not lower one.
fn nim_values(book: &Rulebook, pace: &Pace) -> Option<Vec<usize>> {
    let mut values: Vec<usize> = Vec::new();
    for entry in 0..ENTRIES as i64 {
        let alone = book
            .complete(vec![entry], &[], pace)
            .ok()?
            .unwrap_or_default();
        let options = book
            .moves(&alone, Side::Left, OPTIONS_LIMIT, pace, |_| true)
            .ok()?;
        if options.len() >= OPTIONS_LIMIT {
            return None;
        }
        let mut reached = Vec::new();
        for option in options {
            let mut nim_sum = 0;
            for &heap in &option.list {
                nim_sum ^= values.get(usize::try_from(heap).ok()?)?;
            }
            reached.push(nim_sum);
        }
        let mex = (0..).find(|value| !reached.contains(value))?;
        values.push(mex);
    }
    Some(values)
}

/// An expression for the number below `preperiod + period` that stands at the same place of the cycle as `entry`.
fn reduced(entry: Expr, preperiod: usize, period: usize) -> Expr {
    if preperiod == 0 {
        return entry.op(Op::Mod, Expr::int(period));
    }
    if period == 1 {
        return entry.op(Op::Min, Expr::int(preperiod));
    }
    let in_first_period = entry
        .clone()
        .op(Op::Sub, Expr::int(preperiod))
        .op(Op::Mod, Expr::int(period))
        .op(Op::Add, Expr::int(preperiod));
    entry.op(Op::Min, in_first_period)
}
