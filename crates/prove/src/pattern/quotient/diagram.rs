//! Sets of sums, as diagrams. A set is sliced by how many copies a sum has of the largest heap that matters. The slices
//! repeat in the end, so they are kept as a lasso, and each set is stored once.

use lastmove_check::{Meter, Rejection};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// A lasso may have this many slices.
const LONGEST: usize = 96;

pub type Set = u32;
pub const NONE: Set = 0;
pub const ALL: Set = 1;

/// A heap, counted from 1. Level 0 is that of the two sets that no heap matters to.
pub type Level = u32;
/// A multiset of heaps.
pub type Bag = Vec<Level>;
type Slices = SmallVec<[Set; 10]>;
pub type Found<T> = Result<T, Rejection>;

pub fn overgrown() -> Rejection {
    Rejection::Unproved("it grows too large to follow, and may be infinite".into())
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Lasso {
    level: Level,
    /// The slices from this one on repeat.
    start: u32,
    slices: Rc<[Set]>,
}

impl Lasso {
    fn slice(&self, copies: usize) -> Set {
        let start = self.start as usize;
        self.slices[if copies < self.slices.len() {
            copies
        } else {
            start + (copies - start) % self.period()
        }]
    }

    fn period(&self) -> usize {
        self.slices.len() - self.start as usize
    }
}

pub struct Diagrams {
    lassos: Vec<Lasso>,
    sets: FxHashMap<Lasso, Set>,
    unions: FxHashMap<(Set, Set), Set>,
    shifts: FxHashMap<(Set, Level), Set>,
    /// The heaps of the game that is being solved, ascending, each with its options.
    heaps: Vec<(Level, Rc<[Bag]>)>,
    reaching: FxHashMap<(usize, Set), Set>,
    solved: FxHashMap<(usize, Set), Set>,
}

impl Diagrams {
    pub fn new() -> Diagrams {
        let lassos = [NONE, ALL]
            .map(|set| Lasso {
                level: 0,
                start: 0,
                slices: [set].into(),
            })
            .into();
        let (sets, unions, shifts, heaps, reaching, solved) = Default::default();
        Diagrams {
            lassos,
            sets,
            unions,
            shifts,
            heaps,
            reaching,
            solved,
        }
    }

    fn level(&self, set: Set) -> Level {
        self.lassos[set as usize].level
    }

    /// The set by the copies of a heap that is no smaller than any that matters to it.
    fn sliced(&self, set: Set, level: Level) -> (usize, usize, impl Fn(usize) -> Set + use<>) {
        let own = Some(&self.lassos[set as usize])
            .filter(|own| own.level == level)
            .cloned();
        let (start, period) = own
            .as_ref()
            .map_or((0, 1), |own| (own.start as usize, own.period()));
        (start, period, move |copies| {
            own.as_ref().map_or(set, |own| own.slice(copies))
        })
    }

    /// The set with these slices, by its shortest lasso.
    fn make(
        &mut self,
        level: Level,
        mut start: usize,
        mut slices: &[Set],
        meter: &Meter,
    ) -> Found<Set> {
        let cycle = &slices[start..];
        let repeats = |&period: &usize| {
            cycle.len().is_multiple_of(period) && cycle[period..] == cycle[..cycle.len() - period]
        };
        slices = &slices[..start + (1..=cycle.len() / 2).find(repeats).unwrap_or(cycle.len())];
        while start > 0 && slices[start - 1] == slices[slices.len() - 1] {
            (start, slices) = (start - 1, &slices[..slices.len() - 1]);
        }
        if let [only] = slices {
            return Ok(*only);
        }
        meter.spend(32 + 4 * slices.len() as u64)?;
        meter.room(
            (6 * self.lassos.len() + self.unions.len() + self.shifts.len() + 2 * self.solved.len())
                as u64,
            32,
        )?;
        Ok(*self
            .sets
            .entry(Lasso {
                level,
                start: start as u32,
                slices: slices.into(),
            })
            .or_insert_with_key(|lasso| {
                self.lassos.push(lasso.clone());
                self.lassos.len() as Set - 1
            }))
    }

    fn union(&mut self, a: Set, b: Set, meter: &Meter) -> Found<Set> {
        let (a, b) = (a.min(b), a.max(b));
        if a <= ALL || a == b {
            return Ok(if a == ALL { ALL } else { b });
        } else if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let level = self.level(a).max(self.level(b));
        let ((start, period, first), (other_start, other_period, second)) =
            (self.sliced(a, level), self.sliced(b, level));
        let start = start.max(other_start);
        let length = Some(start + num_integer::lcm(period, other_period))
            .filter(|&length| length <= LONGEST)
            .ok_or_else(overgrown)?;
        let mut slices = Slices::new();
        for copies in 0..length {
            slices.push(self.union(first(copies), second(copies), meter)?);
        }
        let union = self.make(level, start, &slices, meter)?;
        self.unions.insert((a, b), union);
        Ok(union)
    }

    /// The sums that are in the set once this heap is added.
    pub fn shifted(&mut self, set: Set, heap: Level, meter: &Meter) -> Found<Set> {
        if self.level(set) < heap {
            return Ok(set);
        } else if let Some(&known) = self.shifts.get(&(set, heap)) {
            return Ok(known);
        }
        let (own, mut slices) = (self.lassos[set as usize].clone(), Slices::new());
        for copies in 0..own.slices.len() {
            slices.push(if own.level == heap {
                own.slice(copies + 1)
            } else {
                self.shifted(own.slice(copies), heap, meter)?
            });
        }
        let shifted = self.make(own.level, own.start as usize, &slices, meter)?;
        self.shifts.insert((set, heap), shifted);
        Ok(shifted)
    }

    pub fn has_empty_sum(&self, mut set: Set) -> bool {
        while set > ALL {
            set = self.lassos[set as usize].slices[0];
        }
        set == ALL
    }

    /// The lost sums of these heaps, in misère play. They ascend, and each has options of smaller ones.
    pub fn lost_sums(&mut self, heaps: Vec<(Level, Rc<[Bag]>)>, meter: &Meter) -> Found<Set> {
        (self.heaps, self.reaching, self.solved) =
            (heaps, FxHashMap::default(), FxHashMap::default());
        let mut only_empty = ALL;
        for index in 0..self.heaps.len() {
            only_empty = self.make(self.heaps[index].0, 1, &[only_empty, NONE], meter)?;
        }
        self.solve(self.heaps.len(), only_empty, meter)
    }

    /// The sums beside which the heap of this index has a move into the set.
    fn reach(&mut self, index: usize, set: Set, meter: &Meter) -> Found<Set> {
        if let Some(&known) = self.reaching.get(&(index, set)) {
            return Ok(known);
        }
        let mut all = NONE;
        for option in self.heaps[index].1.clone().iter() {
            meter.spend(4 + 4 * option.len() as u64)?;
            let beside = option
                .iter()
                .try_fold(set, |set, &heap| self.shifted(set, heap, meter))?;
            all = self.union(all, beside, meter)?;
        }
        self.reaching.insert((index, set), all);
        Ok(all)
    }

    /// The lost sums of the first `count` heaps, if those in `won` are won by a move elsewhere. With one more copy of the
    /// last heap, the sums from which that copy leads into the slice before are won too.
    fn solve(&mut self, count: usize, won: Set, meter: &Meter) -> Found<Set> {
        if count == 0 || won == ALL {
            return Ok(if won == NONE { ALL } else { NONE });
        } else if let Some(&known) = self.solved.get(&(count, won)) {
            return Ok(known);
        }
        let (level, mut slices) = (self.heaps[count - 1].0, Slices::new());
        let (start, period, won_with) = self.sliced(won, level);
        for copies in 0..LONGEST {
            let by_copy = slices
                .last()
                .map_or(Ok(NONE), |&before| self.reach(count - 1, before, meter))?;
            let won_here = self.union(won_with(copies), by_copy, meter)?;
            let slice = self.solve(count - 1, won_here, meter)?;
            // The next slice follows from this one and from the place in the lasso of `won`.
            let mut earlier = (start.saturating_sub(1)..copies)
                .rev()
                .skip(period - 1)
                .step_by(period);
            if let Some(again) = earlier.find(|&at| slices[at] == slice) {
                let lost = self.make(level, again, &slices, meter)?;
                self.solved.insert((count, won), lost);
                return Ok(lost);
            }
            slices.push(slice);
        }
        Err(overgrown())
    }
}
