//! Misère sums of tame positions (Conway).
//!
//! A position's *misère value* is the mex of its options' misère values, or 1 if it has none. The position is *firm* if
//! that is its nim-value, and *fickle* if one of the two is 0 and the other 1. It is *tame* if it, and all that can come of
//! it, are one or the other. A sum of tame positions is tame, and is fickle only if each of them is.

use super::valuation::{Valuation, mex};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Side;
use serde::{Deserialize, Serialize};

/// The value of a tame position.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Genus {
    nim_value: u32,
    is_firm: bool,
}

impl Genus {
    /// The player to move loses exactly if this is 0.
    pub fn misere_value(self) -> u32 {
        if self.is_firm {
            self.nim_value
        } else {
            self.nim_value ^ 1
        }
    }
}

/// Gives each position its [`Genus`]. One that is not tame ends the search.
pub struct TameValues;

impl Valuation for TameValues {
    type Value = Genus;
    type Seen = Vec<Genus>;

    const NAME: &'static str = "genus";

    fn note(&self, seen: &mut Vec<Genus>, _: Side, _: i64, option: Genus) -> Result<()> {
        seen.push(option);
        Ok(())
    }

    fn of_options(&mut self, options: Vec<Genus>, _: &Pace) -> Result<Genus> {
        let nim_value = mex(options.iter().map(|option| option.nim_value));
        let misere_value = if options.is_empty() {
            1
        } else {
            mex(options.iter().map(|option| option.misere_value()))
        };
        let is_firm = nim_value == misere_value;
        let is_fickle = nim_value + misere_value == 1;
        if !is_firm && !is_fickle {
            return Err(Error::undecided("the game is not tame"));
        }
        Ok(Genus { nim_value, is_firm })
    }

    fn add(&mut self, a: Genus, b: Genus, _: &Pace) -> Result<Genus> {
        Ok(Genus {
            nim_value: a.nim_value ^ b.nim_value,
            is_firm: a.is_firm || b.is_firm,
        })
    }
}
