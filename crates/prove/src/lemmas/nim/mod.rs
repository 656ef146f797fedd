//! Looks for the heaps of a Nim in disguise. [`readings`] offers some, and the checker's premises sort them out.

mod lowerings;
mod readings;
pub mod strategy;

use super::{LemmaSearch, metered};
use lastmove_base::pace::Pace;
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::nim::local::LocalGame;
use lastmove_check::lemmas::nim::{Counted, MAX_WIDTH, NimProof, Premises};
use lastmove_check::theorems::folds::{Descent, End};
use lastmove_check::{
    Clause, Cond, Convention, Expr, Fold, List, ListClause, ListMove, ListRules, Op, Rejection,
    Relation, Verified,
};

/// What the checker may spend on one premise, so that a bad candidate leaves time for the next.
const STEPS_PER_PREMISE: u64 = 20_000_000;

/// Whether the checker accepts a premise for this reading of the game.
fn meets(
    local: &LocalGame,
    pace: &Pace,
    premise: impl FnOnce(&Premises) -> Result<(), Rejection>,
) -> bool {
    metered(STEPS_PER_PREMISE, pace, |meter| {
        premise(&Premises::new(local, meter)?)
    })
    .is_some()
}

/// The names of a rule's `for`s.
pub(super) fn loop_names(rule: &ListMove) -> Vec<&str> {
    let names = rule.clauses.iter().filter_map(|clause| match clause {
        ListClause::Plain(Clause::For(name, _)) => Some(name.as_str()),
        _ => None,
    });
    names.collect()
}

/// What every move may lower, the plainest first. Each comes with the facts about lists that it needs.
fn descents(game: &ListRules) -> Vec<(Vec<Cond>, Descent)> {
    let by_terms = |terms: Vec<Expr>| Descent {
        terms,
        then_row: None,
    };
    let total = |terms: Vec<Expr>| {
        by_terms(Vec::from_iter(
            terms.into_iter().reduce(|sum, term| sum.op(Op::Add, term)),
        ))
    };
    let numbers = game.here().split_off(1);
    let weighted = |numbers: Vec<Expr>| {
        let terms = (0..).zip(numbers).skip(1).map(|(weight, name)| {
            if weight == 1 {
                name
            } else {
                Expr::int(weight).op(Op::Mul, name)
            }
        });
        total(terms.collect())
    };
    let list = &game.coordinates[0].name;
    if list.starts_with('#') {
        let backwards = Vec::from_iter(numbers.iter().rev().cloned());
        let descents = [
            total(numbers.clone()),
            weighted(numbers.clone()),
            weighted(backwards.clone()),
            by_terms(numbers),
            by_terms(backwards),
        ];
        return descents
            .into_iter()
            .map(|descent| (Vec::new(), descent))
            .collect();
    }
    let sum = Fold::Sum.of(List::name(list));
    let length = Fold::Len.of(List::name(list));
    let is_natural = vec![sum.clone().is(Relation::Ge, Expr::int(0))];
    let mut descents = vec![(is_natural.clone(), by_terms(vec![sum.clone()]))];
    descents.extend([End::Back, End::Front].map(|end| {
        (
            Vec::new(),
            Descent {
                terms: Vec::new(),
                then_row: Some(end),
            },
        )
    }));
    descents.push((is_natural, total(vec![sum, length])));
    descents
}

impl LemmaSearch<'_> {
    /// A theorem that reads the game as Nim, with heaps of a kind that `is_wanted`, or as Moore's Nim.
    pub fn nim(
        &self,
        is_wanted: &dyn Fn(&Counted, usize) -> bool,
        pace: &Pace,
    ) -> Option<Verified> {
        if self.normal.partizan || !self.normal.open.is_empty() {
            return None;
        }
        for reading in readings::all(self) {
            let plain = reading.with_plain_sizes(self);
            let widths = if self.normal.convention == Convention::Normal {
                1..=MAX_WIDTH
            } else {
                1..=1
            };
            if let Some(theorem) = widths
                .filter(|&width| is_wanted(&plain, width))
                .find_map(|width| self.read_as(&plain, width, pace))
            {
                return Some(theorem);
            }
            if is_wanted(&plain, 1)
                && let Some(valued) = reading
                    .with_nim_values(self, pace)
                    .filter(|valued| *valued != plain && is_wanted(valued, 1))
                && let Some(theorem) = self.read_as(&valued, 1, pace)
            {
                return Some(theorem);
            }
        }
        None
    }

    /// The theorem for these counted heaps, of which a move changes up to `width`.
    fn read_as(&self, counted: &Counted, width: usize, pace: &Pace) -> Option<Verified> {
        let local = metered(STEPS_PER_PREMISE, pace, |meter| {
            LocalGame::new(&self.normal, counted, width, meter)
        })?;
        if !local
            .rules
            .moves
            .iter()
            .all(|rule| meets(&local, pace, |premises| premises.require_change(rule)))
        {
            return None;
        }
        let lowerings = lowerings::find(&local, pace)?;
        let climbs = if self.normal.convention == Convention::Misere {
            lowerings::climbs(&local, pace)?
        } else {
            Vec::new()
        };
        let (facts, descent) = descents(&local.rules)
            .into_iter()
            .find(|(facts, descent)| {
                metered(STEPS_PER_PREMISE, pace, |meter| {
                    local.require_end(facts, descent, meter)
                })
                .is_some()
            })?;
        self.certify(
            LemmaProof::Nim(NimProof {
                counted: counted.clone(),
                width,
                facts,
                descent,
                lowerings,
                climbs,
            }),
            pace,
        )
    }
}
