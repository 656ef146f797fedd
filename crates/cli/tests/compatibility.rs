//! What users have stored still opens, and what their programs read is still printed. Samples are never changed.
//! Those of certificates and checkpoints are with the library's tests.

use crate::common::*;
use serde_json::Value;
use std::fs;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

/// Keys may be added, and sentences may be worded anew.
fn covers(new: &Value, old: &Value) -> bool {
    let prose = |key: &str| ["statement", "stopped", "incomplete", "says"].contains(&key);
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old.iter().all(|(key, old)| {
            new.get(key).is_some_and(|new| {
                if prose(key) {
                    new.is_string()
                } else {
                    covers(new, old)
                }
            })
        }),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| covers(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn each_json_output_keeps_its_fields() {
    let samples: Vec<Value> =
        serde_json::from_str(&fs::read_to_string(format!("{DATA}/outputs.json")).unwrap()).unwrap();
    assert!(samples.len() >= 8);
    for sample in samples {
        let words = shlex::split(sample["command"].as_str().unwrap()).unwrap();
        let (status, out, errors) = texts(
            command(&[])
                .args(&words)
                .current_dir(DATA)
                .output()
                .unwrap(),
        );
        assert!(
            sample["status"] == status
                && covers(&serde_json::from_str(&out).unwrap(), &sample["output"]),
            "{words:?}: {out}{errors}"
        );
    }
}

#[test]
fn a_stored_survey_goes_on_and_its_certificates_pass() {
    let (directory, stored) = (
        tempfile::tempdir().unwrap(),
        fs::read_to_string(format!("{DATA}/format1.jsonl")).unwrap(),
    );
    let file = directory.path().join("results");
    let lines: Vec<&str> = stored.lines().collect();
    fs::write(&file, lines[1..].join("\n")).unwrap();
    let survey = [
        "survey",
        "rules",
        "param k; take 1, 12/k",
        "--vary",
        "k=0..3",
        "--time",
        "inf",
        "--output",
        file.to_str().unwrap(),
    ];
    let (status, out, errors) = run(&survey, b"");
    assert!(
        status == 0 && out.contains("3 proved, 0 conjectured, 0 unknown, 1 invalid"),
        "{out}{errors}"
    );
    let record = |line: &str| serde_json::from_str::<Value>(line).unwrap();
    assert!(covers(
        &record(fs::read_to_string(&file).unwrap().lines().nth(3).unwrap()),
        &record(lines[0])
    ));
    for line in &lines[1..] {
        assert_eq!(
            run(
                &["check", "-"],
                record(line)["certificate"].to_string().as_bytes()
            )
            .0,
            0
        );
    }
}

#[test]
fn a_later_format_of_rules_is_refused() {
    let (status, _, errors) = run(&["solve", "format 2; take 1"], b"");
    assert!(status == 2 && errors.contains("later lastmove"), "{errors}");
}
