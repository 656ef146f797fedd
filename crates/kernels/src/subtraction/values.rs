//! Nim-values in one-hot lanes. The options of a heap are an OR of earlier lanes, and their mex is `!a & (a + 1)`.
//!
//! The value v is the lane `1 << v`. Options 0, 1 and 3 give `a = 0b1011`, and the mex `0b0100` is the value 2. Lanes start
//! as bytes and are widened when a value does not fit. Past 64 bits, the sliding mex takes over.

use super::sliding::Sliding;
use super::{Ranges, Tail, amounts, count, largest};
use crate::simd::{Backend, Vector, Vectorised};
use crate::{Mark, Stream, Values};

/// Beyond this many amounts to a range, the sliding mex is faster.
const LONG_RANGE: usize = 60;
/// A vector step pays once it covers this many heaps.
const LEAST_STRIDE: usize = 6;
/// The latest lanes that may be kept in registers: three steps of 16 bytes.
const BYTES_IN_REGISTERS: usize = 48;

/// The nim-values of a finite subtraction game, computed stretch by stretch.
pub struct NimValues {
    takes: Vec<(usize, usize)>,
    amounts: Vec<usize>,
    lanes: Lanes,
    /// The latest stretch, as plain values.
    decoded: Vec<u8>,
    heaps: usize,
    backend: Backend,
}

/// The latest values, in the narrowest lanes that hold them.
enum Lanes {
    U8(Tail<u8>),
    U16(Tail<u16>),
    U32(Tail<u32>),
    U64(Tail<u64>),
    Sliding(Sliding),
}

impl NimValues {
    pub fn new(takes: &Ranges, backend: Backend) -> NimValues {
        let (lanes, amounts) = if count(takes) > LONG_RANGE * takes.len() {
            (Lanes::Sliding(Sliding::new(takes, 0, |_| 0)), Vec::new())
        } else {
            let keep = largest(takes).max(BYTES_IN_REGISTERS) + 1;
            (Lanes::U8(Tail::new(keep)), amounts(takes).collect())
        };
        NimValues {
            takes: takes.to_vec(),
            amounts,
            lanes,
            decoded: Vec::new(),
            heaps: 0,
            backend,
        }
    }

    /// The same game's values, from this mark on.
    pub(crate) fn resumed(&self, mark: &Mark) -> NimValues {
        /// The lanes of the latest values. Before heap 0 they are empty.
        fn tail<L: Lane>(keep: usize, value: impl Fn(usize) -> Option<u32>) -> Tail<L> {
            Tail::of(keep, |back| {
                value(back).map_or(L::default(), |value| L::narrow(1 << value))
            })
        }
        let mut stream = NimValues {
            heaps: mark.heaps as usize,
            ..NimValues::new(&self.takes, self.backend)
        };
        let width = self.width();
        let bound = self.bound() as u32;
        let value = |back| mark.entry(back, width).map(|value| value.min(bound));
        stream.lanes = match (&stream.lanes, (1..).map_while(value).max()) {
            (_, None) => return stream,
            (Lanes::U8(empty), Some(..8)) => Lanes::U8(tail(empty.keep, value)),
            (Lanes::U8(empty), Some(8..16)) => Lanes::U16(tail(empty.keep, value)),
            (Lanes::U8(empty), Some(16..32)) => Lanes::U32(tail(empty.keep, value)),
            (Lanes::U8(empty), Some(32..64)) => Lanes::U64(tail(empty.keep, value)),
            _ => Lanes::Sliding(Sliding::new(&self.takes, stream.heaps, |back| {
                value(back).unwrap_or(0)
            })),
        };
        stream
    }

    /// The place after the last value.
    pub fn mark(&self) -> Mark {
        Mark::of(
            self.heaps as u64,
            largest(&self.takes),
            self.width(),
            |back| match &self.lanes {
                Lanes::U8(tail) => tail.last(back)[0].trailing_zeros(),
                Lanes::U16(tail) => tail.last(back)[0].trailing_zeros(),
                Lanes::U32(tail) => tail.last(back)[0].trailing_zeros(),
                Lanes::U64(tail) => tail.last(back)[0].trailing_zeros(),
                Lanes::Sliding(sliding) => sliding.before(back),
            },
        )
    }

    /// The values of the next `count` heaps.
    pub fn advance(&mut self, count: usize) -> Values<'_> {
        self.decoded.resize(count, 0);
        loop {
            let amounts = &self.amounts[..];
            let decoded = &mut self.decoded[..];
            let fits = match &mut self.lanes {
                Lanes::U8(tail) => advance_lanes(tail, amounts, decoded, self.backend),
                Lanes::U16(tail) => advance_lanes(tail, amounts, decoded, self.backend),
                Lanes::U32(tail) => advance_lanes(tail, amounts, decoded, self.backend),
                Lanes::U64(tail) => advance_lanes(tail, amounts, decoded, self.backend),
                Lanes::Sliding(_) => true,
            };
            self.lanes = match &self.lanes {
                Lanes::U8(tail) if !fits => Lanes::U16(widened(tail)),
                Lanes::U16(tail) if !fits => Lanes::U32(widened(tail)),
                Lanes::U32(tail) if !fits => Lanes::U64(widened(tail)),
                Lanes::U64(tail) if !fits => {
                    Lanes::Sliding(Sliding::new(&self.takes, self.heaps, |back| {
                        tail.last(back)[0].trailing_zeros()
                    }))
                }
                _ => break,
            };
        }
        self.heaps += count;
        match &mut self.lanes {
            Lanes::Sliding(sliding) => Values::U32(sliding.advance(count, self.backend)),
            _ => Values::U8(&self.decoded),
        }
    }

    /// No value is larger.
    pub fn bound(&self) -> usize {
        count(&self.takes)
    }

    /// About how many operations 64 heaps take.
    pub fn cost(&self) -> usize {
        256 + if let Lanes::Sliding(_) = self.lanes {
            1024 * self.takes.len()
        } else {
            16 * self.amounts.len()
        }
    }
}

/// The same tail in wider lanes.
fn widened<A: Lane, B: Lane>(tail: &Tail<A>) -> Tail<B> {
    let entries = tail
        .last(tail.keep)
        .iter()
        .map(|&lane| B::narrow(lane.into()))
        .collect();
    Tail {
        entries,
        end: tail.keep,
        keep: tail.keep,
    }
}

/// An integer that holds one value as one bit, or a set of options.
trait Lane: bytemuck::Pod + Default + Into<u64> {
    fn narrow(word: u64) -> Self;
    /// The index of the one bit, in steps that vectorise.
    fn decode(self) -> u8;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn narrow(word: u64) -> Self {
                word as $lane
            }

            #[inline(always)]
            fn decode(self) -> u8 {
                // In round r, the mask holds the bits whose index has bit r set.
                let mask = |round: u32| !(u64::MAX / ((1 << (1 << round)) + 1)) as $lane;
                (0..Self::BITS.ilog2()).fold(0, |index, round| index | u8::from(self & mask(round) != 0) << round)
            }
        }
    )*};
}

lanes!(u8, u16, u32, u64);

/// Fills `decoded` with the next values. Returns false, with the tail as it was, if one does not fit its lane.
fn advance_lanes<L: Lane>(
    tail: &mut Tail<L>,
    amounts: &[usize],
    decoded: &mut [u8],
    backend: Backend,
) -> bool {
    backend.run(AdvanceValues {
        tail,
        amounts,
        decoded,
    })
}

/// The kernel of [`advance_lanes`].
struct AdvanceValues<'a, L> {
    tail: &'a mut Tail<L>,
    amounts: &'a [usize],
    decoded: &'a mut [u8],
}

impl<L: Lane> Vectorised for AdvanceValues<'_, L> {
    /// False if a value did not fit its lane. The tail is then as it was.
    type Output = bool;

    /// Computes as many heaps a step as the smallest amount allows, since those do not depend on each other.
    #[inline(always)]
    fn run<V: Vector>(self) -> bool {
        let AdvanceValues {
            tail,
            amounts,
            decoded,
        } = self;
        let keep = tail.keep;
        let count = decoded.len();
        let lanes = tail.advance(count);
        let width = V::BYTES / size_of::<L>();
        let stride = amounts
            .first()
            .map_or(width, |&smallest| smallest.min(width));
        assert!(
            amounts.iter().all(|&amount| amount <= keep) && lanes.len() >= keep + count + 2 * width
        );
        let gather = |lanes: &[L], at: usize, amounts: &[usize]| {
            // SAFETY: `keep <= at < keep + count + width`, so the assertion above covers every vector.
            amounts.iter().rfold(
                V::zero(),
                #[inline(always)]
                |all, amount| all.or(unsafe { V::read(lanes.as_ptr().add(at - amount)) }),
            )
        };
        // A carry leaves a lane only if the lane is full, and that is noticed below. Lanes past the stride are
        // overwritten by the next step.
        let ones = V::splat(u64::MAX / L::narrow(u64::MAX).into());
        if V::SHUFFLES && (16..24).contains(&(stride * size_of::<L>())) {
            // Loading across what was just stored stalls, so the last three steps of 16 bytes stay in registers.
            let (near, far) = amounts.split_at(
                amounts.partition_point(|&amount| amount * size_of::<L>() <= BYTES_IN_REGISTERS),
            );
            let step = 16 / size_of::<L>();
            // For each near amount: the shuffles that pick its options out of those three steps, the latest first.
            let mut shuffles = vec![[V::zero(); 3]; near.len()];
            for (shuffles, amount) in shuffles.iter_mut().zip(near) {
                for (age, shuffle) in shuffles.iter_mut().enumerate() {
                    let source = |byte: usize| {
                        (byte % 16 + 16 * (age + 1))
                            .checked_sub(amount * size_of::<L>())
                            .filter(|&from| from < 16)
                    };
                    *shuffle = V::load(&std::array::from_fn::<u8, 64, _>(|byte| {
                        source(byte).map_or(128, |from| from as u8)
                    }));
                }
            }
            let mut last = V::load(&lanes[keep - step..]);
            let mut second = V::load(&lanes[keep - 2 * step..]);
            let mut third = V::load(&lanes[keep - 3 * step..]);
            let mut at = keep;
            while at < keep + count {
                let mut options = gather(lanes, at, far);
                let mut latest = V::zero();
                for shuffles in &shuffles {
                    options = options
                        .or(third.look_up(shuffles[2]))
                        .or(second.look_up(shuffles[1]));
                    latest = latest.or(last.look_up(shuffles[0]));
                }
                options = options.or(latest);
                (last, second, third) = (options.add(ones).without(options), last, second);
                last.store(&mut lanes[at..]);
                at += step;
            }
        } else if stride >= LEAST_STRIDE.min(width) {
            let mut at = keep;
            while at < keep + count {
                let options = gather(lanes, at, amounts);
                options.add(ones).without(options).store(&mut lanes[at..]);
                at += stride;
            }
        } else {
            // The smallest amount is too small for that. Far options are gathered by vectors, and near ones heap by heap.
            let (near, far) = amounts.split_at(amounts.partition_point(|&amount| amount < width));
            let mut gathered = [L::default(); 64];
            for block in (keep..keep + count).step_by(width) {
                gather(lanes, block, far).store(&mut gathered);
                let lanes = &mut lanes[..block + width];
                let gathered = &gathered[..width];
                // An array of known length lets the compiler unroll the loop over the near amounts.
                match *near {
                    [a] => one_by_one(lanes, gathered, &[a]),
                    [a, b] => one_by_one(lanes, gathered, &[a, b]),
                    [a, b, c] => one_by_one(lanes, gathered, &[a, b, c]),
                    [a, b, c, d] => one_by_one(lanes, gathered, &[a, b, c, d]),
                    _ => one_by_one(lanes, gathered, near),
                }
            }
        }
        let mut overflow = false;
        for (value, &lane) in decoded.iter_mut().zip(&lanes[keep..]) {
            *value = lane.decode();
            overflow |= lane.into() == 0;
        }
        if overflow {
            tail.end -= count;
        }
        !overflow
    }
}

/// Fills the last lanes in order, given their options from far away.
#[inline(always)]
fn one_by_one<L: Lane>(lanes: &mut [L], far: &[L], near: &[usize]) {
    let first = lanes.len() - far.len();
    assert!(near.iter().all(|&amount| amount <= first));
    for (offset, &far) in far.iter().enumerate() {
        let at = first + offset;
        let options = near.iter().rfold(far.into(), |all, amount| {
            // SAFETY: `amount <= first <= at < lanes.len()`.
            let option = unsafe { *lanes.get_unchecked(at - amount) };
            all | option.into()
        });
        lanes[at] = L::narrow(options.wrapping_add(1) & !options);
    }
}
