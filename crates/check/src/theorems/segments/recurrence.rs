//! The moves of a heap that is far past the rare ones, in short values.
//!
//! A value's *short* form lacks the mask's lowest bit. That keeps XOR. For a given heap, each short value stands for one common
//! value and one rare one, and the common values are in the order of their short forms.

use crate::limits::{Meter, Rejection, require};
use crate::theorems::mex::Amounts;
use crate::theorems::window::WindowProof;

/// From any heap n, there is a move to the short value of heap `n - less`, XOR `short`.
#[derive(Clone, Copy)]
pub struct Reach {
    pub less: usize,
    pub short: usize,
}

pub struct Recurrence {
    mask: usize,
    /// If the heap's parity counts, that of the amounts that splits take.
    parity: Option<usize>,
    /// The heaps' short values are below this.
    pub rows: usize,
    /// The XOR of two of them is below this.
    pub shorts: usize,
    /// All moves to a common value.
    pub to_common: Vec<Reach>,
    /// The near moves to a rare value, small parts first.
    pub to_rare: Vec<Reach>,
}

impl Recurrence {
    /// `near` holds the values of the heaps up to W, which include all rare ones.
    pub fn new(
        amounts: &Amounts,
        proof: &WindowProof,
        near: &[u8],
        meter: &Meter,
    ) -> Result<Recurrence, Rejection> {
        let ([_, takes, splits, _], span) =
            (&amounts.0, (proof.largest as usize + 1).next_power_of_two());
        let (mask, parity) = (
            proof.sparse.mask as usize,
            proof.sparse.parity.then(|| splits[0] % 2),
        );
        require(
            (1..span).contains(&mask),
            "the mask does not suit the values",
        )?;
        meter.room(near.len() as u64 * splits.len() as u64, size_of::<Reach>())?;
        let (to_common, to_rare) = Default::default();
        let mut all = Recurrence {
            mask,
            parity,
            rows: 0,
            shorts: span / 2,
            to_common,
            to_rare,
        };
        all.rows = (0..=proof.largest as usize)
            .map(|value| all.shorten(value) + 1)
            .fold(0, usize::max);
        // The heap that is left is common. It stays so for the heap above unless parity counts and the amount is odd.
        for &less in takes {
            let moves = if parity.is_some() && less % 2 == 1 {
                &mut all.to_rare
            } else {
                &mut all.to_common
            };
            moves.push(Reach { less, short: 0 });
        }
        for (part, &value) in near.iter().enumerate().skip(1) {
            let short = all.shorten(value.into());
            let moves = if all.is_common(value.into(), part) {
                &mut all.to_rare
            } else {
                &mut all.to_common
            };
            moves.extend(splits.iter().map(|taken| Reach {
                less: part + taken,
                short,
            }));
        }
        Ok(all)
    }

    fn is_common(&self, value: usize, heap: usize) -> bool {
        ((value & self.mask).count_ones() as usize + self.parity.map_or(0, |parity| heap + parity))
            % 2
            == 1
    }

    fn lowest(&self) -> usize {
        1 << self.mask.trailing_zeros()
    }

    pub fn shorten(&self, value: usize) -> usize {
        value / (2 * self.lowest()) * self.lowest() + value % self.lowest()
    }

    pub fn common(&self, short: usize, heap: usize) -> usize {
        let value = short / self.lowest() * 2 * self.lowest() + short % self.lowest();
        if self.is_common(value, heap) {
            value
        } else {
            value + self.lowest()
        }
    }

    pub fn rare(&self, short: usize, heap: usize) -> usize {
        self.common(short, heap) ^ self.lowest()
    }
}
