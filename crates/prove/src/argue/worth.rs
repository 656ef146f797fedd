//! Guesses why a rule that may leave several heaps, or none, never keeps the nim-value.
//!
//! It looks for a *mark* of a value, such as its parity, in which a heap differs from all its options. The heaps may first be
//! sorted by a remainder: "where n is odd, a split gives an odd value, and the formula gives an even one".

use super::effects::SampleMove;
use super::positions::SamplePositions;
use super::reasons::RuleReason;
use super::rules::xor_over;
use super::tidy::among;
use lastmove_check::argument::Why;
use lastmove_check::{Cond, Expr, Function, Op, Relation, VALUE};
use lastmove_rules::compile::Slots;
use std::collections::BTreeSet;

/// The moduli by which heaps are sorted. Each remainder takes a sentence, so the smallest come first.
const PERIODS: [i64; 5] = [1, 2, 3, 4, 8];
/// The most marks that a reason lists for the options. A longer list would only memorise the sample.
const MAX_MARKS: usize = 4;

/// A nim-value that goes with a heap: that of the heap itself, or that of one of its options.
struct HeapValue {
    /// The first coordinate of the position.
    heap: i64,
    value: i64,
}

struct MarkSearch {
    /// The name of the first coordinate.
    heap: Expr,
    of_points: Vec<HeapValue>,
    of_options: Vec<HeapValue>,
}

/// Reasons that name a mark which the values of the moves have, and the position's value by the formula lacks.
pub fn by_option_values(
    sample: &SamplePositions,
    formula: &Expr,
    moves: &[SampleMove],
) -> Option<Vec<RuleReason>> {
    let mut of_points = Vec::new();
    for (point, value) in sample.points.iter().zip(sample.values(formula)?) {
        of_points.push(HeapValue {
            heap: point[0],
            value,
        });
    }
    let term = sample.slots().term::<i64>(formula);
    let mut of_options = Vec::new();
    for step in moves {
        of_options.push(HeapValue {
            heap: step.from[0],
            value: xor_over(&term, &step.to, sample.names.len())?,
        });
    }
    let least_with_move = of_options.iter().map(|option| option.heap).min()?;
    let search = MarkSearch {
        heap: sample.coordinates().remove(0),
        of_points,
        of_options,
    };

    let marks = marks();
    for period in PERIODS {
        for least_heap in [0, least_with_move] {
            for mark in &marks {
                if let Some(reasons) = search.reasons(mark, period, least_heap) {
                    return Some(reasons);
                }
            }
        }
    }
    None
}

fn remainder(expr: &Expr, modulus: i64) -> Expr {
    expr.clone().op(Op::Mod, Expr::int(modulus))
}

/// The marks that are tried: the value itself, and those that go through an XOR, which are its low bits and the parity of
/// its ones.
fn marks() -> [Expr; 5] {
    let value = Expr::name(VALUE);
    let ones = Expr::Call(Function::Digitsum, vec![value.clone(), Expr::int(2)]);
    [
        value.clone(),
        remainder(&value, 2),
        remainder(&ones, 2),
        remainder(&value, 4),
        remainder(&value, 8),
    ]
}

impl MarkSearch {
    /// A reason by this mark for each remainder of the heap, if each has one. Heaps below `least_heap` are said to have no move.
    fn reasons(&self, mark: &Expr, period: i64, least_heap: i64) -> Option<Vec<RuleReason>> {
        let mut reasons = Vec::new();
        if least_heap > 0 {
            reasons.push(RuleReason {
                from: Some(self.heap.clone().is(Relation::Lt, Expr::int(least_heap))),
                taking: None,
                why: Why::NoMove,
            });
        }
        for residue in 0..period {
            let why = self.why(mark, |heap| heap >= least_heap && heap % period == residue)?;
            let mut conds = Vec::new();
            if period > 1 {
                conds.push(among(remainder(&self.heap, period), &[residue]));
            }
            if least_heap > 0 {
                conds.push(self.heap.clone().is(Relation::Ge, Expr::int(least_heap)));
            }
            reasons.push(RuleReason {
                from: Cond::all(conds),
                taking: None,
                why,
            });
        }
        Some(reasons)
    }

    /// The reason for the heaps of one class, if their options have few marks, and none of the heaps has one of those.
    fn why(&self, mark: &Expr, is_in_class: impl Fn(i64) -> bool) -> Option<Why> {
        let mark_of = Slots(vec![VALUE.into()]).term::<i64>(mark);
        let mut reached = BTreeSet::new();
        for option in self
            .of_options
            .iter()
            .filter(|option| is_in_class(option.heap))
        {
            reached.insert(mark_of.value(&[option.value]).ok()?);
        }
        if reached.len() > MAX_MARKS {
            return None;
        }
        for point in self
            .of_points
            .iter()
            .filter(|point| is_in_class(point.heap))
        {
            if reached.contains(&mark_of.value(&[point.value]).ok()?) {
                return None;
            }
        }
        if reached.is_empty() {
            return Some(Why::NoMove);
        }
        Some(Why::Worth(among(mark.clone(), &Vec::from_iter(reached))))
    }
}
