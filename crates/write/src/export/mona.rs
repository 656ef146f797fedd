//! The back end that writes formulas for MONA.
//!
//! A natural number is the set of its one bits. An integer is a pair of them, plus and minus, of which one is 0.

use crate::templates::template;
use lastmove_check::{
    Automaton, Cond, Digits, Expr, Formula, Function, Int, Item, Meaning, Op, Predicate, Relation,
};
use lastmove_rules::heaps::HeapGame;
use minijinja::context;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone)]
struct Pair(String, String);

impl std::fmt::Display for Pair {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}, {}", self.0, self.1)
    }
}

fn natural(set: &str) -> Pair {
    Pair(set.into(), "empty".into())
}

fn constant(value: &Int) -> Pair {
    let digits = Digits::Base(2).write(&(value * value.signum()));
    let ones: Vec<String> = digits
        .iter()
        .rev()
        .enumerate()
        .filter(|(_, digit)| **digit == 1)
        .map(|(bit, _)| bit.to_string())
        .collect();
    let set = if ones.is_empty() {
        "empty".into()
    } else {
        format!("{{{}}}", ones.join(","))
    };
    if *value < Int::ZERO {
        Pair("empty".into(), set)
    } else {
        natural(&set)
    }
}

fn joined(
    parts: impl IntoIterator<Item = Option<String>>,
    sign: &str,
    otherwise: &str,
) -> Option<String> {
    let parts = parts.into_iter().collect::<Option<Vec<_>>>()?;
    Some(if parts.is_empty() {
        otherwise.into()
    } else {
        format!("({})", parts.join(sign))
    })
}

fn every(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    joined(parts, " & ", "true")
}

fn any(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    joined(parts, " | ", "false")
}

type Sets<'a> = [(&'a str, Pair)];
/// Makes the formula that uses a value.
type Then<'a, T> = &'a dyn Fn(&T) -> Option<String>;

#[derive(Default)]
struct Mona {
    fresh: Cell<usize>,
    /// Each with its definition, which uses only those before it.
    predicates: RefCell<Vec<(Rc<Predicate>, String)>>,
}

impl Mona {
    fn some(&self, then: Then<Pair>) -> Option<String> {
        let number = self.fresh.replace(self.fresh.get() + 1);
        let pair = Pair(format!("P{number}"), format!("M{number}"));
        Some(format!("(ex2 {pair}: integer({pair}) & {})", then(&pair)?))
    }

    /// The number that a predicate makes of two others.
    fn result(&self, predicate: &str, a: &Pair, b: &Pair, then: Then<Pair>) -> Option<String> {
        self.some(&|out| every([Some(format!("{predicate}({a}, {b}, {out})")), then(out)]))
    }

    fn times(&self, factor: &Int, x: &Pair, then: Then<Pair>) -> Option<String> {
        match i32::try_from(factor).ok()? {
            ..0 => self.times(&-factor, &Pair(x.1.clone(), x.0.clone()), then),
            0 => then(&natural("empty")),
            1 => then(x),
            odd if odd % 2 == 1 => {
                self.times(&(factor - 1), x, &|rest| self.result("plus", rest, x, then))
            }
            _ => self.times(&(factor / 2), x, &|half| {
                self.result("plus", half, half, then)
            }),
        }
    }

    fn term(&self, names: &Sets, expr: &Expr, then: Then<Pair>) -> Option<String> {
        let (op, a, b) = match expr {
            Expr::Int(value) => return then(&constant(value)),
            Expr::Name(name) => return then(&names.iter().find(|(known, _)| known == name)?.1),
            Expr::Neg(a) => return self.term(names, a, &|a| then(&Pair(a.1.clone(), a.0.clone()))),
            Expr::Call(Function::Abs, x) => {
                return self.term(names, &x[0], &|x| {
                    self.result("greatest", x, &Pair(x.1.clone(), x.0.clone()), then)
                });
            }
            Expr::Call(..) | Expr::Fold(..) => return None,
            Expr::Binary(Op::Mul, a, b) if a.constant().is_some() => (Op::Mul, b, a),
            Expr::Binary(op, a, b) => (*op, a, b),
        };
        self.term(names, a, &|x| match op {
            Op::Mul => self.times(b.constant()?, x, then),
            Op::Div | Op::Mod => self.some(&|out| {
                let divisor = b.constant()?;
                let parts = |quotient: &Pair, rest: &Pair| {
                    self.times(divisor, quotient, &|whole| {
                        Some(format!(
                            "plus({whole}, {rest}, {x}) & {} = empty & below({rest}, {})",
                            rest.1,
                            constant(divisor)
                        ))
                    })
                };
                every([
                    self.some(&|other| {
                        if op == Op::Div {
                            parts(out, other)
                        } else {
                            parts(other, out)
                        }
                    }),
                    then(out),
                ])
            }),
            Op::Pow | Op::Gcd => None,
            Op::Sub => self.term(names, b, &|y| {
                self.result("plus", x, &Pair(y.1.clone(), y.0.clone()), then)
            }),
            _ => self.term(names, b, &|y| {
                self.result(
                    [
                        (Op::Add, "plus"),
                        (Op::Min, "least"),
                        (Op::Max, "greatest"),
                        (Op::Xor, "nimsum"),
                    ]
                    .iter()
                    .find(|(own, _)| *own == op)?
                    .1,
                    x,
                    y,
                    then,
                )
            }),
        })
    }

    fn cond(&self, names: &Sets, cond: &Cond) -> Option<String> {
        let compare = |a: &Expr, relation: Relation, b: &Expr| {
            self.term(names, a, &|a| {
                self.term(names, b, &|b| {
                    Some(match relation {
                        Relation::Eq => format!("same({a}, {b})"),
                        Relation::Ne => format!("~same({a}, {b})"),
                        Relation::Lt => format!("below({a}, {b})"),
                        Relation::Le => format!("~below({b}, {a})"),
                        Relation::Gt => format!("below({b}, {a})"),
                        Relation::Ge => format!("~below({a}, {b})"),
                    })
                })
            })
        };
        match cond {
            Cond::Compare(_, rest) => every(
                cond.exprs()
                    .into_iter()
                    .zip(rest)
                    .map(|(left, (relation, right))| compare(left, *relation, right)),
            ),
            Cond::In(x, set) => any(set.iter().map(|item| match item {
                Item::Value(value) => compare(x, Relation::Eq, value),
                Item::Range(..) => every(
                    item.exprs()
                        .into_iter()
                        .zip([Relation::Ge, Relation::Le])
                        .map(|(end, is)| compare(x, is, end)),
                ),
                Item::Powers(Expr::Int(base)) => {
                    let zeros = Digits::Base(2).zeros_in(base)?;
                    let exponents = format!(
                        "0 in E & (all1 p: p in E => p = 0 | ex1 q: q in E & q + {zeros} = p)"
                    );
                    self.term(names, x, &|x| {
                        Some(format!(
                            "(ex2 E: {exponents} & ex1 p: p in E & {} = {{p}})",
                            x.0
                        ))
                    })
                }
                _ => None,
            })),
            Cond::Not(inner) => Some(format!("~{}", every([self.cond(names, inner)])?)),
            Cond::And(parts) => every(parts.iter().map(|part| self.cond(names, part))),
            Cond::Or(parts) => any(parts.iter().map(|part| self.cond(names, part))),
        }
    }

    fn formula<'a>(&self, names: &Sets<'a>, formula: &'a Formula) -> Option<String> {
        match formula {
            Formula::Holds(cond) => self.cond(names, cond),
            Formula::Is(predicate, arguments) => self
                .define(predicate)
                .and_then(|()| self.call(names, predicate, &[], arguments)),
            Formula::Not(inner) => Some(format!("~{}", every([self.formula(names, inner)])?)),
            Formula::All(parts) => every(parts.iter().map(|part| self.formula(names, part))),
            Formula::Any(parts) => joined(
                parts.iter().map(|part| self.formula(names, part)),
                "\n  | ",
                "false",
            ),
            Formula::Exists(name, set, body) => self.some(&|pair| {
                let names = [&[(name.as_str(), pair.clone())], names].concat();
                let set = set.clone().unwrap_or(vec![Item::Range(Expr::int(0), None)]);
                every([
                    self.cond(&names, &Cond::In(Expr::name(name), set)),
                    self.formula(&names, body),
                ])
            }),
        }
    }

    /// `sets` are the arguments before the `rest`.
    fn call(
        &self,
        names: &Sets,
        predicate: &Predicate,
        sets: &[String],
        rest: &[Expr],
    ) -> Option<String> {
        let [next, rest @ ..] = rest else {
            return Some(format!("{}({})", predicate.name, sets.join(", ")));
        };
        self.term(names, next, &|Pair(plus, minus)| {
            let call = self.call(
                names,
                predicate,
                &[sets, std::slice::from_ref(plus)].concat(),
                rest,
            );
            every(
                (minus != "empty")
                    .then(|| Some(format!("{minus} = empty")))
                    .into_iter()
                    .chain([call]),
            )
        })
    }

    fn define(&self, predicate: &Rc<Predicate>) -> Option<()> {
        if !self
            .predicates
            .borrow()
            .iter()
            .any(|(known, _)| Rc::ptr_eq(known, predicate))
        {
            let (sets, names) = naturals(predicate.parameters.iter().map(String::as_str));
            let meaning = match &predicate.meaning {
                Meaning::Formula(formula) => self.formula(&names, formula)?,
                Meaning::Automaton(set) => automaton(set, &sets)?,
            };
            let definition = format!(
                "pred {}(var2 {}) = {meaning};",
                predicate.name,
                sets.join(", var2 ")
            );
            self.predicates
                .borrow_mut()
                .push((predicate.clone(), definition));
        }
        Some(())
    }
}

/// A set for each of the names.
fn naturals<'a>(names: impl IntoIterator<Item = &'a str>) -> (Vec<String>, Vec<(&'a str, Pair)>) {
    names
        .into_iter()
        .enumerate()
        .map(|(place, name)| (format!("X{place}"), (name, natural(&format!("X{place}")))))
        .unzip()
}

/// A file that MONA finds valid if the formula, in the game's coordinates, is never true.
pub fn never_true(game: &HeapGame, formula: &Formula) -> Option<String> {
    let (mona, (sets, names)) = (Mona::default(), naturals(game.normal.names()));
    let failure = mona.formula(&names, formula)?;
    let predicates = Vec::from_iter(
        mona.predicates
            .take()
            .into_iter()
            .map(|(_, definition)| definition),
    );
    Some(template!("induction.mona").fill(
        context! { rules => game.tree.with_values(), predicates, sets => sets.join(", "), failure },
    ))
}

/// The state, in binary, after the digits from a place upwards have been read.
fn automaton(Automaton { next, accepting }: &Automaton, sets: &[String]) -> Option<String> {
    let bits: Vec<String> = (0..=next.len().ilog2())
        .map(|bit| format!("S{bit}"))
        .collect();
    let spell = |place: &str, sets: &[String], number: usize| {
        every(sets.iter().enumerate().map(|(bit, set)| {
            Some(format!(
                "{place} {} {set}",
                if number >> bit & 1 == 1 {
                    "in"
                } else {
                    "notin"
                }
            ))
        }))
    };
    let row = |(state, row): (usize, &Vec<u32>)| {
        every([
            spell("p+1", &bits, state),
            any(row.iter().enumerate().map(|(letter, &to)| {
                every([spell("p", sets, letter), spell("p", &bits, to as usize)])
            })),
        ])
    };
    let (steps, end) = (
        joined(next.iter().enumerate().map(row), "\n    | ", "false")?,
        any((0..next.len())
            .filter(|&state| accepting[state])
            .map(|state| spell("0", &bits, state)))?,
    );
    // All sets are finite, so far enough up the digits are 0 and the state is the start.
    Some(format!(
        "ex2 {}: {end} & all1 p:\n    {steps}",
        bits.join(", ")
    ))
}
