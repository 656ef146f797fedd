//! The theorems about sums have no exports to other provers. A program holds a quotient in its own way.

use super::exports::{Exports, Offered};
use super::lean::LeanParts;
use super::lookup::Lookup;
use lastmove_base::pace::Pace;
use lastmove_check::{GainProof, HeapTheorem, MisereQuotient, PeriodicGain, QuotientProof};
use lastmove_rules::heaps::HeapGame;

impl Exports<QuotientProof> for MisereQuotient {
    fn lean(
        &self,
        _: &QuotientProof,
        _: &HeapGame,
        _: &HeapTheorem,
        _: &Pace,
    ) -> Offered<LeanParts> {
        Err("it rests on a misère quotient")
    }

    fn lookup(&self, _: &QuotientProof, _: &HeapGame, _: &HeapTheorem, _: &Pace) -> Option<Lookup> {
        None
    }
}

impl Exports<GainProof> for PeriodicGain {
    fn lean(&self, _: &GainProof, _: &HeapGame, _: &HeapTheorem, _: &Pace) -> Offered<LeanParts> {
        Err("it is about canonical forms")
    }

    fn lookup(&self, _: &GainProof, _: &HeapGame, _: &HeapTheorem, _: &Pace) -> Option<Lookup> {
        None
    }
}
