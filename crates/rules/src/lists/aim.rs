//! The one position that moves are to reach. [`super::pins`] narrows the walk over moves by it.

use crate::lists::state::ListState;

/// The position that is to be reached.
pub struct Aim {
    /// Its different entries, ascending, and the size that vanishes.
    pub entries: Vec<i64>,
    pub numbers: Vec<i64>,
}

impl Aim {
    /// `dropped` is the size of the entries that vanish, if the game has one.
    pub fn new(target: &ListState, dropped: Option<i64>) -> Aim {
        let mut entries = Vec::from_iter(target.list.iter().copied().chain(dropped));
        entries.sort_unstable();
        entries.dedup();
        Aim {
            entries,
            numbers: target.numbers.clone(),
        }
    }
}
