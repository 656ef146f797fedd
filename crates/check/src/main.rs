//! `lastmove-check FILE`: exits 0 only if the certificate in FILE is accepted.

#![forbid(unsafe_code)]

use lastmove_check::certificate::{Certificate, MAX_BYTES};
use lastmove_check::{Limits, Rejection, check};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write, stderr, stdin, stdout};
use std::process::ExitCode;

const USAGE: &str = "Checks a certificate written by `lastmove prove RULES --format certificate`.

Usage: lastmove-check FILE [--steps N] [--memory BYTES]

FILE may be - for standard input. The options raise or lower the limits on its work and on each table.
They take digits only.

Example:
  lastmove prove kayles --format certificate > kayles.json
  lastmove-check kayles.json

Exit status: 0 accepted, 1 rejected, 2 malformed, 3 past the checker's limits.";

struct Options {
    file: OsString,
    limits: Limits<'static>,
}

fn main() -> ExitCode {
    let (status, message) = match parse_options(std::env::args_os().skip(1)) {
        Ok(options) => match check_file(&options.file, options.limits) {
            Ok(report) => (0, report),
            Err(rejection) => (rejection.exit_status(), rejection.to_string()),
        },
        Err(message) => (2, message),
    };
    // The status carries the verdict even if nobody reads the words.
    let _ = if status <= 1 {
        writeln!(stdout(), "{message}")
    } else {
        writeln!(stderr(), "{message}")
    };
    ExitCode::from(status)
}

/// The error is the text to print in the place of a check: a complaint, the usage or the version.
fn parse_options(mut arguments: impl Iterator<Item = OsString>) -> Result<Options, String> {
    let mut file = None;
    let mut limits = Limits {
        threads: std::thread::available_parallelism().map_or(1, usize::from),
        ..Limits::default()
    };
    while let Some(argument) = arguments.next() {
        let name = argument.to_string_lossy();
        match &*name {
            "--steps" => limits.steps = parse_number(&name, arguments.next())?,
            "--memory" => limits.memory = parse_number(&name, arguments.next())?,
            "--version" | "-V" => {
                return Err(format!("lastmove-check {}", env!("CARGO_PKG_VERSION")));
            }
            _ if file.is_some() || name.starts_with("--") || name == "-h" => {
                return Err(USAGE.into());
            }
            _ => file = Some(argument),
        }
    }
    let file = file.ok_or(USAGE)?;
    Ok(Options { file, limits })
}

/// Reads the argument that follows `option` on the command line.
fn parse_number(option: &str, argument: Option<OsString>) -> Result<u64, String> {
    argument
        .and_then(|digits| digits.to_str()?.parse().ok())
        .ok_or(format!(
            "error: {option} takes digits only, such as 1000000000"
        ))
}

/// Checks the certificate in the file, and says what has been verified.
fn check_file(file: &OsStr, limits: Limits) -> Result<String, Rejection> {
    let text = read_text(file).map_err(|error| unreadable(file, &error))?;
    Ok(check(Certificate::parse(&text)?, limits)?.to_string())
}

/// Reads the file, or standard input for `-`. It stops one byte past the limit, which is enough to have it refused.
fn read_text(file: &OsStr) -> io::Result<String> {
    let source: Box<dyn Read> = if file == "-" {
        Box::new(stdin())
    } else {
        Box::new(File::open(file)?)
    };
    let mut text = String::new();
    source
        .take(MAX_BYTES as u64 + 1)
        .read_to_string(&mut text)?;
    Ok(text)
}

/// The rejection of a file that could not be read as text.
fn unreadable(file: &OsStr, error: &io::Error) -> Rejection {
    let file = file.display();
    Rejection::Malformed(match error.kind() {
        ErrorKind::InvalidData => {
            format!(
                "{file} is not UTF-8; save it so, or use `lastmove check`, which also reads UTF-16"
            )
        }
        _ => format!("cannot read {file}: {error}"),
    })
}
