//! Sums of multiples of unknown integers, and statements about their signs.

use crate::game::Relation;
use crate::int::Int;

/// Unknowns are numbered from 0.
pub type Unknown = usize;

/// A constant plus multiples of unknowns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Affine {
    /// Ascending by unknown. No coefficient is 0.
    pub(super) terms: Vec<(Unknown, Int)>,
    pub(super) constant: Int,
}

impl Affine {
    pub fn number(constant: impl Into<Int>) -> Affine {
        Affine {
            terms: Vec::new(),
            constant: constant.into(),
        }
    }

    pub(super) fn unknown(unknown: Unknown) -> Affine {
        Affine {
            terms: vec![(unknown, Int::ONE)],
            constant: Int::ZERO,
        }
    }

    /// About how many words it takes.
    pub fn size(&self) -> usize {
        1 + self.terms.len()
    }

    /// Its value, if it has no unknown.
    pub fn as_number(&self) -> Option<&Int> {
        if self.terms.is_empty() {
            Some(&self.constant)
        } else {
            None
        }
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: impl Into<Int>, other: &Affine) -> Affine {
        let factor = factor.into();
        let mut terms = self.terms.clone();
        for (unknown, coefficient) in &other.terms {
            match terms.binary_search_by_key(unknown, |(present, _)| *present) {
                Ok(at) => terms[at].1 += &factor * coefficient,
                Err(at) => terms.insert(at, (*unknown, &factor * coefficient)),
            }
        }
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Affine {
            terms,
            constant: &self.constant + factor * &other.constant,
        }
    }

    pub fn times(&self, factor: impl Into<Int>) -> Affine {
        Affine::default().plus(factor, self)
    }

    /// `None` if the unknown does not occur.
    pub(super) fn coefficient(&self, unknown: Unknown) -> Option<&Int> {
        self.terms
            .iter()
            .find(|(present, _)| *present == unknown)
            .map(|(_, coefficient)| coefficient)
    }

    /// Its value when each unknown `u` is `values[u]`.
    pub(super) fn at(&self, values: &[Int]) -> Int {
        self.terms
            .iter()
            .fold(self.constant.clone(), |sum, (unknown, factor)| {
                sum + factor * &values[*unknown]
            })
    }

    /// The statement `self relation other`.
    pub fn is(&self, relation: Relation, other: &Affine) -> Prop {
        let gap = self.plus(-1, other);
        match relation {
            _ if gap.terms.is_empty() => Prop::truth(relation.holds(&gap.constant, &Int::ZERO)),
            Relation::Eq => Prop::Zero(gap),
            Relation::Ne => !Prop::Zero(gap),
            Relation::Ge => Prop::Natural(gap),
            Relation::Lt => !Prop::Natural(gap),
            Relation::Le => Prop::Natural(gap.times(-1)),
            Relation::Gt => !Prop::Natural(gap.times(-1)),
        }
    }

    /// The statement `self relation number`.
    pub fn is_number(&self, relation: Relation, number: impl Into<Int>) -> Prop {
        self.is(relation, &Affine::number(number))
    }
}

/// A statement about the unknowns. Negations are worked into the comparisons.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Prop {
    Zero(Affine),
    /// It is at least 0.
    Natural(Affine),
    All(Vec<Prop>),
    Any(Vec<Prop>),
}

impl Prop {
    /// The statement that always holds, or the one that never does.
    pub fn truth(truth: bool) -> Prop {
        if truth {
            Prop::All(Vec::new())
        } else {
            Prop::Any(Vec::new())
        }
    }

    /// The `and` of the parts, with each inner `and` flattened.
    pub fn all(parts: impl IntoIterator<Item = Prop>) -> Prop {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Prop::All(inner) => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        Prop::joined(flat, false, Prop::All)
    }

    /// The `or` of the parts, with each inner `or` flattened.
    pub fn any(parts: impl IntoIterator<Item = Prop>) -> Prop {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Prop::Any(inner) => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        Prop::joined(flat, true, Prop::Any)
    }

    /// Joins the parts, unless there is only one, or one is the `decisive` truth value, which settles the whole.
    fn joined(mut parts: Vec<Prop>, decisive: bool, join: fn(Vec<Prop>) -> Prop) -> Prop {
        if parts.contains(&Prop::truth(decisive)) {
            Prop::truth(decisive)
        } else if parts.len() == 1 {
            parts.remove(0)
        } else {
            join(parts)
        }
    }

    pub fn and(self, other: Prop) -> Prop {
        Prop::all([self, other])
    }

    pub fn or(self, other: Prop) -> Prop {
        Prop::any([self, other])
    }

    /// Whether it is true when each unknown `u` is `values[u]`.
    pub(super) fn holds_at(&self, values: &[Int]) -> bool {
        match self {
            Prop::Zero(sum) => sum.at(values).is_zero(),
            Prop::Natural(sum) => sum.at(values) >= Int::ZERO,
            Prop::All(parts) => parts.iter().all(|part| part.holds_at(values)),
            Prop::Any(parts) => parts.iter().any(|part| part.holds_at(values)),
        }
    }

    /// Visits each occurrence of an unknown.
    pub(super) fn each_unknown(&self, visit: &mut dyn FnMut(Unknown)) {
        match self {
            Prop::Zero(sum) | Prop::Natural(sum) => {
                sum.terms.iter().for_each(|(unknown, _)| visit(*unknown))
            }
            Prop::All(parts) | Prop::Any(parts) => {
                parts.iter().for_each(|part| part.each_unknown(visit))
            }
        }
    }

    /// About how many words it takes.
    pub fn size(&self) -> usize {
        match self {
            Prop::Zero(sum) | Prop::Natural(sum) => sum.size(),
            Prop::All(parts) | Prop::Any(parts) => 1 + parts.iter().map(Prop::size).sum::<usize>(),
        }
    }
}

impl std::ops::Not for Prop {
    type Output = Prop;

    fn not(self) -> Prop {
        match self {
            Prop::Natural(sum) => Prop::Natural(Affine::number(-1).plus(-1, &sum)),
            Prop::Zero(sum) => Prop::Any(vec![!Prop::Natural(sum.times(-1)), !Prop::Natural(sum)]),
            Prop::All(parts) => Prop::any(parts.into_iter().map(Prop::not)),
            Prop::Any(parts) => Prop::all(parts.into_iter().map(Prop::not)),
        }
    }
}
