//! Nim-values beyond any lane, by a sieve for each value. Plane v has a bit for each coming heap that has an option of
//! value v, so a heap of that value ORs the whole set of amounts into it at once.

use super::{Ranges, amounts, count, largest};
use crate::simd::{Vector, Vectorised};

/// The planes have at most this many bits in the reach of one heap. It bounds their memory.
const MAX_BITS: usize = 1 << 26;
/// Marking one option costs about as much as an OR over this many heaps.
const SPARSEST: usize = 256;

pub struct Planes {
    /// The set of amounts, shifted up by 0 to 7 bits. Each is half as long as a plane.
    shifted: [Vec<u8>; 8],
    planes: Vec<Vec<u8>>,
    /// The byte of each plane that the next heap is in, side by side. It ends with a zero at least, on a whole word.
    current: Vec<u8>,
    /// The next heap's bit in the planes.
    at: usize,
}

impl Planes {
    /// `None` if the amounts are too far apart, or too many. `known` are the values of the latest heaps, in order.
    pub fn new(takes: &Ranges, known: impl Iterator<Item = u32>) -> Option<Planes> {
        let reach = largest(takes);
        let moves = count(takes);
        if reach / SPARSEST > moves || reach.saturating_mul(moves) > MAX_BITS {
            return None;
        }
        let shifted = std::array::from_fn(|shift| {
            let mut bits = vec![0; (reach / 8 + 2).next_multiple_of(64)];
            for amount in amounts(takes) {
                bits[(amount + shift) / 8] |= 1 << ((amount + shift) % 8);
            }
            bits
        });
        let mut planes = Planes {
            shifted,
            planes: Vec::new(),
            current: vec![0; 8],
            at: 0,
        };
        known.for_each(|value| planes.push(value as usize));
        Some(planes)
    }

    /// The value of the next heap: the first plane that does not have its bit.
    #[inline(always)]
    fn mex(&self) -> usize {
        let column = (u64::MAX / 255) << (self.at % 8);
        let free = self
            .current
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| !u64::from_le_bytes(bytes) & column);
        let (word, free) = free
            .enumerate()
            .find(|&(_, free)| free != 0)
            .expect("the last byte is zero");
        8 * word + free.trailing_zeros() as usize / 8
    }

    /// Gives the next heap this value, and marks it as an option of all the heaps that can move there.
    #[inline(always)]
    fn push(&mut self, value: usize) {
        let set = &self.shifted[self.at % 8];
        let byte = self.at / 8;
        if value >= self.planes.len() {
            self.planes.resize(value + 1, vec![0; 2 * set.len()]);
            self.current.resize((value + 2).next_multiple_of(8), 0);
        }
        self.planes[value][byte..]
            .iter_mut()
            .zip(set)
            .for_each(|(bits, more)| *bits |= more);
        self.current[value] |= set[0];
        self.at += 1;
        if self.at == 8 * set.len() {
            // The first half of each plane is used up, so the second takes its place.
            self.at = 0;
            for plane in &mut self.planes {
                plane.copy_within(set.len().., 0);
                plane[set.len()..].fill(0);
            }
        }
        if self.at.is_multiple_of(8) {
            self.current
                .iter_mut()
                .zip(&self.planes)
                .for_each(|(byte, plane)| *byte = plane[self.at / 8]);
        }
    }
}

/// Writes the values of the next heaps.
pub struct Fill<'a> {
    pub planes: &'a mut Planes,
    pub values: &'a mut [u32],
}

impl Vectorised for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Fill { planes, values } = self;
        for value in values {
            let mex = planes.mex();
            planes.push(mex);
            *value = mex as u32;
        }
    }
}
