//! A subtraction game with small amounts and a few huge ones, such as `take 1, 10^15`, in periodic stretches.
//!
//! While each huge move leads into one earlier stretch, a heap's entry follows from the last few entries and from a
//! place in each of those stretches. Once all of that repeats, so do the entries, up to the first heap from which some
//! huge move leads into another stretch.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Nimber, Shape, Side, Subject};
use lastmove_rules::heaps::HeapGame;

/// Up to this heap a plain table is quick.
const TABLED: u64 = 1 << 26;
const MAX_SMALL: usize = 1 << 12;
const MAX_AMOUNTS: usize = 63;
const MAX_STRETCHES: usize = 1 << 14;
const MAX_ENTRIES: usize = 1 << 22;

/// For Left and for Right, the nim-value, or for outcomes 0 exactly if that player loses moving first.
type Both = [u8; 2];
/// Stands for a heap below 0. No entry is as large, since there are fewer amounts.
const NO_HEAP: Both = [MAX_AMOUNTS as u8 + 1; 2];

pub struct Stretches(Vec<Stretch>);

struct Stretch {
    start: Int,
    end: Int,
    /// Those from `preperiod` on repeat until the end.
    entries: Vec<Both>,
    preperiod: usize,
}

impl Stretch {
    fn place(&self, heap: &Int) -> usize {
        let offset = heap - &self.start;
        let early = usize::try_from(&offset)
            .ok()
            .filter(|&offset| offset < self.entries.len());
        early.unwrap_or_else(|| {
            self.preperiod + (offset - self.preperiod) % (self.entries.len() - self.preperiod)
        })
    }

    fn after(&self, place: usize) -> usize {
        if place + 1 < self.entries.len() {
            place + 1
        } else {
            self.preperiod
        }
    }
}

/// The amounts, each with the side that may take it.
struct Strides<'g> {
    game: &'g HeapGame,
    of: Subject,
    small: Vec<(usize, Side)>,
    huge: Vec<(Int, Side)>,
}

impl Strides<'_> {
    fn entry(&self, options: impl Iterator<Item = (Both, Side)>) -> Both {
        let mut seen = [0u64; 2];
        for (option, side) in options.filter(|(option, _)| *option != NO_HEAP) {
            seen[side as usize] |= 1 << option[self.game.normal.after(side) as usize];
        }
        seen.map(|seen| match self.of {
            Subject::Values => seen.trailing_ones() as u8,
            Subject::Outcomes => self
                .game
                .normal
                .convention
                .outcome(seen != 0, seen & 1 == 1) as u8,
        })
    }
}

impl Stretches {
    /// `None` if the game is of another kind, or its stretches are too many or too long.
    pub fn up_to(
        game: &HeapGame,
        of: Subject,
        last: &Int,
        pace: &Pace,
    ) -> Result<Option<Stretches>> {
        let (Shape::Subtraction(takes), true) = (&game.shape, *last > TABLED.into()) else {
            return Ok(None);
        };
        let mut amounts = Strides {
            game,
            of,
            small: Vec::new(),
            huge: Vec::new(),
        };
        for &side in game.normal.sides() {
            let each = |(low, high): &(Int, Int)| {
                let high = high.min(last).clone();
                std::iter::successors(Some(low.clone()), |amount| Some(amount + 1))
                    .take_while(move |t| *t <= high)
            };
            for amount in takes[side as usize]
                .iter()
                .flat_map(each)
                .take(MAX_AMOUNTS + 1)
            {
                match usize::try_from(&amount) {
                    Ok(small @ ..=MAX_SMALL) => amounts.small.push((small, side)),
                    _ => amounts.huge.push((amount, side)),
                }
            }
        }
        let too_near = |(amount, _): &(Int, Side)| amount * MAX_STRETCHES < *last;
        if amounts.small.len() + amounts.huge.len() > MAX_AMOUNTS
            || amounts.huge.iter().any(too_near)
        {
            return Ok(None);
        }
        let (mut stretches, mut room) = (
            Stretches(Vec::new()),
            MAX_ENTRIES.min(pace.memory() as usize / 4),
        );
        while stretches
            .0
            .last()
            .is_none_or(|stretch| stretch.end <= *last)
        {
            match stretches.next(&amounts, last, &mut room, pace)? {
                Some(stretch) if stretches.0.len() < MAX_STRETCHES => stretches.0.push(stretch),
                _ => return Ok(None),
            }
        }
        Ok(Some(stretches))
    }

    /// In a table of outcomes, only the [`Nimber::outcome`] of this has a meaning.
    pub fn value(&self, heap: &Int, side: Side) -> Nimber<u32> {
        Nimber(self.both(heap)[side as usize].into())
    }

    fn holding(&self, heap: &Int) -> Option<&Stretch> {
        self.0
            .get(self.0.partition_point(|stretch| stretch.end <= *heap))
            .filter(|stretch| stretch.start <= *heap)
    }

    fn both(&self, heap: &Int) -> Both {
        self.holding(heap)
            .map_or(NO_HEAP, |stretch| stretch.entries[stretch.place(heap)])
    }

    /// `room` is how many more entries may be worked out.
    fn next(
        &self,
        amounts: &Strides,
        last: &Int,
        room: &mut usize,
        pace: &Pace,
    ) -> Result<Option<Stretch>> {
        let start = self
            .0
            .last()
            .map_or(Int::ZERO, |stretch| stretch.end.clone());
        let (mut end, mut sources, mut places) = (last + 1, Vec::new(), Vec::new());
        for (amount, side) in &amounts.huge {
            let source = self.holding(&(&start - amount));
            end = source
                .map_or(amount.clone(), |source| &source.end + amount)
                .min(end);
            sources.extend(source.map(|source| (source, *side)));
            places.extend(source.map(|source| source.place(&(&start - amount))));
        }
        let reach = amounts
            .small
            .iter()
            .map(|(amount, _)| *amount)
            .max()
            .unwrap_or(0);
        let length = usize::try_from(&end - &start).unwrap_or(usize::MAX);
        let mut entries: Vec<Both> = (1..=reach)
            .rev()
            .map(|back| self.both(&(&start - back)))
            .collect();
        // Brent's method: the state is compared with the one at the last power of two.
        let (mut marked, mut marked_places) = (0, places.clone());
        for count in 1..=length {
            let Some(left) = room.checked_sub(1 + if count == 1 { reach } else { 0 }) else {
                return Ok(None);
            };
            *room = left;
            pace.tick(16)?;
            let near = amounts
                .small
                .iter()
                .map(|&(amount, side)| (entries[entries.len() - amount], side));
            let far = sources
                .iter()
                .zip(&places)
                .map(|((source, side), &place)| (source.entries[place], *side));
            entries.push(amounts.entry(near.chain(far)));
            sources
                .iter()
                .zip(&mut places)
                .for_each(|((source, _), place)| *place = source.after(*place));
            if places == marked_places && entries[count..] == entries[marked..marked + reach] {
                break;
            }
            if count.is_power_of_two() && count < length {
                (marked, marked_places) = (count, places.clone());
            }
        }
        Ok(Some(shortened(Stretch {
            start,
            end,
            entries: entries.split_off(reach),
            preperiod: marked,
        })))
    }
}

/// With the least period and preperiod, so that they do not grow from one stretch to the next.
fn shortened(mut stretch: Stretch) -> Stretch {
    let cycle = &stretch.entries[stretch.preperiod..];
    let repeats = |&period: &usize| {
        cycle.len().is_multiple_of(period) && cycle[period..] == cycle[..cycle.len() - period]
    };
    let period = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
    let differs = |&at: &usize| stretch.entries[at] != stretch.entries[at + period];
    stretch.preperiod = (0..stretch.preperiod).rfind(differs).map_or(0, |at| at + 1);
    stretch.entries.truncate(stretch.preperiod + period);
    stretch
}
