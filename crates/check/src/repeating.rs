//! Says how outcomes or nim-values repeat: in English, and in the rule language.

use crate::cycle::Cycle;
use crate::english::{LISTED, Math, runs};
use crate::game::{Cond, Expr, Function, Item, Linear, Op, Outcome, Relation, list};
use crate::int::Int;

/// A list of losing heaps is given up at this length. A run is short to say however long it is, but not to hold.
const MAX_LOSSES: usize = 1 << 16;
/// A run is said with two numbers.
const MAX_RUNS: usize = LISTED / 2;

/// Up to so many remainders each get a formula for their nim-values.
const MAX_CLASSES: u64 = 8;

/// The losing heaps of a periodic game.
pub struct Losses {
    pub cycle: Cycle,
    /// Those below the preperiod.
    pub early: Vec<u64>,
    /// The remainders of the others.
    pub residues: Vec<u64>,
}

impl Losses {
    /// Lists them under their least cycle. `None` if the lists are long, or `outcome` cannot say.
    pub fn new(outcome: &dyn Fn(u64) -> Option<Outcome>, cycle: Cycle) -> Option<Losses> {
        outcome(0)?;
        let loses = |heap: u64| outcome(heap) == Some(Outcome::Lost);
        let cycle = cycle.least(loses);
        let early = short_list(cycle.preperiod, loses)?;
        let shift = cycle.preperiod.next_multiple_of(cycle.period);
        let residues = short_list(cycle.period, |residue| loses(residue + shift))?;
        Some(Losses {
            cycle,
            early,
            residues,
        })
    }

    /// The condition, in the rule language, that the heap is losing.
    pub fn condition(&self, heap: &Expr) -> Cond {
        let Cycle { period, preperiod } = self.cycle;
        let is_late = heap.clone().is(Relation::Ge, Expr::int(preperiod));
        let has_residue = among(heap.clone().op(Op::Mod, Expr::int(period)), &self.residues);
        let late_loss = match (period, preperiod) {
            (1, _) => is_late,
            (_, 0) => has_residue,
            _ => Cond::And(vec![is_late, has_residue]),
        };
        match (self.early.is_empty(), self.residues.is_empty()) {
            (true, true) => heap.clone().is(Relation::Lt, Expr::int(0)),
            (true, false) => late_loss,
            (false, true) => among(heap.clone(), &self.early),
            (false, false) => Cond::Or(vec![among(heap.clone(), &self.early), late_loss]),
        }
    }

    /// "loses exactly when …", "always loses" or "never loses".
    pub fn words(&self, heap: &str, math: Math) -> String {
        let Cycle { period, preperiod } = self.cycle;
        let name = math(heap.into());
        let mut cases = Vec::new();
        if !self.early.is_empty() {
            cases.push(format!("{name} is {}", runs(&self.early, "or")));
        }
        if !self.residues.is_empty() {
            let mut conditions = Vec::new();
            if preperiod > 0 {
                conditions.push(format!("{name} is at least {preperiod}"));
            }
            if period > 1 {
                let residue = math(format!("{heap} mod {period}"));
                conditions.push(format!("{residue} is {}", runs(&self.residues, "or")));
            }
            cases.push(list(conditions, "and"));
        }
        if cases.is_empty() {
            return "never loses".into();
        }
        match cases.join(", or when ").as_str() {
            "" => "always loses".into(),
            when => format!("loses exactly when {when}"),
        }
    }
}

/// The numbers below `end` that pass the test, unless they are too many or form too many runs.
fn short_list(end: u64, test: impl Fn(u64) -> bool) -> Option<Vec<u64>> {
    let numbers: Vec<u64> = (0..end)
        .filter(|&number| test(number))
        .take(MAX_LOSSES)
        .collect();
    if numbers.len() == MAX_LOSSES || numbers.chunk_by(|a, b| a + 1 == *b).count() > MAX_RUNS {
        return None;
    }
    Some(numbers)
}

/// The condition that the expression is one of the ascending numbers, with each run of four or more as a range.
fn among(expr: Expr, numbers: &[u64]) -> Cond {
    if let [only] = *numbers {
        return expr.is(Relation::Eq, Expr::int(only));
    }
    let mut items = Vec::new();
    for run in numbers.chunk_by(|a, b| a + 1 == *b) {
        match *run {
            [first, _, _, .., last] => {
                items.push(Item::Range(Expr::int(first), Some(Expr::int(last))))
            }
            _ => items.extend(run.iter().map(|&number| Item::Value(Expr::int(number)))),
        }
    }
    Cond::In(expr, items)
}

/// Nim-values that repeat, or that gain the saltus in each period.
pub struct Repeating<'a> {
    pub value: &'a dyn Fn(u64) -> Option<Int>,
    pub cycle: Cycle,
    pub saltus: &'a Int,
}

impl Repeating<'_> {
    /// The nim-value of the heap, as a `pick` from the table of one period and what precedes it. `None` if that is long.
    pub fn expr(&self, heap: Expr) -> Option<Expr> {
        let period = Expr::int(self.cycle.period);
        let preperiod = Expr::int(self.cycle.preperiod);
        // The heap's place in the table, and by how much the heap exceeds the preperiod.
        let (index, excess) = if self.cycle.preperiod == 0 {
            (heap.clone().op(Op::Mod, period.clone()), heap)
        } else {
            let excess = heap.clone().op(Op::Sub, preperiod.clone());
            let reduced = preperiod.op(Op::Add, excess.clone().op(Op::Mod, period.clone()));
            (heap.op(Op::Min, reduced), excess.op(Op::Max, Expr::int(0)))
        };
        let mut arguments = vec![index];
        arguments.extend(self.values(0, self.cycle.end())?.into_iter().map(Expr::Int));
        let entry = Expr::Call(Function::Pick, arguments);
        if self.saltus.is_zero() {
            return Some(entry);
        }
        if self.cycle.end() == 1 && self.saltus.is_one() && (self.value)(0)?.is_zero() {
            return Some(excess);
        }
        let gain = excess
            .op(Op::Div, period)
            .op(Op::Mul, Expr::Int(self.saltus.clone()));
        Some(entry.op(Op::Add, gain))
    }

    /// Sentences that say how the nim-values repeat, and that list them if they are few.
    pub fn words(&self, heap: &str, math: Math) -> String {
        if self.saltus.is_zero() {
            self.words_without_saltus(heap, math)
        } else {
            self.words_by_classes(heap, math)
                .unwrap_or_else(|| self.words_with_saltus(heap))
        }
    }

    /// A formula for each remainder, such as G(2k+1) = k+1. Where the heaps only trade their values, it says that.
    fn words_by_classes(&self, heap: &str, math: Math) -> Option<String> {
        let Cycle { period, preperiod } = self.cycle;
        if !(2..=MAX_CLASSES).contains(&period) || preperiod > MAX_CLASSES {
            return None;
        }
        let values = self.values(0, preperiod + period)?;
        let index = if heap == "k" { "j" } else { "k" };
        let form = |slope: &Int, constant: &Int| {
            let linear = Linear::name(index)
                .times(slope.clone())
                .plus(1, &Linear::number(constant.clone()));
            linear.expr().to_string().replace('*', "")
        };
        let class = |first: u64| form(&period.into(), &first.into());
        let for_each = format!("for each {}", math(format!("{index} ≥ 0")));
        let moved = Vec::from_iter(
            (0..preperiod + period).filter(|&size| values[size as usize] != size.into()),
        );
        if let [first, second] = moved[..]
            && first >= preperiod
            && *self.saltus == period.into()
            && [&values[first as usize], &values[second as usize]]
                == [&second.into(), &first.into()]
        {
            let [whole, first, second] =
                [format!("G({heap}) = {heap}"), class(first), class(second)].map(math);
            return Some(format!(
                "The nim-value is {whole}, except that {first} and {second} swap their values, {for_each}."
            ));
        }
        let equation = |size: u64| {
            let value = &values[size as usize];
            math(if size < preperiod {
                format!("G({size}) = {value}")
            } else {
                format!("G({}) = {}", class(size), form(self.saltus, value))
            })
        };
        Some(format!(
            "The nim-values are {}, {for_each}.",
            list((0..preperiod + period).map(equation), "and")
        ))
    }

    fn words_with_saltus(&self, heap: &str) -> String {
        let Cycle { period, preperiod } = self.cycle;
        let saltus = self.saltus;
        if period == 1 && preperiod == 0 && saltus.is_one() && (self.value)(0) == Some(Int::ZERO) {
            return format!("The nim-value is G({heap}) = {heap}.");
        }
        let mut text = format!("The nim-values have G({heap}+{period}) = G({heap})+{saltus}");
        if preperiod > 0 {
            text += &format!(" from heap {preperiod} on");
        }
        text += ".";
        if let Some(values) = self.listed(0, preperiod + period) {
            text += &format!(" The values start {values}.");
        }
        text
    }

    fn words_without_saltus(&self, heap: &str, math: Math) -> String {
        let Cycle { period, preperiod } = self.cycle;
        let Some(block) = self.listed(preperiod.next_multiple_of(period), period) else {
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
        if preperiod == 0 {
            return format!("The {rule}.");
        }
        match self.listed(0, preperiod) {
            Some(early) => {
                format!("From heap {preperiod} on, the {rule}. The table starts {early}.")
            }
            None => format!("From heap {preperiod} on, the {rule}."),
        }
    }

    /// The values of `count` heaps from `first` on. `None` if they are too many to list, or one is unknown.
    fn values(&self, first: u64, count: u64) -> Option<Vec<Int>> {
        if count > LISTED as u64 {
            return None;
        }
        (first..first + count).map(self.value).collect()
    }

    /// As [`Repeating::values`], as text with commas.
    fn listed(&self, first: u64, count: u64) -> Option<String> {
        let values = self.values(first, count)?;
        Some(Vec::from_iter(values.iter().map(Int::to_string)).join(", "))
    }
}
