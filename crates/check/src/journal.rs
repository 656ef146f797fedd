//! What a long check can put down, and take up again.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How far some segments, side by side, have been followed. Their witnesses have been found a warm-up further.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bundle {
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

    /// So many of so many heaps are done.
    fn note(&self, bundles: &[Bundle], done: u64, total: u64);
}
