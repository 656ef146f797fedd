//! Finds the cheapest few features that tell every lost sample from every won one.
//!
//! It keeps some pairs of a lost and a won sample, each with the set of features that tell them apart. Features that do so
//! for all those pairs are tried on all samples, and if they confuse two, that pair is kept too.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;

const MAX_FEATURES: usize = 3;
/// No feature has more classes.
const CLASSES: usize = 16;

pub struct Partition {
    pub cost: u32,
    /// For each sample.
    pub classes: Vec<u8>,
}

struct Separator<'a> {
    /// Ascending by cost.
    features: &'a [Partition],
    lost: &'a [bool],
    is_wanted: &'a dyn Fn(&[usize]) -> bool,
    pace: &'a Pace<'a>,
    /// For each pair, a bit for each feature.
    pairs: Vec<Vec<u64>>,
    chosen: Vec<usize>,
}

fn has(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

/// The indices of the features, whose costs add up to at most `most`.
pub fn separate(
    features: &[Partition],
    lost: &[bool],
    most: u32,
    is_wanted: &dyn Fn(&[usize]) -> bool,
    pace: &Pace,
) -> Result<Option<Vec<usize>>> {
    let mut own = Separator {
        features,
        lost,
        is_wanted,
        pace,
        pairs: Vec::new(),
        chosen: Vec::new(),
    };
    for cost in 0..=most {
        if own.extend(
            cost,
            &Vec::from_iter(0..own.pairs.len()),
            vec![u64::MAX; features.len().div_ceil(64)],
        )? {
            return Ok(Some(own.chosen));
        }
    }
    Ok(None)
}

impl Separator<'_> {
    /// Keeps a pair that the chosen features confuse, if there is one.
    fn find_confusion(&mut self) -> Result<bool> {
        let mut first = vec![None; CLASSES.pow(self.chosen.len() as u32)];
        for sample in 0..self.lost.len() {
            let cell = self.chosen.iter().fold(0, |cell, &own| {
                cell * CLASSES + usize::from(self.features[own].classes[sample])
            });
            let other: usize = *first[cell].get_or_insert(sample);
            if self.lost[other] != self.lost[sample] {
                let word = |some: &[Partition]| {
                    some.iter().rfold(0, |bits, own| {
                        bits << 1 | u64::from(own.classes[other] != own.classes[sample])
                    })
                };
                self.pairs
                    .push(self.features.chunks(64).map(word).collect());
                return self
                    .pace
                    .tick(4 * self.features.len() as u64)
                    .map(|()| true);
            }
        }
        Ok(false)
    }

    /// `open` are the pairs that the chosen features confuse. More are chosen from `allowed`, for at most `cost`.
    fn extend(&mut self, cost: u32, open: &[usize], mut allowed: Vec<u64>) -> Result<bool> {
        let (mut open, mut known) = (open.to_vec(), self.pairs.len());
        if open.is_empty() {
            if !self.find_confusion()? {
                return Ok((self.is_wanted)(&self.chosen));
            }
            (open, known) = (vec![known], known + 1);
        }
        let count = self.features.partition_point(|own| own.cost <= cost);
        if self.chosen.len() == MAX_FEATURES || count == 0 {
            return Ok(false);
        }
        allowed.truncate(count.div_ceil(64));
        let mut next = allowed.clone();
        let size = |pair: &&usize| {
            self.pairs[**pair]
                .iter()
                .zip(&allowed)
                .map(|(own, allowed)| (own & allowed).count_ones())
                .sum::<u32>()
        };
        // The last feature must tell all open pairs apart, and any other one the hardest of them.
        let hardest = (self.chosen.len() + 1 < MAX_FEATURES)
            .then(|| open.iter().min_by_key(size))
            .flatten();
        for &pair in hardest.map_or(&open[..], std::slice::from_ref) {
            self.pace.tick(2 + next.len() as u64 / 2)?;
            if next
                .iter_mut()
                .zip(&self.pairs[pair])
                .fold(0, |any, (next, own)| (*next &= own, any | *next).1)
                == 0
            {
                return Ok(false);
            }
        }
        for feature in (0..count.min(64 * next.len())).filter(|&own| has(&next, own)) {
            open.extend(
                (known..self.pairs.len())
                    .filter(|&pair| !self.chosen.iter().any(|&own| has(&self.pairs[pair], own))),
            );
            known = self.pairs.len();
            let still = Vec::from_iter(
                open.iter()
                    .copied()
                    .filter(|&pair| !has(&self.pairs[pair], feature)),
            );
            self.pace.tick(8 + open.len() as u64 / 2)?;
            // Sets with this feature are all tried now.
            allowed[feature / 64] &= !(1 << (feature % 64));
            self.chosen.push(feature);
            if self.extend(cost - self.features[feature].cost, &still, allowed.clone())? {
                return Ok(true);
            }
            self.chosen.pop();
        }
        Ok(false)
    }
}
