//! Goes through the cases of some statements. Only a refutation counts: the values that are tried just choose the next split.

use super::affine::Prop;
use super::elimination::{LinearFact, Resolution, SplitSet, Xors, resolve};
use crate::int::Int;
use crate::limits::{Meter, Rejection};
use std::collections::HashMap;

struct CaseTree<'a> {
    unknowns: usize,
    xors: &'a Xors,
    meter: &'a Meter<'a>,
    constraints: Vec<LinearFact>,
    /// The alternatives of each `or` that holds here, the splits that it rests on, and whether it has been split.
    choices: Vec<(&'a [Prop], SplitSet, bool)>,
    /// When each `or` last helped in a refutation.
    helped: HashMap<*const Prop, u64>,
    clock: u64,
}

/// `false` proves nothing.
pub fn is_impossible(
    props: &[Prop],
    unknowns: usize,
    xors: &Xors,
    meter: &Meter,
) -> Result<bool, Rejection> {
    let (constraints, choices, helped) = Default::default();
    let mut splitter = CaseTree {
        unknowns,
        xors,
        meter,
        constraints,
        choices,
        helped,
        clock: 0,
    };
    props.iter().for_each(|prop| splitter.assume(prop, 0));
    Ok(splitter.refute(0)?.is_some())
}

impl<'a> CaseTree<'a> {
    fn assume(&mut self, prop: &'a Prop, splits: SplitSet) {
        match prop {
            Prop::Zero(sum) => self.constraints.push(LinearFact {
                sum: sum.clone(),
                is_equation: true,
                splits,
            }),
            Prop::Natural(sum) => self.constraints.push(LinearFact {
                sum: sum.clone(),
                is_equation: false,
                splits,
            }),
            Prop::All(parts) => parts.iter().for_each(|part| self.assume(part, splits)),
            Prop::Any(parts) => self.choices.push((parts, splits, false)),
        }
    }

    /// Among the open choices that pass the test, the one that helped last, or else the first.
    fn choose(&self, test: impl Fn(&[Prop]) -> bool) -> Option<usize> {
        let open = (0..self.choices.len())
            .rev()
            .filter(|&at| !self.choices[at].2 && test(self.choices[at].0));
        open.max_by_key(|&at| self.helped.get(&self.choices[at].0.as_ptr()))
    }

    fn broken_by(&self, values: &[Int]) -> Option<usize> {
        self.choose(|parts| !parts.iter().any(|part| part.holds_at(values)))
    }

    /// The splits under which what is assumed is impossible, if that can be shown. All of them are below `depth`.
    fn refute(&mut self, depth: u32) -> Result<Option<SplitSet>, Rejection> {
        self.meter.spend(self.choices.len() as u64 * 20)?;
        for xors in [&Xors::new(), self.xors] {
            let values = match resolve(self.constraints.clone(), self.unknowns, xors, self.meter)? {
                Resolution::Impossible(splits) => return Ok(Some(splits)),
                Resolution::Perhaps(values) => values,
            };
            // Values that miss a constraint fell between two integers, and the cases of a remainder may settle that.
            let is_stray = !self.constraints.iter().all(|own| own.holds_at(&values));
            let remainder = || {
                self.choose(|parts| {
                    is_stray && parts.iter().all(|part| matches!(part, Prop::Zero(_)))
                })
            };
            if let Some(at) = self
                .broken_by(&values)
                .or_else(remainder)
                .or_else(|| self.choose(|_| is_stray))
            {
                return self.split(at, depth);
            }
        }
        Ok(None)
    }

    fn split(&mut self, at: usize, depth: u32) -> Result<Option<SplitSet>, Rejection> {
        let own = SplitSet::checked_shl(1, depth)
            .ok_or_else(|| Rejection::Limit("it needs too many cases".into()))?;
        let ((parts, mut needed, _), before) = (
            self.choices[at],
            (self.constraints.len(), self.choices.len()),
        );
        self.choices[at].2 = true;
        for part in parts {
            self.assume(part, own);
            let Some(splits) = self.refute(depth + 1)? else {
                return Ok(None);
            };
            self.constraints.truncate(before.0);
            self.choices.truncate(before.1);
            // A refutation that did not use this case serves for the other cases too.
            if splits & own == 0 {
                self.choices[at].2 = false;
                return Ok(Some(splits));
            }
            needed |= splits & !own;
        }
        self.choices[at].2 = false;
        self.clock += 1;
        self.helped.insert(parts.as_ptr(), self.clock);
        Ok(Some(needed))
    }
}
