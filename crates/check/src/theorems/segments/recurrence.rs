//! The moves of a heap that is far past the rare ones, in short values.
//!
//! A value's *short* form lacks the mask's lowest bit. That keeps XOR. For a given heap, each short value stands for one common
//! value and one rare one, and the common values are in the order of their short forms.

use crate::limits::{Meter, Rejection, require};
use crate::theorems::mex::Amounts;
use crate::theorems::window::WindowProof;

/// From any heap n, there is a move to the short value of heap `n - distance`, XOR `short`.
#[derive(Clone, Copy)]
pub struct ShortMove {
    pub distance: usize,
    pub short: usize,
}

pub struct Recurrence {
    mask: usize,
    /// If the heap's parity counts, that of the amounts that splits take.
    parity: Option<usize>,
    /// The heaps' short values are below this.
    pub heap_bound: usize,
    /// The XOR of two of them is below this.
    pub option_bound: usize,
    /// All moves to a common value.
    pub to_common: Vec<ShortMove>,
    /// The near moves to a rare value, small parts first.
    pub to_rare: Vec<ShortMove>,
}

impl Recurrence {
    /// Sorts the moves by whether they reach a common value or a rare one.
    ///
    /// `near` holds the values of the heaps up to W, which include all rare ones.
    pub fn new(
        amounts: &Amounts,
        proof: &WindowProof,
        near: &[u8],
        meter: &Meter,
    ) -> Result<Recurrence, Rejection> {
        let splits = &amounts.leaving_two;
        let span = proof.span();
        let mask = proof.sparse.mask as usize;
        let parity = proof.sparse.parity.then(|| splits[0] % 2);
        require(
            (1..span).contains(&mask),
            "the mask does not suit the values",
        )?;
        meter.room(
            near.len() as u64 * splits.len() as u64,
            size_of::<ShortMove>(),
        )?;
        let mut recurrence = Recurrence {
            mask,
            parity,
            heap_bound: 0,
            option_bound: span / 2,
            to_common: Vec::new(),
            to_rare: Vec::new(),
        };
        recurrence.heap_bound = (0..=proof.largest as usize)
            .map(|value| recurrence.shorten(value) + 1)
            .fold(0, usize::max);
        // The heap that is left is common. It stays so for the heap above unless parity counts and the amount is odd.
        for &distance in &amounts.leaving_one {
            let reaches_rare = parity.is_some() && distance % 2 == 1;
            recurrence.add(ShortMove { distance, short: 0 }, reaches_rare);
        }
        for (part, &value) in near.iter().enumerate().skip(1) {
            let short = recurrence.shorten(value.into());
            let reaches_rare = recurrence.is_common(value.into(), part);
            for taken in splits {
                recurrence.add(
                    ShortMove {
                        distance: part + taken,
                        short,
                    },
                    reaches_rare,
                );
            }
        }
        Ok(recurrence)
    }

    /// Files a move under the kind of value that it reaches.
    fn add(&mut self, short_move: ShortMove, reaches_rare: bool) {
        if reaches_rare {
            self.to_rare.push(short_move);
        } else {
            self.to_common.push(short_move);
        }
    }

    /// Whether a value has an odd number of ones under the mask, with the heap's parity as one more if that counts.
    fn is_common(&self, value: usize, heap: usize) -> bool {
        let ones = (value & self.mask).count_ones() as usize;
        (ones + self.parity.map_or(0, |parity| heap + parity)) % 2 == 1
    }

    /// The worth of the mask's lowest bit.
    fn dropped_bit(&self) -> usize {
        1 << self.mask.trailing_zeros()
    }

    /// A value's short form.
    pub fn shorten(&self, value: usize) -> usize {
        let bit = self.dropped_bit();
        value / (2 * bit) * bit + value % bit
    }

    /// The value with this short form that is common for the heap.
    pub fn common(&self, short: usize, heap: usize) -> usize {
        let bit = self.dropped_bit();
        let value = short / bit * 2 * bit + short % bit;
        if self.is_common(value, heap) {
            value
        } else {
            value + bit
        }
    }

    /// The value with this short form that is rare for the heap.
    pub fn rare(&self, short: usize, heap: usize) -> usize {
        self.common(short, heap) ^ self.dropped_bit()
    }
}
