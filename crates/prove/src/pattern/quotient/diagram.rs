//! Sets of sums, as diagrams. A set is sliced by how many copies a sum has of the largest heap that matters. The slices
//! repeat in the end, so they are kept as a *lasso*: a few first slices and then a cycle. Each set is stored once.
//!
//! The sums with an even number of heaps of 1, for example, have the slices [`ALL`] and [`NONE`] in turn.

use lastmove_check::{Meter, Rejection};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// A lasso may have this many slices. Those of an infinite quotient need never repeat, so there has to be an end.
const MAX_SLICES: usize = 96;

/// A set of sums, by its index in [`Diagrams`].
pub type Set = u32;
const NONE: Set = 0;
const ALL: Set = 1;

/// A heap, counted from 1. Level 0 is that of the two sets that no heap matters to.
pub type Level = u32;
/// A multiset of heaps.
pub type Bag = Vec<Level>;
type Slices = SmallVec<[Set; 10]>;
pub type Found<T> = Result<T, Rejection>;

/// The reason for giving up at any of the limits on a quotient's size.
pub fn too_large() -> Rejection {
    Rejection::Unproved("it grows too large to follow, and may be infinite".into())
}

/// A heap of the game that is to be solved. Its options consist of smaller heaps.
pub struct Heap {
    pub level: Level,
    pub options: Rc<[Bag]>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Lasso {
    level: Level,
    /// The slices from this one on repeat.
    start: u32,
    slices: Rc<[Set]>,
}

impl Lasso {
    /// The sums of smaller heaps that are in the set together with so many copies of its heap.
    fn slice(&self, copies: usize) -> Set {
        if copies < self.slices.len() {
            return self.slices[copies];
        }
        let start = self.start as usize;
        self.slices[start + (copies - start) % self.period()]
    }

    fn period(&self) -> usize {
        self.slices.len() - self.start as usize
    }
}

/// A set, seen by the copies of one heap.
enum Sliced {
    By(Lasso),
    /// The heap does not matter, so each slice is the set itself.
    Constant(Set),
}

impl Sliced {
    fn start(&self) -> usize {
        match self {
            Sliced::By(lasso) => lasso.start as usize,
            Sliced::Constant(_) => 0,
        }
    }

    fn period(&self) -> usize {
        match self {
            Sliced::By(lasso) => lasso.period(),
            Sliced::Constant(_) => 1,
        }
    }

    fn slice(&self, copies: usize) -> Set {
        match self {
            Sliced::By(lasso) => lasso.slice(copies),
            Sliced::Constant(set) => *set,
        }
    }
}

/// All sets so far, with the results of the operations on them.
pub struct Diagrams {
    lassos: Vec<Lasso>,
    sets: FxHashMap<Lasso, Set>,
    unions: FxHashMap<(Set, Set), Set>,
    shifts: FxHashMap<(Set, Level), Set>,
    /// Those of the game that is being solved, ascending.
    heaps: Vec<Heap>,
    reaching: FxHashMap<(usize, Set), Set>,
    solved: FxHashMap<(usize, Set), Set>,
}

impl Diagrams {
    pub fn new() -> Diagrams {
        let constant = |set| Lasso {
            level: 0,
            start: 0,
            slices: [set].into(),
        };
        Diagrams {
            lassos: vec![constant(NONE), constant(ALL)],
            sets: FxHashMap::default(),
            unions: FxHashMap::default(),
            shifts: FxHashMap::default(),
            heaps: Vec::new(),
            reaching: FxHashMap::default(),
            solved: FxHashMap::default(),
        }
    }

    /// The largest heap that matters to the set.
    fn level(&self, set: Set) -> Level {
        self.lassos[set as usize].level
    }

    /// The set by the copies of a heap that is no smaller than any that matters to it.
    fn sliced(&self, set: Set, level: Level) -> Sliced {
        let lasso = &self.lassos[set as usize];
        if lasso.level == level {
            Sliced::By(lasso.clone())
        } else {
            Sliced::Constant(set)
        }
    }

    /// The set with these slices, which repeat from `start` on. It is stored if it is new.
    fn make(&mut self, level: Level, start: usize, slices: &[Set], meter: &Meter) -> Found<Set> {
        let (start, slices) = shortest_lasso(start, slices);
        if let [only] = slices {
            return Ok(*only);
        }
        meter.spend(32 + 4 * slices.len() as u64)?;
        let stored =
            6 * self.lassos.len() + self.unions.len() + self.shifts.len() + 2 * self.solved.len();
        meter.room(stored as u64, 32)?;
        let lasso = Lasso {
            level,
            start: start as u32,
            slices: slices.into(),
        };
        let set = self.sets.entry(lasso).or_insert_with_key(|lasso| {
            self.lassos.push(lasso.clone());
            self.lassos.len() as Set - 1
        });
        Ok(*set)
    }

    fn union(&mut self, a: Set, b: Set, meter: &Meter) -> Found<Set> {
        let (a, b) = (a.min(b), a.max(b));
        if a == ALL {
            return Ok(ALL);
        }
        if a == NONE || a == b {
            return Ok(b);
        }
        if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let level = self.level(a).max(self.level(b));
        let first = self.sliced(a, level);
        let second = self.sliced(b, level);
        let start = first.start().max(second.start());
        let length = start + num_integer::lcm(first.period(), second.period());
        if length > MAX_SLICES {
            return Err(too_large());
        }
        let mut slices = Slices::new();
        for copies in 0..length {
            slices.push(self.union(first.slice(copies), second.slice(copies), meter)?);
        }
        let union = self.make(level, start, &slices, meter)?;
        self.unions.insert((a, b), union);
        Ok(union)
    }

    /// The sums that are in the set once this heap is added.
    pub fn shifted(&mut self, set: Set, heap: Level, meter: &Meter) -> Found<Set> {
        if self.level(set) < heap {
            return Ok(set);
        }
        if let Some(&known) = self.shifts.get(&(set, heap)) {
            return Ok(known);
        }
        let lasso = self.lassos[set as usize].clone();
        let mut slices = Slices::new();
        for copies in 0..lasso.slices.len() {
            slices.push(if lasso.level == heap {
                lasso.slice(copies + 1)
            } else {
                self.shifted(lasso.slice(copies), heap, meter)?
            });
        }
        let shifted = self.make(lasso.level, lasso.start as usize, &slices, meter)?;
        self.shifts.insert((set, heap), shifted);
        Ok(shifted)
    }

    pub fn has_empty_sum(&self, mut set: Set) -> bool {
        while set > ALL {
            set = self.lassos[set as usize].slices[0];
        }
        set == ALL
    }

    /// The lost sums of these heaps, in misère play. The heaps ascend.
    pub fn lost_sums(&mut self, heaps: Vec<Heap>, meter: &Meter) -> Found<Set> {
        self.heaps = heaps;
        self.reaching = FxHashMap::default();
        self.solved = FxHashMap::default();
        // The empty sum is won without a move.
        let mut only_empty = ALL;
        for index in 0..self.heaps.len() {
            only_empty = self.make(self.heaps[index].level, 1, &[only_empty, NONE], meter)?;
        }
        self.solve(self.heaps.len(), only_empty, meter)
    }

    /// The sums beside which the heap of this index has a move into the set.
    fn reach(&mut self, index: usize, set: Set, meter: &Meter) -> Found<Set> {
        if let Some(&known) = self.reaching.get(&(index, set)) {
            return Ok(known);
        }
        let mut by_any_move = NONE;
        for option in self.heaps[index].options.clone().iter() {
            meter.spend(4 + 4 * option.len() as u64)?;
            let mut by_this_move = set;
            for &heap in option {
                by_this_move = self.shifted(by_this_move, heap, meter)?;
            }
            by_any_move = self.union(by_any_move, by_this_move, meter)?;
        }
        self.reaching.insert((index, set), by_any_move);
        Ok(by_any_move)
    }

    /// The lost sums of the first `count` heaps, if those in `won` are won by a move elsewhere. With one more copy of the
    /// last heap, the sums from which that copy leads into the slice before are won too.
    fn solve(&mut self, count: usize, won: Set, meter: &Meter) -> Found<Set> {
        if count == 0 || won == ALL {
            return Ok(if won == NONE { ALL } else { NONE });
        }
        if let Some(&known) = self.solved.get(&(count, won)) {
            return Ok(known);
        }
        let level = self.heaps[count - 1].level;
        let won_elsewhere = self.sliced(won, level);
        let mut slices = Slices::new();
        for copies in 0..MAX_SLICES {
            let won_by_copy = match slices.last() {
                Some(&before) => self.reach(count - 1, before, meter)?,
                None => NONE,
            };
            let won_here = self.union(won_elsewhere.slice(copies), won_by_copy, meter)?;
            let slice = self.solve(count - 1, won_here, meter)?;
            // The next slice follows from this one and from the place in the lasso of `won`.
            let period = won_elsewhere.period();
            let mut at_same_place = (won_elsewhere.start().saturating_sub(1)..copies)
                .rev()
                .skip(period - 1)
                .step_by(period);
            if let Some(start) = at_same_place.find(|&earlier| slices[earlier] == slice) {
                let lost = self.make(level, start, &slices, meter)?;
                self.solved.insert((count, won), lost);
                return Ok(lost);
            }
            slices.push(slice);
        }
        Err(too_large())
    }
}

/// The same endless sequence, of slices that repeat from `start` on, with its least period and its earliest start.
fn shortest_lasso(mut start: usize, slices: &[Set]) -> (usize, &[Set]) {
    let cycle = &slices[start..];
    let is_period = |&period: &usize| {
        cycle.len().is_multiple_of(period) && cycle[period..] == cycle[..cycle.len() - period]
    };
    let period = (1..=cycle.len() / 2).find(is_period).unwrap_or(cycle.len());
    while start > 0 && slices[start - 1] == slices[start + period - 1] {
        start -= 1;
    }
    (start, &slices[..start + period])
}
