//! Attempts to get something false, or unproved, accepted. Each file's name says what it tries.

use lastmove_check::certificate::Certificate;
use lastmove_check::{Limits, check};

#[test]
fn each_attempt_is_rejected() {
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/false")).unwrap().collect();
    assert!(files.len() >= 20);
    let accepted = |path: &std::path::PathBuf| {
        let limits = Limits { steps: 2_000_000_000, memory: 1 << 28, ..Limits::default() };
        Certificate::parse(&std::fs::read_to_string(path).unwrap()).and_then(|parsed| check(parsed, limits)).is_ok()
    };
    let accepted: Vec<_> = files.into_iter().map(|file| file.unwrap().path()).filter(accepted).collect();
    assert!(accepted.is_empty(), "{accepted:#?}");
}
