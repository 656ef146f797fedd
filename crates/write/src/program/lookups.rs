//! The functions of a program that answer for a heap by a theorem, or by a conjecture.
//!
//! Each kind of [`Lookup`] has a method here that writes the statements which return the answer. For a nim-value with the
//! period 3 that is `return TABLE[n % 3]`.

use super::body::{Body, Prelude, named};
use super::callee::{Callee, Returns, Signature, mover, name_for_side, used_names};
use super::folds::ListScope;
use super::terms::HELPER_HEADROOM;
use super::tree::{Expression, Function, Type, call, choice};
use crate::export::lookup::Lookup;
use lastmove_check::models::law::{CaseLaw, Law, LawFormula, Piece, REMAINDER};
use lastmove_check::{
    Automaton, Cond, Cycle, Digits, Expr, HeapRules, Int, Op, Relation, Side, Subject,
};
use lastmove_prove::pattern::conjecture::Branch;

/// Each step of a recurrence at least halves the heap, so a heap of 64 bits takes no more steps.
const MAX_RECURRENCE_STEPS: i32 = 64;

/// The heap up to the end of the first period that behaves as this one does.
pub fn reduced(heap: Expr, cycle: Cycle) -> Expr {
    let remainder = past_preperiod(heap.clone(), cycle).op(Op::Mod, Expr::int(cycle.period));
    if cycle.preperiod == 0 {
        return remainder;
    }
    heap.op(Op::Min, Expr::int(cycle.preperiod).op(Op::Add, remainder))
}

/// How far the heap is past the preperiod, or 0.
fn past_preperiod(heap: Expr, cycle: Cycle) -> Expr {
    if cycle.preperiod == 0 {
        return heap;
    }
    let preperiod = Expr::int(cycle.preperiod);
    heap.op(Op::Max, preperiod.clone()).op(Op::Sub, preperiod)
}

impl Body<'_> {
    /// Writes what returns the value of the first piece that applies. The last needs no test.
    fn return_first_piece(&mut self, pieces: &[Piece]) {
        for (at, Piece { when, is }) in pieces.iter().enumerate() {
            let is = ListScope::default().hoist(self, is);
            let value = self.term(&is);
            let is_last = at + 1 == pieces.len();
            match when {
                Some(when) if !is_last => {
                    let test = self.test(when);
                    self.return_if(test, value);
                }
                _ => {
                    self.return_value(value);
                    return;
                }
            }
        }
        self.return_value(0);
    }

    /// Writes a block for each case; the last needs no test. `write` fills it, given the case's law and the name that holds
    /// the heap's remainder.
    fn by_cases(
        &mut self,
        cases: &[CaseLaw],
        heap: &str,
        write: impl Fn(&mut Body, &Law, &[Expr; 1]),
    ) {
        for (at, CaseLaw { when, law }) in cases.iter().enumerate() {
            let depth = self.depth();
            let is_last = at + 1 == cases.len();
            if !is_last && let Some(when) = when {
                self.open_where(when);
            }
            let name = if law.period.is_some() {
                let remainder = self.operand(&law.remainder(heap));
                self.declare(REMAINDER, remainder.value, remainder.range);
                REMAINDER
            } else {
                heap
            };
            write(self, law, &[Expr::name(name)]);
            self.close_to(depth);
        }
    }

    /// Writes what returns the result of a law's formula: the nim-value, or whether this side loses.
    fn return_by_law(&mut self, law: &Law, remainder: &[Expr; 1], side: Side) {
        match &law.doctrine {
            LawFormula::Values(pieces) => {
                self.return_first_piece(&with_remainder(pieces, remainder))
            }
            LawFormula::Losing(conds) => {
                let losing = &conds[(side as usize).min(conds.len() - 1)];
                let test =
                    ListScope::default().test(self, &losing.substitute(&[REMAINDER], remainder));
                self.return_value(test);
            }
        }
    }

    /// Writes what returns the entry of the reduced heap, plus the saltus for each period that was taken off.
    fn return_periodic(&mut self, heap: Expr, cycle: Cycle, column: &[Int], saltus: &Int) {
        let place = self.term(&reduced(heap.clone(), cycle));
        let mut value = self.prelude.array("TABLE", column.into()).at(place);
        let gain = past_preperiod(heap, cycle)
            .op(Op::Div, Expr::int(cycle.period))
            .op(Op::Mul, Expr::Int(saltus.clone()));
        if !saltus.is_zero() {
            value = value + self.term(&gain);
        }
        let largest_gain = self.range(&gain).size().unwrap_or_default();
        let largest_entry = column.iter().max().cloned().unwrap_or_default();
        self.prelude.widen(largest_gain + largest_entry);
        self.return_value(value);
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
    pub fn automaton_arguments(
        &self,
        names: &[&str],
        digits: Digits,
        automaton: &Automaton,
    ) -> Vec<Expression> {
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
        vec![
            numbers.lent(),
            digits.radix().into(),
            usize::from(digits.recurrence().1).into(),
            next.lent(),
            accepts.lent(),
        ]
    }

    /// The nim-value that an automaton accepts with these numbers.
    pub fn completion(
        &self,
        names: &[&str],
        digits: Digits,
        relation: &Automaton,
        as_place: bool,
    ) -> Expression {
        let mut arguments = self.automaton_arguments(names, digits, relation);
        arguments.push(Expression::Truth(as_place));
        // Room for two more digits, since the nim-value may be longer than the position.
        let widest = self.prelude.widest.borrow().clone();
        self.prelude.widen(widest * digits.radix().pow(2));
        call("completion", arguments)
    }

    /// Writes what returns an entry of the pumped tables, which stand one after the other in one list.
    fn return_pumped(
        &mut self,
        names: &[&str],
        sheets: &[([i64; 6], Vec<u8>)],
        subject: Subject,
        side: Side,
    ) {
        let mut classes = Vec::new();
        let mut entries = Vec::new();
        for (class, table) in sheets {
            classes.extend(class.map(Int::from));
            classes.push(entries.len().into());
            for &entry in table {
                // An entry of outcomes has a bit for each side.
                entries.push(Int::from(match subject {
                    Subject::Values => entry,
                    Subject::Outcomes => entry >> side as u8 & 1,
                }));
            }
        }
        let rows = sheets
            .iter()
            .map(|([.., rows, slope, _], _)| rows + slope + 2)
            .max()
            .unwrap_or(1);
        // The helper divides before it multiplies, so it stays within the heap, or within one period past its start.
        self.prelude.widen(self.largest(&names[..2]) * 2 + rows);
        let heap = named(names[0]);
        let parameter = named(names[1]);
        let classes = self.prelude.array("CLASSES", classes);
        let tables = self.prelude.array("TABLES", entries);
        self.return_value(tables.at(call("pumped_place", [heap, parameter, classes.lent()])));
    }

    /// Writes what returns `times * value(part) + slope * part + plus`, where `part` is the heap divided by the number of
    /// branches, and the remainder picks the branch. The values of the smallest heaps are in `start`.
    fn return_recurrence(&mut self, heap: &str, branches: &[Branch], start: &[u32]) {
        let count = branches.len();
        let start = self
            .prelude
            .array("START", start.iter().copied().map(Int::from).collect());
        let coefficient = |name, of_branch: fn(&Branch) -> i64| {
            let column = branches
                .iter()
                .map(|branch| of_branch(branch).into())
                .collect();
            self.prelude.array(name, column).at(named(heap) % count)
        };
        let times = coefficient("TIMES", |branch| branch.times);
        let slope = coefficient("SLOPE", |branch| branch.slope);
        let plus = coefficient("PLUS", |branch| branch.plus);
        let part = named(heap) / count;
        let value = times * call("value", [part.clone()]) + slope * part + plus;

        // Each step at least halves the heap, and at most doubles what follows. If none doubles, the terms keep halving.
        let doubles = branches.iter().any(|branch| branch.times > 1);
        let terms = if doubles { MAX_RECURRENCE_STEPS } else { 2 };
        let steepest = branches
            .iter()
            .map(|branch| branch.slope + 1)
            .max()
            .unwrap_or(1);
        self.prelude.widen(self.largest(&[heap]) * terms * steepest);
        self.return_if(named(heap).is(Relation::Lt, count), start.at(named(heap)));
        self.return_value(value);
    }

    /// Writes what returns the lookup's answer for a heap, with this side to move.
    fn return_lookup(&mut self, game: &HeapRules, lookup: &Lookup, subject: Subject, side: Side) {
        let mut names = game.names();
        names.extend(game.open.iter().map(String::as_str));
        let heap = names[0];
        match lookup {
            Lookup::Formulas(cases) => {
                self.by_cases(cases, heap, |body, law, remainder| {
                    body.return_by_law(law, remainder, side)
                });
            }
            Lookup::Power(power, base) => {
                let power = self.term(power);
                self.return_value(call("exponent", [power, (*base).into()]));
            }
            Lookup::Cyclic(cycle, columns, saltus) => {
                self.return_periodic(Expr::name(heap), *cycle, &columns[side as usize], saltus)
            }
            Lookup::Losses(digits, sets) => {
                let arguments = self.automaton_arguments(&names, *digits, &sets[side as usize]);
                self.return_value(call("accepts", arguments));
            }
            Lookup::Relation(digits, relation, as_place) => {
                self.return_value(self.completion(&names, *digits, relation, *as_place));
            }
            Lookup::Maximum(most) => self.return_by_maximum(heap, most, subject),
            Lookup::Quotients(at_multiple, step) => {
                self.return_by_quotients(&names, *at_multiple, step, subject)
            }
            Lookup::Sheets(sheets) => self.return_pumped(&names, sheets, subject, side),
            Lookup::Recurrence(branches, start) => self.return_recurrence(heap, branches, start),
            Lookup::PrimeFactors { repeats, plus } => {
                self.prelude.widen(self.largest(&[heap]) * HELPER_HEADROOM);
                self.return_if(named(heap).is(Relation::Eq, 0), 0);
                let factors = call("factor_count", [named(heap), Expression::Truth(*repeats)]);
                self.return_value(Expression::from(Int::from(*plus)) + factors);
            }
            Lookup::Unlisted(_) => unreachable!("such a table is computed"),
        }
    }
}

/// The pieces with this expression in the place of the remainder's name.
fn with_remainder(pieces: &[Piece], remainder: &[Expr; 1]) -> Vec<Piece> {
    pieces
        .iter()
        .map(|piece| piece.substitute(&[REMAINDER], remainder))
        .collect()
}

/// The theorem about the game in which some parameters are 0. That for all values starts at 1.
pub struct ZeroCase {
    pub zeros: Vec<String>,
    pub game: HeapRules,
    pub lookup: Lookup,
}

impl ZeroCase {
    /// The condition that all of its parameters are 0.
    pub fn condition(&self) -> Cond {
        let is_zero = |name: &String| Expr::name(name).is(Relation::Eq, Expr::int(0));
        Cond::all(self.zeros.iter().map(is_zero)).expect("some parameter is 0")
    }
}

/// What the function for this lookup returns.
fn result_of(lookup: &Lookup, subject: Subject) -> Returns {
    match lookup {
        _ if subject == Subject::Values => Returns::Value,
        Lookup::Formulas(_) | Lookup::Losses(..) => Returns::Truth,
        _ => Returns::Outcome,
    }
}

/// Ends a body with the lookup. Gives its function, whose name ends in `suffix`, and how that is called.
fn function(
    mut body: Body,
    game: &HeapRules,
    lookup: &Lookup,
    subject: Subject,
    side: Side,
    suffix: &str,
) -> (Function, Signature) {
    body.return_lookup(game, lookup, subject, side);
    let mover = mover(game, side);
    let (stem, remark, result) = match result_of(lookup, subject) {
        Returns::Truth => ("loses", format!("Whether {mover} loses."), Type::Truth),
        Returns::Outcome => (
            "outcome",
            format!("0 if {mover} loses, and else 1."),
            Type::Number,
        ),
        Returns::Value | Returns::Margin | Returns::Payoff => {
            ("value", "The nim-value of a heap.".into(), Type::Number)
        }
    };
    let name = name_for_side(game, side, stem) + suffix;
    finished(body, game, name, remark, result)
}

/// Makes a function of a body, which takes the coordinates and parameters that it uses. Also gives how it is called.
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
    let function = Function {
        remark,
        name: name.clone(),
        parameters,
        result,
        body,
    };
    (function, Signature { name, passed })
}

/// Makes the function of a zero case, and writes into `body` what returns its answer where the case applies. `wanted` is
/// what the function of `body` returns.
fn defer_to_zero_case(
    body: &mut Body,
    game: &HeapRules,
    case: &ZeroCase,
    subject: Subject,
    side: Side,
    wanted: Returns,
) -> Function {
    let suffix = format!("_with_zero_{}", case.zeros.join("_and_"));
    let case_body = Body::of_theorem(body.prelude);
    let (special, signature) =
        function(case_body, &case.game, &case.lookup, subject, side, &suffix);
    let callee = Callee {
        functions: vec![signature],
        returns: result_of(&case.lookup, subject),
    };
    let here = game.here();
    let result = match wanted {
        Returns::Truth => callee.loses(body, &here, side),
        Returns::Outcome => choice(callee.loses(body, &here, side), 0, 1),
        Returns::Value | Returns::Margin | Returns::Payoff => callee.call(body, &here, side),
    };
    let applies = body.test(&case.condition());
    body.return_if(applies, result);
    special
}

/// A function for each of these sides, after those that it calls. A call for another side goes to the first.
/// Of the zero cases, the first that applies is used.
pub fn functions(
    prelude: &Prelude,
    game: &HeapRules,
    lookup: &Lookup,
    zero_cases: &[ZeroCase],
    subject: Subject,
    sides: &[Side],
) -> (Vec<Function>, Callee) {
    let returns = result_of(lookup, subject);
    let mut functions = Vec::new();
    let mut signatures = Vec::new();
    for &side in sides {
        let mut body = Body::of_theorem(prelude);
        for case in zero_cases {
            functions.push(defer_to_zero_case(
                &mut body, game, case, subject, side, returns,
            ));
        }
        let (general, signature) = function(body, game, lookup, subject, side, "");
        functions.push(general);
        signatures.push(signature);
    }
    (
        functions,
        Callee {
            functions: signatures,
            returns,
        },
    )
}

/// The function that gives the least amount that wins by the strategy of each case, and how it is called.
pub fn least_amount(
    prelude: &Prelude,
    game: &HeapRules,
    cases: &[CaseLaw],
    side: Side,
) -> (Function, Callee) {
    let mut body = Body::of_theorem(prelude);
    body.by_cases(cases, game.names()[0], |body, law, remainder| {
        body.return_first_piece(&with_remainder(&law.strategy[side as usize], remainder))
    });
    let remark = "The least amount that wins, where one does.".into();
    let (function, signature) = finished(body, game, "least_amount".into(), remark, Type::Number);
    let callee = Callee {
        functions: vec![signature],
        returns: Returns::Value,
    };
    (function, callee)
}
