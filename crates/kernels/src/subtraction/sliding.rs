//! Nim-values of any size, by a sliding mex: each range of amounts gains one option and loses one from heap to heap.
//! Where the ranges are short, it is quicker to use planes, or else to mark each heap's options anew.

use super::planes::{Fill, Planes};
use super::{Ranges, Tail, amounts, count, largest};
use crate::{Backend, Multiset};

/// Sliding a range costs about as much as marking this many options.
const SHORT_RANGE: usize = 12;

pub struct Sliding {
    method: Method,
    values: Tail<u32>,
    heaps: usize,
}

/// How the mex of a heap's options is taken.
enum Method {
    Planes(Box<Planes>),
    /// With all the amounts.
    Marks(Vec<usize>),
    /// With the ranges, and the options of the last heap.
    Slides(Vec<(usize, usize)>, Multiset),
}

impl Sliding {
    /// Goes on from heap `heaps`. `before(i)` is the value of heap `heaps - i`.
    pub fn new(takes: &Ranges, heaps: usize, before: impl Fn(usize) -> u32) -> Sliding {
        let values = Tail::of(largest(takes) + 1, |back| {
            if back <= heaps { before(back) } else { 0 }
        });
        let method = if count(takes) > SHORT_RANGE * takes.len() {
            let mut options = Multiset::default();
            for amount in amounts(takes).take_while(|&amount| amount < heaps) {
                options.insert(before(amount + 1));
            }
            Method::Slides(takes.to_vec(), options)
        } else if let Some(planes) =
            Planes::new(takes, (1..=heaps.min(largest(takes))).rev().map(&before))
        {
            Method::Planes(Box::new(planes))
        } else {
            Method::Marks(amounts(takes).collect())
        };
        Sliding {
            method,
            values,
            heaps,
        }
    }

    /// The value of the heap that is `back` below the next one.
    pub fn before(&self, back: usize) -> u32 {
        self.values.last(back)[0]
    }

    /// Computes the values of the next `count` heaps.
    pub fn advance(&mut self, count: usize, backend: Backend) -> &[u32] {
        let keep = self.values.keep;
        let heaps = self.heaps..self.heaps + count;
        let values = self.values.advance(count);
        match &mut self.method {
            Method::Planes(planes) => backend.run(Fill {
                planes,
                values: &mut values[keep..keep + count],
            }),
            Method::Marks(amounts) => {
                // No value exceeds the number of amounts.
                let mut seen = vec![0u8; (amounts.len() + 2).next_power_of_two()];
                // Masking an index with this spares a check of bounds.
                let within = seen.len() - 1;
                let mut usable = 0;
                for (at, heap) in heaps.enumerate() {
                    usable += amounts[usable..]
                        .iter()
                        .take_while(|&&amount| amount <= heap)
                        .count();
                    let before = &values[at..at + keep];
                    let seen = &mut seen[..=within];
                    seen.fill(0);
                    amounts[..usable]
                        .iter()
                        .for_each(|amount| seen[before[keep - amount] as usize & within] = 1);
                    values[at + keep] = memchr::memchr(0, seen).unwrap_or(0) as u32;
                }
            }
            Method::Slides(takes, options) => {
                for (at, heap) in (keep..).zip(heaps) {
                    for &(low, high) in takes.iter().take_while(|&&(low, _)| low <= heap) {
                        options.insert(values[at - low]);
                        if high < heap {
                            options.remove(values[at - high - 1]);
                        }
                    }
                    values[at] = options.mex();
                }
            }
        }
        self.heaps += count;
        self.values.last(count)
    }
}
