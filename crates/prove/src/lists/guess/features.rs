//! The features of one player's samples, and the condition that a table of some of them stands for.
//!
//! A *feature* puts each position into one of a few classes, such as by the parity of its sum. A few features make a table with
//! a *cell* for each combination of classes. If no cell has both a lost and a won sample, the lost cells give a condition.

use super::lists::constants;
use super::rule::{names_of_guesses, set_has_move};
use super::samples::Samples;
use super::separator::{Partition, separate};
use super::terms::{LARGEST_CONSTANTS, Term, moduli, vocabulary};
use crate::lists::whole_list;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{Eq, Ge, Gt, Le, Lt, Ne};
use lastmove_check::{Cond, Expr, Fold, Item, Op, Side};
use lastmove_rules::lists::evaluate::{CompiledExpr, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::BTreeMap;
use std::hash::BuildHasher;

/// A term's values are smaller than this, so that twice one fits 64 bits.
const VALUE_LIMIT: u64 = 1 << 61;
/// Only terms up to this cost get features for the constants of the rules, which would otherwise multiply all terms.
const CHEAP_TERM: u32 = 2;
/// Each remainder is a class, and the separator allows a feature few classes.
const LARGEST_MODULUS: i64 = 12;

/// The most that one term, and all the features of a condition together, may cost.
#[derive(Clone, Copy)]
pub struct CostLimit {
    pub term: u32,
    pub condition: u32,
}

/// A feature of one or two terms, which it names by their indices. In a feature of two classes, class 0 is where it holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    IsZero {
        term: usize,
    },
    /// Up to 0, 1, or from 2 up.
    Clipped {
        term: usize,
    },
    Remainder {
        term: usize,
        modulus: i64,
    },
    Divisible {
        term: usize,
        modulus: i64,
    },
    Below {
        term: usize,
        bound: i64,
    },
    Equal {
        term: usize,
        other: usize,
    },
    /// So many times the term is at most the other.
    AtMost {
        times: i64,
        term: usize,
        other: usize,
    },
}

/// A term with its values on the samples.
struct Column {
    term: Term,
    compiled: CompiledExpr,
    /// For each sample so far. `None` once it has had no value on one.
    values: Option<Vec<i64>>,
}

/// Looks for the condition under which one player loses.
pub struct ConditionSearch<'b> {
    book: &'b Rulebook<'b>,
    side: Side,
    /// Ascending by cost.
    columns: Vec<Column>,
    /// The features of the latest condition.
    latest: Vec<Feature>,
    /// Sets of features whose table failed the one-move test, where no small position shows why.
    rejected: Vec<Vec<Feature>>,
}

/// A part of the table: for each feature, a bit for each class that it allows. A cell allows one class of each.
type Cube = Vec<u32>;

/// The cells that have a sample, each with whether it is lost.
struct Table(BTreeMap<Cube, bool>);

impl Feature {
    fn class_count(self) -> u32 {
        match self {
            Feature::Clipped { .. } => 3,
            Feature::Remainder { modulus, .. } => modulus as u32,
            _ => 2,
        }
    }
}

impl<'b> ConditionSearch<'b> {
    pub fn new(book: &'b Rulebook, side: Side, pace: &Pace) -> ConditionSearch<'b> {
        let names = names_of_guesses(book);
        let columns = vocabulary(book, pace).into_iter().map(|term| Column {
            compiled: names.number(&term.expr),
            term,
            values: Some(Vec::new()),
        });
        ConditionSearch {
            book,
            side,
            columns: columns.collect(),
            latest: Vec::new(),
            rejected: Vec::new(),
        }
    }

    /// The cheapest condition that fits the samples, within the limit.
    pub fn cheapest(
        &mut self,
        samples: &Samples,
        limit: CostLimit,
        pace: &Pace,
    ) -> Result<Option<Cond>> {
        let affordable = self
            .columns
            .partition_point(|column| column.term.cost <= limit.term);
        self.evaluate(samples, affordable, pace)?;
        let terms = self.distinct_terms(affordable);
        let (features, partitions) = self.distinct_features(&terms, pace)?;
        let lost = Vec::from_iter(samples.of(self.side).iter().map(|sample| sample.is_lost));

        let features_at =
            |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| features[index]));
        let is_new = |indices: &[usize]| !self.is_rejected(&features_at(indices));
        let Some(mut found) = separate(&partitions, &lost, limit.condition, &is_new, pace)? else {
            return Ok(None);
        };
        found.sort_unstable();
        self.latest = features_at(&found);
        Ok(Some(self.losing_condition(&self.latest, &lost)))
    }

    /// Bars the features of the latest condition from being used together again.
    pub fn reject_latest(&mut self) {
        self.rejected.push(self.latest.clone());
    }

    /// Whether these features include a whole set that was rejected.
    fn is_rejected(&self, features: &[Feature]) -> bool {
        self.rejected
            .iter()
            .any(|set| set.iter().all(|feature| features.contains(feature)))
    }

    /// The term's value on each sample.
    fn values(&self, term: usize) -> &[i64] {
        self.columns[term].values.as_deref().unwrap_or_default()
    }

    /// Works out the first `count` terms on the samples for which they have no value yet.
    fn evaluate(&mut self, samples: &Samples, count: usize, pace: &Pace) -> Result<()> {
        let columns = &mut self.columns[..count];
        let lengths = columns
            .iter()
            .filter_map(|column| column.values.as_ref().map(Vec::len));
        let done = lengths.min().unwrap_or(0);
        let mut frame = Workspace::new(pace);
        for (index, sample) in samples.of(self.side).iter().enumerate().skip(done) {
            let position = &sample.position;
            frame.load(&position.list, &position.numbers);
            set_has_move(self.book, &mut frame, self.side, pace)
                .map_err(|halt| self.book.explain(halt, position, pace))?;
            for column in columns.iter_mut() {
                if let Some(values) = &mut column.values
                    && values.len() == index
                {
                    match frame.number(&column.compiled) {
                        Ok(value) if value.unsigned_abs() < VALUE_LIMIT => values.push(value),
                        _ => column.values = None,
                    }
                    frame.store.truncate(position.list.len());
                }
            }
            pace.check()?;
        }
        Ok(())
    }

    /// Those of the first `count` terms that have a value on each sample, and differ somewhere from each cheaper one.
    fn distinct_terms(&self, count: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let mut terms = Vec::new();
        for (term, column) in self.columns[..count].iter().enumerate() {
            if let Some(values) = &column.values
                && seen.insert(values)
            {
                terms.push(term);
            }
        }
        terms
    }

    /// The features of these terms that divide the samples in a new way, the cheapest first, and how each divides them.
    fn distinct_features(
        &self,
        terms: &[usize],
        pace: &Pace,
    ) -> Result<(Vec<Feature>, Vec<Partition>)> {
        let mut seen = FxHashSet::default();
        let mut features = Vec::new();
        let mut partitions = Vec::new();
        for (cost, feature) in self.features(terms) {
            let classes = self.classes(feature);
            pace.tick(classes.len() as u64 / 4)?;
            pace.fit((partitions.len() * classes.len()) as u128)?;
            let is_constant = classes.iter().all(|&class| class == classes[0]);
            // A feature that has failed must not hide a dearer one that divides the samples alike.
            let has_failed = self.rejected.iter().any(|set| set.contains(&feature));
            if !is_constant && (has_failed || seen.insert(FxBuildHasher.hash_one(&classes))) {
                features.push(feature);
                partitions.push(Partition { cost, classes });
            }
        }
        Ok((features, partitions))
    }

    /// All the features of these terms, each with its cost, ascending.
    fn features(&self, terms: &[usize]) -> Vec<(u32, Feature)> {
        let moduli = moduli(self.book);
        let mut bounds = Vec::new();
        for constant in constants(self.book)
            .into_iter()
            .rev()
            .take(LARGEST_CONSTANTS)
        {
            bounds.extend([constant, constant.saturating_add(1)]);
        }
        let mut features = Vec::new();
        for &term in terms {
            features.extend(self.features_alone(term, &bounds, &moduli));
            features.extend(self.comparisons(term, terms));
        }
        features.sort_by_key(|(cost, _)| *cost);
        features
    }

    /// The features that look at this term alone, each with its cost.
    fn features_alone(&self, term: usize, bounds: &[i64], moduli: &[i64]) -> Vec<(u32, Feature)> {
        let Term { cost, ref expr, .. } = self.columns[term].term;
        let mut features = vec![
            (cost + 1, Feature::IsZero { term }),
            (cost + 1, Feature::Remainder { term, modulus: 2 }),
            (cost + 1, Feature::Below { term, bound: 2 }),
            (cost + 2, Feature::Clipped { term }),
            (cost + 3, Feature::Remainder { term, modulus: 4 }),
        ];
        if cost > CHEAP_TERM {
            return features;
        }
        for &bound in bounds {
            features.push((cost + 2, Feature::Below { term, bound }));
        }
        // The XOR of remainders says the same where a divisible XOR would fit, and is easier to prove.
        let is_xor = matches!(expr, Expr::Fold(Fold::Xor, _));
        let divisible_cost = if is_xor { cost + 4 } else { cost + 2 };
        for &modulus in moduli {
            features.push((divisible_cost, Feature::Divisible { term, modulus }));
        }
        for &modulus in moduli.iter().filter(|&&modulus| modulus <= LARGEST_MODULUS) {
            features.push((cost + 3, Feature::Remainder { term, modulus }));
        }
        features
    }

    /// The features that compare a basic term with each other basic one of `terms`, each with its cost.
    fn comparisons(&self, term: usize, terms: &[usize]) -> Vec<(u32, Feature)> {
        let mut features = Vec::new();
        if !self.columns[term].term.is_basic {
            return features;
        }
        for &other in terms {
            if other == term || !self.columns[other].term.is_basic {
                continue;
            }
            let cost = self.columns[term].term.cost + self.columns[other].term.cost;
            features.push((
                cost + 2,
                Feature::AtMost {
                    times: 1,
                    term,
                    other,
                },
            ));
            features.push((
                cost + 3,
                Feature::AtMost {
                    times: 2,
                    term,
                    other,
                },
            ));
            if term > other {
                features.push((cost + 1, Feature::Equal { term, other }));
            }
        }
        features
    }

    /// The class of each sample.
    fn classes(&self, feature: Feature) -> Vec<u8> {
        let by_value = |term: usize, class: &dyn Fn(i64) -> i64| {
            self.values(term)
                .iter()
                .map(|&value| class(value) as u8)
                .collect()
        };
        let pairs = |term: usize, other: usize| self.values(term).iter().zip(self.values(other));
        match feature {
            Feature::IsZero { term } => by_value(term, &|value| (value != 0).into()),
            Feature::Clipped { term } => by_value(term, &|value| value.clamp(0, 2)),
            Feature::Remainder { term, modulus } => {
                by_value(term, &|value| value.rem_euclid(modulus))
            }
            Feature::Divisible { term, modulus } => {
                by_value(term, &|value| (value % modulus != 0).into())
            }
            Feature::Below { term, bound } => by_value(term, &|value| (value >= bound).into()),
            Feature::Equal { term, other } => {
                pairs(term, other).map(|(a, b)| (a != b).into()).collect()
            }
            Feature::AtMost { times, term, other } => pairs(term, other)
                .map(|(a, b)| (times * a > *b).into())
                .collect(),
        }
    }

    fn expr(&self, term: usize) -> Expr {
        self.columns[term].term.expr.clone()
    }

    /// The condition that the feature's class is one of these. They have a bit each, and are neither none nor all.
    fn class_condition(&self, feature: Feature, classes: u32) -> Cond {
        let holds = classes == 0b01;
        let equality = if holds { Eq } else { Ne };
        let order = if holds { Le } else { Gt };
        match feature {
            Feature::IsZero { term } => self.expr(term).is(equality, Expr::int(0)),
            Feature::Clipped { term } => self.clipped_condition(term, classes),
            Feature::Remainder { term, modulus } => {
                remainder_condition(self.expr(term), modulus, classes)
            }
            Feature::Divisible { term, modulus } => self
                .expr(term)
                .op(Op::Mod, Expr::int(modulus))
                .is(equality, Expr::int(0)),
            Feature::Below { term, bound } if holds => self.expr(term).is(Le, Expr::int(bound - 1)),
            Feature::Below { term, bound } => self.expr(term).is(Ge, Expr::int(bound)),
            Feature::Equal { term, other } => self.expr(term).is(equality, self.expr(other)),
            Feature::AtMost {
                times: 1,
                term,
                other,
            } => self.expr(term).is(order, self.expr(other)),
            Feature::AtMost { times, term, other } => Expr::int(times)
                .op(Op::Mul, self.expr(term))
                .is(order, self.expr(other)),
        }
    }

    /// The condition that the term is in one of these classes: from the lowest bit, up to 0, 1, and from 2 up.
    fn clipped_condition(&self, term: usize, classes: u32) -> Cond {
        let may_be_negative = self.values(term).iter().any(|&value| value < 0);
        let (relation, bound) = match classes {
            0b001 if may_be_negative => (Le, 0),
            0b001 => (Eq, 0),
            0b010 => (Eq, 1),
            0b011 => (Le, 1),
            0b100 => (Ge, 2),
            0b101 => (Ne, 1),
            0b110 if may_be_negative => (Gt, 0),
            0b110 => (Ne, 0),
            _ => unreachable!("the classes are neither none nor all"),
        };
        self.expr(term).is(relation, Expr::int(bound))
    }

    /// A condition on these features that holds of just the lost samples. A cell without a sample may go either way.
    fn losing_condition(&self, features: &[Feature], lost: &[bool]) -> Cond {
        let classes = Vec::from_iter(features.iter().map(|&feature| self.classes(feature)));
        let cell_of =
            |sample: usize| Cube::from_iter(classes.iter().map(|classes| 1 << classes[sample]));
        let table = Table(
            (0..lost.len())
                .map(|sample| (cell_of(sample), lost[sample]))
                .collect(),
        );
        let everything = Cube::from_iter(
            features
                .iter()
                .map(|feature| (1 << feature.class_count()) - 1),
        );

        let length = || Fold::Len.of(whole_list(self.book));
        let always = || length().is(Ge, Expr::int(0));
        let never = || length().is(Lt, Expr::int(0));
        let mut alternatives = Vec::new();
        for cube in table.cover_lost_cells(&everything) {
            let parts = (0..features.len())
                .filter(|&index| cube[index] != everything[index])
                .map(|index| self.class_condition(features[index], cube[index]));
            alternatives.push(Cond::all(parts).unwrap_or_else(always));
        }
        if alternatives.len() > 1 {
            return Cond::Or(alternatives);
        }
        alternatives.pop().unwrap_or_else(never)
    }
}

/// The condition that the term has one of these remainders, which have a bit each.
fn remainder_condition(term: Expr, modulus: i64, remainders: u32) -> Cond {
    let remainder = term.op(Op::Mod, Expr::int(modulus));
    let allowed = (0..modulus).filter(|value| remainders >> value & 1 == 1);
    match &Vec::from_iter(allowed.map(Expr::int))[..] {
        [only] => remainder.is(Eq, only.clone()),
        several => Cond::In(
            remainder,
            several.iter().cloned().map(Item::Value).collect(),
        ),
    }
}

fn covers(cube: &Cube, cell: &Cube) -> bool {
    cube.iter()
        .zip(cell)
        .all(|(allowed, class)| allowed & class != 0)
}

impl Table {
    fn lost_cells(&self) -> impl Iterator<Item = &Cube> {
        self.0
            .iter()
            .filter(|(_, is_lost)| **is_lost)
            .map(|(cell, _)| cell)
    }

    fn covers_won_cell(&self, cube: &Cube) -> bool {
        self.0
            .iter()
            .any(|(cell, is_lost)| !is_lost && covers(cube, cell))
    }

    /// A few cubes that together cover each lost cell and no won one. `everything` is the cube of the whole table.
    fn cover_lost_cells(&self, everything: &Cube) -> Vec<Cube> {
        let mut cubes: Vec<Cube> = Vec::new();
        for cell in self.lost_cells() {
            if !cubes.iter().any(|cube| covers(cube, cell)) {
                cubes.push(self.widened(cell.clone(), everything));
            }
        }
        // Later cubes may have made an earlier one needless.
        for index in (0..cubes.len()).rev() {
            let cube = cubes.remove(index);
            let is_covered = |cell: &Cube| cubes.iter().any(|other| covers(other, cell));
            if !self.lost_cells().all(is_covered) {
                cubes.insert(index, cube);
            }
        }
        cubes
    }

    /// Widens the cube while it covers no won cell: first by ignoring a feature, the dearest first, and then to other lost cells.
    fn widened(&self, mut cube: Cube, everything: &Cube) -> Cube {
        for feature in (0..everything.len()).rev() {
            let mut wider = cube.clone();
            wider[feature] = everything[feature];
            if !self.covers_won_cell(&wider) {
                cube = wider;
            }
        }
        for cell in self.lost_cells() {
            let wider = cube
                .iter()
                .zip(cell)
                .map(|(allowed, class)| allowed | class)
                .collect();
            if !self.covers_won_cell(&wider) {
                cube = wider;
            }
        }
        cube
    }
}
