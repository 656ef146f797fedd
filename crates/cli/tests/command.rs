//! The command as a process: exit statuses, streams, files and signals.

use crate::common::*;
use std::io::Read;

#[test]
fn each_kind_of_result_has_its_status() {
    for (status, arguments, says) in [
        (
            0,
            &["solve", "take 2, 3, 5", "10^100"][..],
            "n mod 7 is 0 or 1",
        ),
        (
            1,
            &["prove", "take 2, 3, 5", "--claim", "n % 7 == 0"],
            "\ncounter-example: 1\n",
        ),
        (
            1,
            &[
                "prove",
                "position a, b; symmetric; take 1..",
                "--claim",
                "a ^ b == 0",
            ],
            "xor(a, b)",
        ),
        (2, &["solve", "take", "2,", "3,", "5"], "put them in quotes"),
        (2, &["solve", "Cargo.toml"], "write @Cargo.toml"),
        (2, &["solve", "take 2, 3, 5", "-4"], "cannot be negative"),
        (2, &["solve", "take 2, 3, 5", "3", "4"], "[3, 4]"),
        (
            2,
            &["table", "nim; misere", "--to", "5", "--of", "values"],
            "no nim-values",
        ),
        (
            3,
            &["solve", "0.6", "--time", "0.1"],
            "Outcomes and nim-values (unknown)",
        ),
        (
            3,
            &["solve", "move n+1", "--time", "100"],
            "not shown to end",
        ),
        (
            3,
            &["solve", "move n+1", "0", "--memory", "5MB"],
            "--memory",
        ),
        (
            3,
            &[
                "table",
                "0.007",
                "--to",
                "10^12",
                "--summary",
                "--memory",
                "20kB",
            ],
            "up to there",
        ),
    ] {
        let (found, out, errors) = run(arguments, b"");
        assert!(
            found == status && (out.clone() + &errors).contains(says),
            "{arguments:?}: {found} {out} {errors}"
        );
        assert!(if status == 2 {
            out.is_empty()
        } else {
            status == 3 || errors.is_empty() || errors.starts_with("warning: ")
        });
    }
}

#[test]
fn json_is_printed_without_an_answer_too() {
    let (status, out, _) = run(&["solve", "0.6", "10^30", "--time", "0.1", "--json"], b"");
    let reply: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        (status, &reply["outcomes"]["status"], reply.get("answer")),
        (3, &"unknown".into(), None)
    );
}

#[test]
fn judge_prints_all_answers_or_none() {
    assert_eq!(
        run(
            &["judge", "nim", "--heaps", "--words", "A, B"],
            b"2\n2 4 4\n1 3"
        ),
        (0, "B\nA\n".into(), String::new())
    );
    let (status, out, errors) = run(&["judge", "stones"], b"3\n1\n2\n");
    assert!(status == 2 && out.is_empty() && errors.contains("the count is 3"));
}

#[test]
fn files_as_powershell_writes_them() {
    let folder = tempfile::tempdir().unwrap();
    let utf16 = |text: &str| {
        "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let (rules, certificate) = (
        folder.path().join("my game.txt"),
        folder.path().join("proof.json"),
    );
    std::fs::write(&rules, utf16("take 2, 3, 5\r\n")).unwrap();
    let rules = format!("@{}", rules.display());
    assert_eq!(run(&["judge", &rules], &utf16("1\r\n7\r\n")).1, "Second\n");
    std::fs::write(
        &certificate,
        utf16(&run(&["prove", &rules, "--format", "certificate"], b"").1),
    )
    .unwrap();
    assert!(
        run(&["check", certificate.to_str().unwrap()], b"")
            .1
            .contains("n mod 7 is 0 or 1")
    );
}

#[test]
fn table_formats() {
    let table = |more: &[&str]| run(&[&["table"], more].concat(), b"").1;
    assert_eq!(
        table(&["stones", "--to", "7", "--of", "losing", "--format", "bfile"]),
        "1 0\n2 1\n3 7\n"
    );
    assert_eq!(
        table(&[
            "position n where n > 0; take 1; misere",
            "--to",
            "2",
            "--format",
            "csv"
        ]),
        "n,winner\n1,first\n2,second\n"
    );
    assert_eq!(
        table(&["wythoff", "--to", "2"]),
        "a\\b 0 1 2\n  0 0 1 2\n  1 1 2 0\n  2 2 0 1\n"
    );
    assert_eq!(
        table(&["stones", "--to", "100", "--of", "losing", "--summary"]),
        "{\"last_losing\":\"99\",\"losing\":\"30\"}\n"
    );
}

#[test]
fn a_game_in_the_terminal() {
    let (status, out, _) = run(&["play", "stones", "9"], b"hint\r\n4\n5\nundo\n");
    assert!(
        status == 0
            && out.contains("A winning move is to take 2.")
            && out.contains("do not allow taking 4")
    );
    assert!(out.ends_with("You have no move. I win.\n"), "{out}");
    assert!(
        run(
            &["play", "nim; misere", "[1, 2]", "--second"],
            b"undo\ntake 1\n"
        )
        .1
        .ends_with("I have no move, and in misère play whoever cannot move wins. I win.\n")
    );
    assert_eq!(
        run(&["play", "stones", "20"], b"2\nundo\n")
            .1
            .matches("Position 20")
            .count(),
        2
    );
}

#[test]
fn a_plot_replaces_its_file_only_when_it_is_done() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |rules, file: &str| {
        run(
            &[
                "plot",
                rules,
                "--to",
                "99",
                "--output",
                folder.path().join(file).to_str().unwrap(),
            ],
            b"",
        )
        .0
    };
    assert_eq!(
        [
            plot("kayles", "k.PNG"),
            plot("0.78", "k.PNG"),
            plot("nim", "k.jpg"),
            plot("nim", "no/k.svg")
        ],
        [0, 2, 2, 3]
    );
    assert!(
        std::fs::read(folder.path().join("k.PNG"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_back_end_can_be_forced() {
    let with = |name| {
        texts(
            command(&["table", "0.16", "--to", "10^5", "--summary"])
                .env("LASTMOVE_SIMD", name)
                .output()
                .unwrap(),
        )
    };
    assert_eq!(with("portable"), with(""));
    assert_eq!(with("sse9").0, 2);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = command(&["table", "stones", "--to", "10^15"])
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    assert_eq!(
        texts(child.wait_with_output().unwrap()),
        (0, String::new(), String::new())
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_how_far_it_got() {
    let mut child = command(&["table", "0.6", "--to", "10^9"]).spawn().unwrap();
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    signal(&child, "INT");
    let (status, _, errors) = texts(child.wait_with_output().unwrap());
    assert!(
        status == 3 && errors.contains("heaps: interrupted"),
        "{errors}"
    );
}
