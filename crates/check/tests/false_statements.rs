//! Attempts to get something false, or unproved, accepted. Each file's name says what it tries, and `false.tsv` has the
//! exit status and the reason of its rejection, so that none comes to fail for a reason that hides the one it tests.

use lastmove_check::certificate::Certificate;
use lastmove_check::{Limits, check};
use std::fs;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

#[test]
fn each_attempt_is_rejected_for_its_reason() {
    let reasons = fs::read_to_string(format!("{TESTS}/false.tsv")).unwrap();
    assert_eq!(
        reasons.lines().count(),
        fs::read_dir(format!("{TESTS}/false")).unwrap().count()
    );
    for row in reasons.lines() {
        let name = row.split('\t').next().unwrap();
        let text = fs::read_to_string(format!("{TESTS}/false/{name}.json")).unwrap();
        let limits = Limits {
            steps: 2_000_000_000,
            memory: 1 << 28,
            ..Limits::default()
        };
        let rejection = Certificate::parse(&text)
            .and_then(|parsed| check(parsed, limits))
            .expect_err(name);
        assert_eq!(
            format!("{name}\t{}\t{rejection}", rejection.exit_status()).replace('\n', " "),
            row
        );
    }
}
