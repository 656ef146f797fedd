//! Says how outcomes or nim-values repeat: in English, and in the rule language.

use crate::cycle::Cycle;
use crate::english::{LISTED, Math, runs};
use crate::game::{Cond, Expr, Function, Item, Op, Outcome, Relation, list};
use crate::int::Int;

/// The losing heaps of a periodic game.
pub struct Losses {
    pub cycle: Cycle,
    /// Those below the preperiod.
    pub early: Vec<u64>,
    /// The remainders of the others.
    pub residues: Vec<u64>,
}

impl Losses {
    /// `None` if the lists are long, or `outcome` cannot say.
    pub fn new(outcome: &dyn Fn(u64) -> Option<Outcome>, cycle: Cycle) -> Option<Losses> {
        outcome(0)?;
        let loses = |n: u64| outcome(n) == Some(Outcome::Lost);
        let cycle @ Cycle { period, preperiod } = cycle.least(loses);
        let losing = |count: u64, shift: u64| {
            let found: Vec<u64> = (0..count)
                .filter(|&n| loses(n + shift))
                .take(1 << 16)
                .collect();
            (found.len() < 1 << 16 && found.chunk_by(|a, b| a + 1 == *b).count() <= LISTED / 2)
                .then_some(found)
        };
        Some(Losses {
            cycle,
            early: losing(preperiod, 0)?,
            residues: losing(period, preperiod.next_multiple_of(period))?,
        })
    }

    pub fn condition(&self, heap: &Expr) -> Cond {
        let Cycle { period, preperiod } = self.cycle;
        let among = |expr: Expr, numbers: &[u64]| {
            let items = numbers
                .chunk_by(|a, b| a + 1 == *b)
                .flat_map(|run| match *run {
                    [first, _, _, .., last] => {
                        vec![Item::Range(Expr::int(first), Some(Expr::int(last)))]
                    }
                    _ => run
                        .iter()
                        .map(|&number| Item::Value(Expr::int(number)))
                        .collect(),
                });
            if let [only] = *numbers {
                expr.is(Relation::Eq, Expr::int(only))
            } else {
                Cond::In(expr, items.collect())
            }
        };
        let from = heap.clone().is(Relation::Ge, Expr::int(preperiod));
        let class = among(heap.clone().op(Op::Mod, Expr::int(period)), &self.residues);
        let late = match (period, preperiod) {
            (1, _) => from,
            (_, 0) => class,
            _ => Cond::And(vec![from, class]),
        };
        match (self.early.is_empty(), self.residues.is_empty()) {
            (true, true) => heap.clone().is(Relation::Lt, Expr::int(0)),
            (true, false) => late,
            (false, true) => among(heap.clone(), &self.early),
            (false, false) => Cond::Or(vec![among(heap.clone(), &self.early), late]),
        }
    }

    /// "loses exactly when …"
    pub fn words(&self, heap: &str, math: Math) -> String {
        let (
            Losses {
                cycle: Cycle { period, preperiod },
                early,
                residues,
            },
            n,
        ) = (self, math(heap.into()));
        let mut cases =
            Vec::from_iter((!early.is_empty()).then(|| format!("{n} is {}", runs(early, "or"))));
        if !residues.is_empty() {
            let from = (*preperiod > 0).then(|| format!("{n} is at least {preperiod}"));
            let class = (*period > 1).then(|| {
                format!(
                    "{} is {}",
                    math(format!("{heap} mod {period}")),
                    runs(residues, "or")
                )
            });
            cases.push(list(from.into_iter().chain(class), "and"));
        }
        match &cases.join(", or when ")[..] {
            _ if cases.is_empty() => "never loses".into(),
            "" => "always loses".into(),
            cases => format!("loses exactly when {cases}"),
        }
    }
}

/// Nim-values that repeat, or that gain the saltus in each period.
pub struct Repeating<'a> {
    pub value: &'a dyn Fn(u64) -> Option<Int>,
    pub cycle: Cycle,
    pub saltus: &'a Int,
}

impl Repeating<'_> {
    /// With a short period, a `pick` from their table.
    pub fn expr(&self, heap: Expr) -> Option<Expr> {
        let Repeating {
            value,
            cycle,
            saltus,
        } = *self;
        let (period, preperiod) = (Expr::int(cycle.period), Expr::int(cycle.preperiod));
        let (index, late) = if cycle.preperiod == 0 {
            (heap.clone().op(Op::Mod, period.clone()), heap)
        } else {
            let late = heap.clone().op(Op::Sub, preperiod.clone());
            let index = heap.op(
                Op::Min,
                preperiod.op(Op::Add, late.clone().op(Op::Mod, period.clone())),
            );
            (index, late.op(Op::Max, Expr::int(0)))
        };
        let entries = (0..cycle.end()).map(|n| {
            value(n)
                .filter(|_| cycle.end() <= LISTED as u64)
                .map(Expr::Int)
        });
        let entry = Expr::Call(
            Function::Pick,
            [Some(index)]
                .into_iter()
                .chain(entries)
                .collect::<Option<_>>()?,
        );
        Some(match (cycle.end(), saltus.is_zero()) {
            (_, true) => entry,
            (1, _) if saltus.is_one() && value(0)?.is_zero() => late,
            _ => entry.op(
                Op::Add,
                late.op(Op::Div, period)
                    .op(Op::Mul, Expr::Int(saltus.clone())),
            ),
        })
    }

    pub fn words(&self, heap: &str, math: Math) -> String {
        let Repeating {
            value,
            cycle: Cycle { period, preperiod },
            saltus,
        } = *self;
        let listed = |from: u64, count: u64| {
            let values = (count <= LISTED as u64)
                .then(|| (from..from + count).map(|n| Some(value(n)?.to_string())));
            Some(values?.collect::<Option<Vec<_>>>()?.join(", "))
        };
        if !saltus.is_zero() {
            let first = listed(0, preperiod + period)
                .map_or(String::new(), |first| format!(" The values start {first}."));
            let from = if preperiod > 0 {
                format!(" from heap {preperiod} on")
            } else {
                String::new()
            };
            return match (period, preperiod, saltus.is_one()) {
                (1, 0, true) if value(0) == Some(Int::ZERO) => {
                    format!("The nim-value is G({heap}) = {heap}.")
                }
                _ => format!(
                    "The nim-values have G({heap}+{period}) = G({heap})+{saltus}{from}.{first}"
                ),
            };
        }
        let Some(block) = listed(preperiod.next_multiple_of(period), period) else {
            return format!(
                "The nim-values repeat with least period {period} from heap {preperiod} on."
            );
        };
        let residue = math(format!("{heap} mod {period}"));
        let rule = match period {
            1 => format!("nim-value is {block}"),
            2 => format!("nim-values are {block} for {residue} = 0, 1"),
            _ => format!("nim-values are {block} for {residue} = 0 to {}", period - 1),
        };
        match listed(0, preperiod) {
            _ if preperiod == 0 => format!("The {rule}."),
            Some(early) => {
                format!("From heap {preperiod} on, the {rule}. The table starts {early}.")
            }
            None => format!("From heap {preperiod} on, the {rule}."),
        }
    }
}
