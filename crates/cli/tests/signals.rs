//! Signals that are ignored, doubled or repeated. Linux tells when a process is ready for them.

#![cfg(target_os = "linux")]

use crate::common::*;
use std::io::{Read, Write, read_to_string};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const HUP: u32 = 1;
const INT: u32 = 2;
const TERM: u32 = 15;

/// Whether the signal is in a set of `/proc/PID/status`.
fn is_in(set: &str, child: &Child, signal: u32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix(set))
        .unwrap();
    u128::from_str_radix(mask.trim(), 16).unwrap() >> (signal - 1) & 1 == 1
}

fn wait_until_caught(child: &mut Child, signal: u32) {
    while !is_in("SigCgt:", child, signal) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn ending(mut running: Running) -> (Option<i32>, String) {
    let errors = read_to_string(running.0.stderr.take().unwrap()).unwrap();
    (running.0.wait().unwrap().code(), errors)
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        r#"trap "" HUP INT; exec "$0" table 0.106 --to 10^15"#,
        env!("CARGO_BIN_EXE_lastmove"),
    ]);
    let mut running = Running(
        shell
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let mut rows = running.0.stdout.take().unwrap();
    rows.read_exact(&mut [0]).unwrap();
    assert!(is_in("SigIgn:", &running.0, HUP) && is_in("SigIgn:", &running.0, INT));
    signal(&running.0, "TERM");
    std::io::copy(&mut rows, &mut std::io::sink()).unwrap();
    assert_eq!(ending(running).0, Some(3));
}

#[test]
fn a_doubled_signal_loses_no_save() {
    let folder = tempfile::tempdir().unwrap();
    let table = [
        "table",
        "0.106",
        "--to",
        "10^15",
        "--checkpoint",
        "saved",
        "--checkpoint-every",
        "inf",
    ];
    let mut running = Running(command(&table).current_dir(&folder).spawn().unwrap());
    // While its rows are not read the run cannot end, so both signals reach it.
    let mut rows = running.0.stdout.take().unwrap();
    rows.read_exact(&mut [0]).unwrap();
    let before = std::fs::read(folder.path().join("saved")).unwrap();
    let both = format!("kill -TERM {0}; sleep 0.01; kill -TERM {0}", running.0.id());
    assert!(
        Command::new("sh")
            .args(["-c", &both])
            .status()
            .unwrap()
            .success()
    );
    std::io::copy(&mut rows, &mut std::io::sink()).unwrap();
    assert_eq!(ending(running).0, Some(3));
    assert!(std::fs::read(folder.path().join("saved")).unwrap().len() > before.len());
}

#[test]
fn a_later_signal_ends_a_run_that_is_stuck() {
    let mut running = Running(
        command(&["plot", "0.6", "--to", "1999", "--output", "-"])
            .spawn()
            .unwrap(),
    );
    // The picture is more than a pipe holds.
    running
        .0
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0])
        .unwrap();
    while running.0.try_wait().unwrap().is_none() {
        signal(&running.0, "TERM");
        std::thread::sleep(Duration::from_millis(100));
    }
    assert_eq!(ending(running).0, Some(130));
}

#[test]
fn a_check_says_that_it_was_interrupted() {
    let (_, certificate, _) = run(
        &[
            "prove",
            "kayles",
            "--of",
            "values",
            "--format",
            "certificate",
        ],
        b"",
    );
    let mut certificate: serde_json::Value = serde_json::from_str(&certificate).unwrap();
    certificate["proof"]["start"] = "100000000".into();
    let mut running = Running(
        command(&["check", "-", "--steps", "10^18"])
            .spawn()
            .unwrap(),
    );
    running
        .0
        .stdin
        .take()
        .unwrap()
        .write_all(certificate.to_string().as_bytes())
        .unwrap();
    wait_until_caught(&mut running.0, TERM);
    signal(&running.0, "TERM");
    let (status, errors) = ending(running);
    assert!(
        status == Some(3) && errors.contains("interrupted"),
        "{errors}"
    );
}
