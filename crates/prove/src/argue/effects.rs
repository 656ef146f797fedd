//! Finds what all of some moves do, and the least of that which sets losing positions apart.

use super::cloud::{Cloud, Point};
use super::terms::Feature;
use super::tidy::{among, cond_length, tidy};
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Effect, Why};
use lastmove_check::{Cond, Expr, Item, Op};
use std::collections::BTreeSet;

const MAX_EFFECTS: usize = 3;
/// An effect that the rule has from losing positions only is harder to see than one that it always has.
const SPECIAL: usize = 5;
const MAX_AMOUNTS: usize = 6;

/// A position, and the one that a move leaves.
pub type Stride = (Point, Point);

/// A reason: from where, taking how much, and why.
pub type Sentence = (Option<Cond>, Option<i64>, Why);

/// How the values of a feature at two points must be related.
enum Link {
    /// The fall is a multiple of the modulus, or it is not. The modulus 0 asks for no fall at all.
    Multiple(i64, bool),
    Between(i64, i64),
    Among(BTreeSet<i64>),
    /// By the second point alone.
    Lands(Vec<bool>),
}

pub struct Observed {
    pub effect: Effect,
    pub cost: usize,
    feature: usize,
    link: Link,
}

/// The positions that no move may join.
pub struct Twins<'a> {
    pub cloud: &'a Cloud,
    pub features: &'a [Feature],
    /// Each source, with the points that it must not reach.
    pub pairs: Vec<(usize, &'a [usize])>,
}

impl Twins<'_> {
    fn relates(&self, found: &Observed, (from, to): (usize, usize)) -> bool {
        let values = &self.features[found.feature].values;
        let fall = values[from] - values[to];
        match &found.link {
            Link::Multiple(0, is) => (fall == 0) == *is,
            Link::Multiple(modulus, is) => (fall % modulus == 0) == *is,
            Link::Between(least, most) => (least..=most).contains(&&fall),
            Link::Among(falls) => falls.contains(&fall),
            Link::Lands(lands) => lands[to],
        }
    }

    /// The cheapest effects that no two twins have together. Each pair that a choice lets through constrains the next.
    pub fn separate(&self, found: &[Observed], pace: &Pace) -> Option<(Vec<Effect>, usize)> {
        // For each effect, a bit for each such pair that it rules out.
        let mut rules_out = vec![0u128; found.len()];
        for known in 0..128 {
            let (mut chosen, mut best) = (Vec::new(), None);
            cheapest(found, &rules_out, (1 << known) - 1, &mut chosen, &mut best);
            let (cost, chosen) = best?;
            pace.tick(
                self.pairs
                    .iter()
                    .map(|(_, others)| others.len() as u64)
                    .sum(),
            )
            .ok()?;
            let mut pairs = self
                .pairs
                .iter()
                .flat_map(|&(from, others)| others.iter().map(move |&to| (from, to)));
            let Some(pair) = pairs.find(|&pair| {
                pair.0 != pair.1 && chosen.iter().all(|&at| self.relates(&found[at], pair))
            }) else {
                let mut chosen = Vec::from_iter(chosen.into_iter().map(|at| &found[at]));
                chosen.sort_by_key(|own| {
                    (
                        !matches!(own.effect, Effect::Keeps(Expr::Name(_))),
                        own.feature,
                    )
                });
                return Some((
                    chosen.into_iter().map(|own| own.effect.clone()).collect(),
                    cost,
                ));
            };
            rules_out
                .iter_mut()
                .zip(found)
                .for_each(|(bits, own)| *bits |= u128::from(!self.relates(own, pair)) << known);
        }
        None
    }

    /// What all the moves do.
    pub fn effects(
        &self,
        moves: &[&Stride],
        moduli: &[i64],
        landings: &[Cond],
        is_special: bool,
    ) -> Vec<Observed> {
        let (slots, mut found) = (self.cloud.slots(), Vec::new());
        let is_inner = Vec::from_iter(
            moves
                .iter()
                .map(|(from, _)| 2 * self.cloud.reach(from) < self.cloud.side),
        );
        let mut add = |effect, cost: usize, feature, link| {
            found.push(Observed {
                effect,
                cost: cost + SPECIAL * usize::from(is_special),
                feature,
                link,
            });
        };
        for (index, feature) in self.features.iter().enumerate() {
            let (term, expr, cost) = (
                slots.term::<i64>(&feature.expr),
                &feature.expr,
                feature.cost,
            );
            let fall = |(from, to): &&Stride| Some(term.value(from).ok()? - term.value(to).ok()?);
            let Some(each) = moves.iter().map(fall).collect::<Option<Vec<i64>>>() else {
                continue;
            };
            let mut falls = each.clone();
            falls.sort_unstable();
            falls.dedup();
            for &modulus in [0].iter().chain(
                moduli
                    .iter()
                    .filter(|_| feature.is_linear() && falls != [0]),
            ) {
                let is_multiple = |fall: &i64| {
                    if modulus == 0 {
                        *fall == 0
                    } else {
                        fall % modulus == 0
                    }
                };
                let (term, cost) = if modulus == 0 {
                    (expr.clone(), cost)
                } else {
                    (expr.clone().op(Op::Mod, Expr::int(modulus)), cost + 2)
                };
                if falls.iter().all(is_multiple) {
                    add(
                        Effect::Keeps(term),
                        cost + 1,
                        index,
                        Link::Multiple(modulus, true),
                    );
                } else if !falls.iter().any(is_multiple) {
                    add(
                        Effect::Changes(term),
                        cost + 2,
                        index,
                        Link::Multiple(modulus, false),
                    );
                }
            }
            if !feature.is_linear() || falls == [0] {
                continue;
            }
            // A bound is believed if the outer half of the box does not push it further.
            let is_bound = |end: &i64| {
                each.iter()
                    .zip(&is_inner)
                    .any(|(fall, inner)| *inner && fall == end)
            };
            let (least, most) = (
                falls.first().copied().filter(is_bound),
                falls.last().copied().filter(is_bound),
            );
            let range = |least: i64, most: Option<i64>| {
                vec![Item::Range(Expr::int(least), most.map(Expr::int))]
            };
            if let Some(least) = least {
                add(
                    Effect::Lowers(expr.clone(), range(least, None)),
                    cost + 4,
                    index,
                    Link::Between(least, i64::MAX),
                );
            }
            if let Some(most) = most {
                let negative = tidy(&Expr::Neg(Box::new(expr.clone())));
                add(
                    Effect::Lowers(negative, range(-most, None)),
                    cost + 5,
                    index,
                    Link::Between(i64::MIN, most),
                );
            }
            if let Some((least, most)) = least.zip(most) {
                add(
                    Effect::Lowers(expr.clone(), range(least, Some(most))),
                    cost + 5,
                    index,
                    Link::Between(least, most),
                );
                let values = falls
                    .iter()
                    .map(|&fall| Item::Value(Expr::int(fall)))
                    .collect();
                if falls.len() <= MAX_AMOUNTS {
                    let cost =
                        cost + 3 + falls.len() * if index < self.cloud.names.len() { 1 } else { 3 };
                    add(
                        Effect::Lowers(expr.clone(), values),
                        cost,
                        index,
                        Link::Among(falls.into_iter().collect()),
                    );
                }
            }
        }
        let images = self
            .features
            .iter()
            .filter(|own| matches!(own.expr, Expr::Binary(Op::Mod, ..)))
            .filter_map(|own| {
                let term = slots.term::<i64>(&own.expr);
                let image = moves
                    .iter()
                    .map(|(_, to)| term.value(to).ok())
                    .collect::<Option<BTreeSet<i64>>>()?;
                (image.len() <= MAX_AMOUNTS)
                    .then(|| among(own.expr.clone(), &Vec::from_iter(image)))
            });
        for cond in images.chain(landings.iter().cloned()) {
            let test = slots.test::<i64>(&cond);
            if moves.iter().all(|(_, to)| test.holds(to) == Ok(true)) {
                let lands = self
                    .cloud
                    .points
                    .iter()
                    .map(|point| test.holds(point) == Ok(true))
                    .collect();
                add(
                    Effect::Leaves(cond.clone()),
                    cond_length(&cond) + 4,
                    0,
                    Link::Lands(lands),
                );
            }
        }
        found
    }
}

/// Branches on the first pair that is not yet ruled out.
fn cheapest(
    found: &[Observed],
    rules_out: &[u128],
    open: u128,
    chosen: &mut Vec<usize>,
    best: &mut Option<(usize, Vec<usize>)>,
) {
    let cost = chosen.iter().map(|&at| found[at].cost).sum();
    if best.as_ref().is_some_and(|(least, _)| cost >= *least) {
        return;
    } else if open == 0 {
        *best = Some((cost, chosen.clone()));
        return;
    }
    for at in (0..found.len()).filter(|&at| rules_out[at] >> open.trailing_zeros() & 1 == 1) {
        if chosen.len() < MAX_EFFECTS {
            chosen.push(at);
            cheapest(found, rules_out, open & !rules_out[at], chosen, best);
            chosen.pop();
        }
    }
}
