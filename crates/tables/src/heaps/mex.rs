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

const LEAST_SLIDING: i64 = 24;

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
    pub fn make_room(&mut self, entry: u32) {
        if entry as usize + 2 >= self.seen.len() / 2 {
            // The marks are of no use after their position, and fresh zeros cost nothing until they are touched.
            self.seen = vec![0; 2 * (entry as usize + 3).next_power_of_two()];
        }
    }

    pub fn bytes(&self) -> usize {
        8 * self.seen.len()
    }
}

pub struct Look<'a, N> {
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
    pub windows_used: usize,
    /// Whether any option went to the marks. If none did, a cache miss is saved.
    pub marked: bool,
}

impl<N: Number> Look<'_, N> {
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

    fn mex_with_windows(&mut self) -> u32 {
        (self.windows_used..self.marks.windows.len()).for_each(|slot| self.withdraw(slot));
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

    fn withdraw(&mut self, slot: usize) {
        let Window {
            residue,
            stride,
            from,
            to,
            entered,
        } = self.marks.windows[slot];
        if entered {
            (from..to).for_each(|i| {
                self.marks
                    .sliding
                    .remove(self.store.dense[residue + stride * i] - KNOWN)
            });
            self.marks.windows[slot].entered = false;
        }
    }

    /// Returns false if the options still have to be scanned.
    #[inline]
    fn slide(&mut self, index: usize, stride: isize, count: usize) -> bool {
        let (lowest, stride) = (
            index.wrapping_add_signed(stride.min(0) * (count as isize - 1)),
            stride.unsigned_abs(),
        );
        let (residue, from) = if stride == 1 {
            (0, lowest)
        } else {
            (lowest % stride, lowest / stride)
        };
        let (slot, to) = (self.windows_used, from + count);
        self.windows_used += 1;
        if slot == self.marks.windows.len() {
            self.marks.windows.push(Window::default());
        }
        let old = self.marks.windows[slot];
        let close = (old.residue, old.stride) == (residue, stride)
            && 8 * (old.from.abs_diff(from) + old.to.abs_diff(to)) <= count;
        let entry = |i: usize| self.store.dense[residue + stride * i];
        let gained = if old.entered {
            [from..old.from, old.to..to]
        } else {
            [from..to, 0..0]
        };
        let slides = close
            && gained
                .iter()
                .all(|part| part.clone().all(|i| entry(i) >= KNOWN));
        if slides {
            let lost = if old.entered {
                [old.from..from, to..old.to]
            } else {
                [0..0, 0..0]
            };
            gained
                .into_iter()
                .for_each(|part| part.for_each(|i| self.marks.sliding.insert(entry(i) - KNOWN)));
            lost.into_iter()
                .for_each(|part| part.for_each(|i| self.marks.sliding.remove(entry(i) - KNOWN)));
        } else {
            self.withdraw(slot);
        }
        self.marks.windows[slot] = Window {
            residue,
            stride,
            from,
            to,
            entered: slides,
        };
        slides
    }

    /// Marks a progression of one or two heaps inside the box. Returns whether all of them were known.
    #[inline(always)]
    fn scan(&mut self, first: &[N], step: &[N], count: i64) -> Option<bool> {
        let width = self.width;
        let (index, stride) =
            self.store
                .progression(first.get(..width)?, step, count, self.side)?;
        if first.len() == width
            && count >= LEAST_SLIDING
            && stride != 0
            && self.slide(index, stride, count as usize)
        {
            return Some(true);
        }
        let (dense, Marks { seen, stamp, .. }) = (&self.store.dense[..], &mut *self.marks);
        let (limit, stamp, mut least) = (seen.len() - 1, *stamp, KNOWN);
        let mut at = index;
        self.marked = true;
        if first.len() == width && self.outcomes {
            for _ in 0..count {
                if dense[at] <= KNOWN {
                    seen[KNOWN as usize] = if dense[at] == KNOWN { stamp } else { 0 };
                    return Some(dense[at] == KNOWN);
                }
                at = at.wrapping_add_signed(stride);
            }
        } else if first.len() == width {
            (seen[UNKNOWN as usize], seen[ACTIVE as usize]) = (0, 0);
            for _ in 0..count {
                seen[dense[at] as usize & limit] = stamp;
                at = at.wrapping_add_signed(stride);
            }
            return Some(seen[UNKNOWN as usize] == 0 && seen[ACTIVE as usize] == 0);
        } else if first.len() == 2 * width {
            let (mut other, other_stride) =
                self.store
                    .progression(&first[width..], &step[width..], count, self.side)?;
            let seen = &mut seen[..=limit];
            let mut mark = |a: u32, b: u32| {
                seen[(a.wrapping_sub(KNOWN) ^ b.wrapping_sub(KNOWN)).wrapping_add(KNOWN)
                    as usize
                    & limit] = stamp;
            };
            if matches!((stride, other_stride), (1, -1) | (-1, 1)) {
                let (rising, falling) = if stride == 1 {
                    (at, other)
                } else {
                    (other, at)
                };
                let (mut rising, mut falling) = (
                    rising..rising + count as usize,
                    falling + 1 - count as usize..falling + 1,
                );
                // Where the two heaps change places half-way, the second half repeats the first.
                if rising == falling {
                    (rising.end, falling.start) = (
                        rising.start + rising.len().div_ceil(2),
                        falling.end - falling.len().div_ceil(2),
                    );
                }
                let (rising, falling) = (&dense[rising], &dense[falling]);
                rising
                    .iter()
                    .zip(falling.iter().rev())
                    .for_each(|(&a, &b)| mark(a, b));
                return Some(
                    [rising, falling]
                        .iter()
                        .all(|part| part.iter().fold(true, |all, &entry| all & (entry >= KNOWN))),
                );
            }
            for _ in 0..count {
                let (a, b) = (dense[at], dense[other]);
                least = least.min(a).min(b);
                mark(a, b);
                (at, other) = (
                    at.wrapping_add_signed(stride),
                    other.wrapping_add_signed(other_stride),
                );
            }
        } else {
            return None;
        }
        Some(least == KNOWN)
    }

    #[cold]
    fn note_unknown(&mut self, state: &[N]) -> Flow {
        self.unknown.extend_from_slice(state);
        if self.unknown.len() >= self.full {
            Err(Halt::Done)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn mark(&mut self, entry: u32) -> Flow {
        (self.marks.seen[entry as usize], self.marked) = (self.marks.stamp, true);
        if self.outcomes && entry == KNOWN {
            Err(Halt::Done)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn sum(&mut self, heaps: &[N], copies: &N) -> Flow {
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
}

impl<N: Number> Sink<N> for Look<'_, N> {
    #[inline(always)]
    fn one(&mut self, heaps: &[N], copies: &N) -> Flow {
        if heaps.len() != self.width || *copies != N::from(1) {
            return self.sum(heaps, copies);
        }
        match self.store.get(heaps, self.side) {
            UNKNOWN | ACTIVE => self.note_unknown(heaps),
            entry => self.mark(entry),
        }
    }

    #[inline]
    fn many(&mut self, first: &[N], step: &[N], count: &N) -> Flow {
        let used = self.windows_used;
        if let Some(count) = count
            .to_i64()
            .filter(|_| step.iter().any(|step| step.sign().is_ne()))
            && self.scan(first, step, count) == Some(true)
        {
            let slid = self.windows_used > used && self.marks.windows[used].entered;
            self.pace
                .tick(if slid { 4 } else { count as u64 / 4 })
                .map_err(|_| Halt::Stopped)?;
            return if self.outcomes && self.found_lost_option() {
                Err(Halt::Done)
            } else {
                Ok(())
            };
        }
        // Start from the small end: those heaps are the likeliest to be lost, and the others will need them.
        let rise = step
            .iter()
            .try_fold(N::default(), |sum, step| sum.plus(step))?;
        let (pace, one) = (self.pace, N::from(1));
        let count = if step.iter().all(|step| step.sign().is_eq()) {
            &one
        } else {
            count
        };
        if rise.sign().is_ge() {
            return unfold(first, step, count, pace, |heaps| self.one(heaps, &one));
        }
        let last = first
            .iter()
            .zip(step)
            .map(|(first, step)| first.plus(&step.times(&count.offset(-1)?)?));
        let last: smallvec::SmallVec<[N; 4]> = last.collect::<Flow<_>>()?;
        let back: smallvec::SmallVec<[N; 4]> = step
            .iter()
            .map(|step| N::default().minus(step))
            .collect::<Flow<_>>()?;
        unfold(&last, &back, count, pace, |heaps| self.one(heaps, &one))
    }
}
