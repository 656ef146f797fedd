//! Nim-values (Sprague and Grundy): that of a position is the mex of its options', and that of a sum is the XOR of its parts'.

use super::valuation::{Valuation, mex};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Side;

pub struct NimValues;

impl Valuation for NimValues {
    type Value = u32;
    type Seen = Vec<u32>;

    const NAME: &'static str = "nim-values";

    fn note(&self, seen: &mut Vec<u32>, _: Side, _: i64, option: u32) -> Result<()> {
        seen.push(option);
        Ok(())
    }

    fn of_options(&mut self, seen: Vec<u32>, _: &Pace) -> Result<u32> {
        Ok(mex(seen.into_iter()))
    }

    fn add(&mut self, a: u32, b: u32, _: &Pace) -> Result<u32> {
        Ok(a ^ b)
    }
}
