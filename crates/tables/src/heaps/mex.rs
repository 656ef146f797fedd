//! Looks up the options of one position, and takes their mex.
//!
//! A progression of options inside the box is a strided scan. If it overlaps the one that the previous position had,
//! only the difference is entered in a multiset. That sliding mex makes `take 1..n/2` nearly linear.

use super::store::{ACTIVE, KNOWN, Store, UNKNOWN};
use lastmove_base::pace::Pace;
use lastmove_check::{Op, Outcome, Side};
use lastmove_kernels::Multiset;
use lastmove_rules::heaps::moves::{Sink, unfold};
use lastmove_rules::number::{Flow, Halt, Number};
use smallvec::SmallVec;

/// A shorter progression is scanned, since a scan costs less for each option than an update of the multiset.
const LEAST_SLIDING: i64 = 24;
/// For the same reason, a window slides only if it is this many times as long as its ends have moved.
const LENGTH_PER_SHIFT: usize = 8;

/// Indices `residue + stride * i` of the store's array, for i from `from` up to `to`.
#[derive(Clone, Copy, Default)]
struct Window {
    residue: usize,
    stride: usize,
    from: usize,
    to: usize,
    /// Whether its entries are in the multiset.
    entered: bool,
}

impl Window {
    /// The window of `count` indices from `index` on. It is not yet entered.
    #[inline(always)]
    fn new(index: usize, stride: isize, count: usize) -> Window {
        let lowest = index.wrapping_add_signed(stride.min(0) * (count as isize - 1));
        let stride = stride.unsigned_abs();
        let (residue, from) = if stride == 1 {
            (0, lowest)
        } else {
            (lowest % stride, lowest / stride)
        };
        Window {
            residue,
            stride,
            from,
            to: from + count,
            entered: false,
        }
    }

    /// Whether so few indices differ that sliding from the old window pays.
    #[inline(always)]
    fn is_close_to(&self, old: &Window) -> bool {
        let shift = old.from.abs_diff(self.from) + old.to.abs_diff(self.to);
        old.residue == self.residue
            && old.stride == self.stride
            && LENGTH_PER_SHIFT * shift <= self.to - self.from
    }
}

/// What stays from one position to the next, for one side.
#[derive(Default)]
pub struct Marks {
    /// `seen[entry] == stamp` if an option has that entry. The length is a power of two above every entry.
    seen: Vec<u32>,
    stamp: u32,
    windows: Vec<Window>,
    sliding: Multiset,
}

impl Marks {
    /// Makes `seen` long enough for this entry, and for any nim-sum of entries up to it.
    pub fn make_room(&mut self, entry: u32) {
        if entry as usize + 2 >= self.seen.len() / 2 {
            // The marks are of no use after their position, and fresh zeros cost nothing until they are touched.
            self.seen = vec![0; 2 * (entry as usize + 3).next_power_of_two()];
        }
    }

    pub fn bytes(&self) -> usize {
        8 * self.seen.len()
    }

    /// For outcomes: goes through `count` options up to the first that is not won, and marks it if it is lost. Returns
    /// `false` if that one is unknown.
    #[inline(always)]
    fn mark_first_lost(&mut self, dense: &[u32], mut heaps: Strided, count: i64) -> bool {
        for _ in 0..count {
            let entry = heaps.next_entry(dense);
            if entry <= KNOWN {
                self.seen[KNOWN as usize] = if entry == KNOWN { self.stamp } else { 0 };
                return entry == KNOWN;
            }
        }
        true
    }

    /// Marks `count` options of one heap each. Returns whether all of them are known.
    #[inline(always)]
    fn mark_heaps(&mut self, dense: &[u32], mut heaps: Strided, count: i64) -> bool {
        let stamp = self.stamp;
        let seen = &mut self.seen[..];
        let mask = seen.len() - 1;
        seen[UNKNOWN as usize] = 0;
        seen[ACTIVE as usize] = 0;
        for _ in 0..count {
            seen[heaps.next_entry(dense) as usize & mask] = stamp;
        }
        seen[UNKNOWN as usize] == 0 && seen[ACTIVE as usize] == 0
    }

    /// Marks the nim-sums of `count` options of two heaps each. Returns whether all the heaps are known.
    #[inline(always)]
    fn mark_pairs(
        &mut self,
        dense: &[u32],
        mut heaps: Strided,
        mut others: Strided,
        count: i64,
    ) -> bool {
        let stamp = self.stamp;
        let mask = self.seen.len() - 1;
        let seen = &mut self.seen[..=mask];
        let mut least = KNOWN;
        for _ in 0..count {
            let a = heaps.next_entry(dense);
            let b = others.next_entry(dense);
            least = least.min(a).min(b);
            seen[entry_of_sum(a, b) & mask] = stamp;
        }
        least == KNOWN
    }

    /// As [`Marks::mark_pairs`], where one heap's index rises by one from `low` while the other's falls from `high`.
    #[inline(always)]
    fn mark_splits(&mut self, dense: &[u32], low: usize, high: usize, count: usize) -> bool {
        let stamp = self.stamp;
        let mask = self.seen.len() - 1;
        let seen = &mut self.seen[..=mask];
        // Where the two heaps change places half-way, the second half repeats the first.
        let count = if low + count == high + 1 {
            count.div_ceil(2)
        } else {
            count
        };
        let rising = &dense[low..low + count];
        let falling = &dense[high + 1 - count..high + 1];
        for (&a, &b) in rising.iter().zip(falling.iter().rev()) {
            seen[entry_of_sum(a, b) & mask] = stamp;
        }
        are_known(rising) && are_known(falling)
    }
}

/// A progression of indices of the store's array.
struct Strided {
    index: usize,
    stride: isize,
}

impl Strided {
    #[inline(always)]
    fn next_entry(&mut self, dense: &[u32]) -> u32 {
        let entry = dense[self.index];
        self.index = self.index.wrapping_add_signed(self.stride);
        entry
    }
}

/// The entry of two heaps side by side. It has no meaning unless both are known.
#[inline(always)]
fn entry_of_sum(a: u32, b: u32) -> usize {
    (a.wrapping_sub(KNOWN) ^ b.wrapping_sub(KNOWN)).wrapping_add(KNOWN) as usize
}

/// Whether all the entries are known. The loop has no early exit, so that it can be vectorised.
#[inline(always)]
fn are_known(entries: &[u32]) -> bool {
    entries
        .iter()
        .fold(true, |all, &entry| all & (entry >= KNOWN))
}

/// Receives the options of one position. It marks the entries of the known ones, and collects the others.
pub struct OptionScan<'a, N> {
    pub store: &'a Store<N>,
    pub marks: &'a mut Marks,
    pub pace: &'a Pace<'a>,
    /// The side that moves in the options.
    pub side: Side,
    pub width: usize,
    /// Stop at the first option that is lost.
    pub outcomes: bool,
    /// For the other player, after a move that leaves nothing.
    pub of_nothing: Outcome,
    /// Collects the heaps that are not known yet, until it is `full` long.
    pub unknown: &'a mut Vec<N>,
    pub full: usize,
    /// How many of the marks' windows this position has taken over.
    pub windows_used: usize,
    /// Whether any option went to the marks. If none did, a cache miss is saved.
    pub marked: bool,
}

impl<N: Number> OptionScan<'_, N> {
    /// Clears the marks of the position before, by a new stamp.
    #[inline(always)]
    pub fn begin(&mut self) {
        self.marks.stamp = self.marks.stamp.wrapping_add(1);
        if self.marks.stamp == 0 {
            self.marks.seen.fill(0);
            self.marks.stamp = 1;
        }
    }

    #[inline(always)]
    pub fn found_lost_option(&self) -> bool {
        self.marks.seen[KNOWN as usize] == self.marks.stamp
    }

    /// The least entry that no option has. All options must have been seen, and must be known.
    #[inline(always)]
    pub fn mex(&mut self) -> u32 {
        if !self.marks.windows.is_empty() {
            return self.mex_with_windows();
        }
        KNOWN
            + self.marks.seen[KNOWN as usize..]
                .iter()
                .take_while(|&&stamp| stamp == self.marks.stamp)
                .count() as u32
    }

    /// The least entry that is neither in a window of this position nor marked. Other windows are dropped.
    fn mex_with_windows(&mut self) -> u32 {
        for slot in self.windows_used..self.marks.windows.len() {
            self.withdraw(slot);
        }
        let Marks {
            seen,
            stamp,
            windows,
            sliding,
        } = &mut *self.marks;
        let mut least = sliding.mex();
        while self.marked && seen[(KNOWN + least) as usize] == *stamp {
            least = sliding.least_absent(least + 1);
        }
        windows.truncate(self.windows_used);
        KNOWN + least
    }

    /// Takes a window's entries out of the multiset, if they are in it.
    fn withdraw(&mut self, slot: usize) {
        let window = self.marks.windows[slot];
        if !window.entered {
            return;
        }
        for i in window.from..window.to {
            let entry = self.store.dense[window.residue + window.stride * i];
            self.marks.sliding.remove(entry - KNOWN);
        }
        self.marks.windows[slot].entered = false;
    }

    /// Moves the next window to this progression. Returns whether its entries are in the multiset, and so need no scan.
    #[inline]
    fn slide(&mut self, index: usize, stride: isize, count: usize) -> bool {
        let mut new = Window::new(index, stride, count);
        let slot = self.windows_used;
        self.windows_used += 1;
        if slot == self.marks.windows.len() {
            self.marks.windows.push(Window::default());
        }
        let old = self.marks.windows[slot];
        let entry = |i: usize| self.store.dense[new.residue + new.stride * i];
        let gained = if old.entered {
            [new.from..old.from, old.to..new.to]
        } else {
            [new.from..new.to, 0..0]
        };
        new.entered = new.is_close_to(&old)
            && gained
                .iter()
                .all(|part| part.clone().all(|i| entry(i) >= KNOWN));
        if new.entered {
            for part in gained {
                part.for_each(|i| self.marks.sliding.insert(entry(i) - KNOWN));
            }
            if old.entered {
                for part in [old.from..new.from, new.to..old.to] {
                    part.for_each(|i| self.marks.sliding.remove(entry(i) - KNOWN));
                }
            }
        } else {
            self.withdraw(slot);
        }
        self.marks.windows[slot] = new;
        new.entered
    }

    /// Marks a progression of options of one or two heaps inside the box. Returns whether nothing more is needed of them.
    #[inline(always)]
    fn scan(&mut self, first: &[N], step: &[N], count: i64) -> Option<bool> {
        let width = self.width;
        let (index, stride) =
            self.store
                .progression(first.get(..width)?, step, count, self.side)?;
        let is_one_heap = first.len() == width;
        if is_one_heap
            && count >= LEAST_SLIDING
            && stride != 0
            && self.slide(index, stride, count as usize)
        {
            return Some(true);
        }
        self.marked = true;
        let dense = &self.store.dense[..];
        let heaps = Strided { index, stride };
        if is_one_heap && self.outcomes {
            return Some(self.marks.mark_first_lost(dense, heaps, count));
        }
        if is_one_heap {
            return Some(self.marks.mark_heaps(dense, heaps, count));
        }
        if first.len() != 2 * width {
            return None;
        }
        let (index, stride) =
            self.store
                .progression(&first[width..], &step[width..], count, self.side)?;
        let others = Strided { index, stride };
        Some(match (heaps.stride, others.stride) {
            (1, -1) => self
                .marks
                .mark_splits(dense, heaps.index, others.index, count as usize),
            (-1, 1) => self
                .marks
                .mark_splits(dense, others.index, heaps.index, count as usize),
            _ => self.marks.mark_pairs(dense, heaps, others, count),
        })
    }

    /// Collects a heap that is not known, and halts the moves once there are enough of those.
    #[cold]
    fn note_unknown(&mut self, state: &[N]) -> Flow {
        self.unknown.extend_from_slice(state);
        if self.unknown.len() >= self.full {
            Err(Halt::Done)
        } else {
            Ok(())
        }
    }

    /// Marks the entry of one option. For outcomes, a lost option halts the moves.
    #[inline(always)]
    fn mark(&mut self, entry: u32) -> Flow {
        self.marks.seen[entry as usize] = self.marks.stamp;
        self.marked = true;
        if self.outcomes && entry == KNOWN {
            Err(Halt::Done)
        } else {
            Ok(())
        }
    }

    /// Marks an option that is so many copies of any number of heaps, by its nim-sum.
    #[inline(never)]
    fn mark_sum(&mut self, heaps: &[N], copies: &N) -> Flow {
        let mut value = self.of_nothing as u32;
        for state in heaps.chunks(self.width) {
            match self.store.get(state, self.side) {
                UNKNOWN | ACTIVE => self.note_unknown(state)?,
                entry => value ^= entry - KNOWN,
            }
        }
        let cancels = *copies != N::from(1) && copies.apply(Op::Mod, &2.into())?.sign().is_eq();
        self.mark(KNOWN + if cancels { 0 } else { value })
    }

    /// Takes a progression one option at a time, from the small end: those heaps are the likeliest to be lost, and the
    /// others will need them.
    #[inline]
    fn mark_singly(&mut self, first: &[N], step: &[N], count: &N) -> Flow {
        let rise = step
            .iter()
            .try_fold(N::default(), |sum, step| sum.plus(step))?;
        let pace = self.pace;
        let one = N::from(1);
        let count = if is_zero(step) { &one } else { count };
        if rise.sign().is_ge() {
            return unfold(first, step, count, pace, |heaps| self.one(heaps, &one));
        }
        let mut last = SmallVec::<[N; 4]>::new();
        for (first, step) in first.iter().zip(step) {
            last.push(first.plus(&step.times(&count.offset(-1)?)?)?);
        }
        let back: SmallVec<[N; 4]> = step.iter().map(N::negated).collect::<Flow<_>>()?;
        unfold(&last, &back, count, pace, |heaps| self.one(heaps, &one))
    }
}

#[inline(always)]
fn is_zero<N: Number>(step: &[N]) -> bool {
    step.iter().all(|change| change.sign().is_eq())
}

impl<N: Number> Sink<N> for OptionScan<'_, N> {
    #[inline(always)]
    fn one(&mut self, heaps: &[N], copies: &N) -> Flow {
        if heaps.len() != self.width || *copies != N::from(1) {
            return self.mark_sum(heaps, copies);
        }
        match self.store.get(heaps, self.side) {
            UNKNOWN | ACTIVE => self.note_unknown(heaps),
            entry => self.mark(entry),
        }
    }

    #[inline]
    fn many(&mut self, first: &[N], step: &[N], count: &N) -> Flow {
        let used = self.windows_used;
        if let Some(count) = count.to_i64()
            && !is_zero(step)
            && self.scan(first, step, count) == Some(true)
        {
            let slid = self.windows_used > used && self.marks.windows[used].entered;
            self.pace
                .tick(if slid { 32 } else { 32 + count as u64 / 2 })
                .map_err(|_| Halt::Stopped)?;
            return if self.outcomes && self.found_lost_option() {
                Err(Halt::Done)
            } else {
                Ok(())
            };
        }
        self.mark_singly(first, step, count)
    }
}
