//! From any options to the canonical form: dominated options go, and reversible ones are bypassed.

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
    /// The game in which Left and Right have these options.
    pub fn with_options(&mut self, mut options: [Vec<Form>; 2], pace: &Pace) -> Result<Form> {
        for options in &mut options {
            options.sort_unstable();
            options.dedup();
        }
        if let Some(plain) = self.at_a_glance(&options) {
            return Ok(self.of_plain(plain));
        }
        for side in SIDES {
            options[side as usize] = self.undominated(&options[side as usize], side, pace)?;
        }
        let mut draft = Unreduced {
            options: options.clone(),
            compared: FxHashMap::default(),
        };
        for side in SIDES {
            let (mut open, mut kept) = (std::mem::take(&mut options[side as usize]), Vec::new());
            'options: while let Some(option) = open.pop() {
                pace.tick(16)?;
                for &reply in self.options(option, side.other()).iter() {
                    if self.is_as_good_as_draft(reply, side.other(), &mut draft, pace)? {
                        open.extend(
                            self.options(reply, side)
                                .iter()
                                .filter(|next| !open.contains(next))
                                .collect::<Vec<_>>(),
                        );
                        continue 'options;
                    }
                }
                kept.push(option);
            }
            options[side as usize] = self.undominated(&kept, side, pace)?;
        }
        Ok(
            match self
                .at_a_glance(&options)
                .or_else(|| self.with_ups(&options))
            {
                Some(plain) => self.of_plain(plain),
                None => self.of_other(options),
            },
        )
    }

    /// Whether the side does at least as well in the first as in the second.
    fn is_as_good(&mut self, form: Form, other: Form, side: Side, pace: &Pace) -> Result<bool> {
        if side == Side::Left {
            self.is_at_most(other, form, pace)
        } else {
            self.is_at_most(form, other, pace)
        }
    }

    fn undominated(&mut self, options: &[Form], side: Side, pace: &Pace) -> Result<Vec<Form>> {
        let mut best: Vec<Form> = Vec::new();
        'options: for &option in options {
            pace.tick(2 * best.len() as u64 + 2)?;
            let mut left = Vec::with_capacity(best.len() + 1);
            for &other in &best {
                if self.is_as_good(other, option, side, pace)? {
                    continue 'options;
                } else if !self.is_as_good(option, other, side, pace)? {
                    left.push(other);
                }
            }
            left.push(option);
            best = left;
        }
        Ok(best)
    }

    fn is_as_good_as_draft(
        &mut self,
        form: Form,
        side: Side,
        draft: &mut Unreduced,
        pace: &Pace,
    ) -> Result<bool> {
        if let Some(&known) = draft.compared.get(&(form, side)) {
            return Ok(known);
        }
        let holds = self.deeper(pace, |forms| {
            for &option in &draft.options[side as usize] {
                if forms.is_as_good(option, form, side, pace)? {
                    return Ok(false);
                }
            }
            for &option in forms.options(form, side.other()).iter() {
                if forms.is_as_good_as_draft(option, side.other(), draft, pace)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        draft.compared.insert((form, side), holds);
        Ok(holds)
    }

    /// The simplicity rule for numbers, and the mex rule for nimbers beside one number.
    fn at_a_glance(&self, options: &[Vec<Form>; 2]) -> Option<Plain> {
        let plains = |side: usize| {
            options[side]
                .iter()
                .map(|&form| self.plain(form).filter(|plain| plain.ups.is_zero()))
                .collect::<Option<Vec<_>>>()
        };
        let (left, right) = (plains(0)?, plains(1)?);
        let (low, high) = (
            left.iter().map(|own| &own.number).max(),
            right.iter().map(|own| &own.number).min(),
        );
        if left.iter().chain(&right).all(|own| own.star == 0)
            && low.zip(high).is_none_or(|(low, high)| low < high)
        {
            return Some(Plain::number(Dyadic::between(low, high)));
        }
        let number = low.filter(|_| {
            left.iter()
                .chain(&right)
                .all(|own| Some(&own.number) == low)
                && !right.is_empty()
        })?;
        let mex = |side: &[&Plain]| {
            let mut seen = vec![false; side.len() + 1];
            side.iter()
                .filter(|own| (own.star as usize) < side.len())
                .for_each(|own| seen[own.star as usize] = true);
            seen.iter().take_while(|&&seen| seen).count() as u32
        };
        (mex(&left) == mex(&right)).then(|| Plain {
            number: number.clone(),
            ups: Int::ZERO,
            star: mex(&left),
        })
    }

    /// The plain value with ups or downs whose canonical options these are.
    fn with_ups(&self, options: &[Vec<Form>; 2]) -> Option<Plain> {
        [(1, Side::Right), (-1, Side::Left)]
            .into_iter()
            .find_map(|(ups, side)| {
                let [only] = options[side as usize][..] else {
                    return None;
                };
                let guess = self.plain(only)?.shifted(ups, 1);
                let has = |side: Side| {
                    let (own, given) = (guess.options(side), &options[side as usize]);
                    own.len() == given.len()
                        && given
                            .iter()
                            .all(|&form| self.plain(form).is_some_and(|plain| own.contains(plain)))
                };
                (!guess.ups.is_zero() && SIDES.into_iter().all(has)).then_some(guess)
            })
    }
}
