//! Short games in canonical form (Conway). Each is stored once, so two are equal exactly when their [`Form`]s are.

mod dyadic;
mod notation;
mod plain;
mod reduce;
mod valuation;

use dyadic::Dyadic;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Outcome, Side, int};
use plain::Plain;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Forms are compared and added by recursion, which may go this deep.
const MAX_DEPTH: usize = 1500;
const SIDES: [Side; 2] = [Side::Left, Side::Right];

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Form(pub u32);

impl Form {
    pub const ZERO: Form = Form(0);
}

struct Particulars {
    plain: Option<Plain>,
    /// Those of a plain value are made when they are first needed.
    options: Option<[Rc<[Form]>; 2]>,
    /// The number at which play stops, if Left starts and if Right does.
    stops: [Dyadic; 2],
    /// About how many positions it has, if it is written out. A plain value counts as none.
    size: u64,
}

pub struct Forms {
    records: Vec<Particulars>,
    plains: FxHashMap<Plain, Form>,
    others: FxHashMap<[Rc<[Form]>; 2], Form>,
    compared: FxHashMap<(Form, Form), bool>,
    sums: FxHashMap<(Form, Form), Form>,
    negatives: FxHashMap<Form, Form>,
    depth: usize,
}

impl Default for Forms {
    fn default() -> Forms {
        let (records, plains, others, compared, sums, negatives) = Default::default();
        let mut forms = Forms {
            records,
            plains,
            others,
            compared,
            sums,
            negatives,
            depth: 0,
        };
        forms.of_plain(Plain::default());
        forms
    }
}

impl Forms {
    fn record(&self, form: Form) -> &Particulars {
        &self.records[form.0 as usize]
    }

    fn plain(&self, form: Form) -> Option<&Plain> {
        self.record(form).plain.as_ref()
    }

    fn is_number(&self, form: Form) -> bool {
        self.plain(form).is_some_and(Plain::is_number)
    }

    pub fn size(&self, form: Form) -> u64 {
        self.record(form).size
    }

    pub fn bytes(&self) -> u128 {
        (448 * self.records.len() + 24 * self.compared.len() + 32 * self.sums.len()) as u128
    }

    fn of_plain(&mut self, plain: Plain) -> Form {
        *self.plains.entry(plain).or_insert_with_key(|plain| {
            let stops = [plain.number.clone(), plain.number.clone()];
            self.records.push(Particulars {
                plain: Some(plain.clone()),
                options: None,
                stops,
                size: 0,
            });
            Form(self.records.len() as u32 - 1)
        })
    }

    /// For canonical options that make no plain value.
    fn of_other(&mut self, mut options: [Vec<Form>; 2]) -> Form {
        options
            .iter_mut()
            .for_each(|options| options.sort_unstable());
        let options: [Rc<[Form]>; 2] = options.map(Rc::from);
        if let Some(&known) = self.others.get(&options) {
            return known;
        }
        let after = |side: usize| options[side].iter().map(move |&option| (option, 1 - side));
        let stop = |(option, mover): (Form, usize)| &self.record(option).stops[mover];
        let stops = [after(0).map(stop).max(), after(1).map(stop).min()]
            .map(|stop| stop.expect("only an integer lacks options").clone());
        let size = after(0).chain(after(1)).fold(1u64, |size, (option, _)| {
            size.saturating_add(self.size(option))
        });
        self.records.push(Particulars {
            plain: None,
            options: Some(options.clone()),
            stops,
            size,
        });
        *self
            .others
            .entry(options)
            .or_insert(Form(self.records.len() as u32 - 1))
    }

    pub fn options(&mut self, form: Form, side: Side) -> Rc<[Form]> {
        if let (None, Some(plain)) = (&self.record(form).options, self.plain(form).cloned()) {
            let options = SIDES.map(|side| {
                plain
                    .options(side)
                    .into_iter()
                    .map(|option| self.of_plain(option))
                    .collect()
            });
            self.records[form.0 as usize].options = Some(options);
        }
        self.record(form)
            .options
            .as_ref()
            .expect("they were just made")[side as usize]
            .clone()
    }

    /// Beside a game that is no number, nobody need move in a number.
    fn worthwhile(&mut self, form: Form, side: Side) -> Rc<[Form]> {
        if self.is_number(form) {
            Rc::default()
        } else {
            self.options(form, side)
        }
    }

    /// One step of a recursion, within the budget.
    fn deeper<T>(&mut self, pace: &Pace, work: impl FnOnce(&mut Forms) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_DEPTH {
            return Err(Error::undecided(format!(
                "a canonical form is more than {MAX_DEPTH} moves deep"
            )));
        }
        pace.tick(16).and_then(|()| pace.fit(self.bytes()))?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn is_at_most(&mut self, a: Form, b: Form, pace: &Pace) -> Result<bool> {
        let (low, high) = (self.record(a), self.record(b));
        if let Some((a, b)) = low.plain.as_ref().zip(high.plain.as_ref()) {
            return Ok(a.is_at_most(b));
        } else if a == b || low.stops[0] < high.stops[1] {
            return Ok(true);
        } else if low.stops[0] > high.stops[0] || low.stops[1] > high.stops[1] {
            return Ok(false);
        } else if let Some(&known) = self.compared.get(&(a, b)) {
            return Ok(known);
        }
        let holds = self.deeper(pace, |forms| {
            for &option in forms.worthwhile(a, Side::Left).iter() {
                if forms.is_at_most(b, option, pace)? {
                    return Ok(false);
                }
            }
            for &option in forms.worthwhile(b, Side::Right).iter() {
                if forms.is_at_most(option, a, pace)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        self.compared.insert((a, b), holds);
        Ok(holds)
    }

    /// For the player who starts the sum of two games. That needs no form of the sum.
    pub fn outcome(&mut self, [a, b]: [Form; 2], mover: Side, pace: &Pace) -> Result<Outcome> {
        let b = self.negative(b, pace)?;
        let (low, high) = if mover == Side::Left { (a, b) } else { (b, a) };
        self.is_at_most(low, high, pace).map(Outcome::lost_if)
    }

    pub fn negative(&mut self, form: Form, pace: &Pace) -> Result<Form> {
        if let Some(&known) = self.negatives.get(&form) {
            return Ok(known);
        }
        let negative = match self.plain(form) {
            Some(plain) => self.of_plain(plain.times(&Int::NEG_ONE)),
            None => self.deeper(pace, |forms| {
                let mut side = |side| {
                    forms
                        .options(form, side)
                        .iter()
                        .map(|&option| forms.negative(option, pace))
                        .collect::<Result<_>>()
                };
                let options = [side(Side::Right)?, side(Side::Left)?];
                Ok(forms.of_other(options))
            })?,
        };
        self.negatives.extend([(form, negative), (negative, form)]);
        Ok(negative)
    }

    pub fn sum(&mut self, a: Form, b: Form, pace: &Pace) -> Result<Form> {
        let (a, b) = (a.min(b), a.max(b));
        if a == Form::ZERO {
            return Ok(b);
        } else if let Some(&known) = self.sums.get(&(a, b)) {
            return Ok(known);
        }
        let sum = self.deeper(pace, |forms| {
            if let Some((a, b)) = forms.plain(a).zip(forms.plain(b)) {
                return Ok(forms.of_plain(a.plus(b)));
            }
            let mut options = [Vec::new(), Vec::new()];
            for (side, (moved, kept)) in SIDES
                .into_iter()
                .flat_map(|side| [(side, (a, b)), (side, (b, a))])
            {
                for &option in forms.worthwhile(moved, side).iter() {
                    options[side as usize].push(forms.sum(option, kept, pace)?);
                }
            }
            // A number only shifts a form.
            if forms.is_number(a) || forms.is_number(b) {
                Ok(forms.of_other(options))
            } else {
                forms.with_options(options, pace)
            }
        })?;
        self.sums.insert((a, b), sum);
        Ok(sum)
    }

    /// `copies` is not negative.
    pub fn multiple(&mut self, form: Form, copies: &Int, pace: &Pace) -> Result<Form> {
        if copies.is_one() {
            return Ok(form);
        } else if let Some(plain) = self.plain(form) {
            return Ok(self.of_plain(plain.times(copies)));
        }
        (0..int::bits(copies)).try_rfold(Form::ZERO, |half, place| {
            let twice = self.sum(half, half, pace)?;
            if (copies >> place) % 2u8 == 1 {
                self.sum(twice, form, pace)
            } else {
                Ok(twice)
            }
        })
    }
}
