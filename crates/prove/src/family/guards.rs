//! A short condition on the parameters that holds for some games of a family, and not for others.

use super::members::Parameters;
use crate::argue::tidy::{against_zero, among, any, cond_length};
use lastmove_check::Relation::*;
use lastmove_check::{Cond, Expr, Op};
use lastmove_rules::compile::{Slots, Test};
use std::collections::BTreeSet;

/// Two parameters are compared with factors up to this, and a constant up to this.
const MAX_FACTOR: i64 = 4;
const MAX_SHIFT: i64 = 3;

pub struct Guards {
    /// The shortest come first.
    atoms: Vec<(Cond, Test<i64>)>,
}

impl Guards {
    /// `likely` are tried beside the usual atoms.
    pub fn new(
        names: &[&str],
        choices: &[Parameters],
        moduli: &[i64],
        likely: Vec<Cond>,
    ) -> Guards {
        let (mut atoms, mut terms) = (
            likely,
            Vec::from_iter(names.iter().copied().map(Expr::name)),
        );
        for (at, &name) in names.iter().enumerate() {
            let mut values = Vec::from_iter(choices.iter().map(|choice| choice[at]));
            values.sort_unstable();
            values.dedup();
            atoms.extend(values.iter().flat_map(|&value| {
                [Eq, Ge, Le].map(|is| Expr::name(name).is(is, Expr::int(value)))
            }));
            for &other in &names[..at] {
                let factors = (1..=MAX_FACTOR)
                    .flat_map(|factor| [(1, factor), (factor, 1)])
                    .skip(1);
                for ((own, its), shift) in factors
                    .flat_map(|pair| (-MAX_SHIFT..=MAX_SHIFT).map(move |shift| (pair, shift)))
                {
                    let [own, its] = [(own, name), (its, other)]
                        .map(|(by, name)| Expr::int(by).op(Op::Mul, Expr::name(name)));
                    let gap = its.op(Op::Sub, own).op(Op::Add, Expr::int(shift));
                    atoms.extend([Eq, Ge, Le].map(|is| against_zero(&gap, is)));
                }
                terms.extend(
                    [Op::Add, Op::Sub].map(|op| Expr::name(other).op(op, Expr::name(name))),
                );
            }
        }
        for modulus in (2..=moduli.iter().copied().max().unwrap_or(0))
            .filter(|own| moduli.iter().any(|m| m % own == 0))
        {
            for (term, rest) in terms
                .iter()
                .flat_map(|term| (0..modulus).map(move |rest| (term, rest)))
            {
                let relations = &[Eq, Ne][..if modulus > 2 { 2 } else { 1 }];
                atoms.extend(relations.iter().map(|&is| {
                    term.clone()
                        .op(Op::Mod, Expr::int(modulus))
                        .is(is, Expr::int(rest))
                }));
            }
        }
        atoms.sort_by_key(cond_length);
        let slots = Slots(names.iter().map(|&name| name.into()).collect());
        Guards {
            atoms: atoms
                .into_iter()
                .map(|atom| (atom.clone(), slots.test(&atom)))
                .collect(),
        }
    }

    fn holds(&self, atom: usize, choice: &[i64]) -> bool {
        self.atoms[atom].1.holds(choice) == Ok(true)
    }

    /// That one parameter is among some numbers or, with a step, that its remainder by a divisor of that is.
    pub fn listed(
        names: &[&str],
        step: Option<i64>,
        wanted: &[&Parameters],
        barred: &[&Parameters],
    ) -> Option<Cond> {
        let moduli = step.map_or(vec![i64::MAX], |step| {
            (2..=step).filter(|own| step % own == 0).collect()
        });
        let mut pairs = moduli
            .into_iter()
            .flat_map(|modulus| (0..names.len()).map(move |at| (modulus, at)));
        pairs.find_map(|(modulus, at)| {
            let own = Vec::from_iter(BTreeSet::from_iter(
                wanted.iter().map(|choice| choice[at] % modulus),
            ));
            let term = step.iter().fold(Expr::name(names[at]), |name, _| {
                name.op(Op::Mod, Expr::int(modulus))
            });
            barred
                .iter()
                .all(|choice| !own.contains(&(choice[at] % modulus)))
                .then_some(())?;
            Some(match (0..modulus).find(|rest| !own.contains(rest)) {
                Some(other) if modulus > 2 && own.len() as i64 + 1 == modulus => {
                    term.is(Ne, Expr::int(other))
                }
                _ => among(term, &own),
            })
        })
    }

    /// It holds for all that are `wanted`, and for none that is `barred`.
    pub fn separate(&self, wanted: &[&Parameters], barred: &[&Parameters]) -> Option<Cond> {
        let (mut open, mut clauses) = (wanted.to_vec(), Vec::new());
        while let Some(&seed) = open.iter().max_by_key(|choice| choice.iter().sum::<i64>()) {
            let clause = self.clause(seed, open.clone(), barred)?;
            open.retain(|choice| !clause.iter().all(|&atom| self.holds(atom, choice)));
            clauses.push(Cond::all(
                clause.into_iter().map(|atom| self.atoms[atom].0.clone()),
            )?);
        }
        any(merged(clauses))
    }

    /// Atoms that hold of the seed. Each keeps as many wanted games as it can for the barred ones that it shuts out.
    fn clause(
        &self,
        seed: &Parameters,
        mut wanted: Vec<&Parameters>,
        barred: &[&Parameters],
    ) -> Option<Vec<usize>> {
        let (mut clause, mut left) = (Vec::new(), barred.to_vec());
        while !left.is_empty() {
            let count = |atom: usize, all: &[&Parameters]| {
                all.iter().filter(|choice| self.holds(atom, choice)).count()
            };
            let scored = (0..self.atoms.len())
                .filter(|&atom| self.holds(atom, seed))
                .map(|atom| {
                    let (kept, shut) = (count(atom, &wanted), left.len() - count(atom, &left));
                    (
                        shut > 0,
                        kept == wanted.len(),
                        kept * kept * shut,
                        std::cmp::Reverse(atom),
                    )
                });
            let (_, _, _, std::cmp::Reverse(best)) = scored.max().filter(|best| best.0)?;
            wanted.retain(|choice| self.holds(best, choice));
            left.retain(|choice| self.holds(best, choice));
            clause.push(best);
        }
        for atom in clause.clone() {
            let others = Vec::from_iter(clause.iter().copied().filter(|&other| other != atom));
            if !barred
                .iter()
                .any(|choice| others.iter().all(|&other| self.holds(other, choice)))
            {
                clause = others;
            }
        }
        Some(clause)
    }
}

/// Turns `k == 1 or k == 4` into `k in (1, 4)`.
fn merged(clauses: Vec<Cond>) -> Vec<Cond> {
    let (mut lists, mut others): (Vec<(Expr, Vec<i64>)>, _) = (Vec::new(), Vec::new());
    for clause in clauses {
        let number = |expr: &Expr| i64::try_from(expr.constant()?).ok();
        match &clause {
            Cond::Compare(term, rest)
                if rest.len() == 1 && rest[0].0 == Eq && number(&rest[0].1).is_some() =>
            {
                match lists.iter_mut().find(|(known, _)| known == term) {
                    Some((_, numbers)) => numbers.extend(number(&rest[0].1)),
                    None => lists.push((term.clone(), Vec::from_iter(number(&rest[0].1)))),
                }
            }
            _ => others.push(clause),
        }
    }
    lists
        .iter_mut()
        .for_each(|(_, numbers)| numbers.sort_unstable());
    lists
        .into_iter()
        .map(|(term, numbers)| among(term, &numbers))
        .chain(others)
        .collect()
}
