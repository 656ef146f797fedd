//! The `lastmove` command: arguments, files and progress. The game logic is all in the library.
//!
//! This is a library so that the Python package can bring the command. It is no supported API.

#![forbid(unsafe_code)]

mod args;
mod checkpoint;
mod commands;
mod guard;
mod input;
mod man;
pub mod output;
mod play;
mod progress;
pub mod results;
mod serve;
mod signals;
mod survey;
mod tests;
mod voice;

use args::{Cli, Command};
use clap::Parser;
use commands::Printout;
use lastmove::ErrorKind;
use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

// The exit statuses.
const SUCCESS: u8 = 0;
const REFUTED: u8 = 1;
const BAD_INPUT: u8 = 2;
const UNCERTAIN: u8 = 3;

/// A table has many short rows, so they are gathered into few writes.
const OUTPUT_BUFFER_BYTES: usize = 1 << 16;

/// Why a command has no result to print.
pub enum Failure {
    Library(lastmove::Error),
    Input(String),
    Output(io::Error),
    /// The work did not come to its end, for this reason.
    Stopped(String),
}

impl From<lastmove::Error> for Failure {
    fn from(error: lastmove::Error) -> Failure {
        Failure::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

/// Enough for the deepest rules and certificates, whatever a platform gives its threads.
pub const STACK: usize = 64 << 20;

/// Runs the command, whose name is the first argument, and returns its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = Cli::parse_from(arguments).command;
    let thread = std::thread::Builder::new()
        .stack_size(STACK)
        .spawn(|| run_and_report(command));
    thread
        .expect("a thread can be started")
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs a command, prints its result or why it has none, and returns the exit status.
fn run_and_report(command: Command) -> u8 {
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock());
    let result = commands::run(command, &mut out);
    progress::clear();
    let exit = print_result(result, &mut out);
    // Rows written before a stop come before its reason. If either stream is closed, the status still tells.
    let _ = out.flush();
    if let Some(complaint) = exit.complaint {
        let _ = writeln!(io::stderr(), "{complaint}");
    }
    exit.status
}

/// How the process ends.
struct Exit {
    status: u8,
    /// For standard error.
    complaint: Option<String>,
}

impl Exit {
    fn complaining(status: u8, complaint: String) -> Exit {
        Exit {
            status,
            complaint: Some(complaint),
        }
    }

    /// Ends with `status` unless the output could not be written. A reader that has seen enough is no failure.
    fn after_writing(status: u8, written: io::Result<()>) -> Exit {
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Exit::complaining(
                UNCERTAIN,
                format!("error: cannot write the output: {error}"),
            ),
            _ => Exit {
                status,
                complaint: None,
            },
        }
    }
}

/// Prints what belongs on standard output, which is a result or a refutation, and decides how the process ends.
fn print_result(result: Result<Printout, Failure>, out: &mut dyn Write) -> Exit {
    match result {
        Ok(Printout { status, text }) => {
            let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
            Exit::after_writing(status, written)
        }
        Err(Failure::Output(error)) => Exit::after_writing(SUCCESS, Err(error)),
        Err(Failure::Input(message)) => Exit::complaining(BAD_INPUT, format!("error: {message}")),
        Err(Failure::Stopped(message)) => Exit::complaining(UNCERTAIN, message),
        Err(Failure::Library(error)) => {
            let message = voice::say(&error);
            match error.kind() {
                ErrorKind::Refuted => {
                    let written = writeln!(out, "{message}").and_then(|()| out.flush());
                    Exit::after_writing(REFUTED, written)
                }
                ErrorKind::Input => Exit::complaining(BAD_INPUT, format!("error: {message}")),
                _ => Exit::complaining(UNCERTAIN, message),
            }
        }
    }
}

/// Prints each warning on standard error.
fn warn(warnings: &[String]) {
    for warning in warnings {
        // A closed stream is no reason to stop.
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}
