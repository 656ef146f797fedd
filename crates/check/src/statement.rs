//! Says in words what was verified.

use crate::automata::{Dfa, Digits};
use crate::certificate::{Claim, Definition, Function, Quantity};
use crate::game::list;
use crate::game::tree::{Cond, Expr, Item, Op, Side};
use crate::int::Int;
use crate::periodic::Cycle;
use crate::{Automatic, Model, Range, Verified};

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
        let names =
            self.game().coordinates.iter().map(|coordinate| coordinate.name.as_str()).collect::<Vec<_>>().join(", ");
        match (&self.certificate().claim, self.model()) {
            (Claim::Losing { mover, when, with }, _) => {
                format!("{} loses exactly when {}{}.", self.mover(*mover), words(when), defined(with))
            }
            (Claim::Value { is, as_place: false, with }, _) => {
                format!("The nim-value is G({names}) = {is}{}.", defined(with))
            }
            (Claim::Value { is, with, .. }, model) => {
                let base = if let Model::Automatic(model) = model { model.digits.radix() } else { 2 };
                format!("The nim-value G({names}) is given by {base}^G = {is}{}.", defined(with))
            }
            (Claim::Periodic { of, .. } | Claim::Described { of }, Model::Range(range)) => {
                self.range_statement(range, *of)
            }
            (Claim::Described { of }, Model::Automatic(model)) => self.automaton_statement(model, *of, &names),
            (Claim::Periodic { of, .. } | Claim::Described { of }, _) => self.periodic_statement(*of),
        }
    }

    /// For a periodic model, or a claim of a period.
    pub fn periodic_statement(&self, of: Quantity) -> String {
        let small = |x: &Int| x.try_into().unwrap_or(u64::MAX);
        let (cycle, saltus) = match (self.model(), &self.certificate().claim) {
            (Model::Periodic(model), _) => (model.least(of).unwrap_or(model.cycle()), Int::ZERO),
            (_, Claim::Periodic { period, preperiod, saltus, .. }) => {
                (Cycle { period: small(period), preperiod: small(preperiod) }, saltus.clone())
            }
            _ => return self.statement(),
        };
        let heap = &self.game().coordinates[0].name;
        let sentence = |&side: &Side| {
            Some(format!("{} {}.", self.mover(side), losses(&|n| self.loses(&[n.into()], side), cycle, heap)?))
        };
        let (what, detail) = match of {
            Quantity::Outcomes => (
                "outcomes",
                self.game().sides().iter().map(sentence).collect::<Option<Vec<_>>>().map(|all| all.join(" ")),
            ),
            Quantity::Values => ("nim-values", Some(values(&|n| self.value(&[n.into()]), cycle, &saltus, heap))),
        };
        detail.unwrap_or(format!(
            "The {what} repeat with least period {} from heap {} on.",
            cycle.period, cycle.preperiod
        ))
    }

    fn range_statement(&self, range: &Range, of: Quantity) -> String {
        let (heap, Range { least, most }) = (Expr::name(&self.game().coordinates[0].name), range);
        let remainder = heap.op(Op::Mod, range.period());
        let (remainder, single) = (spoken(&remainder), *least == Expr::int(1));
        let block = if single { remainder.clone() } else { format!("({remainder})/{}, rounded down,", operand(least)) };
        let fact = match (of, self.game().misere) {
            (Quantity::Values, _) => format!("he nim-value is {}.", block.trim_end_matches(',')),
            (_, false) if single => format!("he player to move loses exactly when {remainder} is 0."),
            (_, false) => format!("he player to move loses exactly when {remainder} < {least}."),
            (_, true) => format!("he player to move loses exactly when {block} is 1."),
        };
        let middle = if least == most || *least == Expr::int(1) { String::new() } else { format!("{least} <= ") };
        if range.constants().is_some() {
            format!("T{fact}")
        } else {
            format!("For all whole numbers with 1 <= {middle}{most}, t{fact}")
        }
    }

    fn automaton_statement(&self, model: &Automatic, of: Quantity, names: &str) -> String {
        let reading = |numbers: &str, set: &Dfa| {
            format!("this automaton accepts {numbers}, read in {}, highest digit first.{}", model.digits, table(set))
        };
        match (&model.values, of) {
            (Some((values, as_place)), Quantity::Values) => {
                let value = if *as_place { "a 1 followed by G zeros" } else { "G" };
                format!("The nim-value is G exactly when {}", reading(&format!("{names} and {value}"), values))
            }
            _ => {
                let sentence = |(&side, set): (&Side, &Dfa)| {
                    format!("{} loses exactly when {}", self.mover(side), reading(names, set))
                };
                self.game().sides().iter().zip(&model.losing).map(sentence).collect::<Vec<_>>().join("\n")
            }
        }
    }

    fn mover(&self, side: Side) -> String {
        if self.game().partizan { format!("{side}, moving first,") } else { "The player to move".into() }
    }
}

fn table(set: &Dfa) -> String {
    let live = |state: &u32| Some(*state) != set.dead();
    let name = |state: u32| state - u32::from(set.dead().is_some_and(|dead| dead < state));
    let row = |state: u32| {
        let digits =
            |letter| (0..set.tracks().len()).map(|index| set.digit(letter, index).to_string()).collect::<String>();
        let moves = set.row(state).iter().enumerate().filter(|(_, next)| live(next));
        let moves: Vec<String> =
            moves.map(|(letter, next)| format!("on {} to s{}", digits(letter), name(*next))).collect();
        let moves = if moves.is_empty() { "no step".into() } else { moves.join(", ") };
        format!("\ns{}{}: {moves}", name(state), if set.accepts_in(state) { " (accepts)" } else { "" })
    };
    if set.states() * set.letters() > 2 * LISTED {
        return format!(" It has {} states, and follows from the certificate.", set.states());
    }
    (0..set.states() as u32)
        .filter(live)
        .map(row)
        .fold(" It starts in s0, and rejects where no step is listed.".into(), |text: String, row| text + &row)
}

/// A condition, with residues and named sets in words.
fn words(cond: &Cond) -> String {
    let part = |cond: &Cond| {
        if matches!(cond, Cond::And(_) | Cond::Or(_)) { format!("({})", words(cond)) } else { words(cond) }
    };
    let member = |item: &Item| match item {
        Item::Fibonacci => "a Fibonacci number".into(),
        Item::Powers(base) => format!("a power of {base}"),
        Item::Value(value) => value.to_string(),
        other => format!("in {other}"),
    };
    match cond {
        Cond::In(expr, set) => format!("{} is {}", spoken(expr), list(set.iter().map(member), "or")),
        Cond::And(parts) => parts.iter().map(part).collect::<Vec<_>>().join(", and "),
        Cond::Or(parts) => parts.iter().map(part).collect::<Vec<_>>().join(", or "),
        Cond::Compare(first, rest) => rest.iter().fold(spoken(first), |text, (relation, expr)| {
            format!("{text} {} {}", relation.to_string().replace("==", "="), spoken(expr))
        }),
        Cond::Not(_) => cond.to_string(),
    }
}

/// Readers disagree on how tightly "mod" binds, so it is used only where it is the last operation.
fn spoken(expr: &Expr) -> String {
    if let Expr::Binary(Op::Mod, a, b) = expr { format!("{} mod {}", operand(a), operand(b)) } else { expr.to_string() }
}

fn operand(expr: &Expr) -> String {
    if matches!(expr, Expr::Int(_) | Expr::Name(_)) { expr.to_string() } else { format!("({expr})") }
}

fn defined(with: &[Definition]) -> String {
    let meaning = |Definition { name, function, digits, of }: &Definition| {
        let of = list(of, "and");
        let value = match (function, digits) {
            (Function::LowestPlace, Digits::Base(base)) => {
                format!("the largest power of {base} that divides {of} (0 for 0)")
            }
            (Function::HighestPlace, Digits::Base(base)) => format!("the largest power of {base} up to {of} (0 for 0)"),
            (Function::LowestPlace, _) => {
                format!("the smallest term of {of} as a sum of non-adjacent Fibonacci numbers (0 for 0)")
            }
            (Function::HighestPlace, _) => format!("the largest Fibonacci number up to {of} (0 for 0)"),
            (Function::DigitParity, _) => format!("the sum of the digits of {of} in {digits}, mod 2"),
            (Function::Columns(modulus), _) => format!(
                "the number that has a 1 in each place where the digits of {of} in {digits} do not add up to a multiple of {modulus}"
            ),
            (Function::Golden, _) => format!("the golden ratio times ({of}), rounded down"),
        };
        format!("{name} is {value}")
    };
    if with.is_empty() { String::new() } else { format!(", where {}", list(with.iter().map(meaning), "and")) }
}

/// "loses exactly when …", if the lists are short.
pub fn losses(loses: &dyn Fn(u64) -> Option<bool>, cycle: Cycle, heap: &str) -> Option<String> {
    loses(0)?;
    let loses = |n: u64| loses(n) == Some(true);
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

/// A sentence on nim-values that repeat, or that gain the saltus in each period.
pub fn values(
    value: &dyn Fn(u64) -> Option<Int>,
    Cycle { period, preperiod }: Cycle,
    saltus: &Int,
    heap: &str,
) -> String {
    let listed = |from: u64, count: u64| {
        let values = (count <= LISTED as u64).then(|| (from..from + count).map(|n| Some(value(n)?.to_string())));
        Some(values?.collect::<Option<Vec<_>>>()?.join(", "))
    };
    if !saltus.is_zero() {
        let first = listed(0, preperiod + period).map_or(String::new(), |first| format!(" The values start {first}."));
        let from = if preperiod > 0 { format!(" from heap {preperiod} on") } else { String::new() };
        return match (period, preperiod, saltus.is_one()) {
            (1, 0, true) if value(0) == Some(Int::ZERO) => format!("The nim-value is G({heap}) = {heap}."),
            _ => format!("The nim-values have G({heap}+{period}) = G({heap})+{saltus}{from}.{first}"),
        };
    }
    let Some(block) = listed(preperiod.next_multiple_of(period), period) else {
        return format!("The nim-values repeat with least period {period} from heap {preperiod} on.");
    };
    let rule = match period {
        1 => format!("nim-value is {block}"),
        2 => format!("nim-values are {block} for {heap} mod 2 = 0, 1"),
        _ => format!("nim-values are {block} for {heap} mod {period} = 0 to {}", period - 1),
    };
    match listed(0, preperiod) {
        _ if preperiod == 0 => format!("The {rule}."),
        Some(early) => format!("From heap {preperiod} on, the {rule}. The table starts {early}."),
        None => format!("From heap {preperiod} on, the {rule}."),
    }
}
