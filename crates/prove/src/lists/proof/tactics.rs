//! Finds a strategy: a list of conditions, each with a move. Samples choose the next of them, and the checker confirms it.

use super::attempts::Carver;
use super::facts::folds_of;
use super::{Workbench, declined};
use crate::lists::guess::lists::ListMaker;
use crate::lists::strategy::Carving;
use lastmove_base::error::{Error, Result};
use lastmove_check::Relation::{Eq, Ge, Le};
use lastmove_check::theorems::folds::{Cut, Manoeuvre, Stage, Tactics};
use lastmove_check::{Cond, Convention, Expr, Fold, List, Op, Side};
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::state::ListState;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::cmp::Reverse;

const SAMPLES: usize = 512;
const MAX_CASES: usize = 10;
const MAX_CONDITIONS: usize = 3;
const MAX_CHOICES: usize = 3;
/// So many of the best candidates for a case are put to the checker.
const TRIED: usize = 6;

/// A bit for each sample.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SampleSet(SmallVec<[u64; SAMPLES / 64]>);

impl SampleSet {
    fn of(truths: impl IntoIterator<Item = bool>) -> SampleSet {
        SampleSet(
            Vec::from_iter(truths)
                .chunks(64)
                .map(|own| own.iter().rfold(0, |bits, &own| bits << 1 | u64::from(own)))
                .collect(),
        )
    }

    fn and(&self, other: &SampleSet, wanted: bool) -> SampleSet {
        SampleSet(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(own, other)| own & if wanted { *other } else { !other })
                .collect(),
        )
    }

    fn or(&self, other: &SampleSet) -> SampleSet {
        SampleSet(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(own, other)| own | other)
                .collect(),
        )
    }

    fn has(&self, sample: usize) -> bool {
        self.0[sample / 64] >> (sample % 64) & 1 == 1
    }

    fn first(&self) -> Option<usize> {
        self.0
            .iter()
            .position(|&own| own != 0)
            .map(|at| 64 * at + self.0[at].trailing_zeros() as usize)
    }

    fn count(&self) -> u32 {
        self.0.iter().map(|own| own.count_ones()).sum()
    }
}

/// Of the conjunctions of up to so many tests that leave only good samples of `left`, one that leaves the most.
fn narrowed<'c>(
    left: &SampleSet,
    good: &SampleSet,
    tests: &'c [(Cond, SampleSet)],
    most: usize,
    to_beat: u32,
) -> Option<(Vec<&'c Cond>, SampleSet)> {
    if left.and(good, true).count() <= to_beat {
        return None;
    }
    let Some(bad) = left.and(good, false).first() else {
        return Some((Vec::new(), left.clone()));
    };
    let mut best: Option<(Vec<&Cond>, SampleSet)> = None;
    for (cond, own) in tests.iter().filter(|(_, own)| most > 0 && !own.has(bad)) {
        let to_beat = best.as_ref().map_or(to_beat, |(_, best)| best.count());
        if let Some((conds, covered)) =
            narrowed(&left.and(own, true), good, tests, most - 1, to_beat)
        {
            best = Some(([&[cond], &conds[..]].concat(), covered));
        }
    }
    best
}

fn worth(conds: &[&Cond], covered: &SampleSet) -> u32 {
    12 * covered.count() / (1 + conds.len() as u32)
}

fn exprs_of(own: &Manoeuvre) -> Vec<&Expr> {
    let conds = own
        .cuts
        .iter()
        .map(|(Cut::Crossing { until: cond, .. } | Cut::Split { test: cond, .. })| cond);
    conds
        .chain(&own.when)
        .flat_map(Cond::exprs)
        .chain(own.choices.iter().flatten())
        .collect()
}

impl Workbench<'_> {
    fn holds(&self, cond: &Cond, samples: &[ListState]) -> SampleSet {
        let (cond, mut frame) = (self.book.names.cond(cond), Workspace::new(self.pace));
        SampleSet::of(samples.iter().map(|own| {
            (
                frame.load(&own.list, &own.numbers),
                frame.holds(&cond) == Ok(true),
            )
                .1
        }))
    }

    /// Different positions that meet the conditions.
    fn samples(&self, given: &[Cond]) -> Result<Vec<ListState>> {
        let (mut maker, mut all) = (
            ListMaker::new(self.book, self.guess.rule.within.as_ref()),
            Vec::new(),
        );
        let given = self.book.names.cond(&Cond::And(given.into()));
        for round in 0..30 * SAMPLES {
            let mut own = maker.position(
                round % 5 + round % 7 / 6 * 3,
                [1, 2, 3, 4, 7, 20][round / 35 % 6],
                self.pace,
            )?;
            // The checker takes a bag in any order, so a cut must not seem to work because this one is sorted.
            for own in own
                .iter_mut()
                .filter(|_| self.book.kind().is_some_and(|kind| !kind.is_row))
            {
                (1..own.list.len())
                    .for_each(|at| own.list.swap(at, maker.below(at as i64 + 1) as usize));
            }
            all.extend(own.filter(|own| {
                !all.contains(own) && Workspace::at(own, self.pace).holds(&given) == Ok(true)
            }));
            if all.len() == SAMPLES {
                break;
            }
        }
        Ok(all)
    }

    /// What a case may ask of a position, the simplest first.
    fn tests(&self, folds: &[Expr], samples: &[ListState]) -> Vec<(Cond, SampleSet)> {
        let stated = self.guess.rule.loses.iter().flat_map(Cond::atoms).cloned();
        let rests = stated.clone().filter_map(|own| match own.exprs()[0] {
            rest @ Expr::Binary(Op::Mod, _, modulus) => Some((
                rest.clone(),
                u8::try_from(modulus.constant()?).ok()?.min(12),
            )),
            _ => None,
        });
        let rests = rests.flat_map(|(rest, modulus)| {
            (0..modulus).map(move |own| rest.clone().is(Eq, Expr::int(own)))
        });
        let ends = [Fold::First, Fold::Last]
            .into_iter()
            .filter(|_| self.book.kind().is_some_and(|kind| kind.is_row));
        let terms = self
            .book
            .names
            .numbers
            .iter()
            .map(|name| Expr::name(name))
            .chain(folds.iter().cloned());
        let terms = Vec::from_iter(
            terms.chain(ends.map(|fold| fold.of(List::name(self.book.game.heap())))),
        );
        let small = terms.iter().flat_map(|own| {
            [(Eq, 0), (Le, 1), (Eq, 1), (Le, 2)].map(|(is, to)| own.clone().is(is, Expr::int(to)))
        });
        let even = terms
            .iter()
            .map(|own| own.clone().op(Op::Mod, Expr::int(2)).is(Eq, Expr::int(0)));
        let mut seen = FxHashSet::default();
        let both_ways = stated
            .chain(rests)
            .chain(small)
            .chain(even)
            .flat_map(|own| [own.clone(), own.opposite()]);
        both_ways
            .map(|own| (self.holds(&own, samples), own))
            .filter(|(marks, _)| seen.insert(marks.clone()))
            .map(|(marks, own)| (own, marks))
            .collect()
    }

    /// Each move that may be tried, with the samples from which it reaches the goal.
    fn attempts(
        &self,
        carver: &Carver,
        side: Side,
        samples: &[ListState],
        goal: Option<&Cond>,
    ) -> Result<Vec<(Manoeuvre, SampleSet)>> {
        let (book, pace, mut all) = (self.book, self.pace, Vec::new());
        let (goal, mut after) = (goal.map(|goal| book.names.cond(goal)), Workspace::new(pace));
        for shape in book.rules_of(side).flat_map(|rule| carver.shapes(rule)) {
            let (values, mut compiled) = (
                carver.values(&shape, &book.game.normal.moves[shape.rule]),
                None,
            );
            let mut good = vec![vec![false; samples.len()]; values.len()];
            for (index, at) in samples.iter().enumerate() {
                let Ok(Some(mut carving)) = Carving::new(book, at, &shape.cuts, pace) else {
                    continue;
                };
                let Some(mut frame) = carving.matched(book, at, shape.rule, &shape.matched, pace)
                else {
                    continue;
                };
                let compile = |own: &Vec<Expr>| {
                    Vec::from_iter(own.iter().map(|own| carving.names.number(own)))
                };
                let mut known: Vec<(Vec<i64>, bool)> = Vec::new();
                for (own, good) in compiled
                    .get_or_insert_with(|| Vec::from_iter(values.iter().map(compile)))
                    .iter()
                    .zip(&mut good)
                {
                    let Ok(own) = own
                        .iter()
                        .map(|own| carving.frame.number(own))
                        .collect::<std::result::Result<Vec<_>, _>>()
                    else {
                        continue;
                    };
                    good[index] = known
                        .iter()
                        .find(|(known, _)| *known == own)
                        .map(|(_, good)| *good)
                        .unwrap_or_else(|| {
                            let next = book
                                .one_move(&mut frame, shape.rule, &own, pace)
                                .ok()
                                .flatten();
                            next.is_some_and(|next| {
                                goal.iter().all(|goal| {
                                    (after.load(&next.list, &next.numbers), after.holds(goal)).1
                                        == Ok(true)
                                })
                            })
                        });
                    known.push((own, good[index]));
                }
            }
            pace.check()?;
            let mut seen = FxHashSet::default();
            let useful = values
                .into_iter()
                .zip(good.into_iter().map(SampleSet::of))
                .filter(|(_, good)| good.count() > 0 && seen.insert(good.clone()));
            let useful = Vec::from_iter(useful);
            let with = |choices: Vec<Vec<Expr>>| Manoeuvre {
                choices,
                ..shape.clone()
            };
            all.extend(
                useful
                    .iter()
                    .map(|(values, good)| (with(vec![values.clone()]), good.clone())),
            );
            // Which of a few values serves may depend on the pieces, of which no condition speaks.
            let (mut choices, mut covered) =
                (Vec::new(), SampleSet::of(samples.iter().map(|_| false)));
            while let Some((values, good)) = useful
                .iter()
                .rev()
                .max_by_key(|(_, good)| good.or(&covered).count())
                && good.or(&covered) != covered
                && choices.len() < MAX_CHOICES
            {
                choices.push(values.clone());
                covered = good.or(&covered);
                all.extend((choices.len() > 1).then(|| (with(choices.clone()), covered.clone())));
            }
        }
        Ok(all)
    }

    /// Moves to the goal from all positions that meet the conditions.
    fn strategy(
        &mut self,
        side: Side,
        mut given: Vec<Cond>,
        goal: Option<&Cond>,
    ) -> Result<Vec<Manoeuvre>> {
        let (book, samples, mut cases) = (self.book, self.samples(&given)?, Vec::new());
        let carver = Carver::new(
            book,
            folds_of(
                book,
                &Vec::from_iter(self.guess.rule.loses.iter().flat_map(Cond::exprs)),
            ),
        );
        let (tests, attempts) = (
            self.tests(&carver.folds, &samples),
            self.attempts(&carver, side, &samples, goal)?,
        );
        let mut left = SampleSet::of(samples.iter().map(|_| true));
        while left.count() > 0 {
            let mut candidates: Vec<(&Manoeuvre, (Vec<&Cond>, SampleSet))> = Vec::new();
            for (most, (own, good)) in
                (0..=MAX_CONDITIONS).flat_map(|most| attempts.iter().map(move |own| (most, own)))
            {
                self.pace.check()?;
                // A longer condition is likelier to fit the samples by chance, so it must cover far more.
                let to_beat = candidates
                    .iter()
                    .map(|(_, (conds, covered))| worth(conds, covered))
                    .max()
                    .unwrap_or(0)
                    * (1 + most as u32)
                    / 24;
                let found = narrowed(&left, good, &tests, most, to_beat)
                    .filter(|(conds, _)| conds.len() == most && cases.len() < MAX_CASES);
                candidates.extend(found.map(|found| (own, found)));
            }
            candidates.sort_by_key(|(own, (conds, covered))| {
                (Reverse(worth(conds, covered)), own.choices.len())
            });
            let mut failure = Error::undecided("no strategy was found");
            let accepted = 'accepted: {
                for (own, (conds, covered)) in candidates.into_iter().take(TRIED) {
                    let own = Manoeuvre {
                        when: Cond::all(conds.into_iter().cloned()),
                        ..own.clone()
                    };
                    let premises = [&given, own.when.as_slice()].concat();
                    let exprs = Vec::from_iter(
                        exprs_of(&own)
                            .into_iter()
                            .chain(given.iter().flat_map(Cond::exprs)),
                    );
                    match self
                        .accepts(&exprs, &|stage| stage.confirm(side, &premises, &own, goal))?
                    {
                        Ok(()) => break 'accepted Some((own, covered)),
                        Err(rejection) => failure = declined(rejection),
                    }
                }
                None
            };
            let (own, covered) = accepted.ok_or(failure)?;
            given.extend(own.when.iter().map(|when| !when.clone()));
            left = left.and(&covered, false);
            cases.push(own);
        }
        Ok(cases)
    }

    /// A short condition for the positions without a move, if there are any.
    fn stuck(&mut self, side: Side, loses: &Cond) -> Result<Option<Cond>> {
        let (book, pace, whole) = (self.book, self.pace, List::name(self.book.game.heap()));
        let samples = self.samples(&[Fold::Len.of(whole).is(Ge, Expr::int(0))])?;
        let is_stuck = SampleSet::of(
            samples
                .iter()
                .map(|own| book.has_move(&mut Workspace::at(own, pace), side, pace) == Ok(false)),
        );
        let tests = self.tests(&Carver::new(book, folds_of(book, &[])).folds, &samples);
        let (mut left, mut parts) = (SampleSet::of(samples.iter().map(|_| true)), Vec::new());
        while left.and(&is_stuck, true).count() > 0 {
            let found = (1..=MAX_CONDITIONS)
                .find_map(|most| narrowed(&left, &is_stuck, &tests, most, 0))
                .and_then(|(conds, covered)| {
                    Some((Cond::all(conds.into_iter().cloned())?, covered))
                });
            let (part, covered) = found
                .ok_or_else(|| Error::undecided("no short condition says when there is no move"))?;
            parts.push(part);
            left = left.and(&covered, false);
        }
        let stuck = if parts.len() > 1 {
            Some(Cond::Or(parts))
        } else {
            parts.pop()
        };
        let never = Tactics {
            loses: Cond::Or(Vec::new()),
            stuck: stuck.clone(),
            wins: Vec::new(),
            goes_on: Vec::new(),
        };
        let is_right = |stage: Stage| {
            book.rules_of(side)
                .try_for_each(|rule| stage.separates(&stage.rules[rule], &never, &never))
        };
        self.accepts(
            &Vec::from_iter(stuck.iter().chain([loses]).flat_map(Cond::exprs)),
            &is_right,
        )?
        .map_err(declined)
        .map(|()| stuck)
    }

    pub(super) fn tactics(&mut self, side: Side) -> Result<Tactics> {
        let (normal, all) = (&self.book.game.normal, &self.guess.rule.loses);
        let (loses, is_misere) = (
            all[side as usize].clone(),
            normal.convention == Convention::Misere,
        );
        let stuck = if is_misere {
            self.stuck(side, &loses)?
        } else {
            None
        };
        let must_move = [&loses]
            .into_iter()
            .chain(&stuck)
            .map(|own| !own.clone())
            .collect();
        let wins = self.strategy(side, must_move, Some(&all[normal.after(side) as usize]))?;
        let goes_on = if is_misere {
            self.strategy(side, vec![loses.clone()], None)?
        } else {
            Vec::new()
        };
        Ok(Tactics {
            loses,
            stuck,
            wins,
            goes_on,
        })
    }
}
