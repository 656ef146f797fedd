//! `lastmove-check FILE`: exits 0 only if the certificate in FILE is accepted.

#![forbid(unsafe_code)]

use lastmove_check::certificate::{Certificate, MAX_BYTES};
use lastmove_check::{Limits, Rejection, check};
use std::ffi::{OsStr, OsString};
use std::io::{ErrorKind, Read, Write, stderr, stdin, stdout};
use std::process::ExitCode;

const USAGE: &str = "Checks a certificate written by `lastmove prove RULES --format certificate`.

Usage: lastmove-check FILE [--steps N] [--memory BYTES]

FILE may be - for standard input. The options raise or lower the limits on its work and on each table.
They take digits only.

Example:
  lastmove prove kayles --format certificate > kayles.json
  lastmove-check kayles.json

Exit status: 0 accepted, 1 rejected, 2 malformed, 3 past the checker's limits.";

fn main() -> ExitCode {
    let (status, message) =
        match options(std::env::args_os().skip(1)).map(|(file, limits)| run(&file, limits)) {
            Ok(Ok(report)) => (0, report),
            Ok(Err(rejection)) => (rejection.exit_status(), rejection.to_string()),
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

fn options(
    mut arguments: impl Iterator<Item = OsString>,
) -> Result<(OsString, Limits<'static>), String> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let (mut file, mut limits) = (
        None,
        Limits {
            threads,
            ..Limits::default()
        },
    );
    while let Some(argument) = arguments.next() {
        let name = argument.to_string_lossy();
        let mut number = || {
            let number = arguments
                .next()
                .and_then(|digits| digits.to_str()?.parse().ok());
            number.ok_or(format!(
                "error: {name} takes digits only, such as 1000000000"
            ))
        };
        match &*name {
            "--steps" => limits.steps = number()?,
            "--memory" => limits.memory = number()?,
            "--version" | "-V" => {
                return Err(format!("lastmove-check {}", env!("CARGO_PKG_VERSION")));
            }
            _ if file.is_some() || name.starts_with("--") || name == "-h" => {
                return Err(USAGE.into());
            }
            _ => file = Some(argument),
        }
    }
    Ok((file.ok_or(USAGE)?, limits))
}

fn run(file: &OsStr, limits: Limits) -> Result<String, Rejection> {
    let mut text = String::new();
    let source: std::io::Result<Box<dyn Read>> = if file == "-" {
        Ok(Box::new(stdin()))
    } else {
        std::fs::File::open(file).map(|file| Box::new(file) as _)
    };
    source.and_then(|source| source.take(MAX_BYTES as u64 + 1).read_to_string(&mut text)).map_err(|error| {
        Rejection::Malformed(match error.kind() {
            ErrorKind::InvalidData => {
                format!("{} is not UTF-8; save it so, or use `lastmove check`, which also reads UTF-16", file.display())
            }
            _ => format!("cannot read {}: {error}", file.display()),
        })
    })?;
    Ok(check(Certificate::parse(&text)?, limits)?.to_string())
}
