//! Says in words what was verified.

use crate::certificate::{Claim, Quantity};
use crate::game::{list, tree::Side};
use crate::periodic::{Cycle, Periodic};
use crate::{Model, Verified};

/// A longer list of heaps or values is summarised.
const LISTED: usize = 40;

/// An ascending list, with each run of four or more as "3 to 9".
pub fn runs(numbers: &[u64], last_word: &str) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, _, .., last] => vec![format!("{first} to {last}")],
        short => short.iter().map(u64::to_string).collect(),
    });
    list(runs, last_word)
}

impl Verified {
    pub fn statement(&self) -> String {
        match (&self.certificate().claim, self.model()) {
            (Claim::Losing { mover, when }, _) => format!("{} loses exactly when {when}.", self.mover(*mover)),
            (Claim::Periodic { of, .. }, Model::Periodic(model)) => self.periodic_statement(model, *of),
        }
    }

    pub fn periodic_statement(&self, model: &Periodic, of: Quantity) -> String {
        let (heap, cycle) = (&self.game().coordinates[0].name, model.least(of).unwrap_or(model.cycle()));
        let sentence = |&side: &Side| Some(format!("{} {}.", self.mover(side), losses(model, cycle, side, heap)?));
        let (what, detail) = match of {
            Quantity::Outcomes => (
                "outcomes",
                self.game().sides().iter().map(sentence).collect::<Option<Vec<_>>>().map(|all| all.join(" ")),
            ),
            Quantity::Values => ("nim-values", values(model, heap)),
        };
        detail.unwrap_or(format!(
            "The {what} repeat with least period {} from heap {} on.",
            cycle.period, cycle.preperiod
        ))
    }

    fn mover(&self, side: Side) -> String {
        if self.game().partizan { format!("{side}, moving first,") } else { "The player to move".into() }
    }
}

/// "loses exactly when …", if the lists are short.
fn losses(model: &Periodic, cycle: Cycle, side: Side, heap: &str) -> Option<String> {
    if !model.has_table() {
        return None;
    }
    let loses = |n: u64| model.loses(n, side) == Some(true);
    let Cycle { period, preperiod } = cycle.least(loses);
    let losing = |heaps: std::ops::Range<u64>, shift: u64| {
        let found: Vec<u64> = heaps.filter(|&n| loses(n + shift)).take(1 << 16).collect();
        (found.len() < 1 << 16 && found.chunk_by(|a, b| a + 1 == *b).count() <= LISTED / 2).then_some(found)
    };
    let (early, residues) = (losing(0..preperiod, 0)?, losing(0..period, preperiod.next_multiple_of(period))?);
    let mut cases = Vec::new();
    cases.extend((!early.is_empty()).then(|| format!("{heap} is {}", runs(&early, "or"))));
    if !residues.is_empty() {
        let from = (preperiod > 0).then(|| format!("{heap} is at least {preperiod}"));
        let class = (period > 1).then(|| format!("{heap} mod {period} is {}", runs(&residues, "or")));
        match list(from.into_iter().chain(class), "and") {
            case if case.is_empty() => return Some("always loses".into()),
            case => cases.push(case),
        }
    }
    Some(if cases.is_empty() {
        "never loses".into()
    } else {
        format!("loses exactly when {}", cases.join(", or when "))
    })
}

fn values(model: &Periodic, heap: &str) -> Option<String> {
    let Cycle { period, preperiod } = model.cycle();
    let listed = |from: u64, count: u64| {
        let values = (count <= LISTED as u64).then(|| (from..from + count).map(|n| Some(model.value(n)?.to_string())));
        Some(values?.collect::<Option<Vec<_>>>()?.join(", "))
    };
    let block = listed(preperiod.next_multiple_of(period), period)?;
    let rule = match period {
        1 => format!("nim-value is {block}"),
        2 => format!("nim-values are {block} for {heap} mod 2 = 0, 1"),
        _ => format!("nim-values are {block} for {heap} mod {period} = 0 to {}", period - 1),
    };
    Some(match listed(0, preperiod) {
        _ if preperiod == 0 => format!("The {rule}."),
        Some(early) => format!("From heap {preperiod} on, the {rule}. Before that come {early}."),
        None => format!("From heap {preperiod} on, the {rule}."),
    })
}
