//! Looks for moves that leave two equal parts, and for positions all of whose moves allow such a reply.

use super::cases::{condition, cover};
use super::heap_sample::{HeapSample, Leaving};
use super::{LemmaSearch, Wanted};
use crate::argue::mask::Mask;
use crate::argue::positions::Point;
use lastmove_base::pace::Pace;
use lastmove_check::argument::sum;
use lastmove_check::lemmas::mirror::{MirrorProof, unpaired};
use lastmove_check::lemmas::{LemmaProof, MoveCase};
use lastmove_check::{Cond, Expr, Int, Verified, value};
use rustc_hash::FxHashMap;

/// Whether a condition holds at the position with these coordinates.
pub(super) fn holds_at(sample: &HeapSample, cond: &Cond, state: &[Int]) -> bool {
    let coordinates = sample.positions.coordinates();
    let lookup = |part: &Expr| {
        coordinates
            .iter()
            .position(|name| name == part)
            .and_then(|axis| state.get(axis).cloned())
    };
    value::holds(cond, &lookup) == Ok(true)
}

/// The cases that give the wanted positions a good move. `None` if some is left without one.
pub(super) fn winning_cases(
    sample: &HeapSample,
    good: &[Vec<Leaving>],
    wanted: Wanted,
) -> Option<Vec<MoveCase>> {
    let has_good: Mask = good.iter().map(|moves| !moves.is_empty()).collect();
    let cases = match wanted {
        Wanted::Lost(_) => return None,
        Wanted::Won(claim) => {
            let claimed = sample.positions.holding(claim);
            if !claimed.without(&has_good).is_empty() {
                return None;
            }
            cover(sample, good, &claimed, Some(claim))
        }
        Wanted::At(state) => {
            let mut cases = cover(sample, good, &has_good, None).into_iter();
            vec![cases.find(|(case, _)| holds_at(sample, &case.when, state))?]
        }
        Wanted::Many => {
            let mut cases = cover(sample, good, &has_good, None);
            cases.retain(|(_, applies)| applies.meets(&sample.positions.outer_part()));
            cases
        }
    };
    Some(Vec::from_iter(cases.into_iter().map(|(case, _)| case))).filter(|cases| !cases.is_empty())
}

impl LemmaSearch<'_> {
    /// The theorem that equal parts cancel, which needs only that the game ends.
    pub fn pairs_cancel(&self, pace: &Pace) -> Option<Verified> {
        let measure = HeapSample::new(self, pace)?.measure;
        self.certify(
            LemmaProof::Mirror(MirrorProof {
                measure,
                twins: false,
                won: Vec::new(),
                lost: None,
            }),
            pace,
        )
    }

    /// A theorem by mirroring that settles the wanted positions.
    pub fn mirror(&self, wanted: Wanted, pace: &Pace) -> Option<Verified> {
        let game = self.normal.as_heaps().filter(|game| game.has_values())?;
        let twins = game.symmetric
            && game.coordinates.len() == 2
            && game.open.is_empty()
            && sum::heaps(game).is_some();
        if !twins && !game.splits() {
            return None;
        }
        let mut sample = HeapSample::new(self, pace)?;
        let good = mirror_moves(&mut sample, twins, pace)?;
        let are_twins = |point: &Point| twins && point[0] == point[1];
        let proof = |won, lost| {
            LemmaProof::Mirror(MirrorProof {
                measure: sample.measure.clone(),
                twins,
                won,
                lost,
            })
        };
        match wanted {
            Wanted::At([a, b]) if twins && a == b => {
                return self.certify(proof(Vec::new(), None), pace);
            }
            Wanted::Lost(claim)
                if sample
                    .positions
                    .holding(claim)
                    .without(&sample.positions.such(are_twins))
                    .is_empty() =>
            {
                return self.certify(proof(Vec::new(), None), pace);
            }
            _ => {}
        }
        if let Some(won) = winning_cases(&sample, &good, wanted) {
            return self.certify(proof(won, None), pace);
        }
        let (won, lost) = replies(&sample, &good, wanted)?;
        self.certify(proof(won, Some(lost)), pace)
    }
}

/// For each position, the moves that leave only equal pairs, twins and heaps without a move. The fewest heaps come first.
fn mirror_moves(sample: &mut HeapSample, twins: bool, pace: &Pace) -> Option<Vec<Vec<Leaving>>> {
    let known = sample
        .positions
        .points
        .iter()
        .cloned()
        .zip(sample.options.iter().map(Vec::is_empty));
    let mut is_idle: FxHashMap<Point, bool> = known.collect();
    let mut all = Vec::new();
    for options in sample.options.clone() {
        let mut good = Vec::new();
        for heaps in options {
            let mut cancels = true;
            for heap in unpaired(&heaps)
                .into_iter()
                .filter(|heap| !twins || heap[0] != heap[1])
            {
                if !is_idle.contains_key(&heap) {
                    is_idle.insert(heap.clone(), sample.options_of(&heap, pace)?.is_empty());
                }
                cancels &= is_idle[&heap];
            }
            if cancels {
                good.push(heaps);
            }
        }
        good.sort_by_key(Vec::len);
        all.push(good);
    }
    Some(all)
}

/// A condition for wanted positions all of whose moves leave one heap that has a good move, and the cases that give those.
fn replies(
    sample: &HeapSample,
    good: &[Vec<Leaving>],
    wanted: Wanted,
) -> Option<(Vec<MoveCase>, Cond)> {
    let positions = &sample.positions;
    let has_good: Mask = good.iter().map(|moves| !moves.is_empty()).collect();
    let cases = Vec::from_iter(
        cover(sample, good, &has_good, None)
            .into_iter()
            .map(|(case, _)| case),
    );
    let tests = Vec::from_iter(
        cases
            .iter()
            .map(|case| positions.slots().test::<i64>(&case.when)),
    );
    let reply = |heaps: &Leaving| match &heaps[..] {
        [heap] => tests.iter().position(|test| test.holds(heap) == Ok(true)),
        _ => None,
    };
    let has_replies = sample
        .options
        .iter()
        .map(|options| !options.is_empty() && options.iter().all(|heaps| reply(heaps).is_some()));
    let lost = match wanted {
        Wanted::At(state) => condition(positions, state, &has_replies.collect(), None)?,
        Wanted::Lost(claim) => claim.clone(),
        Wanted::Won(_) | Wanted::Many => return None,
    };
    let mut used = Vec::new();
    for index in positions.holding(&lost).indices() {
        used.extend(
            sample.options[index]
                .iter()
                .map(reply)
                .collect::<Option<Vec<_>>>()?,
        );
    }
    let needed = cases
        .into_iter()
        .enumerate()
        .filter(|(index, _)| used.contains(index));
    Some((needed.map(|(_, case)| case).collect(), lost)).filter(|_| !used.is_empty())
}
