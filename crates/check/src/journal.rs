//! The progress of a long check, which can be saved so that a later check resumes from it.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How far some segments, side by side, have been followed. Their witnesses have been found a warm-up further.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bundle {
    /// The number of steps that each segment has been followed for.
    pub(crate) done: u64,
    /// For each segment, the values before that step.
    pub(crate) windows: Vec<Vec<u8>>,
    /// The windows that were sought and have been passed, by the heap before which they end.
    pub(crate) sighted: BTreeMap<u64, Vec<u8>>,
}

/// Is told how a long check goes on, and may keep that.
pub trait Journal: Sync {
    /// What an earlier check of the same certificate has noted. **It is believed.**
    fn recall(&self) -> Option<Vec<Bundle>>;

    /// Reports that `done` of `total` heaps are checked, with the state from which to resume.
    fn note(&self, bundles: &[Bundle], done: u64, total: u64);
}
