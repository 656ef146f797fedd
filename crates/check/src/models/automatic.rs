//! Outcomes, and perhaps nim-values, that automata accept.

use super::{Description, Exam, Model, NOT_LEAST, Verdict, Wording, unrelated};
use crate::automata::{Dfa, Space, Track};
use crate::claim::{Period, Subject};
use crate::digits::Digits;
use crate::english::{LISTED, mover};
use crate::game::{Cond, Expr, Linear, Nimber, Outcome, Relation::*, Side};
use crate::int::Int;
use crate::limits::{Rejection, require, unproved};

/// A claimed period is read off an automaton heap by heap.
const MAX_CYCLE: u64 = 1 << 16;

#[derive(Debug)]
pub struct Automatic {
    pub digits: Digits,
    pub positions: Dfa,
    /// For each of the game's sides, the positions that it loses moving first.
    pub losing: Vec<Dfa>,
    /// Positions with their value on the next track. With the flag, the value g is written as a 1 and g zeros.
    pub values: Option<(Dfa, bool)>,
}

impl Automatic {
    pub fn written(&self, state: &[Int]) -> Vec<Vec<u8>> {
        state
            .iter()
            .map(|coordinate| self.digits.write(coordinate))
            .collect()
    }

    pub fn lost_by(&self, mover: Side) -> &Dfa {
        &self.losing[(mover as usize).min(self.losing.len() - 1)]
    }
}

impl Model for Automatic {
    fn has_values(&self) -> bool {
        self.values.is_some()
    }

    fn outcome(&self, state: &[Int], mover: Side) -> Option<Outcome> {
        Some(Outcome::lost_if(
            self.lost_by(mover).accepts(&self.written(state)),
        ))
    }

    /// A value with more extra digits than there are states could be pumped to a second one.
    fn value(&self, state: &[Int]) -> Option<Nimber> {
        let ((values, as_place), written) = (self.values.as_ref()?, self.written(state));
        let digits = values
            .last_number(&written, 2)
            .or_else(|| values.last_number(&written, values.states()))?;
        let zeros = digits.iter().rev().take_while(|&&digit| digit == 0).count();
        Some(Nimber(if *as_place {
            zeros.into()
        } else {
            self.digits.read(&digits)
        }))
    }

    /// A sequence gains the saltus in each period exactly when its differences repeat.
    fn confirm_period(&self, exam: &Exam, claim: &Period) -> Result<(), Rejection> {
        let (space, heap, one) = (
            Space::new(self.digits, exam.meter)?,
            Space::form(0),
            Linear::number(1),
        );
        let cycle = claim
            .cycle()
            .filter(|cycle| cycle.period.max(cycle.preperiod) <= MAX_CYCLE);
        let cycle = cycle.ok_or(unproved("the period is out of range for an automaton"))?;
        let all_heaps = cycle.period > 0 && self.positions == space.all(&[0])?;
        require(
            all_heaps,
            "a period needs a game in which every number is a heap",
        )?;
        let sets = match (claim.of, &self.values) {
            (Subject::Values, Some((values, false))) => std::slice::from_ref(values),
            (Subject::Outcomes, _) if claim.saltus.is_zero() => &self.losing,
            _ => return Err(unproved("only plain nim-values have a saltus")),
        };
        let later = [
            heap.clone().plus(cycle.period, &one),
            Space::form(1).plus(claim.saltus.clone(), &one),
        ];
        for set in sets {
            let moved = space.apply(set, set.tracks(), &later[..set.tracks().len()])?;
            let changed = if claim.of == Subject::Values {
                space.without(set, &moved)?
            } else {
                space.differ(set, &moved)?
            };
            let late = space.compare(&heap, Ge, &Linear::number(cycle.preperiod))?;
            require(
                space.and(&changed, &late)?.is_empty(),
                "the period does not hold",
            )?;
        }
        exam.meter.spend(cycle.end() * 10_000)?;
        let value = |heap: u64| self.value(&[heap.into()]).unwrap_or_default().0;
        let least = match claim.of {
            Subject::Values => cycle.least(|heap| value(heap + 1) - value(heap)),
            Subject::Outcomes => cycle.least(|heap| {
                [Side::Left, Side::Right].map(|side| self.outcome(&[heap.into()], side))
            }),
        };
        require(least == cycle, NOT_LEAST)
    }

    fn refute_losing(&self, exam: &Exam, mover: Side, when: &Cond) -> Verdict {
        exam.by_automata(self.digits, when, |_, _| Ok(self.lost_by(mover).clone()))
    }

    fn refute_value(&self, exam: &Exam, is: &Expr, as_place: bool) -> Verdict {
        let (values, _) = self
            .values
            .as_ref()
            .filter(|(_, own)| *own == as_place)
            .ok_or_else(unrelated)?;
        require(
            !as_place || self.digits != Digits::Zeckendorf,
            "a power needs a base",
        )?;
        let value = exam.game.coordinates.len() as Track;
        exam.least(self.digits, |space, scope| {
            space.join(
                value,
                values,
                &space.with(scope, &[is], |forms| {
                    space.compare(&forms[0], Ne, &Space::form(value))
                })?,
            )
        })
    }

    fn refute_relation(&self, exam: &Exam, that: &Cond) -> Verdict {
        let Some((values, false)) = &self.values else {
            return Err(unproved("the nim-values are known as powers only"));
        };
        exam.against_values(self.digits, that, |_, _| Ok(values.clone()))
    }

    fn radix(&self) -> usize {
        self.digits.radix()
    }

    fn describe(
        &self,
        &Wording {
            game,
            of,
            ref value,
            ..
        }: &Wording,
    ) -> Option<Description> {
        let names = game.names().join(", ");
        let reading = |numbers: &str, set: &Dfa| {
            format!(
                "this automaton accepts {numbers}, read in {}, highest digit first.{}",
                self.digits,
                table(set)
            )
        };
        let loses = |(&side, set)| {
            format!(
                "{} loses exactly when {}",
                mover(game, side),
                reading(&names, set)
            )
        };
        let words = match (of, &self.values) {
            (Subject::Outcomes, _) => game
                .sides()
                .iter()
                .zip(&self.losing)
                .map(loses)
                .collect::<Vec<_>>()
                .join("\n"),
            (Subject::Values, values) => {
                let (values, as_place) = values.as_ref()?;
                let read = if *as_place {
                    format!("a 1 followed by {value} zeros")
                } else {
                    value.clone()
                };
                format!(
                    "The nim-value is {value} exactly when {}",
                    reading(&format!("{names} and {read}"), values)
                )
            }
        };
        Some(Description {
            words,
            formula: None,
            premise: None,
        })
    }
}

fn table(set: &Dfa) -> String {
    let live = |state: &u32| Some(*state) != set.dead();
    let name = |state: u32| state - u32::from(set.dead().is_some_and(|dead| dead < state));
    let row = |state: u32| {
        let digits = |letter| {
            (0..set.tracks().len())
                .map(|index| set.digit(letter, index).to_string())
                .collect::<String>()
        };
        let moves = set
            .row(state)
            .iter()
            .enumerate()
            .filter(|(_, next)| live(next));
        let moves: Vec<String> = moves
            .map(|(letter, next)| format!("on {} to s{}", digits(letter), name(*next)))
            .collect();
        let moves = if moves.is_empty() {
            "no step".into()
        } else {
            moves.join(", ")
        };
        format!(
            "\ns{}{}: {moves}",
            name(state),
            if set.accepts_in(state) {
                " (accepts)"
            } else {
                ""
            }
        )
    };
    if set.states() * set.letters() > 2 * LISTED {
        return format!(
            " It has {} states, and follows from the certificate.",
            set.states()
        );
    }
    (0..set.states() as u32).filter(live).map(row).fold(
        " It starts in s0, and rejects where no step is listed.".into(),
        |text: String, row| text + &row,
    )
}
