//! A formula for each case of a family's parameters.

use super::law::{CaseLaw, Law, LawFormula, Piece, REMAINDER, first_that_applies};
use super::{ClaimContext, Description, Model, Verdict, Wording, capitalised, quotients};
use crate::claim::Subject;
use crate::english::{PLAIN, ending, spoken, the_mover, words};
use crate::formula::VALUE;
use crate::game::{Cond, Expr, Nimber, Outcome, Relation, Side, value};
use crate::int::{self, Int};

#[derive(Debug)]
pub struct CaseLaws {
    pub of: Subject,
    /// The heap, and then the parameters.
    pub names: Vec<String>,
    /// The first that applies holds. Some applies to each position.
    pub regimes: Vec<CaseLaw>,
}

/// The first item whose guard holds. A missing guard does. `None` if one before it cannot be worked out, since that may hold.
fn first_applying<'i, T>(
    items: &'i [T],
    guard: impl Fn(&T) -> &Option<Cond>,
    lookup: &impl Fn(&Expr) -> Option<Int>,
) -> Option<&'i T> {
    for item in items {
        let applies = match guard(item) {
            Some(when) => value::holds(when, lookup).ok()?,
            None => true,
        };
        if applies {
            return Some(item);
        }
    }
    None
}

impl CaseLaws {
    /// The values of the names at a position. Any name that is no coordinate's stands for the remainder.
    fn lookup<'a>(
        &'a self,
        state: &'a [Int],
        remainder: Option<&'a Int>,
    ) -> impl Fn(&Expr) -> Option<Int> + 'a {
        move |expr| {
            let Expr::Name(name) = expr else { return None };
            match self.names.iter().position(|coordinate| coordinate == name) {
                Some(index) => Some(state[index].clone()),
                None => remainder.cloned(),
            }
        }
    }

    /// The law for a position, and the heap's remainder under it.
    pub fn law_at(&self, state: &[Int]) -> Option<(&Law, Int)> {
        let lookup = self.lookup(state, None);
        let law = &first_applying(&self.regimes, |case| &case.when, &lookup)?.law;
        let Some(period) = &law.period else {
            return Some((law, state[0].clone()));
        };
        let period = value::evaluate(period, &lookup).ok()?;
        if period <= Int::ZERO {
            return None;
        }
        Some((law, int::modulo(&state[0], &period)))
    }

    /// The number that the first of the pieces that applies gives.
    pub fn evaluate(&self, pieces: &[Piece], state: &[Int], remainder: &Int) -> Option<Int> {
        let lookup = self.lookup(state, Some(remainder));
        let piece = first_applying(pieces, |piece| &piece.when, &lookup)?;
        value::evaluate(&piece.is, &lookup).ok()
    }

    /// One condition on the coordinates, from one for each law.
    fn over_all_cases(&self, of_law: impl Fn(&Law) -> Option<Cond>) -> Option<Cond> {
        let mut guarded = Vec::new();
        for CaseLaw { when, law } in &self.regimes {
            let cond = of_law(law)?.substitute(&[REMAINDER], &[law.remainder(&self.names[0])]);
            guarded.push((when, cond));
        }
        first_that_applies(guarded.into_iter())
    }

    /// Where each side loses under a law, as part of a sentence.
    fn losing_in_words(&self, law: &Law, wording: &Wording) -> Option<String> {
        let never = wording.game.here().remove(0).is(Relation::Lt, Expr::int(0));
        let always = Expr::name(&self.names[0]).is(Relation::Ge, Expr::int(0));
        let mut clauses = Vec::new();
        for &side in wording.game.sides() {
            let who = the_mover(wording.game, side);
            clauses.push(match law.losing(side)? {
                cond if cond == never => format!("{who} never loses"),
                cond if cond == always => format!("{who} always loses"),
                cond => format!(
                    "{who} loses exactly when {}",
                    cond_in_words(&cond, &wording.remainder)
                ),
            });
        }
        Some(clauses.join("; and "))
    }

    /// A law as a sentence without its capital and its full stop. `None` if it does not give what is asked for.
    fn law_in_words(&self, law: &Law, wording: &Wording) -> Option<String> {
        let name = &wording.remainder;
        let fact = match (&law.doctrine, wording.of) {
            (_, Subject::Outcomes) => self.losing_in_words(law, wording)?,
            (LawFormula::Values(pieces), Subject::Values) => values_in_words(pieces, name),
            (LawFormula::Losing(_), Subject::Values) => return None,
        };
        if law.period.is_none() {
            return Some(fact);
        }
        let remainder = spoken(&law.remainder(&self.names[0]));
        Some(format!("with {name} for {remainder}, {fact}"))
    }

    /// A sentence for each case. The last needs no condition.
    fn sentences(&self, wording: &Wording) -> Option<Vec<String>> {
        let mut sentences = Vec::new();
        for (index, CaseLaw { when, law }) in self.regimes.iter().enumerate() {
            let fact = self.law_in_words(law, wording)?;
            let is_last = index + 1 == self.regimes.len();
            sentences.push(match when {
                Some(when) if !is_last => format!("If {}, then {fact}.", words(when, PLAIN)),
                _ if index > 0 => format!("Otherwise, {fact}."),
                _ => format!("{}.", capitalised(&fact)),
            });
        }
        Some(sentences)
    }
}

/// A condition in English, with this name for the remainder.
fn cond_in_words(cond: &Cond, remainder: &str) -> String {
    words(
        &cond.substitute(&[REMAINDER], &[Expr::name(remainder)]),
        PLAIN,
    )
}

/// The nim-value that some pieces give, as part of a sentence, with this name for the remainder.
fn values_in_words(pieces: &[Piece], remainder: &str) -> String {
    let mut clauses = Vec::new();
    for Piece { when, is } in pieces {
        let value = is.substitute(&[REMAINDER], &[Expr::name(remainder)]);
        clauses.push(match when {
            Some(when) => format!("{value} if {}", cond_in_words(when, remainder)),
            None => value.to_string(),
        });
    }
    format!("the nim-value is {}", clauses.join("; else "))
}

impl Model for CaseLaws {
    fn has_values(&self) -> bool {
        self.of == Subject::Values
    }

    fn outcome(&self, state: &[Int], mover: Side) -> Option<Outcome> {
        let (law, remainder) = self.law_at(state)?;
        match &law.doctrine {
            LawFormula::Losing(conds) => {
                let cond = conds.get(mover as usize).or(conds.first())?;
                value::holds(cond, &self.lookup(state, Some(&remainder)))
                    .ok()
                    .map(Outcome::lost_if)
            }
            LawFormula::Values(pieces) => {
                Some(Nimber(self.evaluate(pieces, state, &remainder)?).outcome())
            }
        }
    }

    fn value(&self, state: &[Int]) -> Option<Nimber> {
        let (law, remainder) = self.law_at(state)?;
        let LawFormula::Values(pieces) = &law.doctrine else {
            return None;
        };
        self.evaluate(pieces, state, &remainder).map(Nimber)
    }

    fn refute_losing(&self, context: &ClaimContext, mover: Side, when: &Cond) -> Verdict {
        let differs = |law: &Law| {
            let lost = law.losing(mover)?;
            Some(Cond::Or(vec![
                Cond::And(vec![when.clone(), !lost.clone()]),
                Cond::And(vec![!when.clone(), lost]),
            ]))
        };
        quotients::least_where(context, &self.regimes, when, differs)
    }

    fn refute_relation(&self, context: &ClaimContext, that: &Cond) -> Verdict {
        quotients::least_where(context, &self.regimes, that, |law| {
            law.value_meets(&!that.clone())
        })
    }

    fn describe(&self, wording: &Wording) -> Option<Description> {
        let formula = match wording.of {
            Subject::Outcomes => self.over_all_cases(|law| law.losing(wording.mover))?,
            Subject::Values => {
                let is_value = Expr::name(&wording.value).is(Relation::Eq, Expr::name(VALUE));
                self.over_all_cases(|law| law.value_meets(&is_value))?
            }
        };
        let mut lines = self.sentences(wording)?;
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
