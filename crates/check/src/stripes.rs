//! Words in which some stretches repeat a number of times that is not known, such as `ab` t + 3 times and then `c`.
//!
//! Two such words are compared by bringing both to one form. Each step of that keeps the word, whatever t and j are, if a negative
//! count is read as in the free group. Ordinary words that are equal there are the same.

use crate::int::Int;
use crate::limits::{Meter, Rejection};
use serde::{Deserialize, Serialize};

/// A letter may be a copy of a stripe, which is moved on its own.
const STEPS_PER_LETTER: u64 = 64;

/// The number `constant` + `per_t`·t + `per_j`·j, for t and j from 0 up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i16; 3]", into = "[i64; 3]")]
pub struct Count {
    pub constant: i64,
    pub per_t: i64,
    pub per_j: i64,
}

/// A certificate has only small counts, so that no sum or product of them can overflow.
impl From<[i16; 3]> for Count {
    fn from(numbers: [i16; 3]) -> Count {
        let [constant, per_t, per_j] = numbers.map(i64::from);
        Count {
            constant,
            per_t,
            per_j,
        }
    }
}

impl From<Count> for [i64; 3] {
    fn from(count: Count) -> [i64; 3] {
        [count.constant, count.per_t, count.per_j]
    }
}

impl Count {
    pub const ONE: Count = Count::of(1);
    pub const J: Count = Count {
        constant: 0,
        per_t: 0,
        per_j: 1,
    };

    pub const fn of(constant: i64) -> Count {
        Count {
            constant,
            per_t: 0,
            per_j: 0,
        }
    }

    /// This count and `factor` times another.
    pub fn plus(self, factor: i64, other: Count) -> Count {
        Count {
            constant: self.constant + factor * other.constant,
            per_t: self.per_t + factor * other.per_t,
            per_j: self.per_j + factor * other.per_j,
        }
    }

    /// The count with another in the place of j.
    pub fn with_j(self, j: Count) -> Count {
        Count { per_j: 0, ..self }.plus(self.per_j, j)
    }

    pub fn is_constant(self) -> bool {
        self == Count::of(self.constant)
    }

    /// Whether it has no j, and is at least `least` for each t.
    pub fn is_at_least(self, least: i64) -> bool {
        self.per_j == 0 && self.per_t >= 0 && self.constant >= least
    }

    pub fn at(self, t: &Int, j: &Int) -> Int {
        t * self.per_t + j * self.per_j + self.constant
    }
}

/// A text of ASCII letters, and how often it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stripe(pub String, pub Count);

impl Stripe {
    pub fn once(text: impl Into<String>) -> Stripe {
        Stripe(text.into(), Count::ONE)
    }
}

/// How many letters the word has.
pub fn length(word: &[Stripe]) -> Count {
    let add = |sum: Count, Stripe(text, count): &Stripe| sum.plus(text.len() as i64, *count);
    word.iter().fold(Count::default(), add)
}

/// The word with a count in the place of j.
pub fn with_j(word: &[Stripe], j: Count) -> Vec<Stripe> {
    word.iter()
        .map(|Stripe(text, count)| Stripe(text.clone(), count.with_j(j)))
        .collect()
}

/// A word as plain text and stripes by turns. Each stripe starts as far left as it can, and holds all the copies that follow it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Striped {
    pub head: String,
    /// Each with the plain text after it.
    pub stripes: Vec<(Stripe, String)>,
}

impl Striped {
    /// The form of a word, with each constant count written out.
    pub fn of(word: &[Stripe], meter: &Meter) -> Result<Striped, Rejection> {
        let mut form = Striped::default();
        let mut letters = 0;
        for Stripe(text, count) in word {
            let copies = usize::try_from(count.constant)
                .ok()
                .filter(|_| count.is_constant());
            let more = 1 + (text.len() as u64).saturating_mul(copies.unwrap_or(4) as u64);
            meter.spend(more.saturating_mul(STEPS_PER_LETTER))?;
            letters += more;
            meter.room(letters, 2)?;
            match copies {
                Some(copies) => form.tail().push_str(&text.repeat(copies)),
                None => form.push(text, *count),
            }
        }
        Ok(form.gathered())
    }

    /// The plain text at the end.
    pub fn tail(&mut self) -> &mut String {
        self.stripes
            .last_mut()
            .map_or(&mut self.head, |(_, after)| after)
    }

    /// Adds a stripe at the end, and moves it left by the rule that x(yx)ⁿ = (xy)ⁿx.
    pub fn push(&mut self, text: &str, mut count: Count) {
        let mut text = text.to_owned();
        let mut after = String::new();
        while !text.is_empty() {
            if let Some((Stripe(before, copies), between)) = self.stripes.last_mut()
                && between.is_empty()
                && before.len() == text.len()
            {
                if *before == text {
                    count = count.plus(1, *copies);
                    self.stripes.pop();
                    continue;
                }
                // The two differ, so the stripe stops within this copy.
                *copies = copies.plus(-1, Count::ONE);
                between.push_str(before);
            }
            let tail = self.tail();
            let pairs = tail.bytes().rev().zip(text.bytes().rev());
            let common = pairs.take_while(|(own, other)| own == other).count();
            if common == 0 {
                self.stripes.push((Stripe(text, count), after));
                return;
            }
            let moved = tail.split_off(tail.len() - common);
            text = moved.clone() + &text[..text.len() - common];
            // A whole copy joins the stripe.
            if common == text.len() {
                count = count.plus(1, Count::ONE);
            } else {
                after.insert_str(0, &moved);
            }
        }
    }

    /// The form in which each stripe has taken in the copies of it that follow.
    pub fn gathered(mut self) -> Striped {
        for (Stripe(text, count), after) in &mut self.stripes {
            let rest = after.trim_start_matches(text.as_str()).to_owned();
            *count = count.plus(((after.len() - rest.len()) / text.len()) as i64, Count::ONE);
            *after = rest;
        }
        self
    }
}
