//! Sets of tuples of whole numbers, and linear arithmetic on them. All of it can be had from `<` and `+`.

use super::Result;
use super::dfa::{Dfa, Track, letter_count, united};
use crate::digits::Digits;
use crate::formula::{Automaton, Predicate};
use crate::game::{Expr, Linear, Relation};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, require, unproved};
use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::hash::Hash;
use std::rc::Rc;

/// Tracks below this are the caller's. A linear form names a track by its number.
const FIRST_FRESH: Track = 1 << 10;

/// What an automaton must be of a set that may not be automatic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower,
    Exact,
    Upper,
}

/// What the free names of a formula stand for.
#[derive(Clone, Default)]
pub struct Scope {
    /// Each name, its value, and whether that is known to be at least 1. A later one hides an earlier one.
    pub(super) names: Vec<(String, Linear, bool)>,
    /// An expression need have a value only on this set. Outside it, its automaton may be anything.
    pub assumed: Option<Dfa>,
}

impl Scope {
    /// The names are the numbers on the tracks from 0 up.
    pub fn of(names: &[impl AsRef<str>]) -> Scope {
        let names = (0..)
            .zip(names)
            .map(|(track, name)| (name.as_ref().to_owned(), Space::form(track), false));
        Scope {
            names: names.collect(),
            assumed: None,
        }
    }

    pub fn assuming(self, set: Dfa) -> Scope {
        Scope {
            assumed: Some(set),
            ..self
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<(&Linear, bool)> {
        self.names
            .iter()
            .rfind(|(known, ..)| known == name)
            .map(|(_, form, positive)| (form, *positive))
    }
}

pub(super) fn not_automatic(expr: &Expr) -> Rejection {
    unproved(format!("`{expr}` is not automatic"))
}

/// The helper tracks of some expressions, each with its definition.
pub(super) type Helpers = Vec<(Track, Dfa)>;

pub struct Space<'a> {
    pub digits: Digits,
    pub meter: &'a Meter<'a>,
    /// Track 0 plus track 1 is track 2.
    adder: Option<Dfa>,
    fresh: Cell<Track>,
    /// The predicates that have been translated, or have failed to be.
    pub(super) translated: RefCell<Vec<Translated>>,
}

type Translated = (Rc<Predicate>, Bound, Result<Dfa>);

impl<'a> Space<'a> {
    /// The adder follows x + y − z exactly, and gives up when that strays far from 0. So what it accepts is a true
    /// sum. That it never gives up on one is verified: for all x and y, it accepts some z.
    pub fn new(digits: Digits, meter: &'a Meter<'a>) -> Result<Space<'a>> {
        require(
            (2..=10).contains(&digits.radix()),
            "the base is not from 2 to 10",
        )?;
        let mut space = Space {
            digits,
            meter,
            adder: None,
            fresh: Cell::new(FIRST_FRESH),
            translated: RefCell::default(),
        };
        let step = |&gap: &(i64, i64), d: &[i64]| {
            Some(digits.push(gap, d[0] + d[1] - d[2])).filter(|(u, v)| u.abs().max(v.abs()) <= 4)
        };
        let adder = space.machine(&[0, 1, 2], (0, 0), step, |(u, v)| u + v == 0)?;
        require(
            space.not(&space.exists(&[2], adder.clone())?)?.is_empty(),
            "the adder misses a sum",
        )?;
        space.adder = Some(adder);
        Ok(space)
    }

    pub fn fresh(&self) -> Track {
        self.fresh.replace(self.fresh.get() + 1)
    }

    pub fn form(track: Track) -> Linear {
        Linear::name(&track.to_string())
    }

    /// The automaton of a machine that gets one digit for each of `tracks`, and rejects by returning `None`.
    pub fn machine<S: Clone + Eq + Hash>(
        &self,
        tracks: &[Track],
        start: S,
        step: impl Fn(&S, &[i64]) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Dfa> {
        let radix = self.digits.radix();
        let spelt = |letter: usize| {
            (0..tracks.len())
                .map(|index| (letter / radix.pow(index as u32) % radix) as i64)
                .collect()
        };
        let letters: Vec<Vec<i64>> = (0..letter_count(radix, tracks.len())?).map(spelt).collect();
        // In Zeckendorf digits a letter is also the set of tracks that hold a 1, and no 1 may follow a 1.
        let ones = if self.digits == Digits::Zeckendorf {
            usize::MAX
        } else {
            0
        };
        let guarded = |state: &Option<(S, usize)>, letter: usize| {
            Ok(state
                .as_ref()
                .filter(|(_, last)| last & letter == 0)
                .and_then(|(state, _)| Some((step(state, &letters[letter])?, letter & ones))))
        };
        let accepts =
            |state: &Option<(S, usize)>| state.as_ref().is_some_and(|(state, _)| accepts(state));
        let own = Dfa::build(
            (0..tracks.len() as Track).collect(),
            radix,
            Some((start, 0)),
            guarded,
            accepts,
            self.meter,
        )?;
        require(own.row(0)[0] == 0, "an automaton heeds leading zeros")?;
        self.rename(&own, tracks)
    }

    /// An automaton from a certificate, on these tracks.
    pub fn import(&self, automaton: &Automaton, tracks: &[Track]) -> Result<Dfa> {
        let (Automaton { next, accepting }, radix) = (automaton, self.digits.radix());
        let letters = letter_count(radix, tracks.len())?;
        let whole = |row: &Vec<u32>| {
            row.len() == letters && row.iter().all(|&state| (state as usize) < next.len())
        };
        require(
            !next.is_empty() && next.len() == accepting.len() && next.iter().all(whole),
            "an automaton has a bad table",
        )?;
        let step = |&state: &u32, digits: &[i64]| {
            Some(
                next[state as usize][digits
                    .iter()
                    .rfold(0, |letter, &digit| letter * radix + digit as usize)],
            )
        };
        self.machine(tracks, 0, step, |&state| accepting[state as usize])
    }

    pub fn all(&self, tracks: &[Track]) -> Result<Dfa> {
        self.machine(tracks, (), |_, _| Some(()), |_| true)
    }

    pub fn truth(&self, truth: bool) -> Dfa {
        Dfa {
            tracks: Vec::new(),
            radix: self.digits.radix(),
            next: vec![0],
            accepting: vec![truth],
        }
    }

    pub fn rename(&self, set: &Dfa, tracks: &[Track]) -> Result<Dfa> {
        set.renamed(tracks, self.meter)
    }

    pub fn and(&self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        a.product(b, |a, b| a && b, self.meter)
    }

    /// A product in which one side does not vouch for the digits of its tracks.
    fn proper(&self, a: &Dfa, b: &Dfa, op: fn(bool, bool) -> bool) -> Result<Dfa> {
        let set = a.product(b, op, self.meter)?;
        if self.digits == Digits::Zeckendorf {
            self.and(&set, &self.all(&united(&a.tracks, &b.tracks))?)
        } else {
            Ok(set)
        }
    }

    pub fn or(&self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        self.proper(a, b, |a, b| a || b)
    }

    pub fn without(&self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        self.proper(a, b, |a, b| a && !b)
    }

    pub fn differ(&self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        self.proper(a, b, |a, b| a != b)
    }

    pub fn not(&self, set: &Dfa) -> Result<Dfa> {
        self.without(&self.truth(true), set)
    }

    pub fn any(&self, sets: impl IntoIterator<Item = Result<Dfa>>) -> Result<Dfa> {
        sets.into_iter()
            .try_fold(self.truth(false), |any, set| self.or(&any, &set?))
    }

    pub fn every(&self, sets: impl IntoIterator<Item = Result<Dfa>>) -> Result<Dfa> {
        sets.into_iter()
            .try_fold(self.truth(true), |every, set| self.and(&every, &set?))
    }

    pub fn exists(&self, tracks: &[Track], set: Dfa) -> Result<Dfa> {
        tracks
            .iter()
            .try_fold(set, |set, &track| set.project(track, self.meter))
    }

    /// "For some number on the track, both hold."
    pub fn join(&self, track: Track, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        self.exists(&[track], self.and(a, b)?)
    }

    pub fn order(&self, a: Track, relation: Relation, b: Track) -> Result<Dfa> {
        self.machine(
            &[a, b],
            Ordering::Equal,
            |order, d| Some(order.then(d[0].cmp(&d[1]))),
            |order| relation.holds(order, &Ordering::Equal),
        )
    }

    /// The number is from 0 up.
    fn constant(&self, track: Track, number: &Int) -> Result<Dfa> {
        self.meter.spend((int::bits(number) as u64).pow(2))?;
        let digits = self.digits.write(number);
        let step = |&read: &usize, d: &[i64]| {
            if read == 0 && d[0] == 0 {
                Some(0)
            } else {
                (i64::from(*digits.get(read)?) == d[0]).then_some(read + 1)
            }
        };
        self.machine(&[track], 0, step, |&read| read == digits.len())
    }

    pub(super) fn add(&self, a: Track, b: Track, sum: Track) -> Result<Dfa> {
        self.rename(
            self.adder.as_ref().expect("`new` has made it"),
            &[a, b, sum],
        )
    }

    /// A track for a sum with positive coefficients and, unless it is one of the form's own, its definition.
    fn sum(&self, form: &Linear) -> Result<(Track, Option<Dfa>)> {
        let mut rest = form.clone();
        let out = self.fresh();
        let (a, b) = match rest.terms.pop_last() {
            None => return Ok((out, Some(self.constant(out, &form.constant)?))),
            Some((name, coefficient)) if rest != Linear::default() => (
                self.sum(&Linear::name(&name).times(coefficient))?,
                self.sum(&rest)?,
            ),
            Some((name, coefficient)) if coefficient.is_one() => {
                return Ok((name.parse().expect("forms name tracks"), None));
            }
            Some((_, coefficient)) if int::bits(&coefficient) > 16 => {
                return Err(Rejection::Limit(
                    "a coefficient is too large for an automaton".into(),
                ));
            }
            Some((name, coefficient)) if &coefficient % 2u8 == 1 => (
                self.sum(&Linear::name(&name))?,
                self.sum(&Linear::name(&name).times(coefficient - 1))?,
            ),
            Some((name, coefficient)) => {
                let half = self.sum(&Linear::name(&name).times(coefficient / 2))?;
                ((half.0, None), half)
            }
        };
        Ok((out, Some(self.define(self.add(a.0, b.0, out)?, [a, b])?)))
    }

    fn define(&self, set: Dfa, sums: [(Track, Option<Dfa>); 2]) -> Result<Dfa> {
        sums.into_iter().try_fold(set, |set, (track, definition)| {
            definition.map_or(Ok(set.clone()), |definition| {
                self.join(track, &set, &definition)
            })
        })
    }

    pub fn compare(&self, a: &Linear, relation: Relation, b: &Linear) -> Result<Dfa> {
        let gap = a.clone().plus(-1, b);
        if gap.terms.is_empty() {
            return Ok(self.truth(relation.holds(&gap.constant, &Int::ZERO)));
        }
        letter_count(self.digits.radix(), gap.terms.len())?;
        if let Some(set) = self.sign(&gap, relation)? {
            return Ok(set);
        }
        let (left, right) = (
            self.sum(&gap.times(-1).negative_part())?,
            self.sum(&gap.negative_part())?,
        );
        self.define(self.order(left.0, relation, right.0)?, [left, right])
    }

    /// Puts linear forms in the place of the tracks `inputs` of a set. A negative number is in no set.
    pub fn apply(&self, set: &Dfa, inputs: &[Track], forms: &[Linear]) -> Result<Dfa> {
        let plain = |form: &Linear| {
            form.terms
                .keys()
                .next()
                .filter(|name| *form == Linear::name(name))?
                .parse()
                .ok()
        };
        let tracks: Vec<Track> = forms
            .iter()
            .map(|form| plain(form).unwrap_or_else(|| self.fresh()))
            .collect();
        let name = |track: &Track| {
            inputs
                .iter()
                .position(|input| input == track)
                .map_or(*track, |index| tracks[index])
        };
        let mut set = self.rename(set, &set.tracks.iter().map(name).collect::<Vec<_>>())?;
        for (form, track) in forms
            .iter()
            .zip(tracks)
            .filter(|(form, _)| plain(form).is_none())
        {
            set = self.join(
                track,
                &set,
                &self.compare(&Space::form(track), Relation::Eq, form)?,
            )?;
        }
        Ok(set)
    }

    /// The least tuple of a set on the first `width` tracks: by its sum, then by each number in turn.
    pub fn least(&self, set: &Dfa, width: usize) -> Result<Option<Vec<Int>>> {
        let (total, tracks, mut numbers) =
            (self.fresh(), Vec::from_iter(0..width as Track), Vec::new());
        if set.is_empty() {
            return Ok(None);
        }
        let sum = tracks.iter().fold(Linear::default(), |sum, &track| {
            sum.plus(1, &Space::form(track))
        });
        let mut set = self.and(set, &self.compare(&Space::form(total), Relation::Eq, &sum)?)?;
        for &track in [total].iter().chain(&tracks) {
            let others: Vec<Track> = set
                .tracks
                .iter()
                .copied()
                .filter(|&other| other != track)
                .collect();
            let number = self.digits.read(
                &self
                    .exists(&others, set.clone())?
                    .least()
                    .unwrap_or_default(),
            );
            set = self.join(track, &set, &self.constant(track, &number)?)?;
            numbers.push(number);
        }
        Ok(Some(numbers.split_off(1)))
    }
}
