//! Surveys: their families, resuming, shards and reports.

use crate::common::*;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

fn survey(directory: &Path, line: &str) -> (i32, String, String) {
    let words = shlex::split(line).unwrap();
    texts(
        command(&["survey"])
            .args(words)
            .current_dir(directory)
            .output()
            .unwrap(),
    )
}

fn records(path: impl AsRef<Path>) -> Vec<Value> {
    let mut all: Vec<Value> = fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    all.sort_by_key(|record| record["index"].as_u64());
    all
}

fn rules(records: &[Value]) -> Vec<&str> {
    records
        .iter()
        .map(|record| record["rules"].as_str().unwrap())
        .collect()
}

#[test]
fn each_family_has_each_of_its_games_once_with_a_certificate() {
    let directory = tempfile::tempdir().unwrap();
    let (here, at) = (directory.path(), |name| directory.path().join(name));
    assert_eq!(
        survey(here, "subtraction --largest 8 --size 2..4 --output sets").0,
        0
    );
    let mut sets: Vec<u32> = (0..256u32)
        .filter(|set| (2..=4).contains(&set.count_ones()))
        .collect();
    sets.sort_by_key(|set| set.count_ones());
    let text = |set: &u32| {
        (1..=8)
            .filter(|t| set >> (t - 1) & 1 == 1)
            .map(|t| t.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let found = records(at("sets"));
    assert_eq!(
        rules(&found),
        sets.iter()
            .map(|set| format!("take {}", text(set)))
            .collect::<Vec<_>>()
    );
    for record in &found {
        let proof = lastmove::Proof::check(&record["certificate"].to_string(), &Default::default())
            .unwrap();
        assert!(
            proof.rules() == record["rules"]
                && record["period"] == record["certificate"]["claim"]["period"]
        );
    }

    assert_eq!(
        survey(here, "octal --digits 2 --time 0 --output codes").0,
        0
    );
    let found = records(at("codes"));
    assert_eq!(rules(&found).into_iter().collect::<BTreeSet<_>>().len(), 63);
    assert!(
        found[47]["rules"] == "octal 0.6"
            && found[47]["status"] == "unknown"
            && found[47].get("certificate").is_none()
    );

    let (status, out, _) = survey(
        here,
        "rules 'param a, b; take a, 12/b' --vary b=0..2 --vary a=1..2 --time 60 --output ab",
    );
    assert!(
        status == 0 && out.contains("4 proved, 0 conjectured, 0 unknown, 2 invalid"),
        "{out}"
    );
}

#[test]
fn a_survey_goes_on_from_any_cut_and_repeats_no_game() {
    let directory = tempfile::tempdir().unwrap();
    let (line, file) = (
        "subtraction --largest 4 --output sets",
        directory.path().join("sets"),
    );
    let (expected, whole, bytes) = (
        survey(directory.path(), line),
        records(&file),
        fs::read(&file).unwrap(),
    );
    let first = bytes.iter().position(|&byte| byte == b'\n').unwrap();
    for cut in (0..bytes.len())
        .step_by(211)
        .chain([5, first, first + 1, bytes.len() - 1])
    {
        fs::write(&file, &bytes[..cut]).unwrap();
        assert!(
            survey(directory.path(), line) == expected && records(&file) == whole,
            "{cut}"
        );
    }
    let marked = String::from_utf8(bytes)
        .unwrap()
        .replace("take 1, 2, 4", "as it was")
        .replace('\n', "\r\n\r\n");
    fs::write(&file, format!("\u{feff}{marked}")).unwrap();
    assert!(
        survey(directory.path(), line).0 == 0
            && fs::read_to_string(&file).unwrap().ends_with(&marked)
    );
}

#[test]
fn another_file_is_refused_and_left_as_it_is() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("sets");
    survey(directory.path(), "subtraction --largest 3 --output sets");
    let good = fs::read_to_string(&file).unwrap();
    for (text, options, says) in [
        (good.clone(), "--largest 4", "belongs to the survey"),
        (
            good.clone(),
            "--largest 3 --of outcomes",
            "belongs to the survey",
        ),
        (good.repeat(2), "--largest 3", "line 8: game"),
        (good.replacen("1,", "2,", 1), "--largest 3", "format 2"),
        ("my thesis".into(), "--largest 3", "line 1: it is not"),
    ] {
        fs::write(&file, &text).unwrap();
        let (status, _, errors) = survey(
            directory.path(),
            &format!("subtraction {options} --output sets"),
        );
        assert!(
            status == 2 && errors.contains(says) && fs::read_to_string(&file).unwrap() == text,
            "{errors}"
        );
    }
}

#[test]
fn shards_merge_into_the_whole_and_faults_are_named() {
    let directory = tempfile::tempdir().unwrap();
    let (here, at) = (directory.path(), |name| directory.path().join(name));
    let whole = survey(here, "subtraction --largest 6 --output whole");
    (1..=3).for_each(|part| {
        assert_eq!(
            survey(
                here,
                &format!("subtraction --largest 6 --shard {part}/3 --output {part}")
            )
            .0,
            0
        )
    });
    fs::write(at("short"), &fs::read(at("3")).unwrap()[..3000]).unwrap();
    let (status, _, errors) = survey(here, "merge 1 1 short --output all");
    assert!(status == 2 && !at("all").exists());
    for fault in [
        "shard 1/3 is doubled",
        "shard 2/3 is missing",
        "shard 3/3 in short is unfinished",
    ] {
        assert!(errors.contains(fault), "{errors}");
    }
    assert!(
        survey(here, "merge 1 whole --output all")
            .2
            .contains("one split")
    );
    assert_eq!(survey(here, "merge 3 1 2 --output all"), whole);
    assert_eq!(records(at("all")), records(at("whole")));
    assert!(
        survey(here, "merge 3 1 2 --output all")
            .2
            .contains("exists")
    );
}

#[test]
fn an_interrupted_game_is_not_recorded() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("codes");
    let arguments = [
        "survey",
        "octal",
        "--digits",
        "1",
        "--time",
        "inf",
        "--threads",
        "1",
        "--output",
        file.to_str().unwrap(),
    ];
    let mut running = Running(command(&arguments).spawn().unwrap());
    while !file.exists() {
        std::thread::yield_now();
    }
    signal(&running.0, "TERM");
    assert_eq!(running.0.wait().unwrap().code(), Some(3));
    assert!(
        records(&file)
            .iter()
            .all(|record| record["status"] == "proved")
    );
}

#[test]
fn the_report_is_not_written_into_the_results() {
    let directory = tempfile::tempdir().unwrap();
    let (line, path) = (
        "survey subtraction --largest 3 --output sets",
        directory.path().join("sets"),
    );
    let mut command = command(&line.split(' ').collect::<Vec<_>>());
    let ended = command
        .current_dir(&directory)
        .stdout(fs::File::create(&path).unwrap())
        .output()
        .unwrap();
    assert!(ended.status.code() == Some(2) && fs::read(&path).unwrap().is_empty());
}

#[test]
fn a_new_survey_must_use_what_it_varies() {
    let directory = tempfile::tempdir().unwrap();
    for (family, says) in [
        ("'param d; hex 0.d' --vary d=1..9", "never a parameter"),
        ("'param d; take 1' --vary D=1..9", "d is varied"),
        (
            "'param a, ab; take ab' --vary a=1..2 --vary ab=1..2",
            "a is varied",
        ),
        (
            "'param k, S; take S' --vary k=1..2 --param S=2,5",
            "k is varied",
        ),
    ] {
        for output in ["h.jsonl", "-"] {
            let (status, out, errors) = survey(
                directory.path(),
                &format!("rules {family} --output {output}"),
            );
            assert!(
                status == 2 && out.is_empty() && errors.contains(says),
                "{errors}"
            );
            assert_eq!(fs::read_dir(&directory).unwrap().count(), 0);
        }
    }
    for rules in [
        "take 1 if n > k",
        "position n = k; take 1",
        "position n where n != k; take 1",
        "move n - K",
    ] {
        let (status, _, errors) = survey(
            directory.path(),
            &format!("rules 'param k; {rules}' --vary k=1..2 --time 0 --output -"),
        );
        assert_eq!(status, 0, "{errors}");
    }
}

#[test]
fn stored_results_with_an_unused_parameter_open() {
    let directory = tempfile::tempdir().unwrap();
    let stored = include_str!("data/unused-parameter.jsonl");
    let (here, line) = (
        directory.path(),
        "rules 'param d; take 1, 2' --vary d=1..3 --time inf --output part",
    );
    fs::write(here.join("part"), stored).unwrap();
    for line in [line, "report part", "merge part --output all"] {
        let (status, out, errors) = survey(here, line);
        assert!(status == 0 && out.contains("3 proved"), "{errors}");
    }
    fs::write(here.join("part"), "").unwrap();
    assert_eq!(survey(here, line).0, 2);
}

#[test]
fn parameters_have_columns_and_may_stay_open() {
    let directory = tempfile::tempdir().unwrap();
    let (here, at) = (directory.path(), |name| directory.path().join(name));
    fs::write(at("stored"), include_str!("data/open-parameter.jsonl")).unwrap();
    for name in ["stored", "fresh"] {
        let line = format!(
            "rules 'param a, k; take a, k' --vary a=1..2 --misere --time inf --output {name}"
        );
        let (status, out, errors) = survey(here, &line);
        assert!(status == 0 && out.contains("2 proved"), "{errors}");
        let second = records(at(name)).swap_remove(1);
        assert!(
            second["params"]["a"] == "2" && second["certificate"]["game"]["misere"] == true,
            "{second}"
        );
        lastmove::Proof::check(&second["certificate"].to_string(), &Default::default()).unwrap();
        let table = survey(here, &format!("report {name} --format csv")).1;
        assert!(
            table.contains("statement,a\n") && table.ends_with(",2\n"),
            "{table}"
        );
    }
    assert_eq!(
        survey(
            here,
            "subtraction --largest 2 --with k --time inf --output sets"
        )
        .0,
        0
    );
    assert_eq!(
        rules(&records(at("sets"))),
        [
            "param k; take 1, k",
            "param k; take 2, k",
            "param k; take 1, 2, k"
        ]
    );
}
