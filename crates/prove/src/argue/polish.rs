//! Makes a strategy easy to check: plain targets, conditions that stand alone, and the rule for each move.

use super::atoms::{Atom, Atoms};
use super::cloud::{Cloud, Point, each_option};
use super::cover::{disjunction, enclosure, short_list};
use super::mask::Mask;
use super::tidy::{against_zero, among, cond_length, length, tidy};
use lastmove_base::pace::Pace;
use lastmove_check::argument::Case;
use lastmove_check::{Cond, Expr, HeapRules, Op, Relation, Side};
use lastmove_rules::heaps::moves::Moves;
use std::collections::BTreeSet;

/// The most remainders, or positions, that a condition spells out.
const MAX_SPELT: usize = 6;
/// A condition that needs no earlier case may be so much longer.
const ALONE: usize = 20;
/// The length of such a condition, if it has several clauses.
const MAX_PARTS: usize = 24;
/// A rule is chosen by so many points.
const SAMPLE: usize = 24;

pub struct Polisher<'a> {
    pub game: &'a HeapRules,
    pub side: Side,
    pub cloud: &'a Cloud,
    pub wins: &'a [Vec<Point>],
    pub atoms: &'a Atoms,
    pub pace: &'a Pace<'a>,
}

/// That the move makes a coordinate smaller, or that it keeps it from 0 up.
pub fn lowers(cloud: &Cloud, target: &[Vec<Expr>]) -> Vec<Atom> {
    let conds = target
        .iter()
        .flat_map(|heap| heap.iter().zip(cloud.here()))
        .flat_map(|(after, before)| {
            [
                against_zero(&before.op(Op::Sub, after.clone()), Relation::Gt),
                against_zero(&tidy(after), Relation::Ge),
            ]
        });
    let varies = |cond: &Cond| {
        cond.exprs()
            .into_iter()
            .any(|expr| expr.has_name(&|_| true))
    };
    conds
        .filter(varies)
        .map(|cond| Atom {
            mask: cloud.holding(&cond),
            cost: cond_length(&cond).min(5),
            cond,
        })
        .collect()
}

impl Polisher<'_> {
    pub fn polished(&self, rough: Vec<Case>) -> Option<Vec<Case>> {
        let (cloud, mut open, mut cases) = (self.cloud, self.cloud.all(), Vec::new());
        let applying = |when: &Option<Cond>, open: &Mask| {
            when.as_ref()
                .map_or(open.clone(), |when| open.and(&cloud.holding(when)))
        };
        for Case { when, to, .. } in rough {
            let taken = applying(&when, &open);
            if taken.is_empty() {
                continue;
            }
            let to = Vec::from_iter(
                to.iter()
                    .map(|heap| self.plainer(heap, &cloud.only(&taken))),
            );
            let is_whole = cases.is_empty() && taken == open;
            let when = if is_whole {
                None
            } else {
                self.guard(when, &to, &taken)
            };
            let taken = applying(&when, &open);
            open = open.without(&taken);
            cases.push(Case {
                when,
                by: self.rules(&to, &cloud.only(&taken))?,
                to,
            });
        }
        Some(cases)
    }

    /// Each coordinate as it is, as a constant, or without the names that have one value at these points.
    fn plainer(&self, heap: &[Expr], taken: &Cloud) -> Vec<Expr> {
        let constant = |expr: &Expr| {
            let values = taken.values(expr)?;
            values
                .iter()
                .all(|value| *value == values[0])
                .then(|| Expr::int(values[0]))
        };
        let (here, names) = (
            taken.here(),
            Vec::from_iter(taken.names.iter().map(String::as_str)),
        );
        let fixed = Vec::from_iter(
            here.iter()
                .map(|name| constant(name).unwrap_or(name.clone())),
        );
        let stays = Vec::from_iter(
            heap.iter()
                .zip(&here)
                .map(|(expr, name)| taken.values(expr) == taken.values(name)),
        );
        let is_single = stays.iter().filter(|stays| !**stays).count() == 1;
        let amount = |at: usize| here[at].clone().op(Op::Sub, heap[at].clone());
        let plain = |at: usize| match constant(&heap[at]) {
            _ if stays[at] && (is_single || fixed[at] == here[at]) => here[at].clone(),
            // A constant amount reads well as it is.
            _ if is_single && here.len() == 1 && tidy(&amount(at)).constant().is_some() => {
                heap[at].clone()
            }
            Some(constant) => constant,
            None => {
                let less =
                    constant(&amount(at)).map(|amount| tidy(&here[at].clone().op(Op::Sub, amount)));
                less.into_iter()
                    .chain([tidy(&heap[at].substitute(&names, &fixed))])
                    .min_by_key(length)
                    .unwrap_or(heap[at].clone())
            }
        };
        (0..heap.len()).map(plain).collect()
    }

    /// Holds at the points that are taken and, if that is soon said, only where the move wins.
    fn guard(&self, rough: Option<Cond>, to: &[Vec<Expr>], taken: &Mask) -> Option<Cond> {
        let (cloud, slots) = (self.cloud, self.cloud.slots());
        let terms = Vec::from_iter(to.iter().flatten().map(|expr| slots.term::<i64>(expr)));
        let fails = |(point, wins): (&Point, &Vec<Point>)| {
            terms
                .iter()
                .map(|term| term.value(point).ok())
                .collect::<Option<Point>>()
                .is_none_or(|left| !wins.contains(&left))
        };
        let failing: Mask = cloud.points.iter().zip(self.wins).map(fails).collect();
        let is_alone = |when: &Cond| !cloud.holding(when).meets(&failing);
        let found = enclosure(self.atoms, &lowers(cloud, to), taken, &failing, self.pace)
            .and_then(|found| found.cond());
        let in_parts = || {
            disjunction(cloud, self.atoms, taken, &failing, self.pace)
                .filter(|cond| cond_length(cond) <= MAX_PARTS)
        };
        let found = found.or_else(in_parts);
        let listed = short_list(cloud, taken).filter(|_| taken.count() <= MAX_SPELT);
        let is_much_shorter = |when: &Cond| {
            found
                .as_ref()
                .is_none_or(|found| cond_length(when) + ALONE < cond_length(found))
        };
        let kept =
            rough.filter(|when| is_alone(when) || (listed.is_none() && is_much_shorter(when)));
        let best = listed
            .into_iter()
            .chain(found.clone())
            .chain(kept)
            .min_by_key(cond_length)?;
        Cond::all(
            best.conjuncts()
                .iter()
                .map(|part| self.spelt_out(part, taken).unwrap_or(part.clone())),
        )
    }

    /// Names the remainders that the points really have, where they are few.
    fn spelt_out(&self, cond: &Cond, taken: &Mask) -> Option<Cond> {
        let exprs = cond.exprs();
        let is_plain =
            cond.atoms().len() == 1 && exprs[1..].iter().all(|expr| expr.constant().is_some());
        let values = self
            .cloud
            .values(exprs[0])
            .filter(|_| is_plain && matches!(exprs[0], Expr::Binary(Op::Mod, ..)))?;
        let met = Vec::from_iter(BTreeSet::from_iter(
            taken.indices().map(|index| values[index]),
        ));
        (taken.meets(&self.cloud.far()) && met.len() <= MAX_SPELT)
            .then(|| among(exprs[0].clone(), &met))
    }

    /// As few rules as allow the move from all these points.
    fn rules(&self, to: &[Vec<Expr>], taken: &Cloud) -> Option<Vec<usize>> {
        let own = self
            .game
            .moves
            .iter()
            .filter(|(_, rule)| rule.side != Some(self.side.other()));
        let rules = Vec::from_iter(BTreeSet::from_iter(own.map(|(index, _)| *index)));
        if rules.len() == 1 {
            return Some(rules);
        }
        let allows = |rule: usize, points: &Cloud| {
            let (mut alone, targets) = (
                self.game.clone(),
                to.iter()
                    .flatten()
                    .map(|expr| points.values(expr))
                    .collect::<Option<Vec<_>>>()?,
            );
            alone.moves.retain(|(index, _)| *index == rule);
            let mut moves = Moves::of(&alone);
            let allows = |(index, point): (usize, &Point)| {
                let mut is_met = false;
                let note = |left: &[i64]| {
                    is_met |= left.iter().eq(targets.iter().map(|values| &values[index]))
                };
                each_option(
                    &mut moves,
                    &point[..alone.coordinates.len()],
                    self.side,
                    self.pace,
                    note,
                )
                .map(|_| is_met)
            };
            points
                .points
                .iter()
                .enumerate()
                .map(allows)
                .collect::<Option<Mask>>()
        };
        let (mut open, mut used) = (taken.clone(), BTreeSet::new());
        while !open.points.is_empty() {
            let smallest = open.only(&(0..open.points.len()).map(|index| index < SAMPLE).collect());
            let counts = rules
                .iter()
                .rev()
                .map(|&rule| Some((allows(rule, &smallest)?.count(), rule)))
                .collect::<Option<Vec<_>>>()?;
            let (_, rule) = counts
                .into_iter()
                .max_by_key(|(count, _)| *count)
                .filter(|(count, _)| *count > 0)?;
            open = open.only(&open.all().without(&allows(rule, &open)?));
            used.insert(rule);
        }
        Some(used.into_iter().collect())
    }
}
