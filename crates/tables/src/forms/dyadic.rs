//! Fractions whose denominator is a power of two. They are the numbers among short games.

use lastmove_check::Int;
use std::cmp::Ordering;
use std::fmt;

/// In lowest terms: the numerator over 2 to the `places`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dyadic {
    pub numerator: Int,
    pub places: usize,
}

impl Dyadic {
    pub fn new(numerator: impl Into<Int>, places: usize) -> Dyadic {
        let numerator: Int = numerator.into();
        let common = numerator
            .trailing_zeros()
            .map_or(places, |zeros| zeros.min(places));
        Dyadic {
            numerator: numerator >> common,
            places: places - common,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// The numerator over 2 to so many places, rounded down.
    fn scaled(&self, places: usize) -> Int {
        if places >= self.places {
            &self.numerator << (places - self.places)
        } else {
            &self.numerator >> (self.places - places)
        }
    }

    pub fn plus(&self, other: &Dyadic) -> Dyadic {
        let places = self.places.max(other.places);
        Dyadic::new(self.scaled(places) + other.scaled(places), places)
    }

    pub fn times(&self, factor: &Int) -> Dyadic {
        Dyadic::new(&self.numerator * factor, self.places)
    }

    pub fn negated(&self) -> Dyadic {
        self.times(&Int::NEG_ONE)
    }

    /// Its option for Left, with a step of -1, or for Right, with 1. An integer has one only towards 0.
    pub fn option(&self, step: i8) -> Option<Dyadic> {
        if self.places == 0 && &self.numerator * step >= Int::ZERO {
            return None;
        }
        Some(Dyadic::new(&self.numerator + step, self.places))
    }

    /// The simplest number strictly between two, of which the first is smaller. `None` is no bound.
    pub fn between(low: Option<&Dyadic>, high: Option<&Dyadic>) -> Dyadic {
        let zero = Dyadic::default();
        if let Some(low) = low
            && *low >= zero
        {
            let next_above = |places: usize| Dyadic::new(low.scaled(places) + 1, places);
            return (0..)
                .map(next_above)
                .find(|next| high.is_none_or(|high| next < high))
                .expect("the bounds differ");
        }
        if let Some(high) = high
            && *high <= zero
        {
            let mirrored =
                Dyadic::between(Some(&high.negated()), low.map(Dyadic::negated).as_ref());
            return mirrored.negated();
        }
        zero
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Dyadic) -> Ordering {
        if self.places == other.places {
            return self.numerator.cmp(&other.numerator);
        }
        let places = self.places.max(other.places);
        self.scaled(places).cmp(&other.scaled(places))
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Dyadic) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.numerator)?;
        if self.places > 0 {
            write!(f, "/{}", Int::ONE << self.places)
        } else {
            Ok(())
        }
    }
}
