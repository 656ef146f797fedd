//! From any options to the canonical form: dominated options go, and reversible ones are bypassed.
//!
//! An option is *dominated* if another is at least as good for its side. It is *reversible* if the opponent has a reply that
//! is at least as good for the opponent as the game itself, and is then replaced by the side's options from that reply.
//! Neither step changes the game's value.

use super::dyadic::Dyadic;
use super::plain::Plain;
use super::{Form, Forms, SIDES};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Side};
use rustc_hash::FxHashMap;

/// A game that has no form yet, and for forms that were compared with it, whether a side does at least as well in them.
struct Unreduced {
    options: [Vec<Form>; 2],
    compared: FxHashMap<(Form, Side), bool>,
}

impl Forms {
    /// The canonical form of the game in which Left and Right have these options.
    pub fn with_options(&mut self, mut options: [Vec<Form>; 2], pace: &Pace) -> Result<Form> {
        for options in &mut options {
            options.sort_unstable();
            options.dedup();
        }
        if let Some(plain) = self.number_or_nimber(&options) {
            return Ok(self.of_plain(plain));
        }
        for side in SIDES {
            options[side as usize] = self.undominated(&options[side as usize], side, pace)?;
        }
        let mut game = Unreduced {
            options: options.clone(),
            compared: FxHashMap::default(),
        };
        for side in SIDES {
            let unchecked = std::mem::take(&mut options[side as usize]);
            let irreversible = self.bypass_reversible(unchecked, side, &mut game, pace)?;
            options[side as usize] = self.undominated(&irreversible, side, pace)?;
        }
        let plain = self
            .number_or_nimber(&options)
            .or_else(|| self.with_ups(&options));
        Ok(match plain {
            Some(plain) => self.of_plain(plain),
            None => self.of_other(options),
        })
    }

    /// Replaces each reversible option of a side by that side's options from the reply, until none is reversible.
    fn bypass_reversible(
        &mut self,
        mut unchecked: Vec<Form>,
        side: Side,
        game: &mut Unreduced,
        pace: &Pace,
    ) -> Result<Vec<Form>> {
        let mut irreversible = Vec::new();
        while let Some(option) = unchecked.pop() {
            pace.tick(64)?;
            let Some(reply) = self.reversing_reply(option, side.other(), game, pace)? else {
                irreversible.push(option);
                continue;
            };
            for &replacement in self.options(reply, side).iter() {
                if !unchecked.contains(&replacement) {
                    unchecked.push(replacement);
                }
            }
        }
        Ok(irreversible)
    }

    /// The opponent's first reply to an option that is at least as good for the opponent as the game itself.
    fn reversing_reply(
        &mut self,
        option: Form,
        opponent: Side,
        game: &mut Unreduced,
        pace: &Pace,
    ) -> Result<Option<Form>> {
        for &reply in self.options(option, opponent).iter() {
            if self.is_as_good_as_unreduced(reply, opponent, game, pace)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// Whether the side does at least as well in the first as in the second.
    fn is_as_good(&mut self, form: Form, other: Form, side: Side, pace: &Pace) -> Result<bool> {
        if side == Side::Left {
            self.is_at_most(other, form, pace)
        } else {
            self.is_at_most(form, other, pace)
        }
    }

    /// The side's options without those that another is at least as good as. Of equal ones, the first stays.
    fn undominated(&mut self, options: &[Form], side: Side, pace: &Pace) -> Result<Vec<Form>> {
        let mut best: Vec<Form> = Vec::new();
        'options: for &option in options {
            pace.tick(2 * best.len() as u64 + 2)?;
            let mut survivors = Vec::with_capacity(best.len() + 1);
            for &other in &best {
                if self.is_as_good(other, option, side, pace)? {
                    continue 'options;
                }
                if !self.is_as_good(option, other, side, pace)? {
                    survivors.push(other);
                }
            }
            survivors.push(option);
            best = survivors;
        }
        Ok(best)
    }

    /// Whether the side does at least as well in the form as in the game that is being reduced.
    fn is_as_good_as_unreduced(
        &mut self,
        form: Form,
        side: Side,
        game: &mut Unreduced,
        pace: &Pace,
    ) -> Result<bool> {
        if let Some(&known) = game.compared.get(&(form, side)) {
            return Ok(known);
        }
        let holds = self.deeper(pace, |forms| {
            for &option in &game.options[side as usize] {
                if forms.is_as_good(option, form, side, pace)? {
                    return Ok(false);
                }
            }
            for &option in forms.options(form, side.other()).iter() {
                if forms.is_as_good_as_unreduced(option, side.other(), game, pace)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        game.compared.insert((form, side), holds);
        Ok(holds)
    }

    /// The value of these options by the simplicity rule for numbers, or by the mex rule for nimbers beside one number.
    fn number_or_nimber(&self, [left, right]: &[Vec<Form>; 2]) -> Option<Plain> {
        let left = self.plains_without_ups(left)?;
        let right = self.plains_without_ups(right)?;
        let low = left.iter().map(|option| &option.number).max();
        let high = right.iter().map(|option| &option.number).min();
        let are_numbers = left.iter().chain(&right).all(|option| option.star == 0);
        if are_numbers && low.zip(high).is_none_or(|(low, high)| low < high) {
            return Some(Plain::number(Dyadic::between(low, high)));
        }
        let number = low?;
        if right.is_empty()
            || left
                .iter()
                .chain(&right)
                .any(|option| option.number != *number)
        {
            return None;
        }
        let star = mex_of_nimbers(&left);
        if star != mex_of_nimbers(&right) {
            return None;
        }
        Some(Plain {
            number: number.clone(),
            ups: Int::ZERO,
            star,
        })
    }

    /// The values of the forms, if each is a number plus a nimber.
    fn plains_without_ups(&self, forms: &[Form]) -> Option<Vec<&Plain>> {
        forms
            .iter()
            .map(|&form| self.plain(form).filter(|plain| plain.ups.is_zero()))
            .collect()
    }

    /// The plain value with ups or downs whose canonical options these are.
    fn with_ups(&self, options: &[Vec<Form>; 2]) -> Option<Plain> {
        // A value with ups is its only Right option plus up and star, and likewise for downs.
        for (ups, side) in [(1, Side::Right), (-1, Side::Left)] {
            if let [only] = options[side as usize][..]
                && let Some(option) = self.plain(only)
            {
                let guess = option.shifted(ups, 1);
                let has_given_options =
                    |side: Side| self.are_same(&options[side as usize], &guess.options(side));
                if !guess.ups.is_zero() && SIDES.into_iter().all(has_given_options) {
                    return Some(guess);
                }
            }
        }
        None
    }

    /// Whether the forms, which all differ, are these plain values in some order.
    fn are_same(&self, forms: &[Form], plains: &[Plain]) -> bool {
        forms.len() == plains.len()
            && forms
                .iter()
                .all(|&form| self.plain(form).is_some_and(|plain| plains.contains(plain)))
    }
}

/// The least nimber that none of the options has.
fn mex_of_nimbers(options: &[&Plain]) -> u32 {
    let mut seen = vec![false; options.len() + 1];
    for option in options {
        if (option.star as usize) < options.len() {
            seen[option.star as usize] = true;
        }
    }
    seen.iter().take_while(|&&seen| seen).count() as u32
}
