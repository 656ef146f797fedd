//! The ways in which a pattern matches a row or a bag.
//!
//! A pattern has *pieces*: single entries, and stretches of any length. In a row they follow each other, so a match is a
//! choice of their lengths. In a bag a match is a choice of entries for each piece. Conditions such as `len(part) <= 3`
//! bound the lengths beforehand, so that few matches are tried in vain.

use super::evaluate::{CompiledExpr, Namespace, Workspace};
use crate::number::Flow;
use lastmove_check::{Binder, Clause, Cond, Expr, Fold, List, ListClause, Op, Relation};
use smallvec::SmallVec;

/// Is given where each piece of a row starts, and where the last ends.
pub type OnMatch<'v> = &'v mut dyn FnMut(&mut Workspace, &[usize]) -> Flow;

/// How long a piece may be.
#[derive(Clone, Copy)]
struct LengthRange {
    least: usize,
    most: usize,
}

/// For each piece.
type Lengths = SmallVec<[LengthRange; 4]>;

/// A bound on the length of a piece, which the rule's conditions imply.
struct LengthBound {
    piece: usize,
    is_upper: bool,
    length: CompiledExpr,
}

/// The entries of a bag that have one size.
struct EqualEntries {
    entry: i64,
    /// How many of them no piece has taken.
    left: usize,
}

pub struct Matcher {
    /// For each name, its slot and whether it is a stretch.
    pub slots: Vec<(usize, bool)>,
    bounds: Vec<LengthBound>,
}

/// What the conditions say of `len(name)`: each bound, with whether it is an upper one.
pub fn length_bounds(name: &str, clauses: &[ListClause]) -> Vec<(bool, Expr)> {
    let length = Fold::Len.of(List::name(name));
    let mut bounds = Vec::new();
    for clause in clauses {
        let ListClause::Plain(Clause::If(cond)) = clause else {
            continue;
        };
        for conjunct in cond.conjuncts() {
            let Cond::Compare(_, links) = conjunct else {
                continue;
            };
            for (left, (relation, right)) in conjunct.exprs().into_iter().zip(links) {
                if *left == length {
                    add_bounds(*relation, right, true, &mut bounds);
                } else if *right == length {
                    add_bounds(*relation, left, false, &mut bounds);
                }
            }
        }
    }
    bounds
}

/// Adds the bounds that a comparison of the length with `other` gives. `is_left` says on which side the length stands.
fn add_bounds(relation: Relation, other: &Expr, is_left: bool, bounds: &mut Vec<(bool, Expr)>) {
    let other_plus = |step: i8| other.clone().op(Op::Add, Expr::int(step));
    let is_upper = matches!(relation, Relation::Le | Relation::Lt) == is_left;
    match relation {
        Relation::Eq => bounds.extend([(false, other_plus(0)), (true, other_plus(0))]),
        Relation::Le | Relation::Ge => bounds.push((is_upper, other_plus(0))),
        Relation::Lt | Relation::Gt => {
            bounds.push((is_upper, other_plus(if is_upper { -1 } else { 1 })))
        }
        Relation::Ne => {}
    }
}

impl Matcher {
    /// Compiles a pattern, and brings its names into scope. Only bounds that need none of those names are used.
    pub fn new(pattern: &[Binder], clauses: &[ListClause], names: &mut Namespace) -> Matcher {
        let mut bounds = Vec::new();
        for (piece, binder) in pattern.iter().enumerate() {
            for (is_upper, bound) in length_bounds(&binder.name, clauses) {
                if !bound.has_name(&|name| !names.has(name)) {
                    bounds.push(LengthBound {
                        piece,
                        is_upper,
                        length: names.number(&bound),
                    });
                }
            }
        }
        let mut slots = Vec::new();
        for Binder { name, is_stretch } in pattern {
            slots.push((names.bind(name, *is_stretch), *is_stretch));
        }
        Matcher { slots, bounds }
    }

    /// How long each piece may be, at the position in the workspace.
    fn lengths(&self, workspace: &mut Workspace) -> Lengths {
        let whole = workspace.part(0).len();
        let top = workspace.store.len();
        let stretch = LengthRange {
            least: 0,
            most: whole,
        };
        let entry = LengthRange { least: 1, most: 1 };
        let mut lengths: Lengths = self
            .slots
            .iter()
            .map(|&(_, is_stretch)| if is_stretch { stretch } else { entry })
            .collect();
        for bound in &self.bounds {
            // One without a value is left to its condition, which may never be reached.
            let Ok(length) = workspace.number(&bound.length) else {
                workspace.store.truncate(top);
                continue;
            };
            let length = length.clamp(0, whole as i64 + 1) as usize;
            let range = &mut lengths[bound.piece];
            if bound.is_upper {
                range.most = range.most.min(length);
            } else {
                range.least = range.least.max(length);
            }
        }
        lengths
    }

    /// Visits each match of the workspace's row, with the pieces in their slots.
    pub fn each_in_row(&self, workspace: &mut Workspace, visit: OnMatch) -> Flow {
        let mut starts = SmallVec::from_elem(workspace.part(0).start, self.slots.len() + 1);
        self.row_from(0, &self.lengths(workspace), &mut starts, workspace, visit)
    }

    /// Tries each length for the piece `at` that leaves room for the later ones, and goes on with those.
    fn row_from(
        &self,
        at: usize,
        lengths: &Lengths,
        starts: &mut SmallVec<[usize; 6]>,
        workspace: &mut Workspace,
        visit: OnMatch,
    ) -> Flow {
        let start = starts[at];
        let left = workspace.part(0).end - start;
        let Some(&(slot, is_stretch)) = self.slots.get(at) else {
            return if left == 0 {
                visit(workspace, starts)
            } else {
                Ok(())
            };
        };
        let later = &lengths[at + 1..];
        let least_later: usize = later.iter().map(|range| range.least).sum();
        let most_later: usize = later.iter().map(|range| range.most).sum();
        let Some(room) = left.checked_sub(least_later) else {
            return Ok(());
        };
        let least = lengths[at].least.max(left.saturating_sub(most_later));
        let most = lengths[at].most.min(room);
        for length in least..=most {
            workspace.spend(2)?;
            starts[at + 1] = start + length;
            if is_stretch {
                workspace.set_list(slot, start..start + length)
            } else {
                workspace.set(slot, workspace.store[start])
            }
            self.row_from(at + 1, lengths, starts, workspace, visit)?;
        }
        Ok(())
    }

    /// Visits each match of the workspace's bag, with the pieces in their slots. Equal entries are matched once.
    pub fn each_in_bag(&self, workspace: &mut Workspace, visit: OnMatch) -> Flow {
        let lengths = self.lengths(workspace);
        let bag = &workspace.store[workspace.part(0)];
        let groups = bag
            .chunk_by(i64::eq)
            .map(|equal| EqualEntries {
                entry: equal[0],
                left: equal.len(),
            })
            .collect();
        // The widest part comes last, and takes what is left.
        let mut order = SmallVec::<[usize; 4]>::from_iter(0..self.slots.len());
        order.sort_by_key(|&at| {
            let (_, is_stretch) = self.slots[at];
            (is_stretch, lengths[at].most)
        });
        let mut search = BagMatch {
            slots: &self.slots,
            lengths,
            groups,
            visit,
        };
        search.match_pieces(&order, workspace)
    }
}

/// The search for the matches of one bag.
struct BagMatch<'m, 'v> {
    slots: &'m [(usize, bool)],
    lengths: Lengths,
    groups: Vec<EqualEntries>,
    visit: OnMatch<'v>,
}

impl BagMatch<'_, '_> {
    /// Shares out the entries that are left among these pieces in every way, and visits each way that leaves none.
    fn match_pieces(&mut self, pieces: &[usize], workspace: &mut Workspace) -> Flow {
        let Some((&piece, later)) = pieces.split_first() else {
            if self.groups.iter().any(|group| group.left > 0) {
                return Ok(());
            }
            return (self.visit)(workspace, &[]);
        };
        let (slot, is_stretch) = self.slots[piece];
        if !is_stretch {
            return self.match_entry(slot, later, workspace);
        }
        let top = workspace.store.len();
        if later.is_empty() {
            let rest = self.groups.iter().map(|group| (group.entry, group.left));
            set_part(workspace, slot, top, rest)?;
            (self.visit)(workspace, &[])?;
        } else {
            self.match_part(slot, self.lengths[piece], later, workspace)?;
        }
        workspace.store.truncate(top);
        Ok(())
    }

    /// Puts each different entry that is left in the slot, the largest first, and goes on with the later pieces.
    fn match_entry(&mut self, slot: usize, later: &[usize], workspace: &mut Workspace) -> Flow {
        for group in (0..self.groups.len()).rev() {
            if self.groups[group].left == 0 {
                continue;
            }
            workspace.spend(2)?;
            workspace.set(slot, self.groups[group].entry);
            self.groups[group].left -= 1;
            self.match_pieces(later, workspace)?;
            self.groups[group].left += 1;
        }
        Ok(())
    }

    /// Puts each part of what is left in the slot, if its length is allowed, and goes on with the later pieces.
    fn match_part(
        &mut self,
        slot: usize,
        length: LengthRange,
        later: &[usize],
        workspace: &mut Workspace,
    ) -> Flow {
        let top = workspace.store.len();
        let mut taken = vec![0; self.groups.len()];
        let mut size = 0;
        'parts: loop {
            workspace.spend(self.groups.len())?;
            if size >= length.least {
                let part = self
                    .groups
                    .iter()
                    .zip(&taken)
                    .map(|(group, &count)| (group.entry, count));
                set_part(workspace, slot, top, part)?;
                self.match_pieces(later, workspace)?;
            }
            // The numbers that are taken count up like the digits of a number, the first fastest.
            for (group, taken) in self.groups.iter_mut().zip(&mut taken) {
                if group.left > 0 && size < length.most {
                    group.left -= 1;
                    *taken += 1;
                    size += 1;
                    continue 'parts;
                }
                group.left += *taken;
                size -= *taken;
                *taken = 0;
            }
            return Ok(());
        }
    }
}

/// Writes so many copies of each entry into the store from `top` on, and makes them the list in the slot.
fn set_part(
    workspace: &mut Workspace,
    slot: usize,
    top: usize,
    counts: impl Iterator<Item = (i64, usize)>,
) -> Flow {
    workspace.store.truncate(top);
    for (entry, count) in counts {
        workspace.store.extend(std::iter::repeat_n(entry, count));
    }
    workspace.set_list(slot, top..workspace.store.len());
    workspace.spend(2 + workspace.store.len() - top)
}
