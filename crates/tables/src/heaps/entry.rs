//! What a table holds for one position.

use lastmove_check::{Nimber, Outcome, Side, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry<T = u32> {
    Value(Nimber<T>),
    /// If Left starts, and if Right does.
    Outcomes([Outcome; 2]),
}

impl<T: Clone + Default + PartialEq> Entry<T> {
    /// From a number for each side: the nim-value, or for outcomes anything that is 0 exactly if that side loses.
    #[inline(always)]
    pub fn new(of: Subject, [left, right]: [T; 2]) -> Entry<T> {
        match of {
            Subject::Values => Entry::Value(Nimber(left)),
            Subject::Outcomes => Entry::Outcomes([Nimber(left).outcome(), Nimber(right).outcome()]),
        }
    }

    #[inline(always)]
    pub fn outcome(&self, mover: Side) -> Outcome {
        match self {
            Entry::Value(value) => value.outcome(),
            Entry::Outcomes(outcomes) => outcomes[mover as usize],
        }
    }

    /// The nim-value, unless the entry holds only outcomes.
    #[inline(always)]
    pub fn value(&self) -> Option<T> {
        if let Entry::Value(value) = self {
            Some(value.0.clone())
        } else {
            None
        }
    }

    /// Converts the nim-value. Outcomes stay as they are.
    #[inline(always)]
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Entry<U> {
        match self {
            Entry::Value(value) => Entry::Value(Nimber(change(value.0))),
            Entry::Outcomes(outcomes) => Entry::Outcomes(outcomes),
        }
    }
}

impl<T: Clone + Default + PartialEq + From<bool>> Entry<T> {
    /// As tables are printed: the nim-value, or 1 if the mover wins and 0 if not.
    #[inline(always)]
    pub fn number(&self, mover: Side) -> T {
        self.value()
            .unwrap_or_else(|| (!self.outcome(mover).is_lost()).into())
    }
}

/// Something that is known of one position.
#[derive(Clone, Copy)]
pub enum Fact {
    Value(Nimber<u32>),
    Outcome(Side, Outcome),
}

impl Entry {
    /// What the entry says if Left starts, and if Right does. A nim-value stands for both.
    pub fn facts(self) -> [Fact; 2] {
        [Side::Left, Side::Right].map(|side| match self {
            Entry::Value(value) => Fact::Value(value),
            Entry::Outcomes(_) => Fact::Outcome(side, self.outcome(side)),
        })
    }

    /// Whether the entry agrees with the fact, as far as the two can be compared.
    pub fn fits(self, fact: Fact) -> bool {
        match (self, fact) {
            (Entry::Value(held), Fact::Value(value)) => held == value,
            (_, Fact::Value(value)) => self.outcome(Side::Left) == value.outcome(),
            (_, Fact::Outcome(side, outcome)) => self.outcome(side) == outcome,
        }
    }
}
