//! From single heaps to sums, with copies and runs kept symbolic. One file a theory.

mod ferguson;
pub mod nim;
mod single;
pub mod tally;
pub mod theory;

use lastmove_rules::heaps::HeapGame;
use theory::Sums;

/// The first that fits is used.
const THEORIES: &[&dyn Sums] = &[&single::OneHeap, &nim::NimSums, &ferguson::Ferguson];

/// The theory for a game's sums, or for just `one_heap` of it. `None` if only a search over whole positions will do.
pub fn theory_for(game: &HeapGame, one_heap: bool) -> Option<&'static dyn Sums> {
    THEORIES
        .iter()
        .copied()
        .find(|theory| theory.fits(game, one_heap))
}
