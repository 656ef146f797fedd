//! The octal kernels, on each back end and thread count, against the definition.

use lastmove_kernels::octal::{CodeTable, Replay};
use lastmove_kernels::{Backend, Mark, Stream};

fn digits(code: &str) -> Vec<u8> {
    code.chars()
        .filter_map(|c| c.to_digit(16))
        .map(|digit| digit as u8)
        .collect()
}

fn by_definition(digits: &[u8], unequal: bool, heaps: usize) -> Vec<u32> {
    let mut g: Vec<u32> = vec![0];
    let mut seen = vec![0; 1 << 14];
    for n in 1..heaps {
        for (t, digit) in digits.iter().enumerate().take(n + 1) {
            let (rest, mut mark) = (n - t, |value: u32| seen[value as usize] = n);
            match (digit & 1 == 1 && rest == 0, digit & 2 == 2 && rest > 0) {
                (true, _) => mark(0),
                (_, true) => mark(g[rest]),
                _ => {}
            }
            if digit & 4 == 4 {
                (1..=rest.saturating_sub(unequal.into()) / 2)
                    .for_each(|a| mark(g[a] ^ g[rest - a]));
            }
            if digit & 8 == 8 {
                (1..=rest / 3).for_each(|a| {
                    (a..=(rest - a) / 2).for_each(|b| mark(g[a] ^ g[b] ^ g[rest - a - b]))
                });
            }
        }
        g.push(seen.iter().position(|&stamp| stamp != n).unwrap() as u32);
    }
    g
}

fn compare(digits: &[u8], unequal: bool, heaps: usize, threads: &[usize]) -> CodeTable {
    let expected = by_definition(digits, unequal, heaps);
    let mut last = None;
    for (backend, &threads) in Backend::available()
        .into_iter()
        .flat_map(|b| threads.iter().map(move |t| (b, t)))
    {
        let mut table = CodeTable::new(digits, unequal, backend, threads);
        while table.values().len() < heaps {
            assert!(table.advance(heaps, 3_000_000));
        }
        let wrong = (0..heaps).find(|&n| table.values().get(n) != expected[n]);
        assert_eq!(
            wrong,
            None,
            "{digits:?} on {} with {threads} threads",
            backend.name()
        );
        assert_eq!(table.max(), table.values().max());
        last = Some(table);
    }
    last.unwrap()
}

#[test]
#[ignore = "takes long; .ci/run runs it"]
fn every_code_of_up_to_three_digits() {
    for code in 0..1024u32 {
        compare(
            &[code / 512 * 4, code / 64 % 8, code / 8 % 8, code % 8].map(|digit| digit as u8),
            false,
            2400,
            &[1],
        );
    }
}

#[test]
fn sparse_games_through_late_rare_heaps() {
    for (code, last_rare) in [
        ("0.16", 13_935),
        ("0.6", 20_627),
        ("0.161", 23_784),
        ("0.354", 3227),
        ("0.104", 284),
    ] {
        let table = compare(&digits(code), false, 45_000, &[1, 2]);
        assert_eq!(table.space().unwrap().last_rare(), last_rare, "{code}");
    }
}

#[test]
fn the_mask_changes_as_the_table_grows() {
    let mask = |heaps| {
        compare(&digits("0.014"), false, heaps, &[1])
            .space()
            .map(|space| space.mask)
    };
    assert_ne!(mask(600), mask(30_000));
}

#[test]
fn grundys_game() {
    compare(&[4], true, 50_000, &[1, 2]);
}

#[test]
fn dense_games_with_wide_values() {
    for code in ["0.007", "0.06", "0.64", "0.00404", "0.0000000007"] {
        let table = compare(&digits(code), false, 24_000, &[1, 3]);
        assert!(code != "0.007" || table.values().width() == 2);
    }
    let long = [vec![0], vec![3; 2600], vec![7]].concat();
    assert!(compare(&long, false, 3400, &[1]).max() > 2048);
}

#[test]
fn hexadecimal_games() {
    for code in ["0.3F", "0.8", "0.F", "4.9", "0.1A4", "0.0C2"] {
        compare(&digits(code), false, 400, &[1]);
    }
}

#[test]
#[ignore = "takes long; .ci/run runs it"]
fn a_table_that_forgets_and_is_restored_equals_a_whole_one() {
    const HEAPS: usize = 900_000;
    for (code, threads) in [
        ("0.106", 1),
        ("0.104", 2),
        ("0.354", 2),
        ("0.16", 1),
        ("0.6", 2),
    ] {
        let fresh = || CodeTable::new(&digits(code), false, Backend::available()[0], threads);
        let (mut whole, mut table) = (fresh(), fresh());
        while whole.heaps() < HEAPS + 1000 {
            assert!(whole.advance(HEAPS + 1000, u64::MAX / 2));
        }
        for step in 1.. {
            let from = table.heaps();
            assert!(
                table.advance(HEAPS.min(from + 30_011), 100_000_000),
                "{code}"
            );
            assert_eq!(
                table.latest(from..table.heaps()).max(),
                whole.latest(from..table.heaps()).max()
            );
            assert!(
                (from..table.heaps())
                    .all(|n| table.latest(n..n + 1).get(0) == whole.values().get(n)),
                "{code}"
            );
            table.forget(0);
            if step % 7 == 0 {
                table = fresh().restored(table.saved()).unwrap();
            }
            if table.heaps() >= HEAPS {
                break;
            }
        }
        let (mut replay, mut bytes) = (Replay::new(&table).expect(code), Vec::new());
        while bytes.len() < HEAPS * replay.width() {
            replay.append(100, &mut bytes);
        }
        assert!(bytes.starts_with(whole.latest(0..HEAPS).bytes()), "{code}");
    }
}

#[test]
fn guesses_in_pairs_equal_the_definition_and_the_table() {
    // Their least moves take 4, 6, 2 and 3 stones, and the last two have values that a pair cannot hold.
    for code in ["0.104", "0.106", "0.454", "0.054"] {
        let expected = compare(&digits(code), false, 30_000, &[1]);
        for backend in Backend::available() {
            let mut table = CodeTable::new(&digits(code), false, backend, 1);
            while table.heaps() < 200_000 {
                assert!(table.advance(200_000, 100_000_000));
            }
            assert!(
                table
                    .values()
                    .bytes()
                    .starts_with(expected.values().bytes())
            );
            let replay = Replay::beyond(&table).unwrap();
            for heaps in [replay.reach() + 1, 20_000, 33_333] {
                let before = table.latest(heaps - replay.reach()..heaps).bytes().to_vec();
                let (mut stream, mut bytes) = (
                    replay.at(&Mark {
                        heaps: heaps as u64,
                        before,
                    }),
                    Vec::new(),
                );
                (0..70).for_each(|blocks| stream.append(blocks, &mut bytes));
                assert!(
                    bytes.len() > 150_000 && table.values().bytes()[heaps..].starts_with(&bytes),
                    "{code} from {heaps}"
                );
            }
        }
    }
}
