//! **Induction with automata.** Let every move lower a measure, so that the game ends.
//!
//! *Outcomes*, where a move leaves one heap or none: a set L of positions is the set of losing ones if no move leads from L
//! into L, and every position outside L has a move into L. In misère play a position without a move is outside L, and
//! needs none. In partizan play each player has a set, and moves lead into the other's.
//!
//! *Nim-values:* a relation that gives each position exactly one value is G if no option has the position's value,
//! and each smaller value belongs to an option.
//!
//! Where the moves are not automatic, "no move" is shown for an upper bound on them, and "a move" for a lower bound.

use super::Theorem;
use crate::automata::{Bound, Scope, Space};
use crate::digits::Digits;
use crate::formula::{Automaton, Board, Formula, Meaning, Predicate, Remains, VALUE};
use crate::game::{Cond, Convention, Coordinate, Expr, HeapRules, Item, Op, Relation::*, Side};
use crate::limits::{Meter, Rejection, malformed, require};
use crate::models::automatic::Automatic;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AutomaticProof {
    pub digits: Digits,
    pub measure: Vec<Rank>,
    pub pattern: Hypothesis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Hypothesis {
    /// One set, or Left's and Right's.
    Losing(Vec<Automaton>),
    /// Reads the coordinates, then the value g. With `as_place`, g is written as a 1 and g zeros.
    Values { relation: Automaton, as_place: bool },
}

/// One of the numbers that make up a measure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Rank {
    /// A weight for every coordinate, then a constant.
    Weights(Vec<i32>),
    Expr(Expr),
}

impl Rank {
    /// `None` if the weights are not one for each coordinate and one more.
    pub fn expr(&self, coordinates: &[Coordinate]) -> Option<Expr> {
        let row = match self {
            Rank::Expr(expr) => return Some(expr.clone()),
            Rank::Weights(row) => row,
        };
        let (&constant, weights) = row
            .split_last()
            .filter(|(_, weights)| weights.len() == coordinates.len())?;
        let term = |(&weight, coordinate): (&i32, &Coordinate)| match weight {
            0 => None,
            1 => Some(Expr::name(&coordinate.name)),
            _ => Some(Expr::int(weight).op(Op::Mul, Expr::name(&coordinate.name))),
        };
        let terms = weights
            .iter()
            .zip(coordinates)
            .filter_map(term)
            .chain((constant != 0).then(|| Expr::int(constant)));
        Some(
            terms
                .reduce(|sum, term| sum.op(Op::Add, term))
                .unwrap_or(Expr::int(0)),
        )
    }
}

/// What is to be shown. The hypothesis holds if no formula of `failures` is true of any position.
pub struct Induction {
    /// The positions that each side loses or, with its value as one more number, each position.
    pub hypothesis: Vec<Rc<Predicate>>,
    pub failures: Vec<Formula>,
}

impl Theorem for AutomaticProof {
    type Model = Automatic;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Automatic, Rejection> {
        let (space, board) = (Space::new(self.digits, meter)?, Board::new(game, meter)?);
        let (positions, scope) = (
            space.predicate(&board.position, Bound::Exact)?,
            Scope::of(&game.names()),
        );
        let where_true = |formula: &Formula| {
            space.and(&space.formula(&scope, formula, Bound::Upper)?, &positions)
        };
        let induction = self.induction(&board)?;
        for failure in &induction.failures {
            if let Some(position) = space.least(&where_true(failure)?, game.coordinates.len())? {
                return Err(Rejection::Induction(position));
            }
        }
        if !where_true(&measure_fails(&board, &self.measure, meter)?)?.is_empty() {
            return Err(Rejection::Measure);
        }
        let exactly = |set| space.predicate(set, Bound::Exact);
        let (losing, values) = match self.pattern {
            Hypothesis::Losing(_) => (
                induction
                    .hypothesis
                    .iter()
                    .map(exactly)
                    .collect::<Result<_, _>>()?,
                None,
            ),
            Hypothesis::Values { as_place, .. } => {
                let zero = has_value(&induction.hypothesis[0], &game.here(), Expr::int(as_place));
                (
                    vec![where_true(&zero)?],
                    Some((exactly(&induction.hypothesis[0])?, as_place)),
                )
            }
        };
        Ok(Automatic {
            digits: self.digits,
            positions,
            losing,
            values,
        })
    }
}

impl AutomaticProof {
    pub fn induction(&self, board: &Board) -> Result<Induction, Rejection> {
        let game = board.game;
        match &self.pattern {
            Hypothesis::Losing(sets) => {
                let fits = sets.len() == game.sides().len() && !game.splits();
                require(
                    fits,
                    "outcomes need a set for each side, and moves to one heap",
                )?;
                let losing = |(side, set): (&Side, &Automaton)| {
                    on_positions(board, &format!("loses{side}"), &[], set)
                };
                Ok(of_outcomes(
                    board,
                    game.sides().iter().zip(sets).map(losing).collect(),
                ))
            }
            Hypothesis::Values { relation, as_place } => {
                require(
                    game.has_values() && !(*as_place && game.splits()),
                    "these are not the nim-values of this game",
                )?;
                Ok(of_values(
                    board,
                    on_positions(board, "value", &[VALUE], relation),
                    as_place.then_some(self.digits),
                ))
            }
        }
    }
}

/// The measure is a list of numbers from 0 up. Each heap that a move leaves has a smaller list, in dictionary order.
pub fn measure_fails(board: &Board, measure: &[Rank], meter: &Meter) -> Result<Formula, Rejection> {
    let (game, names) = (board.game, board.game.names());
    let ranks = measure
        .iter()
        .map(|rank| rank.expr(&game.coordinates))
        .collect::<Option<Vec<Expr>>>();
    let ranks = ranks.filter(|ranks| ranks.len() <= 4);
    let ranks = ranks.ok_or(malformed(
        "a measure has up to four rows, each a weight for every coordinate and a constant",
    ))?;
    // Each rank is written out for each target.
    let targets: u64 = game
        .moves
        .iter()
        .map(|(_, rule)| rule.target.to_string().len() as u64)
        .sum();
    meter.room(
        targets.saturating_mul(ranks.iter().map(|rank| rank.to_string().len() as u64).sum()),
        256,
    )?;
    let no_smaller = |heap: &Vec<Expr>| {
        ranks.iter().rfold(Formula::truth(true), |on_a_tie, rank| {
            let after = |relation| rank.substitute(&names, heap).is(relation, rank.clone());
            on_a_tie.and(after(Eq)).or(after(Gt))
        })
    };
    let rises = |heaps: &Remains| {
        board
            .are_positions(heaps)
            .and(Formula::Any(heaps.iter().map(no_smaller).collect()))
    };
    let negative = ranks
        .iter()
        .map(|rank| rank.clone().is(Lt, Expr::int(0)).into());
    Ok(Formula::Any(
        negative
            .chain(
                game.sides()
                    .iter()
                    .map(|&side| board.can_move(side, &rises)),
            )
            .collect(),
    ))
}

/// What an automaton accepts of the positions, each with `more` numbers after it.
fn on_positions(board: &Board, name: &str, more: &[&str], automaton: &Automaton) -> Rc<Predicate> {
    let names = [&board.game.names(), more].concat();
    let accepts = Predicate::new(
        format!("{name}Automaton"),
        &names,
        Meaning::Automaton(automaton.clone()),
    );
    let accepted = accepts.of(&Vec::from_iter(names.iter().copied().map(Expr::name)));
    Predicate::new(
        name,
        &names,
        Meaning::Formula(accepted.and(board.position.of(&board.game.here()))),
    )
}

/// The player to move loses what is left, which is one heap or none. `losing` are that player's losing positions.
pub fn is_lost(game: &HeapRules, losing: &Rc<Predicate>, heaps: &Remains) -> Formula {
    heaps.first().map_or(
        Formula::truth(game.convention.without_move().is_lost()),
        |heap| losing.of(heap),
    )
}

pub(super) fn of_outcomes(board: &Board, losing: Vec<Rc<Predicate>>) -> Induction {
    let (game, here) = (board.game, board.game.here());
    let fails = |&side: &Side| {
        let mut wins = board.can_move(side, &|heaps| {
            is_lost(game, &losing[game.after(side) as usize], heaps)
        });
        if game.convention == Convention::Misere {
            wins = wins.or(!board.can_move(side, &|heaps| board.are_positions(heaps)));
        }
        let wins =
            Predicate::new(format!("wins{side}"), &game.names(), Meaning::Formula(wins)).of(&here);
        let loses = losing[side as usize].of(&here);
        loses.clone().and(wins.clone()).or(!loses.or(wins))
    };
    Induction {
        failures: vec![Formula::Any(game.sides().iter().map(fails).collect())],
        hypothesis: losing,
    }
}

fn has_value(values: &Rc<Predicate>, heap: &[Expr], value: Expr) -> Formula {
    values.of(&[heap, &[value]].concat())
}

/// The values of the heaps have the XOR `total`. With `as_place` the value 0 is written as 1, and nothing is split.
pub fn has_total(values: &Rc<Predicate>, as_place: bool, heaps: &Remains, total: Expr) -> Formula {
    match heaps {
        [] => total.is(Eq, Expr::int(as_place)).into(),
        [heap] => has_value(values, heap, total),
        [heap, rest @ ..] => Formula::some(&format!("#first{}", rest.len()), |first| {
            has_value(values, heap, first.clone()).and(Formula::some(
                &format!("#rest{}", rest.len()),
                |others| {
                    has_total(values, as_place, rest, others.clone())
                        .and(first.op(Op::Xor, others).is(Eq, total))
                },
            ))
        }),
    }
}

/// With `places`, a value g is written as the worth of the place g in those digits. That keeps the order of values.
pub(super) fn of_values(board: &Board, values: Rc<Predicate>, places: Option<Digits>) -> Induction {
    let (here, names) = (
        board.game.here(),
        [&board.game.names()[..], &[VALUE]].concat(),
    );
    let is_own = |value: &Expr| has_value(&values, &here, value.clone());
    let is_value = |value: &Expr| match places {
        None => Formula::truth(true),
        Some(Digits::Zeckendorf) => Cond::In(value.clone(), vec![Item::Fibonacci]).into(),
        Some(Digits::Base(base)) => {
            Cond::In(value.clone(), vec![Item::Powers(Expr::int(base))]).into()
        }
    };
    let reached = board.can_move(Side::Left, &|heaps| {
        has_total(&values, places.is_some(), heaps, Expr::name(VALUE))
    });
    let options = Predicate::new("option", &names, Meaning::Formula(reached));
    let is_option = |value: &Expr| has_value(&options, &here, value.clone());

    let doubled = |g: Expr| Formula::some("#other", |other| is_own(&other).and(other.is(Ne, g)));
    let not_one = (!Formula::some("#own", |g| is_own(&g))).or(Formula::some("#own", |g| {
        is_own(&g).and((!is_value(&g)).or(doubled(g)))
    }));
    let missed = |g: Expr| {
        Formula::some("#other", |other| {
            is_value(&other)
                .and(!is_option(&other))
                .and(other.is(Lt, g))
        })
    };
    let not_mex = Formula::some("#own", |g| is_own(&g).and(is_option(&g).or(missed(g))));
    Induction {
        failures: vec![not_one, not_mex],
        hypothesis: vec![values],
    }
}
