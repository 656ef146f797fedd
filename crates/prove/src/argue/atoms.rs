//! The single comparisons, called atoms, from which conditions are built: `a ≥ 3`, `a = b`, `a mod 3 is 0 or 2`.
//!
//! Each atom comes with the sample points at which it holds, and with a cost: its length, and more if it is likely to fit
//! by chance.

use super::mask::Mask;
use super::positions::SamplePositions;
use super::terms::Feature;
use super::tidy::{against_zero, among, cond_length, negated};
use lastmove_check::{Cond, Expr, Function, Op, Relation};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A term with at most this many values may be said to be among some of them. A list out of more would fit anything.
const FEW_VALUES: usize = 16;
/// Terms other than coordinates are compared with constants up to this size, which keeps the atoms few.
const MAX_CONSTANT: i64 = 9;
/// What it costs beyond its length to compare such a term with more than 1. That often fits by chance, and explains nothing.
const CHANCE_COST: usize = 5;
/// What an operator or a relation, and the number after it, add to the length.
const SIGN_AND_NUMBER: usize = 2;
/// Remainders are taken of linear terms up to this length, which is that of `a + b + c` and of `a - 2b`.
const MAX_DIVIDEND_COST: usize = 5;

#[derive(Clone)]
pub struct Atom {
    pub cond: Cond,
    /// The points at which it holds.
    pub mask: Mask,
    pub cost: usize,
}

/// A number by which atoms may take remainders.
#[derive(Clone, Copy)]
pub struct Modulus {
    pub value: i64,
    /// What such an atom costs beyond its length.
    pub extra_cost: usize,
}

impl Modulus {
    pub fn without_extra_cost(value: i64) -> Modulus {
        Modulus {
            value,
            extra_cost: 0,
        }
    }
}

/// A term of few values, with the points at which it has each.
struct FewValued {
    expr: Expr,
    cost: usize,
    points_by_value: BTreeMap<i64, Mask>,
}

pub struct Atoms {
    /// The atoms that every search may use. No two hold at the same points.
    pub fixed: Vec<Atom>,
    /// The index in `fixed` of the atom that holds at just these points.
    index_by_mask: FxHashMap<Mask, usize>,
    few_valued: Vec<FewValued>,
    all_points: Mask,
}

/// For each value that occurs, the points that have it.
fn points_by_value(values: impl ExactSizeIterator<Item = i64>) -> BTreeMap<i64, Mask> {
    let points = values.len();
    let mut masks = BTreeMap::new();
    for (index, value) in values.enumerate() {
        masks
            .entry(value)
            .or_insert_with(|| Mask::none(points))
            .insert(index);
    }
    masks
}

impl FewValued {
    /// The points at which the term has one of the values, of which there must be some.
    fn points_with(&self, values: &[i64]) -> Mask {
        let mut points = self.points_by_value[&values[0]].clone();
        for value in &values[1..] {
            points = points.or(&self.points_by_value[value]);
        }
        points
    }

    /// The shorter of "the term is one of `wanted`" and "it is none of `barred`".
    fn membership(&self, wanted: &[i64], barred: &[i64], all_points: &Mask) -> Atom {
        let is_wanted = among(self.expr.clone(), wanted);
        let is_barred = among(self.expr.clone(), barred);
        let direct_cost = is_wanted.exprs().len();
        let negated_cost = is_barred.exprs().len() + 1;
        if direct_cost <= negated_cost {
            Atom {
                cond: is_wanted,
                mask: self.points_with(wanted),
                cost: self.cost + direct_cost,
            }
        } else {
            Atom {
                cond: negated(&is_barred),
                mask: all_points.without(&self.points_with(barred)),
                cost: self.cost + negated_cost,
            }
        }
    }
}

impl Atoms {
    /// Compares each feature, and the remainders of the short linear ones, with constants. The coordinates must come first.
    pub fn new(sample: &SamplePositions, features: &[Feature], moduli: &[Modulus]) -> Atoms {
        let mut atoms = Atoms {
            fixed: Vec::new(),
            index_by_mask: FxHashMap::default(),
            few_valued: Vec::new(),
            all_points: sample.all(),
        };
        for (index, feature) in features.iter().enumerate() {
            atoms.add_feature(sample, index, feature);
            if feature.is_linear() && feature.cost <= MAX_DIVIDEND_COST {
                let is_coordinate = index < sample.names.len();
                for &modulus in moduli {
                    atoms.add_remainders(feature, modulus, is_coordinate);
                }
            }
        }
        atoms
    }

    /// Adds the comparisons of the feature at this index with constants, and notes the feature if it has few values.
    fn add_feature(&mut self, sample: &SamplePositions, index: usize, feature: &Feature) {
        let points_by_value = points_by_value(feature.values.iter().copied());
        let is_coordinate = index < sample.names.len();
        let is_free = is_coordinate && sample.free[index];
        let has_few_values = points_by_value.len() <= FEW_VALUES && !is_free;
        let is_plain = is_coordinate || matches!(feature.expr, Expr::Binary(Op::Mod, ..));
        // Bits have no order worth speaking of.
        let is_bits = matches!(
            feature.expr,
            Expr::Binary(Op::Xor, ..) | Expr::Call(Function::Uneven, _)
        );
        let max_constant = if is_bits {
            1
        } else if is_free {
            sample.side / 2
        } else if has_few_values || is_coordinate {
            i64::MAX
        } else {
            MAX_CONSTANT.min(sample.side / 3)
        };

        let mut at_most = Mask::none(sample.points.len());
        for (&value, equal) in &points_by_value {
            let at_least = self.all_points.without(&at_most);
            at_most = at_most.or(equal);
            if value.abs() > max_constant {
                continue;
            }
            let extra_cost = match value {
                _ if is_plain => 0,
                0 => 0,
                -1 | 1 => 1,
                _ => CHANCE_COST,
            };
            for (relation, mask) in [
                (Relation::Eq, equal.clone()),
                (Relation::Ge, at_least),
                (Relation::Le, at_most.clone()),
                (Relation::Ne, self.all_points.without(equal)),
            ] {
                self.add(mask, feature.cost + SIGN_AND_NUMBER + extra_cost, || {
                    let difference = feature.expr.clone().op(Op::Sub, Expr::int(value));
                    against_zero(&difference, relation)
                });
            }
        }

        if has_few_values && !is_bits {
            self.few_valued.push(FewValued {
                expr: feature.expr.clone(),
                cost: feature.cost + if is_plain { 0 } else { 2 * CHANCE_COST },
                points_by_value,
            });
        }
    }

    /// Adds "feature mod m = r" for each remainder r that occurs, and notes "feature mod m" as a term of few values.
    fn add_remainders(&mut self, feature: &Feature, modulus: Modulus, is_coordinate: bool) {
        let remainders = feature
            .values
            .iter()
            .map(|value| value.rem_euclid(modulus.value));
        let points_by_value = points_by_value(remainders);
        let expr = feature.expr.clone().op(Op::Mod, Expr::int(modulus.value));
        let extra_cost = modulus.extra_cost * if is_coordinate { 1 } else { 2 };
        let cost = feature.cost + SIGN_AND_NUMBER + extra_cost;
        for (&remainder, mask) in &points_by_value {
            self.add(mask.clone(), cost + SIGN_AND_NUMBER, || {
                expr.clone().is(Relation::Eq, Expr::int(remainder))
            });
        }
        self.few_valued.push(FewValued {
            expr,
            cost,
            points_by_value,
        });
    }

    /// Adds an atom, unless it holds everywhere or nowhere, or one that costs no more holds at the same points.
    fn add(&mut self, mask: Mask, cost: usize, cond: impl FnOnce() -> Cond) {
        if mask.is_empty() || mask == self.all_points {
            return;
        }
        let known = self.index_by_mask.get(&mask).copied();
        if known.is_some_and(|index| self.fixed[index].cost <= cost) {
            return;
        }
        let atom = Atom {
            cond: cond(),
            mask,
            cost,
        };
        match known {
            Some(index) => self.fixed[index] = atom,
            None => {
                self.index_by_mask
                    .insert(atom.mask.clone(), self.fixed.len());
                self.fixed.push(atom);
            }
        }
    }

    /// Adds a condition and its opposite.
    pub fn add_with_opposite(&mut self, sample: &SamplePositions, cond: Cond) {
        let mask = sample.holding(&cond);
        let cost = cond_length(&cond);
        self.add(self.all_points.without(&mask), cost + 1, || negated(&cond));
        self.add(mask, cost, || cond);
    }

    /// For each term of few values, up to two atoms that list values: one that shuts out every unwanted point, and one that
    /// keeps every wanted point.
    pub fn fitted(&self, wanted: &Mask, unwanted: &Mask) -> Vec<Atom> {
        let mut fitted = Vec::new();
        for term in &self.few_valued {
            let mut of_wanted = Vec::new();
            let mut of_unwanted = Vec::new();
            let mut only_of_wanted = Vec::new();
            let mut only_of_unwanted = Vec::new();
            for (&value, points) in &term.points_by_value {
                let is_wanted = points.meets(wanted);
                let is_unwanted = points.meets(unwanted);
                if is_wanted {
                    of_wanted.push(value);
                }
                if is_unwanted {
                    of_unwanted.push(value);
                }
                if is_wanted && !is_unwanted {
                    only_of_wanted.push(value);
                }
                if is_unwanted && !is_wanted {
                    only_of_unwanted.push(value);
                }
            }
            for (allowed, barred) in [(only_of_wanted, of_unwanted), (of_wanted, only_of_unwanted)]
            {
                if !allowed.is_empty() && !barred.is_empty() {
                    fitted.push(term.membership(&allowed, &barred, &self.all_points));
                }
            }
        }
        fitted
    }
}
