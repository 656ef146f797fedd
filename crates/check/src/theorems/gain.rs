//! **Partizan subtraction games whose values repeat.** Let G(n) be heap n as a game, in normal play, and s a fixed game.
//! To show G(n + p) = G(n) + s, both G(n + p) − G(n) − s and its negative must be won by Left moving second.
//!
//! Play in these leads to positions G(b + d) − G(b) + t, where t is a position of s or of −s. Call one *safe* or *strong* if
//! Left wins it moving second or first, without ever facing or leaving a gap d beyond a band. That understates what Left can do.
//! The *row* of b says this for each d and t. Once b is past the band and the largest move k, every move is legal, so a row is a
//! fixed function of the k rows before it. When k rows in a row have come before, all later ones have too.

use super::Theorem;
use crate::game::{Convention, HeapRules, Shape, Side, Takes};
use crate::int::Int;
use crate::limits::{Meter, Rejection, require, uncovered};
use crate::models::{Description, Model, Wording};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// A row is kept for each of the last k heaps, so k is bounded.
const MAX_AMOUNT: u32 = 1 << 12;
/// A gain that takes more characters is not written out, since its text can double with each position.
const MAX_TEXT: usize = 200;
/// The two bits of an entry in a row.
const SAFE: u8 = 1;
const STRONG: u8 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GainProof {
    pub period: u32,
    pub preperiod: u32,
    /// The positions of s, which is the last. Each has Left's and Right's options, as indices of earlier ones.
    pub gain: Vec<[Vec<usize>; 2]>,
    pub band: u32,
}

/// From the preperiod on, a period more stones are worth the gain more.
#[derive(Debug)]
pub struct PeriodicGain {
    period: u32,
    preperiod: u32,
    gain: Option<String>,
}

impl Theorem for GainProof {
    type Model = PeriodicGain;

    fn verify(&self, game: &HeapRules, meter: &Meter) -> Result<PeriodicGain, Rejection> {
        let Shape::Subtraction(takes) = Shape::within(game, meter)? else {
            return Err(uncovered());
        };
        if game.convention != Convention::Normal {
            return Err(uncovered());
        }
        if takes
            .iter()
            .flatten()
            .any(|(_, high)| *high > MAX_AMOUNT.into())
        {
            return Err(Rejection::Limit(format!("an amount is above {MAX_AMOUNT}")));
        }
        let amounts = takes.each_ref().map(each_amount);
        let is_ordered = self
            .gain
            .iter()
            .enumerate()
            .all(|(position, sides)| sides.iter().flatten().all(|&option| option < position));
        require(is_ordered && !self.gain.is_empty(), "the gain is no game")?;
        require(
            1 <= self.period && self.period <= self.band,
            "the period is not within the band",
        )?;

        self.confirm_rows(&amounts, meter)?;
        Ok(PeriodicGain {
            period: self.period,
            preperiod: self.preperiod,
            gain: self.gain_in_braces(),
        })
    }
}

/// The amounts of some ranges, one by one. The caller has seen that they are small.
fn each_amount(takes: &Takes) -> Vec<usize> {
    let small = |amount: &Int| usize::try_from(amount).unwrap_or(0);
    takes
        .iter()
        .flat_map(|(low, high)| small(low)..=small(high))
        .collect()
}

/// A row has an entry at `place * positions + t` for each gap and each t. Place i stands for the gap i − band. Position 2i is the
/// i-th of s, and 2i + 1 is its negative, in which the players change places.
struct RowShape<'a> {
    amounts: &'a [Vec<usize>; 2],
    gain: &'a [[Vec<usize>; 2]],
    band: usize,
    gaps: usize,
}

impl RowShape<'_> {
    /// How many positions s and −s have together.
    fn positions(&self) -> usize {
        2 * self.gain.len()
    }

    /// The steps that it takes to compute a row and to look up the last `most_taken` rows.
    fn work_per_row(&self, most_taken: usize) -> u64 {
        let heap_moves: usize = self.amounts.iter().map(Vec::len).sum();
        let gain_moves: usize = self.gain.iter().flatten().map(Vec::len).sum();
        let entries = self.gaps * self.positions();
        (entries * most_taken + 2 * entries * (1 + heap_moves + gain_moves)) as u64
    }

    /// The row of b, from the last rows before it.
    fn row(&self, b: usize, before: &[Vec<u8>]) -> Vec<u8> {
        let mut row = vec![0; self.gaps * self.positions()];
        // The larger heap must not be negative.
        for place in self.band.saturating_sub(b)..self.gaps {
            for t in 0..self.positions() {
                let is_safe = self
                    .options(Side::Right, b, place, t, &row, before)
                    .all(|option| option & STRONG != 0);
                let is_strong = self
                    .options(Side::Left, b, place, t, &row, before)
                    .any(|option| option & SAFE != 0);
                row[place * self.positions() + t] =
                    SAFE * u8::from(is_safe) + STRONG * u8::from(is_strong);
            }
        }
        row
    }

    /// The entries that a side can move to. One beyond the band is neither safe nor strong.
    fn options(
        &self,
        side: Side,
        b: usize,
        place: usize,
        t: usize,
        row: &[u8],
        before: &[Vec<u8>],
    ) -> impl Iterator<Item = u8> {
        let side = side as usize;
        let entry = move |row: &[u8], place: Option<usize>| {
            place
                .filter(|&place| place < self.gaps)
                .map_or(0, |place| row[place * self.positions() + t])
        };
        let in_heap = self.amounts[side]
            .iter()
            .filter(move |&&taken| taken + self.band <= b + place);
        let in_heap = in_heap.map(move |&taken| entry(row, place.checked_sub(taken)));
        let in_negative = self.amounts[1 - side]
            .iter()
            .filter(move |&&taken| taken <= b);
        let in_negative = in_negative
            .map(move |&taken| entry(&before[before.len() - taken], Some(place + taken)));
        let in_gain = self.gain[t / 2][side ^ (t % 2)].iter();
        let in_gain = in_gain.map(move |option| row[place * self.positions() + 2 * option + t % 2]);
        in_heap.chain(in_negative).chain(in_gain)
    }
}

impl GainProof {
    /// Computes rows until the last k have come before. Each must show both differences to be safe.
    fn confirm_rows(&self, amounts: &[Vec<usize>; 2], meter: &Meter) -> Result<(), Rejection> {
        let most_taken = amounts.iter().flatten().copied().max().unwrap_or(1);
        let gaps = meter.room(
            2 * u64::from(self.band) + 1,
            2 * most_taken * self.gain.len(),
        )?;
        let band = self.band as usize;
        let period = self.period as usize;
        let preperiod = self.preperiod as usize;
        let shape = RowShape {
            amounts,
            gain: &self.gain,
            band,
            gaps,
        };
        let positions = shape.positions();
        let plus_gain = positions - 2;
        let minus_gain = positions - 1;
        let work = shape.work_per_row(most_taken);
        let mut rows: Vec<Vec<u8>> = Vec::new();
        let mut seen = HashSet::new();
        for b in 0.. {
            meter.spend(work)?;
            let row = shape.row(b, &rows);
            let is_safe = |place: usize, t: usize| row[place * positions + t] & SAFE != 0;
            require(
                b < preperiod || is_safe(band + period, minus_gain),
                "a heap is not shown to gain that much",
            )?;
            require(
                b < preperiod + period || is_safe(band - period, plus_gain),
                "a heap is not shown to gain that little",
            )?;
            rows.push(row);
            rows.drain(..rows.len().saturating_sub(most_taken));
            meter.room(seen.len() as u64 + 1, gaps * positions * most_taken + 64)?;
            if b >= (band + most_taken).max(preperiod + period) && !seen.insert(rows.concat()) {
                break;
            }
        }
        Ok(())
    }

    /// The gain in braces, if that is short.
    fn gain_in_braces(&self) -> Option<String> {
        let mut texts: Vec<Option<String>> = Vec::new();
        for [left, right] in &self.gain {
            texts.push(position_text(left, right, &texts));
        }
        texts.pop()?
    }
}

/// The position with these options, in braces or by its usual name, if that is short. `texts` are the earlier positions'.
fn position_text(left: &[usize], right: &[usize], texts: &[Option<String>]) -> Option<String> {
    let left = options_text(left, texts)?;
    let right = options_text(right, texts)?;
    let text = match (left.as_str(), right.as_str()) {
        ("", "") => "0".into(),
        ("0", "") => "1".into(),
        ("", "0") => "-1".into(),
        ("0", "0") => "*".into(),
        _ => format!("{{{left}|{right}}}"),
    };
    if text.len() > MAX_TEXT {
        return None;
    }
    Some(text)
}

/// The texts of one player's options with commas between them, if they are few and each has one.
fn options_text(options: &[usize], texts: &[Option<String>]) -> Option<String> {
    if options.len() > MAX_TEXT {
        return None;
    }
    let each: Option<Vec<&str>> = options
        .iter()
        .map(|&option| texts[option].as_deref())
        .collect();
    Some(each?.join(","))
}

impl Model for PeriodicGain {
    fn describe(&self, _: &Wording) -> Option<Description> {
        let PeriodicGain {
            period,
            preperiod,
            gain,
        } = self;
        let words = match gain.as_deref() {
            Some("0") => {
                format!("From heap {preperiod} on, the heaps' values repeat with period {period}.")
            }
            gain => format!(
                "From heap {preperiod} on, making a heap larger by {period} adds {} to its value.",
                gain.unwrap_or("a fixed game, which the certificate lists")
            ),
        };
        Some(Description::in_words(words))
    }
}
