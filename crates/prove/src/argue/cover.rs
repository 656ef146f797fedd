//! Finds short conditions that hold at some points and not at others.

use super::atoms::{Atom, Atoms};
use super::cloud::Cloud;
use super::mask::Mask;
use super::tidy::{any, cond_length, with_fixed};
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Relation};
use std::borrow::Cow;

const BEAM: usize = 4;
const MAX_ATOMS: usize = 4;
/// What a clause costs, however short it is.
pub const OVERHEAD: usize = 8;
const MAX_LISTED: usize = 24;
const MAX_COST: usize = 90;

/// Atoms that together exclude every unwanted point.
#[derive(Clone)]
pub struct Conjunction {
    pub atoms: Vec<Atom>,
    /// The wanted points at which they hold.
    pub covered: Mask,
}

impl Conjunction {
    pub fn cost(&self) -> usize {
        self.atoms.iter().map(|atom| atom.cost + 1).sum()
    }

    /// Bounds on single coordinates come first.
    pub fn cond(&self) -> Option<Cond> {
        let mut conds = Vec::from_iter(self.atoms.iter().map(|atom| atom.cond.clone()));
        let is_fixed =
            |cond: &Cond| matches!(cond, Cond::Compare(_, rest) if rest[0].0 == Relation::Eq);
        conds.sort_by_key(|cond| (cond_length(cond), !is_fixed(cond), cond.to_string()));
        Cond::all(with_fixed(conds))
    }

    /// Without the atoms that the others make idle, and with the cheapest atom for each job.
    fn pruned(mut self, all: &Atoms, on: &Mask, off: &Mask) -> Conjunction {
        let within = |atoms: &[Atom], set: &Mask| {
            atoms
                .iter()
                .fold(set.clone(), |set, atom| set.and(&atom.mask))
        };
        for index in (0..self.atoms.len()).rev() {
            let (covered, left) = (
                within(&self.atoms, on),
                within(
                    &[&self.atoms[..index], &self.atoms[index + 1..]].concat(),
                    off,
                ),
            );
            let serves = |atom: &&Atom| {
                atom.cost < self.atoms[index].cost
                    && !atom.mask.meets(&left)
                    && covered.without(&atom.mask).is_empty()
            };
            if left.is_empty() {
                self.atoms.remove(index);
            } else if let Some(cheaper) =
                all.fixed.iter().filter(serves).min_by_key(|atom| atom.cost)
            {
                self.atoms[index] = cheaper.clone();
            }
        }
        Conjunction {
            covered: within(&self.atoms, on),
            ..self
        }
    }
}

/// The conjunction that covers the most of `on` for its length, and none of `off`.
pub fn conjunction(
    atoms: &Atoms,
    more: &[Atom],
    on: &Mask,
    off: &Mask,
    pace: &Pace,
) -> Option<Conjunction> {
    beam_search(atoms, more, (on, off), 0, pace)
}

/// The shortest conjunction that covers all of `on`, and none of `off`.
pub fn enclosure(
    atoms: &Atoms,
    more: &[Atom],
    on: &Mask,
    off: &Mask,
    pace: &Pace,
) -> Option<Conjunction> {
    beam_search(atoms, more, (on, off), on.count(), pace)
}

fn beam_search(
    atoms: &Atoms,
    more: &[Atom],
    (on, off): (&Mask, &Mask),
    least: usize,
    pace: &Pace,
) -> Option<Conjunction> {
    let start = Conjunction {
        atoms: Vec::new(),
        covered: on.clone(),
    };
    if off.is_empty() {
        return Some(start);
    }
    let (mut beam, mut best, mut record) = (vec![(start, off.clone())], None, 0.0);
    for _ in 0..MAX_ATOMS {
        let mut longer: Vec<(f64, usize, Cow<Atom>)> = Vec::new();
        for (index, (so_far, off)) in beam.iter().enumerate() {
            pace.tick((atoms.fixed.len() * (on.count() + off.count()).max(640) / 32) as u64)
                .ok()?;
            let (wanted, unwanted, cost) = (
                so_far.covered.count() as f64,
                off.count(),
                so_far.cost() + OVERHEAD,
            );
            let fitted = atoms
                .fitted(&so_far.covered, off)
                .into_iter()
                .map(Cow::Owned);
            for atom in more
                .iter()
                .chain(&atoms.fixed)
                .map(Cow::Borrowed)
                .chain(fitted)
            {
                let kept = so_far.covered.shared(&atom.mask) as f64;
                let worth = kept / (cost + atom.cost + 1) as f64;
                if worth <= record || kept < least as f64 {
                    continue;
                }
                match off.shared(&atom.mask) {
                    0 => {
                        (record, best) = (
                            worth,
                            Some([&so_far.atoms[..], &[atom.into_owned()]].concat()),
                        )
                    }
                    left if left < unwanted => {
                        let sharper =
                            (kept / (kept + left as f64)) / (wanted / (wanted + unwanted as f64));
                        longer.push((
                            kept * sharper.ln() / (atom.cost + OVERHEAD) as f64,
                            index,
                            atom,
                        ));
                    }
                    _ => {}
                }
            }
        }
        longer.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut next: Vec<(Conjunction, Mask)> = Vec::new();
        for (_, index, atom) in longer {
            let (covered, off) = (
                beam[index].0.covered.and(&atom.mask),
                beam[index].1.and(&atom.mask),
            );
            if next.len() == BEAM {
                break;
            } else if next
                .iter()
                .all(|(known, own)| known.covered != covered || *own != off)
            {
                next.push((
                    Conjunction {
                        atoms: [&beam[index].0.atoms[..], &[atom.into_owned()]].concat(),
                        covered,
                    },
                    off,
                ));
            }
        }
        beam = next;
    }
    best.map(|chosen| {
        Conjunction {
            atoms: chosen,
            covered: on.clone(),
        }
        .pruned(atoms, on, off)
    })
}

/// The points as a list, if they are few and none is far out.
pub fn short_list(cloud: &Cloud, set: &Mask) -> Option<Cond> {
    if set.count() > MAX_LISTED || set.meets(&cloud.far()) {
        None
    } else {
        cloud.listed(set)
    }
}

/// Clauses that cover all of `on` and none of `off`, with a list for the points that are left over.
pub fn disjunction(
    cloud: &Cloud,
    atoms: &Atoms,
    on: &Mask,
    off: &Mask,
    pace: &Pace,
) -> Option<Cond> {
    let (mut open, mut found, mut cost) = (on.clone(), Vec::new(), 0);
    let pays = |covered: usize, cost: usize| covered * cloud.names.len() > cost + OVERHEAD / 2;
    while !open.is_empty() {
        let next = conjunction(atoms, &[], &open, off, pace);
        if short_list(cloud, &open).is_some()
            && !next
                .as_ref()
                .is_some_and(|next| pays(next.covered.count(), next.cost()))
        {
            break;
        }
        let next = next.filter(|next| cost + next.cost() <= MAX_COST)?;
        (open, cost) = (open.without(&next.covered), cost + next.cost());
        found.push(next.cond()?);
    }
    // A clause may have been bent to take in a few points that another covers, or that are better listed.
    for index in 0..found.len() {
        let others = found.iter().enumerate().filter(|(at, _)| *at != index);
        let own = others.fold(on.without(&open), |rest, (_, other)| {
            rest.without(&cloud.holding(other))
        });
        let shorter = if own.is_empty() {
            None
        } else {
            enclosure(atoms, &[], &own, off, pace).and_then(|own| own.cond())
        };
        if let Some(shorter) =
            shorter.filter(|shorter| cond_length(shorter) < cond_length(&found[index]))
        {
            found[index] = shorter;
        }
    }
    let rest = found.iter().fold(on.clone(), |rest, clause| {
        rest.without(&cloud.holding(clause))
    });
    any(found.into_iter().chain(cloud.listed(&rest)))
}
