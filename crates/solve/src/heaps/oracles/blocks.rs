//! Answers for a family with a saltus. A move into a later period is a move into the first, from a heap so many periods lower.

use super::guided::{Guide, Rest, guided};
use super::oracle::{Answers, Collector, Goal, Oracle, unknown_to_theorem};
use super::witness::{Pinned, least_numbers};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;

use lastmove_check::theorems::blocks::{Blocks, BlocksProof};
use lastmove_check::{Digits, Expr, Formula, HeapTheorem, Int, Model, Op, Relation, under};
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::Part;
use std::sync::Arc;

/// The moves of a smaller heap are simply tried.
const LARGE: u32 = 1 << 12;

impl Answers for Blocks {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        _: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        guided(game, self)
    }
}

/// The proof with values in the place of its parameters.
fn for_member(proof: &BlocksProof, names: &[&str], values: &[Expr]) -> BlocksProof {
    BlocksProof {
        period: proof.period.substitute(names, values),
        saltus: proof.saltus.substitute(names, values),
        first: proof
            .first
            .iter()
            .map(|piece| piece.substitute(names, values))
            .collect(),
    }
}

/// The least amount above `floor` whose taking from the state leaves a heap of the first period with this value.
fn next_amount(
    game: &HeapGame,
    proof: &BlocksProof,
    state: &[Int],
    value: &Int,
    floor: &Int,
    pace: &Pace,
) -> Result<Option<Int>> {
    let names = game.normal.names();
    let state = Vec::from_iter(state.iter().cloned().map(Expr::Int));
    let member = for_member(proof, &names[1..], &state[1..]);
    let has_move = |pinned: Pinned| {
        let mut ways = Vec::new();
        for (_, rule) in &game.normal.moves {
            let clauses = Vec::from_iter(
                rule.clauses
                    .iter()
                    .map(|clause| clause.substitute(&names, &state)),
            );
            let left = rule.target.plain_states().expect("it is a family")[0][0]
                .substitute(&names, &state);
            let taken = state[0].clone().op(Op::Sub, left.clone());
            let fits = member
                .has_first_value(names[0], &left, &Expr::Int(value.clone()))
                .and(left.clone().is(Relation::Ge, Expr::int(0)))
                .and(taken.clone().is(Relation::Gt, Expr::Int(floor.clone())));
            ways.push(under(&clauses, fits.and(pinned(&[taken]))));
        }
        Formula::Any(ways)
    };
    let found = pace.in_space(Digits::Base(2), |space| least_numbers(space, 1, &has_move))?;
    Ok(found.and_then(|mut amounts| amounts.pop()))
}

impl Guide for Arc<Blocks> {
    fn model(&self) -> &dyn Model {
        &**self
    }

    fn options(
        &mut self,
        game: &HeapGame,
        state: &[Int],
        goal: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<Rest> {
        if state[0] < LARGE.into() {
            return Ok(Rest::Untried);
        }
        let (period, saltus) = self
            .period_and_saltus(state)
            .ok_or_else(unknown_to_theorem)?;
        let wanted = &goal.value_or(&Int::ZERO).clone();
        let shift = wanted / &saltus * period;
        if shift > state[0] {
            return Ok(Rest::Needless);
        }
        let mut lowered = state.to_vec();
        lowered[0] -= shift;
        let value = wanted % saltus;
        let mut taken = Int::ZERO;
        while let Some(next) = next_amount(game, &self.proof, &lowered, &value, &taken, pace)? {
            taken = next;
            let mut after = state.to_vec();
            after[0] -= &taken;
            if !receive(vec![Part::one(after.into())]) {
                break;
            }
        }
        Ok(Rest::Needless)
    }
}
