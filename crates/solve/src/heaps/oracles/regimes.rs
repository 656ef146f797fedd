//! Answers from a formula for each case of the parameters, whatever the number of moves.
//!
//! Such a formula compares linear forms, and takes small remainders. So between the heaps at which a comparison turns, it
//! repeats with a short period, and a long range of options need be tried only near those heaps and near its ends.
//! Those heaps are called *turns* here. A position is a heap, followed by the values of the parameters.

use super::oracle::{Answers, Collector, Goal, Oracle, scan_options, unknown_to_theorem};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::int::{floor_div, modulo};
use lastmove_check::models::law::{Law, LawFormula, REMAINDER};
use lastmove_check::{
    CaseLaws, Cond, Convention, Expr, HeapTheorem, Int, Model, Nimber, Op, Outcome, Relation, Side,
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

struct RegimesOracle<'g> {
    game: &'g HeapGame,
    model: Arc<CaseLaws>,
}

impl Answers for CaseLaws {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        Ok(Box::new(RegimesOracle { game, model: self }))
    }
}

/// Gathers the options that are worth trying: each single one, and of a progression those near a turn or an end.
struct NearTurns {
    turns: Vec<Int>,
    /// How many options are taken on each side.
    width: u32,
    heaps: BTreeSet<Int>,
}

impl Sink<Int> for NearTurns {
    fn one(&mut self, heaps: &[Int], _: &Int) -> Flow {
        self.heaps.insert(heaps[0].clone());
        Ok(())
    }

    fn many(&mut self, first: &[Int], step: &[Int], count: &Int) -> Flow {
        let first = &first[0];
        let step = &step[0];
        // A progression that stands still passes no turn.
        let turns = if step.is_zero() { &[] } else { &self.turns[..] };
        let turn_indices = turns.iter().map(|turn| (turn - first) / step);
        for middle in turn_indices.chain([Int::ZERO, count.clone()]) {
            let mut index = (&middle - self.width).max(Int::ZERO);
            let end = (middle + self.width).min(count.clone());
            while index < end {
                self.heaps.insert(first + &index * step);
                index += 1;
            }
        }
        Ok(())
    }
}

/// The conditions that decide whether a heap meets the goal.
fn conditions(law: &Law, goal: &Goal) -> Vec<Cond> {
    let pieces = match &law.doctrine {
        LawFormula::Losing(conds) => return conds.clone(),
        LawFormula::Values(pieces) => pieces,
    };
    let wanted = Expr::Int(goal.value_or(&Int::ZERO).clone());
    // A quotient keeps the value until it reaches the next.
    let next = wanted.clone().op(Op::Add, Expr::int(1));
    let mut conds = Vec::from_iter(pieces.iter().filter_map(|piece| piece.when.clone()));
    for piece in pieces {
        conds.push(piece.is.clone().is(Relation::Eq, wanted.clone()));
        conds.push(piece.is.clone().is(Relation::Eq, next.clone()));
    }
    conds
}

/// The largest constant that the conditions divide by, of those that fit a byte. It is at least 1.
fn largest_modulus(conds: &[Cond]) -> u8 {
    conds
        .iter()
        .flat_map(Cond::divisors)
        .filter_map(|divisor| u8::try_from(divisor.constant()?).ok())
        .fold(1, u8::max)
}

/// The position that has another heap and the same parameters.
fn with_heap(state: &[Int], heap: Int) -> State {
    let parameters = state[1..].iter().cloned();
    [heap].into_iter().chain(parameters).collect()
}

impl RegimesOracle<'_> {
    /// The value of an expression with the parameters of `state`, where both the heap and its remainder are `heap`.
    fn evaluate_at(&self, expr: &Expr, state: &[Int], heap: &Int) -> Option<Int> {
        let lookup = |leaf: &Expr| {
            let Expr::Name(name) = leaf else { return None };
            match self.model.names.iter().position(|known| known == name) {
                Some(index) if index > 0 && name != REMAINDER => Some(state[index].clone()),
                _ => Some(heap.clone()),
            }
        };
        value::evaluate(expr, &lookup).ok()
    }

    /// About where two expressions meet, as the heap and its remainder grow together.
    fn turn(&self, state: &[Int], left: &Expr, right: &Expr) -> Option<Int> {
        // Their gap is taken to be linear. It is measured so far out that rounding hardly changes its slope.
        let gap = left.clone().op(Op::Sub, right.clone());
        let far = (state.iter().sum::<Int>() + 1u8).pow(3) << 64;
        let at_zero = self.evaluate_at(&gap, state, &Int::ZERO)?;
        let rise = self.evaluate_at(&gap, state, &far)? - &at_zero;
        if rise.is_zero() {
            return None;
        }
        let sign = rise.signum();
        Some(floor_div(&(-at_zero * far * &sign), &(rise * sign)))
    }

    /// The heap 0, and the heaps at which a comparison in the conditions turns.
    fn turns(&self, conds: &[Cond], state: &[Int]) -> BTreeSet<Int> {
        let mut turns = BTreeSet::from([Int::ZERO]);
        for atom in conds.iter().flat_map(Cond::atoms) {
            let exprs = atom.exprs();
            for other in exprs.iter().skip(1) {
                turns.extend(self.turn(state, exprs[0], other));
                turns.extend(self.turn(state, exprs[1], other));
            }
        }
        turns
    }

    /// The length of a law's period, if it has one, for the parameters of `state`.
    fn period_at(&self, law: &Law, state: &[Int]) -> Option<Int> {
        let names = Vec::from_iter(self.model.names.iter().map(String::as_str));
        let numbers = Vec::from_iter(state.iter().cloned().map(Expr::Int));
        let period = law.period.as_ref()?.substitute(&names, &numbers);
        value::evaluate(&period, &|_| None).ok()
    }

    /// The heaps that a move leaves near a turn, or near an end of a range of options.
    fn heaps_worth_trying(
        &self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<BTreeSet<Int>> {
        let (law, _) = self.model.law_at(state).ok_or_else(unknown_to_theorem)?;
        let conds = conditions(law, goal);
        let mut turns = self.turns(&conds, state);
        if let Some(period) = self.period_at(law, state) {
            // A turn of the remainder comes again in each period that a move can reach.
            let latest_start = &state[0] - modulo(&state[0], &period);
            let remainders = turns.clone();
            for periods_back in 0..=MAX_PERIODS {
                let start = &latest_start - &period * periods_back;
                turns.extend(remainders.iter().map(|remainder| &start + remainder));
            }
        }
        let mut near = NearTurns {
            turns: turns.into_iter().collect(),
            width: NEAR * u32::from(largest_modulus(&conds)),
            heaps: BTreeSet::new(),
        };
        let mut moves = Moves::<Int>::new(self.game);
        moves
            .generate(state, side, pace, &mut near)
            .map_err(|halt| moves.explain(halt, self.game, state, pace))?;
        Ok(near.heaps)
    }

    /// Options that meet the goal, the largest first. Each stretch of such options has its largest one among them.
    fn candidates(
        &self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Vec<State>> {
        let heaps = self.heaps_worth_trying(state, side, goal, pace)?;
        let meets_goal = |option: &State| match goal {
            Goal::Lost => {
                self.model.outcome(option, self.game.normal.after(side)) == Some(Outcome::Lost)
            }
            Goal::Value(value) => self.model.value(option).as_ref() == Some(value),
        };
        let options = heaps.into_iter().rev().map(|heap| with_heap(state, heap));
        Ok(options.filter(meets_goal).collect())
    }

    /// Whether a side is found to have no move.
    fn has_no_move(&self, state: &[Int], side: Side, pace: &Pace) -> bool {
        let mut stop_at_first = Each(pace, |_: &[Int], _: &Int| Err(Halt::Done));
        Moves::<Int>::new(self.game).generate(state, side, pace, &mut stop_at_first) == Ok(false)
    }
}

impl Evidence for RegimesOracle<'_> {}

impl Oracle for RegimesOracle<'_> {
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
        // The candidates come at once, where a scan might take too long to reach its first option.
        for option in self.candidates(state, side, goal, pace)? {
            if !receive(vec![Part::one(option)]) {
                return Ok(());
            }
        }
        scan_options(self, state, side, goal, pace, receive)
    }

    fn least_option(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let (law, remainder) = self.model.law_at(state).ok_or_else(unknown_to_theorem)?;
        let Some(strategy) = law.strategy.get(side as usize) else {
            let largest = self.candidates(state, side, goal, pace)?.into_iter().next();
            return Ok(largest.map(|option| vec![Part::one(option)]));
        };
        // A strategy is asked where the mover wins. In misère play that may be for having no move.
        if self.game.normal.convention == Convention::Misere && self.has_no_move(state, side, pace)
        {
            return Ok(None);
        }
        let amount = self
            .model
            .evaluate(strategy, state, &remainder)
            .ok_or_else(unknown_to_theorem)?;
        Ok(Some(vec![Part::one(with_heap(state, &state[0] - amount))]))
    }
}
