//! `lastmove-check FILE`: exits 0 only if the certificate in FILE is accepted.

#![forbid(unsafe_code)]

use lastmove_check::certificate::{Certificate, MAX_BYTES};
use lastmove_check::{Limits, Rejection, check};
use std::io::{Read, Write, stderr, stdout};
use std::process::ExitCode;

const USAGE: &str = "Checks a certificate written by `lastmove prove RULES --format certificate`.

Usage: lastmove-check FILE

Exit status: 0 accepted, 1 rejected, 2 malformed, 3 past the checker's limits.";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let (status, message) = match &arguments[..] {
        [file] if file != "--help" && file != "-h" => match run(file.as_ref()) {
            Ok(report) => (0, report),
            Err(rejection) => (rejection.exit_status(), rejection.to_string()),
        },
        _ => (2, USAGE.to_owned()),
    };
    // The status carries the verdict even if nobody reads the words.
    let _ = if status <= 1 { writeln!(stdout(), "{message}") } else { writeln!(stderr(), "{message}") };
    ExitCode::from(status)
}

fn run(file: &std::path::Path) -> Result<String, Rejection> {
    let mut text = String::new();
    std::fs::File::open(file)
        .and_then(|opened| opened.take(MAX_BYTES as u64 + 1).read_to_string(&mut text))
        .map_err(|error| Rejection::Malformed(format!("cannot read {} as UTF-8 text: {error}", file.display())))?;
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    Ok(check(Certificate::parse(&text)?, Limits { threads, ..Limits::default() })?.to_string())
}
