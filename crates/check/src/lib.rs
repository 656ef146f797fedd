//! Reads a lastmove certificate and accepts or rejects it. Start at [`check`].
//!
//! A certificate holds hints, never trusted facts. [`game`] says what the rules mean. One of the [`theorems`] turns the
//! hints into one of the [`models`], which describes every position, and the claim is then compared with that. One of
//! the [`lemmas`] may settle only some positions. The proofs of them all are in the manual, in `docs/trust`.
//!
//! The command line and the certificate format are stable. This Rust API serves the other crates of lastmove only.

#![forbid(unsafe_code)]

pub mod argument;
pub mod arithmetic;
mod automata;
pub mod certificate;
mod claim;
mod conclusion;
mod consequences;
mod cycle;
mod decider;
mod definitions;
mod digits;
pub mod english;
mod formula;
pub mod game;
pub mod int;
pub mod journal;
pub mod lemmas;
mod limits;
pub mod list_words;
mod measure;
pub mod models;
pub mod monoid;
mod prime_powers;
mod repeating;
mod statement;
pub mod stripes;
pub mod theorems;
mod verified;

pub use automata::{Bound, Dfa, Scope, Space, Track};
pub use certificate::Certificate;
pub use claim::*;
pub use conclusion::{Conclusion, PartMove};
pub use cycle::Cycle;
pub use digits::Digits;
pub use formula::*;
pub use game::*;
pub use int::Int;
pub use limits::{Limits, Meter, Rejection, position_text};
pub use measure::{Rank, measure_fails};
pub use models::{
    Model, automatic::Automatic, misere::MisereQuotient, periodic::Periodic, pumped::Pumped,
    regimes::CaseLaws,
};
pub use repeating::{Losses, Repeating};
pub use theorems::automatic::{AutomaticProof, Hypothesis, has_total, is_lost};
pub use theorems::folds::{FoldRule, FoldsProof};
pub use theorems::gain::{GainProof, PeriodicGain};
pub use theorems::quotient::QuotientProof;
pub use theorems::range::{Range, RangeProof};
pub use theorems::segments::SegmentsProof;
pub use theorems::{
    Established, Hints, cases::CasesProof, octal::OctalProof, pumping::PumpingProof,
    sparse::SparseSpace, subtraction::SubtractionProof, window::WindowProof,
};
pub use verified::{HeapTheorem, LemmaTheorem, ListTheorem, Verified, check};
