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
//! A k that no such class holds is in a class with [drifting stripes](super::drift), or has a period of its own.

use super::Theorem;
use super::drift::Drift;
use super::linear_takes::LinearTakes;
use crate::claim::Subject;
use crate::cycle::Cycle;
use crate::game::{HeapRules, value};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::pumped::{Class, MemberTable, Pumped};
use serde::{Deserialize, Serialize};

/// Each k of one common period of the classes is gone through, to see that it is covered. So that period is bounded.
const MAX_COVER: u64 = 1 << 22;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PumpingProof {
    pub of: Subject,
    pub classes: Vec<Class>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drifts: Vec<Drift>,
    pub singles: Vec<Single>,
}

/// A k that no class holds, with the cycle of its table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Single {
    pub k: u16,
    pub period: u32,
    pub preperiod: u32,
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

/// Makes the tables that a proof names, and checks the premises on them.
struct Tables<'a> {
    amounts: &'a LinearTakes,
    of: Subject,
    meter: &'a Meter<'a>,
    /// The entries of all the tables so far.
    held: u64,
}

impl Tables<'_> {
    /// The table of one k, of at least `heaps` heaps. It must repeat for as long as the largest amount, and for `window` heaps.
    fn repeating(
        &mut self,
        k: u16,
        cycle: Cycle,
        window: u64,
        heaps: u64,
    ) -> Result<MemberTable, Rejection> {
        let takes = self.amounts.at(k).ok_or(Rejection::Measure)?;
        let window = takes
            .iter()
            .flatten()
            .fold(window, |most, &amount| most.max(amount as u64));
        let heaps = heaps.max(cycle.end() + window);
        self.held += heaps;
        self.meter.room(self.held, 1)?;
        self.meter
            .spend(heaps * (4 + takes.concat().len() as u64))?;
        let mut table = Vec::new();
        self.amounts
            .extend(&takes, self.of, &mut table, heaps as usize);
        let window_at = |heap: u64| &table[heap as usize..][..window as usize];
        let repeats = window_at(cycle.preperiod) == window_at(cycle.end());
        require(cycle.period >= 1 && repeats, "the period does not hold")?;
        Ok(MemberTable { cycle, table })
    }

    /// The table of a class's first k, if it has the class's period and its columns repeat.
    fn of_class(&mut self, class: &Class) -> Result<MemberTable, Rejection> {
        let [k, q, x] = [class.k, class.step, class.column].map(usize::from);
        let (rows, margin) = class.extent(self.amounts);
        require(
            q >= 1 && margin <= x && x + q <= k,
            "the columns to repeat do not fit in a row",
        )?;
        let heaps_in = |rows: usize| rows as u64 * u64::from(class.k);
        let cycle = Cycle {
            period: heaps_in(class.slope.into()).saturating_add_signed(class.offset.into()),
            preperiod: heaps_in(class.row.into()),
        };
        let (rows_above, _) = self.amounts.reach();
        let member = self.repeating(class.k, cycle, heaps_in(rows_above + 1), heaps_in(rows))?;
        let repeats = |row: &[u8]| row[x - margin..x] == row[x + q - margin..x + q];
        require(
            member.table.chunks(k).take(rows).all(repeats),
            "the columns do not repeat",
        )?;
        Ok(member)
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
        let mut tables = Tables {
            amounts: &amounts,
            of: self.of,
            meter,
            held: 0,
        };
        let mut model = Pumped {
            of: self.of,
            classes: Vec::new(),
            drifts: Vec::new(),
            singles: Default::default(),
        };
        for single in &self.singles {
            let cycle = Cycle {
                period: single.period.into(),
                preperiod: single.preperiod.into(),
            };
            model
                .singles
                .insert(single.k, tables.repeating(single.k, cycle, 0, 0)?);
        }
        for class in &self.classes {
            model.classes.push((*class, tables.of_class(class)?));
        }
        for drift in &self.drifts {
            model.drifts.push(drift.verify(&amounts, self.of, meter)?);
        }
        self.require_each_k_covered(game, &model, meter)?;
        Ok(model)
    }
}

/// Whether the game's domain rules this k out.
pub fn is_excluded(game: &HeapRules, k: u64) -> bool {
    game.domain
        .as_ref()
        .is_some_and(|domain| value::holds_at(domain, k) == Ok(false))
}

impl PumpingProof {
    /// The first k and the step of each class, of either kind.
    fn progressions(&self) -> impl Iterator<Item = (u16, u16)> {
        let pumped = self.classes.iter().map(|class| (class.k, class.step));
        pumped.chain(self.drifts.iter().map(|drift| (drift.k, drift.step)))
    }

    /// Whether a class of either kind holds this k.
    pub fn has_class_for(&self, k: u64) -> bool {
        self.progressions().any(|(first, step)| {
            k.checked_sub(first.into())
                .is_some_and(|beyond| beyond.is_multiple_of(step.into()))
        })
    }

    /// Each k must be in a class or, below the largest first k of a class, be a single or outside the domain. From there on,
    /// whether a class holds k depends only on k modulo all the steps.
    fn require_each_k_covered(
        &self,
        game: &HeapRules,
        model: &Pumped,
        meter: &Meter,
    ) -> Result<(), Rejection> {
        let progressions = Vec::from_iter(self.progressions());
        let start = u64::from(
            progressions
                .iter()
                .map(|&(first, _)| first)
                .max()
                .unwrap_or(0),
        );
        let mut round = Int::ONE;
        for &(_, step) in &progressions {
            round = int::lcm(&round, &step.into());
            require(
                round <= MAX_COVER.into(),
                "the classes have too long a common period",
            )?;
        }
        let cost = 4 * progressions.len() as u64
            + game.domain.as_ref().map_or(1, |domain| 100 * domain.cost());
        for k in (0..).take_while(|&k| Int::from(k) < &round + start) {
            meter.spend(cost)?;
            if self.has_class_for(k) {
                continue;
            }
            let is_single = u16::try_from(k).is_ok_and(|k| model.singles.contains_key(&k));
            if k >= start || !(is_single || is_excluded(game, k)) {
                return Err(Rejection::Induction(vec![Int::ZERO, k.into()]));
            }
        }
        Ok(())
    }
}
