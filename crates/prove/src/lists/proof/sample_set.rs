//! Sets of sample positions, and the search for a conjunction of tests that keeps only good samples.

use lastmove_check::Cond;
use smallvec::SmallVec;

/// So many positions are sampled for a strategy. A set of them is eight words, which need no allocation.
pub const SAMPLES: usize = 512;

/// A bit for each sample.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SampleSet(SmallVec<[u64; SAMPLES / 64]>);

/// A condition, with the samples that meet it.
pub struct Test {
    pub cond: Cond,
    pub passed: SampleSet,
}

/// Conditions, with the samples that meet them all.
pub struct Conjunction<'c> {
    conds: Vec<&'c Cond>,
    pub covered: SampleSet,
}

impl SampleSet {
    /// The set that has sample `i` if the `i`th truth value is true.
    pub fn of(truths: impl IntoIterator<Item = bool>) -> SampleSet {
        let truths = Vec::from_iter(truths);
        let word = |chunk: &[bool]| {
            chunk
                .iter()
                .rfold(0, |bits, &truth| bits << 1 | u64::from(truth))
        };
        SampleSet(truths.chunks(64).map(word).collect())
    }

    pub fn all(samples: usize) -> SampleSet {
        SampleSet::of(std::iter::repeat_n(true, samples))
    }

    pub fn none(samples: usize) -> SampleSet {
        SampleSet::of(std::iter::repeat_n(false, samples))
    }

    /// Applies a bitwise operation to the two sets, word by word.
    fn combine(&self, other: &SampleSet, operation: impl Fn(u64, u64) -> u64) -> SampleSet {
        let words = self.0.iter().zip(&other.0);
        SampleSet(words.map(|(&a, &b)| operation(a, b)).collect())
    }

    pub fn intersection(&self, other: &SampleSet) -> SampleSet {
        self.combine(other, |a, b| a & b)
    }

    pub fn difference(&self, other: &SampleSet) -> SampleSet {
        self.combine(other, |a, b| a & !b)
    }

    pub fn union(&self, other: &SampleSet) -> SampleSet {
        self.combine(other, |a, b| a | b)
    }

    fn has(&self, sample: usize) -> bool {
        self.0[sample / 64] >> (sample % 64) & 1 == 1
    }

    /// The least sample in the set.
    fn first(&self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(64 * index + self.0[index].trailing_zeros() as usize)
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

impl<'c> Conjunction<'c> {
    /// Of the conjunctions of up to `most_tests` tests that keep only good samples of `among`, one that keeps the most.
    /// `None` if none keeps more than `to_beat`.
    pub fn widest(
        among: &SampleSet,
        good: &SampleSet,
        tests: &'c [Test],
        most_tests: usize,
        mut to_beat: u32,
    ) -> Option<Conjunction<'c>> {
        if among.intersection(good).count() <= to_beat {
            return None;
        }
        let Some(bad_sample) = among.difference(good).first() else {
            return Some(Conjunction {
                conds: Vec::new(),
                covered: among.clone(),
            });
        };
        if most_tests == 0 {
            return None;
        }
        // Some test has to exclude this bad sample, so only those that do are tried.
        let mut best = None;
        for test in tests.iter().filter(|test| !test.passed.has(bad_sample)) {
            let kept = among.intersection(&test.passed);
            if let Some(mut found) =
                Conjunction::widest(&kept, good, tests, most_tests - 1, to_beat)
            {
                found.conds.insert(0, &test.cond);
                to_beat = found.covered.count();
                best = Some(found);
            }
        }
        best
    }

    /// How many tests it joins.
    pub fn test_count(&self) -> usize {
        self.conds.len()
    }

    /// As one condition. `None` if it has no tests.
    pub fn cond(&self) -> Option<Cond> {
        Cond::all(self.conds.iter().copied().cloned())
    }
}
