//! Checkpoints, with real processes that are stopped, killed and starved of disk space.

use crate::common::*;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

struct Place(tempfile::TempDir, String);

impl Place {
    fn new() -> Place {
        let directory = tempfile::tempdir().unwrap();
        let file = directory
            .path()
            .join("run.checkpoint")
            .to_str()
            .unwrap()
            .into();
        Place(directory, file)
    }

    fn with<'a>(&'a self, arguments: &[&'a str]) -> Vec<&'a str> {
        [arguments, &["--checkpoint", &self.1]].concat()
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(&self.1).unwrap_or_default()
    }

    fn wait_for_change(&self, from: &[u8]) {
        let start = Instant::now();
        while self.bytes() == from {
            assert!(start.elapsed() < Duration::from_secs(120));
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

/// How many heaps a table reports when it is stopped at once.
fn heaps_at_start(place: &Place, rules: &str) -> u64 {
    let (status, _, errors) = run(
        &place.with(&["table", rules, "--to", "10^15", "--summary", "--time", "0"]),
        b"",
    );
    assert_eq!(status, 3, "{errors}");
    errors
        .split(' ')
        .find_map(|word| word.parse().ok())
        .unwrap()
}

#[test]
fn a_larger_table_extends_and_a_smaller_one_leaves_the_checkpoint_alone() {
    for (rules, more, [small, middle, large]) in [
        (
            "0.106",
            &["--summary", "--memory", "1MB"][..],
            ["500001", "1000003", "2000005"],
        ),
        ("0.007", &[], ["700", "2001", "5000"]),
        ("grundy", &["--of", "losing"], ["700", "20001", "50000"]),
        ("hex 0.F7", &["--summary"], ["70", "101", "200"]),
        (
            "take 2, 16, 61, 75, 77",
            &["--summary"],
            ["50", "100001", "300000"],
        ),
        (
            "left take 3, 90; right take 2, 5..400; misere",
            &["--summary"],
            ["50", "100001", "300000"],
        ),
        ("take 2, 3, 5", &["--format", "csv"], ["7", "101", "300"]),
        (
            "take squares",
            &["--of", "losing"],
            ["700", "100001", "300000"],
        ),
        ("wythoff", &[], ["5", "30", "41"]),
        (
            "left take 1..n/2; right take 1, 3",
            &[],
            ["5", "300", "410"],
        ),
    ] {
        let place = Place::new();
        for to in [middle, middle, large, small, middle, large] {
            let (arguments, before) = (
                [&["table", rules, "--to", to], more].concat(),
                place.bytes(),
            );
            let expected = run(&arguments, b"");
            assert!(
                expected.0 == 0 && run(&place.with(&arguments), b"") == expected,
                "{rules} to {to}"
            );
            assert!(to != small || place.bytes() == before, "{rules}");
        }
    }
}

#[test]
fn kills_lose_neither_the_file_nor_the_result() {
    for (rules, to) in [("0.106", "4*10^7"), ("take 2, 16, 61, 75, 77", "3*10^8")] {
        let (place, table) = (
            Place::new(),
            ["table", rules, "--to", to, "--summary", "--memory", "2MB"],
        );
        for delay in 0..8 {
            let before = place.bytes();
            let _running = Running(
                command(&place.with(&[&table[..], &["--checkpoint-every", "0"]].concat()))
                    .spawn()
                    .unwrap(),
            );
            place.wait_for_change(&before);
            std::thread::sleep(Duration::from_micros(700 * delay));
        }
        assert_eq!(run(&place.with(&table), b""), run(&table, b""));
    }
}

#[test]
fn sigint_and_sigterm_save_first_and_a_second_process_is_refused() {
    for name in ["INT", "TERM"] {
        let place = Place::new();
        let table = place.with(&[
            "table",
            "0.106",
            "--to",
            "10^15",
            "--summary",
            "--checkpoint-every",
            "inf",
        ]);
        let mut running = Running(command(&table).spawn().unwrap());
        place.wait_for_change(&[]);
        let empty = place.bytes();
        let (status, _, errors) = run(&table, b"");
        assert!(
            status == 2 && errors.contains("another process") && place.bytes() == empty,
            "{errors}"
        );
        signal(&running.0, name);
        assert_eq!(running.0.wait().unwrap().code(), Some(3));
        let errors = std::io::read_to_string(running.0.stderr.take().unwrap()).unwrap();
        let reached: u64 = errors
            .split(' ')
            .find_map(|word| word.parse().ok())
            .unwrap();
        assert!(
            place.bytes().len() as u64 > reached.min(1 << 23),
            "{errors}"
        );
    }
}

#[test]
#[ignore = "takes long; .ci/run runs it"]
fn a_search_in_short_turns_ends_as_one_long_search_does() {
    for (solve, says) in [
        (
            &["solve", "0.354", "--memory", "12MB"][..],
            "proved; period 1180, preperiod 10061916",
        ),
        (&["solve", "0.56"], "proved; period 144, preperiod 326640"),
        (
            &["solve", "take 2, 16, 61, 75, 77"],
            "proved; period 3539830",
        ),
    ] {
        // The turns grow, so that a slow machine gets there too.
        let (place, mut turns) = (
            Place::new(),
            (0..40).map(|turn| (0.02 * 1.3f64.powi(turn)).to_string()),
        );
        assert!(turns.any(|time| {
            run(&place.with(&[solve, &["--time", &time]].concat()), b"")
                .1
                .contains(says)
        }));
    }
}

#[test]
fn a_turn_that_is_over_before_the_checkpoint_is_read_still_adds_to_it() {
    let place = Place::new();
    assert_eq!(
        run(
            &place.with(&[
                "table", "0.106", "--to", "5*10^6", "--format", "bfile", "--of", "losing"
            ]),
            b""
        )
        .0,
        0
    );
    let before = place.bytes();
    assert_eq!(
        run(&place.with(&["solve", "0.106", "--time", "0"]), b"").0,
        3
    );
    assert!(place.bytes().len() > before.len() && before.len() > 5_000_000);
}

#[test]
fn a_run_that_stopped_at_an_unsettled_heap_goes_on_with_more_memory() {
    let (place, table) = (
        Place::new(),
        ["table", "0.5242", "--to", "10^6", "--summary"],
    );
    assert!(
        run(
            &place.with(&[&table[..], &["--memory", "300kB"]].concat()),
            b""
        )
        .2
        .contains("may be rare")
    );
    assert_eq!(run(&place.with(&table), b""), run(&table, b""));
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_as_it_is() {
    let place = Place::new();
    let table = place.with(&["table", "0.6", "--to", "3000", "--summary"]);
    assert_eq!(run(&table, b"").0, 0);
    let good = place.bytes();
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 4], &good[at + 1..]].concat();
    let refused = |arguments: &[&str], bytes: &[u8], says: &str| {
        fs::write(&place.1, bytes).unwrap();
        let (status, out, errors) = run(arguments, b"");
        assert!(
            status == 2 && out.is_empty() && errors.contains(says) && place.bytes() == bytes,
            "{errors}"
        );
    };
    for bytes in [
        flipped(21),
        flipped(40),
        flipped(2000),
        flipped(good.len() - 1),
        good[..900].to_vec(),
        Vec::new(),
    ] {
        refused(&table, &bytes, "damaged");
    }
    refused(&table, b"my thesis", "not a lastmove checkpoint");
    refused(
        &place.with(&["solve", "0.16"]),
        &good,
        "another game, `octal 0.6`",
    );
}

#[test]
fn a_full_disk_stops_the_run_and_keeps_the_last_save() {
    let place = Place::new();
    assert_eq!(
        run(
            &place.with(&["table", "0.106", "--to", "9000", "--summary"]),
            b""
        )
        .0,
        0
    );
    // Past the limit on a file's size, writing fails as it does on a full disk.
    let limited = [
        "-c",
        r#"trap "" XFSZ; ulimit -f 200; exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_lastmove"),
    ];
    let table = place.with(&[
        "table",
        "0.106",
        "--to",
        "10^15",
        "--summary",
        "--checkpoint-every",
        "0",
    ]);
    let (status, _, errors) = texts(
        Command::new("sh")
            .args(limited)
            .args(table)
            .output()
            .unwrap(),
    );
    assert!(
        status == 3 && errors.contains("cannot save the checkpoint"),
        "{errors}"
    );
    assert_eq!(fs::read_dir(place.0.path()).unwrap().count(), 2);
    assert!(heaps_at_start(&place, "0.106") > 9000);
}

#[test]
fn stored_checkpoints_open() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lastmove/tests/data/checkpoints");
    for (name, arguments) in [
        ("whole", &["table", "0.6", "--to", "4000"][..]),
        ("gap", &["table", "0.106", "--to", "10^6", "--summary"]),
        (
            "subtraction",
            &[
                "table",
                "take 2, 16, 61, 75, 77",
                "--to",
                "10^6",
                "--summary",
            ],
        ),
        (
            "subtraction",
            &["solve", "take 2, 16, 61, 75, 77", "--time", "inf"],
        ),
        (
            "sieve",
            &["table", "take squares", "--to", "9000", "--of", "losing"],
        ),
        ("search", &["table", "wythoff", "--to", "15"]),
    ] {
        let place = Place::new();
        fs::copy(samples.join(name), &place.1).unwrap();
        assert_eq!(
            run(&place.with(arguments), b""),
            run(arguments, b""),
            "{name}"
        );
    }
    let place = Place::new();
    fs::copy(samples.join("gap"), &place.1).unwrap();
    assert!(heaps_at_start(&place, "0.106") > 300_000);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_even_before_its_file_is_there() {
    let place = Place::new();
    std::os::unix::fs::symlink("real", &place.1).unwrap();
    for to in ["100", "200"] {
        assert_eq!(run(&place.with(&["table", "0.6", "--to", to]), b"").0, 0);
        assert!(Path::new(&place.1).is_symlink() && place.0.path().join("real").is_file());
    }
}

#[test]
fn a_resumed_check_says_what_it_trusts_and_takes_no_other_proofs_work() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lastmove/tests/data");
    let (place, sample) = (Place::new(), samples.join("certificates/segments.json"));
    let check = ["check", sample.to_str().unwrap()];
    let fresh = run(&check, b"");
    assert_eq!((fresh.0, &fresh), (0, &run(&place.with(&check), b"")));
    fs::copy(samples.join("checkpoints/waypoints"), &place.1).unwrap();
    let (status, output, errors) = run(&place.with(&check), b"");
    assert!(
        (status, output) == (0, fresh.1)
            && errors.contains("trusts it for the heaps that were done"),
        "{errors}"
    );
    assert_eq!(
        run(&place.with(&["solve", "0.1005"]), b"").1,
        run(&["solve", "0.1005"], b"").1
    );

    // These two proofs have the same checksum. The work on the first would show the second's false preperiod.
    let place = Place::new();
    for name in ["first", "second"] {
        let path = samples.join(format!("same-checksum/{name}.json"));
        assert_eq!(
            run(&place.with(&["check", path.to_str().unwrap()]), b"").0,
            1,
            "{name}"
        );
    }
}

#[test]
fn a_score_goes_on_from_its_checkpoint() {
    let row = |length: i64| {
        format!(
            "({})",
            Vec::from_iter((0..length).map(|at| (at * at % 17).to_string())).join(",")
        )
    };
    let slices = "position row a; move (x, ...r) -> r score x*len(r); move (...l, x) -> l score x";
    let searched = "position m, n; move (m-k, n) for k in 1..m score k % 3; move (m, n-k) for k in 1..n score k % 5";
    for (rules, position) in [
        ("coins", row(9000)),
        (slices, row(500)),
        (searched, "(80, 80)".into()),
    ] {
        let place = Place::new();
        let brief = place.with(&["solve", rules, &position, "--time", "0.02"]);
        let attempts = (1..40).find(|_| run(&brief, b"").0 == 0).expect(rules);
        assert!(attempts > 1, "{rules}");
        assert_eq!(run(&brief, b""), run(&["solve", rules, &position], b""));
    }
}
