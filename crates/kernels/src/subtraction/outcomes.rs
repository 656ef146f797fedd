//! Outcomes as a bitmap of losing heaps. A word of 64 heaps is the complement of an OR of shifted earlier words.
//!
//! A heap is won if some move leads to a heap that the other player loses moving first. Amounts below 64 also make the
//! heaps of one word depend on each other: that is settled by a table, a byte at a time, or bit by bit for two players.

use super::{Ranges, Tail, amounts, count, largest};
use crate::Mark;
use crate::simd::{Backend, Vector, Vectorised};

/// Beyond this many amounts to a range, it is cheaper to count the losing heaps in each range as it slides.
const LONG_RANGE: usize = 200;

/// The outcomes of a finite subtraction game, impartial or partizan, computed a word at a time.
pub struct Outcomes {
    players: Vec<Mover>,
    /// For each player, the heaps that this player loses moving first.
    losing: Vec<Tail<u64>>,
    heaps: usize,
    /// Whether the ranges are long enough for [`LONG_RANGE`].
    sliding: bool,
    backend: Backend,
}

/// One player's amounts, in the forms that the loops need.
#[derive(Clone)]
struct Mover {
    takes: Vec<(usize, usize)>,
    /// For each amount: how many words back its options start, and at which bit.
    pulls: Vec<(usize, u64)>,
    /// Bit t is set if t < 64 may be taken.
    near: u64,
    /// Heaps below this are won for want of a move, in misère play.
    stuck: usize,
    /// For 8 heaps, given those known to be won: all the heaps, from the first on, that their losing ones make won.
    spread: Vec<u64>,
    /// When sliding: how many options of the next heap are lost for the other player.
    good_moves: usize,
}

impl Outcomes {
    /// `takes` holds one set for an impartial game, or Left's and Right's.
    pub fn new(takes: &[&Ranges], misere: bool, backend: Backend) -> Outcomes {
        let ranges: usize = takes.iter().map(|takes| takes.len()).sum();
        let sliding = takes.iter().map(|takes| count(takes)).sum::<usize>() > LONG_RANGE * ranges;

        let keep = takes.iter().map(|takes| largest(takes)).max().unwrap_or(0) / 64 + 2;
        let losing = takes.iter().map(|_| Tail::new(keep)).collect();
        Outcomes {
            players: takes
                .iter()
                .map(|takes| Mover::new(takes, misere, sliding))
                .collect(),
            losing,
            heaps: 0,
            sliding,
            backend,
        }
    }

    /// The same game's outcomes from this mark on, whose entries have bit 0 if Left loses moving first, and bit 1 if Right does.
    pub(crate) fn resumed(&self, mark: &Mark) -> Outcomes {
        let loses = |player: usize, back: usize| {
            mark.entry(back, 1)
                .map_or(0, |entry| entry as usize >> player & 1)
        };
        let word = |player, back: usize| {
            (0..64)
                .map(|bit| (loses(player, 64 * back - bit) as u64) << bit)
                .sum()
        };
        let mut players = self.players.clone();
        if self.sliding {
            for (other, player) in players.iter_mut().rev().enumerate() {
                player.good_moves = amounts(&player.takes)
                    .map(|amount| loses(other, amount + 1))
                    .sum();
            }
        }
        let losing = (0..players.len())
            .map(|player| Tail::of(self.losing[0].keep, |back| word(player, back)))
            .collect();
        Outcomes {
            players,
            losing,
            heaps: mark.heaps as usize,
            ..*self
        }
    }

    /// The place before heap `heaps`, which is in the last word or just after it.
    pub fn mark(&self, heaps: u64) -> Mark {
        let reach = self
            .players
            .iter()
            .map(|player| largest(&player.takes))
            .max()
            .unwrap_or(0);
        Mark::of(heaps, reach, 1, |back| {
            let back = back + self.heaps - heaps as usize;
            let loses = |player: usize| {
                self.losing[player].last(back.div_ceil(64))[0] >> (back.wrapping_neg() % 64) & 1
            };
            (loses(0) + 2 * loses(self.players() - 1)) as u32
        })
    }

    /// Computes the next `64 * words` heaps.
    pub fn advance(&mut self, words: usize) {
        self.backend.run(AdvanceOutcomes {
            outcomes: self,
            words,
        });
        self.heaps += 64 * words;
    }

    /// The last `words` words of the heaps that a player loses moving first, at most as many as were last computed.
    pub fn losing(&self, player: usize, words: usize) -> &[u64] {
        self.losing[player].last(words)
    }

    /// 1 for an impartial game, and 2 for a partizan one.
    pub fn players(&self) -> usize {
        self.players.len()
    }

    /// About how many operations 64 heaps take.
    pub fn cost(&self) -> usize {
        self.players
            .iter()
            .map(|player| {
                64 + if self.sliding {
                    256 * player.takes.len()
                } else {
                    player.pulls.len()
                }
            })
            .sum()
    }
}

/// The table [`Mover::spread`], for the amounts that are the bits of `near`.
fn spread(near: u64) -> Vec<u64> {
    let mut table = vec![0; 256];
    for won in (0..255usize).rev() {
        let first = won.trailing_ones();
        let reached = near << first;
        table[won] = reached | table[(won | 1 << first | reached as usize) & 255];
    }
    table
}

impl Mover {
    fn new(takes: &Ranges, misere: bool, sliding: bool) -> Mover {
        let mut near = 0u64;
        for amount in amounts(takes).take_while(|&amount| amount < 64) {
            near |= 1 << amount;
        }
        let pulls = if sliding {
            Vec::new()
        } else {
            amounts(takes)
                .map(|amount| (amount.div_ceil(64), amount.wrapping_neg() as u64 % 64))
                .collect()
        };
        let stuck = if misere {
            takes.first().map_or(usize::MAX, |&(low, _)| low)
        } else {
            0
        };
        Mover {
            takes: takes.to_vec(),
            pulls,
            near,
            stuck,
            spread: spread(near),
            good_moves: 0,
        }
    }

    /// The heaps that are won for want of a move, in the word that starts at this heap.
    #[inline(always)]
    fn stuck_in(&self, first_heap: usize) -> u64 {
        !u64::MAX.unbounded_shl(self.stuck.saturating_sub(first_heap).min(64) as u32)
    }

    /// The heaps of word `at` with a move into an earlier word of `target`, whose word `at` is still zero.
    #[inline(always)]
    fn pull(&self, target: &[u64], at: usize) -> u64 {
        let mut won = 0;
        for &(back, bit) in &self.pulls {
            won |= target[at - back] >> bit | target[at - back + 1] << 1 << (63 - bit);
        }
        won
    }
}

/// Computes the next words of each player's bitmap of losing heaps.
struct AdvanceOutcomes<'a> {
    outcomes: &'a mut Outcomes,
    words: usize,
}

impl Vectorised for AdvanceOutcomes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AdvanceOutcomes { outcomes, words } = self;
        let Outcomes {
            players,
            losing,
            heaps,
            sliding,
            ..
        } = outcomes;
        let keep = losing[0].keep;
        let mut maps: Vec<&mut [u64]> = losing.iter_mut().map(|tail| tail.advance(words)).collect();
        let first_heap = |at: usize| *heaps + 64 * (at - keep);
        let last = players.len() - 1;
        let smallest = players
            .iter()
            .filter_map(|player| player.takes.first())
            .map(|&(low, _)| low)
            .min();
        let stride = smallest.map_or(V::WORDS, |smallest| V::WORDS.min(smallest / 64));
        if *sliding {
            // Long ranges: heap by heap, with a count of the good moves.
            maps.iter_mut().for_each(|map| map[keep..].fill(0));
            for n in 64 * keep..64 * (keep + words) {
                for (index, player) in players.iter_mut().enumerate() {
                    let bit = |n: usize| (maps[last - index][n / 64] >> (n % 64) & 1) as usize;
                    for &(low, high) in &player.takes {
                        player.good_moves = player.good_moves + bit(n - low) - bit(n - high - 1);
                    }
                    let loses = player.good_moves == 0 && *heaps + n - 64 * keep >= player.stuck;
                    maps[index][n / 64] |= u64::from(loses) << (n % 64);
                }
            }
        } else if stride > 0 {
            // No amount is below 64, so whole words are independent.
            // Lanes past the stride read words that are not there yet. The next step overwrites them.
            for at in (keep..keep + words).step_by(stride) {
                for (index, player) in players.iter().enumerate() {
                    let target = &maps[last - index];
                    let mut won = V::zero();
                    for &(back, bit) in &player.pulls {
                        let low = V::load(&target[at - back..]).shift_down(V::splat(bit));
                        won = won
                            .or(low)
                            .or(V::load(&target[at - back + 1..]).shift_up(V::splat(64 - bit)));
                    }
                    won.xor(V::splat(u64::MAX)).store(&mut maps[index][at..]);
                    if first_heap(at) < player.stuck {
                        (at..at + stride)
                            .for_each(|at| maps[index][at] &= !player.stuck_in(first_heap(at)));
                    }
                }
            }
        } else if let ([player], [map]) = (&players[..], &mut maps[..]) {
            // Small amounts in an impartial game: a byte at a time, by the table.
            let spread = &player.spread[..256];
            for at in keep..keep + words {
                map[at] = 0;
                let mut won = player.pull(map, at) | player.stuck_in(first_heap(at));
                let mut all = won;
                for byte in 0..8 {
                    let reached = spread[won as u8 as usize];
                    all |= reached << (8 * byte);
                    won = (won | reached) >> 8;
                }
                map[at] = !all;
            }
        } else {
            // Small amounts in a partizan game: bit by bit, for both players in turn.
            for at in keep..keep + words {
                (maps[0][at], maps[1][at]) = (0, 0);
                let mut won = [0, 1].map(|side| {
                    players[side].pull(maps[1 - side], at) | players[side].stuck_in(first_heap(at))
                });
                for bit in 0..64 {
                    let lost = won.map(|won| !won & 1 << bit);
                    won = [0, 1]
                        .map(|side| won[side] | lost[1 - side].wrapping_mul(players[side].near));
                }
                (maps[0][at], maps[1][at]) = (!won[0], !won[1]);
            }
        }
    }
}
