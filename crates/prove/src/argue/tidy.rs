//! Writes expressions and conditions as a person would, and measures how long they are.

use lastmove_check::argument::Case;
use lastmove_check::english::listing;
use lastmove_check::{Cond, Expr, Function, Int, Item, Linear, Op, Relation, value};

/// A linear form over the parts of an expression that are not linear themselves.
pub struct Summands {
    pub terms: Vec<(Expr, Int)>,
    pub constant: Int,
}

impl Summands {
    pub fn of(expr: &Expr) -> Summands {
        let mut parts: Vec<Expr> = Vec::new();
        let form = Linear::read(expr, &mut |part| {
            let part = match part {
                Expr::Binary(Op::Mul, a, b) if a.constant().or(b.constant()).is_some() => {
                    return None;
                }
                Expr::Int(_) | Expr::Neg(_) | Expr::Binary(Op::Add | Op::Sub, ..) => return None,
                Expr::Name(_) | Expr::Fold(..) => part.clone(),
                Expr::Binary(op, a, b) => tidy(a).op(*op, tidy(b)),
                Expr::Call(function, arguments) => {
                    Expr::Call(*function, arguments.iter().map(tidy).collect())
                }
            };
            if let Ok(constant) = value::evaluate(&part, &|_| None) {
                return Some(Linear::number(constant));
            }
            let index = parts
                .iter()
                .position(|known| *known == part)
                .unwrap_or(parts.len());
            parts.extend((index == parts.len()).then_some(part));
            Some(Linear::name(&index.to_string()))
        });
        let Some(form) = form else {
            return Summands {
                terms: vec![(expr.clone(), Int::ONE)],
                constant: Int::ZERO,
            };
        };
        let terms = parts
            .into_iter()
            .enumerate()
            .map(|(index, part)| (part, form.coefficient(&index.to_string())));
        Summands {
            terms: terms.filter(|(_, factor)| !factor.is_zero()).collect(),
            constant: form.constant,
        }
    }

    /// The summands of one sign, with that sign dropped.
    fn side(&self, sign: i8) -> Vec<Expr> {
        let scaled = |(part, factor): &(Expr, Int)| match factor * sign {
            factor if factor.is_one() => Some(part.clone()),
            factor => (factor > Int::ZERO).then(|| Expr::Int(factor).op(Op::Mul, part.clone())),
        };
        let constant = Some(&self.constant * sign).filter(|constant| *constant > Int::ZERO);
        self.terms
            .iter()
            .filter_map(scaled)
            .chain(constant.map(Expr::Int))
            .collect()
    }
}

fn total(parts: Vec<Expr>) -> Expr {
    parts
        .into_iter()
        .reduce(|sum, part| sum.op(Op::Add, part))
        .unwrap_or(Expr::int(0))
}

/// With like terms collected, and what is subtracted last.
pub fn tidy(expr: &Expr) -> Expr {
    match Summands::of(expr) {
        Summands { terms, constant } if terms.is_empty() => Expr::Int(constant),
        sum => sum
            .side(-1)
            .into_iter()
            .fold(total(sum.side(1)), |rest, part| rest.op(Op::Sub, part)),
    }
}

pub fn reversed(relation: Relation) -> Relation {
    use Relation::*;
    [Eq, Ne, Gt, Ge, Lt, Le][relation as usize]
}

/// Compares an expression with 0, so that neither side subtracts.
pub fn against_zero(expr: &Expr, relation: Relation) -> Cond {
    let mut sum = Summands::of(expr);
    // Between two terms, "a > b" reads better than "a ≥ b+1".
    let (relation, shift) = match (relation, i8::try_from(&sum.constant), sum.terms.len() > 1) {
        (Relation::Ge, Ok(-1), true) => (Relation::Gt, 1),
        (Relation::Le, Ok(1), true) => (Relation::Lt, -1),
        _ => (relation, 0),
    };
    sum.constant += shift;
    match (total(sum.side(1)), total(sum.side(-1))) {
        (left @ Expr::Int(_), right) => right.is(reversed(relation), left),
        (left, right) if sum.constant > Int::ZERO && right.constant().is_none() => {
            right.is(reversed(relation), left)
        }
        (left, right) => left.is(relation, right),
    }
}

/// That the expression is one of the numbers, which ascend.
pub fn among(expr: Expr, numbers: &[i64]) -> Cond {
    let items = numbers
        .chunk_by(|a, b| a + 1 == *b)
        .flat_map(|run| match *run {
            [first, _, _, .., last] => vec![Item::Range(Expr::int(first), Some(Expr::int(last)))],
            _ => run
                .iter()
                .map(|&number| Item::Value(Expr::int(number)))
                .collect(),
        });
    if let [only] = *numbers {
        expr.is(Relation::Eq, Expr::int(only))
    } else {
        Cond::In(expr, items.collect())
    }
}

/// With each `not` pushed inwards.
pub fn negated(cond: &Cond) -> Cond {
    match cond {
        _ if listing(cond).is_some() => cond.clone().opposite(),
        Cond::And(parts) => any(parts.iter().map(negated)).expect("it has parts"),
        Cond::Or(parts) => Cond::all(parts.iter().map(negated)).expect("it has parts"),
        Cond::Compare(..) | Cond::In(..) | Cond::Not(_) => cond.clone().opposite(),
    }
}

/// `None` if there is no condition. A list of positions stays one part.
pub fn any(parts: impl IntoIterator<Item = Cond>) -> Option<Cond> {
    let mut parts = Vec::from_iter(parts.into_iter().flat_map(|part| clauses(&part).to_vec()));
    if parts.len() > 1 {
        Some(Cond::Or(parts))
    } else {
        parts.pop()
    }
}

/// The parts of an `or`, where a list of positions counts as one.
pub fn clauses(cond: &Cond) -> &[Cond] {
    if listing(cond).is_some() {
        std::slice::from_ref(cond)
    } else {
        cond.disjuncts()
    }
}

/// About how many names, numbers and signs a reader must take in.
pub fn length(expr: &Expr) -> usize {
    match expr {
        Expr::Int(_) | Expr::Name(_) | Expr::Fold(..) => 1,
        Expr::Neg(a) => 1 + length(a),
        Expr::Binary(op, a, b) => {
            length(a)
                + length(b)
                + if matches!(op, Op::Min | Op::Max | Op::Xor) {
                    2
                } else {
                    1
                }
        }
        Expr::Call(Function::Uneven, arguments) => 8 + arguments.len(),
        Expr::Call(_, arguments) => 3 + arguments.iter().map(length).sum::<usize>(),
    }
}

pub fn cond_length(cond: &Cond) -> usize {
    match cond {
        // Its subjects are said once.
        _ if listing(cond).is_some() => {
            cond.disjuncts()[0]
                .exprs()
                .into_iter()
                .step_by(2)
                .map(length)
                .sum::<usize>()
                + cond.exprs().len() / 2
        }
        Cond::Compare(..) | Cond::In(..) => 1 + cond.exprs().into_iter().map(length).sum::<usize>(),
        Cond::Not(inner) => 1 + cond_length(inner),
        Cond::And(parts) | Cond::Or(parts) => {
            parts
                .iter()
                .map(|part| 1 + cond_length(part))
                .sum::<usize>()
                - 1
        }
    }
}

/// Each part of the expressions that passes the test, once.
pub fn parts_of(exprs: &[&Expr], test: impl Fn(&Expr) -> bool) -> Vec<Expr> {
    let found = std::cell::RefCell::new(Vec::new());
    for expr in exprs {
        expr.find(&|part| {
            let is_new = test(part) && !found.borrow().contains(part);
            found.borrow_mut().extend(is_new.then(|| part.clone()));
            None::<()>
        });
    }
    found.into_inner()
}

/// The constants by which the expressions take remainders.
pub fn moduli_of(exprs: &[&Expr]) -> Vec<i64> {
    let modulus = |part: &Expr| {
        if let Expr::Binary(Op::Mod, _, m) = part {
            i64::try_from(m.constant()?).ok()
        } else {
            None
        }
    };
    parts_of(exprs, |part| modulus(part).is_some())
        .iter()
        .filter_map(modulus)
        .collect()
}

/// For a case into which values have been put.
pub fn tidy_case(Case { when, to, by }: &Case) -> Case {
    fn cond(own: &Cond) -> Cond {
        match own {
            Cond::Compare(first, rest) => Cond::Compare(
                tidy(first),
                rest.iter()
                    .map(|(relation, expr)| (*relation, tidy(expr)))
                    .collect(),
            ),
            Cond::In(member, set) => Cond::In(tidy(member), set.clone()),
            Cond::Not(inner) => negated(&cond(inner)),
            Cond::And(parts) => Cond::And(parts.iter().map(cond).collect()),
            Cond::Or(parts) => Cond::Or(parts.iter().map(cond).collect()),
        }
    }
    let is_open = |part: &Cond| value::holds(part, &|_| None) != Ok(true);
    let when = Cond::all(
        when.iter()
            .flat_map(Cond::conjuncts)
            .map(cond)
            .filter(is_open),
    );
    Case {
        when,
        to: to
            .iter()
            .map(|heap| heap.iter().map(tidy).collect())
            .collect(),
        by: by.clone(),
    }
}

/// In a conjunction, puts the value of each coordinate that it fixes into its other comparisons.
pub fn with_fixed(conds: Vec<Cond>) -> Vec<Cond> {
    let fixed = |cond: &Cond| match cond {
        Cond::Compare(Expr::Name(name), rest)
            if matches!(rest[..], [(Relation::Eq, Expr::Int(_))]) =>
        {
            Some((name.clone(), rest[0].1.clone()))
        }
        _ => None,
    };
    let (names, values): (Vec<String>, Vec<Expr>) = conds.iter().filter_map(fixed).unzip();
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let put = |cond: &Cond| match cond.substitute(&names, &values) {
        same if same == *cond || fixed(cond).is_some() => cond.clone(),
        Cond::Compare(left, rest) if rest.len() == 1 && Linear::of(&left).is_some() => {
            against_zero(&left.op(Op::Sub, rest[0].1.clone()), rest[0].0)
        }
        _ => cond.clone(),
    };
    conds.iter().map(put).collect()
}
