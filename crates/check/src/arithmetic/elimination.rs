//! Refutes linear constraints on integers: equations by substitution, and inequalities after Fourier and Motzkin.
//!
//! Each step keeps a solution if there is one, so a false constraint refutes those that it came from.

use super::affine::{Affine, Unknown};
use super::carries;
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection};
use dashu_int::ops::Abs;
use std::collections::{BTreeMap, BTreeSet};

/// A bit for each split that something rests on.
pub type SplitSet = u128;
/// Unknowns that are the XOR of others.
pub type Xors = BTreeMap<Unknown, BTreeSet<Unknown>>;

/// More constraints than this, or longer numbers, are given up.
const MAX_CONSTRAINTS: usize = 20_000;
const MAX_BITS: usize = 512;

/// The sum is 0, or at least 0.
#[derive(Clone)]
pub struct LinearFact {
    pub sum: Affine,
    pub is_equation: bool,
    pub splits: SplitSet,
}

pub enum Resolution {
    Impossible(SplitSet),
    /// Values that are likely to be a solution.
    Perhaps(Vec<Int>),
}

/// How an unknown's value is found from those of the later steps.
enum Undoing {
    Add(Unknown, Affine),
    Between(Unknown, Vec<LinearFact>),
}

impl LinearFact {
    pub fn holds_at(&self, values: &[Int]) -> bool {
        let value = self.sum.at(values);
        value.is_zero() || (value > Int::ZERO && !self.is_equation)
    }

    /// Divides by the common factor of the coefficients. `false` if no integers meet it.
    fn reduce(&mut self) -> bool {
        if self.sum.terms.iter().any(|(_, own)| int::bits(own) == 1) {
            return true;
        }
        let factor = self
            .sum
            .terms
            .iter()
            .fold(Int::ZERO, |all, (_, own)| int::gcd(&all, own));
        if factor.is_zero() {
            return self.holds_at(&[]);
        }
        let divides = int::modulo(&self.sum.constant, &factor).is_zero();
        self.sum
            .terms
            .iter_mut()
            .for_each(|(_, own)| *own /= &factor);
        self.sum.constant = int::floor_div(&self.sum.constant, &factor);
        divides || !self.is_equation
    }
}

pub fn resolve(
    mut all: Vec<LinearFact>,
    unknowns: usize,
    xors: &Xors,
    meter: &Meter,
) -> Result<Resolution, Rejection> {
    // The unknowns of an XOR that occurs are kept to the end.
    let occurs = |(own, _): &(Unknown, _)| {
        all.iter()
            .any(|constraint| constraint.sum.coefficient(*own).is_some())
    };
    let (xors, idle): (Xors, Xors) = xors.clone().into_iter().partition(occurs);
    let mut kept = BTreeSet::from_iter(
        xors.iter()
            .flat_map(|(own, operands)| operands.iter().chain([own]))
            .copied(),
    );
    let mut undoings = Vec::new();
    loop {
        meter.spend(
            all.iter()
                .map(|own| 10 + 10 * own.sum.terms.len() as u64)
                .sum(),
        )?;
        if let Some(splits) = all
            .iter_mut()
            .find_map(|own| (!own.reduce()).then_some(own.splits))
        {
            return Ok(Resolution::Impossible(splits));
        } else if all
            .iter()
            .flat_map(|own| &own.sum.terms)
            .any(|(_, own)| int::bits(own) > MAX_BITS)
        {
            return Err(Rejection::Limit(
                "its arithmetic has numbers that are too long".into(),
            ));
        }
        all.retain(|own| !own.sum.terms.is_empty());
        let is_free = |(own, _): &&(Unknown, Int)| !kept.contains(own);
        if let Some(equation) = all
            .iter()
            .find(|own| own.is_equation && own.sum.terms.iter().any(|own| is_free(&own)))
        {
            let free = Vec::from_iter(equation.sum.terms.iter().filter(is_free));
            let (unknown, factor) = (*free
                .iter()
                .min_by_key(|(_, own)| own.abs())
                .expect("it has one"))
            .clone();
            if free.len() == 1 && int::bits(&factor) > 1 {
                kept.insert(unknown);
            } else {
                let equation = equation.clone();
                undoings.push(substitute(&mut all, &equation, unknown, &factor));
            }
        } else if tighten(&mut all) {
            continue;
        } else if let Some(unknown) = cheapest(&all, unknowns, &kept) {
            undoings.push(eliminate(&mut all, unknown)?);
        } else {
            break;
        }
    }
    let mut values = vec![Int::ZERO; unknowns];
    let sums = Vec::from_iter(all.iter().map(|own| (&own.sum, own.is_equation)));
    if !all.is_empty() && !carries::solve(&sums, &kept, &xors, &mut values, meter)? {
        return Ok(Resolution::Impossible(
            all.iter().fold(0, |splits, own| splits | own.splits),
        ));
    }
    undoings
        .iter()
        .rev()
        .for_each(|undoing| undoing.apply(&mut values));
    for (own, operands) in idle {
        values[own] = operands
            .iter()
            .fold(Int::ZERO, |all, &operand| all ^ &values[operand]);
    }
    Ok(Resolution::Perhaps(values))
}

/// With a coefficient of 1 or -1, the equation takes the unknown out of all constraints. Otherwise the unknown is shifted
/// by whole multiples of the others, which loses nothing and makes their coefficients smaller, as in Euclid's algorithm.
fn substitute(
    all: &mut [LinearFact],
    equation: &LinearFact,
    unknown: Unknown,
    factor: &Int,
) -> Undoing {
    let (shift, splits) = if int::bits(factor) == 1 {
        (equation.sum.times(-factor), equation.splits)
    } else {
        let others = equation.sum.terms.iter().filter(|(own, _)| *own != unknown);
        (
            others.fold(Affine::default(), |sum, (own, times)| {
                sum.plus(-(times / factor), &Affine::unknown(*own))
            }),
            0,
        )
    };
    for constraint in all {
        if let Some(times) = constraint.sum.coefficient(unknown) {
            (constraint.sum, constraint.splits) = (
                constraint.sum.plus(times.clone(), &shift),
                constraint.splits | splits,
            );
        }
    }
    Undoing::Add(unknown, shift)
}

/// Drops inequalities that follow from one other. Makes an equation of two that leave no room, and says whether it has.
fn tighten(all: &mut Vec<LinearFact>) -> bool {
    all.sort_by(|a, b| {
        (&a.sum.terms, &a.sum.constant, a.splits).cmp(&(&b.sum.terms, &b.sum.constant, b.splits))
    });
    all.dedup_by(|weaker, own| {
        weaker.sum.terms == own.sum.terms && !weaker.is_equation && !own.is_equation
    });
    for at in
        (0..all.len()).filter(|&at| !all[at].is_equation && all[at].sum.terms[0].1 < Int::ZERO)
    {
        let opposite = all[at].sum.times(-1);
        let found = all.binary_search_by(|own| {
            (&own.sum.terms, &own.sum.constant).cmp(&(&opposite.terms, &opposite.constant))
        });
        if let Ok(other) = found {
            let splits = all[at].splits | all[other].splits;
            all[other] = LinearFact {
                sum: opposite,
                is_equation: true,
                splits,
            };
            all.remove(at);
            return true;
        }
    }
    false
}

/// The unknown whose elimination makes the fewest new inequalities.
fn cheapest(all: &[LinearFact], unknowns: usize, kept: &BTreeSet<Unknown>) -> Option<Unknown> {
    let mut bounds = vec![[0usize; 2]; unknowns];
    all.iter()
        .flat_map(|own| &own.sum.terms)
        .for_each(|(own, factor)| bounds[*own][usize::from(*factor > Int::ZERO)] += 1);
    let free = (0..unknowns).filter(|own| bounds[*own] != [0, 0] && !kept.contains(own));
    free.min_by_key(|&own| bounds[own][0] * bounds[own][1])
}

/// Each lower bound is at most each upper bound. No equation has the unknown.
fn eliminate(all: &mut Vec<LinearFact>, unknown: Unknown) -> Result<Undoing, Rejection> {
    let bounds = Vec::from_iter(all.extract_if(.., |own| own.sum.coefficient(unknown).is_some()));
    let with_factors = || {
        bounds
            .iter()
            .filter_map(|own| Some((own, own.sum.coefficient(unknown)?)))
    };
    for (lower, up) in with_factors().filter(|(_, factor)| **factor > Int::ZERO) {
        for (upper, down) in with_factors().filter(|(_, factor)| **factor < Int::ZERO) {
            let (sum, splits) = (
                lower.sum.times(-down).plus(up.clone(), &upper.sum),
                lower.splits | upper.splits,
            );
            all.push(LinearFact {
                sum,
                is_equation: false,
                splits,
            });
        }
        if all.len() > MAX_CONSTRAINTS {
            return Err(Rejection::Limit(
                "its arithmetic has too many constraints".into(),
            ));
        }
    }
    Ok(Undoing::Between(unknown, bounds))
}

impl Undoing {
    fn apply(&self, values: &mut [Int]) {
        match self {
            Undoing::Add(unknown, shift) => values[*unknown] = &values[*unknown] + shift.at(values),
            Undoing::Between(unknown, bounds) => {
                for (bound, factor) in bounds
                    .iter()
                    .filter_map(|own| Some((own, own.sum.coefficient(*unknown)?)))
                {
                    let short = int::floor_div(&bound.sum.at(values), &factor.abs()).min(Int::ZERO);
                    values[*unknown] -= short * factor.signum();
                }
            }
        }
    }
}
