//! Refutes linear constraints on integers: equations by substitution, and inequalities after Fourier and Motzkin.
//!
//! Each step keeps a solution if there is one, so a false constraint refutes those that it came from. For example,
//! eliminating x from x - y >= 0 and y - x - 1 >= 0 gives -1 >= 0.
//!
//! Some unknowns are *kept*, and not eliminated: those of an XOR, and any that an equation gives only as a fraction of kept
//! ones. What is left about them goes to [`carries`].

use super::affine::{Affine, Unknown};
use super::carries;
use super::facts::{LinearFact, SplitSet, Xors};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection};
use dashu_int::ops::Abs;
use std::collections::BTreeSet;

/// More constraints than this are given up: each elimination can square their number.
const MAX_CONSTRAINTS: usize = 20_000;
/// Longer coefficients are given up: each elimination can double their length, and work is counted as if they were short.
const MAX_BITS: usize = 512;
/// A round goes through each term and each constant several times.
const STEPS_PER_TERM: u64 = 10;

pub enum Resolution {
    /// There is no solution, as the facts that rest on these splits show.
    Impossible(SplitSet),
    /// Values that are likely to be a solution.
    Perhaps(Vec<Int>),
}

/// How an unknown's value is found from those of the later steps.
enum BackSubstitution {
    Add(Unknown, Affine),
    Between(Unknown, Vec<LinearFact>),
}

/// Refutes the facts, or else guesses a solution. They are about the unknowns below `unknowns`.
pub fn resolve(
    facts: Vec<LinearFact>,
    unknowns: usize,
    xors: &Xors,
    meter: &Meter,
) -> Result<Resolution, Rejection> {
    let occurs = |(xor, _): &(Unknown, _)| {
        facts
            .iter()
            .any(|fact| fact.sum.coefficient(*xor).is_some())
    };
    let (used_xors, unused_xors): (Xors, Xors) = xors.clone().into_iter().partition(occurs);
    let mut kept = BTreeSet::new();
    for (&xor, operands) in &used_xors {
        kept.extend(operands);
        kept.insert(xor);
    }
    let mut system = System {
        facts,
        unknowns,
        kept,
        steps: Vec::new(),
    };
    if let Some(splits) = system.simplify(meter)? {
        return Ok(Resolution::Impossible(splits));
    }
    let System {
        facts, kept, steps, ..
    } = system;
    let mut values = vec![Int::ZERO; unknowns];
    if !facts.is_empty() && !carries::solve(&facts, &kept, &used_xors, &mut values, meter)? {
        let splits = facts.iter().fold(0, |splits, fact| splits | fact.splits);
        return Ok(Resolution::Impossible(splits));
    }
    for step in steps.iter().rev() {
        step.apply(&mut values);
    }
    for (xor, operands) in unused_xors {
        values[xor] = operands
            .iter()
            .fold(Int::ZERO, |all, &operand| all ^ &values[operand]);
    }
    Ok(Resolution::Perhaps(values))
}

/// Facts from which unknowns are being eliminated.
struct System {
    facts: Vec<LinearFact>,
    /// How many there were at the start.
    unknowns: usize,
    kept: BTreeSet<Unknown>,
    /// How to undo each step so far.
    steps: Vec<BackSubstitution>,
}

impl System {
    /// Eliminates all unknowns but the kept ones. It stops at a false fact, and returns the splits that this rests on.
    fn simplify(&mut self, meter: &Meter) -> Result<Option<SplitSet>, Rejection> {
        loop {
            let size: u64 = self.facts.iter().map(|fact| fact.sum.size() as u64).sum();
            meter.spend(STEPS_PER_TERM * size)?;
            for fact in &mut self.facts {
                if !fact.reduce() {
                    return Ok(Some(fact.splits));
                }
            }
            let mut terms = self.facts.iter().flat_map(|fact| &fact.sum.terms);
            if terms.any(|(_, factor)| int::bits(factor) > MAX_BITS) {
                return Err(Rejection::Limit(
                    "its arithmetic has numbers that are too long".into(),
                ));
            }
            self.facts.retain(|fact| !fact.sum.terms.is_empty());
            if self.use_equation() || self.tighten() {
                continue;
            }
            match self.cheapest_unknown() {
                Some(unknown) => self.eliminate(unknown)?,
                None => return Ok(None),
            }
        }
    }

    /// Takes a step towards solving the first equation that has an unknown which is not kept. `false` if there is none.
    fn use_equation(&mut self) -> bool {
        let is_free = |(unknown, _): &&(Unknown, Int)| !self.kept.contains(unknown);
        let is_usable = |fact: &&LinearFact| {
            fact.is_equation && fact.sum.terms.iter().any(|term| is_free(&term))
        };
        let Some(equation) = self.facts.iter().find(is_usable) else {
            return false;
        };
        let free = Vec::from_iter(equation.sum.terms.iter().filter(is_free));
        let smallest = free.iter().copied().min_by_key(|(_, factor)| factor.abs());
        let (unknown, factor) = smallest.expect("it has one").clone();
        if free.len() == 1 && int::bits(&factor) > 1 {
            self.kept.insert(unknown);
        } else {
            let equation = equation.clone();
            self.substitute(&equation, unknown, &factor);
        }
        true
    }

    /// With a coefficient of 1 or -1, the equation takes the unknown out of all constraints. Otherwise the unknown is shifted
    /// by whole multiples of the others, which loses nothing and makes their coefficients smaller, as in Euclid's algorithm.
    fn substitute(&mut self, equation: &LinearFact, unknown: Unknown, factor: &Int) {
        let (shift, splits) = if int::bits(factor) == 1 {
            (equation.sum.times(-factor), equation.splits)
        } else {
            let mut shift = Affine::default();
            for (other, other_factor) in &equation.sum.terms {
                if *other != unknown {
                    shift = shift.plus(-(other_factor / factor), &Affine::unknown(*other));
                }
            }
            // This only changes the unknowns, so it rests on no split.
            (shift, 0)
        };
        for fact in &mut self.facts {
            if let Some(coefficient) = fact.sum.coefficient(unknown) {
                fact.sum = fact.sum.plus(coefficient.clone(), &shift);
                fact.splits |= splits;
            }
        }
        self.steps.push(BackSubstitution::Add(unknown, shift));
    }

    /// Drops inequalities that follow from one other. Makes an equation of two that leave no room, and says whether it has.
    fn tighten(&mut self) -> bool {
        let facts = &mut self.facts;
        facts.sort_by(|a, b| {
            (&a.sum.terms, &a.sum.constant, a.splits).cmp(&(
                &b.sum.terms,
                &b.sum.constant,
                b.splits,
            ))
        });
        facts.dedup_by(|weaker, stronger| {
            weaker.sum.terms == stronger.sum.terms && !weaker.is_equation && !stronger.is_equation
        });
        for at in 0..facts.len() {
            // Of two opposite sums, one starts with a negative coefficient.
            if facts[at].is_equation || facts[at].sum.terms[0].1 >= Int::ZERO {
                continue;
            }
            let opposite = facts[at].sum.times(-1);
            let found = facts.binary_search_by(|fact| {
                (&fact.sum.terms, &fact.sum.constant).cmp(&(&opposite.terms, &opposite.constant))
            });
            if let Ok(other) = found {
                facts[other] = LinearFact {
                    sum: opposite,
                    is_equation: true,
                    splits: facts[at].splits | facts[other].splits,
                };
                facts.remove(at);
                return true;
            }
        }
        false
    }

    /// Of the unknowns that occur and are not kept, the one whose elimination makes the fewest new inequalities.
    fn cheapest_unknown(&self) -> Option<Unknown> {
        #[derive(Clone, Default)]
        struct Bounds {
            lower: usize,
            upper: usize,
        }
        let mut bounds = vec![Bounds::default(); self.unknowns];
        for (unknown, factor) in self.facts.iter().flat_map(|fact| &fact.sum.terms) {
            if *factor > Int::ZERO {
                bounds[*unknown].lower += 1;
            } else {
                bounds[*unknown].upper += 1;
            }
        }
        (0..self.unknowns)
            .filter(|&unknown| {
                bounds[unknown].lower + bounds[unknown].upper > 0 && !self.kept.contains(&unknown)
            })
            .min_by_key(|&unknown| bounds[unknown].lower * bounds[unknown].upper)
    }

    /// Replaces the bounds on the unknown by the facts that each lower bound is at most each upper bound. No equation has
    /// the unknown.
    fn eliminate(&mut self, unknown: Unknown) -> Result<(), Rejection> {
        let has_unknown = |fact: &mut LinearFact| fact.sum.coefficient(unknown).is_some();
        let bounds = Vec::from_iter(self.facts.extract_if(.., has_unknown));
        for (lower, up) in
            with_coefficients(&bounds, unknown).filter(|(_, factor)| **factor > Int::ZERO)
        {
            for (upper, down) in
                with_coefficients(&bounds, unknown).filter(|(_, factor)| **factor < Int::ZERO)
            {
                self.facts.push(LinearFact {
                    sum: lower.sum.times(-down).plus(up.clone(), &upper.sum),
                    is_equation: false,
                    splits: lower.splits | upper.splits,
                });
            }
            if self.facts.len() > MAX_CONSTRAINTS {
                return Err(Rejection::Limit(
                    "its arithmetic has too many constraints".into(),
                ));
            }
        }
        self.steps.push(BackSubstitution::Between(unknown, bounds));
        Ok(())
    }
}

/// Each fact that has the unknown, with its coefficient there.
fn with_coefficients(
    facts: &[LinearFact],
    unknown: Unknown,
) -> impl Iterator<Item = (&LinearFact, &Int)> {
    facts
        .iter()
        .filter_map(move |fact| Some((fact, fact.sum.coefficient(unknown)?)))
}

impl BackSubstitution {
    /// Gives the step's unknown its value: it adds the shift, or moves it just far enough to meet each bound in turn.
    fn apply(&self, values: &mut [Int]) {
        match self {
            BackSubstitution::Add(unknown, shift) => {
                values[*unknown] = &values[*unknown] + shift.at(values)
            }
            BackSubstitution::Between(unknown, bounds) => {
                for (bound, factor) in with_coefficients(bounds, *unknown) {
                    let shortfall =
                        int::floor_div(&bound.sum.at(values), &factor.abs()).min(Int::ZERO);
                    values[*unknown] -= shortfall * factor.signum();
                }
            }
        }
    }
}
