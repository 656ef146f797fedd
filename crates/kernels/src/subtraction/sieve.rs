//! Outcomes for an endless set of amounts, by a segmented sieve: a losing heap plus an amount is a winning heap.

/// A segment stays in the first-level cache.
const SEGMENT: usize = 24 << 10;

pub struct Sieve {
    amounts: Summands,
    losing: Summands,
    /// Heaps below this are won for want of a move, in misère play.
    stuck: u32,
    heaps: u32,
    /// The latest segment: a byte for each heap that is won, and a bit for each that is lost.
    won: Vec<u8>,
    lost: Vec<u64>,
}

/// One of the two ascending lists whose sums are the winning heaps.
#[derive(Default)]
struct Summands {
    entries: Vec<u32>,
    /// For each entry, how many entries of the other list it has been added to.
    cursors: Vec<u32>,
}

impl Sieve {
    /// The largest heap that a sieve can reach. A heap plus an amount then still fits in 32 bits.
    pub const LAST: u32 = u32::MAX / 2;

    /// `amounts` are ascending and positive, and hold all those up to the last heap that will be asked for.
    pub fn new(amounts: Vec<u32>, misere: bool) -> Sieve {
        assert!(
            amounts.is_sorted_by(|a, b| a < b)
                && amounts
                    .iter()
                    .all(|amount| (1..=Sieve::LAST).contains(amount))
        );
        let stuck = if misere {
            amounts.first().copied().unwrap_or(u32::MAX)
        } else {
            0
        };
        let amounts = Summands {
            entries: amounts,
            cursors: Vec::new(),
        };
        Sieve {
            amounts,
            losing: Summands::default(),
            stuck,
            heaps: 0,
            won: vec![0; SEGMENT],
            lost: vec![0; SEGMENT / 64],
        }
    }

    /// Goes on from heap `heaps`, given the losing heaps below it in ascending order.
    pub fn resume(&mut self, heaps: u32, losing: Vec<u32>) {
        assert!(self.heaps == 0 && Sieve::may_resume(heaps, &losing));
        self.heaps = heaps;
        self.losing.entries = losing;
    }

    /// Whether these can be the losing heaps below `heaps`, as [`Sieve::resume`] needs them.
    pub fn may_resume(heaps: u32, losing: &[u32]) -> bool {
        heaps <= Sieve::LAST + 1
            && losing.is_sorted_by(|a, b| a < b)
            && losing.last().is_none_or(|&last| last < heaps)
    }

    /// How many heaps are decided, and the losing ones among them.
    pub fn losing(&self) -> (u32, &[u32]) {
        (self.heaps, &self.losing.entries)
    }

    /// About how much memory the sieve holds.
    pub fn bytes(&self) -> usize {
        8 * (self.amounts.entries.len() + self.losing.entries.len())
    }

    /// Decides the next heaps, at most `most` of them. Returns a bit for each that is lost, and their number.
    pub fn advance(&mut self, most: usize) -> (&[u64], usize) {
        let won = &mut self.won[..most.min(SEGMENT)];
        let start = self.heaps;
        let end = start + won.len() as u32;
        assert!(end - 1 <= Sieve::LAST);
        won.fill(0);
        self.lost.fill(0);
        won[..(self.stuck.clamp(start, end) - start) as usize].fill(1);
        let usable = self.amounts.entries.partition_point(|&amount| amount < end);
        // The shorter list keeps the cursors, so that the inner loop is the long one.
        if usable <= self.losing.entries.len() {
            self.amounts.mark(usable, &self.losing.entries, start, won);
        } else {
            self.losing
                .mark(self.losing.entries.len(), &self.amounts.entries, start, won);
        }
        // A heap that is still unmarked is lost, and makes later heaps of this same segment won.
        let mut at = 0;
        while let Some(skipped) = memchr::memchr(0, &won[at..]) {
            at += skipped;
            self.lost[at / 64] |= 1 << (at % 64);
            self.losing.entries.push(start + at as u32);
            for &amount in &self.amounts.entries {
                let Some(heap) = won.get_mut(at + amount as usize) else {
                    break;
                };
                *heap = 1;
            }
            at += 1;
        }
        self.heaps = end;
        (&self.lost, won.len())
    }
}

impl Summands {
    /// Marks each sum of one of the first `count` entries and one of `others`, which ascend, in the segment from heap `start`.
    fn mark(&mut self, count: usize, others: &[u32], start: u32, won: &mut [u8]) {
        self.cursors.resize(count, 0);
        for (&entry, cursor) in self.entries.iter().zip(&mut self.cursors) {
            let from = start.saturating_sub(entry);
            let below = start + won.len() as u32 - entry;
            let mut rest = &others[*cursor as usize..];
            while let [first, tail @ ..] = rest
                && *first < from
            {
                rest = tail;
            }
            let base = won
                .as_mut_ptr()
                .wrapping_add(entry as usize)
                .wrapping_sub(start as usize);
            // SAFETY: it is called with `from <= other < below`, so `entry + other - start` indexes `won`.
            let mark = |other: u32| unsafe { *base.wrapping_add(other as usize) = 1 };
            while let Some((eight, tail)) = rest.split_first_chunk::<8>()
                && eight[7] < below
            {
                for pair in bytemuck::cast::<_, [u64; 4]>(*eight) {
                    mark(pair as u32);
                    mark((pair >> 32) as u32);
                }
                rest = tail;
            }
            while let [first, tail @ ..] = rest
                && *first < below
            {
                mark(*first);
                rest = tail;
            }
            *cursor = (others.len() - rest.len()) as u32;
        }
    }
}
