//! Unknown integers, and those that are defined from them. Each definition can be met, whatever the earlier unknowns are.

use super::affine::{Affine, Prop, Unknown};
use super::splitting::is_impossible;
use crate::game::Relation::{Eq, Ge, Lt};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The remainders of a divisor up to this are cases that can be tried one by one.
const FEW_REMAINDERS: u8 = 16;

/// The same term is always the same unknown.
#[derive(PartialEq, Eq, Hash)]
enum Defining {
    Choice(Prop, Affine, Affine),
    Quotient(Affine, Int),
    Alias(Affine),
    Xor(BTreeSet<Unknown>),
}

#[derive(Default)]
pub struct Unknowns {
    /// What is assumed of each, wherever it occurs.
    about: Vec<Prop>,
    /// Those that are the XOR, in two's complement, of others which are not in here.
    xors: BTreeMap<Unknown, BTreeSet<Unknown>>,
    defined: HashMap<Defining, Affine>,
}

impl Unknowns {
    /// A new unknown. `about` says what is known of it.
    pub fn fresh(&mut self, about: impl FnOnce(&Affine) -> Prop) -> Affine {
        let own = Affine::unknown(self.about.len());
        self.about.push(about(&own));
        own
    }

    fn define(&mut self, term: Defining, about: impl FnOnce(&Affine) -> Prop) -> Affine {
        if let Some(known) = self.defined.get(&term) {
            return known.clone();
        }
        let own = self.fresh(about);
        self.defined.insert(term, own.clone());
        own
    }

    pub fn choice(&mut self, test: &Prop, then: &Affine, otherwise: &Affine) -> Affine {
        match test {
            _ if *test == Prop::truth(true) || then == otherwise => then.clone(),
            _ if *test == Prop::truth(false) => otherwise.clone(),
            _ => self.define(
                Defining::Choice(test.clone(), then.clone(), otherwise.clone()),
                |own| {
                    test.clone()
                        .and(own.is(Eq, then))
                        .or((!test.clone()).and(own.is(Eq, otherwise)))
                },
            ),
        }
    }

    /// Rounded down. The divisor is positive.
    pub fn quotient(&mut self, whole: &Affine, divisor: &Int) -> Affine {
        if let Some(whole) = whole.as_number() {
            return Affine::number(int::floor_div(whole, divisor));
        }
        self.define(Defining::Quotient(whole.clone(), divisor.clone()), |own| {
            let rest = whole.plus(-divisor, own);
            let few = u8::try_from(divisor)
                .ok()
                .filter(|&count| count <= FEW_REMAINDERS);
            let cases = few.map(|count| Prop::any((0..count).map(|own| rest.is_number(Eq, own))));
            Prop::all(
                [rest.is_number(Ge, 0), rest.is_number(Lt, divisor.clone())]
                    .into_iter()
                    .chain(cases),
            )
        })
    }

    pub fn remainder(&mut self, whole: &Affine, divisor: &Int) -> Affine {
        whole.plus(-divisor, &self.quotient(whole, divisor))
    }

    pub fn xor(&mut self, a: &Affine, b: &Affine) -> Affine {
        let operands = &self.operands(a) ^ &self.operands(b);
        match operands.first() {
            None => Affine::number(0),
            Some(&only) if operands.len() == 1 => Affine::unknown(only),
            Some(_) => {
                let own = self.define(Defining::Xor(operands.clone()), |_| Prop::truth(true));
                self.xors.insert(own.terms[0].0, operands);
                own
            }
        }
    }

    /// Unknowns whose XOR it is, and which are no XOR themselves.
    fn operands(&mut self, sum: &Affine) -> BTreeSet<Unknown> {
        match sum.terms.first() {
            None if sum.constant.is_zero() => BTreeSet::new(),
            Some(&(own, _)) if *sum == Affine::unknown(own) => {
                self.xors.get(&own).cloned().unwrap_or([own].into())
            }
            _ => [self
                .define(Defining::Alias(sum.clone()), |own| own.is(Eq, sum))
                .terms[0]
                .0]
            .into(),
        }
    }

    /// Whether it has been shown that the goal holds wherever the premises do.
    pub fn follows(&self, premises: &[Prop], goal: Prop, meter: &Meter) -> Result<bool, Rejection> {
        let mut props = Vec::from_iter([!goal].into_iter().chain(premises.iter().cloned()));
        let (mut seen, mut done) = (vec![false; self.about.len()], 0);
        while let Some(prop) = props.get(done) {
            let mut found = Vec::new();
            prop.each_unknown(&mut |own| {
                found.extend(self.xors.get(&own).into_iter().flatten().chain([&own]))
            });
            meter.spend(10 * found.len() as u64)?;
            found.retain(|&own: &Unknown| !std::mem::replace(&mut seen[own], true));
            props.extend(found.into_iter().map(|own| self.about[own].clone()));
            done += 1;
        }
        is_impossible(&props, self.about.len(), &self.xors, meter)
    }
}
