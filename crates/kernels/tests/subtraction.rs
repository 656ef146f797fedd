//! Each subtraction kernel, on each back end, against the definition.

use lastmove_kernels::period::{self, Repeat};
use lastmove_kernels::subtraction::{NimValues, Outcomes, Sieve};
use lastmove_kernels::{Backend, Column, Multiset, Stream, Summary};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

fn ranges(set: &BTreeSet<usize>) -> Vec<(usize, usize)> {
    let sorted: Vec<usize> = set.iter().copied().collect();
    sorted
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| (run[0], run[run.len() - 1]))
        .collect()
}

fn values(set: &BTreeSet<usize>, heaps: usize) -> Vec<u32> {
    let mut table: Vec<u32> = Vec::new();
    for n in 0..heaps {
        let mut seen = vec![false; set.len() + 2];
        set.range(..=n)
            .for_each(|t| seen[table[n - t] as usize] = true);
        table.push(seen.iter().position(|&seen| !seen).unwrap() as u32);
    }
    table
}

fn losing(sets: [&BTreeSet<usize>; 2], misere: bool, heaps: usize) -> Vec<[bool; 2]> {
    let mut table: Vec<[bool; 2]> = Vec::new();
    for n in 0..heaps {
        table.push([0, 1].map(|i| match sets[i].range(..=n).next() {
            None => !misere,
            Some(_) => sets[i].range(..=n).all(|t| !table[n - t][1 - i]),
        }));
    }
    table
}

/// Sets whose smallest move, size and runs reach every path.
fn sets() -> impl Strategy<Value = BTreeSet<usize>> {
    let smallest = prop::sample::select(vec![1, 2, 5, 9, 16, 40, 64, 130, 200, 520]);
    let run = prop::sample::select(vec![0, 0, 0, 12, 40, 170, 900]);
    (
        smallest,
        run,
        prop::collection::vec(0..300usize, 0..9),
        1..300usize,
    )
        .prop_map(|(low, run, more, spread)| {
            (low..low + run)
                .chain(more.iter().map(|t| low + t % spread))
                .collect()
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nim_values_and_their_summary_match(set in sets(), chunk in 1..1500usize) {
        let expected = values(&set, 3000usize.next_multiple_of(chunk));
        for backend in Backend::available() {
            let (mut stream, mut table, mut summary) = (NimValues::new(&ranges(&set), backend), Column::default(), Summary::default());
            while table.values().len() < expected.len() {
                let values = stream.advance(chunk);
                table.extend(values);
                summary.add_values(values, backend);
            }
            prop_assert_eq!((0..expected.len()).map(|n| table.values().get(n)).collect::<Vec<_>>(), &expected[..]);
            prop_assert_eq!(summary.sum, expected.iter().map(|&v| u128::from(v)).sum::<u128>());
            prop_assert_eq!(summary.max, *expected.iter().max().unwrap());
            prop_assert_eq!(summary.max_at as usize, expected.iter().position(|&v| v == summary.max).unwrap());
            prop_assert_eq!(summary.losing as usize, expected.iter().filter(|&&v| v == 0).count());
            prop_assert_eq!(summary.last_losing, expected.iter().rposition(|&v| v == 0).map(|n| n as u64));
        }
    }

    #[test]
    fn outcomes_match(left in sets(), right in proptest::option::of(sets()), misere: bool, words in 1..20usize) {
        let expected = losing([&left, right.as_ref().unwrap_or(&left)], misere, 4 * 64 * 20);
        let takes: Vec<_> = [&left].into_iter().chain(&right).map(ranges).collect();
        for backend in Backend::available() {
            let mut stream = Outcomes::new(&takes.iter().map(|t| &t[..]).collect::<Vec<_>>(), misere, backend);
            for chunk in expected.chunks_exact(64 * words) {
                stream.advance(words);
                for (n, lost) in chunk.iter().enumerate() {
                    for (player, &lost) in lost.iter().enumerate().take(takes.len()) {
                        prop_assert_eq!(stream.losing(player, words)[n / 64] >> (n % 64) & 1 == 1, lost);
                    }
                }
            }
        }
    }

    #[test]
    fn a_stream_goes_on_from_its_mark(left in sets(), right in sets(), misere: bool, heaps in 1..2000usize) {
        let (backend, expected) = (Backend::available()[0], values(&left, heaps + 1500));
        let mut stream = NimValues::new(&ranges(&left), backend);
        stream.advance(heaps);
        let mut stream = stream.at(&stream.mark());
        let found = stream.advance(1500);
        prop_assert_eq!((0..1500).map(|n| found.get(n)).collect::<Vec<_>>(), &expected[heaps..]);
        for sets in [&[&left][..], &[&left, &right]] {
            let takes: Vec<_> = sets.iter().map(|set| ranges(set)).collect();
            let mut stream = Outcomes::new(&takes.iter().map(Vec::as_slice).collect::<Vec<_>>(), misere, backend);
            stream.advance(heaps.div_ceil(64));
            let mut found = Vec::new();
            stream.at(&stream.mark(heaps as u64)).append(24, &mut found);
            let expected = losing([sets[0], sets[sets.len() - 1]], misere, heaps + 24 * 64);
            prop_assert_eq!(found.iter().map(|entry| [entry & 1 == 1, entry & 2 == 2]).collect::<Vec<_>>(), &expected[heaps..]);
        }
    }

    #[test]
    fn a_hunt_that_is_often_stopped_ends_the_same(set in prop::collection::btree_set(1..90usize, 3..6), patience in 8..40u32) {
        let (stream, reach) = (NimValues::new(&ranges(&set), Backend::available()[0]), *set.last().unwrap());
        let (mut hunt, mut asked) = (period::CycleSearch::default(), 0);
        let found = loop {
            prop_assert!(hunt.suits(stream.width(), reach));
            if let Some(cycle) = hunt.run(&stream, reach, &mut |_, _| (asked += 1, asked % patience != 0).1) {
                break cycle;
            }
        };
        prop_assert_eq!(Some(found), period::CycleSearch::default().run(&stream, reach, &mut |_, _| true));
    }

    #[test]
    fn the_sieve_matches(set in sets(), misere: bool, segment in 1..700usize) {
        let mut sieve = Sieve::new(set.iter().map(|&t| t as u32).collect(), misere);
        for chunk in losing([&set, &set], misere, 3000).chunks(segment) {
            let (bits, count) = sieve.advance(chunk.len());
            prop_assert_eq!((0..count).map(|n| [bits[n / 64] >> (n % 64) & 1 == 1; 2]).collect::<Vec<_>>(), chunk);
        }
    }

    #[test]
    fn both_period_searches_find_the_least_cycle(set in prop::collection::btree_set(1..18usize, 1..5)) {
        let table = values(&set, 4000);
        let period = (1..).find(|&p| table[2000..3000] == table[2000 + p..3000 + p]).unwrap();
        let preperiod = (0..2000).rfind(|&n| table[n] != table[n + period]).map_or(0, |n| n + 1);
        let expected = Some(Repeat { period: period as u64, preperiod: preperiod as u64 });
        let stream = NimValues::new(&ranges(&set), Backend::available()[0]);
        prop_assert_eq!(period::CycleSearch::default().run(&stream, *set.last().unwrap(), &mut |_, _| true), expected);
        let enough = 2 * (preperiod.max(1) + period) + 18;
        prop_assert_eq!(period::of_table(Column::U32(table[..enough].to_vec()).values(), 2, 18), expected);
        prop_assert_eq!(period::of_table(Column::U32(table[..enough - 1].to_vec()).values(), 2, 18), None);
    }

    #[test]
    fn the_multiset_knows_its_mex(full in 0..5000u32, gone in prop::collection::btree_set(0..5000u32, 0..4)) {
        let mut set = Multiset::default();
        (0..full).chain(0..full / 2).for_each(|value| set.insert(value));
        gone.range(..full).for_each(|&value| set.remove(value));
        prop_assert_eq!(set.mex(), gone.range(full / 2..full).next().copied().unwrap_or(full));
        let from = full * 3 / 4;
        prop_assert_eq!(set.least_absent(from), gone.range(from..full).next().copied().unwrap_or(full));
    }
}

#[test]
fn a_column_widens_past_8_and_16_bits() {
    let mut column = Column::default();
    let values = [255, 256, 65_535, 65_536, 1];
    let widths = values.map(|value| {
        column.push(value);
        column.values().width()
    });
    assert_eq!(widths, [1, 2, 2, 4, 4]);
    assert_eq!([0, 1, 2, 3, 4].map(|n| column.values().get(n)), values);
}

#[test]
fn scattered_moves_with_values_beyond_any_lane() {
    // With the far move the set is too wide for planes.
    for (largest, far) in [
        (1500, None),
        (1016, None),
        (1023, None),
        (1500, Some(400_000)),
    ] {
        let set: BTreeSet<usize> = (1..=largest)
            .filter(|t| t * t % 1009 % 5 > 0)
            .chain([largest])
            .chain(far)
            .collect();
        let expected = values(&set, 6000);
        assert!(expected.iter().any(|&value| value > 64));
        for (backend, resumes) in Backend::available()
            .into_iter()
            .zip([false, true].into_iter().cycle())
        {
            let mut stream = NimValues::new(&ranges(&set), backend);
            for chunk in expected.chunks(701) {
                let found = stream.advance(chunk.len());
                assert_eq!(
                    (0..chunk.len()).map(|n| found.get(n)).collect::<Vec<_>>(),
                    chunk
                );
                stream = if resumes {
                    stream.at(&stream.mark())
                } else {
                    stream
                };
            }
        }
    }
}
