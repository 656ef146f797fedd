//! Tables from the kernels, which hand over the heaps from 0 up in chunks.

use super::entry::Entry;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Outcome, Subject};
use lastmove_kernels::{Summary, Values};
use lastmove_rules::heaps::HeapGame;

/// The entries of some consecutive heaps.
#[derive(Clone, Copy)]
pub enum Chunk<'a> {
    Values(Values<'a>),
    /// For Left and for Right, a bit for each heap that they lose moving first; and the number of heaps.
    Losing([&'a [u64]; 2], usize),
}

impl Chunk<'_> {
    /// The number of heaps.
    pub fn len(self) -> usize {
        match self {
            Chunk::Values(values) => values.len(),
            Chunk::Losing(_, count) => count,
        }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The entry of the chunk's heap with this index.
    #[inline]
    pub fn entry(self, of: Subject, index: usize) -> Entry {
        match self {
            Chunk::Values(values) => Entry::new(of, [values.get(index); 2]),
            Chunk::Losing(bits, _) => Entry::Outcomes(
                bits.map(|bits| Outcome::lost_if(bits[index / 64] >> (index % 64) & 1 == 1)),
            ),
        }
    }
}

pub type Receiver<'a> = &'a mut dyn FnMut(Chunk) -> Result<()>;

/// Where a kernel's heaps go. If nobody wants the rows, a kernel may skip ahead by setting the totals.
pub struct Feed<'a, 'r> {
    pub game: &'a HeapGame,
    pub last: u64,
    pub pace: &'a Pace<'a>,
    pub totals: &'a mut Summary,
    pub rows: Option<Receiver<'r>>,
}

impl Feed<'_, '_> {
    /// How many heaps are still to be handed over.
    pub fn left(&self) -> u64 {
        self.last + 1 - self.totals.heaps
    }

    /// Adds the next heaps to the totals and passes them to the receiver. They are in the totals even if that fails.
    pub fn give(&mut self, chunk: Chunk) -> Result<()> {
        match chunk {
            Chunk::Values(values) => self.totals.add_values(values, self.pace.backend),
            Chunk::Losing(bits, count) => {
                self.totals
                    .add_losing(bits[self.game.first as usize], count, self.pace.backend)
            }
        }
        self.pace.spend(chunk.len() as u64);
        if let Some(receive) = &mut self.rows {
            receive(chunk)?;
        }
        if self.left() == 0 {
            Ok(())
        } else {
            self.pace.report(self.totals.heaps, Some(self.last + 1))
        }
    }
}
