//! Finds the cheapest few features that tell every lost sample from every won one.
//!
//! It keeps some *pairs* of a lost and a won sample, each with the set of features that tell them apart. Features that do so
//! for all those pairs are tried on all samples, and if they confuse two, that pair is kept too.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;

/// The search is exponential in this, and a table of more features would fit the samples by chance.
const MAX_FEATURES: usize = 3;
/// No feature has more classes.
const MAX_CLASSES: usize = 16;

/// How one feature divides the samples.
pub struct Partition {
    pub cost: u32,
    /// For each sample.
    pub classes: Vec<u8>,
}

/// A bit for each feature.
type FeatureSet = Vec<u64>;

struct Separator<'a> {
    /// Ascending by cost.
    features: &'a [Partition],
    /// For each sample, whether it is lost.
    lost: &'a [bool],
    is_wanted: &'a dyn Fn(&[usize]) -> bool,
    pace: &'a Pace<'a>,
    /// For each pair, the features that tell it apart.
    pairs: Vec<FeatureSet>,
    chosen: Vec<usize>,
}

fn has(set: &[u64], feature: usize) -> bool {
    set[feature / 64] >> (feature % 64) & 1 == 1
}

/// The indices of the cheapest features that separate the samples and are wanted, if they cost at most `max_cost` together.
pub fn separate(
    features: &[Partition],
    lost: &[bool],
    max_cost: u32,
    is_wanted: &dyn Fn(&[usize]) -> bool,
    pace: &Pace,
) -> Result<Option<Vec<usize>>> {
    let mut separator = Separator {
        features,
        lost,
        is_wanted,
        pace,
        pairs: Vec::new(),
        chosen: Vec::new(),
    };
    for cost in 0..=max_cost {
        let all_pairs = Vec::from_iter(0..separator.pairs.len());
        let all_features = vec![u64::MAX; features.len().div_ceil(64)];
        if separator.complete(cost, all_pairs, all_features)? {
            return Ok(Some(separator.chosen));
        }
    }
    Ok(None)
}

impl Separator<'_> {
    /// Keeps a pair that the chosen features confuse, and says whether there is one.
    fn keep_confused_pair(&mut self) -> Result<bool> {
        let mut first_in_cell = vec![None; MAX_CLASSES.pow(self.chosen.len() as u32)];
        for sample in 0..self.lost.len() {
            let cell = self.chosen.iter().fold(0, |cell, &feature| {
                cell * MAX_CLASSES + usize::from(self.features[feature].classes[sample])
            });
            let first: usize = *first_in_cell[cell].get_or_insert(sample);
            if self.lost[first] != self.lost[sample] {
                self.pairs.push(self.telling_apart(first, sample));
                self.pace.tick(4 * self.features.len() as u64)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The features that put these two samples into different classes.
    fn telling_apart(&self, sample: usize, other: usize) -> FeatureSet {
        let word = |chunk: &[Partition]| {
            chunk.iter().rfold(0, |bits, feature| {
                bits << 1 | u64::from(feature.classes[sample] != feature.classes[other])
            })
        };
        self.features.chunks(64).map(word).collect()
    }

    /// Whether none of the chosen features tells this pair apart.
    fn confuses(&self, pair: usize) -> bool {
        !self
            .chosen
            .iter()
            .any(|&feature| has(&self.pairs[pair], feature))
    }

    /// Of the open pairs, the first that the fewest allowed features tell apart.
    fn hardest<'o>(&self, open: &'o [usize], allowed: &[u64]) -> Option<&'o usize> {
        open.iter().min_by_key(|&&pair| {
            let words = self.pairs[pair].iter().zip(allowed);
            words
                .map(|(telling, allowed)| (telling & allowed).count_ones())
                .sum::<u32>()
        })
    }

    /// The allowed features that are worth choosing next. `None` if there are none.
    fn next_features(&self, open: &[usize], allowed: &[u64]) -> Result<Option<FeatureSet>> {
        // The last feature must tell all open pairs apart, and any other one the hardest of them.
        let mut required = open;
        if self.chosen.len() + 1 < MAX_FEATURES
            && let Some(hardest) = self.hardest(open, allowed)
        {
            required = std::slice::from_ref(hardest);
        }
        let mut next = allowed.to_vec();
        for &pair in required {
            self.pace.tick(8 + 2 * next.len() as u64)?;
            let mut any_left = 0;
            for (word, telling) in next.iter_mut().zip(&self.pairs[pair]) {
                *word &= telling;
                any_left |= *word;
            }
            if any_left == 0 {
                return Ok(None);
            }
        }
        Ok(Some(next))
    }

    /// Chooses more features from `allowed`, for at most `cost`, until the samples are separated, and says whether that
    /// worked. `open` are the kept pairs that the chosen features confuse.
    fn complete(
        &mut self,
        cost: u32,
        mut open: Vec<usize>,
        mut allowed: FeatureSet,
    ) -> Result<bool> {
        if open.is_empty() {
            if !self.keep_confused_pair()? {
                return Ok((self.is_wanted)(&self.chosen));
            }
            open.push(self.pairs.len() - 1);
        }
        let affordable = self
            .features
            .partition_point(|feature| feature.cost <= cost);
        if self.chosen.len() == MAX_FEATURES || affordable == 0 {
            return Ok(false);
        }
        allowed.truncate(affordable.div_ceil(64));
        let Some(next) = self.next_features(&open, &allowed)? else {
            return Ok(false);
        };
        let mut pairs_seen = self.pairs.len();
        for feature in (0..affordable.min(64 * next.len())).filter(|&feature| has(&next, feature)) {
            // The search under the last feature may have kept new pairs.
            open.extend((pairs_seen..self.pairs.len()).filter(|&pair| self.confuses(pair)));
            pairs_seen = self.pairs.len();
            let still_open = open
                .iter()
                .copied()
                .filter(|&pair| !has(&self.pairs[pair], feature))
                .collect();
            self.pace.tick(32 + 2 * open.len() as u64)?;
            // Sets with this feature are all tried now.
            allowed[feature / 64] &= !(1 << (feature % 64));
            self.chosen.push(feature);
            if self.complete(
                cost - self.features[feature].cost,
                still_open,
                allowed.clone(),
            )? {
                return Ok(true);
            }
            self.chosen.pop();
        }
        Ok(false)
    }
}
