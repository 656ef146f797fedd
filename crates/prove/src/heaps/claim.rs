//! The user's own hypothesis: proved, or refuted by its smallest counter-example.

use super::argued::{by_cases, worded};
use super::prover::Prover;
use crate::pattern::sample::Sample;
use lastmove_base::error::{Error, ErrorKind, Result, rejected};
use lastmove_base::pace::Pace;
use lastmove_base::portfolio::take_turns;
use lastmove_base::schedule::{self, Allowance};
use lastmove_check::value::holds;
use lastmove_check::{
    Claim, Cond, Coordinate, Digits, Expr, HeapTheorem, Int, Limits, Meter, Op, Outcome, Rejection,
    Relation, Subject, Tree,
};
use lastmove_rules::heaps::HeapGame;

/// The largest table that is searched for a counter-example.
const MAX_POSITIONS: usize = 1 << 22;

/// `value` is given if the claim was about that.
fn refuted(
    game: &HeapGame,
    state: &[Int],
    loses: bool,
    value: Option<Int>,
    truth: Option<String>,
) -> Error {
    let (place, truth) = (
        game.place_text(state),
        truth.map_or(String::new(), |truth| format!("\nProved instead: {truth}")),
    );
    let (real, claimed) = if loses {
        ("loses", "wins")
    } else {
        ("wins", "loses")
    };
    let fact = value.map_or(
        format!("the player to move {real}, and the claim says {claimed}"),
        |value| format!("the nim-value is {value}"),
    );
    Error::new(
        ErrorKind::Refuted,
        format!("The claim is false. At {place} {fact}.{truth}\ncounter-example: {place}"),
    )
}

/// A condition for when the player to move loses or, with G, one on the nim-value.
pub struct Assertion {
    pub of: Subject,
    pub cond: Cond,
    /// It is about the positions with their start values only.
    pub start: bool,
}

/// The game's tree, with G as one more coordinate where the claim is about nim-values.
pub fn with_value_name(tree: &Tree, of: Subject) -> Tree {
    let mut wider = tree.clone();
    wider
        .position
        .extend((of == Subject::Values).then(|| Coordinate {
            name: tree.unused_name("G"),
            start: None,
        }));
    wider
}

impl Prover<'_> {
    /// By a theorem if there is one that the claim can be compared with, and else by a table, which can only refute.
    pub fn prove_claim(&mut self, claim: &Assertion, pace: &Pace) -> Result<HeapTheorem> {
        let (tree, meter) = (
            with_value_name(&self.game.tree, claim.of),
            Meter::new(Limits::default()),
        );
        let normal = Assertion {
            cond: tree
                .normal_condition(&claim.cond, &meter)
                .map_err(rejected)?,
            ..*claim
        };
        self.digits = Digits::of_cond(&normal.cond);
        let turns: [&[Allowance]; 2] = [&schedule::CLAIM_PROOF_TURNS, &schedule::CLAIM_TABLE_TURNS];
        let settled = take_turns(&turns, pace, |turn| match turn.method {
            0 => self.compare(claim, &turn.pace),
            _ => self
                .search_table(&normal, &turn.pace)
                .and(Err(Error::undecided("no table refutes it"))),
        });
        settled.map_err(|stop| {
            stop.into_error(|mut errors| {
                errors
                    .swap_remove(0)
                    .after("The claim was neither proved nor refuted")
            })
        })
    }

    fn compare(
        &mut self,
        &Assertion {
            of,
            ref cond,
            start,
        }: &Assertion,
        pace: &Pace,
    ) -> Result<HeapTheorem> {
        let theorem = by_cases(self.game, self.prove(of, pace)?, pace);
        let (mover, pace, model) = (
            self.game.first,
            pace.within(schedule::FINISHING),
            theorem.model(),
        );
        let power = Expr::int(model.radix()).op(Op::Pow, Expr::Name(theorem.value_name()));
        let claim = match (of, cond) {
            (Subject::Outcomes, _) => Claim::Losing {
                mover,
                when: cond.clone(),
                start,
            },
            (_, Cond::Compare(left, rest))
                if *left == power && matches!(rest[..], [(Relation::Eq, _)]) && !start =>
            {
                Claim::Value {
                    is: rest[0].1.clone(),
                    as_place: true,
                }
            }
            (Subject::Values, _) => Claim::Relation {
                that: cond.clone(),
                start,
            },
        };
        pace.checking(false, |limits| theorem.with_claim(claim, limits))
            .map_err(|rejection| match rejection {
                Rejection::Refuted(state) => {
                    let value = model
                        .value(&state)
                        .filter(|_| of == Subject::Values)
                        .map(|value| value.0);
                    let truth = worded(self.game, theorem.clone(), &pace).statement();
                    refuted(
                        self.game,
                        &state,
                        model.outcome(&state, mover) == Some(Outcome::Lost),
                        value,
                        Some(truth),
                    )
                }
                Rejection::Unproved(why) | Rejection::Limit(why) | Rejection::Malformed(why) => {
                    pace.check().err().unwrap_or(Error::undecided(why))
                }
                other => rejected(other),
            })
    }

    /// A cube holds every position whose coordinates add up to less than its side.
    fn search_table(&self, Assertion { of, cond, start }: &Assertion, pace: &Pace) -> Result<()> {
        let game = self.game;
        if !game.normal.open.is_empty() {
            return Ok(());
        }
        let names = [
            game.normal.here(),
            vec![Expr::Name(game.tree.unused_name("G"))],
        ]
        .concat();
        let start = game.normal.at_start().filter(|_| *start);
        let sizes = (2..).map(|doublings| 1usize << doublings);
        for size in
            sizes.take_while(|size| size.saturating_pow(game.width() as u32) <= MAX_POSITIONS)
        {
            let sample = Sample::new(game, *of, size, pace)?;
            let mut wrong = Vec::new();
            for (point, entry) in sample
                .positions()
                .filter(|(point, _)| point.iter().sum::<i64>() < size as i64)
            {
                pace.tick(16 * cond.exprs().len() as u64)?;
                let state: Vec<Int> = point.iter().map(|&x| x.into()).collect();
                let (loses, value) = (
                    entry.outcome(game.first).is_lost(),
                    entry
                        .value()
                        .filter(|_| *of == Subject::Values)
                        .map(Int::from),
                );
                let lookup = |expr: &Expr| {
                    state
                        .iter()
                        .chain(&value)
                        .nth(names.iter().position(|name| name == expr)?)
                        .cloned()
                };
                if start
                    .as_ref()
                    .is_some_and(|start| holds(start, &lookup) != Ok(true))
                {
                    continue;
                }
                let claimed = holds(cond, &lookup).map_err(|fault| {
                    Error::input(format!(
                        "at position {}, the claim needs {fault}",
                        game.place_text(&state)
                    ))
                })?;
                wrong.extend(
                    (claimed != (loses || value.is_some()))
                        .then(|| (point.iter().sum::<i64>(), state, loses, value)),
                );
            }
            if let Some((_, state, loses, value)) = wrong.into_iter().min() {
                return Err(refuted(game, &state, loses, value, None));
            }
        }
        Ok(())
    }
}
