//! Families whose moves take amounts c·k + e, for one parameter k, and the tables of their members.

use crate::claim::Subject;
use crate::game::{Convention, Expr, HeapRules, Item, Linear};

/// A nim-value is then below 64.
const MAX_AMOUNTS: usize = 60;

/// The amount c·k + e.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinearAmount {
    /// c
    pub rows: i64,
    /// e
    pub columns: i64,
}

impl LinearAmount {
    /// Reads an expression that is linear in the parameter alone, with small numbers.
    fn of(amount: &Expr, parameter: &str) -> Option<LinearAmount> {
        let form = Linear::of(amount)?;
        if form.terms.keys().any(|name| name != parameter) {
            return None;
        }
        Some(LinearAmount {
            rows: i8::try_from(form.coefficient(parameter)).ok()?.into(),
            columns: i16::try_from(form.constant).ok()?.into(),
        })
    }
}

/// Adds the amounts of a value or a range to a side's. `None` if the theorem does not cover them.
fn add_amounts(amounts: &mut Vec<LinearAmount>, item: &Item, parameter: &str) -> Option<()> {
    let (low, high) = match item {
        Item::Value(value) => (value, value),
        Item::Range(low, Some(high)) => (low, high),
        _ => return None,
    };
    let first = LinearAmount::of(low, parameter)?;
    let last = LinearAmount::of(high, parameter)?;
    let rows = first.rows;
    for columns in (first.columns..=last.columns).take(MAX_AMOUNTS + 1) {
        amounts.push(LinearAmount { rows, columns });
    }
    let is_positive_in_the_end = rows > 0 || (rows == 0 && first.columns >= 1);
    if rows != last.rows || !is_positive_in_the_end || amounts.len() > MAX_AMOUNTS {
        return None;
    }
    Some(())
}

/// A family whose moves take the amounts c·k + e.
#[derive(Clone, Debug)]
pub struct LinearTakes {
    /// For each side, its amounts.
    sides: Vec<Vec<LinearAmount>>,
    /// Whether an amount below 1 is no move, as after `take`.
    guarded: bool,
    convention: Convention,
}

impl LinearTakes {
    /// Reads the amounts off a family with one parameter, whose domain does not depend on the heap.
    pub fn of(game: &HeapRules) -> Option<LinearTakes> {
        let [heap, parameter] = game.names()[..] else {
            return None;
        };
        let mut domain_exprs = game.domain.iter().flat_map(|cond| cond.exprs());
        if !game.is_family() || domain_exprs.any(|expr| expr.mentions(heap)) {
            return None;
        }
        let mut sides = Vec::new();
        let mut guarded = true;
        for &side in game.sides() {
            let mut amounts = Vec::new();
            for rule in game.moves_of(side) {
                let (items, is_guarded) = rule.amounts(heap)?;
                guarded &= is_guarded;
                for item in &items {
                    add_amounts(&mut amounts, item, parameter)?;
                }
            }
            sides.push(amounts);
        }
        Some(LinearTakes {
            sides,
            guarded,
            convention: game.convention,
        })
    }

    /// The amounts of Left, which in an impartial game are those of both.
    pub(super) fn of_left(&self) -> &[LinearAmount] {
        &self.sides[0]
    }

    /// For each side, its amounts.
    pub(super) fn sides(&self) -> &[Vec<LinearAmount>] {
        &self.sides
    }

    /// The largest c, and the largest distance between any two of 0 and the e.
    pub fn reach(&self) -> (usize, usize) {
        let mut rows = 0;
        let mut least_columns = 0;
        let mut most_columns = 0;
        for amount in self.sides.iter().flatten() {
            rows = amount.rows.max(rows);
            least_columns = amount.columns.min(least_columns);
            most_columns = amount.columns.max(most_columns);
        }
        (rows as usize, (most_columns - least_columns) as usize)
    }

    /// For each side, the amounts that it takes with this k. `None` if a move does not lower the heap.
    pub fn at(&self, k: u16) -> Option<Vec<Vec<usize>>> {
        let mut sides = Vec::new();
        for amounts in &self.sides {
            let mut positive = Vec::new();
            for amount in amounts {
                let taken = amount.rows * i64::from(k) + amount.columns;
                if taken >= 1 {
                    positive.push(taken as usize);
                } else if !self.guarded {
                    return None;
                }
            }
            sides.push(positive);
        }
        Some(sides)
    }

    /// The entry of a heap, from those of each side's options, one bit each. An outcome has bit 0 if Left wins moving first,
    /// and bit 1 if Right does.
    pub(super) fn entry(&self, of: Subject, options_of: impl Fn(usize) -> u64) -> u8 {
        // A player wins by moving to a heap that nobody, or only that player, wins moving first.
        let wins = |side: usize| {
            let options = options_of(side);
            self.convention
                .outcome(options != 0, options & (1 | 2 << side) != 0) as u8
        };
        match of {
            Subject::Values => options_of(0).trailing_ones() as u8,
            Subject::Outcomes if self.sides.len() == 2 => wins(0) + 2 * wins(1),
            Subject::Outcomes => 3 * wins(0),
        }
    }

    /// Lengthens a table to so many heaps.
    pub fn extend(&self, takes: &[Vec<usize>], of: Subject, table: &mut Vec<u8>, heaps: usize) {
        for _ in table.len()..heaps {
            table.push(self.entry(of, |side| options(table, &takes[side])));
        }
    }
}

/// The entries that taking these amounts reaches from heap `table.len()`, one bit each.
fn options(table: &[u8], amounts: &[usize]) -> u64 {
    let heap = table.len();
    let legal = amounts.iter().filter(|&&taken| taken <= heap);
    legal.fold(0, |seen, taken| seen | 1 << table[heap - taken])
}
