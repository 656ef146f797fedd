//! Finds short conditions that hold at some sample points, the wanted ones, and not at others, the unwanted ones.
//!
//! A conjunction is found by a beam search that adds one [atom](super::atoms) at a time. A disjunction is built greedily: it
//! takes the conjunction that covers the most for its length, until the points that are left are better listed.

use super::atoms::{Atom, Atoms};
use super::mask::Mask;
use super::positions::SamplePositions;
use super::tidy::{any, cond_length, with_fixed};
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Relation};
use std::borrow::Cow;

/// So many unfinished conjunctions are kept. Each costs a pass over all atoms.
const BEAM: usize = 4;
/// A conjunction of more atoms is hard to read, and likely to fit by chance.
const MAX_ATOMS: usize = 4;
/// What a clause costs, however short it is, so that one long clause can beat several short ones.
const CLAUSE_COST: usize = 8;
/// A longer list of positions is no description for a reader.
const MAX_LISTED: usize = 24;
/// The search for a disjunction gives up when its clauses cost more, since they then only memorise the sample.
const MAX_COST: usize = 90;
/// Trying an atom is charged one step for so many points, since masks are compared a word at a time.
const POINTS_A_STEP: usize = 8;
/// It is charged for at least so many, since a mask of few points has as many words as any other.
const MIN_CHARGED_POINTS: usize = 640;

/// Atoms that together exclude every unwanted point.
#[derive(Clone)]
pub struct Conjunction {
    pub atoms: Vec<Atom>,
    /// The wanted points at which they hold.
    pub covered: Mask,
}

/// The points of the set at which all the atoms hold.
fn holding_all(atoms: &[Atom], set: &Mask) -> Mask {
    atoms
        .iter()
        .fold(set.clone(), |set, atom| set.and(&atom.mask))
}

impl Conjunction {
    pub fn cost(&self) -> usize {
        self.atoms.iter().map(|atom| atom.cost + 1).sum()
    }

    /// As one condition, with the shortest atoms first. `None` if there is no atom.
    pub fn cond(&self) -> Option<Cond> {
        let mut conds = Vec::from_iter(self.atoms.iter().map(|atom| atom.cond.clone()));
        let is_equation =
            |cond: &Cond| matches!(cond, Cond::Compare(_, rest) if rest[0].0 == Relation::Eq);
        conds.sort_by_key(|cond| (cond_length(cond), !is_equation(cond), cond.to_string()));
        Cond::all(with_fixed(conds))
    }

    /// Drops each chosen atom that the others make idle, and swaps each other one for the cheapest that does its job.
    fn pruned(mut chosen: Vec<Atom>, atoms: &Atoms, wanted: &Mask, unwanted: &Mask) -> Conjunction {
        for index in (0..chosen.len()).rev() {
            let others = [&chosen[..index], &chosen[index + 1..]].concat();
            let to_exclude = holding_all(&others, unwanted);
            if to_exclude.is_empty() {
                chosen.remove(index);
                continue;
            }
            let covered = holding_all(&chosen, wanted);
            let can_replace = |atom: &&Atom| {
                atom.cost < chosen[index].cost
                    && !atom.mask.meets(&to_exclude)
                    && covered.without(&atom.mask).is_empty()
            };
            let replacements = atoms.fixed.iter().filter(can_replace);
            if let Some(cheaper) = replacements.min_by_key(|atom| atom.cost) {
                chosen[index] = cheaper.clone();
            }
        }
        Conjunction {
            covered: holding_all(&chosen, wanted),
            atoms: chosen,
        }
    }
}

/// A conjunction that covers many wanted points for its length, and no unwanted one. It may also use the `extra` atoms.
pub fn conjunction(
    atoms: &Atoms,
    extra: &[Atom],
    wanted: &Mask,
    unwanted: &Mask,
    pace: &Pace,
) -> Option<Conjunction> {
    BeamSearch::new(atoms, extra, 0).run(wanted, unwanted, pace)
}

/// A short conjunction that covers every wanted point, and no unwanted one. It may also use the `extra` atoms.
pub fn covering_conjunction(
    atoms: &Atoms,
    extra: &[Atom],
    wanted: &Mask,
    unwanted: &Mask,
    pace: &Pace,
) -> Option<Conjunction> {
    BeamSearch::new(atoms, extra, wanted.count()).run(wanted, unwanted, pace)
}

/// A conjunction that still holds at some unwanted points.
struct Unfinished {
    conjunction: Conjunction,
    unwanted: Mask,
}

/// An atom that could be added to the entry `parent` of the beam.
struct Extension<'a> {
    parent: usize,
    atom: Cow<'a, Atom>,
    /// The information that it gains, for its cost.
    promise: f64,
}

struct BeamSearch<'a> {
    atoms: &'a Atoms,
    extra: &'a [Atom],
    /// A conjunction must cover so many wanted points.
    min_covered: usize,
    /// The best atoms so far that exclude every unwanted point.
    best: Option<Vec<Atom>>,
    /// How many points they cover, for their cost.
    best_score: f64,
}

impl<'a> BeamSearch<'a> {
    fn new(atoms: &'a Atoms, extra: &'a [Atom], min_covered: usize) -> BeamSearch<'a> {
        BeamSearch {
            atoms,
            extra,
            min_covered,
            best: None,
            best_score: 0.0,
        }
    }

    /// The best conjunction of up to [`MAX_ATOMS`] that the search meets, pruned. `None` if it meets none in time.
    fn run(mut self, wanted: &Mask, unwanted: &Mask, pace: &Pace) -> Option<Conjunction> {
        let empty = Conjunction {
            atoms: Vec::new(),
            covered: wanted.clone(),
        };
        if unwanted.is_empty() {
            return Some(empty);
        }
        let mut beam = vec![Unfinished {
            conjunction: empty,
            unwanted: unwanted.clone(),
        }];
        for _ in 0..MAX_ATOMS {
            let mut extensions = Vec::new();
            for (parent, entry) in beam.iter().enumerate() {
                let points = (wanted.count() + entry.unwanted.count()).max(MIN_CHARGED_POINTS);
                let steps = self.atoms.fixed.len() * points / POINTS_A_STEP;
                pace.tick(steps as u64).ok()?;
                self.try_each_atom(parent, entry, &mut extensions);
            }
            beam = next_beam(&beam, extensions);
        }
        Some(Conjunction::pruned(
            self.best?, self.atoms, wanted, unwanted,
        ))
    }

    /// Tries each atom after an entry of the beam. One that finishes it may become the best, and one that only excludes some
    /// unwanted points is added to `extensions`.
    fn try_each_atom(
        &mut self,
        parent: usize,
        entry: &Unfinished,
        extensions: &mut Vec<Extension<'a>>,
    ) {
        let so_far = &entry.conjunction;
        let wanted_before = so_far.covered.count() as f64;
        let unwanted_before = entry.unwanted.count();
        let precision_before = wanted_before / (wanted_before + unwanted_before as f64);
        let cost_before = so_far.cost() + CLAUSE_COST;
        let fitted = self.atoms.fitted(&so_far.covered, &entry.unwanted);
        let given = self.extra.iter().chain(&self.atoms.fixed);

        for atom in given
            .map(Cow::Borrowed)
            .chain(fitted.into_iter().map(Cow::Owned))
        {
            let wanted_after = so_far.covered.shared(&atom.mask) as f64;
            let score = wanted_after / (cost_before + atom.cost + 1) as f64;
            // More atoms can only lower the score.
            if score <= self.best_score || wanted_after < self.min_covered as f64 {
                continue;
            }
            let unwanted_after = entry.unwanted.shared(&atom.mask);
            if unwanted_after == 0 {
                self.best_score = score;
                self.best = Some([&so_far.atoms[..], &[atom.into_owned()]].concat());
            } else if unwanted_after < unwanted_before {
                let precision_after = wanted_after / (wanted_after + unwanted_after as f64);
                let gain = wanted_after * (precision_after / precision_before).ln();
                extensions.push(Extension {
                    parent,
                    promise: gain / (atom.cost + CLAUSE_COST) as f64,
                    atom,
                });
            }
        }
    }
}

/// The beam after its most promising extensions, of which no two hold at the same points.
fn next_beam(beam: &[Unfinished], mut extensions: Vec<Extension>) -> Vec<Unfinished> {
    extensions.sort_by(|a, b| b.promise.total_cmp(&a.promise));
    let mut next: Vec<Unfinished> = Vec::new();
    for Extension { parent, atom, .. } in extensions {
        if next.len() == BEAM {
            break;
        }
        let parent = &beam[parent];
        let covered = parent.conjunction.covered.and(&atom.mask);
        let unwanted = parent.unwanted.and(&atom.mask);
        let is_known = next
            .iter()
            .any(|known| known.conjunction.covered == covered && known.unwanted == unwanted);
        if !is_known {
            let atoms = [&parent.conjunction.atoms[..], &[atom.into_owned()]].concat();
            next.push(Unfinished {
                conjunction: Conjunction { atoms, covered },
                unwanted,
            });
        }
    }
    next
}

/// The condition that lists the points, if they are few and none is far out.
pub fn short_list(sample: &SamplePositions, set: &Mask) -> Option<Cond> {
    if set.count() > MAX_LISTED || set.meets(&sample.outer_part()) {
        return None;
    }
    sample.listed(set)
}

/// Clauses that cover every wanted point and no unwanted one, with a list for the points that are left over.
pub fn disjunction(
    sample: &SamplePositions,
    atoms: &Atoms,
    wanted: &Mask,
    unwanted: &Mask,
    pace: &Pace,
) -> Option<Cond> {
    let beats_a_list = |clause: &Conjunction| {
        clause.covered.count() * sample.names.len() > clause.cost() + CLAUSE_COST / 2
    };
    let mut uncovered = wanted.clone();
    let mut clauses = Vec::new();
    let mut cost = 0;
    while !uncovered.is_empty() {
        let next = conjunction(atoms, &[], &uncovered, unwanted, pace);
        if short_list(sample, &uncovered).is_some() && !next.as_ref().is_some_and(beats_a_list) {
            break;
        }
        let next = next?;
        cost += next.cost();
        if cost > MAX_COST {
            return None;
        }
        uncovered = uncovered.without(&next.covered);
        clauses.push(next.cond()?);
    }

    let covered = wanted.without(&uncovered);
    shorten_each(&mut clauses, sample, atoms, &covered, unwanted, pace);
    let mut left_over = wanted.clone();
    for clause in &clauses {
        left_over = left_over.without(&sample.holding(clause));
    }
    any(clauses.into_iter().chain(sample.listed(&left_over)))
}

/// Replaces each clause by a shorter one, if one is found for the points that only it covers. A clause may have grown long
/// to take in a few points that another covers, or that are better listed.
fn shorten_each(
    clauses: &mut [Cond],
    sample: &SamplePositions,
    atoms: &Atoms,
    covered: &Mask,
    unwanted: &Mask,
    pace: &Pace,
) {
    for index in 0..clauses.len() {
        let mut needed = covered.clone();
        for other in clauses[..index].iter().chain(&clauses[index + 1..]) {
            needed = needed.without(&sample.holding(other));
        }
        if !needed.is_empty()
            && let Some(found) = covering_conjunction(atoms, &[], &needed, unwanted, pace)
            && let Some(cond) = found.cond()
            && cond_length(&cond) < cond_length(&clauses[index])
        {
            clauses[index] = cond;
        }
    }
}
