//! The theorem about lists has no exports to other provers. A program works out its folds in its own way.

use super::exports::{Exports, Offered};
use super::lean::LeanParts;
use super::lookup::Lookup;
use crate::budget::Pace;
use crate::rules::Game;
use lastmove_check::{FoldRule, FoldsProof, Verified};

impl Exports<FoldsProof> for FoldRule {
    fn lean(&self, _: &FoldsProof, _: &Game, _: &Verified, _: &Pace) -> Offered<LeanParts> {
        Err("it is about lists")
    }

    fn lookup(&self, _: &FoldsProof, _: &Game, _: &Verified, _: &Pace) -> Option<Lookup> {
        None
    }
}
