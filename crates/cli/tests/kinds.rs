//! The manual's table of kinds against commands is true, and a search of each kind can be saved.

use crate::common::run;
use std::fs;

const MANUAL: &str = include_str!("../../../docs/reference/commands.md");

/// For each column of the table: a position of its example, and a rule that it may have and that never applies.
const COLUMNS: [(&str, &str); 5] = [
    ("7", "take z if z < 0"),
    ("7", "take z if z < 0"),
    ("(3, 4)", "take z if z < 0"),
    ("(1, 2, 3)", "move a if z < 0"),
    ("(4, 5, 1)", "move a if z < 0"),
];

/// The commands that a row stands for. Words in capitals are filled in.
fn commands(row: &str) -> &'static [&'static str] {
    match row {
        "`solve`, `judge`, `play`" => &[
            "solve RULES POSITION",
            "judge RULES --print {move}",
            "play RULES POSITION",
        ],
        "`table`, `count`, `plot`" => &[
            "table RULES --to 3",
            "count RULES --to 3",
            "plot RULES --to 3 --output -",
        ],
        "`code`, also with `{move}`; `tests`" => &[
            "code RULES --lang python --max 4 --print {move}",
            "tests RULES --max 4 --output NEW",
        ],
        "`survey`, `--checkpoint`" => &[
            "survey rules FAMILY --vary z=1..2 --output NEW",
            "solve RULES POSITION --checkpoint NEW",
        ],
        "Sums" => &[
            "solve RULES SUM",
            "play RULES SUM",
            "count RULES --to 3 --heaps 2",
        ],
        "Nim-values" => &["table RULES --to 3 --of values"],
        "Canonical forms" => &["table RULES --to 3 --of canonical"],
        "Scores" => &["table RULES --to 3 --of scores"],
        _ => panic!("the test does not know the row {row}"),
    }
}

/// The exit status of a command for the example of a column, and its messages.
fn tried(command: &str, rules: &str, column: usize) -> (i32, String) {
    let (position, idle_rule) = COLUMNS[column];
    let directory = tempfile::tempdir().unwrap();
    let filled = |word: &str| match word {
        "RULES" => rules.into(),
        "FAMILY" => format!("param z; {rules}; {idle_rule}"),
        "POSITION" => position.into(),
        "SUM" => format!("[{position}, {position}, {position}]"),
        "NEW" => directory.path().join("new").to_str().unwrap().into(),
        _ => word.to_owned(),
    };
    let words: Vec<String> = command
        .split(' ')
        .chain(["--time", "3"])
        .map(filled)
        .collect();
    let input = match words[0].as_str() {
        "judge" => format!("1\n{position}\n"),
        "play" => "hint\nquit\n".into(),
        _ => String::new(),
    };
    let file = directory.path().join("input");
    fs::write(&file, input).unwrap();
    let mut process = crate::common::command(&Vec::from_iter(words.iter().map(String::as_str)));
    let (status, _, messages) = crate::common::texts(
        process
            .stdin(fs::File::open(file).unwrap())
            .output()
            .unwrap(),
    );
    (status, messages)
}

#[test]
fn each_command_works_for_each_kind_unless_the_manual_says_why_not() {
    let section = MANUAL
        .split("## Kinds of game")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let lines = section.lines().filter(|line| line.starts_with("| "));
    let rows: Vec<Vec<&str>> = lines
        .map(|line| line.split('|').skip(1).map(str::trim).collect())
        .collect();
    let [_, examples, rows @ ..] = &rows[..] else {
        panic!("there is no table")
    };
    assert_eq!(rows.len(), 8);
    for row in rows {
        for column in 0..COLUMNS.len() {
            let rules = examples[column + 1].trim_matches('`');
            let expected = if row[column + 1] == "Yes" { 0 } else { 2 };
            for command in commands(row[0]) {
                let (status, messages) = tried(command, rules, column);
                assert_eq!(status, expected, "{command} for {rules}: {messages}");
            }
        }
    }
}

#[test]
fn each_search_gets_to_its_end_in_short_runs_with_a_checkpoint() {
    for (rules, position) in [
        (
            "position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in squares",
            "[(30, 41, 52), (7, 9)]",
        ),
        (
            "position row a; move (x, y, ...r) -> (x-k, y, ...r) for k in 1..3 score k; move (x, ...r) -> (...r, x-1) score 2",
            "(9, 10, 11, 12)",
        ),
        ("cutcake; misere", "(5, 6)"),
        ("cutcake", "(70, 90)"),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let file = directory.path().join("run.checkpoint");
        let input = ["solve", rules, position, "--json"];
        let short = [
            &input[..],
            &["--time", "0.02", "--checkpoint", file.to_str().unwrap()],
        ]
        .concat();
        let mut runs = (1..1000).map(|count| (count, run(&short, b"")));
        let (count, (_, resumed, _)) = runs.find(|(_, (status, ..))| *status == 0).expect(rules);
        assert!(count > 1, "{rules} needs no second run");
        let winner = |json: &str| {
            serde_json::from_str::<serde_json::Value>(json).unwrap()["answer"]["winner"].clone()
        };
        assert_eq!(winner(&resumed), winner(&run(&input, b"").1), "{rules}");
    }
}
