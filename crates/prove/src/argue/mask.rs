//! A set of sample positions, with one bit for the index of each.

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mask(Vec<u64>);

impl FromIterator<bool> for Mask {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Mask {
        let mut words = Vec::new();
        for (index, bit) in bits.into_iter().enumerate() {
            if index % 64 == 0 {
                words.push(0);
            }
            words[index / 64] |= u64::from(bit) << (index % 64);
        }
        Mask(words)
    }
}

impl Mask {
    /// The empty set, in a sample of so many points.
    pub fn none(points: usize) -> Mask {
        Mask(vec![0; points.div_ceil(64)])
    }

    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    fn word_by_word(&self, other: &Mask, op: impl Fn(u64, u64) -> u64) -> Mask {
        let words = self.0.iter().zip(&other.0);
        Mask(words.map(|(&left, &right)| op(left, right)).collect())
    }

    pub fn and(&self, other: &Mask) -> Mask {
        self.word_by_word(other, |a, b| a & b)
    }

    pub fn or(&self, other: &Mask) -> Mask {
        self.word_by_word(other, |a, b| a | b)
    }

    pub fn without(&self, other: &Mask) -> Mask {
        self.word_by_word(other, |a, b| a & !b)
    }

    pub fn count(&self) -> usize {
        self.shared(self)
    }

    /// How many points are in both.
    pub fn shared(&self, other: &Mask) -> usize {
        self.0
            .iter()
            .zip(&other.0)
            .map(|(a, b)| (a & b).count_ones() as usize)
            .sum()
    }

    /// Whether some point is in both.
    pub fn meets(&self, other: &Mask) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    /// The indices of its points, ascending.
    pub fn indices(&self) -> impl Iterator<Item = usize> + Clone {
        (0..64 * self.0.len()).filter(|&index| self.has(index))
    }
}
