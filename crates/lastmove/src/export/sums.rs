//! The theorems about sums have no exports to other provers. A program holds a quotient in its own way.

use super::exports::{Exports, Offered};
use super::lean::LeanParts;
use super::lookup::Lookup;
use crate::budget::Pace;
use crate::rules::Game;
use lastmove_check::{GainProof, Gaining, MisereQuotient, QuotientProof, Verified};

impl Exports<QuotientProof> for MisereQuotient {
    fn lean(&self, _: &QuotientProof, _: &Game, _: &Verified, _: &Pace) -> Offered<LeanParts> {
        Err("it rests on a misère quotient")
    }

    fn lookup(&self, _: &QuotientProof, _: &Game, _: &Verified, _: &Pace) -> Option<Lookup> {
        None
    }
}

impl Exports<GainProof> for Gaining {
    fn lean(&self, _: &GainProof, _: &Game, _: &Verified, _: &Pace) -> Offered<LeanParts> {
        Err("it is about canonical forms")
    }

    fn lookup(&self, _: &GainProof, _: &Game, _: &Verified, _: &Pace) -> Option<Lookup> {
        None
    }
}
