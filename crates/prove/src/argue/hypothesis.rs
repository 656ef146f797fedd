//! The shortest description of a set of positions: a list, periodic rows, a table of remainders, or a formula.

use super::atoms::Atoms;
use super::cloud::{Cloud, Point, constants};
use super::cover::{disjunction, short_list};
use super::mask::Mask;
use super::tidy::{among, any, cond_length, moduli_of, negated, tidy};
use super::{nimbers, terms};
use lastmove_base::pace::Pace;
use lastmove_check::argument::sum;
use lastmove_check::{Clause, Cond, Digits, Expr, Function, HeapRules, Item, Op, Relation};
use std::collections::{BTreeMap, BTreeSet};

/// What is this short is not worth a search for something shorter.
const SHORT: usize = 9;
const MAX_CLASSES: usize = 12;
const MAX_MODULI: usize = 14;
const MAX_LENGTH: usize = 160;
/// Exceptions to a formula may lie where all free coordinates are below one of these.
const CORNERS: [i64; 3] = [0, 3, 12];

/// For the losing positions. If the heaps are independent, their nim-values say it.
pub fn losing(
    game: &HeapRules,
    cloud: &Cloud,
    lost: &Mask,
    digits: Digits,
    pace: &Pace,
) -> Option<Cond> {
    let of_sum = nimbers::of_heaps(game, pace).map(|values| sum::losing(&values, game.convention));
    of_sum
        .filter(|cond| cloud.holding(cond) == *lost)
        .or_else(|| describe(game, cloud, lost, digits, pace))
}

pub fn describe(
    game: &HeapRules,
    cloud: &Cloud,
    set: &Mask,
    digits: Digits,
    pace: &Pace,
) -> Option<Cond> {
    let (first, others) = (cloud.here().remove(0), cloud.all().without(set));
    if set.is_empty() || others.is_empty() {
        return Some(first.is(
            if set.is_empty() {
                Relation::Lt
            } else {
                Relation::Ge
            },
            Expr::int(0),
        ));
    }
    let mut best = plainly(cloud, set);
    // A list or rows can be checked at a glance, so a formula must be much shorter.
    let mut limit = best.as_ref().map_or(MAX_LENGTH, |plain| {
        cond_length(plain).min(SHORT).max(cond_length(plain) / 2)
    });
    if limit < SHORT {
        return best;
    }
    let atoms = vocabulary(game, cloud, digits);
    for corner in CORNERS.into_iter().filter(|corner| 3 * corner < cloud.side) {
        let outside = cloud.such(|point| cloud.reach(point) >= corner);
        for opposite in [false, true] {
            if limit < SHORT {
                return best;
            }
            let (on, off) = if opposite {
                (&others, set)
            } else {
                (set, &others)
            };
            let formula = disjunction(cloud, &atoms, &on.and(&outside), &off.and(&outside), pace);
            let found = formula.and_then(|cond| {
                with_exceptions(cloud, if opposite { negated(&cond) } else { cond }, set)
            });
            let length = found.as_ref().map_or(usize::MAX, |cond| {
                // A reader must turn each denied clause round.
                let denied = cond
                    .conjuncts()
                    .iter()
                    .filter(|part| matches!(part, Cond::Or(_)))
                    .count();
                cond_length(cond) + 2 * usize::from(opposite) + 12 * denied
            });
            if length < limit {
                (best, limit) = (found, length);
            }
        }
    }
    best.filter(|cond| cond_length(cond) <= MAX_LENGTH)
}

/// As a list, as periodic rows, or as a table of remainders.
pub fn plainly(cloud: &Cloud, set: &Mask) -> Option<Cond> {
    short_list(cloud, set)
        .or_else(|| rows(cloud, set))
        .or_else(|| table(cloud, set))
}

/// With two free coordinates: the pairs of remainders, and some exceptions.
fn table(cloud: &Cloud, set: &Mask) -> Option<Cond> {
    let outer = cloud.far();
    let with = |modulus: i64| {
        let classes = BTreeSet::from_iter(
            set.and(&outer)
                .indices()
                .map(|at| Vec::from_iter(cloud.points[at].iter().map(|x| x % modulus))),
        );
        let rest =
            |(name, &rest): (Expr, &i64)| among(name.op(Op::Mod, Expr::int(modulus)), &[rest]);
        let class =
            |class: &Point| Cond::And(cloud.here().into_iter().zip(class).map(rest).collect());
        with_exceptions(
            cloud,
            any(classes.iter().map(class)).filter(|_| classes.len() <= MAX_CLASSES)?,
            set,
        )
    };
    (2..=cloud.side / 4)
        .filter(|_| cloud.free == [true, true])
        .find_map(with)
}

fn with_exceptions(cloud: &Cloud, formula: Cond, set: &Mask) -> Option<Cond> {
    let holds = cloud.holding(&formula);
    let list = |points: Mask| {
        if points.is_empty() {
            Some(None)
        } else {
            short_list(cloud, &points).map(Some)
        }
    };
    let (extra, missing) = (list(holds.without(set))?, list(set.without(&holds))?);
    any(
        Cond::all([formula].into_iter().chain(extra.as_ref().map(negated)))
            .into_iter()
            .chain(missing),
    )
}

fn vocabulary(game: &HeapRules, cloud: &Cloud, digits: Digits) -> Atoms {
    let several = cloud.free.iter().filter(|free| **free).count() > 1;
    let factors: &[i64] = if several { &[2, 3] } else { &[] };
    let exprs = [
        terms::linear(cloud),
        terms::scaled(cloud, factors),
        terms::bent(cloud, digits),
    ];
    let features = terms::features(cloud, exprs.concat());
    let ruled = Vec::from_iter(
        game.moves
            .iter()
            .flat_map(|(_, rule)| &rule.clauses)
            .flat_map(Clause::exprs),
    );
    let suggested = Vec::from_iter(
        constants(game)
            .into_iter()
            .flat_map(|c| [c + 1, 2 * c, 2 * c + 2])
            .chain(moduli_of(&ruled)),
    );
    let mut moduli = Vec::from_iter(
        (2..=6)
            .chain([8])
            .chain(suggested.clone())
            .filter(|&m| m > 1 && 2 * m <= cloud.side.max(8)),
    );
    moduli.sort_unstable();
    moduli.dedup();
    // A modulus that nothing in the rules suggests is likelier to fit by chance.
    let priced = |modulus: i64| match modulus {
        2 => (modulus, 0),
        _ => (modulus, if suggested.contains(&modulus) { 1 } else { 3 }),
    };
    let mut atoms = Atoms::new(
        cloud,
        &features,
        &Vec::from_iter(moduli.into_iter().take(MAX_MODULI).map(priced)),
    );
    let sets = match digits {
        Digits::Zeckendorf => vec![Item::Fibonacci],
        Digits::Base(base) => [base, base * base]
            .map(|base| Item::Powers(Expr::int(base)))
            .to_vec(),
    };
    for (index, feature) in features.iter().enumerate() {
        let shifts: &[i8] = match &feature.expr {
            Expr::Call(Function::Lowplace | Function::Highplace, _) => &[0],
            Expr::Name(_) if cloud.free[index] && cloud.names.len() <= 2 => &[0, 1, 2, -1],
            _ => &[],
        };
        for (&shift, set) in shifts
            .iter()
            .flat_map(|shift| sets.iter().map(move |set| (shift, set)))
        {
            let member = tidy(&feature.expr.clone().op(Op::Add, Expr::int(shift)));
            if let (Item::Powers(base), Expr::Name(_)) = (set, &feature.expr) {
                // Three or five times a power.
                let power = Expr::Call(Function::Lowplace, vec![member.clone(), base.clone()]);
                for factor in [3, 5]
                    .into_iter()
                    .filter(|_| shift >= 0 && *base == Expr::int(digits.radix()))
                {
                    atoms.offer(
                        cloud,
                        member
                            .clone()
                            .is(Relation::Eq, Expr::int(factor).op(Op::Mul, power.clone())),
                    );
                }
            }
            atoms.offer(cloud, Cond::In(member, vec![set.clone()]));
        }
    }
    atoms
}

/// How one row goes on for ever: from this number on, these remainders.
#[derive(PartialEq)]
struct RowEnd {
    from: Option<i64>,
    period: i64,
    residues: Vec<i64>,
}

/// `row` ascends. The tail is the one that leaves the least to say, and the rest of the members are exceptions.
fn tail(row: &[(i64, bool)], side: i64) -> Option<RowEnd> {
    let fit = |period: i64| {
        let (mut known, mut start) = (vec![None; period as usize], 0);
        for &(x, member) in row.iter().rev() {
            if *known[(x % period) as usize].get_or_insert(member) != member {
                start = x + 1;
                break;
            }
        }
        let residues =
            Vec::from_iter((0..period).filter(|&rest| known[rest as usize] == Some(true)));
        // Early members that are out of step are listed. Only early gaps need a threshold.
        let gap = row
            .iter()
            .rfind(|(x, member)| !member && residues.contains(&(x % period)));
        let from = gap.and_then(|(gap, _)| {
            row.iter()
                .find(|(x, _)| x > gap && residues.contains(&(x % period)))
        });
        (10 * (start + 2 * period) <= 8 * side).then(|| {
            (
                start + period,
                RowEnd {
                    from: from.map(|(x, _)| *x),
                    period,
                    residues,
                },
            )
        })
    };
    (1..=side / 2)
        .filter_map(fit)
        .min_by_key(|(length, _)| *length)
        .map(|(_, tail)| tail)
}

/// With one free coordinate: for each value of the others, a period and some exceptions.
fn rows(cloud: &Cloud, set: &Mask) -> Option<Cond> {
    let [axis] = Vec::from_iter((0..cloud.free.len()).filter(|&at| cloud.free[at]))[..] else {
        return None;
    };
    let key = |point: &Point| [&point[..axis], &point[axis + 1..]].concat();
    let mut rows: BTreeMap<Point, Vec<(i64, bool)>> = BTreeMap::new();
    for (index, point) in cloud.points.iter().enumerate() {
        rows.entry(key(point))
            .or_default()
            .push((point[axis], set.has(index)));
    }
    let mut kinds: Vec<(RowEnd, Vec<&Point>)> = Vec::new();
    for (key, row) in &rows {
        let tail = tail(row, cloud.side)?;
        match kinds.iter_mut().find(|(known, _)| *known == tail) {
            Some((_, keys)) => keys.push(key),
            None => kinds.push((tail, vec![key])),
        }
    }
    let mut across = Cloud {
        points: rows.keys().cloned().collect(),
        ..cloud.clone()
    };
    let heap = Expr::Name(across.names.remove(axis));
    let clause = |(
        RowEnd {
            from,
            period,
            residues,
        },
        keys,
    ): &(RowEnd, Vec<&Point>)| {
        let row = across
            .listed(&across.such(|key| keys.contains(&key)))
            .filter(|_| keys.len() < rows.len());
        let from = from.map(|from| heap.clone().is(Relation::Ge, Expr::int(from)));
        let class =
            (*period > 1).then(|| among(heap.clone().op(Op::Mod, Expr::int(*period)), residues));
        Cond::all(row.into_iter().chain(from).chain(class))
    };
    let endless = kinds.iter().filter(|(tail, _)| !tail.residues.is_empty());
    with_exceptions(
        cloud,
        any(endless.map(clause).collect::<Option<Vec<_>>>()?)?,
        set,
    )
}
