//! Finds a readable claim that the checker accepts as equal to a verified automaton.

use super::task::{Restates, reclaim};
use crate::argue::cloud::{Cloud, Lessons, Point};
use crate::argue::{hypothesis, nimbers};
use crate::pattern::sample::{Progression, Sample};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{
    Automatic, Claim, Digits, Established, HeapRules, HeapTheorem, Int, Model, Nimber, Outcome,
    Period, Side, Subject,
};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::validator::Validator;
use lastmove_tables::heaps::entry::Entry;

/// A period is looked for among so many heaps.
const HEAPS: i64 = 700;

impl Restates for Automatic {
    fn restate(
        &self,
        game: &HeapGame,
        theorem: &HeapTheorem,
        of: Subject,
        pace: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        periodic(game, theorem, of, None, pace).map(Some)
    }
}

/// With the claim of a period, if it has one.
pub fn periodic(
    game: &HeapGame,
    theorem: &HeapTheorem,
    of: Subject,
    sample: Option<&Sample>,
    pace: &Pace,
) -> Result<HeapTheorem> {
    let (pace, model) = (pace.within(schedule::WORDING), theorem.model());
    let entry = |heap: i64| match of {
        Subject::Values => Some(Entry::Value(Nimber(
            model.value(&[heap.into()])?.0.try_into().ok()?,
        ))),
        Subject::Outcomes => Some(Entry::Outcomes([
            model.outcome(&[heap.into()], Side::Left)?,
            model.outcome(&[heap.into()], Side::Right)?,
        ])),
    };
    let own = || {
        (game.width() == 1)
            .then(|| Progression::of(&(0..HEAPS).map(entry).collect::<Option<Vec<_>>>()?))?
    };
    if let Some(Progression { cycle, saltus, .. }) = sample
        .filter(|sample| sample.of == of)
        .and_then(Sample::progression)
        .or_else(own)
    {
        let claim = Claim::Periodic(Period {
            saltus: saltus.into(),
            ..Period::plain(of, cycle.period, cycle.preperiod)
        });
        if let Ok(theorem) = pace.checking(false, |limits| theorem.with_claim(claim, limits)) {
            return Ok(theorem);
        }
    }
    reclaim(theorem, Claim::Described { of }, &pace)
}

pub fn ints(point: &Point) -> Vec<Int> {
    point.iter().map(|&x| x.into()).collect()
}

/// Those in which the theorem's pattern is automatic.
pub fn digits(theorem: &HeapTheorem) -> Digits {
    if let Established::Automatic(_, model) = theorem.established() {
        model.digits
    } else {
        Digits::Base(2)
    }
}

/// With the first guessed claim that the checker accepts.
fn refined(
    theorem: &HeapTheorem,
    game: &HeapRules,
    pace: &Pace,
    guess: impl Fn(&Cloud) -> Option<Claim>,
) -> Option<HeapTheorem> {
    Lessons::until_accepted(game, |lessons| {
        let claim = guess(&Cloud::new(game, lessons))?;
        Some(pace.checking(false, |limits| theorem.with_claim(claim, limits)))
    })
}

/// With a short condition for the positions that `mover` loses.
pub fn losing(theorem: &HeapTheorem, mover: Side, pace: &Pace) -> Option<HeapTheorem> {
    let game = theorem.game();
    refined(theorem, game, pace, |cloud| {
        let lost =
            cloud.such(|point| theorem.model().outcome(&ints(point), mover) == Some(Outcome::Lost));
        let when = hypothesis::losing(game, cloud, &lost, digits(theorem), pace)?;
        Some(Claim::Losing {
            mover,
            when,
            start: false,
        })
    })
}

/// The same for the positions at the start, in the coordinates that have no start value.
pub fn losing_at_start(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    let validator = Validator::new(game, "").ok()?;
    let mut given = theorem.game().clone();
    given.setup.domain = None;
    given.setup.coordinates.retain(|own| own.start.is_none());
    refined(theorem, &given, pace, |cloud| {
        let outcome = |point: &Point| {
            theorem
                .model()
                .outcome(&validator.complete(&ints(point)).ok()??, game.first)
        };
        let cloud = cloud.only(&cloud.such(|point| outcome(point).is_some()));
        let lost = cloud.such(|point| outcome(point) == Some(Outcome::Lost));
        let when = hypothesis::describe(&given, &cloud, &lost, digits(theorem), pace)?;
        Some(Claim::Losing {
            mover: game.first,
            when,
            start: true,
        })
    })
}

/// With a short expression for the nim-value or, where the automaton reads that as a place, for the worth of that place.
pub fn value(theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    let Established::Automatic(_, model) = theorem.established() else {
        return None;
    };
    let as_place = model.values.as_ref()?.1;
    refined(theorem, theorem.game(), pace, |cloud| {
        let code = |point: &Point| {
            pace.tick(1000).ok()?;
            let value = model.value(&ints(point))?.0;
            if as_place {
                model.digits.places().nth(value.try_into().ok()?)?
            } else {
                value
            }
            .try_into()
            .ok()
        };
        let is = nimbers::describe(
            cloud,
            &cloud.points.iter().map(code).collect::<Option<Vec<_>>>()?,
            model.digits,
        )?;
        Some(Claim::Value { is, as_place })
    })
}
