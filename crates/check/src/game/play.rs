//! What play gives a position: an outcome for the player to move, and in normal play a nim-value.

use crate::int::Int;

/// Who wins when the player to move has no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    Normal,
    Misere,
}

/// How a position ends for the player to move, if both play their best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    Lost,
    Won,
}

/// A nim-value. That of a sum is the XOR of those of its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber<T = Int>(pub T);

impl Convention {
    /// The outcome of a position, from whether it has a move and whether some move leads to a lost position.
    #[inline]
    pub fn outcome(self, has_move: bool, has_lost_option: bool) -> Outcome {
        Outcome::lost_if(!has_lost_option && (has_move || self == Convention::Normal))
    }

    /// The outcome of a position that has no move.
    #[inline]
    pub fn without_move(self) -> Outcome {
        self.outcome(false, false)
    }
}

impl Outcome {
    #[inline]
    pub fn lost_if(lost: bool) -> Outcome {
        if lost { Outcome::Lost } else { Outcome::Won }
    }

    #[inline]
    pub fn is_lost(self) -> bool {
        self == Outcome::Lost
    }
}

impl<T: Default + PartialEq> Nimber<T> {
    /// The outcome in normal play: lost exactly at the value 0.
    pub fn outcome(&self) -> Outcome {
        Outcome::lost_if(self.0 == T::default())
    }
}

impl<T: std::ops::BitXor<Output = T>> std::ops::BitXor for Nimber<T> {
    type Output = Nimber<T>;

    fn bitxor(self, other: Nimber<T>) -> Nimber<T> {
        Nimber(self.0 ^ other.0)
    }
}
