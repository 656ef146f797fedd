//! Short games in canonical form (Conway). Each is stored once, so two are equal exactly when their [`Form`]s are.
//!
//! A *plain* value is a number plus ups plus a nimber, such as `1/2^*`, and is added and compared by arithmetic. Any other
//! form, such as `{1|0}`, is stored by its options, and is added and compared by a memoised recursion over those.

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
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Forms are compared and added by recursion. It may go this deep, so that it fails before the stack overflows.
const MAX_DEPTH: usize = 1500;
const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// The number of a canonical form among the [`Forms`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Form(pub u32);

impl Form {
    pub const ZERO: Form = Form(0);
}

/// What is stored of one form.
struct Record {
    plain: Option<Plain>,
    /// Those of a plain value are made when they are first needed.
    options: Option<[Rc<[Form]>; 2]>,
    /// The number at which play stops, if Left starts and if Right does.
    stops: [Dyadic; 2],
    /// About how many positions it has, if it is written out. A plain value counts as none.
    size: u64,
}

pub struct Forms {
    records: Vec<Record>,
    plains: FxHashMap<Plain, Form>,
    others: FxHashMap<[Rc<[Form]>; 2], Form>,
    /// Whether the first is at most the second.
    compared: FxHashMap<(Form, Form), bool>,
    sums: FxHashMap<(Form, Form), Form>,
    negatives: FxHashMap<Form, Form>,
    depth: usize,
}

impl Default for Forms {
    fn default() -> Forms {
        let mut forms = Forms {
            records: Vec::new(),
            plains: FxHashMap::default(),
            others: FxHashMap::default(),
            compared: FxHashMap::default(),
            sums: FxHashMap::default(),
            negatives: FxHashMap::default(),
            depth: 0,
        };
        forms.of_plain(Plain::default());
        forms
    }
}

impl Forms {
    fn record(&self, form: Form) -> &Record {
        &self.records[form.0 as usize]
    }

    fn plain(&self, form: Form) -> Option<&Plain> {
        self.record(form).plain.as_ref()
    }

    fn is_number(&self, form: Form) -> bool {
        self.plain(form).is_some_and(Plain::is_number)
    }

    /// About how many positions the form has, if it is written out. A plain value counts as none.
    pub fn size(&self, form: Form) -> u64 {
        self.record(form).size
    }

    /// About how much memory the forms and the memos take.
    pub fn bytes(&self) -> u128 {
        (448 * self.records.len() + 24 * self.compared.len() + 32 * self.sums.len()) as u128
    }

    /// The form of a plain value, which is stored if it is new.
    fn of_plain(&mut self, plain: Plain) -> Form {
        *self.plains.entry(plain).or_insert_with_key(|plain| {
            let stops = [plain.number.clone(), plain.number.clone()];
            self.records.push(Record {
                plain: Some(plain.clone()),
                options: None,
                stops,
                size: 0,
            });
            Form(self.records.len() as u32 - 1)
        })
    }

    /// The form with these canonical options, which make no plain value. It is stored if it is new.
    fn of_other(&mut self, mut options: [Vec<Form>; 2]) -> Form {
        for of_side in &mut options {
            of_side.sort_unstable();
        }
        let options: [Rc<[Form]>; 2] = options.map(Rc::from);
        if let Some(&known) = self.others.get(&options) {
            return known;
        }
        let [left, right] = &options;
        let left_stop = left
            .iter()
            .map(|&option| self.stop(option, Side::Right))
            .max();
        let right_stop = right
            .iter()
            .map(|&option| self.stop(option, Side::Left))
            .min();
        let stops = [left_stop, right_stop]
            .map(|stop| stop.expect("only an integer lacks options").clone());
        let size = left
            .iter()
            .chain(right.iter())
            .fold(1u64, |size, &option| size.saturating_add(self.size(option)));
        let form = Form(self.records.len() as u32);
        self.records.push(Record {
            plain: None,
            options: Some(options.clone()),
            stops,
            size,
        });
        self.others.insert(options, form);
        form
    }

    /// The number at which play stops if this side starts.
    fn stop(&self, form: Form, mover: Side) -> &Dyadic {
        &self.record(form).stops[mover as usize]
    }

    /// A side's options in the canonical form.
    pub fn options(&mut self, form: Form, side: Side) -> Rc<[Form]> {
        if self.record(form).options.is_none()
            && let Some(plain) = self.plain(form).cloned()
        {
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

    /// A side's options, but none for a number: beside a game that is no number, nobody need move in one.
    fn useful_options(&mut self, form: Form, side: Side) -> Rc<[Form]> {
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
        pace.tick(64)?;
        pace.fit(self.bytes())?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Whether `a ≤ b`: no Left option of `a` is at least `b`, and no Right option of `b` is at most `a`.
    pub fn is_at_most(&mut self, a: Form, b: Form, pace: &Pace) -> Result<bool> {
        if let Some((a, b)) = self.plain(a).zip(self.plain(b)) {
            return Ok(a.is_at_most(b));
        }
        // The stops often decide it without a recursion.
        if a == b || self.stop(a, Side::Left) < self.stop(b, Side::Right) {
            return Ok(true);
        }
        if SIDES
            .into_iter()
            .any(|side| self.stop(a, side) > self.stop(b, side))
        {
            return Ok(false);
        }
        if let Some(&known) = self.compared.get(&(a, b)) {
            return Ok(known);
        }
        let holds = self.deeper(pace, |forms| {
            for &option in forms.useful_options(a, Side::Left).iter() {
                if forms.is_at_most(b, option, pace)? {
                    return Ok(false);
                }
            }
            for &option in forms.useful_options(b, Side::Right).iter() {
                if forms.is_at_most(option, a, pace)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        self.compared.insert((a, b), holds);
        Ok(holds)
    }

    /// The outcome for the player who starts the sum of two games. That needs no form of the sum.
    pub fn outcome(&mut self, [a, b]: [Form; 2], mover: Side, pace: &Pace) -> Result<Outcome> {
        let b = self.negative(b, pace)?;
        let (low, high) = if mover == Side::Left { (a, b) } else { (b, a) };
        self.is_at_most(low, high, pace).map(Outcome::lost_if)
    }

    /// The game with the roles of Left and Right swapped.
    pub fn negative(&mut self, form: Form, pace: &Pace) -> Result<Form> {
        if let Some(&known) = self.negatives.get(&form) {
            return Ok(known);
        }
        let negative = match self.plain(form) {
            Some(plain) => self.of_plain(plain.times(&Int::NEG_ONE)),
            None => self.deeper(pace, |forms| {
                let left = forms.negated_options(form, Side::Right, pace)?;
                let right = forms.negated_options(form, Side::Left, pace)?;
                Ok(forms.of_other([left, right]))
            })?,
        };
        self.negatives.extend([(form, negative), (negative, form)]);
        Ok(negative)
    }

    fn negated_options(&mut self, form: Form, side: Side, pace: &Pace) -> Result<Vec<Form>> {
        let options = self.options(form, side);
        options
            .iter()
            .map(|&option| self.negative(option, pace))
            .collect()
    }

    /// The canonical form of two games side by side.
    pub fn sum(&mut self, a: Form, b: Form, pace: &Pace) -> Result<Form> {
        let (a, b) = (a.min(b), a.max(b));
        if a == Form::ZERO {
            return Ok(b);
        }
        if let Some(&known) = self.sums.get(&(a, b)) {
            return Ok(known);
        }
        let sum = self.deeper(pace, |forms| {
            if let Some((a, b)) = forms.plain(a).zip(forms.plain(b)) {
                return Ok(forms.of_plain(a.plus(b)));
            }
            let mut options = [Vec::new(), Vec::new()];
            for side in SIDES {
                for (moved, kept) in [(a, b), (b, a)] {
                    for &option in forms.useful_options(moved, side).iter() {
                        options[side as usize].push(forms.sum(option, kept, pace)?);
                    }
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

    /// The sum of so many copies of a form, by doubling. `copies` is not negative.
    pub fn multiple(&mut self, form: Form, copies: &Int, pace: &Pace) -> Result<Form> {
        if copies.is_one() {
            return Ok(form);
        }
        if let Some(plain) = self.plain(form) {
            return Ok(self.of_plain(plain.times(copies)));
        }
        let mut total = Form::ZERO;
        for place in (0..int::bits(copies)).rev() {
            total = self.sum(total, total, pace)?;
            if (copies >> place) % 2u8 == 1 {
                total = self.sum(total, form, pace)?;
            }
        }
        Ok(total)
    }
}
