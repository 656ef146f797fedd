//! Unknown integers, and those that are defined from them. Each definition can be met, whatever the earlier unknowns are.
//!
//! For example, the quotient of x by 3 is a new unknown q, with 0 <= x - 3q < 3.

use super::affine::{Affine, Prop, Unknown};
use super::facts::Xors;
use super::splitting::is_impossible;
use crate::game::Relation::{Eq, Ge, Lt};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection};
use std::collections::{BTreeSet, HashMap};

/// The remainders of a divisor up to this are cases that can be tried one by one.
const FEW_REMAINDERS: u8 = 16;
/// Each occurrence of an unknown is looked up, and may have its definition copied.
const STEPS_PER_OCCURRENCE: u64 = 10;

/// What an unknown stands for. The same term is always the same unknown.
#[derive(PartialEq, Eq, Hash)]
enum Term {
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
    xors: Xors,
    defined: HashMap<Term, Unknown>,
}

impl Unknowns {
    /// A new unknown. `about` says what is known of it.
    pub fn fresh(&mut self, about: impl FnOnce(&Affine) -> Prop) -> Affine {
        let unknown = Affine::unknown(self.about.len());
        self.about.push(about(&unknown));
        unknown
    }

    /// The unknown that stands for the term. If it is new, `about` says what is known of it.
    fn define(&mut self, term: Term, about: impl FnOnce(&Affine) -> Prop) -> Unknown {
        if let Some(&known) = self.defined.get(&term) {
            return known;
        }
        let unknown = self.about.len();
        self.fresh(about);
        self.defined.insert(term, unknown);
        unknown
    }

    /// The value that is `then` where the test holds, and `otherwise` elsewhere.
    pub fn choice(&mut self, test: &Prop, then: &Affine, otherwise: &Affine) -> Affine {
        if *test == Prop::truth(true) || then == otherwise {
            return then.clone();
        }
        if *test == Prop::truth(false) {
            return otherwise.clone();
        }
        let term = Term::Choice(test.clone(), then.clone(), otherwise.clone());
        Affine::unknown(self.define(term, |chosen| {
            let if_true = test.clone().and(chosen.is(Eq, then));
            let if_false = (!test.clone()).and(chosen.is(Eq, otherwise));
            if_true.or(if_false)
        }))
    }

    /// Rounded down. The divisor is positive.
    pub fn quotient(&mut self, whole: &Affine, divisor: &Int) -> Affine {
        if let Some(whole) = whole.as_number() {
            return Affine::number(int::floor_div(whole, divisor));
        }
        let term = Term::Quotient(whole.clone(), divisor.clone());
        Affine::unknown(self.define(term, |quotient| {
            is_remainder(&whole.plus(-divisor, quotient), divisor)
        }))
    }

    /// From 0 up. The divisor is positive.
    pub fn remainder(&mut self, whole: &Affine, divisor: &Int) -> Affine {
        whole.plus(-divisor, &self.quotient(whole, divisor))
    }

    /// In two's complement. Operands that the two sides share cancel.
    pub fn xor(&mut self, a: &Affine, b: &Affine) -> Affine {
        let operands = &self.operands(a) ^ &self.operands(b);
        match operands.first() {
            None => Affine::number(0),
            Some(&only) if operands.len() == 1 => Affine::unknown(only),
            Some(_) => {
                let xor = self.define(Term::Xor(operands.clone()), |_| Prop::truth(true));
                self.xors.insert(xor, operands);
                Affine::unknown(xor)
            }
        }
    }

    /// Unknowns whose XOR the sum is, and which are no XOR themselves.
    fn operands(&mut self, sum: &Affine) -> BTreeSet<Unknown> {
        match sum.terms.first() {
            None if sum.constant.is_zero() => BTreeSet::new(),
            Some(&(unknown, _)) if *sum == Affine::unknown(unknown) => {
                self.xors.get(&unknown).cloned().unwrap_or([unknown].into())
            }
            _ => {
                let alias = self.define(Term::Alias(sum.clone()), |alias| alias.is(Eq, sum));
                [alias].into()
            }
        }
    }

    /// Whether it has been shown that the goal holds wherever the premises do.
    pub fn follows(&self, premises: &[Prop], goal: Prop, meter: &Meter) -> Result<bool, Rejection> {
        let mut props = vec![!goal];
        props.extend_from_slice(premises);
        self.add_definitions(&mut props, meter)?;
        is_impossible(&props, self.about.len(), &self.xors, meter)
    }

    /// Adds what is assumed of each unknown that the statements mention, directly or through a definition.
    fn add_definitions(&self, props: &mut Vec<Prop>, meter: &Meter) -> Result<(), Rejection> {
        let mut is_added = vec![false; self.about.len()];
        let mut done = 0;
        while let Some(prop) = props.get(done) {
            let mut mentioned: Vec<Unknown> = Vec::new();
            prop.each_unknown(&mut |unknown| {
                if let Some(operands) = self.xors.get(&unknown) {
                    mentioned.extend(operands);
                }
                mentioned.push(unknown);
            });
            meter.spend(STEPS_PER_OCCURRENCE * mentioned.len() as u64)?;
            for unknown in mentioned {
                if !is_added[unknown] {
                    is_added[unknown] = true;
                    props.push(self.about[unknown].clone());
                }
            }
            done += 1;
        }
        Ok(())
    }
}

/// The statement that `rest` is from 0 to `divisor - 1`. If those are few, it lists them too.
fn is_remainder(rest: &Affine, divisor: &Int) -> Prop {
    let mut parts = vec![rest.is_number(Ge, 0), rest.is_number(Lt, divisor.clone())];
    if let Ok(count) = u8::try_from(divisor)
        && count <= FEW_REMAINDERS
    {
        parts.push(Prop::any((0..count).map(|value| rest.is_number(Eq, value))));
    }
    Prop::all(parts)
}
