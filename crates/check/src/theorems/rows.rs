//! **Periods that grow with k².** Let each move take one of some amounts c·k + e, where k ≥ 1 is a parameter. Write the heaps in
//! rows of k, so that n = i·k + x with 0 ≤ x < k. A move then leads from (i, x) to (i − c − d, x − e + d·k), for the one d that
//! keeps the column in range. That d lies between −|e| and |e|. So the moves are linear in i, x and k, and no product is needed.
//!
//! Let I ≥ 0 and R be linear in k, and let H be a condition on (i, x, k) for the rows below I + R. From there on let row i be as row
//! i − R. No move takes more than M rows hold, where M is the largest c + max(e, 0). If R ≥ M, and this pattern obeys the rules
//! in the rows below I + R + M, then it gives the lost heaps. For each later heap has options that are as those of the heap R rows
//! above it.

use super::Theorem;
use super::linear_takes::{LinearAmount, LinearTakes};
use crate::automata::{Bound, Scope, Space};
use crate::decider::vet;
use crate::digits::Digits;
use crate::english::{PLAIN, words};
use crate::formula::{Formula, Meaning, Predicate};
use crate::game::value::{holds, named};
use crate::game::{Cond, Convention, Expr, HeapRules, Linear, Op, Outcome, Relation::*, Side};
use crate::int::Int;
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::{Description, Model, Wording};
use serde::{Deserialize, Serialize};

/// What H calls the row, the column and the parameter.
pub const NAMES: [&str; 3] = ["i", "x", "k"];
/// The largest |e|. Each d is written out.
const MAX_COLUMNS: i64 = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RowsProof {
    /// I, as the factor of k and a constant.
    pub preperiod: [u16; 2],
    /// R, likewise.
    pub period: [i16; 2],
    /// H.
    pub losing: Cond,
}

#[derive(Debug)]
pub struct Rows {
    pub proof: RowsProof,
    /// The lost heaps, in the game's own names.
    pub losing: Cond,
    names: [String; 2],
}

fn linear(name: &str, factor: impl Into<Int>, constant: impl Into<Int>) -> Expr {
    Linear::name(name)
        .times(factor)
        .plus(1, &Linear::number(constant))
        .expr()
}

impl RowsProof {
    /// I and R, for a parameter of this name.
    pub fn rows(&self, name: &str) -> (Expr, Expr) {
        let ([a, b], [c, d]) = (self.preperiod, self.period);
        (linear(name, a, b), linear(name, c, d))
    }

    /// That the pattern calls the heap (i, x) lost, if that is less than 2R rows past I.
    fn pattern(&self) -> Formula {
        let (preperiod, period) = self.rows(NAMES[2]);
        let row = Expr::name(NAMES[0]);
        let is_listed = Formula::from(row.clone().is(Lt, preperiod.op(Op::Add, period.clone())));
        let listed = Predicate::new(
            "listed",
            &NAMES,
            Meaning::Formula(self.losing.clone().into()),
        );
        let above = [
            row.op(Op::Sub, period),
            Expr::name(NAMES[1]),
            Expr::name(NAMES[2]),
        ];
        is_listed
            .clone()
            .and(listed.of(&NAMES.map(Expr::name)))
            .or((!is_listed).and(listed.of(&above)))
    }
}

/// That the amount can be taken from the heap (i, x), and leaves one that passes the test.
fn can_take(amount: &LinearAmount, test: &dyn Fn(&[Expr; 3]) -> Formula) -> Formula {
    let [i, x, k] = NAMES;
    let mut ways = Vec::new();
    for carry in -amount.columns.abs()..=amount.columns.abs() {
        let row = linear(i, 1, -amount.rows - carry);
        let column = linear(x, 1, -amount.columns).op(Op::Add, linear(k, carry, 0));
        let is_in_range = Cond::Compare(
            Expr::int(0),
            vec![(Le, column.clone()), (Lt, Expr::name(k))],
        );
        let is_heap = Formula::from(is_in_range).and(row.clone().is(Ge, Expr::int(0)));
        ways.push(is_heap.and(test(&[row, column, Expr::name(k)])));
    }
    Formula::Any(ways)
}

impl Theorem for RowsProof {
    type Model = Rows;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Rows, Rejection> {
        let takes = LinearTakes::of(game)
            .filter(|_| !game.partizan)
            .ok_or_else(uncovered)?;
        let [heap, parameter] = game.names()[..] else {
            return Err(uncovered());
        };
        let amounts = takes.of_left();
        // So each amount is positive for each k from 1 up.
        let is_plain = |amount: &LinearAmount| {
            amount.columns.abs() <= MAX_COLUMNS && amount.rows + amount.columns >= 1
        };
        if !amounts.iter().all(is_plain) {
            return Err(uncovered());
        }
        vet(&NAMES, &self.losing, meter)?;

        let [i, x, k] = NAMES.map(Expr::name);
        let space = Space::new(Digits::Base(2), meter)?;
        let domain = game
            .domain
            .as_ref()
            .ok_or_else(uncovered)?
            .substitute(&[parameter], std::slice::from_ref(&k));
        let never = |formula: Formula| {
            let failing = space.formula(
                &Scope::of(&NAMES),
                &formula.and(domain.clone()),
                Bound::Upper,
            )?;
            require(
                failing.is_empty(),
                "the pattern does not obey the rules in its rows",
            )
        };
        let (preperiod, period) = self.rows(NAMES[2]);
        let reach = amounts
            .iter()
            .map(|amount| amount.rows + amount.columns.max(0))
            .max()
            .unwrap_or(1);
        never(
            Formula::from(k.clone().is(Lt, Expr::int(1)))
                .or(period.clone().is(Lt, Expr::int(reach))),
        )?;

        let lost = Predicate::new("lost", &NAMES, Meaning::Formula(self.pattern()));
        let can_move = |test: &dyn Fn(&[Expr; 3]) -> Formula| {
            Formula::Any(
                amounts
                    .iter()
                    .map(|amount| can_take(amount, test))
                    .collect(),
            )
        };
        let mut wins = can_move(&|after| lost.of(after));
        if game.convention == Convention::Misere {
            wins = wins.or(!can_move(&|_| Formula::truth(true)));
        }
        let wins = Predicate::new("wins", &NAMES, Meaning::Formula(wins));
        let here = [i.clone(), x.clone(), k.clone()];
        let end = preperiod.op(Op::Add, period).op(Op::Add, Expr::int(reach));
        never(
            (!wins.of(&here).differs(lost.of(&here)))
                .and(x.is(Lt, k))
                .and(i.is(Lt, end)),
        )?;

        Ok(Rows {
            proof: self.clone(),
            losing: self.in_heaps(heap, parameter),
            names: [heap.into(), parameter.into()],
        })
    }
}

impl RowsProof {
    /// H for any heap.
    fn in_heaps(&self, heap: &str, parameter: &str) -> Cond {
        let (preperiod, period) = self.rows(parameter);
        let [heap, parameter] = [heap, parameter].map(Expr::name);
        let row = heap.clone().op(Op::Div, parameter.clone());
        let reduced = match self.preperiod {
            [0, 0] => row.op(Op::Mod, period),
            _ => {
                let offset = row
                    .clone()
                    .op(Op::Sub, preperiod.clone())
                    .op(Op::Mod, period);
                row.op(Op::Min, preperiod.op(Op::Add, offset))
            }
        };
        self.losing.substitute(
            &NAMES,
            &[reduced, heap.op(Op::Mod, parameter.clone()), parameter],
        )
    }
}

impl Model for Rows {
    fn outcome(&self, state: &[Int], _: Side) -> Option<Outcome> {
        holds(&self.losing, &named(&self.names, state))
            .ok()
            .map(Outcome::lost_if)
    }

    fn describe(&self, _: &Wording) -> Option<Description> {
        let [heap, parameter] = &self.names;
        let unused = |wanted: &str| {
            let mut name = wanted.to_owned();
            while self.names.contains(&name) {
                name.push('_');
            }
            name
        };
        let (row, column) = (unused(NAMES[0]), unused(NAMES[1]));
        let (preperiod, period) = self.proof.rows(parameter);
        let names = [&row, &column, parameter].map(|name| Expr::name(name));
        let when = words(&self.proof.losing.substitute(&NAMES, &names), PLAIN);
        let end = Linear::of(&preperiod.clone().op(Op::Add, period.clone()))?.expr();
        Some(Description {
            words: format!(
                "Write {heap} as {row}*{parameter} + {column}, with {column} below {parameter}, and call {row} its row. From row \
                 {preperiod} on, the outcomes repeat after {period} rows. In the rows below {end}, the player to move loses exactly \
                 when {when}."
            ),
            formula: Some(self.losing.clone()),
            premise: None,
        })
    }
}
