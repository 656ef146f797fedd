//! The features of one player's samples, and the condition that a table of some of them stands for.

use super::lists::constants;
use super::rule::{names_of_guesses, note_moves};
use super::samples::Samples;
use super::separator::{Partition, separate};
use super::terms::{Priced, moduli, vocabulary};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{Eq, Ge, Gt, Le, Lt, Ne};
use lastmove_check::{Cond, Expr, Fold, Item, List, Op, Side};
use lastmove_rules::lists::evaluate::{Reckoning, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::BTreeMap;
use std::hash::BuildHasher;

/// A feature of a term, by the index of that. Some name a second term.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ListFeature {
    IsZero(usize),
    /// Up to 0, 1, or from 2 up.
    Clipped(usize),
    Remainder(usize, i64),
    Divisible(usize, i64),
    Below(usize, i64),
    Equal(usize, usize),
    /// So many times the first is at most the second.
    Within(i64, usize, usize),
}

pub struct Catalogue<'b> {
    book: &'b Rulebook<'b>,
    side: Side,
    /// Each term with its value on each sample so far. `None` once it has had no value on one.
    terms: Vec<(Priced, Reckoning, Option<Vec<i64>>)>,
    latest: Vec<ListFeature>,
    /// Sets of features whose table failed the one-move test, where no small position shows why.
    rejected: Vec<Vec<ListFeature>>,
}

/// The classes that a part of the table allows for each feature, a bit for each.
type Cube = Vec<u32>;

impl ListFeature {
    fn count(self) -> u32 {
        match self {
            ListFeature::Clipped(_) => 3,
            ListFeature::Remainder(_, modulus) => modulus as u32,
            _ => 2,
        }
    }
}

impl<'b> Catalogue<'b> {
    pub fn new(book: &'b Rulebook, side: Side, pace: &Pace) -> Catalogue<'b> {
        let names = names_of_guesses(book);
        let terms = vocabulary(book, pace)
            .into_iter()
            .map(|own| (names.number(&own.expr), own))
            .map(|(value, own)| (own, value, Some(Vec::new())));
        Catalogue {
            book,
            side,
            terms: terms.collect(),
            latest: Vec::new(),
            rejected: Vec::new(),
        }
    }

    pub fn reject_latest(&mut self) {
        self.rejected.push(self.latest.clone());
    }

    fn values(&self, term: usize) -> &[i64] {
        self.terms[term].2.as_deref().unwrap_or_default()
    }

    /// Brings the terms up to this cost up to date, and gives those that differ from all cheaper ones.
    fn evaluate(&mut self, samples: &Samples, most: u32, pace: &Pace) -> Result<Vec<usize>> {
        let (count, mut frame) = (
            self.terms.partition_point(|own| own.0.cost <= most),
            Workspace::new(pace),
        );
        let done = self.terms[..count]
            .iter()
            .filter_map(|own| own.2.as_ref().map(Vec::len))
            .min()
            .unwrap_or(0);
        for (index, (own, _)) in samples.solved[self.side as usize]
            .iter()
            .enumerate()
            .skip(done)
        {
            frame.load(&own.list, &own.numbers);
            note_moves(self.book, &mut frame, self.side, pace)
                .map_err(|halt| self.book.explain(halt, own, pace))?;
            for (_, term, values) in self.terms[..count]
                .iter_mut()
                .filter(|own| own.2.as_ref().is_some_and(|own| own.len() == index))
            {
                let value = frame
                    .number(term)
                    .ok()
                    .filter(|value| value.unsigned_abs() < 1 << 61);
                *values = values
                    .take()
                    .zip(value)
                    .map(|(mut values, value)| (values.push(value), values).1);
                frame.store.truncate(own.list.len());
            }
            pace.check()?;
        }
        let mut seen = FxHashSet::default();
        Ok((0..count)
            .filter(|&term| {
                self.terms[term]
                    .2
                    .as_ref()
                    .is_some_and(|values| seen.insert(values))
            })
            .collect())
    }

    /// Each with its cost, ascending.
    fn features(&self, terms: &[usize]) -> Vec<(u32, ListFeature)> {
        let (moduli, mut all) = (moduli(self.book), Vec::new());
        let bounds = Vec::from_iter(
            constants(self.book)
                .into_iter()
                .rev()
                .take(3)
                .flat_map(|own| [own, own.saturating_add(1)]),
        );
        for &term in terms {
            let Priced { cost, is_basic, .. } = self.terms[term].0;
            // The XOR of remainders says the same where this would fit, and is easier to prove.
            let is_xor = matches!(self.terms[term].0.expr, Expr::Fold(Fold::Xor, _));
            all.extend(
                [
                    (1, ListFeature::IsZero(term)),
                    (1, ListFeature::Remainder(term, 2)),
                    (1, ListFeature::Below(term, 2)),
                ]
                .map(|(own, feature)| (cost + own, feature)),
            );
            all.extend([
                (cost + 2, ListFeature::Clipped(term)),
                (cost + 3, ListFeature::Remainder(term, 4)),
            ]);
            all.extend(
                bounds
                    .iter()
                    .filter(|_| cost <= 2)
                    .map(|&bound| (cost + 2, ListFeature::Below(term, bound))),
            );
            all.extend(moduli.iter().filter(|_| cost <= 2).map(|&modulus| {
                (
                    cost + 2 + 2 * u32::from(is_xor),
                    ListFeature::Divisible(term, modulus),
                )
            }));
            all.extend(
                moduli
                    .iter()
                    .filter(|&&own| cost <= 2 && own <= 12)
                    .map(|&modulus| (cost + 3, ListFeature::Remainder(term, modulus))),
            );
            for &other in terms
                .iter()
                .filter(|&&other| is_basic && other != term && self.terms[other].0.is_basic)
            {
                let both = cost + self.terms[other].0.cost;
                all.extend([
                    (both + 2, ListFeature::Within(1, term, other)),
                    (both + 3, ListFeature::Within(2, term, other)),
                ]);
                all.extend((term > other).then_some((both + 1, ListFeature::Equal(term, other))));
            }
        }
        all.sort_by_key(|(cost, _)| *cost);
        all
    }

    fn classes(&self, feature: ListFeature) -> Vec<u8> {
        let each = |term: usize, class: &dyn Fn(i64) -> i64| {
            self.values(term)
                .iter()
                .map(|&own| class(own) as u8)
                .collect()
        };
        let pairs = |a: usize, b: usize| self.values(a).iter().zip(self.values(b));
        match feature {
            ListFeature::IsZero(term) => each(term, &|own| (own != 0).into()),
            ListFeature::Clipped(term) => each(term, &|own| own.clamp(0, 2)),
            ListFeature::Remainder(term, modulus) => each(term, &|own| own.rem_euclid(modulus)),
            ListFeature::Divisible(term, modulus) => each(term, &|own| (own % modulus != 0).into()),
            ListFeature::Below(term, bound) => each(term, &|own| (own >= bound).into()),
            ListFeature::Equal(a, b) => pairs(a, b).map(|(a, b)| (a != b).into()).collect(),
            ListFeature::Within(times, a, b) => {
                pairs(a, b).map(|(a, b)| (times * a > *b).into()).collect()
            }
        }
    }

    /// That the feature's class is one of these, which are neither none nor all.
    fn cond(&self, feature: ListFeature, classes: u32) -> Cond {
        let (term, is_first) = (|term: usize| self.terms[term].0.expr.clone(), classes == 1);
        let (equal, zero) = (if is_first { Eq } else { Ne }, Expr::int(0));
        match feature {
            ListFeature::IsZero(own) => term(own).is(equal, zero),
            ListFeature::Clipped(own) => {
                let least = if self.values(own).iter().any(|&own| own < 0) {
                    [Le, Gt]
                } else {
                    [Eq, Ne]
                };
                let (relation, bound) = [
                    (least[0], 0),
                    (Eq, 1),
                    (Le, 1),
                    (Ge, 2),
                    (Ne, 1),
                    (least[1], 0),
                ][classes as usize - 1];
                term(own).is(relation, Expr::int(bound))
            }
            ListFeature::Remainder(own, modulus) => {
                let rest = term(own).op(Op::Mod, Expr::int(modulus));
                match &Vec::from_iter(
                    (0..modulus)
                        .filter(|own| classes >> own & 1 == 1)
                        .map(Expr::int),
                )[..]
                {
                    [only] => rest.is(Eq, only.clone()),
                    several => Cond::In(rest, several.iter().cloned().map(Item::Value).collect()),
                }
            }
            ListFeature::Divisible(own, modulus) => {
                term(own).op(Op::Mod, Expr::int(modulus)).is(equal, zero)
            }
            ListFeature::Below(own, bound) if is_first => term(own).is(Le, Expr::int(bound - 1)),
            ListFeature::Below(own, bound) => term(own).is(Ge, Expr::int(bound)),
            ListFeature::Equal(a, b) => term(a).is(equal, term(b)),
            ListFeature::Within(1, a, b) => term(a).is(if is_first { Le } else { Gt }, term(b)),
            ListFeature::Within(times, a, b) => Expr::int(times)
                .op(Op::Mul, term(a))
                .is(if is_first { Le } else { Gt }, term(b)),
        }
    }

    /// Covers the lost cells with parts of the table that have no won cell. A cell without a sample may go either way.
    fn formula(&self, features: &[ListFeature], lost: &[bool]) -> Cond {
        let classes = Vec::from_iter(features.iter().map(|&own| self.classes(own)));
        let cell = |sample: usize| Cube::from_iter(classes.iter().map(|own| 1 << own[sample]));
        let table = BTreeMap::from_iter((0..lost.len()).map(|sample| (cell(sample), lost[sample])));
        let holds =
            |cube: &Cube, cell: &Cube| cube.iter().zip(cell).all(|(cube, cell)| cube & cell != 0);
        let is_safe = |cube: &Cube| table.iter().all(|(cell, lost)| *lost || !holds(cube, cell));
        let (full, mut cubes) = (
            Cube::from_iter(features.iter().map(|own| (1 << own.count()) - 1)),
            Vec::<Cube>::new(),
        );
        let lost_cells = || {
            table
                .iter()
                .filter(|(_, lost)| **lost)
                .map(|(cell, _)| cell)
        };
        for cell in lost_cells() {
            if cubes.iter().any(|cube| holds(cube, cell)) {
                continue;
            }
            let whole = (0..full.len()).rev().map(|at| {
                Cube::from_iter((0..full.len()).map(|own| if own == at { full[at] } else { 0 }))
            });
            cubes.push(
                whole
                    .chain(lost_cells().cloned())
                    .fold(cell.clone(), |cube, more| {
                        Some(
                            cube.iter()
                                .zip(more)
                                .map(|(own, more)| own | more)
                                .collect(),
                        )
                        .filter(is_safe)
                        .unwrap_or(cube)
                    }),
            );
        }
        for at in (0..cubes.len()).rev() {
            let others = |cell: &Cube| {
                cubes
                    .iter()
                    .enumerate()
                    .any(|(other, cube)| other != at && holds(cube, cell))
            };
            if lost_cells().all(others) {
                cubes.remove(at);
            }
        }
        let length = || Fold::Len.of(List::name(self.book.game.heap()));
        let cond = |cube: &Cube| {
            let parts = (0..full.len())
                .filter(|&at| cube[at] != full[at])
                .map(|at| self.cond(features[at], cube[at]));
            Cond::all(parts).unwrap_or(length().is(Ge, Expr::int(0)))
        };
        match Vec::from_iter(cubes.iter().map(cond)) {
            parts if parts.len() > 1 => Cond::Or(parts),
            mut parts => parts.pop().unwrap_or(length().is(Lt, Expr::int(0))),
        }
    }

    /// The cheapest condition that fits the samples, within these costs.
    pub fn cheapest(
        &mut self,
        samples: &Samples,
        term_cost: u32,
        cost: u32,
        pace: &Pace,
    ) -> Result<Option<Cond>> {
        let terms = self.evaluate(samples, term_cost, pace)?;
        let lost = Vec::from_iter(
            samples.solved[self.side as usize]
                .iter()
                .map(|(_, lost)| *lost),
        );
        let (mut seen, mut features, mut all) = (FxHashSet::default(), Vec::new(), Vec::new());
        for (cost, feature) in self.features(&terms) {
            let classes = self.classes(feature);
            pace.tick(classes.len() as u64 / 4)?;
            pace.fit((all.len() * classes.len()) as u128)?;
            let is_suspect = self.rejected.iter().flatten().any(|own| *own == feature);
            if classes.iter().any(|&own| own != classes[0])
                && (is_suspect || seen.insert(FxBuildHasher.hash_one(&classes)))
            {
                features.push(feature);
                all.push(Partition { cost, classes });
            }
        }
        let chosen = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&at| features[at]));
        let is_new = |indices: &[usize]| {
            !self
                .rejected
                .iter()
                .any(|own| own.iter().all(|own| chosen(indices).contains(own)))
        };
        let Some(mut found) = separate(&all, &lost, cost, &is_new, pace)? else {
            return Ok(None);
        };
        found.sort_unstable();
        self.latest = chosen(&found);
        Ok(Some(self.formula(&self.latest, &lost)))
    }
}
