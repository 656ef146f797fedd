//! The atoms that one check decides.

use super::checks::{Checks, Walk};
use super::rewriting::SHIFTS;
use super::sentence::Sentence;
use super::{Derived, listed};
use crate::export::lean::notation::lean_name;
use lastmove_check::{Cond, Expr, Function, Int, Item, Linear, Op, Relation};

/// An atom that says that some names stand in a relation of digits.
enum OfDigits {
    Xor,
    Lowplace,
    Lowfib,
    Shifts,
    /// It is a power of this number, which is the base to that exponent.
    Power(Int, usize),
}

/// The atom's relation and its arguments, if it is one of those in these digits.
fn of_digits(atom: &Sentence, base: Option<usize>) -> Option<(OfDigits, Vec<&Expr>)> {
    match atom {
        Sentence::Applied(name, arguments) if name == SHIFTS && base.is_none() => {
            Some((OfDigits::Shifts, arguments.iter().collect()))
        }
        Sentence::Atom(Cond::In(member, set)) => {
            let [Item::Powers(Expr::Int(number))] = &set[..] else {
                return None;
            };
            let base = Int::from(base?);
            let exponent = (1..=64).find(|&exponent| base.pow(exponent) == *number)?;
            Some((OfDigits::Power(number.clone(), exponent), vec![member]))
        }
        Sentence::Atom(Cond::Compare(value, links)) => match &links[0] {
            (Relation::Eq, Expr::Binary(Op::Xor, a, b)) if base == Some(2) => {
                Some((OfDigits::Xor, vec![value, a, b]))
            }
            (Relation::Eq, Expr::Call(Function::Lowfib, of)) if base.is_none() => {
                Some((OfDigits::Lowfib, vec![value, &of[0]]))
            }
            (Relation::Eq, Expr::Call(Function::Lowplace, of)) if of[1] == Expr::int(base?) => {
                Some((OfDigits::Lowplace, vec![value, &of[0]]))
            }
            _ => None,
        },
        _ => None,
    }
}

// The steps of the same names in `Places.lean` and `XorInDigits.lean`, which say what the states mean.

fn xor_step(state: usize, letter: &[usize]) -> usize {
    usize::from(state != 0 || letter.iter().sum::<usize>() % 2 != 0)
}

fn shift_step(state: usize, letter: &[usize]) -> usize {
    if state == 2 * letter[1] {
        2 * letter[0]
    } else {
        1
    }
}

fn low_step(state: usize, letter: &[usize]) -> usize {
    let was_zero = state.is_multiple_of(2);
    let is_lowest = match letter[1] {
        0 => state < 2 && letter[0] == 0,
        _ => was_zero && letter[0] == 1,
    };
    usize::from(!was_zero || letter[0] != 0) + 2 * usize::from(!is_lowest)
}

fn place_step(exponent: usize, state: usize, letter: &[usize]) -> usize {
    match (state, letter[0]) {
        (0, 0) => 0,
        (0, 1) => 2,
        (2.., 0) => 2 + (state - 1) % exponent,
        _ => 1,
    }
}

/// Decides a relation of digits between names. `None` for another atom.
pub fn by_digits(checks: &mut Checks, atom: &Sentence) -> Option<Derived> {
    let (relation, arguments) = of_digits(atom, checks.numerals.base())?;
    let mut tracks = Vec::new();
    for argument in arguments {
        let Expr::Name(name) = argument else {
            return None;
        };
        tracks.push(name.clone());
    }
    let mut names = Vec::from_iter(tracks.iter().map(|name| lean_name(name))).join(" ");
    let mut walk = |in_lean: &str,
                    step: &dyn Fn(usize, &[usize]) -> usize,
                    accepts: &dyn Fn(usize) -> bool| {
        checks.walked(Walk {
            in_lean: in_lean.into(),
            tracks: tracks.len(),
            step,
            accepts,
        })
    };
    let (lemma, checked) = match relation {
        OfDigits::Xor => (
            "Decides.xor",
            walk("xorStep (· == 0)", &xor_step, &|state| state == 0)?,
        ),
        OfDigits::Shifts => (
            "Decides.shift",
            walk("shiftStep (· == 0)", &shift_step, &|state| state == 0)?,
        ),
        OfDigits::Lowplace => (
            "Decides.lowplace",
            walk("lowStep (· < 2)", &low_step, &|state| state < 2)?,
        ),
        OfDigits::Lowfib => (
            "Decides.lowfib",
            walk("lowStep (· < 2)", &low_step, &|state| state < 2)?,
        ),
        OfDigits::Power(number, exponent) => {
            names += &format!(" {number}");
            let step = |state, letter: &[usize]| place_step(exponent, state, letter);
            (
                "Decides.power",
                walk(
                    &format!("(placeStep {exponent}) (· == 2)"),
                    &step,
                    &|state| state == 2,
                )?,
            )
        }
    };
    Some(Derived {
        proof: format!("{lemma} {} {names}", checked.name),
        result: checked.result,
        tracks,
    })
}

/// Decides a truth value or a linear comparison. `None` for another atom, or if its numbers are large.
pub fn by_sum(checks: &mut Checks, atom: &Sentence) -> Option<Derived> {
    let (gap, relation) = match atom {
        Sentence::Truth(true) => (Linear::default(), Relation::Eq),
        Sentence::Truth(false) => (Linear::default(), Relation::Ne),
        Sentence::Atom(Cond::Compare(left, links)) => {
            let (relation, right) = &links[0];
            (
                Linear::of(&left.clone().op(Op::Sub, right.clone()))?,
                *relation,
            )
        }
        _ => return None,
    };
    let small = |number: &Int| i16::try_from(number).ok().map(i64::from);
    let coefficients: Option<Vec<i64>> = gap.terms.values().map(small).collect();
    let checked = checks.compared(&coefficients?, relation, -small(&gap.constant)?)?;
    let tracks = Vec::from_iter(gap.terms.into_keys());
    let proof = format!(
        "Decides.linear {} (xs := {}) (by compared)",
        checked.name,
        listed(&tracks)
    );
    Some(Derived {
        proof,
        result: checked.result,
        tracks,
    })
}
