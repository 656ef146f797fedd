//! The values of the parameters that come with a contest's input. A *stretch* is a run of queries that share theirs.

use super::arguments::Arguments;
use lastmove_check::Int;
use lastmove_syntax::position::State;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ops::Range;

/// The stretches, in their order. Each query may have its own, so they are kept in machine words while all fit.
#[derive(Default)]
pub struct Stretches {
    /// The first query of each.
    firsts: Vec<usize>,
    /// How many open parameters the game has.
    width: usize,
    /// The values of one stretch after the other, unless they are in `whole`.
    words: Vec<i64>,
    /// The arguments of each stretch, once one has a set, an array or a large number.
    whole: Vec<Arguments>,
}

/// The one number of each parameter, if that is all and each fits 64 bits.
#[inline]
fn as_words(arguments: &Arguments) -> Option<SmallVec<[i64; 4]>> {
    let mut words = SmallVec::new();
    for members in &arguments.parameters {
        let [value] = &members[..] else { return None };
        words.push(i64::try_from(value).ok()?);
    }
    arguments.arrays.is_empty().then_some(words)
}

impl Stretches {
    pub fn count(&self) -> usize {
        self.firsts.len()
    }

    /// Notes the arguments of a further query. They start a stretch only if they differ from those before.
    #[inline]
    pub fn push(&mut self, query: usize, arguments: &Arguments) {
        let has_none = arguments.parameters.is_empty() && arguments.arrays.is_empty();
        if !has_none || self.firsts.is_empty() {
            self.push_if_new(query, arguments);
        }
    }

    fn push_if_new(&mut self, query: usize, arguments: &Arguments) {
        if self.whole.is_empty() {
            if let Some(words) = as_words(arguments) {
                if self.firsts.is_empty() || !self.words_of(self.count() - 1).iter().eq(&words) {
                    self.firsts.push(query);
                    self.width = words.len();
                    self.words.extend_from_slice(&words);
                }
                return;
            }
            let so_far = (0..self.count()).map(|stretch| self.arguments(stretch).into_owned());
            self.whole = so_far.collect();
            self.words = Vec::new();
        }
        if self.whole.last() != Some(arguments) {
            self.firsts.push(query);
            self.whole.push(arguments.clone());
        }
    }

    /// Keeps only the stretches of the first so many queries.
    pub fn truncate(&mut self, queries: usize) {
        let count = self.firsts.partition_point(|&first| first < queries);
        self.firsts.truncate(count);
        self.words.truncate(count * self.width);
        self.whole.truncate(count);
    }

    /// The queries of a stretch, out of so many in all.
    pub fn queries(&self, stretch: usize, in_all: usize) -> Range<usize> {
        self.firsts[stretch]..self.firsts.get(stretch + 1).copied().unwrap_or(in_all)
    }

    fn words_of(&self, stretch: usize) -> &[i64] {
        &self.words[stretch * self.width..][..self.width]
    }

    pub fn arguments(&self, stretch: usize) -> Cow<'_, Arguments> {
        if let Some(arguments) = self.whole.get(stretch) {
            return Cow::Borrowed(arguments);
        }
        let alone = |&word: &i64| State::from([Int::from(word)]);
        Cow::Owned(Arguments {
            parameters: self.words_of(stretch).iter().map(alone).collect(),
            arrays: Vec::new(),
        })
    }

    /// Whether each parameter is one number, in all stretches.
    pub fn are_numbers(&self) -> bool {
        let mut sets = self.whole.iter().flat_map(|whole| &whole.parameters);
        sets.all(|members| members.len() == 1)
    }

    /// Makes `values` the numbers of a stretch's parameters.
    #[inline]
    pub fn copy_numbers(&self, stretch: usize, values: &mut Vec<Int>) {
        values.clear();
        match self.whole.get(stretch) {
            Some(arguments) => values.extend(arguments.parameters.iter().flatten().cloned()),
            None => values.extend(self.words_of(stretch).iter().copied().map(Int::from)),
        }
    }
}
