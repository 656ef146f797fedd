//! Looks for a first move after which each reply could have been the first move.

use super::heap_sample::{HeapSample, Leaving};
use super::mirror::winning_cases;
use super::{LemmaSearch, Wanted};
use lastmove_base::pace::Pace;
use lastmove_check::concrete::{Choice, Interpreter, State};
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::stealing::StealingProof;
use lastmove_check::lemmas::stealing_at::{Ending, StealingAtProof};
use lastmove_check::{Rejection, Side, Verified};
use std::collections::BTreeMap;

/// The work for listing the options of a position and of its options. A board of a few thousand squares fits.
const STEPS_FOR_OPTIONS: u64 = 400_000_000;
/// So many options are tried, the largest first. The one that changes least is the one that works.
const MAX_TRIED: usize = 8;

impl LemmaSearch<'_> {
    /// A theorem by strategy stealing for the wanted positions of a game on heaps.
    pub fn stealing(&self, wanted: Wanted, pace: &Pace) -> Option<Verified> {
        if self.normal.as_heaps()?.splits() {
            return None;
        }
        let mut sample = HeapSample::new(self, pace)?;
        let is_misere = !self.normal.has_values();
        let mut good = Vec::new();
        for options in sample.options.clone() {
            let mut stolen: Vec<Leaving> = Vec::new();
            let mut largest_first = options.clone();
            largest_first.sort_by_key(|heaps| -heaps.iter().flatten().sum::<i64>());
            for heaps in largest_first.into_iter().take(MAX_TRIED) {
                let replies = sample.options_of(heaps.first()?, pace)?;
                // A move to a position without a move needs no stealing, so it is found only where it is asked for.
                let may_be_stuck = !is_misere && !matches!(wanted, Wanted::Many);
                if (may_be_stuck || !replies.is_empty())
                    && replies
                        .iter()
                        .all(|reply| options.binary_search(reply).is_ok())
                {
                    stolen.push(heaps);
                }
            }
            good.push(stolen);
        }
        let won = winning_cases(&sample, &good, wanted)?;
        self.certify(
            LemmaProof::Stealing(StealingProof {
                measure: sample.measure,
                won,
            }),
            pace,
        )
    }

    /// A theorem by strategy stealing for one position, whose options can be listed.
    pub fn stealing_at(&self, position: &State, pace: &Pace) -> Option<Verified> {
        let (first_move, names) = self.interpreting(STEPS_FOR_OPTIONS, pace, |rules| {
            stolen_move(&rules, position)
        })??;
        let endings = match self.normal.as_heaps() {
            Some(_) => vec![Ending::Measure(HeapSample::new(self, pace)?.measure)],
            None => vec![Ending::Removing, Ending::Shrinking],
        };
        let certify = |same, ending| {
            let proof = StealingAtProof {
                position: position.clone(),
                first_move: first_move.clone(),
                same,
                ending,
            };
            self.certify(LemmaProof::StealingAt(proof), pace)
        };
        let (ending, mut theorem) = endings
            .into_iter()
            .find_map(|ending| Some((ending.clone(), certify(None, ending)?)))?;
        // The more names a reply keeps, the plainer it is why it could have come first.
        let mut same = Vec::new();
        for name in names {
            same.push(name);
            match certify(Some(same.clone()), ending.clone()) {
                Some(plainer) => theorem = plainer,
                None => drop(same.pop()),
            }
        }
        Some(theorem)
    }
}

/// A move to an option that has moves, all to options of the position. It comes with the names that its rule binds.
fn stolen_move(
    rules: &Interpreter,
    position: &State,
) -> Result<Option<(Choice, Vec<String>)>, Rejection> {
    let mut options = BTreeMap::new();
    rules.each_move(position, Side::Left, &mut |found| {
        let own_names = found.names.bound[rules.setup.coordinates.len()..]
            .iter()
            .map(|(name, _)| name.to_string());
        let names = Vec::from_iter(own_names.filter(|name| !name.starts_with('#')));
        let choice = rules.choice(&found);
        options.entry(found.leaving).or_insert((choice, names));
        Ok(true)
    })?;
    let mut largest_first = Vec::from_iter(
        options
            .iter()
            .filter(|(leaving, _)| leaving.parts.len() == 1),
    );
    largest_first.sort_by_cached_key(|(leaving, _)| {
        -leaving.parts[0]
            .iter()
            .map(|number| number + 1)
            .sum::<lastmove_check::Int>()
    });
    for (leaving, found) in largest_first.into_iter().take(MAX_TRIED) {
        let replies = rules.options(&leaving.parts[0], Side::Left)?;
        if !replies.is_empty() && replies.iter().all(|reply| options.contains_key(reply)) {
            return Ok(Some(found.clone()));
        }
    }
    Ok(None)
}
