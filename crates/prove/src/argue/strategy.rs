//! Orders winning moves into cases, each with the condition under which it wins.

use super::atoms::{Atom, Atoms};
use super::cloud::{Cloud, Point};
use super::cover::{conjunction, short_list};
use super::mask::Mask;
use super::polish::{Polisher, lowers};
use super::targets::{Aim, Aims, CASE, Manner};
use super::terms::{self, is_golden_multiple};
use super::tidy::{any, cond_length, moduli_of};
use lastmove_base::pace::Pace;
use lastmove_check::argument::Case;
use lastmove_check::{Clause, Cond, Digits, Expr, Function, HeapRules, Linear, Side};

const MAX_CASES: usize = 32;
/// So many targets get a search for their condition, in each round.
const TRIED: usize = 5;

pub struct Demand<'a> {
    pub game: &'a HeapRules,
    pub side: Side,
    /// The points from which a move is due.
    pub cloud: &'a Cloud,
    /// For each, what its winning moves leave.
    pub wins: &'a [Vec<Point>],
    /// The conditions and terms that cases may borrow.
    pub hypothesis: &'a [Cond],
    pub terms: &'a [Expr],
    pub manner: Manner,
}

struct Draft {
    aim: Aim,
    when: Option<Cond>,
    /// Where its condition holds, and where its move wins.
    applies: Mask,
    winning: Mask,
}

pub fn find(wanted: &Demand, pace: &Pace) -> Option<Vec<Case>> {
    let Demand {
        game,
        side,
        cloud,
        wins,
        hypothesis,
        manner,
        ..
    } = *wanted;
    let stated = Vec::from_iter(hypothesis.iter().flat_map(Cond::exprs).chain(wanted.terms));
    let ruled = Vec::from_iter(
        game.moves
            .iter()
            .flat_map(|(_, rule)| &rule.clauses)
            .flat_map(Clause::exprs),
    );
    let mut moduli = Vec::from_iter(
        [moduli_of(&stated), moduli_of(&ruled)]
            .concat()
            .into_iter()
            .filter(|m| (2..=1000).contains(m)),
    );
    moduli.sort_unstable();
    moduli.dedup();
    let targets = game
        .moves
        .iter()
        .flat_map(|(_, rule)| rule.target.plain_states().into_iter().flatten().flatten());
    let is_plain = |expr: &&Expr| {
        !expr.has_name(&|name| !game.names().contains(&name)) && Linear::of(expr).is_none()
    };
    let reached = Vec::from_iter(targets.filter(is_plain).cloned());
    let features = terms::features(
        cloud,
        [
            terms::linear(cloud),
            terms::of_hypothesis(cloud, &stated),
            terms::of_powers(cloud, hypothesis),
            reached,
        ]
        .concat(),
    );
    let foreign = [(2, 1), (3, 9), (4, 9)]
        .into_iter()
        .filter(|(modulus, _)| !moduli.contains(modulus));
    let mut atoms = Atoms::new(
        cloud,
        &features,
        &Vec::from_iter(moduli.iter().map(|&m| (m, 0)).chain(foreign)),
    );
    hypothesis
        .iter()
        .flat_map(Cond::atoms)
        .for_each(|atom| atoms.offer(cloud, atom.clone()));
    if stated.iter().any(|expr| {
        expr.find(&|part| matches!(part, Expr::Call(Function::Golden, _)).then_some(()))
            .is_some()
    }) {
        cloud
            .here()
            .iter()
            .for_each(|name| atoms.offer(cloud, is_golden_multiple(name)));
    }
    let aims = Aims {
        features: &features,
        width: game.coordinates.len(),
        moduli: &moduli,
        wins,
        manner,
    };

    let (all, mut open, mut drafts) = (cloud.all(), cloud.all(), Vec::new());
    while !open.is_empty() {
        pace.tick(200_000)
            .ok()
            .filter(|()| drafts.len() < 2 * MAX_CASES)?;
        let worth = |covered: usize, aim: &Aim, cost: usize| {
            covered as f64 / (aims.cost(aim) + cost + CASE) as f64
        };
        let mut offers = Vec::from_iter(
            aims.best(&open)
                .into_iter()
                .map(|aim| (aims.winning(&aim), aim)),
        );
        offers.sort_by(|a, b| {
            worth(b.0.shared(&open), &b.1, 0).total_cmp(&worth(a.0.shared(&open), &a.1, 0))
        });
        offers.dedup_by_key(|(winning, _)| winning.and(&open));
        let (mut best, mut record) = (None, 0.0);
        for (tried, (winning, aim)) in offers.into_iter().enumerate() {
            let (on, off) = (open.and(&winning), open.without(&winning));
            if worth(on.count(), &aim, 0) <= record || (tried >= TRIED && best.is_some()) {
                break;
            }
            let target = aims.exprs(&aim);
            let more = [
                lowers(cloud, &target),
                Vec::from_iter(lands(cloud, hypothesis.last(), &target)),
            ]
            .concat();
            let found = conjunction(&atoms, &more, &on, &off, pace).map(|found| found.cond());
            for when in found.into_iter().chain(short_list(cloud, &on).map(Some)) {
                let applies = when
                    .as_ref()
                    .map_or(all.clone(), |when| cloud.holding(when));
                let own = worth(
                    applies.shared(&open),
                    &aim,
                    when.as_ref().map_or(0, cond_length),
                );
                if own > record {
                    (record, best) = (
                        own,
                        Some(Draft {
                            aim: aim.clone(),
                            when,
                            applies,
                            winning: winning.clone(),
                        }),
                    );
                }
            }
        }
        let best = best?;
        open = open.without(&best.applies);
        drafts.push(best);
    }
    let rough = merged(drafts, &all)
        .into_iter()
        .map(|Draft { aim, when, .. }| Case {
            when,
            to: aims.exprs(&aim),
            by: Vec::new(),
        });
    Polisher {
        game,
        side,
        cloud,
        wins,
        atoms: &atoms,
        pace,
    }
    .polished(rough.collect())
    .filter(|cases| cases.len() <= MAX_CASES)
}

/// That the target is losing. Where one test of its digits says that, no other condition may tell when a move wins.
fn lands(cloud: &Cloud, losing: Option<&Cond>, target: &[Vec<Expr>]) -> Option<Atom> {
    let (losing, [heap]) = (
        losing.filter(|cond| cond.atoms().len() == 1 && Digits::of_cond(cond).is_some())?,
        target,
    ) else {
        return None;
    };
    let cond = (heap.len() == 1).then(|| losing.substitute(&[&cloud.names[0]], heap))?;
    Some(Atom {
        mask: cloud.holding(&cond),
        cost: cond_length(&cond),
        cond,
    })
}

/// Drops the cases that later ones can stand in for, and joins those that make one move.
fn merged(mut drafts: Vec<Draft>, all: &Mask) -> Vec<Draft> {
    let works = |drafts: Vec<&Draft>| {
        let next = |open: Mask, draft: &Draft| {
            open.and(&draft.applies)
                .without(&draft.winning)
                .is_empty()
                .then(|| open.without(&draft.applies))
        };
        drafts
            .into_iter()
            .try_fold(all.clone(), next)
            .is_some_and(|open| open.is_empty())
    };
    for index in (0..drafts.len()).rev() {
        let others = |skipped: usize| {
            drafts
                .iter()
                .enumerate()
                .filter(move |(at, _)| *at != skipped)
                .map(|(_, draft)| draft)
        };
        if works(others(index).collect()) {
            drafts.remove(index);
        } else if let Some(twin) = drafts[..index]
            .iter()
            .rposition(|earlier| earlier.aim == drafts[index].aim)
            && let Some(when) = drafts[index].when.clone()
            && works(
                drafts[..=twin]
                    .iter()
                    .chain([&drafts[index]])
                    .chain(&drafts[twin + 1..])
                    .collect(),
            )
        {
            let later = drafts.remove(index);
            let earlier = &mut drafts[twin];
            (earlier.when, earlier.applies) = (
                any(earlier.when.take().into_iter().chain([when])),
                earlier.applies.or(&later.applies),
            );
        }
    }
    drafts
}
