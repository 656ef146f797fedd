//! One file a theorem: its statement, the hints that a certificate gives for it, and what is checked.

pub mod automatic;
pub mod blocks;
pub mod cases;
pub mod factors;
pub mod folds;
pub mod fraenkel;
pub mod gain;
pub mod maximum;
pub mod multiples;
pub mod octal;
pub mod pumping;
pub mod quotient;
pub mod range;
pub mod replies;
pub mod rows;
pub mod runs;
pub mod saltus;
pub mod schwenk;
pub mod segments;
pub mod subtraction;
pub mod window;

// The theorems that settle one of the cases, and what they ask of it.
mod case;
pub mod linear;
pub mod pair;
pub mod remainders;

// What settles a class of k where pumping does not, and the amounts that both are about.
pub mod drift;
pub mod linear_takes;

// What the theorems that reduce a game to another have in common.
pub mod smaller;

// Tools of the theorems about periods. They generate the moves and take the mex with their own code.
mod mex;
mod repetition;
pub mod sparse;

use crate::game::HeapRules;
use crate::limits::{Meter, Rejection, uncovered};
use crate::models::Model;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Is implemented by the hints of each theorem about heaps. Only those in the list below can.
pub trait Theorem: sealed::Listed {
    type Model: Model;

    /// Checks the theorem's premises for this game, trusting nothing in the hints.
    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Self::Model, Rejection>;
}

mod sealed {
    pub trait Listed {}
}

/// Makes [`Hints`] and [`Established`] from the list of theorems about heaps, so that the two cannot disagree.
macro_rules! theorems {
    ($($name:ident($hints:ty),)*) => {
        /// What stands under `proof` in a certificate.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "theorem", rename_all = "snake_case", deny_unknown_fields)]
        pub enum Hints {
            $($name($hints),)*
            /// The one theorem about lists.
            Folds(folds::FoldsProof),
            /// One of the short arguments, for a game of any kind.
            Lemma(crate::lemmas::LemmaProof),
        }

        /// Hints that were accepted, and what they establish.
        #[derive(Clone, Debug)]
        pub enum Established { $($name(Arc<$hints>, Arc<<$hints as Theorem>::Model>)),* }

        $(impl sealed::Listed for $hints {})*

        impl Hints {
            /// Checks the premises of whichever theorem about heaps the hints are for.
            pub(crate) fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<Established, Rejection> {
                Ok(match self {
                    $(Hints::$name(hints) => Established::$name(hints.clone().into(), hints.verify(game, meter)?.into()),)*
                    Hints::Folds(_) | Hints::Lemma(_) => return Err(uncovered()),
                })
            }
        }

        impl Established {
            pub fn model(&self) -> &dyn Model {
                match self { $(Established::$name(_, model) => &**model),* }
            }
        }
    };
}

theorems! {
    Subtraction(subtraction::SubtractionProof),
    Octal(octal::OctalProof),
    Window(window::WindowProof),
    Segments(segments::SegmentsProof),
    Range(range::RangeProof),
    Automatic(automatic::AutomaticProof),
    Cases(cases::CasesProof),
    Pumping(pumping::PumpingProof),
    Quotient(quotient::QuotientProof),
    Gain(gain::GainProof),
    Factors(factors::FactorsProof),
    Multiples(multiples::MultiplesProof),
    Replies(replies::RepliesProof),
    Maximum(maximum::MaximumProof),
    Runs(runs::RunsProof),
    Saltus(saltus::SaltusProof),
    Blocks(blocks::BlocksProof),
    Rows(rows::RowsProof),
    Fraenkel(fraenkel::FraenkelProof),
    Schwenk(schwenk::SchwenkProof),
}
