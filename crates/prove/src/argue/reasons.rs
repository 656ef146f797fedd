//! For each rule, why it never joins two losing positions, or two of one nim-value.

use super::atoms::Atoms;
use super::cloud::{Cloud, Point, each_option};
use super::cover::{disjunction, short_list};
use super::effects::{Sentence, Stride, Twins};
use super::hypothesis::plainly;
use super::mask::Mask;
use super::terms::{self, Feature};
use super::tidy::{any, clauses, cond_length, moduli_of, negated};
use super::worth::by_worth;
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Effect, Reason, Thesis, Why};
use lastmove_check::{Clause, Cond, Expr, HeapRules, Item, Side};
use lastmove_rules::heaps::moves::Moves;
use std::collections::{BTreeMap, BTreeSet};

/// Of the positions whose moves are looked at, and of those that they are held against.
const MAX_SOURCES: usize = 150;
const MAX_TWINS: usize = 500;
/// So many positions of any kind show what a rule always does.
const TYPICAL: usize = 60;
/// For one rule.
const MAX_REASONS: usize = 9;
/// Among a few positions, looking at them is better than effects that cost more than this.
const PLAIN: usize = 14;
/// A move may be said to break a part of the hypothesis only if that has so few parts.
const MAX_RESTATED: usize = 3;
const MAX_IMAGE: usize = 30;
/// A condition that is merely fitted to where moves land explains little, so it must be short.
const MAX_FITTED: usize = 14;

struct Inquiry<'a> {
    cloud: &'a Cloud,
    features: Vec<Feature>,
    moduli: Vec<i64>,
    /// What a move may be said to land on.
    landings: Vec<Cond>,
    /// For each point that a reason is about, its class. No move may lead into that class.
    classes: BTreeMap<usize, i64>,
    members: BTreeMap<i64, Vec<usize>>,
    pace: &'a Pace<'a>,
}

/// The smallest, and a spread of the others.
fn some_of(indices: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
    let all = Vec::from_iter(indices);
    let (small, large) = all.split_at(all.len().min(2 * most / 3));
    let spread = large
        .iter()
        .rev()
        .step_by(((3 * large.len() / most) | 1).max(1));
    small.iter().chain(spread).copied().collect()
}

/// `next` is the thesis of the player who moves next.
pub fn find(
    game: &HeapRules,
    side: Side,
    cloud: &Cloud,
    [own, next]: [&Thesis; 2],
    pace: &Pace,
) -> Option<Vec<Reason>> {
    let (mut classes, mut members) = (BTreeMap::new(), BTreeMap::<i64, Vec<usize>>::new());
    let (stated, landings) = match (own, next) {
        (Thesis::Losing(own), Thesis::Losing(next)) => {
            classes.extend(cloud.holding(own).indices().map(|index| (index, 0)));
            members.insert(0, some_of(cloud.holding(next).indices(), MAX_TWINS));
            let atoms = next
                .atoms()
                .into_iter()
                .filter(|_| next.atoms().len() <= MAX_RESTATED)
                .flat_map(|atom| [negated(atom), atom.clone()]);
            ([own.exprs(), next.exprs()].concat(), atoms.collect())
        }
        (Thesis::Value(value), _) | (_, Thesis::Value(value)) => {
            classes.extend(cloud.values(value)?.into_iter().enumerate());
            some_of(0..cloud.points.len(), MAX_TWINS)
                .into_iter()
                .for_each(|at| members.entry(classes[&at]).or_default().push(at));
            (vec![value], Vec::new())
        }
    };
    let ruled = Vec::from_iter(
        game.moves
            .iter()
            .flat_map(|(_, rule)| &rule.clauses)
            .flat_map(Clause::exprs),
    );
    let mut moduli = [vec![2], moduli_of(&stated), moduli_of(&ruled)].concat();
    moduli.sort_unstable();
    moduli.dedup();
    let mut more = terms::scaled(
        cloud,
        if game.coordinates.len() == 2 {
            &[2, 3, 4, 5]
        } else {
            &[]
        },
    );
    more.extend(terms::of_powers(cloud, &landings));
    let features = terms::features(
        cloud,
        [
            terms::linear(cloud),
            terms::of_hypothesis(cloud, &stated),
            more,
        ]
        .concat(),
    );
    let inquiry = Inquiry {
        cloud,
        features,
        moduli,
        landings,
        classes,
        members,
        pace,
    };

    let mut rules = Vec::from_iter(
        game.moves
            .iter()
            .filter(|(_, rule)| rule.side != Some(side.other()))
            .map(|(index, _)| *index),
    );
    rules.dedup();
    let of_rule = |rule: usize| {
        let mut alone = HeapRules {
            symmetric: false,
            ..game.clone()
        };
        alone.moves.retain(|(index, _)| *index == rule);
        let found = inquiry.of_rule(&alone, side, own)?;
        Some(found.into_iter().map(move |(from, taking, why)| Reason {
            rule,
            from,
            taking: taking.map(Expr::int),
            why,
        }))
    };
    Some(
        rules
            .into_iter()
            .map(of_rule)
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect(),
    )
}

/// Whether it only says again what the rule takes. One bound on the amount says more than that.
fn restates_amounts(why: &Why, width: usize) -> bool {
    let Why::Effects(effects) = why else {
        return false;
    };
    effects.iter().any(|effect| match effect {
        Effect::Lowers(_, by) if matches!(&by[..], [Item::Range(low, _)] if *low == Expr::int(1)) => false,
        Effect::Lowers(_, by) => width == 1 || by.len() > 1,
        _ => false,
    })
}

impl Inquiry<'_> {
    fn moves(
        &self,
        game: &HeapRules,
        side: Side,
        sources: impl Iterator<Item = usize>,
    ) -> Option<Vec<Stride>> {
        let (mut generator, mut moves) = (Moves::of(game), Vec::new());
        for point in sources.map(|index| &self.cloud.points[index]) {
            let mut options: Vec<Point> = Vec::new();
            each_option(&mut generator, point, side, self.pace, |heaps| {
                options.push(heaps.to_vec())
            })?;
            // Of very many moves, both ends and a spread between them show what they do.
            let kept = |at: &usize| {
                *at < 40 || at + 40 >= options.len() || at.is_multiple_of(options.len() / 41 + 1)
            };
            moves.extend(
                (0..options.len())
                    .filter(kept)
                    .map(|at| (point.clone(), options[at].clone())),
            );
        }
        Some(moves)
    }

    fn sources(&self, within: &Mask) -> Vec<usize> {
        some_of(
            self.classes
                .keys()
                .copied()
                .filter(|&index| within.has(index)),
            MAX_SOURCES,
        )
    }

    /// `game` has that one rule.
    fn of_rule(&self, game: &HeapRules, side: Side, thesis: &Thesis) -> Option<Vec<Sentence>> {
        let (all, width) = (self.sources(&self.cloud.all()), game.coordinates.len());
        let moves = self.moves(game, side, all.iter().copied())?;
        let typical = self.moves(
            game,
            side,
            some_of(0..self.cloud.points.len(), TYPICAL).into_iter(),
        )?;
        let is_plain = moves.iter().all(|(_, to)| to.len() == width);
        let losing = match thesis {
            Thesis::Losing(losing) if is_plain => losing,
            Thesis::Losing(_) => return None,
            Thesis::Value(formula) => {
                let plain = if is_plain {
                    self.by_effects(&all, &moves, &typical)
                } else {
                    None
                };
                return plain
                    .map(|(why, _)| vec![(None, None, why)])
                    .or_else(|| by_worth(self.cloud, formula, &moves));
            }
        };
        let whole = self.plainest(&all, &moves, &typical);
        if whole
            .as_ref()
            .is_none_or(|why| restates_amounts(why, width))
            && let Some(each) = self.by_amounts(game, side, &moves)
        {
            return Some(each);
        }
        whole
            .map(|why| vec![(None, None, why)])
            .or_else(|| self.by_clauses(game, side, losing, &typical))
    }

    /// A sentence for each clause of the hypothesis.
    fn by_clauses(
        &self,
        game: &HeapRules,
        side: Side,
        losing: &Cond,
        typical: &[Stride],
    ) -> Option<Vec<Sentence>> {
        let mut sentences: Vec<Sentence> = Vec::new();
        for clause in clauses(losing) {
            let own = self.sources(&self.cloud.holding(clause));
            let moves = self.moves(game, side, own.iter().copied())?;
            let why = self
                .plainest(&own, &moves, typical)
                .or_else(|| self.by_image(&moves))?;
            match sentences.iter_mut().find(|known| known.2 == why) {
                Some((from, ..)) => *from = any(from.take().into_iter().chain([clause.clone()])),
                None => sentences.push((Some(clause.clone()), None, why)),
            }
        }
        if let [(from, ..)] = &mut sentences[..] {
            *from = None;
        }
        (sentences.len() <= MAX_REASONS).then_some(sentences)
    }

    /// Effects, unless it is plainer to list where the moves lead, or to leave a few positions to the reader.
    fn plainest(&self, sources: &[usize], moves: &[Stride], typical: &[Stride]) -> Option<Why> {
        let targets = BTreeSet::from_iter(moves.iter().map(|(_, to)| to));
        let reached = self.cloud.such(|point| targets.contains(point));
        let listed = short_list(self.cloud, &reached).filter(|_| reached.count() == targets.len());
        let is_finite = short_list(
            self.cloud,
            &(0..self.cloud.points.len())
                .map(|at| sources.contains(&at))
                .collect(),
        )
        .is_some();
        let most = match (&listed, is_finite) {
            (Some(_), _) => PLAIN.min(PLAIN / 2 + targets.len()),
            (None, true) => PLAIN,
            (None, false) => usize::MAX,
        };
        let effects = self
            .by_effects(sources, moves, typical)
            .filter(|(_, cost)| *cost <= most)
            .map(|(why, _)| why);
        effects
            .or(listed.map(|listed| Why::Effects(vec![Effect::Leaves(listed)])))
            .or(is_finite.then_some(Why::Inspection))
    }

    /// With their cost. `typical` are moves of the rule from any positions.
    fn by_effects(
        &self,
        sources: &[usize],
        moves: &[Stride],
        typical: &[Stride],
    ) -> Option<(Why, usize)> {
        if moves.is_empty() {
            return Some((Why::NoMove, 0));
        }
        let others = |&index: &usize| {
            (
                index,
                self.members
                    .get(&self.classes[&index])
                    .map_or(&[][..], |all| all),
            )
        };
        let twins = Twins {
            cloud: self.cloud,
            features: &self.features,
            pairs: sources.iter().map(others).collect(),
        };
        let plain = typical.iter().filter(|(from, to)| from.len() == to.len());
        let mut found = twins.effects(
            &Vec::from_iter(moves.iter().chain(plain)),
            &self.moduli,
            &self.landings,
            false,
        );
        let mut special = twins.effects(&Vec::from_iter(moves), &self.moduli, &self.landings, true);
        special.retain(|own| found.iter().all(|known| known.effect != own.effect));
        found.extend(special);
        twins
            .separate(&found, self.pace)
            .map(|(effects, cost)| (Why::Effects(effects), cost))
    }

    fn losing(&self) -> Mask {
        (0..self.cloud.points.len())
            .map(|index| self.members[&0].contains(&index))
            .collect()
    }

    /// For a rule that takes a few amounts: where each of them leads.
    fn by_amounts(&self, game: &HeapRules, side: Side, seen: &[Stride]) -> Option<Vec<Sentence>> {
        let amount = |(from, to): &Stride| from[0] - to[0];
        let amounts = Some(BTreeSet::from_iter(seen.iter().map(amount)))
            .filter(|amounts| amounts.len() <= MAX_REASONS && !amounts.contains(&0))?;
        let moves = self.moves(game, side, self.classes.keys().copied())?;
        // The sources of the outermost points lie beyond the cloud.
        let side = self.cloud.side - amounts.iter().map(|amount| amount.abs()).max()?;
        let inner = Cloud {
            side,
            ..self
                .cloud
                .only(&self.cloud.such(|point| self.cloud.reach(point) < side))
        };
        let sentence = |taken: i64| {
            let targets = BTreeSet::from_iter(
                moves
                    .iter()
                    .filter(|own| amount(own) == taken)
                    .map(|(_, to)| to),
            );
            let image = plainly(&inner, &inner.such(|point| targets.contains(point)))?;
            (cond_length(&image) <= MAX_IMAGE)
                .then(|| (None, Some(taken), Why::Effects(vec![Effect::Leaves(image)])))
        };
        amounts.into_iter().map(sentence).collect()
    }

    /// Where the moves land, if that is soon said.
    fn by_image(&self, moves: &[Stride]) -> Option<Why> {
        let targets = BTreeSet::from_iter(moves.iter().map(|(_, to)| to));
        let atoms = Atoms::new(
            self.cloud,
            &self.features,
            &Vec::from_iter(self.moduli.iter().map(|&modulus| (modulus, 0))),
        );
        let image = disjunction(
            self.cloud,
            &atoms,
            &self.cloud.such(|point| targets.contains(point)),
            &self.losing(),
            self.pace,
        )?;
        (cond_length(&image) <= MAX_FITTED).then(|| Why::Effects(vec![Effect::Leaves(image)]))
    }
}
