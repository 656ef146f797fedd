//! A formula for each case of a family's parameters: guessed from sample games, until the checker finds no game that fails.
//!
//! A case may also be left to a theorem that is made for its rules: that for a range of amounts, or that for two amounts.

use super::task::{Fit, Restates, Strategy, Task};
use crate::family::cases::{CaseSearch, small};
use crate::family::cover::Candidate;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::theorems::cases::Ground;
use lastmove_check::theorems::pair::PairProof;
use lastmove_check::theorems::range::Ends;
use lastmove_check::{
    Bound, CaseLaws, Claim, Cond, Digits, Expr, GameFormulas, HeapTheorem, Hints, Item, Rejection,
    Relation, Subject,
};
use lastmove_rules::heaps::HeapGame;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// So many guesses are put to the checker. A family without such formulas would give a new counter-example each time.
const MAX_GUESSES: usize = 12;
/// So many more periods are checked, if the moves settle later than the tables show.
const SPARE_ROUNDS: u8 = 3;
/// The heap and three parameters. The sample games multiply with each parameter.
const MAX_WIDTH: usize = 4;

struct ByCases<'g> {
    game: &'g HeapGame,
    searches: BTreeMap<Subject, CaseSearch<'g>>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    Box::new(ByCases {
        game,
        searches: BTreeMap::new(),
    })
}

impl Strategy for ByCases<'_> {
    fn fit(&self, _: Subject) -> Fit {
        if self.game.normal.is_family() && self.game.width() <= MAX_WIDTH {
            Fit::Possible
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let game = self.game;
        let search = match self.searches.entry(task.of) {
            Entry::Occupied(begun) => begun.into_mut(),
            Entry::Vacant(place) => {
                let least = least_parameters(game, pace)?;
                place.insert(CaseSearch::new(game, task.of, &least, known_theorems(game)))
            }
        };
        guess_and_verify(task, search, pace)
            .or_else(|error| by_pair_theorem(task, error, pace))
            .map_err(|error| error.after("No pattern proved"))
    }
}

/// The last resort for two amounts with one parameter, which often have a simpler formula than the theorem for a pair gives.
/// For any other game, or without time, it gives back the error of the first attempt.
fn by_pair_theorem(task: &Task, error: Error, pace: &Pace) -> Result<HeapTheorem> {
    let game = task.game;
    match &fixed_amounts(game)[..] {
        [Item::Value(a), Item::Value(b)] if game.width() == 2 && pace.check().is_ok() => {
            let least = least_parameters(game, pace)?;
            let mut search = CaseSearch::new(game, task.of, &least, pair_in_each_order(a, b));
            guess_and_verify(task, &mut search, pace)
        }
        _ => Err(error),
    }
}

/// The parameters of the least position.
fn least_parameters(game: &HeapGame, pace: &Pace) -> Result<Vec<i64>> {
    let least = pace.in_space(Digits::Base(2), |space| {
        let board = GameFormulas::new(&game.normal, space.meter)?;
        let positions = space.predicate(&board.position, Bound::Exact)?;
        space.least(&positions, game.width())
    })?;
    let parameters = least.and_then(|position| position[1..].iter().map(small).collect());
    parameters.ok_or(Error::undecided(
        "the family has no small games to learn from",
    ))
}

/// The amounts of an impartial subtraction game in which neither they nor the `where` depend on the heap. Empty for any other.
pub fn fixed_amounts(game: &HeapGame) -> Vec<Item> {
    let mut amounts = Vec::new();
    for (_, rule) in &game.normal.moves {
        let Some((items, _)) = rule.amounts(game.heap()) else {
            return Vec::new();
        };
        amounts.extend(items.iter().cloned());
    }
    let in_domain = game.normal.domain.iter().flat_map(|cond| cond.exprs());
    let in_amounts = amounts.iter().flat_map(Item::exprs);
    if game.normal.partizan
        || in_domain
            .chain(in_amounts)
            .any(|expr| expr.mentions(game.heap()))
    {
        return Vec::new();
    }
    amounts
}

/// The theorems that are made for these rules, and are offered from the start.
fn known_theorems(game: &HeapGame) -> Vec<Candidate> {
    match &fixed_amounts(game)[..] {
        [Item::Value(only)] => vec![range_theorem(only, only)],
        [Item::Range(least, Some(most))] => vec![range_theorem(least, most)],
        [Item::Value(a), Item::Value(b)] if game.width() > 2 => pair_in_each_order(a, b),
        _ => Vec::new(),
    }
}

/// The condition 1 ≤ `smaller` ≤ `larger`.
fn in_order(smaller: &Expr, larger: &Expr) -> Cond {
    Cond::And(vec![
        smaller.clone().is(Relation::Ge, Expr::int(1)),
        smaller.clone().is(Relation::Le, larger.clone()),
    ])
}

/// The theorem for a range of amounts, for the parameters that make it one.
fn range_theorem(least: &Expr, most: &Expr) -> Candidate {
    let ends = Ends {
        least: least.clone(),
        most: most.clone(),
    };
    Candidate::Known(in_order(least, most), Box::new(Ground::Range(ends)))
}

/// The theorem for two amounts, once for each of them as the smaller.
fn pair_in_each_order(a: &Expr, b: &Expr) -> Vec<Candidate> {
    let pair_theorem = |smaller: &Expr, larger: &Expr| {
        let pair = PairProof {
            smaller: smaller.clone(),
            larger: larger.clone(),
        };
        Candidate::Known(in_order(smaller, larger), Box::new(Ground::Pair(pair)))
    };
    vec![pair_theorem(b, a), pair_theorem(a, b)]
}

/// Puts guesses to the checker. After a failure it learns from the game that failed, or else has more periods checked, or else
/// does without a strategy.
fn guess_and_verify(task: &Task, search: &mut CaseSearch, pace: &Pace) -> Result<HeapTheorem> {
    let mut with_strategy = true;
    let mut spare_rounds = 0;
    for _ in 0..MAX_GUESSES {
        let mut proof = search.cases(with_strategy, pace)?;
        let mut is_periodic = false;
        for case in &mut proof.cases {
            let Ground::Linear(linear) = &mut case.by else {
                is_periodic = true;
                continue;
            };
            if let Some(period) = &mut linear.period {
                period.rounds = period.rounds.saturating_add(spare_rounds);
                is_periodic = true;
            }
        }
        task.leave_to_automata(is_periodic)?;
        let certificate = task.certificate(Claim::Described { of: task.of }, Hints::Cases(proof));
        match pace.checking(false, |limits| HeapTheorem::check(certificate, limits)) {
            Ok(theorem) => return Ok(theorem),
            Err(Rejection::Induction(position)) if search.learn(&position[1..]) => {}
            Err(Rejection::Induction(_)) if spare_rounds == 0 => spare_rounds = SPARE_ROUNDS,
            Err(Rejection::Induction(_)) if with_strategy => with_strategy = false,
            Err(_) => break,
        }
    }
    pace.check()?;
    Err(Error::undecided(
        "the formulas that fit the small games are not accepted by the checker",
    ))
}

/// A theorem about the game with a formula for each case, if one is found.
pub fn with_formulas(game: &HeapGame, of: Subject, pace: &Pace) -> Option<HeapTheorem> {
    let task = Task {
        game,
        of,
        keep_table: true,
        digits: None,
        is_for_claim: false,
    };
    strategy(game).attempt(&task, pace).ok()
}

/// Nothing is restated: the outcomes have a shorter formula than the nim-values give them, so they get a theorem of their own.
impl Restates for CaseLaws {
    fn own_claim(&self, of: Subject) -> Option<Claim> {
        Some(Claim::Described { of })
    }
}
