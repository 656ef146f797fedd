//! Guesses how the canonical forms of a partizan subtraction game repeat: plainly, or with a fixed gain.
//!
//! With a gain, G(n + period) = G(n) + gain from the preperiod on. A plain period has the gain 0.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, Cycle, GainProof, Int, Shape, Side};
use lastmove_rules::heaps::HeapGame;
use lastmove_tables::forms::{Form, Forms};
use lastmove_tables::search::PartSearch;

/// No more heaps are given their form, since forms can grow with the heap.
const MAX_HEAPS: u64 = 1 << 13;
/// The first round has eight times as many heaps as the largest amount, so this leaves room for a second.
const LARGEST_AMOUNT: u64 = MAX_HEAPS / 16;
/// A gain with more positions than this is taken for chance.
const MAX_GAIN_SIZE: u64 = 40;
/// No gain is looked for among forms with more positions, since each period would need the difference of two of them.
const MAX_FORM_SIZE: u64 = 1 << 16;

/// That each period adds the gain, which was so for the heaps below `held_below`.
#[derive(Clone, Copy)]
pub struct Gain {
    pub cycle: Cycle,
    pub gain: Form,
    pub held_below: u64,
}

/// A form, with the options of Left and of Right as indices of earlier ones in the same list.
struct ListedForm {
    form: Form,
    options: [Vec<usize>; 2],
}

/// The most that a move takes, in a game for which such a pattern is looked for.
pub fn most_taken(game: &HeapGame) -> Option<u64> {
    let Shape::Subtraction(takes) = &game.shape else {
        return None;
    };
    if !game.normal.partizan || game.normal.convention != Convention::Normal {
        return None;
    }
    let Some(most) = takes.iter().flatten().map(|(_, high)| high).max() else {
        return Some(1);
    };
    u64::try_from(most)
        .ok()
        .filter(|&most| most <= LARGEST_AMOUNT)
}

/// Looks for a pattern among the first heaps, more of them in each round. `reached` is told how many have their form.
pub fn guess(
    values: &mut PartSearch<Forms>,
    most_taken: u64,
    reached: &mut u64,
    pace: &Pace,
) -> Result<Option<Gain>> {
    let mut heaps = 8 * most_taken + 16;
    while heaps <= MAX_HEAPS {
        let mut table = Vec::new();
        for heap in 0..heaps {
            table.push(values.value(&[heap.into()], Side::Left, pace)?);
            *reached = (heap + 1).max(*reached);
        }
        if let Some(found) = find_in_table(&mut values.valuation, &table, pace)? {
            return Ok(Some(found));
        }
        heaps += heaps / 2;
    }
    Ok(None)
}

/// The least plain period of the table, which is far quicker to see, or else the least with a gain.
fn find_in_table(forms: &mut Forms, table: &[Form], pace: &Pace) -> Result<Option<Gain>> {
    let is_small = table.iter().all(|&form| forms.size(form) <= MAX_FORM_SIZE);
    let periods = 1..=table.len() / 4;
    for period in periods.clone() {
        if let Some(found) = test_gain(forms, table, period, Form::ZERO, pace)? {
            return Ok(Some(found));
        }
    }
    if !is_small {
        return Ok(None);
    }
    let middle = table.len() / 2;
    for period in periods {
        let negated = forms.negative(table[middle], pace)?;
        let gain = forms.sum(table[middle + period], negated, pace)?;
        if let Some(found) = test_gain(forms, table, period, gain, pace)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The pattern with this period and gain, and with its least preperiod, if it holds in the whole second half of the table.
fn test_gain(
    forms: &mut Forms,
    table: &[Form],
    period: usize,
    gain: Form,
    pace: &Pace,
) -> Result<Option<Gain>> {
    if forms.size(gain) > MAX_GAIN_SIZE {
        return Ok(None);
    }
    let mut holds_at = |heap: usize| -> Result<bool> {
        Ok(forms.sum(table[heap], gain, pace)? == table[heap + period])
    };
    let middle = table.len() / 2;
    for heap in middle..table.len() - period {
        if !holds_at(heap)? {
            return Ok(None);
        }
    }
    let mut preperiod = middle;
    while preperiod > 0 && holds_at(preperiod - 1)? {
        preperiod -= 1;
    }
    let cycle = Cycle {
        period: period as u64,
        preperiod: preperiod as u64,
    };
    Ok(Some(Gain {
        cycle,
        gain,
        held_below: table.len() as u64,
    }))
}

impl Gain {
    /// The form of any heap, if the pattern goes on.
    pub fn form(&self, values: &mut PartSearch<Forms>, heap: &Int, pace: &Pace) -> Result<Form> {
        let reduced = self.cycle.reduce(heap);
        let periods = (heap - reduced) / self.cycle.period;
        let gained = values.valuation.multiple(self.gain, &periods, pace)?;
        let form_of_reduced = values.value(&[reduced.into()], Side::Left, pace)?;
        values.valuation.sum(form_of_reduced, gained, pace)
    }

    /// The pattern as a proof for the checker, with a band of this width.
    pub fn proof(&self, forms: &mut Forms, band: u64) -> GainProof {
        let mut listed = Vec::new();
        list_after_options(forms, self.gain, &mut listed);
        GainProof {
            period: self.cycle.period as u32,
            preperiod: self.cycle.preperiod as u32,
            gain: listed.into_iter().map(|entry| entry.options).collect(),
            band: band as u32,
        }
    }
}

/// Puts a form into the list after its options, unless it is there already, and returns its index.
fn list_after_options(forms: &mut Forms, form: Form, listed: &mut Vec<ListedForm>) -> usize {
    if let Some(index) = listed.iter().position(|entry| entry.form == form) {
        return index;
    }
    let options = [Side::Left, Side::Right].map(|side| {
        let mut indices = Vec::new();
        for &option in forms.options(form, side).iter() {
            indices.push(list_after_options(forms, option, listed));
        }
        indices.sort_unstable();
        indices
    });
    listed.push(ListedForm { form, options });
    listed.len() - 1
}
