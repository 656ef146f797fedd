//! The functions that answer for a heap by a theorem, or by a conjecture.

use super::body::{Body, Prelude};
use super::entry::{Callee, Gives, Passed, signature};
use crate::export::lookup::Lookup;
use crate::pattern::conjecture::Branch;
use lastmove_check::models::law::{Doctrine, Law, Piece, REMAINDER, Regime};
use lastmove_check::{Automaton, Cond, Cycle, Digits, Expr, Int, Normal, Op, Relation, Side, Subject};

impl Body<'_> {
    fn pieces(&mut self, pieces: &[Piece]) {
        for (at, Piece { when, is }) in pieces.iter().enumerate() {
            let value = self.term(is);
            match when.as_ref().filter(|_| at + 1 < pieces.len()) {
                Some(when) => {
                    let test = self.test(when);
                    self.when(&test, &format!("return {value}"));
                }
                None => return self.give(value),
            }
        }
        self.give("0");
    }

    /// `write` gives the result under a law, in which the remainder has its name.
    fn by_cases(&mut self, regimes: &[Regime], heap: &str, write: impl Fn(&mut Body, &Law, &[Expr; 1])) {
        for (at, Regime { when, law }) in regimes.iter().enumerate() {
            let depth = self.depth();
            if let Some(when) = when.as_ref().filter(|_| at + 1 < regimes.len()) {
                let test = self.test(when);
                self.open_if(&test);
            }
            let name = if law.period.is_some() { REMAINDER } else { heap };
            if law.period.is_some() {
                let remainder = self.operand(&law.remainder(heap));
                self.declare(REMAINDER, &remainder.text, remainder.range);
            }
            write(self, law, &[Expr::name(name)]);
            self.close_to(depth);
        }
    }

    /// The heap up to the end of the first period that behaves as this one does.
    pub fn reduced(&self, heap: Expr, Cycle { period, preperiod }: Cycle) -> Expr {
        let (period, start) = (Expr::int(period), Expr::int(preperiod));
        match preperiod {
            0 => heap.op(Op::Mod, period),
            _ => {
                let late = heap.clone().op(Op::Max, start.clone()).op(Op::Sub, start.clone()).op(Op::Mod, period);
                heap.op(Op::Min, start.op(Op::Add, late))
            }
        }
    }

    fn cyclic(&mut self, heap: Expr, cycle: Cycle, column: &[Int], saltus: &Int) {
        let place = self.term(&self.reduced(heap.clone(), cycle));
        let entry = self.index(&self.prelude.array("TABLE", column.into()), &place);
        let start = Expr::int(cycle.preperiod);
        let late = if cycle.preperiod == 0 { heap } else { heap.op(Op::Max, start.clone()).op(Op::Sub, start) };
        let gain = late.op(Op::Div, Expr::int(cycle.period)).op(Op::Mul, Expr::Int(saltus.clone()));
        let sum = if saltus.is_zero() { entry } else { format!("{entry} + {}", self.term(&gain)) };
        let largest_gain = self.range(&gain).size().unwrap_or_default();
        self.prelude.widen(largest_gain + column.iter().max().cloned().unwrap_or_default());
        self.give(sum);
    }

    /// The largest that one of these names can be. In C++ and Rust each has a bound, and Python needs none.
    fn largest(&self, names: &[&str]) -> Int {
        names.iter().filter_map(|name| self.ranges[*name].size()).max().unwrap_or_default()
    }

    /// The arguments of the helpers that run an automaton.
    fn automaton(&mut self, names: &[&str], digits: Digits, automaton: &Automaton) -> Vec<String> {
        let numbers = Vec::from_iter(names.iter().map(|name| self.name(name)));
        // The places go two or three beyond the largest number.
        self.prelude.widen(self.largest(names) * digits.radix());
        let table = |name, entries: Vec<Int>| self.lent(&self.prelude.array(name, entries), false);
        let next = table("NEXT", automaton.next.concat().into_iter().map(Int::from).collect());
        let accepts = table("ACCEPTS", automaton.accepting.iter().copied().map(Int::from).collect());
        let base = if let Digits::Base(base) = digits { base } else { 0 };
        vec![self.lent(&self.list(&numbers), false), base.to_string(), next, accepts]
    }

    fn sheets(&mut self, names: &[&str], sheets: &[([i64; 6], Vec<u8>)], of: Subject, side: Side) {
        let mut start = 0;
        let row = |(class, table): &([i64; 6], Vec<u8>)| {
            start += table.len();
            class.map(Int::from).into_iter().chain([(start - table.len()).into()])
        };
        let classes = self.prelude.array("CLASSES", sheets.iter().flat_map(row).collect());
        let entry = |&entry: &u8| Int::from(if of == Subject::Values { entry } else { entry >> side as u8 & 1 });
        let tables =
            self.prelude.array("TABLES", sheets.iter().flat_map(|(_, table)| table.iter().map(entry)).collect());
        let rows = sheets.iter().map(|(class, _)| class[3] + class[4] + 2).max().unwrap_or(1);
        // The helper divides before it multiplies, so it stays within the heap, or within one period past its start.
        self.prelude.widen(self.largest(&names[..2]) * 2 + rows);
        let [heap, k] = [names[0], names[1]].map(|name| self.name(name));
        let place = self.helper("pumped_place", &[&heap, &k, &self.lent(&classes, false)]);
        self.give(self.index(&tables, &place));
    }

    fn recurrence(&mut self, heap: &str, cases: &[Branch], start: &[u32]) {
        let (n, count) = (self.name(heap), cases.len());
        let list = |name, numbers: Vec<Int>, place: &str| self.index(&self.prelude.array(name, numbers), place);
        let column = |name, own: fn(&Branch) -> i64| {
            list(name, cases.iter().map(|case| own(case).into()).collect(), &format!("{n} % {count}"))
        };
        let first = list("START", start.iter().copied().map(Int::from).collect(), &n);
        let (times, slope, plus) =
            (column("TIMES", |own| own.times), column("SLOPE", |own| own.slope), column("PLUS", |own| own.plus));
        let part = format!("{n} {} {count}", self.pick(["/", "//", "/"]));
        // Each step at least halves the heap, and at most doubles what follows.
        let steps = if cases.iter().any(|case| case.times > 1) { 64 } else { 2 };
        self.prelude.widen(self.largest(&[heap]) * steps * cases.iter().map(|case| case.slope + 1).max().unwrap_or(1));
        self.when(&format!("{n} < {count}"), &format!("return {first}"));
        self.give(format!("{times} * value({part}) + {slope} * ({part}) + {plus}"));
    }

    fn look_up(&mut self, game: &Normal, lookup: &Lookup, of: Subject, side: Side) {
        let names = Vec::from_iter(game.names().into_iter().chain(game.open.iter().map(String::as_str)));
        let heap = names[0];
        match lookup {
            Lookup::Formulas(regimes) => {
                self.by_cases(regimes, heap, |body, law, remainder| match &law.doctrine {
                    Doctrine::Values(pieces) => body.pieces(&with_remainder(pieces, remainder)),
                    Doctrine::Losing(conds) => {
                        let test =
                            body.test(&conds[(side as usize).min(conds.len() - 1)].substitute(&[REMAINDER], remainder));
                        body.give(test);
                    }
                });
            }
            Lookup::Power(power, base) => {
                let power = self.term(power);
                self.give(self.helper("exponent", &[&power, &base.to_string()]));
            }
            Lookup::Cyclic(cycle, columns, saltus) => {
                self.cyclic(Expr::name(heap), *cycle, &columns[side as usize], saltus)
            }
            Lookup::Losses(digits, sets) => {
                let arguments = self.automaton(&names, *digits, &sets[side as usize]);
                self.give(self.helper("accepts", &Vec::from_iter(arguments.iter().map(String::as_str))));
            }
            Lookup::Relation(digits, relation, as_place) => {
                let arguments = self.automaton(&names, *digits, relation);
                self.prelude.widen(self.prelude.widest.clone().into_inner() * digits.radix().pow(2));
                let arguments = Vec::from_iter(arguments.iter().map(String::as_str).chain([self.truth(*as_place)]));
                self.give(self.helper("completion", &arguments));
            }
            Lookup::Sheets(sheets) => self.sheets(&names, sheets, of, side),
            Lookup::Recurrence(cases, start) => self.recurrence(heap, cases, start),
            Lookup::PrimeFactors { repeats, plus } => {
                let n = self.name(heap);
                self.prelude.widen(self.largest(&[heap]) * 3);
                self.when(&format!("{n} == 0"), "return 0");
                self.give(format!("{plus} + {}", self.helper("factor_count", &[&n, self.truth(*repeats)])));
            }
            Lookup::Unlisted(_) => unreachable!("such a table is computed"),
        }
    }
}

fn with_remainder(pieces: &[Piece], remainder: &[Expr; 1]) -> Vec<Piece> {
    let piece = |Piece { when, is }: &Piece| Piece {
        when: when.as_ref().map(|when| when.substitute(&[REMAINDER], remainder)),
        is: is.substitute(&[REMAINDER], remainder),
    };
    pieces.iter().map(piece).collect()
}

/// The theorem about the game in which some parameters are 0. That for all values starts at 1.
pub struct ZeroCase {
    pub zeros: Vec<String>,
    pub game: Normal,
    pub lookup: Lookup,
}

impl ZeroCase {
    pub fn condition(&self) -> Cond {
        let is_zero = |name: &String| Expr::name(name).is(Relation::Eq, Expr::int(0));
        Cond::all(self.zeros.iter().map(is_zero)).expect("some parameter is 0")
    }
}

fn gives(lookup: &Lookup, of: Subject) -> Gives {
    match lookup {
        _ if of == Subject::Values => Gives::Value,
        Lookup::Formulas(_) | Lookup::Losses(..) => Gives::Truth,
        _ => Gives::Outcome,
    }
}

/// Ends a body with the lookup. Gives its function, whose name ends in `suffix`, and that name with what a call passes.
fn function(
    mut body: Body,
    game: &Normal,
    lookup: &Lookup,
    of: Subject,
    side: Side,
    suffix: &str,
) -> (String, (String, Vec<Passed>)) {
    body.look_up(game, lookup, of, side);
    let (prefix, who) = match game.partizan {
        true => (format!("{side}_").to_lowercase(), format!("{side}, moving first,")),
        false => (String::new(), "the player to move".into()),
    };
    let (name, remark, result) = match gives(lookup, of) {
        Gives::Truth => ("loses", format!("Whether {who} loses."), "bool"),
        Gives::Outcome => ("outcome", format!("0 if {who} loses, and else 1."), "Number"),
        Gives::Value => ("value", "The nim-value of a heap.".into(), "Number"),
    };
    let name = format!("{prefix}{name}{suffix}");
    let (parameters, passed) = signature(&body, game, false);
    (body.function(&remark, &name, &parameters, result), (name, passed))
}

/// The text of a function for each of these sides, after those that it calls. A call for another side goes to the first.
/// Of the cases, the first that applies is used.
pub fn functions(
    prelude: &Prelude,
    game: &Normal,
    lookup: &Lookup,
    zero_cases: &[ZeroCase],
    of: Subject,
    sides: &[Side],
) -> (Vec<String>, Callee) {
    let mut texts = Vec::new();
    let mut callee = Callee { functions: Vec::new(), gives: gives(lookup, of) };
    for &side in sides {
        let mut body = Body::of_theorem(prelude);
        for case in zero_cases {
            let suffix = format!("_with_zero_{}", case.zeros.join("_and_"));
            let (text, call) = function(Body::of_theorem(prelude), &case.game, &case.lookup, of, side, &suffix);
            texts.push(text);
            let special = Callee { functions: vec![call], gives: gives(&case.lookup, of) };
            let result = match callee.gives {
                Gives::Value => special.call(&mut body, &game.here(), side),
                Gives::Truth => special.decides(&mut body, &game.here(), side, false),
                Gives::Outcome => {
                    let loses = special.decides(&mut body, &game.here(), side, false);
                    body.choice(&loses, "0", "1")
                }
            };
            let applies = body.test(&case.condition());
            body.when(&applies, &format!("return {result}"));
        }
        let (text, call) = function(body, game, lookup, of, side, "");
        texts.push(text);
        callee.functions.push(call);
    }
    (texts, callee)
}

/// The function that gives the least amount that wins, from pieces for each case.
pub fn advice(prelude: &Prelude, game: &Normal, regimes: &[Regime], side: Side) -> (String, Callee) {
    let mut body = Body::of_theorem(prelude);
    body.by_cases(regimes, game.names()[0], |body, law, remainder| {
        body.pieces(&with_remainder(&law.strategy[side as usize], remainder))
    });
    let (parameters, passed) = signature(&body, game, false);
    let text = body.function("The least amount that wins, where one does.", "least_amount", &parameters, "Number");
    (text, Callee { functions: vec![("least_amount".into(), passed)], gives: Gives::Value })
}
