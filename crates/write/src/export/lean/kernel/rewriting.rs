//! Atoms that no check decides at once, and the simpler sentences that say the same. The lemmas are in `Projected.lean`, and
//! beside each function's definition.

use super::sentence::Sentence;
use crate::export::lean::notation::term;
use lastmove_check::Relation::{Eq, Le, Lt};
use lastmove_check::{Cond, Expr, Function, Item, Op};

/// The predicate that its first argument has the Zeckendorf digits of the second, and a 0 after them.
pub const SHIFTS: &str = "Shifts";
/// No atom has this name, or one that begins with it.
const FRESH: &str = "#y";
const BY_OMEGA: &str = "(fun _ => by omega)";

/// A sentence, and the proof that it holds just if some atom does.
pub type Rewritten = (Sentence, String);

/// An atom, and a part of it that is to go.
struct Rewriting<'a> {
    /// The atom, with the name [`FRESH`] in the place of the part.
    named: Sentence,
    part: &'a Expr,
}

fn from_zero(number: &Expr) -> Expr {
    number.clone().op(Op::Max, Expr::int(0))
}

fn is_name(expr: &Expr) -> bool {
    matches!(expr, Expr::Name(_))
}

/// For a function of digits, the proof that it is not negative. The golden ratio counts as one for a number [`from_zero`].
fn why_natural(expr: &Expr) -> Option<&'static str> {
    match expr {
        Expr::Binary(Op::Xor, ..) => Some("XOR_nonneg .."),
        Expr::Call(Function::Lowplace, _) => Some("lowplace_nonneg .."),
        Expr::Call(Function::Lowfib, _) => Some("lowfib_nonneg _"),
        Expr::Call(Function::Golden, arguments) => match &arguments[0] {
            Expr::Binary(Op::Max, _, least) if **least == Expr::int(0) => {
                Some("golden_nonneg (by omega)")
            }
            _ => None,
        },
        _ => None,
    }
}

/// The first part that is not a sum or a product, nor a name or a number.
fn outermost_function(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Int(_) | Expr::Name(_) => None,
        Expr::Neg(inner) => outermost_function(inner),
        Expr::Binary(Op::Add | Op::Sub | Op::Mul, left, right) => {
            outermost_function(left).or_else(|| outermost_function(right))
        }
        _ => Some(expr),
    }
}

impl<'a> Rewriting<'a> {
    fn new(atom: &Sentence, part: &'a Expr) -> Rewriting<'a> {
        let named = atom.with(part, &Expr::name(FRESH));
        Rewriting { named, part }
    }

    /// The atom as a function of the part, and the part: the first two arguments of each lemma.
    fn parts(&self) -> Option<(String, String)> {
        Some((self.named.function_of(FRESH)?, term(self.part)?))
    }

    /// The atom with another expression in the place of the part.
    fn at(&self, other: &Expr) -> Sentence {
        self.named.with(&Expr::name(FRESH), other)
    }

    fn by_value(&self, other: &Expr, same: &str) -> Option<Rewritten> {
        let (function, part) = self.parts()?;
        let proof = format!("by_value {function} {part} {} ({same})", term(other)?);
        Some((self.at(other), proof))
    }

    /// The part is one of two values, as a test says. `each` proves both.
    fn by_test(&self, test: Sentence, [yes, no]: [&Expr; 2], each: [&str; 2]) -> Option<Rewritten> {
        let (function, part) = self.parts()?;
        let (values, each) = ([term(yes)?, term(no)?].join(" "), each.join(" "));
        let proof = format!(
            "by_test {function} ({}) {part} {values} {each}",
            test.text()?
        );
        let passing = test.clone().and(self.at(yes));
        Some((passing.or((!test).and(self.at(no))), proof))
    }

    /// Names the part. `natural` shows that it is not negative where the atom holds.
    fn by_natural(&self, natural: &str) -> Option<Rewritten> {
        let (function, part) = self.parts()?;
        let body = Sentence::compare(&Expr::name(FRESH), Eq, self.part).and(self.named.clone());
        let proof = format!("by_natural {function} {part} {natural}");
        Some((Sentence::SomeNatural(FRESH.into(), body.into()), proof))
    }

    fn of_quotient(&self, dividend: &Expr, divisor: &Expr) -> Option<Rewritten> {
        let (function, part) = self.parts()?;
        let multiple = divisor.clone().op(Op::Mul, Expr::name(FRESH));
        let next_multiple = multiple.clone().op(Op::Add, divisor.clone());
        let is_quotient = Sentence::compare(&multiple, Le, dividend).and(Sentence::compare(
            dividend,
            Lt,
            &next_multiple,
        ));
        let proof = format!(
            "by_name {function} {} {part} {BY_OMEGA}",
            is_quotient.function_of(FRESH)?
        );
        Some((
            Sentence::SomeInteger(FRESH.into(), is_quotient.and(self.named.clone()).into()),
            proof,
        ))
    }

    fn of_pick(&self, index: &Expr, entries: &[Expr]) -> Option<Rewritten> {
        let [first, later @ ..] = entries else {
            return None;
        };
        if later.is_empty() {
            return self.by_value(first, "rfl");
        }
        let one_less = index.clone().op(Op::Sub, Expr::int(1));
        let rest = Expr::Call(Function::Pick, [&[one_less], later].concat());
        let is_first = Sentence::compare(index, Eq, &Expr::int(0));
        self.by_test(is_first, [first, &rest], ["(fun _ => by grind)"; 2])
    }

    fn of_golden(&self, number: &Expr) -> Option<Rewritten> {
        let golden = |number: &Expr| Expr::Call(Function::Golden, vec![from_zero(number)]);
        let negative = Expr::int(-1).op(Op::Sub, golden(&Expr::Neg(number.clone().into())));
        let is_natural = Sentence::compare(&Expr::int(0), Le, number);
        self.by_test(
            is_natural,
            [&golden(number), &negative],
            ["golden_of_natural", "golden_of_negative"],
        )
    }

    /// Takes the outermost function out of a comparison.
    fn of_function(&self) -> Option<Rewritten> {
        if let Some(natural) = why_natural(self.part) {
            return self.by_natural(&format!("(fun _ => {natural})"));
        }
        let larger =
            |a: &Expr, b: &Expr| self.by_test(Sentence::compare(b, Le, a), [a, b], [BY_OMEGA; 2]);
        match self.part {
            Expr::Binary(Op::Max, a, b) => larger(a, b),
            Expr::Binary(Op::Min, a, b) => {
                self.by_test(Sentence::compare(a, Le, b), [a, b], [BY_OMEGA; 2])
            }
            Expr::Binary(Op::Div, a, b) if *b.constant()? > 0.into() => self.of_quotient(a, b),
            Expr::Binary(Op::Mod, a, b) if *b.constant()? > 0.into() => {
                let multiple = (**b)
                    .clone()
                    .op(Op::Mul, Expr::Binary(Op::Div, a.clone(), b.clone()));
                self.by_value(&(**a).clone().op(Op::Sub, multiple), "by omega")
            }

            Expr::Call(function, arguments) => match (function, &arguments[..]) {
                (Function::Abs, [number]) => larger(number, &Expr::Neg(number.clone().into())),
                (Function::Pick, [index, entries @ ..]) => self.of_pick(index, entries),
                (Function::Golden, [number]) => self.of_golden(number),

                _ => None,
            },
            _ => None,
        }
    }

    /// Names an argument of a function that reads negative numbers as 0, as the lemma says. `with` puts another in its place.
    fn of_argument(
        &self,
        argument: &Expr,
        with: &dyn Fn(Expr) -> Expr,
        lemma: &str,
    ) -> Option<Rewritten> {
        let natural = from_zero(argument);
        let (atom, first) = self.by_value(&with(natural.clone()), &format!("{lemma} .."))?;
        let (named, second) = Rewriting::new(&atom, &natural).by_natural(BY_OMEGA)?;
        Some((named, format!("({second}).trans ({first})")))
    }

    /// The atom says that a name is the part, which is a function of digits. This brings its arguments closer to names.
    fn of_equation(&self, name: &Expr) -> Option<Rewritten> {
        match self.part {
            Expr::Binary(Op::Xor, a, b) if !is_name(a) => {
                self.of_argument(a, &|a| a.op(Op::Xor, (**b).clone()), "XOR_left_from_zero")
            }
            Expr::Binary(Op::Xor, a, b) if !is_name(b) => {
                self.of_argument(b, &|b| (**a).clone().op(Op::Xor, b), "XOR_right_from_zero")
            }
            Expr::Call(Function::Golden, arguments) => self.by_shift(name, &arguments[0]),
            Expr::Call(function, arguments) if !is_name(&arguments[0]) => {
                let with = |first| Expr::Call(*function, [&[first], &arguments[1..]].concat());
                self.of_argument(
                    &arguments[0],
                    &with,
                    &format!("{}_from_zero", function.name()),
                )
            }
            _ => None,
        }
    }

    /// For x from 1 up, golden(x) − 1 has the digits of x − 1 and a 0 after them.
    fn by_shift(&self, golden: &Expr, number: &Expr) -> Option<Rewritten> {
        let is_zero = |number: &Expr| Sentence::compare(number, Eq, &Expr::int(0));
        let [lower, shifted] = ["u", "v"].map(|letter| format!("{FRESH}{letter}"));
        let before = |number: &Expr, name: &str, more: Sentence| {
            let follows =
                Sentence::compare(number, Eq, &Expr::name(name).op(Op::Add, Expr::int(1)));
            Sentence::SomeNatural(name.into(), follows.and(more).into())
        };
        let shifts = Sentence::applied(SHIFTS, &[Expr::name(&shifted), Expr::name(&lower)]);
        let positive = before(number, &lower, before(golden, &shifted, shifts));
        let proof = format!(
            "golden_by_shift {} {} (by omega)",
            term(golden)?,
            term(number)?
        );
        Some((is_zero(number).and(is_zero(golden)).or(positive), proof))
    }
}

/// One step toward what the checks decide. `None` if the atom is beyond them.
pub fn rewritten(atom: &Sentence) -> Option<Rewritten> {
    let of = |part| Rewriting::new(atom, part);
    match atom {
        Sentence::Atom(Cond::Compare(left, links)) => {
            let (relation, right) = &links[0];
            if is_name(left) && *relation == Eq && why_natural(right).is_some() {
                return of(right).of_equation(left);
            }
            of(outermost_function(left).or_else(|| outermost_function(right))?).of_function()
        }
        Sentence::Atom(Cond::In(member, set))
            if matches!(set[..], [Item::Powers(_)]) && !is_name(member) =>
        {
            of(member).by_natural("(fun holds => Int.le_of_lt holds.1)")
        }
        Sentence::Applied(name, arguments) => {
            let place = arguments.iter().position(|argument| !is_name(argument))?;
            let member = format!("{}.head _", ".tail _ <| ".repeat(place));
            let mut named = arguments.clone();
            named[place] = Expr::name(FRESH);
            let rewriting = Rewriting {
                named: Sentence::applied(name, &named),
                part: &arguments[place],
            };
            rewriting.by_natural(&format!("(fun holds => naturals holds.1 _ ({member}))"))
        }
        _ => None,
    }
}
