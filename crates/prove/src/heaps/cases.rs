//! A formula for each case of a family's parameters: guessed from sample games, until the checker finds no game that fails.

use super::task::{Fit, Restates, Strategy, Task};
use crate::family::cases::{Casework, small};
use crate::family::cover::Candidate;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::theorems::cases::Ground;
use lastmove_check::theorems::pair::PairProof;
use lastmove_check::theorems::range::Ends;
use lastmove_check::{
    Board, Bound, Claim, Cond, Digits, Expr, HeapTheorem, Hints, Item, Regimes, Rejection,
    Relation, Subject,
};
use lastmove_rules::heaps::HeapGame;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// So many games that refute a guess are learnt from.
const MAX_LESSONS: usize = 12;
/// So many more periods are checked, if the moves settle later than the tables show.
const SPARE_ROUNDS: u8 = 3;

struct ByCases<'g> {
    game: &'g HeapGame,
    searches: BTreeMap<Subject, Casework<'g>>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(ByCases {
        game,
        searches: BTreeMap::new(),
    })
}

impl Strategy for ByCases<'_> {
    fn fit(&self, _: Subject) -> Fit {
        match self.game.normal.is_family() && self.game.width() <= 4 {
            true => Fit::Possible,
            false => Fit::Declined("it is not one heap with up to three parameters"),
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let game = self.game;
        let cover = match self.searches.entry(task.of) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Casework::new(
                game,
                task.of,
                &least(game, pace)?,
                known(game, false),
            )),
        };
        let found = verified(task, cover, pace).or_else(|error| match known(game, true) {
            pair if pair.len() == 2 && game.width() == 2 && pace.check().is_ok() => verified(
                task,
                &mut Casework::new(game, task.of, &least(game, pace)?, pair),
                pace,
            ),
            _ => Err(error),
        });
        found.map_err(|error| error.after("No pattern proved"))
    }
}

/// The parameters of the least position.
fn least(game: &HeapGame, pace: &Pace) -> Result<Vec<i64>> {
    let least = pace.in_space(Digits::Base(2), |space| {
        space.least(
            &space.predicate(
                &Board::new(&game.normal, space.meter)?.position,
                Bound::Exact,
            )?,
            game.width(),
        )
    })?;
    let least = least.and_then(|position| position[1..].iter().map(small).collect());
    least.ok_or(Error::undecided(
        "the family has no small games to learn from",
    ))
}

/// The theorems that are made for these rules. With one parameter, two amounts often have a simpler formula than theirs,
/// so that is offered only as a last resort.
fn known(game: &HeapGame, last_resort: bool) -> Vec<Candidate> {
    let amounts = game
        .normal
        .moves
        .iter()
        .map(|(_, rule)| Some(rule.amounts(game.heap())?.0));
    let Some(items) = amounts.collect::<Option<Vec<_>>>().map(|all| all.concat()) else {
        return Vec::new();
    };
    let mentions_heap = |expr: &Expr| expr.mentions(game.heap());
    let has_bounds = game
        .normal
        .domain
        .iter()
        .flat_map(|cond| cond.exprs())
        .any(mentions_heap);
    if game.normal.partizan || has_bounds || items.iter().flat_map(Item::exprs).any(mentions_heap) {
        return Vec::new();
    }
    let ordered = |a: &Expr, b: &Expr, ground| {
        Candidate::Known(
            Cond::And(vec![
                a.clone().is(Relation::Ge, Expr::int(1)),
                a.clone().is(Relation::Le, b.clone()),
            ]),
            ground,
        )
    };
    let range = |a: &Expr, b: &Expr| {
        ordered(
            a,
            b,
            Ground::Range(Ends {
                least: a.clone(),
                most: b.clone(),
            }),
        )
    };
    let pair = |a: &Expr, b: &Expr| {
        ordered(
            a,
            b,
            Ground::Pair(PairProof {
                smaller: a.clone(),
                larger: b.clone(),
            }),
        )
    };
    match &items[..] {
        [Item::Value(only)] => vec![range(only, only)],
        [Item::Range(least, Some(most))] => vec![range(least, most)],
        [Item::Value(a), Item::Value(b)] if last_resort || game.width() > 2 => {
            vec![pair(b, a), pair(a, b)]
        }
        _ => Vec::new(),
    }
}

fn verified(task: &Task, cover: &mut Casework, pace: &Pace) -> Result<HeapTheorem> {
    let (mut with_strategy, mut spare) = (true, 0);
    for _ in 0..MAX_LESSONS {
        let mut proof = cover.cases(with_strategy, pace)?;
        let mut is_periodic = false;
        for case in &mut proof.cases {
            match &mut case.by {
                Ground::Linear(own) => own.period.iter_mut().for_each(|period| {
                    (period.rounds, is_periodic) = (period.rounds.saturating_add(spare), true);
                }),
                Ground::Range(_) | Ground::Pair(_) => is_periodic = true,
            }
        }
        task.leave_to_automata(is_periodic)?;
        let certificate = task.certificate(Claim::Described { of: task.of }, Hints::Cases(proof));
        match pace.checking(false, |limits| HeapTheorem::check(certificate, limits)) {
            Ok(theorem) => return Ok(theorem),
            Err(Rejection::Induction(position)) if cover.learn(&position[1..]) => {}
            Err(Rejection::Induction(_)) if spare == 0 => spare = SPARE_ROUNDS,
            Err(Rejection::Induction(_)) if with_strategy => with_strategy = false,
            Err(_) => break,
        }
    }
    pace.check().and(Err(Error::undecided(
        "the formulas that fit the small games are not accepted by the checker",
    )))
}

/// The same theorem with a formula for each case, if one is found.
pub fn with_formulas(game: &HeapGame, of: Subject, pace: &Pace) -> Option<HeapTheorem> {
    strategy(game)
        .attempt(
            &Task {
                game,
                of,
                keep_table: true,
                digits: None,
            },
            pace,
        )
        .ok()
}

impl Restates for Regimes {
    /// The outcomes have a shorter formula than the nim-values give them, so they get a theorem of their own.
    fn restate(
        &self,
        _: &HeapGame,
        _: &HeapTheorem,
        _: Subject,
        _: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        Ok(None)
    }

    fn own_claim(&self, of: Subject) -> Option<Claim> {
        Some(Claim::Described { of })
    }
}
