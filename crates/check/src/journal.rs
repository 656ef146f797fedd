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

/// How far the table of the shorter window has been confirmed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passage {
    /// The values of the first heaps, and then of the latest.
    pub(crate) held: Vec<u16>,
    pub(crate) comparison: Comparison,
    /// The first heaps of value 0.
    pub(crate) losing: Vec<u64>,
}

/// How far a sequence has been compared with its window.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Comparison {
    pub heaps: u64,
    pub window: Vec<u16>,
    pub agrees: Vec<bool>,
    pub before: Vec<u16>,
}

/// Is told how a long check goes on, and may keep that. What it recalls of an earlier check of the same certificate
/// **is believed.**
pub trait Journal: Sync {
    fn recall_bundles(&self) -> Option<Vec<Bundle>>;

    fn recall_passage(&self) -> Option<Passage>;

    /// Reports that `done` of `total` heaps are checked, with the state from which to resume.
    fn note_bundles(&self, bundles: &[Bundle], done: u64, total: u64);

    /// The same for the shorter window. Its state is large, and so is made only if it is asked for.
    fn note_passage(&self, passage: &dyn Fn() -> Passage, done: u64, total: u64);
}
