//! The ways in which a pattern matches a row or a bag.

use super::evaluate::{Namespace, Reckoning, Workspace};
use crate::number::Flow;
use lastmove_check::{Binder, Clause, Cond, Expr, Fold, List, ListClause, Op, Relation};
use smallvec::SmallVec;

/// Is given where each piece of a row starts, and where the last ends.
pub type OnMatch<'v> = &'v mut dyn FnMut(&mut Workspace, &[usize]) -> Flow;

/// The least and the greatest length of each piece.
type Lengths = SmallVec<[(usize, usize); 4]>;

pub struct Matcher {
    /// For each name, its slot and whether it is a stretch.
    pub slots: Vec<(usize, bool)>,
    /// Bounds on the length of a piece, each with whether it is an upper one. The rule's conditions imply them.
    bounds: Vec<(usize, bool, Reckoning)>,
}

/// What the conditions say of `len(name)`: each bound, with whether it is an upper one.
pub fn length_bounds(name: &str, clauses: &[ListClause]) -> Vec<(bool, Expr)> {
    let (length, mut bounds) = (Fold::Len.of(List::name(name)), Vec::new());
    let conds = clauses.iter().filter_map(|own| {
        if let ListClause::Plain(Clause::If(cond)) = own {
            Some(cond)
        } else {
            None
        }
    });
    for cond in conds.flat_map(Cond::conjuncts) {
        let Cond::Compare(_, links) = cond else {
            continue;
        };
        for (left, (relation, right)) in cond.exprs().into_iter().zip(links) {
            let (is_left, other) = if *left == length {
                (true, right)
            } else {
                (false, left)
            };
            let by = |step: i8| other.clone().op(Op::Add, Expr::int(step));
            match relation {
                _ if !is_left && *right != length => {}
                Relation::Eq => bounds.extend([(false, by(0)), (true, by(0))]),
                Relation::Le | Relation::Ge => {
                    bounds.push(((*relation == Relation::Le) == is_left, by(0)))
                }
                Relation::Lt | Relation::Gt if (*relation == Relation::Lt) == is_left => {
                    bounds.push((true, by(-1)))
                }
                Relation::Lt | Relation::Gt => bounds.push((false, by(1))),
                Relation::Ne => {}
            }
        }
    }
    bounds
}

impl Matcher {
    /// Brings the pattern's names into scope.
    pub fn new(pattern: &[Binder], clauses: &[ListClause], names: &mut Namespace) -> Matcher {
        let is_later = |name: &str| {
            !names
                .numbers
                .iter()
                .chain(&names.lists)
                .any(|own| own == name)
        };
        let all = pattern.iter().enumerate().flat_map(|(at, own)| {
            length_bounds(&own.name, clauses)
                .into_iter()
                .map(move |bound| (at, bound))
        });
        let early = all.filter(|(_, (_, bound))| !bound.has_name(&is_later));
        let bounds = early
            .map(|(at, (is_upper, bound))| (at, is_upper, names.number(&bound)))
            .collect();
        Matcher {
            bounds,
            slots: pattern
                .iter()
                .map(|own| (names.bind(&own.name, own.is_stretch), own.is_stretch))
                .collect(),
        }
    }

    fn lengths(&self, frame: &mut Workspace) -> Lengths {
        let (whole, top) = (frame.part(0).len(), frame.store.len());
        let mut lengths = Lengths::from_iter(
            self.slots
                .iter()
                .map(|own| if own.1 { (0, whole) } else { (1, 1) }),
        );
        for (at, is_upper, bound) in &self.bounds {
            // One without a value is left to its condition, which may never be reached.
            match frame
                .number(bound)
                .map(|bound| bound.clamp(0, whole as i64 + 1) as usize)
            {
                Ok(bound) if *is_upper => lengths[*at].1 = lengths[*at].1.min(bound),
                Ok(bound) => lengths[*at].0 = lengths[*at].0.max(bound),
                Err(_) => frame.store.truncate(top),
            }
        }
        lengths
    }

    pub fn each_in_row(&self, frame: &mut Workspace, visit: OnMatch) -> Flow {
        let mut starts = SmallVec::from_elem(frame.part(0).start, self.slots.len() + 1);
        self.row_from(0, &self.lengths(frame), &mut starts, frame, visit)
    }

    fn row_from(
        &self,
        at: usize,
        lengths: &Lengths,
        starts: &mut SmallVec<[usize; 6]>,
        frame: &mut Workspace,
        visit: OnMatch,
    ) -> Flow {
        let (start, left) = (starts[at], frame.part(0).end - starts[at]);
        let Some(&(slot, is_stretch)) = self.slots.get(at) else {
            return if left == 0 {
                visit(frame, starts)
            } else {
                Ok(())
            };
        };
        let (least, most) = lengths[at + 1..]
            .iter()
            .fold((0, 0), |all, own| (all.0 + own.0, all.1 + own.1));
        let Some(room) = left.checked_sub(least) else {
            return Ok(());
        };
        for length in lengths[at].0.max(left.saturating_sub(most))..=lengths[at].1.min(room) {
            frame.spend(2)?;
            starts[at + 1] = start + length;
            if is_stretch {
                frame.set_list(slot, start..start + length)
            } else {
                frame.set(slot, frame.store[start])
            }
            self.row_from(at + 1, lengths, starts, frame, visit)?;
        }
        Ok(())
    }

    /// Equal entries are matched once.
    pub fn each_in_bag(&self, frame: &mut Workspace, visit: OnMatch) -> Flow {
        let (lengths, bag) = (self.lengths(frame), &frame.store[frame.part(0)]);
        let mut groups = Vec::from_iter(bag.chunk_by(i64::eq).map(|equal| (equal[0], equal.len())));
        // The widest part comes last, and takes what is left.
        let mut order = SmallVec::<[usize; 4]>::from_iter(0..self.slots.len());
        order.sort_by_key(|&at| (self.slots[at].1, lengths[at].1));
        self.bag_from(&order, &lengths, &mut groups, frame, visit)
    }

    fn bag_from(
        &self,
        order: &[usize],
        lengths: &Lengths,
        groups: &mut [(i64, usize)],
        frame: &mut Workspace,
        visit: OnMatch,
    ) -> Flow {
        let Some((&at, later)) = order.split_first() else {
            return if groups.iter().all(|own| own.1 == 0) {
                visit(frame, &[])
            } else {
                Ok(())
            };
        };
        let ((slot, is_stretch), top) = (self.slots[at], frame.store.len());
        if !is_stretch {
            for group in (0..groups.len()).rev() {
                let Some(left) = groups[group].1.checked_sub(1) else {
                    continue;
                };
                frame.spend(2)?;
                frame.set(slot, groups[group].0);
                groups[group].1 = left;
                self.bag_from(later, lengths, groups, frame, visit)?;
                groups[group].1 += 1;
            }
            return Ok(());
        }
        let take = |frame: &mut Workspace, counts: &mut dyn Iterator<Item = (i64, usize)>| {
            frame.store.truncate(top);
            counts.for_each(|(entry, count)| frame.store.extend(std::iter::repeat_n(entry, count)));
            frame.set_list(slot, top..frame.store.len());
            frame.spend(2 + frame.store.len() - top)
        };
        if later.is_empty() {
            take(frame, &mut groups.iter().copied()).and_then(|()| visit(frame, &[]))?;
        } else {
            let (mut taken, mut size) = (vec![0; groups.len()], 0);
            'parts: loop {
                frame.spend(groups.len())?;
                if size >= lengths[at].0 {
                    take(
                        frame,
                        &mut groups
                            .iter()
                            .zip(&taken)
                            .map(|(own, &count)| (own.0, count)),
                    )?;
                    self.bag_from(later, lengths, groups, frame, visit)?;
                }
                for (own, taken) in groups.iter_mut().zip(&mut taken) {
                    if own.1 > 0 && size < lengths[at].1 {
                        (own.1, *taken, size) = (own.1 - 1, *taken + 1, size + 1);
                        continue 'parts;
                    }
                    (own.1, size, *taken) = (own.1 + *taken, size - *taken, 0);
                }
                break;
            }
        }
        frame.store.truncate(top);
        Ok(())
    }
}
