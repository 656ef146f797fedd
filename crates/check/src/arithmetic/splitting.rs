//! Goes through the cases of some statements. Only a refutation counts: the values that are tried just choose the next split.
//!
//! The linear facts that are assumed go to [`resolve`]. If that does not refute them, it gives values. An `or` that those
//! values make false is then *split*: each of its alternatives is assumed in turn, and must be refuted.

use super::affine::{Affine, Prop};
use super::elimination::{Resolution, resolve};
use super::facts::{LinearFact, SplitSet, Xors};
use crate::int::Int;
use crate::limits::{Meter, Rejection};
use std::collections::HashMap;

/// To choose a split, each `or` is evaluated and looked up, perhaps several times.
const STEPS_PER_CHOICE: u64 = 20;

/// An `or` that is assumed.
#[derive(Clone, Copy)]
struct Choice<'a> {
    alternatives: &'a [Prop],
    /// Those that it rests on.
    splits: SplitSet,
    is_split: bool,
}

/// What is assumed in the case at hand.
struct CaseTree<'a> {
    unknowns: usize,
    xors: &'a Xors,
    meter: &'a Meter<'a>,
    facts: Vec<LinearFact>,
    choices: Vec<Choice<'a>>,
    /// When each `or`, known by the address of its alternatives, last helped in a refutation.
    helped: HashMap<*const Prop, u64>,
    clock: u64,
}

/// Whether it can be shown that no integers meet all the statements. `false` proves nothing.
pub fn is_impossible(
    props: &[Prop],
    unknowns: usize,
    xors: &Xors,
    meter: &Meter,
) -> Result<bool, Rejection> {
    let mut cases = CaseTree {
        unknowns,
        xors,
        meter,
        facts: Vec::new(),
        choices: Vec::new(),
        helped: HashMap::new(),
        clock: 0,
    };
    for prop in props {
        cases.assume(prop, 0);
    }
    Ok(cases.refute(0)?.is_some())
}

impl<'a> CaseTree<'a> {
    /// Adds the statement to the facts and choices, as resting on these splits.
    fn assume(&mut self, prop: &'a Prop, splits: SplitSet) {
        let fact = |sum: &Affine, is_equation| LinearFact {
            sum: sum.clone(),
            is_equation,
            splits,
        };
        match prop {
            Prop::Zero(sum) => self.facts.push(fact(sum, true)),
            Prop::Natural(sum) => self.facts.push(fact(sum, false)),
            Prop::All(parts) => {
                for part in parts {
                    self.assume(part, splits);
                }
            }
            Prop::Any(alternatives) => self.choices.push(Choice {
                alternatives,
                splits,
                is_split: false,
            }),
        }
    }

    /// Among the open choices that pass the test, the one that helped last, or else the first.
    fn choose(&self, test: impl Fn(&[Prop]) -> bool) -> Option<usize> {
        let (at, _) = self
            .choices
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, choice)| !choice.is_split && test(choice.alternatives))
            .max_by_key(|(_, choice)| self.helped.get(&choice.alternatives.as_ptr()))?;
        Some(at)
    }

    /// The choice to split in order to rule out these values, if one may do so.
    fn choice_against(&self, values: &[Int]) -> Option<usize> {
        let broken = self.choose(|parts| !parts.iter().any(|part| part.holds_at(values)));
        if broken.is_some() {
            return broken;
        }
        if self.facts.iter().all(|fact| fact.holds_at(values)) {
            return None;
        }
        // Values that miss a fact fell between two integers, and the cases of a remainder may settle that.
        self.choose(|parts| parts.iter().all(|part| matches!(part, Prop::Zero(_))))
            .or_else(|| self.choose(|_| true))
    }

    /// The splits under which what is assumed is impossible, if that can be shown. All of them are below `depth`.
    fn refute(&mut self, depth: u32) -> Result<Option<SplitSet>, Rejection> {
        self.meter
            .spend(self.choices.len() as u64 * STEPS_PER_CHOICE)?;
        // XORs are costly, so at first they count as plain unknowns.
        for xors in [&Xors::new(), self.xors] {
            let values = match resolve(self.facts.clone(), self.unknowns, xors, self.meter)? {
                Resolution::Impossible(splits) => return Ok(Some(splits)),
                Resolution::Perhaps(values) => values,
            };
            if let Some(at) = self.choice_against(&values) {
                return self.split(at, depth);
            }
        }
        Ok(None)
    }

    /// As [`CaseTree::refute`], by refuting each alternative of choice `at`. This is split number `depth`.
    fn split(&mut self, at: usize, depth: u32) -> Result<Option<SplitSet>, Rejection> {
        let this_split = SplitSet::checked_shl(1, depth)
            .ok_or_else(|| Rejection::Limit("it needs too many cases".into()))?;
        let choice = self.choices[at];
        let facts_before = self.facts.len();
        let choices_before = self.choices.len();
        let mut needed = choice.splits;
        self.choices[at].is_split = true;
        for alternative in choice.alternatives {
            self.assume(alternative, this_split);
            let Some(splits) = self.refute(depth + 1)? else {
                return Ok(None);
            };
            self.facts.truncate(facts_before);
            self.choices.truncate(choices_before);
            // A refutation that did not use this case serves for the other cases too.
            if splits & this_split == 0 {
                self.choices[at].is_split = false;
                return Ok(Some(splits));
            }
            needed |= splits & !this_split;
        }
        self.choices[at].is_split = false;
        self.clock += 1;
        self.helped.insert(choice.alternatives.as_ptr(), self.clock);
        Ok(Some(needed))
    }
}
