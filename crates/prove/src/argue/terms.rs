//! The terms from which short formulas are built, each with its values on a cloud.

use super::cloud::Cloud;
use super::tidy::{length, parts_of, tidy};
use lastmove_check::argument::sum::xor;
use lastmove_check::{Cond, Digits, Expr, Function, Item, Linear, Op, Relation};
use rustc_hash::FxHashSet;

#[derive(Clone)]
pub struct Feature {
    pub expr: Expr,
    pub values: Vec<i64>,
    pub cost: usize,
}

impl Feature {
    pub fn is_linear(&self) -> bool {
        Linear::of(&self.expr).is_some()
    }
}

/// The coordinates come first. Of other terms with the same values, the earliest is kept.
pub fn features(cloud: &Cloud, exprs: impl IntoIterator<Item = Expr>) -> Vec<Feature> {
    let (here, mut seen) = (cloud.here(), FxHashSet::default());
    let feature = |expr: Expr| {
        let values = cloud.values(&expr)?;
        let varies = values.iter().any(|value| *value != values[0]);
        let is_new = seen.insert(values.clone()) && varies;
        (is_new || here.contains(&expr)).then(|| Feature {
            cost: length(&expr),
            expr,
            values,
        })
    };
    let others = exprs.into_iter().filter(|expr| !here.contains(expr));
    here.iter()
        .cloned()
        .chain(others)
        .filter_map(feature)
        .collect()
}

fn pairs(cloud: &Cloud) -> Vec<(Expr, Expr)> {
    let here = cloud.here();
    (0..here.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .map(|(a, b)| (here[a].clone(), here[b].clone()))
        .collect()
}

/// Sums and differences of the coordinates.
pub fn linear(cloud: &Cloud) -> Vec<Expr> {
    let here = cloud.here();
    let total = here
        .iter()
        .cloned()
        .reduce(|sum, name| sum.op(Op::Add, name))
        .expect("there is a coordinate");
    let two = pairs(cloud)
        .into_iter()
        .flat_map(|(a, b)| [a.clone().op(Op::Sub, b.clone()), a.op(Op::Add, b)]);
    let against_rest = here.iter().filter(|_| here.len() == 3).map(|name| {
        here.iter()
            .filter(|other| *other != name)
            .fold(name.clone(), |rest, other| rest.op(Op::Sub, other.clone()))
    });
    two.chain([total]).chain(against_rest).collect()
}

/// One coordinate less a multiple of another.
pub fn scaled(cloud: &Cloud, factors: &[i64]) -> Vec<Expr> {
    let both = pairs(cloud)
        .into_iter()
        .flat_map(|(a, b)| [(a.clone(), b.clone()), (b, a)]);
    let less = |(a, b): (Expr, Expr)| {
        factors
            .iter()
            .map(move |&by| a.clone().op(Op::Sub, Expr::int(by).op(Op::Mul, b.clone())))
    };
    both.flat_map(less).collect()
}

/// What a hypothesis may need beside linear terms, in these digits.
pub fn bent(cloud: &Cloud, digits: Digits) -> Vec<Expr> {
    let (here, base) = (cloud.here(), Expr::int(digits.radix()));
    let free = Vec::from_iter(
        here.iter()
            .zip(&cloud.free)
            .filter(|(_, free)| **free)
            .map(|(name, _)| name.clone()),
    );
    let mut terms = Vec::new();
    if free.len() > 1 {
        let joined = |names: &[Expr], op| names.iter().cloned().reduce(|a, b| a.op(op, b));
        terms.extend(
            [&here, &free]
                .into_iter()
                .flat_map(|names| [Op::Min, Op::Max].map(|op| joined(names, op)))
                .flatten(),
        );
        for (a, b) in pairs(cloud) {
            let half = |x: &Expr| x.clone().op(Op::Div, Expr::int(2));
            let gap = Expr::Call(Function::Abs, vec![a.clone().op(Op::Sub, b.clone())]);
            terms.extend([gap.clone(), half(&a).op(Op::Sub, half(&b))]);
            if digits == Digits::Zeckendorf {
                terms.push(
                    a.op(Op::Min, b)
                        .op(Op::Sub, Expr::Call(Function::Golden, vec![gap])),
                );
            }
        }
        if digits == Digits::Base(2) {
            let from_one = Vec::from_iter(here.iter().map(|x| x.clone().op(Op::Sub, Expr::int(1))));
            terms.extend([xor(&here), xor(&free), xor(&from_one)]);
            let columns = |modulus: u8| {
                Expr::Call(
                    Function::Uneven,
                    [&[Expr::int(modulus)], &here[..]].concat(),
                )
            };
            terms.extend([3, 4].map(columns).into_iter().filter(|_| here.len() > 2));
        }
    }
    for name in free.iter().filter(|_| here.len() <= 2) {
        let (low, high, count) = match digits {
            Digits::Zeckendorf => (Function::Lowfib, Function::Highfib, Function::Fibterms),
            Digits::Base(_) => (Function::Lowplace, Function::Highplace, Function::Digitsum),
        };
        let call = |function: Function| {
            Expr::Call(
                function,
                [name.clone(), base.clone()][..*function.arity().start()].to_vec(),
            )
        };
        terms.extend([call(low), call(high), call(count).op(Op::Mod, Expr::int(2))]);
        let others = here.iter().filter(|other| *other != name);
        terms.extend(others.map(|other| other.clone().op(Op::Sub, call(low))));
    }
    terms
}

/// The hypothesis's own terms, and those that moves towards it are made of.
pub fn of_hypothesis(cloud: &Cloud, exprs: &[&Expr]) -> Vec<Expr> {
    let is_count =
        |part: &Expr| matches!(part, Expr::Call(Function::Digitsum | Function::Fibterms, _));
    let mut terms = parts_of(exprs, |part| part.has_name(&|_| true) && !is_count(part));
    terms.sort_by_key(length);
    let (here, call) = (cloud.here(), |function, x: Expr| {
        Expr::Call(function, vec![x])
    });
    let uses = |test: fn(&Expr) -> bool| !parts_of(exprs, test).is_empty();
    if here.len() > 2 {
        terms.extend(here.iter().cloned().reduce(|least, x| least.op(Op::Min, x)));
    }
    if uses(|part| matches!(part, Expr::Binary(Op::Xor, ..))) {
        terms.extend((0..here.len()).map(|at| xor(&[&here[..at], &here[at + 1..]].concat())));
    }
    if uses(|part| matches!(part, Expr::Call(Function::Digitsum, _))) {
        terms.extend(
            here.iter()
                .map(|x| Expr::Call(Function::Highplace, vec![x.clone(), Expr::int(2)])),
        );
    }
    if uses(|part| matches!(part, Expr::Call(Function::Golden, _))) {
        let gaps = pairs(cloud)
            .into_iter()
            .map(|(a, b)| call(Function::Golden, b.op(Op::Sub, a)));
        let lower = here.iter().map(|x| call(Function::Golden, x.clone()));
        terms.splice(0..0, gaps.chain(lower));
    }
    terms
}

/// For "x is a power" and "x = m * lowplace(x, b)": x, the factor m, and the base.
fn as_multiple_of_power(atom: &Cond) -> Option<(&Expr, Expr, &Expr)> {
    match (atom, &atom.exprs()[..]) {
        (Cond::In(member, set), &[_, base]) if matches!(set[..], [Item::Powers(_)]) => {
            Some((member, Expr::int(1), base))
        }
        (Cond::Compare(..), &[member, Expr::Binary(Op::Mul, factor, power)]) => match &**power {
            Expr::Call(Function::Lowplace, of) if of[0] == *member => {
                Some((member, (**factor).clone(), &of[1]))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Where a condition speaks of powers: the nearest such number up to each coordinate, and below the one that it names.
pub fn of_powers(cloud: &Cloud, conds: &[Cond]) -> Vec<Expr> {
    let terms = |(member, factor, base): (&Expr, Expr, &Expr)| {
        let below = tidy(&member.clone().op(Op::Sub, Expr::int(1))).op(Op::Max, Expr::int(0));
        let nearest = |x: Expr| match factor == Expr::int(1) {
            true => Expr::Call(Function::Highplace, vec![x, base.clone()]),
            false => factor.clone().op(
                Op::Mul,
                Expr::Call(
                    Function::Highplace,
                    vec![x.op(Op::Div, factor.clone()), base.clone()],
                ),
            ),
        };
        Linear::of(member)
            .map(|_| Vec::from_iter(cloud.here().into_iter().chain([below]).map(nearest)))
    };
    conds
        .iter()
        .flat_map(Cond::atoms)
        .filter_map(as_multiple_of_power)
        .filter_map(terms)
        .flatten()
        .collect()
}

/// That the number is golden(k) for some k.
pub fn is_golden_multiple(number: &Expr) -> Cond {
    let golden = |x: Expr| Expr::Call(Function::Golden, vec![x]);
    let k = golden(number.clone())
        .op(Op::Add, Expr::int(1))
        .op(Op::Sub, number.clone());
    golden(k).is(Relation::Eq, number.clone())
}
