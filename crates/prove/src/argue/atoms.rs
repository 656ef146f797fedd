//! The single comparisons from which conditions are built.

use super::cloud::Cloud;
use super::mask::Mask;
use super::terms::Feature;
use super::tidy::{against_zero, among, cond_length, negated};
use lastmove_check::{Cond, Expr, Function, Op, Relation};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A term with at most this many values may be said to be among some of them.
const FEW_VALUES: usize = 16;
/// Terms other than coordinates are compared with constants up to this size.
const SMALL: i64 = 9;
/// What it costs beyond its length to compare such a term with more than 1. That often fits by chance, and explains nothing.
const ODD: usize = 5;

#[derive(Clone)]
pub struct Atom {
    pub cond: Cond,
    pub mask: Mask,
    pub cost: usize,
}

/// A term of few values, with the points at which it has each.
struct Classes {
    expr: Expr,
    cost: usize,
    members: BTreeMap<i64, Mask>,
}

pub struct Atoms {
    /// No two hold at the same points.
    pub fixed: Vec<Atom>,
    places: FxHashMap<Mask, usize>,
    classes: Vec<Classes>,
    all: Mask,
}

fn members(values: impl Iterator<Item = i64>, points: usize) -> BTreeMap<i64, Mask> {
    let mut members = BTreeMap::new();
    values.enumerate().for_each(|(index, value)| {
        members
            .entry(value)
            .or_insert_with(|| Mask::none(points))
            .insert(index)
    });
    members
}

impl Atoms {
    /// Each modulus comes with what it costs beyond its length.
    pub fn new(cloud: &Cloud, features: &[Feature], moduli: &[(i64, usize)]) -> Atoms {
        let (points, all) = (cloud.points.len(), cloud.all());
        let mut atoms = Atoms {
            fixed: Vec::new(),
            places: FxHashMap::default(),
            classes: Vec::new(),
            all,
        };
        for (index, feature) in features.iter().enumerate() {
            let (own, is_coordinate) = (
                members(feature.values.iter().copied(), points),
                index < cloud.names.len(),
            );
            // Bits have no order worth speaking of.
            let is_bits = matches!(
                feature.expr,
                Expr::Binary(Op::Xor, ..) | Expr::Call(Function::Uneven, _)
            );
            let is_few = own.len() <= FEW_VALUES && (!is_coordinate || !cloud.free[index]);
            let largest = match (is_bits, is_few, is_coordinate) {
                (true, ..) => 1,
                (_, true, _) => i64::MAX,
                (.., true) => (cloud.side / 2).max(if cloud.free[index] { 0 } else { i64::MAX }),
                _ => SMALL.min(cloud.side / 3),
            };
            let is_plain = is_coordinate || matches!(feature.expr, Expr::Binary(Op::Mod, ..));
            let mut below = Mask::none(points);
            for (&value, equal) in &own {
                let at_least = atoms.all.without(&below);
                below = below.or(equal);
                let compared = [
                    (Relation::Eq, equal.clone()),
                    (Relation::Ge, at_least),
                    (Relation::Le, below.clone()),
                    (Relation::Ne, atoms.all.without(equal)),
                ];
                for (relation, mask) in compared.into_iter().filter(|_| value.abs() <= largest) {
                    let cost = feature.cost
                        + 2
                        + if is_plain {
                            0
                        } else {
                            [0, 1, ODD][value.unsigned_abs().min(2) as usize]
                        };
                    atoms.add(mask, cost, || {
                        against_zero(
                            &feature.expr.clone().op(Op::Sub, Expr::int(value)),
                            relation,
                        )
                    });
                }
            }
            if is_few && !is_bits {
                atoms.classes.push(Classes {
                    expr: feature.expr.clone(),
                    cost: feature.cost + if is_plain { 0 } else { 2 * ODD },
                    members: own,
                });
            }
            for &(modulus, extra) in moduli
                .iter()
                .filter(|_| feature.is_linear() && feature.cost <= 5)
            {
                let members = members(
                    feature.values.iter().map(|value| value.rem_euclid(modulus)),
                    points,
                );
                let (expr, cost) = (
                    feature.expr.clone().op(Op::Mod, Expr::int(modulus)),
                    feature.cost + 2 + extra * if is_coordinate { 1 } else { 2 },
                );
                for (&rest, mask) in &members {
                    atoms.add(mask.clone(), cost + 2, || {
                        expr.clone().is(Relation::Eq, Expr::int(rest))
                    });
                }
                atoms.classes.push(Classes {
                    expr,
                    cost,
                    members,
                });
            }
        }
        atoms
    }

    fn add(&mut self, mask: Mask, cost: usize, cond: impl FnOnce() -> Cond) {
        match self.places.get(&mask) {
            _ if mask.is_empty() || mask == self.all => {}
            Some(&place) if self.fixed[place].cost <= cost => {}
            Some(&place) => {
                self.fixed[place] = Atom {
                    cond: cond(),
                    mask,
                    cost,
                }
            }
            None => {
                self.places.insert(mask.clone(), self.fixed.len());
                self.fixed.push(Atom {
                    cond: cond(),
                    mask,
                    cost,
                });
            }
        }
    }

    /// Adds a condition and its opposite.
    pub fn offer(&mut self, cloud: &Cloud, cond: Cond) {
        let (mask, cost) = (cloud.holding(&cond), cond_length(&cond));
        self.add(self.all.without(&mask), cost + 1, || negated(&cond));
        self.add(mask, cost, || cond);
    }

    /// For each term of few values: that it has one which no point of `off` has, and one which some point of `on` has.
    pub fn fitted(&self, on: &Mask, off: &Mask) -> Vec<Atom> {
        let mut fitted = Vec::new();
        for Classes {
            expr,
            cost,
            members,
        } in &self.classes
        {
            let met = Vec::from_iter(
                members
                    .iter()
                    .map(|(&value, mask)| (value, mask.meets(on), mask.meets(off))),
            );
            let values = |test: fn(bool, bool) -> bool| {
                Vec::from_iter(met.iter().filter(|own| test(own.1, own.2)).map(|own| own.0))
            };
            let choices = [
                (values(|on, off| on && !off), values(|_, off| off)),
                (values(|on, _| on), values(|on, off| off && !on)),
            ];
            for (wanted, barred) in choices
                .into_iter()
                .filter(|(wanted, barred)| !wanted.is_empty() && !barred.is_empty())
            {
                let union = |values: &[i64]| {
                    values[1..]
                        .iter()
                        .fold(members[&values[0]].clone(), |all, value| {
                            all.or(&members[value])
                        })
                };
                let (inside, outside) =
                    (among(expr.clone(), &wanted), among(expr.clone(), &barred));
                let (few, many) = (inside.exprs().len(), outside.exprs().len() + 1);
                fitted.push(match few <= many {
                    true => Atom {
                        cond: inside,
                        mask: union(&wanted),
                        cost: cost + few,
                    },
                    false => Atom {
                        cond: negated(&outside),
                        mask: self.all.without(&union(&barred)),
                        cost: cost + many,
                    },
                });
            }
        }
        fitted
    }
}
