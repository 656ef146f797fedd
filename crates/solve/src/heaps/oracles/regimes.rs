//! Answers from a formula for each case of the parameters, whatever the number of moves.
//!
//! Such a formula compares linear forms, and takes small remainders. So between the heaps at which a comparison turns, it
//! repeats with a short period, and a long range of options need be tried only near those heaps and near its ends.

use super::oracle::{Answers, Collector, Goal, Oracle, scan_options, unknown_to_theorem};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::int::{floor_div, modulo};
use lastmove_check::models::law::{Doctrine, Law, REMAINDER};
use lastmove_check::{
    Cond, Convention, Expr, HeapTheorem, Int, Model, Nimber, Op, Outcome, Regimes, Relation, Side,
    value,
};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::{Each, Moves, Sink};
use lastmove_rules::number::{Flow, Halt};
use lastmove_syntax::position::{Part, State};
use std::collections::BTreeSet;
use std::sync::Arc;

/// So many options are tried on each side of a turn, for each unit of the formula's largest modulus.
const NEAR: u32 = 4;
/// A move takes no more periods than this.
const MAX_PERIODS: u8 = 34;

struct Formulas<'g> {
    game: &'g HeapGame,
    model: Arc<Regimes>,
}

impl Answers for Regimes {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        Ok(Box::new(Formulas { game, model: self }))
    }
}

/// Gathers the options that are worth trying.
struct Near {
    turns: Vec<Int>,
    width: u32,
    heaps: BTreeSet<Int>,
}

impl Sink<Int> for Near {
    fn one(&mut self, heaps: &[Int], _: &Int) -> Flow {
        self.heaps.insert(heaps[0].clone());
        Ok(())
    }

    fn many(&mut self, first: &[Int], step: &[Int], count: &Int) -> Flow {
        let turns = self
            .turns
            .iter()
            .filter(|_| !step[0].is_zero())
            .map(|turn| (turn - &first[0]) / &step[0]);
        for middle in turns.chain([Int::ZERO, count.clone()]) {
            let (mut index, end) = (
                (&middle - self.width).max(Int::ZERO),
                (middle + self.width).min(count.clone()),
            );
            while index < end {
                self.heaps.insert(&first[0] + &index * &step[0]);
                index += 1;
            }
        }
        Ok(())
    }
}

/// The conditions that decide whether a heap meets the goal.
fn conditions(law: &Law, goal: &Goal) -> Vec<Cond> {
    let wanted = Expr::Int(if let Goal::Value(value) = goal {
        value.0.clone()
    } else {
        Int::ZERO
    });
    match &law.doctrine {
        Doctrine::Losing(conds) => conds.clone(),
        Doctrine::Values(pieces) => {
            // A quotient keeps the value until it reaches the next.
            let ends = [wanted.clone(), wanted.op(Op::Add, Expr::int(1))];
            let equal = pieces.iter().flat_map(|piece| {
                ends.clone()
                    .map(|end| piece.is.clone().is(Relation::Eq, end))
            });
            pieces
                .iter()
                .filter_map(|piece| piece.when.clone())
                .chain(equal)
                .collect()
        }
    }
}

impl Formulas<'_> {
    /// About where two expressions meet, as the heap and its remainder grow together.
    fn turn(&self, state: &[Int], a: &Expr, b: &Expr) -> Option<Int> {
        let (gap, far) = (
            a.clone().op(Op::Sub, b.clone()),
            (state.iter().sum::<Int>() + 1u8).pow(3) << 64,
        );
        let at = |place: &Int| {
            let lookup = |expr: &Expr| {
                let Expr::Name(name) = expr else { return None };
                let at = self
                    .model
                    .names
                    .iter()
                    .position(|own| own == name)
                    .filter(|&at| at > 0 && name != REMAINDER);
                Some(at.map_or(place, |at| &state[at]).clone())
            };
            value::evaluate(&gap, &lookup).ok()
        };
        let (start, end) = (at(&Int::ZERO)?, at(&far)?);
        (start != end).then(|| {
            floor_div(
                &(-&start * far * (&end - &start).signum()),
                &((&end - &start) * (end - start).signum()),
            )
        })
    }

    /// The largest options first. Each stretch of options that meet the goal has its largest one among them.
    fn candidates(
        &self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Vec<State>> {
        let (law, _) = self.model.law_at(state).ok_or_else(unknown_to_theorem)?;
        let (mut turns, mut modulus) = (BTreeSet::from([Int::ZERO]), 1);
        for cond in conditions(law, goal) {
            modulus = cond
                .divisors()
                .iter()
                .filter_map(|own| u8::try_from(own.constant()?).ok())
                .fold(modulus, u8::max);
            for exprs in cond.atoms().into_iter().map(Cond::exprs) {
                let pairs = exprs
                    .iter()
                    .skip(1)
                    .flat_map(|other| [(exprs[0], *other), (exprs[1], *other)]);
                turns.extend(pairs.filter_map(|(a, b)| self.turn(state, a, b)));
            }
        }
        let names = Vec::from_iter(self.model.names.iter().map(String::as_str));
        let numbers = Vec::from_iter(state.iter().cloned().map(Expr::Int));
        let period = law
            .period
            .as_ref()
            .and_then(|own| value::evaluate(&own.substitute(&names, &numbers), &|_| None).ok());
        if let Some(period) = period {
            let top = &state[0] - modulo(&state[0], &period);
            let starts = Vec::from_iter((0..=MAX_PERIODS).map(|back| &top - &period * back));
            turns.extend(
                turns
                    .clone()
                    .iter()
                    .flat_map(|turn| starts.iter().map(move |start| start + turn)),
            );
        }
        let mut near = Near {
            turns: turns.into_iter().collect(),
            width: NEAR * u32::from(modulus),
            heaps: BTreeSet::new(),
        };
        let mut moves = Moves::<Int>::new(self.game);
        moves
            .generate(state, side, pace, &mut near)
            .map_err(|halt| moves.explain(halt, self.game, state, pace))?;
        let option =
            |heap: Int| State::from_iter([heap].into_iter().chain(state[1..].iter().cloned()));
        let meets = |option: &State| match goal {
            Goal::Lost => {
                self.model.outcome(option, self.game.normal.after(side)) == Some(Outcome::Lost)
            }
            Goal::Value(value) => self.model.value(option).as_ref() == Some(value),
        };
        Ok(near
            .heaps
            .into_iter()
            .rev()
            .map(option)
            .filter(meets)
            .collect())
    }
}

impl Evidence for Formulas<'_> {}

impl Oracle for Formulas<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], _: &Pace) -> Result<Nimber> {
        self.model.value(state).ok_or_else(unknown_to_theorem)
    }

    fn outcome(&mut self, state: &[Int], side: Side, _: &Pace) -> Result<Outcome> {
        self.model
            .outcome(state, side)
            .ok_or_else(unknown_to_theorem)
    }

    fn options(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<()> {
        if self
            .candidates(state, side, goal, pace)?
            .into_iter()
            .all(|option| receive(vec![Part::one(option)]))
        {
            scan_options(self, state, side, goal, pace, receive)?;
        }
        Ok(())
    }

    fn least_option(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let (law, remainder) = self.model.law_at(state).ok_or_else(unknown_to_theorem)?;
        let Some(advice) = law.strategy.get(side as usize) else {
            return Ok(self
                .candidates(state, side, goal, pace)?
                .into_iter()
                .next()
                .map(|option| vec![Part::one(option)]));
        };
        // A strategy is asked where the mover wins. In misère play that may be for having no move.
        let has_move = || {
            Moves::<Int>::new(self.game).generate(
                state,
                side,
                pace,
                &mut Each(pace, |_: &[Int], _: &Int| Err(Halt::Done)),
            )
        };
        if self.game.normal.convention == Convention::Misere && has_move() == Ok(false) {
            return Ok(None);
        }
        let heap = &state[0]
            - self
                .model
                .evaluate(advice, state, &remainder)
                .ok_or_else(unknown_to_theorem)?;
        Ok(Some(vec![Part::one(
            [heap]
                .into_iter()
                .chain(state[1..].iter().cloned())
                .collect(),
        )]))
    }
}
