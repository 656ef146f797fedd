//! Why a rule that leaves several heaps, or none, never keeps the nim-value.

use super::cloud::{Cloud, xor_over};
use super::effects::{Sentence, Stride};
use super::tidy::among;
use lastmove_check::argument::Why;
use lastmove_check::{Cond, Expr, Function, Op, Relation, VALUE};
use lastmove_rules::compile::Slots;
use std::collections::BTreeSet;

/// For moves to any number of heaps: something of their value that the position's own value lacks.
pub fn by_worth(cloud: &Cloud, formula: &Expr, moves: &[Stride]) -> Option<Vec<Sentence>> {
    let values = cloud.values(formula)?;
    let (term, width) = (cloud.slots().term::<i64>(formula), cloud.names.len());
    let worth = moves
        .iter()
        .map(|(from, to)| Some((from[0], xor_over(&term, to, width)?)))
        .collect::<Option<Vec<_>>>()?;
    let (value, heap) = (Expr::name(VALUE), cloud.here().remove(0));
    let ones = Expr::Call(Function::Digitsum, vec![value.clone(), Expr::int(2)]);
    let reduced = |expr: &Expr, modulus: i64| expr.clone().op(Op::Mod, Expr::int(modulus));
    let marks = [
        value.clone(),
        reduced(&value, 2),
        reduced(&ones, 2),
        reduced(&value, 4),
        reduced(&value, 8),
    ];
    let of_value = Slots(vec![VALUE.into()]);
    let by = |least: i64, period: i64, mark: &Expr| {
        let term = of_value.term::<i64>(mark);
        let sentence = |rest: i64| {
            let reached = worth
                .iter()
                .filter(|(from, _)| from % period == rest)
                .map(|&(_, value)| term.value(&[value]).ok());
            let reached = reached
                .collect::<Option<BTreeSet<i64>>>()
                .filter(|reached| reached.len() <= 4)?;
            let mut own = cloud
                .points
                .iter()
                .zip(&values)
                .filter(|(point, _)| point[0] >= least && point[0] % period == rest);
            own.all(|(_, &value)| {
                term.value(&[value])
                    .is_ok_and(|mark| !reached.contains(&mark))
            })
            .then_some(())?;
            let why = if reached.is_empty() {
                Why::NoMove
            } else {
                Why::Worth(among(mark.clone(), &Vec::from_iter(reached)))
            };
            let late = (least > 0).then(|| heap.clone().is(Relation::Ge, Expr::int(least)));
            Some((
                Cond::all(
                    (period > 1)
                        .then(|| among(reduced(&heap, period), &[rest]))
                        .into_iter()
                        .chain(late),
                ),
                None,
                why,
            ))
        };
        let early = (least > 0).then(|| {
            Some((
                Some(heap.clone().is(Relation::Lt, Expr::int(least))),
                None,
                Why::NoMove,
            ))
        });
        early
            .into_iter()
            .chain((0..period).map(sentence))
            .collect::<Option<Vec<_>>>()
    };
    let starts = [0, worth.iter().map(|(from, _)| *from).min()?];
    [1, 2, 3, 4, 8].into_iter().find_map(|period| {
        starts
            .into_iter()
            .find_map(|least| marks.iter().find_map(|mark| by(least, period, mark)))
    })
}
