//! The functions that answer for a heap by a theorem, or by a conjecture.

use super::body::{Body, Prelude, named};
use super::callee::{Callee, Gives, Signature, used_names};
use super::tree::{Expression, Function, Type, call, choice};
use crate::export::lookup::Lookup;
use lastmove_check::models::law::{CaseLaw, Law, LawFormula, Piece, REMAINDER};
use lastmove_check::{
    Automaton, Cond, Cycle, Digits, Expr, HeapRules, Int, Op, Relation, Side, Subject,
};
use lastmove_prove::pattern::conjecture::Branch;

impl Body<'_> {
    /// Returns the value of the first piece that applies.
    fn pieces(&mut self, pieces: &[Piece]) {
        for (at, Piece { when, is }) in pieces.iter().enumerate() {
            let value = self.term(is);
            match when.as_ref().filter(|_| at + 1 < pieces.len()) {
                Some(when) => {
                    let test = self.test(when);
                    self.give_if(test, value);
                }
                None => return self.give(value),
            }
        }
        self.give(0);
    }

    /// `write` gives the result under a law, in which the remainder has its name.
    fn by_cases(
        &mut self,
        regimes: &[CaseLaw],
        heap: &str,
        write: impl Fn(&mut Body, &Law, &[Expr; 1]),
    ) {
        for (at, CaseLaw { when, law }) in regimes.iter().enumerate() {
            let depth = self.depth();
            if let Some(when) = when.as_ref().filter(|_| at + 1 < regimes.len()) {
                self.open_where(when);
            }
            let name = if law.period.is_some() {
                REMAINDER
            } else {
                heap
            };
            if law.period.is_some() {
                let remainder = self.operand(&law.remainder(heap));
                self.declare(REMAINDER, remainder.value, remainder.range);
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
                let late = heap
                    .clone()
                    .op(Op::Max, start.clone())
                    .op(Op::Sub, start.clone())
                    .op(Op::Mod, period);
                heap.op(Op::Min, start.op(Op::Add, late))
            }
        }
    }

    /// Returns the entry of the reduced heap, and the saltus for each period that was taken off.
    fn cyclic(&mut self, heap: Expr, cycle: Cycle, column: &[Int], saltus: &Int) {
        let place = self.term(&self.reduced(heap.clone(), cycle));
        let entry = self.prelude.array("TABLE", column.into()).at(place);
        let start = Expr::int(cycle.preperiod);
        let late = if cycle.preperiod == 0 {
            heap
        } else {
            heap.op(Op::Max, start.clone()).op(Op::Sub, start)
        };
        let gain = late
            .op(Op::Div, Expr::int(cycle.period))
            .op(Op::Mul, Expr::Int(saltus.clone()));
        let sum = if saltus.is_zero() {
            entry
        } else {
            entry + self.term(&gain)
        };
        let largest_gain = self.range(&gain).size().unwrap_or_default();
        self.prelude
            .widen(largest_gain + column.iter().max().cloned().unwrap_or_default());
        self.give(sum);
    }

    /// The largest that one of these names can be. In C++ and Rust each has a bound, and Python needs none.
    fn largest(&self, names: &[&str]) -> Int {
        names
            .iter()
            .filter_map(|name| self.ranges[*name].size())
            .max()
            .unwrap_or_default()
    }

    /// The arguments of the helpers that run an automaton.
    fn automaton(&self, names: &[&str], digits: Digits, automaton: &Automaton) -> Vec<Expression> {
        // The places go two or three beyond the largest number.
        self.prelude.widen(self.largest(names) * digits.radix());
        let numbers = Expression::List(names.iter().copied().map(named).collect());
        let next = self.prelude.array(
            "NEXT",
            automaton.next.concat().into_iter().map(Int::from).collect(),
        );
        let accepts = self.prelude.array(
            "ACCEPTS",
            automaton.accepting.iter().copied().map(Int::from).collect(),
        );
        let base = if let Digits::Base(base) = digits {
            base
        } else {
            0
        };
        vec![
            numbers.lent(),
            usize::from(base).into(),
            next.lent(),
            accepts.lent(),
        ]
    }

    /// Returns an entry of the pumped tables, which stand one after the other in one list.
    fn pumped(&mut self, names: &[&str], sheets: &[([i64; 6], Vec<u8>)], of: Subject, side: Side) {
        let mut classes = Vec::new();
        let mut entries = Vec::new();
        for (class, table) in sheets {
            classes.extend(class.map(Int::from));
            classes.push(entries.len().into());
            entries.extend(table.iter().map(|&entry| {
                Int::from(if of == Subject::Values {
                    entry
                } else {
                    entry >> side as u8 & 1
                })
            }));
        }
        let rows = sheets
            .iter()
            .map(|([.., rows, slope, _], _)| rows + slope + 2)
            .max()
            .unwrap_or(1);
        // The helper divides before it multiplies, so it stays within the heap, or within one period past its start.
        self.prelude.widen(self.largest(&names[..2]) * 2 + rows);
        let place = call(
            "pumped_place",
            [
                named(names[0]),
                named(names[1]),
                self.prelude.array("CLASSES", classes).lent(),
            ],
        );
        self.give(self.prelude.array("TABLES", entries).at(place));
    }

    /// Returns a multiple of the value of the heap divided by the number of branches, and a linear term.
    fn recurrence(&mut self, heap: &str, branches: &[Branch], start: &[u32]) {
        let count = branches.len();
        let first = self
            .prelude
            .array("START", start.iter().copied().map(Int::from).collect())
            .at(named(heap));
        let column = |name, entry: fn(&Branch) -> i64| {
            self.prelude
                .array(
                    name,
                    branches.iter().map(|branch| entry(branch).into()).collect(),
                )
                .at(named(heap) % count)
        };
        let part = named(heap) / count;
        let value = column("TIMES", |branch| branch.times) * call("value", [part.clone()])
            + column("SLOPE", |branch| branch.slope) * part
            + column("PLUS", |branch| branch.plus);
        // Each step at least halves the heap, and at most doubles what follows.
        let steps = if branches.iter().any(|branch| branch.times > 1) {
            64
        } else {
            2
        };
        self.prelude.widen(
            self.largest(&[heap])
                * steps
                * branches
                    .iter()
                    .map(|branch| branch.slope + 1)
                    .max()
                    .unwrap_or(1),
        );
        self.give_if(named(heap).is(Relation::Lt, count), first);
        self.give(value);
    }

    fn look_up(&mut self, game: &HeapRules, lookup: &Lookup, of: Subject, side: Side) {
        let names = Vec::from_iter(
            game.names()
                .into_iter()
                .chain(game.open.iter().map(String::as_str)),
        );
        let heap = names[0];
        match lookup {
            Lookup::Formulas(regimes) => {
                self.by_cases(regimes, heap, |body, law, remainder| match &law.doctrine {
                    LawFormula::Values(pieces) => body.pieces(&with_remainder(pieces, remainder)),
                    LawFormula::Losing(conds) => {
                        let test = body.test(
                            &conds[(side as usize).min(conds.len() - 1)]
                                .substitute(&[REMAINDER], remainder),
                        );
                        body.give(test);
                    }
                });
            }
            Lookup::Power(power, base) => {
                let power = self.term(power);
                self.give(call("exponent", [power, (*base).into()]));
            }
            Lookup::Cyclic(cycle, columns, saltus) => {
                self.cyclic(Expr::name(heap), *cycle, &columns[side as usize], saltus)
            }
            Lookup::Losses(digits, sets) => {
                let arguments = self.automaton(&names, *digits, &sets[side as usize]);
                self.give(call("accepts", arguments));
            }
            Lookup::Relation(digits, relation, as_place) => {
                let arguments = self.automaton(&names, *digits, relation);
                self.prelude
                    .widen(self.prelude.widest.clone().into_inner() * digits.radix().pow(2));
                self.give(call(
                    "completion",
                    arguments.into_iter().chain([Expression::Truth(*as_place)]),
                ));
            }
            Lookup::Sheets(sheets) => self.pumped(&names, sheets, of, side),
            Lookup::Recurrence(cases, start) => self.recurrence(heap, cases, start),
            Lookup::PrimeFactors { repeats, plus } => {
                self.prelude.widen(self.largest(&[heap]) * 3);
                self.give_if(named(heap).is(Relation::Eq, 0), 0);
                self.give(
                    Expression::from(Int::from(*plus))
                        + call("factor_count", [named(heap), Expression::Truth(*repeats)]),
                );
            }
            Lookup::Unlisted(_) => unreachable!("such a table is computed"),
        }
    }
}

fn with_remainder(pieces: &[Piece], remainder: &[Expr; 1]) -> Vec<Piece> {
    let piece = |Piece { when, is }: &Piece| Piece {
        when: when
            .as_ref()
            .map(|when| when.substitute(&[REMAINDER], remainder)),
        is: is.substitute(&[REMAINDER], remainder),
    };
    pieces.iter().map(piece).collect()
}

/// The theorem about the game in which some parameters are 0. That for all values starts at 1.
pub struct ZeroCase {
    pub zeros: Vec<String>,
    pub game: HeapRules,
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

/// Ends a body with the lookup. Gives its function, whose name ends in `suffix`, and how that is called.
fn function(
    mut body: Body,
    game: &HeapRules,
    lookup: &Lookup,
    of: Subject,
    side: Side,
    suffix: &str,
) -> (Function, Signature) {
    body.look_up(game, lookup, of, side);
    let (prefix, who) = match game.partizan {
        true => (
            format!("{side}_").to_lowercase(),
            format!("{side}, moving first,"),
        ),
        false => (String::new(), "the player to move".into()),
    };
    let (name, remark, result) = match gives(lookup, of) {
        Gives::Truth => ("loses", format!("Whether {who} loses."), Type::Truth),
        Gives::Outcome => (
            "outcome",
            format!("0 if {who} loses, and else 1."),
            Type::Number,
        ),
        Gives::Value | Gives::Payoff => ("value", "The nim-value of a heap.".into(), Type::Number),
    };
    finished(
        body,
        game,
        format!("{prefix}{name}{suffix}"),
        remark,
        result,
    )
}

/// A function of the coordinates and parameters that its body uses.
fn finished(
    body: Body,
    game: &HeapRules,
    name: String,
    remark: String,
    result: Type,
) -> (Function, Signature) {
    let prelude = body.prelude;
    let body = body.finish();
    let (parameters, passed) = used_names(prelude, game, &body);
    (
        Function {
            remark,
            name: name.clone(),
            parameters,
            result,
            body,
        },
        Signature { name, passed },
    )
}

/// A function for each of these sides, after those that it calls. A call for another side goes to the first.
/// Of the cases, the first that applies is used.
pub fn functions(
    prelude: &Prelude,
    game: &HeapRules,
    lookup: &Lookup,
    zero_cases: &[ZeroCase],
    of: Subject,
    sides: &[Side],
) -> (Vec<Function>, Callee) {
    let mut functions = Vec::new();
    let mut callee = Callee {
        functions: Vec::new(),
        gives: gives(lookup, of),
    };
    for &side in sides {
        let mut body = Body::of_theorem(prelude);
        for case in zero_cases {
            let suffix = format!("_with_zero_{}", case.zeros.join("_and_"));
            let (special, signature) = function(
                Body::of_theorem(prelude),
                &case.game,
                &case.lookup,
                of,
                side,
                &suffix,
            );
            functions.push(special);
            let special = Callee {
                functions: vec![signature],
                gives: gives(&case.lookup, of),
            };
            let result = match callee.gives {
                Gives::Truth => special.loses(&mut body, &game.here(), side),
                Gives::Outcome => choice(special.loses(&mut body, &game.here(), side), 0, 1),
                Gives::Value | Gives::Payoff => special.call(&mut body, &game.here(), side),
            };
            let applies = body.test(&case.condition());
            body.give_if(applies, result);
        }
        let (general, signature) = function(body, game, lookup, of, side, "");
        functions.push(general);
        callee.functions.push(signature);
    }
    (functions, callee)
}

/// The function that gives the least amount that wins, from pieces for each case.
pub fn advice(
    prelude: &Prelude,
    game: &HeapRules,
    regimes: &[CaseLaw],
    side: Side,
) -> (Function, Callee) {
    let mut body = Body::of_theorem(prelude);
    body.by_cases(regimes, game.names()[0], |body, law, remainder| {
        body.pieces(&with_remainder(&law.strategy[side as usize], remainder))
    });
    let (function, signature) = finished(
        body,
        game,
        "least_amount".into(),
        "The least amount that wins, where one does.".into(),
        Type::Number,
    );
    (
        function,
        Callee {
            functions: vec![signature],
            gives: Gives::Value,
        },
    )
}
