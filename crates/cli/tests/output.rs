//! Where output may go: files, FIFOs, links and standard output, and file systems that have no locks.

#![cfg(unix)]

use crate::common::*;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;
use std::thread;

const PLOT: &str = "plot kayles --to 99 --output";
const SURVEY: &str = "survey subtraction --largest 3 --threads 1 --output";
const MERGE: &str = "survey merge shard --output";
const CHECKPOINT: &str = "table 0.6 --to 99 --summary --checkpoint";

/// A folder that holds the results of `SURVEY` as `shard`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        assert_eq!(folder.run(SURVEY, "shard").0, 0);
        folder
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.at(name)).unwrap()
    }

    fn command(&self, line: &str, target: &str) -> Command {
        let mut command = command(&[]);
        command
            .args(shlex::split(line).unwrap())
            .arg(target)
            .current_dir(&self.0);
        command
    }

    fn run(&self, line: &str, target: &str) -> (i32, String, String) {
        texts(self.command(line, target).output().unwrap())
    }

    fn make_fifo(&self, name: &str) {
        assert!(
            Command::new("mkfifo")
                .arg(self.at(name))
                .status()
                .unwrap()
                .success()
        );
    }

    fn is_fifo(&self, name: &str) -> bool {
        self.at(name)
            .symlink_metadata()
            .unwrap()
            .file_type()
            .is_fifo()
    }

    /// What each command writes to a regular file.
    fn outputs(&self) -> [(&str, String); 3] {
        assert_eq!(self.run(PLOT, "plain.svg").0, 0);
        [
            (PLOT, self.text("plain.svg")),
            (SURVEY, self.text("shard")),
            (MERGE, self.text("shard")),
        ]
    }
}

#[test]
fn a_fifo_is_written_through_even_behind_a_link() {
    let folder = Folder::new();
    folder.make_fifo("pipe.svg");
    symlink("pipe.svg", folder.at("link")).unwrap();
    for (line, expected) in folder.outputs() {
        for name in ["pipe.svg", "link"] {
            let pipe = folder.at("pipe.svg");
            let reader = thread::spawn(|| fs::read_to_string(pipe).unwrap());
            let (status, out, errors) = folder.run(line, name);
            assert!(
                status == 0 && folder.is_fifo("pipe.svg") && folder.at("link").is_symlink(),
                "{line}: {errors}"
            );
            assert_eq!(reader.join().unwrap(), expected);
            assert_eq!(out.contains("7 proved"), line != PLOT);
        }
    }
}

#[test]
fn standard_output_gets_the_results_and_nothing_else() {
    let folder = Folder::new();
    symlink("/dev/fd/1", folder.at("link.svg")).unwrap();
    for (line, expected) in folder.outputs() {
        for name in ["-", "link.svg"] {
            let (status, out, errors) = folder.run(line, name);
            assert!(
                status == 0 && out == expected && errors.contains("7 proved") == (line != PLOT),
                "{errors}"
            );

            fs::write(folder.at("log"), "before\n").unwrap();
            let log = File::options().append(true).open(folder.at("log")).unwrap();
            assert!(
                folder
                    .command(line, name)
                    .stdout(log)
                    .output()
                    .unwrap()
                    .status
                    .success()
            );
            assert_eq!(folder.text("log"), format!("before\n{expected}"));
        }
    }
    let png = folder
        .command("plot kayles --to 99 --format png --output", "-")
        .output()
        .unwrap();
    assert!(png.stdout.starts_with(b"\x89PNG"));
    assert!(
        folder
            .run("man", "-")
            .1
            .contains(".TH lastmove-survey-merge")
    );
    assert!(!folder.at("-").exists());
    assert_eq!(
        run(&["survey", "report", "-"], folder.text("shard").as_bytes()),
        folder.run("survey report", "shard")
    );
}

#[test]
fn a_survey_whose_reader_has_left_ends_quietly() {
    let mut child = command(&["survey", "subtraction", "--largest", "16", "--output", "-"])
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(
        texts(child.wait_with_output().unwrap()),
        (0, String::new(), String::new())
    );
}

#[test]
fn an_unfit_target_is_refused_before_the_work() {
    let folder = Folder::new();
    fs::write(folder.at("kept.svg"), "").unwrap();
    fs::set_permissions(folder.at("kept.svg"), Permissions::from_mode(0o444)).unwrap();
    fs::create_dir(folder.at("folder.svg")).unwrap();
    symlink("kept.svg", folder.at("link.svg")).unwrap();
    symlink("no/such.svg", folder.at("astray.svg")).unwrap();
    // The work of each would fail too, or would not end.
    for (line, expected) in [
        ("plot 0.6 --to 10^15 --output", 3),
        ("survey octal --digits 1 --time inf --output", 2),
        ("table 0.106 --to 10^15 --summary --checkpoint", 2),
    ] {
        for (name, says) in [
            ("kept.svg", "read-only"),
            ("link.svg", "read-only"),
            ("folder.svg", "is a folder"),
            ("no/such.svg", "no folder no"),
            ("astray.svg", "no folder no"),
        ] {
            let (status, _, errors) = folder.run(line, name);
            assert!(
                status == expected && errors.contains(name) && errors.contains(says),
                "{line} {name}: {errors}"
            );
        }
    }
    assert!(
        folder
            .run("survey merge absent --output", "no/all")
            .2
            .contains("no folder no")
    );
    assert!(folder.text("kept.svg").is_empty() && fs::read_dir(&folder.0).unwrap().count() == 5);
}

#[test]
fn what_is_read_back_must_be_a_regular_file() {
    let folder = Folder::new();
    folder.make_fifo("pipe");
    for line in [CHECKPOINT, "survey merge --output all"] {
        for name in ["pipe", "-"] {
            let (status, _, errors) = folder.run(line, name);
            assert!(status == 2 && errors.contains("regular file"), "{errors}");
        }
    }
    assert!(folder.is_fifo("pipe") && fs::read_dir(&folder.0).unwrap().count() == 2);
}

#[test]
fn one_read_only_man_page_keeps_all_as_they_are() {
    let folder = Folder::new();
    fs::write(folder.at("lastmove-plot.1"), "mine").unwrap();
    fs::set_permissions(folder.at("lastmove-plot.1"), Permissions::from_mode(0o444)).unwrap();
    let (status, _, errors) = folder.run("man", ".");
    assert!(status == 3 && errors.contains("read-only"), "{errors}");
    assert!(
        folder.text("lastmove-plot.1") == "mine" && fs::read_dir(&folder.0).unwrap().count() == 2
    );
}

/// Builds a library whose functions stand in for the system's, with the compiler that Rust links with.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn stand_in(folder: &Folder, source: &str) -> PathBuf {
    fs::write(
        folder.at("own.c"),
        format!("#include <errno.h>\n#include <sys/stat.h>\n{source}"),
    )
    .unwrap();
    let built = Command::new("cc")
        .args(["-shared", "-fPIC", "-o", "own.so", "own.c"])
        .current_dir(&folder.0)
        .status();
    assert!(built.unwrap().success());
    folder.at("own.so")
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_file_system_without_locks_gets_a_warning() {
    for error in ["ENOSYS", "ENOLCK", "EOPNOTSUPP"] {
        let folder = Folder::new();
        let library = stand_in(
            &folder,
            &format!("int flock(int file, int how) {{ errno = {error}; return -1; }}"),
        );
        for (line, name) in [(SURVEY, "results"), (CHECKPOINT, "saved")] {
            let (status, _, errors) = texts(
                folder
                    .command(line, name)
                    .env("LD_PRELOAD", &library)
                    .output()
                    .unwrap(),
            );
            assert!(
                status == 0 && errors.contains("cannot be locked"),
                "{errors}"
            );
            assert!(folder.at(name).metadata().unwrap().len() > 0);
        }
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn results_are_synced_while_a_game_runs_and_a_failed_sync_is_reported() {
    let folder = Folder::new();
    let library = stand_in(
        &folder,
        r#"int fdatasync(int file) { mkdir("synced", 0700); errno = EIO; return -1; }"#,
    );
    let (status, _, errors) = texts(
        folder
            .command(SURVEY, "results")
            .env("LD_PRELOAD", &library)
            .output()
            .unwrap(),
    );
    assert!(
        status == 3 && errors.contains("cannot write results"),
        "{errors}"
    );

    let library = stand_in(
        &folder,
        r#"int fdatasync(int file) { mkdir("synced", 0700); return 0; }"#,
    );
    fs::remove_dir(folder.at("synced")).unwrap();
    let mut long = folder.command(
        "survey subtraction --largest 24 --threads 1 --output",
        "many",
    );
    let mut running = Running(long.env("LD_PRELOAD", &library).spawn().unwrap());
    while !folder.at("synced").exists() {
        assert!(running.0.try_wait().unwrap().is_none());
        thread::yield_now();
    }
    assert!(running.0.try_wait().unwrap().is_none() && folder.text("many").contains("proved"));
}

#[test]
fn no_output_replaces_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let [rules, other_name] =
        ["r.txt", "link.svg"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&rules, "take 2, 3").unwrap();
    std::fs::hard_link(&rules, &other_name).unwrap();
    for output in [&rules, &other_name] {
        let (status, _, errors) = run(
            &[
                "plot",
                &format!("@{rules}"),
                "--to",
                "9",
                "--output",
                output,
                "--format",
                "svg",
            ],
            b"",
        );
        assert!(status != 0 && errors.contains("reads it"), "{errors}");
        assert_eq!(std::fs::read_to_string(output).unwrap(), "take 2, 3");
    }
}
