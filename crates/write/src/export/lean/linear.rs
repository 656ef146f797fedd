//! What Lean's arithmetic decides: conditions that are linear or modular.
//!
//! Of divisors, primes and powers it is told only a few facts. [`bounded`] has just those of `Divisor.lean`, `Prime.lean`
//! and `Power.lean`, so that our own automata can tell beforehand whether they are enough.

use lastmove_check::{Cond, Expr, Function, Int, Item, Op, Relation};

/// Whether it multiplies and divides only by constants, and has no function but `abs`, `pick`, `min` and `max`.
pub fn is_linear(expr: &Expr) -> bool {
    let is_constant = |expr: &Expr| !expr.has_name(&|_| true);
    match expr {
        Expr::Int(_) | Expr::Name(_) => true,
        Expr::Neg(inner) => is_linear(inner),
        Expr::Call(Function::Abs | Function::Pick, arguments) => arguments.iter().all(is_linear),
        Expr::Call(..) | Expr::Fold(..) | Expr::Entry(..) => false,
        Expr::Binary(op, left, right) => {
            let suits = match op {
                Op::Add | Op::Sub | Op::Min | Op::Max => true,
                Op::Mul => is_constant(left) || is_constant(right),
                Op::Div | Op::Mod => is_constant(right),
                Op::Pow | Op::Gcd | Op::Xor => false,
            };
            suits && is_linear(left) && is_linear(right)
        }
    }
}

/// Whether all its expressions are linear, and its sets have only values and ranges.
pub fn is_decided(cond: &Cond) -> bool {
    !has_named_set(cond) && cond.exprs().into_iter().all(is_linear)
}

/// Whether a set in it has more than values and ranges.
pub fn has_named_set(cond: &Cond) -> bool {
    let is_named = |item: &Item| !matches!(item, Item::Value(_) | Item::Range(..));
    let mut atoms = cond.atoms().into_iter();
    atoms.any(|atom| matches!(atom, Cond::In(_, set) if set.iter().any(is_named)))
}

/// Which of the two conditions around another is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Toward {
    /// One that follows from it.
    Weaker,
    /// One that is enough for it.
    Stronger,
}

/// A condition without divisors, primes and powers. `None` if it has another named set.
pub fn bounded(cond: &Cond, toward: Toward) -> Option<Cond> {
    let each = |parts: &[Cond]| -> Option<Vec<Cond>> {
        parts.iter().map(|part| bounded(part, toward)).collect()
    };
    Some(match cond {
        Cond::Compare(..) => cond.clone(),
        Cond::And(parts) => Cond::And(each(parts)?),
        Cond::Or(parts) => Cond::Or(each(parts)?),
        Cond::Not(inner) if toward == Toward::Weaker => !bounded(inner, Toward::Stronger)?,
        Cond::Not(inner) => !bounded(inner, Toward::Weaker)?,
        Cond::In(member, set) => {
            let items = set.iter().map(|item| of_item(member, item, toward));
            Cond::Or(items.collect::<Option<_>>()?)
        }
    })
}

/// The same for one item of a set.
fn of_item(member: &Expr, item: &Item, toward: Toward) -> Option<Cond> {
    let (facts, argument) = match (item, toward) {
        (Item::Value(_) | Item::Range(..), _) => {
            return Some(Cond::In(member.clone(), vec![item.clone()]));
        }
        (Item::Divisors(whole), Toward::Weaker) => (
            "1 <= x and (x == y or 2*x <= y) and (x % 2 != 0 or y % 2 == 0) and (x % 3 != 0 or y % 3 == 0)".into(),
            whole,
        ),
        (Item::Divisors(whole), Toward::Stronger) => (
            "1 <= y and (x == 1 or x == y or (y % 2 == 0 and (x == 2 or 2*x == y)) or (y % 3 == 0 and x == 3))".into(),
            whole,
        ),
        (Item::Primes, Toward::Weaker) => (
            "2 <= x and (x % 2 != 0 or x == 2) and (x % 3 != 0 or x == 3) and (x % 5 != 0 or x == 5)".into(),
            member,
        ),
        (Item::Primes, Toward::Stronger) => ("x in (2, 3, 5, 7)".into(), member),
        (Item::Powers(Expr::Int(base)), _) if *base >= Int::from(2) => {
            (of_powers(base, toward), member)
        }
        _ => return None,
    };
    let names = lastmove_syntax::rules("position x, y; take 1", &[]).ok()?;
    let (facts, _) = lastmove_syntax::claim(&facts, &names).ok()?;
    Some(facts.substitute(&["x", "y"], &[member.clone(), argument.clone()]))
}

fn of_powers(base: &Int, toward: Toward) -> String {
    match toward {
        Toward::Weaker => format!(
            "1 <= x and (x == 1 or x % {base} == 0) and x % {} in (1, {base})",
            base + 1
        ),
        Toward::Stronger => format!("x in (1, {base}, {})", base * base),
    }
}

/// The XORs of two numbers that a condition compares with small constants, each with how many digits those have.
pub type SmallXors = Vec<(Expr, Expr, usize)>;

/// A constant of more binary digits is not compared with an XOR digit by digit.
const MAX_DIGITS: usize = 3;

pub fn halved(number: &Expr, times: usize) -> Expr {
    (0..times).fold(number.clone(), |number, _| number.op(Op::Div, Expr::int(2)))
}

/// The last so many binary digits of the XOR of two numbers.
fn low_xor(a: &Expr, b: &Expr, digits: usize) -> Expr {
    let digit = |place: usize| {
        let sum = halved(a, place).op(Op::Add, halved(b, place));
        Expr::int(1 << place).op(Op::Mul, sum.op(Op::Mod, Expr::int(2)))
    };
    (1..digits).fold(digit(0), |sum, place| sum.op(Op::Add, digit(place)))
}

/// How many binary digits a small constant has, at least one.
fn digits_of(expr: &Expr) -> Option<usize> {
    let number = u8::try_from(expr.constant()?).ok()?;
    Some(number.max(1).ilog2() as usize + 1).filter(|&digits| digits <= MAX_DIGITS)
}

/// The expression with arithmetic in the place of each XOR with a small constant.
pub fn without_xor(expr: &Expr) -> Expr {
    expr.replace(&|part| {
        let Expr::Binary(Op::Xor, a, b) = part else {
            return None;
        };
        let (number, constant) = if a.constant().is_some() {
            (b, a)
        } else {
            (a, b)
        };
        let (number, digits) = (without_xor(number), digits_of(constant)?);
        let upper = Expr::int(1 << digits).op(Op::Mul, halved(&number, digits));
        Some(upper.op(Op::Add, low_xor(&number, constant, digits)))
    })
}

/// The condition with arithmetic in the place of each XOR that is compared with a small constant. It notes those.
///
/// Such an XOR is its last digits if the two numbers agree above them, and otherwise it is larger than the constant.
pub fn without_small_xors(cond: &Cond, found: &mut SmallXors) -> Cond {
    let mut each = |parts: &[Cond]| -> Vec<Cond> {
        parts
            .iter()
            .map(|part| without_small_xors(part, found))
            .collect()
    };
    match cond {
        Cond::And(parts) => Cond::And(each(parts)),
        Cond::Or(parts) => Cond::Or(each(parts)),
        Cond::Not(inner) => !without_small_xors(inner, found),
        Cond::Compare(Expr::Binary(Op::Xor, a, b), links) => {
            let [(relation, constant)] = &links[..] else {
                return cond.clone();
            };
            let Some(digits) = digits_of(constant) else {
                return cond.clone();
            };
            found.push(((**a).clone(), (**b).clone(), digits));
            let agree_above = halved(a, digits).is(Relation::Eq, halved(b, digits));
            let by_last_digits = low_xor(a, b, digits).is(*relation, constant.clone());
            match relation.holds(&1, &0) {
                true => Cond::Or(vec![!agree_above, by_last_digits]),
                false => Cond::And(vec![agree_above, by_last_digits]),
            }
        }
        _ => cond.clone(),
    }
}
