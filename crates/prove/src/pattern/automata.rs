//! Guesses an automaton from a table. Two prefixes of digits lead to one state if the table cannot tell them apart.

use super::sample::{Progression, Sample};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{
    Automaton, Board, Bound, Clause, Dfa, Digits, Formula, HeapRules, Hypothesis, Rejection,
    Relation, Remains, Scope, Side, Space, Subject,
};
use lastmove_tables::heaps::entry::Entry;

const MAX_STATES: usize = 600;
const MAX_BOARD_STATES: usize = 5000;

/// The patterns that fit the whole sample.
pub fn guess(
    sample: &Sample,
    sides: &[Side],
    digits: Digits,
    splits: bool,
    pace: &Pace,
) -> Result<Vec<Hypothesis>> {
    let places: Vec<u64> = digits
        .places()
        .map_while(|worth| worth.try_into().ok())
        .collect();
    let learn = |tracks, code: &dyn Fn(Entry) -> Option<u64>| {
        Learner {
            sample,
            digits,
            places: &places,
            tracks,
            code,
            board: sample.is_board(),
        }
        .learn(pace)
    };
    if sample.of == Subject::Outcomes {
        let sets = sides.iter().map(|&side| {
            learn(sample.width, &|entry| {
                entry.outcome(side).is_lost().then_some(0)
            })
        });
        return Ok(sets
            .collect::<Result<Option<_>>>()?
            .map(Hypothesis::Losing)
            .into_iter()
            .collect());
    }
    let plain = learn(sample.width + 1, &|entry| entry.value().map(u64::from))?
        .map(|relation| (relation, false));
    let small = !splits
        && sample
            .entries
            .iter()
            .flatten()
            .all(|entry| entry.value() < Some(places.len() as u32 / 2));
    let placed = if small {
        learn(sample.width + 1, &|entry| {
            Some(places[entry.value()? as usize])
        })?
    } else {
        None
    };
    let both = plain
        .into_iter()
        .chain(placed.map(|relation| (relation, true)));
    Ok(both
        .map(|(relation, as_place)| Hypothesis::Values { relation, as_place })
        .collect())
}

/// Fails if the positions are not automatic, or the moves have no such bound.
pub fn bound_moves(
    game: &HeapRules,
    space: &Space,
    bound: Bound,
) -> std::result::Result<(), Rejection> {
    let (board, order) = (
        Board::new(game, space.meter)?,
        Vec::from_iter(0..game.coordinates.len()),
    );
    space.predicate(&board.position, Bound::Exact)?;
    let have_values = |heaps: &Remains| {
        Formula::All(
            heaps
                .iter()
                .flatten()
                .map(|x| x.clone().is(Relation::Eq, x.clone()).into())
                .collect(),
        )
    };
    let each = game.moves.iter().map(|(_, rule)| {
        board.can_apply(rule, &order, &|heaps| {
            have_values(heaps).and(Formula::truth(false))
        })
    });
    space
        .formula(
            &Scope::of(&game.names()),
            &Formula::Any(each.collect()),
            bound,
        )
        .map(drop)
}

/// Those in which the rules' sets and functions are automatic.
pub fn suggested_digits(game: &HeapRules) -> impl Iterator<Item = Digits> {
    game.moves
        .iter()
        .flat_map(|(_, rule)| &rule.clauses)
        .filter_map(|clause| match clause {
            Clause::For(_, set) => set.iter().find_map(Digits::of_item),
            Clause::If(cond) => Digits::of_cond(cond),
        })
}

/// As a certificate holds it.
pub fn exported(set: &Dfa) -> Automaton {
    let states = 0..set.states() as u32;
    Automaton {
        next: states
            .clone()
            .map(|state| set.row(state).to_vec())
            .collect(),
        accepting: states.map(|state| set.accepts_in(state)).collect(),
    }
}

/// How many transitions a pattern has.
pub fn size(pattern: &Hypothesis) -> usize {
    let automata = match pattern {
        Hypothesis::Losing(sets) => sets,
        Hypothesis::Values { relation, .. } => std::slice::from_ref(relation),
    };
    automata
        .iter()
        .flat_map(|automaton| &automaton.next)
        .map(Vec::len)
        .sum()
}

/// A progression's automaton needs no learning. It follows the heap round the cycle, and period·G − saltus·n.
pub fn of_progression(
    found: &Progression,
    of: Subject,
    sides: &[Side],
    space: &Space,
) -> std::result::Result<Hypothesis, Rejection> {
    let Progression {
        cycle,
        saltus,
        start,
    } = found;
    if of == Subject::Outcomes {
        let set = |&side: &Side| {
            space
                .periodic(0, *cycle, |heap| {
                    start[heap as usize].outcome(side).is_lost()
                })
                .map(|set| exported(&set))
        };
        return sides
            .iter()
            .map(set)
            .collect::<std::result::Result<_, _>>()
            .map(Hypothesis::Losing);
    }
    let (period, saltus, radix) = (
        if *saltus == 0 { 1 } else { cycle.period as i64 },
        i64::from(*saltus),
        space.digits.radix() as i64,
    );
    let gap = |heap: u64| {
        period * i64::from(start[heap as usize].number(Side::Left)) - saltus * heap as i64
    };
    let far = (0..cycle.end())
        .map(|heap| gap(heap).abs())
        .max()
        .unwrap_or(0)
        + period
        + saltus;
    let step = |&(heap, own): &(u64, i64), d: &[i64]| {
        Some((
            cycle.reduce(&(radix * heap as i64 + d[0]).into()),
            radix * own + period * d[1] - saltus * d[0],
        ))
        .filter(|(_, own)| own.abs() <= far)
    };
    let relation =
        exported(&space.machine(&[0, 1], (0, 0), step, |&(heap, own)| own == gap(heap))?);
    Ok(Hypothesis::Values {
        relation,
        as_place: false,
    })
}

struct Learner<'a> {
    sample: &'a Sample,
    digits: Digits,
    places: &'a [u64],
    tracks: usize,
    /// What an entry puts on the track after the coordinates, or `None` if it is not accepted.
    code: &'a dyn Fn(Entry) -> Option<u64>,
    board: bool,
}

/// The digits read so far, for each track.
type Prefix = Vec<Vec<u8>>;

impl Learner<'_> {
    /// The numbers that `length` more digits can make of a prefix.
    fn span(&self, prefix: &[u8], length: usize) -> Option<std::ops::Range<u64>> {
        let worth = |(place, &digit): (usize, &u8)| {
            if digit == 0 {
                Some(0)
            } else {
                self.places.get(place + length)?.checked_mul(digit.into())
            }
        };
        let first = prefix
            .iter()
            .rev()
            .enumerate()
            .try_fold(0u64, |sum, digit| sum.checked_add(worth(digit)?))?;
        let blocked = self.digits == Digits::Zeckendorf && prefix.last() == Some(&1) && length > 0;
        Some(first..first.checked_add(self.places[length - usize::from(blocked)])?)
    }

    /// For each length of suffix that the table covers, a hash of the suffixes that are accepted.
    fn signature(&self, prefix: &Prefix, pace: &Pace) -> Result<Vec<u64>> {
        let (
            Sample {
                width,
                size,
                entries,
                ..
            },
            mut hashes,
        ) = (self.sample, Vec::new());
        for length in (0..).take_while(|&length| self.places[length] <= *size as u64) {
            let spans: Vec<_> = (0..=*width)
                .map(|track| {
                    self.span(prefix.get(track).map_or(&[], |digits| digits), length)
                        .unwrap_or(u64::MAX..u64::MAX)
                })
                .collect();
            if !self.board && spans[..*width].iter().any(|span| span.end > *size as u64) {
                break;
            }
            let counts: Vec<usize> = spans[..*width]
                .iter()
                .map(|span| span.end.min(*size as u64).saturating_sub(span.start) as usize)
                .collect();
            let (mut hash, rows) = (
                0u64,
                counts[1..].iter().product::<usize>() * counts[0].min(1),
            );
            pace.tick((rows * counts[0]) as u64 / 4 + 32)?;
            for row in 0..rows {
                let (mut rest, mut index, mut place) = (row, spans[0].start as usize, 0);
                for track in 1..*width {
                    index += (spans[track].start as usize + rest % counts[track])
                        * size.pow(track as u32);
                    (place, rest) = (place * size + rest % counts[track], rest / counts[track]);
                }
                for (column, &entry) in entries[index..index + counts[0]].iter().enumerate() {
                    if let Some(code) = entry
                        .and_then(self.code)
                        .filter(|code| spans[*width].contains(code))
                    {
                        let mix = |x: u64| {
                            (x ^ x >> 31)
                                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                                .rotate_left(29)
                        };
                        hash = hash.wrapping_add(mix(mix(mix((place * size + column + 1) as u64))
                            ^ (code - spans[*width].start)));
                    }
                }
            }
            hashes.push(hash);
        }
        Ok(hashes)
    }

    /// State 1 accepts nothing.
    fn learn(&self, pace: &Pace) -> Result<Option<Automaton>> {
        let (radix, start) = (self.digits.radix(), vec![Vec::new(); self.tracks]);
        let letters = radix.pow(self.tracks as u32);
        let mut states = vec![
            (self.signature(&start, pace)?, start),
            (vec![0; 64], Vec::new()),
        ];
        let mut next = Vec::new();
        while let Some((_, prefix)) = states.get(next.len()).cloned() {
            let mut row = Vec::new();
            for letter in 0..letters {
                let longer: Prefix = prefix
                    .iter()
                    .enumerate()
                    .map(|(track, digits)| {
                        [
                            digits,
                            &[(letter / radix.pow(track as u32) % radix) as u8][..],
                        ]
                        .concat()
                    })
                    .collect();
                if prefix.is_empty()
                    || (next.is_empty() && letter == 0)
                    || (self.digits == Digits::Zeckendorf
                        && longer.iter().any(|digits| digits.ends_with(&[1, 1])))
                {
                    row.push(u32::from(!next.is_empty()));
                    continue;
                }
                let signature = self.signature(&longer, pace)?;
                if signature.len() < 2
                    || states.len()
                        > if self.board {
                            MAX_BOARD_STATES
                        } else {
                            MAX_STATES
                        }
                {
                    return Ok(None);
                }
                let alike =
                    |&state: &usize| states[state].0.iter().zip(&signature).all(|(a, b)| a == b);
                row.push(
                    [1].into_iter()
                        .chain(0..states.len())
                        .find(alike)
                        .unwrap_or(states.len()) as u32,
                );
                states
                    .extend((row[letter] as usize == states.len()).then_some((signature, longer)));
            }
            next.push(row);
        }
        let automaton = Automaton {
            next,
            accepting: states
                .iter()
                .map(|(signature, _)| signature[0] != 0)
                .collect(),
        };
        Ok(self.fits(&automaton, pace)?.then_some(automaton))
    }

    fn fits(&self, automaton: &Automaton, pace: &Pace) -> Result<bool> {
        let radix = self.digits.radix();
        for (point, entry) in self.sample.positions() {
            pace.tick(32)?;
            let code = (self.code)(entry);
            let mut numbers: Vec<u64> = point
                .iter()
                .map(|&x| x as u64)
                .chain(code)
                .take(self.tracks)
                .collect();
            let length = self
                .places
                .partition_point(|worth| numbers.iter().any(|number| worth <= number));
            let end = self.places[..length].iter().rfold(0, |state, worth| {
                let letter = numbers.iter_mut().rfold(0, |letter, number| {
                    letter * radix + (std::mem::replace(number, *number % worth) / worth) as usize
                });
                automaton.next[state][letter] as usize
            });
            if automaton.accepting[end] != code.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
