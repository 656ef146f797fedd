//! The tables of a class of k, as rounds that each write one word of stripes.

use crate::game::{Expr, Op};
use crate::int::{self, Int};
use crate::stripes::{self, Count, Stripe};

/// The letter for the entry 0. Those for larger entries follow it.
pub const ZERO: u8 = b'0';

/// A word that is written for j = 0, 1 and so on. Its length does not depend on j.
#[derive(Debug)]
pub struct Rounds {
    pub count: Count,
    pub word: Vec<Stripe>,
}

/// The table for each parameter `k` + `step`·t.
#[derive(Debug)]
pub struct Drifting {
    pub k: u16,
    pub step: u16,
    pub stages: Vec<Rounds>,
    /// The stages from this one on come again for ever.
    pub again: usize,
}

impl Rounds {
    fn heaps(&self, t: &Int) -> Int {
        self.count.at(t, &Int::ZERO) * stripes::length(&self.word).at(t, &Int::ZERO)
    }

    /// The entry at this place, counted from the start of the first round.
    fn entry(&self, place: &Int, t: &Int) -> Option<u8> {
        let length = stripes::length(&self.word).at(t, &Int::ZERO);
        let j = place / &length;
        let mut place = place % length;
        for Stripe(text, count) in &self.word {
            let letters = count.at(t, &j) * text.len();
            if place < letters {
                return Some(text.as_bytes()[place % text.len()] - ZERO);
            }
            place -= letters;
        }
        None
    }
}

impl Drifting {
    /// The entry of a heap, if k is in the class.
    pub fn entry(&self, heap: &Int, k: &Int) -> Option<u8> {
        let t = (k - self.k) / self.step;
        if t < Int::ZERO || &t * self.step + self.k != *k {
            return None;
        }
        let heaps_in = |stages: &[Rounds]| stages.iter().map(|stage| stage.heaps(&t)).sum::<Int>();
        let preperiod = heaps_in(&self.stages[..self.again]);
        let mut place = heap.clone();
        if place > preperiod {
            place = (place - &preperiod) % heaps_in(&self.stages[self.again..]) + preperiod;
        }
        for stage in &self.stages {
            if place < stage.heaps(&t) {
                return stage.entry(&place, &t);
            }
            place -= stage.heaps(&t);
        }
        None
    }

    /// How many heaps these stages have, as a polynomial in a parameter called `k`.
    fn heaps_in_k(&self, stages: &[Rounds], k: &str) -> Expr {
        // q times a count is linear in k.
        let in_k = |count: Count| {
            let slope = Int::from(count.per_t);
            (
                Int::from(count.constant) * self.step - &slope * self.k,
                slope,
            )
        };
        let mut coefficients = [Int::ZERO, Int::ZERO, Int::ZERO];
        for stage in stages {
            let (rounds, rounds_slope) = in_k(stage.count);
            let (length, length_slope) = in_k(stripes::length(&stage.word));
            coefficients[0] += &rounds_slope * &length_slope;
            coefficients[1] += rounds_slope * &length + length_slope * &rounds;
            coefficients[2] += rounds * length;
        }
        let denominator = Int::from(self.step).pow(2);
        let common = coefficients
            .iter()
            .fold(denominator.clone(), |common, each| int::gcd(&common, each));
        let numerator = quadratic(coefficients.map(|each| each / &common), k);
        match denominator / common {
            one if one.is_one() => numerator,
            denominator => numerator.op(Op::Div, Expr::Int(denominator)),
        }
    }

    /// The class and its period, for a parameter called `k`.
    pub(super) fn sentence(&self, k: &str) -> String {
        let (before, repeated) = self.stages.split_at(self.again);
        format!(
            "If {k} is {} plus a multiple of {} from 0 up: a period is {}, from heap {} on.",
            self.k,
            self.step,
            self.heaps_in_k(repeated, k),
            self.heaps_in_k(before, k)
        )
    }
}

/// The polynomial with these coefficients, that of k² first.
fn quadratic(coefficients: [Int; 3], k: &str) -> Expr {
    let powers = [
        Some(Expr::name(k).op(Op::Pow, Expr::int(2))),
        Some(Expr::name(k)),
        None,
    ];
    let mut sum: Option<Expr> = None;
    for (coefficient, power) in coefficients.into_iter().zip(powers) {
        let (op, size) = match &sum {
            _ if coefficient.is_zero() => continue,
            Some(_) if coefficient < Int::ZERO => (Op::Sub, -coefficient),
            _ => (Op::Add, coefficient),
        };
        let term = match power {
            Some(power) if size.is_one() => power,
            Some(power) => Expr::Int(size).op(Op::Mul, power),
            None => Expr::Int(size),
        };
        sum = Some(match sum {
            Some(sum) => sum.op(op, term),
            None => term,
        });
    }
    sum.unwrap_or(Expr::int(0))
}
