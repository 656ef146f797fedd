//! Sums of multiples of unknown integers, and statements about their signs.

use crate::game::Relation;
use crate::int::Int;

pub type Unknown = usize;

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

    pub fn as_number(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: impl Into<Int>, other: &Affine) -> Affine {
        let (factor, mut terms) = (factor.into(), self.terms.clone());
        for (unknown, coefficient) in &other.terms {
            match terms.binary_search_by_key(unknown, |(own, _)| *own) {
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

    pub(super) fn coefficient(&self, unknown: Unknown) -> Option<&Int> {
        self.terms
            .iter()
            .find(|(own, _)| *own == unknown)
            .map(|(_, coefficient)| coefficient)
    }

    pub(super) fn at(&self, values: &[Int]) -> Int {
        self.terms
            .iter()
            .fold(self.constant.clone(), |sum, (unknown, factor)| {
                sum + factor * &values[*unknown]
            })
    }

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

    pub fn is_number(&self, relation: Relation, number: impl Into<Int>) -> Prop {
        self.is(relation, &Affine::number(number))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Prop {
    Zero(Affine),
    /// It is at least 0.
    Natural(Affine),
    All(Vec<Prop>),
    Any(Vec<Prop>),
}

impl Prop {
    pub fn truth(truth: bool) -> Prop {
        if truth {
            Prop::All(Vec::new())
        } else {
            Prop::Any(Vec::new())
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Prop>) -> Prop {
        let flat = parts.into_iter().flat_map(|part| {
            if let Prop::All(inner) = part {
                inner
            } else {
                vec![part]
            }
        });
        Prop::joined(flat.collect(), false, Prop::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Prop>) -> Prop {
        let flat = parts.into_iter().flat_map(|part| {
            if let Prop::Any(inner) = part {
                inner
            } else {
                vec![part]
            }
        });
        Prop::joined(flat.collect(), true, Prop::Any)
    }

    fn joined(mut parts: Vec<Prop>, decisive: bool, join: fn(Vec<Prop>) -> Prop) -> Prop {
        match parts.len() {
            _ if parts.contains(&Prop::truth(decisive)) => Prop::truth(decisive),
            1 => parts.remove(0),
            _ => join(parts),
        }
    }

    pub fn and(self, other: Prop) -> Prop {
        Prop::all([self, other])
    }

    pub fn or(self, other: Prop) -> Prop {
        Prop::any([self, other])
    }

    pub(super) fn holds_at(&self, values: &[Int]) -> bool {
        match self {
            Prop::Zero(sum) => sum.at(values).is_zero(),
            Prop::Natural(sum) => sum.at(values) >= Int::ZERO,
            Prop::All(parts) => parts.iter().all(|part| part.holds_at(values)),
            Prop::Any(parts) => parts.iter().any(|part| part.holds_at(values)),
        }
    }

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
