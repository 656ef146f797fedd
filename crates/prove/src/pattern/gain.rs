//! Guesses how the canonical forms of a partizan subtraction game repeat: plainly, or with a fixed gain.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, Cycle, GainProof, Int, Shape, Side};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::forms::{Form, Forms};
use lastmove_tables::search::PartSearch;

/// No period is looked for beyond this heap, or with a larger amount.
const FURTHEST: u64 = 1 << 12;
/// A gain with more positions than this is taken for chance.
const GAIN_SIZE: u64 = 40;
/// No gain is looked for among forms with more.
const SUBTRACTED: u64 = 1 << 16;

#[derive(Clone, Copy)]
pub struct Gain {
    pub cycle: Cycle,
    pub gain: Form,
    pub held_below: u64,
}

/// The most that a move takes, in a game for which such a pattern is looked for.
pub fn most_taken(game: &HeapGame) -> Option<u64> {
    let Shape::Subtraction(takes) = &game.shape else {
        return None;
    };
    let most = takes
        .iter()
        .flatten()
        .map(|(_, high)| high)
        .max()
        .map_or(Some(1), |most| u64::try_from(most).ok());
    most.filter(|&most| {
        game.normal.partizan && game.normal.convention == Convention::Normal && most <= FURTHEST / 8
    })
}

/// Among the first heaps, more of them in each round. `reached` is told how many have their form.
pub fn guess(
    values: &mut PartSearch<Forms>,
    most: u64,
    reached: &mut u64,
    pace: &Pace,
) -> Result<Option<Gain>> {
    let mut heaps = 8 * most + 16;
    while heaps <= 2 * FURTHEST {
        let mut forms = Vec::new();
        for heap in 0..heaps {
            forms.push(values.value(&[heap.into()], Side::Left, pace)?);
            *reached = (heap + 1).max(*reached);
        }
        // A plain period is far quicker to see.
        let is_small = forms
            .iter()
            .all(|&form| values.valuation.size(form) <= SUBTRACTED);
        for may_gain in [false, true]
            .into_iter()
            .filter(|&may_gain| is_small || !may_gain)
        {
            for period in 1..=forms.len() / 4 {
                if let Some(found) =
                    with_period(&mut values.valuation, &forms, period, may_gain, pace)?
                {
                    return Ok(Some(found));
                }
            }
        }
        heaps += heaps / 2;
    }
    Ok(None)
}

/// If it holds in the whole second half.
fn with_period(
    all: &mut Forms,
    forms: &[Form],
    period: usize,
    may_gain: bool,
    pace: &Pace,
) -> Result<Option<Gain>> {
    let (middle, mut gain) = (forms.len() / 2, Form::ZERO);
    if may_gain {
        let earlier = all.negative(forms[middle], pace)?;
        gain = all.sum(forms[middle + period], earlier, pace)?;
    }
    let mut holds =
        |heap: usize| {
            Ok(all.size(gain) <= GAIN_SIZE
                && all.sum(forms[heap], gain, pace)? == forms[heap + period])
        };
    for heap in middle..forms.len() - period {
        if !holds(heap)? {
            return Ok(None);
        }
    }
    let mut preperiod = middle;
    while preperiod > 0 && holds(preperiod - 1)? {
        preperiod -= 1;
    }
    let cycle = Cycle {
        period: period as u64,
        preperiod: preperiod as u64,
    };
    Ok(Some(Gain {
        cycle,
        gain,
        held_below: forms.len() as u64,
    }))
}

impl Gain {
    /// The form of any heap, if the pattern goes on.
    pub fn form(&self, values: &mut PartSearch<Forms>, heap: &Int, pace: &Pace) -> Result<Form> {
        let first = self.cycle.reduce(heap);
        let gained =
            values
                .valuation
                .multiple(self.gain, &((heap - first) / self.cycle.period), pace)?;
        let first = values.value(&[first.into()], Side::Left, pace)?;
        values.valuation.sum(first, gained, pace)
    }

    pub fn proof(&self, forms: &mut Forms, band: u64) -> GainProof {
        let mut listed = Vec::new();
        list(forms, self.gain, &mut listed);
        let [period, preperiod, band] =
            [self.cycle.period, self.cycle.preperiod, band].map(|number| number as u32);
        GainProof {
            period,
            preperiod,
            gain: listed.into_iter().map(|(_, options)| options).collect(),
            band,
        }
    }
}

/// Puts a form after its options, and returns its index.
fn list(forms: &mut Forms, form: Form, listed: &mut Vec<(Form, [Vec<usize>; 2])>) -> usize {
    listed
        .iter()
        .position(|(own, _)| *own == form)
        .unwrap_or_else(|| {
            let options = [Side::Left, Side::Right].map(|side| {
                forms
                    .options(form, side)
                    .iter()
                    .map(|&option| list(forms, option, listed))
                    .collect()
            });
            let options = options.map(|mut own: Vec<usize>| {
                own.sort_unstable();
                own
            });
            listed.push((form, options));
            listed.len() - 1
        })
}
