//! A subtraction game with small amounts and a few huge ones, such as `take 1, 10^15`, in periodic stretches.
//!
//! While each huge move leads into one earlier stretch, a heap's entry follows from the last few entries and from a
//! place in each of those stretches. Once all of that repeats, so do the entries, up to the first heap from which some
//! huge move leads into another stretch.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Nimber, Shape, Side, Subject, Takes};
use lastmove_rules::heaps::HeapGame;

/// Up to this heap a plain table is quick.
const PLAIN_TABLE_UP_TO: u64 = 1 << 26;
/// The largest amount that counts as small. As many entries are compared at each step, to see whether they repeat.
const MAX_SMALL: usize = 1 << 12;
/// With no more amounts than this, each nim-value is a bit of one word.
const MAX_AMOUNTS: usize = 63;
/// With more stretches the game is left to other methods, since this one is meant to be quick.
const MAX_STRETCHES: usize = 1 << 14;
/// For the same reason, all stretches together work out at most so many entries.
const MAX_ENTRIES: usize = 1 << 22;

/// For Left and for Right, the nim-value, or for outcomes 0 exactly if that player loses moving first.
type SideEntries = [u8; 2];
/// Stands for a heap below 0. No entry is as large, since there are fewer amounts.
const NO_HEAP: SideEntries = [MAX_AMOUNTS as u8 + 1; 2];

/// Consecutive stretches from heap 0 on.
pub struct Stretches(Vec<Stretch>);

/// The heaps from `start` to below `end`.
struct Stretch {
    start: Int,
    end: Int,
    /// Those from `preperiod` on repeat until the end.
    entries: Vec<SideEntries>,
    preperiod: usize,
}

impl Stretch {
    /// The index of a heap's entry.
    fn place(&self, heap: &Int) -> usize {
        let offset = heap - &self.start;
        match usize::try_from(&offset) {
            Ok(offset) if offset < self.entries.len() => offset,
            _ => self.preperiod + (offset - self.preperiod) % (self.entries.len() - self.preperiod),
        }
    }

    /// The index of the next heap's entry.
    fn after(&self, place: usize) -> usize {
        if place + 1 < self.entries.len() {
            place + 1
        } else {
            self.preperiod
        }
    }
}

/// The amounts, each with the side that may take it.
struct Amounts<'g> {
    game: &'g HeapGame,
    of: Subject,
    small: Vec<(usize, Side)>,
    huge: Vec<(Int, Side)>,
}

impl<'g> Amounts<'g> {
    /// Sorts the amounts up to `last` into small and huge. Of too many, it lists only enough to show that.
    fn new(game: &'g HeapGame, of: Subject, takes: &[Takes; 2], last: &Int) -> Amounts<'g> {
        let members = |(low, high): &(Int, Int)| {
            let high = high.min(last).clone();
            std::iter::successors(Some(low.clone()), |amount| Some(amount + 1))
                .take_while(move |amount| *amount <= high)
        };
        let mut small = Vec::new();
        let mut huge = Vec::new();
        for &side in game.normal.sides() {
            for amount in takes[side as usize]
                .iter()
                .flat_map(members)
                .take(MAX_AMOUNTS + 1)
            {
                match usize::try_from(&amount) {
                    Ok(amount @ ..=MAX_SMALL) => small.push((amount, side)),
                    _ => huge.push((amount, side)),
                }
            }
        }
        Amounts {
            game,
            of,
            small,
            huge,
        }
    }

    /// The largest small amount, or 0.
    fn reach(&self) -> usize {
        self.small
            .iter()
            .map(|&(amount, _)| amount)
            .max()
            .unwrap_or(0)
    }

    /// The entry of a heap from those of its options, each with the side that can move there.
    fn entry(&self, options: impl Iterator<Item = (SideEntries, Side)>) -> SideEntries {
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
    /// The stretches that cover heaps 0 to `last`. `None` if the game is of another kind, or they are too many or too long.
    pub fn up_to(
        game: &HeapGame,
        of: Subject,
        last: &Int,
        pace: &Pace,
    ) -> Result<Option<Stretches>> {
        let Shape::Subtraction(takes) = &game.shape else {
            return Ok(None);
        };
        if *last <= PLAIN_TABLE_UP_TO.into() {
            return Ok(None);
        }
        let amounts = Amounts::new(game, of, takes, last);
        // No stretch is longer than a huge amount.
        let too_near = |(amount, _): &(Int, Side)| amount * MAX_STRETCHES < *last;
        if amounts.small.len() + amounts.huge.len() > MAX_AMOUNTS
            || amounts.huge.iter().any(too_near)
        {
            return Ok(None);
        }
        let mut stretches = Stretches(Vec::new());
        let mut room = MAX_ENTRIES.min(pace.memory() as usize / 4);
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

    /// The nim-value of a heap. In a table of outcomes, only its [`Nimber::outcome`] has a meaning.
    pub fn value(&self, heap: &Int, side: Side) -> Nimber<u32> {
        Nimber(self.entries_at(heap)[side as usize].into())
    }

    /// The stretch that the heap lies in, if there is one yet.
    fn holding(&self, heap: &Int) -> Option<&Stretch> {
        self.0
            .get(self.0.partition_point(|stretch| stretch.end <= *heap))
            .filter(|stretch| stretch.start <= *heap)
    }

    /// The entries of a heap, or [`NO_HEAP`] if no stretch holds it.
    fn entries_at(&self, heap: &Int) -> SideEntries {
        self.holding(heap)
            .map_or(NO_HEAP, |stretch| stretch.entries[stretch.place(heap)])
    }

    /// Works out the stretch after the last one. `None` if that needs more than `room` entries, which are counted down.
    fn next(
        &self,
        amounts: &Amounts,
        last: &Int,
        room: &mut usize,
        pace: &Pace,
    ) -> Result<Option<Stretch>> {
        let start = self
            .0
            .last()
            .map_or(Int::ZERO, |stretch| stretch.end.clone());
        let mut end = last + 1;
        // The stretches that the huge moves lead into, and the place in each.
        let mut sources = Vec::new();
        let mut places = Vec::new();
        for (amount, side) in &amounts.huge {
            let option = &start - amount;
            match self.holding(&option) {
                Some(source) => {
                    end = (&source.end + amount).min(end);
                    sources.push((source, *side));
                    places.push(source.place(&option));
                }
                None => end = amount.clone().min(end),
            }
        }
        let reach = amounts.reach();
        let length = usize::try_from(&end - &start).unwrap_or(usize::MAX);
        let mut entries: Vec<SideEntries> = (1..=reach)
            .rev()
            .map(|back| self.entries_at(&(&start - back)))
            .collect();
        // Brent's method: the state is compared with the one at the last power of two.
        let mut marked = 0;
        let mut marked_places = places.clone();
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
            for ((source, _), place) in sources.iter().zip(&mut places) {
                *place = source.after(*place);
            }
            if places == marked_places && entries[count..] == entries[marked..marked + reach] {
                break;
            }
            if count.is_power_of_two() && count < length {
                marked = count;
                marked_places.clone_from(&places);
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

/// The same stretch with the least period and preperiod, so that they do not grow from one stretch to the next.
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
