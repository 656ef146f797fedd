//! Looks for the shortest description of a set of sample positions. It is one of these:
//!
//! - a list: "n is 0, 2 or 7";
//! - periodic rows, with one free coordinate: "n ≥ 4 and n mod 5 is 0 or 2";
//! - a table of remainders, with two free coordinates: "(a mod 2, b mod 2) is (0, 0) or (1, 1)";
//! - a formula that is built from single comparisons, or atoms: "a xor b = 0".
//!
//! The last three may have a short list of exceptions.

use super::atoms::{Atoms, Modulus};
use super::cover::{disjunction, short_list};
use super::mask::Mask;
use super::positions::{Point, SamplePositions};
use super::rules::{constants, moduli_of_rules};
use super::terms::Feature;
use super::tidy::{among, any, cond_length, negated, tidy};
use super::{nimbers, terms};
use lastmove_base::pace::Pace;
use lastmove_check::argument::sum;
use lastmove_check::{Cond, Digits, Expr, Function, HeapRules, Item, Op, Relation};
use std::collections::{BTreeMap, BTreeSet};

/// What is shorter than this is not worth a search for something shorter.
const SHORT: usize = 9;
/// A table with more pairs of remainders cannot be checked at a glance.
const MAX_CLASSES: usize = 12;
/// Only the smallest so many moduli are tried, since each adds atoms for every short linear term.
const MAX_MODULI: usize = 14;
/// A longer description helps no reader.
const MAX_LENGTH: usize = 160;
/// Exceptions to a formula may lie where all free coordinates are below one of these. The fewest are tried first.
const CORNERS: [i64; 3] = [0, 3, 12];
/// Added to the length of a formula that was found for the complement, so that a direct one wins a tie.
const COMPLEMENT_COST: usize = 2;
/// Added for each `or` within an `and`: it is a denied clause, which a reader must turn round.
const DENIED_CLAUSE_COST: usize = 12;
/// The moduli that are tried whatever the rules say.
const USUAL_MODULI: [i64; 6] = [2, 3, 4, 5, 6, 8];
/// What a modulus above 2 costs beyond its length. One that nothing in the rules suggests is likelier to fit by chance.
const SUGGESTED_MODULUS_COST: usize = 1;
const OTHER_MODULUS_COST: usize = 3;

/// A short condition for the losing positions. If the heaps are independent, their nim-values say it.
pub fn losing(
    game: &HeapRules,
    sample: &SamplePositions,
    lost: &Mask,
    digits: Digits,
    pace: &Pace,
) -> Option<Cond> {
    if let Some(values) = nimbers::of_heaps(game, pace) {
        let cond = sum::losing(&values, game.convention);
        if sample.holding(&cond) == *lost {
            return Some(cond);
        }
    }
    describe(game, sample, lost, digits, pace)
}

/// The shortest condition that is found to hold at just the points of the set.
pub fn describe(
    game: &HeapRules,
    sample: &SamplePositions,
    set: &Mask,
    digits: Digits,
    pace: &Pace,
) -> Option<Cond> {
    let first_coordinate = sample.coordinates().remove(0);
    let complement = sample.all().without(set);
    if set.is_empty() {
        return Some(first_coordinate.is(Relation::Lt, Expr::int(0)));
    }
    if complement.is_empty() {
        return Some(first_coordinate.is(Relation::Ge, Expr::int(0)));
    }

    let mut best = plainly(sample, set);
    // A list or rows can be checked at a glance, so a formula must be much shorter.
    let mut cost_to_beat = match best.as_ref().map(cond_length) {
        Some(length) => length.min(SHORT).max(length / 2),
        None => MAX_LENGTH,
    };
    if cost_to_beat < SHORT {
        return best;
    }
    let atoms = atoms_for(game, sample, digits);
    for corner in CORNERS
        .into_iter()
        .filter(|corner| 3 * corner < sample.side)
    {
        let beyond_corner = sample.such(|point| sample.extent(point) >= corner);
        let members = set.and(&beyond_corner);
        let others = complement.and(&beyond_corner);
        for by_complement in [false, true] {
            if cost_to_beat < SHORT {
                return best;
            }
            let formula = if by_complement {
                disjunction(sample, &atoms, &others, &members, pace).map(|cond| negated(&cond))
            } else {
                disjunction(sample, &atoms, &members, &others, pace)
            };
            let Some(cond) = formula.and_then(|cond| with_exceptions(sample, cond, set)) else {
                continue;
            };
            let cost = reading_cost(&cond) + COMPLEMENT_COST * usize::from(by_complement);
            if cost < cost_to_beat {
                best = Some(cond);
                cost_to_beat = cost;
            }
        }
    }
    best.filter(|cond| cond_length(cond) <= MAX_LENGTH)
}

/// The length of a condition, and more for each denied clause in it.
fn reading_cost(cond: &Cond) -> usize {
    let parts = cond.conjuncts().iter();
    let denied = parts.filter(|part| matches!(part, Cond::Or(_))).count();
    cond_length(cond) + DENIED_CLAUSE_COST * denied
}

/// Describes the set as a list, as periodic rows, or as a table of remainders.
pub fn plainly(sample: &SamplePositions, set: &Mask) -> Option<Cond> {
    short_list(sample, set)
        .or_else(|| as_periodic_rows(sample, set))
        .or_else(|| as_remainder_table(sample, set))
}

/// Mends a formula with short lists of the points at which it is wrong about the set. `None` if those are not short.
fn with_exceptions(sample: &SamplePositions, formula: Cond, set: &Mask) -> Option<Cond> {
    let holds = sample.holding(&formula);
    let wrongly_in = holds.without(set);
    let wrongly_out = set.without(&holds);
    let mut conjuncts = vec![formula];
    if !wrongly_in.is_empty() {
        conjuncts.push(negated(&short_list(sample, &wrongly_in)?));
    }
    let mut clauses = Vec::from_iter(Cond::all(conjuncts));
    if !wrongly_out.is_empty() {
        clauses.push(short_list(sample, &wrongly_out)?);
    }
    any(clauses)
}

/// With two free coordinates: the pairs of remainders that the set has far out, by the least modulus that fits.
fn as_remainder_table(sample: &SamplePositions, set: &Mask) -> Option<Cond> {
    if sample.free != [true, true] {
        return None;
    }
    let far_members = set.and(&sample.outer_part());
    (2..=sample.side / 4).find_map(|modulus| {
        let table = remainder_table(sample, &far_members, modulus)?;
        with_exceptions(sample, table, set)
    })
}

/// The condition that the coordinates leave the same remainders as some point of the set. `None` if it lists none, or too many.
fn remainder_table(sample: &SamplePositions, set: &Mask, modulus: i64) -> Option<Cond> {
    let mut classes = BTreeSet::new();
    for index in set.indices() {
        let point = &sample.points[index];
        classes.insert(Vec::from_iter(point.iter().map(|value| value % modulus)));
    }
    if classes.len() > MAX_CLASSES {
        return None;
    }
    let mut clauses = Vec::new();
    for class in classes {
        let mut equations = Vec::new();
        for (name, remainder) in sample.coordinates().into_iter().zip(class) {
            equations.push(among(name.op(Op::Mod, Expr::int(modulus)), &[remainder]));
        }
        clauses.push(Cond::And(equations));
    }
    any(clauses)
}

/// The atoms from which a formula for this game is built.
fn atoms_for(game: &HeapRules, sample: &SamplePositions, digits: Digits) -> Atoms {
    let free_count = sample.free.iter().filter(|free| **free).count();
    let factors: &[i64] = if free_count > 1 { &[2, 3] } else { &[] };
    let exprs = [
        terms::linear(sample),
        terms::scaled(sample, factors),
        terms::nonlinear(sample, digits),
    ];
    let features = terms::features(sample, exprs.concat());
    let mut atoms = Atoms::new(sample, &features, &moduli_for(game, sample));
    for (index, feature) in features.iter().enumerate() {
        let shifts: &[i8] = match &feature.expr {
            Expr::Call(Function::Lowplace | Function::Highplace, _) => &[0],
            Expr::Name(_) if sample.free[index] && sample.names.len() <= 2 => &[0, 1, 2, -1],
            _ => &[],
        };
        for &shift in shifts {
            for cond in power_conditions(feature, shift, digits) {
                atoms.add_with_opposite(sample, cond);
            }
        }
    }
    atoms
}

/// The usual moduli and those that the rules suggest, as far as the box shows them twice over.
fn moduli_for(game: &HeapRules, sample: &SamplePositions) -> Vec<Modulus> {
    let mut suggested = moduli_of_rules(game);
    for constant in constants(game) {
        suggested.extend([constant + 1, 2 * constant, 2 * constant + 2]);
    }
    let mut moduli = [&USUAL_MODULI[..], &suggested].concat();
    moduli.retain(|&modulus| modulus > 1 && 2 * modulus <= sample.side.max(8));
    moduli.sort_unstable();
    moduli.dedup();
    moduli.truncate(MAX_MODULI);
    let with_cost = |value: i64| Modulus {
        value,
        extra_cost: match value {
            2 => 0,
            _ if suggested.contains(&value) => SUGGESTED_MODULUS_COST,
            _ => OTHER_MODULUS_COST,
        },
    };
    moduli.into_iter().map(with_cost).collect()
}

/// Conditions on `feature + shift`: that it is a Fibonacci number or, in a base, a power or three or five times one.
fn power_conditions(feature: &Feature, shift: i8, digits: Digits) -> Vec<Cond> {
    let number = tidy(&feature.expr.clone().op(Op::Add, Expr::int(shift)));
    let Digits::Base(radix) = digits else {
        return vec![Cond::In(number, vec![Item::Fibonacci])];
    };
    let mut conds = Vec::new();
    for base in [radix, radix * radix] {
        if base == radix && shift >= 0 && matches!(feature.expr, Expr::Name(_)) {
            let power = Expr::Call(Function::Lowplace, vec![number.clone(), Expr::int(base)]);
            for factor in [3, 5] {
                let multiple = Expr::int(factor).op(Op::Mul, power.clone());
                conds.push(number.clone().is(Relation::Eq, multiple));
            }
        }
        conds.push(Cond::In(
            number.clone(),
            vec![Item::Powers(Expr::int(base))],
        ));
    }
    conds
}

/// A point of a row: the value of the free coordinate there, and whether the point is in the set.
struct RowEntry {
    heap: i64,
    is_member: bool,
}

/// How one row goes on for ever: from this number on, these remainders.
#[derive(PartialEq)]
struct Tail {
    from: Option<i64>,
    period: i64,
    residues: Vec<i64>,
}

/// The tail of an ascending row whose first period ends soonest. The members that it misses are left as exceptions.
fn best_tail(row: &[RowEntry], side: i64) -> Option<Tail> {
    (1..=side / 2)
        .filter_map(|period| tail_with_period(row, side, period))
        .min_by_key(|(start, tail)| start + tail.period)
        .map(|(_, tail)| tail)
}

/// The heap from which the row repeats with this period, and its tail. `None` unless two periods end well within the box.
fn tail_with_period(row: &[RowEntry], side: i64, period: i64) -> Option<(i64, Tail)> {
    let mut membership = vec![None; period as usize];
    let mut start = 0;
    for entry in row.iter().rev() {
        let later = membership[(entry.heap % period) as usize].get_or_insert(entry.is_member);
        if *later != entry.is_member {
            start = entry.heap + 1;
            break;
        }
    }
    if 10 * (start + 2 * period) > 8 * side {
        return None;
    }
    let residues =
        Vec::from_iter((0..period).filter(|&residue| membership[residue as usize] == Some(true)));

    // Early members that are out of step are listed. Only early gaps need a threshold.
    let is_in_step = |entry: &RowEntry| residues.contains(&(entry.heap % period));
    let last_gap = row
        .iter()
        .rfind(|entry| !entry.is_member && is_in_step(entry));
    let from = last_gap
        .and_then(|gap| {
            row.iter()
                .find(|entry| entry.heap > gap.heap && is_in_step(entry))
        })
        .map(|entry| entry.heap);
    let tail = Tail {
        from,
        period,
        residues,
    };
    Some((start, tail))
}

impl Tail {
    /// The conditions on the free coordinate that say that it is in this tail.
    fn conds(&self, heap: &Expr) -> Vec<Cond> {
        let mut conds = Vec::new();
        if let Some(from) = self.from {
            conds.push(heap.clone().is(Relation::Ge, Expr::int(from)));
        }
        if self.period > 1 {
            let remainder = heap.clone().op(Op::Mod, Expr::int(self.period));
            conds.push(among(remainder, &self.residues));
        }
        conds
    }
}

/// With one free coordinate: for each value of the others, a period and some exceptions.
fn as_periodic_rows(sample: &SamplePositions, set: &Mask) -> Option<Cond> {
    let free_axes = Vec::from_iter((0..sample.free.len()).filter(|&axis| sample.free[axis]));
    let [axis] = free_axes[..] else {
        return None;
    };
    // The key of a row is its bounded coordinates.
    let mut rows: BTreeMap<Point, Vec<RowEntry>> = BTreeMap::new();
    for (index, point) in sample.points.iter().enumerate() {
        let key = [&point[..axis], &point[axis + 1..]].concat();
        rows.entry(key).or_default().push(RowEntry {
            heap: point[axis],
            is_member: set.has(index),
        });
    }
    let mut keys_by_tail: Vec<(Tail, Vec<&Point>)> = Vec::new();
    for (key, row) in &rows {
        let tail = best_tail(row, sample.side)?;
        match keys_by_tail.iter_mut().find(|(known, _)| *known == tail) {
            Some((_, keys)) => keys.push(key),
            None => keys_by_tail.push((tail, vec![key])),
        }
    }

    let mut all_keys = SamplePositions {
        points: rows.keys().cloned().collect(),
        ..sample.clone()
    };
    let heap = Expr::Name(all_keys.names.remove(axis));
    let mut clauses = Vec::new();
    for (tail, keys) in &keys_by_tail {
        if tail.residues.is_empty() {
            continue;
        }
        let mut conds = Vec::new();
        if keys.len() < rows.len() {
            conds.extend(all_keys.listed(&all_keys.such(|key| keys.contains(&key))));
        }
        conds.extend(tail.conds(&heap));
        clauses.push(Cond::all(conds)?);
    }
    with_exceptions(sample, any(clauses)?, set)
}
