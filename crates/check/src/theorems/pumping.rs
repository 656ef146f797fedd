//! **Pumping.** Let each amount be c·k + e, for constants c ≥ 0 and e. Write the table f of one k in rows of k heaps. An
//! entry is one function of those that stand c rows above it and e columns to its left, for each amount. Let W be at least
//! the distance between any two of 0 and the e, and at least |d|.
//!
//! Let P = A·k + d ≥ 1, and let f(n + P) = f(n) in the rows from I to I + C, where C is the largest c. Suppose that in all
//! rows up to I + C + A + 1, the W columns before column x equal those q further on, where W ≤ x ≤ k − q. Then for each
//! j ≥ 0, those rows for k + j·q are the same with the columns x to x + q − 1 written j more times, and A·(k + j·q) + d is a
//! period from row I on.
//!
//! For j = 1, let h be f left of column x + q, and f moved right by q from column x + q − W on. These agree where they
//! overlap. Any W + 1 neighbouring columns of h lie in one of the two parts, or wrap round from its last W columns to its
//! first W, which are f's. So h obeys the recurrence, and is the table. For the same reason it repeats in the rows from I to
//! I + C, which are longer than any amount, and so for ever (see [`super::subtraction`]). And it meets the premises again.
//!
//! A k that no such class holds has a period of its own.

use super::Theorem;
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::{Convention, Expr, HeapRules, Item, Linear, value};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::pumped::{Class, Pumped, Sheet};
use serde::{Deserialize, Serialize};

/// A nim-value is then below 64.
const MAX_AMOUNTS: usize = 60;
/// So many values of k are gone through, to see that each is covered.
const MAX_COVER: u64 = 1 << 22;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PumpingProof {
    pub of: Subject,
    pub classes: Vec<Class>,
    pub singles: Vec<Single>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Single {
    pub k: u16,
    pub period: u32,
    pub preperiod: u32,
}

/// A family whose moves take the amounts c·k + e.
#[derive(Clone, Debug)]
pub struct LinearTakes {
    /// For each side, each c and e.
    sides: Vec<Vec<(i64, i64)>>,
    /// Whether an amount below 1 is no move, as after `take`.
    guarded: bool,
    convention: Convention,
}

impl LinearTakes {
    pub fn of(game: &HeapRules) -> Option<LinearTakes> {
        let [heap, k] = game.names()[..] else {
            return None;
        };
        let is_plain = game.is_family()
            && game
                .domain
                .iter()
                .flat_map(|cond| cond.exprs())
                .all(|x| !x.mentions(heap));
        let (mut sides, mut guarded) = (Vec::new(), true);
        for &side in game.sides().iter().filter(|_| is_plain) {
            let mut own = Vec::new();
            for rule in game.moves_of(side) {
                let (items, is_guarded) = rule.amounts(heap)?;
                guarded &= is_guarded;
                for item in items {
                    let (Item::Value(low) | Item::Range(low, Some(_))) = &item else {
                        return None;
                    };
                    let ((c, first), (same, last)) =
                        (in_parameter(low, k)?, in_parameter(item.exprs().pop()?, k)?);
                    own.extend((first..=last).take(MAX_AMOUNTS + 1).map(|e| (c, e)));
                    (c == same && c >= 0 && (c > 0 || first >= 1) && own.len() <= MAX_AMOUNTS)
                        .then_some(())?;
                }
            }
            sides.push(own);
        }
        is_plain.then_some(LinearTakes {
            sides,
            guarded,
            convention: game.convention,
        })
    }

    /// C, and the least that W can be.
    pub fn reach(&self) -> (usize, usize) {
        let all = || self.sides.iter().flatten().copied().chain([(0, 0)]);
        let [rows, right, left] = [
            all().map(|x| x.0).max(),
            all().map(|x| x.1).max(),
            all().map(|x| -x.1).max(),
        ];
        (
            rows.unwrap_or(0) as usize,
            (right.unwrap_or(0) + left.unwrap_or(0)) as usize,
        )
    }

    /// For each side, the amounts that it takes with this k. `None` if a move does not lower the heap.
    pub fn at(&self, k: u16) -> Option<Vec<Vec<usize>>> {
        let own = |amounts: &Vec<(i64, i64)>| {
            let all = amounts.iter().map(|(c, e)| c * i64::from(k) + e);
            let positive = Vec::from_iter(
                all.filter(|&amount| amount >= 1)
                    .map(|amount| amount as usize),
            );
            (self.guarded || positive.len() == amounts.len()).then_some(positive)
        };
        self.sides.iter().map(own).collect()
    }

    /// Lengthens a table to so many heaps. An outcome has bit 0 if Left wins moving first, and bit 1 if Right does.
    pub fn extend(&self, takes: &[Vec<usize>], of: Subject, table: &mut Vec<u8>, heaps: usize) {
        for n in table.len()..heaps {
            let options = |own: &[usize]| {
                own.iter()
                    .filter(|&&t| t <= n)
                    .fold(0u64, |all, t| all | 1 << table[n - t])
            };
            // A player wins by moving to a heap that nobody, or only that player, wins moving first.
            let wins = |options: u64, own: u8| {
                self.convention
                    .outcome(options != 0, options & (1 | 1 << own) != 0) as u8
            };
            table.push(match (of, takes) {
                (Subject::Values, _) => options(&takes[0]).trailing_ones() as u8,
                (Subject::Outcomes, [left, right]) => {
                    wins(options(left), 1) + 2 * wins(options(right), 2)
                }
                (Subject::Outcomes, _) => 3 * wins(options(&takes[0]), 1),
            });
        }
    }
}

/// c and e.
fn in_parameter(amount: &Expr, k: &str) -> Option<(i64, i64)> {
    let form = Linear::of(amount).filter(|form| form.terms.keys().all(|name| name == k))?;
    Some((
        i8::try_from(form.coefficient(k)).ok()?.into(),
        i16::try_from(form.constant).ok()?.into(),
    ))
}

impl Class {
    /// How many rows are compared, and W.
    pub fn extent(&self, amounts: &LinearTakes) -> (usize, usize) {
        let (above, margin) = amounts.reach();
        (
            usize::from(self.row) + above + usize::from(self.slope) + 2,
            margin.max(self.offset.unsigned_abs().into()),
        )
    }
}

impl Theorem for PumpingProof {
    type Model = Pumped;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Pumped, Rejection> {
        let amounts = LinearTakes::of(game).ok_or_else(uncovered)?;
        require(
            self.of == Subject::Outcomes || game.has_values(),
            "the game has no nim-values",
        )?;
        let mut held = 0;
        // The table must repeat for as long as the largest amount, or for `window` heaps.
        let mut sheet = |k: u16, cycle: Cycle, window: u64, heaps: u64| {
            let takes = amounts.at(k).ok_or(Rejection::Measure)?;
            let window = takes
                .iter()
                .flatten()
                .fold(window, |most, &amount| most.max(amount as u64));
            let heaps = heaps.max(cycle.end() + window);
            held += heaps;
            meter.room(held, 1)?;
            meter.spend(heaps * (4 + takes.concat().len() as u64))?;
            let (mut table, from, later) =
                (Vec::new(), cycle.preperiod as usize, cycle.end() as usize);
            amounts.extend(&takes, self.of, &mut table, heaps as usize);
            let repeats = table[from..][..window as usize] == table[later..][..window as usize];
            require(cycle.period >= 1 && repeats, "the period does not hold")
                .map(|()| Sheet { cycle, table })
        };
        let mut model = Pumped {
            of: self.of,
            classes: Vec::new(),
            singles: Default::default(),
        };
        for &Single {
            k,
            period,
            preperiod,
        } in &self.singles
        {
            model.singles.insert(
                k,
                sheet(
                    k,
                    Cycle {
                        period: period.into(),
                        preperiod: preperiod.into(),
                    },
                    0,
                    0,
                )?,
            );
        }
        for class in &self.classes {
            let ([k, q, x], (rows, margin)) = (
                [class.k, class.step, class.column].map(usize::from),
                class.extent(&amounts),
            );
            require(
                q >= 1 && margin <= x && x + q <= k,
                "the columns to repeat do not fit in a row",
            )?;
            let heaps = |rows: usize| rows as u64 * u64::from(class.k);
            let period = heaps(class.slope.into()).saturating_add_signed(class.offset.into());
            let cycle = Cycle {
                period,
                preperiod: heaps(class.row.into()),
            };
            let sheet = sheet(class.k, cycle, heaps(amounts.reach().0 + 1), heaps(rows))?;
            let repeats = |row: &[u8]| row[x - margin..x] == row[x + q - margin..x + q];
            require(
                sheet.table.chunks(k).take(rows).all(repeats),
                "the columns do not repeat",
            )?;
            model.classes.push((*class, sheet));
        }
        self.cover(game, &model, meter).map(|()| model)
    }
}

impl PumpingProof {
    /// From the largest first k on, whether a class holds k depends only on k modulo all the steps.
    fn cover(&self, game: &HeapRules, model: &Pumped, meter: &Meter) -> Result<(), Rejection> {
        let start = u64::from(self.classes.iter().map(|class| class.k).max().unwrap_or(0));
        let mut round = Int::ONE;
        for class in &self.classes {
            round = int::lcm(&round, &class.step.into());
            require(
                round <= MAX_COVER.into(),
                "the classes have too long a common period",
            )?;
        }
        let cost = 4 * self.classes.len() as u64
            + game.domain.as_ref().map_or(1, |domain| 100 * domain.cost());
        for k in (0..).take_while(|&k| Int::from(k) < &round + start) {
            meter.spend(cost)?;
            let own = |expr: &Expr| matches!(expr, Expr::Name(_)).then(|| Int::from(k));
            let is_excluded = || {
                game.domain
                    .as_ref()
                    .is_some_and(|domain| value::holds(domain, &own) == Ok(false))
            };
            let is_single = || u16::try_from(k).is_ok_and(|k| model.singles.contains_key(&k));
            if model.class_of(&k.into()).is_none()
                && (k >= start || !(is_single() || is_excluded()))
            {
                return Err(Rejection::Induction(vec![Int::ZERO, k.into()]));
            }
        }
        Ok(())
    }
}
