//! The stand-alone program exits 0 on acceptance only.

use std::process::Command;

const STONES: &str = r#"{"format": 1,
  "game": {"params": [], "position": [{"name": "n"}], "symmetric": false, "misere": false, "rules": [
    {"take": {"side": null, "clauses": [], "set": [{"range": [{"int": "2"}, {"int": "3"}]}, {"value": {"int": "5"}}]}}]},
  "claim": {"kind": "periodic", "of": "outcomes", "period": "7", "preperiod": "0", "saltus": "0"},
  "proof": {"theorem": "subtraction", "of": "outcomes", "period": "7", "preperiod": "0"}}"#;

#[test]
fn each_verdict_has_its_status() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("certificate.json");
    for (status, from, to, says) in [
        (
            0,
            "7",
            "7",
            "Game: take 2..3, 5\nVerified: The player to move loses exactly when n mod 7 is 0 or 1.",
        ),
        (1, "7", "8", "does not repeat"),
        (1, "7", "14", "not the least"),
        (2, "\"format\": 1", "\"format\": 2", "format is 2"),
        (2, "}}", "}", "not a certificate"),
        (3, "7", "7000000000000000", "steps"),
    ] {
        std::fs::write(&file, STONES.replace(from, to)).unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_lastmove-check"))
            .arg(&file)
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code() == Some(status) && printed.contains(says),
            "{to}: {printed}"
        );
    }
}

#[test]
fn options_and_standard_input() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("piped.json");
    std::fs::write(&file, STONES).unwrap();
    for (status, arguments, says) in [
        (0, &["-"][..], "Verified"),
        (3, &["-", "--steps", "1"], "steps"),
        (2, &["-", "--memory", "1GiB"], "--memory takes digits only"),
        (2, &["--version"], env!("CARGO_PKG_VERSION")),
        (2, &["--stpes", "9"], "Usage"),
    ] {
        let input = std::fs::File::open(&file).unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_lastmove-check"))
            .args(arguments)
            .stdin(input)
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code() == Some(status) && printed.contains(says),
            "{arguments:?}: {printed}"
        );
    }
}
