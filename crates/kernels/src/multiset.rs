//! A multiset of nim-values whose mex is at hand: the sliding mex.

/// The word whose bit i says whether item i passes the test. There are at most 64 items.
fn bits_where<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> u64 {
    items
        .iter()
        .rfold(0, |word, &item| word << 1 | u64::from(test(item)))
}

/// Above the counts stands a tree of words, 64 to one. A bit is set when all the values below it are present.
#[derive(Clone, Debug, Default)]
pub struct Multiset {
    /// How often each value is present.
    counts: Vec<u32>,
    /// From the leaves, which have a bit for each value, up to a single word.
    levels: Vec<Vec<u64>>,
}

impl Multiset {
    #[inline]
    pub fn insert(&mut self, value: u32) {
        let mut at = value as usize;
        if at + 1 >= self.counts.len() {
            self.grow(at + 2);
        }
        self.counts[at] += 1;
        for level in &mut self.levels {
            level[at / 64] |= 1 << (at % 64);
            if level[at / 64] != u64::MAX {
                break;
            }
            at /= 64;
        }
    }

    /// Removes one copy of a value, which must be present.
    #[inline]
    pub fn remove(&mut self, value: u32) {
        let mut at = value as usize;
        self.counts[at] -= 1;
        if self.counts[at] == 0 {
            for level in &mut self.levels {
                level[at / 64] &= !(1 << (at % 64));
                at /= 64;
            }
        }
    }

    #[inline]
    pub fn mex(&self) -> u32 {
        self.descend(self.levels.len(), 0)
    }

    /// The least value from `from` on that is not present.
    #[inline]
    pub fn least_absent(&self, from: u32) -> u32 {
        if self
            .counts
            .get(from as usize)
            .is_none_or(|&count| count == 0)
        {
            return from;
        }
        let mut at = from;
        for (height, level) in self.levels.iter().enumerate() {
            match level[at as usize / 64] | !(u64::MAX << (at % 64)) {
                u64::MAX => at = at / 64 + 1,
                word => return self.descend(height, at / 64 * 64 + word.trailing_ones()),
            }
        }
        unreachable!("the last count is 0")
    }

    /// The least absent value under bit `at` of level `height`.
    #[inline]
    fn descend(&self, height: usize, at: u32) -> u32 {
        self.levels[..height]
            .iter()
            .rev()
            .fold(at, |at, level| 64 * at + level[at as usize].trailing_ones())
    }

    /// Makes room for `length` counts and builds the tree anew. The last count stays 0, so that the top word is never full.
    #[cold]
    fn grow(&mut self, length: usize) {
        self.counts.resize(length.next_power_of_two().max(64), 0);
        let mut level: Vec<u64> = self
            .counts
            .chunks(64)
            .map(|counts| bits_where(counts, |count| count > 0))
            .collect();
        self.levels.clear();
        while level.len() > 1 {
            let above = level
                .chunks(64)
                .map(|words| bits_where(words, |word| word == u64::MAX))
                .collect();
            self.levels.push(std::mem::replace(&mut level, above));
        }
        self.levels.push(level);
    }
}
