//! Compares a claim built from residues and comparisons with constants against a periodic model.
//!
//! The constants that the heap is compared with cut the heaps into stretches. Within a stretch, the claim and the
//! model both repeat, with the least common multiple of the period and the moduli. A large modulus is not walked
//! through: its residues are cut into cells in the same way, and a narrow cell is reached by Chinese remainders.

use crate::cycle::Cycle;
use crate::game::{Cond, Expr, Fault, Item, Op, value};
use crate::int::{self, Int, modulo};
use crate::limits::{Meter, Rejection, malformed};
use dashu_int::ops::ExtendedGcd;
use std::collections::{BTreeMap, BTreeSet};

const SHORT: u32 = 1 << 10;
const MAX_MODULI: usize = 32;
const NARROW: u32 = 8;

/// Whether this module can decide the claim, which is in normal form.
pub fn covers(claim: &Cond) -> bool {
    Cuts::of(claim).is_some()
}

/// `loses` is asked below the end of the cycle.
pub fn least_counter_example(
    cycle: Cycle,
    loses: &dyn Fn(u64) -> bool,
    claim: &Cond,
    meter: &Meter,
) -> Result<Option<Int>, Rejection> {
    let found = Cuts::of(claim).ok_or(malformed(
        "the claim is not made of residues and comparisons",
    ))?;
    let mut walked = lcm(&found.walked, &cycle.period.into(), meter)?;
    let mut large = Vec::new();
    for (modulus, cuts) in found.moduli {
        let longer = lcm(&walked, &modulus, meter)?;
        if longer == walked || longer <= SHORT.into() {
            walked = longer;
        } else {
            let inner = cuts
                .into_iter()
                .filter(|cut| Int::ZERO < *cut && *cut < modulus);
            large.push((
                modulus.clone(),
                [Int::ZERO]
                    .into_iter()
                    .chain(inner)
                    .chain([modulus.clone()])
                    .collect(),
            ));
        }
    }
    large.reverse();
    let whole = large
        .iter()
        .try_fold(walked.clone(), |whole, (modulus, _)| {
            lcm(&whole, modulus, meter)
        })?;
    let search = Comparison {
        cycle,
        loses,
        claim,
        cost: 50 * claim.cost(),
        walked,
        large,
        meter,
    };
    if let Some(heap) = search.walk(&Int::ZERO, &Int::ONE, &cycle.preperiod.into(), &[])? {
        return Ok(Some(heap));
    }
    let mut from = Int::from(cycle.preperiod);
    for cut in found.cuts.into_iter().map(Some).chain([None]) {
        if cut.as_ref().is_some_and(|cut| *cut <= from) {
            continue;
        }
        let end = cut.iter().cloned().fold(&from + &whole, Int::min);
        if let Some(heap) = search.least(&from, &Int::ONE, &end, &mut Vec::new())? {
            return Ok(Some(heap));
        }
        from = cut.unwrap_or(end);
    }
    Ok(None)
}

fn words(x: &Int) -> u64 {
    1 + int::bits(x) as u64 / 64
}

fn lcm(a: &Int, b: &Int, meter: &Meter) -> Result<Int, Rejection> {
    meter
        .spend(4 * words(a) * words(b))
        .map(|()| int::lcm(a, b))
}

#[derive(Default)]
struct Cuts {
    /// Heaps at which a comparison with the heap itself may change.
    cuts: BTreeSet<Int>,
    /// For each m where `n % m` is compared with constants, the residues at which such a comparison may change.
    moduli: BTreeMap<Int, BTreeSet<Int>>,
    /// A period of everything else.
    walked: Int,
}

fn plain_modulus(expr: &Expr) -> Option<&Int> {
    match expr {
        Expr::Binary(Op::Mod, heap, m) if matches!(**heap, Expr::Name(_)) => {
            m.constant().filter(|&m| *m > Int::ZERO)
        }
        _ => None,
    }
}

impl Cuts {
    fn of(claim: &Cond) -> Option<Cuts> {
        let mut found = Cuts {
            walked: Int::ONE,
            ..Cuts::default()
        };
        found.cond(claim)?;
        (found.moduli.len() <= MAX_MODULI).then_some(found)
    }

    fn cond(&mut self, cond: &Cond) -> Option<()> {
        match cond {
            Cond::Compare(..) => cond
                .exprs()
                .windows(2)
                .try_for_each(|pair| self.pair(pair[0], pair[1])),
            Cond::In(expr, set) => {
                let listed = set
                    .iter()
                    .all(|item| matches!(item, Item::Value(_) | Item::Range(..)));
                match set
                    .iter()
                    .flat_map(Item::exprs)
                    .map(Expr::constant)
                    .collect::<Option<Vec<_>>>()
                {
                    Some(constants) if listed => self.against(expr, &constants),
                    _ => cond
                        .exprs()
                        .into_iter()
                        .try_for_each(|expr| self.periodic(expr)),
                }
            }
            Cond::Not(inner) => self.cond(inner),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().try_for_each(|part| self.cond(part)),
        }
    }

    fn pair(&mut self, a: &Expr, b: &Expr) -> Option<()> {
        match (a.constant(), b.constant()) {
            (Some(constant), _) => self.against(b, &[constant]),
            (_, Some(constant)) => self.against(a, &[constant]),
            _ => self.periodic(a).and(self.periodic(b)),
        }
    }

    fn against(&mut self, term: &Expr, constants: &[&Int]) -> Option<()> {
        let cuts = match (term, plain_modulus(term)) {
            (Expr::Name(_), _) => &mut self.cuts,
            (_, Some(modulus)) => self.moduli.entry(modulus.clone()).or_default(),
            _ => return self.periodic(term),
        };
        cuts.extend(constants.iter().flat_map(|&c| [c.clone(), c + 1]));
        Some(())
    }

    /// Succeeds if the heap appears only in polynomials that are reduced by a constant modulus.
    fn periodic(&mut self, expr: &Expr) -> Option<()> {
        match expr {
            Expr::Int(_) => Some(()),
            Expr::Name(_) | Expr::Fold(..) => None,
            Expr::Neg(a) => self.periodic(a),
            Expr::Call(_, arguments) => arguments
                .iter()
                .try_for_each(|argument| self.periodic(argument)),
            Expr::Binary(op, a, b) => match b.constant() {
                Some(modulus) if *op == Op::Mod && *modulus > Int::ZERO && is_polynomial(a) => {
                    self.walked = int::lcm(&self.walked, modulus);
                    (int::bits(&self.walked) < 64).then_some(())
                }
                _ => self.periodic(a).and(self.periodic(b)),
            },
        }
    }
}

fn is_polynomial(expr: &Expr) -> bool {
    match expr {
        Expr::Int(_) | Expr::Name(_) => true,
        Expr::Neg(a) => is_polynomial(a),
        Expr::Call(..) | Expr::Fold(..) => false,
        Expr::Binary(Op::Add | Op::Sub | Op::Mul, a, b) => is_polynomial(a) && is_polynomial(b),
        Expr::Binary(op, a, b) => *op == Op::Pow && b.constant().is_some() && is_polynomial(a),
    }
}

struct Comparison<'a> {
    cycle: Cycle,
    loses: &'a dyn Fn(u64) -> bool,
    claim: &'a Cond,
    cost: u64,
    walked: Int,
    /// Each large modulus, and the bounds of its cells. None of them divides `walked`.
    large: Vec<(Int, Vec<Int>)>,
    meter: &'a Meter<'a>,
}

impl Comparison<'_> {
    /// The first of `from`, `from + step`, … below `end` at which claim and model differ, if the first few large
    /// moduli are taken to leave the residues `assumed`.
    fn least(
        &self,
        from: &Int,
        step: &Int,
        end: &Int,
        assumed: &mut Vec<Int>,
    ) -> Result<Option<Int>, Rejection> {
        let Some((modulus, bounds)) = self.large.get(assumed.len()) else {
            return self.walk(
                from,
                step,
                &(from + lcm(step, &self.walked, self.meter)?).min(end.clone()),
                assumed,
            );
        };
        let mut best: Option<Int> = None;
        for (low, high) in bounds.iter().zip(&bounds[1..]) {
            assumed.push(low.clone());
            if high - low <= NARROW.into() {
                let longer = lcm(step, modulus, self.meter)?;
                let (divisor, inverse, _) = step.gcd_ext(modulus);
                let (divisor, mut residue) = (Int::from(divisor), low.clone());
                while residue < *high {
                    self.spend(modulus)?;
                    let gap = &residue - from;
                    if (&gap % &divisor).is_zero() {
                        let first = from
                            + step * modulo(&(gap / &divisor * &inverse), &(modulus / &divisor));
                        let end = best.clone().unwrap_or(end.clone());
                        best = self.least(&first, &longer, &end, assumed)?.or(best);
                    }
                    residue += 1;
                }
            } else {
                let mut rest = self.large[assumed.len() - 1..]
                    .iter()
                    .map(|(modulus, _)| modulus);
                let round = rest
                    .try_fold(lcm(step, &self.walked, self.meter)?, |round, modulus| {
                        lcm(&round, modulus, self.meter)
                    })?;
                let (mut next, end) = (
                    from.clone(),
                    best.as_ref().unwrap_or(end).clone().min(from + round),
                );
                while let Some(heap) = self.least(&next, step, &end, assumed)? {
                    if (low..high).contains(&&modulo(&heap, modulus)) {
                        best = Some(heap);
                        break;
                    }
                    next = (modulo(&(low - &heap), modulus) + step - 1) / step * step + heap;
                }
            }
            assumed.pop();
        }
        Ok(best)
    }

    fn spend(&self, size: &Int) -> Result<(), Rejection> {
        self.meter.spend(self.cost.saturating_mul(words(size)))
    }

    fn walk(
        &self,
        from: &Int,
        step: &Int,
        end: &Int,
        assumed: &[Int],
    ) -> Result<Option<Int>, Rejection> {
        self.spend(end)?;
        let mut heap = from.clone();
        while heap < *end {
            self.spend(&heap)?;
            let lookup = |expr: &Expr| match plain_modulus(expr) {
                Some(m) => self
                    .large
                    .iter()
                    .zip(assumed)
                    .find(|((large, _), _)| large == m)
                    .map(|(_, r)| r.clone()),
                None => matches!(expr, Expr::Name(_)).then(|| heap.clone()),
            };
            let fault = |fault: Fault| malformed(format!("the claim needs {fault}"));
            let claimed = value::holds(self.claim, &lookup).map_err(fault)?;
            if (self.loses)(self.cycle.reduce(&heap)) != claimed {
                return Ok(Some(heap));
            }
            heap += step;
        }
        Ok(None)
    }
}
