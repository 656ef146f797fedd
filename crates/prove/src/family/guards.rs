//! Finds a guard: a short condition on the parameters that holds for some games of a family, the wanted ones, and not for
//! others, the barred ones.
//!
//! It is an `or` of clauses, each an `and` of atoms such as `k ≥ 5`, `b = 2a + 1` or `k mod 3 = 0`. Both are built greedily.

use super::members::Parameters;
use crate::argue::tidy::{against_zero, among, any, cond_length};
use lastmove_check::Relation::{Eq, Ge, Le, Ne};
use lastmove_check::{Cond, Expr, Op};
use lastmove_rules::compile::{Slots, Test};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Two parameters are compared with factors up to this, and a constant up to this. The box of sample games is too small to
/// show a steeper line, or one further off.
const MAX_FACTOR: i64 = 4;
const MAX_SHIFT: i64 = 3;

struct Atom {
    cond: Cond,
    test: Test<i64>,
}

pub struct GuardSearch {
    /// The shortest come first.
    atoms: Vec<Atom>,
}

/// How good an atom is as the next of a clause. The greatest is best, and the earlier fields weigh more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AtomScore {
    keeps_all_wanted: bool,
    /// The square of the wanted games that it keeps, times the barred ones that it shuts out.
    gain: usize,
    /// So that the shorter atom wins a tie.
    index: Reverse<usize>,
}

/// The atoms `name = v`, `name ≥ v` and `name ≤ v` for each of the values.
fn bounds(name: &str, values: BTreeSet<i64>) -> Vec<Cond> {
    let mut atoms = Vec::new();
    for value in values {
        for relation in [Eq, Ge, Le] {
            atoms.push(Expr::name(name).is(relation, Expr::int(value)));
        }
    }
    atoms
}

/// The atoms that compare one of two parameters with a small multiple of the other, give or take a small constant.
fn comparisons(earlier: &str, later: &str) -> Vec<Cond> {
    let times = |factor: i64, name: &str| Expr::int(factor).op(Op::Mul, Expr::name(name));
    let mut differences = vec![times(1, earlier).op(Op::Sub, times(1, later))];
    for factor in 2..=MAX_FACTOR {
        differences.push(times(factor, earlier).op(Op::Sub, times(1, later)));
        differences.push(times(1, earlier).op(Op::Sub, times(factor, later)));
    }
    let mut atoms = Vec::new();
    for difference in differences {
        for shift in -MAX_SHIFT..=MAX_SHIFT {
            let shifted = difference.clone().op(Op::Add, Expr::int(shift));
            atoms.extend([Eq, Ge, Le].map(|relation| against_zero(&shifted, relation)));
        }
    }
    atoms
}

/// The atoms that the term has each remainder and, for a modulus above 2, that it has not.
fn remainders(term: &Expr, modulus: i64) -> Vec<Cond> {
    let remainder = term.clone().op(Op::Mod, Expr::int(modulus));
    let mut atoms = Vec::new();
    for residue in 0..modulus {
        atoms.push(remainder.clone().is(Eq, Expr::int(residue)));
        if modulus > 2 {
            atoms.push(remainder.clone().is(Ne, Expr::int(residue)));
        }
    }
    atoms
}

/// The guard that one parameter is among some numbers, if there is such a guard.
pub fn by_values(names: &[&str], wanted: &[&Parameters], barred: &[&Parameters]) -> Option<Cond> {
    names.iter().enumerate().find_map(|(index, name)| {
        let values = separating_values(wanted, barred, |game| game[index])?;
        Some(among(Expr::name(name), &values))
    })
}

/// The guard that one parameter's remainder by a divisor of `step` is among some numbers, if there is such a guard.
pub fn by_remainders(
    names: &[&str],
    step: i64,
    wanted: &[&Parameters],
    barred: &[&Parameters],
) -> Option<Cond> {
    for modulus in (2..=step).filter(|modulus| step % modulus == 0) {
        for (index, name) in names.iter().enumerate() {
            let Some(residues) = separating_values(wanted, barred, |game| game[index] % modulus)
            else {
                continue;
            };
            let remainder = Expr::name(name).op(Op::Mod, Expr::int(modulus));
            let missing =
                Vec::from_iter((0..modulus).filter(|residue| !residues.contains(residue)));
            return Some(match missing[..] {
                [only] if modulus > 2 => remainder.is(Ne, Expr::int(only)),
                _ => among(remainder, &residues),
            });
        }
    }
    None
}

/// The values of the function in the wanted games, ascending, if it has none of them in a barred game.
fn separating_values(
    wanted: &[&Parameters],
    barred: &[&Parameters],
    value_of: impl Fn(&Parameters) -> i64,
) -> Option<Vec<i64>> {
    let values = BTreeSet::from_iter(wanted.iter().map(|game| value_of(game)));
    if barred.iter().any(|game| values.contains(&value_of(game))) {
        return None;
    }
    Some(values.into_iter().collect())
}

impl GuardSearch {
    /// Makes the atoms for these sample games, with remainders by the divisors of `steps`. `likely` are tried beside them.
    pub fn new(
        names: &[&str],
        samples: &[Parameters],
        steps: &[i64],
        likely: Vec<Cond>,
    ) -> GuardSearch {
        let mut conds = likely;
        let mut terms = Vec::from_iter(names.iter().copied().map(Expr::name));
        for (index, &name) in names.iter().enumerate() {
            conds.extend(bounds(
                name,
                samples.iter().map(|game| game[index]).collect(),
            ));
            for &earlier in &names[..index] {
                conds.extend(comparisons(earlier, name));
                terms.push(Expr::name(earlier).op(Op::Add, Expr::name(name)));
                terms.push(Expr::name(earlier).op(Op::Sub, Expr::name(name)));
            }
        }
        for modulus in 2..=steps.iter().copied().max().unwrap_or(0) {
            if steps.iter().any(|step| step % modulus == 0) {
                conds.extend(terms.iter().flat_map(|term| remainders(term, modulus)));
            }
        }
        conds.sort_by_key(cond_length);

        let slots = Slots(names.iter().map(|&name| name.into()).collect());
        let compiled = |cond: Cond| Atom {
            test: slots.test(&cond),
            cond,
        };
        GuardSearch {
            atoms: conds.into_iter().map(compiled).collect(),
        }
    }

    /// Whether the atom with this index holds for the game.
    fn holds(&self, atom: usize, game: &[i64]) -> bool {
        self.atoms[atom].test.holds(game) == Ok(true)
    }

    /// Whether all the atoms with these indices hold for the game.
    fn all_hold(&self, atoms: &[usize], game: &[i64]) -> bool {
        atoms.iter().all(|&atom| self.holds(atom, game))
    }

    /// A guard that holds for all the wanted games, and for no barred one. Each clause starts from the largest game left.
    pub fn separate(&self, wanted: &[&Parameters], barred: &[&Parameters]) -> Option<Cond> {
        let mut open = wanted.to_vec();
        let mut clauses = Vec::new();
        while let Some(&seed) = open.iter().max_by_key(|game| game.iter().sum::<i64>()) {
            let clause = self.clause(seed, open.clone(), barred)?;
            open.retain(|game| !self.all_hold(&clause, game));
            let conds = clause.into_iter().map(|atom| self.atoms[atom].cond.clone());
            clauses.push(Cond::all(conds)?);
        }
        any(with_equations_merged(clauses))
    }

    /// The indices of atoms that hold for the seed and many wanted games, and together shut out every barred game.
    fn clause(
        &self,
        seed: &Parameters,
        mut wanted: Vec<&Parameters>,
        barred: &[&Parameters],
    ) -> Option<Vec<usize>> {
        let mut clause = Vec::new();
        let mut let_through = barred.to_vec();
        while !let_through.is_empty() {
            let atom = self.best_atom(seed, &wanted, &let_through)?;
            wanted.retain(|game| self.holds(atom, game));
            let_through.retain(|game| self.holds(atom, game));
            clause.push(atom);
        }
        // A later atom may have made an earlier one idle.
        for atom in clause.clone() {
            let others = Vec::from_iter(clause.iter().copied().filter(|&other| other != atom));
            if !barred.iter().any(|game| self.all_hold(&others, game)) {
                clause = others;
            }
        }
        Some(clause)
    }

    /// The index of the atom with the best [`AtomScore`], of those that hold for the seed and shut out some barred game.
    fn best_atom(
        &self,
        seed: &Parameters,
        wanted: &[&Parameters],
        barred: &[&Parameters],
    ) -> Option<usize> {
        let mut best = None;
        for atom in (0..self.atoms.len()).filter(|&atom| self.holds(atom, seed)) {
            let kept = wanted.iter().filter(|game| self.holds(atom, game)).count();
            let shut_out = barred.iter().filter(|game| !self.holds(atom, game)).count();
            if shut_out > 0 {
                best = best.max(Some(AtomScore {
                    keeps_all_wanted: kept == wanted.len(),
                    gain: kept * kept * shut_out,
                    index: Reverse(atom),
                }));
            }
        }
        let Reverse(index) = best?.index;
        Some(index)
    }
}

/// For a condition such as `k = 4`, the term and the number.
fn as_equation(cond: &Cond) -> Option<(&Expr, i64)> {
    let Cond::Compare(term, links) = cond else {
        return None;
    };
    let [(Eq, number)] = &links[..] else {
        return None;
    };
    Some((term, i64::try_from(number.constant()?).ok()?))
}

/// Turns the clauses `k == 1` and `k == 4` into `k in (1, 4)`, and puts such lists first.
fn with_equations_merged(clauses: Vec<Cond>) -> Vec<Cond> {
    let mut numbers_by_term: Vec<(Expr, Vec<i64>)> = Vec::new();
    let mut others = Vec::new();
    for clause in clauses {
        let Some((term, number)) = as_equation(&clause) else {
            others.push(clause);
            continue;
        };
        match numbers_by_term.iter_mut().find(|(known, _)| known == term) {
            Some((_, numbers)) => numbers.push(number),
            None => numbers_by_term.push((term.clone(), vec![number])),
        }
    }
    let mut merged = Vec::new();
    for (term, mut numbers) in numbers_by_term {
        numbers.sort_unstable();
        merged.push(among(term, &numbers));
    }
    merged.extend(others);
    merged
}
