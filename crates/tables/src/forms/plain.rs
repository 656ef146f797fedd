//! A number, plus some ups, plus a nimber. Such values are added and compared without their options.

use super::dyadic::Dyadic;
use lastmove_check::{Int, Side};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Plain {
    pub number: Dyadic,
    /// Downs count as negative.
    pub ups: Int,
    pub star: u32,
}

impl Plain {
    pub fn number(number: Dyadic) -> Plain {
        Plain {
            number,
            ..Plain::default()
        }
    }

    pub fn is_number(&self) -> bool {
        self.ups.is_zero() && self.star == 0
    }

    /// Whether it is more than one of a number, some ups and a nimber.
    pub fn is_compound(&self) -> bool {
        let has_part = [!self.number.is_zero(), !self.ups.is_zero(), self.star != 0];
        has_part.into_iter().filter(|&has| has).count() > 1
    }

    pub fn plus(&self, other: &Plain) -> Plain {
        Plain {
            number: self.number.plus(&other.number),
            ups: &self.ups + &other.ups,
            star: self.star ^ other.star,
        }
    }

    pub fn times(&self, factor: &Int) -> Plain {
        Plain {
            number: self.number.times(factor),
            ups: &self.ups * factor,
            star: self.star * u32::from(factor % 2i8 != 0),
        }
    }

    pub fn is_at_most(&self, other: &Plain) -> bool {
        if self.number != other.number {
            return self.number < other.number;
        }
        // Up is confused with star, and with no other nimber.
        let ups = &other.ups - &self.ups;
        let star = self.star ^ other.star;
        ups > Int::ONE || (ups.is_one() && star != 1) || (ups.is_zero() && star == 0)
    }

    /// With so many more ups, and these bits of its nimber flipped.
    pub fn shifted(&self, ups: i8, star: u32) -> Plain {
        Plain {
            number: self.number.clone(),
            ups: &self.ups + ups,
            star: self.star ^ star,
        }
    }

    /// A side's options in its canonical form.
    pub fn options(&self, side: Side) -> Vec<Plain> {
        let towards = if side == Side::Left { 1 } else { -1 };
        if self.is_number() {
            return Vec::from_iter(self.number.option(-towards).map(Plain::number));
        }
        let number = Plain::number(self.number.clone());
        // The ups as this side sees them: positive if they favour it.
        match &self.ups * towards {
            ups if ups.is_zero() => (0..self.star).map(|star| number.shifted(0, star)).collect(),
            ups if ups.is_one() && self.star == 1 => vec![number.shifted(0, 1), number],
            ups if ups > Int::ZERO => vec![number],
            _ => vec![self.shifted(towards, 1)],
        }
    }
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_number() || !self.number.is_zero() {
            write!(f, "{}", self.number)?;
        }
        let (arrow, count) = if self.ups < Int::ZERO {
            ("v", -&self.ups)
        } else {
            ("^", self.ups.clone())
        };
        match usize::try_from(&count) {
            Ok(few @ ..=2) => f.write_str(&arrow.repeat(few))?,
            _ => write!(f, "{arrow}{count}")?,
        }
        match self.star {
            0 => Ok(()),
            1 => f.write_str("*"),
            star => write!(f, "*{star}"),
        }
    }
}
