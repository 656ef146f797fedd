//! A formula for each case of a family's parameters.

use super::law::{Doctrine, Law, Piece, REMAINDER, Regime, first_that_applies};
use super::{Description, Exam, Model, Verdict, Wording, quotients};
use crate::claim::Subject;
use crate::english::{PLAIN, ending, spoken, the_mover, words};
use crate::formula::VALUE;
use crate::game::{Cond, Expr, Nimber, Outcome, Relation, Side, value};
use crate::int::{self, Int};

#[derive(Debug)]
pub struct Regimes {
    pub of: Subject,
    /// The heap, and then the parameters.
    pub names: Vec<String>,
    /// The first that applies holds. Some applies to each position.
    pub regimes: Vec<Regime>,
}

impl Regimes {
    fn lookup<'a>(
        &'a self,
        state: &'a [Int],
        remainder: Option<&'a Int>,
    ) -> impl Fn(&Expr) -> Option<Int> + 'a {
        move |expr| match expr {
            Expr::Name(name) => self
                .names
                .iter()
                .position(|own| own == name)
                .map(|at| &state[at])
                .or(remainder)
                .cloned(),
            _ => None,
        }
    }

    /// The law for a position, and the heap's remainder under it.
    pub fn law_at(&self, state: &[Int]) -> Option<(&Law, Int)> {
        let lookup = self.lookup(state, None);
        let applies = |own: &&Regime| {
            own.when
                .iter()
                .all(|when| value::holds(when, &lookup) == Ok(true))
        };
        let law = &self.regimes.iter().find(applies)?.law;
        let Some(period) = &law.period else {
            return Some((law, state[0].clone()));
        };
        let period = value::evaluate(period, &lookup)
            .ok()
            .filter(|period| *period > Int::ZERO)?;
        Some((law, int::modulo(&state[0], &period)))
    }

    /// The number that the first of the pieces that applies gives.
    pub fn evaluate(&self, pieces: &[Piece], state: &[Int], remainder: &Int) -> Option<Int> {
        let lookup = self.lookup(state, Some(remainder));
        let applies = |own: &&Piece| {
            own.when
                .iter()
                .all(|when| value::holds(when, &lookup) == Ok(true))
        };
        value::evaluate(&pieces.iter().find(applies)?.is, &lookup).ok()
    }

    /// One condition on the coordinates, from one for each law.
    fn whole(&self, each: impl Fn(&Law) -> Option<Cond>) -> Option<Cond> {
        let own =
            |law: &Law| Some(each(law)?.substitute(&[REMAINDER], &[law.remainder(&self.names[0])]));
        let conds = self
            .regimes
            .iter()
            .map(|regime| own(&regime.law))
            .collect::<Option<Vec<_>>>()?;
        first_that_applies(self.regimes.iter().map(|regime| &regime.when).zip(conds))
    }

    /// A sentence without its capital and its full stop.
    fn law_in_words(
        &self,
        law: &Law,
        &Wording {
            game,
            of,
            remainder: ref name,
            ..
        }: &Wording,
    ) -> Option<String> {
        let said = |cond: &Cond| words(&cond.substitute(&[REMAINDER], &[Expr::name(name)]), PLAIN);
        let (never, always) = (
            game.here()[0].clone().is(Relation::Lt, Expr::int(0)),
            Expr::name(&self.names[0]),
        );
        let loses = |&side: &Side| {
            let who = the_mover(game, side);
            Some(match law.losing(side)? {
                cond if cond == never => format!("{who} never loses"),
                cond if cond == always.clone().is(Relation::Ge, Expr::int(0)) => {
                    format!("{who} always loses")
                }
                cond => format!("{who} loses exactly when {}", said(&cond)),
            })
        };
        let fact = match (&law.doctrine, of) {
            (Doctrine::Values(pieces), Subject::Values) => {
                let piece = |Piece { when, is }: &Piece| {
                    let is = is.substitute(&[REMAINDER], &[Expr::name(name)]);
                    when.as_ref()
                        .map_or(is.to_string(), |when| format!("{is} if {}", said(when)))
                };
                format!(
                    "the nim-value is {}",
                    Vec::from_iter(pieces.iter().map(piece)).join("; else ")
                )
            }
            (_, Subject::Outcomes) => game
                .sides()
                .iter()
                .map(loses)
                .collect::<Option<Vec<_>>>()?
                .join("; and "),
            (Doctrine::Losing(_), Subject::Values) => return None,
        };
        let remainder = spoken(&law.remainder(&self.names[0]));
        Some(if law.period.is_some() {
            format!("with {name} for {remainder}, {fact}")
        } else {
            fact
        })
    }
}

impl Model for Regimes {
    fn has_values(&self) -> bool {
        self.of == Subject::Values
    }

    fn outcome(&self, state: &[Int], mover: Side) -> Option<Outcome> {
        let (law, remainder) = self.law_at(state)?;
        match &law.doctrine {
            Doctrine::Losing(conds) => {
                let cond = conds.get(mover as usize).or(conds.first())?;
                value::holds(cond, &self.lookup(state, Some(&remainder)))
                    .ok()
                    .map(Outcome::lost_if)
            }
            Doctrine::Values(pieces) => {
                Some(Nimber(self.evaluate(pieces, state, &remainder)?).outcome())
            }
        }
    }

    fn value(&self, state: &[Int]) -> Option<Nimber> {
        let (
            Law {
                doctrine: Doctrine::Values(pieces),
                ..
            },
            remainder,
        ) = self.law_at(state)?
        else {
            return None;
        };
        self.evaluate(pieces, state, &remainder).map(Nimber)
    }

    fn refute_losing(&self, exam: &Exam, mover: Side, when: &Cond) -> Verdict {
        let differs = |law: &Law| {
            let lost = law.losing(mover)?;
            Some(Cond::Or(vec![
                Cond::And(vec![when.clone(), !lost.clone()]),
                Cond::And(vec![!when.clone(), lost]),
            ]))
        };
        quotients::least_where(exam, &self.regimes, when, differs)
    }

    fn refute_relation(&self, exam: &Exam, that: &Cond) -> Verdict {
        quotients::least_where(exam, &self.regimes, that, |law| {
            law.of_value(&!that.clone())
        })
    }

    fn describe(&self, wording: &Wording) -> Option<Description> {
        let (&Wording { of, mover, .. }, value) = (wording, Expr::name(&wording.value));
        let formula = match of {
            Subject::Outcomes => self.whole(|law| law.losing(mover))?,
            Subject::Values => {
                self.whole(|law| law.of_value(&value.clone().is(Relation::Eq, Expr::name(VALUE))))?
            }
        };
        let line = |(at, Regime { when, law }): (usize, &Regime)| {
            let fact = self.law_in_words(law, wording)?;
            Some(
                match when.as_ref().filter(|_| at + 1 < self.regimes.len()) {
                    Some(when) => format!("If {}, then {fact}.", words(when, PLAIN)),
                    None if at > 0 => format!("Otherwise, {fact}."),
                    None => format!("{}{}.", fact[..1].to_uppercase(), &fact[1..]),
                },
            )
        };
        let mut lines = self
            .regimes
            .iter()
            .enumerate()
            .map(line)
            .collect::<Option<Vec<_>>>()?;
        let remarks = ending(formula.exprs());
        match &mut lines[..] {
            [only] => only.push_str(&remarks[1..]),
            _ => lines.insert(
                0,
                format!("The first of these cases that applies holds{remarks}"),
            ),
        }
        Some(Description {
            words: lines.join("\n"),
            formula: Some(formula),
            premise: None,
        })
    }
}
